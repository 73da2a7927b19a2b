"""Each format gives the tables of a clean CSV file. tests/input has the spellings within a file."""

import bz2
import gzip
import io
import json
import zipfile
from datetime import date, datetime
from pathlib import Path

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.utils.datetime import CALENDAR_MAC_1904

DATA = Path(__file__).parent / "data"
HEADER = ["card", "time", "action", "station", "fare"]
TAPS = [
    ["007", datetime(2019, 1, 5, 7, 3, 1), "entry", "罗湖", 0],
    ["007", datetime(2019, 1, 5, 8), "exit", 12, 2.5],
    [3703156312, datetime(2019, 1, 5, 23, 59, 59), "entry", 12, 0],
    [3703156312, datetime(2019, 1, 6, 0, 10), "exit", "罗湖", 1.234],
]
TRIPS = [
    "007,2019-01-05 07:03:01,罗湖,2019-01-05 08:00:00,12",
    "3703156312,2019-01-05 23:59:59,12,2019-01-06 00:10:00,罗湖",
]


def as_csv(rows):
    return "".join(",".join(map(str, row)) + "\n" for row in [HEADER, *rows]).encode()


def as_zip(members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def as_parquet(table):
    pq.write_table(table, buffer := io.BytesIO(), row_group_size=2)
    return buffer.getvalue()


def as_xlsx(sheets, edit=lambda book: None):
    book = openpyxl.Workbook()
    book.active.append(["Made for a test"])
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in [["Taps"], [], HEADER, *rows]:
            sheet.append(row)
    edit(book)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def dress_up(book):
    """As on an old Mac, and with cells that are merged, padded with zeros, and in two fonts."""
    book.epoch = CALENDAR_MAC_1904
    sheet = book["taps"]
    sheet["A4"], sheet["A4"].number_format = 7, "000"
    sheet.merge_cells("A4:A5")
    sheet["D4"] = CellRichText("罗", TextBlock(InlineFont(b=True), "湖"))


def with_prefixes(xlsx):
    """As .NET's libraries write a sheet."""
    archive = zipfile.ZipFile(io.BytesIO(xlsx))
    parts = {name: archive.read(name) for name in archive.namelist()}
    name = "xl/worksheets/sheet2.xml"
    parts[name] = parts[name].replace(b"<", b"<x:").replace(b"<x:/", b"</x:").replace(b"xmlns=", b"xmlns:x=")
    return as_zip(parts)


def typed_taps():
    cards, times, actions, stations, fares = zip(*TAPS, strict=True)
    columns = [
        list(map(str, cards)),
        times,
        pa.array(actions).dictionary_encode(),
        list(map(str, stations)),
        fares,
    ]
    return pa.table(columns, names=HEADER)


FILES = {
    "text.xls": as_csv(TAPS).replace(b",", b"\t"),
    "unpacked.csv.gz": as_csv(TAPS),
    "gzip.csv": gzip.compress(as_csv(TAPS[:1])) + gzip.compress(as_csv(TAPS[1:])),
    "a.zst": pa.compress(as_csv(TAPS), "zstd", asbytes=True),
    "a.bz2": bz2.compress(as_csv(TAPS)),
    "a.zip": as_zip(
        {
            "一月/五日.csv": as_csv(TAPS[:1]),
            "b.csv.gz": gzip.compress(as_csv(TAPS[1:2])),
            "c.xlsx": as_xlsx({"taps": TAPS[2:]}),
            "README.txt": "Taps",
            "__MACOSX/._b.csv": "\0",
        }
    ),
    "a.jsonl": "\n".join(
        json.dumps(dict(zip(HEADER, row, strict=True)), default=str) for row in TAPS
    ).encode(),
    "a.parquet": as_parquet(typed_taps()),
    "a.xlsx": as_xlsx({"taps": TAPS}, dress_up),
    "b.xlsx": with_prefixes(as_xlsx({"taps": TAPS})),
    "a.xls": (DATA / "taps.xls").read_bytes(),
    # Saved by LibreOffice from dress_up(), with formulas of both kinds and times that are shown as dates.
    "b.xls": (DATA / "formulas.xls").read_bytes(),
}


def trips(desk):
    return desk.lines("trips", "card", "entry_time", "entry_station", "exit_time", "exit_station")


@pytest.mark.parametrize("ranks", [1, 3])
def test_every_format_gives_the_same_rows(desk, ranks):
    # A row that was read in another way would not count as a repeat of the clean file's.
    for name, content in {**FILES, "clean.csv": as_csv(TAPS)}.items():
        desk.write("data/" + name, content)
    desk.write("job.yaml", "inputs: {taps: data/*}")
    desk.run("read_bytes=50", only="trips", ranks=ranks)
    assert trips(desk) == TRIPS
    assert desk.lines("accounting", "read", "used", "ignored") == [f"{4 + 4 * len(FILES)},4,{4 * len(FILES)}"]


def test_of_two_sheets_that_fit_the_job_must_choose(desk):
    desk.write("a.xlsx", as_xlsx({"one": TAPS[:2], "two": [*TAPS[2:], ["9", "soon", "exit"]]}))
    desk.write("job.yaml", "{max_rejected: 0.5, inputs: {taps: a.xlsx}}")
    assert "several sheets fit: one, two. Set inputs.taps.sheet" in desk.refused()
    desk.run("inputs.taps.sheet=[one, 3]", only="trips")
    assert trips(desk) == TRIPS
    assert desk.lines("rejects", "file", "line") == ["a.xlsx[two],6"]


@pytest.mark.parametrize("name", ["gzip.csv", "a.zst", "a.zip", "a.parquet", "a.xlsx", "a.xls"])
def test_a_cut_off_file_is_refused(desk, name):
    desk.write(name, FILES[name][: len(FILES[name]) * 3 // 4])
    desk.write("job.yaml", f"inputs: {{taps: {name}}}")
    assert f"cannot read {name} (is it cut off" in desk.refused()


def test_an_unreadable_optional_cell_costs_no_ride(desk):
    desk.write("a.csv", as_csv([*TAPS[:3], [*TAPS[3][:4], "free"]]))
    desk.write("job.yaml", "{max_rejected: 0.25, inputs: {taps: a.csv}}")
    assert "1 like a.csv line 5: fare is not a number" in desk.fareflow("check", "job.yaml").stdout
    assert "1 kept without an unreadable cell" in desk.run(only="trips")
    assert trips(desk) == TRIPS
    assert desk.lines("accounting", "read", "used", "rejected") == ["4,4,0"]
    assert desk.lines("accounting_reasons", "outcome", "reason", "rows") == ["emptied,fare is not a number,1"]
    assert "1 of 4 rows cannot be read in full" in desk.refused("max_rejected=0.2")


def test_an_id_that_a_workbook_has_rounded_is_refused(desk):
    desk.write("a.xlsx", as_xlsx({"taps": [[123456789012345678, *TAPS[0][1:]]]}))
    desk.write("job.yaml", "inputs: {taps: a.xlsx}")
    assert "line 4: card '1.23457e+17' was rounded" in desk.refused()


def test_typed_parquet_columns(desk):
    columns = {
        "date": [date(2019, 1, 5)] * 3 + [None],
        "origin": pa.array([1, 2, 1, 1], pa.int8()),
        "destination": [2, 900000, 2, 2],
        "trips": [3.0, 4.0, -1.0, 5.0],
    }
    desk.write("od.parquet", as_parquet(pa.table(columns)))
    desk.write("job.yaml", "{max_rejected: 0.5, inputs: {od_counts: od.parquet}}")
    desk.run(only="od")
    assert desk.lines("od", "date", "origin", "destination", "trips") == [
        "2019-01-05,1,2,3",
        "2019-01-05,2,900000,4",
    ]
    assert desk.lines("rejects", "line", "reason") == [
        "3,trips '-1' is not a whole number from 0 up",
        "4,date is missing",
    ]


@pytest.mark.parametrize(("feed", "ranks"), [("feed.zip", 1), ("feed", 2)])
def test_tides_taps_find_their_stations_in_a_gtfs_feed(desk, feed, ranks):
    tables = {
        "stops.txt": "stop_id,stop_name\np,Port\nq,Quay\n",
        "routes.txt": "route_id,route_type\n1,1\n",
        "trips.txt": "trip_id,route_id\nt,1\n",
        "stop_times.txt": "trip_id,stop_id,stop_sequence,departure_time\nt,p,1,7:00\nt,q,2,7:02\n",
        "shapes.txt": "not read",
    }
    desk.write("feed.zip", as_zip({"inner/" + name: text for name, text in tables.items()}))
    for name, text in tables.items():
        desk.write("feed/" + name, text)
    desk.write(
        "taps.csv",
        "token_id,event_timestamp,fare_action,stop_id\nC,2019-01-05T07:00,Enter,p\nC,2019-01-05T07:03,Exit,q\n",
    )
    desk.write("job.yaml", desk.fareflow("init", "taps.csv", feed).stdout)
    desk.run(only="trips", ranks=ranks)
    assert trips(desk) == ["C,2019-01-05 07:00:00,Port,2019-01-05 07:03:00,Quay"]
    assert desk.lines("accounting", "input", "read", "used") == [
        "gtfs,6,6",
        "network,2,2",
        "taps,2,2",
        "transfers,0,0",
    ]
