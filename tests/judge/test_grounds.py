"""Which builds a change is held to."""

import pytest
from support import brief, commit, lines, lint, needs, write

from cl_lint import Options, lint_paths

pytestmark = needs("git")


def kernel(body, head=""):
    return lines(f"{head}kernel void k(global float* p) {{ / {body} / }}")


def changed(before, after, compile=True):
    commit(before)
    write(after)
    return lint_paths(".", Options(compile=compile), since="HEAD")


def host(name, options):
    return f'void {name}(cl_program p) {{ submit(p, "{name}.cl", "{options}"); }}\n'


@pytest.mark.parametrize(("options", "expected"), [("-DSIZE=8", ["undeclared-name:6"]), ("-DSIZE=3", [])])
def test_a_name_that_the_hosts_own_options_lack(options, expected):
    source = kernel(
        "#if SIZE < 4 || PADDED * 0 / float low = 0; / #endif / #if SIZE > 2 / p[0] = low; / #endif"
    )
    assert brief(lint(source, {"host.c": host("kernel", options)})) == expected


@needs("clang")
def test_a_new_arm_of_a_header_that_forgets_a_macro():
    arms = "#if KIND == 1 / #define LOW 0 / #define HIGH 1 / #elif KIND == 2 / #define LOW 2 / #define HIGH 3 / {}#else / #error kind / #endif"
    before = {
        "kinds.h": lines(arms.format("")).replace("kind\n", '"kind"\n'),
        "a.cl": kernel("p[0] = LOW + HIGH;", '#include "kinds.h" / '),
    }
    after = {"kinds.h": before["kinds.h"].replace("#else", "#elif KIND == 3\n#define LOW 4\n#else")}
    (found,) = changed(before, after)
    assert (found.path, found.line, tuple(found.witness)) == ("a.cl", 3, ("-DKIND=3",))


LIBRARY = lines("float turn(float x); / #ifdef QUICK / float turn(float x) { return -x; } / #endif")


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("p[0] = 1;", "p[0] = turn(1);", ["undeclared-name:3"]),
        ("p[0] = 1;", "#ifdef QUICK / p[0] = turn(1); / #endif", []),
        ("p[0] = turn(1);", "p[0] = turn(2);", []),
    ],
    ids=["a new call", "a call under the body's guard", "a call that never linked"],
)
def test_a_function_whose_body_only_other_builds_have(before, after, expected):
    old, new = (kernel(body, '#include "turn.h" / ') for body in (before, after))
    assert brief(changed({"turn.h": LIBRARY, "a.cl": old}, {"a.cl": new}, compile=False)) == expected


def test_two_heads_may_share_one_body():
    heads = "#ifdef WIDE / float turn(double x) / #else / float turn(float x) / #endif / { return -x; } / "
    assert (
        brief(changed({"a.cl": kernel("", heads)}, {"a.cl": kernel("p[0] = turn(1);", heads)}, False)) == []
    )


@needs("clang")
@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"host.c": host("a", "-DVECTORS")}, ["compile-error:3"]),
        ({"host.c": host("a", "-DOTHER"), "other.c": host("blur", "-DVECTORS")}, []),
        (
            {
                "host.c": host("a", "-DOTHER"),
                "blur.cl": '#define VECTORS\n#include "types.h"\nkernel void b() {}\n',
            },
            [],
        ),
    ],
    ids=["this kernel gets it", "another kernel gets it", "another kernel sets it"],
)
def test_an_option_that_only_a_shared_header_tests(files, expected):
    header = lines("#ifdef VECTORS / typedef float4 item; / #else / typedef float item; / #endif")
    old, new = (kernel(body, '#include "types.h" / ') for body in ("item v = 0;", "item v = 0; p[0] = v;"))
    before = {"types.h": header, "a.cl": old, "blur.cl": "kernel void b() {}\n"} | files
    assert brief(changed(before, {"a.cl": new})) == expected


@needs("clang")
def test_a_value_that_only_the_change_names_is_a_new_option():
    body = "#ifdef SCALED / float by = 2; / #endif / #if MODE == 1 / p[0] = 1; / {}#endif".format
    report = changed({"a.cl": kernel(body(""))}, {"a.cl": kernel(body("#elif MODE == 2 / p[0] = by; / "))})
    assert (brief(report), report.uncompiled_lines) == ([], [])


