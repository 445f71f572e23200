"""Conditions that remember how they are written: tests, joined by `&&` and `||`.

The solver's formulas are about free macros and have lost their spelling. Here each test keeps its text
beside its meaning, so a condition can be simplified by meaning and then printed.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from cl_lint.solve import logic
from cl_lint.solve.terms import Cond

ALWAYS_TEXT = "1"
NEVER_TEXT = "0"
OPPOSITES = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}


class Predicate(NamedTuple):
    """A single test. Its `text` and the `opposite` can each stand as an operand of `&&` or `||`.

    Times count changes to the macro table: the test is made `at` one, and `set_at` says when each
    macro that it reads was last changed. One that `divides` may need the tests before it to be safe.
    """

    text: str
    opposite: str
    cond: Cond
    at: int = 0
    set_at: tuple[tuple[str, int], ...] = ()
    divides: bool = False

    @property
    def size(self) -> int:
        return 1


class Junction(NamedTuple):
    """An `&&` or `||` of `parts`, which hold `size` tests in all."""

    op: str
    parts: tuple[Formula, ...]
    cond: Cond
    size: int


Formula = Predicate | Junction
ALWAYS = Junction("&&", (), logic.all_of([]), 0)
NEVER = Junction("||", (), logic.any_of([]), 0)


def join(op: str, parts: Iterable[Formula]) -> Formula:
    neutral, absorbing = (ALWAYS, NEVER) if op == "&&" else (NEVER, ALWAYS)
    kept: dict[object, Formula] = {}
    for part in parts:
        if part is absorbing:
            return absorbing
        for item in operands(op, part):
            kept.setdefault((item.cond, item.text) if isinstance(item, Predicate) else item, item)
    found = tuple(kept.values())
    if len(found) < 2:
        return found[0] if found else neutral
    combine = logic.all_of if op == "&&" else logic.any_of
    return Junction(op, found, combine(part.cond for part in found), sum(part.size for part in found))


def all_of(parts: Iterable[Formula]) -> Formula:
    return join("&&", parts)


def any_of(parts: Iterable[Formula]) -> Formula:
    return join("||", parts)


def operands(op: str, formula: Formula) -> tuple[Formula, ...]:
    return formula.parts if isinstance(formula, Junction) and formula.op == op else (formula,)


def dual(op: str) -> str:
    return "||" if op == "&&" else "&&"


def negate(formula: Formula) -> Formula:
    if isinstance(formula, Junction):
        return join(dual(formula.op), map(negate, formula.parts))
    return formula._replace(text=formula.opposite, opposite=formula.text, cond=logic.negate(formula.cond))


def predicates(formula: Formula) -> Iterator[Predicate]:
    if isinstance(formula, Predicate):
        yield formula
    else:
        for part in formula.parts:
            yield from predicates(part)


def rewrite(formula: Formula, replacement: Callable[[Predicate], Formula]) -> Formula:
    if isinstance(formula, Predicate):
        return replacement(formula)
    return join(formula.op, (rewrite(part, replacement) for part in formula.parts))


def as_guard(formula: Formula) -> str:
    if isinstance(formula, Predicate):
        return formula.text
    if not formula.parts:
        return ALWAYS_TEXT if formula is ALWAYS else NEVER_TEXT
    return f" {formula.op} ".join(
        part.text if isinstance(part, Predicate) else f"({as_guard(part)})" for part in formula.parts
    )
