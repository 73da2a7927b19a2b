"""Runs the built program as a user does. `fareflow` and `mpirun` come from PATH."""

import csv
import io
import os
import subprocess
import textwrap

import pytest

TIME_LIMIT_SECONDS = 300 if "ASAN_OPTIONS" in os.environ else 60  # the sanitizers are slow
ONE_MACHINE = {"OMPI_MCA_oob_tcp_if_include": "lo", "OMPI_MCA_hwloc_base_binding_policy": "none"}
# Without it, mpirun waits two seconds after a rank fails.
QUICK_EXIT = {"OMPI_MCA_odls_base_sigkill_timeout": "0"}


class Desk:
    """A folder with a user's files."""

    def __init__(self, folder):
        self.folder = folder

    def write(self, name, content):
        """Bytes as they are; text without its indentation and first line break."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, str):
            content = textwrap.dedent(content).removeprefix("\n").encode()
        path.write_bytes(content)
        return path

    def fareflow(
        self,
        *arguments,
        ranks=1,
        status=0,
        env=None,
        prefix=(),
        seconds=TIME_LIMIT_SECONDS,
        program="fareflow",
    ):
        launcher = ["mpirun", "-n", str(ranks)] if ranks > 1 else []
        command = [
            "timeout",
            "-k",
            "5",
            str(seconds),
            *launcher,
            *prefix,
            program,
            *map(str, arguments),
        ]
        done = subprocess.run(
            command,
            cwd=self.folder,
            capture_output=True,
            stdin=subprocess.DEVNULL,
            # Two mpiruns that share a temporary folder can remove it under each other.
            env=os.environ | ONE_MACHINE | QUICK_EXIT | {"TMPDIR": str(self.folder.parent)} | (env or {}),
        )
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode(errors="replace")
        assert status is None or done.returncode == status, done.stderr
        return done

    def run(self, *settings, job="job.yaml", only=None, **options):
        """Runs the job with `--set` for each of `settings`, and returns its log."""
        arguments = [word for setting in settings for word in ("--set", setting)] + (
            ["--only", only] if only else []
        )
        return self.fareflow("run", job, *arguments, **options).stderr

    def refused(self, *settings, **options):
        """The one message with which the run ends, with status 2."""
        log = self.run(*settings, status=2, **options)
        assert log.count("fareflow: ") == 1, log
        return log[log.index("fareflow: ") :]

    def csv(self, table, results="results"):
        return self.fareflow("export", results, table).stdout

    def rows(self, table, results="results"):
        return list(csv.DictReader(io.StringIO(self.csv(table, results), newline="")))

    def lines(self, table, *columns, results="results"):
        """The table's rows as sorted lines of these columns."""
        return sorted(",".join(row[column] for column in columns) for row in self.rows(table, results))

    def tables(self, results="results"):
        """Each table's rows and digest."""
        lines = map(str.split, self.fareflow("tables", results).stdout.splitlines())
        return {name: (int(rows), digest) for name, rows, digest in lines}


@pytest.fixture
def desk(tmp_path):
    folder = tmp_path / "my data"
    folder.mkdir()
    return Desk(folder)


@pytest.fixture(scope="session")
def new_desk(tmp_path_factory):
    """For fixtures that several tests share."""
    return lambda name: Desk(tmp_path_factory.mktemp(name))
