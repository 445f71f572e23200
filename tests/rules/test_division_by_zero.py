import pytest
from support import brief, lines, lint


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("#if X/0 / #endif", ["division-by-zero:1"]),
    ],
)
def test_findings(source, expected):
    assert brief(lint(lines(source))) == expected


@pytest.mark.parametrize(
    ("source", "permute", "expected"),
    [
        ("#define D (A - B) / #if W % D / #endif", ["A=1,2", "B=2,3"], ["division-by-zero:2"]),
        ("#if P ? W/P : 0 / #endif", ["P=0,1"], []),
    ],
)
def test_with_declared_values(source, permute, expected):
    assert brief(lint(lines(source), permute=permute)) == expected


def test_a_zero_that_breaks_many_guards_is_the_one_finding():
    assert brief(lint(lines("#define PAD 0 / #if W % PAD / #endif / #if H % PAD / #endif"))) == [
        "division-by-zero:1"
    ]
