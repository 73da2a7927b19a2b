"""Labels, saved models, purposes, several years and `explain`, through the program."""

import csv
import datetime

import pytest

HEADER = "passenger,departure,from_station,to_station"


def job(desk, tickets, header=HEADER, **inputs):
    """Writes the job. Each further input is given as its text."""
    desk.write("tickets.csv", "\n".join([header, *map(str.strip, tickets.strip().splitlines())]))
    for name, text in inputs.items():
        desk.write(f"{name}.csv", text)
    files = ", ".join(f"{name}: {name}.csv" for name in ["tickets", *inputs])
    desk.write("job.yaml", f"calendar: CN\ninputs: {{{files}}}")


def outing(passenger, home, away, out, nights=2, suffix=""):
    back = datetime.date.fromisoformat(out) + datetime.timedelta(nights)
    return f"{passenger},{out} 08:00,{home},{away}{suffix}\n{passenger},{back} 18:00,{away},{home}{suffix}\n"


def test_labels_improve_other_peoples_answers_on_any_ranks_and_their_models_are_reused(desk):
    desk.fareflow("generate", "rail", ".", "--people", 9000)
    truth = {}
    for name in ("residence_labels", "ring_labels"):
        header, *lines = (desk.folder / f"{name}.csv").read_text().splitlines()
        truth[name] = [row for row in csv.DictReader([header, *lines]) if ord(row["passenger"][-1]) % 2 == 0]
        desk.write(
            f"given_{name}.csv", "\n".join([header, *(x for x in lines if ord(x.split(",")[0][-1]) % 2 == 1)])
        )

    def right(results):
        homes = {row["passenger"]: row["city"] for row in desk.rows("residence", results)}
        of_ring = {(row["passenger"], row["ring"]): row["purpose"] for row in desk.rows("purposes", results)}
        purposes = {
            (leg["passenger"], leg["departure"]): of_ring[leg["passenger"], leg["ring"]]
            for leg in desk.rows("ring_legs", results)
        }
        return [
            sum(homes[row["passenger"]] == row["city"] for row in truth["residence_labels"])
            / len(truth["residence_labels"]),
            sum(
                purposes[row["passenger"], row["departure"]] == row["purpose"] for row in truth["ring_labels"]
            )
            / len(truth["ring_labels"]),
        ]

    labels = [f"inputs.{name}=given_{name}.csv" for name in truth] + [
        "residence.trees=32",
        "purposes.trees=32",
    ]
    desk.run("output=plain")
    desk.run(*labels)
    (homes, purposes), (learnt_homes, learnt_purposes) = right("plain"), right("results")
    assert learnt_homes >= homes > 0.93
    assert learnt_purposes > purposes > 0.6
    assert {row["tickets"] for row in desk.rows("residence_rules")} == {"1", "2", "3+"}
    accuracy = {row["method"]: float(row["accuracy"]) for row in desk.rows("ring_quality")}
    assert accuracy["residence"] > 0.98 > accuracy["plain"]

    desk.run(*labels, "output=three", ranks=3)
    trained = desk.tables()
    assert desk.tables("three") == trained
    desk.run("output=reused", *(f"{stage}.model=results" for stage in ("residence", "rings", "purposes")))
    reused = desk.tables("reused")
    assert all(reused[table] == trained[table] for table in ("residence", "ring_legs", "purposes"))
    for stage in ("residence", "rings", "purposes"):
        assert f"{stage}.model: the run of" in desk.refused("output=none", f"{stage}.model=plain")


def test_a_model_follows_cities_by_name_into_another_run(desk):
    # Nothing but the destination tells these purposes apart.
    people = [(f"p{n}", *[("Spa", "tourism"), ("Mill", "study")][n % 2]) for n in range(200)]
    labels = "".join(f"{p},2019-03-04 08:00,1,{purpose}\n" for p, _, purpose in people)
    job(
        desk,
        "".join(outing(p, "Town", city, "2019-03-04") for p, city, _ in people),
        ring_labels="passenger,departure,ring,purpose\n" + labels,
    )
    desk.run("output=2019")
    job(desk, outing("a", "Abbey", "Spa", "2020-03-02") + outing("b", "Bay", "Mill", "2020-03-02"))
    desk.run("purposes.model=2019")
    assert desk.lines("purposes", "passenger", "purpose") == ["a,tourism", "b,study"]


def test_labels_name_tickets_by_id_and_a_date_that_fits_two_rings_says_nothing(desk):
    tickets = "a,2019-03-04,A,B,T1\na,2019-03-06,B,A,T2\na,2019-03-06,A,C,T3\na,2019-03-08,C,A,T4"
    job(
        desk,
        tickets,
        HEADER + ",ticket_id",
        ring_labels="passenger,ticket_id,ring\na,T1,x\na,T2,x\na,T3,y\na,T4,z\na,T9,z",
    )
    desk.run()
    quality = desk.lines("ring_quality", "method", "labelled", "wrongly_split", "wrongly_joined")
    assert quality == ["plain,3,0,1", "residence,3,0,0.5"]
    desk.write(
        "ring_labels.csv",
        "passenger,departure,ring\na,2019-03-04,x\na,2019-03-06,x\na,2019-03-06,y\na,2019-03-08,y",
    )
    desk.run()
    assert desk.lines("ring_quality", "labelled", "accuracy") == ["0,", "0,"]


