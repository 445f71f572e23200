"""What a run costs after a small change, against `gcc -E` and an earlier release. Needs POSIX, gcc and clang.

    python benchmarks/incremental.py CHECKOUTS --release OLD_CL_LINT [--only TEXT]

CHECKOUTS holds clones named MIOpen, hashcat, oneDNN and MNN, at the commits in docs/measurements.md.
Each row works in a scratch clone, with a cache of its own. A warm row first edits its line, runs cl-lint and
commits. Each round then edits the line again. The growth figures of `growth.py` follow.
"""

import argparse
import os
import statistics
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

import growth
from measure import CL_LINT, Cost, in_turn, run

SINCE = ["--since", "HEAD", "--compile"]
HASHCAT = ["-DKERNEL_STATIC", "-DINCLUDE_PATH=.", "-DXM2S(x)=#x", "-DM2S(x)=XM2S(x)"]
MOST_FOR_GCC = 150  # of more kernels, gcc gets an even sample, and its time is scaled


class Edit(NamedTuple):
    """The first `old` of a file becomes `new`, with the round's number in its `{}`."""

    path: str
    old: str
    new: str


class Row(NamedTuple):
    """With an `edit` it is warm. With `gcc_flags`, the baseline is gcc on the folder that is checked."""

    title: str
    project: str
    arguments: list[str]
    target: float
    edit: Edit | None = None
    gcc_flags: list[str] | None = None
    commit: str = "HEAD"
    is_slow: bool = False


KERNEL = Edit(
    "src/kernels/MIOpenBatchNormBwdSpatial.cl", "mean += batchvalues[n]", "mean += {} * batchvalues[n]"
)
HASH = Edit("OpenCL/m00000_a0-pure.cl", "get_global_id (0)", "get_global_id (0) + {}")
TYPES = Edit("src/kernels/float_types.h", "(x) ((_FLOAT_ACCUM)(x))", "(x) ((_FLOAT_ACCUM)(x) * {})")
POST_OPS = Edit("src/gpu/intel/ocl/ocl_post_ops.h", "return x + y;", "return x + y * {};")
COMMON = Edit("OpenCL/inc_common.cl", "  return r;", "  return r + {};")
OPTION = Edit("source/backend/opencl/core/runtime/OpenCLRuntime.cpp", ' -w"', ' -w -DSHARED_{}"')
ROWS = [
    Row("MIOpen, default rules, no cache", "MIOpen", ["src/kernels"], 1.5, gcc_flags=[]),
    Row("MIOpen, warm, one kernel edited", "MIOpen", ["src/kernels"], 0.7, KERNEL, []),
    Row("hashcat, warm, one kernel edited", "hashcat", ["OpenCL", *HASHCAT], 0.02, HASH, HASHCAT),
    Row("--since, a line in a MIOpen kernel", "MIOpen", SINCE, 0.7, KERNEL),
    Row("--since, a line in float_types.h", "MIOpen", SINCE, 0.4, TYPES),
    Row("--since, a line in ocl_post_ops.h", "oneDNN", SINCE, 0.15, POST_OPS, is_slow=True),
    Row("--since, a line in inc_common.cl", "hashcat", SINCE, 0.15, COMMON, is_slow=True),
    Row("--since, a new option for all of MNN", "MNN", SINCE, 0.25, OPTION, is_slow=True),
    Row(
        "hashcat's widest commit, no cache",
        "hashcat",
        ["--since", "HEAD^", "--compile"],
        0.4,
        commit="15ada5124",
        is_slow=True,
    ),
    Row("MIOpen, --compile, no cache", "MIOpen", ["src/kernels", "--compile"], 0.7, is_slow=True),
]


def git(*arguments: str) -> None:
    identity = ["-c", "user.name=benchmark", "-c", "user.email=benchmark@localhost"]
    subprocess.run(["git", *identity, *arguments], check=True, capture_output=True)


