"""Builds from the options in the host's source."""

import pytest
from support import brief, lines, lint, needs

pytestmark = needs("clang")
FLOOR = lines("#pragma OPENCL EXTENSION cl_khr_fp64 : enable / kernel void k(global real* p) { / {} / }")


def compiled(source, body, **options):
    host = f"void build(cl::Program& program, bool wide) {{ std::string options; {body} program.build(options); }}"
    return lint(source, {"host.cpp": host}, compile=True, **options)


def floor(code):
    return FLOOR.replace("{}", code.replace(" / ", "\n"))


EITHER = 'options = wide ? "-DWIDE -Dreal=double" : "-Dreal=float";'


def test_an_error_under_one_of_the_hosts_values_names_it_and_its_line():
    (finding,) = compiled(floor("p[0] = max(0.0f, p[1]);"), EITHER)
    assert finding.witness == ("-Dreal=double",)
    assert "host.cpp:1" in finding.help


def test_no_host_leaves_it_to_a_stand_in():
    report = compiled(floor("p[0] = max(0.0f, p[1]);"), EITHER, host=False)
    assert (brief(report), report.stand_ins) == ([], ["real"])


@pytest.mark.parametrize(
    "code",
    [
        "#ifdef WIDE / p[0] = max(0.0, p[1]); / #else / p[0] = max(0.0f, p[1]); / #endif",
        "#ifdef QUICK / p[0] = native_exp(p[1]); / #endif",
    ],
)
def test_a_value_is_no_fault_where_the_host_may_not_pass_it(code):
    report = compiled(floor(code), EITHER)
    assert (brief(report), report.compiled) == ([], report.branches)


def test_values_from_separate_blocks_are_not_mixed():
    body = (
        'if (wide) options += " -Dreal=double"; else options += " -Dreal=float"; '
        'if (wide) options += " -DZERO=0.0"; else options += " -DZERO=0.0f";'
    )
    assert brief(compiled(floor("p[0] = max(ZERO, p[1]);"), body)) == []


HALF = lines("kernel void k(global float* p) { / half h = p[0]; / }")


@pytest.mark.parametrize(
    ("body", "expected"),
    [("", ["compile-error:2"]), ('source = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\\n";', [])],
)
def test_an_extensions_pragma_comes_only_from_the_program_or_the_host(body, expected):
    report = compiled(HALF, body)
    assert (brief(report), report.unchecked) == (expected, [])


def test_no_stand_in_supplies_a_name_that_is_pasted_from_a_declared_value():
    source = lines(
        "#define GLUE_(a, b) a##b / #define GLUE(a, b) GLUE_(a, b) / #define STEP_1 4"
        " / kernel void k(global int* p) { p[0] = GLUE(STEP_, N); }"
    )
    (finding,) = compiled(source, "", permute=["N=1,2"], select=["compile-error"])
    assert ("STEP_2" in finding.message, finding.witness) == (True, ("-DN=2",))


@pytest.mark.parametrize(("other", "count"), [("load(binary);", 0), ("program.build(options);", 1)])
def test_a_version_that_comes_before_each_build_call_holds_for_all_builds(other, count):
    host = lines(
        "DECLARE_SWITCH(fast) / namespace app { / void rebuild() { program.build(); } / void run() { / "
        f'if (cached) {{ {other} }} else {{ options += " -cl-std=CL2.0"; program.build(options); }} / }} / }}'
    )
    source = lines("kernel void k(global int* p) { / #if A / int* any = p; / #endif / }")
    report = lint(source, {"host.cpp": host}, compile=True)
    assert (brief(report), report.compiled, len(report.unchecked)) == ([], 1, count)
