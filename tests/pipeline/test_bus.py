"""From bus taps to trips, commuters and custom routes, on a town that is worked by hand.

Elm --- Fir --- Gum --- Hub --- Ivy      line 1, with stops 1 km apart
                         |
                        Oak              line 2, from Hub
                         |
                        Yew              and a metro from Ivy M to Zoo M, 8 km further east
"""

import csv
import gzip
import math
import subprocess

import pytest

KM = 1 / 111.195  # in degrees, at the equator
PLACES = {
    "Elm": (0, 0),
    "Fir": (1, 0),
    "Gum": (2, 0),
    "Hub": (3, 0),
    "Ivy": (4, 0),
    "Oak": (3, -1),
    "Yew": (3, -2),
}
LINES = {"1": ["Elm", "Fir", "Gum", "Hub", "Ivy"], "2": ["Hub", "Oak", "Yew"]}
WEEK = [f"2024-03-0{day}" for day in range(4, 9)]


def position(east, north):
    return f"{0.5 + north * KM:.6f},{10 + east * KM:.6f}"


def town(desk, taps, header="card,time,action,station,line,direction", **inputs):
    stops = ["line,direction,sequence,station,stop_id,lat,lon"]
    for line, names in LINES.items():
        for direction, order in enumerate([names, names[::-1]]):
            for sequence, name in enumerate(order, 1):
                stops.append(
                    f"{line},{direction},{sequence},{name},{name}{direction},{position(*PLACES[name])}"
                )
    files = {"bus_stops": stops, "taps": [header, *taps]} | inputs
    for name, lines in files.items():
        desk.write(f"{name}.csv", "\n".join(lines) + "\n")
    desk.write(
        "job.yaml", "output: results\ninputs:\n" + "".join(f"  {name}: {name}.csv\n" for name in files)
    )


def commute(card, out="07:30", back="17:30", days=WEEK):
    """From Elm to Ivy."""
    return [
        f"{card},{day} {tap}" for day in days for tap in (f"{out},board,Elm,1,0", f"{back},board,Ivy,1,1")
    ]


def test_alightings_journeys_and_loads(desk):
    town(
        desk,
        [
            "a,2024-03-04 08:00,board,Elm,1,0",
            "a,2024-03-04 08:15,board,Hub,2,0",
            "a,2024-03-04 17:00,board,Yew,2,1",
            "a,2024-03-04 17:12,board,Hub,1,1",
            "a,2024-03-05 12:00,board,Gum,1,1",
            "b,2024-03-04 08:00,board,Fir,1,0",
            "b,2024-03-04 08:07,alight,Hub,1,0",
        ],
    )
    desk.run()
    assert desk.lines("trips", "card", "entry_time", "exit_station", "exit_by", "inferred") == [
        "a,2024-03-04 08:00:00,Hub,transfer,exit_time|exit_station",
        "a,2024-03-04 08:15:00,Yew,next_boarding,exit_time|exit_station",
        "a,2024-03-04 17:00:00,Hub,transfer,exit_time|exit_station",
        "a,2024-03-04 17:12:00,Elm,first_boarding,exit_time|exit_station",
        "a,2024-03-05 12:00:00,Elm,other_days,exit_time|exit_station",
        "b,2024-03-04 08:00:00,Hub,tap,",
    ]
    assert desk.lines("journeys", "card", "origin", "destination", "rides") == [
        "a,Elm,Yew,2",
        "a,Gum,Elm,1",
        "a,Yew,Elm,2",
        "b,Fir,Hub,1",
    ]
    loads = [row for row in desk.rows("bus_loads") if (row["line"], row["direction"]) == ("1", "0")]
    assert [(row["start"], row["from_station"], row["passengers"]) for row in loads] == [
        ("08:00:00", "Elm", "0.5"),
        ("08:00:00", "Fir", "1"),
        ("08:00:00", "Gum", "1"),
    ]
    assert sum(float(row["trips"]) for row in desk.rows("bus_od")) == pytest.approx(6)
    assert "bus,Elm,Hub,0,1" in desk.lines("od", "mode", "origin", "destination", "observed", "inferred")
    story = desk.fareflow("explain", "results", "a").stdout
    assert "bus 1, direction 0: Elm at 2024-03-04 08:00:00 to Hub*" in story
    assert "Elm to Yew, 2 rides" in story
    assert "the day began near there" in story
    assert "No commuter" in story

    desk.run("alighting.method=chaining")
    assert [row["exit_station"] for row in desk.rows("trips") if row["card"] == "a"] == [
        "Hub",
        "Yew",
        "Hub",
        "Elm",
        "",
    ]


