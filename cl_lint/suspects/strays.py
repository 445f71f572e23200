"""Whether a use that a build leaves undeclared was the source's to declare.

`project.origins` speaks for a name at file scope. The rest is told by the use: a local that has strayed from
its scope, a variable in a program that takes none from outside, a gap in a family of names, a slip. Unguarded
code is trusted to have been compiled by somebody, unless a change has just written it. These are guesses at
intent, and they only ever choose silence.
"""

import re
from collections import Counter
from enum import Enum
from functools import cached_property

from cl_lint.devices.builtins import is_builtin
from cl_lint.project.origins import Supplier, is_polyfill
from cl_lint.solve import logic
from cl_lint.solve.terms import FALSE, TRUE, Cond
from cl_lint.source.definition import Definition
from cl_lint.suspects.scan import NameScan
from cl_lint.suspects.slips import Slips, numbered_like
from cl_lint.symbolic.macro_table import cases
from cl_lint.syntax.facts import Declaration, NameKind, Use
from cl_lint.syntax.stream import Numbered, looks_like_macro

_DECLARATOR_END = re.compile(r"[ \t]*[=;,)\[]")
_STRAYS = 6  # more unknown variables than this in one program are no accident


class Owner(Enum):
    """Who should declare a name at one of its uses."""

    SOURCE = "source"
    EITHER = "either"  # the source has it for some builds, and others may supply it for the rest
    OTHERS = "others"


