"""Find the repository's files in a source that a driver was given.

Hosts strip comments and blanks, so texts are compared as their tokens, with one space between. Each file
that has most of its words in the source is sought whole, and failing that as a template, segment by
segment. The matches with the most code win. A short segment, such as `}`, could match anywhere, so it
counts only next to another of its file, or as the one match after the segment before it. What no match
takes is text that the host made.
"""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache, cached_property, lru_cache
from itertools import accumulate
from typing import NamedTuple

from cl_lint.builds.recorded import Checkout
from cl_lint.builds.recorded_template import Segment, Template
from cl_lint.errors import ClLintError
from cl_lint.groups import grouped
from cl_lint.settings.records import SourcePart
from cl_lint.source.file import Source
from cl_lint.source.language import KERNEL_SUFFIXES

_TOKEN = re.compile(r"(\w+|\S)")
_NAME = re.compile(r"\b[^\W\d]\w*")
_BLANKS = re.compile(r"\s*")
_WORDS_KEPT = 0.7  # the least share of a file's words that a host leaves, where it only replaces words
_SURE_LENGTH = 60  # of the tokens that do not match by chance


class Match(NamedTuple):
    """A part in a source, from its first token to the one after it. `weight` is the length of its code."""

    start: int
    end: int
    weight: int
    is_sure: bool  # that it is no match by chance
    part: SourcePart
    marks: list[str]


def _spaced(code: str) -> str:
    """The tokens with a space around each, except at an end where a word may go on in a hole."""
    text = " ".join(["", *_TOKEN.findall(code), ""])
    if re.match(r"\w", code):
        text = text.lstrip()
    return text.rstrip() if re.match(r"\w", code[-1:]) else text


class _Text:
    """A source's code, and the same as `_spaced` tokens."""

    def __init__(self, code: str) -> None:
        self.code = code
        pieces = _TOKEN.split(code)
        self.spaced = " ".join(["", *pieces[1::2], ""])
        self._code_starts = list(accumulate(map(len, pieces)))[::2]
        self._starts = list(accumulate((len(token) + 1 for token in pieces[1::2]), initial=1))

    def offset(self, at: int) -> int:
        """The place in `code` for one in `spaced`. A space stands for the end of the token before it."""
        token = max(0, bisect_right(self._starts, at) - 1)
        return self._code_starts[token] + max(0, at - self._starts[token])

    def next_token(self, offset: int) -> int:
        blanks = _BLANKS.match(self.code, offset)
        return blanks.end() if blanks else offset

    def extent(self, edges: list[int]) -> tuple[int, int]:
        return self.next_token(edges[0]), self.next_token(edges[-1])

    def find(self, stretches: list[str]) -> Iterator[list[int]]:
        """Each way in which the stretches follow each other, as the offsets of their starts and ends.

        An empty stretch is the first or the last, and stands for the start or the end of a line.
        """
        sought = [each for each in stretches if each.strip()]
        first = self.spaced.find(sought[0]) if sought else -1
        while first >= 0:
            edges, at = [], first
            for stretch in sought:
                at = self.spaced.find(stretch, at)
                if at < 0:
                    return
                edges += [self.offset(at), self.offset(at + len(stretch))]
                at += len(stretch.rstrip())
            if not stretches[0].strip():
                line_start = self.code.rfind("\n", 0, self.next_token(edges[0])) + 1
                edges[:0] = [self.next_token(line_start)] * 2
            if not stretches[-1].strip():
                edges += [(self.code + "\n").index("\n", self.offset(at))] * 2
            yield edges
            first = self.spaced.find(sought[0], first + 1)


