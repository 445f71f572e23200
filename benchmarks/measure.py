"""Time a command, and read its peak memory. Needs POSIX."""

import os
import resource
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

CL_LINT = [str(Path(sys.executable).with_name("cl-lint"))]
_RSS_A_MEGABYTE = 1 << 20 if sys.platform == "darwin" else 1 << 10


class Cost(NamedTuple):
    """`megabytes` is the peak of the largest process; `stopped` counts those ended at their limit."""

    seconds: float
    megabytes: float
    stopped: int = 0
    cpu: float = 0  # seconds, with those of the processes that it started


def run(
    command: Sequence[str], limit: float = 600, setup: Callable[[], None] | None = None, cache: str = ""
) -> Cost:
    """The cost of a command that starts with an empty cache, unless it is given the folder of one."""
    with tempfile.TemporaryDirectory() as empty:
        environment = os.environ | {"XDG_CACHE_HOME": cache or empty}
        start = time.perf_counter()
        process = subprocess.Popen(
            command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, preexec_fn=setup, env=environment
        )
        timer = threading.Timer(limit, process.kill)
        timer.start()
        _, process.returncode, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        timer.cancel()
    return Cost(
        seconds, usage.ru_maxrss / _RSS_A_MEGABYTE, int(seconds >= limit), usage.ru_utime + usage.ru_stime
    )


def own_megabytes() -> float:
    """This process's peak so far."""
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / _RSS_A_MEGABYTE


def in_turn(commands: Sequence[Sequence[str]], limit: float = 600) -> Cost:
    costs = [run(command, limit) for command in commands]
    seconds, megabytes, stopped, cpu = zip(*costs, strict=True)
    return Cost(sum(seconds), max(megabytes), sum(stopped), sum(cpu))


def medians(jobs: dict[str, Sequence[Sequence[str]]], rounds: int) -> dict[str, Cost]:
    """The jobs take turns, so that a slow spell of the machine falls on all alike."""
    costs: dict[str, list[Cost]] = {name: [] for name in jobs}
    for _ in range(rounds):
        for name, commands in jobs.items():
            costs[name].append(in_turn(commands))
    return {
        name: Cost(statistics.median(c.seconds for c in found), max(c.megabytes for c in found))
        for name, found in costs.items()
    }


def table(title: str, costs: dict[str, Cost]) -> None:
    """The first row is compared with each of the others."""
    print(f"\n{title}")
    first = next(iter(costs.values()))
    for name, cost in costs.items():
        time, memory = first.seconds / cost.seconds, first.megabytes / cost.megabytes
        ratio = "" if cost is first else f"  first row / this: {time:.3f} (memory {memory:.1f})"
        stopped = f"  ({cost.stopped} stopped at the time limit)" if cost.stopped else ""
        print(f"  {name:22}{cost.seconds:9.3f} s{cost.megabytes:7.0f} MB{ratio}{stopped}", flush=True)
