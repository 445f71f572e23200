"""From builds to trials: make each command, and have clang check it."""

from collections.abc import Iterable, Sequence

from cl_lint.compiler import limits
from cl_lint.compiler.clang import Clang
from cl_lint.compiler.diagnostics import Diagnostic
from cl_lint.compiler.messages import Kind
from cl_lint.program.build_text import BuildText
from cl_lint.program.flat import FlatProgram
from cl_lint.trials.command_maker import CommandMaker, Prepared
from cl_lint.trials.slice import Slice
from cl_lint.trials.stand_ins import StandIn
from cl_lint.trials.trial import Trial


class Runner:
    """The compiler of one program's builds, and of variations on them."""

    def __init__(self, program: FlatProgram, maker: CommandMaker, clang: Clang, part: Slice) -> None:
        self._slice = part
        self._program = program
        self.maker = maker
        self.host = maker.host
        self.clang = clang

    def run(self, prepared: Sequence[Prepared]) -> list[Trial]:
        trials = []
        outcomes = self.clang.check([each.command for each in prepared]) if prepared else []
        for (build, command, model, guesses, invented, passed), outcome in zip(
            prepared, outcomes, strict=True
        ):
            text = BuildText(self._program, model)
            invented = {name: each for name, each in invented.items() if name not in text.macros}
            errors = _without_misreadings(outcome.errors, text)
            if len(outcome.errors) < limits.ERRORS:  # past the limit, clang may not have got to the edits
                errors = [error for error in errors if not self._slice.is_beside(error)]
            compiled = build._replace(model=model)
            trials.append(
                Trial(
                    compiled, build.model, command, text, guesses, invented, passed, errors, outcome.failure
                )
            )
        return trials

    def varied(self, trial: Trial, variations: Iterable[Sequence[StandIn]]) -> list[Trial]:
        """A trial's build, with some of its stand-ins replaced in each."""
        return self.run([self._prepared(trial, others) for others in variations])

    def with_flags(self, trial: Trial, flags: tuple[str, ...]) -> Trial:
        """A trial's build for another version or target."""
        return self.run([self._prepared(trial, (), flags)])[0]

    def _prepared(self, trial: Trial, others: Sequence[StandIn], flags: tuple[str, ...] = ()) -> Prepared:
        guesses = trial.guesses.with_revised([*trial.invented.values(), *others]).with_flags(flags)
        needed = {*trial.invented, *trial.passed, *(each.name for each in others)}
        return self.maker.prepare(trial.as_planned, guesses, needed)


def _without_misreadings(errors: list[Diagnostic], text: BuildText) -> list[Diagnostic]:
    """Before clang finds that it cannot parse a declaration, it objects to its first part."""
    unparsed = {text.statement(error.span) for error in errors if error.span and error.is_syntax}
    return [
        error
        for error in errors
        if not error.span
        or error.kind not in (Kind.SEMANTIC, Kind.PLACEMENT)
        or text.statement(error.span) not in unparsed
    ]
