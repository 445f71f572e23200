"""The report of an earlier `--compile`, for a run that repeats it while nothing that it read has changed."""

import os
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import cast

from cl_lint import cache
from cl_lint.finding import TRY_AGAIN, Report
from cl_lint.run.session import Session
from cl_lint.run.stamps import Stamps

_OWN = [os.path.dirname(cache.__file__), *import_module("cl_lint.rules").__path__]  # a release is read too


def remembered(paths: Sequence[str], session: Session, check: Callable[[], Report]) -> Report:
    files, toolchain = session.files, session.toolchain
    key = cache.key_of(os.getcwd(), paths, session.options, toolchain.name, toolchain.identity, _OWN)
    for report, stamps, walks in cache.load([key]).values():
        now = (files.tree(top, ignored=ignored, most=most).files for top, ignored, most in walks)
        if not stamps.changed() and list(now) == list(walks.values()):
            return cast(Report, report)
    stamps = Stamps()
    report = check()
    if not report.failures and all(item.remedy != TRY_AGAIN for item in report.unchecked):
        own = (
            os.path.join(folder, name) for top in _OWN for folder, _, names in os.walk(top) for name in names
        )
        stamps.add([*files.consulted, *(path for path in own if path.endswith(".py"))])
        cache.save({key: (report, stamps, files.walks)})
    return report
