"""What a run reports. Lines and columns count from 1, in characters; ends are exclusive."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Literal, NamedTuple

Severity = Literal["warning", "error"]


class Shown(tuple[str, ...]):
    """A witness that knows which macros must be `off`, and which options only get past an `#error`."""

    off: tuple[str, ...] = ()
    incidental: tuple[str, ...] = ()


class Related(NamedTuple):
    """Another place that helps to explain a finding."""

    path: str
    line: int
    message: str


class Edit(NamedTuple):
    """Replace the text between two (line, column) positions."""

    start: tuple[int, int]
    end: tuple[int, int]
    text: str


class Fix(NamedTuple):
    """A `safe` fix keeps the kernel's meaning."""

    title: str
    edits: tuple[Edit, ...]
    safe: bool


class Excerpt(NamedTuple):
    """One source line, with the columns to point at and a label for them."""

    line: int
    text: str
    column: int
    end_column: int
    label: str = ""


class Symptom(NamedTuple):
    """The line where a fault shows, when it is blamed on another. `code` and `context` are a finding's."""

    line: int
    code: str
    context: str


class OnDevice(NamedTuple):
    """A stated device on which a finding shows, and a shell command that repeats it there."""

    name: str
    command: str


@dataclass(frozen=True)
class Finding:
    """`witness` holds -D options that show the fault: empty if none is needed, None if none applies."""

    rule: str
    severity: Severity
    path: str
    line: int
    column: int
    end_line: int
    end_column: int
    message: str
    help: str
    witness: tuple[str, ...] | None = None
    related: tuple[Related, ...] = ()
    fix: Fix | None = None
    excerpt: Excerpt | None = None
    # For baselines: the line without comments or spacing, and a hash of the code around it.
    code: str = ""
    context: str = ""
    symptom: Symptom | None = None
    devices: tuple[OnDevice, ...] = ()
    subject: str = ""  # what it is about, such as a name


class Remedy(NamedTuple):
    """What closes a kind of open question, with settings to `paste`. `is_error` marks a compiler's error."""

    advice: str
    paste: str = ""
    is_error: bool = False


TRY_AGAIN = Remedy("the compiler gave no answer, so try again or with another")


class Unchecked(NamedTuple):
    """A question that was left open. It is never a finding."""

    path: str
    line: int
    reason: str
    remedy: Remedy = Remedy("")


class Coverage(IntEnum):
    """What a run has done with a changed line. Of several programs' answers, the highest counts."""

    IN_NO_BUILD = 0
    UNCHECKED = 1
    BEHIND_FINDING = 2
    COMPILED = 3


class ChangedLine(NamedTuple):
    """A line that a change adds or edits. If it is unchecked, `cause` is the item that says why."""

    path: str
    line: int
    coverage: Coverage
    cause: Unchecked | None = None


class Failure(NamedTuple):
    """A file that could not be checked, or not be written."""

    path: str
    reason: str


class Rewrite(NamedTuple):
    """A file before and after its fixes."""

    path: str
    before: bytes
    after: bytes
    fixes: int


@dataclass
class Report:
    """The result of a run. Iterating over it gives the findings."""

    findings: list[Finding] = field(default_factory=list)
    unchecked: list[Unchecked] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    guards: int = 0
    baselined: int = 0
    fixed: int = 0
    # With --compile: the reachable branches, and how many of them were in a build that clang judged.
    branches: int = 0
    compiled: int = 0
    devices: dict[str, tuple[int, int]] = field(default_factory=dict)  # those two for each stated device
    lines: list[ChangedLine] = field(default_factory=list)  # with --since as well: each changed line
    caveat: str = ""  # with --since: what the count of those lines leaves unsaid
    stand_ins: list[str] = field(default_factory=list)  # the macros that were invented, to compile
    skipped: list[str] = field(default_factory=list)  # the files that were not read as host code, and why
    passed_over: dict[str, int] = field(default_factory=dict)  # files left out of a folder, by suffix
    notes: list[str] = field(default_factory=list)  # remarks on the run as a whole
    tracebacks: dict[str, str] = field(default_factory=dict)  # by path, for failures that are our fault

    @property
    def changed_lines(self) -> int:
        """How many lines have changed that some build may have."""
        return sum(line.coverage is not Coverage.IN_NO_BUILD for line in self.lines)

    @property
    def uncompiled_lines(self) -> list[tuple[str, int]]:
        """The place of each changed line that is unchecked, or lies behind a finding."""
        missed = (Coverage.UNCHECKED, Coverage.BEHIND_FINDING)
        return [(line.path, line.line) for line in self.lines if line.coverage in missed]

    def on(self, device: str) -> list[Finding]:
        """The findings that show on the device of this name."""
        return [found for found in self.findings if any(each.name == device for each in found.devices)]

    def __iter__(self) -> Iterator[Finding]:
        return iter(self.findings)

    def __len__(self) -> int:
        return len(self.findings)
