import pytest
from support import brief, lines, lint


@pytest.mark.parametrize(
    ("source", "expected"),
    [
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
def test_findings(source, expected):
    assert brief(lint(lines(source))) == expected


def test_a_name_in_two_kernels_is_no_slip():
    source = lines("#if USE_TABEL / #endif")
    assert brief(lint(source, {"a.cl": "#define USE_TABLE 1\n"})) == ["misspelled-macro:1"]
    assert brief(lint(source, {"b.cl": source})) == []


@pytest.mark.parametrize(
    ("guard", "reported"),
    [
        ("#if defined(USE_TABLE) || defined USE_TABEL", False),
        ("#if !defined(USE_TABEL) && FAST && !defined(USE_TABLE)", False),
        ("#if USE_TABLE == 2 || (USE_TABEL == 2)", False),
        ("#ifdef USE_TABEL / #define USE_TABLE 1", False),
        ("#if USE_TABLE == 1 || USE_TABEL == 2", True),
        ("#if defined(USE_TABLE) && USE_TABEL", True),
        ("#ifndef USE_TABEL / #define USE_TABLE 1", True),
    ],
)
def test_a_second_spelling_on_purpose(guard, reported):
    report = lint(lines(f"{guard} / #endif / #if USE_TABLE / #endif / int a = USE_TABLE;"))
    assert brief(report) == ["misspelled-macro:1"] * reported


@pytest.mark.parametrize(
    ("name", "reported"),
    [
        ("__SPIRX64__", False),
        ("__NVPTXS__", True),
        ("__HIPCL__", False),
        ("__AMDGPUX__", False),
        ("__APPEL__", True),
        ("__CUDA_ACH__", True),
        ("cl_intel_subgroup", True),
    ],
)
def test_names_near_a_vendor_macro(name, reported):
    assert brief(lint(lines(f"#ifdef {name} / #endif"))) == ["misspelled-macro:1"] * reported


def test_only_a_missing_include_before_the_guard_may_define_the_name():
    guard, include = "#define USE_TABLE 1 / #if USE_TABEL / #endif", '#include "generated.h"'
    report = lint(lines(f"{include} / {guard}"))
    assert (brief(report), [note.line for note in report.unchecked]) == ([], [1, 3])
    assert brief(lint(lines(f"{guard} / {include}"))) == ["misspelled-macro:2"]
