"""Custom bus routes, by hand and at the end of a generated week."""

import csv
import gzip
import math
import subprocess

from bus_town import KM, commute, position, town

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
