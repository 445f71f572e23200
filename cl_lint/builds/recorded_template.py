"""A kernel's file as a template: segments of code with holes in them, between marks.

    % for i in range(n):         a mark: the host repeats or drops what follows, or puts text here
        ${T} sum${i} = 0;        a segment, with the holes `${T}` and `${i}`
    % endfor                     a mark

Nothing is evaluated. A record lists the segments that the host put out, with what filled their holes. So
today's code can be put in their place for as long as the marks stay the same.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import cycle
from typing import NamedTuple

from cl_lint.source.file import Source, Span

# The comments, statements and tags of Mako and Jinja.
_COMMENT = r"^[ \t]*\#\#.*|<%doc>(?s:.*?)</%doc>|\{\#(?s:.*?)\#\}"
_STATEMENT = r"^[ \t]*%[ \t]*(?:if|elif|else|for|while|end\w+)\b.*|</?%\w.*>|<%(?s:.*?)%>|\{%(?s:.*?)%\}"
# The expressions of those two, and of string.Template, printf and CMake.
_EXPRESSION = r"\$\{(?:[^{}\n]|\{[^{}\n]*\})*\}|\{\{[^{}\n]*\}\}|\$\w+|%(?:\(\w+\))?[sdf]\b|%%|@\w+@"
_FIELD = r"\b\w+\$(?![{\w])"  # of a kernel in a string, as source/literals.py names it
_UNNAMED_FIELD = re.compile(r"\b[A-Z]\$")  # its letter changes with its place in the host
_HIDDEN = "@"


def _name(written: str) -> str:
    """How a record spells a mark or a hole."""
    return _UNNAMED_FIELD.sub("_$", " ".join(written.split()))


def is_markup(written: str) -> bool:
    """Whether a mark or a hole is no C: neither a word that the host replaces, nor an `#include`."""
    return re.search(f"{_STATEMENT}|{_EXPRESSION}", written) is not None


class Segment(NamedTuple):
    """The stretches of `code` around some `holes`: there is one more of them than of holes.

    `names` says how each hole is written.
    """

    code: list[Span]
    holes: list[Span]
    names: list[str]

    def fits(self, fills: Mapping[str, list[str]]) -> bool:
        """Whether each hole has one fill for all its places, or one for each."""
        return all(len(fills.get(name, ())) in (1, self.names.count(name)) for name in self.names)


class Template:
    """A file, cut at its marks. `placeholders` are other words or lines in it that the host replaces.

    A hole with a line to itself is a mark, since what fills it may be another file.
    """

    def __init__(self, source: Source, placeholders: Iterable[str] = ()) -> None:
        words = (rf"(?<!\w){re.escape(word)}(?!\w)" for word in sorted(placeholders, reverse=True))
        hole = "|".join([_EXPRESSION, _FIELD, *words])
        holes = rf"(?:{hole})(?:[ \t]*(?:{hole}))*"
        markup = re.compile(rf"(?P<comment>{_COMMENT})|(?P<statement>{_STATEMENT})|{holes}", re.MULTILINE)
        # Markup is hidden from the C lexer, to which `${n // 2}` would open a comment.
        hidden = markup.sub(
            lambda found: (" " if found["comment"] else _HIDDEN) * len(found[0]), source.spliced
        )
        self.code = Source(source.path, hidden).code
        self.marks: list[str] = []
        self.segments = [Segment([], [], [])]
        start = 0
        for found in markup.finditer(source.spliced):
            if self.code[found.start()] != _HIDDEN:
                continue  # it is a comment, or lies in one
            segment = self.segments[-1]
            segment.code.append(Span(source, start, found.start()))
            start = found.end()
            if found["statement"] or self._has_own_line(found):
                self.marks.append(_name(found[0]))
                self.segments.append(Segment([], [], []))
            else:
                segment.holes.append(Span(source, *found.span()))
                segment.names.append(_name(found[0]))
        self.segments[-1].code.append(Span(source, start, len(self.code)))

    def _has_own_line(self, found: re.Match[str]) -> bool:
        before = self.code[self.code.rfind("\n", 0, found.start()) + 1 : found.start()]
        after = self.code[found.end() :].partition("\n")[0]
        return not (before + after).strip()

    def text(self, span: Span) -> str:
        return self.code[span.start : span.end]

    def filled(self, segment: Segment, fills: Mapping[str, list[str]]) -> Iterator[tuple[str, Span]]:
        """Each stretch of a segment's text, with its place."""
        left = {name: cycle(texts) for name, texts in fills.items()}
        for code, hole, name in zip(segment.code, segment.holes, segment.names, strict=False):
            yield self.text(code), code
            yield next(left[name]), hole
        yield self.text(segment.code[-1]), segment.code[-1]
