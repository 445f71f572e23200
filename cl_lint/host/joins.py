"""The texts of one host file that hold kernel files, as those files in order with the gaps between them."""

import re
from collections.abc import Iterator
from functools import cache

from cl_lint.host.code import Text
from cl_lint.host.conditions import When
from cl_lint.host.facts import SAYS_SOURCE, Program
from cl_lint.host.mentions import KernelMentions
from cl_lint.host.repository import Repository
from cl_lint.host.values import UNSET, Comma, Hole, Piece, Value, choice_of, decided, variants, within

_GAP, _COMMA = "", ","  # the parts that are no file
_LOADS = re.compile(r"(?i)source|src|load|read|include|open")
_IN_AN_ELSE = re.compile(r"#\s*el(?:se|if)\b[^#]*\Z")
_MOST_NESTED = 6


def joins_in(host: str, repository: Repository, mentions: KernelMentions) -> Iterator[tuple[Program, bool]]:
    """Each join, and whether its files only stand in one list."""
    reader, file = _Reader(host, repository, mentions), repository.parsed(host)
    values = {(tuple(map(id, value)), use.when): value for use in file.flow.uses for value in use.values}
    seen = set()
    for (_, when), value in values.items():
        value = reader.linked(value, 0)
        if not mentions.names_any(host, value):
            continue
        for variant in variants(mentions.pruned(host, value), when):
            parts = reader.parts(variant.pieces, variant.when, 0, False)
            files: dict[str, None] = {}
            gaps = set()
            for part in parts:
                if part == _GAP:
                    gaps.add(len(files))
                elif part != _COMMA:
                    if part in files:  # what seemed a gap after it is a hole in it
                        gaps.discard(len(files))
                    files[part] = None
            if files and (*parts,) not in seen:
                seen.add((*parts,))
                yield (
                    Program(tuple(files), tuple(sorted(gaps)), host, reader.line(variant.pieces)),
                    _COMMA in parts,
                )


def is_parted(fragment: str, kernel: str, repository: Repository, mentions: KernelMentions) -> bool:
    """Whether the host plainly no longer puts a fragment before a kernel. It may do so in ways not seen."""
    hosts = mentions.naming(fragment)
    if not all(map(repository.is_parsed, hosts)) or any(
        repository.parsed(it).code.errors for it in mentions.likely(kernel)
    ):
        return False
    joins = [join for host in hosts for join, is_list in joins_in(host, repository, mentions) if not is_list]
    # A fragment that is still named is out of this program only if it is seen where it goes instead.
    return not hosts or any(fragment in join.files and len(join.files) > 1 for join in joins)


class _Reader:
    def __init__(self, host: str, repository: Repository, mentions: KernelMentions) -> None:
        self._host = host
        self._repository = repository
        self._mentions = mentions
        self._returned = cache(
            lambda name: repository.returned(name, filter(mentions.may_name, repository.spelling(name)))
        )

    def linked(self, value: Value, depth: int) -> Value:
        """A value with the texts of other files' functions in place. Each override of one is a choice."""
        found: list[Piece] = []
        for piece in value:
            results: list[Value] = []
            if (
                isinstance(piece, Hole)
                and piece.name.endswith("()")
                and SAYS_SOURCE.search(piece.name)
                and depth < 3
            ):
                results = self._returned(piece.name[:-2]) if len(value) > 1 or depth else []
                results = [self.linked(it, depth + 1) for it in results]
                results = [it for it in results if self._mentions.files(self._host, [it], frozenset())]
            if len(results) > 1:
                found.append(choice_of(results, -id(piece)))
            else:
                found += results[0] if results else [piece]
        return tuple(found)

    def parts(self, pieces: Value, when: When, depth: int, is_loaded: bool) -> list[str]:
        parts: list[str] = []
        text = ""
        for piece in pieces:
            found = self._parts_of(piece, when, depth, is_loaded)
            text += piece.text if isinstance(piece, Text) and found == [_GAP] else ""
            # A file under the text's own #else is an alternative to what came before.
            parts += [_GAP] if found and _IN_AN_ELSE.search(text[-400:]) else found
        return parts

    def _parts_of(self, piece: Piece, when: When, depth: int, is_loaded: bool) -> list[str]:
        if isinstance(piece, Comma):
            return [_COMMA]
        # A bare word is a file only where it is loaded.
        if isinstance(piece, Hole) or (
            isinstance(piece, Text) and (is_loaded or not piece.text.isidentifier())
        ):
            path = self._mentions.file(self._host, piece, is_loaded)
            if path:
                return [path]
        if piece == UNSET or (isinstance(piece, Text) and not piece.text.strip()):
            return []
        if isinstance(piece, Hole) and depth < _MOST_NESTED:
            inner = self.parts(
                decided(piece.inner, when) or (), when, depth + 1, bool(_LOADS.search(piece.name))
            )
            if len(files := {*inner} - {_GAP, _COMMA}) == 1:  # the rest is its folder, or how it is read
                return [*files]
            if files and inner.count(_COMMA) == 1:
                return inner[1:]
        return [_GAP]

    def line(self, pieces: Value) -> int:
        """The line that first names a file."""
        file = self._repository.parsed(self._host)
        for piece in within(pieces, frozenset(), set()):
            if self._mentions.file(self._host, piece, is_loaded=True):
                if isinstance(piece, Text) and piece in file.code.strings:
                    return file.line_of(piece)
                word = piece.text if isinstance(piece, Text) else piece.name.removesuffix("()")
                return file.line_of(Text("", 0, len(file.data)), word)
        return 1
