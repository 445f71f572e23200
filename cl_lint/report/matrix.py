"""Draw guards against permutations."""

import shlex

from cl_lint.groups import grouped
from cl_lint.permute.matrix import Row
from cl_lint.report import json_report, markdown, plain

_SIGNS = {"taken": "T", "not taken": "F", "not reached": ".", "depends": "?"}
_LEGEND = "T taken, F not taken, . not reached, ? depends on other macros"


def label(options: list[str]) -> str:
    return shlex.join(options) or "(no options)"


def _merged(rows: list[Row], count: int) -> list[list[int]]:
    """The permutations' indices, with those whose columns are equal in one group."""
    return list(grouped((tuple(row.cells[index] for row in rows), index) for index in range(count)).values())


def as_text(rows: list[Row], columns: list[list[str]]) -> list[str]:
    groups = _merged(rows, len(columns))
    first = {index: group[0] for group in groups for index in group}
    width = len(str(len(columns)))
    lines = [
        f"{index + 1:>{width}}: {label(options)}"
        + ("" if first[index] == index else f"  (same as {first[index] + 1})")
        for index, options in enumerate(columns)
    ]
    lines += ["", f" line  {' '.join(f'{group[0] + 1:>{width}}' for group in groups)}  guard"]
    for row in rows:
        signs = " ".join(f"{_SIGNS[row.cells[group[0]]]:>{width}}" for group in groups)
        lines.append(f"{row.line:5}  {signs}  {row.guard}")
    return [*map(plain.line, lines), "", _LEGEND]


def as_markdown(rows: list[Row], columns: list[list[str]]) -> list[str]:
    groups = _merged(rows, len(columns))
    titles = ["; ".join(label(columns[index]) for index in group) for group in groups]
    body = [
        markdown.row([str(row.line), row.guard, *(row.cells[group[0]] for group in groups)]) for row in rows
    ]
    return [markdown.row(["Line", "Guard", *titles]), "|---" * (len(groups) + 2) + "|", *body]


def as_json(rows: list[Row], columns: list[list[str]], path: str) -> list[str]:
    guards = [row._asdict() for row in rows]
    return [json_report.dumps({"version": 1, "path": path, "permutations": columns, "guards": guards})]
