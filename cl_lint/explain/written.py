"""A guard as a formula in its own words.

It is split at `&&`, `||` and `!`, unless a macro's body reaches across an operator, as that of
`#define BIG N > 4` does in `!BIG`. Then the guard stays whole, in parentheses.
"""

from collections.abc import Mapping

from cl_lint.explain import formula as formulas
from cl_lint.explain.formula import ALWAYS, Formula, Predicate
from cl_lint.expr.parser import try_parse
from cl_lint.expr.tree import CHAINS, Node
from cl_lint.solve import logic
from cl_lint.solve.terms import FALSE, TRUE
from cl_lint.symbolic.condition import GuardCondition, condition_of
from cl_lint.symbolic.context import Context
from cl_lint.symbolic.lower import Lowering
from cl_lint.symbolic.macro_table import Place, Table
from cl_lint.symbolic.unit import Branch, Guard

OPPOSITES = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}


def written(branch: Branch, context: Context, at: int, set_at: Mapping[str, int]) -> Formula:
    """The branch's guard. `at` and `set_at` are the times that `Predicate` describes."""
    return _Splitter(branch, branch.guard, context, at, set_at).formula() if branch.guard else ALWAYS


class _Inseparable(Exception):
    """A part of a guard means something else alone."""


class _Splitter:
    """The reader of one guard's parts, under the macros that the guard met."""

    def __init__(
        self, branch: Branch, guard: Guard, context: Context, at: int, set_at: Mapping[str, int]
    ) -> None:
        self._directive = branch.directive
        self._guard = guard
        self._context = context
        self._at = at
        self._set_at = set_at
        self._table: Table = dict([*guard.condition.reads.items(), *guard.condition.pasted])

    def formula(self) -> Formula:
        whole = self._guard.condition
        tree = try_parse(self._guard.text)
        # What cannot be evaluated is one unknown for the whole guard.
        is_known = not (whole.gave_up or whole.faults or "__LINE__" in whole.reads)
        if tree and is_known:
            try:
                return self._split(tree)
            except _Inseparable:
                pass
        text = self._directive.text if self._directive.name in ("if", "elif") else self._guard.text
        text = _spaced(text[tree.bare.start : tree.bare.end] if tree and text == self._guard.text else text)
        text = text or _spaced(self._directive.span.text)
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
        return _spaced(self._guard.text[node.start : node.end])

    def _meaning(self, text: str) -> GuardCondition:
        lowering = Lowering(self._context, self._table.get)
        return condition_of(text, lowering, Place(self._directive))

    def _predicate(self, text: str, opposite: str, meaning: GuardCondition) -> Predicate:
        set_at = tuple((name, self._set_at.get(name, 0)) for name in meaning.reads)
        return Predicate(text, opposite, meaning.cond, self._at, set_at, bool(meaning.divisions))


def _spaced(text: str) -> str:
    return " ".join(text.split())
