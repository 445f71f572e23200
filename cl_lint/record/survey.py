"""One pass over the repository: which files may be in the sources, and which seem to make the builds.

It goes by words alone, so it is quick, and the host may be in any language.
"""

import os
import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress

from cl_lint import limits
from cl_lint.builds.recorded import Checkout
from cl_lint.errors import ClLintError
from cl_lint.settings.records import SUFFIX
from cl_lint.source.language import KERNEL_SUFFIXES, SOURCE_SUFFIXES
from cl_lint.source.literals import LITERAL_SUFFIXES
from cl_lint.source.paths import relative_to
from cl_lint.source.tokens import words_in

_COMMENT = re.compile(rb"//.*|/\*(?s:.*?)(?:\*/|\Z)")
_TEMPLATE = re.compile(r"\.(cl|clh|opencl)\.\w+$|\.(mako|j2|jinja2?|tmpl|tpl|template)$")
_SIGNS_OF_A_HOST = (b"-D", b"Program", b"Kernel", b'"#', b'"typedef', b'cl"', b"cl'")
_NO_CODE = (SUFFIX, ".md", ".markdown", ".rst", ".html", ".xml", ".svg", ".csv", ".png", ".jpg")
_SAMPLE_BYTES = 2000
_MOST_HOSTS = 3


class Survey:
    """`parts` are the `kernels`, and then the other files that may be in sources with these words.

    A kernel in a host's string counts as a file, by its address.
    """

    def __init__(self, checkout: Checkout, words: set[bytes]) -> None:
        self._hosts: dict[str, set[bytes]] = {}
        kernels: list[str] = []
        literals: list[str] = []
        others: list[str] = []
        for path in sorted(checkout.files.tree(checkout.root).files, key=lambda it: (os.path.islink(it), it)):
            name = relative_to(path, checkout.root) or ""
            if name.endswith(KERNEL_SUFFIXES):
                kernels.append(name)
            elif _TEMPLATE.search(name):
                others.append(name)
            elif data := _code_of(path, checkout):
                has_kernel = b"kernel" in data or b"_id(" in data
                held = checkout.files.literals(path) if has_kernel else {}
                literals += (relative_to(address, checkout.root) or "" for address in held)
                is_c = name.endswith(SOURCE_SUFFIXES) or (has_kernel and not name.endswith(LITERAL_SUFFIXES))
                # A sample of its end rules out most files at little cost.
                if is_c and _is_mostly_in(data[-_SAMPLE_BYTES:], words) and _is_mostly_in(data, words):
                    others.append(name)
                if any(sign in data for sign in _SIGNS_OF_A_HOST):
                    self._hosts[name] = words_in(data)
        self.kernels = kernels + literals
        self.parts = self.kernels + others

    def hosts(self, names: Iterable[str], excepted: list[str]) -> list[str]:
        """The few files that have the most of these names, where a rare name counts for more."""
        words = {word.encode("utf-8", "replace") for name in names for word in (name, f"D{name}")}
        shared = {name: own & words for name, own in self._hosts.items() if name not in excepted}
        holders = Counter(word for own in shared.values() for word in own)
        scores = {name: sum(1 / holders[word] for word in sorted(own)) for name, own in shared.items() if own}
        best = sorted(scores, key=lambda name: -scores[name])[:_MOST_HOSTS]
        return sorted(name for name in best if scores[name] * _MOST_HOSTS >= scores[best[0]])


def _is_mostly_in(data: bytes, words: set[bytes]) -> bool:
    own = words_in(_COMMENT.sub(b" ", data))
    return len(own & words) > len(own - words)


def _code_of(path: str, checkout: Checkout) -> bytes:
    """A file's content, unless it is plainly not code."""
    with suppress(ClLintError, OSError):
        if not path.endswith(_NO_CODE) and os.path.getsize(path) <= limits.HOST_FILE_BYTES:
            data = checkout.files.read(path)
            return b"" if b"\0" in data else data
    return b""
