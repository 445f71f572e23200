"""What a rule is, and how the modules in `rules/` are found."""

from __future__ import annotations

import importlib
import os
from collections.abc import Callable, Iterable
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from cl_lint.finding import Edit, Fix, Severity
from cl_lint.source.file import Directive, Position, Span

if TYPE_CHECKING:
    from cl_lint.analysis.file import Analysis


class Problem(NamedTuple):
    """A rule's report, before it has a path and a line.

    Of the problems with one `cause`, those of the rule with the lowest rank speak. One that is
    `explained_by` another's cause stays silent. A problem in a header names the `#include` as `via`.
    """

    span: Span
    message: str
    help: str
    witness: tuple[str, ...] | None = None
    related: tuple[tuple[Span, str], ...] = ()
    label: tuple[Span, str] | None = None
    fix: Fix | None = None
    severity: Severity | None = None
    cause: object = None
    explained_by: tuple[object, ...] = ()
    via: Directive | None = None
    place: tuple[Position, Position] | None = None  # for text that splicing has removed


class Rule(NamedTuple):
    """One module of `rules/`: its docstring, `check`, SEVERITY, and optionally DEFAULT, RANK and STAGE.

    Stages say what a file must be for the rule to run: "text" any file, "guards" one without a merge
    conflict, "context" one whose conditionals pair as well. "last" runs after suppression.
    """

    name: str
    doc: str
    check: Callable[[Analysis], Iterable[Problem]]
    severity: Severity
    default: bool
    rank: int
    stage: str

    @property
    def summary(self) -> str:
        return self.doc.partition("\n")[0]


@cache
def all_rules() -> dict[str, Rule]:
    package = importlib.import_module("cl_lint.rules")
    rules = {}
    for file in sorted(os.listdir(package.__path__[0])):
        if file.endswith(".py") and not file.startswith("_"):
            module = importlib.import_module(f"cl_lint.rules.{file[:-3]}")
            name = file[:-3].replace("_", "-")
            rules[name] = Rule(
                name,
                (module.__doc__ or name).strip(),
                module.check,
                module.SEVERITY,
                getattr(module, "DEFAULT", True),
                getattr(module, "RANK", 5),
                getattr(module, "STAGE", "guards"),
            )
    return rules


def replace(span: Span, text: str) -> Edit:
    return Edit(*span.source.range(span.start, span.end), text)


def append(span: Span, text: str) -> Edit:
    """Insert just after a span, on the line of its last character."""
    end = span.source.range(span.start, span.end)[1]
    return Edit(end, end, text)


def prepend(span: Span, text: str) -> Edit:
    return replace(Span(span.source, span.start, span.start), text)


def listed(words: Iterable[str], most: int = 4) -> str:
    """As in "A, B and C"."""
    items = list(dict.fromkeys(words))
    if len(items) > most:
        items[most - 1 :] = [f"{len(items) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def quoted(text: str) -> str:
    """Source text for a message: on one line, and cut if long."""
    text = " ".join(text.split())
    return f"`{text if len(text) <= 60 else text[:57] + '...'}`"
