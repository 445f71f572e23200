import pytest
from support import brief, lines, lint


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("#define OFF 0 / #if OFF && A / #elif B / #elif B / #endif", ["dead-branch:4"]),
        ("#define OFF 0 / #if OFF || A / #if !A / #endif / #endif", []),
        (
            "#if A / #define M 1 / #else / #define M 0 / #endif / #if M / #if !M / #endif / #endif",
            ["dead-branch:7"],
        ),
        ("#if A / #define M 1 / #if M == 0 / #endif / #endif", []),
        ("#ifndef V / #define V 0 / #endif / #if V == 1 / #if V == 2 / #endif / #endif", ["dead-branch:5"]),
        (
            "#if A / #define M 1 / #endif / #ifndef M / #if A / #define M 1 / #else / #define M 2 / #endif / #endif",
            [],
        ),
        ("#if X > 1 / #elif X < 2 / #elif A / #elif B / #else / #endif", ["dead-branch:3"]),
        ('#if A / a / #endif / #if A / #error "no" / #endif', ["dead-branch:1"]),
        ('#if A / a / #endif / #if A / #error "not yet" / #else / b / #endif', []),
        (
            '#if A / #define N 4 / #else / #define N 8 / #endif / #if N != 4 && N != 8 / #error "n" / #endif',
            [],
        ),
        (
            '#if A / #define X / #else / #define Y / #endif / #if !defined X && !defined Y / #error "n" / #endif',
            [],
        ),
    ],
)
def test_findings(source, expected):
    assert brief(lint(lines(source))) == expected


def test_dead_branch_points_at_its_one_cause():
    (finding,) = lint(lines("#if Z / #if A / #elif B / #elif C / #elif B && D / #endif / #endif"))
    assert [other.line for other in finding.related] == [3]
