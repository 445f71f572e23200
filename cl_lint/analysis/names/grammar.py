"""A fuzzy parser for C's declarations and scopes: a pushdown automaton that needs no types.

A name that starts a statement is a type if a name or `*` follows it, so `real x = y;` declares `x` and
uses `y`, whatever `real` is. Any doubt is settled towards "declared": that can hide a fault, but cannot
make one up. Each handler reads the token at `at`, and gives the index of the next one to read.
"""

from collections.abc import Callable

from cl_lint.analysis.names import limits
from cl_lint.analysis.names.builtins import QUALIFIERS, TYPES
from cl_lint.analysis.names.cursor import ANY_NAME, Bracket, Cursor, Frame, Mode, Scope, Tally, add_name
from cl_lint.analysis.names.facts import Count, Role
from cl_lint.analysis.names.stream import END, Fork, Item, group_end, head, is_name, looks_like_macro
from cl_lint.analysis.names.symbols import Symbols
from cl_lint.errors import LimitError

_Items = list[Item]
# Members are slow to reach through their enum, and these are needed at every token.
_START, _TYPED, _DECLARED, _EXPRESSION = Mode.START, Mode.TYPED, Mode.DECLARED, Mode.EXPRESSION
_OPENED, _INITIALIZER = Mode.OPENED, Mode.INITIALIZER
_FILE, _BLOCK, _PARAMETERS, _LOOP_HEAD = Bracket.FILE, Bracket.BLOCK, Bracket.PARAMETERS, Bracket.LOOP_HEAD
_ARGUMENTS, _OPERAND, _INDEX = Bracket.ARGUMENTS, Bracket.OPERAND, Bracket.INDEX
_IN_EXPRESSION = (_EXPRESSION, Mode.INITIALIZER, Mode.CASE)
_OPERATORS = frozenset("+-*/%<>=!&|^~?012")
_IN_TAG = (Mode.TAG, Mode.ENUM_TAG)
_BRACES = (Bracket.FILE, Bracket.BLOCK, Bracket.MEMBERS, Bracket.ENUMERATORS)
_SPECIFIERS = TYPES | QUALIFIERS | {"struct", "union", "enum"}
_ANNOTATIONS = ("__attribute__", "__attribute", "__declspec", "_Pragma", "_Alignas", "__launch_bounds__")
# C++, and the bare `error ...` line that some write for `#error`.
_NOT_C = ("::", "template", "namespace", "error")
_TAKE_TYPES = ("sizeof", "vec_step", "_Alignof", "__alignof__", "alignof")


