"""The same tables on any number of ranks, in tiny rounds, and when everything spills."""

import random

import pytest

TINY = ("exchange_bytes=300", "read_bytes=7000", "memory_per_rank=1MiB")
PEOPLE = {"rail": 400, "metro": 120}
LISTED = {"rail": ("ring_legs", "city_od"), "metro": ("trips", "od")}


@pytest.mark.parametrize("kind", ["rail", "metro"])
def test_ranks_rounds_memory_and_row_order_change_nothing(desk, kind):
    desk.fareflow("generate", kind, ".", "--people", PEOPLE[kind])
    desk.run("output=alone")
    expected = desk.tables("alone")
    assert all(expected[table][0] > 1000 for table in LISTED[kind])

    for ranks, settings in [(2, ()), (3, TINY), (5, ())]:
        if ranks == 5:
            path = desk.folder / ("tickets.csv" if kind == "rail" else "taps.csv")
            header, *rows = path.read_bytes().splitlines(keepends=True)
            random.Random(1).shuffle(rows)
            path.write_bytes(header + b"".join(rows))
        desk.run(f"output=on{ranks}", *settings, ranks=ranks)
        assert desk.tables(f"on{ranks}") == expected
        # A digest ignores the rows' order.
        for table in LISTED[kind]:
            assert desk.csv(table, f"on{ranks}") == desk.csv(table, "alone")


@pytest.mark.parametrize("kind", ["rail", "metro"])
def test_slices_of_a_bucket_change_nothing(desk, kind):
    desk.fareflow("generate", kind, ".", "--people", 6000, *(["--days", 3] if kind == "metro" else []))
    desk.run("output=whole")
    desk.run("slice_rows=1")
    assert desk.tables() == desk.tables("whole")


def test_early_times_and_many_names_travel_whole_beside_usual_rows(desk):
    """Such rows are packed wider, and only in the shipments that hold one."""
    early = ["1969-12-31 23:59:59", "1970-01-01 00:00:00", "1970-01-01 00:00:01"]
    rows = [("a", f"1970-01-02 08:00:{n:02}", "A", "B") for n in range(20)]
    rows += [(f"p{n}", "1970-01-03 08:00:00", f"S{n}", f"T{n}") for n in range(33_000)]
    rows[10:10] = [("a", time, "B", "A") for time in early]
    rows.append(("a", "1970-01-04 08:00:00", "T32999", "A"))
    lines = sorted(",".join(row) for row in rows)
    header = "card,entry_time,entry_station,exit_station\n"
    desk.write("trips.csv", header + "".join(",".join(row) + "\n" for row in rows))
    desk.write("job.yaml", "inputs: {trips: trips.csv}\ntrips: {fill: none}")
    desk.run("read_bytes=20000", only="trips", ranks=2)
    assert desk.lines("trips", "card", "entry_time", "entry_station", "exit_station") == lines


def test_an_id_too_large_for_the_budget_changes_nothing(desk):
    draw = random.Random(2).randrange
    rows = [
        f"{'default' if n % 50 else n},2019-{1 + draw(12):02}-{1 + draw(28):02} "
        f"{draw(24):02}:{draw(60):02}:00,S{draw(30)},S{draw(30)}\n"
        for n in range(150_000)
    ]
    desk.write("tickets.csv", "passenger,departure,from_station,to_station\n" + "".join(rows))
    desk.write("job.yaml", "inputs: {tickets: tickets.csv}")
    desk.run("output=roomy")
    desk.run("memory_per_rank=1MiB", ranks=2)
    assert desk.tables() == desk.tables("roomy")
    departures = [row["departure"] for row in desk.rows("ring_legs") if row["passenger"] == "default"]
    assert list(filter(None, departures)) == sorted(filter(None, departures))
