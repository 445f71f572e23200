"""Which files a folder means."""

import json

import pytest
from support import BUG, CLEAN, write

from cl_lint import lint_paths


def files(*paths):
    return lint_paths(paths or ".").files


@pytest.mark.parametrize(
    ("patterns", "expected"),
    [
        (["d/"], ["a.cl"]),
        (["d/**", "!d/keep.cl"], ["a.cl", "d/keep.cl"]),
        (["d/**/"], ["a.cl", "d/keep.cl"]),
        (["*", "!*/", "!b.cl"], ["d/e/b.cl"]),
    ],
)
def test_exclude_applies_to_folders_and_to_named_files(patterns, expected):
    names = ["a.cl", "d/e/b.cl", "d/keep.cl"]
    write({"cl-lint.toml": f"exclude = {json.dumps(patterns)}", **dict.fromkeys(names, "")})
    assert files() == files(*names) == expected


def test_an_excluded_folder_supplies_macros_and_its_settings_go_unread():
    write(
        {
            "cl-lint.toml": 'exclude = ["vendor/"]\n',
            "vendor/x/cl-lint.toml": "not TOML",
            "vendor/x/b.cl": BUG,
            "vendor/h.h": BUG,
            "a.cl": '#include "vendor/h.h"\n',
        }
    )
    report = lint_paths(".")
    assert (report.files, report.findings, report.unchecked) == (["a.cl"], [], [])


def test_the_summary_says_what_was_passed_over(cli):
    write(
        {
            "a.cl": '#include "used.h"\n',
            "used.h": "",
            "b.cpp": BUG,
            "c.cpp": CLEAN,
            "d.hpp": "",
            "notes.md": "",
        }
    )
    assert cli().stdout.endswith("0 unchecked; passed over 2 .cpp, 1 .hpp (see extend-suffixes)\n")
    assert json.loads(cli("--format", "json").stdout)["summary"]["passed_over"] == {".cpp": 2, ".hpp": 1}
    write({"cl-lint.toml": 'extend-suffixes = [".cpp", ".hpp"]'})
    assert cli().stdout.endswith("5 files, 2 guards, 1 finding, 0 unchecked\n")


def test_suffixes_can_be_confined_to_a_folder():
    settings = '[[overrides]]\nfiles = ["/kernels/"]\nextend-suffixes = [".cpp"]\n'
    write({"cl-lint.toml": settings, "kernels/deep/a.cpp": "", "host/b.cpp": ""})
    assert files() == ["kernels/deep/a.cpp"]
