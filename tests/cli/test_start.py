"""Ctrl-C while the command is still loading."""

import subprocess
import sys

import pytest
from support import needs_posix

INTERRUPTED_AT_AN_IMPORT = """
import os, signal, sys

class Finder:
    def find_spec(self, name, *_):
        if name == sys.argv[1]:
            os.kill(os.getpid(), signal.SIGINT)

signal.signal(signal.SIGINT, signal.default_int_handler)
sys.meta_path.insert(0, Finder())
from cl_lint.cli import main
sys.exit(main())
"""


@needs_posix
@pytest.mark.parametrize("module", ["cl_lint.errors", "cl_lint.finding", "cl_lint.api"])
def test_it_ends_without_a_traceback(module):
    run = subprocess.run([sys.executable, "-c", INTERRUPTED_AT_AN_IMPORT, module], capture_output=True)
    assert (run.returncode, run.stderr) == (130, b"")
