"""Constant guards, dead branches, invalid guards and `#error`s."""

import pytest
from support import BUG, brief, lines, lint


@pytest.mark.parametrize(
    ("guard", "rule"),
    [
        ("X != 0 || X != 1", "always-true-guard"),
        ("!(X > 3 && X < 2)", "always-true-guard"),
        ("X >= 0u", "always-true-guard"),
        ("X == Y || X != Y", "always-true-guard"),
        ("(X ? 2 : 3) > 1", "always-true-guard"),
        ("X == 'a' && X == 98", "always-false-guard"),
        ("X * 2 == 1", "always-false-guard"),
        ("X + 1 > 5 && X < 3", "always-false-guard"),
        ("X % 4 > 3", "always-false-guard"),
        ("(X | 1) == 2", "always-false-guard"),
        ("X >> 1 > 4 && X < 8", "always-false-guard"),
        ("X < Y && Y < Z && Z < X", "always-false-guard"),
        ("Y > 0 && X % Y >= Y", "always-false-guard"),
        ("F(X) && !F(X)", "always-false-guard"),
        ("", "invalid-guard"),
        ("X > 1.5f", "invalid-guard"),
        ("X and Y", "invalid-guard"),
        ('X == "a"', "invalid-guard"),
        ("(int)X", "invalid-guard"),
        ("defined(X", "invalid-guard"),
        ("X == 09", "invalid-guard"),
        ("X == 1;", "invalid-guard"),
        ("FLT_MAX > 0", "invalid-guard"),
        ("X / 0", "division-by-zero"),
    ],
)
def test_faulty_guard(guard, rule):
    assert brief(lint(f"#if {guard}\n#endif\n")) == [f"{rule}:1"]


@pytest.mark.parametrize(
    "guard",
    [
        "X != 0 || Y != 1",
        "X * X == 1369",
        "X * Y == 391 && X > 1 && Y > 1",
        "X / 7 == 1000003",
        "X & ~3u",
        "X == -5",
        "F(X) && !F(Y)",
        "true",
        "2 > 1",
        "__has_builtin(a) && !__has_include(<none.h>)",
        "__LINE__ > 1",
        "CHAR_BIT == 7",
        "__OPENCL_VERSION__ < CL_VERSION_1_2",
    ],
)
def test_honest_guard(guard):
    report = lint(f"#if {guard}\n#endif\n")
    assert (report.findings, report.unchecked) == ([], [])


@pytest.mark.parametrize(
    "guard",
    ["X + 1 > X", "X > 0 && X << 63 < 0", "X && X * 0x4000000000000000 * 4 == 0", "X > 0 && X + 1 < 0"],
)
def test_nothing_rests_on_overflow(guard):
    report = lint(f"#if {guard}\n#endif\n")
    assert report.findings == []
    assert [item.line for item in report.unchecked] == [1]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("#define A 1 + 2 / #if X != A * 3 || X != 7 / #endif", []),
        ("#define A 1 + 2 / #if X != A * 3 || X != 9 / #endif", ["always-true-guard:2"]),
        ("#define CAT(a, b) a##b / #if CAT(X, Y) != 0 || XY != 1 / #endif", ["always-true-guard:2"]),
        ("#define MAX(a, b) (a > b ? a : b) / #define N MAX(N, 1) / #if N / #endif", []),
        (
            "#if V / #define A 0 / #define B 1 / #endif / #if V / #if L != A || L != B / #endif / #endif",
            ["always-true-guard:6"],
        ),
        ("#define OFF 0 / #if OFF / #if L != 0 || L != 1 / #endif / #endif", ["always-true-guard:3"]),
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
        ("#if X != 0 || X != 1 / #else / int a; / #endif", ["always-true-guard:1"]),
        ("#if X == 1 && X == 2 / #if X == 3 / #endif / #endif", ["always-false-guard:1"]),
        ('#if A / #error "no" / #if B / #endif / #endif', []),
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
        ("#define F(a, b) a / #if F(1) / #endif", ["invalid-guard:2"]),
        ("#define E / #if E + 0 / #endif", []),
        ("#define AND && / #if X AND Y / #endif", []),
        ('#if G / #define E / #error "no" / #endif / #if E / #endif', []),
        ("#ifdef / #endif / #ifndef (X) / #endif", ["invalid-guard:1", "invalid-guard:3"]),
        ("#if A / f() { / #elif / g() { / #endif / }", ["invalid-guard:3"]),
        ('#define K 0 / #if !K / #error "off" / #endif', ["unavoidable-error:3"]),
        ('#error "left" / #if A / #elif A / #endif', ["unavoidable-error:1", "dead-branch:3"]),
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
def test_in_context(source, expected):
    assert brief(lint(lines(source))) == expected


