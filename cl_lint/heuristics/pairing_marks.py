"""A file as a flat list of its conditional directives, each with the facts that hint at its partners."""

from __future__ import annotations

import re
from itertools import accumulate
from typing import NamedTuple

from cl_lint.expr.parser import try_parse
from cl_lint.expr.tree import Node
from cl_lint.heuristics.typos import words_of
from cl_lint.source import tokens
from cl_lint.source.file import Directive, Source, Span
from cl_lint.source.outline import Outline

_LEAD = re.compile(r"\s*(?:#|%:)\s*")
_FLAG = re.compile(rf"\s*#[ \t]*define[ \t]+({tokens.NAME})[ \t]*\n")
_BRACKET = re.compile(r"[{}()]")
_EMPTY_LINE = re.compile(r"\n[ \t]*\n")
_HEAD_LENGTH = 300


class Requirement(NamedTuple):
    """What a guard demands of one macro: to be `value`, or to be anything else. Undefined counts as 0."""

    name: str
    value: str
    equal: bool

    def excludes(self, other: Requirement) -> bool:
        if self.name != other.name:
            return False
        return self.equal != other.equal if self.value == other.value else self.equal and other.equal


class Stretch:
    """The text from one mark to the next. Depths count the brackets that are open."""

    def __init__(self, source: Source, start: int, end: int, depth: int) -> None:
        code = source.code[start:end]
        steps = (1 if bracket in "{(" else -1 for bracket in _BRACKET.findall(tokens.QUOTED.sub("", code)))
        depths = list(accumulate(steps, initial=depth))
        self.depths = set(depths)
        self.last_depth = depths[-1]
        self.lines = len(re.findall(r"\S[^\n]*", code))
        self.has_empty_line = _EMPTY_LINE.search(source.spliced, start, end) is not None
        self.first_words = set(tokens.IDENTIFIER.findall(code.lstrip()[:_HEAD_LENGTH])) - {"define"}
        directives = Span(source, start, end).directives
        self.has_error = any(each.name == "error" for each in directives)
        self.defines = {each.macro for each in directives if each.name == "define"}
        self.undefines = {each.macro for each in directives if each.name == "undef"}
        flag = _FLAG.match(code)
        self.flag = flag[1] if flag else None  # the macro that it starts by defining with no value


class Landmark:
    """A conditional directive, or with no `directive` the end of the file, and the text around it."""

    def __init__(self, index: int, directive: Directive | None, kind: str, before: Stretch, after: Stretch):
        self.index = index
        self.directive = directive
        self.kind = kind
        self.before = before
        self.after = after
        text = _guard(kind, directive.text) if directive else ""
        line = directive.source.lines[directive.line - 1].expandtabs(4) if directive else ""
        lead = _LEAD.match(line)
        # Blanks before and after the `#` both count.
        self.indent = lead.end() - 1 if lead else 0
        self.guard = tuple(token for token in tokens.split(text) if token not in "()")
        self.names = set(filter(tokens.is_name, self.guard)) - {"defined"}
        self.words = {word for name in self.names for word in words_of(name) if word}
        self.label = set(tokens.IDENTIFIER.findall(line)) - {kind} if kind in ("else", "endif") else set()
        tree = try_parse(text) if text else None
        self.requirements = _requirements(tree, text) if tree else []


def marks_of(outline: Outline) -> list[Landmark]:
    source = outline.source
    starts = [0, *(directive.end for directive, _ in outline.conditionals), len(source.code)]
    ends = [*(directive.start for directive, _ in outline.conditionals), len(source.code), len(source.code)]
    stretches: list[Stretch] = []
    for start, end in zip(starts, ends, strict=True):
        stretches.append(Stretch(source, start, end, stretches[-1].last_depth if stretches else 0))
    return [
        Landmark(index, directive, kind, stretches[index], stretches[index + 1])
        for index, (directive, kind) in enumerate([*outline.conditionals, (None, "")])
    ]


def _guard(kind: str, text: str) -> str:
    """The test, as it would stand after `#if`."""
    if kind.endswith("def"):
        return f"!defined {text}" if kind.endswith("ndef") else f"defined {text}"
    return text if kind in ("if", "elif") else ""


def _requirements(node: Node, text: str, holds: bool = True) -> list[Requirement]:
    node = node.bare
    if node.op == "!":
        return _requirements(node.args[0], text, not holds)
    if node.op == ("&&" if holds else "||"):
        return [found for operand in node.args for found in _requirements(operand, text, holds)]
    if node.op in ("name", "defined"):
        return [Requirement(node.name, "0", not holds)]
    if node.op in ("==", "!="):
        left, right = (text[operand.bare.start : operand.bare.end] for operand in node.args)
        return [Requirement(left, right, (node.op == "==") == holds)]
    return []
