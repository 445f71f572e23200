"""Clang's errors, read from its text output."""

import re
from collections.abc import Callable
from enum import Enum
from typing import NamedTuple

from cl_lint.source.file import Span

# The options that give the form read here. Without the last, `#line` would change the places.
FORMAT = (
    "-fno-caret-diagnostics",
    "-fno-color-diagnostics",
    "-fno-spell-checking",
    "-fdiagnostics-show-category=name",
    "-fno-diagnostics-show-option",
    "-fmacro-backtrace-limit=0",
    "-Xclang",
    "-fno-diagnostics-use-presumed-location",
)

_LINE = re.compile(
    r"(?:(?P<path>.+?):(?P<line>\d{1,9}):(?P<column>\d{1,9}): |[^:]+: )?"
    r"(?P<level>error|fatal error|note|warning): (?P<message>.*?)(?: \[(?P<category>[A-Z][\w -]+)\])?"
)
_UNDECLARED = re.compile(
    r"(?:use of undeclared identifier|unknown type name|implicit declaration of function"
    r"|call to undeclared function|use of unknown builtin) '([\w$]+)'"
)
_SPELLS_ITS_TYPES = re.compile(
    r"incompatible (result )?type|no member named|invalid operands|member reference|changes address space"
    r"|too (few|many) arguments to function call|implicit conversions between|can(no|')t convert"
    r"|illegal vector component|vector component access exceeds"
)

Locate = Callable[[str, int, int], Span | None]  # from a path, a line and a column in bytes


class ErrorKind(Enum):
    """The part of the compiler that objects."""

    SYNTAX = "Parse Issue"
    PREPROCESSOR = "Lexical or Preprocessor Issue"
    ERROR_DIRECTIVE = "User-Defined Issue"
    ASSEMBLY = "Inline Assembly Issue"
    SEMANTIC = "Semantic Issue"


class ClangNote(NamedTuple):
    """A place that clang adds to an error."""

    span: Span
    message: str

    @property
    def is_expansion(self) -> bool:
        return self.message.startswith("expanded from")


class Diagnostic(NamedTuple):
    """One error. `span` is None if it lies in none of the project's files."""

    span: Span | None
    message: str
    kind: ErrorKind
    notes: list[ClangNote]
    is_pasted: bool = False  # whether the token at fault was made by `##`

    @property
    def messages(self) -> list[str]:
        return [self.message, *(note.message for note in self.notes)]

    @property
    def is_in_macro(self) -> bool:
        return any(note.is_expansion for note in self.notes)

    @property
    def spells_its_types(self) -> bool:
        """Whether the message quotes every type that it is about."""
        return _SPELLS_ITS_TYPES.search(self.message) is not None

    @property
    def undeclared(self) -> str | None:
        """The name, if the error is that it is not declared."""
        found = _UNDECLARED.match(self.message)
        return found[1] if found else None

    @property
    def gist(self) -> str:
        """The message without the types and names that it quotes, which may differ between builds."""
        if self.kind is not ErrorKind.SEMANTIC:
            return self.message
        return self.undeclared or re.sub(r" \((aka|vector of) [^)]*\)|'[^']*'", "", self.message)


def errors_in(output: str, locate: Locate) -> list[Diagnostic]:
    kinds = {kind.value: kind for kind in ErrorKind}
    errors: list[Diagnostic] = []
    in_error = False
    for found in filter(None, map(_LINE.fullmatch, output.splitlines())):
        span = locate(found["path"], int(found["line"]), int(found["column"])) if found["path"] else None
        if found["level"] != "note":
            in_error = found["level"] != "warning" and not found["message"].startswith("too many errors")
            if in_error:
                kind = kinds.get(found["category"], ErrorKind.SEMANTIC)
                errors.append(Diagnostic(span, found["message"], kind, []))
        elif in_error and span and errors[-1].span is None and errors[-1].kind is ErrorKind.SYNTAX:
            errors[-1] = errors[-1]._replace(span=span)  # the input ended, and this bracket was still open
        elif in_error and found["path"] == "<scratch space>":
            errors[-1] = errors[-1]._replace(is_pasted=True)
        elif in_error and span:
            errors[-1].notes.append(ClangNote(span, found["message"]))
    return errors
