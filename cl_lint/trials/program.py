"""A kernel with its prelude and all the headers that any of its builds includes."""

import re
from functools import cached_property

from cl_lint.builds.planner import sizes
from cl_lint.devices import opencl, optional
from cl_lint.devices.builtins import is_builtin
from cl_lint.groups import grouped
from cl_lint.program.regions import regions
from cl_lint.proofs.engine import Engine
from cl_lint.solve.terms import TRUE, Cond, Evaluation, Model, Var
from cl_lint.solve.values import UNDEFINED
from cl_lint.symbolic.unit import Inclusion
from cl_lint.syntax.facts import NameKind

# These need no extension, but clang 14 declares them only with cl_khr_fp16.
HALF_ACCESS = re.compile(r"v(load|store)a?_half(\d*)(_rt.)?")


class Program:
    """What the compile checks ask of a program's text, in all its builds at once."""

    def __init__(self, file: Engine) -> None:
        self.file = file
        self.syntax = file.syntax
        self.regions = list(regions(file.unit))
        self.sources = list(dict.fromkeys(region.span.source for region in self.regions))
        self.pins = [macro for macro in file.declared.pins.values() if macro]
        written = (macro for unit in file.unit.program for macro in unit.definitions)
        self.macros = grouped((macro.name, macro) for macro in dict.fromkeys([*written, *self.pins]))
        joined = (step for step in file.unit.items if isinstance(step, Inclusion) and not step.directive.end)
        self.prelude = [unit.source.path for step in joined for _, unit in step.files]
        self.tested = file.context.formulas.variables(file.unit.vars | file.declared.domain_vars)
        self.device = file.declared.settings.device
        self._conditions = list(dict.fromkeys(region.when for region in self.regions))
        self._reading: dict[Var, list[Cond]] = {}
        self._numbers = {var.name for var in sizes(file)}

    def agree(self, conditions: list[Cond] | None, model: Model, var: Var, value: int) -> bool:
        """Whether the conditions, or else all guards, stay as they are if a macro gets another value."""
        if model.get(var, UNDEFINED) == value:
            return True
        if conditions is None:
            if var not in self._reading:
                self._reading[var] = [cond for cond in self._conditions if cond.vars & var.vars]
            conditions = self._reading[var]
        before, after = Evaluation(model), Evaluation(model | {var: value})
        return all(before.truth(cond) == after.truth(cond) for cond in conditions if cond.vars & var.vars)

    def role(self, name: str) -> NameKind | None:
        """What a name from outside must be. None if no code uses it."""
        free = self.syntax.free.get(name)
        return NameKind.VALUE if free and name in self._numbers else free and free.role

    def has(self, name: str) -> bool:
        """Whether some branch declares or defines it, or the compiler does."""
        return name in self.macros or self.syntax.declares(name) or is_builtin(name)

    def is_optional_builtin(self, name: str) -> bool:
        """Whether the real compiler may have a name that clang lacks."""
        has = self.device.has(name) if self.device else None
        return has is not False and bool(optional.needs(name) or HALF_ACCESS.fullmatch(name))

    def is_hosts(self, name: str) -> bool:
        """Whether the host's source has it, as an option or in the text that it generates."""
        return not self.syntax.declares(name) and self.file.host.evidence(name) is not None

    def may_be_macro(self, name: str) -> bool:
        """Whether the host is likely to pass it."""
        is_capital = name.lstrip("_")[:1].isupper() and not opencl.compiler_may_define(name.lstrip("_"))
        return is_capital and not self.syntax.declares(name)

    @cached_property
    def is_fragment(self) -> bool:
        """Whether files that come before it are unknown: it lacks a kernel, a type or a variable."""
        lacked = (
            name
            for name, (role, when, _) in self.syntax.free.items()
            if name not in self.macros and not self.may_be_macro(name)
            if role is NameKind.TYPE or (role is NameKind.VALUE and when is TRUE)
        )
        return not self.syntax.has_kernel or not all(map(self.is_hosts, lacked))
