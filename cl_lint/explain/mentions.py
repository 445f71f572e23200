"""The names that a piece of code, or a macro's body, brings up.

Most are its own words. A call of a macro that pastes is expanded instead, since `CAT(SRC, _W)` brings up
SRC_W, which is written nowhere.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from cl_lint.errors import ClLintError
from cl_lint.explain import limits
from cl_lint.explain.replay import Replay
from cl_lint.solve.terms import TRUE, Cond
from cl_lint.source import tokens
from cl_lint.source.brackets import NESTING
from cl_lint.source.definition import Definition
from cl_lint.symbolic.expansions import Expansion, Expansions
from cl_lint.symbolic.lower import Lowering
from cl_lint.symbolic.unit import Unit
from cl_lint.syntax.stream import looks_like_macro

# Strings and numbers are matched only to be passed over.
_WORD = re.compile(rf"{tokens.QUOTE}|{tokens.NUMBER}|({tokens.NAME})")
_PARENTHESIS = re.compile(rf"{tokens.QUOTE}|([()])")
_OPENS = re.compile(r"\s*\(")


class Mention(NamedTuple):
    """A name at an offset of the text, in the builds where `when` holds.

    One that is only `passed` was looked up on the way through a pasting call, and may not be in its result.
    """

    name: str
    offset: int
    when: Cond = TRUE
    passed: bool = False


class Mentions:
    """The reader of texts under a replay's current macros. It is `incomplete` if a call was not expanded."""

    def __init__(self, replay: Replay) -> None:
        self._replay = replay
        self._pasting = _pasting_macros(replay.file.unit)
        self._tokens_left = limits.PASTING_TOKENS
        self._calls: dict[str, tuple[Lowering, list[Mention]]] = {}
        self.incomplete = False

    def in_body(self, definition: Definition) -> Iterator[Mention]:
        """A pasting macro's body means nothing without its arguments, so its words are only `passed`."""
        pastes = definition.name in self._pasting
        for mention in _words(definition.body) if pastes else self.in_text(definition.body):
            if mention.name not in (definition.parameters or ()):
                yield mention._replace(passed=True) if pastes else mention

    def in_text(self, text: str) -> Iterator[Mention]:
        call_end = 0
        for word in _words(text):
            if word.offset < call_end:
                yield word._replace(passed=True)
                continue
            yield word
            if word.name in self._pasting:
                call_end = _end_of_call(text, word.offset + len(word.name))
                for mention in self._in_call(text[word.offset : call_end]):
                    yield mention._replace(offset=word.offset)

    def _in_call(self, call: str) -> list[Mention]:
        table = self._replay.table
        known = self._calls.get(call)
        if known is None or any(table.get(name) is not state for name, state in known[0].reads.items()):
            lowering = Lowering(self._replay.file.context, table.get)
            found = [mention for result in self._expand(call, lowering) for mention in _in_result(result)]
            found += [Mention(name, 0, passed=True) for name in lowering.reads]
            known = self._calls[call] = lowering, found
        return known[1]

    def _expand(self, call: str, lowering: Lowering) -> list[Expansion]:
        expansions = Expansions(lowering)
        try:
            if self._tokens_left > 0:
                return expansions.of(call, is_guard=False)
        except ClLintError:
            pass
        finally:
            self._tokens_left -= expansions.work
        self.incomplete = True
        return []


def _words(text: str) -> Iterator[Mention]:
    return (Mention(match[1], match.start()) for match in _WORD.finditer(text) if match[1])


def _in_result(result: Expansion) -> Iterator[Mention]:
    guessed = result.guessed
    for name in dict.fromkeys(word.name for word in _words(result.text)):
        # `floatWIDTH` and `REAL4` come of pasting a WIDTH or a REAL that the host was to define.
        stem = name.rstrip("0123456789")
        if name in guessed and (
            not looks_like_macro(name) or (stem in guessed[name] and not stem.endswith("_"))
        ):
            yield from (Mention(part, 0, result.when) for part in sorted(guessed[name]))
        else:
            yield Mention(name, 0, result.when)


def _end_of_call(text: str, start: int) -> int:
    """The offset after the arguments that follow `start`, or `start` if there is no closed list."""
    depth = 0
    for match in _PARENTHESIS.finditer(text, start) if _OPENS.match(text, start) else ():
        depth += NESTING.get(match[1], 0)
        if depth == 0:
            return match.end()
    return start


def _pasting_macros(root: Unit) -> set[str]:
    """The macros with a `##`, and those with parameters that they may hand on to one."""
    pasting = {macro.name for unit in root.program for macro in unit.definitions if "##" in macro.body}
    return root.with_users(pasting, lambda macro: macro.parameters)
