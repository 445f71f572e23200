"""What compiling a kernel leaves open, put into words."""

import shlex
from collections.abc import Iterable, Iterator, Set
from typing import NamedTuple

from cl_lint.compiler import limits
from cl_lint.compiler.diagnostics import Diagnostic
from cl_lint.finding import TRY_AGAIN, Remedy
from cl_lint.settings.write import setting
from cl_lint.solve.terms import Cond
from cl_lint.solve.unknowns import regardless
from cl_lint.source.file import Directive, Span
from cl_lint.symbolic.unchecked import Note
from cl_lint.trials.compilation import Compilation
from cl_lint.trials.doubts import Doubt
from cl_lint.trials.findings import witness
from cl_lint.trials.search import CPP, ENABLE_HALF, VERSION_2
from cl_lint.trials.stand_ins import KEYWORDS
from cl_lint.trials.trial import Trial

_NAMES_SHOWN = 20
_BRANCHES_LISTED = 10

_LIST_IT = Remedy("if the host passes such options, list its builds", 'builds = "builds.txt"', True)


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
    found = [
        Note(top, f"not compiled{_options(compilation, trial)}: {trial.failure}", TRY_AGAIN)
        for trial in failed
    ]
    found += _doubted(compilation, errors, left, top)
    if is_cut and (left != set() or len(compilation.cover.planner.listed) > limits.LISTED_BUILDS):
        found.append(
            Note(top._replace(end=1), "not every branch was compiled: it passes the limit on builds")
        )
    found = found or list(_branches(compilation, left or set()))
    found += [*_conditional(compilation, errors, top), *_guesses(compilation)]
    if left is None and not found:
        found.append(Note(top, "not compiled: no options were found that the kernel accepts"))
    return tuple(found)


def _doubted(
    compilation: Compilation, errors: list[Open], left: Set[Directive] | None, top: Span
) -> Iterator[Note]:
    """One note for each reason, with all its macros."""
    by_reason: dict[Doubt, list[Open]] = {}
    for each in errors:
        build = each.trial.build
        # A doubt matters only if no other build made up for it.
        if each.doubt and (left is None or not build.wanted.vars or left & compilation.cover.taken(build)):
            by_reason.setdefault(each.doubt._replace(macros=()), []).append(each)
    for doubt, alike in by_reason.items():
        trial, error, _, about = alike[0]
        macros = [name for each in alike if each.doubt for name in each.doubt.macros]
        said = (
            f'not compiled{_options(compilation, trial, about)}: clang says "{error.message}"; {doubt.reason}'
        )
        if macros:
            yield Note(error.span or top, f"{said}; supply {_listed(macros)}", _supply(compilation, macros))
        else:
            yield Note(error.span or top, said, Remedy(doubt.reason, doubt.paste) if doubt.paste else None)


def _conditional(compilation: Compilation, errors: list[Open], top: Span) -> Iterator[Note]:
    by_gist: dict[str, Open] = {}
    for each in errors:
        # Code that needs a feature need not guard against the devices without it.
        if each.doubt is None and not each.trial.lacks_a_feature:
            by_gist.setdefault(each.error.gist, each)
    for trial, error, _, about in by_gist.values():
        said = f'clang says "{error.message}"{_options(compilation, trial, about)}'
        yield Note(error.span or top, f"{said}, but not in every build of this place", _LIST_IT)


def _branches(compilation: Compilation, left: Set[Directive]) -> Iterator[Note]:
    cover = compilation.cover
    for branch in sorted(left, key=lambda branch: (branch.source.path, branch.start))[:_BRANCHES_LISTED]:
        when = cover.branches[branch]
        is_planned = cover.planner.possible(regardless(when))
        reason = "each build of this branch failed" if is_planned else cover.why_not(when)
        yield Note(branch.span, f"not compiled: {reason}")


def _guesses(compilation: Compilation) -> Iterator[Note]:
    """Where compiling rests on a guess that could as well hide a fault."""
    program, causes = compilation.program, compilation.search.causes
    names = [
        name
        for name in compilation.search.guesses.stand_ins
        if name in causes and not (name.isupper() or name.startswith("__") or name in KEYWORDS)
        if not (program.is_optional_builtin(name) or program.is_hosts(name))
    ]
    if names and (span := causes[names[0]].span):
        reason = f"nothing declares {_listed(names)}, so a stand-in was compiled in its place"
        yield Note(span, reason, _supply(compilation, names))
    if (error := causes.get(ENABLE_HALF)) and error.span:
        reason = f'compiled with cl_khr_fp16 enabled from the start, since clang says "{error.message}"'
        yield Note(error.span, reason, Remedy("enable the extension before its first use", "", True))
    for flags in (VERSION_2, CPP):
        if (error := causes.get(flags)) and error.span:
            reason = f'compiled with {flags[0]}, since for OpenCL C 1.2 clang says "{error.message}"'
            yield Note(error.span, reason, Remedy("name the host's version", setting("compile-flags", flags)))


def _supply(compilation: Compilation, names: list[str]) -> Remedy:
    stand_ins = compilation.search.guesses.stand_ins
    tried = [stand_ins[name].option[2:] if name in stand_ins else f"{name}=" for name in names[:_NAMES_SHOWN]]
    paste = "\n".join(setting("defines", [text]) for text in tried)
    return Remedy("give the macros the host's values in place of these", paste)


def _options(compilation: Compilation, trial: Trial, about: Cond | None = None) -> str:
    options = witness(compilation, trial, about)
    return f" with {shlex.join(options)}" if options else ""


def _listed(names: Iterable[str]) -> str:
    found = list(dict.fromkeys(names))
    more = len(found) - _NAMES_SHOWN
    return ", ".join(found[:_NAMES_SHOWN]) + (f" and {more} more" if more > 0 else "")
