"""An installed fareflow runs the demo from another folder, with its clone gone."""

import os
import re
import shutil
import subprocess
import tarfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
BUILD = Path(shutil.which("fareflow")).parents[1]
ONE_ROAD = """<osm version="0.6"><node id="1" lat="22.5" lon="114"/><node id="2" lat="22.5" lon="114.01"/>
<way id="1"><nd ref="1"/><nd ref="2"/><tag k="highway" v="primary"/><tag k="name" v="High Street"/></way>
</osm>"""


def call(*command, cwd, **options):
    done = subprocess.run(
        [str(word) for word in command],
        cwd=cwd,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=1800,
        **options,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def as_user(prefix, line, cwd):
    """With nothing of the build in the environment."""
    plain = {
        "PATH": f"{prefix}/bin:/usr/bin:/bin",
        "HOME": str(cwd),
        "TMPDIR": str(cwd),
        "OMPI_MCA_oob_tcp_if_include": "lo",
    }
    permits = {name: value for name, value in os.environ.items() if name.startswith(("OMPI_", "ASAN_"))}
    return call("bash", "-c", line, cwd=cwd, env=plain | permits)


def test_cmake_installs_a_program_that_finds_its_mpirun_and_osmium(tmp_path):
    prefix = tmp_path / "prefix"
    call("cmake", "--install", BUILD, "--prefix", prefix, cwd=tmp_path)
    line = "fareflow generate rail . --people 50 && fareflow-mpirun -n 2 fareflow run job.yaml 2>&1"
    assert "on 2 ranks" in as_user(prefix, line, tmp_path)
    assert str(ROOT) not in as_user(prefix, f"ldd {prefix}/bin/fareflow", tmp_path)
    (tmp_path / "roads.osm").write_text(ONE_ROAD)
    (tmp_path / "roads.yaml").write_text("inputs: {roads: roads.osm}")
    assert "all 1 rows" in as_user(tmp_path, f"{prefix}/bin/fareflow check roads.yaml", tmp_path)
    assert (prefix / "share/doc/fareflow/docs/reference.md").exists()


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """A package and an installation, from a clone that is then removed."""
    folder = tmp_path_factory.mktemp("made")
    clone = folder / "clone"
    call("git", "clone", ROOT.as_uri(), clone, cwd=folder)
    call(clone / "tools/install", "from-clone", cwd=folder)
    package = call(clone / "tools/package", ".", cwd=folder).strip()
    shutil.rmtree(clone)

    with tarfile.open(folder / package) as archive:
        archive.extractall(folder / "unpacked", filter="data")
    (installer,) = folder.glob("unpacked/*/bin/fareflow-install")
    for _ in ("anew", "as an upgrade"):
        call(installer, "from-package", cwd=folder)
    shutil.rmtree(folder / "unpacked")
    return folder


@pytest.mark.long
@pytest.mark.parametrize("way", ["from-clone", "from-package"])
def test_an_installation_stands_alone_and_runs_the_demo(made, way, tmp_path):
    prefix = made / way
    libraries = re.findall(r"=> (\S+)", as_user(prefix, f"ldd {prefix}/bin/fareflow", tmp_path))
    assert libraries and all(path.startswith((str(prefix), "/lib", "/usr/lib")) for path in libraries)
    assert as_user(prefix, "type -P mpirun osmium", tmp_path).split() == [
        f"{prefix}/bin/mpirun",
        f"{prefix}/bin/osmium",
    ]
    reports = re.findall(r"/\S+/report\.html", as_user(prefix, "mpirun -n 2 fareflow demo", tmp_path))
    assert len(reports) == 3 and all(Path(report).stat().st_size > 0 for report in reports)
    as_user(
        prefix,
        "fareflow export fareflow-demo/bus/results bus_routes -o feed.zip --timezone Asia/Shanghai",
        tmp_path,
    )
