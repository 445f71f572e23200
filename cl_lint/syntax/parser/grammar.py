"""The automaton: its loop, its table of handlers, and the handlers for keywords and punctuation.

Each handler reads the token at `at`, and gives the index of the next one to read.
"""

from collections.abc import Callable

from cl_lint.devices.builtins import QUALIFIERS, TYPES, is_builtin
from cl_lint.syntax.facts import Count, NameKind
from cl_lint.syntax.parser import brackets, identifiers, lookahead
from cl_lint.syntax.parser.cursor import (
    ANY_NAME,
    BLOCK,
    BRACES,
    CASE,
    CONDITION,
    DECLARED,
    ENUM_TAG,
    ENUMERATORS,
    EXPRESSION,
    FILE,
    IN_EXPRESSION,
    INITIALIZER,
    LOOP_HEAD,
    MEMBERS,
    OPENED,
    OPERAND,
    PARAMETERS,
    START,
    TAG,
    TYPED,
    Cursor,
)
from cl_lint.syntax.parser.symbols import Symbols
from cl_lint.syntax.stream import END, Fork, Item, group_end, head, is_name, looks_like_macro

_INERT = frozenset([*"+-*/%<>=!&|~?0123456789", "*=", *lookahead.OPERATOR_WORDS])
_INERT_IN_BRACKETS = frozenset([",", ":", *TYPES, *QUALIFIERS])
_BEFORE_BLOCK = ("=", ",", "(", "return")  # where `^` is no operator
_PASSED_DEPTH = 8  # deeper brackets go to the handlers, which keeps the work linear
_CPP_KEYWORDS = ("template", "namespace", "class", "using", "operator")


def read(symbols: Symbols, cursor: Cursor, items: list[Item], stop: int) -> None:
    """Move the cursor up to `stop`, or to a fork. `items` ends in one more token, to look ahead at."""
    at = cursor.at
    while at < stop:
        if cursor.mode in IN_EXPRESSION and (at := _pass_operands(symbols, cursor, items, at, stop)) >= stop:
            break
        token = items[at]
        if isinstance(token, str):
            handler = _HANDLERS.get(token) or (identifiers.identifier if is_name(token) else _operator)
            at = handler(symbols, cursor, items, at)
        elif isinstance(token, Fork):
            break
        else:
            macro, given = token
            symbols.call(cursor, macro.name, Count(given), cursor.when, symbols.site(at), macro)
            at += 1
    cursor.at = at


def _pass_operands(symbols: Symbols, cursor: Cursor, items: list[Item], at: int, stop: int) -> int:
    """The fast way through an expression, as far as it leaves the cursor's state alone."""
    settled = symbols.settled
    passed, depth = at, 0
    while at < stop:
        token = items[at]
        if token in _INERT or token in settled:
            pass
        elif token == "(" or token == "[":
            depth += 1
            if depth > _PASSED_DEPTH:
                break
        elif depth and (token == ")" or token == "]"):
            depth -= 1
        elif depth and token in _INERT_IN_BRACKETS:
            pass
        elif token == "." or token == "->":
            at += at + 1 < stop and is_name(head(items[at + 1]))
        elif token == "^" and items[at - 1] not in _BEFORE_BLOCK:
            pass
        elif token in _HANDLERS or not isinstance(token, str):
            break
        elif not is_name(token):
            settled.add(token)
        elif head(items[at + 1]) != "(":
            identifiers.operand(symbols, cursor, items, at, token)
        elif not is_builtin(token) or identifiers.may_drop_arguments(token):
            break
        at += 1
        if not depth:
            passed = at
    return passed


def _type(symbols: Symbols, cursor: Cursor, items: list[Item], at: int) -> int:
    mode, kind = cursor.mode, cursor.frame.kind
    if mode is OPENED:
        cursor.mode = EXPRESSION
    elif mode is ENUM_TAG or (kind is PARAMETERS and items[at] == "void" and items[at + 1] in (")", END)):
        pass
    elif mode not in IN_EXPRESSION or (mode is EXPRESSION and kind in BRACES):
        cursor.mode = TYPED
        cursor.specifiers += (head(items[at]),)
    return at + 1


