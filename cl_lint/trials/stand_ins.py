"""Stand-ins: invented definitions for the macros that a kernel's code needs from its host."""

import re
from collections.abc import Iterator
from itertools import chain, zip_longest
from typing import NamedTuple

from cl_lint.compiler.diagnostics import Diagnostic
from cl_lint.compiler.messages import Kind
from cl_lint.devices import opencl
from cl_lint.devices.builtins import is_builtin
from cl_lint.syntax.facts import NameKind
from cl_lint.trials.build_text import BuildText
from cl_lint.trials.program import HALF_ACCESS, Program

TYPE, VALUE, FUNCTION, FILLER = NameKind.TYPE, NameKind.VALUE, NameKind.FUNCTION, NameKind.FILLER
# What to try for each role, the likeliest first. A function's text follows its name.
_CHOICES = {
    TYPE: "=float =int =float4 =uint =".split(),
    VALUE: "=2 =1 =4 =16 =256 =float =".split(),
    FUNCTION: "(...)=(__VA_ARGS__) (...)=(__VA_ARGS__,0) (...)=0 (x,...)=(x) (...)= (...)=float".split(),
    FILLER: "= =global (...)= (...)=__VA_ARGS__".split(),
}
# Vendors' compilers have these, and clang only under another spelling.
KEYWORDS = {"asm": "__asm__", "typeof": "__typeof__"}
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

    @property
    def is_opaque(self) -> bool:
        """Whether what the host passes for it could be any text, even declarations."""
        return self.role is FILLER or self.text.endswith("=")

    @property
    def others(self) -> list["StandIn"]:
        choices = () if self.name in KEYWORDS else _CHOICES[self.role]
        return [self._replace(text=text) for text in choices if text != self.text]

    @property
    def contrast(self) -> "StandIn":
        """One of the same role and another type. An error that stays the same does not depend on it."""
        if self.text[1:2].isdigit():
            return self._replace(text=f"={self.number or 2}{'' if self.text.endswith('l') else 'ul'}")
        return self._replace(text="=short" if self.text[-1].isdigit() else "=ushort8")


def comes_with_a_type(name: str) -> bool:
    """Whether clang misses it only for lack of `half` or `double`."""
    return name in opencl.TYPE_NAMES or _OF_A_TYPE.fullmatch(name) is not None


def for_role(program: Program, name: str, role: NameKind) -> StandIn:
    if name in program.syntax.case_labels:
        return StandIn(name, f"={_FIRST_LABEL + program.syntax.case_labels.index(name)}", VALUE)
    stems = program.syntax.free[name].stems if role is VALUE and name in program.syntax.free else ()
    for end in _PASTED if stems else ():  # with STEP_1 and STEP_4, `STEP_##N` needs 1 or 4
        if all(program.has(stem + end) for stem in stems):
            return StandIn(name, f"={end}", VALUE)
    if exact := _EXACT_WIDTH.fullmatch(name):
        return StandIn(name, f"={exact[1]}{_INTEGERS[exact[2]]}", TYPE)
    width = _WIDTH.search(name) if role is TYPE else None
    # 0 converts to most types that a function returns.
    text = _CHOICES[role][role is FUNCTION and not name.isupper()]
    return StandIn(name, text + (width[0] if width else ""), role)


def for_undeclared(program: Program, text: BuildText, error: Diagnostic) -> StandIn | None:
    """A stand-in for a name that clang misses, unless it is a variable or the source declares it."""
    name, syntax = error.undeclared, program.syntax
    if name in KEYWORDS:
        return StandIn(name, f"={KEYWORDS[name]}", VALUE)
    is_default = name in program.macros and not syntax.is_type(name)
    if not name or comes_with_a_type(name) or (syntax.declares(name) and not is_default):
        return None
    if program.device and is_builtin(name) and not program.is_optional_builtin(name):
        return None
    if of_vendor := _vendor_function(name):
        return StandIn(name, of_vendor, FUNCTION)
    if (name in text.macros or not syntax.mentions(name)) and (part := _for_part(program, text, name)):
        return part
    assert error.span is not None
    if is_pasted_from_given(program, text, error) or name.rstrip("0123456789") in opencl.TYPE_NAMES:
        return None
    is_called = error.span.source.code[error.span.end :][:80].lstrip().startswith("(")
    role = program.role(name) or (FUNCTION if is_called and error.span.text == name else VALUE)
    role = TYPE if error.kind is Kind.UNKNOWN_TYPE and role is not FILLER else role
    is_macro = program.may_be_macro(name) or name in program.macros or name.startswith("__")
    return for_role(program, name, role) if is_macro or role is not VALUE or program.is_hosts(name) else None


