"""Macro expansion with rescanning, as in C99 6.10.3.4.

Tokens wait on a stack. A macro's replacement is pushed back on it, above a marker, and the macro is
disabled until the marker is popped. A name that is met while its macro is disabled is painted, and
never expands again. With `#define N MAX(N, 1)`, `N` gives `MAX(N, 1)` with that inner `N` painted.
"""

from collections.abc import Callable

from cl_lint import limits
from cl_lint.errors import ExpansionError, LimitError, UnsupportedError
from cl_lint.limits import Budget
from cl_lint.preprocess.lexer import (
    NAME,
    OTHER,
    PAINTED,
    SCANNED,
    SPACE,
    Token,
    join,
)
from cl_lint.preprocess.substitution import Substitution
from cl_lint.source.brackets import NESTING
from cl_lint.source.definition import Definition

_END = "END"  # marks where a macro's replacement stops


class Expander:
    """A macro expander over the definitions that `lookup` gives, with `limit` tokens of work in all."""

    def __init__(self, pcpp: Substitution, lookup: Callable[[str], Definition | None], limit: int) -> None:
        self._pcpp = pcpp
        self._lookup = lookup
        self._limit = limit
        self._active: set[str] = set()
        self._depth = 0
        self._in_guard = False
        self.work = Budget(limit, "macro expansion passes the limit of {} tokens")
        # The token in the file whose expansion is under way, for __LINE__ and for messages.
        self.origin: Token | None = None
        # Names made by `##`, each with those of its parts that were looked up and are no macro.
        self.guessed: dict[str, set[str]] = {}
        # Is handed each `_Pragma(...)`, and says whether it has acted on it, which removes it.
        self.on_pragma: Callable[[str], bool] | None = None

    def guard(self, tokens: list[Token]) -> str:
        """Expand a guard, leaving `defined X` alone. A macro met inside itself becomes 0."""
        self._in_guard = True
        state = set(self._active), self._depth
        try:
            expanded = self.expand(tokens)
        finally:
            self._in_guard, (self._active, self._depth) = False, state
        return join(Token(OTHER, "0") if token.type == PAINTED else token for token in expanded)

    def expand(
        self, tokens: list[Token], more: Callable[[], list[Token] | None] = lambda: None
    ) -> list[Token]:
        """`more` gives the next stretch of code, for a call whose arguments run past a directive."""
        done: list[Token] = []
        pending = tokens[::-1]
        pragma = None
        while pending:
            token = pending.pop()
            if token.type == _END:
                self._active.discard(token.value)
            elif token.type not in (NAME, SCANNED):
                done.append(token)
                if pragma is not None and token.value == ")":
                    if self.on_pragma and self.on_pragma(join(done[pragma:])):
                        del done[pragma:]
                    pragma = None
            elif token.value == "defined" and self._in_guard and not self._depth:
                done += [token, *self._defined_operand(pending)]
            else:
                if token.value == "_Pragma" and not self._depth:
                    pragma = len(done)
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
        self.work.spend(1 + sum(1 + len(item.value) // 32 for item in replacement))
        self._active.add(name)
        pending.append(Token(_END, name))
        pending += replacement[::-1]
        return []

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
            self.work.spend(1)
            if token.type == _END:
                self._active.discard(token.value)
                continue
            depth += NESTING.get(token.value, 0)
            if depth == 0 and arguments:
                break
            last = definition.variadic and len(arguments) == wanted
            if depth == 1 and (token.value == "(" or (token.value == "," and not last)):
                arguments.append([])
            elif arguments:
                painted = token.type == NAME and token.value in self._active
                arguments[-1].append(Token(PAINTED, token.value) if painted else token)
        arguments = [self._pcpp.tokenstrip(argument) for argument in arguments]
        if definition.variadic and len(arguments) == wanted - 1:
            arguments.append([])
        if len(arguments) != wanted and not (wanted == 0 and arguments == [[]]):
            raise ExpansionError(
                f"{definition.name} takes {wanted} argument(s) and is given {len(arguments)}"
            )
        return arguments

    def _substitute(self, definition: Definition, arguments: list[list[Token]]) -> list[Token]:
        macro = self._pcpp.compiled(definition, bool(arguments and arguments[-1]))
        if any(token.value == "\\" for index, _ in macro.str_patch for token in arguments[index]):
            raise UnsupportedError("`#` on a backslash outside quotes is not supported")
        self.work.spend(sum(len(arguments[index]) for _, index, _ in macro.patch))
        replacement, pasted = self._pcpp.replace(
            macro, arguments, lambda tokens: self._argument(tokens, len(macro.patch))
        )
        if pasted:
            operands = (token for kind, index, _ in macro.patch if kind == "t" for token in arguments[index])
            if parts := {token.value for token in operands if token.type == SCANNED}:
                self.guessed.update(dict.fromkeys(pasted, parts))
        return replacement

    def _argument(self, tokens: list[Token], uses: int) -> list[Token]:
        if self._depth == limits.ARGUMENT_DEPTH:
            raise LimitError(f"macro calls nest past the limit of {limits.ARGUMENT_DEPTH}")
        self._depth += 1
        expanded = self.expand(tokens)
        self._depth -= 1
        # Refuse before pcpp copies a long argument many times.
        if len(expanded) * uses > self._limit:
            self.work.spend(len(expanded) * uses)
        return expanded
