"""`cl-lint matrix`."""

from argparse import ArgumentParser, Namespace

from cl_lint.cli import console, flags, kernels
from cl_lint.permute.kernel import Kernel
from cl_lint.permute.matrix import rows
from cl_lint.report import matrix

EXAMPLE = "cl-lint matrix blur.cl --permute RADIUS=1..3 --format markdown"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE")
    parser.add_argument(
        "--format", choices=("text", "markdown", "json"), default="text", help="default: text"
    )
    flags.add_settings(parser)


def run(args: Namespace) -> int:
    kernel = Kernel(args.file, flags.options(args))
    kernel.outline.require_sound()
    columns = kernels.permutation_options(kernel)
    file = kernel.analyse()
    kernels.note_unchecked(file)
    table = rows(file, kernel.permutations)
    if args.format == "json":
        console.show(matrix.as_json(table, columns, kernel.shown))
    else:
        console.show((matrix.as_markdown if args.format == "markdown" else matrix.as_text)(table, columns))
    return 0
