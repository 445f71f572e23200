"""`cl-lint permutations`."""

import shlex
from argparse import ArgumentParser, Namespace

from cl_lint.builds.cover import Cover
from cl_lint.cli import console, flags, kernels
from cl_lint.permute import space
from cl_lint.permute.kernel import Kernel
from cl_lint.report import json_report, plain
from cl_lint.source.paths import display

EXAMPLE = "cl-lint permutations blur.cl --permute RADIUS=1..3 --permute USE_HALF=undefined,1"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE")
    parser.add_argument("--cover", action="store_true", help="a few builds that together reach every branch")
    parser.add_argument("--format", choices=("text", "json"), default="text", help="default: text")
    flags.add_settings(parser)


def run(args: Namespace) -> int:
    kernel = Kernel(args.file, flags.options(args))
    builds, totals = _cover(kernel) if args.cover else (kernels.permutation_options(kernel), {})
    if args.format == "json":
        console.show([json_report.dumps({"version": 1, "builds": builds, **totals})])
    else:
        for number, options in enumerate(builds, 1):
            if not options:  # say so, since an empty line looks like no output
                console.note(f"build {number:,} of {len(builds):,} needs no options, so its line is empty")
        text = "".join(f"{shlex.join(options)}\n" for options in builds)
        console.emit(text.encode("utf-8", "surrogateescape"))
    return 0 if builds else 1


def _cover(kernel: Kernel) -> tuple[list[list[str]], dict[str, object]]:
    """Each build's options, and what the JSON says of the branches."""
    kernel.outline.require_sound()
    file = kernel.as_declared
    cover = Cover(file)
    listed, covering = cover.planner.listed, cover.builds()
    taken = {branch for build in listed + covering for branch in cover.taken(build)}
    missed = [
        {"path": display(directive.source.path), "line": directive.line, "reason": reason}
        for directive, reason in cover.missed(taken)
    ]
    builds = [*(build.seed.options for build in listed if build.seed), *map(cover.options, covering)]
    kernels.note_unchecked(file)
    for branch in missed:
        console.note("{path}:{line}: this branch is not reached: {reason}".format_map(branch))
    total = plain.counted(len(taken) + len(missed), "branch", "branches")
    console.note(f"{plain.counted(len(builds), 'build')} for {len(taken):,} of {total}")
    totals = {"branches": len(taken) + len(missed), "reached": len(taken), "missed": missed}
    return [[*space.options(file.declared, {}), *options] for options in builds], totals
