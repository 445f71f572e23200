"""Finding and running the compiler. Shell scripts play clang, so these need none."""

import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import psutil
import pytest
from support import brief, lint, write

from cl_lint.compiler import limits, process
from cl_lint.compiler.finder import find_clang
from cl_lint.errors import ClLintError

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs a POSIX shell")
KERNEL = "kernel void k(global int* p) {\n#if A\np[0] = 1;\n#endif\n}\n"


def mock_clang(path, on_a_build="exit 0", version=14):
    answers = f'*--version*) echo "clang version {version}.0.0";; *-dM*) ;; *) {on_a_build};;'
    write({path: f'#!/bin/sh\ncase "$*" in {answers} esac\n'})
    os.chmod(path, 0o755)
    return os.path.abspath(path)


@pytest.fixture
def only_bin_on_path(monkeypatch):
    monkeypatch.setenv("PATH", os.path.abspath("bin"))
    monkeypatch.delenv("CL_LINT_COMPILER", raising=False)


def test_the_flag_wins_over_the_environment_which_wins_over_the_path(only_bin_on_path, monkeypatch):
    on_path, named, flagged = map(mock_clang, ["bin/clang", "named/clang", "flagged/clang"])
    assert find_clang(None) == on_path
    monkeypatch.setenv("CL_LINT_COMPILER", named)
    assert (find_clang(None), find_clang(flagged)) == (named, flagged)


def test_the_newest_numbered_clang_replaces_one_that_is_too_old(only_bin_on_path):
    mock_clang("bin/clang", version=13)
    mock_clang("bin/clang-15", version=15)
    newest = mock_clang("bin/clang-101", version=101)
    assert find_clang(None) == newest


def test_a_clang_in_the_project_is_not_found_through_a_relative_path(only_bin_on_path, monkeypatch):
    mock_clang("clang")
    monkeypatch.setenv("PATH", os.pathsep.join([".", ""]))
    with pytest.raises(ClLintError, match="none on PATH"):
        find_clang(None)


def test_with_no_clang_only_compiling_fails_and_says_how_to_install_one(only_bin_on_path, cli):
    write({"kernel.cl": KERNEL})
    assert cli("kernel.cl").returncode == 0
    result = cli("kernel.cl", "--compile")
    assert result.returncode == 2
    assert "apt install clang" in result.stderr


@pytest.mark.parametrize(
    "setting",
    [
        'compiler = "./clang"',
        'compile-flags = ["-fplugin=p.so"]',
        'compile-flags = ["-Xclang", "-load"]',
        'compile-flags = ["-o", "out"]',
        'compile-flags = ["@more"]',
        'compile-flags = ["--config=more"]',
        'compile-flags = ["-Wp,-MD,out"]',
    ],
)
def test_settings_cannot_choose_the_program_or_make_it_run_or_write_anything(cli, setting):
    write({"kernel.cl": KERNEL, "cl-lint.toml": setting})
    result = cli("kernel.cl", "--compile", "--compiler", mock_clang("clang", "touch ran"))
    assert result.returncode == 2
    assert "cl-lint.toml" in result.stderr
    assert not Path("ran").exists()


@pytest.mark.parametrize(
    ("behaviour", "reason"),
    [
        ("kill -SEGV $$", "crashed"),
        ("sleep 600", "did not finish"),
        ("echo no licence; exit 1", "no licence"),
    ],
)
def test_a_compiler_that_fails_leaves_the_build_unchecked(monkeypatch, behaviour, reason):
    monkeypatch.setattr(limits, "SECONDS", 1)
    report = lint(KERNEL, compile=True, compiler=mock_clang("clang", behaviour))
    assert (brief(report), report.compiled) == ([], 0)
    assert reason in report.unchecked[0].reason


def is_running(pid):
    try:
        return psutil.Process(int(pid)).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def eventually(test):
    return any(test() or time.sleep(0.05) for _ in range(1200))


def test_an_interrupt_just_as_a_program_starts_ends_it(monkeypatch):
    started = []

    def interrupt(pid):
        started.append(str(pid))
        signal.pthread_kill(threading.main_thread().ident, signal.SIGUSR1)

    monkeypatch.setattr(process, "_confine", interrupt)
    earlier = signal.signal(signal.SIGUSR1, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            process.Processes().run(["sleep", "600"], 600)
    finally:
        signal.signal(signal.SIGUSR1, earlier)
    assert eventually(lambda: not is_running(started[0]))


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_no_compiler_outlives_an_interrupt(jobs):
    write({"a.cl": KERNEL, "b.cl": KERNEL, "pids": ""})
    compiler = mock_clang("clang", f"echo $$ >> '{os.path.abspath('pids')}'; exec sleep 600")
    command = [sys.executable, "-m", "cl_lint", ".", "--compile", "--compiler", compiler, "--jobs", jobs]
    with subprocess.Popen(
        command,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as running:
        assert eventually(Path("pids").read_text)
        os.killpg(running.pid, signal.SIGINT)
        assert b"Traceback" not in running.communicate()[1]
    assert eventually(lambda: not any(map(is_running, Path("pids").read_text().split())))