class _File:
    """What is sought of one file of the repository."""

    def __init__(self, name: str, checkout: Checkout) -> None:
        self.name = name
        self._checkout = checkout
        self._source = checkout.source(name)
        self.words = _words(self._source.code)
        self._stretches = cache(_stretches)

    @cached_property
    def _whole(self) -> str:
        return _spaced(f" {self._source.code} ")

    def whole_in(self, text: _Text) -> Iterator[Match]:
        is_sure = self.name.endswith(KERNEL_SUFFIXES) or len(self._whole) >= _SURE_LENGTH
        for edges in text.find([self._whole]):
            yield Match(*text.extent(edges), len(self._whole), is_sure, SourcePart(self.name), [])

    def placeholders(self, words: frozenset[str]) -> frozenset[str] | None:
        """The file's words that a source lacks, so that the host has replaced them. None if too many."""
        has_marks, own = self._as_template
        if has_marks:  # a missing word may be in a segment that was dropped
            return frozenset()
        return own - words if len(own & words) >= _WORDS_KEPT * len(own) else None

    @cached_property
    def _as_template(self) -> tuple[bool, frozenset[str]]:
        template = self._checkout.template(self._source, frozenset())
        return bool(template.marks), _words(template.code)

    def segments_in(self, text: _Text, placeholders: frozenset[str]) -> Iterator[Match]:
        includes = (" ".join(each.span.text.split()) for each in self._source.includes)
        placeholders |= {each for each in includes if _spaced(each) not in text.spaced}
        template = self._checkout.template(self._source, placeholders)
        for number, (segment, stretches) in enumerate(self._stretches(template), 1):
            weight = sum(map(len, stretches))
            is_sure = weight >= _SURE_LENGTH or any("kernel void" in each for each in stretches)
            for edges in text.find(stretches):
                fills = [text.code[start:end] for start, end in zip(edges[1::2], edges[2::2], strict=False)]
                by_hole = grouped(zip(segment.names, fills, strict=True))
                # One text serves for all the places of a hole that were filled alike.
                few = {hole: each if len(set(each)) > 1 else each[:1] for hole, each in by_hole.items()}
                part = SourcePart(self.name, segment=number, fills=few)
                yield Match(*text.extent(edges), weight, is_sure, part, template.marks)


def _words(code: str) -> frozenset[str]:
    return frozenset(_NAME.findall(code))


def _stretches(template: Template) -> list[tuple[Segment, list[str]]]:
    return [(each, [_spaced(template.text(span)) for span in each.code]) for each in template.segments]


class Matcher:
    """The search for some files in many sources. Of equal files, the first is taken."""

    def __init__(self, names: Iterable[str], checkout: Checkout) -> None:
        self._files: list[_File] = []
        for name in names:
            with suppress(ClLintError):  # its own check says why it cannot be read
                self._files.append(_File(name, checkout))
        # Sources that differ only in numbers have the same words.
        self._within = lru_cache(lambda words: [each for each in self._files if each.words <= words])
        self._placeholders = lru_cache(lambda words: [each.placeholders(words) for each in self._files])

    def matches(self, source: Source) -> list[Match]:
        """The matches that do not overlap, in the source's order."""
        text, words = _Text(source.code), _words(source.code)
        found = [match for file in self._within(words) for match in file.whole_in(text)]
        if not any(match.weight == len(text.spaced) for match in found):
            whole = {match.part.file for match in found}
            for file, placeholders in zip(self._files, self._placeholders(words), strict=True):
                if placeholders is not None and file.name not in whole:
                    found += file.segments_in(text, placeholders)
        found.sort(key=lambda match: (-match.weight, match.end - match.start))
        return list(_in_order(_without_overlaps(found, len(source.code)), found))


def _without_overlaps(found: list[Match], length: int) -> list[Match]:
    """The matches to keep: the sure ones in order, and then the short ones that those vouch for."""
    taken: list[Match] = []
    is_taken = bytearray(length)

    def is_free(match: Match) -> bool:
        return is_taken.find(1, match.start, match.end) < 0

    def take(matches: Iterable[Match]) -> None:
        for match in filter(is_free, matches):
            is_taken[match.start : match.end] = b"\1" * (match.end - match.start)
            taken.append(match)

    take(match for match in found if match.is_sure)
    by_file = grouped((match.part.file, match) for match in found if not match.is_sure)
    for known in taken:  # the list grows
        number = known.part.segment + 1
        short = by_file.get(known.part.file, [])
        take(match for match in short if known.end == match.start or known.start == match.end)
        following = [match for match in short if match.part.segment == number and match.start > known.end]
        if len([*filter(is_free, following)]) == 1:
            take(following)
    return taken


def _in_order(taken: list[Match], found: list[Match]) -> Iterator[Match]:
    """The matches from left to right, with the right one chosen where segments read the same.

    That is in the file with the most matches, and the first there to follow the segment before.
    """
    alike = grouped((match[:3], match) for match in found)  # by start, end and weight
    counts = Counter(match.part.file for match in found)
    latest: Counter[str] = Counter()

    def rank(match: Match) -> tuple[int, bool, int]:
        file, number = match.part.file, match.part.segment
        return -counts[file], number <= latest[file], abs(number - latest[file])

    for match in sorted(taken, key=lambda match: match.start):
        best = min(alike[match[:3]], key=rank)
        latest[best.part.file] = best.part.segment
        yield best
