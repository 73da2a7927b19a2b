"""Every format, read back by another program; filters and pseudonyms; exports that fail."""

import csv
import datetime
import hashlib
import io
import json
import signal
import stat
import subprocess
import time
import zipfile

import h5py
import numpy as np
import openpyxl
import pandas as pd
import pyarrow.parquet as pq
import pytest
import tables

LONG_ID = "123456789012345678901"
SECRET = "a secret of more than 16 bytes"
TAG, FORMULA, ODD = "</script>", "=1+1", 'a,"b"\x01_x0041_\n&'


def write_rows(desk, name, rows):
    with (desk.folder / name).open("w", newline="") as file:
        csv.writer(file).writerows(rows)


@pytest.fixture(scope="module")
def metro(new_desk):
    """罗湖 - </script> - =1+1 - ODD on one line, with a few trips on two days."""
    desk = new_desk("metro")
    stations = ["罗湖", TAG, FORMULA, ODD]
    write_rows(
        desk,
        "network.csv",
        [("line", "sequence", "station", "lat", "lon")]
        + [("1", i + 1, name, 22.5, f"114.0{i}") for i, name in enumerate(stations)],
    )
    write_rows(
        desk,
        "trips.csv",
        [
            ("card", "entry_time", "entry_station", "exit_time", "exit_station"),
            ("007", "2024-03-04 08:00:07", "罗湖", "2024-03-04 08:10:00", TAG),
            ("007", "2024-03-05 08:00:00", "罗湖", "2024-03-05 08:10:00", TAG),
            ("007", "2024-03-05 23:59:59", TAG, "2024-03-06 00:10:00", "罗湖"),
            (LONG_ID, "2024-03-04 09:00:00", FORMULA, "2024-03-04 09:15:00", ODD),
            ("@SUM(A1)", "2024-03-05 10:00:00", "罗湖", "", FORMULA),
        ],
    )
    desk.write("job.yaml", "inputs: {trips: trips.csv, network: network.csv}")
    desk.run()
    return desk


@pytest.fixture(scope="module")
def railway(new_desk):
    desk = new_desk("railway")
    desk.fareflow("generate", "rail", ".", "--people", 300)
    desk.run()
    return desk


def export(desk, table, name, *options, **how):
    desk.fareflow("export", "results", table, "-o", name, *options, **how)
    return desk.folder / name


def shown(desk, table, *options, **how):
    text = desk.fareflow("export", "results", table, *options, **how).stdout
    return list(csv.reader(io.StringIO(text, newline="")))


def refusal(desk, *arguments, **how):
    return desk.fareflow("export", "results", *arguments, status=2, **how).stderr


def same_cell(value, text):
    """Whether a typed value is what CSV shows as this text."""
    if isinstance(value, datetime.datetime):
        return value == datetime.datetime.fromisoformat(text)
    if isinstance(value, datetime.timedelta):
        return value == pd.Timedelta(text)
    if isinstance(value, int | float):
        return value == pytest.approx(float(text), rel=1e-7)
    return ("" if value is None else str(value)) == text


def sheet_rows(path):
    sheet = openpyxl.load_workbook(path).active
    assert all(cell.data_type != "f" for row in sheet for cell in row)
    unescape = openpyxl.utils.escape.unescape
    return [[unescape(v) if isinstance(v, str) else v for v in row] for row in sheet.values]


@pytest.mark.parametrize(
    ("run", "table"),
    [("metro", name) for name in ("trips", "od_by_period", "section_loads", "route_shares", "rejects")]
    + [("railway", name) for name in ("residence", "purpose_shares")],
)
def test_parquet_and_xlsx_hold_what_csv_shows(request, run, table):
    desk = request.getfixturevalue(run)
    expected = shown(desk, table)
    typed = pq.read_table(export(desk, table, "t.parquet"))
    parquet = [typed.column_names, *(list(row.values()) for row in typed.to_pylist())]
    for rows in (parquet, sheet_rows(export(desk, table, "t.xlsx"))):
        for row, texts in zip(rows, expected, strict=True):
            assert all(same_cell(*pair) for pair in zip(row, texts, strict=True)), (row, texts)


