"""Redefinitions, names, operands and directives: what must fire, and look-alikes that must not."""

import pytest
from support import brief, lines, lint

from cl_lint.heuristics.typos import is_typo

OPT_IN = ["pinned-guard", "redundant-guard", "nonportable-macro"]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("#if A / #define M 1 / #endif / #define M 2", ["macro-redefined:4"]),
        ("#if V / #if A / #define M 1 / #endif / #define M 2 / #endif", ["macro-redefined:5"]),
        ("#define F(a) a / #define F(a, b) a", ["macro-redefined:2"]),
        ("#define F(a) a + 1 / #define F(b) b+1", []),
        ("#if A > 1 / #define M 1 / #endif / #if A < 4 / #define M 2 / #endif", []),
        ('#define M 1 / #if A / #define M 2 / #error "no" / #endif', []),
        ("#define M 1 / #ifndef M / #define M 2 / #endif", []),
        ("#if M / #define K 1 / #endif / #ifdef K / #define K 2 / #endif", ["macro-redefined:5"]),
        ("#define INT_MAX 5", []),
        ("#define ON 0 / #if defined(ON) && X / #endif", ["ifdef-on-valued-macro:2"]),
        ("#define ON 0 / #ifndef ON / int a; / #endif", ["ifdef-on-valued-macro:2"]),
        ("#define ON 1 / #ifdef ON / #endif", []),
        ("#if A / #define ON 0 / #endif / #ifdef ON / #endif", []),
        ("#define PAD 0 / #ifdef PAD / int a = PAD; / #endif", []),
        ("#if A || (B || A) / #endif", ["duplicate-operand:1"]),
        ("#if defined A && defined(A) / #endif", ["duplicate-operand:1"]),
        ("#if A || (A && B) / #elif F(1) || F(2) / #endif", []),
        ("#if X != 1 && 2 / #endif", ["constant-operand:1"]),
        ("#if X == (1 || 2) / #endif", ["constant-operand:1"]),
        ('#if X == 1 || 2 / #error "no" / #endif', ["constant-operand:1"]),
        ("#if X > 4 || 1 / #endif / #if (X == 4) || 1 / #endif / #if X == 4 || 0 / #endif", []),
        ("#if X == Y == Z / #endif", ["guard-precedence:1"]),
        ("#if defined(X) > 1 / #endif", ["guard-precedence:1"]),
        ("#if 0 == X & 1 / #endif", ["guard-precedence:1"]),
        ("#if X == 1 | Y == 2 / #endif / #if (!X) == Y / #endif / #if defined(X) == 0 / #endif", []),
        ("#if T != uchar4 / #endif", ["type-name-in-guard:1"]),
        ("#define half 2 / #if T == half / #endif", []),
        ("#if A / #else if B / #else / #endif", ["extra-tokens:2"]),
        ("#ifdef A || B / #ifndef A / #endif / #endif", ["extra-tokens:1"]),
        ("#if 0 / #ifdef A B / #endif A / #endif", []),
        ("#if A / #define M 1 / #elseif B / #define M 2 / #endif", ["unknown-directive:3"]),
        ("#if A / #endfi", ["unknown-directive:2"]),
        ("#if 0 / #elsif B / #endif", ["unknown-directive:2"]),
        ("#if 0 / # end of table / #endif", []),
        ("#if A / #elifdef B / #endif / # 12", []),
        ("// path c:\\  / int a;", ["backslash-space:1"]),
        ("// art \\  / // more", []),
        ("<<<<<<< a / #if A / ======= / #if B / >>>>>>> b / #endif", ["conflict-marker:1"]),
        ("#define USE_TABLE 1 / #if USE_TABEL || FAST / #endif", ["misspelled-macro:2"]),
        ("#define USE_TABLE 1 / #if USE_TABEL / #endif / int a = USE_TABEL;", []),
        ("#if TILE_WIDTH > 1 && TILE_WDITH < 9 / #endif / int a = TILE_WIDTH;", ["misspelled-macro:1"]),
        ("#if WITH_SCALE / #elif WITH_SCALES / #endif / int a = WITH_SCALE;", []),
        ("#define ZERO_POINT 1 / #if ZERO_POINTS / #endif / #if ZERO_POINTS / #endif", []),
        ("#define __VECTORS_H / #if defined(__VECTORS__) || defined(ULLONG_MAX) / #endif", []),
        ("#define DO_RSHIFT 1 / #if DO_SHIFT / int shift; / #endif", []),
        ("#define DO_SHIFT 1 / #if DO_RSHIFT / #endif", []),
        ("#define DO_MERGE 1 / #if DO_ERGE / int merge; / #endif", ["misspelled-macro:2"]),
        ("#define USE_MASKS 1 / #if USE_MASK / int mask; / #endif", ["misspelled-macro:2"]),
        ("#ifdef cl_khr_something_new / #endif / #ifdef __gfx90a__ / #endif", []),
    ],
)
def test_default_rules(source, expected):
    assert brief(lint(lines(source))) == expected


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("#undef A / #ifdef A / int a; / #endif", ["pinned-guard:2"]),
        ("#if A > 1 / #elif A < 2 / #endif", ["redundant-guard:2"]),
        ("#define HAS defined(A)", ["nonportable-macro:1"]),
        ("#define FLT_MAX 1e38f", ["nonportable-macro:1"]),
        ("#ifndef K_H / #define K_H / #ifndef N / #define N 1 / #endif / #endif", []),
        ("#if A != 0 || A != 1 / #endif", ["always-true-guard:1"]),
        ("#if A / #if A / #else / int a; / #endif / #endif", ["dead-branch:3"]),
    ],
)
def test_opt_in_rules(source, expected):
    assert brief(lint(lines(source), extend_select=OPT_IN)) == expected


