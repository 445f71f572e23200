"""Build the skeleton of a unit."""

import re
from typing import TypeVar

from cl_lint import limits
from cl_lint.errors import LimitError
from cl_lint.heuristics import alternatives
from cl_lint.proofs.brackets.macros import BracketMacros
from cl_lint.proofs.brackets.siblings import SiblingGroups
from cl_lint.proofs.brackets.skeleton import Mark, Part, Parting, Prong, Spot, are_partners, fork, simplify
from cl_lint.solve import logic
from cl_lint.solve.terms import TRUE, Cond
from cl_lint.source.brackets import PARTNER, match, unpaired
from cl_lint.source.definition import Definition
from cl_lint.source.file import Directive, Span
from cl_lint.symbolic.macro_table import Table, cases
from cl_lint.symbolic.root import Interpreted
from cl_lint.symbolic.unit import Group, Inclusion, MacroChange, Step

_Brackets = TypeVar("_Brackets", str, list[Part])
_MACRO_WORK = 100_000
_CALLED = re.compile(r"\s*\(")


class Collector:
    """The skeleton of a unit, as `parts`, built bottom up with each branch's own pairs struck out.

    `strays` fail wherever they are reached. `assumed` narrows the builds that can show a fault. In the
    `unknown` builds, some macro brings brackets that cannot be counted.
    """

    def __init__(self, file: Interpreted) -> None:
        table = file.declared.table
        self._declared_vars = file.declared.domain_vars
        self._paired = file.header_cache.paired
        self._solver = file.solver
        self._work = 0
        self.macros = BracketMacros(file.unit, table.values())
        self.strays: list[tuple[Cond, Mark]] = []
        self.assumed: list[Cond] = []
        self.unknown: list[Cond] = []
        self.first_doubt: Span | None = None
        self.parts = self._steps(file.unit.items, TRUE, {name: table.get(name) for name in self.macros.names})

    def _steps(self, steps: list[Step], when: Cond, table: Table) -> list[Part]:
        parts: list[Part] = []
        siblings = SiblingGroups(self._declared_vars)
        for step in steps:
            if isinstance(step, MacroChange):
                if step.name in table:
                    table[step.name] = step.state
                continue
            if isinstance(step, Group):
                found = self._group(step, when, table)
                siblings.add(step, found)
            elif isinstance(step, Span):
                found = self._code(step, when, table)
            else:
                found = self._include(step, when, table)
            if found and not isinstance(step, Group):
                siblings.separate()
            parts += found
            if table and not isinstance(step, Span):
                table.update((name, step.changes[name]) for name in table.keys() & step.changes.keys())
        self.assumed += [alternatives.exactly_one(conds, when) for conds in siblings.sets()]
        strays: list[Mark] = []
        parts = _bounded(simplify(parts, strays)) if parts else parts
        self.strays += [(when, mark) for mark in strays]
        return parts

    def _group(self, group: Group, when: Cond, table: Table) -> list[Part]:
        arms = [
            Prong(branch.taken, self._steps(branch.items, logic.both(when, branch.taken), dict(table)))
            for branch in group.branches
            if branch.entered
        ]
        return self._fork(arms, group.otherwise, when, group.directive)

    def _include(self, inclusion: Inclusion, when: Cond, table: Table) -> list[Part]:
        arms = []
        for cond, unit in inclusion.files:
            if not self.macros.names and unit in self._paired:
                continue
            strays = len(self.strays)
            arms.append(Prong(cond, self._steps(unit.items, logic.both(when, cond), dict(table))))
            leaves_nothing = not arms[-1].parts and len(self.strays) == strays
            if leaves_nothing and not self.macros.names and logic.both(when, cond) is TRUE:
                self._paired.add(unit)
        return self._fork(
            arms, logic.all_of(logic.negate(arm.when) for arm in arms), when, inclusion.directive
        )

    def _fork(self, arms: list[Prong], otherwise: Cond, when: Cond, directive: Directive) -> list[Part]:
        if not any(arm.parts for arm in arms):
            return []
        if not self._solver.refuted(logic.both(when, otherwise)):
            arms.append(Prong(otherwise, []))
        return fork(arms, directive)

    def _code(self, code: Span, when: Cond, table: Table) -> list[Part]:
        parts: list[Part] = []
        for use, counts in self.macros.uses(code) if self.macros.names else ():
            called = _CALLED.match(code.source.code, use.end) is not None
            found = self._macro(use.text, called, use, when, table, ()) if counts else self._doubt(use, when)
            if found:
                parts += _marks(Span(code.source, code.start, use.start)) + found
                code = Span(code.source, use.end, code.end)
        return parts + _marks(code)

    def _doubt(self, use: Span, when: Cond) -> list[Part]:
        """Stands for brackets that cannot be counted, so that no pair is judged across it."""
        self.unknown.append(when)
        self.first_doubt = self.first_doubt or use
        return [Parting([Prong(TRUE, [])], None)]

    def _macro(
        self, name: str, called: bool, use: Span, when: Cond, table: Table, outer: tuple[str, ...]
    ) -> list[Part]:
        arms = []
        unknown = []
        for cond, leaf in cases(table[name]):
            if self._solver.refuted(here := logic.both(when, cond)):
                continue
            if not isinstance(leaf, Definition):
                unknown.append(here)
            if isinstance(leaf, Definition) and (leaf.parameters is None or called):
                arms.append(Prong(cond, self._body(leaf, called, use, here, table, (*outer, name)), leaf))
            else:
                arms.append(Prong(cond, []))
        if not any(arm.parts for arm in arms):
            return []
        # Where the source does not define it, the host does, with brackets that we cannot see.
        self.unknown += unknown
        return [Parting(arms, None)]

    def _body(
        self, macro: Definition, called: bool, use: Span, when: Cond, table: Table, outer: tuple[str, ...]
    ) -> list[Part]:
        words = macro.tokens
        self._work += len(words) + 1
        if self._work > _MACRO_WORK or len(outer) > limits.ARGUMENT_DEPTH:
            raise LimitError("macros with unpaired brackets expand past the limit")
        if self.macros.hidden_in(macro):
            return self._doubt(use, when)
        parts: list[Part] = []
        for index, word in enumerate(words):
            if word in PARTNER:
                parts.append(Mark(word, (Spot(TRUE, use, macro=macro),)))
            elif word in table and word not in outer and word not in (macro.parameters or ()):
                following = words[index + 1 : index + 2]
                inner_called = following == ["("] or (not following and called and macro.parameters is None)
                parts += self._macro(word, inner_called, use, when, table, outer)
        return match(parts, are_partners)[1]


def _marks(code: Span) -> list[Part]:
    left = _bounded(unpaired(code.text))
    return [Mark(char, (Spot(TRUE, code, index),)) for index, char in enumerate(left)]


def _bounded(brackets: _Brackets) -> _Brackets:
    if len(brackets) > limits.OPEN_BRACKETS:
        raise LimitError(f"more brackets than the limit of {limits.OPEN_BRACKETS:,} are unpaired at once")
    return brackets
