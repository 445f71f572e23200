"""The hook judges the commit, whatever the disk holds."""

import os
import shutil
import subprocess
import sys
import tracemalloc
from pathlib import Path

import pytest
import yaml
from support import BUG, CLEAN, ROOT, brief, commit, git, needs, needs_posix, write

from cl_lint import lint_paths
from cl_lint.run.includers import Scope

pytestmark = needs("git")
HEADER = "int twice(int v) { return 2 * v; }\n"
OTHER_HEADER = "int twice(int v, int w) { return w * v; }\n"
KERNEL = '#include "h.h"\nkernel void k(global int* p) { p[0] = twice(1); }\n'
HOOK = ("--since", "HEAD", "--hook", "cl-lint-changes")


def staged(**options):
    report = lint_paths(".", since="HEAD", scope=Scope(), **options)
    assert not report.failures
    return brief(report)


def edited():
    return brief(lint_paths(".", since="HEAD"))


def rev(name="HEAD"):
    return git("rev-parse", name).stdout.strip()


@pytest.mark.parametrize("jobs", [1, 2])
def test_what_is_staged_counts_and_not_what_is_saved(jobs):
    commit({"a.cl": CLEAN, "b.cl": CLEAN})
    write({"a.cl": BUG, "b.cl": CLEAN + "int b;\n"})
    git("add", ".")
    write({"a.cl": CLEAN, "b.cl": "\n" + BUG, "draft.cl": "\n\n" + BUG})
    git("add", "--intent-to-add", "draft.cl")
    assert staged(jobs=jobs) == ["always-true-guard:1"]


def test_a_header_that_the_commit_lacks():
    commit({"a.cl": KERNEL, "h.h": HEADER})
    git("rm", "--cached", "h.h")
    (found,) = lint_paths(".", since="HEAD", scope=Scope())
    assert (found.rule, found.message) == ("missing-include", "h.h is on disk, but not in the commit")
    write({".gitignore": "h.h\n"})
    assert staged() == []


def test_an_ignored_header_is_read_from_disk():
    commit({".gitignore": "h.h\n", "h.h": OTHER_HEADER})
    write({"a.cl": KERNEL})
    git("add", ".")
    assert staged() == ["argument-count:2"]


@needs("clang")
def test_clang_reads_the_index_too(cli):
    commit({"k/a.cl": KERNEL, "inc/h.h": HEADER, "cl-lint.toml": 'include-dirs = ["inc"]\n'})
    write({"k/a.cl": KERNEL.replace("(1)", "(2)")})
    git("add", ".")
    write({"k/h.h": "not added, and no C\n", "k/a.cl": "half an edit"})
    run = cli(*HOOK)
    assert (run.returncode, run.stdout.count("\n")) == (0, 1)
    assert "1 of 1 changed line compiled" in run.stdout


def test_the_index_that_git_hands_over_is_the_one_judged(monkeypatch):
    commit({"a.cl": CLEAN})
    shutil.copy(".git/index", ".git/other")
    write({"a.cl": BUG})
    git("add", ".")
    monkeypatch.setenv("GIT_INDEX_FILE", ".git/other")
    assert staged() == []


def test_the_baseline_is_that_of_the_commit(cli):
    commit(
        {"a.cl": CLEAN, "cl-lint.toml": 'baseline = "old.json"', "old.json": '{"version": 1, "findings": []}'}
    )
    write({"a.cl": BUG})
    git("add", ".")
    cli("--write-baseline", "old.json")
    assert (staged(), edited()) == (["always-true-guard:1"], [])


def test_a_commit_that_bears_on_no_kernel_prints_nothing(cli):
    commit({"a.cl": BUG})
    write({"notes.md": "text"})
    git("add", ".")
    run = cli(*HOOK)
    assert (run.returncode, run.stdout, run.stderr) == (0, "", "")


def test_edits_that_are_not_staged_are_not_passed_in_silence(cli):
    commit({"a.cl": CLEAN})
    write({"a.cl": BUG})
    assert "nothing is staged, so the edits to a.cl were not checked" in cli(*HOOK).stderr


def diverge(ours, theirs):
    commit({"a.cl": KERNEL, "h.h": HEADER})
    git("branch", "side")
    commit(ours)
    git("checkout", "side")
    commit(theirs)
    git("checkout", "-")
    git("merge", "--no-commit", "side")


