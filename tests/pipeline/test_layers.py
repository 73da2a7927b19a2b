"""A folder includes only those before it, and each heavy library has one home."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
FOLDERS = re.search(r"set\(FAREFLOW_FOLDERS(.*?)\)", (ROOT / "CMakeLists.txt").read_text(), re.DOTALL)[
    1
].split()
HOMES = {
    "mpi.h": {"comm", "store"},
    "hdf5.h": {"store"},
    "yaml-cpp": {"engine", "stages"},
    "arrow": {"input", "output"},
    "parquet": {"input", "output"},
}


def includes(folder, pattern):
    for path in (ROOT / folder).rglob("*.?pp"):
        for match in re.finditer(pattern, path.read_text(), re.MULTILINE):
            yield path.relative_to(ROOT), match[1]


def test_folders_include_only_earlier_ones():
    names = [Path(folder).name for folder in FOLDERS]
    assert {path.name for path in (ROOT / "src").iterdir()} | {"stages"} == set(names)
    for place, folder in enumerate(FOLDERS):
        allowed = set(names[: place + 1]) - ({"comm"} if folder == "stages" else set())
        assert [entry for entry in includes(folder, r'^#include "(\w+)/') if entry[1] not in allowed] == []


def test_libraries_stay_at_home():
    for folder in FOLDERS:
        used = includes(folder, r"^#include <([^/>]+)")
        assert [
            entry for entry in used if Path(folder).name not in HOMES.get(entry[1], {Path(folder).name})
        ] == []