@needs("clang")
@pytest.mark.parametrize(("second", "expected"), [("else if", []), ("if", ["compile-error:8"])])
def test_options_that_the_host_keeps_apart_are_no_mix(second, expected):
    code = f'void run(cl_program p) {{ load("a.cl"); std::string o; if (x) o += " -DWIDE"; {second} (y) o += " -DSUM"; clBuildProgram(p, 0, 0, o.c_str(), 0, 0); }}'
    body = "#ifdef WIDE / float4 v = 0; / #else / float v = 0; / #endif / #ifdef SUM / {} / #endif".format
    before = {"host.cpp": code, "a.cl": kernel(body("v += 1;"))}
    assert brief(changed(before, {"a.cl": kernel(body("p[0] = v;"))})) == expected


@pytest.mark.parametrize(
    ("for_hip", "expected"), [("", []), ("#define kernel __global__ / ", ["undeclared-name:3"])]
)
def test_a_build_for_another_language_counts_only_if_the_kernel_can_be_one(for_hip, expected):
    choice = f"#ifdef __HIP_PLATFORM_HCC__ / {for_hip}{{}}#else / #define LOW 0 / #endif"
    before = {
        "types.h": lines(choice.format("#define LOW 1 / ")),
        "a.cl": kernel("p[0] = LOW;", '#include "types.h" / '),
    }
    report = changed(before, {"types.h": lines(choice.format(""))}, compile=False)
    assert brief(report.findings) == expected


TYPED_HOST = """
const char* type_name(int kind) { if (kind == 0) return "float"; return "uchar"; }
void a(cl_program p, int kind) { submit(p, "a.cl", std::string("-DT=") + type_name(kind)); }
void show(int kind) { puts(type_name(kind)); }
"""


@needs("clang")
@pytest.mark.parametrize(("old_line", "expected"), [("", ["compile-error:3"]), ("p[1] = exp(p[1]);", [])])
def test_a_value_that_is_maybe_passed_counts_only_if_it_compiled_before(old_line, expected):
    source = "kernel void a(global T* p) {{\n{}\n{}\n}}\n"
    before = {"host.cpp": TYPED_HOST, "a.cl": source.format(old_line, "p[0] = max(p[0], p[2]);")}
    report = changed(before, {"a.cl": source.format(old_line, "p[0] = fmax(p[0], p[2]);")})
    assert brief(report.findings) == expected


def test_many_uses_of_one_doubtful_name_do_not_hide_a_fault():
    head = "#ifdef SHARED / constant float gain = 2; / #endif / "
    uses = "".join(
        f"float f{n}(void) {{ / #if STEP > {n} / return gain; / #endif / return 0; }} / " for n in range(210)
    )
    source = kernel("#ifdef A / float low = 0; / #else / p[0] = low; / #endif", head + uses)
    assert [found.message.split()[0] for found in lint(source)] == ["`low`"]


@needs("clang")
@pytest.mark.parametrize(
    ("options", "findings"),
    [('"-DT=float"', ["compile-error:1"]), ('whole ? "-DT=int" : "-DT=float"', [])],
    ids=["always", "for some callers"],
)
def test_the_one_builders_options_are_every_kernels_only_if_it_always_passes_them(options, findings):
    files = {
        "other.cl": "kernel void other(global T* p) { p[0] = 1; }\n",
        "host.c": f"void make(cl_program p, int whole) {{ clBuildProgram(p, 0, 0, {options}, 0, 0); }}\n",
    }
    assert brief(lint("kernel void k(global T* p) { p[0] %= 2; }\n", files, compile=True)) == findings


def test_a_macro_that_one_branch_defines_and_the_host_passes_for_another():
    text = lines("#ifdef NEAR / #define WIDEN(x) x / #endif") + kernel(
        "#ifdef LINEAR / #ifndef NEAR / p[0] = WIDEN(1); / #endif / #endif"
    )
    host = 'void f(char* name) { sprintf(o, "-DLINEAR -DWIDEN=%s", name); build(load("kernel.cl"), o); }\n'
    assert brief(lint(text)) == ["undeclared-name:7"]
    assert brief(lint(text, {"host.c": host})) == []
