"""`cl-lint record`. It prints to stderr, since stdout is the command's."""

import os
import tempfile
from argparse import REMAINDER, ArgumentParser, Namespace

from cl_lint.builds.recorded import Checkout, Recording
from cl_lint.cli import console
from cl_lint.errors import ClLintError
from cl_lint.record.drafting import Drafter
from cl_lint.record.layer import run_under_layer
from cl_lint.record.log import CallLog
from cl_lint.record.merging import add_records
from cl_lint.record.survey import Survey
from cl_lint.report.plain import counted
from cl_lint.settings.file import about
from cl_lint.settings.model import RECORD_NAME
from cl_lint.settings.records import Record
from cl_lint.source.files import Files
from cl_lint.source.language import is_header
from cl_lint.source.paths import display, repository_root

EXAMPLE = "cl-lint record -- ctest"
_NAMES_SHOWN = 20
_NO_LAYER = (
    "no OpenCL loader took the layer. Either the command used no OpenCL, or it cleared OPENCL_LAYERS and "
    "CL_LINT_RECORD, or its loader has no layers; install a newer one, such as ocl-icd 2.3"
)
_CACHES = (
    "turn the program's cache of binaries off, as with OPENCV_OPENCL_CACHE_ENABLE=0 or PYOPENCL_NO_CACHE=1, "
    "and record again"
)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--output",
        metavar="FILE",
        help=f"the file to add to (default: the repository's {RECORD_NAME})",
    )
    parser.add_argument(
        "--show",
        type=int,
        metavar="LINE",
        help="run nothing, and print today's source of the build on that line",
    )
    parser.add_argument("-v", "--verbose", action="store_true", help="list every kernel that has no record")
    parser.add_argument(
        "command", nargs=REMAINDER, metavar="-- COMMAND", help="what to run, such as the tests"
    )


def run(args: Namespace) -> int:
    root = repository_root(os.getcwd()) or os.getcwd()
    path = os.path.abspath(args.output or os.path.join(root, RECORD_NAME))
    if args.show is not None:
        return _show(Recording(path, root, Files()), args.show)
    command = args.command[1:] if args.command[:1] == ["--"] else args.command
    if not command:
        raise ClLintError("record needs a command, as in `cl-lint record -- ctest`")
    # A long run must not be in vain.
    if os.path.lexists(path):
        Recording(path, root, Files())
    if not os.access(os.path.dirname(path), os.W_OK):
        raise ClLintError(f"{display(path)}: cannot be written: its folder is missing or read-only")
    with tempfile.TemporaryDirectory(prefix="cl-lint-", ignore_cleanup_errors=True) as folder:
        status = run_under_layer(command, folder)
        keep(CallLog(folder), path, Checkout(root, Files()), args.verbose)
    return status


def _show(recording: Recording, line: int) -> int:
    with about(f"{recording.shown}:{line}"):
        if line not in recording.records:
            raise ClLintError("there is no build on that line")
        stretches = recording.checkout.stretches(recording.records[line])
    console.emit("".join(text for text, _ in stretches).encode("utf-8", "replace"))
    return 0


def keep(log: CallLog, path: str, checkout: Checkout, is_verbose: bool) -> None:
    """Add a log's builds to the file, and say what was seen."""
    if log.binaries:
        console.note(f"{counted(log.binaries, 'program')} came from a binary, which has no source; {_CACHES}")
    if not log.calls:
        cause = "the command built no OpenCL program from source" if log.has_layer else _NO_LAYER
        console.note(f"nothing was recorded: {cause}")
        return
    survey = Survey(checkout, log.words())
    drafter = Drafter(log, checkout, survey)
    new = list(drafter.records())
    kernels = counted(len({record.kernel for record in new}), "kernel")
    console.note(f"saw {counted(log.calls.total(), 'build')} of {kernels}")
    for cause, count in drafter.left_out.items():
        console.note(f"left out {counted(count, 'build')}: {cause}")
    if failed := sorted({display(checkout.path(each.kernel)) for each in new if each.verdict == "failed"}):
        console.note(f"the driver refused builds of {', '.join(failed)}")
    if new:
        records, added, dropped = add_records(new, path, checkout, survey)
        gone = f", and {dropped:,} that no longer matched are gone" if dropped else ""
        console.note(f"{display(path)} has {counted(len(records), 'build')}: {added:,} new{gone}")
        _note_unseen(records, survey, checkout, is_verbose)


def _note_unseen(records: list[Record], survey: Survey, checkout: Checkout, is_verbose: bool) -> None:
    seen = {checkout.path(name) for record in records for name in (*record.files, *record.headers)}
    kernels = (checkout.path(name) for name in survey.kernels if not is_header(name))
    unseen = sorted(display(path, address=True) for path in kernels if path not in seen)
    if unseen:
        shown = unseen if is_verbose else unseen[:_NAMES_SHOWN]
        more = f", and {len(unseen) - len(shown):,} more that -v lists" if shown != unseen else ""
        console.note(f"no build was seen of {counted(len(unseen), 'kernel')}: {', '.join(shown)}{more}")