@pytest.mark.parametrize(
    ("source", "permute", "expected"),
    [
        ('#if L < 2 / int a; / #else / #error "no" / #endif', ["L=0,1"], []),
        ("#if L == 0 / #elif L < 2 / #endif", ["L=0,1"], []),
        (
            "#if L == 2 / #define M 1 / #else / #define M 0 / #endif / #if M / #endif",
            ["L=0,1"],
            ["always-false-guard:1"],
        ),
        ("#ifdef L / int a[L]; / #endif", ["L=1,2"], []),
        ("#if T == 3 / #endif", ["T=1,2.5"], ["invalid-guard:1"]),
        ("#if A * B > 4096 / #endif", ["A=1..64", "B=1..64"], ["always-false-guard:1"]),
        ('#if L == 2 && !FORCE / #error "no" / #endif', ["L=0,1,2"], []),
        (
            '#if L == 2 / #error "no" / #endif / #if L == 2 / int a; / #endif',
            ["L=0,1,2"],
            ["unavoidable-error:2"],
        ),
        ('#if L < 2 / #error "no" / #endif', ["L=0,1"], ["always-true-guard:1"]),
        ("#define D (A - B) / #if W % D / #endif", ["A=1,2", "B=2,3"], ["division-by-zero:2"]),
        ("#if P ? W/P : 0 / #endif", ["P=0,1"], []),
    ],
)
def test_with_declared_values(source, permute, expected):
    assert brief(lint(lines(source), permute=permute)) == expected


def test_message_says_what_it_rests_on():
    assert "declared" in lint("#if L == 2\n#endif\n", permute=["L=0,1"]).findings[0].message
    assert "declared" not in lint(BUG, permute=["LAYOUT=0,1"]).findings[0].message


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


def test_dead_branch_points_at_its_one_cause():
    (finding,) = lint(lines("#if Z / #if A / #elif B / #elif C / #elif B && D / #endif / #endif"))
    assert [other.line for other in finding.related] == [3]


def test_the_next_rule_speaks_only_when_the_first_is_off():
    source = lines('#if L != 0 || L != 1 / #error "bad" / #endif')
    assert brief(lint(source, ignore=["always-true-guard"])) == ["unavoidable-error:2"]
    assert brief(lint("// cl-lint: ignore[always-true-guard]\n" + source)) == []


def test_pasting_a_free_macro_is_unchecked():
    report = lint(
        lines("#define CAT2(a, b) a##b / #define CAT(a, b) CAT2(a, b) / #if CAT(N_, I) && !N_I / #endif")
    )
    assert (report.findings, [item.line for item in report.unchecked]) == ([], [3])


@pytest.mark.parametrize(
    ("message", "severity"),
    [
        ("plain", "warning"),
        ("can't", "error"),
        ('say "x', "error"),
        ("'x'", "warning"),
        ("can't // c", "error"),
    ],
)
def test_unquoted_error_severity(message, severity):
    assert [found.severity for found in lint(f"#if A\n#error {message}\n#endif\n")] == [severity]


def test_declared_tokens_that_name_constants():
    source = lines("#define FAST 1 / #define SLOW 2 / #if MODE == FAST / #elif MODE == SLOW / #endif")
    report = lint(source, permute=["MODE=FAST,SLOW"])
    assert (report.findings, report.unchecked) == ([], [])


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