def test_a_stop_is_told_by_its_id_position_or_vehicle_and_unknown_ones_are_named(desk):
    town(
        desk,
        [
            "id,2024-03-04 08:00,board,,Fir0,1,,,",
            f"position,2024-03-04 08:00,board,,,1,,{position(1.05, 0)}",
            "vehicle,2024-03-04 08:03:20,board,,,,V7,,",
            "no line,2024-03-04 08:00,board,Fir,,,,,",
            *(
                f"{card},2024-03-04 17:00,board,Ivy,,1,,,"
                for card in ("id", "position", "vehicle", "no line")
            ),
            "x,2024-03-04 09:00,board,Atlantis,,1,,,",
            "y,2024-03-04 09:00,board,Elm,,99,,,",
            "y,2024-03-04 10:00,board,Elm,,2,,,",
            "z,2024-03-04 23:00,board,,,1,V7,,",
        ],
        header="card,time,action,station,stop_id,line,vehicle,lat,lon",
        vehicle_stops=[
            "vehicle,time,station,line,direction",
            *(f"V7,2024-03-04 08:0{3 * i},{name},1,0" for i, name in enumerate(["Elm", "Fir", "Gum"])),
        ],
    )
    log = desk.run(ranks=2)
    morning = {row["card"]: row for row in desk.rows("trips") if " 08:" in row["entry_time"]}
    assert {card: row["entry_by"] for card, row in morning.items()} == {
        "id": "tap",
        "position": "position",
        "vehicle": "vehicle",
        "no line": "tap",
    }
    for row in morning.values():
        assert [row[key] for key in ("line", "direction", "entry_station", "exit_station")] == [
            "1",
            "0",
            "Fir",
            "Ivy",
        ]
        assert ("entry_station" in row["inferred"]) == (row["entry_by"] != "tap")
    assert [row["exit_station"] for row in desk.rows("trips") if row["card"] in ("x", "y", "z")] == [""] * 4
    assert desk.lines("unplaced_taps", "problem", "line", "station", "taps") == [
        "no_stop,1,,1",
        "stop_not_on_line,2,Elm,1",
        "unknown_line,99,,1",
        "unknown_stop,1,Atlantis,1",
    ]
    assert "1 bus taps name a stop that bus_stops lacks: Atlantis" in log
    assert "no stop of bus_stops fits the tap" in desk.fareflow("explain", "results", "x").stdout
    assert "where its vehicle was" in desk.fareflow("explain", "results", "vehicle").stdout


def test_journeys_cross_modes_and_metro_exits_score_the_inference(desk):
    day = [
        "07:30,board,Elm,1,0",
        "07:50,entry,Ivy M,,",
        "08:05,exit,Zoo M,,",
        "17:30,entry,Zoo M,,",
        "17:45,exit,Ivy M,,",
        "17:52,board,Ivy,1,1",
    ]
    stations = [
        "station,lat,lon",
        f"Ivy M,{position(4.05, 0)}",
        f"Mid M,{position(8, 0)}",
        f"Zoo M,{position(12, 0)}",
    ]
    town(desk, [f"a,{date} {tap}" for date in WEEK for tap in day], stations=stations)
    desk.run()
    assert set(desk.lines("journeys", "origin", "destination", "modes")) == {
        "Elm,Zoo M,metro|bus",
        "Zoo M,Elm,metro|bus",
    }
    assert desk.lines("commuters", "home", "work") == ["Elm,Zoo M"]
    assert "metro,habits,10,10" in desk.lines("alighting_scores", "mode", "method", "hidden", "right")
    groups = {row["station"]: row["group"] for row in desk.rows("stop_groups")}
    assert groups["Ivy M"] == groups["Ivy"] != groups["Hub"]


