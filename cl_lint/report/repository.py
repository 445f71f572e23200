"""Paths as GitHub wants them: from the root of the repository."""

import os

from cl_lint.source.paths import relative_to, repository_root


def repository_path(shown: str) -> str:
    """Absolute only if the file lies in no repository, workspace or working directory."""
    path = os.path.realpath(shown)
    workspace = os.environ.get("GITHUB_WORKSPACE")
    # The working directory's repository comes first, so that a submodule's files keep their prefix.
    roots = [repository_root(os.path.realpath(os.getcwd())), repository_root(os.path.dirname(path))]
    if workspace:
        workspace = os.path.realpath(workspace)
        inside = [
            root for root in roots if root and relative_to(os.path.join(root, ""), workspace) is not None
        ]
        roots = [*inside, workspace, *roots]
    for root in (*roots, os.path.realpath(os.getcwd())):
        if root and (relative := relative_to(path, root)):
            return relative
    return path.replace(os.sep, "/")
