"""Infer the values of macros from a kernel's `#error` checks and from names like layouts."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice

from cl_lint.analysis.file import Analysis
from cl_lint.heuristics import idioms
from cl_lint.proofs.compiler_macros import compiler_macro
from cl_lint.proofs.options import macros_of
from cl_lint.run.session import Session
from cl_lint.settings.model import Domain, Settings
from cl_lint.solve import logic, values
from cl_lint.solve.solver import Solver
from cl_lint.solve.terms import Cond, Var, VarKind
from cl_lint.source import tokens
from cl_lint.source.outline import Outline
from cl_lint.symbolic.unit import Branch
from cl_lint.syntax.facts import NameKind

INFERRED = "inferred"  # where an assumption comes from, in place of a file's name
_MOST_VALUES = 64
_MOST_ROUNDS = 64
_LAYOUT = re.compile(r"(^|_)LAYOUT(_|$)", re.IGNORECASE)
_ORDER = re.compile(r"(^|_)(NCD?HW|ND?HWC|CHWN)(_|$)", re.IGNORECASE)


def inferred_values(file: Analysis, keep_defaults: bool = False) -> dict[str, Domain]:
    """The values of the free macros that a check limits or that are named like layouts.

    Leaving out a macro that has a default builds nothing new, so only `keep_defaults` counts that.
    """
    branches = [branch for _, group in file.unit.entered() for branch in group.branches if branch.guard]
    defaults = defaulted(file) if keep_defaults else set()
    checked = logic.any_of(check.when for check in file.error_directives.checks if not check.via).vars
    tested = logic.variables_in(branch.condition.cond for branch in branches)
    found: dict[str, Domain] = {}
    for var in file.context.formulas.variables(checked | tested):
        if not is_hosts(var, file) or var.name in file.declared.table:
            continue
        numbers = _accepted_values(file, var) if var.vars & checked else None
        if numbers is None and is_layout(var.name):
            numbers = _layout_values(var, branches)
        if numbers is None:
            continue
        absent = logic.negate(logic.is_defined(var))
        lacking = file.witnesses.accepted.possible(absent) and (
            not numbers or var.name in defaults or _absence_matters(var.name, branches)
        )
        found[var.name] = (None, *numbers) if lacking else (*numbers,)
    return {name: domain for name, domain in found.items() if domain}


def is_hosts(var: Var, file: Analysis) -> bool:
    """Whether a variable is a macro for the host to pass, and not the compiler's or an unknown."""
    return var.kind is VarKind.MACRO and compiler_macro(var.name, file.language) is None


def is_layout(name: str) -> bool:
    return bool(_LAYOUT.search(name) or _ORDER.search(name))


def defaulted(file: Analysis) -> set[str]:
    """The macros that the kernel or its headers define if the host has not."""
    branches = (branch for _, group in file.unit.entered() for branch in group.branches)
    return {name for branch in branches for name in idioms.defaults(branch)}


def _accepted_values(file: Analysis, var: Var) -> list[int] | None:
    """All the numbers that pass the checks, if they are few."""
    numbers: list[int] = []
    while len(numbers) <= _MOST_VALUES:
        others = values.intersect(values.DEFINED, values.complement(values.of(numbers)))
        answer = Solver().solve(file.witnesses.accepted.around(logic.atom(var, others)))
        if not answer.possible:
            return sorted(numbers) if answer.possible is False else None
        numbers.append(answer.model()[var])
    return None


def _layout_values(var: Var, branches: list[Branch]) -> list[int] | None:
    """0, 1 and the numbers that guards compare it with."""
    atoms = {atom for branch in branches for atom in atoms_about(branch.condition.cond, var)}
    # What is computed with, or compared by size, is no layout.
    if any(atom.subject is not var for atom in atoms):
        return None
    edges = {edge for atom in atoms for edge in values.edges(atom.values)}
    says_layout = bool(_LAYOUT.search(var.name))
    if not edges:
        if _absence_matters(var.name, branches):
            return [1]
        return [0, 1] if says_layout else None
    # A name such as NCHW is as often a size, unless it is tested as a flag.
    if any(not says_layout or not {edge - 1, edge + 1} & edges for edge in edges - {0, 1, 2}):
        return None
    return sorted({0, 1, *(edge for edge in edges if edge + 1 in edges)})


