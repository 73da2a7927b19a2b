"""The tallies, against Python's Counter."""

import random
from collections import Counter
from datetime import date, timedelta

import pytest


# Few stations are summed in an array, and many by sorting.
@pytest.mark.parametrize(("stations", "days"), [(5, 3), (1500, 300)])
def test_counts_with_equal_keys_add_up_in_order(desk, stations, days):
    draw = random.Random(stations)
    names = [f"S{n:04}" for n in range(stations)]
    keys = [
        (str(date(2019, 1, 1) + timedelta(draw.randrange(days))), *draw.choices(names, k=2))
        for _ in range(3000)
    ]
    rows = [(*draw.choice(keys), draw.choice([0, 1, 1, 300, 5_000_000_000])) for _ in range(6000)]
    desk.write(
        "od.csv", "date,origin,destination,trips\n" + "".join(",".join(map(str, row)) + "\n" for row in rows)
    )
    desk.write("job.yaml", "inputs: {od_counts: od.csv}\nread_bytes: 20000")
    desk.run(only="od", ranks=3)

    expected = Counter()
    for *key, trips in rows:
        expected[tuple(key)] += trips
    found = [((row["date"], row["origin"], row["destination"]), int(row["trips"])) for row in desk.rows("od")]
    assert found == sorted((+expected).items())


def test_a_trip_after_midnight_belongs_to_the_day_before(desk):
    desk.write(
        "taps.csv",
        """
        card,time,action,station
        a,2019-03-05 02:50:00,entry,A
        a,2019-03-05 03:20:00,exit,B
        b,2019-03-05 03:00:00,entry,A
        b,2019-03-05 03:30:00,exit,B
        """,
    )
    desk.write("job.yaml", "inputs: {taps: taps.csv}")
    desk.run(only="od")
    assert desk.csv("od").splitlines()[1:] == ["metro,2019-03-04,A,B,1,1,0", "metro,2019-03-05,A,B,1,1,0"]
    desk.run("service_day_start=00:00", only="od")
    assert desk.lines("od", "date", "trips") == ["2019-03-05,2"]


def test_a_date_alone_is_that_service_day(desk):
    desk.write("trips.csv", "card,entry_time,entry_station,exit_station\nc,2019-03-04,A,B\n")
    desk.write("job.yaml", "inputs: {trips: trips.csv}\nperiod: {from: 2019-03-04, to: 2019-03-04}")
    desk.run()
    assert desk.lines("od", "date", "trips") == ["2019-03-04,1"]
    assert "metro: A at 2019-03-04 00:00:00 to B at" in desk.fareflow("explain", "results", "c").stdout


def test_counts_after_midnight_end_their_day_and_forecasts_end_with_the_calendar(desk):
    desk.write("od.csv", "date,time,origin,destination,trips\n2027-12-29,0,A,B,10\n")
    desk.write("network.csv", "line,sequence,station\n1,1,A\n1,2,B\n")
    desk.write("job.yaml", "calendar: CN\ninputs: {od_counts: od.csv, network: network.csv}")
    desk.run()
    assert desk.lines("section_loads", "date", "period")[0] == "2027-12-29,24:00:00"
    assert set(desk.lines("future_day_types", "date")) == {"2027-12-30", "2027-12-31"}


def test_files_of_dates_beside_files_of_times_are_refused(desk):
    header = "card,entry_time,entry_station,exit_station\n"
    desk.write("trips-1.csv", header + "".join(f"c{n},2019-03-04,A,B\n" for n in range(10)))
    desk.write("trips-2.csv", header + "c,2019-03-05 08:00:00,A,B\n")
    desk.write("job.yaml", "inputs: {trips: trips-*.csv}")
    assert "service_day_start" in desk.refused(only="od")
    desk.run("service_day_start=00:00", only="od")
    assert desk.lines("od", "date", "trips") == ["2019-03-04,10", "2019-03-05,1"]
