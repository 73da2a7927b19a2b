"""From taps to repaired trips, and the data-quality table."""

import csv
from collections import Counter

import pytest

TRIP = "card", "entry_time", "entry_station", "exit_time", "exit_station", "inferred"
FINDING = "check", "date", "last_date", "station", "count", "expected", "suggestion"


def write_taps(desk, rows, name="taps.csv", header="card,time,action,station", more_inputs=""):
    desk.write(name, "\n".join([header, *rows]) + "\n")
    desk.write("job.yaml", f"inputs: {{taps: {name}, {more_inputs}}}")


def ride(card, day, hour, origin, destination):
    at = f"{card},2019-01-{day:02} {hour:02}"
    return [f"{at}:01:00,entry,{origin}", f"{at}:31:00,exit,{destination}"]


def commute(card, days):
    return [
        tap
        for day in days
        for tap in ride(card, day, 8, "Home", "Work") + ride(card, day, 18, "Work", "Home")
    ]


def account(desk):
    return desk.lines("accounting", "input", "read", "used", "ignored", "repaired")


def test_repeats_lone_taps_buses_and_flags(desk):
    taps = [
        "a,2019-01-07 08:00:01,entry,X",
        "a,2019-01-07 08:00:01,entry,X",
        "a,2019-01-07 08:00:09,entry,X",
        "a,2019-01-07 08:10:00,board,Stop",
        "a,2019-01-07 08:30:00,exit,Y",
        "b,2019-01-07 09:00:00,entry,X",
        "b,2019-01-07 09:05:00,exit,X",
        "c,2019-01-08 02:10:00,entry,X",
        "c,2019-01-08 05:10:01,exit,Y",
    ]
    write_taps(desk, taps)
    desk.run("trips.fill=none", only="od,data_quality", ranks=2)
    assert desk.lines("trips", "mode", *TRIP, "flags") == [
        "bus,a,2019-01-07 08:10:00,Stop,,,,",
        "metro,a,2019-01-07 08:00:01,X,2019-01-07 08:30:00,Y,,",
        "metro,b,2019-01-07 09:00:00,X,2019-01-07 09:05:00,X,,same_station",
        "metro,c,,,2019-01-08 05:10:01,Y,,",
        "metro,c,2019-01-08 02:10:00,X,,,,outside_service",
    ]
    assert account(desk) == ["taps,9,7,2,0"]
    assert desk.lines("data_quality", "check", "count") == [
        "lone_taps,2",
        "outside_service_trips,1",
        "same_station_trips,1",
    ]


@pytest.mark.parametrize("method", ["model", "naive_bayes"])
def test_a_commuters_gaps_are_filled_marked_and_counted_apart(desk, method):
    taps = commute("a", range(7, 12))
    taps[9] = taps[9].removesuffix("Work")
    del taps[-2], taps[5]
    write_taps(desk, taps)
    desk.run(f"trips.fill={method}", only="od")
    filled = [row for row in desk.rows("trips") if row["inferred"]]
    assert [",".join(row[column] for column in TRIP) for row in filled] == [
        "a,2019-01-08 08:01:00,Home,2019-01-08 08:31:00,Work,exit_time|exit_station",
        "a,2019-01-09 08:01:00,Home,2019-01-09 08:31:00,Work,exit_station",
        "a,2019-01-11 18:01:00,Work,2019-01-11 18:31:00,Home,entry_time|entry_station",
    ]
    assert all(0.7 < float(row["confidence"]) <= 1 for row in filled)
    assert account(desk) == ["taps,18,18,0,3"]
    assert "2019-01-08,Home,0,1" in desk.lines("od", "date", "origin", "observed", "inferred")


