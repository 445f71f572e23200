import json
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from filelock import SoftFileLock
from support import BUG, CLEAN, write

from cl_lint import lint_paths
from cl_lint.finding import Symptom
from cl_lint.run import baseline

OLD = "int a;\n" + BUG + "int b;\n"


def new_lines(cli, *args):
    return [found["line"] for found in json.loads(cli("--format", "json", *args).stdout)["findings"]]


def entries():
    return [entry["path"] for entry in json.loads(Path("base.json").read_text())["findings"]]


def test_old_findings_survive_moves_and_spacing(cli):
    write({"k/a.cl": OLD})
    assert cli("--write-baseline", "base.json").returncode == 0
    write({"k/a.cl": "\n\nint c;\r\n" + BUG.replace(" || ", "||").replace("1\n", "1 // note\n")})
    assert (
        cli("--baseline", "base.json").stdout
        == "1 file, 1 guard, 0 findings, 1 in the baseline, 0 unchecked\n"
    )


def test_a_second_copy_is_new_even_above_the_old(cli):
    write({"a.cl": OLD})
    cli("--write-baseline", "base.json")
    write({"a.cl": BUG + OLD, "b.cl": OLD})
    assert new_lines(cli, "--baseline", "base.json") == [1, 2]


def test_the_setting_works_from_any_folder(cli, monkeypatch):
    write({"cl-lint.toml": 'baseline = "base.json"\n', "k/a.cl": OLD, "k/b.cl": OLD})
    assert "write it with --write-baseline" in cli().stderr
    cli("--write-baseline", "base.json")
    monkeypatch.chdir("k")
    assert cli("b.cl").returncode == 0


def test_writing_for_a_subset_keeps_the_rest(cli):
    write(dict.fromkeys(["c.cl", "a.cl", "b.cl", "gone.cl"], OLD))
    cli("--write-baseline", "base.json")
    Path("gone.cl").unlink()
    write({"b.cl": CLEAN})
    cli("--write-baseline", "base.json", "b.cl")
    cli("--write-baseline", "base.json", "--select", "dead-branch")
    assert entries() == ["a.cl", "c.cl"]


def test_format_version_1_keeps_opening(cli):
    entry = '{"path": "k/a.cl", "rule": "always-true-guard", "code": "#if LAYOUT != 0 || LAYOUT != 1", "context": "0"}'
    write({"k/a.cl": OLD, "base.json": f'{{"version": 1, "findings": [{entry}]}}'})
    assert cli("--baseline", "base.json").returncode == 0


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{", "not a valid baseline"),
        ("[]", "it has no version"),
        ('{"version": 1, "findings": [{"path": 1}]}', "entry 1 needs"),
        ('{"version": 2}', "upgrade cl-lint"),
    ],
)
@pytest.mark.parametrize("flag", ["--baseline", "--write-baseline"])
def test_a_corrupt_or_newer_file_is_refused_and_kept(cli, flag, text, message):
    write({"a.cl": CLEAN, "base.json": text})
    run = cli(flag, "base.json")
    assert (run.returncode, Path("base.json").read_text()) == (2, text)
    assert run.stderr.startswith("cl-lint: base.json: ")
    assert message in run.stderr


def test_writers_in_parallel_lose_nothing():
    names = [f"{number}.cl" for number in range(8)]
    write(dict.fromkeys(names, OLD))
    command = [sys.executable, "-m", "cl_lint", "--write-baseline", "base.json"]
    writers = [subprocess.Popen([*command, name]) for name in names]
    assert [writer.wait() for writer in writers] == [0] * len(names)
    assert (entries(), sorted(os.listdir())) == (names, [*names, "base.json"])


def test_a_lock_that_is_never_released_is_named(cli, monkeypatch):
    write({"a.cl": OLD})
    monkeypatch.setattr(baseline, "LOCK_SECONDS", 0)
    with SoftFileLock("base.json.lock"):
        run = cli("--write-baseline", "base.json")
    assert (run.returncode, run.stderr.endswith("delete base.json.lock\n")) == (2, True)


def test_an_entry_where_a_fault_shows_excuses_it_where_it_is_made():
    write({"a.cl": OLD})
    (finding,) = lint_paths("a.cl")
    known = baseline.Baseline("base.json", [baseline.BaselineEntry("a.cl", finding.rule, finding.code, "")])
    moved = replace(finding, code="#define X", symptom=Symptom(2, finding.code, finding.context))
    assert (known.new([moved]), known.new([moved, finding])) == ([], [moved])