def test_commuters_by_stays_and_by_apriori(desk):
    nights = [f"night,{day} 21:30,board,Elm,1,0" for day in WEEK]
    nights += [f"night,{day} 06:10,board,Ivy,1,1" for day in WEEK[1:]]
    loose = ["16:50", "17:10", "17:40", "16:40", "19:20"]
    taps = [*commute("day"), *nights, *commute("errand", "09:00", "11:00"), *commute("once", days=WEEK[:1])]
    taps += commute("weekend", days=["2024-03-09", "2024-03-10"])
    taps += [
        tap for day, back in zip(WEEK, loose, strict=True) for tap in commute("loose", back=back, days=[day])
    ]
    town(desk, taps)
    desk.run()
    assert desk.lines("commuters", "card", "home", "work", "outbound_time", "return_time", "days") == [
        "day,Elm,Ivy,07:30:00,17:30:00,5",
        "loose,Elm,Ivy,07:30:00,17:10:00,5",
        "night,Elm,Ivy,21:30:00,06:10:00,5",
    ]
    assert desk.lines("commuter_verdicts", "card", "verdict") == [
        "errand,short_stay",
        "once,few_days",
        "weekend,few_days",
    ]
    assert desk.lines("taps_per_card", "taps", "cards", "commuters") == ["10,3,2", "2,1,0", "4,1,0", "9,1,1"]
    assert desk.lines("commuter_flows", "home", "work", "commuters") == ["Elm,Ivy,3"]

    # Only fuzzy periods find the loose returns, on either side of 17:00, on four days of five.
    for fuzzy, found in (0, False), (60, True):
        desk.run(
            "commuters.method=apriori",
            "commuters.min_days=4",
            f"commuters.fuzzy_minutes={fuzzy}",
            only="commuters",
        )
        lines = desk.lines("commuters", "card", "home", "work")
        assert "day,Elm,Ivy" in lines
        assert ("loose,Elm,Ivy" in lines) == found


def test_commuters_from_metro_trips_without_positions(desk):
    rows = [f"{card},{day} {time},{ends}" for day in WEEK for card, time, ends in [
        ("both", "08:00", "A,B"), ("both", "18:00", "B,A"), ("out", "08:00", "A,C"), ("back", "19:00", "C,A"),
    ]]  # fmt: skip
    desk.write("trips.csv", "card,entry_time,entry_station,exit_station\n" + "\n".join(rows))
    desk.write("job.yaml", "output: results\ninputs:\n  trips: trips.csv\n")
    desk.run(only="commuters")
    assert desk.lines("commuters", "card", "home", "work", "home_lat", "outbound_time", "return_time") == [
        "back,A,C,,,19:00:00",
        "both,A,B,,08:00:00,18:00:00",
        "out,A,C,,08:00:00,",
    ]


# The main street runs east only. The way back is a lane 300 m to the north; a footway would be shorter.
NODES = {1: (0, 0), 2: (2, 0), 3: (4, 0), 4: (4, 0.3), 5: (0, 0.3), 6: (2, 0.05)}
WAYS = [
    ([1, 2, 3], {"highway": "primary", "name": "Rua São João, 1", "oneway": "yes"}),
    ([1, 5, 4, 3], {"highway": "residential", "name": "Lane", "oneway": "-1"}),
    ([3, 6, 1], {"highway": "footway"}),
    ([3, 1], {"highway": "primary", "access": "private"}),
    ([2, 99], {"highway": "residential"}),
]


def osm():
    text = "<?xml version='1.0' encoding='UTF-8'?>\n<osm version='0.6'>\n"
    for number, place in NODES.items():
        text += "<node id='{}' lat='{}' lon='{}'/>\n".format(number, *position(*place).split(","))
    for number, (nodes, tags) in enumerate(WAYS, 1):
        text += f"<way id='{number}'>" + "".join(f"<nd ref='{node}'/>" for node in nodes)
        text += "".join(f"<tag k='{key}' v='{value}'/>" for key, value in tags.items()) + "</way>\n"
    return text + "</osm>\n"


