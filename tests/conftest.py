import os
import subprocess
import sys

import pytest
from hypothesis import settings

from cl_lint.cli import main

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--generated", type=int, default=300, help="how many files the differential test makes")
    parser.addoption("--first-seed", type=int, default=0, help="the seed of its first file")


@pytest.fixture(autouse=True)
def _plain_environment(monkeypatch, tmp_path):
    """Each test runs in a folder of its own, as on a developer's machine."""
    for name in list(os.environ):
        if name.startswith(("GITHUB_", "GIT_")) or name == "NO_COLOR":
            monkeypatch.delenv(name)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def cli(capfd):
    """Run the command line in this process."""

    def run(*args):
        status = main([str(arg) for arg in args])
        return subprocess.CompletedProcess(args, status, *capfd.readouterr())

    return run


@pytest.fixture
def program():
    """Run the command line as a process of its own, with bytes in and out."""

    def run(*args, **options):
        return subprocess.run([sys.executable, "-m", "cl_lint", *args], capture_output=True, **options)

    return run
