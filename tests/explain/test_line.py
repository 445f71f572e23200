"""When a line is compiled. In each kernel, the line that is asked about is `here`."""

import pytest
from support import lines, write

from cl_lint import ClLintError, Options, explain_kernel


def here(text, files=None, **options):
    write({"kernel.cl": lines(text), **(files or {})})
    return explain_kernel("kernel.cl", Options(**options)).line(lines(text).split("\n").index("here") + 1)


@pytest.mark.parametrize(
    ("text", "guard", "on_options"),
    [
        ("here", "1", "1"),
        ("#if(V == 0) / #elif (V == 1) / here / #endif", "V == 1", "V == 1"),
        ("#if A && B / #else / here / #endif", "!A || !B", "!A || !B"),
        ("#if V == 1 || V == 2 / #if V != 1 / here / #endif / #endif", "V == 2", "V == 2"),
        ("#if N >= 4 / #if N > 4 / #else / here / #endif / #endif", "N == 4", "N == 4"),
        ("#if (A && B) || (A && C) / here / #endif", "A && (B || C)", "A && (B || C)"),
        ("#ifndef X / #define X 0 / #endif / #if X / here / #endif", "X", "X"),
        ("#ifndef X / #define X 1 / #endif / #if X == 1 / here / #endif", "X == 1", "!defined(X) || X == 1"),
        ("#ifndef X / #define X 9 / #endif / #if X == 0 / here / #endif", "X == 0", "defined(X) && X == 0"),
        ("#define TAIL (N % 4) / #if TAIL / here / #endif", "TAIL", "(N % 4) != 0"),
        ("#if A / #define W 8 / #else / #define W 4 / #endif / #if W > 4 / here / #endif", "W > 4", "A"),
        ("#define DEBUG 0 / #if DEBUG || A / here / #endif", "A", "A"),
        (
            "#if A > 0 / #define K (A - 1) / #if K == 0 / here / #endif / #endif",
            "A > 0 && K == 0",
            "A >= 1 && (A - 1) == 0",
        ),
        ("#if B / #if A/B > 1 / here / #endif / #endif", "B && A/B > 1", "B && A/B > 1"),
        ("#define BIG N > 4 / #if BIG / #else / here / #endif", "!(BIG)", "N < 5"),
        ("#if X / #undef X / #define X Y / #if X == 0 / here / #endif / #endif", "X && !Y", "X && !Y"),
        ("#if __has_builtin(f) && A / here / #endif", "__has_builtin(f) && A", "__has_builtin(f) && A"),
        (
            "#if V == 0 / " + "".join(f"#elif V == {n} / " for n in range(1, 500)) + "here / #endif",
            "V == 499",
            "V == 499",
        ),
    ],
    ids=lambda text: text[:60],
)
def test_conditions(text, guard, on_options):
    condition = here(text).condition
    assert (condition.guard, condition.on_options) == (guard, on_options)


def test_declared_values_are_taken_as_given():
    found = here("#if V > 0 && W && FAST / here / #endif", permute=["V=1,2"], defines=["FAST"])
    assert (found.condition.guard, found.options) == ("W", ("-DV=1", "-DW=1"))


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("#if (A && B && C) || D == 7 / here / #endif", ("-DD=7",)),
        ("#if A + B == 2 && !B / here / #endif", ("-DA=2",)),
        ("#if !T / #error no T / #endif / #if A / here / #endif", ("-DA=1", "-DT=1")),
        ("#if __OPENCL_C_VERSION__ == 200 / here / #endif", ("-cl-std=CL2.0",)),
        ("#if __has_builtin(f) / here / #endif", None),
    ],
)
def test_fewest_options(text, options):
    assert here(text).options == options


@pytest.mark.parametrize(
    ("text", "options", "causes"),
    [
        ("#if 0 / #if A / here / #endif / #endif", {}, ["1: `#if 0` is never true"]),
        ("#if 1 / #elif A / here / #endif", {}, ["1: `#if 1` is always true, and comes first"]),
        (
            "#if B / #if A / #elif A && C / here / #endif / #endif",
            {},
            ["2: `#if A` would have to be false", "3: `#elif A && C` would have to be true"],
        ),
        (
            "#define D 0 / #if D / here / #endif",
            {},
            ["2: `#if D` is never true", "1: `#define D 0` comes before"],
        ),
        ("#if D / here / #endif", {"defines": ["D=0"]}, ["1: `#if D` is never true", "1: `-DD=0` is given"]),
        (
            "#if V > 2 / here / #endif",
            {"permute": ["V=1,2"]},
            ["1: `#if V > 2` is never true", "1: the settings limit the values of V"],
        ),
    ],
)
def test_why_no_build_compiles_it(text, options, causes):
    found = here(text, **options)
    assert (found.condition.never, found.options) == (True, None)
    assert [f"{cause.line}: {cause.message}" for cause in found.why_not] == causes


def test_an_error_that_stops_each_build_is_named():
    found = here("#if B / #error b / #endif / #if N > 4 / #error big / #endif / #if N == 8 / here / #endif")
    assert (found.condition.guard, [cause.line for cause in found.why_not]) == ("N == 8", [5])


def test_listed_builds():
    builds = {"builds.txt": "kernel.cl -DV=1\nkernel.cl -DV=2\nother.cl -DV=2\n"}
    found = here("#if V == 2 / here / #endif", builds, builds="builds.txt")
    assert ([(build.origin, build.options) for build in found.builds], found.listed_builds) == (
        [("builds.txt:2", ("-DV=2",))],
        2,
    )
    assert here("here").builds is None


def test_a_missing_include_is_said():
    assert [item.line for item in here('#include "gone.h" / #if A / here / #endif').unchecked] == [1]


def test_each_line_of_a_group():
    text = "#if A && \\\r\n  B\r\n\r\n/* c */ #else\r\nx\r\n#endif\r\n"
    kernel = explain_kernel("kernel.cl", text=text)
    assert [(found.condition.guard, found.opens_branch) for found in map(kernel.line, range(1, 7))] == [
        ("A && B", True),
        ("A && B", True),
        ("A && B", False),
        ("!A || !B", True),
        ("!A || !B", False),
        ("1", False),
    ]


def test_broken_conditionals_are_refused():
    with pytest.raises(ClLintError, match=r"kernel\.cl:1: the conditionals are broken"):
        here("#if A / here")
