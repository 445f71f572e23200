"""Stand-ins: invented definitions for the macros that a kernel's code needs from its host.

The parser says what a name must be, which gives the first choice. There is none for a name that the source
was to supply, or that nobody could.
"""

import re
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from cl_lint.builds.planner import sizes
from cl_lint.compiler.diagnostics import Diagnostic
from cl_lint.compiler.messages import Kind
from cl_lint.devices import opencl, optional
from cl_lint.devices.builtins import is_builtin
from cl_lint.program.build_text import BuildText
from cl_lint.project.origins import Supplier, is_capitalised
from cl_lint.proofs.engine import Engine
from cl_lint.solve.terms import TRUE
from cl_lint.syntax.facts import NameKind
from cl_lint.syntax.stream import looks_like_macro

TYPE, VALUE, FUNCTION, FILLER = NameKind.TYPE, NameKind.VALUE, NameKind.FUNCTION, NameKind.FILLER
KERNEL_HEAD = "(x,...)=kernel void x"
SIZES = ("=2", "=1", "=4", "=16", "=256")
# Vendors' compilers have these, and clang only under another spelling.
KEYWORDS = {"asm": "__asm__", "typeof": "__typeof__"}
# These need no extension, but clang 14 declares them only with cl_khr_fp16.
HALF_ACCESS = re.compile(r"v(load|store)a?_half(\d*)(_rt.)?")
_WIDTH = re.compile(r"(?<=[a-zA-Z_])([2348]|16)$")
_OF_A_TYPE = re.compile(r"(as|convert)_(half|double)\d*(_rt.)?|(read|write)_imageh")
_BLOCK_READ = re.compile(r"intel_sub_group_block_read(?:_(u[csil]))?(\d*)")
_BLOCK_TYPES = {"uc": "uchar", "us": "ushort", "ui": "uint", "ul": "ulong"}
_EXACT_WIDTH = re.compile(r"(u?)int(8|16|32|64)_t")
_INTEGERS = {"8": "char", "16": "short", "32": "int", "64": "long"}
_PASTED = "2 1 4 8 16 3 0 32 64 f".split()
_FIRST_LABEL = 101
_MACRO_PART = re.compile(r"_*[A-Z][A-Z0-9_]*")


class StandIn(NamedTuple):
    """A definition, as the text after the name in a -D."""

    name: str
    text: str
    role: NameKind

    @property
    def option(self) -> str:
        return f"-D{self.name}{self.text}"

    @property
    def number(self) -> int:
        """What a guard sees."""
        digits = self.text[1:].rstrip("ul")
        return int(digits) if digits.isdigit() else 0


class Guesses(NamedTuple):
    """What has been invented for a kernel: stand-ins by name, flags such as a target, and a first line.

    The `revised` stand-ins have replaced others that failed, so they win over the host's unsure values.
    """

    stand_ins: dict[str, StandIn]
    flags: tuple[str, ...] = ()
    preamble: str = ""
    revised: frozenset[str] = frozenset()

    def with_flags(self, flags: tuple[str, ...]) -> "Guesses":
        return self._replace(flags=(*(flag for flag in self.flags if flag not in flags), *flags))

    def with_stand_ins(self, more: Iterable[StandIn]) -> "Guesses":
        return self._replace(stand_ins={**self.stand_ins, **{each.name: each for each in more}})

    def with_revised(self, others: Iterable[StandIn]) -> "Guesses":
        others = list(others)
        return self.with_stand_ins(others)._replace(revised=self.revised.union(each.name for each in others))


