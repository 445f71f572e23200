"""The stretches of a kernel and its headers that a build takes or leaves as a whole."""

from collections.abc import Iterator
from typing import NamedTuple

from cl_lint.solve import logic
from cl_lint.solve.terms import TRUE, Cond
from cl_lint.source.file import Span
from cl_lint.symbolic.unit import Branch, Group, Inclusion, Step, Unit


class Region(NamedTuple):
    """A branch, or with no `branch` a whole file, and its presence condition as seen from the kernel."""

    span: Span
    when: Cond
    branch: Branch | None
    steps: list[Step]

    def holds(self, span: Span) -> bool:
        return self.span.source is span.source and self.span.start <= span.start <= self.span.end

    def owns(self, span: Span) -> bool:
        """Whether a place lies in the region, and in none of its inner branches."""
        groups = (step for step in self.steps if isinstance(step, Group))
        arms = (branch.arm for group in groups for branch in group.branches)
        return self.holds(span) and not any(arm.directive.end < span.start < arm.end for arm in arms)

    @property
    def code(self) -> Iterator[Span]:
        """The region's code outside its inner groups."""
        return (step for step in self.steps if isinstance(step, Span))

    @property
    def own_text(self) -> Iterator[Span]:
        """The region's text outside its inner groups."""
        source, start, end = self.span
        for group in self.steps:
            if isinstance(group, Group):
                yield Span(source, start, group.directive.start)
                start = source.logical_line(group.branches[-1].arm.end).end
        yield Span(source, min(start, end), end)


def regions(unit: Unit, when: Cond = TRUE) -> Iterator[Region]:
    """In the order of the source, so that each comes before those inside it."""
    yield Region(Span(unit.source, 0, len(unit.source.code)), when, None, unit.items)
    yield from _inside(unit.items, when)


def _inside(steps: list[Step], when: Cond) -> Iterator[Region]:
    for step in steps:
        if isinstance(step, Inclusion):
            for cond, unit in step.files:
                yield from regions(unit, logic.both(when, cond))
        elif isinstance(step, Group):
            for branch in step.branches:
                if branch.entered:
                    inner = logic.both(when, branch.taken)
                    yield Region(branch.arm.content, inner, branch, branch.items)
                    yield from _inside(branch.items, inner)