def is_pasted_from_given(program: Program, text: BuildText, error: Diagnostic) -> bool:
    """Whether a name that nobody writes, not even the host, is pasted from a declared value."""
    assert error.span is not None
    name, domains = error.name, program.file.declared.domains
    if not domains or program.syntax.mentions(name) or program.is_hosts(name):
        return False
    names = text.expanded(text.names([text.statement(error.span)]))
    return any(str(value) in name for macro in names & domains.keys() for value in domains[macro][:1000])


def _vendor_function(name: str) -> str | None:
    """A function that clang lacks, and whose name says what it returns."""
    if read := _BLOCK_READ.fullmatch(name):
        return f"(...)=(__VA_ARGS__,({_BLOCK_TYPES[read[1] or 'ui']}{read[2]})0)"
    if access := HALF_ACCESS.fullmatch(name):
        return f"(...)=(__VA_ARGS__,(float{access[2]})0)"
    if name.startswith("intel_sub_group_shuffle"):
        return "(x,...)=(__VA_ARGS__,x)"
    return "(...)=(__VA_ARGS__)" if name.startswith("intel_sub_group_") else None


def _for_part(program: Program, text: BuildText, name: str) -> StandIn | None:
    """For a pasted name: `floatWIDTH` lacks WIDTH, and `convert_DATA_T4` lacks DATA_T."""
    splits = [
        (name[:start], name[start:end], name[end:])
        for run in _MACRO_PART.finditer(name[:100])
        for start in range(run.start(), run.end())
        for end in range(start + 2, run.end() + 1)
        if name[end - 1] != "_" and name[start:end] not in text.macros
        if program.syntax.mentions(name[start:end]) and not program.syntax.declares(name[start:end])
    ]
    for prefix, part, suffix in sorted(splits, key=lambda split: -len(split[1])):
        if prefix.endswith((*opencl.TYPE_NAMES, "vload", "vstore", "_half")):
            return for_role(program, part, VALUE)
        if not name.isupper() or (not prefix and suffix.isdigit() and program.role(part) is TYPE):
            return for_role(program, part, program.role(part) or TYPE)
    return None


def replacements(error: Diagnostic, suspects: list[StandIn]) -> Iterator[tuple[StandIn, ...]]:
    """What to try instead of the stand-ins that an error points at, the likeliest first."""
    if error.kind is Kind.NOT_CALLABLE:
        yield from ((StandIn(each.name, _CHOICES[FUNCTION][0], FUNCTION),) for each in suspects)
    if error.kind is Kind.NOT_AN_ARRAY:
        yield from ((each._replace(text="=((constant int*)0)"),) for each in suspects if each.role is VALUE)
    # The types that clang quotes are the best hint.
    for text in dict.fromkeys(f"={scalar}{end}" for scalar, width in error.types for end in ("", width)):
        yield from (
            (each._replace(text=text),) for each in suspects if each.role is TYPE and each.text != text
        )
    results = [f"{scalar}{width}" for scalar, width in error.types] or ["float", "float3", "float4"]
    for result in dict.fromkeys(results) if error.kind in (Kind.NO_OVERLOAD, Kind.TYPE_CLASH) else ():
        text = f"(...)=(({result})0)"
        yield from ((each._replace(text=text),) for each in suspects if each.role is FUNCTION)
    for suffix in (".0f", "u", "l") if error.kind is Kind.NO_OVERLOAD else ():
        yield tuple(each._replace(text=f"={each.number}{suffix}") for each in suspects if each.number)
    if error.is_syntax:  # to the parser, one type or number is like another
        choices = [[other for other in each.others if _shape(other) != _shape(each)] for each in suspects]
    else:
        choices = [
            each.others for each in suspects if (each.role is VALUE) == (error.kind is Kind.BAD_NUMBER)
        ]
    yield from zip(filter(None, chain(*zip_longest(*choices))))


def _shape(stand_in: StandIn) -> str:
    is_plain = stand_in.role in (TYPE, VALUE)
    return re.sub(r"=[a-z]\w*", "=float", re.sub(r"\d+", "2", stand_in.text)) if is_plain else stand_in.text
