"""A kernel with its prelude and all the headers that any of its builds includes."""

from functools import cached_property

from cl_lint import opencl
from cl_lint.analysis.builds.planner import sizes
from cl_lint.analysis.builds.regions import regions
from cl_lint.analysis.engine import Engine
from cl_lint.groups import grouped
from cl_lint.solve.terms import TRUE
from cl_lint.symbolic.unit import Inclusion
from cl_lint.syntax.builtins import is_builtin
from cl_lint.syntax.facts import NameKind


class Program:
    """What the compile checks ask of a program's text, in all its builds at once.

    If its prelude `is_borrowed`, that is only a guess, and its files are not the ones being checked.
    """

    def __init__(self, file: Engine, is_borrowed: bool = False) -> None:
        self.file = file
        self.syntax = file.syntax
        self.regions = list(regions(file.unit))
        self.sources = list(dict.fromkeys(region.span.source for region in self.regions))
        self.borrowed = frozenset(self.sources) - {file.source} if is_borrowed else frozenset()
        self.pins = [macro for macro in file.declared.pins.values() if macro]
        written = (macro for unit in file.unit.program for macro in unit.definitions)
        self.macros = grouped((macro.name, macro) for macro in dict.fromkeys([*written, *self.pins]))
        joined = (step for step in file.unit.items if isinstance(step, Inclusion) and not step.directive.end)
        self.prelude = [unit.source.path for step in joined for _, unit in step.files]
        self._numbers = {var.name for var in sizes(file)}

    def role(self, name: str) -> NameKind | None:
        """What a name from outside must be. None if no code uses it."""
        free = self.syntax.free.get(name)
        return NameKind.VALUE if free and name in self._numbers else free and free.role

    def has(self, name: str) -> bool:
        """Whether some branch declares or defines it, or the compiler does."""
        return name in self.macros or self.syntax.declares(name) or is_builtin(name)

    def may_be_macro(self, name: str) -> bool:
        """Whether the host is likely to pass it."""
        is_capital = name.lstrip("_")[:1].isupper() and not opencl.compiler_may_define(name.lstrip("_"))
        return is_capital and not self.syntax.declares(name)

    @cached_property
    def is_fragment(self) -> bool:
        """Whether the host seems to join it to other files: it lacks a kernel, a type or a variable."""
        return (
            bool(self.borrowed)
            or not self.syntax.has_kernel
            or any(
                (role is NameKind.TYPE and not name.isupper())
                or (role is NameKind.VALUE and when is TRUE and not self.may_be_macro(name))
                for name, (role, when, _) in self.syntax.free.items()
                if name not in self.macros
            )
        )