class Grammar:
    """The transitions of the automaton. They tell `symbols` what is declared, used and called."""

    def __init__(self, symbols: Symbols) -> None:
        self.symbols = symbols
        # Tokens that mean nothing more in an expression, until a scope closes.
        self._settled: set[Item] = set()

    def read(self, cursor: Cursor, items: _Items, stop: int) -> None:
        """Move the cursor up to `stop`, or to a fork. `items` ends in one more token, to look ahead at."""
        settled = self._settled
        settled.clear()
        at = cursor.at
        while at < stop:
            token = items[at]
            if (token in _OPERATORS or token in settled) and cursor.mode in _IN_EXPRESSION:
                at += 1
            elif isinstance(token, str):
                handler = _HANDLERS.get(token) or (Grammar._name if is_name(token) else Grammar._operator)
                at = handler(self, cursor, items, at)
            elif isinstance(token, Fork):
                break
            else:
                site = self.symbols.site(at)
                self.symbols.call(
                    cursor, token.macro.name, Count(token.given), cursor.when, site, token.macro
                )
                at += 1
        cursor.at = at

    # Names

    def _name(self, cursor: Cursor, items: _Items, at: int) -> int:
        mode = cursor.mode
        if mode is _START:
            return self._first_name(cursor, items, at)
        if mode is _TYPED or mode is _DECLARED:
            return self._declarator(cursor, items, at)
        name, after = head(items[at]), head(items[at + 1])
        if mode in _IN_TAG:
            cursor.mode = mode if after in ("{", ":", END) else _TYPED
            return at + 1
        if mode is _OPENED:
            cursor.mode = _EXPRESSION
        if after == "(":
            return self._call(cursor, items, at, cursor.mode)
        if not self.symbols.is_resolved(cursor, name):
            if after == "]" and _word(items, at + 2)[0] == '"':  # an asm operand's label, as in [x] "r"(y)
                return at + 1
            self.symbols.use(cursor, name, _role(cursor, items, at), at)
        self._settled.add(name)
        return at + 1

    def _use(self, cursor: Cursor, items: _Items, at: int, role: Role) -> bool:
        """Whether the name is plainly resolved."""
        name = head(items[at])
        resolved = self.symbols.is_resolved(cursor, name)
        if not resolved:
            self.symbols.use(cursor, name, role, at)
        return resolved

    def _first_name(self, cursor: Cursor, items: _Items, at: int) -> int:
        after, kind = head(items[at + 1]), cursor.frame.kind
        if kind is Bracket.ENUMERATORS or (kind is _FILE and after in (";", ",")):
            cursor.mode = _TYPED
            return self._declarator(cursor, items, at)
        if after == ":" and kind is _BLOCK:
            return at + 2  # a label
        if after == "(":
            return self._first_call(cursor, items, at)
        if after == "*" or _is_plain_name(after):
            self._use(cursor, items, at, Role.TYPE)
            cursor.mode = _TYPED
        elif is_name(after) or after in ("{", ";", "}") or kind is _PARAMETERS:
            # On its own, it can only be a macro: a qualifier, or whole statements or parameters.
            if not self._use(cursor, items, at, Role.TYPE):
                self.symbols.doubt(cursor, at)
            if after is END or not is_name(after):
                cursor.mode = _TYPED if kind is _PARAMETERS else _START
        else:
            self._statement(cursor, at)
            self._use(cursor, items, at, Role.VALUE)
        return at + 1

    def _first_call(self, cursor: Cursor, items: _Items, at: int) -> int:
        """`f(...)` at the start: a call, `T (*p)[4]`, or one of the host's macros."""
        name, end = head(items[at]), group_end(items, at + 1)
        after = _word(items, end) if end else ";"
        if items[at + 2] == "*" and after in ("[", "(", "="):
            cursor.mode = _TYPED
            return at + 1
        in_code = cursor.frame.kind in (_BLOCK, _LOOP_HEAD)
        if in_code and not (looks_like_macro(name) or is_name(after) or after == "{"):
            return self._call(cursor, items, at, _EXPRESSION)
        declares = after in ("*", "(") or _is_plain_name(after)
        resume = _TYPED if declares else _START if is_name(after) or after in "{;" else _EXPRESSION
        if not in_code and end:
            self._use(cursor, items, at, Role.FUNCTION)
            self.symbols.doubt(cursor, at)
            for word in filter(is_name, map(head, items[at + 2 : end])):
                self.symbols.guess(cursor, word, at)
            cursor.mode = _DECLARED if after == "(" else resume
            return end
        if not declares and not self._use(cursor, items, at, Role.FUNCTION):
            self.symbols.doubt(cursor, at)
        return self._call(cursor, items, at, resume, is_macro=True)

    def _call(self, cursor: Cursor, items: _Items, at: int, resume: Mode, is_macro: bool = False) -> int:
        name = head(items[at])
        resolved = self._use(cursor, items, at, Role.FUNCTION)
        if not isinstance(items[at + 1], str) or at + 2 == len(items):
            cursor.mode = resume
            return at + 1
        self._open(cursor, _ARGUMENTS, resume, _OPENED, Tally(name, cursor.when, self.symbols.site(at)))
        # A macro may drop an argument, or take it as a type or a member.
        if not resolved and (
            is_macro or looks_like_macro(name) or name.startswith(("__builtin", "offsetof"))
        ):
            cursor.scopes += ({ANY_NAME: cursor.when},)
        return at + 2

    def _declarator(self, cursor: Cursor, items: _Items, at: int) -> int:
        name, after = head(items[at]), head(items[at + 1])
        if after == "(" and looks_like_macro(name) and _holds_statements(items, at + 1):
            return self._first_call(cursor, items, at)
        if (
            cursor.mode is _DECLARED
            or after == "*"
            or (_is_plain_name(after) and not looks_like_macro(after))
        ):
            # More names in a row than a type and a declarator: one of them is the host's macro.
            self.symbols.doubt(cursor, at)
            self.symbols.guess(cursor, name, at)
            if cursor.mode is _TYPED:
                return at + 1
        elif name.isupper() and items[at - 1] == "*":  # as likely a product in an initializer list
            self.symbols.guess(cursor, name, at)
        else:
            self.symbols.declare(cursor, name, cursor.when, at)
        cursor.mode = _DECLARED
        if items[at + 1] != "(" or at + 2 == len(items):
            return at + 1
        self._open_parameters(cursor, Tally(name, cursor.when, self.symbols.site(at)), at)
        return at + 2

    def _member(self, cursor: Cursor, items: _Items, at: int) -> int:
        """`.`, `->` and `goto`: the name that follows is in no scope."""
        self._operator(cursor, items, at)
        self._settled.discard(items[at])
        return at + (2 if is_name(head(items[at + 1])) and at + 2 < len(items) else 1)

    # Keywords

    def _type(self, cursor: Cursor, items: _Items, at: int) -> int:
        mode, kind = cursor.mode, cursor.frame.kind
        if mode is _OPENED:
            cursor.mode = _EXPRESSION
        elif kind is _PARAMETERS and items[at] == "void" and items[at + 1] == ")":
            pass
        elif mode not in _IN_EXPRESSION or (mode is _EXPRESSION and kind in _BRACES):
            cursor.mode = _TYPED
        return at + 1

    def _typeof(self, cursor: Cursor, items: _Items, at: int) -> int:
        return self._annotation(cursor, items, self._type(cursor, items, at) - 1)

    def _tag(self, cursor: Cursor, items: _Items, at: int) -> int:
        if cursor.mode in _IN_EXPRESSION or cursor.mode is _OPENED:
            return self._member(cursor, items, at)
        cursor.mode = Mode.ENUM_TAG if items[at] == "enum" else Mode.TAG
        return at + 1

    def _qualifier(self, cursor: Cursor, items: _Items, at: int) -> int:
        if items[at] == "extern" and head(items[at + 1])[0] == '"' and at + 2 < len(items):
            if items[at + 2] == "{":
                self.symbols.give_up(cursor, at)
            return at + 2
        return at + 1

    def _annotation(self, cursor: Cursor, items: _Items, at: int) -> int:
        end = group_end(items, at + 1)
        if end is None and items[at + 1] == "(":
            self._open(cursor, _OPERAND, cursor.mode, _EXPRESSION)
            cursor.scopes += ({ANY_NAME: cursor.when},)
            return min(at + 2, len(items) - 1)
        return min(end or at + 1, len(items) - 1)

    def _control(self, cursor: Cursor, items: _Items, at: int) -> int:
        self._statement(cursor, at)
        if items[at + 1] != "(" or at + 2 == len(items):
            cursor.mode = _START
            return at + 1
        if items[at] == "for":
            self._open(cursor, _LOOP_HEAD, _START, _START)
            cursor.scopes += ({},)
        else:
            self._open(cursor, Bracket.CONDITION, _START, _EXPRESSION)
        return at + 2

    def _keyword(self, cursor: Cursor, items: _Items, at: int) -> int:
        self._statement(cursor, at)
        cursor.mode = _AFTER_KEYWORD[head(items[at])]
        return at + 1

    def _statement(self, cursor: Cursor, at: int) -> None:
        if cursor.frame.kind is _FILE:  # a fragment of a function, or a brace has gone astray
            self.symbols.give_up(cursor, at)
        cursor.mode = _EXPRESSION

    def _not_c(self, cursor: Cursor, items: _Items, at: int) -> int:
        if items[at] != "::":
            if cursor.frame.kind is not _FILE or cursor.mode is not _START:
                return self._name(cursor, items, at)
        elif not is_name(head(items[at + 1])):  # an asm statement with no outputs
            return at + 1
        self.symbols.give_up(cursor, at)
        return at + 1

    # Punctuation

    def _operator(self, cursor: Cursor, items: _Items, at: int) -> int:
        if cursor.mode is _START or cursor.mode is _OPENED:
            cursor.mode = _EXPRESSION
        self._settled.add(items[at])
        return at + 1

    def _assign(self, cursor: Cursor, items: _Items, at: int) -> int:
        if cursor.mode is _DECLARED or cursor.mode is _TYPED:
            cursor.mode = _INITIALIZER
        return self._operator(cursor, items, at)

    def _colon(self, cursor: Cursor, items: _Items, at: int) -> int:
        if cursor.mode is Mode.CASE:
            cursor.mode = _START
        elif cursor.mode is _DECLARED or cursor.mode is _TYPED:  # a bit field
            cursor.mode = _INITIALIZER
        return at + 1

    def _ellipsis(self, cursor: Cursor, items: _Items, at: int) -> int:
        if cursor.frame.kind is _PARAMETERS:
            self.symbols.doubt(cursor, at)
        return at + 1

    def _comma(self, cursor: Cursor, items: _Items, at: int) -> int:
        frame = cursor.frame
        if frame.tally:
            frame.tally.add(cursor.when)
        if frame.kind is _PARAMETERS or frame.kind is Bracket.ENUMERATORS:
            cursor.mode = _START
        elif cursor.mode is _DECLARED or cursor.mode is _INITIALIZER:
            cursor.mode = _TYPED
        elif cursor.mode is _OPENED:
            cursor.mode = _EXPRESSION
        return at + 1

    def _semicolon(self, cursor: Cursor, items: _Items, at: int) -> int:
        kind = cursor.frame.kind
        if kind is _LOOP_HEAD:
            cursor.mode = _EXPRESSION
        elif kind in _BRACES:
            self._resume(cursor, _START, at)
        elif ANY_NAME not in (cursor.scopes or ({},))[-1]:  # the host's macro may take statements
            self._recover(cursor, at)
            self._resume(cursor, _START, at)
        return at + 1

    # Brackets

    def _open(
        self, cursor: Cursor, kind: Bracket, resume: Mode, mode: Mode, tally: Tally | None = None
    ) -> None:
        outer = cursor.frame
        if outer.depth >= limits.NESTING or len(cursor.scopes) > limits.NESTING:
            raise LimitError(f"brackets nest past the limit of {limits.NESTING}")
        cursor.frame = Frame(kind, resume, cursor.scopes, tally, outer)
        cursor.mode = mode

    def _close(self, cursor: Cursor, at: int, keep_scope: bool = False) -> None:
        frame = cursor.frame
        if frame.outer is None:
            self.symbols.give_up(cursor, at)
            return
        if not keep_scope and cursor.scopes is not frame.scopes:
            cursor.scopes = frame.scopes
            self._settled.clear()
        cursor.frame = frame.outer
        self._resume(cursor, frame.resume, at)

    def _resume(self, cursor: Cursor, mode: Mode, at: int) -> None:
        cursor.mode = mode
        if mode is _START and cursor.frame.kind is _FILE:
            cursor.scopes, cursor.start = (), self.symbols.site(at)
            self._settled.clear()

    def _recover(self, cursor: Cursor, at: int) -> None:
        """After brackets that do not pair, go on in the block around them and trust nothing there."""
        while cursor.frame.kind not in _BRACES and cursor.frame.outer:
            cursor.frame = cursor.frame.outer
        if cursor.frame.kind is not _BLOCK or cursor.frame.outer is None:
            self.symbols.give_up(cursor, at)
        cursor.scopes += ({ANY_NAME: cursor.when},)

    def _open_parameters(self, cursor: Cursor, tally: Tally | None, at: int) -> None:
        if cursor.frame.kind is Bracket.MEMBERS:  # a C++ method
            self.symbols.give_up(cursor, at)
        self._open(cursor, _PARAMETERS, _DECLARED, _START, tally)
        cursor.scopes += ({},)

    def _parenthesis(self, cursor: Cursor, items: _Items, at: int) -> int:
        mode = cursor.mode
        is_grouping = head(items[at + 1]) in "*^(" or _word(items, at + 2) == ")"
        if mode is _DECLARED or (mode is _TYPED and not is_grouping):
            self._open_parameters(cursor, None, at)
        elif mode is _TYPED and (end := group_end(items, at)) and end < len(items):  # `(*name)`
            for word in filter(is_name, map(head, items[at:end])):
                self.symbols.guess(cursor, word, at)
            cursor.mode = _DECLARED
            return end
        else:
            self._open(cursor, _OPERAND, mode if mode in _IN_EXPRESSION else _EXPRESSION, _EXPRESSION)
            if items[at - 1] == "^" and _word(items, at - 2) in "=(,":  # a block literal's parameters
                self.symbols.give_up(cursor, at)
        return at + 1

    def _end_parenthesis(self, cursor: Cursor, items: _Items, at: int) -> int:
        frame = cursor.frame
        kind, tally = frame.kind, frame.tally
        if kind in _BRACES or kind is _INDEX:
            self._recover(cursor, at)
            return at + 1
        if tally and kind is _ARGUMENTS:
            count = tally.count(empty=cursor.mode is _OPENED)
            self.symbols.call(cursor, tally.name, count, cursor.when, tally.site)
        elif tally and frame.outer and frame.outer.kind is _FILE:
            self.symbols.sign(cursor, tally.name, tally.count(empty=cursor.mode is _START), tally.site)
        self._close(cursor, at, keep_scope=kind is _PARAMETERS or kind is _LOOP_HEAD)
        return self._loop_body(cursor, items, at, frame.scopes) if kind is _LOOP_HEAD else at + 1

    def _loop_body(self, cursor: Cursor, items: _Items, at: int, outside: tuple[Scope, ...]) -> int:
        """A loop's variables end with its braces. Without braces, they are left to the block around it."""
        inside, cursor.scopes = cursor.scopes, outside
        if items[at + 1] == "{" and at + 2 < len(items):
            self._open(cursor, _BLOCK, _START, _START)
            cursor.scopes = inside
            return at + 2
        for scope in inside[len(outside) :] if outside else ():
            for name, when in scope.items():
                add_name(outside[-1], name, when)
        return at + 1

    def _index(self, cursor: Cursor, items: _Items, at: int) -> int:
        mode = cursor.mode
        self._open(cursor, _INDEX, _EXPRESSION if mode in (_START, _OPENED) else mode, _EXPRESSION)
        return at + 1

    def _end_index(self, cursor: Cursor, items: _Items, at: int) -> int:
        if cursor.frame.kind is _INDEX:
            self._close(cursor, at)
        else:
            self._recover(cursor, at)
        return at + 1

    def _brace(self, cursor: Cursor, items: _Items, at: int) -> int:
        mode = cursor.mode
        if mode in _IN_TAG:
            self._open(cursor, Bracket.MEMBERS if mode is Mode.TAG else Bracket.ENUMERATORS, _TYPED, _START)
            return at + 1
        in_operand = mode is _INITIALIZER or cursor.frame.kind not in _BRACES or items[at - 1] == "="
        headless = cursor.frame.kind is _FILE and not cursor.scopes and not in_operand
        resume = _START if not in_operand else mode if mode in _IN_EXPRESSION else _EXPRESSION
        self._open(cursor, _BLOCK, resume, _START)
        cursor.scopes += ({ANY_NAME: cursor.when} if headless else {},)
        return at + 1

    def _end_brace(self, cursor: Cursor, items: _Items, at: int) -> int:
        if cursor.frame.kind not in _BRACES:
            self._recover(cursor, at)
        self._close(cursor, at)
        return at + 1


