"""`fareflow generate`: the command, and whether its files agree with their truth and look like real ones."""

import csv
from collections import Counter, defaultdict
from datetime import datetime
from itertools import pairwise
from statistics import correlation, mean, median

import pytest


def read(desk, name):
    with (desk.folder / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def grouped(rows, *columns):
    groups = defaultdict(list)
    for row in rows:
        groups[tuple(row[column] for column in columns)].append(row)
    return groups


def seconds_between(first, last):
    return (datetime.fromisoformat(last) - datetime.fromisoformat(first)).total_seconds()


@pytest.mark.parametrize("kind", ["rail", "metro"])
def test_any_number_of_ranks_writes_the_same_bytes_and_the_job_uses_them(desk, kind):
    for folder, ranks in (("one", 1), ("three", 3)):
        desk.fareflow("generate", kind, folder, "--people", 500, "--days", 8, ranks=ranks)
    assert contents(desk.folder / "one") == contents(desk.folder / "three")

    desk.run(job="one/job.yaml", only="city_od" if kind == "rail" else "trips")
    assert desk.rows("rejects", results="one/results") == []


def test_it_replaces_its_own_files_only(desk):
    def generate(folder, people, **options):
        return desk.fareflow("generate", "rail", folder, "--people", people, **options).stderr

    notes = desk.write("data/notes.txt", "mine")
    generate("data", 50)
    generate("data", 20)
    assert len(read(desk, "data/passengers.csv")) == 20
    assert notes.read_text() == "mine"

    desk.write("data/job.yaml", (desk.folder / "data/job.yaml").read_text().replace("CN", "cn"))
    desk.write("real/tickets.csv", "passenger,departure\n")
    for folder, name in (("data", "job.yaml"), ("real", "tickets.csv")):
        before = contents(desk.folder / folder)
        assert generate(folder, 30, ranks=2, status=2).count(f"{folder}/{name} was not written by") == 1
        assert contents(desk.folder / folder) == before
    assert "cannot make the folder" in generate("data/notes.txt", 30, status=2)


def test_a_failed_write_keeps_the_earlier_files(desk):
    desk.fareflow("generate", "rail", "data", "--people", 50)
    before = contents(desk.folder / "data")
    small_files_only = ["bash", "-c", 'trap "" XFSZ; ulimit -f 16384; exec "$@"', "bash"]
    log = desk.fareflow(
        "generate", "rail", "data", "--people", 30000, prefix=small_files_only, status=1
    ).stderr
    assert "cannot write data/tickets.csv" in log
    assert contents(desk.folder / "data") == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("rail data --people 0", "--people must be from 1"),
        ("metro data --people 5 --days 9999", "--days must be from 1"),
        ("ferry data --people 5", "ferry not in {rail,metro,bus}"),
    ],
)
def test_bad_options_write_nothing(desk, arguments, message):
    assert message in desk.fareflow("generate", *arguments.split(), status=2).stderr
    assert not (desk.folder / "data").exists()


def test_rail_passengers_travel_in_rings_from_their_true_homes(desk):
    desk.fareflow("generate", "rail", ".", "--people", 5000)
    city = {row["station"]: row["city"] for row in read(desk, "rail_stations.csv")}
    home = {row["passenger"]: row["city"] for row in read(desk, "residence_labels.csv")}
    tickets = read(desk, "tickets.csv")
    for ticket, label in zip(tickets, read(desk, "ring_labels.csv"), strict=True):
        assert (label["passenger"], label["departure"]) == (ticket["passenger"], ticket["departure"])
        ticket |= label | {"from": city[ticket["from_station"]], "to": city[ticket["to_station"]]}
    assert all(a["departure"] <= b["departure"] for a, b in pairwise(tickets))

    histories = grouped(tickets, "passenger").values()
    assert len(histories) == len(home) == len(read(desk, "passengers.csv")) == 5000
    lengths = [len(history) for history in histories]
    assert 7 < mean(lengths) < 9 and median(lengths) < 6 and max(lengths) > 100
    assert all(a["arrival"] < b["departure"] for history in histories for a, b in pairwise(history))

    rings = grouped(tickets, "passenger", "ring")
    for (passenger, _), ring in rings.items():
        assert all(leg["to"] != home[passenger] or leg["from"] == leg["to"] for leg in ring[:-1])
    closed = mean(ring[0]["from"] == ring[-1]["to"] == home[key[0]] for key, ring in rings.items())
    assert 0.75 < closed < 0.92  # the others have a leg by other means

    family_by_day = Counter(ticket["departure"][:10] for ticket in tickets if ticket["purpose"] == "family")
    assert family_by_day["2019-02-03"] > 5 * median(family_by_day.values())  # before Spring Festival
    assert len({ticket["purpose"] for ticket in tickets}) == 6