def test_devices_tell_blank_stations_in_a_slice_and_nothing_else_is_filled(desk):
    devices = {"263027101": "X", "263027102": "X", "263035101": "Y", "263027105": "", "263099101": ""}
    rows = [f"c{device},2019-01-07 08:00:01,entry,{station},{device}" for device, station in devices.items()]
    write_taps(desk, rows, header="card,time,action,station,device")
    assert "100% of the metro taps are lone" in desk.run(only="trips")
    assert desk.lines("trips", "card", "entry_station", "exit_station", "inferred") == [
        "c263027101,X,,",
        "c263027102,X,,",
        "c263027105,X,,entry_station",
        "c263035101,Y,,",
        "c263099101,,,",
    ]
    assert "263027105,X,26302710" in desk.lines("devices", "device", "station", "prefix")


def test_ready_made_trips_are_repaired_and_odd_ones_flagged(desk):
    desk.write(
        "trips.csv",
        """
        card,entry_time,entry_station,exit_time,exit_station
        a,2019-01-07 08:01:00,X,2019-01-07 08:21:00,Y
        a,2019-01-08 08:01:00,X,2019-01-08 07:00:00,Y
        a,2019-01-09 08:01:00,X,,Y
        a,2019-01-10 08:01:00,X,2019-01-10 08:22:00,
        """,
    )
    desk.write("job.yaml", "inputs: {trips: trips.csv}")
    desk.run(only="trips")
    assert desk.lines("trips", "exit_time", "exit_station", "inferred", "flags") == [
        "2019-01-07 08:21:00,Y,,",
        "2019-01-08 07:00:00,Y,,odd_duration",
        "2019-01-09 08:21:00,Y,exit_time,",
        "2019-01-10 08:22:00,Y,exit_station,",
    ]
    assert account(desk) == ["trips,4,4,0,2"]


def test_an_earlier_model_fills_by_name(desk):
    write_taps(
        desk, [tap for card in range(30) for tap in ride(card, 7, 8, "M", "N") + ride(card, 7, 9, "B", "C")]
    )
    desk.run("output=earlier", only="trips")
    write_taps(
        desk, [*ride("a", 8, 8, "A", "N"), *ride("b", 8, 8, "A", "Z"), "c,2019-01-08 09:00:00,entry,M"]
    )
    desk.run(only="trips")
    assert "c,2019-01-08 09:00:00,M,,," in desk.lines("trips", *TRIP)
    desk.run("trips.model=earlier", only="trips", ranks=2)
    assert "c,2019-01-08 09:00:00,M,2019-01-08 09:30:00,N,exit_time|exit_station" in desk.lines(
        "trips", *TRIP
    )


def test_a_counter_orders_the_taps_of_one_time(desk):
    stops = [("entry", "Z"), ("exit", "B"), ("entry", "A"), ("exit", "Y"), ("entry", "M"), ("exit", "A")]
    taps = [f"c,2019-01-07,{action},{station},{order}" for order, (action, station) in enumerate(stops)]
    write_taps(desk, [*reversed(taps), taps[0]], header="card,time,action,station,order")
    desk.run(only="trips")
    assert desk.lines("trips", "entry_station", "exit_station") == ["A,Y", "M,A", "Z,B"]
    assert account(desk) == ["taps,7,6,1,0"]


def test_data_quality_names_each_fault_and_no_card(desk):
    taps = []
    for day in 7, 8, 10, 11, 14, 15, 16:
        for card in range(40 if day == 14 else 20):
            taps += ride(card, day, 8, f"Pier{card}" if day == 11 else "Park", "Zoo")
    taps += [tap for tap in taps if "-15 " in tap]
    taps += ride("a", 7, 9, "Park", "Zooo")
    taps += [f"staff,2019-01-12 10:{second // 60:02}:{second % 60:02},entry,Zoo" for second in range(150)]
    desk.write("stations.csv", "station\nPark\nZoo\n" + "".join(f"Pier{n}\n" for n in range(20)))
    write_taps(desk, taps, more_inputs="stations: stations.csv")
    log = desk.run(only="trips,data_quality", ranks=3)
    assert desk.lines("data_quality", *FINDING) == [
        "doubled_day,2019-01-14,2019-01-15,,160,80,",
        "lone_taps,,,,150,,",
        "missing_day,2019-01-09,2019-01-09,,0,40,",
        "missing_day,2019-01-13,2019-01-13,,0,150,",
        "outsized_ids,,,,1,,",
        "silent_station,2019-01-11,2019-01-11,Park,0,20,",
        "unknown_station,,,Zooo,1,,Zoo",
    ]
    assert "2 missing_day" in log and "staff" not in log
    staff = [(row["flags"], row["inferred"]) for row in desk.rows("trips") if row["card"] == "staff"]
    assert staff == [("shared_id", "")] * 150


