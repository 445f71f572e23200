"""Infer the selectors that a layout macro depends on.

    #if VARIANT == 0
    #elif VARIANT == 1
    #if LAYOUT_NHWC

Permuting LAYOUT_NHWC alone shows nothing here, since no build tests it until VARIANT is set. So VARIANT
is permuted too, over the values that its guards name.
"""

from collections.abc import Iterable, Iterator

from cl_lint.analysis.file import Analysis
from cl_lint.heuristics import idioms
from cl_lint.permute.infer import atoms_about, is_hosts, is_layout
from cl_lint.settings.model import Domain
from cl_lint.solve import logic, values
from cl_lint.solve.terms import Cond, Var
from cl_lint.source import tokens
from cl_lint.source.file import Span
from cl_lint.symbolic.unit import Branch, Group

_MOST_VALUES = 64


def inferred_selectors(file: Analysis, permuted: Iterable[str]) -> dict[str, Domain]:
    """The values of each free macro that the layouts among `permuted` depend on."""
    taken = {*permuted, *file.declared.table}
    groups = list(file.unit.entered())
    found: dict[str, Domain] = {}
    for layout in filter(is_layout, permuted):
        places = list(_places(layout, groups))
        for var in sorted({var for place in places for var in place.variables()}, key=lambda var: var.name):
            if not is_hosts(var, file) or var.name in taken:
                continue
            unset = logic.negate(logic.is_defined(var))
            hidden = [file.allowed.refuted(logic.both(place, unset)) for place in places]
            domain = _named_values(var, [group for _, group in groups]) if any(hidden) else ()
            # Kernels have many flags, so one counts only if all hangs on it.
            if len(domain) > 2 or (domain and all(hidden)):
                found[var.name] = domain
    return found


def _places(name: str, groups: list[tuple[Cond, Group]]) -> Iterator[Cond]:
    """When a guard tests the macro or a branch's code uses it, its default and its checks aside."""
    for when, group in groups:
        for branch in group.branches:
            if _tests(branch, name):
                yield when
            elif any(isinstance(step, Span) and _mentions(step, name) for step in branch.items):
                yield logic.both(when, branch.taken)


def _tests(branch: Branch, name: str) -> bool:
    if name not in branch.condition.reads:
        return False
    return not idioms.is_check(branch) and name not in idioms.defaults(branch)


def _mentions(code: Span, name: str) -> bool:
    return tokens.find_word(code.source.code, name, code.start, code.end) >= 0


def _named_values(var: Var, groups: list[Group]) -> Domain:
    """The numbers that guards single out, and one more value if the rest has code of its own."""
    named: set[int] = set()
    has_else = is_ranged = False
    for group in groups:
        atoms = [atom for branch in group.branches for atom in atoms_about(branch.condition.cond, var)]
        singled = [_singled_out(atom, var) for atom in atoms]
        is_ranged |= None in singled
        named.update(number for numbers in singled for number in numbers or ())
        last = group.branches[-1]
        has_else |= any(singled) and last.guard is None and not idioms.only_complains(last.arm.items)
    if is_ranged and len(named) < 2:
        return ()  # a size, not a choice
    if not named:
        return (None, 1)
    if named in ({0}, {1}):
        return (0, 1)
    if not has_else and len(named) > 1:
        return tuple(sorted(named))
    return (*sorted(named), max(named) + 1) if 0 in named else (None, *sorted(named))


def _singled_out(atom: Cond, var: Var) -> list[int] | None:
    """The few numbers for which the atom holds, or for which it fails."""
    numbers = values.edges(atom.values)
    is_few = atom.subject is var and values.size(numbers) <= _MOST_VALUES
    return list(values.members(numbers)) if is_few else None
