"""Stored tables and their exports."""

import re
import stat
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"


@pytest.fixture
def done(desk):
    desk.write(
        "tickets.csv",
        '''
        passenger,departure,from_station,to_station
        007,1950-03-04 08:10:00,北京,=1+1
        7,2050-03-05 08:10:00,"A, ""B""",北京
        ''',
    )
    desk.write("job.yaml", "inputs: {tickets: tickets.csv}")
    desk.run(only="rings,city_od", ranks=2)
    return desk


def test_the_manuals_python_reads_what_export_shows(done):
    code = re.search(r"```python\n(.*?)```", (DOCS / "results.md").read_text(), re.DOTALL)[1]
    scope = {"__name__": "manual"}
    exec(code, scope)
    for table in ("ring_legs", "rings", "city_od"):
        columns = scope["read_table"](done.folder / "results", table)
        shown = [
            [str(value).replace("T", " ").replace("Na ", "") for value in row]
            for row in zip(*columns.values(), strict=True)
        ]
        assert [dict(zip(columns, row, strict=True)) for row in shown] == done.rows(table)


def test_values_are_verbatim_on_standard_output_and_guarded_in_a_file(done):
    expected = 'date,origin,destination,trips\n1950-03-04,北京,=1+1,1\n2050-03-05,"A, ""B""",北京,1\n'
    assert done.csv("city_od") == expected
    done.fareflow("export", "results", "city_od", "-o", "od.csv")
    assert (done.folder / "od.csv").read_text() == "\ufeff" + expected.replace("=", "'=")
    assert done.lines("residence", "passenger") == ["007", "7"]


def test_what_tells_of_single_people_is_for_its_owner_alone(done):
    done.fareflow("export", "results", "rings", "-o", "rings.csv")
    for pattern in ("rings.csv", "results/rings.*", "results/passenger_ids.*", "results/rejects.*"):
        assert [stat.S_IMODE(path.stat().st_mode) for path in done.folder.glob(pattern)] == [0o600]


def test_a_wrong_table_or_folder_is_named(done):
    assert "the nearest is 'ring_legs'" in done.fareflow("export", "results", "ringlegs", status=2).stderr
    assert "holds no results" in done.fareflow("tables", "nowhere", status=2).stderr
    assert (
        "results folder"
        in done.fareflow("export", "results", "rings", "-o", "results/r.csv", status=2).stderr
    )


def test_the_reference_is_that_of_the_declarations(desk):
    assert desk.fareflow("reference").stdout == (DOCS / "reference.md").read_text(), (
        "run: fareflow reference > docs/reference.md"
    )
