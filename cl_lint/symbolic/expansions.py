"""Expand a directive's text once for each combination of definitions that matters."""

from collections.abc import Mapping
from typing import NamedTuple

from cl_lint import limits
from cl_lint.devices import opencl
from cl_lint.errors import ExpansionError, LimitError
from cl_lint.solve import logic
from cl_lint.solve.terms import FALSE, TRUE, Cond
from cl_lint.source.definition import Definition, Origin
from cl_lint.symbolic.lower import Lowering
from cl_lint.symbolic.macro_table import Leaf, Unread, cases


class Expansion(NamedTuple):
    """The text when `chosen` says what each macro is, or the `error` that expanding it gives.

    `guessed` holds each pasted name, with those of its parts that may be free macros.
    """

    when: Cond
    chosen: dict[str, Leaf]
    text: str = ""
    error: str = ""
    guessed: Mapping[str, set[str]] = {}


class Pastes(Exception):
    """A macro pastes tokens, so none may be left unexpanded."""


class _Fork(Exception):
    """The text must be expanded again for each of a macro's cases. Its arguments are the name and those."""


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
                name, choices = fork.args
                for cond, leaf in reversed(choices):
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
                found = self._lowering.cases(name)
                if len(found) > 1:
                    raise _Fork(name, found)
                chosen[name] = found[0][1]
            leaf = chosen[name]
            if not isinstance(leaf, Definition):
                return None
            if keep_operands and "##" in leaf.body:
                raise Pastes
            return leaf

        expander = Expander(self._lowering.context.substitution, lookup, limits.GUARD_EXPANSION_TOKENS)
        words = lexer.tokenize(text)
        expander.work.used = self.work + len(words)
        try:
            expanded = expander.guard(words) if is_guard else lexer.join(expander.expand(words))
        except ExpansionError as error:
            return expansion._replace(error=str(error))
        finally:
            self.work = expander.work.used
        return expansion._replace(text=expanded.strip(), guessed=self._guessed(expander.guessed, chosen))

    def _guessed(self, pasted: dict[str, set[str]], chosen: dict[str, Leaf]) -> dict[str, set[str]]:
        """The pasted names with a free macro among their parts. A declared one forks by its values."""
        free = set()
        for name in sorted({part for parts in pasted.values() for part in parts}):
            if isinstance(chosen.get(name), Unread):
                free.add(name)
            elif chosen.get(name) is None and name not in opencl.TYPE_NAMES:
                if (declared := self._lowering.declared_values(name)) is not None:
                    raise _Fork(name, cases(declared))
                if not any(_is_token(leaf, name) for leaf in chosen.values()):
                    free.add(name)
        return {name: parts & free for name, parts in pasted.items() if parts & free}


def pasted_parts(expansions: list[Expansion]) -> dict[str, bool]:
    """The free names that are pasted, and whether each is plain text and no macro.

    It is taken for text if it ends in `_`, or if it ever makes a name that the source defines.
    """
    guesses = [
        (found.chosen.get(name), parts) for found in expansions for name, parts in found.guessed.items()
    ]
    plain = {part for leaf, parts in guesses if isinstance(leaf, Definition) for part in parts}
    return {part: part in plain or part.endswith("_") for _, parts in guesses for part in sorted(parts)}


def _is_token(leaf: Leaf, name: str) -> bool:
    """Whether the name is in a declared value, and so stands for itself."""
    return isinstance(leaf, Definition) and leaf.origin is Origin.DECLARED and name in leaf.names
