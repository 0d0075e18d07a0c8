"""Times a call, or a program as a whole process with its peak memory."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Engine:
    name: str
    before_audio: list[str | Path]
    after_audio: list[str] = field(default_factory=list)
    environment: dict[str, str] = field(default_factory=dict)
    may_warn: bool = False


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float
    text: str


def keep_to_cores(count: int) -> None:
    """Children inherit this, so a program with no options gets no more cores than its peers."""
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:count])


def best_seconds(action: Callable[[], object], rounds: int = 2) -> float:
    times = []
    for _ in range(rounds):
        began = time.perf_counter()
        action()
        times.append(time.perf_counter() - began)
    return min(times)


def measure(engine: Engine, audio: Path) -> Run:
    # A pinned OpenBLAS core would hold back the peers' NumPy.
    environment = {k: v for k, v in os.environ.items() if not k.startswith("OPENBLAS_")}
    with tempfile.NamedTemporaryFile("r") as report:
        # A child of this large process would inherit its peak memory, so GNU time stands between.
        timer = ["/usr/bin/time", "-o", report.name, "-f", "%M"]
        start = time.perf_counter()
        done = subprocess.run(
            [*timer, *engine.before_audio, audio, *engine.after_audio],
            env=environment | engine.environment,
            capture_output=True,
            text=True,
            check=False,
        )
        seconds = time.perf_counter() - start
        if done.returncode != 0 or ("earful: warning" in done.stderr and not engine.may_warn):
            sys.exit(f"{engine.name} failed:\n{done.stderr}")
        return Run(seconds, int(report.read()) * 1024 / 1e6, done.stdout)
