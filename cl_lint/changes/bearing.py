"""What a change to headers bears on, so that one includer can speak for all that it cannot tell apart.

Each header is cut into statements and directives, and its two revisions are compared. The changed ones
*offer* the names that they declare, and *need* those in them and their guards. Both spread through the other
declarations and macros of the headers. A statement in a function's body offers nothing, and needs
all that the function does.

    #define STEP 2                      a change here offers STEP, and so TWO_STEPS
    #define TWO_STEPS (2 * STEP)
    int next(int i) { return i + N; }   a change to `i + N` needs N

Two programs are alike if the same files of theirs use what is offered, and they get what is needed from the
same places. So a kernel that uses an offered name itself is like no other.
"""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache
from typing import NamedTuple

from cl_lint.changes.revision import Change
from cl_lint.errors import ClLintError
from cl_lint.groups import grouped
from cl_lint.program.hunks import hunks
from cl_lint.source import tokens
from cl_lint.source.directives import MIDDLES, OPENERS
from cl_lint.source.file import Source

_UP_TO_A_MARK = re.compile(r"[^{};]*[{};]|[^{};]+")
_FUNCTION_HEAD = re.compile(r"[\w\s*]*\w[\s*]+(\w+)\s*\([^;]*\)\s*[{;]")
_NO_TYPE = re.compile(r"\b[A-Za-z_]\w*\b(?![\s*]*(?!__attribute)[A-Za-z_])")
_SHORTEST_STEM = 3  # of a name that `##` may complete


class _Item(NamedTuple):
    """A statement or a directive, with the guards around it and the names that it declares for others.

    `function` is the head of the function that it is a part of, if there is one. A struct's member is
    reached only through its type, so it `gives` no name.
    """

    guards: str
    text: str
    declares: frozenset[str]
    function: str = ""
    is_member: bool = False

    @property
    def gives(self) -> frozenset[str]:
        return frozenset() if self.is_member else self.declares

    @property
    def names(self) -> set[str]:
        return set(tokens.IDENTIFIER.findall(f"{self.guards} {self.text} {self.function}"))


class Bearing:
    """The names that a change to some `headers` offers and needs. Raises ClLintError if that is not known."""

    def __init__(self, change: Change, headers: Collection[str]) -> None:
        self._change = change
        self._words = cache(lambda path: tokens.words_in(change.after.utf8(path)))
        items = {path: list(_items(change.after.utf8(path))) for path in headers}
        changed: list[_Item] = []
        for path in filter(change.has, headers):
            old, new = list(_items(change.before.utf8(path))), items[path]
            for kind, old_start, old_end, start, end in hunks(old, new):
                if kind != "equal":
                    changed += old[old_start:old_end] + new[start:end]
        # Code outside functions may be included inside one, and then it sees the locals there.
        self._sees_locals = any(not item.function and not item.text.startswith("#") for item in changed)
        declarations = [item for each in items.values() for item in each if item.declares]
        users = grouped((name, item.declares) for item in declarations for name in item.names)
        offered = _spread(
            (name for item in changed for name in item.declares),
            lambda name: (it for stem in _stems(name) for names in users.get(stem, ()) for it in names),
        )
        self._offered = {stem.encode() for name in offered for stem in _stems(name)}
        every = [item for each in items.values() for item in each]
        changed += [item for item in every if not offered.isdisjoint(item.names)] if offered else []
        if any(
            item.text.startswith("#") and not (item.declares or "unroll" in item.text) for item in changed
        ):
            raise ClLintError("an include or a pragma may bear on anything")
        givers = grouped((name, item) for item in declarations for name in item.gives)
        functions = {item.function for item in changed} - {""}
        around = [item for item in every if item.function in functions]
        self.needed = _spread(
            (name for item in changed + around for name in item.names),
            lambda name: (it for item in givers.get(name, ()) for it in item.names),
        )
        self._givers = {path for path in headers if any(item.gives & self.needed for item in items[path])}

    def likeness(self, root: str, headers: Collection[str]) -> object:
        """What the programs have in common that the change cannot tell apart."""
        text = self._change.after.utf8(root)
        before_includes = _items(text[: max(0, text.rfind(b"include"))], is_paired=not self._sees_locals)
        return (
            frozenset(path for path in (root, *headers) if not self._offered.isdisjoint(self._words(path))),
            frozenset(path for path in headers if path in self._givers or self._change.has(path)),
            tuple(item for item in before_includes if item.gives & self.needed),
        )


def _stems(name: str) -> list[str]:
    return [name, *(name[:end] for end in range(_SHORTEST_STEM, len(name)))]


def _spread(names: Iterable[str], neighbours: Callable[[str], Iterable[str]]) -> set[str]:
    found = set(names)
    for name in (pending := list(found)):
        fresh = set(neighbours(name)) - found
        found |= fresh
        pending += fresh
    return found


def _items(data: bytes, is_paired: bool | None = None) -> Iterator[_Item]:
    """The statements and directives of a file. Unless its braces pair, none is in a body or a struct."""
    source = Source("", data.decode(errors="replace"))
    if is_paired is None:
        is_paired = source.code.count("{") == source.code.count("}")
    guards: list[str] = []
    depth = start = 0
    function = last = ""
    for directive in (*source.directives, None):
        around = " ".join(guards)
        for found in _UP_TO_A_MARK.findall(
            source.code, start, directive.start if directive else len(source.code)
        ):
            if not (text := " ".join(found.split())):
                continue
            declares = frozenset() if function else _declared(text)
            if text.endswith("{"):
                if is_paired and not depth and (last + text).rstrip(" {").endswith(")"):
                    function = last + text
                depth += 1
            yield _Item(around, text, declares, function, is_paired and depth > 0 and text.endswith(";"))
            if text.endswith("}"):
                depth -= 1
                function = function if depth else ""
            last = "" if text.endswith((";", "{", "}")) else last + text  # a directive may cut a head
        if directive is None:
            break
        start, text = directive.end, f"#{directive.name} {directive.text}"
        if directive.name in OPENERS:
            guards.append(text)
        elif directive.name in MIDDLES and guards:
            guards[-1] += text
        elif directive.name == "endif" and guards:
            guards.pop()
        else:
            is_macro = directive.name in ("define", "undef")
            yield _Item(around, text, frozenset(tokens.names(directive.text)[:1] if is_macro else ()))


def _declared(text: str) -> frozenset[str]:
    """A function's name, or else each name that is not in the place of a type."""
    head = _FUNCTION_HEAD.fullmatch(text)
    return frozenset([head[1]] if head else _NO_TYPE.findall(text))
