"""Lower a guard's syntax tree to a formula, when each macro in it stands for one whole operand.

A macro with several definitions becomes an if-then-else term, so no case is enumerated. If N is 4
where A holds and 8 elsewhere, `N > 5` lowers to `(A ? 4 : 8) > 5`, which simplifies to `!A`.
"""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from cl_lint import limits
from cl_lint.devices import opencl
from cl_lint.errors import UnsupportedError
from cl_lint.expr.parser import try_parse
from cl_lint.expr.tree import CHAINS, COMPARISONS, Node
from cl_lint.solve import logic
from cl_lint.solve.terms import FALSE, TRUE, Cond, Num, Var, VarKind
from cl_lint.source import tokens
from cl_lint.source.definition import Definition
from cl_lint.symbolic.context import Context
from cl_lint.symbolic.macro_table import (
    REMOVED,
    Cases,
    Key,
    Leaf,
    Place,
    Reads,
    State,
    Table,
    Unread,
    ValuesOf,
    cases,
)

_OPERANDS = frozenset(("number", "name", "defined", "call", "()", "!", "~", "neg", "pos"))
_CONDITIONS = frozenset((*CHAINS, *COMPARISONS, "!", "defined"))
_MOVES = 64
_NOWHERE = Place(None)

Typed = tuple[Num, bool]  # a value, and whether it is unsigned


class NeedsExpansion(Exception):
    """The macros are more than operands, so the guard must be expanded as tokens."""


class Division(NamedTuple):
    """A divisor, and when short-circuiting lets it be evaluated."""

    when: Cond
    divisor: Num


