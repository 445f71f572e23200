"""Results that are kept between runs: a cached run must give what a fresh one does, with less work."""

import json
import os
import random
import time
from pathlib import Path

import pytest
from support import BUG, CLEAN, brief, commit, lines, needs, needs_posix, write

from cl_lint import Options, lint_paths
from cl_lint.run import check
from cl_lint.run.check import Checker, Task
from cl_lint.run.session import Session


def kernel(guard="WIDE_ROWS", value="SIZE", header="types.h"):
    body = f"#if {guard} / p[0] = {value}; / #else / int tile = 1; p[tile] = gain; / #endif"
    return lines(f'#include "{header}" / kernel void k(global real* p) {{ / {body} / }}')


def host(options, source='"a.cl"'):
    return f'void build() {{ clBuildProgram(load({source}), 0, 0, "{options}", 0, 0); }}\n'


def record(*options, files=("cl/a.cl",)):
    build = {"kernel": files[-1], "options": options, "parts": [{"file": name} for name in files]}
    return f'{{"format": "cl-lint-builds", "version": 1}}\n{json.dumps(build)}\n'


TYPES = '#ifndef TYPES_H / #define TYPES_H / #include "size.h" / typedef float real; / #endif'
KERNELS = [
    kernel(),
    kernel("WIDE_ROWS && SIZE > 1"),
    kernel("WIDE_ROW"),
    kernel(value="tile"),
    kernel(value="twice(1)"),
    kernel(header="typos.h"),
    kernel(header="more/extra.h"),
    "#define WIDE_ROWS 1\nint gain;\n",
]
# The first version of each file is the one to start from. With None, there is no such file.
VERSIONS = {
    "cl/a.cl": KERNELS,
    "cl/b.cl": [*KERNELS, None],
    "cl/c.cl": [None, *KERNELS],
    "cl/lib.cl": [None, "int twice(int a, int b) { return a; }\n", "int twice(int a) { return a; }\n"],
    "cl/types.h": [lines(TYPES), lines(TYPES) + "#if SIZE / WIDE_ROWS\n#endif\n", lines(TYPES) + "#endif\n"],
    "cl/size.h": ["#define SIZE 1\n", "#define SIZE (2\n", "#define SIZE 2\n#define twice(a, b) a\n", None],
    "cl/twin.h": [None, lines(TYPES)],
    "inc/size.h": [None, "#define SIZE 4\n", "#error no\n"],
    "inc/more/extra.h": [None, "typedef int real;\n#define SIZE 1 +\n"],
    "src/host.c": [
        host("-DWIDE_ROWS=1 -Dgain=2"),
        host("-DWIDE_ROWZ=1"),
        host("-DWIDE_ROW -Dtile=2"),
        host("-Dgain=(int4)(1)", '"b.cl"'),
        None,
    ],
    "src/join.cpp": [None, "void f() { program.build(Source_lib + Source_a, options); }\n"],
    "cl-lint.toml": [
        None,
        'include-dirs = ["inc"]\n',
        'defines = ["WIDE_ROWS=0"]\n',
        'exclude = ["cl/b.cl"]\nextend-select = ["unknown-macro"]\n',
        'host-sources = ["src/*"]\n',
        'builds = "builds.txt"\n',
        'compile-flags = ["-Icl", "-Iinc", "-include", "size.h"]\n',
    ],
    "builds.txt": ["a.cl -DWIDE_ROWS\n", "*.cl -Dgain=1 -include cl/lib.cl\n"],
    "cl-lint-builds.jsonl": [None, record("-DWIDE_ROWS"), record("-Dgain=1", files=("cl/lib.cl", "cl/b.cl"))],
}


def outcome(since=None, jobs=1, **options):
    try:
        return lint_paths("cl", Options(**options), since=since, jobs=jobs)
    except Exception as error:
        return str(error)


def cases(quick, **options):
    slow = [pytest.mark.long, *([needs("clang")] if options.get("compile") else [])]
    return [pytest.param(seed, options, marks=slow if seed >= quick else []) for seed in range(6)]


