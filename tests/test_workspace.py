"""A workspace keeps what it has read between edits, and still gives what a fresh run would."""

import os
import random

import pytest
from support import BUG, brief, write

from cl_lint import Options, lint_text
from cl_lint.workspace import Workspace

CONTENTS = {
    "k/a.cl": [
        '#include "a.h"\n#define N 2\n#if USE_DOUBEL\n#endif\n',
        '#include "sub/b.h"\n#define N 2\n' + BUG,
    ],
    "k/b.cl": ["#if USE_DOUBLE\n#endif\n" * 3, "#define N 3\n"],
    "k/a.h": ["#define N 1\n", '#include "sub/b.h"\n'],
    "k/sub/b.h": ["#define N 1\n", "#define N 2\n"],
    "cl-lint.toml": ['ignore = ["macro-redefined"]', "[macros]\nN = [1]\n"],
}


@pytest.mark.long
def test_any_history_of_changes_gives_a_fresh_runs_report():
    rng = random.Random(0)
    path = os.path.abspath("k/a.cl")
    workspace = Workspace(Options())
    text, seen = CONTENTS["k/a.cl"][0], set()
    for _ in range(150):
        name = rng.choice(list(CONTENTS))
        if name == "k/a.cl":
            text = rng.choice(CONTENTS[name])
        elif os.path.exists(name) and rng.random() < 0.3:
            os.remove(name)
        else:
            write({name: rng.choice(CONTENTS[name])})
        workspace.update(path, text)
        report = workspace.check(path)
        assert report == lint_text(text, path)
        seen.add(tuple(brief(report)))
    assert len(seen) > 4


def test_headers_are_read_once_while_a_kernel_is_edited(monkeypatch):
    from cl_lint.source.files import Files

    write({"a.h": "#define N 1\n"})
    monkeypatch.setattr("cl_lint.source.stamps._CLOCK_TICK_NS", 0)
    read, text = [], Files.text
    monkeypatch.setattr(Files, "text", lambda files, path: read.append(path) or text(files, path))
    workspace, path = Workspace(Options()), os.path.abspath("a.cl")
    for value in (2, 3, 4):
        workspace.update(path, f'#include "a.h"\n#define N {value}\n')
        assert brief(workspace.check(path)) == ["macro-redefined:2"]
    assert (read, workspace.outdated()) == ([os.path.abspath("a.h")], [])
    write({"a.h": ""})
    assert workspace.outdated() == [path]


def test_dead_code_is_that_of_the_latest_text_whether_or_not_it_was_checked(monkeypatch):
    monkeypatch.setattr("cl_lint.source.stamps._CLOCK_TICK_NS", 0)
    workspace, path, other = Workspace(Options()), os.path.abspath("a.cl"), os.path.abspath("b.cl")
    write({"b.cl": "int a;\n"})
    dead = "#if A && !A\nint a;\n#endif\n"
    workspace.update(path, dead)
    workspace.check(path)
    assert [run.first for run in workspace.never_compiled(path)] == [2]
    workspace.update(path, "\n" + dead)
    assert [run.first for run in workspace.never_compiled(path)] == [3]
    workspace.check(other)
    assert [run.first for run in workspace.never_compiled(path)] == [3]
