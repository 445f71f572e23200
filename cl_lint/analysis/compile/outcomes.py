"""The record of compiling one kernel: its faults, what was left unchecked, and the branches compiled."""

import os
import re
import shlex
from collections.abc import Iterable
from typing import NamedTuple

from cl_lint.analysis.builds.builds_file import ListedBuild
from cl_lint.analysis.builds.cover import Cover
from cl_lint.analysis.compile import limits
from cl_lint.analysis.compile.clang import Clang
from cl_lint.analysis.compile.diagnostics import Diagnostic, ErrorKind
from cl_lint.analysis.compile.doubts import Doubt, is_of_a_vendor
from cl_lint.analysis.compile.program import ProgramText
from cl_lint.analysis.compile.repairs import VERSION_2
from cl_lint.analysis.compile.stand_ins import KEYWORDS
from cl_lint.analysis.compile.taint import scene
from cl_lint.analysis.compile.trials import ENABLE_HALF, Trial, Workshop
from cl_lint.analysis.compile.verdict import CompileError, Ledger
from cl_lint.analysis.engine import Engine
from cl_lint.analysis.options import Witness, macros_of
from cl_lint.solve.terms import TRUE, Cond, holds
from cl_lint.solve.unknowns import regardless
from cl_lint.source.brackets import unpaired
from cl_lint.source.file import Directive, Span

_NOTES_SHOWN = 3
_NAMES_SHOWN = 8
_MACROS_SHOWN = 20
_BRANCHES_LISTED = 10


class _Doubted(NamedTuple):
    """An error that is no finding. Only the options that `about` tests are worth showing, if it is given."""

    trial: Trial
    error: Diagnostic
    doubt: Doubt
    about: Cond | None


