"""The time of `--compile`, against a shell loop that hands each covering build to clang. Needs POSIX.

    python benchmarks/compiling.py FOLDER [--loop-with CL_LINT] [--compiler PATH]

`--loop-with` names the cl-lint whose `permutations --cover` feeds the loop, such as an earlier release.
The outputs for one job and for several are compared too.
"""

import argparse
import os
import subprocess
import time
from pathlib import Path

from measure import CL_LINT

_LOOP = """
lint=$1 clang=$2; shift 2
for kernel; do
    "$lint" permutations --cover "$kernel" | while read -r options; do
        eval "'$clang' -x cl -fsyntax-only $options '$kernel'" </dev/null && echo compiles || echo fails
    done
done
"""


def timed(command: list[str]) -> tuple[float, float, str]:
    """The seconds on the clock and of CPU, and the output."""
    start, before = time.perf_counter(), os.times()
    output = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False).stdout
    after = os.times()
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    return time.perf_counter() - start, cpu, output


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--loop-with", default=CL_LINT[0])
    parser.add_argument("--compiler", default="clang")
    args = parser.parse_args()
    kernels = sorted(map(str, args.folder.rglob("*.cl")))
    loop_clock, loop_cpu, verdicts = timed(["sh", "-c", _LOOP, "sh", args.loop_with, args.compiler, *kernels])
    builds = f"{verdicts.count('compiles')} of {len(verdicts.split())} builds compile"
    print(f"{'the loop':22}{loop_clock:7.1f} s{loop_cpu:7.1f} s of CPU  ({builds})", flush=True)
    outputs = set()
    for jobs in (["-j1"], []):
        command = [
            *CL_LINT,
            str(args.folder),
            "--compile",
            "--compiler",
            args.compiler,
            "--format",
            "json",
            *jobs,
        ]
        clock, cpu, output = timed(command)
        outputs.add(output)
        ratios = f"of the loop's: {clock / loop_clock:.2f} on the clock, {cpu / loop_cpu:.2f} of CPU"
        print(f"{' '.join(['--compile', *jobs]):22}{clock:7.1f} s{cpu:7.1f} s of CPU  {ratios}", flush=True)
    print("the outputs are the same" if len(outputs) == 1 else "THE OUTPUTS DIFFER")


if __name__ == "__main__":
    main()
