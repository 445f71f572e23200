"""Which findings are new."""

import pytest
from support import BUG, brief, commit, git, lines, needs, write

from cl_lint import Options, lint_paths

pytestmark = needs("git")
UNQUOTED = "#if A == {}\n#error {}\n#endif\n".format
USE = "kernel void k(global int* p) {{\n#if A\n{}\n#endif\n#if B\n{}\n#endif\n}}\n".format


def new(before, after, **options):
    commit(before)
    git("rm", "--", *(name for name in after if after[name] is None))
    write({name: text for name, text in after.items() if text is not None})
    report = lint_paths(".", Options(**options), since="HEAD")
    assert not report.failures
    return brief(report)


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        (UNQUOTED(1, "no"), UNQUOTED(2, "no") + UNQUOTED(1, "no"), ["unquoted-error:2"]),
        (UNQUOTED(1, "no"), UNQUOTED(1, "not yet"), []),
        (BUG + "int a;\nint b;\nint c;\n", "int a;\nint b;\nint c;\n" + BUG, []),
        (UNQUOTED(1, "no") + "a;\nb;\nc;\n", "a;\nb;\nc;\n" + UNQUOTED(2, "never"), ["unquoted-error:5"]),
        (USE("", "p[0] = stray;"), USE("p[1] = stray;", "p[0] = stray;"), []),
        (USE("p[0] = stray;", ""), USE("p[0] = other;", ""), ["undeclared-name:3"]),
    ],
    ids=["a second copy", "edited", "moved", "one mended and one made", "an earlier use", "another name"],
)
def test_old_findings_are_followed(before, after, expected):
    assert new({"a.cl": before}, {"a.cl": after}) == expected


def test_code_that_moves_to_another_file():
    assert new({"a.cl": "int a;\n" + BUG}, {"a.cl": 'int a;\n#include "h.h"\n', "h.h": BUG}) == []


def test_a_new_file_is_checked_whole():
    assert new({"a.cl": BUG}, {"b.cl": BUG}) == ["always-true-guard:1"]


def test_a_deleted_header():
    before = {"a.cl": '#include "h.h"\n', "b.cl": '#include "g.h"\n', "h.h": "int h;\n", "g.h": "int g;\n"}
    assert new(before, {"h.h": None, "g.h": None, "g.h.in": ""}) == ["missing-include:1"]


def test_settings_that_bring_a_finding():
    before = {"a.cl": "#if N == 3\n#endif\n" + BUG, "cl-lint.toml": "[macros]\nN = [1, 3]\n"}
    assert new(before, {"cl-lint.toml": "[macros]\nN = [1, 2]\n"}) == ["always-false-guard:1"]


def test_a_stated_host_source_that_is_renamed():
    before = {"a.cl": BUG, "old.c": '"-DLAYOUT"', "cl-lint.toml": 'host-sources = ["**/old.c"]'}
    assert (
        new(before, {"old.c": None, "new.c": '"-DLAYOUT"', "cl-lint.toml": 'host-sources = ["new.c"]'}) == []
    )


def test_settings_that_were_broken():
    assert new({"a.cl": BUG, "cl-lint.toml": "not TOML"}, {"cl-lint.toml": ""}) == ["always-true-guard:1"]


def test_only_what_is_new_on_a_device():
    kernel = "kernel void k(global int* p) {{\n#if {}\nint n = 1;\n#endif\np[0] = n;\n}}\n".format
    commit({"a.cl": kernel("__OPENCL_C_VERSION__ >= 200")})
    write({"a.cl": kernel("__OPENCL_C_VERSION__ >= 300")})
    (found,) = lint_paths(".", Options(devices=["cl1.2", "cl2.0", "cl3.0"]), since="HEAD")
    assert [device.name for device in found.devices] == ["cl2.0"]


