"""Reading a change from git."""

import os
from pathlib import Path

import pytest
from support import BUG, CLEAN, brief, commit, git, needs, needs_posix, write

from cl_lint import lint_paths

pytestmark = needs("git")


def new(*paths, since="HEAD"):
    return [f"{found.path}:{found.line}" for found in lint_paths(paths or ".", since=since)]


def test_it_compares_with_the_merge_base():
    commit({"a.cl": BUG, "b.cl": CLEAN})
    git("branch", "topic")
    commit({"a.cl": CLEAN})
    git("tag", "trunk")
    git("checkout", "topic")
    commit({"a.cl": "\n" + BUG, "b.cl": BUG})
    write({"untracked.cl": BUG})
    assert new(since="trunk") == ["b.cl:1", "untracked.cl:1"]


def test_nothing_is_written():
    commit({"a.cl": CLEAN, "b.cl": CLEAN})
    write({"a.cl": BUG, "b.cl": CLEAN})

    def state():
        return {
            path: (path.read_bytes(), path.stat().st_mtime_ns) for path in Path().rglob("*") if path.is_file()
        }

    before = state()
    assert (new(), state()) == (["a.cl:1"], before)


def test_a_first_commit_is_checked_whole():
    git("init")
    write({"a.cl": BUG})
    assert new() == ["a.cl:1"]
    commit({})
    assert (new(), new(since="HEAD^"), new(since="0" * 40)) == ([], ["a.cl:1"], ["a.cl:1"])


def test_what_cannot_be_compared_gets_its_remedy(cli, monkeypatch, tmp_path):
    def refusal(*args):
        run = cli("--since", *args)
        assert (run.returncode, run.stdout) == (2, "")
        return run.stderr

    write({"a.cl": CLEAN})
    assert "in no git repository" in refusal("HEAD")
    commit({"a.cl": CLEAN}, cwd="full")
    commit({"a.cl": BUG}, cwd="full")
    assert "git knows no commit nope" in refusal("nope", "full")
    assert "git knows no commit" in refusal("", "full")
    git("clone", "--depth=1", (tmp_path / "full").as_uri(), "shallow")
    assert "git fetch --unshallow" in refusal("HEAD~1", "shallow")
    git("config", "uploadpack.allowFilter", "true", cwd="full")
    git("clone", "--filter=blob:none", (tmp_path / "full").as_uri(), "partial")
    assert "partial clone lacks" in refusal("HEAD~1", "partial")
    monkeypatch.setenv("PATH", "")
    assert "git is not installed" in refusal("HEAD", "full")


def test_a_work_tree():
    commit({"a.cl": BUG}, cwd="main")
    git("worktree", "add", "../other", cwd="main")
    write({"other/a.cl": "#if A || A\n#endif\n" + BUG})
    assert brief(lint_paths("other", since="HEAD")) == ["duplicate-operand:1"]


def test_a_submodule_is_compared_as_it_was_pinned():
    commit({"h.h": "#define N 2\n"}, cwd="lib")
    commit({"a.cl": '#include "lib/h.h"\n#define N 2\n', ".gitmodules": ""})
    commit({"h.h": "#define N 3\n"}, cwd="lib")
    assert new() == ["a.cl:2"]


def test_a_crlf_checkout_is_no_change():
    commit({".gitattributes": "*.cl text eol=crlf\n", "a.cl": BUG, "b.cl": BUG})
    write({"a.cl": BUG.replace("\n", "\r\n"), "b.cl": (BUG + CLEAN + BUG).replace("\n", "\r\n")})
    report = lint_paths(".", since="HEAD")
    assert (report.files, brief(report)) == (["b.cl"], ["always-true-guard:5"])


@needs_posix
def test_odd_names_and_a_linked_folder():
    name = 'k/-é "*"\n:.cl'
    commit({name: BUG}, cwd="repo")
    write({f"repo/{name}": BUG + "int a;\n" + BUG})
    os.symlink("repo", "link")
    assert (new("repo"), new("link")) == ([f"repo/{name}:4"], [f"link/{name}:4"])


@needs_posix
@pytest.mark.parametrize("kind", ["clean", "process"])
def test_no_filter_runs(kind, tmp_path):
    commit({"a.cl": "int a;\n", ".gitattributes": "*.cl filter=mine\n"})
    git("config", "filter.mine.required", "true")
    git("config", f"filter.mine.{kind}", f"touch '{tmp_path}/ran'")
    # git compares the content of a file that is as new as the index.
    os.utime(".git/index", ns=(0, Path("a.cl").stat().st_mtime_ns))
    assert (new(), Path("ran").exists()) == ([], False)
    git("diff-index", "HEAD")
    assert Path("ran").exists(), "git itself would have run it"
