"""The adapter around pcpp.

pcpp compiles each definition and does argument substitution, `#` and `##`. Its rescanning loop is
replaced: the original recurses without end on `#define N MAX(N,1)`, expands the operand of
`defined` and has no work limit.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

from pcpp.preprocessor import Preprocessor

from cl_lint import limits
from cl_lint.errors import LimitError
from cl_lint.preprocess.errors import ExpansionError, UnsupportedError
from cl_lint.preprocess.lexer import (
    NAME,
    OTHER,
    PAINTED,
    PASTE,
    SCANNED,
    SPACE,
    PasteLexer,
    Token,
    join,
    tokenize,
)
from cl_lint.source.definition import Definition

_END = "END"  # marks where a macro's replacement stops


class _Pcpp(Preprocessor):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.lexer = PasteLexer()
        self.expand_argument: Callable[[list[Token]], list[Token]] = list

    def expand_macros(self, tokens: list[Token]) -> list[Token]:
        return self.expand_argument(tokens)


@cache
def _pcpp() -> _Pcpp:
    return _Pcpp()


@lru_cache(maxsize=4096)
def _compile(definition: Definition, has_extra_arguments: bool) -> Any:
    """pcpp's form of a macro. All are made function-like, since it pastes only in those."""
    check_body(definition)
    body = [Token(SPACE, " ") if token.type == SPACE else token for token in tokenize(definition.body)]
    parameters = definition.parameters or ()
    if definition.variadic:
        body = _resolve_comma_paste(body, parameters[-1][:-3] or "__VA_ARGS__", has_extra_arguments)
    for token in body:
        if token.value == "##":
            token.type = PASTE
    _pcpp().define(tokenize(f"m({','.join(parameters)}) ") + body)
    return _pcpp().macros.pop("m")


def check_body(definition: Definition) -> None:
    words = definition.tokens
    if "##" in words[:1] + words[-1:]:
        raise ExpansionError(f"`##` stands at an end of {definition.name}'s body")


def _resolve_comma_paste(body: list[Token], rest: str, keep_comma: bool) -> list[Token]:
    """GNU's `, ## __VA_ARGS__` pastes nothing: it drops the comma when there is no argument."""
    words = [token for token in body if token.type != SPACE]
    if any(token.value == "__VA_OPT__" for token in words):
        raise UnsupportedError("__VA_OPT__ is not supported")
    dropped = []
    for comma, paste, name in zip(words, words[1:], words[2:], strict=False):
        if (comma.value, paste.value, name.value) == (",", "##", rest):
            dropped += [paste] if keep_comma else [comma, paste]
    return [token for token in body if token not in dropped]


