"""How paths are shown and compared."""

import os

from cl_lint.source.literal_text import split_address


def display(path: str, address: bool = False) -> str:
    """Relative to the working directory if it is under it, and with `/` on every system.

    A kernel in a string is shown as its host file, unless its `address` is wanted.
    """
    absolute = os.path.abspath(path if address else split_address(path)[0])
    return (relative_to(absolute, os.getcwd()) or absolute).replace(os.sep, "/")


def identity(path: str) -> str:
    """A key that is the same for every name of one file."""
    return os.path.normcase(os.path.realpath(path))


def relative_to(path: str, folder: str) -> str | None:
    """An absolute `path` as seen from `folder`, with `/`, or None if it lies outside."""
    prefix = os.path.join(folder, "")
    if not os.path.normcase(path).startswith(os.path.normcase(prefix)):
        return None
    return path[len(prefix) :].replace(os.sep, "/")


def parents(folder: str) -> list[str]:
    """An absolute folder and those above it, nearest first."""
    found = [folder]
    while (parent := os.path.dirname(found[-1])) != found[-1]:
        found.append(parent)
    return found


def repository_root(folder: str) -> str | None:
    return next((parent for parent in parents(folder) if os.path.exists(os.path.join(parent, ".git"))), None)
