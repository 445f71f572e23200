import gc
import os
import subprocess
import sys
import tempfile

import pytest
from hypothesis import settings

from cl_lint.cli import main

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--generated", type=int, default=30, help="how many files the differential test makes")
    parser.addoption("--first-seed", type=int, default=0, help="the seed of its first file")
    parser.addoption(
        "--long", action="store_true", help="also run the tests that are marked long, as CI does"
    )


def pytest_configure(config):
    """Without bytecode, each process that a test starts would compile the package anew."""
    if os.environ.pop("PYTHONDONTWRITEBYTECODE", None):
        folder = tempfile.TemporaryDirectory(prefix="cl-lint-bytecode-")
        config.add_cleanup(folder.cleanup)
        os.environ["PYTHONPYCACHEPREFIX"] = folder.name


def pytest_collection_finish():
    """The workspace collects garbage often, and need not look through pytest's own objects each time."""
    gc.freeze()


def pytest_runtest_setup(item):
    if item.get_closest_marker("long") and not item.config.getoption("--long"):
        pytest.skip("needs --long")


@pytest.fixture(autouse=True)
def _plain_environment(monkeypatch, tmp_path, tmp_path_factory):
    """Each test runs in a folder of its own, as on a developer's machine, with an empty cache."""
    for name in list(os.environ):
        if name.startswith(("GITHUB_", "GIT_", "PRE_COMMIT")) or name in (
            "NO_COLOR",
            "CI",
            "CI_DEFAULT_BRANCH",
        ):
            monkeypatch.delenv(name)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.getbasetemp() / "caches" / tmp_path.name))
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
