"""What `explain` gives. Lines and columns count from 1. The JSON format has the same fields."""

from dataclasses import dataclass
from enum import Enum

from cl_lint.finding import Related, Unchecked
from cl_lint.symbolic.formula import ALWAYS_TEXT, NEVER_TEXT


@dataclass(frozen=True)
class Condition:
    """A set of builds, written as a guard in two ways.

    `guard` uses the kernel's own macros, each with the value that it has where the kernel tests it.
    `on_options` uses only what the host and the compiler define, so it can stand at the top of the
    file. It is None if it would be too long, or cannot be written.
    """

    guard: str
    on_options: str | None

    @property
    def always(self) -> bool:
        return self.guard == ALWAYS_TEXT

    @property
    def never(self) -> bool:
        return self.guard == NEVER_TEXT


class Supply(str, Enum):
    """Where an input's value comes from."""

    REQUIRED = "required"  # code uses it, and nothing else defines it
    OPTIONAL = "optional"  # it has a default, or only guards use it
    GIVEN = "given"  # a -D of the settings or flags
    COMPILER = "compiler"


@dataclass(frozen=True)
class Input:
    """A macro that comes from outside the kernel, and the place that first uses it.

    Builds outside `required_when` do without it. Guards compare it for equality with `values`, and
    by size as in `bounds`, such as ">= 4096".
    """

    name: str
    supply: Supply
    required_when: Condition | None
    in_guards: bool
    in_code: bool
    defaults: tuple[str, ...]
    values: tuple[int, ...]
    bounds: tuple[str, ...]
    path: str
    line: int


@dataclass(frozen=True)
class HostChoice:
    """Macros that code uses, and that the source defines only in the builds where `condition` holds."""

    macros: tuple[str, ...]
    condition: Condition


@dataclass(frozen=True)
class HostFact:
    """What was read from the repository, and where: a setting's value, "options" or "maybe-options"."""

    key: str
    value: str
    path: str
    line: int


@dataclass(frozen=True)
class FileExplanation:
    """A kernel's inputs, by name, and the choices that a host must make among them."""

    path: str
    inputs: tuple[Input, ...]
    choices: tuple[HostChoice, ...]
    unchecked: tuple[Unchecked, ...]
    inferred: tuple[HostFact, ...] = ()


@dataclass(frozen=True)
class ReachingBuild:
    """A build of the builds file. `origin` is its place there, such as "builds.txt:3"."""

    origin: str
    options: tuple[str, ...]


@dataclass(frozen=True)
class LineExplanation:
    """When a line is compiled. An `#if`, `#elif` or `#else` stands for the branch that it opens.

    `options` are the fewest that reach it, or None if none are known to. If no build compiles it, or
    all that do are rejected, `why_not` holds the causes. `builds` are those of the `listed_builds` for
    this kernel that reach it, or None without a builds file.
    """

    path: str
    line: int
    opens_branch: bool
    condition: Condition
    options: tuple[str, ...] | None
    why_not: tuple[Related, ...]
    builds: tuple[ReachingBuild, ...] | None
    listed_builds: int
    unchecked: tuple[Unchecked, ...]


@dataclass(frozen=True)
class MacroDefinition:
    """A `#define` or `#undef`, and the builds that pass it. A -D has no place."""

    text: str
    condition: Condition
    path: str | None = None
    line: int | None = None


@dataclass(frozen=True, order=True)
class Lines:
    """A run of lines, with both ends included."""

    path: str
    first: int
    last: int


@dataclass(frozen=True)
class MacroEffect:
    """Lines that a macro can change, but only in the builds where `condition` holds."""

    condition: Condition
    lines: tuple[Lines, ...]


@dataclass(frozen=True)
class MacroExplanation:
    """A macro's definitions and effects. Outside `matters_when` it changes nothing.

    `checks` are the guards that only reject some of its values with `#error` or `#warning`. They do
    not count as effects, nor does the guard of its default.
    """

    path: str
    name: str
    definitions: tuple[MacroDefinition, ...]
    matters_when: Condition
    effects: tuple[MacroEffect, ...]
    checks: tuple[Related, ...]
    unchecked: tuple[Unchecked, ...]


Explanation = FileExplanation | LineExplanation | MacroExplanation


@dataclass(frozen=True)
class DefinitionSite:
    """Where a macro's name stands in its `#define`. The path is absolute."""

    path: str
    start: tuple[int, int]
    end: tuple[int, int]


@dataclass(frozen=True)
class GuardHint:
    """The guard that an `#else` or `#endif` belongs to, to be shown at `position`."""

    position: tuple[int, int]
    label: str