def test_labels_of_strangers_change_nothing(desk):
    job(
        desk,
        outing("a", "A", "B", "2019-03-04"),
        residence_labels="passenger,city\nz,Z",
        ring_labels="passenger,departure,ring,purpose\nz,2019-01-01,1,study",
    )
    assert "no row of residence_labels" in desk.run(ranks=2)
    assert desk.lines("residence", "city") + desk.lines("purposes", "purpose") == ["A", "business"]


@pytest.fixture
def migrant(desk):
    """Mei lives in A. She goes to her native N for Spring Festival, to B for work and to C in October."""
    tickets = outing("mei", "A", "N", "2019-02-02", 8, ",G1") + outing(
        "mei", "A", "B", "2019-03-04", 2, ",G2"
    )
    tickets += "mei,2019-10-01 08:00,A,C,G1\nmei,2019-10-05 08:00,D,A,G1"
    job(desk, tickets, HEADER + ",train", passengers="passenger,native_city,birth_year\nmei,N,1990")
    return desk


def test_purposes_and_their_shares(migrant):
    migrant.run()
    assert migrant.lines("purposes", "ring", "purpose") == ["1,family", "2,business", "3,tourism"]
    shares = migrant.lines(
        "purpose_shares",
        "by",
        "month",
        "holiday",
        "train",
        "origin",
        "destination",
        "purpose",
        "tickets",
        "share",
    )
    assert [line for line in shares if line.startswith(("holiday", "month", "train", "city_pair,,,,A"))] == [
        "city_pair,,,,A,B,business,1,1",
        "city_pair,,,,A,C,tourism,1,1",
        "city_pair,,,,A,N,family,1,1",
        "holiday,,national_day,,,,tourism,2,1",
        "holiday,,spring_festival,,,,family,2,1",
        "month,10,,,,,tourism,2,1",
        "month,2,,,,,family,2,1",
        "month,3,,,,,business,2,1",
        "train,,,G1,,,family,2,0.5",
        "train,,,G1,,,tourism,2,0.5",
        "train,,,G2,,,business,2,1",
    ]
    assert {"round_trip,2", "triangle,1", "polygon,0"} < set(
        migrant.lines("topology_shares", "topology", "rings")
    )
    assert "dandelion,1" in migrant.lines("chain_shares", "type", "share")


def test_a_rule_file_replaces_the_built_in_rules(migrant):
    migrant.write(
        "rules.yaml",
        """
        rules:
          - {purpose: study, when: {month: [1, {min: 9}], topology: [triangle, polygon], to_native: no}}
          - {purpose: tourism, when: {km: {max: 1e9}}}  # unknown, so it never holds
          - {purpose: commute, when: {nights: {max: 2}, chain: dandelion}}
        """,
    )
    migrant.run("purposes.rules=rules.yaml")
    assert migrant.lines("purposes", "ring", "purpose", "rule") == ["1,other,4", "2,commute,3", "3,study,1"]


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("{purpose: study, when: {night: 2}}", "there is no fact 'night'; the nearest is 'nights'"),
        ("{purpose: turism}", "there is no purpose 'turism'; the nearest is 'tourism'"),
        ("{purpose: study, when: {age: {min: 30, max: 20}}}", "min is above max"),
        ("{purpose: study, when: {age: young}}", "age needs a number"),
        ("{when: {age: 3}}", "this rule has no purpose"),
    ],
)
def test_a_bad_rule_is_refused_with_its_line(migrant, rule, message):
    migrant.write("rules.yaml", f"rules:\n  - {rule}")
    assert f"rules.yaml:2: {message}" in migrant.refused("purposes.rules=rules.yaml")


def test_explain_shows_the_evidence_and_why_each_ring_ends(migrant):
    migrant.run("period.from=2019-03-01")
    told = migrant.fareflow("explain", "results", "mei").stdout
    assert "Home in 2019: A, confidence" in told
    assert "A, first origin, last destination" in told
    assert "N, native place" in told
    assert told.index("Ring outside the period: round_trip") < told.index("Ring 1: round_trip ABA")
    assert told[told.index("Ring 2") :].splitlines() == [
        "Ring 2: triangle ABCA",
        "  purpose tourism, by rule 19: days off in several places",
        "  2019-10-01 08:00:00  A -> C",
        "      joined: a pause of 4.0 days x 8 (unconnected) x 0.5 (holiday) = 16.0 days, under 90 days",
        "  gap                  C ... D, by other means",
        "  2019-10-05 08:00:00  D -> A",
        "      cut: it is the last ticket",
        "",
        "Chain of 2019: agapanthus",
    ]
    assert "nobody with that id" in migrant.fareflow("explain", "results", "li", status=2).stderr
    migrant.run("output=homes", only="residence")
    assert "Home in 2019: A" in migrant.fareflow("explain", "homes", "mei").stdout


