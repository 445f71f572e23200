"""A macro's definitions, and the lines that it changes."""

import pytest
from support import lines, write

from cl_lint import Options, explain_kernel


def explained(text, files=None, **options):
    write({"kernel.cl": lines(text), **(files or {})})
    return explain_kernel("kernel.cl", Options(**options)).macro("M")


def effects(macro):
    return {
        effect.condition.guard: [(run.first, run.last) for run in effect.lines] for effect in macro.effects
    }


@pytest.mark.parametrize(
    ("text", "matters_when", "expected"),
    [
        ('a; / M; / b; // M / "M";', "1", {"1": [(2, 2)]}),
        ("#if V == 1 / #if M / a; / #endif / #else / b; / #endif", "V == 1", {"V == 1": [(2, 4)]}),
        ("#if M && N > 4 / a; / #endif", "N > 4", {"N > 4": [(1, 3)]}),
        ("#if M || N > 4 / a; / #endif", "N <= 4", {"N <= 4": [(1, 3)]}),
        ("#if A / a; / #elif M / M; / #endif", "!A", {"!A": [(3, 5)]}),
        (
            "#define K (M + 1) / #if A / K; / #endif / #if B / K; / #endif",
            "A || B",
            {"A": [(3, 3)], "B": [(6, 6)]},
        ),
        ("#if A / #define K M / #else / #define K 0 / #endif / K;", "A", {"A": [(6, 6)]}),
        ("#if M / #define T half / #endif / a; / T b;", "1", {"1": [(1, 3), (5, 5)]}),
        ("#define M 0 / #if M / #define T half / #endif / a; / T b;", "1", {"1": [(2, 4), (6, 6)]}),
        ("#define K M / #undef K / #define K 1 / K;", "0", {}),
        ("#define K M / #ifdef K / a; / #endif", "0", {}),
        ("#define CAT(a, b) a##b / #define K_W M / a; / CAT(K, _W);", "1", {"1": [(4, 4)]}),
        ("#if A / #pragma unroll M / #endif", "A", {"A": [(2, 2)]}),
    ],
)
def test_effects(text, matters_when, expected):
    macro = explained(text)
    assert (macro.matters_when.guard, effects(macro)) == (matters_when, expected)


def test_its_default_and_its_checks_are_no_effects():
    macro = explained(
        "#ifndef M / #define M 0 / #endif / #if M > 1 / #error bad / #endif / #if V == 1 / M; / #endif"
    )
    assert (macro.matters_when.guard, [check.line for check in macro.checks]) == ("V == 1", [4])


def test_definitions_with_their_conditions():
    header = {"m.h": lines("#ifndef M_H / #define M_H / #if B / #define M 4 / #endif / #endif")}
    macro = explained(
        '#if A / #include "m.h" / #undef M / #endif / #include "m.h" / #if 0 / #define M(x) x / #endif',
        header,
    )
    assert [(found.path, found.line, found.text, found.condition.guard) for found in macro.definitions] == [
        ("m.h", 4, "#define M 4", "B"),
        ("kernel.cl", 3, "#undef M", "A"),
        ("kernel.cl", 7, "#define M(x) x", "0"),
    ]


def test_a_macro_that_a_flag_fixes_still_has_its_effects():
    macro = explained("#if A && M / a; / #endif", defines=["M=0"])
    assert ([found.text for found in macro.definitions], effects(macro)) == (["-DM=0"], {"A": [(1, 3)]})
