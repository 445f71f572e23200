"""Explanations as JSON: the fields of `cl_lint.explain.results`, after a `version` and a `kind`."""

from dataclasses import is_dataclass
from typing import Any

from cl_lint.explain.results import Explanation, FileExplanation, LineExplanation, MacroExplanation
from cl_lint.finding import Related, Unchecked
from cl_lint.report.json_report import dumps, unchecked_item

_KINDS = {FileExplanation: "file", LineExplanation: "line", MacroExplanation: "macro"}


def render(explanation: Explanation) -> str:
    return dumps({"version": 1, "kind": _KINDS[type(explanation)], **_as_json(explanation)})


def _as_json(value: Any) -> Any:
    if isinstance(value, Unchecked):
        return unchecked_item(value)
    if isinstance(value, Related):
        return value._asdict()
    if is_dataclass(value):
        return {name: _as_json(member) for name, member in vars(value).items()}
    return list(map(_as_json, value)) if isinstance(value, tuple) else value
