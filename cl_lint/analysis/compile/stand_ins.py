"""Stand-ins: invented definitions for the macros that a kernel's code needs from its host."""

import re
from typing import NamedTuple

from cl_lint import opencl
from cl_lint.analysis.compile.program import BuildText, Program
from cl_lint.analysis.compile.roles import Role, is_declared, is_surely_declared, role_of

# What to try for each role, the likeliest first. A function's text follows its name.
_CHOICES = {
    Role.TYPE: ("=float", "=int", "=float4", "=uint", "="),
    Role.VALUE: ("=2", "=1", "=4", "=16", "=256"),
    Role.FUNCTION: ("(...)=(__VA_ARGS__)", "(...)=0", "(...)=", "(...)=float"),
    Role.FILLER: ("=", "=global"),
}
# Vendors' compilers have these, and clang only under another spelling.
KEYWORDS = {"asm": "__asm__", "typeof": "__typeof__"}
_UNSURE = ("=2", "=float", "=", "=1")
_TYPE_SUFFIX = re.compile(r"(_t|_T|TYPE|Type)\d*$")
_WIDTH = re.compile(r"(?<=[a-zA-Z_])([2348]|16)$")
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
        return int(self.text[1:]) if self.text[1:].isdigit() else 0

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
        return self._replace(text=f"{self.text}ul") if self.text[1:].isdigit() else self


def looks_like_macro(name: str) -> bool:
    return name.lstrip("_")[:1].isupper()


def for_role(name: str, role: Role | None) -> StandIn:
    width = _WIDTH.search(name) if role is Role.TYPE else None
    return StandIn(name, (_CHOICES[role][0] if role else _UNSURE[0]) + (width[0] if width else ""), role)


def for_undeclared(program: Program, text: BuildText, name: str, is_type: bool) -> StandIn | None:
    """A stand-in for a name that clang misses, unless it is a variable or the source declares it."""
    if name in KEYWORDS:
        return StandIn(name, f"={KEYWORDS[name]}", Role.VALUE)
    if name in opencl.TYPE_NAMES:
        return None
    if not program.mentions(name) or any(macro.parameters is None for macro in text.macros.get(name, ())):
        return _for_pasted(program, text, name) or _for_name(program, name, is_type)
    return _for_name(program, name, is_type)


def _for_name(program: Program, name: str, is_type: bool) -> StandIn | None:
    if name not in program.macros and is_declared(program, name) and not _follows_names_only(program, name):
        return None
    role = role_of(program, name)
    if (is_type and role is not Role.FILLER) or (role is None and _TYPE_SUFFIX.search(name)):
        role = Role.TYPE
    is_variable = role in (Role.VALUE, None) and not looks_like_macro(name) and name not in program.macros
    return None if is_variable and not name.startswith("__") else for_role(name, role)


def _follows_names_only(program: Program, name: str) -> bool:
    """In `f(x MORE)` and `STATEMENT LIMIT = 0`, the word before a macro is no type."""
    return name.isupper() and not is_surely_declared(program, name)


def _for_pasted(program: Program, text: BuildText, name: str) -> StandIn | None:
    """`floatWIDTH` lacks WIDTH, and `convert_DATA_T4` lacks DATA_T."""
    parts = [
        (name[:start], name[start:end])
        for run in _MACRO_PART.finditer(name[:100])
        for start in range(run.start(), run.end())
        for end in range(start + 2, run.end() + 1)
        if program.uses(name[start:end]) and name[start:end] not in text.macros
    ]
    if not parts:
        return None
    prefix, part = max(parts, key=lambda found: len(found[1]))
    if prefix.endswith("_image"):  # the suffix of read_imagef
        return StandIn(part, "=f", None)
    is_width = prefix.endswith((*opencl.TYPE_NAMES, "vload", "vstore", "_half"))
    return for_role(part, Role.VALUE if is_width else role_of(program, part) or Role.TYPE)
