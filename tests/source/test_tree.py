"""Which files a folder holds, with git and without."""

import os
import random
import shutil
from pathlib import Path

import pytest
from support import git, needs, needs_posix, write

from cl_lint import lint_paths

pytestmark = needs("git")

FOLDERS = ["", "d/", "d/e/", "d/e/d/", "gen/", "a b/"]
NAMES = ["a.cl", "keep.cl", "b1.cl", "#x.cl"]
GLOBS = (
    "*|*.cl|*/|d|d/|/d|d/*|d/**|d/**/|**/e|**/d/|d/**/a.cl|d/keep.cl|keep.cl|/a.cl|e/*.cl|gen/|b?.cl|[ab]*|[!a]*.cl"
    r"|**|**/|a b/|a\ b|\#x.cl|#x.cl|a.cl  |*/a.cl|/*|[a-Z]*.tmp|[|a.cl\|/"
).split("|")


def files(*paths):
    return lint_paths(paths or ".").files


@pytest.fixture
def no_git(monkeypatch):
    return lambda: monkeypatch.setenv("PATH", "")


def random_repository(seed):
    chance = random.Random(seed)
    git("init")
    write({folder + name: "" for folder in FOLDERS for name in NAMES})
    for path in chance.sample([".git/info/exclude", *(f"{folder}.gitignore" for folder in FOLDERS[:3])], 2):
        globs = chance.choices(GLOBS, k=chance.randint(1, 5))
        write({path: "".join(f"{'!' * (chance.random() < 0.4)}{glob}\n" for glob in globs)})
    return chance


def listed_by_git(folder="."):
    names = git("ls-files", "-z", "--cached", "--others", "--exclude-standard", folder).stdout.split("\0")
    return sorted(name for name in names if name.endswith(".cl"))


@pytest.mark.parametrize("seed", range(30))
def test_the_files_are_those_that_git_lists(seed):
    chance = random_repository(seed)
    git("add", "--force", chance.choice(FOLDERS) + chance.choice(NAMES))
    assert files() == listed_by_git()
    if below := listed_by_git("d"):
        assert files("d") == below


@pytest.mark.parametrize("seed", range(80))
def test_without_git_the_walk_finds_the_same(seed, no_git):
    random_repository(seed)
    everything, below = listed_by_git(), listed_by_git("d/e")
    no_git()
    assert files() == everything
    if below:
        assert files("d/e") == below


def test_a_folder_outside_any_repository_follows_its_gitignore():
    write(
        {
            ".gitignore": "*\n!*/\n!*.cl\ngen/\n",
            "k/a.cl": "",
            "gen/b.cl": "",
            "clone/c.cl": "",
            "clone/d.cl": "",
        }
    )
    git("init", cwd="clone")
    write({"clone/.git/info/exclude": "d.cl\n"})
    assert files() == ["clone/c.cl", "k/a.cl"]


@pytest.mark.parametrize("has_git", [True, False])
def test_what_is_ignored_is_checked_when_named(has_git, no_git):
    git("init")
    write({".gitignore": "build/\n*.gen.cl\n", "build/sub/a.cl": "", "k/a.cl": "", "k/b.gen.cl": ""})
    if not has_git:
        no_git()
    assert files() == ["k/a.cl"]
    assert (
        files("k/b.gen.cl", "build") == files("k/b.gen.cl", "build/sub") == ["build/sub/a.cl", "k/b.gen.cl"]
    )


def test_it_says_when_git_could_not_be_asked(no_git):
    git("init")
    write({".gitignore": "b.cl\n", "k/a.cl": "", "k/b.cl": ""})
    no_git()
    assert lint_paths("k").notes == ["k: all that .gitignore matches is passed over (git is not installed)"]


@pytest.mark.parametrize("has_git", [True, False])
def test_submodules_are_entered_only_when_named(has_git, no_git):
    write({"a.cl": "", "tools/lint/examples/b.cl": ""})
    for args in (["init"], ["add", "."], ["commit", "-m", "tool"]):
        git(*args, cwd="tools/lint")
    git("init")
    git("add", ".")
    if not has_git:
        no_git()
    assert (files(), files("tools/lint")) == (["a.cl"], ["tools/lint/examples/b.cl"])
    assert "outside `exclude`, .gitignore and submodules" in lint_paths("tools").failures[0].reason


def test_a_deleted_file_is_no_failure():
    write({"a.cl": "", "gone.cl": ""})
    git("init")
    git("add", ".")
    Path("gone.cl").unlink()
    assert (files(), lint_paths(".").failures) == (["a.cl"], [])


@needs_posix
def test_nothing_from_the_configuration_runs(tmp_path):
    write({"a.cl": "", "monitor": f"#!/bin/sh\ntouch '{tmp_path}/ran'\n"})
    os.chmod("monitor", 0o755)
    git("init")
    git("add", ".")
    git("config", "core.fsmonitor", str(tmp_path / "monitor"))
    assert (files(), Path("ran").exists()) == (["a.cl"], False)
    git("ls-files", "--others")
    assert Path("ran").exists(), "git itself would have run it"


def test_the_configuration_cannot_move_the_work_tree(tmp_path):
    write({"repo/a.cl": "", "elsewhere/b.cl": ""})
    git("init", cwd="repo")
    git("config", "core.worktree", str(tmp_path / "elsewhere"), cwd="repo")
    assert files("repo") == ["repo/a.cl"]


def test_a_hooks_variables_do_not_mislead(monkeypatch):
    write({"other/x": "", "repo/.gitignore": "*.cl\n", "repo/k/a.cl": "", "repo/k/b.cl": ""})
    git("init", cwd="other")
    git("init", cwd="repo")
    git("add", "--force", "k/a.cl", cwd="repo")
    monkeypatch.setenv("GIT_DIR", os.path.abspath("other/.git"))
    monkeypatch.setenv("GIT_INDEX_FILE", ".git/no-such-index")
    assert files("repo/k") == ["repo/k/a.cl"]


@needs_posix
def test_a_link_to_a_folder_and_odd_names():
    git("init")
    write({"k[1]/é\n.cl": "", "k1/b.cl": ""})
    os.symlink("k[1]", "link")
    assert (files("k[1]"), files("link")) == (["k[1]/é\n.cl"], ["link/é\n.cl"])


def test_a_damaged_repository_is_walked():
    git("init")
    shutil.rmtree(".git/objects")
    write({"a.cl": ""})
    assert files() == ["a.cl"]
