"""The railway's stages on small inputs that are worked by hand."""

import pytest

# ann lives in Beijing:   Beijing ⇄ Tianjin,  then Beijing → Shanghai ··· Nanjing → Beijing
# bo lives in Shanghai:   Shanghai ⇄ Nanjing
TICKETS = """
    passenger,departure,arrival,from_station,to_station
    ann,2019-03-04 08:00:00,2019-03-04 09:00:00,Beijing South,Tianjin
    bo,2019-06-03 07:00:00,2019-06-03 09:00:00,Shanghai,Nanjing
    ann,2019-09-05 18:00:00,2019-09-05 22:00:00,Nanjing,Beijing South
    ann,2019-03-05 18:00:00,2019-03-05 19:00:00,Tianjin,Beijing West
    ann,2019-09-02 08:00:00,2019-09-02 13:00:00,Beijing South,Shanghai
    bo,2019-06-03 19:00:00,2019-06-03 21:00:00,Nanjing,Shanghai
"""


@pytest.fixture
def railway(desk):
    desk.write("tickets.csv", TICKETS)
    desk.write("stations.csv", "station,city\nBeijing South,Beijing\nBeijing West,Beijing\n")
    desk.write("job.yaml", "calendar: CN\ninputs: {tickets: tickets.csv, rail_stations: stations.csv}")
    return desk


def test_homes_rings_and_chains_with_more_ranks_than_people(railway):
    railway.run(ranks=3)
    assert railway.lines("residence", "passenger", "year", "city") == ["ann,2019,Beijing", "bo,2019,Shanghai"]
    assert railway.lines("rings", "passenger", "ring", "start", "end", "topology", "signature") == [
        "ann,1,2019-03-04 08:00:00,2019-03-05 19:00:00,round_trip,ABA",
        "ann,2,2019-09-02 08:00:00,2019-09-05 22:00:00,triangle,ABCA",
        "bo,1,2019-06-03 07:00:00,2019-06-03 21:00:00,round_trip,ABA",
    ]
    legs = railway.lines("ring_legs", "passenger", "ring", "leg", "kind", "departure", "from_city", "to_city")
    assert legs[2:5] == [
        "ann,2,1,ticket,2019-09-02 08:00:00,Beijing,Shanghai",
        "ann,2,2,gap,,Shanghai,Nanjing",
        "ann,2,3,ticket,2019-09-05 18:00:00,Nanjing,Beijing",
    ]
    assert railway.lines("chains", "passenger", "year", "type") == [
        "ann,2019,agapanthus",
        "bo,2019,lantern_lily",
    ]


def test_records_outside_the_period_only_close_rings(railway):
    railway.run("period={from: 2019-03-01, to: 2019-03-04}")
    assert railway.lines("rings", "passenger", "end", "topology") == ["ann,2019-03-05 19:00:00,round_trip"]
    assert railway.csv("city_od") == "date,origin,destination,trips\n2019-03-04,Beijing,Tianjin,1\n"


def test_refunds_cancel_their_sales_and_repeats_count_once(desk):
    desk.write(
        "tickets.csv",
        """
        passenger,ticket_id,departure,from_station,to_station,status
        a,,2019-01-01 08:10,A,B,valid
        a,,2019-01-01 08:10,A,B,refunded
        b,,2019-01-02 08:10,A,B,valid
        b,,2019-01-02 08:10,A,B,refunded
        b,,2019-01-02 08:10,A,B,valid
        c,T1,2019-01-03 08:10,A,B,valid
        c,T1,2019-01-01 11:00,A,B,refunded
        d,T2,2019-01-04 08:10,A,B,refunded
        d,T3,2019-01-04 08:10,A,B,valid
        e,,2019-01-05 08:10,A,B,valid
        e,,2019-01-05 08:10,A,B,valid
        f,T4,2019-01-06 08:10,A,B,valid
        f,T5,2019-01-06 08:10,A,B,valid
        """,
    )
    desk.write("job.yaml", "inputs: {tickets: tickets.csv}")
    desk.run()
    assert desk.lines("city_od", "date", "trips") == [
        "2019-01-02,1",
        "2019-01-04,1",
        "2019-01-05,1",
        "2019-01-06,2",
    ]
    assert desk.lines("accounting", "read", "used", "ignored", "rejected") == ["13,5,8,0"]
    assert desk.lines("accounting_reasons", "reason", "rows") == ["refunded,7", "repeated,1"]


def test_a_station_in_two_cities_is_refused(railway):
    railway.write("stations.csv", "station,city\nNanjing,Nanjing\nNanjing,Wuxi\n")
    assert "Nanjing in both Nanjing and Wuxi" in railway.refused()


def test_labels_of_people_without_tickets_count_as_ignored(railway):
    railway.write("labels.csv", "passenger,city\nann,Beijing\ncy,Wuhan\n")
    railway.run("inputs.residence_labels=labels.csv", only="residence")
    assert "residence_labels,2,1,1" in railway.lines("accounting", "input", "read", "used", "ignored")


def test_a_holiday_crowd_is_no_doubled_day(desk):
    crowds = {"2019-04-04": 90, "2019-04-15": 90}  # the eve of Qingming, and an ordinary Monday
    days = [f"2019-04-{day:02}" for day in range(1, 23)]
    rows = [f"p{n},{day} 08:10,A,B\n" for day in days for n in range(crowds.get(day, 30))]
    desk.write("tickets.csv", "passenger,departure,from_station,to_station\n" + "".join(rows))
    desk.write("job.yaml", "calendar: CN\ninputs: {tickets: tickets.csv}")
    desk.run(only="data_quality")
    assert desk.lines("data_quality", "check", "date") == ["doubled_day,2019-04-15"]


