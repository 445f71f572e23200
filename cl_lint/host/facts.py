"""What inference finds. Each fact has the absolute `path` and the `line` that it comes from."""

import re
from enum import IntEnum
from typing import NamedTuple

from cl_lint.source.definition import Definition

SAYS_SOURCE = re.compile(r"(?i)source|src|_(?:open)?cl\b|_code\b|_h(?:pp)?\b")
SAYS_OPTIONS = re.compile(r"(?i)opt|flag|defin|param|extra|args")
BUILD_CALL = re.compile(rb"uild(?:_?[pP]rogram\w*)?\s*\(")


class Form(IntEnum):
    """How the host writes a name, the surest first."""

    OPTION = 0  # -D
    TEXT = 1  # `#define` or `typedef` in a string
    KEY = 2  # `defines["NAME"]`, `define("NAME", 1)`, or an argument that a macro turns into a string
    UNPARSED = 3  # what looks like one of those, in text that is not parsed
    WORD = 4  # any other word of a string, or of such text


class Evidence(NamedTuple):
    """A name in the host's strings. Unless `whole`, it is built from parts."""

    path: str
    line: int
    form: Form
    whole: bool


class OptionGroup(NamedTuple):
    """Options that the host passes together, maybe with others. In `macros`, None is an unknown value.

    It is `tied` if it is surely for this program, and `always` if its function builds nothing without it.
    """

    macros: dict[str, Definition | None]
    flags: tuple[str, ...]
    path: str
    line: int
    tied: bool
    always: bool


class Program(NamedTuple):
    """The `files` that the host joins, in order. `gaps` are the indexes of those that follow its own text."""

    files: tuple[str, ...]
    gaps: tuple[int, ...]
    path: str
    line: int


class Inferred(NamedTuple):
    """One value for the setting `key`."""

    key: str
    value: str
    path: str
    line: int
