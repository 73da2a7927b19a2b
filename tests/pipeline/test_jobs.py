"""The job file, the plan, and the reuse of results."""

import pytest

TICKETS = """
    passenger,departure,from_station,to_station
    a,2019-03-04 08:10:00,A,B
    a,2019-03-05 08:10:00,B,A
"""


@pytest.fixture
def job(desk):
    desk.write("tickets.csv", TICKETS)
    desk.write("job.yaml", "inputs:\n  tickets: tickets.csv\n")
    return desk


def stages(log, fate):
    lines = [line.split(": ")[1] for line in log.splitlines() if line.startswith(fate)]
    return {stage for line in lines for stage in line.split(", ")}


def test_it_says_what_it_skips_and_why(job):
    assert "trips" in stages(job.run(), "skipped for lack of taps or trips")
    assert "stage od cannot run: the job lacks taps or trips or od_counts" in job.refused(only="od")
    assert "the nearest is 'rings'" in job.refused(only="ring")


def test_only_what_is_stale_runs_again(job):
    job.run(only="rings")
    assert "chains" not in job.tables()
    assert {"residence", "rings"} <= stages(job.run(), "still valid")
    whole = job.tables()

    assert "reading" not in job.run("memory_per_rank=1GiB", ranks=2)
    assert job.tables() == whole

    log = job.run("rings.method=plain")
    assert {"rings", "chains"} <= stages(log, "to run")
    assert {"residence", "city_od"} <= stages(log, "still valid")

    job.write("tickets.csv", TICKETS.replace("B", "C"))
    job.run(only="city_od")
    assert job.lines("city_od", "origin", "destination") == ["A,C", "C,A"]
    assert "rings" not in job.tables()


def test_paths_are_relative_to_the_job_file(job):
    job.write("jobs [2019]/job.yaml", "output: out\ninputs: {tickets: ../tick*.csv}")
    job.run(job="jobs [2019]/job.yaml", only="city_od")
    assert job.tables("jobs [2019]/out")["city_od"][0] == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("calender: CN", "job.yaml line 3: unknown key 'calender'; the nearest known one is 'calendar'"),
        ("rings: {methd: plain}", "unknown key 'rings.methd'; the nearest known one is 'method'"),
        ("rings: {method: best}", "rings.method must be one of residence, plain, not 'best'"),
        ("memory_per_rank: lots", "memory_per_rank must be a size"),
        ("seed: 1\nseed: 2", "seed is given twice"),
        ("  taps: nowhere.csv", "inputs.taps: there is no file nowhere.csv"),
        ("period: {from: 2019-02-01, to: 2019-01-01}", "period.from lies after period.to"),
        ("calendar: FR", "there is no calendar 'FR'"),
        ("seed: [1", "this is not YAML"),
    ],
)
def test_a_bad_setting_is_named_and_leaves_no_folder(job, text, message):
    job.write("job.yaml", "inputs:\n  tickets: tickets.csv\n" + text)
    assert message in job.refused()
    assert not (job.folder / "results").exists()


def test_a_year_that_the_built_in_calendar_lacks_must_be_added(job):
    job.write("tickets.csv", TICKETS.replace("2019", "2099"))
    assert "calendar: [CN, holidays-2099.csv]" in job.refused("calendar=CN")
    job.write("holidays-2099.csv", "date,kind\n2099-01-01,holiday\n")
    job.run("calendar=[CN, holidays-2099.csv]")


def test_tasks_that_srun_started_apart_are_refused(job):
    step = {"SLURM_JOBID": "1", "SLURM_NODELIST": "n1", "SLURM_STEP_ID": "0", "SLURM_STEP_NUM_TASKS": "4"}
    assert "--mpi=pmix" in job.refused(env=step)


def test_timings_cover_every_rank_and_a_log_has_no_bar(job):
    assert "\r" not in job.run(ranks=2)
    rows = [line.split(",") for line in (job.folder / "results/timings.csv").read_text().splitlines()]
    assert rows[0] == ["stage", "activity", "rank", "seconds", "peak_mib"]
    assert [row[2] for row in rows if row[:2] == ["rings", "compute"] and int(row[4]) > 0] == ["0", "1"]
