import pytest
from support import brief, lines, lint


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("#if X != 1 && 2 / #endif", ["constant-operand:1"]),
        ("#if X == (1 || 2) / #endif", ["constant-operand:1"]),
        ('#if X == 1 || 2 / #error "no" / #endif', ["constant-operand:1"]),
        ("#if X > 4 || 1 / #endif / #if (X == 4) || 1 / #endif / #if X == 4 || 0 / #endif", []),
    ],
)
def test_findings(source, expected):
    assert brief(lint(lines(source))) == expected


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("#if A && (X != 0 || X != 1)", ["constant-operand:1"]),
        ("#if (X == 1 && X == 2) || Y", ["constant-operand:1"]),
        ("#if A || X == 1 && X == 2", ["constant-operand:1"]),
        ("#if A && !(B || (X < 2 && X > 4))", ["constant-operand:1"]),
        ("#define X (N + 1) / #if A && (X > 2 || X < 4)", ["constant-operand:2"]),
        ("#if !(X != 0 || X != 1)", ["always-false-guard:1"]),
        ("#if A && (X == 1 && X == 2)", ["always-false-guard:1"]),
        ("#if 0 && (X != 0 || X != 1)", []),
        ("#if A && (1 || X == 1 || X == 2)", []),
        ("#define X 3 / #if A || (X == 1 && X < Y)", []),
        ("#define X A | B / #if C && (X != 0 || X != 1)", []),
        ("#if A || (X == 1 && Y == X)", []),
    ],
)
def test_a_constant_part(source, expected):
    assert brief(lint(lines(source + " / #endif"))) == expected


def test_a_constant_part_explains_its_error():
    source = lines('#if V == 1 && (L != 0 || L != 1) / #error "no" / #endif')
    (finding,) = lint(source, permute=["V=0,1", "L=0,1"])
    assert (finding.rule, finding.help) == ("constant-operand", "did you mean && instead of ||?")
    assert lint(source).findings[0].witness == ("-DV=1",)


@pytest.mark.parametrize("guard", ["L || 2", "2 || L", "L && 4", "L > 1 || (3)", "A && (!L || -1)"])
def test_a_number_that_is_no_switch(guard):
    assert brief(lint(f"#if {guard}\n#endif\n")) == ["constant-operand:1"]
