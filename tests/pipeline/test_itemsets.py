"""Frequent trips, and updates that add or replace days, through the program."""

import datetime
import itertools
import random
import shutil
from collections import defaultdict

import pandas as pd
import pytest
from mlxtend.frequent_patterns import apriori
from test_days import NETWORK, STATIONS, date, od_counts, simulated_weeks, write_job

HEADER = "card,entry_time,entry_station,exit_time,exit_station\n"
UPDATED = (
    *("od", "od_by_period", "day_samples", "day_types", "unusual_days", "future_day_types", "day_trees"),
    *("day_type_scores", "timetable_periods", "station_flows", "window_patterns", "time_rules", "itemsets"),
    *("frequent_pairs", "express_stops", "express_plans", "card_habits"),
)


def trip(card, day, minute, origin, destination):
    entry = datetime.datetime.fromisoformat(date(day)) + datetime.timedelta(minutes=minute)
    return f"{card},{entry},{origin},{entry + datetime.timedelta(minutes=15)},{destination}\n"


def simulated_day(day, seed=0, stations=STATIONS):
    """Sixty cards that mostly repeat one of a few rounds of trips."""
    rows = []
    for card in range(60):
        habit, chance = random.Random(f"{seed} {card % 7}"), random.Random(f"{seed} {card} {day}")
        for hour in 7, 12, 15, 18:
            usual, other = habit.sample(stations, 2), chance.sample(stations, 2)
            if chance.random() < 0.8:
                rows.append(
                    trip(
                        card,
                        day,
                        hour * 60 + chance.randrange(70),
                        *(usual if chance.random() < 0.7 else other),
                    )
                )
    return "".join(rows)


def itemsets(desk):
    sets = defaultdict(list)
    for row in desk.rows("itemsets"):
        sets[row["itemset"], float(row["support"])].append(
            row["start"][:2] + row["origin"] + row["destination"]
        )
    return {frozenset(items): support for (_, support), items in sets.items()}


def assert_same(desk, updated):
    ours, full = desk.tables(updated), desk.tables("full")
    for name in UPDATED:
        assert ours.get(name) == full.get(name), name


def run_days(desk, output, rows, *settings, input="trips", **options):
    write_job(desk, **{input: (HEADER if input == "trips" else "") + rows}, network=NETWORK)
    return desk.run(f"output={output}", *settings, **options)


