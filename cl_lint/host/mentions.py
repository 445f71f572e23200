"""Where host code names a kernel's file. All of these mean `blur.cl`:

"kernels/blur.cl"                                     its path
KernelSource_blur, blur_cl_src, KernelSources::blur   a variable that a build step fills with its text
"blur"                                                its key in a table of sources
"""

import os
import re
from collections.abc import Iterable
from functools import cache, cached_property

from cl_lint.groups import grouped
from cl_lint.host.code import Text
from cl_lint.host.conditions import When
from cl_lint.host.repository import Repository, parts_of
from cl_lint.host.values import UNSET, Hole, KeyValue, Piece, TextChoice, Value, within
from cl_lint.source.language import HEADER_SUFFIXES, KERNEL_SUFFIXES
from cl_lint.source.literal_text import split_address

_WORD = re.compile(r"(?:\w+::)?\w+(?![\w:])|\w+")
_WORD_BYTES = bytes(
    34 if b == 39 else b if b < 128 and (chr(b).isalnum() or b in b'_:."+-') else 32 for b in range(256)
)
_SAYS_KERNEL = re.compile(r"(?i)source|src|_(?:open)?cl\b|_code\b")
_FILLER = re.compile(rb"(?:kernels?|sources?|src|o?cl|opencl|code|program)+|s")
_PATH_END = re.compile(r"[\w.+-]{1,99}(?:/[\w.+-]{1,99}){0,9}\Z")
_UNKNOWN = Hole("")
_EMBEDDED_HEADER = re.compile(r"(\w+)_(h|hpp)")


