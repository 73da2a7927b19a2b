"""Station types, route shares and loads, on networks small enough to work by hand."""

import math
import random
from collections import Counter
from decimal import Decimal

import pytest

#   A --- B --- C     red:  2 minutes and 1 km a section
#         |     |
#         D --- E     blue: B, D, E, C, 3 minutes and 2 km a section
NETWORK = """
    line,sequence,station,run_seconds,metres,headway_seconds,capacity
    red,1,A,,,120,100
    red,2,B,120,1000,120,100
    red,3,C,120,1000,120,100
    blue,1,B,,,240,
    blue,2,D,180,2000,240,
    blue,3,E,180,2000,240,
    blue,4,C,180,2000,240,
"""


@pytest.fixture
def metro(desk):
    desk.write("network.csv", NETWORK)
    desk.write("od.csv", "date,origin,destination,trips\n2024-03-04,A,E,1000\n")
    desk.write("job.yaml", "inputs: {network: network.csv, od_counts: od.csv}")
    return desk


def shares(desk, origin, destination, results="results"):
    rows = desk.rows("route_shares", results)
    return {
        r["path"]: float(r["share"]) for r in rows if (r["origin"], r["destination"]) == (origin, destination)
    }


def test_counts_alone_are_assigned_by_a_logit(metro):
    metro.run(ranks=3)
    by_c = 1 / (1 + math.exp(-0.3))  # it is a minute quicker
    assert shares(metro, "A", "E") == pytest.approx({"A|B|C|E": by_c, "A|B|D|E": 1 - by_c}, abs=1e-6)
    assert metro.lines(
        "section_loads", "line", "from_station", "to_station", "date", "period", "passengers"
    ) == [
        "blue,B,D,2024-03-04,,425.557",
        "blue,C,E,2024-03-04,,574.443",
        "blue,D,E,2024-03-04,,425.557",
        "red,A,B,2024-03-04,,1000",
        "red,B,C,2024-03-04,,574.443",
    ]
    assert metro.lines("transfer_flows", "station", "from_line", "to_line", "passengers") == [
        "B,red,blue,425.557",
        "C,red,blue,574.443",
    ]
    totals = Counter()
    for row in metro.rows("route_shares"):
        totals[row["origin"], row["destination"]] += Decimal(row["share"])
    assert list(totals.values()) == [1] * 20
    assert "A,B,180,180" in metro.lines(
        "journey_times", "origin", "destination", "mean_seconds", "p50_seconds"
    )


def test_a_network_alone_gives_route_shares(metro):
    metro.write("job.yaml", "inputs: {network: network.csv}")
    metro.run("route_shares.method=shortest_path", ranks=2)
    assert shares(metro, "A", "E") == {"A|B|C|E": 1}
    assert "nothing to train ensemble on" in metro.refused("route_shares.method=ensemble")


def test_counts_by_the_hour_are_spread_over_it(metro):
    metro.write("od.csv", "date,time,origin,destination,trips\n2024-03-04,08:00,A,B,1200\n")
    metro.run("section_loads.period_minutes=30", "section_loads.gate_seconds=240")
    rows = metro.rows("section_loads")
    # Trains leave five minutes after the entry, and offer 1,500 places in half an hour.
    assert [(row["period"][:5], row["passengers"]) for row in rows] == [
        ("08:00", "500"),
        ("08:30", "600"),
        ("09:00", "100"),
    ]
    assert float(rows[1]["load_factor"]) == pytest.approx(0.4)


def test_every_trip_and_fare_is_accounted_for_on_a_network_that_does_not_fit(metro):
    metro.write("network.csv", NETWORK + "    green,1,X,,,,\n    green,2,Y,,,,\n")
    metro.write(
        "trips.csv",
        """
        card,entry_time,entry_station,exit_time,exit_station,fare
        1,2024-03-04 08:00,A,2024-03-04 08:15,D,3.00
        2,2024-03-04 08:00,A,2024-03-04 08:15,X,5
        3,2024-03-04 08:00,A,2024-03-04 08:15,Elsewhere,7
        4,2024-03-04 08:00,A,2024-03-04 08:05,A,2
        """,
    )
    metro.write("job.yaml", "inputs: {network: network.csv, trips: trips.csv}")
    assert "no route for 2 trips" in metro.run("route_shares.method=shortest_path", ranks=2)
    assert metro.lines("assignment", "outcome", "trips", "revenue") == [
        "assigned,1,3",
        "missing_station,0,0",
        "no_route,1,5",
        "off_network,1,7",
        "same_station,1,2",
    ]
    assert metro.lines("line_totals", "line", "boardings", "passenger_km", "revenue") == [
        "blue,1,2,2",
        "green,0,0,0",
        "red,1,1,1",
    ]


