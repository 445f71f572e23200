"""Draw guards against permutations."""

import shlex

from cl_lint.permute.matrix import Row
from cl_lint.report import json_report, markdown, plain

_SIGNS = {"taken": "T", "not taken": "F", "not reached": ".", "depends": "?"}
_LEGEND = "T taken, F not taken, . not reached, ? depends on other macros"


def label(options: list[str]) -> str:
    return shlex.join(options) or "(no options)"


def as_text(rows: list[Row], columns: list[list[str]]) -> list[str]:
    width = len(str(len(columns)))
    numbers = " ".join(f"{number:>{width}}" for number in range(1, len(columns) + 1))
    lines = [f"{number:>{width}}: {label(options)}" for number, options in enumerate(columns, 1)]
    lines += ["", f" line  {numbers}  guard"]
    lines += [
        f"{row.line:5}  {' '.join(f'{_SIGNS[cell]:>{width}}' for cell in row.cells)}  {row.guard}"
        for row in rows
    ]
    return [*map(plain.line, lines), "", _LEGEND]


def as_markdown(rows: list[Row], columns: list[list[str]]) -> list[str]:
    head = markdown.row(["Line", "Guard", *map(label, columns)])
    body = [markdown.row([str(row.line), row.guard, *row.cells]) for row in rows]
    return [head, "|---" * (len(columns) + 2) + "|", *body]


def as_json(rows: list[Row], columns: list[list[str]], path: str) -> list[str]:
    guards = [row._asdict() for row in rows]
    return [json_report.dumps({"version": 1, "path": path, "permutations": columns, "guards": guards})]
