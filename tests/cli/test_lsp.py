"""The server as a process."""

import json
import subprocess
import sys

import pytest
from support import CLEAN, write

INITIALIZE = {
    "id": 1,
    "method": "initialize",
    "params": {"processId": None, "rootUri": None, "capabilities": {}},
}
SHUTDOWN = {"id": 2, "method": "shutdown"}
EXIT = {"method": "exit"}


def framed(*messages):
    bodies = (json.dumps({"jsonrpc": "2.0", **message}).encode() for message in messages)
    return b"".join(b"Content-Length: %d\r\n\r\n%s" % (len(body), body) for body in bodies)


def python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False)


@pytest.mark.parametrize(
    ("messages", "status"), [([INITIALIZE, SHUTDOWN, EXIT], 0), ([INITIALIZE, EXIT], 1), ([INITIALIZE], 1)]
)
def test_it_ends_with_the_protocols_status(program, messages, status):
    run = program("lsp", "--stdio", input=framed(*messages), timeout=60)
    assert (run.returncode, run.stderr) == (status, b"")
    assert run.stdout.startswith(b"Content-Length: ")


def test_a_bad_flag_is_refused_at_the_start(program):
    run = program("lsp", "--select", "dead-brunch", input=b"")
    assert (run.returncode, run.stdout) == (2, b"")
    assert b"did you mean dead-branch?" in run.stderr


def test_a_missing_compiler_is_refused_at_the_start(program):
    run = program("lsp", "--compile", "--compiler", "./no-such-clang", input=b"")
    assert (run.returncode, run.stdout) == (2, b"")
    assert b"no-such-clang" in run.stderr


def test_without_pygls_it_names_the_extra():
    run = python(
        "import sys; sys.modules['pygls'] = None; from cl_lint.cli import main; sys.exit(main(['lsp']))"
    )
    assert (run.returncode, run.stdout) == (2, "")
    assert "pip install 'cl-lint[lsp]'" in run.stderr


def test_a_check_imports_neither_the_server_nor_explain():
    write({"a.cl": CLEAN})
    modules = python(
        "import sys; from cl_lint.cli import main; main(['a.cl']); print(*sys.modules)"
    ).stdout.split()
    assert "cl_lint.api" in modules
    assert [
        name for name in modules if name.startswith(("pygls", "lsprotocol", "cl_lint.lsp", "cl_lint.explain"))
    ] == []
