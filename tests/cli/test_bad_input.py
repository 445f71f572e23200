"""Any file ends quickly with a clear message, and its neighbours are still checked."""

import errno
import multiprocessing
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from bad_inputs import CASES
from support import BUG, needs_posix, write

from cl_lint import lint_paths
from cl_lint.run.session import Session

needs_fork = pytest.mark.skipif(
    multiprocessing.get_start_method() != "fork", reason="patches must reach the workers"
)
# Only to end a hang. The benchmark measures how long these really take.
HANG_SECONDS = 60


def cap_memory():
    import resource

    resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))


def survives(program, *args):
    write({"good.cl": BUG})
    run = program(
        "-v",
        *args,
        "good.cl",
        timeout=HANG_SECONDS,
        preexec_fn=cap_memory if sys.platform == "linux" else None,
    )
    output = (run.stdout + run.stderr).decode()
    assert run.returncode in (1, 2)
    assert "good.cl:1:5: error[always-true-guard]" in output
    assert not re.search("Traceback|internal error|out of memory", output)
    return output


@pytest.mark.parametrize("name", CASES)
@pytest.mark.long
def test_hostile_file(program, name):
    source, files, expected = CASES[name]
    write({"bad.cl": source, **files})
    assert expected in survives(program, "bad.cl")


@needs_posix
def test_devices_pipes_and_loops(program):
    os.mkfifo("pipe.cl")
    os.symlink("loop.cl", "loop.cl")
    os.symlink(".", "again")
    write({"a.cl": '#include "/dev/zero"\n#include "pipe.cl"\n#include "loop.cl"\n'})
    output = survives(program, ".")
    for message in (
        "/dev/zero: is not a regular file",
        "pipe.cl: is not a regular file",
        "loop.cl: too many levels",
    ):
        assert message in output


def test_what_precedes_an_unclosed_comment_is_checked(cli):
    write({"a.cl": BUG + "f() { /* }\n"})
    run = cli("--format", "concise")
    assert (run.returncode, run.stderr) == (
        2,
        "cl-lint: a.cl: the comment that opens on line 3 is never closed\n",
    )
    assert [line[:8] for line in run.stdout.splitlines()] == ["a.cl:1:5"]


def test_an_unreadable_file(cli, monkeypatch):
    def refuse(path, *args, real=open, **options):
        if str(path).endswith("a.cl"):
            raise PermissionError(errno.EACCES, "Permission denied")
        return real(path, *args, **options)

    write({"a.cl": BUG, "b.cl": BUG})
    monkeypatch.setattr("builtins.open", refuse)
    run = cli()
    assert (run.returncode, run.stderr, run.stdout[:8]) == (
        2,
        "cl-lint: a.cl: permission denied\n",
        "b.cl:1:5",
    )


def sabotage(monkeypatch, action):
    real = Session.outline
    monkeypatch.setattr(
        Session,
        "outline",
        lambda self, path, text: action() if path.endswith("3.cl") else real(self, path, text),
    )
    write({f"{number}.cl": BUG for number in range(9)})


def test_an_internal_error_spares_the_other_files(cli, monkeypatch):
    sabotage(monkeypatch, lambda: [][0])
    run = cli()
    assert (run.returncode, run.stdout.count("always-true-guard")) == (2, 8)
    assert run.stderr.startswith("cl-lint: 3.cl: internal error")
    assert "Traceback" not in run.stderr
    assert re.search(r"Traceback.*in <lambda>.*IndexError", cli("-v", "--jobs", "1").stderr, re.DOTALL)


def test_an_internal_error_outside_a_check_has_a_traceback_on_request(cli, monkeypatch):
    sabotage(monkeypatch, lambda: [][0])
    monkeypatch.setattr(Session, "declared", lambda *_: [][0])
    assert ["Traceback" in cli("matrix", "3.cl", *flags).stderr for flags in ([], ["-v"])] == [False, True]


@needs_fork
def test_a_dead_worker_costs_one_file(monkeypatch):
    sabotage(monkeypatch, lambda: os.kill(os.getpid(), signal.SIGKILL))
    report = lint_paths(".", jobs=2)
    assert (len(report), [failure.path for failure in report.failures]) == (8, ["3.cl"])
    assert "died" in report.failures[0].reason


@needs_fork
@pytest.mark.parametrize("jobs", ["1", "2"])
def test_ctrl_c(jobs):
    write({"a.cl": BUG, "b.cl": BUG})
    code = (
        "import signal, sys, time, cl_lint.cli, cl_lint.run.session as s;"
        # A background job inherits SIGINT as ignored.
        "signal.signal(signal.SIGINT, signal.default_int_handler);"
        "s.Session.outline = lambda *_: (open('started', 'w'), time.sleep(600));"
        f"sys.exit(cl_lint.cli.main(['--jobs', '{jobs}']))"
    )
    with subprocess.Popen(
        [sys.executable, "-c", code], stderr=subprocess.PIPE, start_new_session=True
    ) as process:
        while not Path("started").exists() and process.poll() is None:
            time.sleep(0.05)
        os.killpg(process.pid, signal.SIGINT)
        # The pipe closes only when the workers have gone too.
        assert process.communicate(timeout=HANG_SECONDS)[1] == b"cl-lint: interrupted\n"
    assert process.returncode == 130


def test_a_closed_pipe():
    write({"a.cl": BUG * 1000})
    with subprocess.Popen(
        [sys.executable, "-m", "cl_lint"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 1)


@needs_posix
@pytest.mark.parametrize("style", ["text", "concise", "github", "json", "sarif"])
def test_control_characters_never_come_out_raw(program, style):
    name = os.fsdecode(b"\x1b[2J\xff\r.cl" if sys.platform == "linux" else b"\x1b[2J\r.cl")
    write(
        {
            name: '#include "\x1b]0;x\x07"\n#if A \x9b\n#error \x1b[31m \u202e\n#endif \x08\n',
            "\x1b.cl": b"\0\1\2" * 9,
        }
    )
    run = program("-v", "--format", style)
    assert run.returncode == 2
    assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]", (run.stdout + run.stderr).decode())
