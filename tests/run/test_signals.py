"""A request to end leaves no compiler running and no temporary file. A shell script plays clang."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from support import needs_posix, write

from cl_lint.run.signals import ending_on_signals

pytestmark = needs_posix
KERNEL = "kernel void k(global int* p) {\n#if A\np[0] = 1;\n#endif\n}\n"
CLANG = """#!/bin/sh
case "$*" in *--version*) echo "clang version 14.0.0";; *-dM*) ;; *) echo $$ >> '{}'; exec sleep 600;; esac
"""


def ended(name, *args, stdin=b""):
    """The status of a run that got the signal while it was compiling."""
    write({"a.cl": KERNEL, "b.cl": KERNEL, "pids": "", "clang": CLANG.format(os.path.abspath("pids"))})
    os.chmod("clang", 0o755)
    os.mkdir("tmp")
    with subprocess.Popen(
        [sys.executable, "-m", "cl_lint", *args, "--compile", "--compiler", "./clang"],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        env={**os.environ, "TMPDIR": os.path.abspath("tmp")},
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),
    ) as running:
        running.stdin.write(stdin)
        running.stdin.flush()
        while not Path("pids").read_text() and running.poll() is None:
            time.sleep(0.05)
        running.send_signal(getattr(signal, name))
        status = running.wait(60)
    assert not any(psutil.pid_exists(int(pid)) for pid in Path("pids").read_text().split())
    assert os.listdir("tmp") == []
    return status


@pytest.mark.parametrize(("name", "jobs", "status"), [("SIGTERM", "1", 143), ("SIGHUP", "2", 129)])
def test_a_check(name, jobs, status):
    assert ended(name, "check", "--jobs", jobs) == status


def test_the_language_server():
    document = {"uri": Path("a.cl").absolute().as_uri(), "languageId": "opencl", "version": 1, "text": KERNEL}
    messages = [
        {"id": 1, "method": "initialize", "params": {"processId": None, "capabilities": {}}},
        {"method": "textDocument/didOpen", "params": {"textDocument": document}},
    ]
    bodies = [json.dumps({"jsonrpc": "2.0", **message}).encode() for message in messages]
    stdin = b"".join(b"Content-Length: %d\r\n\r\n%s" % (len(body), body) for body in bodies)
    assert ended("SIGTERM", "lsp", stdin=stdin) == 143


def test_a_fix_that_is_being_written(cli, monkeypatch):
    write({"a.cl": "#if A\n#endif A\n"})
    monkeypatch.setattr(os, "fsync", lambda _: signal.raise_signal(signal.SIGTERM))
    with pytest.raises(SystemExit, match="143"):
        cli("--fix")
    assert (os.listdir(), Path("a.cl").read_text()) == (["a.cl"], "#if A\n#endif A\n")


def test_nohup_is_obeyed_and_handlers_are_put_back():
    hangup, terminate = signal.signal(signal.SIGHUP, signal.SIG_IGN), signal.getsignal(signal.SIGTERM)
    try:
        with ending_on_signals():
            assert signal.getsignal(signal.SIGHUP) == signal.SIG_IGN
    finally:
        signal.signal(signal.SIGHUP, hangup)
    assert signal.getsignal(signal.SIGTERM) == terminate
