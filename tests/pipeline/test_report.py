"""What report.html holds, and what it must not. test_report_page.py opens it."""

import json
import re
from pathlib import Path

import pytest

PAGE = Path(__file__).parents[2] / "src/output/report/page"


def embedded(path):
    return json.loads(re.search(r'id="data">(.*?)</script>', path.read_text(), re.DOTALL)[1])


def shown(desk, table, *columns, results="results"):
    """The rows that the page holds, as tuples of these columns."""
    held = embedded(desk.folder / results / "report.html")["tables"][table]["columns"]
    decoded = [
        [
            held[name]["names"][str(value)] if "names" in held[name] else value
            for value in held[name]["values"]
        ]
        for name in columns
    ]
    return list(zip(*decoded, strict=True))


@pytest.fixture
def railway(desk):
    """Ten people of Aton visit Bton, nine of Smallville visit Aton, and one commutes for 20 days."""
    visits = [(f"person{n}", "Aton", "Bton", 4) for n in range(10)]
    visits += [(f"person{n}", "Smallville", "Aton", 4) for n in range(10, 19)]
    visits += [("commuter", "Hermitage", "Mill", day) for day in range(1, 21)]
    rows = [
        f"{who},2019-03-{day:02} 08:00,{home},{away}\n{who},2019-03-{day:02} 18:00,{away},{home}\n"
        for who, home, away, day in visits
    ]
    desk.write("tickets.csv", "passenger,departure,from_station,to_station\n" + "".join(rows))
    desk.write("job.yaml", "inputs: {tickets: tickets.csv}")
    return desk


def test_groups_are_hidden_by_their_people_and_not_by_their_tickets(railway):
    railway.run(ranks=2)
    assert shown(railway, "report_flows", "city", "other_city", "tickets") == [("Aton", "Bton", 20)]
    assert shown(railway, "report_residents", "city", "residents") == [("Aton", 10)]
    assert shown(railway, "report_shapes", "topology", "rings", "passengers") == [("round_trip", 39, 20)]
    data = json.dumps(embedded(railway.folder / "results/report.html"))
    assert not re.search(r"person\d|\"commuter\"|Smallville|Hermitage|Mill", data)
    assert embedded(railway.folder / "results/report.html")["tables"]["report_residents"]["rest"] == 10
    assert "Hermitage,Mill,40,1" in railway.csv("report_flows")


def test_the_jobs_settings_change_the_report_and_recompute_nothing(railway):
    railway.run()
    log = railway.run("report.min_people=9", "report.language=zh", "report.title=三月")
    assert "to run" not in log
    assert shown(railway, "report_residents", "city") == [("Aton",), ("Smallville",)]
    data = embedded(railway.folder / "results/report.html")
    assert data["tables"]["report_residents"]["rest"] == 0  # or it would tell of the one who is hidden
    assert (data["language"], data["title"]) == ("zh", "三月")
    assert "one of en, zh" in railway.refused("report.language=fr")
    assert "'language'" in railway.refused("report.langage=zh")


def test_only_brings_the_sums_of_its_stages_along(railway):
    railway.run(only="residence")
    assert {name for name in railway.tables() if name.startswith("report_")} == {
        "report_flows",
        "report_residents",
    }
    assert shown(railway, "report_residents", "city") == [("Aton",)]


def test_the_command_writes_the_same_page_again_or_another(railway):
    railway.run()
    report = railway.folder / "results/report.html"
    first = report.read_bytes()
    report.unlink()
    railway.fareflow("report", "results")
    assert report.read_bytes() == first
    assert b"Apache License" in first

    railway.fareflow("report", "results", "--language", "zh", "-o", "zh.html")
    assert embedded(railway.folder / "zh.html") == embedded(report) | {"language": "zh"}
    assert "holds no results" in railway.fareflow("report", "nowhere", status=2).stderr
    assert "results folder" in railway.fareflow("report", "results", "-o", "results/x.html", status=2).stderr


