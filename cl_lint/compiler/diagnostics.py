"""Clang's errors, read from its text output."""

import re
from collections.abc import Callable
from typing import NamedTuple

from cl_lint.compiler import messages
from cl_lint.compiler.messages import LACKS_A_NAME, OF_THE_PARSER, Kind
from cl_lint.source.file import Span

# The options that give the form read here. Without the last, `#line` would change the places.
FORMAT = (
    "-fno-caret-diagnostics",
    "-fno-color-diagnostics",
    "-fno-spell-checking",
    "-fdiagnostics-show-category=name",
    "-fno-diagnostics-show-option",
    "-fshow-overloads=best",
    "-fmacro-backtrace-limit=0",
    "-Xclang",
    "-fno-diagnostics-use-presumed-location",
)

_LINE = re.compile(
    r"(?:(?P<path>.+?):(?P<line>\d{1,9}):(?P<column>\d{1,9}): |[^:]+: )?"
    r"(?P<level>error|fatal error|note|warning): (?P<message>.*?)(?: \[(?P<category>[A-Z][\w -]+)\])?"
)

_OVERLOADS = 4  # clang lists more only for the first such error of a process

Locate = Callable[[str, int, int], Span | None]  # from a path, a line and a column in bytes


class Diagnostic(NamedTuple):
    """One error. `span` is None if it lies in none of the project's files.

    `name` is the name that is not declared, or the function that has no overload. `expansions` are the
    places in macros' bodies that lead to the error, and `notes` all places that clang adds.
    """

    span: Span | None
    message: str
    kind: Kind
    name: str
    notes: list[tuple[Span, str]]
    overloads: tuple[str, ...] = ()  # why the best candidates do not fit
    is_real: bool = False  # whether the device's own compiler gives it

    @property
    def is_miscounted(self) -> bool:
        """Whether even the best overload takes another number of arguments."""
        return bool(self.overloads) and messages.is_other_count(self.overloads[0])

    @property
    def expansions(self) -> list[Span]:
        return [span for span, note in self.notes if messages.is_expansion(note)]

    @property
    def undeclared(self) -> str:
        return self.name if self.kind in LACKS_A_NAME else ""

    @property
    def is_syntax(self) -> bool:
        return self.kind in OF_THE_PARSER

    @property
    def types(self) -> list[tuple[str, str]]:
        return messages.quoted_types(" ".join([self.message, *(note for _, note in self.notes)]))

    @property
    def gist(self) -> str:
        """What stays the same where builds differ in their types."""
        return self.message if self.is_syntax else self.undeclared or messages.without_quotes(self.message)


def errors_in(output: str, locate: Locate, most: int) -> list[Diagnostic]:
    errors: list[Diagnostic] = []
    in_error = False
    for found in filter(None, map(_LINE.fullmatch, output.splitlines())):
        message, is_note = found["message"], found["level"] == "note"
        if not is_note:
            in_error = found["level"] != "warning" and not messages.is_error_limit(message)
        if not in_error:
            continue
        if is_note and messages.is_candidate(message):
            errors[-1] = errors[-1]._replace(overloads=(*errors[-1].overloads, message)[:_OVERLOADS])
            continue
        span = locate(found["path"], int(found["line"]), int(found["column"])) if found["path"] else None
        if not is_note:
            if len(errors) == most:
                break
            errors.append(Diagnostic(span, message, *messages.classify(message, found["category"]), []))
        elif span and errors[-1].span is None and errors[-1].is_syntax:
            errors[-1] = errors[-1]._replace(span=span)  # the input ended, and this bracket was still open
        elif span:
            errors[-1].notes.append((span, message))
    return errors
