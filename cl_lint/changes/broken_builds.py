"""The builds that compiled before a change, and fail now.

The builds cover the altered places first; then each definition and declaration that their code rests on,
taken and left out; then the other code that uses a name of theirs. The old revision is compiled only where
the new one has an error, under the very same command, so stand-ins and old faults cancel. That a build
compiled settles whether it exists. Where it takes an option that is new, the usual standard applies.
"""

import re
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import closing
from itertools import combinations, islice, product

from cl_lint.analysis.builds.cover import covering, unmet
from cl_lint.analysis.builds.planner import Build
from cl_lint.analysis.compile import findings, limits
from cl_lint.analysis.compile.compilation import Compilation
from cl_lint.analysis.compile.confirm import Confirmed, Confirmer
from cl_lint.analysis.compile.diagnostics import Diagnostic
from cl_lint.analysis.compile.messages import DERAILING, Kind
from cl_lint.analysis.compile.program import Program
from cl_lint.analysis.compile.trial import Trial
from cl_lint.analysis.compile.verdict import Note, Verdict
from cl_lint.analysis.engine import Engine
from cl_lint.changes.alteration import Alteration
from cl_lint.changes.lines import ChangedLines
from cl_lint.devices.builtins import is_builtin
from cl_lint.finding import Remedy
from cl_lint.solve import logic
from cl_lint.solve.terms import TRUE, Cond, Evaluation, Var, VarKind, holds
from cl_lint.solve.unknowns import regardless
from cl_lint.source import tokens
from cl_lint.source.file import Span

_MOST_BUILDS = 32  # besides those that the altered places need
_MOST_TARGETS = 300
_MOST_SOURCES = 16  # a name with more declarations is some common local one
_MOST_ERRORS = 12
_END = re.compile("[;{}]")


