"""`cl-lint unwrap`."""

import json
import os
from argparse import ArgumentParser, Namespace

from cl_lint.cli import console
from cl_lint.compiler.sources import compiler_text
from cl_lint.settings.file import about
from cl_lint.source.bounds import bounds_of
from cl_lint.source.file import Source
from cl_lint.source.files import Files
from cl_lint.source.paths import display

EXAMPLE = "cl-lint unwrap common.opencl xaxpy.opencl | clang -x cl -fsyntax-only -"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="the files to join, in order")


def run(args: Namespace) -> int:
    console.emit(b"".join(map(_with_marker, args.files)))
    return 0


def _with_marker(name: str) -> bytes:
    """The `#line` makes a compiler's messages name the file and its own lines."""
    with about(name):
        source = Source(os.path.abspath(name), Files(bounds=bounds_of([name], (), ())).text(name))
    quoted = json.dumps(display(name), ensure_ascii=False)
    return b"#line 1 %s\n%s\n" % (os.fsencode(quoted), compiler_text(source))
