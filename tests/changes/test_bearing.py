"""Of a header's many includers, a change is checked in one of those that it cannot tell apart."""

import pytest
from support import commit, lines, needs, write

from cl_lint import Options, lint_paths

pytestmark = needs("git")


def kernel(body="", before=""):
    return lines(f'{before} / #include "h.h" / kernel void k(global int* p) {{ {body} }}')


def changed(old, new, odd, plain=None, files=None, **options):
    """The report on an edit to a header of eight plain kernels and an odd one, which comes last."""
    commit(
        {"h.h": lines(old), "z.cl": odd, **{f"{n}.cl": plain or kernel() for n in range(8)}, **(files or {})}
    )
    write({"h.h": lines(new)})
    return lint_paths(".", Options(**options), since="HEAD")


def test_an_edit_in_a_body_is_checked_in_one_includer():
    report = changed("int f(int a) { return a; }", "int f(int a) { return -a; }", kernel("f(1);"))
    assert report.files == ["0.cl", "h.h"]


@pytest.mark.parametrize(
    ("old", "new", "use"),
    [
        ("int f(int a) { return a; }", "int f(int a, int b) { return a; }", "f(1);"),
        ("int f(int a, / int b) { return a; }", "int f(int a, / int c, / int b) { return a; }", "f(1, 2);"),
        ("#define F(a) a / #define G(a) F(a)", "#define F(a, b) a / #define G(a) F(a)", "G(1);"),
        ("constant int rate = 1;", "constant int pace = 1;", "p[0] = rate;"),
        ("enum { first, second };", "enum { first };", "p[0] = second;"),
        (
            "#if 1 / constant int rate = 1; / #endif",
            "#if 0 / constant int rate = 1; / #endif",
            "p[0] = rate;",
        ),
        (
            "#define ON 1 / #if ON / constant int rate = 1; / #endif",
            "#define ON 0 / #if ON / constant int rate = 1; / #endif",
            "p[0] = rate;",
        ),
        (
            "#define CAT(a, b) a##b / int load4(int a) { return a; }",
            "#define CAT(a, b) a##b / int load4(int a, int b) { return a; }",
            "CAT(load, 4)(1);",
        ),
    ],
)
def test_the_one_includer_that_uses_what_has_changed_is_checked(old, new, use):
    report = changed(old, new, kernel(use))
    assert ([found.path for found in report], report.files) == (["z.cl"], ["0.cl", "h.h", "z.cl"])


@needs("clang")
@pytest.mark.parametrize(
    ("odd", "plain", "files"),
    [
        (kernel(before="#define T float"), kernel(before="#define T int"), {}),
        (
            kernel(before='#include "real.h"'),
            kernel(before='#include "whole.h"'),
            {"real.h": "typedef float T;\n", "whole.h": "typedef int T;\n"},
        ),
        (
            kernel(),
            kernel(),
            {"cl-lint.toml": 'builds = "b.txt"\n', "b.txt": "[0-9].cl -DT=int\nz.cl -DT=float\n"},
        ),
        (
            kernel(),
            kernel(),
            {"host.c": 'void f() { clBuildProgram(load("z.cl"), 0, 0, "-DT=float", 0, 0); }\n'},
        ),
    ],
    ids=["kernel", "header", "builds", "host"],
)
def test_the_one_includer_that_gives_the_change_another_type_is_compiled(odd, plain, files):
    report = changed("T f(T a) { return a; }", "T f(T a) { return a % 2; }", odd, plain, files, compile=True)
    assert ([found.rule for found in report], "z.cl" in report.files) == (["compile-error"], True)


def test_a_header_that_is_included_in_a_body_is_checked_with_each_set_of_locals():
    inside = 'kernel void k(global int* p) {{ / int {} = 0; / #include "h.h" / }}'.format
    report = changed("p[0] = 1;", "p[0] = gid;", lines(inside("lid")), lines(inside("gid")))
    assert "z.cl" in report.files


def test_an_include_under_a_changed_macro_is_checked_in_every_includer():
    header = '#define ON {} / #if ON / #include "g.h" / #endif'.format
    report = changed(header(1), header(0), kernel("p[0] = rate;"), files={"g.h": "constant int rate = 1;\n"})
    assert [found.path for found in report] == ["z.cl"]


@needs("clang")
def test_a_changed_macro_needs_all_that_the_functions_which_use_it_do():
    header = "#define HALF(a) {} / T f(T a) {{ return HALF(a); }}".format
    odd, plain = kernel(before="#define T float"), kernel(before="#define T int")
    report = changed(header("a/2"), header("a >> 1"), odd, plain, compile=True)
    assert [found.rule for found in report] == ["compile-error"]


def test_a_new_include_is_checked_in_every_includer():
    assert len(changed("", '#include "g.h"', kernel(), files={"g.h": ""}).files) == 10


def test_a_new_option_touches_only_the_kernels_that_may_read_it():
    host = 'void build(char* source) {{ clBuildProgram(source, 0, 0, "-DBASE {}", 0, 0); }}\n'.format
    guarded = "#if {}\n#endif\nkernel void k() {{}}\n".format
    commit({"host.c": host(""), "a.cl": guarded("BASE"), "b.cl": guarded("WIDE_ROWS")})
    for option, touched in ("-DOTHER", []), ("-DWIDE_ROWS", ["b.cl"]), ("-DWIDE_ROWZ", ["b.cl"]):
        write({"host.c": host(option)})
        assert lint_paths(".", since="HEAD").files == touched


def test_an_option_whose_value_another_file_returns_touches_its_kernel():
    value = 'const char* width() {{ return "{}"; }}\n'.format
    host = 'void f() { std::string o = std::string("-DW=") + width(); build(load("k.cl"), o); }\n'
    commit({"width.cpp": value(1), "host.cpp": host, "k.cl": "kernel void k(global int* p) { p[W] = 0; }\n"})
    write({"width.cpp": value(2)})
    assert lint_paths(".", since="HEAD").files == ["k.cl"]