class Expander:
    """Expands tokens under `lookup`, using at most `limit` tokens of work in all."""

    def __init__(self, lookup: Callable[[str], Definition | None], limit: int) -> None:
        self._lookup = lookup
        self._limit = limit
        self._active: set[str] = set()
        self._depth = 0
        self._in_guard = False
        self.work = 0
        # The token in the file whose expansion is under way, for __LINE__ and for messages.
        self.origin: Token | None = None
        # Names made by `##` from a name that could have been a macro.
        self.guessed: set[str] = set()

    def guard(self, tokens: list[Token]) -> str:
        """Expand a guard, leaving `defined X` alone. A macro met inside itself becomes 0."""
        self._in_guard = True
        expanded = self.expand(tokens)
        self._in_guard = False
        return join(Token(OTHER, "0") if token.type == PAINTED else token for token in expanded)

    def expand(
        self, tokens: list[Token], more: Callable[[], list[Token] | None] = lambda: None
    ) -> list[Token]:
        """`more` gives the next stretch of code, for a call whose arguments run past a directive."""
        done = []
        pending = tokens[::-1]
        while pending:
            token = pending.pop()
            if token.type == _END:
                self._active.discard(token.value)
            elif token.type not in (NAME, SCANNED):
                done.append(token)
            elif token.value == "defined" and self._in_guard and not self._depth:
                done += [token, *self._defined_operand(pending)]
            else:
                done += self._name(token, pending, more)
        return done

    def _name(
        self, token: Token, pending: list[Token], more: Callable[[], list[Token] | None]
    ) -> list[Token]:
        """Put a macro's replacement back on `pending`, or give the name as it stays."""
        name = token.value
        if token.source and not self._active and not self._depth:
            self.origin = token
        # A __LINE__ among a macro's arguments has a line of its own.
        origin, self.origin = self.origin, token if token.source and name == "__LINE__" else self.origin
        definition = self._lookup(name)
        self.origin = origin
        if definition is None:
            return [Token(SCANNED, name)]
        if name in self._active:
            return [Token(PAINTED, name)]
        arguments: list[list[Token]] = []
        if definition.parameters is not None:
            following = next((item for item in reversed(pending) if item.type not in (_END, SPACE)), None)
            if following is None or following.value != "(":
                return [token]
            arguments = self._arguments(definition, pending, more)
        replacement = self._substitute(definition, arguments)
        # Long tokens count for more, since `#` and `##` can double one.
        self._spend(1 + sum(1 + len(item.value) // 32 for item in replacement))
        self._active.add(name)
        pending.append(Token(_END, name))
        pending += replacement[::-1]
        return []

    def _spend(self, tokens: int) -> None:
        self.work += tokens
        if self.work > self._limit:
            raise LimitError(f"macro expansion passes the limit of {self._limit:,} tokens")

    def _defined_operand(self, pending: list[Token]) -> list[Token]:
        taken = []
        while pending:
            token = pending.pop()
            if token.type == _END:
                self._active.discard(token.value)
                continue
            taken.append(Token(OTHER, token.value))
            if token.type != SPACE and token.value != "(":
                break
        return taken

    def _arguments(
        self, definition: Definition, pending: list[Token], more: Callable[[], list[Token] | None]
    ) -> list[list[Token]]:
        wanted = len(definition.parameters or ())
        arguments: list[list[Token]] = []
        depth = 0
        while True:
            while not pending:
                following = more()
                if following is None:
                    raise ExpansionError(f"the call of {definition.name} is never closed")
                pending += following[::-1]
            token = pending.pop()
            self._spend(1)
            if token.type == _END:
                self._active.discard(token.value)
                continue
            depth += (token.value == "(") - (token.value == ")")
            if depth == 0 and arguments:
                break
            last = definition.variadic and len(arguments) == wanted
            if depth == 1 and (token.value == "(" or (token.value == "," and not last)):
                arguments.append([])
            elif arguments:
                painted = token.type == NAME and token.value in self._active
                arguments[-1].append(Token(PAINTED, token.value) if painted else token)
        arguments = [_pcpp().tokenstrip(argument) for argument in arguments]
        if definition.variadic and len(arguments) == wanted - 1:
            arguments.append([])
        if len(arguments) != wanted and not (wanted == 0 and arguments == [[]]):
            raise ExpansionError(
                f"{definition.name} takes {wanted} argument(s) and is given {len(arguments)}"
            )
        return arguments

    def _substitute(self, definition: Definition, arguments: list[list[Token]]) -> list[Token]:
        macro = _compile(definition, bool(arguments and arguments[-1]))
        if any(token.value == "\\" for index, _ in macro.str_patch for token in arguments[index]):
            raise UnsupportedError("`#` on a backslash outside quotes is not supported")
        self._spend(sum(len(arguments[index]) for _, index, _ in macro.patch))
        pcpp = _pcpp()
        pcpp.expand_argument = lambda argument: self._argument(argument, len(macro.patch))
        pcpp.lexer.results.clear()
        # An empty token stands for an empty argument, or pcpp would paste its neighbours.
        replacement: list[Token] = pcpp.macro_expand_args(
            macro, [arg or [Token(OTHER, "")] for arg in arguments]
        )
        if any(kind == "t" and token.type == SCANNED for kind, i, _ in macro.patch for token in arguments[i]):
            self.guessed.update(pcpp.lexer.results)
        return [token for token in replacement if token.value]

    def _argument(self, tokens: list[Token], uses: int) -> list[Token]:
        if self._depth == limits.ARGUMENT_DEPTH:
            raise LimitError(f"macro calls nest past the limit of {limits.ARGUMENT_DEPTH}")
        outer = _pcpp().expand_argument
        self._depth += 1
        expanded = self.expand(tokens)
        self._depth -= 1
        _pcpp().expand_argument = outer
        # Refuse before pcpp copies a long argument many times.
        if len(expanded) * uses > self._limit:
            self._spend(len(expanded) * uses)
        return expanded
