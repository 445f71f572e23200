"""The handlers that open and close brackets, and with them scopes."""

from cl_lint.errors import LimitError
from cl_lint.syntax import limits
from cl_lint.syntax.parser.cursor import (
    ANY_NAME,
    ARGUMENTS,
    BLOCK,
    BRACES,
    DECLARED,
    ENUM_TAG,
    ENUMERATORS,
    EXPRESSION,
    FILE,
    IN_EXPRESSION,
    INDEX,
    INITIALIZER,
    LOOP_BODY,
    LOOP_HEAD,
    MEMBERS,
    OPENED,
    OPERAND,
    PARAMETERS,
    START,
    TAG,
    TYPED,
    Bracket,
    Cursor,
    Frame,
    Mode,
    Scope,
    Tally,
    add_name,
    scopes_besides,
)
from cl_lint.syntax.parser.lookahead import is_simple_statement, word
from cl_lint.syntax.parser.symbols import Symbols
from cl_lint.syntax.stream import Item, group_end, head, is_name


def push(cursor: Cursor, kind: Bracket, resume: Mode, mode: Mode, tally: Tally | None = None) -> None:
    """Open a bracket, to read its inside in `mode` and what follows it in `resume`."""
    outer = cursor.frame
    if outer.depth >= limits.NESTING or len(cursor.scopes) > limits.NESTING:
        raise LimitError(f"brackets nest past the limit of {limits.NESTING}")
    cursor.frame = Frame(kind, resume, cursor.scopes, tally, outer, outer.depth + 1, cursor.specifiers)
    cursor.mode, cursor.specifiers = mode, ()


def push_parameters(symbols: Symbols, cursor: Cursor, tally: Tally | None, at: int) -> None:
    if cursor.frame.kind is MEMBERS:  # a C++ method
        symbols.give_up(cursor, at)
    push(cursor, PARAMETERS, DECLARED, START, tally)
    cursor.scopes += ({},)


def distrust(cursor: Cursor) -> None:
    """Trust nothing up to the end of the open bracket."""
    if not cursor.scopes or cursor.scopes[-1] != {ANY_NAME: cursor.when}:
        cursor.scopes += ({ANY_NAME: cursor.when},)


def _pop(symbols: Symbols, cursor: Cursor, at: int, keep_scope: bool = False) -> None:
    frame = cursor.frame
    if frame.outer is None:
        symbols.give_up(cursor, at)
        return
    if not keep_scope and cursor.scopes is not frame.scopes:
        _leave_scopes(symbols, cursor, frame.scopes)
    cursor.frame, cursor.specifiers = frame.outer, frame.specifiers
    _resume(symbols, cursor, frame.resume, at)


def _leave_scopes(symbols: Symbols, cursor: Cursor, outside: tuple[Scope, ...]) -> None:
    if any(cursor.scopes[len(outside) :]) or len(cursor.scopes) != len(outside) + 1:
        symbols.settled.clear()
    cursor.scopes = outside


def _resume(symbols: Symbols, cursor: Cursor, mode: Mode, at: int) -> None:
    cursor.mode = mode
    if mode is START:
        cursor.specifiers = ()
        if cursor.frame.kind is FILE:
            cursor.scopes, cursor.start = (), symbols.site(at)
            symbols.settled.clear()


def _recover(symbols: Symbols, cursor: Cursor, at: int) -> None:
    """After brackets that do not pair, go on in the block around them."""
    while cursor.frame.kind not in BRACES and cursor.frame.outer:
        cursor.frame = cursor.frame.outer
    if cursor.frame.kind is not BLOCK or cursor.frame.outer is None:
        symbols.give_up(cursor, at)
    distrust(cursor)


def semicolon(symbols: Symbols, cursor: Cursor, items: list[Item], at: int) -> int:
    kind = cursor.frame.kind
    if kind in BRACES:
        _resume(symbols, cursor, START, at)
    elif kind is LOOP_HEAD:
        cursor.mode = EXPRESSION
    elif kind is LOOP_BODY:
        _pop(symbols, cursor, at)
    elif ANY_NAME not in (cursor.scopes or ({},))[-1]:  # the host's macro may take statements
        _recover(symbols, cursor, at)
        _resume(symbols, cursor, START, at)
    return at + 1


