"""A guard as a formula in its own words.

It is split at `&&`, `||` and `!`, unless a macro's body reaches across an operator, as that of
`#define BIG N > 4` does in `!BIG`. Then the guard stays whole, in parentheses.
"""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

from cl_lint.expr.parser import try_parse
from cl_lint.expr.tree import CHAINS, Node
from cl_lint.solve import logic
from cl_lint.solve.terms import FALSE, TRUE
from cl_lint.symbolic import formula as formulas
from cl_lint.symbolic.condition import GuardCondition, condition_of
from cl_lint.symbolic.context import Context
from cl_lint.symbolic.formula import ALWAYS, OPPOSITES, Formula, Predicate
from cl_lint.symbolic.lower import Lowering
from cl_lint.symbolic.macro_table import Place, Table
from cl_lint.symbolic.unit import Branch


class _Inseparable(Exception):
    """A part of a guard means something else alone."""


@dataclass
class WrittenGuard:
    """The reader of one guard's parts, under the macros that it met. The times are those of `Predicate`."""

    branch: Branch
    context: Context
    at: int
    set_at: Mapping[str, int]

    def formula(self) -> Formula:
        if self.branch.guard is None:
            return ALWAYS
        whole, directive = self.branch.condition, self.branch.directive
        tree = try_parse(self.branch.text)
        # What cannot be evaluated is one unknown for the whole guard.
        is_known = not (whole.gave_up or whole.faults or "__LINE__" in whole.reads)
        if tree and is_known:
            with suppress(_Inseparable):
                return self._split(tree)
        text = directive.text if directive.name in ("if", "elif") else self.branch.text
        text = _spaced(text[tree.bare.start : tree.bare.end] if tree and text == self.branch.text else text)
        text = text or _spaced(directive.span.text)
        return self._predicate(f"({text})", f"!({text})", whole)

    def _split(self, node: Node) -> Formula:
        node = node.bare
        if node.op in CHAINS:
            return formulas.join(node.op, [self._split(operand) for operand in node.args])
        if node.op == "!":
            return formulas.negate(self._split(node.args[0]))
        text, opposite = self._spellings(node)
        meaning = self._meaning(text)
        # Only a text that had to be expanded as tokens can bind in an unforeseen way.
        if meaning.work and not (
            self._meaning(opposite).cond is logic.negate(meaning.cond)
            and self._meaning(f"0 && {text}").cond is FALSE
            and self._meaning(f"1 || {text}").cond is TRUE
        ):
            raise _Inseparable
        return self._predicate(text, opposite, meaning)

    def _spellings(self, node: Node) -> tuple[str, str]:
        if node.op == "defined":
            return f"defined({node.name})", f"!defined({node.name})"
        if node.op in OPPOSITES:
            left, right = map(self._text, node.args)
            return f"{left} {node.op} {right}", f"{left} {OPPOSITES[node.op]} {right}"
        text = self._text(node) if node.op in ("name", "number", "call") else f"({self._text(node)})"
        return text, f"!{text}"

    def _text(self, node: Node) -> str:
        return _spaced(self.branch.text[node.start : node.end])

    def _meaning(self, text: str) -> GuardCondition:
        table: Table = dict([*self.branch.condition.reads.items(), *self.branch.condition.pasted])
        return condition_of(text, Lowering(self.context, table.get, Place(self.branch.directive)))

    def _predicate(self, text: str, opposite: str, meaning: GuardCondition) -> Predicate:
        set_at = tuple((name, self.set_at.get(name, 0)) for name in meaning.reads)
        return Predicate(text, opposite, meaning.cond, self.at, set_at, bool(meaning.divisions))


def _spaced(text: str) -> str:
    return " ".join(text.split())
