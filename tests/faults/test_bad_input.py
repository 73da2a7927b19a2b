"""Bad rows are rejected by file and line; a bad file ends all ranks with one message."""

import gzip

import pytest

HEADER = b"passenger,departure,from_station,to_station\n"
ROWS = b"".join(b"p%d,2019-01-01 08:10:00,A,B\n" % n for n in range(200))


def snapshot(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_bad_rows_are_listed_in_order_with_their_true_lines(desk):
    odd = b'"two\nlines",2019-01-01 08:10:00,A,B\n\nq,2019-02-30 08:10:00,A,B\n'
    desk.write("data/a.csv", HEADER + ROWS + odd + ROWS + b",2019-01-01 08:10:00,A,B\n")
    desk.write("data/b.csv.gz", gzip.compress(HEADER + b"q,2019-01-01 08:10:00,A\n" + ROWS))
    desk.write("job.yaml", "inputs: {tickets: data/*}\nread_bytes: 500")
    desk.run(ranks=3, only="city_od")
    assert desk.csv("rejects").splitlines()[1:] == [
        "tickets,data/a.csv,205,departure '2019-02-30 08:10:00' is not a date or time between 1900 and 2100",
        "tickets,data/a.csv,406,passenger is missing",
        'tickets,data/b.csv.gz,2,"the row has 3 fields, not 4"',
    ]
    assert desk.lines("accounting", "read", "used", "ignored", "rejected") == ["604,201,400,3"]


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("t.csv", HEADER.replace(b"departure", b"when") + ROWS, "t.csv line 1: no column 'departure'"),
        ("t.csv", HEADER + ROWS * 12 + b"\xff" + ROWS, "t.csv line 2402: these bytes are not utf-8"),
        ("t.csv", HEADER + ROWS + b"p,never,A,B\n" * 20, "20 like t.csv line 202: departure 'never'"),
        ("t.csv.gz", gzip.compress(HEADER + ROWS)[:-20], "cannot read t.csv.gz"),
        ("t.parquet", b"PAR1\x15\x04" + ROWS, "cannot read t.parquet"),
    ],
    ids=["column", "bytes", "too many rejects", "gzip", "parquet"],
)
def test_a_bad_file_ends_all_ranks_and_leaves_the_results(desk, name, content, words):
    desk.write("good.csv", HEADER + ROWS)
    desk.write("job.yaml", "inputs: {tickets: good.csv}\nread_bytes: 1000")
    desk.run(only="city_od")
    before = snapshot(desk.folder / "results")
    desk.write(name, content)
    assert words in desk.refused(f"inputs.tickets={name}", ranks=3)
    assert snapshot(desk.folder / "results") == before


def test_ids_in_the_wrong_column_stay_out_of_the_log(desk):
    desk.write("t.csv", HEADER + b"2019-01-01 08:10:00,SECRET12345,A,B\n")
    desk.write("job.yaml", "inputs: {tickets: t.csv}")
    assert "t.csv line 2: departure '###########' is not a date" in desk.refused()
