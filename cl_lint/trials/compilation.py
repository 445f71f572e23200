"""One program before clang: its builds go in, and trials come out."""

from collections.abc import Iterable, Sequence

from cl_lint.builds.builds_file import Age
from cl_lint.builds.cover import Cover
from cl_lint.builds.planner import Build
from cl_lint.compiler import limits
from cl_lint.compiler.clang import Clang
from cl_lint.compiler.sources import Sources
from cl_lint.drivers.device_compiler import DeviceCompiler
from cl_lint.proofs.engine import Engine
from cl_lint.solve import logic
from cl_lint.solve.terms import Cond
from cl_lint.source.file import Span
from cl_lint.trials.command_maker import CommandMaker
from cl_lint.trials.experiments import Experiments
from cl_lint.trials.flags import CompilerFlags
from cl_lint.trials.guesser import Guesser
from cl_lint.trials.host_values import HostValues
from cl_lint.trials.runner import Runner
from cl_lint.trials.slice import WHOLE, Slice
from cl_lint.trials.stand_ins import StandIns
from cl_lint.trials.trial import Trial


class Compilation:
    """A program's `cover`, its compiler and its guesses, with every trial so far in `tried`.

    Only its `slice` is compiled. Close it to end the compiler's processes.
    """

    def __init__(self, file: Engine, part: Slice = WHOLE) -> None:
        self.file = file
        self.slice = part
        self.clang = clang_for(file, part.emptied)
        flags = CompilerFlags(file, self.clang)
        usual = flags.merged(flags.stated)
        self.host = HostValues(file)
        self.stand_ins = StandIns(file)
        self.cover = Cover(file, flags.answers(usual), [*self.host.habits(), *_having_own_macros(file)])
        self.planner = self.cover.planner
        maker = CommandMaker(file, self.stand_ins, self.planner, flags, self.host)
        self.runner = Runner(file.program, maker, self.clang, part)
        self.experiments = Experiments(file, self.stand_ins, self.runner)
        self.guesser = Guesser(
            file, self.stand_ins, self.runner, self.experiments, self.clang.predefined(usual)
        )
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
        most = min(len(self.planner.listed), limits.LISTED_BUILDS) + limits.BUILDS
        return self.clang.builds >= most or self.clang.timeouts >= limits.TIMEOUTS

    def as_listed(self, builds: Sequence[Build]) -> list[Trial]:
        """Listed builds as they are given, with no stand-in. There are none once it `is_spent`.

        A record that lacks a name which the host has is supplied with it instead. An outdated record that
        fails is first tried as any other build, since only such a trial can show a fault.
        """
        prepared = [] if self.is_spent else [self.runner.maker.as_listed(build) for build in builds]
        trials = [trial._replace(is_listed=True) for trial in self.runner.run(prepared)]
        lacking = [trial.build for trial in trials if self._lacks_the_hosts_name(trial)]
        trials = [trial for trial in trials if trial.build not in lacking]
        outdated = [
            each.build for each in trials if each.errors and each.build.seed and each.build.seed.is_outdated
        ]
        self.tried += trials
        return [*self.trials([*lacking, *outdated]), *trials]

    def _lacks_the_hosts_name(self, trial: Trial) -> bool:
        record = trial.build.seed.record if trial.build.seed else None
        if record is None or record.age is Age.SAME:
            return False
        missing = (error.undeclared for error in trial.errors if error.undeclared)
        return any(name not in record.names and self.file.host.spells(name) for name in missing)

    def trials(self, planned: Iterable[Build | None]) -> list[Trial]:
        """Builds with stand-ins for what they lack. There are none once it `is_spent`."""
        planner = self.planner
        builds = [] if self.is_spent else [planner.amended(build, self._needed) for build in planned if build]
        trials = self.guesser.supplied(builds)
        # Where a guard asks whether a macro is defined, a stand-in for it may need other options too.
        lacking = [at for at, trial in enumerate(trials) if self._note_needs(trial)]
        again = self.guesser.supplied([planner.amended(builds[at], self._needed) for at in lacking])
        for at, trial in zip(lacking, again, strict=True):
            trials[at] = trial
        self.tried += trials
        return trials

    def _note_needs(self, trial: Trial) -> bool:
        missed = {error.undeclared for error in trial.errors} & self.guesser.guesses.stand_ins.keys()
        tested = self.planner.tested if missed else ()
        needs = [
            logic.is_defined(var) for var in tested if var.name in missed and var not in trial.build.model
        ]
        self._needed += [cond for cond in needs if cond not in self._needed]
        return bool(needs)


def clang_for(file: Engine, emptied: Sequence[Span]) -> Clang:
    sources = Sources(file.program.sources, file.header_cache.loader, emptied)
    if device := file.declared.settings.device:
        return DeviceCompiler(file.project.toolchain, sources, device)
    return Clang(file.project.toolchain, sources)


def _having_own_macros(file: Engine) -> list[Cond]:
    """For each macro that is the source's to define, that a build does not use it undefined."""
    own = (
        free
        for name, free in file.syntax.free.items()
        if name in file.program.macros and file.origins.is_sources(name)
    )
    return list(dict.fromkeys(logic.negate(free.when) for free in own))