@pytest.mark.parametrize(
    "pair",
    [
        "ITH_SUM WITH_SUM",
        "N_OUTPUTSS N_OUTPUTS",
        "WITH_BIAZ WITH_BIAS",
        "UES_DPP USE_DPP",
        "WITHBIAS WITH_BIAS",
        "USE_PF16 USE_FP16",
        "cl_kh_fp16 cl_khr_fp16",
        "CL_VERSION_2_O CL_VERSION_2_0",
        "USE_FP_MIX USE_FPMIX",
        "WWITH_SUM WITH_SUM",
        "USE_ERGE USE_MERGE",
        "IS_SEPERATE IS_SEPARATE",
        "__MY_DEVICE_ __MY_DEVICE__",
        "_cplusplus __cplusplus",
        "tileWidht tileWidth",
        "useBoder useBorder",
    ],
)
def test_slips(pair):
    assert is_typo(*pair.split())


@pytest.mark.parametrize(
    "pair",
    [
        "USE_BFP16 USE_FP16",
        "DT_HF8 DT_BF8",
        "IS_FWD IS_BWD",
        "STRIDEX STRIDEY",
        "USE_TRANSA USE_TRANSB",
        "ROUTINE_HBMV ROUTINE_HPMV",
        "HBMV_ONLY GBMV_ONLY",
        "USE_PRELU USE_RELU",
        "WITH_SIN WITH_SINH",
        "IS_UCHAR IS_CHAR",
        "_FLOAT_T FLOAT_T",
        "LAYOUT_NHWC LAYOUT_NDHWC",
        "LAYOUT_NCHW LAYOUT_NCDHW",
        "LAYOUT_NCHW LAYOUT_NCW",
        "FORMAT_RGBA FORMAT_RGB",
        "WEI_OIHW WEI_IOHW",
        "WEI_GOIHW WEI_OIHW",
        "LAYOUT_BFYX LAYOUT_BFZYX",
        "wlevel level",
        "llevel level",
        "CCOUNT COUNT",
        "__BYTE_ORDER _BYTE_ORDER",
        "castToDT castToWT",
        "sumST sumT",
        "OUT_16A16B OUT_16C16B",
        "TILEASIZE TILEBSIZE",
    ],
)
def test_families(pair):
    assert not is_typo(*pair.split())
    assert not is_typo(*reversed(pair.split()))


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


def test_a_name_in_two_kernels_is_no_slip():
    source = lines("#if USE_TABEL / #endif")
    assert brief(lint(source, {"a.cl": "#define USE_TABLE 1\n"})) == ["misspelled-macro:1"]
    assert brief(lint(source, {"b.cl": source})) == []


def test_a_copied_header_that_kept_its_guard():
    text = lines("#ifndef SUMS_H / #define SUMS_H / int a; / #endif")
    assert brief(lint(text, {"other.h": text})) == []
    assert brief(lint(text, {"sums.h": text})) == ["duplicate-include-guard:1"]


def test_kernels_that_a_template_holds_as_separate_strings():
    report = lint(
        lines('char* a = " / #define N 1 / f() {}"; / char* b = " / #define N 2 / #define N 3 / ";')
    )
    assert (brief(report), [item.line for item in report.unchecked]) == (["macro-redefined:6"], [5])


def test_redefining_an_option():
    assert brief(lint("#define TILE 4\n", defines=["TILE=8"])) == ["macro-redefined:1"]
    assert brief(lint("#define TILE 4\n", permute=["TILE=8,16"])) == []


def test_names_that_a_host_builds_from_parts():
    files = {
        "cl-lint.toml": 'host-sources = ["host"]\n',
        "host/a.cpp": 'f("-DUSE_" + kind); printf("-D%s_DT_F16", p); g("PAD", 2); h(upper("stride"), "H");',
    }
    source = lines("#if USE_ANY || SRC_DT_F16 || PAD2 || STRIDE_H / #elif GONE / #endif")
    assert brief(lint(source, files)) == ["unknown-macro:2"]
