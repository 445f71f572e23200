"""One kernel before clang: its builds go in, and trials come out."""

from collections.abc import Iterable, Sequence

from cl_lint.builds.cover import Cover
from cl_lint.builds.planner import Build
from cl_lint.compiler import limits
from cl_lint.compiler.clang import Clang
from cl_lint.compiler.sources import Sources
from cl_lint.solve import logic
from cl_lint.solve.terms import Cond
from cl_lint.trials.command_maker import CommandMaker
from cl_lint.trials.doubts import Doubts
from cl_lint.trials.flags import CompilerFlags
from cl_lint.trials.host_values import HostValues
from cl_lint.trials.program import Program
from cl_lint.trials.search import StandInSearch
from cl_lint.trials.trial import Trial


class Compilation:
    """A program's `cover`, its compiler and its stand-ins, with every trial so far in `tried`.

    Close it to end the compiler's processes.
    """

    def __init__(self, program: Program) -> None:
        file = program.file
        self.program = program
        sources = Sources(program.sources, file.header_cache.loader)
        self.clang = Clang(file.project.toolchain, sources)
        flags = CompilerFlags(program, self.clang)
        usual = flags.merged(flags.stated)
        self.host = HostValues(program)
        self.cover = Cover(file, flags.answers(usual), self.host.habits())
        maker = CommandMaker(program, self.cover.planner, flags, self.host)
        self.search = StandInSearch(program, maker, self.clang, self.clang.predefined(usual))
        self.doubts = Doubts(program, self.search, self.clang)
        self.tried: list[Trial] = []
        self._needed: list[Cond] = []  # that each macro is defined which the code could not do without

    def close(self) -> None:
        self.clang.close()

    @property
    def clean(self) -> list[Trial]:
        return [trial for trial in self.tried if trial.is_clean]

    @property
    def is_spent(self) -> bool:
        """Whether a limit allows no more builds."""
        most = min(len(self.cover.planner.listed), limits.LISTED_BUILDS) + limits.BUILDS
        return self.clang.builds >= most or self.clang.timeouts >= limits.TIMEOUTS

    def as_listed(self, builds: Sequence[Build]) -> list[Trial]:
        """Listed builds as they are given, with no stand-in. There are none once it `is_spent`."""
        trials = [] if self.is_spent else self.search.as_listed(builds)
        self.tried += trials
        return trials

    def trials(self, planned: Iterable[Build | None]) -> list[Trial]:
        """Builds with stand-ins for what they lack. There are none once it `is_spent`."""
        planner = self.cover.planner
        builds = [] if self.is_spent else [planner.amended(build, self._needed) for build in planned if build]
        trials = self.search.supplied(builds)
        # Where a guard asks whether a macro is defined, a stand-in for it may need other options too.
        lacking = [at for at, trial in enumerate(trials) if self._note_needs(trial)]
        again = self.search.supplied([planner.amended(builds[at], self._needed) for at in lacking])
        for at, trial in zip(lacking, again, strict=True):
            trials[at] = trial
        self.tried += trials
        return trials

    def _note_needs(self, trial: Trial) -> bool:
        missed = {error.undeclared for error in trial.errors} & self.search.guesses.stand_ins.keys()
        tested = self.cover.planner.tested if missed else ()
        needs = [
            logic.is_defined(var) for var in tested if var.name in missed and var not in trial.build.model
        ]
        self._needed += [cond for cond in needs if cond not in self._needed]
        return bool(needs)
