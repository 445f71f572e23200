"""What is offered to paste closes the item, or rules out the finding."""

import re

import pytest
from support import brief, commit, lines, lint, needs, write

from cl_lint import Options, lint_paths

pytestmark = [needs("git"), needs("clang")]


def kernel(body):
    return lines(f"kernel void k(global float* p) {{ / {body} / }}")


CHOICE = "#ifdef WIDE / float4 v = 0; / #else / float v = 0; / #endif"


@pytest.mark.parametrize(
    "body",
    [
        f"#ifdef SUM / p[1] = 0; / #endif / {CHOICE} / #ifdef SUM / p[0] = v; / #endif",
        "p[get_global_linear_id()] = 0;",
        "#if A / float* any = p; / #endif",
    ],
    ids=["a mix", "a built-in of another version", "a pointer of another version"],
)
def test_a_paste_closes_its_item(body):
    (item,) = lint(kernel(body), compile=True).unchecked
    report = lint(kernel(body), {"cl-lint.toml": item.remedy.paste}, compile=True)
    assert (brief(report), report.unchecked, report.compiled) == ([], [], report.branches)


def test_no_guess_is_offered_for_a_stand_in_and_recording_comes_first():
    (item,) = lint(kernel("CELL c; p[0] = c.mass;"), compile=True).unchecked
    assert (item.remedy.paste, item.remedy.advice.startswith("record")) == ("", True)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (f"{CHOICE} / #ifdef SUM / v += 1; / #endif", f"{CHOICE} / #ifdef SUM / p[0] = v; / #endif"),
        (
            "float v = 0; / #if SUM || WIDE / p[0] = v; / #endif",
            "#if !WIDE / float v = 0; / #endif / #if SUM / p[0] = v; / #endif",
        ),
    ],
    ids=["an error of clang's", "a name"],
)
def test_a_finding_that_rests_on_a_mix_offers_the_line_that_rules_it_out(before, after):
    commit({"a.cl": kernel(before)})
    write({"a.cl": kernel(after)})
    (found,) = lint_paths(".", Options(compile=True), since="HEAD")
    write({"cl-lint.toml": re.search("`(assume = .*?)`", found.help)[1]})
    assert brief(lint_paths(".", Options(compile=True), since="HEAD")) == []