@pytest.mark.parametrize("seed", range(3))
def test_itemsets_are_those_of_mlxtend(desk, seed):
    rows = "".join(simulated_day(day, seed) for day in range(5))
    crisp = (
        "periods.fuzzy_minutes=0",
        "itemsets.min_support=0.021",
        "itemsets.min_card_days=1",
        "itemsets.max_size=0",
    )
    run_days(desk, "results", rows, *crisp, ranks=1 + seed)
    trips = pd.read_csv(desk.folder / "trips.csv", parse_dates=["entry_time"])
    item = (trips.entry_time.dt.hour // 2 * 2).map("{:02}".format) + trips.entry_station + trips.exit_station
    found = apriori(pd.crosstab([trips.card, trips.entry_time.dt.date], item) > 0, 0.021, use_colnames=True)
    assert max(map(len, found.itemsets)) > 2
    assert itemsets(desk) == pytest.approx(dict(zip(found.itemsets, found.support, strict=True)))


def test_a_trip_near_a_boundary_counts_on_both_sides(desk):
    rows = "".join(
        trip("c", day, 7 * 60 + 45, "A", "E") + trip("c", day, 17 * 60, "E", "A") for day in range(4)
    )
    run_days(desk, "results", rows, "itemsets.min_card_days=2", "frequent_pairs.min_trips=3")
    assert itemsets(desk) == {
        frozenset({"06AE"}): 0.75,
        frozenset({"16EA"}): 1,
        frozenset({"06AE", "16EA"}): 0.75,
    }
    assert desk.lines("card_habits", "card", "start", "origin", "days") == [
        "c,06:00:00,A,3",
        "c,16:00:00,E,4",
    ]
    assert desk.lines(
        "frequent_pairs", "line", "direction", "start", "from_station", "to_station", "trips"
    ) == [*("1,0,06:00:00,A,C,3", "1,1,16:00:00,C,A,4", "2,0,06:00:00,C,E,3", "2,1,16:00:00,E,C,4")]


def test_tables_depend_on_neither_ranks_nor_memory(desk):
    desk.fareflow("generate", "metro", ".", "--people", 4000, "--days", 14)
    desk.run("output=one", only="itemsets,express_stops,time_rules,timetable_periods,od_by_period")
    desk.run(
        "output=three",
        "memory_per_rank=1MiB",
        only="itemsets,express_stops,time_rules,timetable_periods,od_by_period",
        ranks=3,
    )
    assert desk.tables("one")["itemsets"][0] > 0
    assert desk.tables("one") == desk.tables("three")


def test_a_support_too_low_for_the_memory_is_refused_with_advice(desk):
    rows = "".join(trip("c", 0, 360 + 20 * i, f"S{i}", "A") for i in range(45))
    write_job(desk, trips=HEADER + rows)
    settings = (
        "itemsets.min_support=0.1",
        "itemsets.min_card_days=0.1",
        "itemsets.max_size=0",
        "memory_per_rank=16MiB",
    )
    assert "Raise min_support" in desk.refused(*settings, ranks=2)


def test_updates_equal_a_full_run(desk):
    days = {day: simulated_day(day) for day in range(16)}
    support = "itemsets.min_support=0.02"
    run_days(desk, "first", "".join(days.values()), support)

    days[16] = simulated_day(16)
    log = run_days(desk, "second", days[16], support, "update=true", "previous=first", ranks=2)
    assert "the border has not moved" in log
    run_days(desk, "full", "".join(days.values()), support)
    assert_same(desk, "second")

    # Other habits, at a new station whose code comes first, replace days of both earlier runs.
    fresh = {day: simulated_day(day, seed=1, stations="0AB") for day in (3, 4, 5, 16)}
    replaced = f"replace_days=[{', '.join(map(date, fresh))}]"
    window = f"period.from={date(1)}"
    log = run_days(
        desk,
        "third",
        "".join(fresh.values()),
        support,
        window,
        replaced,
        "update=true",
        "previous=second",
        ranks=3,
    )
    assert "the border has moved" in log
    run_days(desk, "full", "".join((days | fresh).values()), support, window)
    assert_same(desk, "third")

    shutil.rmtree(desk.folder / "first")
    write_job(desk, trips=HEADER + days[3], network=NETWORK)
    assert "gone or have changed" in desk.refused(support, replaced, "update=true", "previous=second")


def test_counts_can_be_updated_too(desk):
    header, *rows = od_counts(simulated_weeks(1)).splitlines(keepends=True)
    run_days(desk, "first", header + "".join(rows[:-50]), input="od_counts")
    run_days(
        desk,
        "second",
        header + "".join(rows[-50:]),
        "update=true",
        "previous=first",
        input="od_counts",
        ranks=2,
    )
    run_days(desk, "full", header + "".join(rows), input="od_counts")
    assert_same(desk, "second")


def test_an_update_that_would_go_wrong_is_refused(desk):
    run_days(desk, "first", simulated_day(0))
    update = "update=true", "previous=first"
    assert f"already holds {date(0)}" in desk.refused(*update)
    assert "other settings" in desk.refused(*update, "periods.minutes=60", "held_records=add")
    assert "another folder" in desk.refused(*update, "output=first")
    assert "`previous`" in desk.refused("update=true")


def test_a_reused_token_has_no_habits_and_joins_no_trips(desk):
    rows = "".join(trip("c", day, 7 * 60, "A", "E") + trip("c", day, 17 * 60, "E", "A") for day in range(4))
    run_days(desk, "results", rows, "itemsets.min_card_days=2", "inputs.trips.constants.card_type=single")
    assert set(itemsets(desk)) == {frozenset({"06AE"}), frozenset({"16EA"})}
    assert desk.rows("card_habits") == []


def damaged_days(desk, folder, seed):
    """Simulated taps by day. Half of the blank stations have no device either."""
    desk.fareflow("generate", "metro", folder, "--people", 1500, "--days", 12, "--seed", seed)
    taps = pd.read_csv(desk.folder / folder / "taps.csv", dtype=str)
    taps.loc[taps.station.isna() & (taps.index % 2 == 0), "device"] = None
    days = (pd.to_datetime(taps.time) - pd.Timedelta(hours=3)).dt.strftime("%F")
    return dict(iter(taps.groupby(days)))


def test_updates_of_damaged_taps_equal_a_full_run_with_the_same_repair_model(desk):
    days = damaged_days(desk, "city", seed=1)
    dates = list(days)

    def run(output, taps, *settings, **options):
        pd.concat(taps).to_csv(desk.folder / "city/taps.csv", index=False)
        only = "od,od_by_period,timetable_periods,time_rules,card_habits,frequent_pairs,express_stops"
        desk.run(f"output=../{output}", *settings, job="city/job.yaml", only=only, **options)

    def filled(results, on):
        rows = desk.rows("trips", results)
        return sorted(str(row) for row in rows if row["inferred"] and row["exit_time"][:10] in on)

    run("first", [days[day] for day in dates[:9]])
    run("second", [days[day] for day in dates[9:]], "update=true", "previous=../first", ranks=2)
    run("full", days.values(), "trips.model=../first")
    assert_same(desk, "second")
    assert desk.tables("second")["report_od"] == desk.tables("full")["report_od"]
    # The kept sums cannot serve where a day goes.
    run("again", [days[dates[4]]], "update=true", "previous=../second", f"replace_days=[{dates[4]}]")
    assert desk.tables("again")["report_od"] == desk.tables("full")["report_od"]
    assert filled("second", dates[10:]) == filled("full", dates[10:]) != []
    # The cards' other days have counted: without them the fills are others.
    run("alone", [days[day] for day in dates[9:]], "update=true", "previous=../first", "trips.history=inputs")
    assert desk.tables("alone")["od"] != desk.tables("second")["od"]

    # Corrected files for a day of each run lack some cards, and name a new station whose code comes first.
    fresh = {day: days[day][days[day].card.str[-1] != "3"].copy() for day in (dates[3], dates[10])}
    for taps in fresh.values():
        taps.loc[taps.index % 50 == 0, "station"] = "0 new"
    window = f"period.from={dates[1]}"
    replaced = f"replace_days=[{', '.join(fresh)}]"
    run("third", fresh.values(), "update=true", "previous=../second", replaced, window, ranks=3)
    run("full", (days | fresh).values(), "trips.model=../second", window, ranks=2)
    assert_same(desk, "third")


def test_daily_updates_share_the_rows_of_earlier_days_and_leave_few_files(desk):
    header = "date,origin,destination,trips\n"
    pairs = list(itertools.product(STATIONS, repeat=2))
    days = [[f"{date(day)},{a},{b},{day + i + 1}\n" for i, (a, b) in enumerate(pairs)] for day in range(38)]
    options = {"input": "od_counts", "only": "od"}

    def files(results):
        return list((desk.folder / results).glob("od*.h5"))

    run_days(desk, "day2", header + "".join(days[0] + days[1] + days[2]), **options)
    most_files = 0
    for day in range(3, 38):
        # A moving window cuts into the first day that it keeps.
        update = "update=true", f"previous=day{day - 1}", f"period.from={date(day // 30)}"
        run_days(desk, f"day{day}", header + "".join(days[day]), *update, **options)
        shutil.rmtree(desk.folder / f"day{day - 1}")
        most_files = max(most_files, len(files(f"day{day}")))
    assert 2 < len(files("day37")) < most_files <= 33

    corrected = days[35][::2]
    update = "update=true", "previous=day37", f"replace_days=[{date(35)}]"
    run_days(desk, "last", header + "".join(corrected), *update, ranks=2, **options)
    assert any(path.stat().st_nlink > 1 for path in files("last"))
    kept = [row for day in (*days[1:35], corrected, *days[36:]) for row in day]
    run_days(desk, "full", header + "".join(kept), **options)
    assert desk.tables("last")["od"] == desk.tables("full")["od"]
    assert desk.csv("od", "last") == desk.csv("od", "full")

    # A file that holds some of the rows is missed by a reader, and made again by the same run.
    next(path for path in files("last") if path.stat().st_nlink > 1).unlink()
    assert "damaged" in desk.fareflow("export", "last", "od", status=2).stderr
    run_days(desk, "last", header + "".join(corrected), *update, **options)
    assert desk.csv("od", "last") == desk.csv("od", "full")
