"""Selectors: chains with no `#else` whose arms do the same job, so that a host takes one of them.

Arms do the same job if they all define one macro, declare one name, or leave the same brackets open:

    #if defined PASS_A
    void step_a(global int* o) {
    #elif defined PASS_B
    void step_b(global int* o) {
    #endif
"""

from cl_lint.heuristics.alternatives import plainly_defined, tested_macros
from cl_lint.solve import logic
from cl_lint.solve.solver import Solver
from cl_lint.solve.terms import Cond
from cl_lint.source.brackets import unpaired
from cl_lint.source.file import Span
from cl_lint.symbolic.declared import Declared
from cl_lint.symbolic.unit import Branch, Group, Unit
from cl_lint.syntax.skim import skim


def selectors(root: Unit, declared: Declared, solver: Solver) -> list[Cond]:
    """For each selector, that a build which reaches it takes an arm, or a branch that needs it not to."""
    found = []
    for when, group in root.entered():
        if len(group.branches) < 2 or not tested_macros(group, declared.domain_vars):
            continue
        if declared.context.remembered(_has_one_job, group):
            none = logic.both(when, group.otherwise)
            chosen = logic.negate(none)
            others = [
                branch.when
                for branch in root.branches
                if branch.when.vars & none.vars and branch.entered and branch.group is not group
                if solver.refuted(logic.both(branch.when, chosen))
            ]
            found.append(logic.any_of([chosen, *others]))
    return found


def _has_one_job(group: Group) -> bool:
    arms = [branch for branch in group.branches if branch.entered]
    jobs = _jobs(arms[0]) if len(arms) > 1 else set()
    for arm in arms[1:]:
        jobs = jobs and jobs & _jobs(arm)
    return bool(jobs)


def _jobs(branch: Branch) -> set[str]:
    code = " ".join(step.text for step in branch.items if isinstance(step, Span))
    brackets = unpaired(code)
    facts = skim(branch.arm)
    named = [*facts.globals.items(), *facts.locals.items(), *facts.members.items()]
    declared = [name for name, found in named if any(each.specifiers for each in found)]
    return {*plainly_defined(branch.items), *declared, brackets} - {""}
