"""cl-lint's verdict on covering builds under a profile, against that of a real compiler.

    python benchmarks/driver.py FOLDER... --profile intel --real ocloc:skl [--builds 200] [--seed 0]

The builds are those that `--compile` makes with no device, stand-ins included, so some need what this device
lacks. Each is then listed for the profile, and handed to the real compiler alone.
"""

import argparse
import gc
import json
import random
import shlex
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from cl_lint import Options, lint_paths
from cl_lint.compiler.command import Command
from cl_lint.compiler.sources import Sources
from cl_lint.devices.device import Driver
from cl_lint.devices.opencl import compiler_may_define
from cl_lint.drivers.finder import find_drivers
from cl_lint.drivers.real_compiler import RealCompiler
from cl_lint.run.recursion import deep_recursion
from cl_lint.run.session import Session
from cl_lint.settings.model import parse_define
from cl_lint.trials.compilation import Compilation

_BUILDS_A_KERNEL = 3


class Build(NamedTuple):
    """`left_out` are the macros of the host's that guards test, and that the command does not define."""

    sources: Sources
    command: Command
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
            tested = {var.name for var in compilation.planner.tested if var.name.isidentifier()}
        sources = Sources(file.program.sources, file.header_cache.loader)
        for trial in trials:
            macros = {
                parse_define(each[2:]).name: each for each in trial.command.macros if each.startswith("-D")
            }
            defines = tuple(option for name, option in macros.items() if not compiler_may_define(name))
            left_out = [name for name in sorted(tested - macros.keys()) if not compiler_may_define(name)]
            yield Build(sources, trial.command._replace(flags=(), macros=defines, preamble=""), left_out)


def of_driver(build: Build, driver: Driver) -> tuple[str, str]:
    with closing(RealCompiler(driver, build.sources, is_cached=True)) as real:
        errors, failure = real.check(build.command)
    if failure:
        return "gives no answer", failure
    return ("fails", errors[0].message) if errors else ("builds", "")


def of_linter(build: Build, scratch: Path, compiler: str, profile: str) -> tuple[str, str]:
    """Every macro is pinned, so that this is the only build."""
    kernel, command = build.sources.kernel.path, build.command
    words = [*command.macros, *(f"-I{path}" for path in command.include_dirs)]
    (scratch / "builds.txt").write_text(shlex.join([kernel, *words]) + "\n")
    (scratch / "cl-lint.toml").write_text(f"prelude = {json.dumps(command.includes)}")
    options = Options(
        [option[2:] for option in command.macros],
        build.left_out,
        include_dirs=command.include_dirs,
        select=["compile-error", "unavoidable-error"],
        config=str(scratch / "cl-lint.toml"),
        host=False,
        compile=True,
        compiler=compiler,
        builds=str(scratch / "builds.txt"),
        devices=[profile],
    )
    report = lint_paths(kernel, options)
    doubts = [
        item.reason for item in report.unchecked if "clang says" in item.reason or "compiler" in item.reason
    ]
    doubts += [failure.reason for failure in report.failures]
    if report.findings:
        return "fails", report.findings[0].message
    return ("is unsure", doubts[0]) if doubts else ("builds", "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--profile", required=True)
    parser.add_argument("--real", default="local")
    parser.add_argument("--builds", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--compiler", default="clang")
    args = parser.parse_args()
    gc.set_threshold(1_000_000, 10, 10)  # as on the command line
    driver = find_drivers(args.real)[0]
    counts: Counter[tuple[str, str]] = Counter()
    with tempfile.TemporaryDirectory() as scratch, deep_recursion():
        for done, folder in enumerate(args.folders):
            share = (args.builds - counts.total()) // (len(args.folders) - done)
            for build in islice(covering(folder, args.compiler, random.Random(args.seed)), share):
                real, linter = (
                    of_driver(build, driver),
                    of_linter(build, Path(scratch), args.compiler, args.profile),
                )
                counts[real[0], linter[0]] += 1
                if real[0] != linter[0]:
                    print(build.sources.kernel.path, shlex.join(build.command.macros))
                    print("  the driver", *real, "\n  cl-lint", *linter, flush=True)
            print(f"after {folder}: {counts.total()} builds", flush=True)
    for (by_driver, by_linter), count in counts.most_common():
        print(f"{count:5}  the driver {by_driver}, cl-lint {by_linter}")


if __name__ == "__main__":
    main()
