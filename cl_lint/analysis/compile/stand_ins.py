"""Stand-ins: invented definitions for the macros that a kernel's code needs from its host."""

import re
from typing import NamedTuple

from cl_lint import opencl
from cl_lint.analysis.compile.program import BuildText, ProgramText
from cl_lint.analysis.compile.roles import Role, is_declared, is_surely_declared, role_of

# What to try for each role, the likeliest first. A function's text follows its name.
_CHOICES = {
    Role.TYPE: ("=float", "=int", "=float4", "=uint", "="),
    Role.VALUE: ("=2", "=1", "=4", "=16", "=256"),
    Role.FUNCTION: (
        "(...)=(__VA_ARGS__)",
        "(...)=(__VA_ARGS__,0)",
        "(...)=0",
        "(x,...)=(x)",
        "(...)=",
        "(...)=float",
    ),
    Role.FILLER: ("=", "=global"),
}
# Vendors' compilers have these, and clang only under another spelling.
KEYWORDS = {"asm": "__asm__", "typeof": "__typeof__"}
_UNSURE = ("=2", "=float", "=", "=1")
_TYPE_SUFFIX = re.compile(r"(_t|_T|^T|TYPE|Type)\d*$")
_WIDTH = re.compile(r"(?<=[a-zA-Z_])([2348]|16)$")
_OF_A_TYPE = re.compile(r"(as|convert)_(half|double)\d*(_rt.)?|(read|write)_imageh")
# These need no extension, but clang 14 declares them only with cl_khr_fp16.
HALF_ACCESS = re.compile(r"v(load|store)a?_half(\d*)(_rt.)?")
_BLOCK_READ = re.compile(r"intel_sub_group_block_read(?:_(u[csil]))?(\d*)")
_BLOCK_TYPES = {"uc": "uchar", "us": "ushort", "ui": "uint", "ul": "ulong"}
_NUMBERED = re.compile(r"(\w+_)(\d{1,3})")
_FIRST_LABEL = 101
_MACRO_PART = re.compile(r"_*[A-Z][A-Z0-9_]*")


class StandIn(NamedTuple):
    """A definition, as the text after the name in a -D. `role` is None if the name's uses do not tell."""

    name: str
    text: str
    role: Role | None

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
        return self.role is Role.FILLER or self.text == "="

    @property
    def others(self) -> list["StandIn"]:
        choices = () if self.name in KEYWORDS else _CHOICES[self.role] if self.role else _UNSURE
        return [self._replace(text=text) for text in choices if text != self.text]

    @property
    def contrast(self) -> "StandIn":
        """One of the same role and another type. An error that stays the same does not depend on it."""
        if self.role is Role.TYPE:
            return self._replace(text="=short" if self.text[-1].isdigit() else "=ushort8")
        if self.role in (Role.VALUE, None) and self.text[1:2].isdigit():
            return self._replace(text=f"={self.number or 2}{'' if self.text.endswith('l') else 'ul'}")
        return self


def looks_like_macro(name: str) -> bool:
    return name.lstrip("_")[:1].isupper()


def comes_with_a_type(name: str) -> bool:
    """Whether clang misses it only for lack of `half` or `double`."""
    return name in opencl.TYPE_NAMES or _OF_A_TYPE.fullmatch(name) is not None


def for_role(name: str, role: Role | None) -> StandIn:
    width = _WIDTH.search(name) if role is Role.TYPE else None
    return StandIn(name, (_CHOICES[role][0] if role else _UNSURE[0]) + (width[0] if width else ""), role)


def for_undeclared(program: ProgramText, text: BuildText, name: str, is_type: bool) -> StandIn | None:
    """A stand-in for a name that clang misses, unless it is a variable or the source declares it."""
    if name in KEYWORDS:
        return StandIn(name, f"={KEYWORDS[name]}", Role.VALUE)
    if comes_with_a_type(name):
        return None
    if (text_of_vendor := _vendor_function(name)) and not is_declared(program, name):
        return StandIn(name, text_of_vendor, Role.FUNCTION)
    is_own_expansion = any(macro.parameters is None for macro in text.macros.get(name, ()))
    may_be_pasted = is_own_expansion or not program.uses(name)
    for_part = (_for_pasted(program, text, name) or _for_suffix(text, name)) if may_be_pasted else None
    return for_part or _for_name(program, name, is_type)


