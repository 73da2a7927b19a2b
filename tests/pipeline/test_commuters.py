"""Commuters, and the days that count towards them and towards a mean day's loads."""

import pytest
from bus_town import WEEK, commute, position, town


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


def test_a_quiet_period_is_judged_by_its_own_days(desk):
    busy = [tap for card in range(30) for tap in commute(card)]
    town(desk, busy + commute("a", days=["2024-10-14"]))
    desk.run("period.from=2024-10-01")
    assert loads_from_elm(desk) == ["Elm,working,1"]
    assert "no record lies in the `period`" in desk.refused("period={from: 2024-06-01, to: 2024-06-30}")
