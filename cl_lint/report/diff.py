"""A unified diff of a rewrite, in the file's own bytes so that `git apply` takes it."""

import difflib
import os
import re

from cl_lint.finding import Rewrite
from cl_lint.report.repository import repository_path
from cl_lint.source.decode import decode


def render(rewrite: Rewrite) -> bytes:
    before, after = rewrite.before, rewrite.after
    if not decode(before).encoding.startswith("utf-8"):
        before, after = (decode(data).text.encode() for data in (before, after))  # for reading only
    old, new = (re.findall(rb"[^\n]*\n|[^\n]+", data) for data in (before, after))
    name = os.fsencode(
        (repository_path(rewrite.path) if os.path.isabs(rewrite.path) else rewrite.path).lstrip("/")
    )
    lines = difflib.diff_bytes(difflib.unified_diff, old, new, b"a/" + name, b"b/" + name)
    return b"".join(
        line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n" for line in lines
    )