@needs("git")
@pytest.mark.parametrize(
    ("seed", "options"), [*cases(1), *cases(0, jobs=2), *cases(0, since="HEAD"), *cases(0, compile=True)]
)
def test_cached_and_fresh_runs_agree_after_random_edits(seed, options):
    chance = random.Random(seed)
    commit({name: versions[0] for name, versions in VERSIONS.items() if versions[0]})
    seen = set()
    for _ in range(40):
        name = chance.choice(list(VERSIONS))
        content = chance.choice(VERSIONS[name])
        write({name: content}) if content else Path(name).unlink(missing_ok=True)
        if "compile" in options:
            time.sleep(0.03)  # what clang says of a file that is newer than that is not kept
        fresh = outcome(cache=False, **options)
        assert outcome(**options) == fresh, name
        seen.add(fresh if isinstance(fresh, str) else tuple(brief(fresh)))
        if "since" in options and chance.random() < 0.2:
            commit({})
    assert len(seen) > 2


@pytest.fixture
def checked(monkeypatch):
    """A function that runs cl-lint, and gives the names of the files that it had to check."""
    names, real = [], check.check_program

    def counted(file, *others):
        names.append(os.path.basename(file.source.path))
        return real(file, *others)

    def run(**options):
        names.clear()
        assert not outcome(**options).failures
        return sorted(names)

    monkeypatch.setattr(check, "check_program", counted)
    commit({name: versions[0] for name, versions in VERSIONS.items() if versions[0]})
    commit({"cl/alone.cl": CLEAN})
    assert run() == ["a.cl", "alone.cl", "b.cl", "size.h", "types.h"]
    return run


@needs("git")
@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        ({}, []),
        ({"cl/alone.cl": BUG}, ["alone.cl"]),
        ({"cl/new.cl": "int other;\n", "notes.txt": ""}, ["new.cl"]),
        ({"cl/size.h": "#define SIZE 3\n"}, ["a.cl", "b.cl", "size.h", "types.h"]),
        ({"src/host.c": VERSIONS["src/host.c"][0] + "int main() {}\n", "src/other.c": "int a;\n"}, []),
    ],
)
def test_an_edit_spoils_only_the_results_that_rest_on_it(checked, edit, expected):
    write(edit)
    assert checked() == expected
    assert checked() == []


@needs("git")
def test_no_cache_checks_all_and_keeps_nothing(checked):
    write({"cl/alone.cl": BUG})
    assert len(checked(cache=False)) == 5
    assert checked() == ["alone.cl"]


@needs("git")
def test_the_old_side_of_a_change_is_checked_once(checked):
    write({"cl/alone.cl": BUG})
    assert checked(since="HEAD") == ["alone.cl", "alone.cl"]
    write({"cl/alone.cl": BUG + BUG})
    assert checked(since="HEAD") == ["alone.cl"]


@needs("git")
def test_what_workers_find_is_kept(checked):
    write({"cl/size.h": "#define SIZE 3\n"})
    checked(jobs=2)
    assert checked() == []


@needs_posix
def test_a_link_that_leads_elsewhere_is_noticed():
    once = "#pragma once\n#ifdef SEEN\n#error twice\n#endif\n#define SEEN\n"
    write({"cl/k.cl": '#include "a.h"\n#include "link.h"\n', "cl/a.h": once, "other/b.h": once})
    os.symlink("a.h", "cl/link.h")
    first = outcome()
    os.remove("cl/link.h")
    os.symlink("../other/b.h", "cl/link.h")
    assert outcome() == outcome(cache=False) != first


@pytest.mark.parametrize("seed", range(8))
def test_no_memo_of_a_session_hides_what_a_check_rests_on(seed):
    """After other files, a check must need all that it needs in a session of its own."""
    choose = random.Random(seed).choice
    write({name: choose(list(filter(None, versions))) for name, versions in VERSIONS.items()})

    def needs_of(path, session, checker):
        with session.trace.scope() as needs:
            checker.check(Task(os.path.abspath(path), path))
        reads, questions = session.trace.logs_of(needs)
        return {*reads, *questions, *session.trace.logs["shared"]}

    shared = Session(Options(), keeps=True)
    checker = Checker(shared)
    for path in sorted(name for name in VERSIONS if name.startswith("cl/")):
        own = Session(Options(), keeps=True)
        assert needs_of(path, own, Checker(own)) <= needs_of(path, shared, checker)
