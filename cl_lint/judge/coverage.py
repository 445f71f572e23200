"""The account of a compiled program: what became of each branch and each changed line, and why.

A line is compiled, or lies behind a finding, or is in no build, or is unchecked. An open error is listed if
it is new in a change, lies in a listed build, needs a mix of options, or keeps a branch or a line from being
compiled.
"""

import shlex
from collections.abc import Iterator
from functools import cache

from cl_lint.builds.cover import counts
from cl_lint.builds.planner import surely
from cl_lint.compiler import limits
from cl_lint.compiler.diagnostics import Diagnostic
from cl_lint.finding import TRY_AGAIN, Coverage
from cl_lint.judge import remedies
from cl_lint.judge.compiled import Compiled, CompileError, LineState
from cl_lint.judge.doubts.doubt import Doubt, listed
from cl_lint.judge.doubts.standing import standing_doubt
from cl_lint.judge.findings import witness
from cl_lint.judge.rulings import OpenError, Rulings
from cl_lint.project.origins import is_capitalised
from cl_lint.solve.terms import TRUE, Cond, Evaluation
from cl_lint.source.file import Directive, Span
from cl_lint.suspects.compile_error import CompileSuspect
from cl_lint.symbolic.unchecked import Note
from cl_lint.trials.compilation import Compilation
from cl_lint.trials.experiments import CPP, VERSION_2
from cl_lint.trials.guesser import ENABLE_HALF
from cl_lint.trials.stand_ins import KEYWORDS
from cl_lint.trials.trial import Trial

_BRANCHES_LISTED = 10
_OLD = Doubt("that build failed so before the change too", remedies.MEND_THE_OLD_ERROR)


