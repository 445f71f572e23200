import pytest
from support import BUG, brief, lines, lint


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("#if X == 'a' && X == 98 / #endif", ["always-false-guard:1"]),
        ("#if X * 2 == 1 / #endif", ["always-false-guard:1"]),
        ("#if X + 1 > 5 && X < 3 / #endif", ["always-false-guard:1"]),
        ("#if X % 4 > 3 / #endif", ["always-false-guard:1"]),
        ("#if (X | 1) == 2 / #endif", ["always-false-guard:1"]),
        ("#if X >> 1 > 4 && X < 8 / #endif", ["always-false-guard:1"]),
        ("#if X < Y && Y < Z && Z < X / #endif", ["always-false-guard:1"]),
        ("#if Y > 0 && X % Y >= Y / #endif", ["always-false-guard:1"]),
        ("#if F(X) && !F(X) / #endif", ["always-false-guard:1"]),
        ("#if X == 1 && X == 2 / #if X == 3 / #endif / #endif", ["always-false-guard:1"]),
        ('#if A / #error "no" / #if B / #endif / #endif', []),
        (
            "#if A / #define N 4 / #else / #define N 8 / #endif / #if N != 4 && N != 8 / a / #endif",
            ["always-false-guard:6"],
        ),
        ("#define M 4 + 1 / #if 0 * X * M / #endif", []),
        ("#if 1 / #elif X != 0 || X != 1 / #endif", []),
        (
            '#define A 1 / #pragma push_macro("A") / #undef A / #define A / #pragma pop_macro("A") / #if A / #endif',
            [],
        ),
    ],
)
def test_findings(source, expected):
    assert brief(lint(lines(source))) == expected


@pytest.mark.parametrize(
    ("source", "permute", "expected"),
    [
        (
            "#if L == 2 / #define M 1 / #else / #define M 0 / #endif / #if M / #endif",
            ["L=0,1"],
            ["always-false-guard:1"],
        ),
        ("#ifdef L / int a[L]; / #endif", ["L=1,2"], []),
        ("#if A * B > 4096 / #endif", ["A=1..64", "B=1..64"], ["always-false-guard:1"]),
        ('#if L == 2 && !FORCE / #error "no" / #endif', ["L=0,1,2"], []),
    ],
)
def test_with_declared_values(source, permute, expected):
    assert brief(lint(lines(source), permute=permute)) == expected


def test_message_says_what_it_rests_on():
    assert "declared" in lint("#if L == 2\n#endif\n", permute=["L=0,1"]).findings[0].message
    assert "declared" not in lint(BUG, permute=["LAYOUT=0,1"]).findings[0].message
