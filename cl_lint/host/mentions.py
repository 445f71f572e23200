"""Where host code names a kernel's file. All of these mean `blur.cl`:

"kernels/blur.cl"                                     its path
KernelSource_blur, blur_cl_src, KernelSources::blur   a variable that a build step fills with its text
"blur"                                                its key in a table of sources
"""

import os
import re
from collections.abc import Iterator
from functools import cache, cached_property
from typing import NamedTuple

from cl_lint.groups import grouped
from cl_lint.host.facts import Statement
from cl_lint.host.repository import Repository, parts_of
from cl_lint.source.language import HEADER_SUFFIXES, KERNEL_SUFFIXES

_WORD = re.compile(r'"(\d+)"|(?:\w+::)?\w+(?![\w:])|\w+')
_WORD_BYTES = bytes(
    34 if b == 39 else b if b < 128 and (chr(b).isalnum() or b in b'_:."+-') else 32 for b in range(256)
)
SAYS_SOURCE = re.compile(r"(?i)source|src|_(?:open)?cl\b|_code\b")
_FILLER = re.compile(rb"(?:kernels?|sources?|src|o?cl|opencl|code|program)+|s")
_PATH_END = re.compile(r"[\w.+-]{1,99}(?:/[\w.+-]{1,99}){0,9}\Z")
_LOADS = re.compile(r"(?i)(?:source|src|load|read)\w*\(\s*\Z")


class Mention(NamedTuple):
    """A kernel's file, and where a statement's code names it. One that `is_text` stands for its content."""

    path: str
    start: int
    end: int
    is_text: bool


class Mentions:
    """The mentions in one repository."""

    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._named = cache(self._named_by_variable)
        self.may_name = cache(self._may_name)
        self.within = cache(self._within)

    def naming(self, kernel: str) -> list[str]:
        """The host files that name a kernel's file."""
        return [host for host in self.likely(kernel) if kernel in self.named_in(host)]

    def likely(self, kernel: str) -> list[str]:
        holders = self._repository.holding(b" ".join(_key(_stem(kernel))).decode())
        return [host for host in holders if kernel in self.may_name(host)]

    def _may_name(self, host: str) -> set[str]:
        """Found with no lexing, since a stem such as `copy` is a word of most files."""
        words = set(self._repository.text(host).translate(_WORD_BYTES).decode().split())
        names = (name[0] for word in filter(SAYS_SOURCE.search, words) for name in _WORD.finditer(word))
        found = {path for name in names for path in self._named(name)}
        for word in words:
            if '"' in word:
                stems = (
                    _stem(text) if text.endswith(KERNEL_SUFFIXES) else text for text in word.split('"')[:-1]
                )
                found.update(*(self._by_stem.get(stem, ()) for stem in stems))
        return found

    def named_in(self, host: str) -> set[str]:
        return {mention.path for found in self.within(host).values() for mention in found}

    def _within(self, host: str) -> dict[Statement, list[Mention]]:
        file = self._repository.lexed(host)
        likely = (each for each in file.statements if '"' in each.code or SAYS_SOURCE.search(each.code))
        return {
            each: found for each in likely if (found := list(self._in_code(host, each.code, file.strings)))
        }

    def _in_code(self, host: str, code: str, strings: list[str]) -> Iterator[Mention]:
        for word in _WORD.finditer(code):
            before, is_text = code[max(0, word.start() - 40) : word.start()], True
            if word[1] is None:
                paths = self._named(word[0])
            elif (text := strings[int(word[1])]).endswith(KERNEL_SUFFIXES) or (
                text.endswith(HEADER_SUFFIXES) and "include" not in before
            ):
                paths = self._named_by_path(text)
            else:
                paths, is_text = self._by_stem.get(text, []), bool(_LOADS.search(before))
            if path := _nearest(paths, host):
                yield Mention(path, *word.span(), is_text)

    def _named_by_path(self, text: str) -> list[str]:
        """By the longest ending that some file has."""
        found = _PATH_END.search(text[-300:].replace("\\", "/"))
        steps = found[0].split("/") if found else []
        endings = (self._repository.ending_in("/".join(steps[first:])) for first in range(len(steps)))
        return next(filter(None, endings), [])

    def _named_by_variable(self, word: str) -> list[str]:
        name = word.rpartition(":")[2]
        name = name if SAYS_SOURCE.search(name) else word
        paths = self._by_key.get(_key(name), []) if SAYS_SOURCE.search(name) else []
        exact = [
            path for path in paths if re.search(rf"(?:^|[_:]){re.escape(_stem(path))}(?:$|[_A-Z])", name)
        ]
        # A stem such as `kernel` leaves no key, so all of it must be there, and more.
        return exact if not _key(name) and "_" in name else (exact or paths) if _key(name) else []

    @cached_property
    def _by_stem(self) -> dict[str, list[str]]:
        return grouped((_stem(path), path) for path in self._repository.kernels)

    @cached_property
    def _by_key(self) -> dict[tuple[bytes, ...], list[str]]:
        return grouped((_key(stem), path) for stem, paths in self._by_stem.items() for path in paths)


def _stem(path: str) -> str:
    return os.path.splitext(os.path.basename(path))[0]


def _key(name: str) -> tuple[bytes, ...]:
    """The parts that a file's stem and its variable have in common."""
    return tuple(part for part in parts_of(name.encode("utf-8", "replace")) if not _FILLER.fullmatch(part))


def _nearest(paths: list[str], host: str) -> str | None:
    """The one that has most folders in common with the host file."""
    if len(paths) < 2:
        return paths[0] if paths else None
    shared = [len(os.path.commonpath([path, host])) for path in paths]
    return paths[shared.index(max(shared))] if shared.count(max(shared)) == 1 else None
