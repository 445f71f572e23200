"""The uses of names that file scope does not plainly serve, and the builds that lack each."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from cl_lint.devices.builtins import is_builtin
from cl_lint.solve import logic, values
from cl_lint.solve.terms import FALSE, TRUE, Cond, Var
from cl_lint.suspects.formula import Fault
from cl_lint.suspects.scan import NameScan
from cl_lint.syntax.facts import Use
from cl_lint.syntax.limits import PASTED_VALUES
from cl_lint.syntax.stream import Numbered


class UnservedUse(NamedTuple):
    """A use and its fault. The name may be pasted from the value of an `option`."""

    use: Use
    fault: Fault
    option: str = ""


def unserved_uses(scan: NameScan, is_wanted: Callable[[Use], bool]) -> Iterator[UnservedUse]:
    """The uses that some build has no declaration for.

    Of the names that file scope never has, only the uses that are wanted are given.
    """
    program = scan.program
    for included, use in program.uses():
        if isinstance(use.name, Numbered):
            yield from _numbered(scan, included, use, use.name)
            continue
        declared = program.declared(use.name)
        if declared is FALSE:
            if not is_wanted(use):
                continue
        elif program.is_declared_too_late(use):
            declared = FALSE
        elif declared is TRUE or declared is use.when or declared is included:
            continue
        place = logic.both(included, use.place)
        missing = logic.both(logic.both(included, use.missing), logic.negate(declared))
        # If some builds have the name, a macro's definition and a guard that disagree are no proof.
        is_never_there = use.macro is None and declared is FALSE and use.missing is use.when
        yield UnservedUse(use, Fault(place, missing if is_never_there else place, missing))


def _numbered(scan: NameScan, included: Cond, use: Use, pasted: Numbered) -> Iterator[UnservedUse]:
    """A use for each likely value of an option that gives a name which nothing declares."""
    program, var = scan.program, scan.file.declared.variable(pasted.option)
    if not scan.is_option(pasted.option) or is_builtin(f"{pasted.stem}2"):
        return
    lacking = {
        name: value
        for value in _likely_values(scan, var)
        if not (is_builtin(name := f"{pasted.stem}{value}") or program.defines(name))
        if program.declared(name) is FALSE and not program.locals(name)
    }
    place = logic.both(included, use.place)
    failing = logic.all_of([included, use.missing, logic.atom(var, values.of(lacking.values()))])
    for name in lacking:
        yield UnservedUse(use._replace(name=name, when=failing), Fault(place, place, failing), pasted.option)


def _likely_values(scan: NameScan, var: Var) -> list[int]:
    """The numbers that guards name for a macro, and those that listed builds pass."""
    named = scan.file.witnesses.named_values.assumption(var)
    numbers = () if named is TRUE else values.intersect(named.values, (0,))
    found = set(values.members(numbers) if values.size(numbers) <= PASTED_VALUES else ())
    return sorted(found.union(build.model[var] for build in scan.prover.listed if var in build.model))