def test_data_quality_covers_counts_and_tickets(desk):
    days = 7, 8, 10
    desk.write(
        "od.csv", "date,origin,destination,trips\n" + "".join(f"2019-01-{d:02},X,Y,50\n" for d in (*days, 8))
    )
    tickets = "".join(f"p,2019-01-{day:02} 01:00:00,Wuxi,Wuhn\n" for day in days)
    desk.write("tickets.csv", "passenger,departure,from_station,to_station\n" + tickets)
    desk.write("rail.csv", "station,city\nWuxi,Wuxi\nWuhan,Wuhan\n")
    desk.write("job.yaml", "inputs: {od_counts: od.csv, tickets: tickets.csv, rail_stations: rail.csv}")
    desk.run(only="data_quality")
    assert desk.lines("data_quality", "input", "check", "date", "count", "suggestion") == [
        "od_counts,doubled_day,2019-01-08,100,",
        "od_counts,missing_day,2019-01-09,0,",
        "tickets,missing_day,2019-01-09,0,",
        "tickets,unknown_station,,3,Wuhan",
    ]


def test_data_quality_finds_no_fault_in_a_sound_railway_year_but_one_that_is_put_there(desk):
    desk.fareflow("generate", "rail", ".", "--people", 20000)
    desk.run(only="data_quality")
    assert desk.rows("data_quality") == []
    rows = (desk.folder / "tickets.csv").read_text().splitlines(keepends=True)
    rows += [row for row in rows if row.split(",")[1].startswith("2019-11-13")]
    desk.write("tickets.csv", "".join(rows))
    desk.run(only="data_quality")
    assert desk.lines("data_quality", "check", "date") == ["doubled_day,2019-11-13"]


def test_a_holidays_lull_is_no_thin_day_but_a_lost_file_is(desk):
    lows = {5: 30, 7: 5, 16: 30}  # Qingming lasted from 5 to 7 April
    rows = "".join(f"2019-04-{day:02},X,Y,{lows.get(day, 100)}\n" for day in range(1, 29))
    desk.write("od.csv", "date,origin,destination,trips\n" + rows)
    desk.write("job.yaml", "calendar: CN\ninputs: {od_counts: od.csv}")
    desk.run(only="data_quality")
    assert desk.lines("data_quality", "check", "date") == ["thin_day,2019-04-07", "thin_day,2019-04-16"]


def test_data_quality_names_a_second_spelling(desk):
    pairs = [("Old Town", "1-11", 9), ("OLD TOWN.", "11-1", 2)]
    rows = "".join(f"2019-01-07,{origin},{destination},{trips}\n" for origin, destination, trips in pairs)
    desk.write("od.csv", "date,origin,destination,trips\n" + rows)
    desk.write("job.yaml", "inputs: {od_counts: od.csv}")
    desk.run(only="data_quality")
    assert desk.lines("data_quality", *FINDING) == ["twin_station,,,OLD TOWN.,2,,Old Town"]