def test_pandas_gets_ids_as_text_and_times_as_times(metro):
    for frame in (
        pd.read_parquet(export(metro, "trips", "t.parquet")),
        pd.read_excel(export(metro, "trips", "t.xlsx")),
    ):
        assert set(frame.card) == {"007", LONG_ID, "@SUM(A1)"}
        assert frame.entry_time.min() == pd.Timestamp("2024-03-04 08:00:07")
        assert {"罗湖", TAG, FORMULA} == set(frame.entry_station)
    # Excel refuses the Zip64 of most writers.
    assert max(m.extract_version for m in zipfile.ZipFile(metro.folder / "t.xlsx").infolist()) <= 20


def test_a_csv_file_guards_formulas_and_warns_of_long_ids(metro):
    assert "export .xlsx" in metro.fareflow("export", "results", "trips", "-o", "t.csv").stderr
    frame = pd.read_csv(metro.folder / "t.csv", dtype=str)
    assert set(frame.card) == {"007", LONG_ID, "'@SUM(A1)"}
    assert set(frame.exit_station) == {"罗湖", TAG, "'=1+1", ODD}


def test_excels_days_before_march_1900_and_its_longest_cell(desk):
    rows = [f"{who},{day},A,B" for who, day in (("a", "1900-02-28"), ("b" * 40000, "1900-03-01"))]
    desk.write("tickets.csv", "\n".join(["passenger,departure,from_station,to_station", *rows]))
    desk.write("job.yaml", "inputs: {tickets: tickets.csv}")
    desk.run(only="city_od")
    sheet = zipfile.ZipFile(export(desk, "city_od", "t.xlsx")).read("xl/worksheets/sheet1.xml")
    assert b"<v>59</v>" in sheet and b"<v>61</v>" in sheet
    assert "32,767" in refusal(desk, "passenger_ids", "-o", "t.xlsx")


@pytest.fixture(scope="module")
def large(new_desk):
    """One trip between each two of 1,025 stations."""
    desk = new_desk("large")
    names = range(1025)
    lines = (f"2024-03-04,s{a},s{b},1\n" for a in names for b in names if a != b)
    desk.write("counts.csv", ("date,origin,destination,trips\n" + "".join(lines)).encode())
    desk.write("job.yaml", "inputs: {od_counts: counts.csv}")
    desk.run(only="od")
    return desk


def test_a_table_longer_than_a_sheet_goes_on_in_the_next(large):
    path = export(large, "od", "t.xlsx", "--columns", "trips")
    book = openpyxl.load_workbook(path, read_only=True)
    assert book.sheetnames == ["od", "od 2"]
    assert zipfile.ZipFile(path).read("xl/worksheets/sheet1.xml").count(b"<row ") == 2**20
    assert list(book["od 2"].values) == [("trips",)] + [(1,)] * (1025 * 1024 - (2**20 - 1))


def test_a_matrix_larger_than_the_memory_for_totals_is_merged_from_the_disk(large):
    with h5py.File(export(large, "od", "t.omx", "--columns", "trips")) as file:
        assert np.array_equal(file["data/trips"][:], 1 - np.eye(1025))


def test_a_person_with_more_rows_than_a_batch_among_more_ids_than_a_batch(desk):
    start = datetime.datetime(2019, 1, 1)
    times = [str(start + datetime.timedelta(minutes=5 * i)) for i in range(70_000)]
    tickets = [("busy", when, "AB"[i % 2], "BA"[i % 2]) for i, when in enumerate(times)]
    tickets += [(str(i), times[0], "A", "B") for i in range(0, 140_000, 1000)]
    write_rows(desk, "tickets.csv", [("passenger", "departure", "from_station", "to_station"), *tickets])
    write_rows(desk, "passengers.csv", [("passenger",), *((i,) for i in range(140_000))])
    desk.write("job.yaml", "inputs: {tickets: tickets.csv, passengers: passengers.csv}")
    desk.run(only="rings")
    choice = ["--columns", "passenger,departure", "--where", "kind=ticket"]
    assert sorted(shown(desk, "ring_legs", *choice)[1:]) == sorted([who, when] for who, when, *_ in tickets)
    hidden = shown(desk, "ring_legs", *choice, "--pseudonyms", env={"FAREFLOW_KEY": SECRET})[1:]
    names = {who: pseudonym(who) for who in {ticket[0] for ticket in tickets}}
    assert hidden == sorted([names[who], when] for who, when, *_ in tickets)

    (ids,) = (desk.folder / "results").glob("passenger_ids.*")
    ids.write_bytes(ids.read_bytes().replace(b"busy", b"bury"))
    assert f"{ids.name} is damaged" in refusal(desk, "ring_legs")


