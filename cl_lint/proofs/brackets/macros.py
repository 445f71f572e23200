"""The macros whose expansion leaves brackets unpaired."""

from bisect import bisect
from collections.abc import Iterable, Iterator

from cl_lint.source import tokens
from cl_lint.source.brackets import unpaired
from cl_lint.source.definition import Definition
from cl_lint.source.file import Span
from cl_lint.source.tokens import words_in
from cl_lint.symbolic.unit import Unit

# A shorter word that is only handed to a macro is too often the start of a name by chance.
_SHORTEST_START = 3
_ARGUMENT_REACH = 10_000  # characters


class BracketMacros:
    """The macros with an unpaired bracket in some definition, and those that may use them: `names`."""

    def __init__(self, root: Unit, given: Iterable[object]) -> None:
        seeds = [macro for macro in given if isinstance(macro, Definition) and unpaired(macro.body)]
        seeds += [macro for unit in root.program for macro in unit.unpaired_macros]
        self.names = root.with_users({macro.name for macro in seeds})
        self._starts: set[str] = set()
        self.may_paste = bool(seeds and root.users({"##"}))
        if self.may_paste:
            self._starts = {name[:end] for name in self.names for end in range(1, min(len(name), 100))}
        suspects = root.users(self.names | self._starts)
        self._hiding = root.with_users({macro.name for macro in suspects if self.hidden_in(macro)})
        self.names |= self._hiding
        long_starts = {start for start in self._starts if len(start) >= _SHORTEST_START}
        self._sought = {word.encode("utf-8", "replace") for word in self.names | long_starts}

    def hidden_in(self, macro: Definition) -> bool:
        """Whether a macro's body holds a use that cannot be counted."""
        words = ["", *macro.tokens, ""]
        return any(
            self._hides(*words[index - 1 : index + 2])
            for index, word in enumerate(words)
            if (word in self.names or word in self._starts) and word not in (macro.parameters or ())
        )

    def uses(self, code: Span) -> Iterator[tuple[Span, bool]]:
        """Where the names stand in the code, and whether their brackets can be counted there."""
        text = code.text
        if self._sought.isdisjoint(words_in(text.encode("utf-8", "replace"))):
            return
        found = [
            (match, self._hides(_before(text, match.start()), match[0], _after(text, match.end())))
            for match in tokens.TOKEN.finditer(text)
            if match[0] in self.names or match[0] in self._starts
        ]
        doubts = [match.start() for match, hides in found if hides or match[0] in self._hiding]
        for match, hides in found:
            if hides or match[0] in self.names:
                # A macro's own brackets may pair with those that its arguments bring.
                doubt = bisect(doubts, match.start())
                hides = hides or (doubt < len(doubts) and _in_arguments(text, match.end(), doubts[doubt]))
                yield Span(code.source, code.start + match.start(), code.start + match.end()), not hides

    def _hides(self, before: str, word: str, after: str) -> bool:
        """A name that is handed to a macro may be used any number of times, and a start may be pasted."""
        if word in self.names and before in ("(", ",") and after in (",", ")"):
            return True
        return word in self._starts and (after == "##" or (after == "," and len(word) >= _SHORTEST_START))


def _before(text: str, offset: int) -> str:
    return text[max(0, offset - 80) : offset].rstrip()[-1:]


def _after(text: str, offset: int) -> str:
    return text[offset : offset + 80].lstrip()[:1]


def _in_arguments(text: str, name_end: int, offset: int) -> bool:
    """Whether a call is still open at `offset`. One that is open at the end of our reach may be."""
    if _after(text, name_end) != "(":
        return False
    start = text.index("(", name_end) + 1
    return ")" not in unpaired(text[start : min(offset, start + _ARGUMENT_REACH)])