def test_moves_are_the_same_in_one_run_and_through_previous(desk):
    def year(number, homes):
        return "".join(
            outing(p, home, "X", f"{number}-{month}-11")
            for p, home in homes.items()
            for month in ("03", "07", "11")
        )

    first = year(2018, {"a": "A", "b": "A", "c": "B", "d": "Gone"})
    second = (
        year(2019, {"a": "A", "b": "B", "c": "B", "d": "B"})
        + "c,2019-12-02 08:00,B,X\nc,2019-12-03 08:00,X,B"
    )
    job(desk, first + second)
    desk.run("output=both", ranks=2)
    job(desk, first)
    desk.run("output=2018")
    job(desk, second)
    desk.run("previous=2018", ranks=2)
    for results in ("both", "results"):
        assert desk.lines("moves", "year", "from_city", "to_city", "passengers", results=results) == [
            "2019,A,B,1",
            "2019,Gone,B,1",
        ]
        # Half of A's people left for B, so half of its one resident is expected to.
        columns = "city", "residents", "tickets", "moved_in", "next_residents"
        assert desk.lines("demand", *columns, results=results) == [
            "A,1,6,0,0.5",
            "B,3,20,2,3.5",
            "Gone,0,0,0,0",
        ]


def test_the_previous_home_settles_a_year_of_one_ticket(desk):
    job(desk, outing("a", "B", "X", "2018-03-05") + outing("a", "B", "Y", "2018-11-05"))
    desk.run("output=2018")
    job(desk, "a,2019-06-20 08:00,A,B")
    desk.run()
    assert desk.lines("residence", "city") == ["A"]
    desk.run("previous=2018")
    assert desk.lines("residence", "city") == ["B"]
    assert "by the previous run: B" in desk.fareflow("explain", "results", "a").stdout


def test_who_may_ride_past_their_ticket(desk):
    # G1 runs A, B, C, D, and all four come from D.
    job(
        desk,
        """
        short,2019-02-03 08:00,A,B,G1
        short,2019-02-10 08:00,D,A,G2
        changes,2019-02-03 08:00,A,B,G1
        changes,2019-02-03 11:00,B,D,G3
        pays,2019-02-03 08:00,A,D,G1
        off_peak,2019-03-12 08:00,A,B,G1
        """,
        HEADER + ",train",
        passengers="passenger,native_city\nshort,D\nchanges,D\npays,D\noff_peak,D",
        timetable="train,sequence,station,seats\nG1,1,A,4\nG1,2,B,\nG1,3,C,2\nG1,10,D,",
    )
    desk.run()
    assert desk.csv("overriding").splitlines()[1:] == [
        "2019-02-03,G1,B,C,4,1,1,1,0.5",
        "2019-02-03,G1,C,D,2,1,1,1,1",
    ]


def test_habits_before_and_after_a_date(desk):
    tickets = (
        outing("a", "A", "B", "2019-03-04")
        + outing("a", "A", "B", "2019-03-11")
        + outing("new", "B", "A", "2019-03-15")
    )
    job(desk, tickets + outing("z", "Y", "Z", "2019-03-05") + outing("z", "Y", "Z", "2019-03-12"))
    desk.run("habits={date: 2019-03-11, cities: [B, A]}")
    habits = desk.lines(
        "habits", "measure", "days", "before", "after", "change", "change_elsewhere", "net_change"
    )
    assert {"tickets,7,2,4,1,0,1", "passengers,7,1,2,1,0,1", "passengers_only_then,7,0,1,,,"} < set(habits)
    assert "the inputs have no 'Q'" in desk.refused("habits={date: 2019-03-11, cities: [A, Q]}")
    assert "a week of tickets on either side" in desk.refused("habits={date: 2019-03-05, cities: [A, B]}")


def test_an_overnight_trains_load_is_not_split_between_two_dates(desk):
    desk.write(
        "tickets.csv",
        """
        passenger,departure,from_station,to_station,train
        short,2019-03-08 22:00,A,B,N1
        late,2019-03-09 01:30,B,C,N1
        """,
    )
    desk.write("people.csv", "passenger,native_city\nshort,C\n")
    desk.write("timetable.csv", "train,station,seats\nN1,A,4\nN1,B,\nN1,C,\n")
    desk.write("job.yaml", "inputs: {tickets: tickets.csv, passengers: people.csv, timetable: timetable.csv}")
    desk.run(ranks=2)
    assert desk.lines("overriding", "date", "from_station", "ticketed", "at_risk", "load") == [
        "2019-03-08,B,1,1,0.5"
    ]