def test_some_passengers_move_between_years(desk):
    desk.fareflow("generate", "rail", ".", "--people", 2000, "--days", 730)
    labels = read(desk, "residence_labels.csv")
    years = {(row["passenger"], row["departure"][:4]) for row in read(desk, "tickets.csv")}
    assert sorted((row["passenger"], row["year"]) for row in labels) == sorted(years)
    both = [rows for rows in grouped(labels, "passenger").values() if len(rows) == 2]
    assert 0.03 < mean(first["city"] != second["city"] for first, second in both) < 0.1


def test_metro_taps_are_the_true_trips_with_their_damage(desk):
    desk.fareflow("generate", "metro", ".", "--people", 1000, "--days", 21)
    taps, trips = read(desk, "taps.csv"), read(desk, "true_trips.csv")
    assert all(a["time"] <= b["time"] for a, b in pairwise(taps))
    expected = Counter(
        (
            trip["card"],
            trip[f"{end}_time"],
            end,
            "" if trip["damage"] == f"blank_{end}" else trip[f"{end}_station"],
        )
        for trip in trips
        for end in ("entry", "exit")
        if trip["damage"] != f"lost_{end}"
    )
    found = Counter((tap["card"], tap["time"], tap["action"], tap["station"]) for tap in taps)
    damage = Counter(trip["damage"] for trip in trips)
    assert expected <= found and (found - expected).total() == damage["duplicate"]
    assert len(damage) == 6 and 0.95 < damage[""] / len(trips) < 0.98

    prefixes = {(tap["device"][:6], tap["station"]) for tap in taps if tap["station"]}
    assert len(prefixes) == len(dict(prefixes))
    for history in grouped(trips, "card").values():
        assert all(a["exit_time"] < b["entry_time"] for a, b in pairwise(history))
        assert history[0]["rider"] != "single" or len(history) == 1

    labels = {row["date"]: row["label"] for row in read(desk, "true_day_types.csv")}
    assert [labels[f"2019-{day}"] for day in ("04-27", "04-28", "04-29", "04-30", "05-03", "05-04")] == (
        ["weekend", "week_start", "normal_workday", "week_end", "holiday", "weekend"]
    )


def test_metro_riders_follow_the_true_route_shares_and_take_the_routes_time(desk):
    desk.fareflow("generate", "metro", ".", "--people", 30000, "--days", 1)
    run_seconds = {}
    for before, row in pairwise(read(desk, "network.csv")):
        if row["run_seconds"]:
            run_seconds[frozenset((before["station"], row["station"]))] = int(row["run_seconds"])
    routes = grouped(read(desk, "true_route_shares.csv"), "origin", "destination")
    assert all(
        sum(float(route["share"]) for route in pair) == pytest.approx(1, abs=1e-4) for pair in routes.values()
    )
    surveyed = grouped(read(desk, "observed_routes.csv"), "origin", "destination")
    assert set(surveyed) == {pair for pair, rows in routes.items() if rows[0]["held_out"] == "0"}
    true_share = {route["path"]: float(route["share"]) for pair in routes.values() for route in pair}
    answers = [row for rows in surveyed.values() if len(rows) > 1 for row in rows]
    assert 0.01 < mean(abs(float(row["share"]) - true_share[row["via"]]) for row in answers) < 0.07

    riding, taken = [], []
    for trip in read(desk, "true_trips.csv"):
        pair = routes.get((trip["entry_station"], trip["exit_station"]), [])
        changes = set(filter(None, trip["changes"].split("|")))
        fitting = [route for route in pair if changes <= set(route["path"].split("|"))]
        assert fitting or not pair
        if len(fitting) == 1:
            riding.append(
                sum(run_seconds[frozenset(ends)] for ends in pairwise(fitting[0]["path"].split("|")))
            )
            taken.append(seconds_between(trip["entry_time"], trip["exit_time"]))
    assert all(ride < time for ride, time in zip(riding, taken, strict=True))
    assert correlation(riding, taken) > 0.85