@pytest.mark.parametrize(
    ("network", "setting"),
    [
        ("red,1,A", "seed=1"),  # no section at all
        ("red,1,X\nred,2,Y", "seed=1"),  # another city's
        ("red,1,A\nred,2,E", "period={from: 2024-03-05}"),  # no day with riders
    ],
)
def test_a_network_that_carries_nobody_stops_nothing(metro, network, setting):
    metro.write("network.csv", "line,sequence,station\n" + network)
    metro.write("survey.csv", "origin,destination,via,share\nA,E,B,1\n")
    metro.write(
        "taps.csv", "card,time,action,station\n1,2024-03-04 08:00,entry,A\n2,2024-03-05 08:00,board,Pier\n"
    )
    metro.run(setting, "inputs.observed_routes=survey.csv", "inputs.taps=taps.csv", only="section_loads")
    assert metro.rows("section_loads") == []
    assert "assigned,0" in metro.lines("assignment", "outcome", "trips")


def test_a_survey_corrects_its_pair_and_lists_what_fits_no_route(metro):
    metro.write("survey.csv", "origin,destination,via,share\nA,E,Dee,90\nA,E,B | C,10\nA,E,Nowhere,5\n")
    metro.write("aliases.csv", "name,station\nDee,D\n")
    metro.run("inputs.observed_routes=survey.csv", "inputs.aliases=aliases.csv")
    assert shares(metro, "A", "E")["A|B|D|E"] == pytest.approx(0.8, abs=0.1)
    assert metro.lines("unmatched_routes", "via") == ["Nowhere"]


def test_closed_sections_and_faulty_networks(metro):
    metro.run("network.closed=[C|B]")
    assert shares(metro, "A", "C") == {"A|B|D|E|C": 1}
    assert "'A|C' is no stretch" in metro.refused("network.closed=[A|C]")
    metro.write("network.csv", NETWORK + "    red,3,F,,,,\n")
    assert "line red has two stations at sequence 3" in metro.refused()


def test_taps_after_the_first_midnight_make_no_working_day(desk):
    times = ["00:10"] + [f"{8 + n % 12}:00" for n in range(60)]  # of a Saturday
    rows = "".join(f"c{n},2018-03-31 {time},{'AB'[n % 2]},C\n" for n, time in enumerate(times))
    desk.write("trips.csv", "card,entry_time,entry_station,exit_station\n" + rows)
    desk.write("job.yaml", "inputs: {trips: trips.csv}")
    desk.run(only="station_types")
    assert desk.lines("station_features", "station", "workday_ratio") == ["A,", "B,", "C,"]


def test_stations_are_named_by_their_tides(desk):
    draw = random.Random(1)
    rows = ["date,time,station,entries,exits"]
    for station in range(18):
        kind = ("home", "work", "sight")[station % 3]
        for date in ("2024-03-08", "2024-03-09"):
            for hour in (8, 13, 18):
                counts = [300 if kind == "sight" and date.endswith("9") else 100] * 2
                if kind != "sight" and date.endswith("8") and hour != 13:
                    counts[(kind == "home") != (hour == 8)] = 900
                rows.append(
                    f"{date},{hour}:00,{kind}{station},"
                    + ",".join(str(n + draw.randrange(30)) for n in counts)
                )
    desk.write("counts.csv", "\n".join(rows))
    desk.write("job.yaml", "inputs: {station_counts: counts.csv}")
    assert "residential_share, office_share" in desk.run(only="station_types", ranks=2)
    named = {
        (r["station"].rstrip("0123456789"), r["name"])
        for r in desk.rows("station_types")
        if float(r["membership"]) > 0.5
    }
    assert named == {("home", "residential"), ("work", "office"), ("sight", "tourist_hub")}


