"""Includes that the settings do not find."""

import os

import pytest
from support import brief, lines, lint, needs_posix, write


@pytest.mark.parametrize(
    ("present", "advice"),
    [
        ("inc/lib/sizes.h", "add its folder with -I inc"),
        ("inc/lib/sizes.h.in", "the build generates it from inc/lib/sizes.h.in"),
        ("inc/other/sizes.h", "the project has no such file"),
    ],
)
def test_advice_follows_what_the_project_has(present, advice):
    report = lint('#include "lib/sizes.h"\n', {present: ""}, host=False)
    assert (report.findings, [advice in note.reason for note in report.unchecked]) == ([], [True])


CLASH = "#define TILE 8\n"
QUOTING_HOST = """
void options(char* out) {
    strcat(out, "-D STATIC ");
    sprintf(out + strlen(out), "-D HEADERS=%s -D Q(x)=#x -D QUOTE(x)=Q(x)", folder);
}
"""
COMPUTED = lines("#ifdef STATIC / #include QUOTE(HEADERS/tile.h) / #endif") + CLASH


@pytest.mark.parametrize(
    ("include", "files"),
    [
        ('"gpu/tile.h"', {}),
        ("<gpu/tile.h>", {}),
        ('"outer.h"', {"lib/outer.h": '#include "gpu/tile.h"\n'}),
        ("TILES", {"host.c": 'char* options = "-DTILES=\\"gpu/tile.h\\"";'}),
    ],
)
def test_the_one_file_that_ends_so(include, files):
    report = lint(f"#include {include}\n{CLASH}", {"src/gpu/tile.h": "#define TILE 4\n", **files})
    assert (brief(report), report.unchecked) == (["macro-redefined:2"], [])


def test_of_two_files_the_one_in_a_folder_that_is_needed_anyway():
    files = {"a/tile.h": CLASH, "b/tile.h": "#define TILE 4\n", "b/only.h": ""}
    assert brief(lint(f'#include "tile.h"\n#include "only.h"\n{CLASH}', files)) == ["macro-redefined:3"]
    assert len(lint(f'#include "tile.h"\n{CLASH}').unchecked) == 1


def test_a_generated_header_is_not_taken_for_its_namesake():
    report = lint(f'#include "tile.h"\n{CLASH}', {"tile.h.in": "", "vendor/tile.h": "#define TILE 4\n"})
    assert (brief(report), len(report.unchecked)) == ([], 1)


@pytest.mark.parametrize("header", ["tile.h", "inc/tile.h"])
def test_a_computed_include_takes_the_hosts_macros(header):
    report = lint(COMPUTED, {header: "#define TILE 4\n", "host.c": QUOTING_HOST})
    assert (brief(report), report.unchecked) == (["macro-redefined:4"], [])


def test_a_macro_that_always_comes_with_a_computed_includes_folder_is_set():
    source = lines("#include QUOTE(HEADERS/tile.h) / #ifndef STATIC / #define TILE 8 / #endif")
    files = {"tile.h": "#define TILE 4\n", "host.c": QUOTING_HOST}
    assert brief(lint(source, files)) == []
    files["host.c"] = QUOTING_HOST.replace("strcat", "if (is_static) strcat")
    assert brief(lint(source, files)) == ["macro-redefined:3"]


def test_stated_settings_win():
    files = {"tile.h": "#define TILE 4\n", "host.c": QUOTING_HOST}
    assert brief(lint(COMPUTED, files, undefines="STATIC")) == []
    assert brief(lint(f'#include "b.h"\n{CLASH}', {"x/b.h": CLASH}, include_dirs="x")) == []


@needs_posix
def test_a_link_out_of_the_repository_is_not_followed(tmp_path_factory):
    outside = tmp_path_factory.mktemp("outside") / "tile.h"
    write({outside: "#define TILE 4\n", "inc/other.h": ""})
    os.symlink(outside, "inc/tile.h")
    assert brief(lint(f'#include "tile.h"\n{CLASH}')) == []
