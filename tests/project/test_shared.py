"""Checks against other people's data, where it lies beside the checkout."""

import json

import jsonschema
import pytest
from support import SHARED, c_tokens, lines, needs_shared, write

pytestmark = needs_shared

DIVERGENCES = json.loads((SHARED / "pcpp-divergences.json").read_text("utf-8")) if SHARED.is_dir() else []
# docs/permutations.md lists these refusals.
REFUSED = {
    "has_builtin": "__has_builtin is not supported",
    "has_attr": "__has_attribute is not supported",
    "va_opt": "__VA_OPT__ is not supported",
    "exponential": "more than the limit",
    "too_big": "does not fit in 64 bits",
}


@pytest.mark.parametrize("case", DIVERGENCES, ids=lambda case: case["name"])
def test_where_pcpp_alone_goes_wrong(cli, case):
    files = {"t.cl": case["source"], **case.get("files", {})}
    write({name: text.encode(case.get("encoding", "utf-8")) for name, text in files.items()})
    # The answers are a compiler's, which does not search the repository for an include.
    run = cli("expand", "t.cl", "--no-host", *(("-I", ".") if "<.//" in case["source"] else ()))
    answers = [case[key].replace("(no output, no error)", "") for key in ("right", "gcc") if key in case]
    if case["name"] in REFUSED:
        assert run.returncode != 0
        assert REFUSED[case["name"]] in run.stderr
    elif run.returncode == 0:
        assert c_tokens(run.stdout) in map(c_tokens, answers)
    else:
        assert any(answer.startswith("error") for answer in answers), run.stderr
        assert "internal" not in run.stderr


def test_sarif_matches_the_schema(cli):
    write(
        {
            "a b.cl": lines('#include "gone.h" / #if A != 0 || A != 1 / #error "x" y / #endif Z / ) \\ '),
            "bad.cl": b"\0\1\2" * 9,
        }
    )
    log = json.loads(cli("--format", "sarif").stdout)
    jsonschema.validate(log, json.loads((SHARED / "sarif-schema-2.1.0.json").read_text("utf-8")))
    assert len(log["runs"][0]["results"]) == 5
