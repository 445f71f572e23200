from types import SimpleNamespace

import pytest

from cl_lint import Options
from cl_lint.run import workers
from cl_lint.run.session import Session


@pytest.mark.parametrize(("platform", "started"), [("win32", 61), ("linux", 100)])
def test_windows_gets_no_more_workers_than_it_can_wait_on(monkeypatch, platform, started):
    made = []

    def worker(*_):
        made.append(SimpleNamespace(tasks=[], connection=SimpleNamespace(send=len)))
        return made[-1]

    monkeypatch.setattr(workers, "sys", SimpleNamespace(platform=platform))
    monkeypatch.setattr(workers, "_Worker", worker)
    workers.Pool(Session(Options()), 100)._hand_out(list(range(500)))
    assert len(made) == started
