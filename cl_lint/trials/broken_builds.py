"""The builds that compiled before a change, and fail now.

The builds cover the altered places first; then each definition and declaration that their code rests on,
taken and left out; then the other code that uses a name of theirs. Old faults cancel, and so do most
stand-ins. That a build compiled settles whether it exists, unless it takes an option that is new.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import combinations, islice, product

from cl_lint.builds.cover import covering, unmet
from cl_lint.builds.planner import Build
from cl_lint.compiler import limits
from cl_lint.compiler.diagnostics import Diagnostic
from cl_lint.compiler.messages import DERAILING
from cl_lint.devices.builtins import is_builtin
from cl_lint.finding import Remedy
from cl_lint.names.lost import is_option_of, is_retired
from cl_lint.program.alteration import Alteration
from cl_lint.proofs.engine import EditedLines, Engine, Review
from cl_lint.solve import logic
from cl_lint.solve.terms import TRUE, Cond, Evaluation, Var, VarKind, holds
from cl_lint.solve.unknowns import regardless
from cl_lint.source import tokens
from cl_lint.source.file import Span
from cl_lint.symbolic.unchecked import Note
from cl_lint.trials import findings
from cl_lint.trials.answered_doubts import is_answered
from cl_lint.trials.compilation import Compilation
from cl_lint.trials.confirm import Confirmed, Confirmer
from cl_lint.trials.judge import judge
from cl_lint.trials.new_errors import NewErrors
from cl_lint.trials.program import Program
from cl_lint.trials.stand_ins import VALUE
from cl_lint.trials.trial import Trial
from cl_lint.trials.verdict import Verdict

# Of builds besides those that the altered places need: clang takes a second for a large program.
_MOST_BUILDS = 32
_FEWEST_BUILDS = 6
_CHARACTERS = 12_000_000
_MOST_DROPPED = 6
_MOST_TARGETS = 300
_MOST_SOURCES = 16  # a name with more declarations is some common local one
_MOST_ERRORS = 12
_END = re.compile("[;{}]")


def under_review(file: Engine, review: Review, reported: Sequence[Span]) -> Verdict:
    """A new program is compiled whole. With other options, known builds are compiled on both sides."""
    if file.assigned is not None:
        return Verdict()
    if review.before is None:
        verdict = judge(file, reported)
        has_compiled: Callable[[Span], bool] = partial(_is_in_compiled_branch, file, verdict)
    else:
        builds = BrokenBuilds(review.before, file, review.lines, review.is_brief)
        verdict, has_compiled = builds.verdict(reported), builds.has_compiled
    lines = (line for each in review.lines.in_program(file) for line in each.changed)
    verdict = verdict._replace(lines=tuple((line, has_compiled(line)) for line in lines))
    if review.before is None or not review.has_other_options(file.syntax.mentions):
        return verdict
    now, then = (
        Engine(each.outline, each.header_cache, each.declared, each.project, frozenset())
        for each in (file, review.before)
    )
    known = {error.span for error in verdict.errors}
    errors = [error for error in judge(now, reported).errors if error.span not in known]
    old = [error.span for error in judge(then, ()).errors] if errors else []
    new = (error for error in errors if not any(review.lines.comes_from(error.span, span) for span in old))
    return verdict._replace(errors=(*verdict.errors, *new))


def _is_in_compiled_branch(file: Engine, verdict: Verdict, line: Span) -> bool:
    units = [unit for unit in file.unit.program if unit.source.path == line.source.path]
    guards = {unit.outline.include_guard.directive for unit in units if unit.outline.include_guard}
    arms = (branch.arm for unit in units for branch in unit.branches)
    around = {arm.directive for arm in arms if arm.directive.end < line.start < arm.end}
    return around - guards <= verdict.compiled and bool(verdict.compiled or not verdict.unchecked)


class BrokenBuilds:
    """One program's comparison."""

    def __init__(self, before: Engine, after: Engine, lines: EditedLines, is_brief: bool) -> None:
        self._most_builds = _FEWEST_BUILDS if is_brief else _MOST_BUILDS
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
        program, top = Program(self._after), Span(self._after.source, 0, 0)
        with closing(Compilation(program)) as now, NewErrors(self._before, program, self._lines) as new:
            trials = self._trials(now)
            notes = [Note(top, f"not compiled: {trial.failure}") for trial in trials if trial.failure]
            self._read = [
                t for t in trials if not t.failure and DERAILING.isdisjoint(e.kind for e in t.errors)
            ]
            trials = [
                trial
                for trial in trials
                if trial.build.seed or not any(map(partial(is_retired, self._after), trial.planned))
            ]
            found = new.of(sorted(trials, key=_burden, reverse=True))
            distinct = {(error.span, error.gist): (trial, error) for trial, error in found}
            for trial, error in islice(distinct.values(), _MOST_ERRORS):
                if error.span is None or findings.is_explained(trial, error, reported):
                    continue
                if isinstance(judged := self._judged(now, new, trial, error), Confirmed):
                    related = [*judged.error.notes[-2:], *self._changed_near(trial, error)]
                    confirmed.append(judged._replace(error=judged.error._replace(notes=related)))
                else:
                    reason = f'clang now says "{error.message}"; {judged}'
                    notes.append(Note(error.span, reason, Remedy("", is_error=True)))
            invented = frozenset(name for trial in self._read for name in trial.invented)
            notes += self._new_stand_ins(invented, reported)
            return Verdict(findings.of(now, confirmed), tuple(notes), stand_ins=invented)

    def _new_stand_ins(self, invented: frozenset[str], reported: Sequence[Span]) -> Iterator[Note]:
        """One for a new name that the host is not seen to pass may hide a slip."""
        for name in sorted(invented - {span.text for span in reported}):
            piece = next((piece for piece in self._alteration.edits if name in piece.uses), None)
            is_new = piece and piece.span.source in self._sources and not self._before.syntax.mentions(name)
            if piece and is_new and not self._after.host.evidence(name):
                start = max(piece.span.start, tokens.find_word(piece.span.source.code, name, *piece.span[1:]))
                yield Note(
                    piece.span._replace(start=start),
                    f"nothing supplies the new name {name}, so it got a stand-in",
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
        affordable = _CHARACTERS // (1 + sum(len(source.code) for source in self._sources))
        builds += islice(
            covering(planner, others, not listed), min(self._most_builds, max(_FEWEST_BUILDS, affordable))
        )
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

    def _judged(self, now: Compilation, new: NewErrors, trial: Trial, error: Diagnostic) -> Confirmed | str:
        """The finding, or why there is none."""
        is_listed = trial.build in now.cover.planner.listed
        doubts = [now.doubts.of_compiler(trial, error)] if is_listed else now.doubts.all_of(trial, error)
        if doubt := next(
            (it for it in doubts if it and not is_answered(it, self._before, now, trial, error)), None
        ):
            supply = f"; supply {', '.join(doubt.macros)} with -D or --builds"
            return doubt.reason + supply * bool(doubt.macros)
        if is_listed:
            return Confirmed(error, trial, None)
        trial, error = _plainest(now, new, trial, error)
        confirmer = Confirmer(now)
        setting = confirmer.setting(trial, error)
        if all(is_option_of(self._before, var) for var in setting.variables() if var in trial.planned):
            return Confirmed(error, trial, setting if trial.build.seed else None)
        return confirmer.confirm(trial, error) or "that takes a new option, in a mix that may never be passed"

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


def _burden(trial: Trial) -> tuple[int, int, int]:
    """Of the builds that share an error, the one with the fewest errors, guesses and options speaks."""
    guesses = sum(each.role is not VALUE for each in trial.invented.values())
    return len(trial.errors), guesses, len(trial.planned)


def _plainest(now: Compilation, new: NewErrors, trial: Trial, error: Diagnostic) -> tuple[Trial, Diagnostic]:
    """The build without those of the host's options that the error can do without."""
    planner, model, place = now.cover.planner, trial.planned, trial.place(error)

    def without(*dropped: Var) -> list[Build]:
        fewer = {var: model[var] for var in model if var not in dropped}
        exists = dropped and not trial.build.seed and holds(logic.both(planner.accepted, place), fewer)
        return [Build(fewer, place, group=trial.build.group)] if exists else []

    options = [var for var in model if var.kind is VarKind.MACRO and var not in planner.of_compiler]
    needed = Confirmer(now).setting(trial, error)
    spare = [var for var in options if not var.vars & needed.vars]
    doubtful = [var for var in options if var not in spare and without(var)][:_MOST_DROPPED]
    tried = now.trials([build for var in doubtful for build in without(var)])
    spare += [
        var
        for var, other in zip(doubtful, tried, strict=False)
        if other.find(error) and len(other.invented) <= len(trial.invented)
    ]
    plain = (pair for pair in new.of(now.trials(without(*spare))) if pair[1].span == error.span)
    return next(plain, (trial, error))


def _targets(conds: Iterable[Cond]) -> list[Cond]:
    return [regardless(cond) for cond in list(dict.fromkeys(islice(conds, 100_000)))[:_MOST_TARGETS]]


def _statement(span: Span) -> str:
    """From the `;` or brace before a place, to the one after it."""
    code = span.source.code
    end = _END.search(code, max(span.start, span.end - 1))
    return code[max(code.rfind(mark, 0, span.start) for mark in ";{}") + 1 : end.end() if end else len(code)]
