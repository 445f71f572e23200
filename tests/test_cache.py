"""Clang's answers, kept between runs."""

import os
import pickle
import random
import sqlite3
import time
import zlib
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from support import BUG, brief, commit, lines, needs, write

from cl_lint import Options, cache, limits, lint_paths
from cl_lint.compiler.process import Processes
from cl_lint.report import text

KERNEL = lines('#include "size.h" / kernel void k(global int* p) { / #if A / p[0] = SIZE; / #endif / }')


def database():
    return Path(os.environ["XDG_CACHE_HOME"], "cl-lint", "answers.sqlite")


def run(**options):
    return lint_paths(".", Options(compile=True, **options))


@pytest.fixture
def builds(monkeypatch):
    """The runs of clang on a kernel."""
    started, start = [], Processes.run

    def counted(self, command, seconds):
        started.extend(["-H"] * ("-H" in command))
        return start(self, command, seconds)

    monkeypatch.setattr(Processes, "run", counted)
    return started


@needs("clang")
def test_a_repeated_run_asks_clang_nothing_unless_the_cache_is_off(builds, monkeypatch):
    # Clang gets the program's own files from us, so it is no matter how lately they were saved.
    monkeypatch.setattr("cl_lint.source.stamps._CLOCK_TICK_NS", 60 * 10**9)
    write({"kernel.cl": KERNEL, "size.h": "#define SIZE 1 1\n"})
    first, count = run(), len(builds)
    os.utime("kernel.cl")
    assert (run(), len(builds)) == (first, count)
    assert (run(cache=False), len(builds)) == (first, 2 * count)
    assert brief(first) == ["compile-error:4"]


@needs("clang")
def test_a_header_that_only_clang_looks_for_is_noticed_when_it_appears():
    source = '#if __has_include("more.h") / #include "more.h" / #endif / kernel void k(global int* p) {}'
    write({"kernel.cl": lines(source), "builds.txt": "kernel.cl -Ia\nkernel.cl -Ib", "a/more.h": ""})
    assert brief(run(builds="builds.txt")) == []
    write({"b/more.h": "int int x;\n"})
    assert [finding.path for finding in run(builds="builds.txt")] == ["b/more.h"]


FILES = {
    "kernel.cl": [KERNEL, KERNEL.replace("SIZE;", "SIZE"), KERNEL.replace("SIZE", "SIZE * gain")],
    "size.h": [None, "#define SIZE 1\n", "#define SIZE 1 +\n"],
    "inc/size.h": [None, "#define SIZE 2\n", "#define SIZE (int2)(2)\n"],
    "other.cl": [None, KERNEL.replace("p[0]", "p[0].x")],
    "host.c": [None, 'void f() { clBuildProgram(p, 0, 0, "-DA -Dgain=(int4)(1)", 0, 0); }\n'],
    "cl-lint.toml": [None, 'include-dirs = ["inc"]\n', 'defines = ["A=0"]\n'],
}


@needs("clang")
@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.long) for seed in range(1, 6))])
def test_cached_and_fresh_runs_agree_after_random_edits(seed):
    choose = random.Random(seed).choice
    write({"kernel.cl": KERNEL, "size.h": FILES["size.h"][1]})
    seen = set()
    for edits in range(100):
        if edits >= 12 and len(seen) > 1:
            break
        content = choose(FILES[name := choose(list(FILES))])
        write({name: content}) if content else Path(name).unlink(missing_ok=True)
        time.sleep(0.03)  # a file that is newer than that is never trusted
        cached = run()
        assert cached == run(cache=False) == run()
        seen.add(tuple(brief(cached)))
    assert len(seen) > 1


@pytest.mark.parametrize("damage", [lambda data: b"no database" * 500, lambda data: data[:-40] + bytes(40)])
def test_a_damaged_cache_is_a_miss_and_then_works_again(damage):
    key = cache.key_of("question")
    cache.save({key: "answer"})
    database().write_bytes(damage(database().read_bytes()))
    assert cache.load([key]) in ({}, {key: "answer"})
    cache.save({key: "again"})
    cache.save({key: "again"})
    assert cache.load([key]) == {key: "again"}


@pytest.mark.parametrize("folder", ["relative", os.path.abspath(__file__)])
def test_a_folder_that_cannot_be_used_gives_misses_and_writes_nothing_in_the_project(folder, monkeypatch):
    monkeypatch.setattr(cache, "user_cache_dir", lambda *_, **__: os.path.join(folder, "cl-lint"))
    cache.save({b"key": 1})
    assert (cache.load([b"key"]), os.path.exists("relative")) == ({}, False)


