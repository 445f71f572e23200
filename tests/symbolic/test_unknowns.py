"""What cannot be evaluated is an unknown of its own, and no option sets it."""

import pytest
from support import BUG, brief, lines, lint, write

from cl_lint import lint_paths

GLUE = "#define GLUE_(a, b) a##b / #define GLUE(a, b) GLUE_(a, b) / "
PICK = lines("#undef WIDE / #if GLUE(WIDE_, SIDE) / #define WIDE 1 / #else / #define WIDE 0 / #endif")


@pytest.mark.parametrize(
    "source",
    [
        # Only the name that pasting makes has changed between the two readings.
        GLUE
        + '#define WIDE_1 1 / #include "pick.h" / #if WIDE / #undef WIDE_1 / #include "pick.h" / #if !WIDE / #endif / #endif',
        "#define A B / #define B C / #define C 1 / #if F(A) / #undef C / #if !F(A) / #endif / #endif",
        GLUE + "#define X1 1 / #define A GLUE(X, 1) / #if F(A) / #undef X1 / #if !F(A) / #endif / #endif",
        "#define HERE __LINE__ / #if HERE == 2 / #if HERE == 3 / #endif / #endif",
        "#if F(__LINE__) && 1 / #if !F(__LINE__) / #endif / #endif",
        "#define NEXT __COUNTER__ / #if NEXT != NEXT / #endif",
        "#if 0xffffffffffffffff == -1 / #define N 1 / #else / #undef N / #endif / #if !defined N / #define N 2 / #endif",
        "#define BIG 9223372036854775808 / #if A < 0 / #if A < BIG / #endif / #endif",
    ],
)
def test_no_finding(source):
    assert brief(lint(lines(source), {"pick.h": PICK})) == []


def test_a_reused_header_gets_a_new_unknown_when_it_is_read_again():
    first = lines(GLUE + '#include "pick.h"')
    write(
        {
            "pick.h": PICK,
            "a.cl": first,
            "b.cl": first + lines('#if WIDE / #include "pick.h" / #if !WIDE / #endif / #endif'),
        }
    )
    assert brief(lint_paths(["a.cl", "b.cl"])) == []


@pytest.mark.parametrize(
    ("guard", "witness"),
    [
        ("__has_attribute(x) < 201904", None),
        ("!__has_builtin(x)", None),
        ("__LINE__ < 5", None),
        ("__has_builtin(x) || V == 3", ("-DV=3",)),
        ("__has_builtin(x) ? V == 3 : V > 2", ("-DV=3",)),
    ],
)
def test_a_witness_holds_whatever_the_unknown_is(guard, witness):
    assert [finding.witness for finding in lint(f"#if {guard}\n{BUG}#endif\n")] == [witness]


@pytest.mark.parametrize(
    ("table", "permute", "witness"),
    [
        ("#define W_1 0 / #define W_2 0 / #define W_3 1", "N=1..3", ("-DN=3",)),
        ("#define W_1 0 / #define W_N 1", "N=undefined,1", ()),
        ("#define W_1 0 / #define W_big 1", "N=1,big", ("-DN=big",)),
    ],
)
def test_pasting_a_declared_macro(table, permute, witness):
    report = lint(lines(f"{GLUE}{table} / #if GLUE(W_, N)") + BUG + "#endif\n", permute=[permute])
    assert ([finding.witness for finding in report], report.unchecked) == ([witness], [])


def test_a_declared_token_is_zero_unless_it_is_an_option_itself():
    compared = lines("#if TARGET == big / #endif")
    assert brief(lint(compared, permute=["TARGET=big,small"])) == ["always-true-guard:1"]
    assert brief(lint(compared + lines("#if big > 8 / #endif"), permute=["TARGET=big,small"])) == []