def parenthesis(symbols: Symbols, cursor: Cursor, items: list[Item], at: int) -> int:
    mode = cursor.mode
    if mode is DECLARED or (mode is TYPED and not _groups_declarator(items, at)):
        push_parameters(symbols, cursor, None, at)
    elif mode is TYPED and (end := group_end(items, at)) and end < len(items):
        for name in filter(is_name, map(head, items[at:end])):
            symbols.guess(cursor, name, at)
        cursor.mode = DECLARED
        return end
    else:
        push(cursor, OPERAND, mode if mode in IN_EXPRESSION else EXPRESSION, EXPRESSION)
    return at + 1


def _groups_declarator(items: list[Item], at: int) -> bool:
    """Whether a `(` groups a declarator, as in `int (*rows)[4]`."""
    return head(items[at + 1]) in "*^(" or word(items, at + 2) == ")"


def end_parenthesis(symbols: Symbols, cursor: Cursor, items: list[Item], at: int) -> int:
    frame = cursor.frame
    kind, tally = frame.kind, frame.tally
    if kind in BRACES or kind is INDEX or kind is LOOP_BODY:
        _recover(symbols, cursor, at)
        return at + 1
    if tally and kind is ARGUMENTS:
        symbols.call(cursor, tally.name, tally.count(empty=cursor.mode is OPENED), cursor.when, tally.site)
    elif tally and frame.outer and frame.outer.kind is FILE:
        symbols.sign(cursor, tally.name, tally.count(empty=cursor.mode is START), tally.site)
    _pop(symbols, cursor, at, keep_scope=kind is PARAMETERS or kind is LOOP_HEAD)
    return _loop_body(cursor, items, at + 1, frame.scopes) if kind is LOOP_HEAD else at + 1


def _loop_body(cursor: Cursor, items: list[Item], at: int, outside: tuple[Scope, ...]) -> int:
    """A loop's variables end with its body. If that end is not plain, they are left to the block around."""
    inside, cursor.scopes = cursor.scopes, outside
    has_braces = items[at] == "{" and at + 1 < len(items)
    if has_braces or is_simple_statement(items, at):
        push(cursor, BLOCK if has_braces else LOOP_BODY, START, START)
        cursor.scopes = inside
        return at + 1 if has_braces else at
    for scope in scopes_besides(inside, outside) if outside else ():
        for name, when in scope.items():
            add_name(outside[-1], name, when)
    return at


def index(symbols: Symbols, cursor: Cursor, items: list[Item], at: int) -> int:
    mode = cursor.mode
    push(cursor, INDEX, EXPRESSION if mode in (START, OPENED) else mode, EXPRESSION)
    return at + 1


def end_index(symbols: Symbols, cursor: Cursor, items: list[Item], at: int) -> int:
    if cursor.frame.kind is INDEX:
        _pop(symbols, cursor, at)
    else:
        _recover(symbols, cursor, at)
    return at + 1


def brace(symbols: Symbols, cursor: Cursor, items: list[Item], at: int) -> int:
    mode, kind = cursor.mode, cursor.frame.kind
    if mode is TAG or mode is ENUM_TAG:
        push(cursor, MEMBERS if mode is TAG else ENUMERATORS, TYPED, START)
    elif mode is INITIALIZER or (mode is EXPRESSION and word(items, at - 1) in "={,)"):
        # A list, unless it is an argument: the host's macro may take statements.
        push(cursor, BLOCK, mode, START if kind is ARGUMENTS and items[at - 1] == "," else EXPRESSION)
        cursor.scopes += ({},)
    else:
        is_headless = kind is FILE and not cursor.scopes
        if kind is FILE:
            symbols.facts.bodies[cursor.start] = symbols.site(at)
        push(cursor, BLOCK, START if kind in BRACES else mode if mode in IN_EXPRESSION else EXPRESSION, START)
        cursor.scopes += ({ANY_NAME: cursor.when} if is_headless else {},)
    return at + 1


def end_brace(symbols: Symbols, cursor: Cursor, items: list[Item], at: int) -> int:
    if cursor.frame.kind not in BRACES:
        _recover(symbols, cursor, at)
    _pop(symbols, cursor, at)
    return at + 1
