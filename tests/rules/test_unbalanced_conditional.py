import pytest
from support import brief, lines, lint


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("#if A / #else / #else / #endif", ["unbalanced-conditional:3"]),
        ("#if A / #define M 1 / #endif / #define M 2 / #endif", ["unbalanced-conditional:5"]),
        ("#if A / #if B / #else / #elif C / #else / #endif", ["unbalanced-conditional:4"]),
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
    ("source", "hint"),
    [
        ("#if A / #  if B / #    if C / #  endif / #endif", [3]),
        ("#if A /   #if B /   #if C /   #endif / #endif", [2]),
        ("#ifndef K_H / #if B / #if C / #endif // C / #endif /* K_H */", [2]),
        ("#if A / #if B / #endif", []),
        ("#if A /   #if B /   #endif", []),
    ],
)
def test_layout_shows_which_endif_is_missing(source, hint):
    (finding,) = lint(lines(source))
    assert (finding.line, [place.line for place in finding.related]) == (1, hint)
