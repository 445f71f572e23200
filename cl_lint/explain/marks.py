"""What an editor draws over a kernel: faded code, and the guard beside a distant `#else` or `#endif`."""

from collections.abc import Iterator

from cl_lint.explain import limits
from cl_lint.explain.places import spelled
from cl_lint.explain.results import GuardHint, Lines
from cl_lint.proofs.engine import Engine
from cl_lint.rule import shortened
from cl_lint.source.file import Directive
from cl_lint.source.outline import Conditional, Item
from cl_lint.source.paths import display
from cl_lint.symbolic.unit import Branch, Group, Step


def never_compiled(file: Engine) -> list[Lines]:
    """The content of each outermost branch that is proved dead."""
    source = file.source
    if not file.outline.is_sound:
        return []
    runs = [
        Lines(
            display(source.path),
            source.position(source.logical_line(branch.directive.start).end)[0] + 1,
            source.position(source.logical_line(branch.arm.end).start)[0] - 1,
        )
        for branch in _dead(file, file.unit.items)
    ]
    return [run for run in runs if run.first <= run.last]


def _dead(file: Engine, steps: list[Step]) -> Iterator[Branch]:
    for group in (step for step in steps if isinstance(step, Group)):
        for branch in group.branches:
            if branch.entered and file.allowed.possible(branch.when) is not False:
                yield from _dead(file, branch.items)
            # An include that was not read may change any macro.
            elif branch.parked or not file.unchecked.missing_include(0, branch.directive.start, group.when):
                yield branch


def guard_hints(items: list[Item]) -> Iterator[GuardHint]:
    for group in items:
        if not isinstance(group, Conditional):
            continue
        guards = [arm.directive for arm in group.arms if arm.kind != "else"]
        for arm in group.arms:
            yield from guard_hints(arm.items)
            if arm.kind == "else":
                yield from _hint(arm.directive, guards[-1], "not ")
        if group.endif:
            yield from _hint(group.endif, guards[0], "")


def _hint(directive: Directive, guard: Directive, prefix: str) -> Iterator[GuardHint]:
    source = directive.source
    if directive.line - guard.line >= limits.HINT_DISTANCE:
        label = shortened(prefix + spelled(guard), limits.HINT_CHARACTERS)
        yield GuardHint(source.range(directive.start, directive.end)[1], label)
