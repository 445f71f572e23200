"""An excuse is tested before it is granted, and there is no stand-in for what the source should supply."""

import pytest
from support import brief, commit, lines, lint, needs, write

from cl_lint import Options, lint_paths

pytestmark = [needs("git"), needs("clang")]


def kernel(body, parameters="global float* p"):
    return lines(f"kernel void k({parameters}) {{ / {body} / }}")


def changed(before, after):
    commit(before)
    write(after)
    return lint_paths(".", Options(compile=True), since="HEAD")


@pytest.mark.parametrize(
    "code",
    [
        "FENCE; p[0] = max(p[1], (double)p[2]);",
        "FENCE / p[0] = max(p[1], (double)p[2]);",
        "int row[COUNT]; float row = 0;",
        "p[COUNT + 0.5f] = 1;",
        "p[0] = clamp(p[COUNT]);",
        "ITEM item = 0; p[0] = p[1].x + item;",
    ],
)
def test_a_stand_in_with_no_part_in_an_error_is_no_excuse(code):
    report = lint(kernel(f"#if A / {code} / #endif"), compile=True)
    assert ([found.rule for found in report], report.unchecked) == (["compile-error"], [])


@pytest.mark.parametrize(
    ("parameters", "code"),
    [
        ("global float* p, read_only PICTURE in", "p[0] = 1;"),
        ("POINTER p", "*p = 1;"),
        ("CELL* p", "p[0] = 1;"),
        ("global float* p", "p[0] = WEIGHTS[2] + *BIAS;"),
        ("global float* p", "TOTAL += p[0];"),
        ("global float* p", "float row[8 / (ROWS - COLUMNS)];"),
        ("global float* p", "SPACE float* q = p;"),
        ("global float* p, global CELL* cells", "p[0] = cells[0].mass + length(cells[1].speed);"),
    ],
)
def test_what_some_definition_of_a_stand_in_makes_valid_is_no_finding(parameters, code):
    assert brief(lint(kernel(f"#if A / {code} / #endif", parameters), compile=True)) == []


def test_a_syntax_error_is_found_where_the_type_must_be_a_vector():
    source = kernel("#if SWAP / PAIR v = {p[0].y, p[0].x} / p[0] = v; / #endif", "global PAIR* p")
    assert brief(lint(source, compile=True)) == ["compile-error:3"]


def test_other_code_that_is_cpp_excuses_no_error():
    source = "#define CAST(t, x) static_cast<t>(x)\n" + kernel("#if A / p[0] = 1 / #endif / p[1] = 2;")
    assert brief(lint(source, compile=True)) == ["compile-error:4"]


def test_a_macro_that_is_defined_further_down_gets_no_stand_in():
    source = lines("float first(global float* p) { return twice(p[0]); } / #define twice(x) (2 * (x))")
    assert brief(lint(source + kernel("p[0] = twice(first(p));"), compile=True)) == ["compile-error:1"]


def test_a_name_that_an_unknown_extension_may_bring_is_unchecked():
    source = "#pragma OPENCL EXTENSION cl_example_wide : enable\n" + kernel(
        "#if A / int64 lanes = 0; / #endif"
    )
    report = lint(source, compile=True)
    assert (brief(report), ["cl_example_wide" in item.reason for item in report.unchecked]) == ([], [True])


def test_an_option_of_the_hosts_that_looks_like_a_vendors_macro_excuses_nothing():
    host = 'void run(cl_program p) { load("kernel.cl"); clBuildProgram(p, 0, 0, fast ? "-DCL_FAST_path" : "", 0, 0); }'
    source = kernel("#ifdef CL_FAST_path / p[0] = convert_float((float2)p[1]); / #endif")
    assert brief(lint(source, {"host.c": host}, compile=True)) == ["compile-error:3"]


def test_a_value_of_the_hosts_may_name_a_function_that_it_supplies_too():
    host = (
        'void run(cl_program p) { load("kernel.cl"); clBuildProgram(p, 0, 0, "-DPAIR=make_float2", 0, 0); }'
    )
    report = lint(kernel("#if A / float2 v = PAIR(p[0], p[1]); / #endif"), {"host.c": host}, compile=True)
    assert (brief(report), report.compiled) == ([], 1)


