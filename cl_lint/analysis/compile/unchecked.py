"""What compiling a kernel leaves open, put into words."""

import os
import shlex
from collections.abc import Iterable, Iterator, Set
from typing import NamedTuple

from cl_lint.analysis.compile import limits
from cl_lint.analysis.compile.compilation import Compilation
from cl_lint.analysis.compile.diagnostics import Diagnostic
from cl_lint.analysis.compile.doubts import Doubt
from cl_lint.analysis.compile.findings import witness
from cl_lint.analysis.compile.search import CPP, ENABLE_HALF, VERSION_2
from cl_lint.analysis.compile.stand_ins import KEYWORDS
from cl_lint.analysis.compile.trial import Trial
from cl_lint.solve.terms import Cond
from cl_lint.solve.unknowns import regardless
from cl_lint.source.file import Directive, Span

_NAMES_SHOWN = 20
_BRANCHES_LISTED = 10

Note = tuple[Span, str]


class Open(NamedTuple):
    """An error that is no finding. With no `doubt`, it needs a mix of options.

    Only the options that `about` tests are worth showing, if it is given.
    """

    trial: Trial
    error: Diagnostic
    doubt: Doubt | None
    about: Cond | None = None


def notes(
    compilation: Compilation, errors: list[Open], left: Set[Directive] | None, is_cut: bool
) -> tuple[Note, ...]:
    """`left` are the branches that were not compiled, or None if no build was."""
    top = Span(compilation.program.file.source, 0, 0)
    failed = [trial for trial in compilation.tried if trial.failure][:1]
    found = [(top, f"not compiled{_options(compilation, trial)}: {trial.failure}") for trial in failed]
    found += _doubted(compilation, errors, left, top)
    if is_cut and (left != set() or len(compilation.cover.planner.listed) > limits.LISTED_BUILDS):
        found.append(
            (top._replace(end=1), "not every branch was compiled: the kernel passes the limit on builds")
        )
    found = found or list(_branches(compilation, left or set()))
    found += [*_conditional(compilation, errors, top), *_guesses(compilation, top)]
    if left is None and not found:
        found.append((top, "not compiled: no options were found that the kernel accepts"))
    return tuple(found)


def _doubted(
    compilation: Compilation, errors: list[Open], left: Set[Directive] | None, top: Span
) -> Iterator[Note]:
    """One note for each reason, with all its macros."""
    by_reason: dict[str, list[Open]] = {}
    for each in errors:
        build = each.trial.build
        # A doubt matters only if no other build made up for it.
        if each.doubt and (left is None or not build.wanted.vars or left & compilation.cover.taken(build)):
            by_reason.setdefault(each.doubt.reason, []).append(each)
    for reason, alike in by_reason.items():
        trial, error, _, about = alike[0]
        macros = _listed(name for each in alike if each.doubt for name in each.doubt.macros)
        advice = f"; supply {macros} with -D or --builds" if macros else ""
        options = _options(compilation, trial, about)
        yield error.span or top, f'not compiled{options}: clang says "{error.message}"; {reason}{advice}'


def _conditional(compilation: Compilation, errors: list[Open], top: Span) -> Iterator[Note]:
    by_gist: dict[str, Open] = {}
    for each in errors:
        # Code that needs a feature need not guard against the devices without it.
        if each.doubt is None and not each.trial.lacks_a_feature:
            by_gist.setdefault(each.error.gist, each)
    for trial, error, _, about in by_gist.values():
        yield (
            error.span or top,
            f'clang says "{error.message}"{_options(compilation, trial, about)}, but not in every build '
            "of this place; if the host passes that, list it with --builds",
        )


def _branches(compilation: Compilation, left: Set[Directive]) -> Iterator[Note]:
    cover = compilation.cover
    for branch in sorted(left, key=lambda branch: (branch.source.path, branch.start))[:_BRANCHES_LISTED]:
        when = cover.branches[branch]
        is_planned = cover.planner.possible(regardless(when))
        reason = "each build of this branch failed" if is_planned else cover.why_not(when)
        yield branch.span, f"not compiled: {reason}"


def _guesses(compilation: Compilation, top: Span) -> Iterator[Note]:
    """Where compiling rests on a guess that could as well hide a fault."""
    program, causes = compilation.program, compilation.search.causes
    if program.borrowed:
        files = _listed(map(os.path.basename, program.prelude))
        yield top._replace(end=2), f"compiled after {files}, for its types; name the real files in `prelude`"
    names = [
        name
        for name in compilation.search.guesses.stand_ins
        if name in causes and not name.isupper()
        if not (program.is_optional_builtin(name) or name.startswith("__") or name in KEYWORDS)
    ]
    if names and (span := causes[names[0]].span):
        yield span, f"nothing declares {_listed(names)}, so a stand-in was compiled in its place"
    if (error := causes.get(ENABLE_HALF)) and error.span:
        yield error.span, f'compiled with cl_khr_fp16 enabled, since without it clang says "{error.message}"'
    for flags in (VERSION_2, CPP):
        if (error := causes.get(flags)) and error.span:
            reason = f'compiled with {flags[0]}, since for OpenCL C 1.2 clang says "{error.message}"'
            yield error.span, f"{reason}; set -cl-std in compile-flags"


def _options(compilation: Compilation, trial: Trial, about: Cond | None = None) -> str:
    options = witness(compilation, trial, about)
    return f" with {shlex.join(options)}" if options else ""


def _listed(names: Iterable[str]) -> str:
    found = list(dict.fromkeys(names))
    more = len(found) - _NAMES_SHOWN
    return ", ".join(found[:_NAMES_SHOWN]) + (f" and {more} more" if more > 0 else "")
