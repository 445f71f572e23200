"""Whose a name is, if a build does not declare it: the source's to declare, or somebody else's to supply.

The host's options, the compiler and the other fragments of a joined program all supply names. These are
guesses at intent, and they only ever choose silence.
"""

import re
from collections import Counter
from enum import Enum
from functools import cached_property
from itertools import islice

from cl_lint.devices import opencl
from cl_lint.devices.builtins import is_builtin
from cl_lint.heuristics.name_usage import NameUsage
from cl_lint.names import limits
from cl_lint.names.check import NameCheck
from cl_lint.names.slips import Slips, numbered_like
from cl_lint.solve import logic
from cl_lint.solve.terms import FALSE, TRUE, Cond, holds
from cl_lint.source import tokens
from cl_lint.source.definition import Definition
from cl_lint.source.directives import GUARDS
from cl_lint.source.outline import Outline
from cl_lint.symbolic.macro_table import cases
from cl_lint.syntax.facts import Declaration, Facts, NameKind, Use
from cl_lint.syntax.stream import Numbered

_DECLARATOR_END = re.compile(r"[ \t]*[=;,)\[]")
_STRAYS = 6  # more unknown variables than this in one program are no accident


class Owner(Enum):
    """Who should declare a name."""

    SOURCE = "source"
    EITHER = "either"  # the source has it for some builds, and others may supply it for the rest
    OTHERS = "others"


