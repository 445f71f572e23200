"""What closes an open question. Only a setting that is known to do so is offered to paste."""

from cl_lint.finding import Remedy
from cl_lint.solve import logic
from cl_lint.solve.terms import Cond
from cl_lint.symbolic.declared import Declared
from cl_lint.symbolic.on_options import as_text

_RECORD = "record the real builds with `cl-lint record -- COMMAND`"
_OPTIONS_IN_A_MIX = range(2, 5)  # a line for more would rule out too little to help

RECORD = Remedy(f"{_RECORD}, or list them under `builds`")
SUPPLY = Remedy(f"{_RECORD}, or give these macros the host's values with -D or `defines`")
NAME_THE_PRELUDE = Remedy(f"{_RECORD}, or name the files that come before this one under `prelude`")
NAME_A_DEVICE = Remedy("name the device with --device or `devices`")
NAME_THE_FOLDER = Remedy("name its folder with -I or `include-dirs`")
ENABLE_EARLIER = Remedy("enable the extension before its first use", is_error=True)
MEND_THE_OLD_ERROR = Remedy("mend the error that was there before", is_error=True)


def of_version(flags: tuple[str, ...]) -> Remedy:
    from cl_lint.settings.write import setting

    return Remedy("if the host asks for that version, say so", setting("compile-flags", flags))


def of_mix(mix: Cond, declared: Declared) -> Remedy:
    if line := assume_line(mix, declared):
        return Remedy("if the host never passes such a mix, say so", line, is_error=True)
    return RECORD._replace(is_error=True)


def assume_line(mix: Cond, declared: Declared) -> str | None:
    """The setting that rules out a mix of a few options, if a guard can say it."""
    from cl_lint.settings.write import setting

    guard = as_text(logic.negate(mix), declared) if len(mix.variables()) in _OPTIONS_IN_A_MIX else None
    return guard and setting("assume", [guard])
