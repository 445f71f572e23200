"""The branches of a kernel that none of its listed builds takes."""

from typing import NamedTuple

from cl_lint.builds.cover import counts
from cl_lint.builds.planner import Build, Planner
from cl_lint.heuristics.idioms import only_complains
from cl_lint.proofs.engine import Engine
from cl_lint.proofs.options import Witness
from cl_lint.solve import logic
from cl_lint.solve.solver import Solver
from cl_lint.solve.terms import Cond, Model, VarKind
from cl_lint.solve.unknowns import regardless
from cl_lint.solve.values import UNDEFINED
from cl_lint.symbolic.unit import Branch


class Untested(NamedTuple):
    """A branch, and the nearest build that takes it: the one listed at `origin`, with some `changes`."""

    branch: Branch
    witness: Witness
    origin: str | None
    changes: tuple[str, ...]


def untested_branches(file: Engine) -> list[Untested]:
    """The outermost branches that no listed build takes, whatever the device or the compiler decides."""
    planner = Planner(file)
    distinct = {tuple(_host_values(planner, build).items()): build for build in planner.listed[::-1]}
    builds = list(distinct.values())[::-1]
    settled = list(map(dict, distinct))
    passed: set[Branch | None] = {None}
    found = []
    for branch in file.unit.branches:
        if branch.parent not in passed or not branch.entered or only_complains(branch.arm.items):
            continue
        if any(_may_hold(branch.when, values) for values in settled) or not counts(file, branch):
            passed.add(branch)
        elif nearest := planner.build(regardless(branch.when), starts=builds):
            found.append(_describe(planner, branch, nearest))
    return found


def _host_values(planner: Planner, build: Build) -> Model:
    assert build.seed is not None
    return {
        var: build.model.get(var, UNDEFINED)
        for var in planner.tested
        if var.kind is VarKind.MACRO
        if var in build.model or var.name in build.seed.macros or not planner.is_up_to_compiler(var)
    }


def _may_hold(cond: Cond, values: Model) -> bool:
    return Solver().possible(logic.substitute(cond, values)) is not False


def _describe(planner: Planner, branch: Branch, nearest: Build) -> Untested:
    options, seed = planner.options(nearest), nearest.seed
    if seed is None:
        return Untested(branch, options, None, options)
    added = [option for option in options if option not in seed.options]
    kept = {option[2:].partition("=")[0] for option in options}
    plain = [name for name, macro in seed.macros.items() if macro and macro.parameters is None]
    removed = [f"-U{name}" for name in plain if name not in kept]
    return Untested(branch, options, seed.origin, (*added, *removed))
