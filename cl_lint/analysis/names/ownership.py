"""Whose a name is, if a build does not declare it: the source's to declare, or somebody else's to supply.

The host's options, the compiler and the other fragments of a joined program all supply names. These are
guesses at intent, and they only ever choose silence.
"""

import re
from enum import Enum
from functools import cached_property
from itertools import islice

from cl_lint.analysis.names import limits
from cl_lint.analysis.names.builtins import is_builtin
from cl_lint.analysis.names.facts import Declaration, Role, Use
from cl_lint.analysis.names.program import Program
from cl_lint.heuristics.name_usage import NameUsage
from cl_lint.heuristics.typos import is_typo
from cl_lint.solve import logic
from cl_lint.solve.solver import Solver
from cl_lint.solve.terms import FALSE, TRUE, Cond
from cl_lint.source import tokens
from cl_lint.source.definition import Definition
from cl_lint.source.file import Source
from cl_lint.symbolic.macro_table import cases

_NUMBERED = re.compile(r"(.*\D)\d+")
_ENUM_HEAD = re.compile(r"\benum\b[\w\s]*$")
_LOOK_BACK = 200  # characters


class Owner(Enum):
    """Who should declare a name."""

    SOURCE = "source"
    EITHER = "either"  # the source defines it once, for some builds, and the host may for the others
    OTHERS = "others"


class Ownership:
    """The calibration of one program: what it declares, and what kinds of names it takes from outside."""

    def __init__(self, program: Program, usage: NameUsage, solver: Solver, tested: set[str]) -> None:
        self._program = program
        self._usage = usage
        self._solver = solver
        self._tested = tested

    def owner(self, use: Use, missing: Cond) -> Owner:
        name = use.name
        macros = [leaf for _, leaf in cases(use.macro) if isinstance(leaf, Definition)]
        declarations = self._program.globals(name)
        if len(macros) + len(declarations) > 1:
            return Owner.SOURCE
        if macros:
            return Owner.EITHER if macros[0].parameters is None else Owner.SOURCE
        if declarations:
            return Owner.EITHER if name.isupper() and use.role is not Role.FUNCTION else Owner.SOURCE
        is_ours = self._is_stray_local(use, missing) or self._is_stray_variable(use) or self._is_gap(use)
        return Owner.SOURCE if is_ours or self.slip_for(use) else Owner.OTHERS

    def _is_stray_local(self, use: Use, missing: Cond) -> bool:
        """Whether it is some function's variable, out of its scope or its branch."""
        found = self._program.locals(use.name) if use.role is Role.VALUE else []
        if not found:
            return False
        nearby = [local for local in found if in_same_function(local, use)]
        # A macro of that name would break the declaration.
        clashes = any(not self._solver.refuted(logic.both(local.when, missing)) for local in nearby or found)
        if not clashes and (use.name.isupper() or self._takes_lower_case):
            return False
        if not nearby and (use.name.isupper() or (not clashes and not _is_written_there(use))):
            return False
        return bool(nearby) or not self._takes_lower_case

    def _is_stray_variable(self, use: Use) -> bool:
        """Whether it is a lower-case variable in guarded code, in a program that needs no such name."""
        return (
            use.role is Role.VALUE
            and use.name[0].islower()
            and use.when is not TRUE
            and (_is_written_there(use) or self._program.is_member(use.name))
            and not self._takes_lower_case
            and use.name not in self._not_variables
        )

    def _is_gap(self, use: Use) -> bool:
        """Whether pasting has made a name that a numbered family of macros or functions lacks."""
        numbered = _NUMBERED.fullmatch(use.name)
        if numbered is None or use.when is use.place or _is_written_there(use):
            return False
        family = [
            name
            for name in self._names
            if name.startswith(numbered[1]) and name[len(numbered[1]) :].isdigit()
        ]
        return len(family) > 1 and not any(self._usage.mentioning(use.name))

    def slip_for(self, use: Use) -> str | None:
        """The declared name that this one is plainly a slip for, if no other file has it."""
        name = use.name
        if name.isupper() or use.when is TRUE or not _is_written_there(use):
            return None
        alike = (other for other in self.candidates(use) if other[0] == name[0] or other[-1] == name[-1])
        meant = min((other for other in alike if is_typo(name, other)), default=None)
        if meant is None or any(
            found.source is not use.site.code.source for found in self._usage.mentioning(name)
        ):
            return None
        return meant if name.lower() == meant.lower() or self._usage.local_usage(name).other == 1 else None

    def candidates(self, use: Use) -> list[str]:
        """The names that may have been meant."""
        if use.role is not Role.VALUE or use.name.isupper():
            return [name for name in self._names if name != use.name]
        return [
            name
            for name, found in self._program.root.locals.items()
            if name != use.name and any(in_same_function(local, use) for local in found)
        ]

    @cached_property
    def _names(self) -> set[str]:
        return self._program.names()

    @cached_property
    def _not_variables(self) -> set[str]:
        return {use.name for _, use in self._program.uses() if use.role in (Role.TYPE, Role.FUNCTION)}

    @cached_property
    def _takes_lower_case(self) -> bool:
        """Whether guards or unguarded code need lower-case macros, types or variables from outside."""
        program = self._program
        needed = {
            use.name
            for _, use in program.uses()
            if use.when is TRUE and use.role is not Role.FUNCTION and use.macro is None
            if use.name[0].islower() and program.declared(use.name) is FALSE and not program.locals(use.name)
        }
        return any(name[0].islower() and not is_builtin(name) for name in needed | self._tested)

    def declared_by_neighbour(self, name: str) -> bool:
        """Whether another file of the folder, which the host may join to this one, has it at file scope."""
        own = {self._program.unit.outline, *self._program.unit.headers}
        return any(
            _is_at_file_scope(outline.source, name)
            for outline in islice(self._usage.mentioning(name), limits.NEIGHBOURS)
            if outline not in own
        )


def _is_written_there(use: Use) -> bool:
    """Whether the file itself spells the name. One from a header's macro or from `##` is often the host's."""
    return use.name.encode("utf-8", "replace") in use.site.code.source.words


def in_same_function(local: Declaration, use: Use) -> bool:
    if local.site.code.source is not use.start.code.source:
        return False
    return local.start == use.start or use.start.order <= local.site.order <= use.site.order


def _is_at_file_scope(source: Source, name: str) -> bool:
    """Whether the name's first mention defines it, tests it, or lies outside all brackets but an enum's."""
    code = source.code
    at = tokens.find_word(code, name)
    if at < 0:
        return False
    line = code[code.rfind("\n", 0, at) + 1 : at].lstrip()
    if line.startswith("#"):
        return line[1:].split() == ["define"] or line[1:].lstrip().startswith(("if", "elif"))
    braces = code.count("{", 0, at) - code.count("}", 0, at)
    if braces == 1:
        opening = code.rfind("{", 0, at)
        return _ENUM_HEAD.search(code[max(0, opening - _LOOK_BACK) : opening]) is not None
    return braces == 0 and code.count("(", 0, at) == code.count(")", 0, at)
