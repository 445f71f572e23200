"""Why no build compiles a branch, or why the file rejects all that do."""

from collections.abc import Iterator

from cl_lint.devices.device import Device
from cl_lint.explain.places import related, spelled
from cl_lint.finding import Related
from cl_lint.proofs.engine import Engine
from cl_lint.rule import listed, quoted
from cl_lint.solve import logic
from cl_lint.solve.assumptions import Assumptions
from cl_lint.solve.solver import Solver
from cl_lint.solve.terms import FALSE, TRUE, Cond
from cl_lint.source.definition import Definition, Origin
from cl_lint.symbolic.macro_table import REMOVED, listable_cases
from cl_lint.symbolic.unit import Branch

_DEFINITIONS_NAMED = 4


def why_dead(file: Engine, branch: Branch) -> Iterator[Related]:
    """The fewest guards that cannot all go the branch's way, and what fixes their macros."""
    steps = branch.path()
    conds = [_needed(other, value) for other, value in steps]
    by_settings = Solver().possible(logic.all_of(conds)) is not False
    core = _unsat_core(conds, Assumptions(file.on_devices.parts if by_settings else [], Solver()))
    for index in core:
        other, value = steps[index]
        if len(core) > 1:
            verb = "would have to be true" if value else "would have to be false"
        else:
            verb = "is never true" if value else "is always true, and comes first"
        yield related(other.directive.span, f"{quoted(spelled(other.directive))} {verb}")
    yield from dict.fromkeys(fact for index in core for fact in _fixed_macros(steps[index][0]))
    if by_settings:
        tested = {var.name for index in core for var in conds[index].variables()}
        names = sorted(tested & {*file.declared.domains, *file.declared.assumed_names})
        if names:
            yield related(branch.directive.span, f"the settings limit the values of {listed(names)}")
        for device in file.devices:
            facts = [_on_device(device, name) for name in sorted(tested - {*names}) if device.decides(name)]
            if facts:
                yield related(branch.directive.span, f"on {device.name}, {listed(facts)}")


def _on_device(device: Device, name: str) -> str:
    return f"{name} is {device.macros.get(name, 'undefined')}"


def why_rejected(file: Engine, when: Cond) -> Iterator[Related]:
    """The fewest `#error`s that between them stop every build in which `when` holds, if they do."""
    errors = file.error_directives.events
    avoided = [logic.negate(error.when) for error in errors]
    given = Assumptions([*file.on_devices.parts, when], Solver())
    if errors and given.possible(logic.all_of([when, *avoided])) is False:
        for index in _unsat_core(avoided, given, when):
            directive = errors[index].directive
            yield related(directive.span, f"{quoted(spelled(directive))} stops the build")


def _needed(branch: Branch, value: bool) -> Cond:
    """The builds in which a guard has a value."""
    if branch.switch is not None:
        return TRUE if branch.switch is value else FALSE
    return branch.condition.cond if value else logic.negate(branch.condition.cond)


def _unsat_core(conds: list[Cond], given: Assumptions, base: Cond = TRUE) -> list[int]:
    """The indices of the fewest conditions that cannot all hold. The first go first, so the nearest stay."""
    core = list(range(len(conds)))
    for index in range(len(conds)):
        rest = [other for other in core if other != index]
        if given.possible(logic.all_of([base, *(conds[other] for other in rest)])) is False:
            core = rest
    return core


def _fixed_macros(branch: Branch) -> Iterator[Related]:
    for name, state in branch.condition.reads.items():
        if state is REMOVED:
            yield related(branch.directive.span, f"{name} is undefined there")
        definitions = [leaf for _, leaf in listable_cases(state) if isinstance(leaf, Definition)]
        for definition in definitions[:_DEFINITIONS_NAMED]:
            if directive := definition.directive:
                yield related(directive.span, f"{quoted(spelled(directive))} comes before")
            elif definition.origin is Origin.OPTION:
                yield related(branch.directive.span, f"{quoted(definition.option)} is given")
