"""Conditionals that do not pair: which of the symptoms share a cause, and where that cause lies."""

import re

from cl_lint.source import tokens
from cl_lint.source.file import Directive
from cl_lint.source.outline import Conditional, Imbalance, Outline

_LEAD = re.compile(r"\s*(?:#|%:)\s*")


def causes(outline: Outline) -> list[tuple[Imbalance, Imbalance | None]]:
    """The first symptom of each slip, with the unclosed or stray directive that it accounts for."""
    found: list[tuple[Imbalance, Imbalance | None]] = []
    waiting: list[int] = []  # those that a stray #endif or an unclosed #if would follow from
    groups = set()
    for item in outline.imbalances:
        if item.kind == "after-else" and item.group in groups:
            continue
        if item.kind == "after-else" or not (waiting and _follows(item, found[waiting[-1]][0])):
            groups.add(item.group)
            if item.kind != "unclosed" and item.directive.name != "endif":
                waiting.append(len(found))
            found.append((item, None))
        elif item.kind == "unclosed" or item.directive.name == "endif":
            index = waiting.pop()
            found[index] = (found[index][0], item)
    return found


def _follows(item: Imbalance, earlier: Imbalance) -> bool:
    if item.kind == "unclosed":
        return earlier.kind == "after-else" and item.directive.start < earlier.directive.start
    return earlier.kind == "stray" or item.directive.name == "endif"


def likely_unclosed(unclosed: Conditional) -> Directive | None:
    """The inner `#if` that took the `#endif` meant for an outer one, going by indents and labels."""
    group = unclosed
    while True:
        inner = [item for item in group.arms[-1].items if isinstance(item, Conditional)]
        taker = next((item for item in reversed(inner) if _closes_instead(item, group)), None)
        if taker is None:
            return None if group is unclosed else group.arms[0].directive
        group = taker


def _closes_instead(inner: Conditional, outer: Conditional) -> bool:
    if inner.endif is None:
        return False
    end, own, other = inner.endif, inner.arms[0].directive, outer.arms[0].directive
    label = set(tokens.names(_line(end))) - {"defined"}
    fits_own, fits_other = (len(label.intersection(tokens.names(item.text))) for item in (own, other))
    if fits_own != fits_other:
        return fits_other > fits_own
    return _indent(end) == _indent(other) != _indent(own)


def _line(directive: Directive) -> str:
    return directive.source.lines[directive.line - 1]


def _indent(directive: Directive) -> int:
    """Blanks before and after the `#` both count."""
    lead = _LEAD.match(_line(directive).expandtabs(4))
    return lead.end() if lead else 0
