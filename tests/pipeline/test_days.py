"""Day types, timetable periods, station flows and express stops, through the program."""

import datetime

import numpy as np
import pytest
from scipy.cluster.hierarchy import linkage

# Line 1 runs A-B-C-D, and line 2 leaves it at C for E. Every section takes two minutes.
NETWORK = """
    line,sequence,station,run_seconds,headway_seconds,capacity
    1,1,A,,240,100
    1,2,B,120,240,100
    1,3,C,120,240,100
    1,4,D,120,240,100
    2,1,C,,600,100
    2,2,E,120,600,100
    """
STATIONS = "ABCDE"
MONDAY = datetime.date(2019, 3, 4)


def write_job(desk, **inputs):
    for name, text in inputs.items():
        desk.write(f"{name}.csv", text)
    desk.write("job.yaml", "inputs:\n" + "".join(f"  {name}: {name}.csv\n" for name in inputs))


def simulated_weeks(seed, swapped=()):
    """Four weeks of matrices: one pattern on working days, another at weekends and on the swapped days."""
    generator = np.random.default_rng(seed)
    patterns = generator.uniform(100, 1000, (2, 5, 5)) * (1 - np.eye(5))
    return np.array(
        [generator.poisson(patterns[int((day % 7 > 4) != (day in swapped))]) for day in range(28)]
    )


def date(day):
    return str(MONDAY + datetime.timedelta(day))


def od_counts(matrices):
    cells = np.ndenumerate(matrices)
    return "date,origin,destination,trips\n" + "".join(
        f"{date(d)},{STATIONS[o]},{STATIONS[e]},{n}\n" for (d, o, e), n in cells
    )


def test_every_line_and_direction_follows_the_data(desk):
    write_job(desk, od_counts=od_counts(simulated_weeks(1, swapped={9})), network=NETWORK)
    desk.run("day_types.future_days=7", ranks=2)
    types = desk.rows("day_types")
    assert {(row["line"], row["direction"]) for row in types} == {
        ("all", ""),
        ("1", "0"),
        ("1", "1"),
        ("2", "0"),
        ("2", "1"),
    }
    for series in ("all", ""), ("1", "0"), ("1", "1"):
        off = [
            row["date"]
            for row in types
            if (row["line"], row["direction"]) == series and row["label"] == "weekend"
        ]
        assert off == [date(day) for day in range(28) if day % 7 > 4 or day == 9]
    assert [
        line for line in desk.lines("unusual_days", "line", "date", "label") if line.startswith("all")
    ] == [f"all,{date(9)},weekend"]
    future = [row["label"] for row in desk.rows("future_day_types") if row["line"] == "all"]
    assert future == ["normal_workday"] * 5 + ["weekend"] * 2


@pytest.mark.parametrize("seed", range(3))
def test_the_papers_trees_are_scipys(desk, seed):
    matrices = simulated_weeks(seed)
    write_job(desk, od_counts=od_counts(matrices))
    desk.run("day_types.method=paper")
    shares = (matrices / matrices.sum(axis=2, keepdims=True)).reshape(28, -1)
    merges = desk.rows("day_trees")
    for method in "average", "ward":
        ours = [
            [float(row[c]) for c in ("left", "right", "height", "days")]
            for row in merges
            if row["linkage"] == method
        ]
        np.testing.assert_allclose(ours, linkage(shares, method), rtol=1e-9)


def test_counts_by_station_are_enough(desk):
    matrices = simulated_weeks(2)
    rows = [
        f"{date(day)},{hour},{name},{matrices[day, s].sum() * weight},{matrices[day, :, s].sum() * weight}\n"
        for day in range(28)
        for s, name in enumerate(STATIONS)
        for hour, weight in {7: 5, 9: 2, 11: 1, 13: 1, 15: 2, 17: 5, 19: 2}.items()
    ]
    write_job(desk, station_counts="date,time,station,entries,exits\n" + "".join(rows))
    desk.run()
    assert [row["cluster"] for row in desk.rows("day_types")] == list("0000011" * 4)
    assert sum(int(row["entries"]) for row in desk.rows("station_flows")) == 18 * matrices.sum()
    measures = [float(row["j_measure"]) for row in desk.rows("time_rules")]
    assert measures and measures == sorted(measures, reverse=True)


def test_passengers_inside_and_on_lines_are_those_worked_by_hand(desk):
    trips = """
        card,entry_time,entry_station,exit_time,exit_station
        early,2019-03-04 03:30:00,A,2019-03-04 03:40:00,B
        changes,2019-03-04 07:58:00,A,2019-03-04 08:20:00,E
        """
    write_job(desk, trips=trips, network=NETWORK)
    desk.run("station_flows.walk_seconds=60", "periods.minutes=5", "periods.from=07:00")
    # At A from 07:58 to 08:01; at C from 08:05 for a walk of 2 minutes and a wait of 5; at E from 08:19.
    flows = [row for row in desk.rows("station_flows") if row["start"] >= "07"]
    assert [(r["station"], r["start"], r["entries"], r["exits"], float(r["mean_inside"])) for r in flows] == [
        ("A", "07:55:00", "1", "0", 0.4),
        ("A", "08:00:00", "0", "0", 0.2),
        ("C", "08:05:00", "0", "0", 1),
        ("C", "08:10:00", "0", "0", 0.4),
        ("E", "08:15:00", "0", "0", 0.2),
        ("E", "08:20:00", "0", "1", 0),
    ]
    assert desk.lines("day_samples", "line", "direction", "station", "boardings", "alightings") == [
        *("1,0,A,1,0", "1,0,C,0,1", "2,0,C,1,0", "2,0,E,0,1", "all,,A,1,0", "all,,E,0,1")
    ]
    assert desk.lines("od_by_period", "start", "end", "origin", "destination", "observed") == [
        "03:00:00,07:00:00,A,B,1",
        "07:55:00,08:00:00,A,E,1",
    ]


def test_hourly_counts_give_periods_headways_and_express_stops(desk):
    through = {6: 500, 7: 3000, 8: 3000, 9: 500, 10: 500}
    rows = "".join(
        f"2019-03-04,{hour},A,D,{trips}\n2019-03-04,{hour},B,C,10\n" for hour, trips in through.items()
    )
    write_job(desk, od_counts="date,time,origin,destination,trips\n" + rows, network=NETWORK)
    desk.run()
    columns = "line", "start", "end", "from_station", "to_station", "load_per_hour", "headway_seconds"
    assert desk.lines("timetable_periods", *columns)[:3] == [
        "1,06:00:00,07:00:00,B,C,510,600",
        "1,07:00:00,09:00:00,B,C,3010,119",
        "1,09:00:00,11:00:00,B,C,510,600",
    ]
    assert desk.lines("express_stops", "station", "stop") == ["A,1", "B,0", "C,0", "D,1"]
    assert float(desk.rows("express_plans")[0]["passengers_losing"]) == 50

    desk.run("express_stops.stop_seconds=0")
    assert float(desk.rows("express_plans")[0]["net_minutes"]) < 0
    assert desk.lines("express_stops", "stop", "expresses", "net_minutes") == ["1,0,0"] * 4


def test_periods_that_end_before_they_start_are_refused(desk):
    write_job(desk, od_counts=od_counts(simulated_weeks(1)[:1]))
    assert "periods.from" in desk.refused("periods.from=12:00", "periods.to=09:00")
