"""cl-lint's verdict on covering builds, against that of the first OpenCL driver of this machine.

    python benchmarks/driver.py FOLDER... [--builds 200] [--seed 0] [--compiler PATH]

The builds are those that `--compile` makes with no device, stand-ins included, so some need what this
device lacks. Each is then listed for the device from `clinfo --json`, and handed to `clBuildProgram`.
"""

import argparse
import gc
import json
import os
import random
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from measure import CL_LINT

from cl_lint import Options, lint_paths
from cl_lint.compiler.command import Command
from cl_lint.devices.opencl import compiler_may_define
from cl_lint.run.recursion import deep_recursion
from cl_lint.run.session import Session
from cl_lint.settings.model import parse_define
from cl_lint.trials.compilation import Compilation

_BUILDS_A_KERNEL = 3
_DRIVER_SECONDS = 120


class Build(NamedTuple):
    """`defines` are spelled as after -D. `left_out` are the other macros of the host's that guards test."""

    kernel: str
    command: Command
    defines: list[str]
    left_out: list[str]


def covering(folder: Path, compiler: str, rng: random.Random) -> Iterator[Build]:
    kernels = sorted(path for suffix in ("cl", "opencl") for path in folder.resolve().rglob(f"*.{suffix}"))
    session = Session(Options(compile=True, compiler=compiler))
    for kernel in map(str, rng.sample(kernels, len(kernels))):
        outline = session.outline(kernel)
        file = session.analyse(outline, session.in_program(outline)[0])
        if file.outline.imbalances or not file.syntax.has_kernel:
            continue
        with closing(Compilation(file)) as compilation:
            builds = compilation.cover.builds()
            trials = compilation.trials(rng.sample(builds, min(len(builds), _BUILDS_A_KERNEL)))
            tested = {var.name for var in compilation.cover.planner.tested if var.name.isidentifier()}
        for trial in trials:
            macros = {parse_define(o[2:]).name: o[2:] for o in trial.command.macros if o.startswith("-D")}
            defines = [text for name, text in macros.items() if not compiler_may_define(name)]
            left_out = [name for name in sorted(tested - macros.keys()) if not compiler_may_define(name)]
            yield Build(kernel, trial.command, defines, left_out)


def of_driver(build: Build) -> tuple[str, str]:
    """Macros go in the text, since drivers split their options at any space."""
    paths = [*build.command.includes, build.kernel]
    text = "".join(f"#define {head} {body}\n" for head, _, body in (d.partition("=") for d in build.defines))
    source = text.encode() + subprocess.run([*CL_LINT, "unwrap", *paths], capture_output=True).stdout
    folders = [*map(os.path.dirname, paths), *build.command.include_dirs]
    command = [
        sys.executable,
        str(Path(__file__).with_name("opencl_driver.py")),
        *(f"-I{f}" for f in folders),
    ]
    try:
        run = subprocess.run(command, input=source, capture_output=True, timeout=_DRIVER_SECONDS)
    except subprocess.TimeoutExpired:
        return "gives no answer", ""
    errors = [line for line in run.stdout.decode().splitlines() if "error" in line.lower()]
    return {0: "builds", 1: "fails"}.get(run.returncode, "gives no answer"), "".join(errors[:1])


def of_linter(build: Build, scratch: Path, compiler: str) -> tuple[str, str]:
    """Every macro is pinned, so that this is the only build."""
    words = [f"-D{text}" for text in build.defines] + [f"-I{path}" for path in build.command.include_dirs]
    (scratch / "builds.txt").write_text(shlex.join([build.kernel, *words]) + "\n")
    (scratch / "cl-lint.toml").write_text(f"prelude = {json.dumps(build.command.includes)}")
    options = Options(
        build.defines,
        build.left_out,
        select=["compile-error", "unavoidable-error"],
        config=str(scratch / "cl-lint.toml"),
        host=False,
        compile=True,
        compiler=compiler,
        builds=str(scratch / "builds.txt"),
        devices=[str(scratch / "device.json")],
    )
    report = lint_paths(build.kernel, options)
    doubts = [item.reason for item in report.unchecked if "not compiled" in item.reason]
    doubts += [failure.reason for failure in report.failures]
    if report.findings:
        return "fails", report.findings[0].message
    return ("is unsure", doubts[0]) if doubts else ("builds", "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--builds", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--compiler", default="clang")
    args = parser.parse_args()
    gc.set_threshold(1_000_000, 10, 10)  # as on the command line
    counts: Counter[tuple[str, str]] = Counter()
    with tempfile.TemporaryDirectory() as scratch, deep_recursion():
        os.environ["POCL_CACHE_DIR"] = scratch
        Path(scratch, "device.json").write_bytes(subprocess.check_output(["clinfo", "--json"]))
        for done, folder in enumerate(args.folders):
            share = (args.builds - counts.total()) // (len(args.folders) - done)
            for build in islice(covering(folder, args.compiler, random.Random(args.seed)), share):
                driver, linter = of_driver(build), of_linter(build, Path(scratch), args.compiler)
                counts[driver[0], linter[0]] += 1
                if driver[0] != linter[0]:
                    print(build.kernel, shlex.join(f"-D{text}" for text in build.defines))
                    print("  the driver", *driver, "\n  cl-lint", *linter, flush=True)
            print(f"after {folder}: {counts.total()} builds", flush=True)
    for (by_driver, by_linter), count in counts.most_common():
        print(f"{count:5}  the driver {by_driver}, cl-lint {by_linter}")


if __name__ == "__main__":
    main()
