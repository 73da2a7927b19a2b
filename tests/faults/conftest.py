"""What the tests of failures share."""

import json
import shutil
from pathlib import Path

import pytest


@pytest.fixture
def fault():
    """Makes the words before `fareflow` that let a storage call go wrong: see failing_disk.cpp."""

    def prefix(kind, call, rank=0, folder="results"):
        library = Path(shutil.which("fareflow")).parent / "libfailing_disk.so"
        settings = {"FAULT": kind, "FAULT_CALL": call, "FAULT_RANK": rank, "FAULT_FOLDER": folder}
        # Preloading splits its paths at spaces, and the search path does not.
        settings |= {"LD_LIBRARY_PATH": library.parent, "LD_PRELOAD": library.name}
        return ["env", *(f"{name}={value}" for name, value in settings.items())]

    return prefix


@pytest.fixture
def file_of(desk):
    """Finds the file of a stage in `results`."""

    def find(name, manifest="manifest.json"):
        stages = json.loads((desk.folder / "results" / manifest).read_text())["stages"]
        return desk.folder / "results" / [stage["file"] for stage in stages if stage["name"] == name][-1]

    return find
