import pytest
from support import brief, lines, lint

CONFIG = {"config.h": lines("#ifndef CONFIG_H / #define CONFIG_H / #define WIDE 1 / #endif")}


@pytest.mark.parametrize(
    ("source", "line", "witness"),
    [
        ("#ifdef TRACE / #endif / #define TRACE", 1, ()),
        ("#ifdef ON_AMD / #endif / #if VENDOR == 1 / #define ON_AMD / #endif", 1, ("-DVENDOR=1",)),
        ("#if A / #elif N > 2 / #endif / #if N > 3 / #endif / #define N 4", 2, ()),
        ("#define BIG (N > 2) / #if BIG / #endif / #define N 4", 2, ()),
        ("#if V == 2 / #if N / #endif / #endif / #ifndef N / #define N 1 / #endif", 2, ("-DV=2",)),
        ("#if T == F16 || T == F32 / #endif / #define F16 1 / #define F32 2", 1, ("-DT=1",)),
        ('#if WIDE / #endif / #include "config.h"', 1, ()),
    ],
)
def test_reported(source, line, witness):
    (finding,) = lint(lines(source), CONFIG)
    assert (finding.rule, finding.line, finding.witness) == ("tested-before-defined", line, witness)


@pytest.mark.parametrize(
    "source",
    [
        "#if N > 8 / #endif / #define N 4",
        "#define OFF 0 / #if N / #endif / #define N OFF",
        "#if N / #endif / #undef N / #define N 4",
        "#ifdef N / #undef N / #endif / #define N 4",
        "#ifdef N / int a[N]; / #endif / #ifndef N / #define N 4 / #endif",
        "#if A / #if N / #endif / #else / #define N 1 / #endif",
        "#if A / #if N / #endif / #endif / #if !A / #define N 1 / #endif",
        "#if A || B / #endif / #if B / #define A 1 / #endif",
        "#if defined LOG2 / #elif defined LOGB / #endif / #ifdef LOGB / #define LOG2 / #endif",
        "#ifndef HAVE_T / typedef int t; / #endif / #define HAVE_T",
        "#ifdef OLD / #define NEW / #endif / #ifdef NEW / #define OLD / #endif",
        '#ifdef CONFIG_H / int a; / #endif / #include "config.h"',
        '#include "gone.h" / #if N / #endif / #ifndef N / #define N 1 / #endif',
    ],
)
def test_not_reported(source):
    assert brief(lint(lines(source), CONFIG)) == []


def test_a_default_that_no_declared_build_uses():
    assert brief(lint(lines("#if N / #endif / #ifndef N / #define N 1 / #endif"), permute=["N=0,1"])) == []
