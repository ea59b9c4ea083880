"""What the benchmarks share: the corpora, a scratch folder, and ways to time and to report."""

import os
import subprocess
import sys
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

SPANWRIGHT = ("-m", "spanwright")
CRFSUITE = ("-m", "benchmarks.peers.crfsuite_tagger")
SPACY = ("-m", "benchmarks.peers.spacy_tagger")

# A child inherits its parent's peak memory, so a small process starts each command and reports on it.
_MEASURE = """
import os, subprocess, sys, time
started = time.perf_counter()
child = subprocess.Popen([sys.executable, *sys.argv[1:]], stdout=subprocess.DEVNULL)
_, status, usage = os.wait4(child.pid, 0)
print(time.perf_counter() - started, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))
sys.exit(status != 0)
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float


@dataclass(frozen=True)
class Bench:
    data: Path
    scratch: Path
    repeats: int

    def corpus(self, name: str) -> Path:
        return self.data / f"{name}.gz"

    def command(self, *arguments: object, repeats: int | None = None, **environment: str) -> Cost:
        """Run Python with these arguments, and return its quickest run."""
        costs = []
        for _ in range(repeats or self.repeats):
            done = subprocess.run(
                [sys.executable, "-c", _MEASURE, *map(str, arguments)],
                env=os.environ | environment,
                cwd=Path(__file__).parent.parent,
                capture_output=True,
                text=True,
            )
            if done.returncode:
                raise RuntimeError(f"{arguments} failed:\n{done.stderr}")
            costs.append(Cost(*map(float, done.stdout.split())))
        return min(costs)

    def timed(self, work: Callable[[], Any], repeats: int | None = None) -> tuple[float, Any]:
        """Return the quickest of several calls, and the last one's result."""
        seconds = []
        for _ in range(repeats or self.repeats):
            started = time.perf_counter()
            result = work()
            seconds.append(time.perf_counter() - started)
        return min(seconds), result


def peak_bytes(work: Callable[[], object]) -> int:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def show(what: str, ours: str, peer: str = "", verdict: str = "") -> None:
    print(f"| {what} | {ours} | {peer} | {verdict} |", flush=True)


def show_speed(what: str, ours: float, peer: float, unit: str = "s", notes: tuple[str, str] = ("", "")) -> None:
    show(what, f"{ours:.3g} {unit}{notes[0]}", f"{peer:.3g} {unit}{notes[1]}", f"{peer / ours:.1f}x as fast")


def f1_notes(ours: float, peer: float) -> tuple[str, str]:
    return f", F1 {100 * ours:.2f}", f", F1 {100 * peer:.2f}"
