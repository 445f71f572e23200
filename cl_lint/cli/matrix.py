"""`cl-lint matrix`."""

from argparse import Namespace

from cl_lint.cli import arguments, console, kernels
from cl_lint.permute.kernel import Kernel
from cl_lint.permute.matrix import rows
from cl_lint.report import matrix


def run(args: Namespace) -> int:
    kernel = Kernel(args.file, arguments.options(args))
    kernel.require_sound()
    columns = kernels.permutation_options(kernel)
    file = kernel.analyse()
    kernels.note_unchecked(file)
    table = rows(file, kernel.permutations)
    if args.format == "json":
        console.show(matrix.as_json(table, columns, kernel.shown))
    else:
        console.show((matrix.as_markdown if args.format == "markdown" else matrix.as_text)(table, columns))
    return 0
