"""The record of compiling one kernel: its faults, what was left unchecked, and the branches compiled."""

import shlex

from cl_lint.analysis.builds.builds_file import ListedBuild
from cl_lint.analysis.builds.cover import Cover
from cl_lint.analysis.compile import limits
from cl_lint.analysis.compile.clang import Clang
from cl_lint.analysis.compile.diagnostics import Diagnostic, ErrorKind
from cl_lint.analysis.compile.doubts import is_of_a_vendor
from cl_lint.analysis.compile.stand_ins import KEYWORDS
from cl_lint.analysis.compile.taint import scene
from cl_lint.analysis.compile.trials import VERSION_2, Trial, Workshop
from cl_lint.analysis.compile.verdict import CompileError, Ledger
from cl_lint.analysis.engine import Engine
from cl_lint.analysis.options import macros_of
from cl_lint.solve.terms import TRUE, Cond
from cl_lint.source.brackets import unpaired
from cl_lint.source.file import Span

_NOTES_SHOWN = 3
_NAMES_SHOWN = 8
_DOUBTS_LISTED = 10


class Outcomes:
    def __init__(self, file: Engine, cover: Cover, clang: Clang, ledger: Ledger) -> None:
        self._file = file
        self._cover = cover
        self._clang = clang
        self._ledger = ledger
        self._top = Span(file.source, 0, 0)
        self._faults: list[CompileError] = []
        self._causes: set[object] = set()
        self._doubts: dict[str, tuple[Trial, Span, str]] = {}
        self._conditional: set[str] = set()
        self._any_judged = False

    def judged(self, trial: Trial) -> None:
        """The build compiles, or fails on a fault that is reported."""
        self._any_judged = True
        self._ledger.compiled |= self._cover.taken(trial.build)

    def failed(self, trial: Trial) -> None:
        self._file.unchecked.add(self._top, f"not compiled{self._with_options(trial)}: {trial.failure}")

    def doubted(self, trial: Trial, error: Diagnostic, doubt: str, about: Cond | None = None) -> None:
        reason = f'not compiled{self._with_options(trial, about)}: clang says "{error.message}"; {doubt}'
        self._doubts.setdefault(doubt, (trial, error.span or self._top, reason))

    def conditional(self, trial: Trial, error: Diagnostic, about: Cond) -> None:
        """The error needs a mix of options, of which those that `about` tests matter."""
        # Code that needs an extension need not guard against the devices without it.
        is_off = any(flag.startswith("-cl-ext=") for flag in trial.command.flags)
        if error.gist not in self._conditional and not (is_off and "requires cl_" in error.message):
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
            witness = listed.options if listed else self._witness(trial)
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

    def _witness(self, trial: Trial) -> tuple[str, ...]:
        """The build's options for its guards, without the stand-ins that only its code needs."""
        planned = self._cover.planner.options(self._cover.planner.plain(trial.as_planned))
        names = {name: each.option for name, each in trial.invented.items()}
        return tuple(names.get(option[2:].partition("=")[0], option) for option in planned)

    def _with_options(self, trial: Trial, about: Cond | None = None) -> str:
        options = self._witness(trial)
        if about is not None:
            names = {var.name for var in about.variables()}
            options = tuple(option for option in options if not names.isdisjoint(macros_of((option,))))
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
        # A doubt matters only if no other build made up for it.
        open_doubts = [
            (span, reason)
            for trial, span, reason in self._doubts.values()
            if not self._any_judged
            or not left.isdisjoint(cover.taken(trial.build))
            or not trial.build.wanted.vars
        ]
        for span, reason in open_doubts[:_DOUBTS_LISTED]:
            unchecked.add(span, reason)
        self._note_inventions(workshop)
        if is_cut and (left or len(cover.planner.listed) > limits.LISTED_BUILDS):
            unchecked.add(
                Span(self._file.source, 0, 1),
                "not every branch was compiled: the kernel passes the limit on builds",
            )
        elif not open_doubts and self._top not in unchecked.notes:
            for branch in sorted(left, key=lambda branch: (branch.source.path, branch.start))[
                :_DOUBTS_LISTED
            ]:
                unchecked.add(
                    branch.span, "not compiled: no build that takes this branch was found to compile"
                )
        if not self._any_judged and not unchecked.notes:
            unchecked.add(self._top, "not compiled: no options were found that the kernel accepts")
        return self._faults

    def _note_inventions(self, workshop: Workshop) -> None:
        """Say where compiling rests on a guess that could as well hide a fault."""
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
            shown = ", ".join(names[:_NAMES_SHOWN]) + ", ..." * (len(names) > _NAMES_SHOWN)
            self._file.unchecked.add(
                span, f"nothing declares {shown}, so a stand-in was compiled in its place"
            )
        if (error := missed.get(VERSION_2)) and error.span:
            self._file.unchecked.add(
                error.span,
                f'compiled as OpenCL C 2.0, since for 1.2 clang says "{error.message}"; '
                "set -cl-std in compile-flags",
            )
