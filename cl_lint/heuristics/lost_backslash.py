"""Directives that end a line too soon, because a continuation backslash was lost."""

import re
from bisect import bisect_right
from typing import NamedTuple

from cl_lint.expr.parser import try_parse
from cl_lint.source import tokens
from cl_lint.source.brackets import unpaired
from cl_lint.source.definition import DefinitionError, definition_of
from cl_lint.source.file import Directive, Span

# The next line, if it has code. `#x` and `##` may be a macro's operators, so they are judged later.
_NEXT_LINE = re.compile(r"[^\S\n]*\n([^\S\n]*)(?!#\s*(?:if|el|endif|define|undef|include|pragma))(\S[^\n]*)")
_OPEN_ENDED = re.compile(r"[\w)\]]\s*(?:&&|\|\||##|[-+/%&|^=?])$")
_HEAD = re.compile(r"(?:if|else|for|while|switch)\b")
_NOTHING_FOLLOWS = re.compile(
    r"\s*(?:\Z|#\s*(?:define|undef|(?:else|endif)\s*(?:\Z|#\s*define)))|\n[^\S\n]*\n\s*\w"
)
_MORE_OF_A_GUARD = re.compile(r"(?:&&|\|\|).*\bdefined\b")


class Cut(NamedTuple):
    """A directive, and the line after it that reads like its rest.

    It is `certain` if that line makes no sense alone. Otherwise it only explains a fault that shows there.
    """

    directive: Directive
    rest: Span
    certain: bool


def cut_short(directive: Directive) -> Cut | None:
    if directive.name not in ("define", "if", "elif"):
        return None
    line = _NEXT_LINE.match(directive.source.code, directive.end)
    if line is None:
        return None
    rest = Span(directive.source, *line.span(2))
    if directive.text.endswith("\\"):  # a comment follows it
        return Cut(directive, rest, certain=True)
    if directive.name != "define":
        return _cut_guard(directive, rest)
    indent = directive.start - directive.source.logical_line(directive.start).start
    return _cut_definition(directive, rest, indented=len(line[1]) > indent)


def _cut_guard(directive: Directive, rest: Span) -> Cut | None:
    if try_parse(directive.text):
        return Cut(directive, rest, certain=True) if _MORE_OF_A_GUARD.match(rest.text) else None
    # A guard may also be whole only once its macros are expanded.
    return Cut(directive, rest, certain=False) if try_parse(f"{directive.text} {rest.text}") else None


def _cut_definition(directive: Directive, rest: Span, indented: bool) -> Cut | None:
    try:
        macro = definition_of(directive)
    except DefinitionError:
        # The parameter list itself may be what was cut.
        whole = unpaired(directive.text) and not unpaired(f"{directive.text} {rest.text}")
        return Cut(directive, rest, certain=True) if whole else None
    parameters = set(macro.parameters or ())
    if rest.text.startswith("#"):
        is_operator = rest.text.startswith("##") or parameters.intersection(tokens.split(rest.text)[1:2])
        return Cut(directive, rest, certain=True) if is_operator else None
    takes_parameters = bool(parameters) and parameters <= set(tokens.names(rest.text))
    if _is_continued(rest):
        lacks_body = not macro.body and (indented or takes_parameters)
        certain = lacks_body or _is_continued(directive.span)
    elif macro.body:
        certain = indented and _OPEN_ENDED.search(macro.body) is not None and takes_parameters
    else:
        is_body = takes_parameters or (macro.parameters is None and rest.text.startswith("("))
        certain = indented and is_body and _is_lone_expression(rest)
    if certain or (unpaired(macro.body) and not unpaired(f"{macro.body} {rest.text}")):
        return Cut(directive, rest, certain)
    return None


def _is_lone_expression(line: Span) -> bool:
    """Whether the line is whole, yet no statement, and nothing after it goes on with it."""
    is_whole = line.text.rstrip().endswith(")") and not unpaired(line.text) and not _HEAD.match(line.text)
    return is_whole and _NOTHING_FOLLOWS.match(line.source.code, line.end) is not None


def _is_continued(span: Span) -> bool:
    """Whether a backslash joins lines inside it."""
    splices = span.source.splices
    index = bisect_right(splices, span.start, key=lambda splice: splice.offset)
    return index < len(splices) and splices[index].offset < span.end
