"""`fareflow compare`, on runs whose differences can be worked out by hand."""

import re


def sections(text):
    """Each block's lines, with single spaces, by the start of its title."""
    blocks = [[" ".join(line.split()) for line in block.splitlines()] for block in text.split("\n\n")]
    return {re.split(r" \(|:", block[0])[0]: block for block in blocks}


def run_counts(desk, name, rows, *settings):
    desk.write(f"{name}.csv", "date,origin,destination,trips\n" + "\n".join(rows))
    desk.write("job.yaml", "{}")
    desk.run(f"inputs.od_counts={name}.csv", f"output={name}", *settings, only="od")


def test_weeks_of_other_lengths_and_stations_compare_by_the_day(desk):
    before = ["2024-03-04,A,B,1000", "2024-03-05,A,B,3000", "2024-03-04,B,A,400", "2024-03-05,A,关闭,100"]
    # A stray trip of the night before makes no day of its own.
    after = ["2024-03-10,B,A,2", "2024-03-11,A,B,1500", "2024-03-11,B,A,198", "2024-03-11,新,A,70"]
    run_counts(desk, "one", before, "seed=1")
    run_counts(desk, "two", after, "max_rejected=0.1")
    found = sections(desk.fareflow("compare", "one", "two").stdout)
    assert found["before"] == [
        "before: one, 2024-03-04 to 2024-03-05: 2 days, 2 of them Monday to Friday",
        "after: two, 2024-03-10 to 2024-03-11: 2 days, 1 of them Monday to Friday",
    ]
    assert found["Settings and inputs"][1:] == [
        "inputs.od_counts: one.csv → two.csv",
        "max_rejected: 0.05 (default) → 0.1",
    ]
    assert found["Trips by pair of stations"] == [
        "Trips by pair of stations (od): means a day, over 2 and 1 days",
        "before after change %",
        "2,000 1,500 -500 -25.0 A → B",
        "0 70 +70 new 新 → A",
        "50 0 -50 -100.0 A → 关闭",
        "2,250 1,770 -480 -21.3 all",
    ]
    fewer = sections(desk.fareflow("compare", "one", "two", "--top", 1).stdout)
    assert fewer["Trips by station of origin"][2:] == [
        "2,050 1,500 -550 -26.8 A",
        "2,250 1,700 -550 -24.4 those in both runs",
        "2,250 1,770 -480 -21.3 all",
        "only after: 新",
    ]
    assert desk.fareflow("compare", "one", "one").stdout.endswith("All tables are the same.\n")
    assert "holds no results" in desk.fareflow("compare", "one", "three", status=2).stderr


def test_a_closed_section_shows_in_loads_and_times(desk):
    desk.write(
        "network.csv",
        """
        line,sequence,station,run_seconds
        1,1,A,
        1,2,B,100
        1,3,C,100
        2,1,A,
        2,2,D,900
        2,3,C,900
        """,
    )
    desk.write("counts.csv", "date,origin,destination,trips\n2024-03-04,A,C,60\n")
    desk.write("job.yaml", "inputs: {od_counts: counts.csv, network: network.csv}")
    desk.run()
    desk.run("output=closed", "network.closed=[B|C]")
    found = sections(desk.fareflow("compare", "results", "closed").stdout)
    assert found["Settings and inputs"][1:] == ["network.closed: (not set) → B|C"]
    assert "Trips by pair of stations" not in found
    assert found["Passengers by section"][2:6] == [
        "60 0 -60 -100.0 1: A → B",
        "60 0 -60 -100.0 1: B → C",
        "0 60 +60 new 2: A → D",
        "0 60 +60 new 2: D → C",
    ]
    assert any(" +1,600" in line and line.endswith("A → C") for line in found["Mean seconds of a journey"])


def test_years_compare_without_ids_or_small_groups(desk):
    for year, homes in ((2018, {"X": 12, "Y": 3}), (2019, {"X": 20, "Y": 4})):
        rows = [
            f"person-{home}{i},{year}-{month}-0{day} 08:00,{a},{b}"
            for home, people in homes.items()
            for i in range(people)
            for month in ("03", "09")
            for day, a, b in ((1, home, "Z"), (2, "Z", home))
        ]
        desk.write(f"{year}.csv", "\n".join(["passenger,departure,from_station,to_station", *rows]))
        desk.write("job.yaml", f"{{output: '{year}', inputs: {{tickets: {year}.csv}}}}")
        desk.run()
    text = desk.fareflow("compare", 2018, 2019).stdout
    assert "person-" not in text
    assert sections(text)["Residents by city"][2:] == ["12 20 +8 +66.7 X", "15 24 +9 +60.0 all"]
    assert sections(text)["Rings by shape"][2:] == ["30 48 +18 +60.0 round_trip"]
