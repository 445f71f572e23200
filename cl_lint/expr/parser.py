"""Parse a guard's text by precedence climbing."""

from functools import lru_cache

from cl_lint import limits
from cl_lint.errors import LimitError
from cl_lint.expr import literals
from cl_lint.expr.tree import CHAINS, Node
from cl_lint.source import tokens
from cl_lint.source.brackets import NESTING

_LEVELS = (",", "?", "||", "&&", "|", "^", "&", "== !=", "< <= > >=", "<< >>", "+ -", "* / %")
_PRECEDENCE = {op: level for level, ops in enumerate(_LEVELS, 1) for op in ops.split()}
_UNARY = {"!": "!", "~": "~", "-": "neg", "+": "pos"}
_HINTS = {
    "=": "`=` assigns, which a guard cannot do; `==` compares",
    "and": "`and` is not an operator in C; write `&&`",
    "or": "`or` is not an operator in C; write `||`",
    ")": "this `)` closes nothing",
}


class GuardSyntaxError(ValueError):
    """A guard that does not compile, and the offsets of the token at fault."""

    def __init__(self, reason: str, start: int, end: int) -> None:
        super().__init__(reason)
        self.start = start
        self.end = end


def parse(text: str) -> Node:
    """Raises GuardSyntaxError, or LimitError for a guard that is too large."""
    return _Parser(text).whole()


@lru_cache(maxsize=1024)
def try_parse(text: str) -> Node | None:
    try:
        return parse(text)
    except (GuardSyntaxError, LimitError):
        return None


def syntax_error(text: str) -> GuardSyntaxError | None:
    try:
        parse(text)
    except GuardSyntaxError as error:
        return error
    except LimitError:
        pass
    return None


class _Parser:
    """A precedence-climbing parser of one guard."""

    def __init__(self, text: str) -> None:
        self._tokens: list[tuple[str, int, int]] = []
        for match in tokens.TOKEN.finditer(text):
            if len(self._tokens) == limits.GUARD_TOKENS:
                raise LimitError(f"the guard has more than the limit of {limits.GUARD_TOKENS:,} tokens")
            self._tokens.append((match[0], *match.span()))
        self._tokens.append(("", len(text), len(text)))
        self._index = 0
        self._next = self._tokens[0][0]

    def whole(self) -> Node:
        if not self._next:
            raise self._error("there is no expression")
        node = self._binary(1, 0)
        if self._next:
            raise self._unexpected()
        return node

    def _take(self) -> tuple[str, int, int]:
        token = self._tokens[self._index]
        self._index += 1
        self._next = self._tokens[self._index][0]
        return token

    def _error(self, reason: str) -> GuardSyntaxError:
        return GuardSyntaxError(reason, *self._tokens[self._index][1:])

    def _unexpected(self) -> GuardSyntaxError:
        if self._next in _HINTS:
            return self._error(_HINTS[self._next])
        if self._next[0].isalnum() or self._next[0] in "_(!~":
            return self._error(f"an operator is missing before `{self._next[:40]}`")
        return self._error(f"`{self._next[:40]}` cannot stand in a guard")

    def _expect(self, token: str, reason: str) -> int:
        if self._next != token:
            raise self._unexpected() if self._next not in ("", ")") else self._error(reason)
        return self._take()[2]

    def _binary(self, lowest: int, depth: int) -> Node:
        left = self._operand(depth)
        while (level := _PRECEDENCE.get(self._next, 0)) >= lowest:
            depth += 1
            op, mark, _ = self._take()
            marks = [mark]
            if op == "?":
                args = [left, self._binary(1, depth)]
                self._expect(":", "a `?` has no `:`")
                args.append(self._binary(level, depth))
                op = "?:"
            else:
                args = [left, self._binary(level + 1, depth)]
                while op in CHAINS and self._next == op:
                    marks.append(self._take()[1])
                    args.append(self._binary(level + 1, depth))
            left = Node(op, tuple(args), left.start, args[-1].end, marks=tuple(marks))
        return left

    def _operand(self, depth: int) -> Node:
        if depth > limits.GUARD_DEPTH:
            raise LimitError(f"the guard nests past the limit of {limits.GUARD_DEPTH}")
        token = self._next
        if tokens.is_name(token):
            return self._named()
        if token == "(":
            start = self._take()[1]
            inner = self._binary(1, depth + 1)
            return Node("()", (inner,), start, self._expect(")", "a `(` is never closed"))
        if token in _UNARY:
            start = self._take()[1]
            operand = self._operand(depth + 1)
            return Node(_UNARY[token], (operand,), start, operand.end, marks=(start,))
        if not token:
            raise self._error("a value is missing at the end")
        if token in _PRECEDENCE or token in (")", ":"):
            raise self._error(f"a value is missing before `{token}`")
        return self._constant(token)

    def _constant(self, token: str) -> Node:
        try:
            if token.lstrip(".")[:1].isdigit():
                value, unsigned = literals.integer(token)
            elif token.lstrip("L")[0] in "'\"" and not tokens.is_closed_quote(token):
                raise ValueError("a quote is never closed")
            elif token.endswith("'"):
                value, unsigned = literals.character(token), False
            elif token.endswith('"'):
                raise ValueError("a guard cannot hold a string")
            else:
                raise ValueError(_HINTS.get(token, f"`{token}` cannot stand in a guard"))
        except ValueError as error:
            raise self._error(str(error)) from None
        _, start, end = self._take()
        return Node("number", (), start, end, value=value, unsigned=unsigned)

    def _named(self) -> Node:
        name, start, end = self._take()
        if name == "defined":
            return self._defined(start)
        if name == "sizeof" and (self._next == "(" or tokens.is_name(self._next)):
            raise GuardSyntaxError("the preprocessor does not know `sizeof`", start, end)
        if self._next != "(":
            return Node("name", (), start, end, name)
        # Arguments of a macro are any tokens at all, so they stay unparsed.
        depth = 0
        while self._next:
            token, _, end = self._take()
            depth += NESTING.get(token, 0)
            if depth == 0:
                return Node("call", (), start, end, name)
        raise self._error("a `(` is never closed")

    def _defined(self, start: int) -> Node:
        enclosed = self._next == "("
        if enclosed:
            self._take()
        if not tokens.is_name(self._next):
            raise self._error("`defined` needs a macro's name")
        name, mark, end = self._take()
        if enclosed:
            if self._next != ")":
                raise self._error("`defined(` takes one name and then `)`")
            end = self._take()[2]
        return Node("defined", (), start, end, name, marks=(mark,))
