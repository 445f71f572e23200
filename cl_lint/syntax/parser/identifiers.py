"""The handler for names that are no keywords: it tells declarations from uses and calls."""

from cl_lint.devices.builtins import QUALIFIERS, TYPES
from cl_lint.syntax.facts import NameKind
from cl_lint.syntax.parser import brackets
from cl_lint.syntax.parser.cursor import (
    ANY_NAME,
    ARGUMENTS,
    BLOCK,
    DECLARED,
    ENUM_TAG,
    ENUMERATORS,
    EXPRESSION,
    FILE,
    LOOP_BODY,
    LOOP_HEAD,
    OPENED,
    PARAMETERS,
    START,
    TAG,
    TYPED,
    Cursor,
    Mode,
    Tally,
)
from cl_lint.syntax.parser.lookahead import (
    ANNOTATIONS,
    KEYWORDS,
    holds_statements,
    is_identifier,
    is_last_specifier,
    opens_pointer_declarator,
    role_in_expression,
    word,
)
from cl_lint.syntax.parser.symbols import Symbols
from cl_lint.syntax.stream import (
    END,
    Item,
    group_end,
    head,
    is_name,
    looks_like_macro,
    split_at_commas,
)


def identifier(symbols: Symbols, cursor: Cursor, items: list[Item], at: int) -> int:
    mode, name, after = cursor.mode, head(items[at]), head(items[at + 1])
    if mode is TYPED or mode is DECLARED:
        return _declarator(symbols, cursor, items, at, name, after)
    if mode is START:
        return _first_name(symbols, cursor, items, at, name, after)
    if mode is TAG or mode is ENUM_TAG:
        cursor.mode = mode if after in ("{", ":", END) else TYPED
        cursor.specifiers += (name,)
        if after == "{":
            symbols.tag(cursor, name, at)
        return at + 1
    if mode is OPENED:
        cursor.mode = EXPRESSION
    if after == "(":
        return _call(symbols, cursor, items, at, cursor.mode)
    operand(symbols, cursor, items, at, name)
    return at + 1


def operand(symbols: Symbols, cursor: Cursor, items: list[Item], at: int, name: str) -> None:
    """Read a name in an expression that is not called."""
    if not symbols.is_resolved(cursor, name):
        role = role_in_expression(items, at)
        if role:
            symbols.use(cursor, name, role, at)
        else:
            symbols.guess(cursor, name, at)
            symbols.hint(cursor, name, NameKind.FILLER)
    symbols.settled.add(name)


def start_statement(symbols: Symbols, cursor: Cursor, at: int) -> None:
    if cursor.frame.kind is FILE:  # a fragment of a function, or a brace has gone astray
        symbols.give_up(cursor, at)
    cursor.mode = EXPRESSION


def _first_name(symbols: Symbols, cursor: Cursor, items: list[Item], at: int, name: str, after: str) -> int:
    kind = cursor.frame.kind
    if kind is ENUMERATORS or (kind is FILE and after in (";", ",")) or (after == "=" and cursor.specifiers):
        cursor.mode = TYPED
        return _declarator(symbols, cursor, items, at, name, after)
    if kind is FILE and name.lower() == "error" and (after == ":" or is_name(after)):
        symbols.facts.exempt.append(cursor.when)  # a line that some write for `#error`
    if after == ":" and kind in (BLOCK, LOOP_BODY):
        return at + 2 if at + 2 < len(items) else at + 1  # a label
    if after == "(":
        return _first_call(symbols, cursor, items, at, name)
    if after == "*" or is_identifier(after) or (after in QUALIFIERS and is_last_specifier(items, at)):
        is_statement = kind is BLOCK and not symbols.is_resolved(cursor, name) and symbols.stands_alone(name)
        is_type = not is_statement and is_last_specifier(items, at)
        symbols.resolve(cursor, name, NameKind.TYPE if is_type else NameKind.FILLER, at)
        if is_statement:
            symbols.doubt(cursor, name, at)
        else:
            cursor.mode = TYPED
            cursor.specifiers += (name,)
    elif after in ("&", "<") and word(items, at + 2) not in "&<=":  # C++: a reference, or a template's type
        symbols.declare(cursor, ANY_NAME, cursor.when, at)
        cursor.mode = EXPRESSION
    elif kind is PARAMETERS and after in (",", ")") and not looks_like_macro(name):
        symbols.doubt(cursor, name, at)  # a type, which may be `void`, or a parameter in the old style
        cursor.mode = TYPED
    elif is_name(after) or after in ("{", ";", "}") or kind is PARAMETERS:
        # On its own, it can only be a macro: a qualifier, or whole statements or parameters.
        if not symbols.resolve(cursor, name, NameKind.FILLER, at):
            symbols.doubt(cursor, name, at)
        if is_name(after):
            cursor.specifiers += (name,)
        if after is END or not is_name(after):
            cursor.mode = TYPED if kind is PARAMETERS else START
    else:
        start_statement(symbols, cursor, at)
        if name not in symbols.settled:
            symbols.resolve(cursor, name, NameKind.VALUE, at)
            symbols.settled.add(name)
    return at + 1


