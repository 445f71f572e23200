import pytest
from support import BUG, brief, lines, lint


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("#if X != 0 || X != 1 / #endif", ["always-true-guard:1"]),
        ("#if !(X > 3 && X < 2) / #endif", ["always-true-guard:1"]),
        ("#if X >= 0u / #endif", ["always-true-guard:1"]),
        ("#if X == Y || X != Y / #endif", ["always-true-guard:1"]),
        ("#if (X ? 2 : 3) > 1 / #endif", ["always-true-guard:1"]),
        ("#define A 1 + 2 / #if X != A * 3 || X != 7 / #endif", []),
        ("#define A 1 + 2 / #if X != A * 3 || X != 9 / #endif", ["always-true-guard:2"]),
        ("#define CAT(a, b) a##b / #if CAT(X, Y) != 0 || XY != 1 / #endif", ["always-true-guard:2"]),
        ("#define MAX(a, b) (a > b ? a : b) / #define N MAX(N, 1) / #if N / #endif", []),
        (
            "#if V / #define A 0 / #define B 1 / #endif / #if V / #if L != A || L != B / #endif / #endif",
            ["always-true-guard:6"],
        ),
        ("#define OFF 0 / #if OFF / #if L != 0 || L != 1 / #endif / #endif", ["always-true-guard:3"]),
        ("#if X != 0 || X != 1 / #else / int a; / #endif", ["always-true-guard:1"]),
    ],
)
def test_findings(source, expected):
    assert brief(lint(lines(source))) == expected


@pytest.mark.parametrize(
    ("source", "permute", "expected"),
    [
        ('#if L < 2 / int a; / #else / #error "no" / #endif', ["L=0,1"], []),
        ("#if L == 0 / #elif L < 2 / #endif", ["L=0,1"], []),
        ('#if L < 2 / #error "no" / #endif', ["L=0,1"], ["always-true-guard:1"]),
    ],
)
def test_with_declared_values(source, permute, expected):
    assert brief(lint(lines(source), permute=permute)) == expected


def test_swapped_operator_is_explained():
    (finding,) = lint(lines('#if V == 1 / #if L != 0 || L != 1 / #error "bad" / #endif / #endif'))
    assert finding.message == "this guard is true for every value of L, so the #error always fires"
    assert (finding.help, finding.witness) == ("did you mean && instead of ||?", ("-DV=1",))
    assert (finding.line, finding.column, finding.end_column, finding.related[0].line) == (2, 5, 21, 3)
    assert "never fires" in lint(lines('#if L == 0 && L == 1 / #error "bad" / #endif')).findings[0].message


def test_witness_passes_the_files_checks():
    source = lines('#if N < 100 / #error "small" / #endif / #if V == 7 || W') + BUG + "#endif\n"
    size, way_in = lint(source).findings[0].witness
    assert int(size.removeprefix("-DN=")) >= 100
    assert way_in in ("-DW=1", "-DV=7")
