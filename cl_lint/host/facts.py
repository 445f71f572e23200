"""What inference finds. Each fact has the absolute `path` and the `line` that it comes from."""

import re
from enum import IntEnum
from typing import NamedTuple

from cl_lint.source.definition import Definition

LITERAL = re.compile(r'"(\d+)"')


class Form(IntEnum):
    """How the host writes a name, the surest first."""

    OPTION = 0  # -D
    TEXT = 1  # `#define` or `typedef` in a string
    KEY = 2  # `defines["NAME"]`, `define("NAME", 1)`, or an argument that a macro turns into a string
    WORD = 3  # any other word of a string


class Evidence(NamedTuple):
    """A name in the host's strings. Unless `whole`, it is built from parts. `always`: under no condition."""

    path: str
    line: int
    form: Form
    whole: bool
    always: bool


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


class Statement(NamedTuple):
    """A statement of the host's, or the part of one that has the same conditions.

    Its parts share one `serial`. `function` is 0 outside any. In `code`, each string is a `LITERAL` number.
    Unless it `appends` to its `target`, it replaces what that held.
    """

    code: str
    line: int
    serial: int
    function: int
    conditions: frozenset[int]
    target: str
    appends: bool
