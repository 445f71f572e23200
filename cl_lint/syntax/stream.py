"""Code after expansion: a list of tokens in which a `Fork` stands where builds differ."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from cl_lint.solve import logic
from cl_lint.solve.terms import Cond
from cl_lint.source.brackets import NESTING
from cl_lint.source.definition import Definition
from cl_lint.source.tokens import QUOTE

# Coarser than C's tokens, and faster: `1.5e-3f` is five. Only names and brackets need to be right.
TOKEN = re.compile(rf"(?=\S)(?:(?:u8|[LuU])?(?:{QUOTE})|[\w$]+|->|::|\#\#|\*=|\.\.\.|.)")


class Painted(str):
    """A macro's name that stays as it is: the macro is not defined here, or is met inside itself."""


class Guessed(str):
    """A name that was pasted from one of the host's macros, so its real spelling is not known."""


class Numbered(Guessed):
    """A name that was pasted from a `stem` and the value of an `option`, as in `CAT(REPEAT, TAPS)`."""

    stem: str
    option: str

    @classmethod
    def of(cls, stem: str, option: str) -> Numbered:
        name = cls(stem + option)
        name.stem, name.option = str(stem), str(option)
        return name


UNFOLLOWED = Guessed("$unfollowed")  # stands for code that could not be expanded
END = Guessed("$end")  # stands for whatever follows a directive


class Miscall(NamedTuple):
    """A use of a function-like macro with the wrong number of arguments."""

    macro: Definition
    given: int


class Fork:
    """Alternative streams, each with its condition. One with a single arm is there to be shared."""

    def __init__(self, arms: list[tuple[Cond, list[Item]]]) -> None:
        self.arms = arms
        self.head: str = next((head(arm[0]) for _, arm in arms if arm), END)
        self.ends_in_name: bool = any(ends_in_name(arm[-1]) for _, arm in arms if arm)
        self.effects: dict[object, object] = {}  # kept here by `subparsers`

    @cached_property
    def has_brace(self) -> bool:
        return any(
            item.has_brace if isinstance(item, Fork) else item == "{" for _, arm in self.arms for item in arm
        )

    @cached_property
    def has_comma(self) -> bool:
        """Whether some arm is more than one argument."""
        return any(
            len(parts := split_at_commas(arm)) > 1 or any(map(has_comma, parts[0])) for _, arm in self.arms
        )


Item = str | Fork | Miscall


def fork(arms: Iterable[tuple[Cond, list[Item]]]) -> list[Item]:
    """The arms as a stream, with equal ones joined."""
    joined: dict[tuple[Item, ...], Cond] = {}
    for cond, arm in arms:
        key = tuple(arm)
        joined[key] = logic.either(joined[key], cond) if key in joined else cond
    if len(joined) == 1:
        return list(next(iter(joined)))
    return [Fork([(cond, list(arm)) for arm, cond in joined.items()])]


def head(item: Item) -> str:
    """The token that it starts with, in some build."""
    return item if isinstance(item, str) else item.head if isinstance(item, Fork) else UNFOLLOWED


@lru_cache(maxsize=4096)
def is_name(token: str) -> bool:
    first = token[0]
    return (first.isalpha() or first in "_$") and token[-1] not in "\"'"


def looks_like_macro(name: str) -> bool:
    return name.isupper() or isinstance(name, Guessed | Painted)


def ends_in_name(item: Item) -> bool:
    return item.ends_in_name if isinstance(item, Fork) else is_name(head(item))


def has_comma(item: Item) -> bool:
    return isinstance(item, Fork) and item.has_comma


def group_end(items: Sequence[Item], start: int) -> int | None:
    """The index after the `)` that closes the `(` at `start`, if there are both."""
    if start >= len(items) or items[start] != "(":
        return None
    depth = 0
    try:
        while True:
            close = items.index(")", start)
            depth += items[start:close].count("(") - 1
            start = close + 1
            if depth == 0:
                return start
    except ValueError:
        return None


def split_at_commas(items: Sequence[Item]) -> list[list[Item]]:
    """The stretches between the commas that stand outside parentheses."""
    parts: list[list[Item]] = [[]]
    depth = 0
    for item in items:
        if item == "," and depth == 0:
            parts.append([])
        else:
            depth += NESTING.get(item, 0) if isinstance(item, str) else 0
            parts[-1].append(item)
    return parts
