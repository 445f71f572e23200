"""The report of an earlier `--compile`, for a run that repeats it while nothing that it read has changed."""

import os
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import Any, cast

from cl_lint import cache, finding
from cl_lint.finding import TRY_AGAIN, Report
from cl_lint.run.session import Session
from cl_lint.source.stamps import Stamps

_OWN = [os.path.dirname(cache.__file__), *import_module("cl_lint.rules").__path__]  # a release is read too
# All that stored data can make.
_KINDS = {
    name: kind for name, kind in vars(finding).items() if getattr(kind, "__module__", "") == finding.__name__
}


def remembered(paths: Sequence[str], session: Session, check: Callable[[], Report]) -> Report:
    files, toolchain = session.files, session.toolchain
    key = cache.key_of(os.getcwd(), paths, session.options, toolchain.name, toolchain.identity, _OWN)
    for report, stamped, listings in cache.load([key]).values():
        is_current = not Stamps(stamped).changed()
        if is_current and all(files.listing(*question) == answer for question, answer in listings):
            return cast(Report, _restored(report))
    stamps = Stamps()
    report = check()
    if report.failures or any(item.remedy == TRY_AGAIN for item in report.unchecked):
        return report
    own = (os.path.join(folder, name) for top in _OWN for folder, _, names in os.walk(top) for name in names)
    stamps.add([*files.consulted, *(path for path in own if path.endswith(".py"))])
    if stamps.stood_still(files.opened):
        cache.save({key: (_as_data(report), stamps.taken, list(files.listings.items()))})
    return report


def _as_data(value: Any) -> Any:
    """A value for JSON. Each tuple, table and record becomes its kind's name, its items and its fields."""
    if isinstance(value, list):
        return list(map(_as_data, value))
    if value is None or isinstance(value, str | int):
        return value
    items = list(value) if isinstance(value, tuple) else []
    fields = value if isinstance(value, dict) else getattr(value, "__dict__", {})
    return {
        "kind": type(value).__name__,
        "items": _as_data(items),
        "fields": {name: _as_data(field) for name, field in fields.items()},
    }


def _restored(data: Any) -> Any:
    if isinstance(data, list):
        return list(map(_restored, data))
    if not isinstance(data, dict):
        return data
    items = _restored(data["items"])
    fields = {name: _restored(field) for name, field in data["fields"].items()}
    if data["kind"] == "tuple":
        return tuple(items)
    if data["kind"] == "Shown":
        shown = finding.Shown(items)
        vars(shown).update(fields)
        return shown
    return fields if data["kind"] == "dict" else _KINDS[data["kind"]](*items, **fields)
