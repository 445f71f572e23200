import pytest
from support import brief, lines, lint


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ('#define K 0 / #if !K / #error "off" / #endif', ["unavoidable-error:3"]),
        ('#error "left" / #if A / #elif A / #endif', ["unavoidable-error:1", "dead-branch:3"]),
    ],
)
def test_findings(source, expected):
    assert brief(lint(lines(source))) == expected


@pytest.mark.parametrize(
    ("source", "permute", "expected"),
    [
        (
            '#if L == 2 / #error "no" / #endif / #if L == 2 / int a; / #endif',
            ["L=0,1,2"],
            ["unavoidable-error:2"],
        ),
    ],
)
def test_with_declared_values(source, permute, expected):
    assert brief(lint(lines(source), permute=permute)) == expected


def test_the_permutation_is_the_witness_where_unknowns_obscure_the_condition():
    source = lines(
        "#if __COUNTER__ == N / #define K M | 1 / #else / #define K M & 2 / #endif / "
        '#if L == 2 / #if K != 1 || L == 2 / #error "no" / #endif / #endif'
    )
    (finding,) = lint(source, permute=["L=1,2"], select=["unavoidable-error"])
    assert tuple(finding.witness) == ("-DL=2",)
