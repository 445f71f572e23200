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


def test_a_definition_that_breaks_many_guards_is_the_one_finding():
    guards = "".join(f"#if TILE > {n}\n#endif\n" for n in range(16))
    (finding,) = lint("#define TILE 8.0\n" + guards)
    assert (finding.line, finding.message) == (1, "TILE is defined as `8.0`, so 16 guards do not compile")
    assert brief(lint('#include "a.h"\n' + guards, {"a.h": "#define TILE 8;\n"})) == ["invalid-guard:2"]


def test_suppressions_on_such_guards_keep_working():
    guard = "#if E // cl-lint: ignore[invalid-guard] / #endif"
    assert brief(lint(lines(f"#define E / {guard} / {guard}"))) == []
