"""Nothing that a repository names outside itself is quoted."""

import os
import shutil

import pytest
from support import commit, needs, needs_posix, write

pytestmark = needs("git")
SECRET = "hunter2"
BODY = "kernel void k(global int* p) { p[0] = 1; }\n"


@pytest.fixture(autouse=True)
def _beside_a_secret(monkeypatch):
    text = f'{SECRET} {SECRET};\n#if {SECRET} || {SECRET}\n#endif\n#error "{SECRET}"\n'
    write({"outside/secret.h": text})
    commit({"k.cl": BODY}, cwd="repository")
    monkeypatch.chdir("repository")
    write({".git/secret.h": text})


def said(cli, *more):
    compiling = ["--compile"] if shutil.which("clang") else []
    commands = [
        ["-v", *compiling],
        ["--since", "HEAD", "-v", *compiling],
        ["expand", "k.cl"],
        ["explain", "k.cl"],
    ]
    runs = [cli(*command, *more) for command in commands]
    return "".join(run.stdout + run.stderr for run in runs)


@pytest.mark.parametrize(
    "files",
    [
        {"k.cl": '#include "../outside/secret.h"\n' + BODY},
        {"k.cl": '#include ".git/secret.h"\n' + BODY},
        {"k.cl": "#include <secret.h>\n" + BODY, "cl-lint.toml": 'include-dirs = ["../outside"]'},
        {
            "k.cl": "#include NAME\n" + BODY,
            "b.txt": "k.cl '-DNAME=<secret.h>' -I../outside",
            "cl-lint.toml": 'builds = "b.txt"',
        },
        {"cl-lint.toml": 'prelude = ["../outside/secret.h"]'},
        {"cl-lint.toml": 'builds = "../outside/secret.h"'},
        {"cl-lint.toml": 'compile-flags = ["-include", "../outside/secret.h"]'},
        {"cl-lint.toml": 'compile-flags = ["-imacros", "../outside/secret.h"]'},
        {"cl-lint.toml": 'builds = "b.txt"', "b.txt": "k.cl @../outside/secret.h"},
        {"cl-lint.toml": 'builds = "b.txt"', "b.txt": "k.cl -DA\nk.cl -include ../outside/secret.h"},
    ],
)
def test_an_include_or_a_setting(cli, files):
    write(files)
    assert SECRET not in said(cli)


@needs_posix
def test_a_link(cli):
    os.symlink("../outside/secret.h", "link.cl")
    os.symlink("../outside", "folder")
    write({"k.cl": '#include "folder/secret.h"\n' + BODY})
    assert SECRET not in said(cli) + cli("link.cl").stdout + cli("unwrap", "link.cl").stdout
    assert "link.cl: not checked: it is a link out of the repository" in cli().stderr


def test_a_folder_on_the_command_line_is_the_users_own(cli):
    write({"k.cl": '#include "../outside/secret.h"\n' + BODY})
    assert "name its folder with -I" in cli("-v").stdout
    assert SECRET in cli("expand", "k.cl", "-I", "../outside").stderr
