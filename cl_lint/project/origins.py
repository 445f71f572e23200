"""Who supplies a name: the one table that the name rules, the stand-ins and `explain` all ask.

The first row that fits decides.

| The name | Comes from |
|---|---|
| Is stated in flags or settings, tested by a guard, or in the host's source or its record | The host |
| Is a built-in, unless the program declares it for all compilers | The compiler |
| Is declared, defined or tested by another file of the folder | Another fragment |
| Is declared at file scope, or defined in a way that leaves nothing to the host | The source |
| Is new in a change, and no file of the repository could supply it | Nobody |
| Is none of these | It is not known |

Presence is evidence, and absence alone proves nothing, since hosts build names from parts. So capitals
of no known origin are taken on trust: see `may_be_passed`.
"""

import re
from collections.abc import Set
from enum import Enum
from functools import cache
from itertools import islice
from typing import Protocol

from cl_lint.devices import opencl, optional
from cl_lint.devices.builtins import is_builtin
from cl_lint.heuristics.name_usage import NameUsage
from cl_lint.host.facts import Form
from cl_lint.host.kernel import Host
from cl_lint.project.facts import Project
from cl_lint.solve import logic
from cl_lint.solve.terms import Cond, VarKind, holds
from cl_lint.source import tokens
from cl_lint.source.definition import Definition
from cl_lint.source.directives import GUARDS
from cl_lint.source.outline import Outline
from cl_lint.symbolic.root import Interpreted
from cl_lint.syntax.facts import Facts, NameKind
from cl_lint.syntax.queries import Syntax
from cl_lint.syntax.stream import looks_like_macro

EXTENSION = re.compile(r"EXTENSION\s+(cl\w+)")
_NEIGHBOURS = 64  # files that mention a name, searched for its declaration
_MOST_UNEXPLAINED = 2  # if the host seems to lack more of a program's macros, it is the search that fails


class Supplier(Enum):
    """Where a name comes from."""

    HOST = "host"
    COMPILER = "compiler"
    FRAGMENT = "fragment"
    SOURCE = "source"
    NOBODY = "nobody"
    UNKNOWN = "unknown"


class InProject(Interpreted, Protocol):
    """An interpreted program with what its project says of it."""

    project: Project
    syntax: Syntax
    names: NameUsage

    @property
    def host(self) -> Host: ...

    @property
    def new_names(self) -> Set[str]: ...

    @property
    def before(self) -> object: ...


