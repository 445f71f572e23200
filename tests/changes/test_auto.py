"""The base that `--since auto` finds for a push or a pull request."""

import json
from pathlib import Path

import pytest
from support import BUG, commit, git, needs

from cl_lint import ClLintError, lint_paths

pytestmark = needs("git")
ZEROS = "0" * 40
LOST = "1" * 40


def rev(name="HEAD"):
    return git("rev-parse", name).stdout.strip()


def new(since="auto"):
    return [found.path for found in lint_paths(".", since=since)]


@pytest.fixture(autouse=True)
def _history():
    """`stable`, the default branch, has moved on since `topic` left it. Each commit adds one finding."""
    commit({"root.cl": BUG})
    git("branch", "-m", "stable")
    git("branch", "topic")
    commit({"stable.cl": BUG})
    git("update-ref", "refs/remotes/origin/stable", "HEAD")
    git("checkout", "topic")
    commit({"first.cl": BUG})
    commit({"second.cl": BUG})


@pytest.fixture
def event(monkeypatch):
    def happen(**fields):
        Path(".git/event").write_text(json.dumps({"repository": {"default_branch": "stable"}, **fields}))
        monkeypatch.setenv("GITHUB_EVENT_PATH", str(Path(".git/event").resolve()))

    return happen


def test_a_push_is_judged_from_the_tip_that_it_replaces(event):
    event(before=rev("HEAD~1"), ref="refs/heads/topic")
    assert new() == ["second.cl"]


@pytest.mark.parametrize("before", [ZEROS, LOST])
def test_a_first_or_forced_push_is_judged_from_the_default_branch(event, before):
    event(before=before, ref="refs/heads/topic")
    assert new() == new(before) == ["first.cl", "second.cl"]


def test_a_new_tag_or_branch_with_no_commit_of_its_own_brings_nothing(event):
    git("checkout", "--detach", "stable")
    event(before=ZEROS, ref="refs/tags/v1")
    assert new() == []
    event(before=ZEROS, ref="refs/heads/stable")
    assert new() == ["root.cl", "stable.cl"]


def test_merging_the_default_branch_or_rebasing_on_it_brings_none_of_its_findings(event):
    event(before=rev(), ref="refs/heads/topic")
    git("merge", "--no-edit", "stable")
    commit({"third.cl": BUG})
    assert new() == ["third.cl"]
    git("rebase", "stable")
    assert new() == ["first.cl", "second.cl", "third.cl"]


def test_a_forced_push_of_the_default_branch_is_judged_from_its_oldest_commit(event):
    commits = [{"id": rev("HEAD~1")}, {"id": rev()}]
    event(before=LOST, ref="refs/heads/stable", commits=commits)
    report = lint_paths(".", since="auto")
    assert ([found.path for found in report], "forced" in report.notes[0]) == (
        ["first.cl", "second.cl"],
        True,
    )


def test_a_pull_request_whose_base_has_moved(event):
    base = rev("stable~1")
    event(pull_request={"base": {"sha": base, "ref": "stable"}, "head": {"sha": rev()}})
    assert new() == ["first.cl", "second.cl"]
    git("checkout", "--detach", "stable")
    git("merge", "--no-edit", "topic")
    git("update-ref", "-d", "refs/remotes/origin/stable")
    assert new() == new(base) == ["first.cl", "second.cl"]


def test_a_merge_queue(event):
    event(merge_group={"base_sha": rev("HEAD~1")})
    assert new() == ["second.cl"]


def test_elsewhere_it_is_the_default_branch():
    with pytest.raises(ClLintError, match="no default branch"):
        new()
    git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/stable")
    assert new() == new(ZEROS) == ["first.cl", "second.cl"]


def test_a_shallow_clone_gets_its_remedy(event):
    event(before=LOST, ref="refs/heads/topic")
    Path(".git/shallow").write_text(rev() + "\n")
    with pytest.raises(ClLintError, match="fetch-depth"):
        new()


def test_an_error_about_a_revision_names_its_cause():
    git("branch", "-D", "stable")
    causes = {"stable": "did you mean origin/stable", "HEAD~9": "no such ancestor", "a..b": "not a range"}
    for ref, cause in (causes | {"root.cl": "that is a path"}).items():
        with pytest.raises(ClLintError, match=cause):
            new(ref)
    git("checkout", "--orphan", "fresh")
    with pytest.raises(ClLintError, match="no commit yet"):
        new("topic")