def test_two_ids_with_one_hash_are_two_people(desk):
    desk.write(
        "tickets.csv",
        """
        passenger,departure,from_station,to_station
        passenger269459,2019-03-01 08:00:00,A,B
        0msRvB98,2019-03-02 08:00:00,C,D
        passenger269459,2019-03-03 08:00:00,B,A
        0msRvB98,2019-03-04 08:00:00,D,C
        """,
    )
    desk.write("job.yaml", "inputs: {tickets: tickets.csv}")
    desk.run(only="rings")
    assert desk.lines("residence", "passenger", "city") == ["0msRvB98,C", "passenger269459,A"]
    assert desk.lines("rings", "passenger", "signature") == ["0msRvB98,ABA", "passenger269459,ABA"]


@pytest.mark.parametrize(("date", "with_forest"), [("1970-01-01", False), ("2019-12-20", True)])
def test_a_stray_date_changes_nobody_elses_home(desk, date, with_forest):
    desk.fareflow("generate", "rail", ".", "--people", 1500, "--days", 120)
    desk.write("job.yaml", "inputs: {tickets: tickets.csv, rail_stations: rail_stations.csv}")
    desk.run(
        "inputs.residence_labels=residence_labels.csv",
        "residence.standard_errors=-9",
        "output=forest",
        only="residence",
    )
    settings = ["residence.model=forest"] if with_forest else []
    desk.run(*settings, only="residence")
    homes = desk.lines("residence", "passenger", "year", "city", "confidence")
    first = (desk.folder / "tickets.csv").read_text().splitlines()[1].split(",")
    with (desk.folder / "tickets.csv").open("a") as file:
        file.write(",".join(["zzz", date, "", *first[3:]]) + "\n")
    desk.run(*settings, only="residence")
    assert desk.lines("residence", "passenger", "year", "city", "confidence")[:-1] == homes


def test_a_refund_cancels_a_repeated_sale_and_a_reversed_fare_is_one(desk):
    desk.write(
        "tickets.csv",
        """
        passenger,departure,from_station,to_station,ticket_id,status,fare
        twice,2019-03-04 08:00,A,B,T1,valid,50
        twice,2019-03-04 08:00,A,B,T1,valid,50
        twice,2019-03-04 08:00,A,B,,refunded,50
        reversed,2019-03-04 08:00,A,B,T2,,50
        reversed,2019-03-04 08:00,A,B,T2,,-50
        anew,2019-03-04 08:00,A,B,T3,,50
        anew,2019-03-04 08:00,A,B,T4,,-50
        debited,2019-03-04 08:00,A,B,,,-50
        """,
    )
    desk.write("job.yaml", "inputs: {tickets: tickets.csv}")
    assert "each station counts as a city" in desk.run()
    assert desk.lines("rings", "passenger") == ["debited"]
    assert desk.lines("accounting_reasons", "reason", "rows") == ["refunded,6", "repeated,1"]


def test_doubtful_facts_are_left_unknown_and_a_city_is_known_by_another_spelling(railway):
    railway.write("tickets.csv", TICKETS.replace("2019-06-03 21:00:00", "2099-12-31 00:00:00"))
    railway.write("people.csv", "passenger,native_city,birth_year\nann,BEIJING市,1985\nann,,1960\n")
    railway.run("inputs.passengers=people.csv")
    assert railway.lines("passenger_facts", "native_city", "birth_year") == ["Beijing,"]
    assert "bo,2019-06-03 19:00:00" in railway.lines("rings", "passenger", "end")
    assert "tickets,1" in railway.lines("accounting", "input", "repaired")


def test_the_log_names_no_unknown_station(railway):
    railway.write("tickets.csv", TICKETS.replace("Tianjin", "110101199003071234"))
    assert "110101199003071234" not in railway.run()


def test_an_export_by_dates_keeps_the_gaps_of_rings(railway):
    railway.run()
    export = railway.fareflow("export", "results", "ring_legs", "--from", "2019-09-01", "--columns", "kind")
    assert export.stdout.split() == ["kind", "ticket", "gap", "ticket"]


def test_explain_tells_the_stored_rings_where_dates_tie_at_the_periods_end(desk):
    rides = ["06-01,A,B", "06-02,B,A", "06-29,A,B", "07-01,B,A", "07-01,A,C", "07-03,C,A"]
    desk.write(
        "tickets.csv",
        "passenger,departure,from_station,to_station\n" + "".join(f"p,2019-{r}\n" for r in rides),
    )
    desk.write("job.yaml", "period: {to: 2019-06-30}\ninputs: {tickets: tickets.csv}")
    desk.run()
    story = desk.fareflow("explain", "results", "p").stdout
    assert story.count("round_trip ABA") == 3 and "gap" not in story


def test_no_export_or_report_replaces_an_input(railway):
    railway.run()
    for command in (
        ["export", "results", "rings", "-o", "tickets.csv"],
        ["report", "results", "-o", "./job.yaml"],
    ):
        assert "is an input of the run" in railway.fareflow(*command, status=2).stderr
    assert "ann" in (railway.folder / "tickets.csv").read_text()


def test_labels_train_nothing_beside_a_saved_model(desk):
    desk.fareflow("generate", "rail", ".", "--people", 400)
    labels = "inputs.residence_labels=residence_labels.csv"
    desk.run(labels, "output=trained", only="residence")
    assert "since residence.model is set: residence_forest" in desk.run(labels, "residence.model=trained")
    assert "residence_validation" not in desk.tables()


@pytest.mark.parametrize(
    ("setting", "message"),
    [("scratch=nowhere", "there is no folder nowhere"), ("period.from=2020-01-01", "run from 2019-03-04 to")],
)
def test_a_setting_that_cannot_serve_is_refused(railway, setting, message):
    assert message in railway.refused(setting)
