"""What recording costs: against the command alone, and as the builds grow.

    python benchmarks/recording.py [--builds 100] [--rounds 3] [-- COMMAND...]

The first table runs a command with and without `cl-lint record`, each time with an empty cache of PoCL's.
By default it is a pyopencl program that makes so many builds. The second table feeds the recorder logs of
1,000 and 10,000 builds, each with a source of its own, and needs no driver. Times are the
processor's, of all processes together.
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path

from measure import CL_LINT, Cost, in_turn, table

_KERNEL = (
    "kernel void fill(global T* out) {\n"
    + "".join(
        f"#if MODE == {mode}\n    out[get_global_id(0) * SIZE + {mode}] = (T)({mode} * SIZE);\n#endif\n"
        for mode in range(20)
    )
    + "}\n"
)
_HOST = """import sys, pyopencl
context = pyopencl.create_some_context(False)
for size in range(int(sys.argv[1])):
    pyopencl.Program(context, open("fill.cl").read()).build(f"-DT=int -DMODE={size % 20} -DSIZE={size}")
"""
_LOGGER = """import os, sys
folder, kernel = os.environ["CL_LINT_RECORD"], open("fill.cl").read()
with open(f"{folder}/log", "w") as log:
    for size in range(int(sys.argv[1])):
        with open(f"{folder}/{size}", "w") as source:
            source.write(f"#define SIZE {size}\\n{kernel}")
        log.write(f"\\x1ebuilt\\0cpu\\0{os.getcwd()}\\0-DT=int -DMODE={size % 20}\\0{size}\\0\\n")
"""
_WITH_EMPTY_CACHE = ["sh", "-c", 'export POCL_CACHE_DIR=$(mktemp -d); "$@"; rm -r "$POCL_CACHE_DIR"', "sh"]


def processor_times(jobs: dict[str, list[list[str]]], rounds: int) -> dict[str, Cost]:
    """The median for each job. The jobs take turns."""
    costs: dict[str, list[Cost]] = {name: [] for name in jobs}
    for _ in range(rounds):
        for name, commands in jobs.items():
            before = sum(os.times()[2:4])
            megabytes = in_turn(commands).megabytes
            costs[name].append(Cost(sum(os.times()[2:4]) - before, megabytes))
    return {name: sorted(found)[len(found) // 2] for name, found in costs.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--builds", type=int, default=100)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("command", nargs="*")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        output = os.path.join(folder, "builds.jsonl")
        record = [*CL_LINT, "record", "--output", output, "--"]
        forget = ["rm", "-f", output]
        Path(folder, "fill.cl").write_text(_KERNEL)
        if not args.command:
            os.chdir(folder)
        command = [*_WITH_EMPTY_CACHE, *(args.command or [sys.executable, "-c", _HOST, str(args.builds)])]
        table(
            "The command",
            processor_times({"recorded": [forget, record + command], "alone": [command]}, args.rounds),
        )
        os.chdir(folder)
        logger = [*record, sys.executable, "-c", _LOGGER]
        jobs = {f"{count:,} builds": [forget, [*logger, str(count)]] for count in (10_000, 1000)}
        table("Ten times the builds", processor_times(jobs, args.rounds))


if __name__ == "__main__":
    main()
