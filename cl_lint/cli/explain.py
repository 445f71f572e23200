"""`cl-lint explain`."""

import os
import re
from argparse import ArgumentParser, Namespace

from cl_lint import api
from cl_lint.cli import console, flags
from cl_lint.errors import ClLintError
from cl_lint.explain.results import Explanation
from cl_lint.report import explain_json, explain_text

EXAMPLE = "cl-lint explain blur.cl:120"

# A column may follow, so that a finding's place can be pasted.
_PLACE = re.compile(r"(.+?):(-?[0-9]{1,18})(?::[0-9]+)?:?", re.DOTALL)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file", metavar="FILE[:LINE]", help="a kernel for its inputs, or a line for its condition"
    )
    parser.add_argument("macro", metavar="MACRO", nargs="?", help="a macro, for the lines that it changes")
    parser.add_argument("--format", choices=("text", "json"), default="text", help="default: text")
    flags.add_settings(parser)


def run(args: Namespace) -> int:
    found = _explanation(args)
    console.show([explain_json.render(found)] if args.format == "json" else explain_text.render(found))
    return 0


def _explanation(args: Namespace) -> Explanation:
    place = None if os.path.lexists(args.file) else _PLACE.fullmatch(args.file)
    if place and args.macro is not None:
        raise ClLintError(f"{args.file}: give a line or a macro, not both")
    kernel = api.explain_kernel(place[1] if place else args.file, flags.options(args))
    if place:
        return kernel.line(int(place[2]))
    return kernel.inputs() if args.macro is None else kernel.macro(args.macro)
