"""Expand a directive's text once for each combination of definitions that matters."""

from typing import NamedTuple

from cl_lint import limits
from cl_lint.errors import LimitError
from cl_lint.preprocess.errors import ExpansionError
from cl_lint.solve import logic
from cl_lint.solve.terms import FALSE, TRUE, Cond
from cl_lint.source.definition import Definition
from cl_lint.symbolic.lower import Lowering
from cl_lint.symbolic.macro_table import Leaf


class Expansion(NamedTuple):
    """The text when `chosen` says what each macro is, or the `error` that expanding it gives.

    `guessed` holds names pasted from a free macro, whose real value would give another name.
    """

    when: Cond
    chosen: dict[str, Leaf]
    text: str = ""
    error: str = ""
    guessed: frozenset[str] = frozenset()


class Pastes(Exception):
    """A macro pastes tokens, so none may be left unexpanded."""


class _Fork(Exception):
    pass


class Expansions:
    """An enumeration of a text's expansions: it forks, and starts over, at each macro with several cases."""

    def __init__(self, lowering: Lowering) -> None:
        self._lowering = lowering
        self.work = 0

    def of(self, text: str, is_guard: bool, keep_operands: bool = False) -> list[Expansion]:
        """With `keep_operands`, macros that are plain operands stay names, which saves most forks."""
        found: list[Expansion] = []
        pending = [Expansion(TRUE, {})]
        while pending:
            expansion = pending.pop()
            try:
                found.append(self._expand(text, expansion, is_guard, keep_operands))
            except _Fork as fork:
                name = fork.args[0]
                for cond, leaf in reversed(self._lowering.cases(name)):
                    if (when := logic.both(expansion.when, cond)) is not FALSE:
                        pending.append(Expansion(when, {**expansion.chosen, name: leaf}))
            if len(found) + len(pending) > limits.GUARD_EXPANSIONS:
                raise LimitError(
                    f"its macros combine in more than the limit of {limits.GUARD_EXPANSIONS} ways"
                )
        return found

    def _expand(self, text: str, expansion: Expansion, is_guard: bool, keep_operands: bool) -> Expansion:
        from cl_lint.preprocess import lexer
        from cl_lint.preprocess.expander import Expander

        chosen = expansion.chosen

        def lookup(name: str) -> Definition | None:
            if name not in chosen:
                if keep_operands and self._lowering.is_operand(name):
                    return None
                cases = self._lowering.cases(name)
                if len(cases) > 1:
                    raise _Fork(name)
                chosen[name] = cases[0][1]
            leaf = chosen[name]
            if not isinstance(leaf, Definition):
                return None
            if keep_operands and "##" in leaf.body:
                raise Pastes
            return leaf

        expander = Expander(self._lowering.context.substitution, lookup, limits.GUARD_EXPANSION_TOKENS)
        words = lexer.tokenize(text)
        expander.work = self.work + len(words)
        try:
            expanded = expander.guard(words) if is_guard else lexer.join(expander.expand(words))
        except ExpansionError as error:
            return expansion._replace(error=str(error))
        finally:
            self.work = expander.work
        return expansion._replace(text=expanded.strip(), guessed=frozenset(expander.guessed))
