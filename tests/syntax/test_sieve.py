"""Large programs go through the sieve, which must leave every fault that depends on the options."""

import pytest
from name_cases import check, guarded, kernel, run
from support import brief

from cl_lint.syntax import limits


@pytest.fixture(autouse=True, params=[-1, limits.SIEVED_CHARACTERS], ids=["sieved", "whole"])
def threshold(request, monkeypatch):
    monkeypatch.setattr(limits, "SIEVED_CHARACTERS", request.param)


@pytest.mark.parametrize(
    "body",
    [
        "@p[0] = stray;",
        "for (int i = 0; i < n; i++) { / @p[i] = stray; / }",
        "if (n) { / if (p[0]) { / @p[1] = stray; / } / }",
        "p[0] = 1; / p[1] = 2; / @p[2] = stray; / p[3] = 4;",
        "int table[] = { / @1, stray / };",
    ],
)
def test_guarded_code_is_read_whole(body):
    check("undeclared-name", guarded(body))


def test_a_whole_function_under_a_guard_is_read():
    check("undeclared-name", "#if A / " + kernel("@p[0] = stray;") + " / #endif")


def test_a_block_that_uses_a_name_of_one_branch_is_read():
    body = "#if A / int wide = 1; / #else / int narrow = 1; / #endif / if (n) { / @p[0] = wide; / }"
    check("undeclared-name", kernel(body))


def test_a_block_that_is_passed_over_takes_no_declaration_with_it():
    body = "int kept = n; / if (n) { / p[0] = kept; / } / #if A / p[1] = kept; / #endif"
    check("undeclared-name", kernel(body))


def test_what_the_sieve_passes_over_is_unchecked():
    source = '#include "big.h" / ' + kernel("if (n) { / int inner = 1; / } / if (n) { / p[0] = inner; / }")
    report = run(source, {"big.h": "int f(int a) { return a; } /* " + "long " * 100 + "*/"})
    if limits.SIEVED_CHARACTERS > 0:
        assert (brief(report), report.unchecked) == (["undeclared-name:7"], [])
    else:
        assert [(item.path, "too large" in item.reason) for item in report.unchecked] == [("big.h", True)]


def test_a_large_file_is_read_whole_unless_its_headers_are_large(monkeypatch):
    monkeypatch.setattr(limits, "SIEVED_CHARACTERS", 10)
    source = kernel("if (n) { / int inner = 1; / } / if (n) { / p[0] = inner; / }")
    assert brief(run(source)) == ["undeclared-name:6"]
