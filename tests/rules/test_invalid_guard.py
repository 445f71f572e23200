import pytest
from support import brief, lines, lint


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("#if  / #endif", ["invalid-guard:1"]),
        ("#if X > 1.5f / #endif", ["invalid-guard:1"]),
        ("#if X and Y / #endif", ["invalid-guard:1"]),
        ('#if X == "a" / #endif', ["invalid-guard:1"]),
        ("#if (int)X / #endif", ["invalid-guard:1"]),
        ("#if defined(X / #endif", ["invalid-guard:1"]),
        ("#if X == 09 / #endif", ["invalid-guard:1"]),
        ("#if X == 1; / #endif", ["invalid-guard:1"]),
        ("#if FLT_MAX > 0 / #endif", ["invalid-guard:1"]),
        ("#define F(a, b) a / #if F(1) / #endif", ["invalid-guard:2"]),
        ("#define E / #if E + 0 / #endif", []),
        ("#define AND && / #if X AND Y / #endif", []),
        ('#if G / #define E / #error "no" / #endif / #if E / #endif', []),
        ("#ifdef / #endif / #ifndef (X) / #endif", ["invalid-guard:1", "invalid-guard:3"]),
        ("#if A / f() { / #elif / g() { / #endif / }", ["invalid-guard:3"]),
    ],
)
def test_findings(source, expected):
    assert brief(lint(lines(source))) == expected


@pytest.mark.parametrize(
    ("source", "permute", "expected"),
    [
        ("#if T == 3 / #endif", ["T=1,2.5"], ["invalid-guard:1"]),
    ],
)
def test_with_declared_values(source, permute, expected):
    assert brief(lint(lines(source), permute=permute)) == expected