class Outcomes:
    """The record for one kernel. `close` gives its findings."""

    def __init__(
        self, file: Engine, program: ProgramText, cover: Cover, clang: Clang, ledger: Ledger
    ) -> None:
        self._program = program
        self._file = file
        self._cover = cover
        self._clang = clang
        self._ledger = ledger
        self._top = Span(file.source, 0, 0)
        self._faults: list[CompileError] = []
        self._causes: set[object] = set()
        self._doubts: list[_Doubted] = []
        self._conditional: set[str] = set()
        self._any_judged = False

    def judged(self, trial: Trial) -> None:
        """The build compiles, or fails on a fault that is reported."""
        self._any_judged = True
        self._ledger.compiled |= self._cover.taken(trial.build)

    def failed(self, trial: Trial) -> None:
        self._file.unchecked.add(self._top, f"not compiled{self._with_options(trial)}: {trial.failure}")

    def doubted(self, trial: Trial, error: Diagnostic, doubt: Doubt, about: Cond | None = None) -> None:
        self._doubts.append(_Doubted(trial, error, doubt, about))

    def conditional(self, trial: Trial, error: Diagnostic, about: Cond) -> None:
        """The error needs a mix of options, of which those that `about` tests matter."""
        # Code that needs an extension need not guard against the devices without it.
        is_about_a_type = trial.lacks_a_type and re.search("half|double", error.message)
        if error.gist not in self._conditional and not is_about_a_type:
            self._conditional.add(error.gist)
            self._file.unchecked.add(
                error.span or self._top,
                f'clang says "{error.message}"{self._with_options(trial, about)}, but not in every build '
                "of this place; if the host passes that, list it with --builds",
            )

    def confirmed(
        self, trial: Trial, error: Diagnostic, listed: ListedBuild | None, when: Cond = TRUE
    ) -> None:
        error = trial.find(error) or error
        assert error.span is not None
        causes: set[object] = {(error.span.source, error.span.line), error.undeclared or error.span}
        spelled = [note.span for note in error.notes if note.is_expansion]
        if spelled and error.kind is ErrorKind.SYNTAX:
            causes.add(spelled[-1])
        region = trial.text.region_at(error.span)
        if when is not TRUE and not (region and region.when is when):
            causes.add(when)  # one branch can break many lines
        if self._causes.isdisjoint(causes):
            notes = [note for note in error.notes if not note.message.startswith("candidate")][-_NOTES_SHOWN:]
            witness = listed.options if listed else self._witness(trial, when)
            command = self._clang.reproduction(trial.command)
            origin = listed.origin if listed else None
            self._faults.append(CompileError(error.span, error.message, [*notes], witness, command, origin))
        self._causes |= causes

    def is_explained(self, trial: Trial, error: Diagnostic) -> bool:
        """Whether another rule reported an error in this statement, or the brackets that upset clang."""
        if error.span is None or not self._ledger.reported:
            return False
        text, spans = trial.text, scene(trial.text, error)
        for other in self._ledger.reported:
            if other.source is error.span.source and other.line == error.span.line:
                return True
            if text.compiles(other) and any(
                span.source is other.source and span.start <= other.start < span.end for span in spans
            ):
                return True
        called = text.expanded(text.names([text.function(error.span)]))
        opens = any(unpaired(macro.body) for name in called for macro in text.macros.get(name, ()))
        sources = {other.source for other in self._ledger.reported}
        return opens or any(unpaired(text.code(source)) for source in sources)

    def _witness(self, trial: Trial, about: Cond | None) -> Witness:
        """The build's options for its guards, or only those that `about` needs. No stand-in is added."""
        planner, witnesses = self._cover.planner, self._file.witnesses
        options = planner.options(planner.plain(trial.as_planned))
        if about is not None and trial.build.seed is None:
            needed = witnesses.essentials(about)
            if holds(needed, trial.planned):
                names = macros_of(witnesses.options(trial.planned, needed) or ())
                options = tuple(option for option in options if names.keys() & macros_of((option,)))
        invented = {name: each.option for name, each in trial.invented.items()}
        return tuple(invented.get(option[2:].partition("=")[0], option) for option in options)

    def _with_options(self, trial: Trial, about: Cond | None = None) -> str:
        options = self._witness(trial, about)
        return f" with {shlex.join(options)}" if options else ""

    def close(self, workshop: Workshop, is_cut: bool) -> list[CompileError]:
        """Count the branches, and list what is still open."""
        cover, ledger, unchecked = self._cover, self._ledger, self._file.unchecked
        ledger.reachable = {
            branch
            for branch, when in cover.branches.items()
            if branch in ledger.compiled or cover.planner.possible(when) is not False
        }
        left = ledger.reachable - ledger.compiled
        is_explained = self._note_doubts(left) or self._top in unchecked.notes
        self._note_inventions(workshop)
        if is_cut and (left or len(cover.planner.listed) > limits.LISTED_BUILDS):
            reason = "not every branch was compiled: the kernel passes the limit on builds"
            unchecked.add(self._top._replace(end=1), reason)
        elif not is_explained:
            self._note_branches(left)
        if not self._any_judged and not unchecked.notes:
            unchecked.add(self._top, "not compiled: no options were found that the kernel accepts")
        return self._faults

    def _note_doubts(self, left: set[Directive]) -> bool:
        """One note for each reason, with all its macros. Whether there is any."""
        by_reason: dict[str, list[_Doubted]] = {}
        for each in self._doubts:
            # A doubt matters only if no other build made up for it.
            build = each.trial.build
            if not self._any_judged or not build.wanted.vars or left & self._cover.taken(build):
                by_reason.setdefault(each.doubt.reason, []).append(each)
        for reason, doubts in by_reason.items():
            trial, error, _, about = doubts[0]
            macros = _listed((name for each in doubts for name in each.doubt.macros), _MACROS_SHOWN)
            self._file.unchecked.add(
                error.span or self._top,
                f'not compiled{self._with_options(trial, about)}: clang says "{error.message}"; {reason}'
                + (f"; supply {macros} with -D or --builds" if macros else ""),
            )
        return bool(by_reason)

    def _note_branches(self, left: set[Directive]) -> None:
        for branch in sorted(left, key=lambda branch: (branch.source.path, branch.start))[:_BRANCHES_LISTED]:
            when = self._cover.branches[branch]
            is_planned = self._cover.planner.possible(regardless(when))
            reason = "each build of this branch failed" if is_planned else self._cover.why_not(when)
            self._file.unchecked.add(branch.span, f"not compiled: {reason}")

    def _note_inventions(self, workshop: Workshop) -> None:
        """Say where compiling rests on a guess that could as well hide a fault."""
        if self._program.borrowed:
            files = _listed(map(os.path.basename, self._program.prelude), _NAMES_SHOWN)
            reason = f"compiled after {files}, for the types that it lacks; name the real files in `prelude`"
            self._file.unchecked.add(self._top._replace(end=2), reason)
        missed = workshop.first_missed
        names = [
            name
            for name in workshop.supplies.stand_ins
            if not name.isupper()
            and not is_of_a_vendor(name)
            and not name.startswith("__")
            and name not in KEYWORDS
        ]
        if names and (span := missed[names[0]].span):
            shown = _listed(names, _NAMES_SHOWN)
            self._file.unchecked.add(
                span, f"nothing declares {shown}, so a stand-in was compiled in its place"
            )
        if (error := missed.get(ENABLE_HALF)) and error.span:
            self._file.unchecked.add(
                error.span,
                f'compiled with cl_khr_fp16 enabled, since without it clang says "{error.message}"',
            )
        if (error := missed.get(VERSION_2)) and error.span:
            self._file.unchecked.add(
                error.span,
                f'compiled as OpenCL C 2.0, since for 1.2 clang says "{error.message}"; '
                "set -cl-std in compile-flags",
            )


def _listed(names: Iterable[str], most: int) -> str:
    found = list(dict.fromkeys(names))
    return ", ".join(found[:most]) + (f" and {len(found) - most} more" if len(found) > most else "")