def test_an_export_that_is_stopped_leaves_nothing(large, tmp_path):
    command = ["fareflow", "export", large.folder / "results", "od", "-o", tmp_path / "od.xlsx"]
    with subprocess.Popen(command) as process:
        while process.poll() is None and not any(path.stat().st_size for path in tmp_path.iterdir()):
            time.sleep(0.01)
        process.terminate()
    assert (process.returncode, list(tmp_path.iterdir())) == (-signal.SIGTERM, [])


def test_omx_adds_up_the_chosen_rows(metro):
    with tables.open_file(export(metro, "od", "od.omx")) as file:
        assert file.root._v_attrs.OMX_VERSION == b"0.2"
        assert list(file.root._v_attrs.SHAPE) == [4, 4]
        assert [m.name for m in file.list_nodes("/data", "CArray")] == ["inferred", "observed", "trips"]
        assert [name.decode() for name in file.root.lookup.name] == [TAG, FORMULA, ODD, "罗湖"]
        assert list(file.root.lookup.zone) == [1, 2, 3, 4]
        assert file.root.data.trips[:].tolist() == [[0, 0, 0, 1], [0, 0, 1, 0], [0, 0, 0, 0], [2, 1, 0, 0]]
    with h5py.File(export(metro, "od", "od.omx", "--by", "date", "--columns", "trips")) as file:
        assert {name: m[:].sum() for name, m in file["data"].items()} == {
            "trips_2024-03-04": 2,
            "trips_2024-03-05": 3,
        }


def test_omx_says_how_many_rows_have_no_places(railway):
    rows = railway.rows("purpose_shares")
    done = railway.fareflow("export", "results", "purpose_shares", "-o", "t.omx")
    assert f"{sum(row['origin'] == '' for row in rows)} rows lack" in done.stderr
    with h5py.File(railway.folder / "t.omx") as file:
        assert file["data/tickets"][:].sum() == sum(int(row["tickets"]) for row in rows if row["origin"])


def test_omx_never_adds_up_times_or_shares(metro):
    with h5py.File(export(metro, "journey_times", "t.omx")) as file:
        names, seconds = list(file["lookup/name"].asstr()), file["data/mean_seconds"][:]
    assert np.isnan(seconds.diagonal()).all()
    for row in metro.rows("journey_times"):
        assert seconds[names.index(row["origin"]), names.index(row["destination"])] == float(
            row["mean_seconds"]
        )
    assert "several rows for one pair" in refusal(
        metro, "section_loads", "-o", "t.omx", "--columns", "direction"
    )
    assert "such as od" in refusal(metro, "trips", "-o", "t.omx")
    assert "no matrix" in refusal(metro, "od", "-o", "t.omx", "--from", "2030-01-01")


@pytest.mark.parametrize(
    ("options", "entries"),
    [
        (["--from", "2024-03-05"], ["05 08", "05 10", "05 23"]),
        (["--to", "2024-03-04"], ["04 08", "04 09"]),
        (["--where", "card=007", "--where", "entry_station!=罗湖"], ["05 23"]),
        (["--where", "card=7"], []),
        (["--where", "exit_station==1+1", "--where", f"exit_station={ODD}"], ["04 09", "05 10"]),
        (
            ["--where", "entry_time>2024-03-04", "--where", "entry_time <= 2024-03-05 10:00"],
            ["05 08", "05 10"],
        ),
        (["--where", "exit_time=2024-03-06"], ["05 23"]),
        (["--where", "card_type!="], []),
    ],
)
def test_rows_are_chosen_by_date_and_value(metro, options, entries):
    header, *rows = shown(metro, "trips", "--columns", "entry_time,card", *options)
    assert header == ["entry_time", "card"]
    assert sorted(row[0][8:13] for row in rows) == entries


