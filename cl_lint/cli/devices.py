"""`cl-lint devices`."""

import json
from argparse import ArgumentParser, Namespace

from cl_lint.cli import console
from cl_lint.devices import profiles
from cl_lint.drivers.finder import find_drivers
from cl_lint.drivers.measure import measure

EXAMPLE = "cl-lint devices local > gpu.json"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "compiler", nargs="?", help="measure a real compiler and print its profile: `local` or `ocloc:NAME`"
    )


def run(args: Namespace) -> int:
    if args.compiler is None:
        console.show(f"{name:15}{profiles.built_in(name).description}" for name in profiles.BUILT_IN)
        console.show(["", f"For any other, run `{EXAMPLE}` there, and pass --device gpu.json."])
    else:
        measured = [measure(driver) for driver in find_drivers(args.compiler)]
        console.show(json.dumps(measured, indent=1).splitlines())
    return 0
