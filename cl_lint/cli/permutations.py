"""`cl-lint permutations`."""

import shlex
from argparse import Namespace

from cl_lint.analysis.builds.cover import cover
from cl_lint.cli import arguments, console, kernels
from cl_lint.permute import space
from cl_lint.permute.kernel import Kernel
from cl_lint.report import plain


def run(args: Namespace) -> int:
    kernel = Kernel(args.file, arguments.options(args))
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