class Origins:
    """The suppliers of one program's names. `origin` may search the repository; the other tests are quick."""

    def __init__(self, file: InProject) -> None:
        self._file = file
        self._scan = file.syntax.program
        variables = file.declared.context.formulas.variables(file.unit.vars)
        self.tested = {var.name for var in variables if var.kind is not VarKind.UNKNOWN}
        self.origin = cache(self._origin)
        self.is_sources = cache(self._is_sources)

    def _origin(self, name: str) -> Supplier:
        if self._is_hosts(name):
            return Supplier.HOST
        if is_builtin(name) and not self.is_sources(name):
            return Supplier.COMPILER
        if self._is_a_neighbours(name):
            return Supplier.FRAGMENT
        if self.is_sources(name):
            return Supplier.SOURCE
        if name in self._file.new_names and self._is_nowhere(name):
            return Supplier.NOBODY
        return Supplier.UNKNOWN

    def may_be_passed(self, name: str) -> bool:
        """Whether the host may define a name. Capitals are taken on trust, unless they are new."""
        if self.is_sources(name) or not is_capitalised(name):
            return self.origin(name) is Supplier.HOST
        return name not in self._file.new_names or self.origin(name) is not Supplier.NOBODY

    def may_get_a_stand_in(self, name: str) -> bool:
        """Whether a name that is used as a value may be the host's, on any sign of it however weak."""
        return self.may_be_passed(name) or self._file.host.evidence(name) is not None

    def _is_hosts(self, name: str) -> bool:
        declared, host = self._file.declared, self._file.host
        if name in declared.pins or name in declared.domains:
            return True
        if is_builtin(name):
            # A host's strings also name the built-ins and extensions that it merely uses.
            evidence = host.evidence(name) if opencl.compiler_may_define(name) else None
            return evidence is not None and evidence.form is Form.OPTION
        if name in self.tested:
            return True
        if self._scan.locals(name):  # a macro would break that declaration
            return False
        if name in declared.settings.made_names:
            return True
        # Only a numbered name is likely to be built from parts, and that search reads many files.
        built = host.evidence(name) if name[-1].isdigit() else None
        return host.spells(name) or (built is not None and built.form is not Form.WORD)

    def _is_sources(self, name: str) -> bool:
        """Whether every build that needs a name is meant to get it from the source."""
        macros = self.definitions(name)
        if declarations := self._scan.globals(name):
            return len(declarations) + len(macros) > 1 or not is_polyfill(declarations[0].when)
        return len(macros) > 1 or any(map(self._leaves_nothing_to_the_host, macros))

    def definitions(self, name: str) -> list[Definition]:
        """The `#define`s of a name, in any branch of the program."""
        found = (macro for unit in self._file.unit.program for macro in unit.macros_by_name.get(name, ()))
        return list(dict.fromkeys(found))

    def _leaves_nothing_to_the_host(self, macro: Definition) -> bool:
        """Whether the builds that lack a macro's one definition were meant to have one too."""
        branch = self._scan.branch_of(macro)
        if branch is None:
            return True
        if is_polyfill(branch.when):
            return False
        siblings = (other.arm.content for other in branch.group.branches if other is not branch)
        return macro.parameters is not None or any(re.search(r"#\s*define\b", arm.text) for arm in siblings)

    def _is_a_neighbours(self, name: str) -> bool:
        file = self._file
        own = {file.unit.outline, *file.unit.headers}
        return any(
            _has_from_outside(outline, file.project.skim(outline), name)
            for outline in islice(file.names.mentioning(name), _NEIGHBOURS)
            if outline not in own
        )

    def _is_nowhere(self, name: str) -> bool:
        """Whether the repository has a word only in this program, and its host could not build it."""
        file, host = self._file, self._file.host
        free = file.syntax.free.get(name) if host.found else None
        if free is None or optional.needs(name) or not file.syntax.has_kernel or host.evidence(name):
            return False
        if is_capitalised(name):
            is_expected = host.names_program and self._can_be_passed(free.when)
        else:
            # It may be a vendor's, if a guard or a pragma chooses one.
            is_expected = (
                file.before is not None and bool(holds(free.when, {})) and not self.has_vendor_extension()
            )
        if not (is_expected and self._is_host_understood(is_capitalised(name))):
            return False
        return not host.repository.is_anywhere(name, {unit.source.identity for unit in file.unit.program})

    def _can_be_passed(self, when: Cond) -> bool:
        """Whether a condition can hold with no options but those that the host is seen to have."""
        unseen = (var for var in when.variables() if not self._file.host.evidence(var.name))
        return bool(
            self._file.allowed.possible(logic.unless(when, logic.any_of(map(logic.is_defined, unseen))))
        )

    def has_vendor_extension(self) -> bool:
        """Whether the program enables an extension whose names cannot be known."""
        sources = (unit.source for unit in self._file.unit.program)
        return any(
            not name.startswith("cl_khr_") for each in sources for name in EXTENSION.findall(each.code)
        )

    def _is_host_understood(self, capitalised: bool) -> bool:
        """Whether the host is seen to supply the other names of one case that every build needs."""
        file = self._file
        needed = {
            name
            for name, free in file.syntax.free.items()
            if is_capitalised(name) == capitalised and file.syntax.mentions(name)
            if holds(free.when, {}) and not self.definitions(name)
        }
        unexplained = {
            name for name in needed if not (name in file.declared.table or file.host.evidence(name))
        }
        # The host of a new file may be yet to come.
        most = _MOST_UNEXPLAINED if file.before else min(_MOST_UNEXPLAINED, len(needed - unexplained))
        return len(unexplained) <= most and unexplained <= file.new_names


def is_capitalised(name: str) -> bool:
    """Whether a name starts as macros do, and is none of the compiler's."""
    stem = name.lstrip("_")
    return looks_like_macro(stem[:1]) and not opencl.compiler_may_define(stem)


def is_polyfill(when: Cond) -> bool:
    """Whether a branch is there for the compilers that lack something. The others may have it built in."""
    names = [var.name for var in when.variables()]
    return bool(names) and all(map(opencl.compiler_may_define, names)) and bool(holds(when, {}))


def _has_from_outside(outline: Outline, facts: Facts, name: str) -> bool:
    """Whether a file defines, tests or declares the name, or its unguarded code needs it with no include."""
    directives = outline.source.directives
    for directive in directives:
        if directive.name in GUARDS and name in directive.text and name in tokens.names(directive.text):
            return True
        if directive.name == "define" and directive.macro == name:
            return True
    needs = any(use.name == name and use.role is NameKind.VALUE for use in facts.unguarded_uses)
    is_alone = not facts.unread and all(directive.name != "include" for directive in directives)
    return name in facts.globals or (needs and is_alone and name not in facts.locals)