def _vendor_function(name: str) -> str | None:
    """A function that clang lacks, and whose name says what it returns."""
    if read := _BLOCK_READ.fullmatch(name):
        return f"(...)=(__VA_ARGS__,({_BLOCK_TYPES[read[1] or 'ui']}{read[2]})0)"
    if access := HALF_ACCESS.fullmatch(name):
        return f"(...)=(__VA_ARGS__,(float{access[2]})0)"
    if name.startswith("intel_sub_group_shuffle"):
        return "(x,...)=(__VA_ARGS__,x)"
    return "(...)=(__VA_ARGS__)" if name.startswith("intel_sub_group_") else None


def _for_name(program: ProgramText, name: str, is_type: bool) -> StandIn | None:
    if name not in program.macros and is_declared(program, name) and not _follows_names_only(program, name):
        return None
    if name in program.case_labels:
        return StandIn(name, f"={_FIRST_LABEL + program.case_labels.index(name)}", Role.VALUE)
    role = role_of(program, name)
    if (is_type and role is not Role.FILLER) or (role is None and _TYPE_SUFFIX.search(name)):
        role = Role.TYPE
    if role is Role.FUNCTION and any(use.after[:2] == ["(", ")"] for use in program.uses(name)):
        return StandIn(name, "(...)=0", role)
    if role is Role.FUNCTION and not name.isupper():  # 0 converts to most types that a function returns
        return StandIn(name, "(...)=(__VA_ARGS__,0)", role)
    is_variable = role in (Role.VALUE, None) and not looks_like_macro(name) and name not in program.macros
    return None if is_variable and not name.startswith("__") else for_role(name, role)


def _follows_names_only(program: ProgramText, name: str) -> bool:
    """In `f(x MORE)` and `STATEMENT LIMIT = 0`, the word before a macro is no type."""
    return name.isupper() and not is_surely_declared(program, name)


def _for_pasted(program: ProgramText, text: BuildText, name: str) -> StandIn | None:
    """`floatWIDTH` lacks WIDTH, and `convert_DATA_T4` lacks DATA_T."""
    splits = [
        (name[:start], name[start:end], name[end:])
        for run in _MACRO_PART.finditer(name[:100])
        for start in range(run.start(), run.end())
        for end in range(start + 2, run.end() + 1)
        if program.uses(name[start:end]) and name[start:end] not in text.macros and name[end - 1] != "_"
    ]
    for prefix, part, suffix in sorted(splits, key=lambda split: -len(split[1])):
        if prefix.endswith("_image"):  # the suffix of read_imagef
            return StandIn(part, "=f", None)
        if prefix.endswith((*opencl.TYPE_NAMES, "vload", "vstore", "_half")):
            return for_role(part, Role.VALUE)
        role = role_of(program, part)
        is_vector = not prefix and suffix.isdigit() and (role is Role.TYPE or _TYPE_SUFFIX.search(part))
        if is_vector or not name.isupper():
            return for_role(part, role or Role.TYPE)
    return None


def _for_suffix(text: BuildText, name: str) -> StandIn | None:
    """If the build defines STEP_1 and STEP_2, then STEP_COUNT lacks a COUNT of 1 or 2."""
    numbered = (found for found in map(_NUMBERED.fullmatch, text.macros) if found)
    choices = [
        (-len(prefix), number == "0", int(number))
        for prefix, number in map(re.Match.groups, numbered)
        if name.startswith(prefix) and _MACRO_PART.fullmatch(name, len(prefix))
    ]
    if not choices:
        return None
    length, _, number = min(choices)
    return StandIn(name[-length:], f"={number}", Role.VALUE)