def test_a_report_that_cannot_be_written_loses_no_result(railway):
    railway.run(only="residence")
    small_files = ["bash", "-c", 'trap "" XFSZ; ulimit -f 1000; exec "$@"', "bash"]
    assert "The results are stored" in railway.run(status=1, prefix=small_files)
    assert len(railway.rows("rings")) == 39
    assert not (railway.folder / "results/report.html").exists()


def test_a_pair_of_stations_is_hidden_by_its_cards(desk):
    rides = [(f"card{n}", 1 + n, 8, "A", "B") for n in range(10)]
    rides += [("courier", 1, hour, "Depot", "Shop") for hour in range(6, 18)]
    rows = [f"{card},2019-03-{day:02} {hour}:00,{start},{end}\n" for card, day, hour, start, end in rides]
    desk.write("trips.csv", "card,entry_time,entry_station,exit_station\n" + "".join(rows))
    desk.write("job.yaml", "inputs: {trips: trips.csv}")
    desk.run()
    assert shown(desk, "report_od", "origin", "destination", "trips") == [("A", "B", 10)]
    data = json.dumps(embedded(desk.folder / "results/report.html"))
    assert not re.search(r"card\d|courier|Depot|Shop", data)


def test_counts_are_hidden_by_their_busiest_day_and_averaged_by_kind_of_day(desk):
    # 1 March 2019 was a Friday.
    rows = [f"2019-03-0{day},08:00,A,B,{trips}\n" for day, trips in [(1, 30), (2, 12), (3, 10), (4, 50)]]
    rows += [f"2019-03-0{day},08:00,B,C,9\n" for day in range(1, 5)]
    desk.write("od.csv", "date,time,origin,destination,trips\n" + "".join(rows))
    desk.write("network.csv", "line,station\nRed,A\nRed,B\nRed,C\n")
    desk.write("job.yaml", "inputs: {od_counts: od.csv, network: network.csv}")
    desk.run(ranks=2)
    assert shown(desk, "report_od", "origin", "destination", "trips") == [("A", "B", 102)]
    entries = shown(desk, "report_stations", "gate", "station", "days", "start", "passengers")
    assert [row[1:] for row in entries if row[0] == "entries"] == [
        ("A", "workday", 8 * 3600, 40),
        ("A", "workday", None, 40),
        ("A", "day_off", 8 * 3600, 11),
        ("A", "day_off", None, 11),
    ]
    sections = shown(desk, "sections", "from_station", "to_station")
    loads = shown(desk, "report_sections", "section", "days", "start", "passengers")
    assert [(sections[section], days, riders) for section, days, start, riders in loads if start is None] == [
        (("A", "B"), "workday", 36),  # without the few who get there after 09:00, and are hidden
        (("A", "B"), "day_off", 10),
    ]


@pytest.mark.parametrize(("at_night", "totals"), [([3], (40, 36)), ([3, 4], (40, 47)), ([6, 5], (51, 51))])
def test_a_whole_day_does_not_give_its_hidden_periods_away(desk, at_night, totals):
    """Four of the morning's riders reach the section after 09:00."""
    rows = [f"2019-03-01,{hour}:00,A,B,{trips}\n" for hour, trips in [(8, 40), *enumerate(at_night, 21)]]
    desk.write("od.csv", "date,time,origin,destination,trips\n" + "".join(rows))
    desk.write("network.csv", "line,station\nRed,A\nRed,B\n")
    desk.write("job.yaml", "inputs: {od_counts: od.csv, network: network.csv}")
    desk.run()
    for table, total in zip(["report_stations", "report_sections"], totals, strict=True):
        whole_days = {riders for start, riders in shown(desk, table, "start", "passengers") if start is None}
        assert whole_days == {total}


