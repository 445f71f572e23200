"""Explanations as a hover."""

import re

from lsprotocol import types

from cl_lint.explain.results import Explanation
from cl_lint.report import explain_text

HOVER_LINES = 60


def hover(explanations: list[Explanation], markdown: bool) -> types.Hover | None:
    if not explanations:
        return None
    text = "\n\n".join(map(_text, explanations))
    if not markdown:
        return types.Hover(types.MarkupContent(types.MarkupKind.PlainText, text))
    # Nothing in a code block is markup, and only a fence as long as its own can end it.
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, f"{fence}text\n{text}\n{fence}"))


def _text(explanation: Explanation) -> str:
    lines = explain_text.render(explanation)
    if len(lines) > HOVER_LINES:
        lines[HOVER_LINES - 1 :] = [
            f"... `cl-lint explain` shows {len(lines) - HOVER_LINES + 1:,} more lines"
        ]
    return "\n".join(lines)