class KernelMentions:
    """The mentions in one repository."""

    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._named = cache(self._named_by_variable)
        self.likely = cache(self._likely)
        self.may_name = cache(self._may_name)
        self._pruned: dict[int, tuple[Piece, bool, Piece]] = {}
        self.named_in = cache(self._named_in)

    def naming(self, kernel: str) -> list[str]:
        """The host files that name a kernel's file."""
        return [host for host in self.likely(kernel) if kernel in self.named_in(host)]

    def _likely(self, kernel: str) -> list[str]:
        if literal := self._repository.literals.get(kernel):
            users = (
                self._repository.spelling(literal.variable) if literal.variable in self._by_variable else []
            )
            return list(dict.fromkeys([split_address(kernel)[0], *users]))
        holders = self._repository.holding(b" ".join(_key(_stem(kernel))).decode())
        return [host for host in holders if kernel in self.may_name(host)]

    def _may_name(self, host: str) -> set[str]:
        """Found with no parsing, since a stem such as `copy` is a word of most files."""
        words = set(self._repository.text(host).translate(_WORD_BYTES).decode().split())
        names = (name[0] for word in filter(_SAYS_KERNEL.search, words) for name in _WORD.finditer(word))
        found = {path for name in names for path in self._named(name)}
        found.update(self._repository.files.literals(host))
        variables = (
            (word.rpartition(":")[2].rpartition(".")[2] for word in words) if self._by_variable else ()
        )
        found.update(self._by_variable[word] for word in variables if word in self._by_variable)
        for word in words:
            if '"' in word:
                stems = (
                    _stem(text) if text.endswith(KERNEL_SUFFIXES) else text for text in word.split('"')[:-1]
                )
                found.update(*(self._by_stem.get(stem, ()) for stem in stems))
        return found

    def _named_in(self, host: str) -> set[str]:
        if not self._repository.is_parsed(host):
            return self.may_name(host)
        file = self._repository.parsed(host)
        values = [tuple(file.code.strings), *(value for use in file.flow.uses for value in use.values)]
        return self.files(host, values, frozenset())

    def files(self, host: str, values: Iterable[Value], when: When) -> set[str]:
        """The kernel files that some values may name, in the runs that meet a condition."""
        seen: set[int] = set()
        naming = self.naming_among(host, values)
        pieces = (piece for value in naming for piece in within(self.pruned(host, value), when, seen))
        paths = (self.file(host, piece) for piece in pieces)
        return {path for path in paths if path and path.endswith(KERNEL_SUFFIXES)}

    def naming_among(self, host: str, values: Iterable[Value]) -> tuple[Value, ...]:
        """The values that name some file, each once."""
        distinct = {id(value): value for value in values}.values()
        return tuple(value for value in distinct if self.names_any(host, value))

    def pruned(self, host: str, value: Value) -> Value:
        """A value with a plain hole for each choice, entry or call that names no file."""
        return tuple(self._pruned_piece(host, piece)[0] for piece in value)

    def names_any(self, host: str, value: Value) -> bool:
        return any(self._pruned_piece(host, piece)[1] for piece in value)

    def _pruned_piece(self, host: str, piece: Piece) -> tuple[Piece, bool, Piece]:
        """The piece without what names no file, and whether it names any. The last keeps its id in use."""
        if id(piece) not in self._pruned:
            self._pruned[id(piece)] = *self._prune(host, piece), piece
        return self._pruned[id(piece)]

    def _prune(self, host: str, piece: Piece) -> tuple[Piece, bool]:
        if isinstance(piece, Text | Hole) and self.file(host, piece, is_loaded=True):
            return piece, True
        if isinstance(piece, TextChoice) and any(self.names_any(host, arm) for _, arm in piece.arms):
            return piece._replace(
                arms=tuple((when, self.pruned(host, arm)) for when, arm in piece.arms)
            ), True
        if isinstance(piece, Hole) and self.names_any(host, piece.inner):
            return piece._replace(inner=self.pruned(host, piece.inner)), True
        if isinstance(piece, KeyValue) and self.names_any(host, piece.key + piece.value):
            return Hole("", 0, self.pruned(host, piece.key + piece.value)), True
        is_plain = piece == UNSET or not isinstance(piece, TextChoice | KeyValue | Hole)
        return piece if is_plain else _UNKNOWN, False

    def file(self, host: str, piece: Text | Hole, is_loaded: bool = False) -> str | None:
        """The file that a literal or a variable names. One that `is_loaded` may have any suffix."""
        if isinstance(piece, Hole):
            name = piece.name.rpartition(".")[2].removesuffix("()")
            if not piece.serial and (literal := self._by_variable.get(name.rpartition(":")[2])):
                return literal
            return _nearest(self._named(name) or self._embedded_header(host, name), host)
        literal = self._repository.parsed(host).literal_at(piece)
        if literal and literal in self._repository.files.literals(host):
            return literal
        if piece.text.endswith(KERNEL_SUFFIXES + HEADER_SUFFIXES) or (is_loaded and "." in piece.text):
            return _nearest(self._named_by_path(piece.text), host)
        return _nearest(self._by_stem.get(piece.text, []), host)

    def _embedded_header(self, host: str, name: str) -> list[str]:
        """A build step turns `sizes.h` into `sizes_h`, in a file of that name or with `sizes_h_len`."""
        found = _EMBEDDED_HEADER.fullmatch(name)
        paths = self._repository.ending_in(f"{found[1]}.{found[2]}") if found else []
        sign = name.encode() + rb'(?:_len|_size|\.\w+[">])'
        return paths if paths and re.search(sign, self._repository.text(host)) else []

    def _named_by_path(self, text: str) -> list[str]:
        """By the longest ending that some file has."""
        found = _PATH_END.search(text[-300:].replace("\\", "/"))
        steps = found[0].split("/") if found else []
        endings = (self._repository.ending_in("/".join(steps[first:])) for first in range(len(steps)))
        return next(filter(None, endings), [])

    def _named_by_variable(self, word: str) -> list[str]:
        name = word.rpartition(":")[2]
        name = name if _SAYS_KERNEL.search(name) else word
        paths = self._by_key.get(_key(name), []) if _SAYS_KERNEL.search(name) else []
        exact = [
            path for path in paths if re.search(rf"(?:^|[_:]){re.escape(_stem(path))}(?:$|[_A-Z])", name)
        ]
        # A stem such as `kernel` leaves no key, so all of it must be there, and more.
        return exact if not _key(name) and "_" in name else (exact or paths) if _key(name) else []

    @cached_property
    def _by_stem(self) -> dict[str, list[str]]:
        return grouped(
            (_stem(it), it) for it in self._repository.kernels if it not in self._repository.literals
        )

    @cached_property
    def _by_variable(self) -> dict[str, str]:
        """The kernels in strings that a variable's name tells from all others."""
        literals = grouped((each.variable, address) for address, each in self._repository.literals.items())
        return {name: found[0] for name, found in literals.items() if name and len(found) == 1}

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
