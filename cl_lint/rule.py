"""What a rule is, and how the modules in `rules/` are found."""

from __future__ import annotations

import importlib
import pkgutil
from collections.abc import Callable, Iterable, Mapping
from enum import Enum
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from cl_lint.finding import Edit, Fix, Severity
from cl_lint.source.file import Directive, Position, Span

if TYPE_CHECKING:
    from cl_lint.analysis.file import Analysis
    from cl_lint.analysis.results import Compiled, Note
    from cl_lint.source.suppressions import Suppression


class Problem(NamedTuple):
    """A rule's report, before it has a path and a line.

    Of the problems with one `cause`, those of the rule with the lowest rank speak. One that is
    `explained_by` another's cause stays silent. A problem in a header names the `#include` as `via`.
    """

    span: Span
    message: str
    help: str
    witness: tuple[str, ...] | None = None
    related: tuple[tuple[Span, str], ...] = ()
    label: tuple[Span, str] | None = None
    fix: Fix | None = None
    severity: Severity | None = None
    cause: object = None
    explained_by: tuple[object, ...] = ()
    via: Directive | None = None
    place: tuple[Position, Position] | None = None  # for text that splicing has removed
    # Where the fault shows, if it is blamed elsewhere. A suppression or baseline entry there excuses it too.
    symptom: Span | None = None
    subject: str = ""  # the name that it is about, by which it is followed through a change


class Earlier(NamedTuple):
    """What a rule of a late `Stage` is handed beside the file.

    `compiled` is what clang says, given the other rules' errors. `stale` has, for each suppression, the rules
    that it names and that had nothing to suppress.
    """

    compiled: Compiled
    stale: Mapping[Suppression, set[str]]


class Stage(Enum):
    """What a file must be for a rule to run."""

    TEXT = "text"  # anything
    GUARDS = "guards"  # without a merge conflict
    CONTEXT = "context"  # with conditionals that pair, as well
    BUILD = "build"  # as for CONTEXT, but the rule runs when the others' errors are known, and yields to them
    LAST = "last"  # as for GUARDS, but the rule runs when the others' suppressions have been counted


_UNLISTED: tuple[str, ...] = ()
# Which rule speaks when several share a cause, the most specific first. A row's index is its rank.
RANKS = (
    ("extra-tokens", "unknown-directive"),
    ("invalid-guard",),
    ("division-by-zero", "type-name-in-guard"),
    ("constant-operand", "guard-precedence"),
    ("ifdef-on-valued-macro",),
    _UNLISTED,
    ("dead-branch", "unknown-macro"),
    ("pinned-guard",),
    ("redundant-guard",),
)


class Rule(NamedTuple):
    """One module of `rules/`: its docstring, `check` and SEVERITY.

    `check` takes an `Analysis`, and in the last two stages an `Earlier` too. It yields problems, and a `Note`
    for each place that it leaves unchecked.

    It may also have DEFAULT (False if it is off unless selected), a `Stage` as STAGE, and `applies`, which
    says whether the settings give it anything to check.
    With NEEDS_PROGRAM, it runs on the programs that the host joins a file into, and not on the file alone.
    """

    name: str
    doc: str
    check: Callable[..., Iterable[Problem | Note]]
    severity: Severity
    default: bool
    rank: int
    stage: Stage
    applies: Callable[[Analysis], bool]
    needs_program: bool

    @property
    def summary(self) -> str:
        return self.doc.partition("\n")[0]


@cache
def all_rules() -> dict[str, Rule]:
    """The rules, by name and in that order."""
    package = importlib.import_module("cl_lint.rules")
    modules = sorted(module.name for module in pkgutil.iter_modules(package.__path__))
    rules = [_load(name) for name in modules if not name.startswith("_")]
    return {rule.name: rule for rule in rules}


def _load(module_name: str) -> Rule:
    module = importlib.import_module(f"cl_lint.rules.{module_name}")
    name = module_name.replace("_", "-")
    row = next((row for row in RANKS if name in row), _UNLISTED)
    return Rule(
        name,
        (module.__doc__ or name).strip(),
        module.check,
        module.SEVERITY,
        getattr(module, "DEFAULT", True),
        RANKS.index(row),
        getattr(module, "STAGE", Stage.GUARDS),
        getattr(module, "applies", lambda file: True),
        getattr(module, "NEEDS_PROGRAM", False),
    )


def rule_defaults() -> dict[str, bool]:
    """Each rule's name, and whether it is on by default: all that settings need to know."""
    return {name: rule.default for name, rule in all_rules().items()}


def replace(span: Span, text: str) -> Edit:
    return Edit(*span.source.range(span.start, span.end), text)


def append(span: Span, text: str) -> Edit:
    """Insert just after a span, on the line of its last character."""
    end = span.source.range(span.start, span.end)[1]
    return Edit(end, end, text)


def prepend(span: Span, text: str) -> Edit:
    return replace(Span(span.source, span.start, span.start), text)


def listed(words: Iterable[str], most: int = 4) -> str:
    """Some words as a list in a sentence: "A, B and C"."""
    items = list(dict.fromkeys(words))
    if len(items) > most:
        items[most - 1 :] = [f"{len(items) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def quoted(text: str) -> str:
    """Source text for a message: on one line, and cut if long."""
    return f"`{shortened(' '.join(text.split()), 60)}`"


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 3] + "..."
