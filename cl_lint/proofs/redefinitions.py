"""Definitions that replace a different one that is in force."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from cl_lint.proofs.engine import Engine
from cl_lint.proofs.options import Witness
from cl_lint.solve import logic
from cl_lint.solve.terms import TRUE, Cond
from cl_lint.source.definition import Definition
from cl_lint.symbolic.macro_table import cases
from cl_lint.symbolic.unit import Branch, Event


class Redefinition(NamedTuple):
    """A definition that replaces an `earlier` one. If `declared`, only declared values let them meet."""

    event: Event
    definition: Definition
    earlier: Definition
    witness: Witness
    declared: bool


class Redefinitions:
    """The `#define`s of a unit that replace a different definition in some accepted build."""

    def __init__(self, file: Engine) -> None:
        self._file = file
        self._unit = file.unit
        self._witnesses = file.witnesses

    def __iter__(self) -> Iterator[Redefinition]:
        for event in self._unit.events:
            if event.definition and (found := self._first(event, event.definition)):
                yield found

    def _first(self, event: Event, definition: Definition) -> Redefinition | None:
        clashes = [
            (cond, leaf)
            for cond, leaf in reversed(cases(event.earlier))
            if isinstance(leaf, Definition) and definition.clashes_with(leaf)
        ]
        if not clashes:
            return None
        always = self._implies(event.when, logic.any_of(cond for cond, _ in clashes))
        beyond = cache(_beyond)
        for cond, earlier in clashes:
            # The earlier one's condition is relative to the branch that holds both.
            offset = self._unit.offset_after(earlier.directive) if earlier.directive else 0
            shared = _shared_context(event, offset)
            own = beyond(event.when, shared)
            free = (own.vars | cond.vars) & ~self._file.declared.domain_vars
            settled = self._witnesses.formulas.only_unknowns(free)
            related = cond.vars | shared.vars | self._witnesses.accepted.linked(cond.vars)
            linked = own is TRUE or own.vars & related
            if not (always or settled or linked):
                continue
            together = logic.both(event.when, cond)
            if self._witnesses.accepted.refuted(together):
                continue
            implied = always or self._implies(logic.both(shared, cond), event.when)
            if not settled and not (implied and self._counts(event, definition, earlier, always)):
                continue
            span, name = event.directive.span, definition.name
            witness = self._witnesses.show(together, span, f"whether {name} is redefined", assumed=[])
            if witness is None:
                continue
            if self._file.unchecked.missing_include(offset, event.offset, together):
                reason = f"{name} is redefined, unless an include that was not read undefines it"
                self._file.unchecked.add(span, reason)
                return None
            if earlier.directive and any(
                offset < at < event.offset for at in self._unit.source.string_starts
            ):
                reason = f"{name} is redefined only if the host joins this string to an earlier one"
                self._file.unchecked.add(span, reason)
                continue
            return Redefinition(event, definition, earlier, witness, not implied)
        return None

    def _implies(self, first: Cond, second: Cond) -> bool:
        return self._witnesses.accepted.possible(logic.unless(first, second)) is False

    def _counts(self, event: Event, definition: Definition, earlier: Definition, always: bool) -> bool:
        """Whether one condition implying the other shows a fault, when some option is involved."""
        new, old = self._guards(definition), self._guards(earlier)
        apart = [branch for branch in new + old if branch not in new or branch not in old]
        # Choosing one of several alternatives with -D or #define does not make the others wrong.
        if any(self._file.knobs.names(branch) for branch in apart):
            return False
        if earlier.directive is None or earlier.directive.source is self._unit.source:
            return True
        # A header serves many kernels, so what it does under an option may never apply to this one.
        if event.via:
            return always and not any(branch in apart for branch in new)
        return always or not old

    def _guards(self, definition: Definition) -> list[Branch]:
        """The branches around a definition in its own file, other than the include guard."""
        for unit in self._unit.program:
            if definition in unit.definitions:
                found = []
                guard, branch = unit.outline.include_guard, unit.definitions[definition]
                while branch and not (guard and guard.directive is branch.directive):
                    found.append(branch)
                    branch = branch.parent
                return found
        return []


def _beyond(cond: Cond, context: Cond) -> Cond:
    """What `cond` asks besides the context that it includes."""
    given = set(logic.conjuncts(context))
    return logic.all_of(part for part in logic.conjuncts(cond) if part not in given)


def _shared_context(event: Event, offset: int) -> Cond:
    """The condition of the file's innermost branch around both the event and an offset."""
    branch = event.outer if event.via else event.branch
    while branch and not branch.directive.start < offset <= branch.arm.end:
        branch = branch.parent
    return branch.when if branch else TRUE
