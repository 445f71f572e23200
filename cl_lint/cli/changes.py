"""`cl-lint changes`."""

from argparse import ArgumentParser, Namespace

from cl_lint import api
from cl_lint.cli import console, flags
from cl_lint.report import changes

EXAMPLE = "cl-lint changes main src/kernels --format markdown"
_FORMATS = {"text": changes.as_text, "json": changes.as_json, "markdown": changes.as_markdown}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("ref", metavar="REF", help="the commit or branch that the change started from")
    parser.add_argument("paths", nargs="*", default=[], metavar="PATH", help="files or folders (default: .)")
    parser.add_argument("--format", choices=_FORMATS, default="text", help="default: text")
    flags.add_settings(parser)


def run(args: Namespace) -> int:
    console.show(_FORMATS[args.format](api.altered_kernels(args.ref, args.paths or ".", flags.options(args))))
    return 0
