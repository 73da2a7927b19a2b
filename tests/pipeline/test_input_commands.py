"""`fareflow init` and `fareflow check`."""

import re

CARDS = [f"SECRET{number:02}" for number in range(24)]


def write_export(desk):
    """Metro and bus rows under an operator's own headers, where a bus's station is its route."""
    lines = ["close_date,card_no,deal_date,deal_type,equ_no,station,car_no"]
    for card in CARDS:
        lines.append(f"2018-09-01 00:00:00,{card},2018-09-01 08:00:00,地铁入站,2630271,坂田,IGT-1")
        lines.append(f"2018-09-01 00:00:00,{card},2018-09-01 08:20:00,地铁出站,2630351,太安,OGT-1")
        lines.append(f"2018-09-01 00:00:00,{card},2018-09-01 09:00:00,巴士,2270001,M433,粤B1")
    desk.write("export: 1.csv", "\n".join(lines))


def test_init_writes_a_job_that_runs(desk):
    write_export(desk)
    desk.write("notes.csv", "topic,remark\nrain,heavy\n")
    done = desk.fareflow("init", "export: 1.csv", "notes.csv")
    assert "notes.csv looks like none of the inputs" in done.stderr
    assert "the job runs as it is" in done.stderr
    assert "SECRET" not in done.stdout + done.stderr
    desk.write("jobs/job.yaml", done.stdout)
    desk.run(job="jobs/job.yaml", only="trips")
    trips = desk.lines("trips", "mode", "entry_station", "exit_station", results="jobs/results")
    assert trips == ["bus,,"] * 24 + ["metro,坂田,太安"] * 24


def test_init_reads_a_file_without_a_header_in_its_encoding(desk):
    rows = (f"{n // 2},2018-03-31 08:{n:02}:00,{'东南西北中'[n % 5]}站,{n % 2 * 4.0}\n" for n in range(20))
    desk.write("taps.txt", "".join(rows).encode("gbk"))
    assert "--encoding" in desk.fareflow("init", "taps.txt", status=2).stderr
    desk.write("job.yaml", desk.fareflow("init", "taps.txt", "--encoding", "gbk").stdout)
    desk.run(only="trips")
    assert desk.lines("trips", "card", "entry_station", "exit_station")[:2] == ["0,东站,南站", "1,西站,北站"]


def test_init_names_the_line_to_edit(desk):
    desk.write("taps.csv", "card,date,time,flag\nA,2019/1/5,7:03,21\nA,2019/1/5,7:30,22\n")
    done = desk.fareflow("init", "taps.csv")
    (line,) = re.findall(r"edit line (\d+): put each of these in its list: \[21, 22\]", done.stderr)
    lines = done.stdout.splitlines()
    lines[int(line) - 1] = "      action: {entry: 21, exit: 22}"
    desk.write("job.yaml", "\n".join(lines))
    desk.run(only="trips")
    assert desk.lines("trips", "entry_time", "exit_time") == ["2019-01-05 07:03:00,2019-01-05 07:30:00"]


def test_init_does_not_drop_a_status_whose_words_it_lacks(desk):
    rows = "".join(f"p,2019-01-0{day} 08:00,A,B,{word}\n" for day, word in [(5, "used"), (6, "void")])
    desk.write("tickets.csv", "passenger,departure,from_station,to_station,status\n" + rows)
    done = desk.fareflow("init", "tickets.csv")
    assert "put each of these in its list: [used, void]" in done.stderr and "runs as it is" not in done.stderr
    desk.write("job.yaml", done.stdout.replace("valid: [], refunded: []", "valid: [used], refunded: [void]"))
    desk.run(only="city_od")
    assert desk.lines("city_od", "date") == ["2019-01-05"]


def test_check_shows_the_reading_and_the_plan_but_no_id(desk):
    write_export(desk)
    columns = "{card: card_no, time: deal_date, action: deal_type, line: card_no}"
    desk.write("job.yaml", "inputs: {taps: {path: export*, columns: " + columns + "}}")
    before = sorted(desk.folder.iterdir())
    report = desk.fareflow("check", "job.yaml").stdout
    assert "from 'deal_date': 2018-09-01 08:00:00 to 2018-09-01 09:00:00" in report
    assert "entry (24), exit (24), board (24)" in report
    assert "not used: 'car_no', 'close_date', 'equ_no'" in report
    assert re.search(r"to run: .*trips", report)
    assert re.search(r"skipped for lack of tickets.*rings", report)
    assert "SECRET" not in report
    assert sorted(desk.folder.iterdir()) == before


def test_check_refuses_what_run_refuses(desk):
    desk.write("taps.csv", "card,time,action\nA,01/02/2098,entry\n")
    desk.write("job.yaml", "inputs:\r\u00a0 taps:\u00a0{path: taps.csv, date_order: dmy}\r")
    desk.write("trips.csv", "card,entry_time,entry_station,exit_station\nA,2098-02-01 08:00,X,Y\n")
    desk.write("busy/notes.txt", "mine")
    for setting, message in [
        ("inputs.taps.date_order=auto", "taps.csv line 2: day and month could be either way round"),
        ("inputs.taps.columns.action=card", "1 of 1 rows were rejected"),
        ("inputs.taps.encodng=gbk", "the nearest known one is 'encoding'"),
        ("inputs.taps.path=lost.csv", "there is no file lost.csv"),
        ("calendar=CN", "no holidays for 2098"),
        ("inputs.trips=trips.csv", "some files of taps or trips have times and others dates alone"),
        ("output=busy", "holds notes.txt"),
    ]:
        assert message in desk.fareflow("check", "job.yaml", "--set", setting, status=2).stderr


def test_init_knows_every_generated_file(desk):
    for kind in "bus", "metro":
        desk.fareflow("generate", kind, kind, "--people", 50, "--days", 2)
    for path, name in ("bus/roads.csv", "roads"), ("metro/observed_routes.csv", "observed_routes"):
        assert f"\n  {name}:\n" in desk.fareflow("init", path).stdout