def test_a_simulated_month_is_repaired_alike_on_any_ranks_and_as_well_as_reported(desk):
    desk.fareflow("generate", "metro", ".", "--people", 2000)
    settings = "trips.device_sample_taps=0", "trips.sample_rows=100000"
    desk.run(*settings, only="trips,data_quality")
    desk.run(*settings, "output=three", only="trips,data_quality", ranks=3)
    assert desk.tables() == desk.tables("three")

    trips = desk.rows("trips")
    by_time = {(row["card"], end, row[f"{end}_time"]): row for row in trips for end in ("entry", "exit")}
    outcomes = Counter()
    with (desk.folder / "true_trips.csv").open(encoding="utf-8") as file:
        for truth in csv.DictReader(file):
            known = "exit" if truth["damage"].endswith("entry") else "entry"
            found = by_time.get((truth["card"], known, truth[f"{known}_time"]), {})
            right = all(found.get(column) == truth[column] for column in ("entry_station", "exit_station"))
            outcomes["_" in truth["damage"], right] += 1
    assert outcomes[False, False] < 0.001 * outcomes[False, True]
    accuracy = outcomes[True, True] / (outcomes[True, True] + outcomes[True, False])
    assert accuracy > 0.75

    def mean(values):
        return sum(values) / len(values)

    def reported(method):
        return mean([float(row["accuracy"]) for row in desk.rows("repair_scores") if row["method"] == method])

    assert reported("model") == pytest.approx(accuracy, abs=0.04)
    assert reported("naive_bayes") < accuracy - 0.1
    confidences = [float(row["confidence"]) for row in trips if row["confidence"]]
    assert mean(confidences) == pytest.approx(accuracy, abs=0.03)


def test_a_ride_in_both_taps_and_trips_counts_once(desk):
    desk.write(
        "taps.csv", "card,time,action,station\na,2024-03-04 08:01,entry,A\na,2024-03-04 08:20,exit,B\n"
    )
    desk.write(
        "trips.csv",
        "card,entry_time,entry_station,exit_station\na,2024-03-04 08:01,A,B\na,2024-03-04 07:01,B,A\n",
    )
    desk.write("job.yaml", "inputs: {taps: taps.csv, trips: trips.csv}")
    desk.run()
    assert [row["entry_station"] for row in desk.rows("trips")] == ["B", "A"]
    assert desk.lines("accounting", "input", "ignored") == ["taps,0", "trips,1"]


def test_a_stray_day_moves_no_mean_and_no_forecast(desk):
    desk.fareflow("generate", "metro", ".", "--people", 100, "--days", 9)
    only = "commuters,station_types,express_stops,day_types"
    desk.run("trips.fill=none", only=only)
    before = desk.tables()
    first_forecast = desk.rows("future_day_types")[0]["date"]
    with (desk.folder / "taps.csv").open("a") as file:
        station = desk.rows("station_features")[0]["station"]
        file.write(f"abc,2021-01-05 08:00:00,entry,{station},,stored\n")
    desk.run("trips.fill=none", "output=stray", only=only)
    assert desk.tables("stray")["station_features"] == before["station_features"]
    assert desk.tables("stray")["express_stops"] == before["express_stops"]
    assert len(desk.rows("commuters", "stray")) > 0.9 * before["commuters"][0] > 0
    assert desk.rows("future_day_types", "stray")[0]["date"] == first_forecast


def test_a_whole_ready_made_trip_outranks_a_lone_tap_of_it(desk):
    desk.write(
        "taps.csv", "card,time,action,station\nx,2024-03-04 08:01,entry,A\ny,2024-03-04 08:20,exit,C\n"
    )
    rows = "".join(f"{card},2024-03-04 08:01,A,C,2024-03-04 08:20\n" for card in "xy")
    desk.write("trips.csv", "card,entry_time,entry_station,exit_station,exit_time\n" + rows)
    desk.write("job.yaml", "inputs: {taps: taps.csv, trips: trips.csv}")
    desk.run()
    assert desk.lines("od", "origin", "destination", "observed", "inferred") == ["A,C,2,0"]
