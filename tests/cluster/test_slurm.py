"""Every script in slurm/, under sbatch on two nodes."""

import csv
import re
from pathlib import Path

import local_slurm
import pytest
from local_slurm import wait_for

pytestmark = [pytest.mark.long, pytest.mark.skipif(not local_slurm.installed(), reason=local_slurm.NEEDS)]

ROOT = Path(__file__).parents[2]
BOTH_NODES = "--nodes=2", "--ntasks-per-node=2"


@pytest.fixture(scope="module")
def slurm():
    with local_slurm.running() as cluster:
        assert "pmix" in cluster("bash", "-c", "srun --mpi=list 2>&1"), local_slurm.NEEDS
        yield cluster


def log_of(desk, job):
    path = desk.folder / f"slurm-{job}.out"
    return path.read_text() if path.exists() else ""


def submit(slurm, desk, *arguments):
    return slurm("sbatch", "--parsable", *BOTH_NODES, *arguments, cwd=desk.folder)


def test_a_run_stops_on_the_early_signal_is_requeued_and_ends_with_the_same_tables(slurm, desk):
    desk.fareflow("generate", "rail", ".", "--people", 60_000)
    desk.run("output=alone", only="chains,city_od")
    plain = (desk.folder / "job.yaml").read_text() + "read_bytes: 20000\n"
    desk.write("job.yaml", plain + "exchange_bytes: 1\n")  # so slow that the signal is sure to come first
    job = submit(slurm, desk, ROOT / "slurm/run.sbatch", "job.yaml", "--only", "chains,city_od")
    wait_for("the start", lambda: re.search(r"rail_stations: \d+ rows", log_of(desk, job)))
    desk.write("job.yaml", plain)

    # With under five minutes left, Slurm sends the signal when it next looks, within half a minute.
    slurm("scontrol", "update", f"job={job}", "TimeLimit=4")
    wait_for(
        "the requeue", lambda: slurm.job(job).items() >= {"JobState": "PENDING", "Restarts": "1"}.items()
    )
    assert "stopped by a signal" in log_of(desk, job)
    assert not (desk.folder / "results/manifest.json").exists()

    # It would wait two minutes. A node refuses the job in the second in which it has ended it.
    slurm("scontrol", "update", f"job={job}", "TimeLimit=60", "StartTime=now+5")
    assert slurm.finish(job) == "COMPLETED", log_of(desk, job)
    assert "tickets: going on after" in log_of(desk, job)
    assert "on 4 ranks" in log_of(desk, job)
    assert desk.tables() == desk.tables("alone")


def test_bad_input_fails_and_is_not_requeued(slurm, desk):
    desk.write("job.yaml", "inputs: {tickets: lost.csv}")
    job = submit(slurm, desk, ROOT / "slurm/run.sbatch", "job.yaml")
    assert slurm.finish(job) == "FAILED"
    assert (slurm.job(job)["ExitCode"], slurm.job(job)["Restarts"]) == ("2:0", "0")
    assert log_of(desk, job).count("there is no file") == 1


def test_tasks_that_do_not_know_of_each_other_are_refused(slurm, desk):
    desk.fareflow("generate", "rail", ".", "--people", 100)
    job = submit(slurm, desk, "--wrap", "srun --mpi=none fareflow run job.yaml")
    assert slurm.finish(job) == "FAILED"
    assert "srun --mpi=pmix" in log_of(desk, job)
    assert not (desk.folder / "results").exists()


def test_years_follow_each_other_and_a_failed_one_cancels_the_rest(slurm, desk):
    desk.fareflow("generate", "rail", ".", "--people", 1000, "--days", 730)
    header, *rows = (desk.folder / "tickets.csv").read_text().splitlines(keepends=True)
    departure = header.split(",").index("departure")
    year_of = {row: int(row.split(",")[departure][:4]) for row in rows}
    first = min(year_of.values())
    for year in first, first + 1:
        desk.write(f"{year}.csv", header + "".join(row for row in rows if year_of[row] == year))

    command = ROOT / "slurm/years", first, first + 3, *BOTH_NODES, "--", "job.yaml"
    queued = slurm(*command, "--set", "inputs.tickets={year}.csv", cwd=desk.folder)
    jobs = [line.split()[1] for line in queued.splitlines()]
    assert [slurm.finish(job) for job in jobs] == ["COMPLETED", "COMPLETED", "FAILED", "CANCELLED"]

    period = f"period.from={first + 1}-01-01", f"period.to={first + 1}-12-31"
    desk.run(f"inputs.tickets={first + 1}.csv", f"previous=results-{first}", *period)
    assert "moves" in desk.tables()
    assert desk.tables() == desk.tables(f"results-{first + 1}")


@pytest.mark.parametrize("sweep", ["strong", "weak"])
def test_a_sweep_gives_its_table_and_plot(slurm, desk, sweep):
    options = "--sbatch", " ".join(["--parsable", *BOTH_NODES]), sweep, "--people", 2000, "--only", "chains"
    job = slurm(ROOT / "tools/scaling", *options, cwd=desk.folder)
    assert slurm.finish(job) == "COMPLETED", log_of(desk, job)
    assert "--nodes=2 --ntasks=4" in log_of(desk, job)
    with (desk.folder / f"scaling/{sweep}.csv").open() as table:
        assert [row["ranks"] for row in csv.DictReader(table)] == ["1", "2", "4"]
    assert (desk.folder / f"scaling/{sweep}.png").read_bytes().startswith(b"\x89PNG")
