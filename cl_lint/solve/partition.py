"""Split a conjunction into parts that share no variable, and so can be solved apart."""

from collections.abc import Sequence
from dataclasses import dataclass

from cl_lint.solve import logic
from cl_lint.solve.terms import Cond, bit_indices


@dataclass(eq=False, slots=True)
class _Component:
    """A set in a union-find structure: conditions that are linked by their variables."""

    parts: list[Cond]
    vars: int
    merged_into: "_Component | None" = None


def independent(parts: Sequence[Cond]) -> list[Cond]:
    joined = (logic.all_of(group) if len(group) > 1 else group[0] for group in _components(parts))
    # Bit indices depend on which files came first, so they must not decide the order.
    return sorted(joined, key=lambda cond: cond.rank)


def independent_operands(cond: Cond) -> list[Cond]:
    """The operands of an `and`, in groups that share no variable. It is worked out once a session."""
    known = cond.formulas.partitions
    return known.get(cond) or known.setdefault(cond, independent(cond.args))


def _components(parts: Sequence[Cond]) -> list[list[Cond]]:
    groups: list[_Component] = []
    owners: dict[int, _Component] = {}
    seen = 0
    for part in parts:
        group = _Component([part], part.vars)
        groups.append(group)
        overlap = part.vars & seen
        while overlap:
            other = owners[overlap.bit_length() - 1]
            while other.merged_into:
                other = other.merged_into
            overlap &= ~other.vars
            small, group = (group, other) if len(group.parts) <= len(other.parts) else (other, group)
            small.merged_into = group
            group.parts += small.parts
            group.vars |= small.vars
        owners.update(dict.fromkeys(bit_indices(part.vars & ~seen), group))
        seen |= part.vars
    return [group.parts for group in groups if not group.merged_into]