@dataclass(eq=False, repr=False)
class Lowering:
    """The translation of guards to formulas under one state of the macro table.

    `place` identifies the unknown that stands for what cannot be read. `freed` macros count as unknowns.
    Definitions whose condition is not `feasible` are left out.
    """

    context: Context
    lookup: Callable[[Key], State]
    place: Place = _NOWHERE
    freed: frozenset[str] = frozenset()
    feasible: Callable[[Cond], bool] | None = None

    def __post_init__(self) -> None:
        self._constant = self.context.formulas.constant
        self._values: dict[str, tuple[Typed, list[Division]]] = {}
        self._open: set[str] = set()
        self.reads: Reads = {}
        self.pasted: Table = {}  # the declared values that were looked up
        self.moved = 0  # how often a macro such as __COUNTER__ was read, each time as a new unknown
        # An unsuffixed literal from 2**63 is unsigned at 64 bits, and signed at 128.
        self.wide = False
        self.met_large_literal = False
        self.divisions: list[Division] = []
        # What token expansion has already settled about the names that it left in the guard.
        self.settled: dict[str, Leaf] = {}

    def unknown(self, part: str = "") -> Var:
        """The value of the guard at `place`, or of a part of it, where that cannot be evaluated."""
        return self.context.formulas.variable(self.place.label + part, VarKind.UNKNOWN, self.place.directive)

    def restart(self) -> None:
        """Forget an attempt."""
        self._open.clear()
        self._values.clear()
        self.divisions.clear()
        self.settled = {}

    def state(self, name: str) -> State:
        state = self.reads[name] = self.lookup(name)
        return state

    def cases(self, name: str) -> Cases:
        state = self.state(name)
        found: Cases = [(TRUE, None)] if name in self.freed else cases(state)
        if self.feasible and len(found) > 1:
            return [case for case in found if self.feasible(case[0])] or found
        return found

    def declared_values(self, name: str) -> State:
        """A free macro's declared values as definitions, or None if it has none or too many."""
        state = self.pasted[ValuesOf(name)] = self.lookup(ValuesOf(name))
        return None if name in self.freed else state

    def truth(self, node: Node, text: str) -> Cond:
        node = node.bare
        op = node.op
        if op in CHAINS:
            return self._chain(node, text)
        if op == "!":
            return logic.negate(self.truth(node.args[0], text))
        if op == "defined":
            return self.defined(node.name)
        if op in COMPARISONS:
            left, right, _ = _balanced(self._number(node.args[0], text), self._number(node.args[1], text))
            return logic.compare(op, left, right)
        return logic.nonzero(self._number(node, text)[0])

    def defined(self, name: str) -> Cond:
        found = self.cases(name)
        truths = [self._has_definition(name, leaf) for _, leaf in found]
        if len(set(truths)) == 1:
            return truths[0]
        return logic.any_of(logic.both(case[0], truth) for case, truth in zip(found, truths, strict=True))

    def _has_definition(self, name: str, leaf: Leaf) -> Cond:
        if leaf is None or isinstance(leaf, Unread):
            return logic.is_defined(leaf.value if leaf else self._variable(name))
        return FALSE if leaf is REMOVED else TRUE

    def is_operand(self, name: str) -> bool:
        """Whether the macro can stay unexpanded and be lowered as a value."""
        count = len(self.divisions)
        try:
            self._macro(name)
        except NeedsExpansion:
            self._open.clear()
            return False
        finally:
            del self.divisions[count:]
        return True

    def only_when(self, cond: Cond, since: int) -> None:
        """Put the divisions found since index `since` under a condition."""
        self.divisions[since:] = [
            Division(logic.both(cond, when), term) for when, term in self.divisions[since:]
        ]

    def _chain(self, node: Node, text: str) -> Cond:
        join = logic.all_of if node.op == "&&" else logic.any_of
        parts: list[Cond] = []
        for operand in node.args:
            count = len(self.divisions)
            part = self.truth(operand, text)
            if len(self.divisions) > count:
                self.only_when(join(parts) if node.op == "&&" else logic.negate(join(parts)), count)
            parts.append(part)
        return join(parts)

    def _number(self, node: Node, text: str) -> Typed:
        node = node.bare
        op = node.op
        if op == "number":
            large = node.value >> 63 > 0 and "u" not in text[node.start : node.end].lower()
            self.met_large_literal |= large
            return self._constant(node.value), node.unsigned and not (large and self.wide)
        if op == "name":
            if node.name in self.settled:
                return self._unset(node.name, self.settled[node.name]), False
            return self._macro(node.name)
        if op in _CONDITIONS:
            return logic.pick(self.truth(node, text), self._constant(1), self._constant(0)), False
        if op == "call":
            return self._call(node, text), False
        if op == "?:":
            return self._ternary(node, text)
        first = value, unsigned = self._number(node.args[0], text)
        if op == "pos":
            return first
        if op in ("neg", "~"):
            minuend = self._constant(-1 if op == "~" else 0)
            return logic.operate("-", minuend, value, unsigned), unsigned
        second = self._number(node.args[1], text)
        if op == ",":
            return second
        if op in ("<<", ">>"):
            return logic.operate(op, value, second[0], unsigned), unsigned
        if op in ("/", "%") and (second[0].op != "const" or second[0].value == 0):
            self.divisions.append(Division(TRUE, second[0]))
        left, right, unsigned = _balanced(first, second)
        return logic.operate(op, left, right, unsigned), unsigned

    def _ternary(self, node: Node, text: str) -> Typed:
        test = self.truth(node.args[0], text)
        arms = []
        for cond, operand in ((test, node.args[1]), (logic.negate(test), node.args[2])):
            count = len(self.divisions)
            arms.append(self._number(operand, text))
            self.only_when(cond, count)
        yes, no, unsigned = _balanced(*arms)
        return logic.pick(test, yes, no), unsigned

    def _call(self, node: Node, text: str) -> Num:
        """An unknown function gives the same value for the same arguments."""
        found = [] if node.name in self.settled else self.cases(node.name)
        if any(isinstance(leaf, Definition) for _, leaf in found):
            raise NeedsExpansion
        words = tokens.split(text[node.start : node.end])
        read = self._fingerprint(filter(tokens.is_name, words))
        leaves = [leaf for name in read for _, leaf in cases(self.reads.get(name))]
        if not self.settled and any(isinstance(leaf, Definition) and "##" in leaf.body for leaf in leaves):
            raise NeedsExpansion  # it may read any macro
        if not opencl.MOVING_MACROS.isdisjoint(read):
            raise UnsupportedError("it passes a macro whose value moves to one that is not known")
        is_unread = any(isinstance(leaf, Unread) for leaf in leaves)
        del read[node.name]
        kind = VarKind.UNKNOWN if is_unread or opencl.is_feature_test(node.name) else VarKind.CALL
        return self.context.formulas.variable("".join(words), kind, frozenset(read.items()))

    def _fingerprint(self, names: Iterable[str]) -> dict[str, Hashable]:
        """The states of these macros and of all that they lead to, which decide their expansions."""
        found: dict[str, Hashable] = {}
        pending = [*names]
        while pending:
            if (name := pending.pop()) not in found:
                state = self.state(name)
                found[name] = (state.parameters, state.body) if isinstance(state, Definition) else state
                for _, leaf in cases(state):
                    pending += leaf.names if isinstance(leaf, Definition) else ()
        return found

    def _macro(self, name: str) -> Typed:
        known = self._values.get(name)
        if known is None:
            if name in self._open or len(self._open) > limits.NESTED_MACROS:
                raise NeedsExpansion
            count, moved = len(self.divisions), self.moved
            self._open.add(name)
            known = self._merge(name), list(dict.fromkeys(self.divisions[count:]))
            self._open.remove(name)
            del self.divisions[count:]
            if self.moved == moved:
                self._values[name] = known
        self.divisions += known[1]
        return known[0]

    def _merge(self, name: str) -> Typed:
        merged: Typed | None = None
        for cond, leaf in reversed(self.cases(name)):
            count = len(self.divisions)
            value = self._body(leaf) if isinstance(leaf, Definition) else (self._unset(name, leaf), False)
            if len(self.divisions) > count:
                self.only_when(cond, count)
            if merged and merged[1] != value[1]:
                raise NeedsExpansion  # one term cannot be both signed and unsigned
            merged = (logic.pick(cond, value[0], merged[0]), value[1]) if merged else value
        assert merged is not None
        return merged

    def _body(self, definition: Definition) -> Typed:
        node = try_parse(definition.body) if definition.parameters is None else None
        if node is None or node.op not in _OPERANDS:
            raise NeedsExpansion
        return self._number(node, definition.body)

    def _unset(self, name: str, leaf: Leaf) -> Num:
        """The value of a name that no definition replaces."""
        if isinstance(leaf, Unread):
            return leaf.value
        if leaf is None and name in opencl.MOVING_MACROS:
            self.moved += 1
            if self.moved > _MOVES:
                raise UnsupportedError(f"it reads {name} more than {_MOVES} times")
            return self.unknown(f"{name}{self.moved}")
        if name == "true":
            return self._constant(1)
        if leaf is not None or (name not in self.freed and (name == "false" or name in opencl.TYPE_NAMES)):
            return self._constant(0)
        return self._variable(name)

    def _variable(self, name: str) -> Var:
        variable = self.context.formulas.variable
        if name in self.freed:
            return variable(name, VarKind.KNOB, frozenset(self._fingerprint([name]).items()))
        return variable(name)


def _balanced(first: Typed, second: Typed) -> tuple[Num, Num, bool]:
    """C's usual conversions: if either operand is unsigned, both are."""
    if first[1] == second[1]:
        return first[0], second[0], first[1]
    left, right = (value if unsigned else logic.to_unsigned(value) for value, unsigned in (first, second))
    return left, right, True