def test_a_merge_keeps_the_old_findings_of_each_parent():
    diverge({"ours.cl": BUG}, {"theirs.cl": BUG, "a.cl": KERNEL + BUG})
    assert staged() == edited() == []
    write({"theirs.cl": BUG + "#if A || A\n#endif\n"})
    assert edited() == ["duplicate-operand:3"]


@pytest.mark.parametrize("step", [1, -1])
def test_a_clean_merge_can_break_what_neither_parent_does(step):
    diverge(*[{"h.h": OTHER_HEADER, "a.cl": KERNEL.replace("(1)", "(1, 2)")}, {"b.cl": KERNEL}][::step])
    assert staged() == ["argument-count:2"]


def test_a_merge_is_known_before_git_has_written_merge_head(monkeypatch):
    diverge({"ours.cl": CLEAN}, {"theirs.cl": BUG})
    os.remove(".git/MERGE_HEAD")
    assert staged() == ["always-true-guard:1"]
    monkeypatch.setenv(f"GITHEAD_{rev('side')}", "side")
    assert staged() == []


def test_a_push_is_judged_by_its_commit_and_not_by_the_checkout(monkeypatch):
    commit({"a.cl": KERNEL, "h.h": HEADER})
    git("checkout", "-b", "topic")
    commit({"new/b.cl": BUG, "h.h": OTHER_HEADER})
    git("checkout", "-")
    for name, value in {"FROM_REF": rev(), "TO_REF": rev("topic"), "LOCAL_BRANCH": "topic"}.items():
        monkeypatch.setenv(f"PRE_COMMIT_{name}", value)
    assert staged() == ["argument-count:2", "always-true-guard:1"]
    git("update-ref", "refs/remotes/origin/main", "topic")
    assert staged() == []


def test_the_first_push_to_an_empty_remote_leaves_old_findings_alone(monkeypatch):
    commit({"a.cl": BUG})
    commit({"b.cl": "\n" + BUG})
    monkeypatch.setenv("PRE_COMMIT_LOCAL_BRANCH", "HEAD")
    assert staged() == ["always-true-guard:2"]


def test_a_file_that_a_sparse_and_partial_clone_lacks_is_unchecked(monkeypatch, tmp_path):
    commit({"a.cl": BUG, "far/b.cl": CLEAN}, cwd="full")
    commit({"far/b.cl": BUG + CLEAN}, cwd="full")
    git("config", "uploadpack.allowFilter", "true", cwd="full")
    git("clone", "--sparse", "--filter=blob:none", (tmp_path / "full").as_uri(), "partial")
    monkeypatch.chdir("partial")
    report = lint_paths(".", since="HEAD~1")
    assert (report.findings, report.failures, [item.path for item in report.unchecked]) == (
        [],
        [],
        ["far/b.cl"],
    )


def test_in_ci_with_nothing_staged_head_is_judged(cli, monkeypatch, tmp_path):
    commit({"a.cl": BUG}, cwd="full")
    commit({"b.cl": BUG}, cwd="full")
    git("clone", "--depth=1", (tmp_path / "full").as_uri(), "shallow")
    monkeypatch.setenv("CI", "true")
    monkeypatch.chdir("full")
    report = lint_paths(".", since="HEAD", scope=Scope())
    assert [found.path for found in report] == ["b.cl"]
    assert report.notes == ["nothing is staged, so HEAD is judged against its first parent"]
    monkeypatch.chdir("../shallow")
    run = cli(*HOOK, "--fail-on-unchecked")
    assert (run.returncode, "fetch-depth" in run.stdout) == (1, True)


def test_a_sparse_checkout_is_read_whole():
    commit({"k/a.cl": KERNEL, "inc/h.h": HEADER, "far/b.cl": BUG})
    commit({"inc/h.h": OTHER_HEADER})
    git("sparse-checkout", "set", "k")
    assert (os.path.exists("inc"), edited(), staged()) == (False, [], [])
    assert brief(lint_paths(".", since="HEAD~1")) == ["argument-count:2"]


@needs_posix
@pytest.mark.parametrize("link, old, new", [("h.h", "one/h.h", "two/h.h"), ("inc", "one", "two")])
def test_a_link_that_is_moved_or_deleted(link, old, new):
    os.symlink(old, link)
    kernel = KERNEL.replace("h.h", "inc/h.h" if link == "inc" else link)
    commit({"a.cl": kernel, "one/h.h": HEADER, "two/h.h": OTHER_HEADER})
    os.remove(link)
    os.symlink(new, link)
    assert (edited(), staged()) == (["argument-count:2"], [])
    git("add", ".")
    git("rm", "-rf", "one", "two")
    assert staged() == ["missing-include:1"]


