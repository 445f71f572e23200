"""The adapter around pcpp: one macro call's argument substitution, `#` and `##`.

Only these are taken from pcpp. Its rescanning loop recurses without end on `#define N MAX(N,1)`,
expands the operand of `defined` and has no work limit, so `expander` does the rescanning.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from pcpp.preprocessor import Preprocessor

from cl_lint.errors import ExpansionError, UnsupportedError
from cl_lint.preprocess.lexer import OTHER, PASTE, SPACE, PasteLexer, Token, tokenize
from cl_lint.source.definition import Definition

_MACROS_KEPT = 4096


class Substitution(Preprocessor):  # type: ignore[misc]
    """A pcpp preprocessor, with the macros that it has compiled. It belongs to one session."""

    def __init__(self) -> None:
        super().__init__()
        self.lexer = PasteLexer()
        self._expand_argument: Callable[[list[Token]], list[Token]] = list
        self.compiled = lru_cache(_MACROS_KEPT)(self._compile)

    def expand_macros(self, tokens: list[Token]) -> list[Token]:
        """pcpp calls this for each argument that is not an operand of `#` or `##`."""
        return self._expand_argument(tokens)

    def _compile(self, definition: Definition, has_extra_arguments: bool) -> Any:
        """pcpp's form of a macro. All are made function-like, since it pastes only in those."""
        parameters = ",".join(definition.parameters or ())
        self.define(tokenize(f"m({parameters}) ") + _body(definition, has_extra_arguments))
        return self.macros.pop("m")

    def replace(
        self, macro: Any, arguments: list[list[Token]], expand: Callable[[list[Token]], list[Token]]
    ) -> tuple[list[Token], list[str]]:
        """A compiled macro's replacement, and the tokens that `##` made in it."""
        outer = self._expand_argument, self.lexer.results
        self._expand_argument, self.lexer.results = expand, []
        try:
            # An empty token stands for an empty argument, or pcpp would paste its neighbours.
            tokens = self.macro_expand_args(macro, [argument or [Token(OTHER, "")] for argument in arguments])
            return [token for token in tokens if token.value], self.lexer.results
        finally:
            self._expand_argument, self.lexer.results = outer


def check_body(definition: Definition) -> None:
    words = definition.tokens
    if "##" in words[:1] + words[-1:]:
        raise ExpansionError(f"`##` stands at an end of {definition.name}'s body")


def _body(definition: Definition, has_extra_arguments: bool) -> list[Token]:
    check_body(definition)
    body = [Token(SPACE, " ") if token.type == SPACE else token for token in tokenize(definition.body)]
    if definition.parameters and definition.variadic:
        body = _resolve_comma_paste(
            body, definition.parameters[-1][:-3] or "__VA_ARGS__", has_extra_arguments
        )
    for token in body:
        if token.value == "##":
            token.type = PASTE
    return body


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
