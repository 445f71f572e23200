"""A doubt that stands, in words."""

from typing import NamedTuple

from cl_lint.finding import Remedy
from cl_lint.judge import remedies

_NAMES_SHOWN = 20


class Doubt(NamedTuple):
    """Why an error is no finding, and what would settle it."""

    reason: str
    remedy: Remedy | None = None


def supply(names: list[str]) -> Doubt | None:
    """The doubt that some macros have other values in the real build, if there are any."""
    if not names:
        return None
    return Doubt(
        f"a stand-in or a missing macro may have caused that; supply {listed(names)}", remedies.SUPPLY
    )


def listed(names: list[str]) -> str:
    """Some names for a message, cut short if they are many."""
    found = list(dict.fromkeys(names))
    more = len(found) - _NAMES_SHOWN
    return ", ".join(found[:_NAMES_SHOWN]) + (f" and {more} more" if more > 0 else "")
