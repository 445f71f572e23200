"""Sibling groups of which a host takes exactly one, such as `#if FP16` and `#if FP32`."""

from collections.abc import Hashable, Iterable, Iterator

from cl_lint.groups import grouped
from cl_lint.solve import logic
from cl_lint.solve.terms import FALSE, TRUE, Cond
from cl_lint.source.definition import Definition
from cl_lint.symbolic.declared import Declared
from cl_lint.symbolic.macro_table import Key
from cl_lint.symbolic.unit import Group, Inclusion, MacroChange, Step, Unit

MOST = 32


def tested_macros(group: Group, declared_vars: int) -> frozenset[str]:
    """What the group tests, if it can be an alternative: it has no `#else`, and nothing is declared."""
    if any(branch.guard is None or branch.switch is not None for branch in group.branches):
        return frozenset()
    if any(branch.condition.cond.vars & declared_vars for branch in group.branches):
        return frozenset()
    return frozenset(name for branch in group.branches for name in branch.condition.reads)


def alternative_sets(effects: Iterable[tuple[Hashable, frozenset[str], Group]]) -> list[list[Cond]]:
    """From each group's effect and macros: the conditions of those with one effect and different macros."""
    by_effect = grouped(
        (effect, (macros, logic.negate(group.otherwise))) for effect, macros, group in effects
    )
    return [
        list(dict.fromkeys(cond for _, cond in groups))
        for groups in by_effect.values()
        if len({macros for macros, _ in groups}) > 1 and len(groups) <= MOST
    ]


def exactly_one(conds: list[Cond], when: Cond) -> Cond:
    """That just one of the conditions holds, in the builds where `when` does."""
    none, one = TRUE, FALSE
    for cond in conds:
        one = logic.either(logic.unless(one, cond), logic.both(none, cond))
        none = logic.unless(none, cond)
    return logic.either(logic.negate(when), one)


def macro_alternatives(unit: Unit, declared: Declared) -> list[Cond]:
    """The assumptions that come from siblings which define the same macro."""
    merged: list[tuple[Cond, dict[Cond, None]]] = []
    for when, conds in _sets(unit.items, TRUE, declared):
        # {FP16, FP32} and {FP16, BF16} are one choice of three.
        members = dict.fromkeys(conds)
        rivals = [other for other in merged if other[0] is when and members.keys() & other[1].keys() - {TRUE}]
        for other in rivals:
            merged.remove(other)
            members |= other[1]
        merged.append((when, members))
    return [exactly_one(list(members), when) for when, members in merged if len(members) <= MOST]


def _header_sets(header: Unit, when: Cond, declared: Declared) -> list[tuple[Cond, list[Cond]]]:
    return list(_sets(header.items, when, declared))


def _sets(steps: list[Step], when: Cond, declared: Declared) -> Iterator[tuple[Cond, list[Cond]]]:
    effects = []
    for step in steps:
        if isinstance(step, Inclusion):
            for cond, unit in step.files:
                yield from declared.context.remembered(_header_sets, unit, logic.both(when, cond), declared)
        elif isinstance(step, Group):
            entered = [branch for branch in step.branches if branch.entered]
            if step.changes and (tested := tested_macros(step, declared.domain_vars)):
                names = {name for branch in entered for name in plainly_defined(branch.items)}
                effects += [(name, tested, step) for name in sorted(names - tested)]
            for branch in entered:
                yield from _sets(branch.items, logic.both(when, branch.taken), declared)
    for conds in alternative_sets(effects):
        yield when, conds


def plainly_defined(steps: list[Step]) -> set[str]:
    """The macros that a branch defines without undefining them first, which would be an override."""
    defined: dict[Key, bool] = {}
    for step in steps:
        if isinstance(step, MacroChange):
            defined.setdefault(step.name, isinstance(step.state, Definition))
        elif isinstance(step, Group) and step.changes:
            inner = {name for branch in step.branches for name in plainly_defined(branch.items)}
            for name in step.changes:
                defined.setdefault(name, name in inner)
    return {name for name, plainly in defined.items() if plainly and isinstance(name, str)}
