"""The manual's commands run, its Python works, and its links lead somewhere."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# These take minutes, or need a cluster or outside data. Their scripts must exist, and other tests run them.
NOT_RUN = re.compile(
    r"tools/(?!env )|\b(cmake|sbatch|srun|tar|fareflow demo)\b|slurm/|fareflow-install|^export "
)
MOST_PEOPLE = 300


def blocks(page, languages):
    found = re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)
    return [text for language, text in found if language in languages]


def commands(page):
    """Of a block that names no language, the lines that call the program."""
    bare = [line for text in blocks(page, [""]) for line in text.splitlines()]
    lines = "".join(blocks(page, ["sh"])).replace("\\\n", "").splitlines()
    return lines + [line for line in bare if re.match(r"tools/|fareflow \w|mpirun ", line)]


def made_small(line):
    line = re.sub(r"--people \d+", f"--people {MOST_PEOPLE}", line.replace("tools/env ", ""))
    return re.sub(r"mpirun -n \d+", "mpirun -n 2", line)


@pytest.fixture(scope="module")
def readers_folder(new_desk):
    """What the pages take the reader to have: small exports, a job for them, and its results."""
    desk = new_desk("reader")
    stations = ["罗湖", "国贸", "老街", "大剧院", "科学馆"]
    network = [f"1,{i + 1},{name}" for i, name in enumerate(stations)]
    desk.write("network.csv", "\n".join(["line,sequence,station", *network]))
    positions = [f"{name},22.5{i},114.1{i}" for i, name in enumerate(stations)]
    desk.write("stations.csv", "\n".join(["station,lat,lon", *positions]))
    taps = [
        f"81b3d8c{card},2019-04-{day} {hour}:{end}{card},{action},{stations[(card + way + 2 * end) % 5]}"
        for card in range(10)
        for day in range(15, 29)
        for way, hour in enumerate(("08", "18"))
        for end, action in enumerate(("entry", "exit"))
    ]
    for name in ("taps.csv", "taps-1.csv"):
        desk.write(name, "\n".join(["card,time,action,station", *taps]))
    desk.write(
        "tickets.csv",
        """
        passenger,departure,from_station,to_station
        81b3d8c2,2019-04-15 08:00,北京,上海
        81b3d8c2,2019-04-17 18:00,上海,北京
        """,
    )
    desk.write("job.yaml", "inputs: {taps: taps.csv, network: network.csv, tickets: tickets.csv}")
    desk.run()
    return desk.folder


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)], ids=lambda page: page.name)
def test_the_commands_of_a_page_run_in_order(page, readers_folder, tmp_path):
    folder = shutil.copytree(readers_folder, tmp_path / "reader")
    lines = commands(page)
    for script in re.findall(r"\b(?:tools|slurm)/[\w./-]+", "\n".join(lines)):
        assert (ROOT / script).exists()

    def run(*command):
        done = subprocess.run(
            ["timeout", "120", *command],
            cwd=folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            env=os.environ | {"OMPI_MCA_oob_tcp_if_include": "lo", "TMPDIR": str(tmp_path)},
        )
        assert done.returncode == 0, f"{command[-1]}\n{done.stderr}"
        assert "fareflow: " not in done.stderr  # also from the start of a pipe

    for line in lines:
        if line.strip() and not NOT_RUN.search(line):
            run("bash", "-ec", made_small(line.replace("fareflow-mpirun", "mpirun")))
    if code := blocks(page, ["python"]):
        # Arrow's threads now and then abort a Python that is shutting down.
        run(sys.executable, "-c", "\n".join([*code, "import os; os._exit(0)"]))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_lead_somewhere_and_the_readme_to_every_page():
    for page in PAGES:
        for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / name if name else page
            assert target.exists() and (not anchor or anchor in anchors(target)), (page.name, name, anchor)
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in PAGES[0].read_text()] == []