class BrokenBuilds:
    """One program's comparison."""

    def __init__(self, before: Engine, after: Engine, lines: ChangedLines) -> None:
        self._before = before
        self._after = after
        self._lines = lines
        self._alteration = Alteration(before, after)
        self._sources = [outline.source for outline in (after.outline, *after.unit.headers)]
        self._read: list[Trial] = []

    def verdict(self, reported: Sequence[Span]) -> Verdict:
        """`reported` are the places of the errors that other rules have found."""
        if not self._alteration.edits or self._after.source.string_starts:
            return Verdict()
        confirmed: list[Confirmed] = []
        with closing(Compilation(Program(self._after))) as now:
            trials = self._trials(now)
            self._read = [
                t for t in trials if not t.failure and DERAILING.isdisjoint(e.kind for e in t.errors)
            ]
            notes = [
                Note(Span(self._after.source, 0, 0), f"not compiled: {t.failure}")
                for t in trials
                if t.failure
            ]
            new = {(error.span, error.gist): (trial, error) for trial, error in self._new_errors(now, trials)}
            for (span, _), (trial, error) in islice(new.items(), _MOST_ERRORS):
                if (
                    span is None
                    or error.kind is Kind.REJECTED
                    or findings.is_explained(trial, error, reported)
                ):
                    continue
                if isinstance(found := self._judged(now, trial, error), Confirmed):
                    related = [*found.error.notes[-2:], *self._changed_near(trial, error)]
                    confirmed.append(found._replace(error=found.error._replace(notes=related)))
                else:
                    notes.append(
                        Note(span, f'clang now says "{error.message}"; {found}', Remedy("", is_error=True))
                    )
            return Verdict(
                findings.of(now, confirmed),
                tuple(notes),
                stand_ins=frozenset(name for trial in self._read for name in trial.invented),
            )

    def has_compiled(self, line: Span) -> bool:
        """Whether it was in a build that clang read to its end."""
        sources = (source for source in self._sources if source.path == line.source.path)
        return any(
            trial.text.compiles(line._replace(source=source)) for source in sources for trial in self._read
        )

    def _trials(self, now: Compilation) -> list[Trial]:
        planner, alteration = now.cover.planner, self._alteration
        listed = [build for build in planner.listed if Evaluation(build.model).truth(alteration.when)]
        needed = unmet(_targets(piece.when for piece in alteration.places + alteration.edits), listed)
        builds = list(islice(covering(planner, needed, not listed), limits.COVERING_BUILDS))
        for group, when in [] if listed else now.host.tied():
            builds += [
                each._replace(group=group) for each in covering(planner, [logic.both(when, alteration.when)])
            ]
        others = unmet(_targets(self._around()), listed + builds)
        builds += islice(covering(planner, others, not listed), _MOST_BUILDS)
        # The first finds the stand-ins that the others share.
        return [
            *now.as_listed(listed[: limits.LISTED_BUILDS]),
            *now.trials(builds[:1]),
            *now.trials(builds[1:]),
        ]

    def _around(self) -> Iterator[Cond]:
        program = self._alteration.after
        used: dict[Cond, set[str]] = {}
        for piece in self._alteration.places:
            used.setdefault(piece.when, set()).update(tokens.names(_statement(piece.span)))
        choices = {when: self._choices(frozenset(words)) for when, words in used.items()}
        for when, ways in choices.items():
            yield from (logic.both(when, way) for alternatives in ways for way in alternatives)
        for when, words in used.items():
            names = frozenset(word for word in words if not is_builtin(word))
            users = (
                each for each in program.pieces if each.is_code and names & program.brought_in(each.uses)
            )
            yield from (logic.both(when, piece.when) for piece in users)
        for when, ways in choices.items():
            yield from (
                logic.all_of([when, *pair]) for two in combinations(ways, 2) for pair in product(*two)
            )

    def _choices(self, words: frozenset[str]) -> list[tuple[Cond, ...]]:
        """For each name that some code rests on, when it has each of its meanings, and when it has none."""
        program, declarations = self._alteration.after, self._after.syntax.declarations
        names = program.brought_in(words)
        types = [
            word for name in names for each in declarations.get(name, ()) for word in each.specifiers or ()
        ]
        found = []
        for name in sorted(program.brought_in(names.union(types))):
            ways = {each.when: None for each in (*program.macros.get(name, ()), *declarations.get(name, ()))}
            if ways.keys() - {TRUE} and len(ways) <= _MOST_SOURCES:
                found.append((*ways, logic.negate(logic.any_of(ways))))
        return list(dict.fromkeys(found))

    def _new_errors(self, now: Compilation, trials: list[Trial]) -> Iterator[tuple[Trial, Diagnostic]]:
        """The first of each build, the plainest builds last."""
        failing = sorted((trial for trial in trials if trial.errors), key=lambda t: -len(t.planned))
        if not failing:
            return
        with closing(Compilation(Program(self._before))) as then:
            commands = []
            for trial in failing:
                forced = (path for path in trial.command.includes if path not in now.program.prelude)
                folders = (*trial.command.include_dirs, *self._before.declared.settings.include_dirs)
                commands.append(
                    trial.command._replace(includes=(*forced, *then.program.prelude), include_dirs=folders)
                )
            for trial, (old, failure) in zip(failing, then.clang.check(commands), strict=True):
                # Clang may have lost its place there, and so have said nothing of a fault that is old.
                if not failure and not any(each.kind in DERAILING for each in old):
                    new = (
                        error
                        for error in trial.errors
                        if not any(self._is_alike(error, each) for each in old)
                    )
                    yield from ((trial, error) for error in islice(new, 1))

    def _is_alike(self, error: Diagnostic, old: Diagnostic) -> bool:
        """Whether the build already failed there, or with those words."""
        if (
            error.span
            and old.span
            and self._lines.was_at(
                error.span.source.path, error.span.line, old.span.source.path, old.span.line
            )
        ):
            return True
        return error.message == old.message

    def _plainest(self, now: Compilation, trial: Trial, error: Diagnostic) -> tuple[Trial, Diagnostic]:
        """The build without each of the host's options that the error can do without."""
        planner, model = now.cover.planner, trial.planned

        def without(dropped: Container[Var]) -> Build:
            return Build(
                {var: model[var] for var in model if var not in dropped},
                trial.place(error),
                group=trial.build.group,
            )

        options = [var for var in model if var.kind is VarKind.MACRO and var not in planner.of_compiler]
        wanted = logic.both(planner.accepted, trial.place(error))
        options = [var for var in options if not trial.build.seed and holds(wanted, without([var]).model)]
        tried = now.trials([without([var]) for var in options[: limits.BATCH]])
        spare = [
            var
            for var, other in zip(options, tried, strict=False)
            if other.find(error) and len(other.invented) <= len(trial.invented)
        ]
        plain = now.trials([without(spare)]) if spare and holds(wanted, without(spare).model) else []
        return next(
            (pair for pair in self._new_errors(now, plain) if pair[1].span == error.span), (trial, error)
        )

    def _judged(self, now: Compilation, trial: Trial, error: Diagnostic) -> Confirmed | str:
        """The finding, or why there is none."""
        trial, error = self._plainest(now, trial, error)
        build = trial.build
        if build in now.cover.planner.listed:
            doubt = now.doubts.of_compiler(trial, error)
            return doubt.reason if doubt else Confirmed(error, trial, None)
        if doubt := now.doubts.of(trial, error):
            return doubt.reason + f"; supply {', '.join(doubt.macros)} with -D or --builds" * bool(
                doubt.macros
            )
        confirmer = Confirmer(now)
        if any(
            not self._before.syntax.mentions(var.name)
            for var in confirmer.setting(trial, error).variables()
            if var in build.model
        ):
            return (
                confirmer.confirm(trial, error)
                or "it takes a new option, and a mix that the host may not pass"
            )
        return Confirmed(error, trial, confirmer.setting(trial, error) if build.seed else None)

    def _changed_near(self, trial: Trial, error: Diagnostic) -> list[tuple[Span, str]]:
        """The changed lines that share most names with an error's statement, and then the nearest."""
        assert error.span is not None
        place, names = error.span, trial.text.expanded(trial.text.names(trial.statements(error)))
        lines = [
            line for each in self._lines.in_program(self._after) for line in each.changed + each.deletions
        ]
        lines.sort(
            key=lambda line: (
                -len(names.intersection(tokens.names(line.text))),
                line.source.path != place.source.path,
                abs(line.start - place.start),
            )
        )
        return [(line, "the change is here") for line in lines[:1]]


def _targets(conds: Iterable[Cond]) -> list[Cond]:
    return [regardless(cond) for cond in list(dict.fromkeys(islice(conds, 100_000)))[:_MOST_TARGETS]]


def _statement(span: Span) -> str:
    """From the `;` or brace before a place, to the one after it."""
    code = span.source.code
    end = _END.search(code, max(span.start, span.end - 1))
    return code[max(code.rfind(mark, 0, span.start) for mark in ";{}") + 1 : end.end() if end else len(code)]
