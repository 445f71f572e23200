"""Witnesses are builds that can exist."""

import subprocess

import pytest
from support import BUG, brief, lines, lint, needs

from cl_lint.report.plain import witness_note

WITNESSES = [
    ("#ifdef __cplusplus", None),
    ("#ifndef __has_builtin", None),
    ("#ifdef __has_builtin", ()),
    ("#ifndef CHAR_BIT", None),
    ("#ifdef CL_VERSION_2_0", ()),
    ("#if defined M_PI_F && DBL_MANT_DIG > 24", ()),
    ("#ifndef NULL", None),
    ("#if __OPENCL_C_VERSION__ > 120", ("-cl-std=CL2.0",)),
    ("#if __OPENCL_C_VERSION__ >= CL_VERSION_1_1", ()),
    ("#if __OPENCL_C_VERSION__ == 7", None),
    ("#ifdef __OPENCL_VERSION__", ("-D__OPENCL_VERSION__=120",)),
    ("#if __OPENCL_VERSION__ > 120", ("-D__OPENCL_VERSION__=200",)),
    ("#ifdef __FAST_RELAXED_MATH__", ("-cl-fast-relaxed-math",)),
    ("#ifndef cl_khr_fp64", ("-Ucl_khr_fp64",)),
    ("#ifdef cl_khr_fp16", ("-Dcl_khr_fp16=1",)),
    ("#if !defined __ENDIAN_LITTLE__ && !defined __clang__", ("-U__ENDIAN_LITTLE__", "-U__clang__")),
    ("#ifdef __clang__", ()),
    ("#ifndef T / #define T float / #else", ("-DT=float",)),
    ("#ifndef AT / #define AT(i) p[i] / #else", ("-DAT(i)=p[i]",)),
    ("#if MODE == 1 / #elif MODE == 2 / #endif / #if MODE != 1 && MODE != 0", ("-DMODE=2",)),
    ("#if MODE != 0 && MODE != 1", ("-DMODE=2",)),
]


def witness_of(head):
    (finding,) = lint(lines(head) + BUG + "reached\n#endif\n")
    return finding.witness


@pytest.mark.parametrize(("head", "witness"), WITNESSES)
def test_options(head, witness):
    assert witness_of(head) == witness


@needs("clang")
@pytest.mark.parametrize("head", [head for head, witness in WITNESSES if witness is not None])
def test_clang_reaches_the_line(head):
    command = ["clang", "-x", "cl", "-w", "-E", "-P", *witness_of(head), "kernel.cl"]
    assert "\nreached\n" in "\n" + subprocess.check_output(command, text=True)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("#if S == 0 / { / #endif / #if S == 1 / { / #endif / }", []),
        ("#if A / { / #endif / #if A == 1 / } / #endif", []),
        ("#if A > 0 / { / #endif / #if A == 1 / } / #endif", ["unbalanced-brackets:2"]),
        ("#if S == 1 / { / #elif S == 2 / { / #else / a; / #endif / }", ["unbalanced-brackets:2"]),
        ("#if A / { / #elif B / { / #endif / }", []),
        ("#if A / { / #elif B / { / #endif / #if !A && !B / a; / #endif / }", ["unbalanced-brackets:2"]),
        ("#ifdef __cplusplus / f() { g(1)); } / #endif", ["unbalanced-brackets:2"]),
        ('#ifdef N_H / #define N 2 / #endif / #include "n.h"', []),
        ("#if W % FLT_MAX_EXP / #endif", []),
    ],
)
def test_only_usual_builds_show_a_fault(source, expected):
    assert (
        brief(lint(lines(source), {"n.h": lines("#ifndef N_H / #define N_H / #define N 1 / #endif")}))
        == expected
    )


def test_a_bracket_macro_that_pasting_names_in_two_parts():
    report = lint(lines("#define CAT(a, b) a##b / #define OPEN { / CAT(OP, EN) x; }"))
    assert (report.findings, len(report.unchecked)) == ([], 1)


@pytest.mark.parametrize(
    ("head", "note"),
    [
        ("#ifndef FAST", "shown by -UFAST"),
        ("#if defined(A) && !B", "shown by -DA=1 -UB"),
        ("#if A == 3 || !B", "shown by -UB"),
        ('#if !W / #error "w" / #endif / #if V == 1', "shown by -DV=1 (with -DW=1 to get past an #error)"),
        ('#if !W / #error "w" / #endif / #if W == 2', "shown by -DW=2"),
        ("#ifndef __IMAGE_SUPPORT__", "shown with no further options"),
    ],
)
def test_shown_by_tells_causes_from_options_that_get_past_an_error(head, note):
    (finding,) = lint(lines(f"{head} / #if L != 0 || L != 1 / #endif / #endif"))
    assert witness_note(finding) == note
