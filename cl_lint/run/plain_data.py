"""Results as JSON and back. Stored data can make only the kinds that are listed here, and runs no code."""

from enum import Enum
from functools import lru_cache
from typing import Any

from cl_lint import finding
from cl_lint.host import facts
from cl_lint.host.reading import Owned
from cl_lint.source.definition import Definition, Origin

_RECORDS: dict[str, Any] = {
    kind.__name__: kind
    for kind in (*vars(finding).values(), *vars(facts).values(), Owned)
    if isinstance(kind, type) and kind.__module__ in (finding.__name__, facts.__name__, Owned.__module__)
}
_COLLECTIONS = {kind.__name__: kind for kind in (list, tuple, set, frozenset, dict, finding.Shown)}


def as_data(value: Any) -> Any:
    """A value for JSON: a list of its kind's name, its fields and its items. Raises TypeError."""
    kind = type(value).__name__
    if kind in ("str", "int", "bool", "NoneType"):
        return value
    if isinstance(value, Definition) and value.origin is Origin.OPTION and not value.directive:
        return [kind, {}, value.option[2:].replace("=", " ", 1)]
    if type(value) not in (_RECORDS.get(kind), _COLLECTIONS.get(kind)):
        raise TypeError(kind)
    if isinstance(value, Enum):
        return [kind, {}, value.value]
    fields = {name: as_data(field) for name, field in getattr(value, "__dict__", {}).items()}
    items = value.items() if isinstance(value, dict) else value
    return [kind, fields, *map(as_data, items if isinstance(value, tuple) or not fields else ())]


def restored(data: Any) -> Any:
    if not isinstance(data, list):
        return data
    kind, fields, *stored = data
    if kind == "Definition":
        return _option(stored[0])
    items = [restored(item) if isinstance(item, list) else item for item in stored]
    fields = {name: restored(field) for name, field in fields.items()}
    if kind in _RECORDS and kind not in _COLLECTIONS:
        return _RECORDS[kind](*items, **fields)
    collection = _COLLECTIONS[kind](items)
    for name, field in fields.items():
        setattr(collection, name, field)
    return collection


@lru_cache(maxsize=4096)
def _option(text: str) -> Definition:
    """A host's groups of options have most of them in common."""
    return Definition(text, origin=Origin.OPTION)
