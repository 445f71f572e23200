"""A group of the host's options, as a condition on builds."""

from cl_lint.host.facts import OptionGroup
from cl_lint.proofs.engine import Engine
from cl_lint.solve import logic
from cl_lint.solve.terms import Cond

_DIGITS = 18  # a longer number may not fit in 64 bits


def passing(group: OptionGroup, file: Engine) -> Cond:
    """That a build has a group's options, as far as guards test them and settings leave them open."""
    conds = []
    for name, macro in group.macros.items():
        if name in file.origins.tested and name not in file.declared.domains:
            var = file.declared.variable(name)
            if macro and macro.body.isdecimal() and len(macro.body) < _DIGITS:
                conds.append(logic.equals(var, int(macro.body)))
            else:
                conds.append(logic.is_defined(var))
    return logic.all_of(conds)
