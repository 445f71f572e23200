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
