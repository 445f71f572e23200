"""What users of commit d7d652d have stored and written keeps working.

That commit's `init` and `--write-baseline` wrote the settings and the baseline in project/, and it
printed the JSON files beside this one. Never regenerate them.
"""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent


@pytest.fixture(autouse=True)
def _project(_plain_environment):
    shutil.copytree(HERE / "project", ".", dirs_exist_ok=True)


def holds(now, then):
    """Whether today's output has all that the released one had. It may have more fields."""
    if isinstance(then, dict):
        return all(holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


def test_the_baseline_and_suppressions_still_hide_everything(cli):
    run = cli("kernels")
    assert (run.returncode, "0 findings, 5 in the baseline" in run.stdout) == (0, True)


def test_the_settings_give_the_same_findings(cli):
    Path("cl-lint-baseline.json").write_text('{"version": 1, "findings": []}')
    now = json.loads(cli("kernels", "--format", "json").stdout)
    assert holds(now, json.loads((HERE / "findings.json").read_text())), now


def test_a_program():
    run = subprocess.run([sys.executable, "program.py"], capture_output=True, text=True, check=False)
    assert holds(json.loads(run.stdout), json.loads((HERE / "program.json").read_text())), run
