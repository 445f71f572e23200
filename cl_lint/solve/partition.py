"""Split a conjunction into parts that share no variable, and so can be solved apart."""

from collections.abc import Sequence

from cl_lint.solve import logic
from cl_lint.solve.terms import Cond, bit_indices

# Up to here, comparing with each group is quicker than indexing by variable.
_FEW = 32


class _Component:
    """A set in a union-find structure: conditions that are linked by their variables."""

    __slots__ = ("merged_into", "parts", "vars")

    def __init__(self, part: Cond) -> None:
        self.parts = [part]
        self.vars = part.vars
        self.merged_into: _Component | None = None


def independent(parts: Sequence[Cond]) -> list[Cond]:
    groups: list[_Component] = []
    owners: dict[int, _Component] = {}
    indexed = len(parts) > _FEW
    seen = 0
    for part in parts:
        group = _Component(part)
        groups.append(group)
        overlap = part.vars & seen
        while overlap:
            if indexed:
                other = owners[overlap.bit_length() - 1]
                while other.merged_into:
                    other = other.merged_into
            else:
                other = next(
                    old for old in groups if old.vars & overlap and not old.merged_into and old is not group
                )
            overlap &= ~other.vars
            small, group = (group, other) if len(group.parts) <= len(other.parts) else (other, group)
            small.merged_into = group
            group.parts += small.parts
            group.vars |= small.vars
        if indexed:
            owners.update(dict.fromkeys(bit_indices(part.vars & ~seen), group))
        seen |= part.vars
    joined = (logic.all_of(g.parts) if len(g.parts) > 1 else g.parts[0] for g in groups if not g.merged_into)
    # Bit indices depend on which files came first, so they must not decide the order.
    return sorted(joined, key=lambda cond: cond.rank)
