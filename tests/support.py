"""Helpers that many test files use."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from cl_lint import Options, lint_paths

if sys.version_info >= (3, 11):
    import tomllib as tomllib
else:
    import tomli as tomllib  # noqa: F401

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared"

BUG = "#if LAYOUT != 0 || LAYOUT != 1\n#endif\n"
CLEAN = "#if LAYOUT != 0 && LAYOUT != 1\n#endif\n"

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="needs the shared folder beside the checkout")
needs_posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files and signals")


def needs(tool):
    return pytest.mark.skipif(shutil.which(tool) is None, reason=f"needs {tool}")


def write(files):
    for name, content in files.items():
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())


def lint(source, files=None, **options):
    """Check `source` as kernel.cl, with `files` beside it."""
    write({"kernel.cl": source, **(files or {})})
    report = lint_paths("kernel.cl", Options(**options))
    assert not report.failures
    return report


def brief(report):
    return [f"{finding.rule}:{finding.line}" for finding in report]


def lines(text):
    """A kernel written on one line, with ` / ` between its lines."""
    return text.replace(" / ", "\n") + "\n"


def c_tokens(text):
    return re.findall(r'"(?:[^"\\]|\\.)*"|[\w$.]+|\S', text)


def git(*args, cwd="."):
    identity = ["-c", "user.name=test", "-c", "user.email=test@localhost", "-c", "commit.gpgsign=false"]
    return subprocess.run(["git", *identity, *args], cwd=cwd, capture_output=True, text=True, check=False)


def commit(files, cwd="."):
    """Write files and commit all there is, in a new repository if need be."""
    write({os.path.join(cwd, name): content for name, content in files.items()})
    for args in (["init"], ["add", "."], ["commit", "--allow-empty", "-m", "step"]):
        assert git(*args, cwd=cwd).returncode == 0


def copy_project(target):
    """The project as a git repository of its own, whatever the state of the checkout."""
    ignore = shutil.ignore_patterns("__pycache__")
    for name in ("cl_lint", "rules"):
        shutil.copytree(ROOT / name, target / name, ignore=ignore)
    for name in ("pyproject.toml", "README.md", ".pre-commit-hooks.yaml", "action.yml"):
        shutil.copy(ROOT / name, target)
    for args in (["init"], ["add", "."], ["commit", "-m", "project"]):
        assert git(*args, cwd=target).returncode == 0
    return target
