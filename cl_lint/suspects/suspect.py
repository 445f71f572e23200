"""What the judge may ask of a suspect."""

from collections.abc import Callable, Iterable, Sequence
from typing import Protocol, TypeVar

from cl_lint.host.facts import OptionGroup
from cl_lint.program.regions import Region
from cl_lint.solve.terms import Cond, Model, Var
from cl_lint.source.file import Source

Failure = TypeVar("Failure", covariant=True)


class Suspect(Protocol[Failure]):
    """Code that some builds fail on. An answer of None means no, or that it is not known."""

    @property
    def source(self) -> Source:
        """The file that it is written in."""

    @property
    def places(self) -> Sequence[Cond]:
        """The builds that have its text, the widest first."""

    @property
    def options(self) -> int:
        """The variables that failing may rest on, as bits."""

    def branches(self) -> Iterable[Region]:
        """The branches that may decide whether a build fails."""

    def host_groups(self) -> Iterable[OptionGroup]:
        """The groups of the host's options that may decide it."""

    def may_fail(self, builds: Cond) -> bool:
        """Whether some of these builds may fail. This is quick, and no proof."""

    def example(self, builds: Cond) -> Model | None:
        """Some build that fails, among these."""

    def throughout(self, builds: Cond, group: OptionGroup | None = None) -> Failure | None:
        """The plainest of these builds, if all fail. They may have the values of a `group` of the host's."""

    def in_listed_build(self) -> Failure | None:
        """A listed or recorded build that fails as it is given."""

    def regression(self, passable: Callable[[list[Var]], Cond]) -> Failure | None:
        """A build that fails, and did not before the change. `passable` says how some options can be set."""
