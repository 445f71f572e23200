"""`cl-lint rule`."""

import sys
from argparse import ArgumentParser, Namespace

from cl_lint.cli import console
from cl_lint.errors import ClLintError
from cl_lint.report import manual
from cl_lint.rule import all_rules
from cl_lint.spelling import did_you_mean

EXAMPLE = "cl-lint rule always-true-guard"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "name", nargs="?", metavar="NAME", help="the rule to explain (default: list them all)"
    )


def run(args: Namespace) -> int:
    if args.name is None:
        console.show(manual.listing())
    elif args.name in all_rules():
        page = manual.page(all_rules()[args.name])
        colour = console.uses_colour(sys.stdout)
        console.show(manual.for_terminal(page, colour) if sys.stdout.isatty() else page.splitlines())
    else:
        raise ClLintError(f"unknown rule `{args.name}`; {did_you_mean(args.name, all_rules())}")
    return 0
