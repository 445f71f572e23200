import pytest
from support import brief, lines, lint

from cl_lint.heuristics.pairing import MOST_REPAIRS
from cl_lint.heuristics.pairing_signs import Sign


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("#if A / #else / #else / #endif", ["unbalanced-conditional:3"]),
        ("#if A / #define M 1 / #endif / #define M 2 / #endif", ["unbalanced-conditional:5"]),
        ("#if A / #if B / #else / #elif C / #else / #endif", ["unbalanced-conditional:2"]),
        ("#if A / #else / #else / #endif / #endif", ["unbalanced-conditional:3"]),
        ("#if A / #endif / #elif B / #else / #endif", ["unbalanced-conditional:3"]),
        ("#else / #endif / #endif", ["unbalanced-conditional:1", "unbalanced-conditional:3"]),
        ("#if A / #else / #else / #endif / #if B", ["unbalanced-conditional:3", "unbalanced-conditional:5"]),
        ("#if A / /* open / #endif", ["unbalanced-conditional:1"]),
    ],
)
def test_findings(source, expected):
    assert brief(lint(lines(source))) == expected


@pytest.mark.parametrize(
    ("source", "line"),
    [
        ("#if A / #if B / #endif", 1),
        ("#if A / int a; / #if B / int b; / #endif", 1),
        ("#if A /   #if B /   #endif", 1),
        ("#if A / #  if B / #    if C / #  endif / #endif", 3),
        ("#if A /   #if B / b; /   #if C / c; /   #endif / #endif", 2),
        ("#ifndef K_H / #if B / b; / #if C / c; / #endif // C / #endif /* K_H */", 2),
        ("#ifndef K_H / #define K_H / #ifndef N / #define N 4 / #if C / c; / #endif / #endif", 3),
        ("#if V == 1 / f() { / #if B / b; / } / #elif V == 2 / g() {} / #endif", 3),
    ],
)
def test_the_if_that_lost_its_endif(source, line):
    (finding,) = lint(lines(source))
    assert (finding.line, finding.help) == (line, "add the #endif")


@pytest.mark.parametrize(
    ("source", "line"),
    [
        ("#if V == 1 / a; / #elif V == 2 / b; / #if V == 3 / c; / #else / d; / #endif", 5),
        ("#if FAST / #define T half / #if EXACT / #define T double / #endif", 3),
        ("#if A / #if defined(DT_F16) / a; / #if defined(DT_F32) / b; / #endif / #endif", 4),
    ],
)
def test_the_if_that_was_meant_as_elif(source, line):
    (finding,) = lint(lines(source))
    assert (finding.line, finding.fix.edits) == (line, (((line, 2), (line, 2), "el"),))


def test_two_slips_are_two_findings():
    source = "#if V == 1 / a; / #if V == 2 / b; / #endif / #if C /   #if D / d; / #endif"
    assert brief(lint(lines(source))) == ["unbalanced-conditional:3", "unbalanced-conditional:7"]


def test_past_the_limit_each_open_if_is_reported():
    assert [found.line for found in lint("#if A\n" * (MOST_REPAIRS + 1))] == [*range(1, MOST_REPAIRS + 2)]


@pytest.mark.parametrize("line", [0, 2])
def test_a_suppression_works_at_the_symptom_and_at_the_cause(line):
    source = ["#if V == 1", "a;", "#if V == 2", "b;", "#endif"]
    source[line] += " // cl-lint: ignore[unbalanced-conditional]"
    assert brief(lint("\n".join(source))) == []


def test_an_endif_that_comes_too_soon_is_related():
    (finding,) = lint(lines("#if A / #endif / #if C / #else / #endif / #elif B / #endif"))
    assert (finding.line, [place.line for place in finding.related]) == (6, [2])


def test_each_sign_has_a_cost():
    assert {type(cost) for name, cost in vars(Sign).items() if name.isupper()} == {float}
