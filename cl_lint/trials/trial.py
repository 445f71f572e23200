"""A build as it was compiled, and which of its errors can be believed."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from cl_lint.builds.planner import Build, surely
from cl_lint.compiler.command import Command
from cl_lint.compiler.diagnostics import Diagnostic
from cl_lint.compiler.messages import DERAILING, Kind
from cl_lint.program.build_text import BuildText
from cl_lint.solve.terms import TRUE, Cond, Evaluation, Model
from cl_lint.source import tokens
from cl_lint.source.file import Span
from cl_lint.trials.stand_ins import Guesses, StandIn


class Trial(NamedTuple):
    """A build with clang's errors. `failure` says why clang did not judge it, if it did not."""

    build: Build
    planned: Model  # the build's values before stand-ins joined them
    command: Command
    text: BuildText
    guesses: Guesses
    invented: dict[str, StandIn]
    passed: dict[str, StandIn]  # the values that are the host's own
    errors: list[Diagnostic]
    failure: str
    is_listed: bool = False  # whether it is a listed build, as that is given

    @property
    def is_clean(self) -> bool:
        return not self.errors and not self.failure

    @property
    def made_up(self) -> list[str]:
        """The names whose stand-ins come from no listed build."""
        listed = self.build.seed.options if self.build.seed else ()
        return [name for name, each in self.invented.items() if each.option not in listed]

    @property
    def is_read_to_the_end(self) -> bool:
        """Whether clang has read all but the failing statements aright."""
        return not self.failure and all(map(self._reads_on, self.errors))

    @property
    def lacks_a_feature(self) -> bool:
        """Whether a feature was switched off to reach a branch. A stated device's flags start from `-all`."""
        return any(re.match("-cl-ext=-(?!all)|-U(cl|__opencl)", flag) for flag in self.command.flags)

    @property
    def as_planned(self) -> Build:
        return self.build._replace(model=self.planned)

    @property
    def keeps_its_plan(self) -> bool:
        return Evaluation(self.build.model).truth(self.build.wanted)

    def find(self, error: Diagnostic) -> Diagnostic | None:
        """This trial's error at the same place and of the same sort as another."""
        return next((own for own in self.errors if own.span == error.span and own.gist == error.gist), None)

    def shows(self, error: Diagnostic) -> bool | None:
        """Whether this trial has another build's error. None if something else may hide that."""
        if self.find(error):
            return True
        return (
            None if self.failure or not all(self._recovers(own, error.span) for own in self.errors) else False
        )

    def fails_at(self, error: Diagnostic, kind: Kind | None = None) -> bool:
        """Whether this trial has an error, of any kind or of one, in the statement of another build's."""
        own = (each.span for each in self.errors if kind in (None, each.kind) and each.span)
        return error.span is not None and self.text.statement(error.span) in map(self.text.statement, own)

    def is_rid_of(self, other: "Trial", error: Diagnostic) -> bool:
        """Whether this trial has fewer errors than another, and none on the line of the given one."""
        line, *lines = (own.span and (own.span.source, own.span.line) for own in (error, *self.errors))
        return not self.failure and len(self.errors) < len(other.errors) and not {line, None} & {*lines}

    def parses_past(self, other: "Trial", error: Diagnostic) -> bool:
        """Whether this trial has the place of another's syntax error, and clang's parser gets past it."""
        assert error.span is not None
        statement = self.text.statement(error.span)
        for own in self.errors:
            is_there = own.span is None or self.text.statement(own.span) == statement
            is_in_the_way = own.is_syntax or own.undeclared or own.kind in DERAILING
            is_past = _is_later(own.span, error.span._replace(end=error.span.start + 1))
            if is_in_the_way and not is_past and (is_there or not other.find(own)):
                return False
        return self.text.compiles(error.span)

    def has_read_up_to(self, other: "Trial", error: Diagnostic) -> bool:
        """Whether clang has read another trial's failing statement, and the declarations that it cites."""
        assert error.span is not None
        statement, *cited = other.statements(error)
        for own in self.errors:
            if own.span is None or _is_later(own.span, statement) or other.find(own):
                continue
            where = self.text.statement(own.span)
            is_misread = where == statement and (own.is_syntax or self.find(error) is not None)
            if is_misread or where in cited or not self._reads_on(own):
                return False
        return not self.failure and self.text.compiles(error.span)

    def gets_further(self, other: "Trial", error: Diagnostic) -> bool:
        """Whether this trial is better than another, whose error it has moved."""
        assert error.span is not None
        statement = self.text.statement(error.span)
        new = (own for own in self.errors if not (own.undeclared or other.find(own)))
        is_mended = (
            not self.failure and not self.find(error) and all(_is_later(own.span, statement) for own in new)
        )
        # A syntax error hides others.
        return is_mended and (error.is_syntax or len(self.errors) <= len(other.errors))

    def has_read(self, line: Span) -> bool:
        """Whether the build has a line, and clang has read it aright and found no fault in it."""
        if self.failure or not self.text.compiles(line) or self.leaves_out(line):
            return False
        return not any(self.hides(error, line) for error in self.errors)

    def leaves_out(self, line: Span) -> bool:
        return self.command.joined is not None and self.command.joined.leaves_out(line)

    def hides(self, error: Diagnostic, line: Span) -> bool:
        """Whether an error lies in a line, or keeps clang from reading that aright."""
        if error.span and line.holds(error.span._replace(end=error.span.start)):
            return True
        return not _is_later(error.span, line) and not self._recovers(error, line)

    def believable(self, errors: Iterable[Diagnostic]) -> Iterator[Diagnostic]:
        """The errors, of some of this trial's, that are no mere result of an earlier one."""
        read: set[Span] = set()  # the statements of the earlier ones
        for error in errors:
            statement = error.span and self.text.statement(error.span)
            if not read or (statement and statement not in read and not error.undeclared):
                yield error
            if statement is None or not self._reads_on(error):
                return
            read.add(statement)

    def _recovers(self, earlier: Diagnostic, later: Span | None) -> bool:
        """Whether clang reads a place aright, in spite of an error."""
        if not earlier.span or not later or not self._reads_on(earlier):
            return False
        return self.text.statement(earlier.span) != self.text.statement(later)

    def _reads_on(self, error: Diagnostic) -> bool:
        """Whether clang reads the other statements aright."""
        if not error.span or error.kind in (*DERAILING, Kind.UNKNOWN_TYPE, Kind.REJECTED):
            return False
        # A declaration that clang could not read costs it the rest of that declaration too.
        return not (error.undeclared or error.is_syntax) or self.text.is_in_body(error.span)

    def place(self, error: Diagnostic) -> Cond:
        """The presence condition of an error's line."""
        region = self.text.region_at(error.span) if error.span else None
        return surely(region.when, self.build.model) if region else TRUE

    def expanded(self, spans: Iterable[Span]) -> set[str]:
        """The names at some places, and those that they expand to. The host's values may name more."""
        names = self.text.expanded(self.text.names(spans))
        values = (each.text for name, each in (self.invented | self.passed).items() if name in names)
        return names | self.text.expanded(tokens.names(" ".join(values)))

    def statements(self, error: Diagnostic) -> list[Span]:
        """An error's statement, what that initializes, and the statements that its notes point at."""
        assert error.span is not None
        places = [error.span, *self.text.initialized(error.span), *(span for span, _ in error.notes)]
        return list(dict.fromkeys(map(self.text.statement, places)))


def _is_later(span: Span | None, than: Span) -> bool:
    return span is not None and span.source is than.source and span.start >= than.end