@needs_posix
def test_a_loop_of_links_ends():
    os.symlink("loop/h.h", "h.h")
    os.symlink("loop/loop", "loop")
    commit({"a.cl": KERNEL})
    write({"a.cl": KERNEL + BUG})
    assert edited() == ["always-true-guard:3"]


@needs_posix
def test_a_file_that_a_filter_encodes_gives_no_old_finding_and_no_silence():
    git("init")
    git("config", "filter.secret.clean", "tr a-zA-Z n-za-mN-ZA-M | tr -d 0-9")
    commit({"a.cl": BUG + KERNEL, "h.h": HEADER, ".gitattributes": "*.cl filter=secret\n*.h filter=secret\n"})
    write({"a.cl": BUG + KERNEL + "int more;\n"})
    git("add", ".")
    os.utime("h.h", (0, 0))
    report = lint_paths(".", since="HEAD", scope=Scope())
    assert (brief(report), ["filter" in item.reason for item in report.unchecked]) == ([], [True])


def test_a_submodule_is_judged_at_the_commit_that_is_staged():
    commit({"h.h": HEADER}, cwd="lib")
    commit({"a.cl": KERNEL.replace("h.h", "lib/h.h")})
    commit({"h.h": OTHER_HEADER}, cwd="lib")
    assert (edited(), staged()) == (["argument-count:2"], [])
    git("add", "lib")
    git("checkout", "HEAD~1", cwd="lib")
    assert (edited(), staged()) == ([], ["argument-count:2"])
    shutil.rmtree("lib")
    report = lint_paths(".", since="HEAD", scope=Scope())
    assert [item.path for item in report.unchecked] == ["lib"]


def test_the_last_kernel_may_go(cli):
    commit({"k/a.cl": BUG, "notes.md": ""})
    git("rm", "k/a.cl")
    assert [cli("--since", "HEAD", path).returncode for path in (".", "k", "slip")] == [0, 0, 2]


def test_data_that_is_touched_edited_or_deleted_is_not_read():
    size = 4 << 20
    commit({"a.cl": CLEAN, **{f"{name}.bin": bytes([number]) * size for number, name in enumerate("abc")}})
    write({"b.bin": b"b" * size, "new.cl": BUG})
    os.utime("a.bin", (0, 0))
    os.remove("c.bin")
    assert edited() == ["always-true-guard:1"]
    tracemalloc.start()
    edited()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < size


@pytest.mark.long
@needs_posix
@needs("clang")
def test_with_git_and_pre_commit_themselves(monkeypatch, tmp_path):
    pytest.importorskip("pre_commit")
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / ".git" / "pre-commit"))
    hook = yaml.safe_load(Path(ROOT, ".pre-commit-hooks.yaml").read_text())[0] | {"language": "system"}
    configuration = yaml.safe_dump({"repos": [{"repo": "local", "hooks": [hook]}]})
    commit({".pre-commit-config.yaml": configuration, "a.cl": KERNEL, "h.h": HEADER})
    git("init", "--bare", ".git/remote")
    git("remote", "add", "origin", ".git/remote")
    git("push", "origin", "HEAD")
    git("checkout", "-b", "side")
    commit({"b.cl": KERNEL})
    git("checkout", "-b", "old", "HEAD~1")
    commit({"old.cl": BUG})
    git("checkout", "-b", "work", "HEAD~1")
    stages = [f"-t{name}" for name in ("pre-commit", "pre-merge-commit", "pre-push", "post-checkout")]
    subprocess.run([sys.executable, "-m", "pre_commit", "install", *stages], check=True, capture_output=True)

    write({"h.h": OTHER_HEADER})
    assert "argument-count" in git("commit", "-am", "broken").stderr
    write({"a.cl": KERNEL.replace("(1)", "(1, 2)")})
    assert "argument-count" in git("commit", "h.h", "-m", "half").stderr
    assert "2 of 2 changed lines compiled" in git("commit", "-am", "whole").stderr
    assert git("merge", "--no-edit", "old").returncode == 0
    assert "argument-count" in git("merge", "--no-edit", "side").stderr
    git("merge", "--abort")
    assert "always-true-guard" in git("push", "origin", "old").stdout
    assert git("push", "origin", "side").returncode == 0
    assert "cl-lint" not in git("checkout", "old").stderr
