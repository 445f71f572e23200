"""`explain FILE MACRO`: a macro's definitions, and the lines that it changes."""

from collections.abc import Iterator
from itertools import islice

from cl_lint.explain import limits
from cl_lint.explain.conditions import Wording
from cl_lint.explain.influence import Influence
from cl_lint.explain.places import left_unchecked, lines_of, related, spelled
from cl_lint.explain.replay import CodeRegion, GroupEnd, GroupStart, Replay, expanded_text
from cl_lint.explain.results import Lines, MacroDefinition, MacroEffect, MacroExplanation
from cl_lint.finding import Related
from cl_lint.heuristics import idioms
from cl_lint.proofs.engine import Engine
from cl_lint.solve import logic
from cl_lint.solve.terms import Cond
from cl_lint.source.file import Directive, Span
from cl_lint.source.paths import display
from cl_lint.symbolic import formula as formulas
from cl_lint.symbolic.formula import ALWAYS, NEVER, Formula
from cl_lint.symbolic.unit import Branch


class MacroSurvey:
    """What one walk through the program finds of a macro."""

    def __init__(self, file: Engine, name: str) -> None:
        self._file = file
        self._name = name
        self._wording = Wording(file)
        self._replay = Replay(file)
        self._influence = Influence(name, self._replay)
        self._sites: dict[Formula, list[Span]] = {}
        self._checks: dict[Related, None] = {}
        self._settings: dict[Directive, list[Formula]] = {}

    def explanation(self) -> MacroExplanation:
        self._walk()
        groups = self._groups()
        return MacroExplanation(
            display(self._file.source.path),
            self._name,
            tuple(self._definitions()),
            self._wording.condition(self._union(list(groups))),
            tuple(MacroEffect(self._wording.condition(when), lines) for when, lines in groups.items()),
            tuple(self._checks),
            left_unchecked(self._file, self._influence.mentions.incomplete),
        )

    def _walk(self) -> None:
        for region, visit in self._replay:
            if isinstance(visit, GroupStart):
                self._guards(region, visit)
            elif isinstance(visit, GroupEnd):
                self._influence.end_group(visit)
            elif code := expanded_text(visit):
                self._code(region, code)
            elif isinstance(visit, Directive) and visit.macro == self._name:
                self._settings.setdefault(visit, []).append(region.formula)

    def _guards(self, region: CodeRegion, start: GroupStart) -> None:
        for inner, when in self._influence.start_group(start):
            branch = inner.branch
            if idioms.is_check(branch):
                self._checks[related(branch.directive.span, spelled(branch.directive))] = None
            elif not self._only_defaults(branch):
                self._note(region, when, branch.directive.span._replace(end=start.group.end + 1))

    def _only_defaults(self, branch: Branch) -> bool:
        items = [item for other in branch.group.branches for item in other.arm.items]
        return self._name in idioms.defaults(branch) and all(
            isinstance(item, Directive) and item.macro == self._name for item in items
        )

    def _code(self, region: CodeRegion, code: Span) -> None:
        for mention in self._influence.mentions.in_text(code.text):
            if (when := self._influence.on_name(mention.name)) is not NEVER:
                offset = code.start + mention.offset
                self._note(region, when, Span(code.source, offset, offset + 1))

    def _note(self, region: CodeRegion, when: Formula, span: Span) -> None:
        self._sites.setdefault(formulas.all_of([self._influence.around(region), when]), []).append(span)

    def _groups(self) -> dict[Formula, tuple[Lines, ...]]:
        """The lines under each condition, the simplest first, without those that a wider group holds."""
        by_meaning: dict[Cond, tuple[Formula, list[Lines]]] = {}
        for formula, spans in self._sites.items():
            if (when := self._wording.simplified(formula)) is not NEVER:
                by_meaning.setdefault(when.cond, (when, []))[1].extend(map(lines_of, spans))
        groups: dict[Formula, tuple[Lines, ...]] = {}
        for when, runs in sorted(by_meaning.values(), key=lambda group: _breadth(group[0])):
            simplest = islice(groups.items(), limits.COMPARED_GROUPS)
            wider = [run for other, held in simplest if self._implies(when, other) for run in held]
            if left := [run for run in set(runs) if not any(_holds(other, run) for other in wider)]:
                groups[when] = _merged(left, display(self._file.source.path))
        return groups

    def _implies(self, first: Formula, second: Formula) -> bool:
        return self._wording.given.refuted(logic.unless(first.cond, second.cond))

    def _union(self, conditions: list[Formula]) -> Formula:
        widest: list[Formula] = []
        for when in conditions:
            if not any(self._implies(when, other) for other in widest):
                widest.append(when)
            if len(widest) > limits.COMPARED_GROUPS:
                return ALWAYS
        union = self._wording.simplified(formulas.any_of(widest))
        return union if union.size <= limits.INFLUENCE_TESTS else ALWAYS

    def _definitions(self) -> Iterator[MacroDefinition]:
        pins = self._file.declared.pins
        if self._name in pins:
            option = given.option if (given := pins[self._name]) else f"-U{self._name}"
            yield MacroDefinition(option, self._wording.condition(ALWAYS))
        # Those of the file itself are all listed, even where no build goes.
        own = [directive for directive in self._file.source.directives if directive.macro == self._name]
        for directive in dict.fromkeys([*self._settings, *own]):
            when = self._wording.condition(formulas.any_of(self._settings.get(directive, ())))
            yield MacroDefinition(spelled(directive), when, display(directive.source.path), directive.line)


def _breadth(when: Formula) -> tuple[int, int]:
    """Short conditions come first, and of those, the ones that more samples meet."""
    return when.size, -when.cond.mask.bit_count()


def _holds(outer: Lines, inner: Lines) -> bool:
    return outer.path == inner.path and outer.first <= inner.first and inner.last <= outer.last


def _merged(runs: list[Lines], root: str) -> tuple[Lines, ...]:
    """Join the runs of lines that touch, and put the root file's first."""
    merged: list[Lines] = []
    for run in sorted(runs, key=lambda run: (run.path != root, run)):
        if merged and merged[-1].path == run.path and run.first <= merged[-1].last + 1:
            merged[-1] = Lines(run.path, merged[-1].first, max(merged[-1].last, run.last))
        else:
            merged.append(run)
    return tuple(merged)