def gcc_on(folder: str, flags: list[str]) -> Cost:
    kernels = sorted(Path(folder).rglob("*.cl"))
    sample = kernels[:: -(-len(kernels) // MOST_FOR_GCC)]
    cost = in_turn([["gcc", "-x", "c", "-E", *flags, str(kernel)] for kernel in sample])
    scale = len(kernels) / len(sample)
    return cost._replace(seconds=cost.seconds * scale, cpu=cost.cpu * scale)


def measured(row: Row, cache: str, args: argparse.Namespace) -> list[tuple[Cost, Cost]]:
    """This version's cost and the baseline's, for each round, in the working directory."""
    flags = ["check", *row.arguments, *([] if row.edit else ["--no-cache"])]
    original = Path(row.edit.path).read_text("utf-8") if row.edit else ""

    def change(number: int) -> None:
        if row.edit:
            assert row.edit.old in original, f"{row.edit.path} is of another commit"
            edited = original.replace(row.edit.old, row.edit.new.format(number), 1)
            Path(row.edit.path).write_text(edited, "utf-8")

    if row.edit:
        change(2)
        run([*CL_LINT, *flags], cache=cache)
    costs = []
    for number in range(1 if row.is_slow else args.rounds):
        if row.edit:
            git("commit", "--all", "--message", "step")
        change(3 + number)
        ours = run([*CL_LINT, *flags], cache=cache)
        if row.gcc_flags is None:
            # Past this, the release has shown that the target holds.
            enough = max(args.seconds, 1.2 * ours.seconds / row.target)
            costs.append((ours, run([args.release, *flags], min(enough, args.most_seconds))))
        else:
            costs.append((ours, gcc_on(row.arguments[0], row.gcc_flags)))
    return costs


def show(row: Row, costs: list[tuple[Cost, Cost]]) -> None:
    sides = list(zip(*costs, strict=True))
    wall = [statistics.median(cost.seconds for cost in side) for side in sides]
    cpu = [statistics.median(cost.cpu for cost in side) for side in sides]
    ratio = wall[0] / wall[1]
    if any(cost.stopped for cost in sides[1]):  # its workers' time is then lost
        ratios = f"ratio under {ratio:.3f}"
        verdict = "holds" if ratio <= row.target else "not shown"
    else:
        ratios = f"ratio {ratio:.3f}, of CPU {cpu[0] / cpu[1]:.3f} ({cpu[1]:.2f} s)"
        verdict = "holds" if ratio <= row.target else "missed"
    baseline = "the release" if row.gcc_flags is None else "gcc -E"
    print(f"{row.title}: {wall[0]:.2f} s ({cpu[0]:.2f} s of CPU); {baseline} {wall[1]:.2f} s")
    print(f"  {ratios}; target {row.target}: {verdict}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("checkouts", type=lambda name: Path(name).absolute())
    parser.add_argument("--release", required=True, type=os.path.abspath, help="the earlier cl-lint")
    parser.add_argument("--only", default="", help="the rows whose title has this text, or `growth`")
    parser.add_argument("--rounds", type=int, default=3, help="of the quick rows")
    parser.add_argument("--seconds", type=float, default=60, help="the time that the release always gets")
    parser.add_argument("--most-seconds", type=float, default=600, help="the time that it never exceeds")
    args = parser.parse_args()
    for row in (row for row in ROWS if args.only in row.title):
        with tempfile.TemporaryDirectory() as scratch:
            clone = os.path.join(scratch, row.project)
            git("clone", "--shared", str(args.checkouts / row.project), clone)
            os.chdir(clone)
            git("checkout", "--detach", row.commit)
            show(row, measured(row, os.path.join(scratch, "cache"), args))
            os.chdir(args.checkouts)
    if args.only in "growth":
        growth.show(["kernels with a guarded header", "host files"], rounds=1)


if __name__ == "__main__":
    main()
