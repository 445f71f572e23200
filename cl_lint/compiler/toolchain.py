"""A session's compiler. This module is light, since every run imports it."""

from dataclasses import dataclass, field


@dataclass
class Toolchain:
    """The compiler's path, if there is one, its name in commands, and how many may run at once."""

    path: str = ""
    name: str = ""
    identity: str = ""  # what tells it from any other, if its answers are to be kept
    jobs: int = 1
    # The macros that it has after some text, under some flags.
    macros: dict[tuple[str, tuple[str, ...]], dict[str, str]] = field(default_factory=dict)
