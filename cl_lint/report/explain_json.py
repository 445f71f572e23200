"""Explanations as JSON: the fields of `cl_lint.explain.results`, after a `version` and a `kind`."""

from dataclasses import fields, is_dataclass

from cl_lint.explain.results import Explanation, FileExplanation, LineExplanation, MacroExplanation
from cl_lint.finding import Related, Unchecked
from cl_lint.report.json_report import dumps, unchecked_item

_KINDS = {FileExplanation: "file", LineExplanation: "line", MacroExplanation: "macro"}


def render(explanation: Explanation) -> str:
    return dumps({"version": 1, "kind": _KINDS[type(explanation)], **_members(explanation)})


def _members(record: object) -> dict[str, object]:
    if isinstance(record, Unchecked):
        return unchecked_item(record)
    if isinstance(record, Related):
        return record._asdict()
    assert is_dataclass(record)
    return {field.name: _value(getattr(record, field.name)) for field in fields(record)}


def _value(value: object) -> object:
    if is_dataclass(value) or isinstance(value, Related | Unchecked):
        return _members(value)
    return [_value(item) for item in value] if isinstance(value, tuple) else value
