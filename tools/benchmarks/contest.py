"""Times a method of src/learn, through learners.cpp, beside its peers in this process, on one core."""

import importlib
import importlib.util
import os
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from threadpoolctl import threadpool_limits

from benchmarks.frame import ROOT, Bench

Array = NDArray[Any]
QUICK_SECONDS = 0.2  # a run as short as this is repeated, so that no first call's set-up counts
QUICK_REPEATS = 5


@dataclass(frozen=True)
class Timed:
    seconds: float
    answer: Any


def scikit(module: str, name: str) -> dict[str, Any]:
    """A class of scikit-learn's, and of Intel's extension where that is installed."""
    packages = {"scikit-learn": "sklearn", "scikit-learn-intelex": "sklearnex"}
    return {
        peer: getattr(importlib.import_module(f"{package}.{module}"), name)
        for peer, package in packages.items()
        if importlib.util.find_spec(package)
    }


class Contest:
    def __init__(self, bench: Bench) -> None:
        self.bench = bench
        self.random = np.random.default_rng(bench.seed)
        build = "source tools/setup.sh && build benchmark_learners"
        subprocess.run(["bash", "-c", build], cwd=ROOT, check=True)
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])

    def ours(self, learner: str, *inputs: ArrayLike, steps: int = 1) -> list[Timed]:
        """The time of each step, each with the final answer."""
        paths = [self.bench.scratch / f"input-{number}" for number in range(len(inputs))]
        for path, values in zip(paths, inputs, strict=True):
            matrix = np.atleast_2d(np.asarray(values, dtype=float))
            np.concatenate([matrix.shape, matrix.ravel()]).tofile(path)
        # Large arrays get huge pages, as they do in fareflow and in NumPy.
        command = [
            "env",
            "GLIBC_TUNABLES=glibc.malloc.hugetlb=1",
            "benchmark_learners",
            learner,
            *map(str, paths),
        ]
        runs = np.array([np.frombuffer(subprocess.check_output(command)) for _ in range(self.bench.repeats)])
        return [Timed(seconds, runs[0, steps:]) for seconds in runs[:, :steps].min(axis=0)]

    def theirs(self, work: Callable[..., Any], *arguments: Any, **keywords: Any) -> Timed:
        times: list[float] = []
        with threadpool_limits(1):
            while len(times) < self.bench.repeats or (
                len(times) < QUICK_REPEATS and min(times) < QUICK_SECONDS
            ):
                start = time.perf_counter()
                answer = work(*arguments, **keywords)
                times.append(time.perf_counter() - start)
        return Timed(min(times), answer)

    def judge(
        self, work: str, size: str, ours: Timed, peers: Mapping[str, Timed], agrees: Callable[[Any], Any]
    ) -> None:
        """Adds a line with the fastest peer. `agrees` is asked of each peer's answer."""
        times = ", ".join(f"{name} {peer.seconds:.4f} s" for name, peer in peers.items())
        print(f"{work}, {size}: {ours.seconds:.4f} s; {times}", file=sys.stderr)
        for name, peer in peers.items():
            if not agrees(peer.answer):
                sys.exit(f"{work}: the answer of {name} disagrees, so the times do not count")
        name = min(peers, key=lambda each: peers[each].seconds)
        self.bench.record(f"{work}, one core", size, ours.seconds, None, name, peers[name].seconds)
