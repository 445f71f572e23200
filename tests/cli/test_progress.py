"""The progress bar under pre-commit, which holds back a hook's output."""

import os
import subprocess
import sys
from contextlib import suppress

from support import CLEAN, needs_posix, write

pytestmark = needs_posix
HOOK = "from cl_lint.cli import main, progress; progress.DELAY_SECONDS = -1; main([])"


def run_hook(prelude="", stdin=subprocess.DEVNULL):
    write({"a.cl": CLEAN})
    return subprocess.Popen(
        [sys.executable, "-c", prelude + HOOK],
        stdin=stdin,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        env={**os.environ, "TERM": "xterm", "PRE_COMMIT": "1"},
        start_new_session=True,
    )


def test_the_bar_is_drawn_on_the_terminal_and_the_cursor_goes_back():
    ours, theirs = os.openpty()
    shown = b""
    with run_hook("import fcntl, termios; fcntl.ioctl(0, termios.TIOCSCTTY, 0); ", stdin=theirs) as hook:
        os.close(theirs)
        with suppress(OSError):  # how Linux ends a terminal
            while chunk := os.read(ours, 4096):
                shown += chunk
        captured = hook.communicate()[0]
    os.close(ours)
    assert b"checking" in shown
    assert shown.endswith(b"\x1b8")
    assert captured.startswith(b"1 file")


def test_with_no_terminal_there_is_only_the_report():
    assert run_hook().communicate()[0].startswith(b"1 file")
