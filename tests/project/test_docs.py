"""The docs describe this code."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from support import BUG, ROOT, brief, lint, needs, write

from cl_lint import lint_paths

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.DOTALL)


def test_generated_docs_are_current():
    run = subprocess.run(
        [sys.executable, ROOT / "scripts/update_docs.py", "--check"],
        capture_output=True,
        text=True,
        check=False,
    )
    assert run.returncode == 0, run.stdout + run.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\(([^)#:]+)[)#]", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_examples_hold_the_one_bug():
    assert brief(lint_paths(ROOT / "examples")) == ["always-true-guard:16"]


def test_the_settings_example_is_valid():
    files = {
        "src/host/a.cpp": '"LAYOUT"',
        "cl-lint-baseline.json": json.dumps({"version": 1, "findings": []}),
    }
    assert brief(lint(BUG, {**files, "cl-lint.toml": blocks("settings.md", "toml")[0]})) == [
        "always-true-guard:1"
    ]


def test_the_api_example_runs(capsys):
    write({"src/kernels/a.cl": BUG})
    exec(blocks("usage.md", "python")[0])
    assert "always-true-guard" in capsys.readouterr().out


def test_the_architecture_example_prints_what_it_says(capsys):
    code = blocks("architecture.md", "python")[0]
    exec(code)
    assert code.endswith(f"# {capsys.readouterr().out}")


@needs("actionlint")
def test_actionlint_accepts_the_workflows():
    workflows = [text for text in blocks("adopting.md", "yaml") if "jobs:" in text]
    workflows.append((ROOT / ".github/workflows/ci.yml").read_text("utf-8"))
    write({f".github/workflows/{number}.yml": text for number, text in enumerate(workflows)})
    # actionlint checks the inputs of a local action against its action.yml.
    write({".github/cl-lint/action.yml": (ROOT / "action.yml").read_bytes(), ".git/HEAD": ""})
    run = subprocess.run(["actionlint"], capture_output=True, text=True, check=False)
    assert (len(workflows), run.returncode) == (3, 0), run.stdout + run.stderr


def test_the_ecosystem_check_shows_the_difference():
    def ecosystem(*args):
        command = [sys.executable, ROOT / "benchmarks/ecosystem.py", "k", *args]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    write({"k/a.cl": BUG})
    assert "     1  always-true-guard\n" in ecosystem("--save", "before.json").stdout
    assert ecosystem("--against", "before.json").returncode == 0
    Path("k/a.cl").write_text("#if A || A\n#endif\n")
    changed = ecosystem("--against", "before.json")
    assert changed.returncode == 1
    assert re.search(r"^\+ k/a.cl:1: .*duplicate-operand\]\n- k/a.cl:1: ", changed.stdout, re.MULTILINE)
