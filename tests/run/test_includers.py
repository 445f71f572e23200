"""`--includers`, and how a pre-commit hook's own patterns bear on it."""

import json
from pathlib import Path

import pytest
import yaml
from support import BUG, ROOT, brief, git, lines, needs, write

from cl_lint import Options, lint_paths
from cl_lint.cli.hook import DEFAULT_FILES


def brought(*paths, **options):
    report = lint_paths(paths, Options(**options), includers=True)
    assert not report.failures
    return report.files


def test_a_header_edit_is_checked_in_its_includers():
    write(
        {"k/a.cl": lines('#include "h.h" / #if TILE > 4 / #endif'), "k/b.cl": BUG, "k/h.h": "#define TILE\n"}
    )
    assert not lint_paths("k/h.h").findings
    assert brief(lint_paths("k/h.h", includers=True)) == ["invalid-guard:2"]


def test_includes_are_followed_to_any_depth_and_kernels_are_headers_too():
    write(
        {
            "a.cl": '#include "b.cl"\n',
            "b.cl": '#include "mid.h"\n#include "other.h"\n',
            "mid.h": "#pragma once\n#include <leaf.h>\n",
            "inc/leaf.h": '#pragma once\n#include "../mid.h"\n',
            "other.h": "",
            "c.cl": "",
        }
    )
    assert brought("inc/leaf.h", include_dirs="inc") == ["a.cl", "b.cl", "inc/leaf.h", "mid.h"]
    assert brought("b.cl") == ["a.cl", "b.cl"]


def test_a_header_that_no_kernel_includes_is_left_alone():
    write(
        {
            "k/a.cl": '#include "common.h"\n// #include "old.h"\n',
            "k/common.h": "",
            "k/old.h": BUG,
            "host/common.h": BUG,
            "host/main.cpp": '#include "common.h"\n',
        }
    )
    assert brought("host/common.h", "k/old.h") == []
    assert brought("host/main.cpp") == ["host/main.cpp"]


@pytest.mark.parametrize(
    ("kernel", "defines"),
    [
        ('  #  include \\\r\n "v2.h"\r\n', []),
        ('#include "v2.h"\n'.encode("utf-16"), []),
        ('/* why */ #include /* what */ "v2.h"\n', []),
        ("#include <v2.h>\n", []),
        (lines("#define Q(x) #x / #include Q(v2.h)"), []),
        (lines('#define IMPL "v2.h" / #include IMPL'), []),
        (lines('#ifndef IMPL / #define IMPL "v1.h" / #endif / #include IMPL'), ['IMPL="v2.h"']),
        (lines('#define IMPL "v2.h" / #include "generic.h"'), []),
        (lines("#define Q(x) #x / #define P(x) Q(x) / #define V(n) P(v##n.h) / #include V(2)"), []),
        (lines("#define Q(x) #x / #define P(x) Q(x) / #include P(v1.h)"), ["v1=v2"]),
    ],
)
def test_ways_to_include(kernel, defines):
    write({"a.cl": kernel, "b.cl": "", "v1.h": "", "v2.h": "", "generic.h": "#include IMPL\n"})
    assert brought("v2.h", defines=defines) == ["a.cl", "v2.h"]


def test_a_prelude_brings_in_the_kernels_after_it():
    settings = '[[overrides]]\nfiles = ["k/"]\nprelude = ["k/first.cl", "k/types.h"]\n'
    write(
        {
            "cl-lint.toml": settings,
            "k/first.cl": "",
            "k/types.h": '#include "h.h"\n',
            "k/h.h": "",
            "k/a.cl": "",
            "b.cl": "",
        }
    )
    assert brought("k/h.h") == ["k/a.cl", "k/h.h", "k/types.h"]


def test_settings_and_builds_bring_in_what_they_govern():
    write(
        {
            "cl-lint.toml": 'exclude = ["old.cl"]\n[[overrides]]\nfiles = ["a.cl"]\nbuilds = "ci/builds.txt"\n',
            "ci/builds.txt": "a.cl -DX=1\n",
            "a.cl": '#include "h.h"\n',
            "h.h": "",
            "b.cl": "",
            "old.cl": "",
            "own/.cl-lint.toml": "",
            "own/c.cl": "",
            "pyproject.toml": "# error handling\n",
        }
    )
    assert brought("cl-lint.toml") == ["a.cl", "b.cl", "h.h"]
    assert brought("ci/builds.txt") == ["a.cl", "h.h"]
    assert brought("own/.cl-lint.toml", "pyproject.toml") == ["own/c.cl"]


def test_only_the_named_files_settings_must_be_sound(cli):
    write({"k/a.cl": "", "fixtures/cl-lint.toml": "not TOML", "fixtures/b.cl": ""})
    assert [cli("--includers", name).returncode for name in ("k/a.cl", "fixtures/cl-lint.toml")] == [0, 2]


@needs("git")
def test_the_whole_repository_is_searched_from_any_folder(monkeypatch):
    git("init")
    write(
        {
            ".gitignore": "build/\n",
            "inc/h.h": "",
            **dict.fromkeys(["k/a.cl", "build/a.cl"], '#include "../inc/h.h"\n'),
        }
    )
    monkeypatch.chdir("inc")
    assert brought("h.h") == [Path("../k/a.cl").resolve().as_posix(), "h.h"]


def test_only_named_files_are_fixed(cli):
    labelled = "#if A\n#endif A\n"
    write({"a.cl": '#include "h.h"\n' + labelled, "h.h": labelled})
    assert cli("--includers", "--fix", "h.h").returncode == 1
    assert ["// A" in Path(name).read_text() for name in ("a.cl", "h.h")] == [False, True]


def test_the_hooks_pass_their_own_ids_and_the_default_pattern():
    for hook in yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())[1:]:
        assert hook["entry"].endswith(f" --includers --hook {hook['id']}")
        assert hook["files"] == DEFAULT_FILES


@pytest.mark.parametrize(
    ("hook", "expected"),
    [
        ({}, ["k/a.cl", "k/h.h", "k/x.kernel", "old/b.cl"]),
        ({"exclude": "^old/"}, ["k/a.cl", "k/h.h", "k/x.kernel"]),
        ({"files": "^k/"}, ["k/a.cl", "k/h.h", "k/hip.cpp", "k/lone.h", "k/x.kernel"]),
    ],
)
def test_a_hook_checks_what_its_own_pattern_asks_for(cli, hook, expected):
    named = ["k/h.h", "k/lone.h", "k/hip.cpp", "k/x.kernel"]
    config = {
        "repos": [{"repo": "cl-lint", "hooks": [{"id": "other", "files": ""}, {"id": "cl-lint", **hook}]}]
    }
    write({".pre-commit-config.yaml": yaml.safe_dump(config), **dict.fromkeys(named, BUG)})
    write(dict.fromkeys(["k/a.cl", "old/b.cl"], '#include "../k/h.h"\n' + BUG))
    report = json.loads(cli("--includers", "--hook", "cl-lint", "--format", "json", *named).stdout)
    assert [finding["path"] for finding in report["findings"]] == expected