class Ownership:
    """The calibration of one program: what it declares, and what kinds of names it takes from outside."""

    def __init__(self, check: NameCheck, usage: NameUsage, slips: Slips) -> None:
        self._check = check
        self._program = check.program
        self._solver = check.file.solver
        self._usage = usage
        self._slips = slips

    def owner(self, use: Use, missing: Cond) -> Owner:
        program = self._program
        if program.is_declared_too_late(use):
            # A fragment's prototypes may be in another fragment.
            return Owner.SOURCE if self._is_guarded(use) and not self._foreign_names else Owner.OTHERS
        macros = [leaf for _, leaf in cases(use.macro) if isinstance(leaf, Definition)]
        if declarations := program.globals(use.name):
            is_polyfill = len(declarations) + len(macros) == 1 and _is_polyfill(declarations[0].when)
            return Owner.EITHER if is_polyfill else Owner.SOURCE
        if macros := macros or self._macros_out_of_reach(use):
            return Owner.SOURCE if len(macros) > 1 or self._is_forgotten(macros[0], use) else Owner.EITHER
        is_ours = self._is_stray_local(use, missing) or self._is_stray_variable(use) or self._is_gap(use)
        is_ours = is_ours or self._check.pinned.declaration(use.name) is not None or self.is_slip(use)
        return Owner.SOURCE if is_ours else Owner.OTHERS

    def may_be_the_hosts_variable(self, use: Use) -> bool:
        """Whether a macro of the host's, among the parameters or statements, is likely to declare it."""
        program = self._program
        if use.role is not NameKind.VALUE or use.macro is not None or program.globals(use.name):
            return False
        return not any(local.in_function_of(use) for local in program.locals(use.name))

    def is_slip(self, use: Use) -> bool:
        program = self._program
        if use.macro is not None or program.locals(use.name) or program.declared(use.name) is not FALSE:
            return False
        return self._is_guarded(use) and self._slips.plain(use) is not None

    def _is_guarded(self, use: Use) -> bool:
        return use.when is not TRUE or self._check.pinned.hold(use.site.code)

    def _macros_out_of_reach(self, use: Use) -> list[Definition]:
        """The root's definitions of a name that none has reached: they come later, or in another branch."""
        if use.site.code.source not in self._program.own or use.name in self._check.undefined:
            return []
        return [
            macro
            for macro in self._program.own_macros.get(use.name, ())
            if (branch := self._program.branch_of(macro)) is None
            or (branch.live and branch.entered)
            or self._check.pinned.left_out(branch)
            if self._is_guarded(use) or (branch and not branch.entered)
        ]

    def _is_forgotten(self, macro: Definition, use: Use) -> bool:
        """Whether the builds that lack a macro's one definition were meant to have one too."""
        branch = self._program.branch_of(macro)
        if branch and _is_polyfill(branch.when):
            return False
        if macro.parameters is not None or branch is None:
            return True
        if branch.entered and self._solver.refuted(logic.both(branch.when, use.when)):
            return True
        siblings = (other.arm.content for other in branch.group.branches if other is not branch)
        return any(re.search(r"#\s*define\b", content.text) for content in siblings)

    def _is_stray_local(self, use: Use, missing: Cond) -> bool:
        """Whether it is some function's own name, out of its scope or its branch."""
        found = self._program.locals(use.name) if use.role is not NameKind.FUNCTION else []
        if use.name.isupper():
            found = [local for local in found if _is_plainly_declared(local, use.name)]
        if any(local.in_function_of(use) for local in found):
            return True
        if not found or not (use.is_written or self._is_guarded(use)):
            return False
        # A macro of that name would break the declaration.
        if any(not self._solver.refuted(logic.both(local.when, missing)) for local in found):
            return True
        return use.is_written and not use.name.isupper() and not self._takes_lower_case

    def _is_stray_variable(self, use: Use) -> bool:
        """Whether it is a lower-case variable in guarded code, in a program that needs no such name."""
        if use.role is not NameKind.VALUE or not _is_lower_case(use.name) or not self._is_guarded(use):
            return False
        if use.name in self._not_variables or not (use.is_written or self._is_meant_for_a_variable(use)):
            return False
        return not self._takes_lower_case or self._slips.is_assigned(use)

    def _is_meant_for_a_variable(self, use: Use) -> bool:
        """For a name that a header's macro or `##` brings in. With no such sign, it is likely the host's."""
        name, program = use.name, self._program
        if program.is_member(name):
            return True
        if macros := program.macros_with(name):
            was_parameter = any(name in (macro.parameters or ()) for macro in macros)
            free = (macro.names for macro in macros if name in macro.names)
            return was_parameter or any(program.is_own_local(other) for names in free for other in names)
        beside = program.locals_beside(use)
        first, *_, last = name.split("_") if "_" in name.strip("_") else ("", "")
        return bool(numbered_like(name, beside)) or any(
            first and (other.startswith(f"{first}_") or other.endswith(f"_{last}")) for other in beside
        )

    def _is_gap(self, use: Use) -> bool:
        """Whether pasting has made a name that the source's family of macros, functions or types lacks."""
        name = use.name
        if self._check.file.syntax.mentions(name) or not self._is_guarded(use) or self._program.defines(name):
            return False
        names = self._program.names
        stem = name.rstrip("0123456789")
        if stem != name:
            has_family = len(numbered_like(name, names)) > 1 or self._program.declared(stem) is not FALSE
        else:
            stem = name[: name.rfind("_") + 1]
            has_family = len(stem) > 1 and not name.isupper() and self._family_sizes[stem[:-1]] > 1
        return has_family and not any(self._usage.mentioning(name))

    @cached_property
    def _family_sizes(self) -> Counter[str]:
        """How many of the program's names share each part before a last underscore."""
        return Counter(name.rpartition("_")[0] for name in self._program.names)

    @cached_property
    def _not_variables(self) -> set[str]:
        return {use.name for _, use in self._program.uses() if use.role is not NameKind.VALUE}

    @cached_property
    def _foreign_names(self) -> list[Use]:
        """The uses that show what the program takes from outside, other than macros in capitals."""
        program = self._program
        return [
            use
            for _, use in program.uses()
            if use.macro is None and use.unknown is FALSE and not use.name.isupper()
            if use.doubted is FALSE or use.role is not NameKind.VALUE
            if not self._is_guarded(use) and program.declared(use.name) is FALSE
            if not program.locals(use.name) and not self._check.pinned.declaration(use.name)
        ]

    @cached_property
    def _takes_lower_case(self) -> bool:
        """Whether guards or unguarded code need lower-case names from outside, or guarded code needs many."""
        needed = {use.name for use in self._foreign_names if use.role is not NameKind.FUNCTION}
        if any(name[0].islower() and not is_builtin(name) for name in needed | self._check.tested):
            return True
        program = self._program
        unheard_of = {
            use.name
            for _, use in program.uses()
            if use.role is not NameKind.FUNCTION and use.macro is None and _is_lower_case(use.name)
            if use.unknown is FALSE and use.doubted is FALSE and not isinstance(use.name, Numbered)
            if program.declared(use.name) is FALSE and not program.locals(use.name)
        }
        return len(unheard_of) > _STRAYS

    def supplied_by_neighbour(self, name: str) -> bool:
        """Whether another file of the folder shows that the name comes from a fragment or from the host."""
        own = {self._program.unit.outline, *self._program.unit.headers}
        return any(
            _has_from_outside(outline, self._check.file.project.skim(outline), name)
            for outline in islice(self._usage.mentioning(name), limits.NEIGHBOURS)
            if outline not in own
        )


def _has_from_outside(outline: Outline, facts: Facts, name: str) -> bool:
    """Whether a file defines, tests or declares the name, or its unguarded code needs it with no include."""
    directives = outline.source.directives
    for directive in directives:
        is_tested = (
            directive.name in GUARDS and name in directive.text and name in tokens.names(directive.text)
        )
        if is_tested or (directive.name == "define" and directive.macro == name):
            return True
    needs = any(use.name == name and use.role is NameKind.VALUE for use in facts.unguarded_uses)
    is_alone = not facts.unread and all(directive.name != "include" for directive in directives)
    return name in facts.globals or (needs and is_alone and name not in facts.locals)


def _is_plainly_declared(local: Declaration, name: str) -> bool:
    """Capitals that the parser takes for a declarator are often a macro of the host's."""
    span = local.site.span
    return span.text == name and _DECLARATOR_END.match(span.source.code, span.end) is not None


def _is_lower_case(name: str) -> bool:
    return name.lstrip("_")[:1].islower()


def _is_polyfill(when: Cond) -> bool:
    """Whether it is there for the compilers that lack something. The others may have it built in."""
    names = [var.name for var in when.variables()]
    return bool(names) and all(map(opencl.compiler_may_define, names)) and bool(holds(when, {}))
