"""A real compiler that is missing, crashes or hangs. A script stands in for `ocloc`."""

import os
import tempfile
from pathlib import Path

import pytest
from support import brief, lint, needs, needs_posix, write

from cl_lint.compiler import limits
from cl_lint.drivers import workshop

pytestmark = [needs_posix, needs("clang")]
KERNEL = "kernel void k(global int* p) { p[0] = 1; }\n"
# It answers the probes with one macro, and does as the test says with the kernel.
SCRIPT = """#!/bin/sh
touch litter
if [ "$1" = query ]; then {query}; exit; fi
if grep -q kernel.cl program.cl; then echo >> {calls}; {build}; exit; fi
if grep -q stop program.cl; then
    echo "<<__OPENCL_C_VERSION__=120>>"; echo "stop:1:1: error: no"; {refuse}
fi
"""
REFUSE = 'echo "Build failed with error code: -11"; exit 1'


@pytest.fixture
def ocloc(monkeypatch, tmp_path):
    """Install a script, and give the file that has a line for each build of the kernel."""

    def install(build=":", query="echo 1.0"):
        script = SCRIPT.format(query=query, build=build, calls=tmp_path / "calls", refuse=REFUSE)
        write({"bin/ocloc": script})
        os.chmod("bin/ocloc", 0o755)
        return tmp_path / "calls"

    os.mkdir("temp")
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temp"))
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")
    yield install
    assert os.listdir("temp") == []
    assert not Path("litter").exists()


@pytest.mark.parametrize(("build", "reason"), [("kill -SEGV $$", "crashed"), ("sleep 100", "did not finish")])
def test_a_build_with_no_verdict_is_unchecked(ocloc, monkeypatch, build, reason):
    monkeypatch.setattr(workshop, "SECONDS", 2)
    ocloc(build)
    report = lint(KERNEL, devices="ocloc:x")
    assert (report.findings, [reason in item.reason for item in report.unchecked]) == ([], [True])


@pytest.mark.parametrize(("query", "reason"), [("kill -SEGV $$", "crashed"), ("sleep 100", "did not answer")])
def test_a_compiler_that_does_not_start(ocloc, monkeypatch, cli, query, reason):
    monkeypatch.setattr(limits, "SECONDS", 1)
    ocloc(query=query)
    run = cli("devices", "ocloc:x")
    assert (run.returncode, run.stdout, reason in run.stderr) == (2, "", True)


def test_an_error_with_no_place_is_at_the_kernels_start(ocloc):
    ocloc(f'echo "error: too much local memory"; {REFUSE}')
    [found] = lint(KERNEL, devices="ocloc:x")
    assert (found.line, found.message) == (1, "error: too much local memory")


def test_an_error_in_a_file_outside_the_program_is_not_quoted(ocloc):
    ocloc(f"echo \"/elsewhere/key:1:1: error: unknown type name 'hunter2'\"; {REFUSE}")
    report = lint(KERNEL, devices="ocloc:x")
    assert (brief(report), ["hunter2" in item.reason for item in report.unchecked]) == ([], [False])


def test_answers_are_kept_for_one_version_and_one_text(ocloc):
    def builds(version, source):
        calls = ocloc(query=f"echo {version}")
        assert brief(lint(source, devices="ocloc:x")) == []
        return len(calls.read_text())

    edited = KERNEL.replace("1", "2")
    assert [builds(1, KERNEL), builds(1, KERNEL), builds(2, KERNEL), builds(2, edited)] == [1, 1, 2, 3]


def test_a_folders_name_is_never_an_option(ocloc, tmp_path):
    ocloc(f'echo "$6" > {tmp_path}/options')
    lint(KERNEL, {"a -load x/h.h": ""}, devices="ocloc:x", include_dirs="a -load x")
    assert [word[:2] for word in Path("options").read_text().split()] == ["-I"]


@pytest.mark.parametrize(
    ("word", "message"),
    [("local", "local: "), ("ocloc:tgllp", "no `ocloc` on PATH"), ("ocloc:-x", "no real compiler"), ("gpu", "no real")],
)  # fmt: skip
def test_no_such_compiler(monkeypatch, cli, tmp_path, word, message):
    os.mkdir("empty")
    monkeypatch.setenv("OCL_ICD_VENDORS", str(tmp_path / "empty"))
    monkeypatch.setenv("PATH", str(tmp_path))
    run = cli("devices", word)
    assert (run.returncode, run.stdout, message in run.stderr) == (2, "", True)
