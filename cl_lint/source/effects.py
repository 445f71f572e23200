"""What `#undef` and the pragmas that touch macros or includes mean. Both preprocessors read them here."""

import re
from enum import Enum
from typing import NamedTuple

from cl_lint.source import tokens
from cl_lint.source.file import Directive

_MACRO_STACK = re.compile(rf'(push_macro|pop_macro)\s*\(\s*"({tokens.NAME})"\s*\)')
# A plain string matches too, so that a `_Pragma` inside one is passed over.
PRAGMA_OPERATOR = re.compile(rf"{tokens.STRING}|\b_Pragma\s*\(\s*L?({tokens.STRING})\s*\)")


class Action(Enum):
    """What a directive does."""

    UNDEFINE = "undef"
    PUSH = "push_macro"  # save the macro's definition, or that it has none
    POP = "pop_macro"  # restore what was saved last; with nothing saved, do nothing
    ONCE = "once"  # from here on, skip each #include of this file


class Effect(NamedTuple):
    """An action, and the macro that it is on."""

    action: Action
    macro: str = ""


def of_directive(directive: Directive) -> Effect | None:
    if directive.name == "undef":
        return Effect(Action.UNDEFINE, directive.macro) if directive.macro else None
    return of_pragma(directive.text) if directive.name == "pragma" else None


def of_pragma(text: str) -> Effect | None:
    """Like compilers, this ignores tokens after the pragma's end."""
    if stack := _MACRO_STACK.match(text):
        return Effect(Action(stack[1]), stack[2])
    return Effect(Action.ONCE) if tokens.split(text[:5])[:1] == ["once"] else None


def of_operators(text: str) -> list[Effect]:
    """The effects of the `_Pragma`s in expanded code."""
    pragmas = (destringized(found[1]) for found in PRAGMA_OPERATOR.finditer(text) if found[1])
    return [effect for effect in map(of_pragma, pragmas) if effect]


def destringized(literal: str) -> str:
    """The pragma in the operand of `_Pragma` (C99 6.10.9)."""
    return re.sub(r'\\([\\"])', r"\1", literal[1:-1]).strip()