def test_the_oldest_answers_go_at_the_limit(monkeypatch):
    monkeypatch.setattr(limits, "CACHE_BYTES", 200_000)
    for number in range(100):
        cache.save({bytes([number]): os.urandom(10_000).hex()})
    assert database().stat().st_size < 300_000
    assert list(cache.load([bytes([0]), bytes([99])])) == [bytes([99])]


def test_parallel_writers_lose_nothing():
    answers = [{bytes([number]): number} for number in range(40)]
    with ProcessPoolExecutor(4) as pool:
        list(pool.map(cache.save, answers))
    assert len(cache.load([key for each in answers for key in each])) == 40


def test_a_cache_whose_schema_is_damaged_starts_anew():
    cache.save({b"key": 1})
    database().write_bytes(database().read_bytes().replace(b"CREATE TABLE", b"CREATE \xffABLE"))
    assert cache.load([b"key"]) == {}
    cache.save({b"key": 2})
    assert cache.load([b"key"]) == {b"key": 2}


def test_a_pickle_in_the_cache_is_never_run():
    class Planted:
        def __reduce__(self):
            return os.mkdir, ("ran",)

    cache.save({b"key": 1})
    with closing(sqlite3.connect(database())) as connection, connection:
        connection.execute("update answers set value = ?", [zlib.compress(pickle.dumps(Planted()))])
    assert (cache.load([b"key"]), os.path.exists("ran")) == ({}, False)


def test_a_lock_is_waited_for_once(monkeypatch):
    cache.save({b"key": 1})
    monkeypatch.setattr(cache, "_WAIT_SECONDS", 0)
    with closing(sqlite3.connect(database())) as holder:
        holder.execute("begin exclusive")
        assert cache.load([b"key"]) == {}
        monkeypatch.setattr(sqlite3, "connect", lambda *_, **__: pytest.fail("it tried again"))
        assert (cache.load([b"key"]), database().exists()) == ({}, True)


def test_no_home_folder_is_a_miss(monkeypatch):
    def homeless(*_, **__):
        raise RuntimeError("could not determine home directory")

    monkeypatch.setattr(cache, "user_cache_dir", homeless)
    cache.save({b"key": 1})
    assert cache.load([b"key"]) == {}


@needs("clang")
@pytest.mark.parametrize("name", ["kernel.cl", "size.h", "forced.h"])
def test_a_save_while_clang_runs_leaves_no_wrong_answer(name, monkeypatch):
    good = {"kernel.cl": KERNEL, "size.h": "#define SIZE 1\n", "forced.h": ""}
    bad = {name: good[name] + "int int x;\n"}
    write({**good, **bad, "builds.txt": "kernel.cl -DA\nkernel.cl -include forced.h"})
    start = Processes.run

    def with_a_stash(self, command, seconds):
        write({name: good[name]})
        ended = start(self, command, seconds)
        write(bad)
        return ended

    with monkeypatch.context() as patched:
        patched.setattr(Processes, "run", with_a_stash)
        run(builds="builds.txt")
    assert [finding.path for finding in run(builds="builds.txt")] == [name]


@needs("clang")
@needs("git")
def test_a_new_kernel_in_an_ignored_folder_is_seen():
    commit({".gitignore": "build/\n", "build/a/k.cl": "kernel void k() {}\n", "build/b/notes": ""})
    time.sleep(0.03)
    assert brief(lint_paths("build", Options(compile=True))) == []
    write({"build/b/k.cl": "kernel void k() { int a = ; }\n"})
    assert brief(lint_paths("build", Options(compile=True))) == ["compile-error:1"]


@needs("clang")
def test_a_stored_report_is_the_same_report(monkeypatch):
    write({"kernel.cl": "#ifndef B\n" + KERNEL.replace("SIZE", "1 1") + "#endif\n#endif junk\n", "b.cl": BUG})
    write({"size.h": "", "c.cl": KERNEL.replace("SIZE", "1 1").replace("if A", "ifndef A")})
    first = run(devices=["cl1.2"])
    monkeypatch.setattr("cl_lint.run.check.check_program", lambda *_: pytest.fail("it was not stored"))
    second = run(devices=["cl1.2"])
    assert (second, text.render(second, False)) == (first, text.render(first, False))