def _typeof(symbols: Symbols, cursor: Cursor, items: list[Item], at: int) -> int:
    _type(symbols, cursor, items, at)
    return _annotation(symbols, cursor, items, at)


def _tag(symbols: Symbols, cursor: Cursor, items: list[Item], at: int) -> int:
    if cursor.mode not in IN_EXPRESSION and cursor.mode is not OPENED:
        cursor.mode = ENUM_TAG if items[at] == "enum" else TAG
        return at + 1
    end = _member(symbols, cursor, items, at)
    if items[end] != "{" or end + 1 == len(items):
        return end
    brackets.push(cursor, ENUMERATORS if items[at] == "enum" else MEMBERS, cursor.mode, START)
    return end + 1


def _caret(symbols: Symbols, cursor: Cursor, items: list[Item], at: int) -> int:
    """An operator, or the head of a block, whose names are its parameters and their types."""
    _operator(symbols, cursor, items, at)
    ahead = range(at, len(items) - 1) if items[at - 1] in _BEFORE_BLOCK else ()
    body = next((end for end in ahead if items[end] in ("{", ";", "^") and end > at), at)
    if items[body] != "{":
        return at + 1
    brackets.push(cursor, BLOCK, cursor.mode, START)
    cursor.scopes += (dict.fromkeys(map(head, items[at:body]), cursor.when),)
    return body + 1


def _qualifier(symbols: Symbols, cursor: Cursor, items: list[Item], at: int) -> int:
    if items[at] == "extern" and head(items[at + 1])[0] == '"' and at + 2 < len(items):
        if items[at + 2] == "{":
            symbols.give_up(cursor, at)
        return at + 2
    if cursor.mode is START or cursor.mode is TYPED:
        cursor.specifiers += (head(items[at]),)
    return at + 1


def _annotation(symbols: Symbols, cursor: Cursor, items: list[Item], at: int) -> int:
    end = group_end(items, at + 1)
    for name in filter(str.isupper, map(head, items[at + 2 : end or at])):
        symbols.hint(cursor, name, NameKind.TYPE if "vec_type_hint" in items[at:end] else NameKind.VALUE)
    if end is None and items[at + 1] == "(":
        brackets.push(cursor, OPERAND, cursor.mode, EXPRESSION)
        brackets.distrust(cursor)
        return min(at + 2, len(items) - 1)
    return min(end or at + 1, len(items) - 1)


def _control(symbols: Symbols, cursor: Cursor, items: list[Item], at: int) -> int:
    identifiers.start_statement(symbols, cursor, at)
    if items[at + 1] != "(" or at + 2 == len(items):
        cursor.mode = START
        return at + 1
    if items[at] == "for":
        brackets.push(cursor, LOOP_HEAD, START, START)
        cursor.scopes += ({},)
    else:
        brackets.push(cursor, CONDITION, START, EXPRESSION)
    return at + 2


def _statement(symbols: Symbols, cursor: Cursor, items: list[Item], at: int) -> int:
    identifiers.start_statement(symbols, cursor, at)
    if items[at] in ("else", "do"):
        cursor.mode = START
    elif items[at] in ("case", "default"):
        cursor.mode = CASE
        symbols.facts.labels[lookahead.word(items, at + 2 if items[at + 1] == "(" else at + 1)] = None
    return at + 1


def _cpp_keyword(symbols: Symbols, cursor: Cursor, items: list[Item], at: int) -> int:
    if cursor.frame.kind is not FILE:
        return identifiers.identifier(symbols, cursor, items, at)
    symbols.give_up(cursor, at)
    return at + 1