def grid_city(desk):
    """Three lines across three others, whose riders care little for time. Returns each path's share."""
    draw = random.Random(2)
    lines = ["ABC", "DEF", "GHI", "ADG", "BEH", "CFI"]
    rows = [
        f"{line},{i},{stop},{draw.randrange(100, 500)},60" for line in lines for i, stop in enumerate(line)
    ]
    desk.write("network.csv", "\n".join(["line,sequence,station,run_seconds,headway_seconds", *rows]))
    desk.write("job.yaml", "timezone: UTC\ninputs: {network: network.csv}")
    desk.run("output=plain", "route_shares.logit_per_minute=0.05")
    routes = desk.rows("route_shares", "plain")
    trips = ["card,entry_time,entry_station,exit_time,exit_station"]
    survey = ["origin,destination,via,share"]
    for route in routes:
        survey.append(",".join(route[column] for column in ("origin", "destination", "path", "share")))
        for _ in range(round(100 * float(route["share"]))):
            start = 1709539200 + draw.randrange(36000)
            end = start + round(60 * float(route["minutes"]) + draw.gauss(150, 20))
            trips.append(f"{len(trips)},{start},{route['origin']},{end},{route['destination']}")
    desk.write("trips.csv", "\n".join(trips))
    desk.write("survey.csv", "\n".join(survey))
    return {route["path"]: float(route["share"]) for route in routes}


def mean_error(desk, truth, results="results"):
    found = {row["path"]: float(row["share"]) for row in desk.rows("route_shares", results)}
    return sum(abs(found.get(path, 0) - truth.get(path, 0)) for path in found | truth) / len(truth)


def test_journey_times_alone_give_the_shares(desk):
    truth = grid_city(desk)
    desk.run(only="route_shares")
    assert mean_error(desk, truth) > 0.1
    desk.run("inputs.trips=trips.csv", only="section_loads")
    assert mean_error(desk, truth) < 0.02
    assert {row["source"] for row in desk.rows("route_shares")} == {"taps", "only_route"}
    desk.run("inputs.trips=trips.csv", "output=spread", only="section_loads", ranks=3)
    assert desk.tables("spread") == desk.tables()


def test_saved_models_serve_on_a_changed_network(desk):
    truth = grid_city(desk)
    settings = [
        "inputs.trips=trips.csv",
        "inputs.observed_routes=survey.csv",
        "route_shares={trees: 5, min_pairs: 10}",
    ]
    desk.run(*settings, only="route_shares")
    desk.run(*settings, "output=spread", only="route_shares", ranks=3)
    assert desk.tables("spread") == desk.tables()
    errors = {row["method"]: row for row in desk.rows("route_model_errors")}
    assert float(errors["ensemble"]["mean_absolute_error"]) < float(
        errors["textbook_logit"]["mean_absolute_error"]
    )
    assert min(errors.values(), key=lambda row: float(row["mean_absolute_error"]))["chosen"] == "yes"

    saved = [
        "inputs.trips=trips.csv",
        "route_shares.model=results",
        "station_types.model=results",
        "output=plan",
    ]
    desk.run(*saved, only="route_shares")
    assert mean_error(desk, truth, "plan") < 0.02
    # The new station's name shifts every code.
    network = (desk.folder / "network.csv").read_text()
    desk.write("network.csv", network + "\nnew,1,A,,60\nnew,2,0,100,60\nnew,3,I,100,60\n")
    desk.run(*saved, only="station_types,section_loads")
    assert shares(desk, "A", "I", "plan") == {"A|0|I": 1}
    assert sum(
        float(r["membership"]) for r in desk.rows("station_types", "plan") if r["station"] == "0"
    ) == pytest.approx(1)
    assert any(row["line"] == "new" for row in desk.rows("section_loads", "plan"))


def test_the_interval_of_counts_is_the_files_and_not_each_origins(metro):
    metro.write(
        "od.csv", "date,time,origin,destination,trips\n2024-03-04,08:00,A,B,60\n2024-03-04,08:15,C,B,1\n"
    )
    metro.run("section_loads.period_minutes=30")
    assert "A,08:00:00,60" in metro.lines("section_loads", "from_station", "period", "passengers")


def test_a_fare_survives_a_repeat_and_a_minus_sign(metro):
    metro.write(
        "taps.csv",
        """
        card,time,action,station,fare
        a,2024-03-05 08:00:01,entry,A,0
        a,2024-03-05 08:10:00,exit,B,-3
        b,2024-03-05 08:00:01,entry,A,0
        b,2024-03-05 08:10:00,exit,B,0
        b,2024-03-05 08:10:05,exit,B,5
        """,
    )
    metro.run("inputs.taps=taps.csv")
    assert "assigned,2" in metro.lines("assignment", "outcome", "revenue")