def test_what_was_unchecked_is_not_listed_again():
    commit({"a.cl": '#include "old.h"\n'})
    write({"a.cl": '#include "new.h"\n#include "old.h"\n'})
    assert [item.line for item in lint_paths(".", since="HEAD").unchecked] == [1]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("kernel void k(global float* p) { p[0] = native_sqr(p[1]); }", ["undeclared-name:1"]),
        ("kernel void k(globl float* p) { p[0] = 1; }", ["undeclared-name:1"]),
        ("kernel void k(global float* p) { p[get_globl_id(0)] = 1; }", ["undeclared-name:1"]),
        ("kernel void k(global float* p) { p[0] = native_recip(get_sum_x(p)); }", []),
        ("kernel void k(global floatn* p) { p[0] = 1; } // get_globl_id", []),
        ("float clampx(float v) { return v; } kernel void k(global float* p) { p[0] = clampx(1); }", []),
    ],
)
def test_a_new_slip_for_a_built_in(text, expected):
    assert new({"a.cl": "kernel void k(global float* p) { p[0] = 1; }\n"}, {"a.cl": text + "\n"}) == expected


def test_a_deleted_macro_is_unchecked_where_no_host_is_found():
    commit({"a.cl": "#define GAIN 2\n" + SCALE})
    write({"a.cl": SCALE})
    assert ["definition of GAIN" in item.reason for item in lint_paths(".", since="HEAD").unchecked] == [True]


def test_an_include_that_is_dropped():
    before = {"a.cl": '#include "h.h"\n' + SCALE, "h.h": "#define GAIN 2\n", "h.c": HOST("")}
    assert new(before, {"a.cl": SCALE}) == ["undeclared-name:1"]


HOST = 'int build(cl_program p) {{ return clBuildProgram(p, 0, 0, "{}", 0, 0); }}\n'.format
SCALE = "kernel void k(global int* p) { p[0] = GAIN; }\n"
HALVE = "int halve(int v) { return v / 2; }\n"
CALL = "kernel void k(global int* p) { p[0] = halve(4); }\n"


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ({"a.cl": HALVE + CALL}, {"a.cl": CALL}, ["undeclared-name:1"]),
        ({"a.cl": HALVE + CALL}, {"a.cl": CALL, "common.cl": HALVE}, []),
        ({"a.cl": SCALE, "h.c": HOST("-DGAIN=2")}, {"h.c": HOST("-DOTHER")}, ["undeclared-name:1"]),
        ({"a.cl": "#define GAIN 2\n" + SCALE, "h.c": HOST("")}, {"a.cl": SCALE}, ["undeclared-name:1"]),
        ({"a.cl": "#define GAIN 2\n" + SCALE, "h.c": HOST("")}, {"a.cl": SCALE, "h.c": HOST("-DGAIN=2")}, []),
        ({"a.cl": "#define GAIN 2\n" + SCALE}, {"a.cl": SCALE}, []),
        ({"a.cl": USE("int n;", "p[0] = n;")}, {"a.cl": USE("int n;", "p[1] = n;")}, []),
        (
            {"a.cl": lines("#ifndef GAIN / #define GAIN 2 / #endif") + SCALE, "h.c": HOST("")},
            {"a.cl": SCALE},
            [],
        ),
    ],
    ids=["deleted", "moved", "not passed", "macro", "now passed", "no host", "lacked before", "a default"],
)
def test_names_that_are_lost(before, after, expected):
    assert new(before, after) == expected


def test_a_macro_that_was_always_defined_too_late_is_not_lost():
    files = {"a.cl": '#include "use.h"\n#include "late.h"\n', "use.h": SCALE, "late.h": "#define GAIN 2\n"}
    assert new(files | {"h.c": HOST("")}, {"a.cl": "// A comment.\n" + files["a.cl"]}) == []


@pytest.mark.parametrize(
    ("guard", "options", "expected"),
    [
        ("#ifndef ONCE\n#define ONCE", "", []),
        ("#ifndef BARE\n", "", []),
        ("#ifndef BARE\n", "-DBARE", ["undeclared-name:5"]),
    ],
)
def test_a_name_is_not_lost_to_an_option_that_nobody_passes(guard, options, expected):
    before = {"a.cl": "constant int GAIN = 2;\n" + SCALE, "h.c": HOST(options)}
    assert new(before, {"a.cl": f"{guard}\nconstant int GAIN = 2;\n#endif\n{SCALE}"}) == expected


def test_a_library_may_leave_an_include_to_its_includers():
    library = "float scaled(float x) { return x * GAIN; }\n"
    files = {
        "a.cl": '#include "gain.h"\n#include "b.cl"\n' + SCALE,
        "gain.h": "#define GAIN 2\n",
        "h.c": HOST(""),
    }
    assert new(files | {"b.cl": '#include "gain.h"\n' + library}, {"b.cl": library}) == []
