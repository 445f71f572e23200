"""`cl-lint init`."""

import os
from argparse import ArgumentParser, Namespace

from cl_lint.cli import console, flags
from cl_lint.errors import ClLintError
from cl_lint.permute.draft import draft_settings
from cl_lint.report import plain
from cl_lint.run.atomic import write_atomically
from cl_lint.settings import write
from cl_lint.settings.file import NAMES, about, read_table
from cl_lint.source.files import Files
from cl_lint.source.paths import display, parents, relative_to

EXAMPLE = "cl-lint init src/kernels"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "path", nargs="?", default=".", metavar="PATH", help="the kernels to learn from (default: .)"
    )
    flags.add_settings(parser)


def run(args: Namespace) -> int:
    if args.config:
        raise ClLintError("init writes cl-lint.toml and reads no settings, so it takes no --config")
    path, options = os.path.abspath(args.path), flags.options(args)
    folder = path if os.path.isdir(path) else os.path.dirname(path)
    # Settings apply only to the files below them.
    root = os.getcwd() if relative_to(path, os.getcwd()) else folder
    _refuse_if_configured(folder)
    if not os.path.lexists(path):
        raise ClLintError(f"{args.path}: no such file or directory")
    draft, report = draft_settings(path, root, options)
    for failure in report.failures:
        console.note(": ".join(failure))
    target = os.path.join(root, NAMES[0])
    with about(display(target)):
        write_atomically(target, write.render(draft).encode("utf-8", "replace"))
    names = {*draft.macros, *(name for override in draft.overrides for name in override.macros)}
    counts = f"{plain.counted(len(names), 'macro')} from {plain.counted(len(report.files), 'file')}"
    console.show([plain.line(f"wrote {display(target)} with the values of {counts}")])
    offers = (
        ("extend-suffixes", draft.suffixes, draft.uses_suffixes),
        ("host-sources", draft.host_sources, draft.uses_hosts),
    )
    for key, items, is_used in offers:
        if items:
            state = "set" if is_used else "proposed in a comment, since it brings new findings"
            console.show([plain.line(f"{key} ({', '.join(items)}) is {state}")])
    return 2 if report.failures else 0


def _refuse_if_configured(folder: str) -> None:
    """A new file would replace, hide or be hidden by one that applies here."""
    for path in (os.path.join(parent, name) for parent in parents(folder) for name in NAMES):
        if os.path.lexists(path) and (
            not path.endswith("pyproject.toml") or read_table(path, Files()) is not None
        ):
            raise ClLintError(f"{display(path)}: settings already exist, and init never overwrites them")
