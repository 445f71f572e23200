"""The names in a folder's kernels and headers. Read only when a rule has a suspect."""

import os
import re
from collections.abc import Iterable, Iterator
from functools import cache, cached_property

from cl_lint.errors import ClLintError
from cl_lint.groups import grouped
from cl_lint.source.file import Source
from cl_lint.source.files import Files
from cl_lint.source.language import HEADER_SUFFIXES, KERNEL_SUFFIXES
from cl_lint.source.outline import Outline
from cl_lint.source.tokens import words_in
from cl_lint.spelling import slips_of

# After this many searches through a folder, an index of it is cheaper.
_SEARCHES = 32
# A project's own macro for the qualifier counts too, as in `KERNEL_FQ void`.
ENTRY_POINT = re.compile(r"\b(?:__kernel|__global__)\b|(?i:kernel)\w{0,20}\s+(?:void|__attribute__)\b")
_INCLUDE = re.compile(rb"#[ \t]*include(.*)")


def defines(source: Source, name: str) -> bool:
    return any(directive.name == "define" and directive.macro == name for directive in source.directives)


class Folder:
    """An index of the words in one folder's kernels and headers, and of the compilers' `known` names."""

    def __init__(self, path: str | None, files: Files, known: Iterable[str]) -> None:
        self._known = known
        self._reader = files
        self._path = path
        self._mentions: dict[str, list[str]] = {}
        self.near = cache(lambda name: self._words & slips_of(name))
        self.definers = cache(self._definers)
        self.guarded_by = cache(self._guarded_by)
        self.outline = cache(self._outline)

    @cached_property
    def _files(self) -> dict[str, bytes]:
        if not self._path:
            return {}
        paths = [os.path.join(self._path, name) for name in self._reader.entries(self._path)]
        sources = [path for path in paths if path.endswith(KERNEL_SUFFIXES + HEADER_SUFFIXES)]
        return {path: self._reader.utf8(path) for path in sources}

    @cached_property
    def _words(self) -> set[bytes]:
        """Comments are included, since this is a first sieve."""
        lines = {name.encode() for name in self._known}
        for path, data in self._files.items():
            if b"#" in data or path.endswith(KERNEL_SUFFIXES):  # a header with no directive is a table
                lines.update(data.split(b"\n"))  # most lines of a large folder repeat
        return words_in(b" ".join(lines))

    def has(self, path: str) -> bool:
        return path in self._files

    def text(self, path: str) -> bytes | None:
        """The text of one file of the folder, as UTF-8."""
        return self._files.get(path)

    def mentions(self, name: str) -> list[str]:
        """The files that hold the word anywhere."""
        word = name.encode("utf-8", "replace")
        if name not in self._mentions and len(self._mentions) < _SEARCHES:
            whole = _whole_word(word)
            self._mentions[name] = [
                path for path, data in self._files.items() if word in data and whole.search(data)
            ]
        return self._mentions[name] if name in self._mentions else self._files_by_word.get(word, [])

    @cached_property
    def _files_by_word(self) -> dict[bytes, list[str]]:
        return grouped((word, path) for path, data in self._files.items() for word in words_in(data))

    def _definers(self, name: str) -> list[str]:
        """The files that `#define` the name."""
        return [outline.source.path for outline in self._mentioning(name) if defines(outline.source, name)]

    def _guarded_by(self, name: str, programs: bool) -> list[Outline]:
        """The files that have this include guard, with or without those that `stand_alone`."""
        guarded = (outline for outline in self._mentioning(name) if outline.is_guarded_by(name))
        return [outline for outline in guarded if programs or not stands_alone(outline.source, self)]

    def includes(self, name: str) -> bool:
        """Whether one of the folder's files includes a file of this name."""
        return name.encode("utf-8", "replace") in self._included

    @cached_property
    def _included(self) -> set[bytes]:
        """The file names on the folder's `#include` lines."""
        lines = (line for data in self._files.values() for line in _INCLUDE.findall(data))
        return {name for line in lines for name in re.split(rb'[\s"<>()/\\]', line)}

    def _mentioning(self, name: str) -> Iterator[Outline]:
        return filter(None, map(self.outline, self.mentions(name)))

    def _outline(self, path: str) -> Outline | None:
        try:
            return Outline(Source(path, self._files[path].decode("utf-8")))
        except ClLintError:
            return None


def stands_alone(source: Source, folder: Folder) -> bool:
    """Whether a file is a program of its own: it has a kernel, and no file of its folder includes it."""
    name = os.path.basename(source.path)
    return (
        not name.endswith(HEADER_SUFFIXES)
        and bool(ENTRY_POINT.search(source.code))
        and not folder.includes(name)
    )


def _whole_word(word: bytes) -> re.Pattern[bytes]:
    """The word comes first in the pattern, which makes the search fast."""
    escaped, letter = re.escape(word), rb"[\w$\x80-\xff]"
    return re.compile(b"%s(?!%s)(?<!%s%s)" % (escaped, letter, letter, escaped))
