"""Help, the version and completion."""

import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def offers(desk, line):
    """What bash would offer at the end of the line, which it cuts at spaces and around `=`."""
    words = re.findall(r"=|[^ =]+", line) + ([""] if line.endswith(" ") else [])
    script = f"""source <(fareflow completion bash)
        COMP_WORDS=({shlex.join(words)}) COMP_CWORD={len(words) - 1}
        _fareflow fareflow; echo "${{COMPREPLY[@]}}" """
    done = subprocess.run(["bash", "-c", script], cwd=desk.folder, capture_output=True, text=True, check=True)
    return done.stdout.split()


def test_every_command_has_examples_whose_options_exist(desk):
    commands = offers(desk, "fareflow ")
    assert {"run", "init", "check", "tables", "export", "explain", "compare", "generate"} <= set(commands)
    for command in commands:
        usage, examples = desk.fareflow(command, "--help").stdout.split("EXAMPLES:")
        assert f"fareflow {command}" in examples
        assert all(option in usage for option in re.findall(r"--[a-z-]+", examples))


def test_the_version_is_the_changelogs_latest(desk):
    latest = re.search(r"^## (\S+)", (ROOT / "CHANGELOG.md").read_text(), re.MULTILINE)[1]
    assert desk.fareflow("--version").stdout == f"fareflow {latest}\n"


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("fareflow exp", ["explain", "export"]),
        ("fareflow export --ps", ["--pseudonyms"]),
        ("fareflow generate r", ["rail"]),
        ("fareflow run job.yaml --only od,ring_d", ["od,ring_distance"]),
        ("fareflow run --set seed=2 --set period.f", ["period.from="]),
        ("fareflow run jo", []),
        ("fareflow export nowhere ", []),
    ],
)
def test_completion_knows_the_commands_and_stages(desk, line, expected):
    assert offers(desk, line) == expected


def test_completion_knows_the_tables_and_columns_of_the_results_named(desk):
    desk.write("counts.csv", "date,origin,destination,trips\n2024-03-04,A,C,60\n")
    desk.write("job.yaml", "inputs: {od_counts: counts.csv}")
    desk.run(only="od")
    assert offers(desk, "fareflow export --where mode=bus results ") == sorted(desk.tables())
    assert offers(desk, "fareflow export results od --pseudonyms --columns trips,o") == [
        "trips,observed",
        "trips,origin",
    ]
    assert offers(desk, "fareflow export results od --where d") == ["date=", "destination="]
    assert offers(desk, "fareflow export results od -o ") == []


@pytest.mark.skipif(not shutil.which("zsh"), reason="needs zsh")
def test_zsh_gets_words_with_descriptions_or_files(desk):
    script = """compdef() { :; }; _files() { print files; }; _describe() { print -l ${(P)2}; }
        source <(fareflow completion zsh)
        words=(fareflow tab) CURRENT=2; _fareflow
        words=(fareflow tables '') CURRENT=3; _fareflow"""
    done = subprocess.run(["zsh", "-fc", script], cwd=desk.folder, capture_output=True, text=True, check=True)
    assert re.fullmatch(r"tables:List .*\nfiles\n", done.stdout)
