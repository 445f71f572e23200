"""How names are used in a file, in what it includes and in its own folder."""

from collections.abc import Iterator
from typing import NamedTuple
from weakref import WeakKeyDictionary

from cl_lint.analysis.trace import Trace
from cl_lint.source import tokens
from cl_lint.source.directives import GUARDS
from cl_lint.source.file import Source
from cl_lint.source.folder import Folder, words_in
from cl_lint.source.loader import identity
from cl_lint.source.outline import Outline
from cl_lint.spelling import one_slip

# More uses than this tell a rule nothing new.
_ENOUGH = 8


class Usage(NamedTuple):
    """Counts outside comments: in guards, and everywhere else."""

    tested: int = 0
    other: int = 0
    defined: bool = False


class _Lexicon:
    """Words by their ends: one slip leaves a word's first or last two letters alone."""

    def __init__(self, words: set[bytes]) -> None:
        self._by_end: dict[tuple[int, bytes, bool], list[bytes]] = {}
        for word in words:
            if len(word) > 3 and word[0] > ord("9"):
                self._by_end.setdefault((len(word), word[:2], True), []).append(word)
                self._by_end.setdefault((len(word), word[-2:], False), []).append(word)

    def near(self, name: str) -> set[str]:
        word = name.encode("utf-8", "replace")
        half = max(len(word) // 2 - 1, 2)
        close = {
            other.decode("utf-8", "replace")
            for length in (len(word) - 1, len(word), len(word) + 1)
            for key in ((length, word[:2], True), (length, word[-2:], False))
            for other in self._by_end.get(key, ())
            if other[:half] == word[:half] or other[-half:] == word[-half:]
        }
        return {other for other in close if one_slip(name, other)}


_lexicons: WeakKeyDictionary[Source | Folder, _Lexicon] = WeakKeyDictionary()


def _lexicon(place: Source | Folder) -> _Lexicon:
    if place not in _lexicons:
        words = place.words if isinstance(place, Folder) else words_in(place.code.encode("utf-8", "replace"))
        _lexicons[place] = _Lexicon(words)
    return _lexicons[place]


class Names:
    def __init__(self, trace: Trace, folder: Folder) -> None:
        self._own = trace.outline
        self._included = [outline for outline in trace.headers if outline.source.path != trace.source.path]
        self._folder = folder

    def near(self, name: str) -> list[str]:
        """The words that are one slip from `name`."""
        places: list[Source | Folder] = [self._folder, self._own.source, *(o.source for o in self._included)]
        return sorted({word for place in places for word in _lexicon(place).near(name)})

    def local_usage(self, name: str) -> Usage:
        """In the file alone, which costs no reading."""
        return _count(name, iter([self._own]))

    def usage(self, name: str) -> Usage:
        return _count(name, self._outlines(name))

    def is_defined(self, name: str) -> bool:
        return any(
            directive.name == "define" and tokens.split(directive.text[: len(name) + 1])[:1] == [name]
            for outline in self._outlines(name)
            for directive in outline.source.directives
            if directive.text.startswith(name)
        )

    def guarded_by(self, name: str) -> list[Outline]:
        """The files that have this include guard: this one first, then those it includes."""
        found: dict[str, Outline] = {}
        for outline in self._outlines(name):
            if outline.include_guard and outline.include_guard.name == name:
                found.setdefault(identity(outline.source.path), outline)
        return list(found.values())

    def _outlines(self, name: str) -> Iterator[Outline]:
        known = [self._own, *self._included]
        yield from (outline for outline in known if name in outline.source.code)
        seen = {outline.source.path for outline in known}
        for path in self._folder.mentions(name):
            if path not in seen and (outline := self._folder.outline(path)):
                yield outline


def _count(name: str, outlines: Iterator[Outline]) -> Usage:
    tested = other = 0
    defined = False
    for outline in outlines:
        code = outline.source.code
        offset = tokens.find_word(code, name)
        while offset >= 0 and tested + other < _ENOUGH:
            before = tokens.split(code[code.rfind("\n", 0, offset) + 1 : offset])
            in_guard = before[:1] == ["#"] and "".join(before[1:2]) in GUARDS
            # `#endif X` and the like repeat a guard's spelling, right or wrong.
            if before[:2] not in (["#", "endif"], ["#", "else"]):
                tested, other = tested + in_guard, other + (not in_guard)
            defined |= before == ["#", "define"]
            offset = tokens.find_word(code, name, offset + len(name))
        if tested + other == _ENOUGH:
            break
    return Usage(tested, other, defined)
