"""The open view of guards, in which knobs and literal switches are unknowns.

A guard that `#define`, `#undef` or `-D` makes constant is deliberate. Only what is still constant
or dead with those macros freed is a fault.
"""

from collections.abc import Sequence
from functools import cache, cached_property

from cl_lint import limits
from cl_lint.expr.parser import try_parse
from cl_lint.expr.tree import Node
from cl_lint.heuristics import idioms
from cl_lint.solve import logic
from cl_lint.solve.assumptions import Assumptions
from cl_lint.solve.solver import Solver
from cl_lint.solve.terms import Cond
from cl_lint.source import tokens
from cl_lint.source.definition import Definition
from cl_lint.symbolic.condition import GuardCondition, condition_of
from cl_lint.symbolic.lower import Lowering
from cl_lint.symbolic.macro_table import Choice, Key, Place, State, Unread, cases
from cl_lint.symbolic.root import Interpreted
from cl_lint.symbolic.unit import Branch, EventKind

_NONE: frozenset[str] = frozenset()


class Knobs:
    """The knobs of each guard, and the guard's condition with some of them freed."""

    def __init__(self, file: Interpreted) -> None:
        self._file = file
        self._solver = file.solver
        self.names = cache(self._names)
        self._opened = cache(self.reread)
        self._work_left = limits.FILE_GUARD_EXPANSION_TOKENS

    def conditional(self, branch: Branch) -> set[str]:
        """The macros that the guard reads and that the source defines under conditions."""
        reads = branch.condition.reads.items()
        return {name for name, state in reads if isinstance(state, Choice) and state.directive}

    def opened(self, branch: Branch, freed: frozenset[str]) -> Cond:
        return self._opened(branch, branch.text, freed.intersection(branch.condition.reads))

    def reread(self, branch: Branch, text: str, freed: frozenset[str]) -> Cond:
        """The open view of `text`, as if it were the branch's guard."""
        real = branch.condition
        node = try_parse(text)
        switches = [side for side in node.sides() if side.is_literal()] if node else []
        is_unchanged = text == branch.text and not (switches or freed or has_choice(real))
        if not text or real.gave_up or is_unchanged:
            return real.cond
        return self._lower(branch, text, freed, switches=switches)

    def as_defined(self, branch: Branch, text: str) -> Cond:
        """What `text` would mean in the branch's place, with nothing freed."""
        return self._lower(branch, text, _NONE)

    def _names(self, branch: Branch) -> frozenset[str]:
        """The macros in those sides of the guard that definitions make constant."""
        reads = {} if branch.condition.gave_up else branch.condition.reads
        settable = {name for name, state in reads.items() if self._is_set(name, state)}
        if not settable:
            return _NONE
        node = try_parse(branch.text)
        sides = [branch.text[side.start : side.end] for side in node.sides()] if node else [branch.text]
        # A fallback is written for the day when nothing else defines the macro.
        found = settable.intersection(idioms.defaults(branch))
        for side in sides:
            names = frozenset(settable.intersection(tokens.split(side)))
            if not names or not self._is_constant(branch, side, _NONE):
                continue
            # A helper such as MIN(a, b) keeps its meaning unless it is what fixes the side.
            plain = frozenset(name for name in names if not _takes_arguments(reads[name]))
            if any(state is not None for _, state in branch.condition.pasted):
                names = plain  # what pasting looks up by a declared value is a table, not a knob
            is_enough = plain != names and plain and not self._is_constant(branch, side, plain)
            found |= plain if is_enough else names
        return frozenset(found)

    def _is_set(self, name: str, state: State) -> bool:
        """Whether the source, -D or the specification sets a macro. Declaring its values does not."""
        declared = self._file.declared
        return state is not None and not (name in declared.domains and state is declared.table[name])

    @cached_property
    def _accepted(self) -> Assumptions:
        """The declared values, and no `#error`: a knob is still one if only a rejected build lacks it."""
        errors = [event for event in self._file.unit.events if event.kind is EventKind.ERROR]
        return self._file.allowed.narrowed([logic.negate(error.when) for error in errors])

    def _is_constant(self, branch: Branch, side: str, freed: frozenset[str]) -> bool:
        narrowed = has_choice(branch.condition) and self._accepted.parts
        for judge in (None, self._accepted) if narrowed else (None,):
            cond = self._lower(branch, side, freed, judge)
            if not (self._solver.possible(cond) and self._solver.possible(logic.negate(cond))):
                return True
        return False

    def _lower(
        self,
        branch: Branch,
        text: str,
        freed: frozenset[str],
        judge: Assumptions | Solver | None = None,
        switches: Sequence[Node] = (),
    ) -> Cond:
        """Count only the definitions that can be in force here; with a `judge`, under its assumptions.

        Each of `switches`, such as the 0 in `0 && X`, becomes an unknown of its own.
        """
        judge = judge or self._solver
        reads = dict(branch.condition.reads)

        def lookup(key: Key) -> State:
            return reads.get(key) if isinstance(key, str) else self._file.declared.table.get(key)

        context = branch.group.when if judge.refuted(branch.reach) else branch.reach

        def is_feasible(cond: Cond) -> bool:
            return not judge.refuted(logic.both(context, cond))

        lowering = Lowering(self._file.declared.context, lookup, Place(branch.directive), freed, is_feasible)
        for side in reversed(switches):
            name = f"${side.start}$"
            reads[name] = Unread(lowering.unknown(f"+{side.start}"))
            text = f"{text[: side.start]} {name} {text[side.end :]}"
        found = condition_of(text, lowering, self._work_left > 0)
        self._work_left -= found.work
        return found.cond


def has_choice(found: GuardCondition) -> bool:
    return any(isinstance(state, Choice) for state in found.reads.values())


def _takes_arguments(state: State) -> bool:
    return any(isinstance(leaf, Definition) and leaf.parameters is not None for _, leaf in cases(state))
