"""Definitions that replace a different one that is in force."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from cl_lint.analysis.builds import Builds, Options
from cl_lint.analysis.gaps import Gaps
from cl_lint.analysis.macros import cases
from cl_lint.analysis.trace import Event, Trace
from cl_lint.solve import logic
from cl_lint.solve.terms import TRUE, Cond, only_unknowns
from cl_lint.source.definition import Definition


class Redefinition(NamedTuple):
    """`declared` says that the two meet only because declared values allow it."""

    event: Event
    definition: Definition
    earlier: Definition
    witness: Options
    declared: bool


def redefinitions(trace: Trace, builds: Builds, declared_vars: int, gaps: Gaps) -> Iterator[Redefinition]:
    for event in trace.events:
        definition = event.definition
        if definition is None:
            continue
        clashes = [
            (cond, leaf)
            for cond, leaf in reversed(cases(event.earlier))
            if isinstance(leaf, Definition) and definition.clashes_with(leaf)
        ]
        always = _implies(builds, event.when, logic.any_of(cond for cond, _ in clashes))
        for cond, earlier in clashes:
            # The earlier one's condition is relative to the branch that holds both.
            offset = _offset(trace, earlier)
            shared = _shared_context(event, offset)
            own = _beyond(event.when, shared)
            all_declared = bool(declared_vars) and only_unknowns((own.vars | cond.vars) & ~declared_vars)
            linked = own is TRUE or own.vars & (cond.vars | shared.vars | builds.accepted.linked(cond.vars))
            if not (always or all_declared or linked):
                continue
            together = logic.both(event.when, cond)
            if builds.accepted.refuted(together):
                continue
            implied = always or (
                _reverse_counts(definition, earlier, trace)
                and _implies(builds, logic.both(shared, cond), event.when)
            )
            if not implied and not all_declared:
                continue
            span = event.directive.span
            witness = builds.show(together, span, f"whether {definition.name} is redefined", assumed=[])
            if witness is None:
                continue
            if gaps.missing_include(offset, event.offset, together):
                gaps.add(
                    span, f"{definition.name} is redefined, unless an include that was not read undefines it"
                )
            else:
                yield Redefinition(event, definition, earlier, witness, not implied)
            break


@lru_cache(maxsize=16)
def _beyond(cond: Cond, context: Cond) -> Cond:
    """What `cond` asks besides the context that it includes."""
    given = set(logic.conjuncts(context))
    return logic.all_of(part for part in logic.conjuncts(cond) if part not in given)


def _implies(builds: Builds, first: Cond, second: Cond) -> bool:
    return builds.accepted.possible(logic.both(first, logic.negate(second))) is False


def _reverse_counts(definition: Definition, earlier: Definition, trace: Trace) -> bool:
    """A header serves many kernels, so what it defines under an option may never apply to this one."""
    if earlier.directive is None or definition.directive is None:
        return True
    source = earlier.directive.source
    if source is definition.directive.source or source is trace.source:
        return True
    return any(
        header.writes.get(earlier.name) is earlier for header in trace.traces if header.source is source
    )


def _shared_context(event: Event, offset: int) -> Cond:
    """The condition of the file's innermost branch around both the event and an offset."""
    branch = event.outer if event.via else event.branch
    while branch and not branch.directive.start < offset <= branch.arm.end:
        branch = branch.parent
    return branch.when if branch else TRUE


def _offset(trace: Trace, definition: Definition) -> int:
    """Where in the file itself a definition arrives."""
    place = definition.directive
    if place is None or place.source is trace.source:
        return place.start if place else 0
    # Just past the #include: what that header itself failed to include came before or beside it.
    return next((via.end for outline, via in trace.headers.items() if outline.source is place.source), 0)