def _holds_statements(items: _Items, at: int) -> bool:
    """Whether the parentheses at an index hold what no list of parameters does."""
    inside = items[at : group_end(items, at) or at]
    return "{" in inside or ";" in inside or any(isinstance(item, Fork) and item.has_brace for item in inside)


def _is_plain_name(token: str) -> bool:
    return is_name(token) and (token not in _HANDLERS or token in _NOT_C) and token is not END


def _word(items: _Items, at: int) -> str:
    return head(items[at]) if at < len(items) else END


def _role(cursor: Cursor, items: _Items, at: int) -> Role:
    """The role of a name in an expression, where it may be the type of a cast."""
    before, after, next_after = _word(items, at - 1), _word(items, at + 1), _word(items, at + 2)
    if (at and before in _SPECIFIERS) or (is_name(after) and after is not END):
        return Role.TYPE
    if after == "*" and (next_after in ")*" or next_after in QUALIFIERS):
        return Role.TYPE
    if before != "(" or after != ")" or cursor.frame.kind is not _OPERAND:
        return Role.VALUE
    starts_operand = next_after[0].isalnum() or next_after[0] in "_({~!"
    return Role.TYPE if starts_operand or _word(items, at - 2) in _TAKE_TYPES else Role.VALUE


_AFTER_KEYWORD = {
    **dict.fromkeys(("else", "do"), _START),
    **dict.fromkeys(("case", "default"), Mode.CASE),
    **dict.fromkeys(("return", "break", "continue"), _EXPRESSION),
}
_HANDLERS: dict[str, Callable[[Grammar, Cursor, _Items, int], int]] = {
    **dict.fromkeys(TYPES, Grammar._type),
    **dict.fromkeys(QUALIFIERS, Grammar._qualifier),
    **dict.fromkeys(_ANNOTATIONS, Grammar._annotation),
    **dict.fromkeys(_AFTER_KEYWORD, Grammar._keyword),
    **dict.fromkeys(_NOT_C, Grammar._not_c),
    **dict.fromkeys((*_TAKE_TYPES, "asm", "__asm", "__asm__", "true", "false"), Grammar._operator),
    **dict.fromkeys(("typeof", "__typeof", "__typeof__"), Grammar._typeof),
    **dict.fromkeys(("struct", "union", "enum"), Grammar._tag),
    **dict.fromkeys(("if", "while", "switch", "for"), Grammar._control),
    **dict.fromkeys((".", "->", "goto"), Grammar._member),
    "=": Grammar._assign,
    ":": Grammar._colon,
    "...": Grammar._ellipsis,
    ",": Grammar._comma,
    ";": Grammar._semicolon,
    "(": Grammar._parenthesis,
    ")": Grammar._end_parenthesis,
    "[": Grammar._index,
    "]": Grammar._end_index,
    "{": Grammar._brace,
    "}": Grammar._end_brace,
}
KEYWORDS = frozenset(_HANDLERS)  # with the punctuation that matters
