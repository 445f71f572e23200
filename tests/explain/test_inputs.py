"""The macros that a kernel takes from outside."""

import pytest
from support import lines, write

from cl_lint import Options, explain_kernel


def explained(text, files=None, **options):
    write({"kernel.cl": lines(text), **(files or {})})
    return explain_kernel("kernel.cl", Options(**options)).inputs()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("int a[N]; / #if FAST / #endif", {"N": "required", "FAST": "optional"}),
        ("#ifndef N / #define N 4 / #endif / int a[N];", {"N": "optional"}),
        ("#ifdef N / int a[N]; / #endif", {"N": "optional"}),
        ("#ifndef N / #error pass N / #endif", {"N": "required"}),
        ("#define AREA (W * H) / #define UNUSED D / int a[AREA];", {"W": "required", "H": "required"}),
        ("#define F(X) (X + 1) / int a[F(2)];", {}),
        ("#define CAT(a, b) a##b / int a[CAT(SRC, _W)];", {"SRC_W": "required"}),
        (
            "#define CAT(a, b) a##b / #define V(t, n) CAT(t, n) / V(float, WIDTH) a; V(REAL, 4) b;",
            {"WIDTH": "required", "REAL": "required"},
        ),
        ("enum { RED, BLUE = 2 }; constant int SIZE = 4; / int a[RED + BLUE + SIZE + CHAR_BIT];", {}),
        ("#if 0 / int a[N]; / #endif / // M", {}),
        ("#ifdef cl_khr_fp16 / #endif", {"cl_khr_fp16": "compiler"}),
        ("#ifndef A_H / #define A_H / int a; / #endif", {}),
    ],
)
def test_which_macros_are_inputs(text, expected):
    assert {found.name: found.supply.value for found in explained(text).inputs} == expected


def test_uses_defaults_and_values():
    text = '#include "d.h" / #define BEST 3 / #if MODE == 1 || BEST == MODE / int a[N]; / #elif 64 < N || FAST / #endif'
    fast, mode, size = explained(text, {"d.h": lines("#ifndef N / #define N (2 * 8) / #endif")}).inputs
    assert (fast.values, mode.values, mode.in_guards, mode.in_code) == ((0, 1), (1, 3), True, False)
    assert (size.defaults, size.bounds, size.in_code, size.path, size.line) == (
        ("(2 * 8)",),
        ("> 64",),
        True,
        "d.h",
        1,
    )


def test_one_that_only_some_builds_need():
    _, size, _ = explained("#if V == 1 / #if A / int a[N]; / #else / int b[N]; / #endif / #endif").inputs
    assert size.required_when.guard == "V == 1"
    *_, size = explained("#if A / int a[N]; / #endif / #if B / int b[N]; / #endif").inputs
    assert size.required_when.guard == "A || B"


def test_flags_and_preludes_count():
    files = {"cl-lint.toml": 'prelude = ["common.cl"]', "common.cl": "#define REAL float\n"}
    (size,) = explained("REAL a[N];", files, defines=["N=4"]).inputs
    assert (size.name, size.supply.value) == ("N", "given")


def test_a_choice_that_the_host_must_make():
    found = explained(
        "#if FP16 / #define REAL half / #endif / #if FP32 / #define REAL float / #endif / REAL a;"
    )
    assert [item.name for item in found.inputs] == ["FP16", "FP32"]
    assert [(item.macros, item.condition.guard) for item in found.choices] == [(("REAL",), "FP16 || FP32")]


def test_an_unroll_count_is_read_before_the_directives_that_follow_it():
    found = explained("#pragma unroll N / #undef N / for (;;) {}")
    assert [each.name for each in found.inputs] == ["N"]