def atoms_about(cond: Cond, var: Var) -> list[Cond]:
    """The tests of a variable's value. A comparison with another macro, as in LAYOUT == PACKED, is none."""
    seen = set()
    pending = [cond]
    while pending:
        part = pending.pop()
        if part.vars & var.vars and part not in seen:
            seen.add(part)
            pending += part.args
    return [part for part in seen if part.op == "in" and part.subject.op != "diff"]


def _absence_matters(name: str, branches: list[Branch]) -> bool:
    """Whether a guard asks if it is defined, other than to give it a default."""
    for branch in branches:
        asks = name in branch.condition.reads and idioms.asks_if_defined(branch, name)
        if asks and not any(name in idioms.defaults(other) for other in branch.group.branches):
            return True
    return False


def with_values(
    session: Session, outline: Outline, settings: Settings, macros: dict[str, Domain]
) -> Settings:
    """Settings that declare `macros`, and assume away the combinations that the kernel rejects."""
    settings = replace(settings, macros={**settings.macros, **macros})
    for _ in range(_MOST_ROUNDS):
        file = session.analyse(outline, settings)
        rejected = [hit.permutation for hit in file.error_directives.unavoidable if hit.permutation.vars]
        if not rejected:
            break
        texts = dict.fromkeys(_excluding(permutation, settings) for permutation in rejected)
        settings = replace(settings, assume=(*settings.assume, *((text, INFERRED) for text in texts)))
    return settings


def _excluding(permutation: Cond, settings: Settings) -> str:
    """The guard that rules out one choice of values."""
    chosen = {atom.subject: atom.values[0] for atom in logic.conjuncts(permutation)}
    tests = (_equals(var.name, chosen[var], settings.macros[var.name]) for var in permutation.variables())
    return f"!({' && '.join(tests)})"


def _equals(name: str, value: int, domain: Domain) -> str:
    if value == values.UNDEFINED:
        return f"!defined({name})"
    return f"defined({name}) && {name} == 0" if value == 0 and None in tuple(domain) else f"{name} == {value}"


def required_values(file: Analysis, permutations: Iterable[Cond], is_chosen: bool) -> dict[str, Domain]:
    """A value for each undeclared macro that these builds cannot do without.

    Without it they would hit an `#error`, divide by zero, or lack a macro that the source defines for other
    builds, as with a choice of precision. A value that the host writes out is taken before the solver's.
    A user who gives -D options has chosen a build, so then only an `#error` counts.
    """
    witnesses, declared = file.witnesses, file.declared
    lacks = [name for name in file.syntax.free if name in file.unit.defined_names]
    wishes = [*witnesses.no_hazard, *(logic.negate(file.syntax.free[name].when) for name in lacks)]
    if is_chosen:
        checked = (var for var in witnesses.no_error.variables() if is_hosts(var, file))
        unset = (logic.negate(logic.is_defined(var)) for var in checked)
        wishes = [witnesses.no_error, *unset]
    found: dict[str, int] = {}
    for permutation in islice(permutations, _MOST_ROUNDS):
        cond = logic.all_of([permutation, *(declared.equals(name, value) for name, value in found.items())])
        cond = logic.all_of([cond, *witnesses.accepted.consistent(wishes, cond)])
        for name, macro in macros_of(witnesses.example(cond) or ()).items():
            if (
                macro
                and macro.body.lstrip("-").isdigit()
                and name not in declared.table
                and is_hosts(declared.variable(name), file)
                and (not is_chosen or is_needed(name, cond, file))
            ):
                found.setdefault(name, int(macro.body))
    return {name: (_hosts_token(name, file) or value,) for name, value in found.items()}


def is_needed(name: str, cond: Cond, file: Analysis) -> bool:
    """Whether the builds in which `cond` holds need a macro to get past an `#error`."""
    return not file.witnesses.accepted.possible(logic.both(cond, file.declared.equals(name, None)))


def _hosts_token(name: str, file: Analysis) -> str | None:
    """A value that is no number, for a macro that the code takes as a type."""
    if name not in file.syntax.free or file.syntax.free[name].role is not NameKind.TYPE:
        return None
    macros = (group.macros.get(name) for group in file.host.groups)
    return next((macro.body for macro in macros if macro and tokens.is_name(macro.body)), "int")
