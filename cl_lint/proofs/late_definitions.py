"""Guards that read a macro before the `#define` that was meant for them.

For each guard that reads a free macro, take the next directive that sets it. If that is a definition,
lower the guard again with it in force, and ask for a build that passes both places, leaves the macro
undefined, and gives the two readings different values.
"""

from collections import ChainMap
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from cl_lint.heuristics import idioms
from cl_lint.proofs.engine import Engine
from cl_lint.proofs.options import Witness
from cl_lint.solve import logic
from cl_lint.solve.terms import FALSE, TRUE, Cond
from cl_lint.source.definition import Definition
from cl_lint.source.file import Directive
from cl_lint.symbolic.condition import GuardCondition, condition_of
from cl_lint.symbolic.lower import Lowering
from cl_lint.symbolic.macro_table import REMOVED, Key, Place, State
from cl_lint.symbolic.unit import Branch, Group, Inclusion, MacroChange, Step

_DEFINITIONS_TRIED = 8


class LateDefinition(NamedTuple):
    """A definition that comes after a guard which it would turn."""

    branch: Branch
    definition: Definition
    witness: Witness
    is_default: bool


class _Setting(NamedTuple):
    """A `#define` or `#undef` of one macro, and where in the root it is reached."""

    state: State
    when: Cond
    offset: int


def late_definitions(file: Engine) -> Iterator[LateDefinition]:
    settings = cache(lambda name: list(_settings(name, file.unit.items, TRUE, None)))
    reported = {
        header.include_guard.name for header in (file.outline, *file.unit.headers) if header.include_guard
    }
    for branch in file.unit.branches:
        if not branch.live or branch.switch is not None:
            continue
        for name, state in branch.condition.reads.items():
            if state is not None or name in reported or name in branch.group.changes:
                continue
            if name in file.unit.defined_names and (found := _first(file, branch, name, settings(name))):
                reported.update(branch.condition.reads)
                yield found


def _settings(name: str, steps: list[Step], when: Cond, via: Directive | None) -> Iterator[_Setting]:
    for step in steps:
        if isinstance(step, MacroChange) and step.name == name:
            yield _Setting(step.state, when, (via or step).start)
        elif isinstance(step, Inclusion) and name in step.changes:
            for cond, unit in step.files:
                yield from _settings(name, unit.items, logic.both(when, cond), via or step.directive)
        elif isinstance(step, Group) and name in step.changes:
            for branch in step.branches:
                if branch.entered:
                    yield from _settings(name, branch.items, logic.both(when, branch.taken), via)


def _first(file: Engine, branch: Branch, name: str, settings: list[_Setting]) -> LateDefinition | None:
    if any(idioms.only_complains(other.arm.items) for other in branch.group.branches):
        return None
    absent = file.declared.equals(name, None)
    later = [setting for setting in settings if setting.offset >= branch.group.end]
    for definition, when, offset in later[:_DEFINITIONS_TRIED]:
        if not isinstance(definition, Definition):
            return None  # after an #undef, the name starts a new life
        is_default = logic.unless(when, absent) is FALSE
        if idioms.expects_later_definition(branch, definition, is_default):
            return None
        if when.vars & ~absent.vars & _other_arms(branch):
            return None  # the group tells two macros apart, and from here on one implies the other
        cond = logic.all_of([branch.reach, when, absent, _turns(file, branch, definition)])
        if file.unchecked.missing_include(0, offset, cond):
            return None
        cond = logic.both(cond, _not_passed(file, branch))
        question = f"whether the later definition of {name} changes this guard"
        place = logic.both(branch.reach, when)
        witness = file.witnesses.show(cond, branch.directive.span, question, place=place)
        if witness is not None:
            return LateDefinition(branch, definition, witness, is_default)
    return None


def _not_passed(file: Engine, branch: Branch) -> Cond:
    """That the host passes none of the guard's macros which the file ends up defining in every build."""
    free = (name for name, state in branch.condition.reads.items() if state is None)
    late = [name for name in free if isinstance(file.unit.writes.get(name), Definition)]
    return logic.all_of(file.declared.equals(name, None) for name in late)


def _other_arms(branch: Branch) -> int:
    """The variables that the other guards of its group test."""
    return logic.variables_in(other.condition.cond for other in branch.group.branches if other is not branch)


def _turns(file: Engine, branch: Branch, definition: Definition) -> Cond:
    """When the guard would have the other value with the definition in force."""
    now = branch.condition

    def read_with(state: State) -> GuardCondition:
        table = ChainMap[Key, State]({definition.name: state}, dict(now.reads.items()), file.unit.writes)
        return condition_of(branch.text, Lowering(file.context, table.get, Place(branch.directive)))

    then = read_with(definition)
    if now.faults or now.gave_up or then.faults or then.gave_up:
        return FALSE
    # A default of 0 mostly changes nothing, which is dear to prove of arithmetic.
    return FALSE if read_with(REMOVED).cond is then.cond else logic.differ(now.cond, then.cond)