class Strays:
    """The owners of one program's undeclared uses."""

    def __init__(self, scan: NameScan, slips: Slips) -> None:
        self._scan = scan
        self._file = scan.file
        self._program = scan.program
        self._solver = scan.file.solver
        self._slips = slips

    def owner(self, use: Use, missing: Cond) -> Owner:
        program, origins = self._program, self._file.origins
        if program.is_declared_too_late(use):
            # A fragment's prototypes may be in another fragment.
            return Owner.SOURCE if self._is_untrusted(use) and not self._foreign_names else Owner.OTHERS
        macros = [leaf for _, leaf in cases(use.macro) if isinstance(leaf, Definition)]
        macros = macros or self._macros_out_of_reach(use)
        if macros or program.globals(use.name):
            is_sources = origins.is_sources(use.name) or any(self._is_apart(macro, use) for macro in macros)
            return Owner.SOURCE if is_sources else Owner.EITHER
        is_sources = (
            self._is_stray_local(use, missing)
            or self._is_stray_variable(use)
            or self._is_gap(use)
            or self._scan.pinned.declaration(use.name) is not None
            or self.is_slip(use)
            or self._is_nobodys(use)
        )
        return Owner.SOURCE if is_sources else Owner.OTHERS

    def may_be_the_hosts_variable(self, use: Use) -> bool:
        """Whether a macro of the host's, among the parameters or statements, is likely to declare a name."""
        program = self._program
        if use.role is not NameKind.VALUE or use.macro is not None or program.globals(use.name):
            return False
        return not any(local.in_function_of(use) for local in program.locals(use.name))

    def is_slip(self, use: Use) -> bool:
        program = self._program
        if use.macro is not None:
            return False
        if use.is_written and self._slips.of_new_name(use.name):
            return True
        if program.locals(use.name) or program.declared(use.name) is not FALSE:
            return False
        return self._is_untrusted(use) and self._slips.plain(use) is not None

    def _is_guarded(self, use: Use) -> bool:
        return use.when is not TRUE or self._scan.pinned.hold(use.site.code)

    def _is_untrusted(self, use: Use) -> bool:
        """Whether a use may never have been compiled."""
        return self._is_guarded(use) or use.name in self._file.new_names

    def _macros_out_of_reach(self, use: Use) -> list[Definition]:
        """The root's definitions of a name that none has reached: they come later, or in another branch."""
        if use.site.code.source not in self._program.own or use.name in self._scan.undefined:
            return []
        return [
            macro
            for macro in self._program.own_macros.get(use.name, ())
            if (branch := self._program.branch_of(macro)) is None
            or (branch.live and branch.entered)
            or self._scan.pinned.left_out(branch)
            if self._is_untrusted(use) or (branch and not branch.entered)
        ]

    def _is_apart(self, macro: Definition, use: Use) -> bool:
        """Whether no build has both a macro's definition and its use, as in the two arms of a group."""
        branch = self._program.branch_of(macro)
        if branch is None or not branch.entered or is_polyfill(branch.when):
            return False
        return self._solver.refuted(logic.both(branch.when, use.when))

    def _is_nobodys(self, use: Use) -> bool:
        """Whether a change brings in a name that nothing could supply."""
        file = self._file
        return use.name in file.new_names and file.origins.origin(use.name) is Supplier.NOBODY

    def _is_stray_local(self, use: Use, missing: Cond) -> bool:
        """Whether a name is some function's own name, out of its scope or its branch."""
        found = self._program.locals(use.name) if use.role is not NameKind.FUNCTION else []
        if looks_like_macro(use.name):
            found = [local for local in found if _is_plainly_declared(local, use.name)]
        if any(local.in_function_of(use) for local in found):
            return True
        if not found or not (use.is_written or self._is_untrusted(use)):
            return False
        # A macro of that name would break the declaration.
        if any(not self._solver.refuted(logic.both(local.when, missing)) for local in found):
            return True
        return use.is_written and not looks_like_macro(use.name) and not self._may_come_from_outside(use)

    def _is_stray_variable(self, use: Use) -> bool:
        """Whether a name is a lower-case variable in guarded code, in a program that needs no such name."""
        if use.role is not NameKind.VALUE or not _is_lower_case(use.name) or not self._is_untrusted(use):
            return False
        if use.name in self._not_variables or not (use.is_written or self._is_meant_for_a_variable(use)):
            return False
        return not self._may_come_from_outside(use) or self._slips.is_assigned(use)

    def _is_meant_for_a_variable(self, use: Use) -> bool:
        """Whether a name that a header's macro or `##` brings in is like the program's own variables."""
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
        if self._file.syntax.mentions(name) or not self._is_untrusted(use) or self._program.defines(name):
            return False
        names = self._program.names
        stem = name.rstrip("0123456789")
        if stem != name:
            has_family = len(numbered_like(name, names)) > 1 or self._program.declared(stem) is not FALSE
        else:
            stem = name[: name.rfind("_") + 1]
            has_family = len(stem) > 1 and not looks_like_macro(name) and self._family_sizes[stem[:-1]] > 1
        return has_family and not any(self._file.names.mentioning(name))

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
            if use.macro is None and use.unknown is FALSE and not looks_like_macro(use.name)
            if use.doubted is FALSE or use.role is not NameKind.VALUE
            if not self._is_guarded(use) and program.declared(use.name) is FALSE
            if self._file.before is None or use.name not in self._file.new_names
            if not program.locals(use.name) and not self._scan.pinned.declaration(use.name)
        ]

    def _may_come_from_outside(self, use: Use) -> bool:
        """Whether a lower-case name may come from outside. What a new file needs is not yet known."""
        if self._file.review and self._file.before is None and not self._is_guarded(use):
            return True
        return self._takes_lower_case

    @cached_property
    def _takes_lower_case(self) -> bool:
        """Whether guards or unguarded code need lower-case names from outside, or guarded code needs many."""
        needed = {use.name for use in self._foreign_names if use.role is not NameKind.FUNCTION}
        if any(name[0].islower() and not is_builtin(name) for name in needed | self._scan.tested):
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


def _is_plainly_declared(local: Declaration, name: str) -> bool:
    """Capitals that the parser takes for a declarator are often a macro of the host's."""
    span = local.site.span
    return span.text == name and _DECLARATOR_END.match(span.source.code, span.end) is not None


def _is_lower_case(name: str) -> bool:
    return name.lstrip("_")[:1].islower()
