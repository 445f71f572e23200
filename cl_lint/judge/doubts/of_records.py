"""The doubts that a recorded or listed build raises."""

from cl_lint.builds.builds_file import Age
from cl_lint.builds.recorded import RECORD_AGAIN
from cl_lint.judge import remedies
from cl_lint.judge.doubts.doubt import Doubt, supply
from cl_lint.project.origins import Supplier
from cl_lint.suspects.compile_error import CompileSuspect
from cl_lint.trials.paths import in_statements
from cl_lint.trials.stand_ins import TYPE, StandIn


def the_record(suspect: CompileSuspect) -> Doubt | None:
    """A driver has accepted this very build, or the host may no longer make it."""
    seed, name = suspect.trial.build.seed, suspect.error.undeclared
    if seed is None or seed.record is None:
        return None
    is_listed = suspect.trial.is_listed
    if is_listed and seed.record.age is Age.SAME and seed.record.was_built and suspect.device is None:
        return Doubt(f"the driver accepted the build at {seed.origin}", remedies.NAME_A_DEVICE)
    if seed.is_outdated and (is_listed or (name and suspect.file.origins.origin(name) is Supplier.FRAGMENT)):
        return Doubt(f"the host has changed since {seed.origin} was recorded", RECORD_AGAIN)
    return None


def the_recorded_text(suspect: CompileSuspect) -> Doubt | None:
    """The host may make other text for this build than for the recorded one. No experiment varies it."""
    seed, error, text = suspect.trial.build.seed, suspect.error, suspect.trial.text
    if seed is None or seed.joined is None or error.is_syntax:
        return None
    near = [suspect.span, text.function(suspect.span)]
    names = {error.undeclared} if error.undeclared else text.expanded(text.names(near))
    if suspect.span.end == 0 or names & seed.made_names:
        return Doubt(f"the host's text at {seed.origin} may not suit this build", RECORD_AGAIN)
    return None


def defaults(suspect: CompileSuspect) -> Doubt | None:
    """A type is the kernel's default, and listed builds or the host's source show that it passes others."""
    trial, error = suspect.trial, suspect.error
    if error.is_syntax or error.undeclared:
        return None
    passed = (
        name for build in suspect.compilation.planner.listed if build.seed for name in build.seed.macros
    )
    defaults = {
        name: StandIn(name, "", TYPE)
        for name in passed
        if name in trial.text.macros and suspect.file.syntax.typed_with(name)
    }
    defaults |= {name: StandIn(name, "", TYPE) for name in _computed_types(suspect)}
    return supply([each.name for each in in_statements(suspect.file, trial, error, defaults)])


def _computed_types(suspect: CompileSuspect) -> set[str]:
    """The types that have a default and that the host computes. In a change, the old build vouches."""
    file = suspect.file
    groups = () if file.before else file.host.groups
    computed = {name for group in groups for name, macro in group.macros.items() if macro is None}
    return {name for name in computed & file.program.macros.keys() if file.syntax.typed_with(name)}
