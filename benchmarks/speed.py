"""Time cl-lint on a folder beside gcc -E, clang -E and cppcheck --force, in one run.

Arguments that this script does not know, such as -D and -I, go to every tool.
"""

import argparse
import json
import shutil
import subprocess
import tempfile
from pathlib import Path

from measure import CL_LINT, in_turn, medians, table

PREPROCESSORS = {"gcc -E": ["gcc", "-x", "c", "-E"], "clang -E": ["clang", "-x", "cl", "-E"]}
CPPCHECK = ["cppcheck", "--force", "--quiet", "--language=c"]

# Seven guards of the kinds that kernels have. Each copy has macros of its own, and shares some.
BLOCK = """#ifndef TILE_{n}
#define TILE_{n} 4
#endif
#define TRACE_{n} 0
#define TAIL_{n} (WIDTH % TILE_{n})
#if MODE_{n} != 0 && MODE_{n} != 1
#error "bad mode"
#endif
kernel void k{n}(global int* out) {{
#if VARIANT == {n} && TAIL_{n}
    for (int i = 0; i < TAIL_{n}; i++) {{
#endif
#if MODE_{n} == 0
        out[0] = 1;
#elif WIDTH > {n} || defined(FAST)
        out[0] = 2;
#endif
#if TRACE_{n}
        out[1] = 0;
#endif
#if VARIANT == {n} && TAIL_{n}
    }}
#endif
}}
"""


def against_others(
    title: str, target: Path, files: list[Path], flags: list[str], rounds: int, limit: float
) -> None:
    jobs: dict[str, list[list[str]]] = {"cl-lint": [[*CL_LINT, *flags, str(target)]]}
    for name, command in PREPROCESSORS.items():
        if shutil.which(command[0]):
            jobs[name] = [[*command, *flags, str(file)] for file in files]
    costs = medians(dict(jobs), rounds)
    if limit and shutil.which("cppcheck"):
        costs["cppcheck --force"] = in_turn([[*CPPCHECK, *flags, str(file)] for file in files], limit)
    table(title, costs)


def kernels(path: Path) -> list[Path]:
    return sorted(each for each in (path, *path.rglob("*")) if each.suffix in (".cl", ".clh", ".opencl"))


def scaling(folder: Path, flags: list[str], rounds: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        for copy in range(10):
            shutil.copytree(folder, Path(scratch, "copies", str(copy)))
        for size in (100, 1000):
            Path(scratch, str(size)).mkdir()
            Path(scratch, str(size), "k.cl").write_text("".join(BLOCK.format(n=n) for n in range(size)))
        for title, pair in {
            "Ten times the files": {"ten copies": "copies", "one copy": "copies/0"},
            "One file with ten times the guards": {"7,000 guards": "1000", "700 guards": "100"},
        }.items():
            jobs = {name: [[*CL_LINT, *flags, str(Path(scratch, path))]] for name, path in pair.items()}
            table(title, medians(dict(jobs), rounds))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--single", metavar="NAME", help="also time this one kernel, as the hook runs it")
    parser.add_argument("--scaling", action="store_true", help="also time ten times the files and the guards")
    parser.add_argument("--rounds", type=int, default=5, help="runs to take the median of")
    parser.add_argument(
        "--cppcheck-limit", type=float, default=120, help="seconds a file; 0 leaves cppcheck out"
    )
    parser.add_argument("--other", metavar="PROGRAM", help="also time this other install of cl-lint")
    args, flags = parser.parse_known_args()

    # This also warms the disk cache.
    run = subprocess.run(
        [*CL_LINT, "--format", "json", *flags, str(args.folder)], capture_output=True, check=False
    )
    report = json.loads(run.stdout)
    undecided = sum("include" not in item["reason"] for item in report["unchecked"])
    print(f"{report['summary']['files']} files, {report['summary']['guards']} guards, {undecided} undecided")

    files = kernels(args.folder)
    against_others(f"{len(files)} kernels", args.folder, files, flags, args.rounds, args.cppcheck_limit)
    if args.other:
        jobs = {
            "this": [[*CL_LINT, *flags, str(args.folder)]],
            "other": [[args.other, *flags, str(args.folder)]],
        }
        table("Two installs", medians(dict(jobs), args.rounds * 4))
    if args.single:
        single = args.folder / args.single
        against_others(args.single, single, [single], flags, args.rounds * 4, 0)
    if args.scaling:
        scaling(args.folder, flags, args.rounds)


if __name__ == "__main__":
    main()
