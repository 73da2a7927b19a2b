"""GeoJSON and GTFS."""

import io
import json
import zipfile

import pandas as pd
import pytest


def features(desk, table, *options):
    desk.fareflow("export", "results", table, "-o", "map.geojson", *options)
    text = (desk.folder / "map.geojson").read_text()
    assert "</" not in text
    collection = json.loads(text)
    assert collection["type"] == "FeatureCollection"
    return collection["features"]


def test_stations_pairs_and_routes_go_on_the_map(desk):
    desk.write(
        "network.csv",
        """
        line,sequence,station,lat,lon,run_seconds
        1,1,罗湖,22.5,114.1,
        1,2,</script>,22.51,114.11,90
        1,3,=1+1"\\,22.52,114.1,90
        """,
    )
    desk.write(
        "counts.csv", 'date,origin,destination,trips\n2024-03-04,罗湖,=1+1"\\,7\n2024-03-04,罗湖,远,1\n'
    )
    desk.write("job.yaml", "inputs: {od_counts: counts.csv, network: network.csv}")
    desk.run()
    first, middle, last = [114.1, 22.5], [114.11, 22.51], [114.1, 22.52]
    assert features(desk, "od", "--columns", "destination,date,trips") == [
        {
            "type": "Feature",
            "geometry": {"type": "LineString", "coordinates": [first, last]},
            "properties": {"destination": '=1+1"\\', "date": "2024-03-04", "trips": 7},
        },
        {
            "type": "Feature",
            "geometry": None,
            "properties": {"destination": "远", "date": "2024-03-04", "trips": 1},
        },
    ]
    (route,) = features(desk, "route_shares", "--where", "origin=罗湖", "--where", 'destination==1+1"\\')
    assert route["geometry"]["coordinates"] == [first, middle, last]
    (station,) = features(desk, "station_positions", "--where", "station=</script>")
    assert station["geometry"] == {"type": "Point", "coordinates": middle}
    assert pd.json_normalize(features(desk, "section_loads"))["properties.passengers"].sum() == 14
    assert features(desk, "od", "--from", "2030-01-01") == []


def test_cities_lie_at_their_stations(desk):
    desk.write("tickets.csv", "passenger,departure,from_station,to_station\n1,2019-03-04 08:00,a,b\n")
    desk.write("job.yaml", "inputs: {tickets: tickets.csv}")
    desk.run()
    assert (
        "`rail_stations`" in desk.fareflow("export", "results", "city_od", "-o", "m.geojson", status=2).stderr
    )
    desk.write("stations.csv", "station,city,lat,lon\na,A,40,116\nb,B,31,121\n")
    desk.run("inputs.rail_stations=stations.csv")
    assert features(desk, "city_od")[0]["geometry"]["coordinates"] == [[116, 40], [121, 31]]


@pytest.fixture(scope="module")
def town(new_desk):
    desk = new_desk("town")
    desk.fareflow("generate", "bus", ".", "--people", 2000)
    desk.run(only="bus_routes,od")
    return desk


def test_a_map_of_bus_routes_has_their_ways_and_stops(town):
    stops = [row for row in town.rows("bus_routes") if row["route"] == "1"]
    shape = [
        row for row in town.rows("bus_route_shapes") if (row["route"], row["service"]) == ("1", "morning")
    ]
    way, *points = features(town, "bus_routes", "--where", "route=1")
    assert way["properties"]["riders"] == sum(int(stop["boardings"]) for stop in stops)
    for found, rows in (
        (way["geometry"]["coordinates"], shape),
        ([p["geometry"]["coordinates"] for p in points], stops),
    ):
        assert found == [pytest.approx([float(row["lon"]), float(row["lat"])], abs=1e-6) for row in rows]
    assert len(features(town, "bus_route_shapes")) == 2 * len(town.rows("bus_route_summary"))


def test_the_feed_rests_on_holidays_and_runs_on_make_up_days(town):
    town.fareflow(
        "export", "results", "bus_routes", "-o", "may.zip", "--from", "2019-05-01", "--to", "2019-05-31"
    )
    with zipfile.ZipFile(town.folder / "may.zip") as file:
        dates = file.read("calendar_dates.txt").decode().split()[1:]
    assert dates == [f"weekdays,2019050{day}" for day in ("1,2", "2,2", "3,2", "5,1")]


def test_the_feed_holds_together_and_is_read_back(town):
    options = ["--agency", "Buses, Ltd", "--timezone", "Asia/Shanghai", "--from", "2030-01-07"]
    town.fareflow("export", "results", "bus_routes", "-o", "feed.zip", *options)
    with zipfile.ZipFile(town.folder / "feed.zip") as file:
        feed = {name[:-4]: pd.read_csv(io.BytesIO(file.read(name)), dtype=str) for name in file.namelist()}
    assert feed["agency"].iloc[0].tolist() == ["1", "Buses, Ltd", "https://example.org", "Asia/Shanghai"]
    assert feed["calendar"].iloc[0].tolist()[1:] == [*"1111100", "20300107", "20310106"]
    assert not any(table.isna().any().any() for table in feed.values())
    for key, owner, user in (
        ("route_id", "routes", "trips"),
        ("service_id", "calendar", "trips"),
        ("trip_id", "trips", "stop_times"),
        ("stop_id", "stops", "stop_times"),
    ):
        assert feed[owner][key].is_unique and set(feed[owner][key]) == set(feed[user][key])
    assert set(feed["trips"].shape_id) == set(feed["shapes"].shape_id)
    assert not feed["shapes"].duplicated(["shape_id", "shape_pt_sequence"]).any()

    calls = feed["stop_times"].merge(feed["stops"])
    assert all(trip.arrival_time.is_monotonic_increasing for _, trip in calls.groupby("trip_id"))
    assert sorted(calls.trip_id + calls.stop_name + calls.departure_time.str[2:]) == sorted(
        f"{row['route']}-{row['service']}-{row['bus']}{row['station']}{row['time'][2:]}"
        for row in town.rows("bus_timetables")
    )
    town.write("again.yaml", "{output: again, inputs: {gtfs: feed.zip}}")
    town.run(job="again.yaml")
    assert {row["station"] for row in town.rows("stop_groups", "again")} == set(feed["stops"].stop_name)


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("--timezone=+08:00", "needs a name"),
        ("--timezone=Asia/Nowhere", "unknown timezone"),
        ("--agency-url=buses.example", "must begin with"),
        ("--where=route=9999", "no feed"),
    ],
)
def test_a_feed_that_would_be_invalid_is_refused(town, option, message):
    assert message in town.fareflow("export", "results", "bus_routes", "-o", "f.zip", option, status=2).stderr
