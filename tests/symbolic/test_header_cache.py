"""Headers supply macros, and each fault is reported in the one file that has it."""

import itertools

import pytest
from support import BUG, brief, lines, lint, write

from cl_lint import Options, lint_paths

NAMED = lines("#define PLANAR 0 / #define PACKED 1")
USE = "#if L != PLANAR || L != PACKED\n#endif\n"


def places(report):
    return [(finding.path, finding.line, finding.rule) for finding in report]


def test_search_order_is_the_includers_folder_then_the_options():
    files = {"inc/a.h": '#include "b.h"\n', "inc/b.h": NAMED, "b.h": "\n"}
    assert brief(lint("#include <a.h>\n" + USE, files, include_dirs=["inc"])) == ["always-true-guard:2"]
    assert "a.h is not found" in lint("#include <a.h>\n" + USE, host=False).unchecked[0].reason


def test_computed_include():
    defines = ["DIR=inc", "Q(x)=#x", "S(x)=Q(x)"]
    assert brief(lint("#include S(DIR/a.h)\n" + USE, {"inc/a.h": NAMED}, defines=defines)) == [
        "always-true-guard:2"
    ]
    assert "-D" in lint("#include S(DIR/a.h)\n").unchecked[0].reason


def test_include_chosen_by_a_condition():
    source = lines('#if A / #define H "a.h" / #else / #define H "b.h" / #endif / #include H / #if E / #endif')
    (finding,) = lint(source, {"a.h": "#define E\n", "b.h": "#define E 1\n"})
    assert (finding.rule, finding.witness) == ("invalid-guard", ("-DA=1",))


@pytest.mark.parametrize("header", ["#pragma once / BODY", "#ifndef A_H / #define A_H / BODY / #endif"])
def test_a_guarded_header_is_entered_once(header):
    files = {"a.h": lines(header.replace("BODY", '#include "a.h" / #define M 1'))}
    report = lint(lines('#if A / #include "a.h" / #undef M / #define M 2 / #endif / #include "a.h"'), files)
    assert (report.findings, report.unchecked) == ([], [])


def test_a_headers_own_fault_is_reported_there_once():
    include = '#include "h.h"\n'
    write(
        {"k/a.cl": include, "k/b.cl": include, "k/h.h": BUG + "#define M 1\n#define M 2\n", "k/unused.h": BUG}
    )
    assert places(lint_paths("k")) == [("k/h.h", 1, "always-true-guard"), ("k/h.h", 4, "macro-redefined")]
    assert places(lint_paths("k/a.cl")) == []


@pytest.mark.parametrize(
    ("before", "header", "rule"),
    [
        ("#define M 1", "#define M 2", "macro-redefined"),
        ("#define M", "#if M / #endif", "invalid-guard"),
        ("#define M 0", "#if W % M / #endif", "division-by-zero"),
        ("#define M 3", '#if M > 2 / #error "big" / #endif', "unavoidable-error"),
        ("#define M (", "M", "unbalanced-brackets"),
    ],
)
def test_a_fault_that_needs_the_includer_is_reported_at_the_include(before, header, rule):
    write({"a.cl": f'{before}\n#include "h.h"\n', "h.h": lines(header)})
    report = lint_paths(".")
    assert places(report) == [("a.cl", 2, rule)]
    assert report.findings[0].related[0].path == "h.h"


def test_a_headers_broken_check_hides_nothing_and_kills_nothing():
    header = lines('#if V == 1 / #if L != 0 || L != 1 / #error "no" / #endif / #endif')
    assert brief(lint(lines('#include "h.h" / #if V == 1 / ) / #endif'), {"h.h": header})) == [
        "unbalanced-brackets:3"
    ]


def test_what_a_header_does_under_an_option_is_not_held_against_a_kernel():
    files = {"h.h": lines("#ifndef CUSTOM / #define ID 1 / #endif / #ifndef TILE / #define TILE 0 / #endif")}
    source = lines('#include "h.h" / #define ID 2 / #if W % TILE / #endif')
    assert brief(lint(source, files)) == []
    assert brief(lint(source, files, permute=["CUSTOM=undefined,1"])) == ["macro-redefined:2"]


