"""`cl-lint expand`."""

import os
from argparse import ArgumentParser, Namespace
from hashlib import sha256

from cl_lint.cli import console, flags, kernels
from cl_lint.errors import ClLintError, PreprocessError, RefusedError
from cl_lint.permute.kernel import Kernel
from cl_lint.report import plain
from cl_lint.report.matrix import label
from cl_lint.rule import listed
from cl_lint.run.atomic import write_atomically
from cl_lint.settings.file import about

EXAMPLE = "cl-lint expand blur.cl --permute RADIUS=1..3 --out expanded"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE")
    parser.add_argument("--permutation", type=int, metavar="N", help="only the Nth permutation, from 1")
    parser.add_argument("--out", metavar="DIR", help="write a file for each permutation here")
    parser.add_argument("--no-builtins", action="store_true", help="leave out OpenCL's predefined macros")
    parser.add_argument("--line-markers", action="store_true", help="say with #line where each line is from")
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
    if len(devices := kernel.declared.settings.devices) > 1:
        console.note(f"expanding for {devices[0].name}; choose another device with --device")
    status = 0
    by_digest: dict[bytes, list[int]] = {}
    for number in numbers:
        permutation = kernel.permutations[number - 1]
        title = f"permutation {number} of {len(columns)}: {label(columns[number - 1])}"
        try:
            text = kernel.preprocessed(permutation, not args.no_builtins, args.line_markers)
        except (PreprocessError, RefusedError) as error:
            console.note(f"{error} (in {title})")
            status = max(status, 2 if isinstance(error, RefusedError) else 1)
            continue
        data = text.encode("utf-8", "surrogateescape")
        by_digest.setdefault(sha256(data).digest(), []).append(number)
        if args.out is None:
            console.emit(f"// {plain.printable(title)}\n".encode() + data if len(numbers) > 1 else data)
        else:
            console.show([plain.line(f"{_save(args, number, data)}: {title}")])
    for same in by_digest.values():
        if len(same) > 1:
            console.note(f"permutations {listed(map(str, same), most=16)} come out the same")
    return status


def _save(args: Namespace, number: int, data: bytes) -> str:
    stem, suffix = os.path.splitext(os.path.basename(args.file))
    path: str = os.path.join(args.out, f"{stem}.{number}{suffix}")
    os.makedirs(args.out, exist_ok=True)
    with about(path):
        write_atomically(path, data)
    return path
