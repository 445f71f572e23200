"""Replay a project's history: check each commit that touches kernels against its parent.

    python benchmarks/history.py CLONE [--last 40] [--until REF] [--seconds 300] [-- FLAG...]

The flags go to `cl-lint check --since`. The commits are checked out in a scratch clone.
Each finding and each cause of unchecked lines is printed, to be read, and then the totals.
"""

import argparse
import json
import subprocess
import tempfile
import time
from collections import Counter

from measure import CL_LINT

from cl_lint.host.repository import HOST_SUFFIXES
from cl_lint.source.language import HEADER_SUFFIXES, KERNEL_SUFFIXES

_SOURCES = (*KERNEL_SUFFIXES, *HEADER_SUFFIXES, *HOST_SUFFIXES, ".in", ".toml")  # data files can be huge


def git(folder: str, *arguments: str) -> str:
    return subprocess.run(
        ["git", "-C", folder, *arguments], capture_output=True, text=True, check=True
    ).stdout


def check(folder: str, flags: list[str], seconds: float) -> Counter[str]:
    """Print a commit's findings, and count what there was."""
    command = [*CL_LINT, "check", "--since", "HEAD^", "--format", "json", *flags]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as run:
        try:
            report = json.loads(run.communicate(timeout=seconds)[0])
        except (subprocess.TimeoutExpired, ValueError):
            run.terminate()
            return Counter(["with no report"])
    for found in report["findings"]:
        print("  {path}:{line}: {rule}: {message} {witness}".format_map(found))
    lines = report.get("lines", [])
    unchecked = [line for line in lines if line["state"] == "unchecked"]
    for reason, count in Counter(line["cause"]["reason"] for line in unchecked if "cause" in line).items():
        print(f"  {count} unchecked: {reason}")
    without_cause = [line for line in unchecked if line.get("cause") not in report["unchecked"]]
    if not report["findings"]:
        without_cause += [line for line in lines if line["state"] == "behind-finding"]
    return Counter(
        {
            "stopped": int(bool(report["findings"])),
            "findings": len(report["findings"]),
            "files not checked": len(report.get("failures", ())),
            "unchecked": len(report["unchecked"]),
            "changed lines": len(lines),
            **Counter(f"lines {line['state']}" for line in lines),
            "lines with no cause": len(without_cause),
        }
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("clone")
    parser.add_argument("flags", nargs="*")
    parser.add_argument("--last", type=int, default=40)
    parser.add_argument("--until", default="HEAD")
    parser.add_argument("--seconds", type=float, default=300)
    args = parser.parse_intermixed_args()
    kernels = [f"*{suffix}" for suffix in KERNEL_SUFFIXES]
    commits = git(args.clone, "rev-list", "--no-merges", f"-{args.last}", args.until, "--", *kernels).split()
    totals, times = Counter[str](), []
    with tempfile.TemporaryDirectory() as folder:
        git(".", "clone", "--shared", "--no-checkout", args.clone, folder)
        git(folder, "sparse-checkout", "set", "--no-cone", *(f"*{suffix}" for suffix in _SOURCES))
        for commit in commits:
            # A mirror may lack its largest files. They are left out, as if the checkout were sparser.
            subprocess.run(["git", "-C", folder, "checkout", "--force", commit], capture_output=True)
            git(folder, "update-index", "--skip-worktree", *git(folder, "ls-files", "-d").splitlines())
            print(git(folder, "log", "-1", "--format=%h %s").strip(), flush=True)
            start = time.perf_counter()
            totals += (counts := check(folder, args.flags, args.seconds))
            times.append(time.perf_counter() - start)
            print(f"  {times[-1]:.1f} s, {dict(+counts)}", flush=True)
    print(f"{len(commits)} commits, median {sorted(times)[len(times) // 2]:.1f} s, {dict(totals)}")


if __name__ == "__main__":
    main()
