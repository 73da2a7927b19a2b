"""A run that is stopped while it reads goes on from there, on any number of ranks."""

import gzip
import io
import re

import pyarrow.csv
import pyarrow.parquet
import pytest

HEADER = "passenger,departure,from_station,to_station\n"
ROWS = 6000
ONLY = "rings,city_od"


def ticket(n):
    """Later rows bring new stations, and every hundredth is rejected."""
    day = "never" if n % 100 == 99 else f"2019-{1 + n % 12:02}-{1 + n % 28:02} {n % 24:02}:10:00"
    return f"p{n % 700},{day},S{n // 50},S{n % 5}\n"


def write_tickets(desk, name, numbers, row=ticket):
    text = (HEADER + "".join(map(row, numbers))).encode()
    if name.endswith(".parquet"):
        table = pyarrow.csv.read_csv(io.BytesIO(text))
        pyarrow.parquet.write_table(table, desk.folder / name, row_group_size=150)
    else:
        desk.write(name, gzip.compress(text) if name.endswith(".gz") else text)


def prepare(desk, ending="csv", row=ticket):
    for part in range(3):
        write_tickets(desk, f"tickets-{part}.{ending}", range(part * ROWS // 3, (part + 1) * ROWS // 3), row)
    desk.write("job.yaml", f"inputs: {{tickets: tickets-*.{ending}}}\nread_bytes: 4000")


def saved_rows(log):
    found = re.search(r"going on after (\d+) saved rows", log)
    return int(found[1]) if found else 0


def kill_after(desk, fault, checkpoints, ranks=1):
    """A checkpoint is a write, a sync and a rename, and the kill comes in the midst of the next."""
    prefix = fault("kill", 3 * checkpoints + 2, folder=".fareflow-checkpoint")
    arguments = ("run", "job.yaml", "--only", ONLY, "--set", "checkpoint_seconds=0")
    attempt = desk.fareflow(*arguments, ranks=ranks, status=None, prefix=prefix)
    assert attempt.returncode in (-9, 137)
    return saved_rows(attempt.stderr)


def finish(desk, *settings, ranks=1):
    """Returns how many rows did not have to be read."""
    log = desk.run(*settings, only=ONLY, ranks=ranks)
    desk.run(*settings, "output=expected", only=ONLY)
    assert desk.tables() == desk.tables("expected")
    assert not list((desk.folder / "results").glob("reading.*"))
    return saved_rows(log)


@pytest.mark.parametrize("ending", ["csv", "csv.gz", "parquet"])
def test_each_attempt_goes_on_where_the_last_was_killed(desk, fault, ending):
    prepare(desk, ending)
    assert kill_after(desk, fault, 1, ranks=2) == 0
    first = kill_after(desk, fault, 2)
    assert 0 < first < finish(desk, ranks=3) < ROWS
    assert desk.lines("accounting", "read", "rejected") == [f"{ROWS},{ROWS // 100}"]


def test_a_second_reading_in_another_spelling_is_resumed_too(desk, fault):
    def month_first(n):
        return f"p{n % 700},{1 + n % 12:02}/{13 if n % 2000 == 1999 else 1 + n % 11:02}/2019 08:00,A,B\n"

    prepare(desk, row=month_first)
    kill_after(desk, fault, 16)  # a reading takes 12
    assert 0 < finish(desk, ranks=2) < ROWS
    assert max(desk.lines("city_od", "date")).startswith("2019-12")


def test_a_signal_saves_what_was_read_whatever_the_interval(desk, fault):
    prepare(desk)
    log = desk.run(only=ONLY, ranks=2, status=75, prefix=fault("stop", 1, 1, folder="rings."))
    assert log.count("stopped by a signal") == 1
    (saved,) = (desk.folder / "results").glob("reading.*")
    assert saved.stat().st_mode & 0o077 == 0
    assert finish(desk, "period.to=2019-06-30") == ROWS


def test_a_checkpoint_keeps_a_saved_input_that_is_not_yet_restored(desk, fault):
    prepare(desk)
    desk.write("people.csv", "passenger,birth_year\n" + "".join(f"p{n},1980\n" for n in range(700)))
    desk.write("job.yaml", "inputs: {tickets: tickets-*.csv, passengers: people.csv}")
    desk.run(only=ONLY, status=75, prefix=fault("stop", 1, folder="rings."))
    kill_after(desk, fault, 1)
    assert finish(desk, "checkpoint_seconds=0", ranks=2) == ROWS
    assert desk.tables()["passenger_facts"][0] == len(desk.rows("residence")) > 0


def test_saved_rows_of_a_changed_input_are_not_used(desk, fault):
    prepare(desk)
    kill_after(desk, fault, 3)
    write_tickets(desk, "tickets-0.csv", range(5, ROWS // 3))
    assert finish(desk) == 0


def test_damaged_saved_rows_are_read_again(desk, fault, file_of):
    prepare(desk)
    kill_after(desk, fault, 2)
    path = file_of("reading", ".fareflow-checkpoint")
    damaged = path.read_bytes().replace(b"\x04p6", b"\x04p5")
    assert damaged != path.read_bytes()
    path.write_bytes(damaged)
    assert 0 < finish(desk) < 600
