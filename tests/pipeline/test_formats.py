"""Results and models of every released format still open.

data/results-format-N.tar.xz holds the results of `simulate` below, as the version that wrote format N stored
them. Never write one again: add another when the format changes.
"""

import random
import tarfile
from pathlib import Path

import pytest

ARCHIVES = sorted((Path(__file__).parent / "data").glob("results-format-*.tar.xz"))
MODELS = ("residence", "rings", "purposes", "trips", "station_types", "route_shares")


def simulate(desk):
    """A railway with labels, and a metro whose two lines both run from A to D."""
    desk.fareflow("generate", "rail", ".", "--people", 700)
    desk.write(
        "network.csv", "line,sequence,station\n1,1,A\n1,2,B\n1,3,D\n1,4,E\n2,1,A\n2,2,C\n2,3,D\n2,4,F\n"
    )
    draw = random.Random(1)
    rows = ["card,time,action,station\n"]
    for card in range(150):
        home, work = draw.sample("ABCDEF", 2)
        for day in range(4, 11):
            for hour, ends in ((8, (home, work)), (18, (work, home))):
                minute = draw.randrange(30)
                start = f"c{card},2019-03-{day:02} {hour:02}"
                rows.append(f"{start}:{minute:02}:00,entry,{ends[0]}\n")
                rows.append(f"{start}:{minute + draw.randint(9, 14):02}:00,exit,{ends[1]}\n")
    desk.write("taps.csv", "".join(row for number, row in enumerate(rows) if number % 50 != 7))
    return ["inputs.taps=taps.csv", "inputs.network=network.csv"]


@pytest.mark.parametrize("archive", ARCHIVES, ids=lambda path: path.name)
def test_tables_read_whole_and_models_apply(desk, archive):
    with tarfile.open(archive) as file:
        file.extractall(desk.folder, filter="data")
    tables = desk.tables("old")
    assert len(tables) > 50
    # An export checks the digest.
    for table in (
        "residence",
        "ring_legs",
        "rings",
        "trips",
        "od",
        "route_shares",
        "section_loads",
        "accounting",
    ):
        assert len(desk.rows(table, "old")) == tables[table][0] > 0
    assert "ring" in desk.fareflow("explain", "old", desk.rows("rings", "old")[0]["passenger"]).stdout.lower()

    desk.run(*simulate(desk), *(f"{stage}.model=old" for stage in MODELS), "previous=old")
    assert desk.rows("route_shares")