def test_a_missing_include_may_change_any_macro():
    report = lint(lines('#ifndef A / #include "gone.h" / #ifdef A / int a; / #endif / #endif'))
    assert (report.findings, [item.line for item in report.unchecked]) == ([], [2, 3])


def test_headers_from_two_folders_with_one_guard():
    files = {f"{name}/t.h": lines(f"#ifndef T_H / #define T_H / int {name}; / #endif") for name in "ab"}
    assert brief(lint(lines('#include "a/t.h" / #include "b/t.h"'), files)) == ["duplicate-include-guard:2"]
    assert brief(lint(lines('#if A / #include "a/t.h" / #else / #include "b/t.h" / #endif'))) == []


def test_reusing_a_header_never_changes_a_result():
    files = {
        "h.h": lines("#ifndef H / #define H / #if MODE == 1 / #define E / #endif / #if N / #endif / #endif")
    }
    for name, head in {
        "a": "#define MODE 1",
        "b": "#define MODE 2",
        "c": "#define N",
        "d": "\n#define N",
        "e": "",
    }.items():
        files[f"{name}.cl"] = f'{head}\n#include "h.h"\n#if E\n#endif\n'
    write(files)
    names = sorted(name for name in files if name.endswith(".cl"))
    alone = list(itertools.chain(*(lint_paths(name) for name in names)))
    assert len(alone) == 6
    for order, jobs in ((names, 1), (names[::-1], 1), (names, 3)):
        assert lint_paths(order, Options(), jobs=jobs).findings == alone


def test_a_headers_options_are_not_held_against_another_header_or_itself():
    files = {
        "a.h": "#define M 1\n",
        "b.h": lines("#ifndef ON_DEVICE / #define M 2 / #endif / #ifndef LEN / #define LEN p->len / #endif"),
        "c.h": lines("#ifdef HALF / #define T h / #endif / #ifdef FULL / #define T f / #endif"),
    }
    source = lines('#include "a.h" / #include "b.h" / #define FULL / #include "c.h" / #if LEN > 4 / #endif')
    assert brief(lint(source, files)) == []
    assert brief(lint(lines('#define M 1 / #include "b.h"'))) == ["macro-redefined:2"]
    assert brief(lint(lines('#include "a.h" / #include "d.h"'), {"d.h": "#define M 3\n"})) == [
        "macro-redefined:2"
    ]


def test_one_bad_definition_is_one_finding_however_often_a_header_tests_it():
    source = lines('#define W / #include "h.h" / #include "h.h"')
    assert brief(lint(source, {"h.h": lines("#if W / #endif / #if W > 1 / #endif")})) == ["invalid-guard:1"]


def test_a_header_is_not_reused_inside_one_that_it_includes():
    """Reuse there would enter a.h once more than the limit on cycles allows, and hide that it is met."""
    depth = "".join(f"#{'el' * bool(n)}if !defined IN{n}\n#define IN{n}\n#include NEXT\n" for n in range(3))
    write(
        {
            "a.h": '#ifdef OUTER\n#include "loop.h"\n#endif\n',
            "b.h": '#undef OUTER\n#include "a.h"\n',
            "loop.h": depth.replace("NEXT", '"a.h"') + '#else\n#include "b.h"\n#endif\n',
            "first.cl": '#include "start.h"\n#include "b.h"\n',
            "second.cl": '#undef IN0\n#undef IN1\n#undef IN2\n#include "start.h"\n#include "a.h"\n',
            "start.h": "#define OUTER\n",
        }
    )
    alone = lint_paths("second.cl").unchecked
    assert ["cycle" in item.reason for item in alone] == [True]
    assert lint_paths(["first.cl", "second.cl"]).unchecked == alone