HOST = lines(
    "void Device::prepare() { / "
    'if (lockstep) macros["FENCE"] = ""; else macros["FENCE"] = "barrier(CLK_LOCAL_MEM_FENCE)"; / } / '
    "void Device::build(cl_program p) { clBuildProgram(p, 0, 0, options(macros), 0, 0); } / "
    "void rebuild(cl_program p) { clBuildProgram(p, 0, 0, 0, 0, 0); }"
)


@pytest.mark.parametrize(("end", "expected"), [("", ["compile-error:3"]), (";", [])])
def test_each_of_the_hosts_literal_values_is_tried_for_a_change(end, expected):
    before = {"host.cpp": HOST, "a.cl": kernel("p[0] = 1;"), "b.cl": kernel("")}
    assert brief(changed(before, {"a.cl": kernel(f"p[0] = 1; / FENCE{end}")})) == expected


def test_a_value_of_the_hosts_that_only_closes_a_bracket_is_not_used():
    host = 'void run(cl_program p) { load("kernel.cl"); m["OPEN"] = loop_head(); m["CLOSE"] = "}"; build(p, m); }'
    report = lint(
        kernel("#if A / OPEN / p[0] = 1; / CLOSE / #endif / p[1] = 2;"), {"host.cpp": host}, compile=True
    )
    assert (brief(report), report.compiled) == ([], 1)


def test_a_file_of_statements_is_unchecked_with_that_cause():
    body = "float3 d = far - near; / {}out = d.x;".format
    report = changed({"a.cl": lines(body(""))}, {"a.cl": lines(body("#if WRAP / d.x -= 1; / #endif / "))})
    assert (brief(report), {"inside of another" in item.reason for item in report.unchecked}) == ([], {True})


@pytest.mark.parametrize(("other", "expected"), [("7 % WIDTH", ["compile-error:5"]), ("7 / WIDTH", [])])
def test_a_divisor_of_a_remainder_is_no_float_in_another_branch(other, expected):
    source = (
        "kernel void k(global float* p) {{\n#if A\np[0] = {};\n#else\np[0] = min(p[1], WIDTH);\n#endif\n}}\n"
    )
    write({"a.cl": source.format(other)})
    assert brief(lint_paths(".", Options(compile=True)).findings) == expected


def test_no_stand_in_breaks_a_member_of_the_same_name():
    text = lines("kernel void k(global float4* p) { / p[0].x = w; / #if ALL / p[0].w = 1; / #endif / }")
    report = lint(text, {"host.c": 'void f() { load("kernel.cl"); print("w"); }\n'}, compile=True)
    assert 4 not in [found.line for found in report]
    assert "w" not in report.stand_ins


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("#if MODE == 1 / #else / Error: no such mode ! / #endif / kernel void k() {}", "rejects this build"),
        ("int area_<<SHAPE>>_of(int i) { return i; } / kernel void k() {}", "does not look like OpenCL C"),
    ],
    ids=["an error in words", "a placeholder"],
)
def test_text_that_is_not_meant_to_compile_as_it_stands(text, reason):
    report = lint(lines(text), compile=True)
    assert brief(report) == []
    assert [reason in item.reason for item in report.unchecked] == [True]


def test_a_default_type_that_the_host_computes_is_doubted():
    text = lines("#ifndef T / #define T uchar / #endif") + kernel(
        "T v = 0; / #if LANES > 1 / p[0] = v.s1; / #endif"
    )
    host = 'void f(char* t, int n) { sprintf(o, "-DT=%s -DLANES=%d", t, n); build(load("kernel.cl"), o); }\n'
    assert brief(lint(text, compile=True)) == ["compile-error:7"]
    report = lint(text, {"host.c": host}, compile=True)
    assert (brief(report), [item.line for item in report.unchecked]) == ([], [7])