def _first_call(symbols: Symbols, cursor: Cursor, items: list[Item], at: int, name: str) -> int:
    """`f(...)` at the start: a call, `T (*p)[4]`, or one of the host's macros."""
    if opens_pointer_declarator(items, at + 1) or symbols.is_typedef(name):
        cursor.mode = TYPED
        cursor.specifiers += (name,)
        symbols.hint(cursor, name, NameKind.TYPE)
        return at + 1
    end = group_end(items, at + 1)
    after = word(items, end) if end else ";"
    if after == ":":  # a C++ constructor
        symbols.give_up(cursor, at)
    in_code = cursor.frame.kind in (BLOCK, LOOP_HEAD, LOOP_BODY)
    if in_code and not (looks_like_macro(name) or is_name(after) or after in ("{", "=")):
        return _call(symbols, cursor, items, at, EXPRESSION)
    is_type = after in ("*", "(") or is_identifier(after)
    resume = TYPED if is_type else START if is_name(after) or after in "{;" else EXPRESSION
    if not in_code and end:
        symbols.resolve(cursor, name, NameKind.FUNCTION, at)
        symbols.doubt(cursor, name, at)
        for argument in filter(is_name, map(head, items[at + 2 : end])):
            symbols.guess(cursor, argument, at)
        if is_type:
            cursor.specifiers += (name, *filter(is_name, map(head, items[at + 2 : end])))
        cursor.mode = DECLARED if after == "(" else resume
        return end
    if not symbols.resolve(cursor, name, NameKind.FUNCTION, at):
        # It may declare what it is given, as `FOR_EACH(i, n)` does.
        for alone in split_at_commas(items[at + 2 : (end or 1) - 1]):
            if len(alone) == 1 and is_identifier(head(alone[0])):
                symbols.guess(cursor, head(alone[0]), at)
        if is_type:
            cursor.specifiers += (name, *filter(is_name, map(head, items[at + 2 : end])))
        else:
            symbols.doubt(cursor, name, at)
    return _call(symbols, cursor, items, at, resume, is_macro=True)


def _call(
    symbols: Symbols, cursor: Cursor, items: list[Item], at: int, resume: Mode, is_macro: bool = False
) -> int:
    name = head(items[at])
    resolved = symbols.resolve(cursor, name, NameKind.FUNCTION, at)
    if not isinstance(items[at + 1], str) or at + 2 == len(items):
        cursor.mode = resume
        return at + 1
    is_block = resolved and any(name in scope for scope in cursor.scopes)
    brackets.push(
        cursor, ARGUMENTS, resume, OPENED, None if is_block else Tally(name, cursor.when, symbols.site(at))
    )
    if not resolved and (is_macro or may_drop_arguments(name)):
        brackets.distrust(cursor)
    return at + 2


def may_drop_arguments(name: str) -> bool:
    """Whether a called name may be a macro, which can also take an argument as a type or a member."""
    return looks_like_macro(name) or name.startswith(("__builtin", "offsetof"))


def _declarator(symbols: Symbols, cursor: Cursor, items: list[Item], at: int, name: str, after: str) -> int:
    if after == "(" and opens_pointer_declarator(items, at + 1):
        cursor.mode = TYPED  # what was taken for the type is the host's qualifier
        cursor.specifiers += (name,)
        return at + 1
    if after == "(" and looks_like_macro(name) and holds_statements(items, at + 1):
        return _first_call(symbols, cursor, items, at, name)
    if (
        cursor.frame.kind is BLOCK
        and after in KEYWORDS
        and after not in ANNOTATIONS
        and looks_like_macro(name)
    ):
        cursor.mode = START  # whole statements, after a macro that was taken for a type
        symbols.hint(cursor, name, NameKind.FILLER)
        symbols.doubt(cursor, name, at)
        return at + 1
    if cursor.mode is DECLARED or after == "*" or (is_identifier(after) and not looks_like_macro(after)):
        # More names in a row than a type and a declarator: one of them is the host's macro.
        symbols.doubt(cursor, name, at)
        symbols.guess(cursor, name, at)
        is_type = cursor.mode is TYPED and not _has_type(symbols, cursor) and is_last_specifier(items, at)
        symbols.hint(cursor, name, NameKind.TYPE if is_type else NameKind.FILLER)
        if cursor.mode is TYPED:
            cursor.specifiers += (name,)
            return at + 1
    elif is_identifier(after) and not _has_type(symbols, cursor):
        symbols.guess(cursor, name, at)  # `REAL x ALIGNED`, or `INLINE word FIRST`
    else:
        symbols.declare(cursor, name, cursor.when, at)
    cursor.mode = DECLARED
    if items[at + 1] != "(" or at + 2 == len(items):
        return at + 1
    brackets.push_parameters(symbols, cursor, Tally(name, cursor.when, symbols.site(at)), at)
    return at + 2


def _has_type(symbols: Symbols, cursor: Cursor) -> bool:
    plain = (word for word in cursor.specifiers if not looks_like_macro(word))
    return any(word in TYPES or symbols.is_resolved(cursor, word) for word in plain)
