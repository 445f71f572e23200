"""Both preprocessors give a pragma one meaning. Each source leaves N empty, or does not."""

import pytest
from support import brief, lines, lint

PUSH, POP = '#pragma push_macro("N")', '#pragma pop_macro("N")'
SET = "#undef N / #define N 1"


@pytest.mark.parametrize(
    ("source", "empty"),
    [
        (f"#define N / {PUSH} / {SET} / {POP}", True),
        (f"#define N / {POP}", True),
        (f"#define N / {PUSH} / {SET} / " + f"{PUSH} / " * 9 + f"{POP} / " * 9 + POP, True),
        (f"#define N / {PUSH} / {SET} / {PUSH} / {POP}", False),
        (f"#define N / #if !A / {PUSH} / #endif / {SET} / {POP}", True),
        (f'#define N / _Pragma("push_macro(\\"N\\")") / {SET} / int a; _Pragma("pop_macro(\\"N\\")")', True),
        ('#include "do.h" / #define N 1 / SAVE / #undef N / #define N / DO(pop_macro("N"))', False),
        (f'#include "once.h" / {SET} / #include "once.h"', False),
        (f'#include "seldom.h" / {SET} / #include "seldom.h"', True),
    ],
)
def test_what_is_left_in_force(cli, source, empty):
    files = {
        "do.h": lines('#define DO(x) _Pragma(#x) / #define SAVE DO(push_macro("N"))'),
        "once.h": lines('_Pragma("once") / #undef N / #define N'),
        "seldom.h": lines("#if A / #pragma once / #endif / #undef N / #define N"),
    }
    report = lint(lines(source + " / #if N / #endif"), files)
    assert [finding.witness for finding in report] == [()] * empty, brief(report)
    assert cli("expand", "kernel.cl", "-UA").returncode == int(empty)
