"""Host code in one small language, whichever it was written in. It is plain data, made from a file's bytes.

Operators are calls, and each statement is an expression:

    if (wide) options += " -DWIDE";     IfStmt([(Name("wide"), CallExpr("append", …))])
"""

from __future__ import annotations

import re
from enum import Enum
from typing import NamedTuple

# The calls that stand for syntax. The others are "+", "%", "!", "&&", "||", "==", "<" and ">".
LIST, PAIR, INDEX, OPAQUE, ARITHMETIC = "[,]", ":", "[]", "?", "*"

ESCAPE = re.compile(r"\\(\r?\n|x[0-9a-fA-F]{2}|[0-7]{1,3}|.)")
_ESCAPED = {"n": "\n", "\n": "", "\r\n": "", '"': '"', "'": "'", "\\": "\\"}


class Text(NamedTuple):
    """A string literal, or a run of adjacent ones, and the offsets of its bytes with their quotes."""

    text: str
    start: int
    end: int


class Number(NamedTuple):
    """A number as it is written. False is 0, and true is 1."""

    text: str


class Name(NamedTuple):
    """A variable, with any `.` or `::` that leads to it."""

    name: str


class CallExpr(NamedTuple):
    """A call of a function, a method or an operator. A keyword argument is a `PAIR`."""

    name: str
    arguments: tuple[Node, ...] = ()
    receiver: Node | None = None


class Assign(NamedTuple):
    """An assignment. A variable that `may_change` unseen, as through a pointer, keeps no number."""

    name: str
    value: Node
    declares: bool = False
    may_change: bool = False


class BlockStmt(NamedTuple):
    """Statements in order. Its value is the last one's."""

    body: tuple[Node, ...]
    is_scope: bool = False


class IfStmt(NamedTuple):
    """Tests with their bodies. The first whose test holds is run, and the last test is `TRUE`."""

    arms: tuple[tuple[Node, Node], ...]


class Loop(NamedTuple):
    """A body that is run with `names` set to each of the `items`."""

    names: tuple[str, ...]
    items: Node
    body: Node


class Jump(Enum):
    RETURN = "return"
    BREAK = "break"
    CONTINUE = "continue"
    THROW = "throw"


class JumpStmt(NamedTuple):
    """A statement that the next one does not follow."""

    jump: Jump
    value: Node


class FunctionDef(NamedTuple):
    """A function, a lambda or the body of a class. The caller sees what it does to its `outputs`.

    The parameter `**` takes the other keyword arguments. `error` is the offset of a part that did not parse.
    """

    name: str
    parameters: tuple[str, ...]
    outputs: frozenset[str]
    body: Node
    error: int | None = None


Node = Text | Number | Name | CallExpr | Assign | BlockStmt | IfStmt | Loop | JumpStmt | FunctionDef
UNKNOWN, NOTHING, TRUE, FALSE = CallExpr(OPAQUE), BlockStmt(()), Number("1"), Number("0")
UNSET = Name("<unset>")  # a variable that is only declared: it is empty, unless a call has filled it


class Code(NamedTuple):
    """A file's statements, its `strings` in any order, and the offset of each part that did not parse."""

    body: Node
    strings: list[Text]
    errors: list[int]


def either(test: Node, then: Node, otherwise: Node = NOTHING) -> IfStmt:
    return IfStmt(((test, then), (TRUE, otherwise)))


def operation(operator: str, operands: tuple[Node, ...]) -> CallExpr:
    """The call for an operator of C's."""
    if opposite := {"!=": "==", ">=": "<", "<=": ">"}.get(operator):
        return CallExpr("!", (CallExpr(opposite, operands),))
    return CallExpr(operator if operator in ("+", "!", "&&", "||", "==", "<", ">") else ARITHMETIC, operands)


def unescaped(text: str) -> str:
    """The content of a literal. Other control characters than the line end become blanks."""
    return ESCAPE.sub(lambda escape: _ESCAPED.get(escape[1], " "), text)
