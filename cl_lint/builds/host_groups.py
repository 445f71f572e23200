"""What the host's options say of builds, as conditions."""

from itertools import combinations

from cl_lint.host.facts import OptionGroup
from cl_lint.proofs.engine import Engine
from cl_lint.solve import logic
from cl_lint.solve.terms import Cond, Var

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


def kept_apart(options: list[Var], file: Engine) -> list[Cond]:
    """The conditions that a build has no two options which the host passes in rival branches."""
    host = file.host
    groups = host.groups_with([var.name for var in options]) if len(options) > 1 else []
    passed = {name for group in groups for name in group.macros}
    pairs = combinations([var for var in options if var.name in passed], 2)
    rivals = (pair for pair in pairs if host.excludes(*(var.name for var in pair)))
    return [logic.negate(logic.all_of(map(logic.is_defined, pair))) for pair in rivals]
