"""From bus taps to trips, journeys and loads."""

import pytest
from bus_town import WEEK, commute, position, town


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