def test_a_full_route_gets_more_buses_and_obeys_one_way_streets(desk):
    town(desk, [tap for card in range(50) for tap in commute(card, out="07:00" if card < 25 else "08:00")])
    log = desk.run()
    assert "follow the links of the existing bus lines" in log
    assert desk.lines("bus_route_summary", "route", "riders", "buses", "metres", "runs_on") == [
        "1,50,2,4000,bus_lines"
    ]

    desk.write("--help; a.osm", osm())
    log = desk.run("inputs.roads=--help; a.osm", "roads.primary_kmh=40", ranks=2)
    assert "2 of 7 groups of stops lie over 150 m from any connected road, such as Oak, Yew" in log
    assert desk.lines("stops_off_road", "station", "metres") == ["Oak,1000", "Yew,2000"]
    # Today's 4 km take 13:20 at 18 km/h. The new bus takes 6:15 with a turn, and arrives in the same minute.
    assert desk.lines("bus_route_summary", "metres", "minutes", "minutes_saved", "runs_on") == [
        "4000,6.3,7.1,roads"
    ]
    assert desk.lines("bus_routes", "sequence", "station", "time", "boardings", "alightings") == [
        "1,Elm,07:07:00,50,0",
        "2,Ivy,07:13:15,0,50",
    ]
    starts = [
        line
        for line in desk.lines("bus_timetables", "sequence", "service", "bus", "station", "time")
        if line[0] == "1"
    ]
    assert starts == [
        "1,evening,1,Ivy,17:30:00",
        "1,evening,2,Ivy,17:30:00",
        "1,morning,1,Elm,07:07:00",
        "1,morning,2,Elm,08:07:00",
    ]
    back = [
        f"{float(row['lat']):.6f},{float(row['lon']):.6f}"
        for row in desk.rows("bus_route_shapes")
        if row["service"] == "evening"
    ]
    assert back == [position(*NODES[node]) for node in (3, 4, 5, 1)]
    assert desk.lines("bus_route_streets", "service", "name") == ["evening,Lane", "morning,Rua São João, 1"]
    assert "from Elm (stop 1) to Ivy (stop 2)" in desk.fareflow("explain", "results", "7").stdout

    expected = desk.tables()["bus_route_shapes"]
    desk.write("packed.osm.gz", gzip.compress(osm().encode()))
    subprocess.run(["osmium", "cat", "packed.osm.gz", "-o", "roads.pbf"], cwd=desk.folder, check=True)
    for name in "packed.osm.gz", "roads.pbf":
        desk.run(f"inputs.roads={name}")
        assert desk.tables()["bus_route_shapes"] == expected
    assert "roads:" in desk.fareflow("init", "roads.pbf").stdout
    desk.write("cut.osm", osm()[:-90])
    assert "cut.osm is no whole OpenStreetMap extract" in desk.refused("inputs.roads=cut.osm")


def test_a_generated_week_is_traced_and_is_the_same_on_any_ranks(desk):
    desk.fareflow("generate", "bus", ".", "--people", 1200)
    desk.run("bus_routes.count=8", "bus_routes.sample_commuters=400")
    tiny = ("exchange_bytes=3000", "memory_per_rank=1MiB")
    desk.run("bus_routes.count=8", "bus_routes.sample_commuters=400", "output=on3", *tiny, ranks=3)
    assert desk.tables("on3") == desk.tables()

    def truth(name):
        return list(csv.DictReader((desk.folder / name).read_text().splitlines()))

    exits = {(row["card"], row["entry_time"]): row["exit_station"] for row in desk.rows("trips")}
    rides = truth("true_alightings.csv")
    assert len(exits) == len(rides)
    assert sum(exits[ride["card"], ride["time"]] == ride["station"] for ride in rides) > 0.65 * len(rides)

    def near(a, b, end):
        north, east = (float(a[f"{end}_{axis}"]) - float(b[f"{end}_{axis}"]) for axis in ("lat", "lon"))
        return math.hypot(north, 0.85 * east) < 0.5 * KM

    found, real = desk.rows("commuters"), {row["card"]: row for row in truth("true_commuters.csv")}
    hits = sum(
        row["card"] in real and all(near(row, real[row["card"]], end) for end in ("home", "work"))
        for row in found
    )
    assert 2 * hits > 0.85 * (len(found) + len(real))
    stops = desk.rows("bus_routes")
    assert all(int(stop["boardings"]) + int(stop["alightings"]) > 0 for stop in stops)
    assert sum(int(stop["boardings"]) for stop in stops) == len(desk.rows("bus_route_riders")) > 50


def loads_from_elm(desk):
    return [line for line in desk.lines("bus_loads", "from_station", "days", "passengers") if "Elm" in line]


