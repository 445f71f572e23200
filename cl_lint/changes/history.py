"""Which commits a change is compared with.

A finding is new only if none of the bases has it. A merge has a base for each parent. A push has the tip that
it replaces, and also the place where it leaves the default branch, so that merging that branch or rebasing
on it brings no findings. A base that another descends from is dropped:

    A---B---C  main         A push from D to E has the bases D and C.
     \\       \\              A push from E to F has only E.
      D-------E---F
"""

import json
import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from cl_lint.errors import ClLintError
from cl_lint.source.git import Git

# What a change ends in, if that is no commit.
WORKING_TREE = "the working tree"
INDEX = "the index"

_NO_COMMIT = "0" * 40  # what hooks and GitHub give as the commit before a first push
_FETCH_ALL = "run `git fetch --unshallow`, or give actions/checkout `fetch-depth: 0`"
_ANCESTOR = re.compile(r"(.+?)(?:[~^]\d*)+")


class Range(NamedTuple):
    """A change's `bases`, of which a first commit has none, and its `tip`."""

    bases: list[str]
    tip: str = WORKING_TREE
    note: str = ""  # on a choice that users may not expect
    gap: str = ""  # why the change cannot be seen


class History:
    """The commits of a repository. Raises ClLintError, with the cause, for a base that it cannot find."""

    def __init__(self, git: Git) -> None:
        self._git = git
        self._event = _github_event()

    def since(self, ref: str) -> Range:
        """The range of `--since`. A workflow that names its event's base means what `auto` does."""
        if ref == "auto" or (
            ref and ref in (self._said("before"), self._said("pull_request", "base", "sha"))
        ):
            return self._automatic()
        if ref.startswith(_NO_COMMIT):
            return self._push(ref)
        if ref == "HEAD":
            return Range(self._heads())
        if ref in ("HEAD^", "HEAD~", "HEAD~1"):
            return Range(self._first_parent("HEAD"))
        return Range([self._fork(ref, self._heads())])

    def for_hook(self, ref: str) -> Range:
        """The range that pre-commit means: what is pushed, what `--from-ref` says, or else what is staged."""
        start = os.environ.get("PRE_COMMIT_FROM_REF", "")
        pushed = os.environ.get("PRE_COMMIT_LOCAL_BRANCH")
        if not (start or pushed):
            return self._staged() if ref == "HEAD" else self.since(ref)._replace(tip=INDEX)
        tip = self._known(os.environ.get("PRE_COMMIT_TO_REF") or pushed or "HEAD")
        if ref not in ("HEAD", "auto"):
            return Range([self._fork(ref, [tip])], tip)
        if not pushed:
            return Range([self._fork(start, [tip])], tip)
        remotes = os.environ.get("PRE_COMMIT_REMOTE_NAME"), "origin"
        default = self._default_branch(*(f"refs/remotes/{name}/" for name in remotes))
        if bases := self._forks([start, default], tip):
            return Range(bases, tip)
        return Range(
            self._first_parent(tip), tip, "the remote has none of this history, so its last commit is judged"
        )

    def _staged(self) -> Range:
        heads = self._heads()
        in_ci = os.environ.get("CI", "").lower() not in ("", "0", "false")
        if not in_ci or len(heads) != 1 or self._git.output("diff-index", "--cached", "HEAD", "--"):
            return Range(heads, INDEX)
        try:
            note = "nothing is staged, so HEAD is judged against its first parent"
            return Range(self._first_parent("HEAD"), INDEX, note)
        except ClLintError as error:  # CI checks out one commit by default, which must not fail every push
            return Range(heads, INDEX, gap=f"nothing was checked: nothing is staged, and {error}")

    def _automatic(self) -> Range:
        if base := self._said("pull_request", "base", "sha"):
            # GitHub checks out a merge with the base branch, which may have moved since the event.
            if self._git.commit("HEAD^2") == self._said("pull_request", "head", "sha") != "":
                return Range(self._first_parent("HEAD"))
            branch = "refs/remotes/origin/" + self._said("pull_request", "base", "ref")
            return Range(self._forks([base, branch], "HEAD") or [self._fork(base, self._heads())])
        if before := self._said("before") or self._said("merge_group", "base_sha"):
            return self._push(before)
        if not self._heads():
            return Range([])
        default = self._default_branch("refs/remotes/origin/", "refs/heads/")
        if not default:
            remedy = _FETCH_ALL if self._is_shallow() else "name the base in place of `auto`"
            raise ClLintError(f"this clone has no default branch, such as origin/HEAD or main; {remedy}")
        return Range([self._fork(default, self._heads())])

    def _push(self, before: str) -> Range:
        """The range of a push that has already moved its branch to HEAD."""
        default = self._default_branch("refs/remotes/origin/", "refs/heads/")
        is_on_default = self._is_on(default)
        if bases := self._forks([before] if is_on_default else [before, default], "HEAD"):
            return Range(bases)
        is_first = before.startswith(_NO_COMMIT)
        if self._is_shallow() and not (is_first and is_on_default):
            raise ClLintError(f"this shallow clone lacks the commit that the push started from; {_FETCH_ALL}")
        if is_first:
            return Range([])
        oldest = self._git.commit(self._said("commits", 0, "id")) or self._known("HEAD")
        note = f"a forced push has replaced {before[:12]}, so the change is taken to start with {oldest[:12]}"
        return Range(self._first_parent(oldest), note=note)

    def _default_branch(self, *prefixes: str) -> str:
        """The full name of the first of its refs that the clone has, or ""."""
        stated = self._said("repository", "default_branch") or os.environ.get("CI_DEFAULT_BRANCH")
        for prefix in prefixes:
            for name in [stated] if stated else ["HEAD", "main", "master", "trunk"]:
                if self._git.commit(prefix + name):
                    return self._git.output("rev-parse", "--symbolic-full-name", prefix + name).strip()
        return ""

    def _is_on(self, branch: str) -> bool:
        """Whether HEAD is on a branch. CI often detaches HEAD, and then says which ref was pushed."""
        own = self._said("ref") or self._git.output("symbolic-ref", "--quiet", "HEAD").strip()
        if own:
            return own == branch.replace("refs/remotes/origin/", "refs/heads/")
        return self._git.commit(branch) == self._git.commit("HEAD")

    def _heads(self) -> list[str]:
        """The parents of the next commit: HEAD, and whatever is being merged."""
        # git runs `pre-merge-commit` before it writes MERGE_HEAD, and names the commits in the environment.
        names = [
            "HEAD",
            *(name.removeprefix("GITHEAD_") for name in os.environ if name.startswith("GITHEAD_")),
        ]
        with suppress(OSError):
            file = self._git.output("rev-parse", "--git-path", "MERGE_HEAD").removesuffix("\n")
            names += Path(self._git.root, file).read_text("ascii", "replace").split()
        return list(filter(None, dict.fromkeys(map(self._git.commit, names))))

    def _first_parent(self, commit: str) -> list[str]:
        if parent := self._git.commit(f"{commit}^"):
            return [parent]
        if self._is_shallow():
            raise ClLintError(f"this shallow clone lacks the parent of {commit}; {_FETCH_ALL}")
        return []

    def _forks(self, refs: list[str], tip: str) -> list[str]:
        """The newest commits that `tip` shares with the refs. A ref that the clone lacks is passed over."""
        commits = filter(None, map(self._git.commit, refs))
        forks = [fork for commit in commits for fork in self._git.output("merge-base", commit, tip).split()]
        return self._git.output("merge-base", "--independent", *forks).split() if forks else []

    def _fork(self, ref: str, heads: list[str]) -> str:
        commit = self._known(ref)
        if not heads:
            raise ClLintError(f"this branch has no commit yet, so it cannot be compared with {ref}")
        if fork := self._git.output("merge-base", commit, *heads).strip():
            return fork
        if self._is_shallow():
            raise ClLintError(f"this shallow clone lacks the commit where {ref} and HEAD part; {_FETCH_ALL}")
        raise ClLintError(f"{ref} and HEAD have no commit in common; name the branch that this one came from")

    def _known(self, ref: str) -> str:
        if commit := self._git.commit(ref):
            return commit
        raise ClLintError(f"git knows no commit {ref}; {self._why_unknown(ref)}")

    def _why_unknown(self, ref: str) -> str:
        if ".." in ref:
            return "name only the commit that the change starts from, not a range"
        if self._git.commit(f"origin/{ref}"):
            return f"did you mean origin/{ref}?"
        if os.path.exists(ref):
            return "that is a path, and the revision comes before the paths"
        if not self._heads():
            return "this branch has no commit yet"
        if self._is_shallow():
            return f"check the name, and as this clone is shallow, {_FETCH_ALL}"
        if (ancestor := _ANCESTOR.fullmatch(ref)) and self._git.commit(ancestor[1]):
            return f"{ancestor[1]} has no such ancestor"
        return "check the name, or run `git fetch`"

    def _is_shallow(self) -> bool:
        return self._git.output("rev-parse", "--is-shallow-repository").strip() == "true"

    def _said(self, *keys: str | int) -> str:
        """A text in GitHub's event, or ""."""
        value = self._event
        try:
            for key in keys:
                value = value[key]
        except (LookupError, TypeError):
            return ""
        return value if isinstance(value, str) else ""


def _github_event() -> Any:
    path = os.environ.get("GITHUB_EVENT_PATH")
    try:
        return json.loads(Path(path).read_bytes()) if path else {}
    except (OSError, ValueError) as error:
        raise ClLintError(f"{path}: GitHub's event cannot be read: {error}") from None