class StandIns:
    """The first choices for the names that one program takes from outside."""

    def __init__(self, file: Engine) -> None:
        self._file = file
        self._syntax = file.syntax
        self._numbers = {var.name for var in sizes(file)}

    def role(self, name: str) -> NameKind | None:
        """What a name from outside must be. None if no code uses it."""
        free = self._syntax.free.get(name)
        return VALUE if free and name in self._numbers else free and free.role

    def for_role(self, name: str, role: NameKind) -> StandIn:
        syntax = self._syntax
        if name in syntax.case_labels:
            return StandIn(name, f"={_FIRST_LABEL + syntax.case_labels.index(name)}", VALUE)
        if exact := _EXACT_WIDTH.fullmatch(name):
            return StandIn(name, f"={exact[1]}{_INTEGERS[exact[2]]}", TYPE)
        if role is TYPE:
            width = _WIDTH.search(name)
            return StandIn(name, f"=float{width[0] if width else ''}", TYPE)
        if role is FUNCTION and self._heads_a_function(name):
            return StandIn(name, KERNEL_HEAD, FUNCTION)
        if role is FUNCTION:
            # A macro mostly passes its argument on. 0 converts to most types that a function returns.
            return StandIn(
                name, "(...)=(__VA_ARGS__)" if looks_like_macro(name) else "(...)=(__VA_ARGS__,0)", role
            )
        if role is FILLER:
            return StandIn(name, "=", FILLER)
        # With STEP_1 and STEP_4, `STEP_##N` needs 1 or 4.
        stems = syntax.free[name].stems if name in syntax.free else ()
        ends = (end for end in _PASTED if all(self._exists(stem + end) for stem in stems))
        return StandIn(name, f"={next(ends, _PASTED[0])}", VALUE)

    def _heads_a_function(self, name: str) -> bool:
        """Whether a call of a macro stands for a function's type and name, as in `ENTRY(blur)(int n) {`."""
        head = re.compile(rf"^[ \t]*{re.escape(name)}\s*\(\s*\w+\s*\)\s*\([^;{{]*\)\s*\{{", re.MULTILINE)
        return any(head.search(unit.source.code) for unit in self._file.unit.joined)

    def _exists(self, name: str) -> bool:
        return name in self._file.program.macros or self._syntax.declares(name) or is_builtin(name)

    def for_undeclared(self, text: BuildText, error: Diagnostic) -> StandIn | None:
        """A stand-in for a name that clang misses, if somebody outside may supply it."""
        name, file = error.undeclared, self._file
        if name in KEYWORDS:
            return StandIn(name, f"={KEYWORDS[name]}", VALUE)
        if not name or self.is_missing_for_good(text, error):
            return None
        if of_vendor := _vendor_function(name):
            return StandIn(name, of_vendor, FUNCTION)
        if (name in text.macros or not self._syntax.mentions(name)) and (part := self._for_part(text, name)):
            return part
        if name.rstrip("0123456789") in opencl.TYPE_NAMES:
            return None
        assert error.span is not None
        is_called = error.span.source.code[error.span.end :][:80].lstrip().startswith("(")
        role = self.role(name) or (FUNCTION if is_called and error.span.text == name else VALUE)
        if error.kind is Kind.UNKNOWN_TYPE and role is not FILLER:
            role = TYPE
        is_variable = role is VALUE and not (name.startswith("__") or name in file.program.macros)
        if is_variable and (self._is_also_a_member(name) or not file.origins.may_get_a_stand_in(name)):
            return None
        return self.for_role(name, role)

    def _is_also_a_member(self, name: str) -> bool:
        """Whether a variable's name also follows a `.`, where a number in its place would not parse."""
        member = re.compile(rf"(?:\.|->){re.escape(name)}\b")
        return not is_capitalised(name) and any(member.search(it.code) for it in self._file.program.sources)

    def is_missing_for_good(self, text: BuildText, error: Diagnostic) -> bool:
        """Whether an undeclared name is none that the host or the real compiler could supply."""
        name, file, origins = error.undeclared, self._file, self._file.origins
        if comes_with_a_type(name) or self._syntax.declares(name):
            return True
        if origins.is_sources(name):
            return origins.origin(name) is not Supplier.HOST
        if file.declared.settings.device and is_builtin(name):
            return not self.is_optional_builtin(name)
        if name in file.new_names and origins.origin(name) is Supplier.NOBODY:
            return True
        return self._is_pasted_from_declared(text, error)

    def is_optional_builtin(self, name: str) -> bool:
        """Whether the real compiler may have a name that clang lacks."""
        device = self._file.declared.settings.device
        has = device.has(name) if device else None
        return has is not False and bool(optional.needs(name) or HALF_ACCESS.fullmatch(name))

    def _is_pasted_from_declared(self, text: BuildText, error: Diagnostic) -> bool:
        """Whether a name that nobody writes, not even the host, is pasted from a declared value."""
        assert error.span is not None
        name, domains = error.name, self._file.declared.domains
        if not domains or self._syntax.mentions(name) or self._file.host.evidence(name):
            return False
        names = text.expanded(text.names([text.statement(error.span)]))
        return any(str(value) in name for macro in names & domains.keys() for value in domains[macro][:1000])

    def _for_part(self, text: BuildText, name: str) -> StandIn | None:
        """A stand-in for a part of a pasted name: `floatWIDTH` lacks WIDTH, and `convert_DATA_T4` DATA_T."""
        syntax = self._syntax
        splits = [
            (name[:start], name[start:end], name[end:])
            for run in _MACRO_PART.finditer(name[:100])
            for start in range(run.start(), run.end())
            for end in range(start + 2, run.end() + 1)
            if name[end - 1] != "_" and name[start:end] not in text.macros
            if syntax.mentions(name[start:end]) and not syntax.declares(name[start:end])
        ]
        for prefix, part, suffix in sorted(splits, key=lambda split: -len(split[1])):
            if prefix.endswith((*opencl.TYPE_NAMES, "vload", "vstore", "_half")):
                return self.for_role(part, VALUE)
            if not looks_like_macro(name) or (not prefix and suffix.isdigit() and self.role(part) is TYPE):
                return self.for_role(part, self.role(part) or TYPE)
        return None

    @cached_property
    def is_fragment(self) -> bool:
        """Whether files that come before the program are unknown: it lacks a kernel, a type or a variable."""
        file = self._file
        lacked = (
            name
            for name, (role, when, _) in self._syntax.free.items()
            if name not in file.program.macros and not is_capitalised(name)
            if role is TYPE or (role is VALUE and when is TRUE)
        )
        unexplained = (name for name in lacked if file.origins.origin(name) is not Supplier.NOBODY)
        return not self._syntax.has_kernel or not all(map(file.host.evidence, unexplained))


def comes_with_a_type(name: str) -> bool:
    """Whether clang misses a name only for lack of `half` or `double`."""
    return name in opencl.TYPE_NAMES or _OF_A_TYPE.fullmatch(name) is not None


def _vendor_function(name: str) -> str | None:
    """A function that clang lacks, and whose name says what it returns."""
    if read := _BLOCK_READ.fullmatch(name):
        return f"(...)=(__VA_ARGS__,({_BLOCK_TYPES[read[1] or 'ui']}{read[2]})0)"
    if access := HALF_ACCESS.fullmatch(name):
        return f"(...)=(__VA_ARGS__,(float{access[2]})0)"
    if name.startswith("intel_sub_group_shuffle"):
        return "(x,...)=(__VA_ARGS__,x)"
    return "(...)=(__VA_ARGS__)" if name.startswith("intel_sub_group_") else None