@pytest.mark.parametrize(
    "more",
    [
        ["stray,2023-11-06 12:00,board,Elm,1,0"],  # a reader with a wrong clock
        ["edge,2024-03-04 00:20,board,Yew,2,1"],  # the Sunday before, in an export by calendar date
        [f"m{card},2024-04-{day} 08:00,entry,Zoo,," for day in range(10, 13) for card in range(40)],
    ],
)
def test_days_without_bus_records_change_no_commuter_and_no_mean(desk, more):
    town(desk, [tap for card in range(20) for tap in commute(card)] + more)
    desk.run()
    assert len(desk.rows("commuters")) == 20
    assert loads_from_elm(desk) == ["Elm,working,20"]


def test_two_survey_weeks_find_the_commuters_of_one(desk):
    autumn = [f"2024-10-{day}" for day in range(14, 19)]
    town(desk, commute("a", days=WEEK + autumn))
    desk.run()
    assert desk.lines("commuters", "home", "work", "days") == ["Elm,Ivy,10"]
    assert loads_from_elm(desk) == ["Elm,working,1"]


def test_a_night_bus_is_loaded_at_the_end_of_its_service_day(desk):
    town(desk, ["a,2024-03-05 00:20,board,Elm,1,0", "a,2024-03-05 00:25,alight,Fir,1,0"])
    desk.run()
    assert desk.lines("bus_loads", "start", "days") == ["24:00:00,working"]


def test_a_companion_rides_along_and_cuts_no_ride_short(desk):
    rides = ["08:00:1{},board,Elm,1,0", "08:15:1{},board,Hub,2,0", "17:00:1{},board,Yew,2,1"]
    town(desk, [f"a,2024-03-04 {ride.format(second)}" for ride in rides for second in (0, 4, 8)])
    desk.run()
    assert desk.lines("trips", "entry_time", "exit_time", "exit_station", "flags")[:2] == [
        "2024-03-04 08:00:10,2024-03-04 08:10:09,Hub,",
        "2024-03-04 08:00:14,2024-03-04 08:10:13,Hub,companion",
    ]
    assert desk.lines("journeys", "origin", "destination", "rides").count("Elm,Yew,2") == 3


def test_an_inspectors_card_does_not_stop_the_run(desk):
    stops = [
        f"{line},{number},S{line}-{number},{position(number, line)}"
        for line in range(40)
        for number in (1, 2)
    ]
    taps = [
        f"x,{day} {6 + i // 3:02}:{i % 3 * 20 + 5:02},board,S{i}-1,{i},0"
        for day in WEEK[:2]
        for i in range(40)
    ]
    town(desk, taps, bus_stops=["line,sequence,station,lat,lon", *stops])
    desk.run()
    assert desk.lines("commuter_methods", "cards") == ["1", "1"]


def test_stops_told_by_position_count_as_observed(desk):
    taps = [f"{card},{day} 07:30,board,1,{position(0, 0)}" for card in range(3) for day in WEEK]
    town(desk, taps, header="card,time,action,line,lat,lon")
    desk.run()
    assert desk.lines("day_samples", "station", "boardings") == ["Elm,3"] * 5


def test_a_ride_that_no_line_joins_is_given_none(desk):
    town(
        desk, [], trips=["card,entry_time,entry_station,exit_station,mode", "a,2024-03-04 08:00,Fir,Yew,bus"]
    )
    desk.write("job.yaml", "inputs: {bus_stops: bus_stops.csv, trips: trips.csv}")
    desk.run()
    assert desk.lines("trips", "line", "direction") == [","]


def test_two_directions_without_a_column_for_them_are_refused(desk):
    town(desk, commute("a"))
    stops = (desk.folder / "bus_stops.csv").read_text()
    desk.write("bus_stops.csv", stops.replace("direction", "way", 1))
    assert "line 1 has two stops at most of its sequence numbers" in desk.refused()


def test_a_quiet_period_is_judged_by_its_own_days(desk):
    busy = [tap for card in range(30) for tap in commute(card)]
    town(desk, busy + commute("a", days=["2024-10-14"]))
    desk.run("period.from=2024-10-01")
    assert loads_from_elm(desk) == ["Elm,working,1"]
    assert "no record lies in the `period`" in desk.refused("period={from: 2024-06-01, to: 2024-06-30}")
