"""The macro names that host sources can pass with -D, whole or built from parts."""

import re
from collections.abc import Iterable

from cl_lint.source.folder import read_utf8
from cl_lint.source.tokens import words_in

_LITERAL = re.compile(r'"((?:[^"\\\n]|\\.)*)"|\'((?:[^\'\\\n]|\\.)*)\'')
_PLACEHOLDER = re.compile(r"%[-+ #0-9.]*(?:hh?|ll?|z)?[a-z]|\$?\{[^{}]*\}|\\.")
_FILLER = re.compile(r"[0-9_]")


class HostNames:
    def __init__(self, paths: Iterable[str]) -> None:
        self._words: set[str] = set()
        self._parts: set[str] = set()
        for path in paths:
            text = read_utf8(path).replace(b"-D", b" ")
            self._words.update(word.decode("utf-8", "replace") for word in words_in(text))
            for double, single in _LITERAL.findall(text.decode("utf-8", "replace")):
                self._parts.update(re.findall(r"\w+", _PLACEHOLDER.sub(" ", double or single).upper()))
        # "USE_" + name, and prefix + "_SIZE", leave one end open.
        self._prefixes = tuple(
            part for part in self._parts if part.endswith("_") and len(part.strip("_")) > 1
        )
        self._suffixes = tuple(
            part for part in self._parts if part.startswith("_") and len(part.strip("_")) > 1
        )

    def writes(self, name: str) -> bool:
        """Whether the name stands whole in a host source."""
        return name in self._words

    def may_supply(self, name: str) -> bool:
        upper = name.upper()
        return (
            self.writes(name)
            or upper.startswith(self._prefixes)
            or upper.endswith(self._suffixes)
            or self._joins(upper)
        )

    def _joins(self, name: str) -> bool:
        """Whether literal parts, numbers and underscores spell the name."""
        reached = {0}
        for start in range(min(len(name), 200)):
            if start in reached:
                reached.update(
                    end for end in range(start + 1, len(name) + 1) if name[start:end] in self._parts
                )
                if _FILLER.match(name, start):
                    reached.add(start + 1)
        return len(name) in reached