def _two_colons(symbols: Symbols, cursor: Cursor, items: list[Item], at: int) -> int:
    if is_name(head(items[at + 1])):  # C++, and not an asm statement with no outputs
        symbols.give_up(cursor, at)
    return at + 1


def _member(symbols: Symbols, cursor: Cursor, items: list[Item], at: int) -> int:
    """`.`, `->` and `goto`: the name that follows is in no scope."""
    _operator(symbols, cursor, items, at)
    return at + (2 if is_name(head(items[at + 1])) and at + 2 < len(items) else 1)


def _operator(symbols: Symbols, cursor: Cursor, items: list[Item], at: int) -> int:
    if cursor.mode is START or cursor.mode is OPENED:
        if cursor.frame.kind is FILE and head(items[at]).isdigit():  # as some write for `#error`
            symbols.facts.exempt.append(cursor.when)
        cursor.mode = EXPRESSION
    return at + 1


def _assign(symbols: Symbols, cursor: Cursor, items: list[Item], at: int) -> int:
    if cursor.mode is not DECLARED and cursor.mode is not TYPED:
        return _operator(symbols, cursor, items, at)
    if cursor.frame.kind is PARAMETERS:  # a default argument of C++
        symbols.declare(cursor, ANY_NAME, cursor.when, at)
    cursor.mode = INITIALIZER
    return at + 1


def _colon(symbols: Symbols, cursor: Cursor, items: list[Item], at: int) -> int:
    if cursor.mode is CASE:
        cursor.mode = START
    elif cursor.mode is DECLARED or cursor.mode is TYPED:  # a bit field
        cursor.mode = INITIALIZER
    return at + 1


def _ellipsis(symbols: Symbols, cursor: Cursor, items: list[Item], at: int) -> int:
    if cursor.frame.kind is PARAMETERS:
        symbols.doubt(cursor, "...", at)
    return at + 1


def _comma(symbols: Symbols, cursor: Cursor, items: list[Item], at: int) -> int:
    frame = cursor.frame
    if frame.tally:
        frame.tally.add(cursor.when)
    if frame.kind is PARAMETERS or frame.kind is ENUMERATORS:
        cursor.mode, cursor.specifiers = START, ()
    elif cursor.mode is DECLARED or cursor.mode is INITIALIZER:
        cursor.mode = TYPED
    elif cursor.mode is OPENED:
        cursor.mode = EXPRESSION
    return at + 1


_HANDLERS: dict[Item, Callable[[Symbols, Cursor, list[Item], int], int]] = {
    **dict.fromkeys(TYPES, _type),
    **dict.fromkeys(QUALIFIERS, _qualifier),
    **dict.fromkeys(lookahead.ANNOTATIONS, _annotation),
    **dict.fromkeys(lookahead.CONTROLS, _control),
    **dict.fromkeys(lookahead.OPERATOR_WORDS, _operator),
    **dict.fromkeys(lookahead.STATEMENTS, _statement),
    **dict.fromkeys(lookahead.TAGS, _tag),
    **dict.fromkeys(lookahead.TYPEOFS, _typeof),
    **dict.fromkeys(_CPP_KEYWORDS, _cpp_keyword),
    **dict.fromkeys((".", "->", "goto"), _member),
    "::": _two_colons,
    "^": _caret,
    "=": _assign,
    ":": _colon,
    "...": _ellipsis,
    ",": _comma,
    ";": brackets.semicolon,
    "(": brackets.parenthesis,
    ")": brackets.end_parenthesis,
    "[": brackets.index,
    "]": brackets.end_index,
    "{": brackets.brace,
    "}": brackets.end_brace,
}


def like(token: str) -> str:
    """One token for all that the grammar does not tell apart when it looks ahead."""
    if token in TYPES or token in QUALIFIERS:
        return "int"
    if token is END or token == "*" or (token in _HANDLERS and token != "^"):
        return token
    if not is_name(token):
        return "+"
    return "NAME" if looks_like_macro(token) else "name"
