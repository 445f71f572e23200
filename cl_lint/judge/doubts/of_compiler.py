"""The doubts that come from clang's not being the device's compiler."""

from cl_lint.compiler.messages import Kind
from cl_lint.devices.builtins import is_builtin
from cl_lint.judge import remedies
from cl_lint.judge.doubts.doubt import Doubt
from cl_lint.project.origins import EXTENSION, Supplier
from cl_lint.solve.terms import TRUE
from cl_lint.suspects.compile_error import CompileSuspect
from cl_lint.trials.flags import DEFAULT_TARGET

_FOR_A_TARGET = Doubt("it depends on the target", remedies.NAME_A_DEVICE)


def options_left_out(suspect: CompileSuspect) -> Doubt | None:
    """A listed build has options that clang may not be given."""
    seed = suspect.trial.build.seed
    if seed and seed.unknown and suspect.trial.is_listed:
        return Doubt(f"{seed.origin} has options that were left out: {' '.join(seed.unknown)}")
    return None


def the_real_compiler(suspect: CompileSuspect) -> Doubt | None:
    """The real compiler may have another target, other built-ins, or the lenience of an old version."""
    error, device = suspect.error, suspect.device
    if error.kind is Kind.OTHER_TARGET:
        if device is None:
            return _FOR_A_TARGET
        is_certain = device.has_own_target and not suspect.is_chosen
        return None if is_certain else Doubt("it may be for another device")
    if error.kind is Kind.OLD_VERSION and device is None:
        return Doubt("compilers of that version were less strict")
    if not suspect.compilation.stand_ins.is_optional_builtin(error.undeclared):
        return None
    if device:
        return Doubt("this clang lacks it, but the device's compiler need not")
    return Doubt("the real compiler may have it", remedies.NAME_A_DEVICE)


def vendor_extensions(suspect: CompileSuspect) -> Doubt | None:
    """An extension or a compiler that clang does not know may bring the name, or more overloads."""
    trial, error, origins = suspect.trial, suspect.error, suspect.file.origins
    name, syntax = error.undeclared, suspect.file.syntax
    is_unknown = (
        bool(name) and syntax.mentions(name) and not (syntax.declares(name) or origins.is_sources(name))
    )
    if not is_unknown and (error.kind is not Kind.NO_OVERLOAD or trial.is_listed):
        return None
    around = [region for region in trial.text.taken if region.holds(suspect.span) and region.when is not TRUE]
    if is_unknown or error.name.startswith(("atom", "sub_group", "work_group")):
        around = trial.text.taken
    names = {name for each in around for own in each.own_text for name in EXTENSION.findall(own.text)}
    if not is_unknown:
        tested = {var.name for each in around for var in each.when.variables() if var in trial.build.model}
        names.update(
            name for name in tested if is_builtin(name) and origins.origin(name) is Supplier.COMPILER
        )
    unknown = names - {"__OPENCL_VERSION__", *suspect.compilation.clang.predefined(trial.command.flags)}
    if not unknown or (is_unknown and (suspect.device or trial.lacks_a_feature)):
        return None
    return Doubt(f"the compiler that has {min(unknown)} may accept it", remedies.NAME_A_DEVICE)


def version(suspect: CompileSuspect) -> Doubt | None:
    """Another version of OpenCL C accepts the code, and nobody has said which one the host asks for."""
    flags = suspect.compilation.experiments.with_other_flags(suspect.trial, suspect.error)
    return Doubt("another version accepts it", remedies.of_version(flags)) if flags else None


def guessed_target(suspect: CompileSuspect) -> Doubt | None:
    """A target that was guessed for some other line's sake may lack what this line needs."""
    if any(flag.startswith("--target") for flag in suspect.trial.guesses.flags):
        usual = suspect.compilation.runner.with_flags(suspect.trial, (DEFAULT_TARGET,))
        if not usual.find(suspect.error) and not usual.fails_at(suspect.error, Kind.OTHER_TARGET):
            return _FOR_A_TARGET
    return None
