"""Write the generated docs: the rule reference, and the README's picture of a real finding.

With --check, write nothing and exit 1 if they are stale.
"""

import html
import os
import re
import sys
from pathlib import Path

from rich.console import Console
from rich.terminal_theme import MONOKAI
from rich.text import Text

from cl_lint import lint_paths
from cl_lint.report import manual, plain, text

ROOT = Path(__file__).resolve().parent.parent
_COLUMNS = 104
_CELL, _LINE, _MARGIN = 8.4, 20, 16


def picture() -> str:
    """`cl-lint examples` as a terminal shows it. rich's own SVG export loads a font from the web."""
    report = lint_paths("examples")
    output = ["$ cl-lint examples", *text.render(report, colour=True), plain.summary(report)]
    console = Console(width=_COLUMNS)
    rows = [row for line in output for row in Text.from_ansi(line).wrap(console, _COLUMNS)]
    width, height = round(_COLUMNS * _CELL + 2 * _MARGIN), len(rows) * _LINE + 2 * _MARGIN
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" font-size="14"',
        ' xml:space="preserve" font-family="Menlo, Consolas, DejaVu Sans Mono, monospace">',
        '<rect width="100%" height="100%" rx="8" fill="#1c1c1c"/>',
    ]
    for number, row in enumerate(rows):
        spans = []
        for part, style, _ in row.render(console):
            colour = style.color.get_truecolor(MONOKAI).hex if style and style.color else "#e4e4e4"
            weight = ' font-weight="bold"' if style and style.bold else ""
            spans.append(f'<tspan fill="{colour}"{weight}>{html.escape(part)}</tspan>')
        place = f'x="{_MARGIN}" y="{_MARGIN + 15 + number * _LINE}"'
        lines.append(f'<text style="white-space:pre" {place}>{"".join(spans)}</text>')
    return "\n".join([*lines, "</svg>", ""])


def _words(content: str, name: str) -> str:
    """A picture's colours may differ between versions of pygments, which does not make it stale."""
    return re.sub("<[^>]*>", "", content) if name.endswith(".svg") else content


def main() -> int:
    os.chdir(ROOT)
    stale = []
    for name, content in {"docs/rules.md": manual.reference(), "docs/finding.svg": picture()}.items():
        if "--check" not in sys.argv:
            Path(name).write_text(content, "utf-8", newline="\n")
        elif _words(Path(name).read_text("utf-8"), name) != _words(content, name):
            stale.append(name)
            print(f"{name} is stale; run python scripts/update_docs.py")
    return int(bool(stale))


if __name__ == "__main__":
    sys.exit(main())
