"""Updates whose files are cut as exports really are: at midnight, or with some overlap."""

import pytest

HEADER = "card,time,action,station\n"


def rides(day, cards=30):
    return "".join(
        f"{card},2024-03-0{day} {hour}:{card:02}:01,entry,A\n"
        f"{card},2024-03-0{day} {hour}:{card + 20}:01,exit,B\n"
        for card in range(cards)
        for hour in ("08", "21")
    )


def update(desk, taps, *settings, **options):
    desk.write("taps.csv", HEADER + taps)
    return desk.run("update=true", "previous=first", *settings, **options)


def first_run(desk, taps):
    desk.write("taps.csv", HEADER + taps)
    desk.write("job.yaml", "inputs: {taps: taps.csv}")
    desk.run("output=first")


def trips_by_day(desk):
    return desk.lines("od", "date", "trips")


LAST_RIDE = "0,2024-03-04 21:00:01,entry,A\n0,2024-03-04 21:20:01,exit,B\n"


@pytest.mark.parametrize("only", [None, "od"])
def test_even_one_ride_from_a_time_that_is_held_is_refused(desk, only):
    first_run(desk, rides(4))
    log = update(desk, rides(5) + LAST_RIDE, only=only, status=2)
    assert "taps.csv line 122: `previous` already holds 2024-03-04, and 2 rows may be copies" in log


@pytest.mark.parametrize(("choice", "trips", "ignored"), [("skip", 60, 2), ("add", 61, 0)])
def test_such_records_are_skipped_or_added_on_request(desk, choice, trips, ignored):
    first_run(desk, rides(4))
    update(desk, rides(5) + LAST_RIDE, f"held_records={choice}", ranks=2)
    assert trips_by_day(desk) == [f"2024-03-04,{trips}", "2024-03-05,60"]
    assert desk.lines("accounting", "read", "ignored") == [f"122,{ignored}"]


def test_a_trip_across_the_midnight_between_two_files_counts_once(desk):
    first_run(desk, rides(4) + "0,2024-03-04 23:50:01,entry,A\n")
    update(desk, "0,2024-03-05 00:10:01,exit,B\n" + rides(5))
    assert trips_by_day(desk) == ["2024-03-04,61", "2024-03-05,60"]
    assert desk.lines("trips", "flags").count("continued") == 1


def test_a_wrong_clock_does_not_hold_its_day(desk):
    first_run(
        desk,
        rides(4)
        + "x,2024-03-05 07:00:01,entry,A\nx,2024-03-05 07:20:01,exit,B\nx,2024-03-05 22:00:01,board,\n",
    )
    update(desk, rides(5))
    assert trips_by_day(desk) == ["2024-03-04,60", "2024-03-05,61"]


def test_counts_hold_their_whole_day(desk):
    desk.write("od.csv", "date,origin,destination,trips\n2024-03-04,A,B,5\n")
    desk.write("job.yaml", "inputs: {od_counts: od.csv}")
    desk.run("output=first")
    assert "already holds 2024-03-04" in desk.refused("update=true", "previous=first")
    desk.run("update=true", "previous=first", "replace_days=[2024-03-04]")
    assert trips_by_day(desk) == ["2024-03-04,5"]


@pytest.mark.parametrize("held", [rides(4), rides(4, cards=1), rides(4) + "x,2024-03-05 23:00:01,entry,A\n"])
def test_skipping_drops_the_copies_and_nothing_else(desk, held):
    night = "n,2024-03-04 00:10:01,entry,A\nn,2024-03-04 00:30:01,exit,B\n"
    first_run(desk, night + held)
    update(desk, night + rides(4) + rides(5), "held_records=skip", "trips.fill=none")
    assert trips_by_day(desk)[:2] == ["2024-03-03,1", "2024-03-04,60"]
    assert desk.lines("accounting", "ignored") == [str(2 + held.count("03-04"))]


def test_only_an_exit_whose_card_was_inside_continues_a_trip_and_also_into_the_next_service_day(desk):
    first_run(desk, rides(4) + "0,2024-03-05 02:50:01,entry,A\n")
    update(desk, "0,2024-03-05 03:10:01,exit,B\n1,2024-03-05 03:10:01,exit,B\n" + rides(5))
    assert trips_by_day(desk) == ["2024-03-04,61", "2024-03-05,61"]


def test_a_date_is_not_refused_before_its_order_is_known(desk):
    first_run(desk, rides(4))
    update(desk, rides(4).replace("2024-03-04", "04/03/2024") + rides(4).replace("2024-03-04", "04/13/2024"))
    assert trips_by_day(desk) == ["2024-03-04,60", "2024-04-03,60", "2024-04-13,60"]


def test_dates_alone_can_all_be_skipped(desk):
    desk.write("trips.csv", "card,entry_time,entry_station,exit_station\na,2024-03-04,A,B\n")
    desk.write("job.yaml", "inputs: {trips: trips.csv}")
    desk.run("output=first")
    desk.run("update=true", "previous=first", "held_records=skip")
    assert trips_by_day(desk) == ["2024-03-04,1"]
