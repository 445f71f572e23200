"""`cl-lint permutations`."""

import shlex
from argparse import ArgumentParser, Namespace

from cl_lint.analysis.builds.cover import cover
from cl_lint.cli import console, flags, kernels
from cl_lint.permute import space
from cl_lint.permute.kernel import Kernel
from cl_lint.report import plain

EXAMPLE = "cl-lint permutations blur.cl --permute RADIUS=1..3 --permute USE_HALF=undefined,1"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE")
    parser.add_argument("--cover", action="store_true", help="a few builds that together reach every branch")
    flags.add_settings(parser)


def run(args: Namespace) -> int:
    kernel = Kernel(args.file, flags.options(args))
    builds = _cover(kernel) if args.cover else kernels.permutation_options(kernel)
    console.emit("".join(f"{shlex.join(options)}\n" for options in builds).encode("utf-8", "surrogateescape"))
    return 0 if builds else 1


def _cover(kernel: Kernel) -> list[list[str]]:
    kernel.require_sound()
    file = kernel.as_declared
    builds, reached, missed = cover(file)
    kernels.note_unchecked(file)
    for branch, reason in missed:
        console.note(f"{kernel.shown}:{branch.directive.line}: this branch is not reached: {reason}")
    total = plain.counted(len(reached) + len(missed), "branch", "branches")
    console.note(f"{plain.counted(len(builds), 'build')} for {len(reached):,} of {total}")
    return [[*space.options(file.declared, {}), *options] for options in builds]
