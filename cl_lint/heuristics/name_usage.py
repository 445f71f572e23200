"""How names are used in a file, in what it includes and in its own folder."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain, islice
from typing import NamedTuple

from cl_lint.groups import grouped
from cl_lint.heuristics.typos import words_of
from cl_lint.source import tokens
from cl_lint.source.directives import GUARDS
from cl_lint.source.file import Source
from cl_lint.source.folder import Folder, defines, stands_alone
from cl_lint.source.outline import Outline
from cl_lint.spelling import slips_of
from cl_lint.symbolic.unit import Unit

# More uses than this tell a rule nothing new.
_ENOUGH = 8
# After this many searches through one file, an index of it is cheaper.
_SEARCHES = 100


class Usage(NamedTuple):
    """Counts outside comments: in guards, and everywhere else."""

    tested: int = 0
    other: int = 0
    defined: bool = False


class NameUsage:
    """An index of how names are used in a file, in what it includes and in its folder."""

    def __init__(self, unit: Unit, folder: Folder) -> None:
        self._own = unit.outline
        self._included = [outline for outline in unit.headers if outline.source.path != unit.source.path]
        self._folder = folder
        self._asked = 0

    @cached_property
    def _outside_folder(self) -> list[Source]:
        """Headers from other folders, and the file itself if the disk has another version."""
        own = self._own.source
        headers = [outline.source for outline in self._included if not self._folder.has(outline.source.path)]
        is_saved = self._folder.text(own.path) == own.text.encode("utf-8", "replace")
        return headers if is_saved else [own, *headers]

    def near(self, name: str) -> set[str]:
        """The words that are one slip from `name`, among them those of OpenCL and its compilers."""
        found = set(self._folder.near(name))
        for source in self._outside_folder:
            found |= slips_of(name) & source.words
        return {word.decode("utf-8", "replace") for word in found}

    def local_usage(self, name: str) -> Usage:
        """The uses of a name in the file alone, which costs no reading."""
        self._asked += 1
        if self._asked < _SEARCHES:
            return _count(_uses(name, [self._own]))
        return _count((self._own.source.code, offset) for offset in self._offsets.get(name, ()))

    @cached_property
    def _offsets(self) -> dict[str, list[int]]:
        return grouped((word[0], word.start()) for word in re.finditer(r"[\w$]+", self._own.source.code))

    def has_word(self, word: str | None, besides: str) -> bool:
        """Whether another name in the file has this word, in any case."""
        return word is not None and any(name != besides for name in self._vocabulary.get(word.upper(), ()))

    @cached_property
    def _vocabulary(self) -> dict[str, list[str]]:
        return grouped((word.upper(), name) for name in self._offsets for word in words_of(name))

    def usage(self, name: str) -> Usage:
        return _count(_uses(name, self.mentioning(name)))

    def is_defined(self, name: str) -> bool:
        if any(defines(outline.source, name) for outline in self._read_with(name)):
            return True
        return any(path not in self._read for path in self._folder.definers(name))

    def sharing_guard(self, name: str) -> Iterator[Outline]:
        """The other files with this include guard that could meet this one, those it includes first."""
        own = self._own.source
        in_folder = self._folder.guarded_by(name, programs=True)
        if len(in_folder) > 1 and stands_alone(own, self._folder):
            in_folder = self._folder.guarded_by(name, programs=False)
        included = (outline for outline in self._included if outline.is_guarded_by(name))
        return (other for other in chain(included, in_folder) if other.source.identity != own.identity)

    @cached_property
    def _read(self) -> dict[str, Outline]:
        """The file and its headers, by path. They stand in for the folder's copies, which may be older."""
        return {outline.source.path: outline for outline in (self._own, *self._included)}

    def _read_with(self, name: str) -> Iterator[Outline]:
        return (outline for outline in self._read.values() if name in outline.source.code)

    def mentioning(self, name: str) -> Iterator[Outline]:
        """The files that hold the word: this one, its headers, then the rest of its folder."""
        yield from self._read_with(name)
        for path in self._folder.mentions(name):
            if path not in self._read and (outline := self._folder.outline(path)):
                yield outline


def _count(places: Iterable[tuple[str, int]]) -> Usage:
    """`places` are the code and the offset of each use."""
    tested = other = 0
    defined = False
    for code, offset in islice(places, _ENOUGH):
        start = code.rfind("\n", 0, offset) + 1
        before = tokens.split(code[start : min(offset, start + 200)])
        in_guard = before[:1] == ["#"] and "".join(before[1:2]) in GUARDS
        # `#endif X` and the like repeat a guard's spelling, right or wrong.
        if before[:2] not in (["#", "endif"], ["#", "else"]):
            if in_guard:
                tested += 1
            else:
                other += 1
        defined |= before == ["#", "define"]
    return Usage(tested, other, defined)


def _uses(name: str, outlines: Iterable[Outline]) -> Iterator[tuple[str, int]]:
    for outline in outlines:
        code = outline.source.code
        offset = tokens.find_word(code, name)
        while offset >= 0:
            yield code, offset
            offset = tokens.find_word(code, name, offset + len(name))
