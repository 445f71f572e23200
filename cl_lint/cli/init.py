"""`cl-lint init`."""

import os
from argparse import ArgumentParser, Namespace
from dataclasses import replace

from cl_lint import api
from cl_lint.cli import console, flags
from cl_lint.errors import ClLintError
from cl_lint.permute.proposal import Proposal, include_dirs, propose
from cl_lint.report import plain
from cl_lint.rule import rule_defaults
from cl_lint.run.atomic import write_atomically
from cl_lint.run.discover import Discovery
from cl_lint.settings import write
from cl_lint.settings.file import NAMES, about, read_table
from cl_lint.settings.model import Options
from cl_lint.settings.resolve import Resolver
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
    discovery = Discovery([args.path], Resolver(Options(), rule_defaults()))
    if discovery.failures and not discovery.tasks:
        raise ClLintError(": ".join(discovery.failures[0]))
    given = [os.path.abspath(name) for name in options.include_dirs]
    options = replace(
        options, include_dirs=include_dirs([task.path for task in discovery.tasks], root, given)
    )
    report = api.lint_paths([args.path], options, jobs=None)
    for failure in report.failures:
        console.note(": ".join(failure))
    proposal = propose([os.path.abspath(name) for name in report.files], options)
    target = os.path.join(root, NAMES[0])
    with about(display(target)):
        write_atomically(target, _text(proposal, options, root).encode("utf-8", "replace"))
    names = {*proposal.shared, *(name for local in proposal.local.values() for name in local.macros)}
    counts = f"{plain.counted(len(names), 'macro')} from {plain.counted(len(report.files), 'file')}"
    console.show([plain.line(f"wrote {display(target)} with the values of {counts}")])
    return 2 if report.failures else 0


def _refuse_if_configured(folder: str) -> None:
    """A new file would replace, hide or be hidden by one that applies here."""
    for path in (os.path.join(parent, name) for parent in parents(folder) for name in NAMES):
        if os.path.lexists(path) and (not path.endswith("pyproject.toml") or read_table(path) is not None):
            raise ClLintError(f"{display(path)}: settings already exist, and init never overwrites them")


def _text(proposal: Proposal, options: Options, root: str) -> str:
    def relative(path: str) -> str:
        return os.path.relpath(path, root).replace(os.sep, "/")

    groups: dict[str, tuple[list[str], str]] = {}
    for path, local in proposal.local.items():
        groups.setdefault(repr(local), ([], path))[0].append(relative(path))
    given = Resolver(options, rule_defaults()).settings(os.path.join(root, NAMES[0])).macros
    overrides = [(files, *proposal.local[first]) for files, first in groups.values()]
    return write.render(
        [*map(relative, options.include_dirs)], options.defines, {**proposal.shared, **given}, overrides
    )