def test_commuters_are_summed_in_squares_until_few_are_hidden(desk):
    """Two stations 700 m apart have 13 residents between them, and a far one has one."""
    desk.write(
        "stations.csv",
        "station,lat,lon\nNorth,0.003,0\nSouth,-0.003,0\nFarm,1,1\nOffice,0.18,0\n",
    )
    rows = [
        f"c{card},2019-03-0{day} {hour}:00,{start},{end},2019-03-0{day} {hour}:40\n"
        for card, home in enumerate(["North"] * 7 + ["South"] * 6 + ["Farm"])
        for day in range(4, 9)
        for hour, start, end in [(8, home, "Office"), (18, "Office", home)]
    ]
    desk.write("trips.csv", "card,entry_time,entry_station,exit_station,exit_time\n" + "".join(rows))
    desk.write("job.yaml", "inputs: {trips: trips.csv, stations: stations.csv}")
    desk.run(only="commuters", ranks=2)
    assert shown(desk, "home_areas", "station", "lat", "metres", "commuters") == [("North", 0, 1000, 13)]
    assert shown(desk, "work_areas", "station", "metres", "commuters") == [("Office", 500, 14)]


def test_the_largest_flows_of_many_cities_are_kept(desk):
    """More cities than a dense grid takes, and more pairs than twice the page's 10,000."""
    pairs = [(a, b) for a in range(700) for b in range(a + 1, min(a + 32, 700))]
    rows = [f"p{a},2019-03-01 08:{b - a:02},c{a},c{b}\n" for a, b in pairs]
    rows += [f"again,2019-03-0{day} 08:00,c699,c698\n" for day in (2, 3)]
    desk.write("tickets.csv", "passenger,departure,from_station,to_station\n" + "".join(rows))
    desk.write("job.yaml", "inputs: {tickets: tickets.csv}\nreport: {min_people: 1}")
    desk.run(only="tickets", ranks=2)
    flows = shown(desk, "report_flows", "city", "other_city", "tickets", "passengers")
    assert len(set(flows)) == 10_000 and ("c698", "c699", 3, 2) in flows
    table = embedded(desk.folder / "results/report.html")["tables"]["report_flows"]
    assert table["leftOut"] == len(pairs) - 10_000


def test_many_ranks_are_joined_in_groups(railway):
    railway.run(only="tickets")
    rows = [f"rings,compute,{rank},{rank % 16},{100 + rank}\n" for rank in range(1000)]
    railway.write("results/timings.csv", "stage,activity,rank,seconds,peak_mib\n" + "".join(rows))
    railway.fareflow("report", "results")
    groups = shown(railway, "timings", "rank", "ranks", "seconds", "peak_mib")
    assert (len(groups), groups[0], groups[-1]) == (63, (0, 16, 7.5, 115), (992, 8, 3.5, 1099))


def test_both_languages_have_the_same_words():
    english, chinese = (json.loads((PAGE / f"words/{name}.json").read_text()) for name in ("en", "zh"))
    assert list(english) == list(chinese)
    for key, text in english.items():
        assert set(re.findall(r"\{(\w+)}", text)) == set(re.findall(r"\{(\w+)}", chinese[key])), key
    said = {key for path in PAGE.rglob("*.js") for key in re.findall(r'say\(\s*"([^"]+)"', path.read_text())}
    assert len(said) > 50 and said <= set(english)


def test_one_person_in_many_hidden_rows_is_not_many_people(desk):
    months = range(1, 13)
    rides = [f"one,2019-{m:02}-0{day} 08:00,{way}\n" for m in months for day, way in ((4, "A,B"), (5, "B,A"))]
    desk.write("tickets.csv", "passenger,departure,from_station,to_station\n" + "".join(rides))
    desk.write("job.yaml", "inputs: {tickets: tickets.csv}")
    desk.run()
    purposes = embedded(desk.folder / "results/report.html")["tables"]["report_purposes"]
    assert (purposes["hidden"], purposes["rest"]) == (12, 0)


def test_the_page_tells_no_folder_of_its_makers(railway):
    railway.run(f"inputs.tickets=['{railway.folder}/tickets.csv']")
    assert embedded(railway.folder / "results/report.html")["job"] == "inputs.tickets: …/tickets.csv"