def test_numbers_are_compared_as_they_are_shown(railway):
    frame = pd.DataFrame(railway.rows("residence"))
    middle = sorted(frame.confidence, key=float)[len(frame) // 3]
    for sign, compare in {"=": np.equal, "<": np.less, ">=": np.greater_equal}.items():
        rows = shown(railway, "residence", "--where", f"confidence{sign}{middle}")[1:]
        assert rows == frame[compare(frame.confidence.astype(float), float(middle))].values.tolist()
    year = frame.year[0]
    done = railway.fareflow(
        "export", "results", "residence", "--from", f"{year}-06-01", "--to", f"{year}-06-30"
    )
    assert "whole years" in done.stderr and done.stdout.count("\n") == 1 + sum(frame.year == year)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["od", "--where", "origin=罗湖站"], "the nearest is '罗湖'"),
        (["od", "--where", "trips>many"], "write a number"),
        (["od", "--where", "trips"], "one of = !="),
        (["od", "--columns", "data"], "Its columns are mode, date"),
        (["od", "--from", "4/3/2024"], "YYYY-MM-DD"),
        (["od", "--from", "2024-03-05", "--to", "2024-03-04"], "--from lies after --to"),
        (["sections", "--from", "2024-03-05"], "no dates"),
        (["od", "-o", "od.xls"], ".csv .xlsx .parquet"),
        (["od", "-o", "nowhere/od.csv"], "no folder"),
        (["od", "--by", "date"], ".omx"),
        (["od", "-o", "od.zip"], "bus_routes"),
        (["accounting", "-o", "a.geojson"], "names no places"),
        (["trips", "--pseudonyms"], "FAREFLOW_KEY"),
        (["trips", "--key-file", "nowhere"], "--key-file must name"),
        (["trips", "--key-file", "/dev/null"], "at least 16 bytes"),
    ],
)
def test_a_wrong_choice_is_explained(metro, arguments, message):
    assert message in refusal(metro, *arguments)


def pseudonym(text):
    key = hashlib.blake2b(SECRET.encode(), digest_size=32).digest()
    return "p" + hashlib.blake2b(text.encode(), key=key, digest_size=16).hexdigest()


def test_pseudonyms_are_the_same_in_every_table_and_hide_the_order_of_ids(railway):
    railway.write("key", SECRET + "\n")
    manifest = json.loads((railway.folder / "results/manifest.json").read_text())
    secret = {t["name"] for stage in manifest["stages"] for t in stage["tables"] if t["secret"]}
    assert {"passenger_ids", "ring_legs", "rejects"} <= secret
    for table in secret - {"rejects"}:
        header, *rows = shown(railway, table)
        expected = sorted(([pseudonym(row[0]), *row[1:]] for row in rows), key=lambda row: row[0])
        assert shown(railway, table, "--key-file", "key") == [header, *expected]
    rings = shown(railway, "rings", "--key-file", "key")
    for columns in (["signature", "passenger"], ["passenger"], ["start"]):
        options = ["--pseudonyms", "--columns", ",".join(columns)]
        assert shown(railway, "rings", *options, env={"FAREFLOW_KEY": SECRET}) == [
            [row[rings[0].index(name)] for name in columns] for row in rings
        ]
    assert shown(railway, "city_od", "--key-file", "key") == shown(railway, "city_od")
    assert "source records" in refusal(railway, "rejects", "--key-file", "key")


@pytest.mark.parametrize("ending", ["csv", "xlsx", "parquet"])
def test_a_file_of_people_is_private_even_where_an_open_one_was(metro, ending):
    path = metro.write(f"open.{ending}", "anybody may read this")
    path.chmod(0o644)
    export(metro, "trips", path.name, "--pseudonyms", env={"FAREFLOW_KEY": SECRET})
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


@pytest.mark.parametrize("ending", ["csv", "xlsx", "parquet", "omx"])
def test_a_full_disk_leaves_the_earlier_file_and_nothing_else(railway, ending):
    path = railway.write(f"full-{ending}/od.{ending}", "the earlier export")
    quota = ["prlimit", "--fsize=3000"]
    done = railway.fareflow("export", "results", "city_od", "-o", path, prefix=quota, status=1)
    assert done.stderr.count("\n") == 1 and "File too large" in done.stderr
    assert [each.read_text() for each in path.parent.iterdir()] == ["the earlier export"]


def test_a_table_of_people_is_private_in_a_redirected_file_too(metro, tmp_path):
    with (tmp_path / "out.csv").open("w") as file:
        subprocess.run(["fareflow", "export", "results", "trips"], cwd=metro.folder, stdout=file, check=True)
    assert (tmp_path / "out.csv").stat().st_mode & 0o077 == 0
