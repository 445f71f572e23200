"""The entry points and kernel files that a host file asks for by name."""

import re
from collections.abc import Iterator
from functools import cache, partial
from typing import NamedTuple

from cl_lint.host.code import Text
from cl_lint.host.file import HostFile
from cl_lint.host.values import Hole, KeyValue, leaves
from cl_lint.source.language import KERNEL_SUFFIXES

_ABOUT_KERNELS = re.compile(r"(?i)kernel|program|source|load")
_MAKES_A_KERNEL = re.compile(r"(?i)(?:create_?kernel\w*|(?<![a-z_])kernel|kernel_?name)$")
_METHOD = re.compile(rb"(?:prg|prog\w*|build\([^()\n]*\))\.(\w+)")  # pyopencl has one for each entry point


class Request(NamedTuple):
    """A `name` as it is written on a `line`. It may be a kernel's file, its key or an entry point."""

    name: str
    line: int
    is_entry_point: bool = False
    is_path: bool = False


def requests_in(file: HostFile) -> Iterator[Request]:
    """The variables, paths and words that a file hands to calls, any of which may name a kernel."""
    first_line_of = cache(partial(file.line_of, Text("", 0, len(file.data))))
    for use in (use for use in file.flow.uses if use.is_parsed):
        for value in use.values:
            pieces = [
                it
                for piece in leaves(value)
                for it in (piece.value if isinstance(piece, KeyValue) else [piece])
            ]
            # A word beside a hole is only a part of a name.
            is_whole = not any(isinstance(piece, Hole) for piece in pieces) and len(value) == 1
            for piece in pieces:
                if isinstance(piece, Hole) and not piece.serial:
                    yield Request(piece.name, first_line_of(piece.name))
                elif isinstance(piece, Text) and piece.text.endswith(KERNEL_SUFFIXES):
                    yield Request(piece.text, file.line_of(piece), is_path=True)
                elif isinstance(piece, Text) and is_whole and _ABOUT_KERNELS.search(use.name):
                    yield Request(piece.text, file.line_of(piece), bool(_MAKES_A_KERNEL.search(use.name)))
    if file.path.endswith(".py") and not file.code.errors:
        for found in _METHOD.finditer(file.data):
            *lines, before = file.data[: found.start()].split(b"\n")
            if b"#" not in before:
                yield Request(found[1].decode(), len(lines) + 1, is_entry_point=True)
