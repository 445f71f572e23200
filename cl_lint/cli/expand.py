"""`cl-lint expand`."""

import os
from argparse import ArgumentParser, Namespace

from cl_lint.cli import console, flags, kernels
from cl_lint.errors import ClLintError
from cl_lint.permute import space
from cl_lint.permute.kernel import Kernel
from cl_lint.preprocess.whole import PreprocessError, RefusedError, preprocess
from cl_lint.report import plain
from cl_lint.report.matrix import label
from cl_lint.run.atomic import write_atomically
from cl_lint.settings.file import about

EXAMPLE = "cl-lint expand blur.cl --permute RADIUS=1..3 --out expanded"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE")
    parser.add_argument("--permutation", type=int, metavar="N", help="only the Nth permutation, from 1")
    parser.add_argument("--out", metavar="DIR", help="write a file for each permutation here")
    parser.add_argument("--no-builtins", action="store_true", help="leave out OpenCL's predefined macros")
    flags.add_settings(parser)


def run(args: Namespace) -> int:
    kernel = Kernel(args.file, flags.options(args))
    columns = kernels.permutation_options(kernel)
    numbers = range(1, len(columns) + 1)
    if args.permutation is not None:
        if args.permutation not in numbers:
            raise ClLintError(
                f"{kernel.shown}: --permutation {args.permutation} is out of range; "
                f"it must be from 1 to {len(columns)}"
            )
        numbers = range(args.permutation, args.permutation + 1)
    status = 0
    for number in numbers:
        title = f"permutation {number} of {len(columns)}: {label(columns[number - 1])}"
        macros = space.definitions(kernel.declared, kernel.permutations[number - 1])
        try:
            data = preprocess(kernel.outline, kernel.loader, macros, not args.no_builtins).encode(
                "utf-8", "surrogateescape"
            )
        except (PreprocessError, RefusedError) as error:
            console.note(f"{error} (in {title})")
            status = max(status, 2 if isinstance(error, RefusedError) else 1)
            continue
        if args.out is None:
            console.emit(f"// {plain.printable(title)}\n".encode() * (len(numbers) > 1) + data)
        else:
            console.show([plain.line(f"{_save(args, number, data)}: {title}")])
    return status


def _save(args: Namespace, number: int, data: bytes) -> str:
    stem, suffix = os.path.splitext(os.path.basename(args.file))
    path: str = os.path.join(args.out, f"{stem}.{number}{suffix}")
    os.makedirs(args.out, exist_ok=True)
    with about(path):
        write_atomically(path, data)
    return path