class Account:
    """The account of one program, once its builds have been compiled."""

    def __init__(self, compilation: Compilation, rulings: Rulings) -> None:
        self._compilation = compilation
        self._file = compilation.file
        self._cover = compilation.cover
        self._rulings = rulings
        self._judged = [*rulings.passed, *rulings.faulty]
        self._top = Span(compilation.file.source, 0, 0)
        self._at_the_limit = Note(
            self._top._replace(end=1), "not every build was compiled: it passes the limit on builds"
        )
        self._notes: dict[object, Note] = {}  # one for each sort of open error
        self._is_possible = cache(lambda when: compilation.planner.possible(when) is not False)

    def compiled(self, errors: tuple[CompileError, ...]) -> Compiled:
        file = self._file
        lines = tuple(map(self._state, file.changed_lines))
        notes = [state.cause for state in lines if state.cause]
        notes += [self._failure(trial) for trial in self._compilation.tried if trial.failure][:1]
        for each in self._rulings.open.values():
            # Code that needs a feature need not guard against the devices without it.
            if each.trial.is_listed or ((file.before or each.is_mix) and not each.trial.lacks_a_feature):
                notes.append(self._note(each))
        reachable: frozenset[Directive] = frozenset()
        taken: frozenset[Directive] = frozenset()
        if file.before is None:
            taken = frozenset().union(*(self._cover.taken(trial.build) for trial in self._judged))
            left = {branch: when for branch, when in self._branches() if branch not in taken}
            reachable = taken.union(left)
            notes += self._why_left(left)
        if self._compilation.is_spent and (
            notes or len(self._compilation.planner.listed) > limits.LISTED_BUILDS
        ):
            notes.append(self._at_the_limit)
        invented = frozenset(name for trial in self._judged for name in trial.made_up)
        notes += self._guesses(invented)
        return Compiled(errors, tuple(dict.fromkeys(notes)), reachable, taken, invented, lines)

    def _state(self, line: Span) -> LineState:
        if any(trial.has_read(line) for trial in self._compilation.tried):
            return LineState(line, Coverage.COMPILED)
        if {trial.leaves_out(line) for trial in self._compilation.tried} == {True}:
            note = Note(line, "not compiled: no record has this part of the template", remedies.RECORD)
            return LineState(line, Coverage.UNCHECKED, note)
        if any(trial.text.compiles(line) for trial in self._rulings.faulty):
            return LineState(line, Coverage.BEHIND_FINDING)
        when = self._file.program.presence(line)
        if not self._is_possible(when) and not self._cover.other_language(when):
            return LineState(line, Coverage.IN_NO_BUILD)
        region = self._file.program.regions_at(line)[0]
        place = region.branch.directive.span if region.branch else region.span._replace(end=0)
        return LineState(line, Coverage.UNCHECKED, self._cause(place, when, line))

    def _branches(self) -> Iterator[tuple[Directive, Cond]]:
        """The branches that this program is to cover and that some build can take, in whatever language."""
        yield from (each for each in self._cover.branches.items() if self._is_possible(each[1]))
        for _, when, branch, _ in self._file.program.regions:
            if branch and self._cover.other_language(when) and counts(self._file, branch):
                yield branch.directive, when

    def _why_left(self, left: dict[Directive, Cond]) -> list[Note]:
        if not self._judged:
            return [self._cause(self._top, TRUE)]
        causes = list(dict.fromkeys(self._cause(branch.span, when) for branch, when in left.items()))
        of_errors = [note for note in causes if note in self._notes.values()]
        return of_errors + [note for note in causes if note not in of_errors][:_BRANCHES_LISTED]

    def _cause(self, place: Span, when: Cond, line: Span | None = None) -> Note:
        """Why no build of a place was judged: what went wrong in the first that has it, or why none does."""
        for trial in self._compilation.tried:
            if not Evaluation(trial.build.model).truth(surely(when, trial.build.model)):
                continue
            if trial.failure:
                return self._failure(trial)
            errors = [error for error in trial.errors if line is None or trial.hides(error, line)]
            for error in errors:
                if found := self._rulings.open.get((error.span, error.gist)):
                    return self._note(found)
            if errors and self._file.before:
                return self._old_error(trial, errors[0])
            if errors:
                return Note(place, "not compiled: each build of it failed")
        if self._compilation.is_spent:
            return self._at_the_limit
        if when is TRUE:
            return Note(place, "not compiled: no options were found that the kernel accepts")
        return Note(place, f"not compiled: {self._cover.why_not(when)}")

    def _old_error(self, trial: Trial, error: Diagnostic) -> Note:
        """The note on an error from before the change, which may be no fault of the kernel's either."""
        doubt = error.span and standing_doubt(CompileSuspect(self._compilation, None, trial, error))
        return self._note(OpenError(trial, error, doubt or _OLD, trial.place(error)))

    def _note(self, found: OpenError) -> Note:
        trial, error, doubt, about, is_mix = found
        key = (error.gist, error.span if self._file.before else None, None if is_mix else doubt)
        if key not in self._notes:
            said = f'clang says "{error.message}"{self._options(trial, about)}; {doubt.reason}'
            self._notes[key] = Note(error.span or self._top, said, doubt.remedy)
        return self._notes[key]

    def _failure(self, trial: Trial) -> Note:
        return Note(self._top, f"not compiled{self._options(trial)}: {trial.failure}", TRY_AGAIN)

    def _options(self, trial: Trial, about: Cond | None = None) -> str:
        options = witness(self._compilation, trial, about)
        return f" with {shlex.join(options)}" if options else ""

    def _guesses(self, invented: frozenset[str]) -> Iterator[Note]:
        """Where compiling rests on a guess that could as well hide a fault."""
        file, causes = self._file, self._compilation.guesser.causes
        if names := list(filter(self._may_hide_a_slip, sorted(invented))):
            first = causes.get(names[0])
            changed = (line for line in file.changed_lines if names[0] in line.text)
            span = next(changed, first.span if first and first.span else self._top)
            yield Note(
                span,
                f"nothing declares {listed(names)}, so a stand-in was compiled in its place",
                remedies.SUPPLY,
            )
        for guess in (ENABLE_HALF, VERSION_2, CPP):
            error = causes.get(guess)
            if error is None or error.span is None or (file.before and not file.is_changed(error.span)):
                continue
            if isinstance(guess, str):
                reason = (
                    f'compiled with cl_khr_fp16 enabled from the start, since clang says "{error.message}"'
                )
                yield Note(error.span, reason, remedies.ENABLE_EARLIER)
            else:
                reason = f'compiled with {guess[0]}, since for OpenCL C 1.2 clang says "{error.message}"'
                yield Note(error.span, reason, remedies.of_version(guess))

    def _may_hide_a_slip(self, name: str) -> bool:
        """Whether nobody is seen to supply a stand-in's name, and it is new or looks like no macro."""
        file = self._file
        if name.startswith("__") or name in KEYWORDS or self._compilation.stand_ins.is_optional_builtin(name):
            return False
        is_doubtful = name in file.new_names if file.before else not is_capitalised(name)
        return is_doubtful and not file.host.evidence(name)
