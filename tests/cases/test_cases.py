"""The acceptance cases in the TOML files beside this one, through the command line.

A case's `source` is saved as kernel.cl, with `files` beside it, in its `encoding` and `newline`. It
is checked with `args`, on `paths` if given. `expect` lists every finding as `rule:line`, where `a|b` is
either rule and `3-5` any of those lines. Some finding's witness must hold the options in `witness`,
or none may have one if that is false. `unchecked` says whether anything is left unchecked.
`before` holds the files that differ in a commit that is made first, and `added` those that it lacks.
"""

import json
import re
import shutil
from pathlib import Path

import pytest
from support import commit, git, tomllib, write

CASES = {
    f"{path.stem}/{name}": case
    for path in sorted(Path(__file__).parent.glob("*.toml"))
    for name, case in tomllib.loads(path.read_text("utf-8")).items()
}


def is_at(finding, expected):
    rules, first, last = re.fullmatch(r"(.+):(\d+)(?:-(\d+))?", expected).groups()
    return finding["rule"] in rules.split("|") and finding["line"] in range(
        int(first), int(last or first) + 1
    )


@pytest.mark.parametrize("name", CASES)
def test_case(cli, name):
    case = {"args": [], "paths": ["kernel.cl"], "files": {}, "expect": [], "newline": "\n", **CASES[name]}
    if "--compile" in case["args"] and not shutil.which("clang"):
        pytest.skip("needs clang")
    files = {"kernel.cl": case["source"], **case["files"]}
    if "before" in case:
        if not shutil.which("git"):
            pytest.skip("needs git")
        commit(
            {path: text for path, text in files.items() if path not in case.get("added", ())} | case["before"]
        )
        git("rm", "-r", ".")
    for path, text in files.items():
        write({path: text.replace("\n", case["newline"]).encode(case.get("encoding", "utf-8"))})
    run = cli("--format", "json", *case["args"], *case["paths"])
    report = json.loads(run.stdout)
    findings = report["findings"]
    assert (len(findings), run.returncode) == (len(case["expect"]), int(bool(case["expect"]))), findings
    assert [place for place in case["expect"] if not any(is_at(found, place) for found in findings)] == []
    witnesses = [found["witness"] for found in findings if found["witness"] is not None]
    if case.get("witness") is False:
        assert witnesses == []
    elif "witness" in case:
        assert any(set(witness).issuperset(case["witness"]) for witness in witnesses), witnesses
    if "unchecked" in case:
        assert bool(report["unchecked"]) == case["unchecked"], report["unchecked"]
