"""The flags that make clang the compiler that a build is planned for: its target, version and features."""

from collections.abc import Iterable

from cl_lint.builds.listed import settings_build
from cl_lint.builds.planner import Build, Planner, is_feature_test
from cl_lint.compiler.clang import Clang
from cl_lint.devices import features
from cl_lint.proofs.engine import Engine
from cl_lint.proofs.options import set_by_compiler
from cl_lint.solve.terms import Cond, Model, VarKind
from cl_lint.solve.values import UNDEFINED
from cl_lint.source import tokens

# It needs no SDK, has every extension, and is the same on every machine.
DEFAULT_TARGET = "--target=spir64"
_OF_A_DEVICE = ("--target=", "-cl-std=", "-mcpu=", "-march=")
_VERSION = "__OPENCL_C_VERSION__"
_DRIVER_VERSION = "__OPENCL_VERSION__"


class CompilerFlags:
    """The flags for one kernel's builds. Each method enters what clang will define in the model."""

    def __init__(self, file: Engine, clang: Clang) -> None:
        self._file = file
        self._program = program = file.program
        self._clang = clang
        self._declared = file.declared
        self.stated = settings_build(self._declared.settings).flags
        self._tested = {var.name: var for var in program.tested if var.kind is VarKind.MACRO}
        # A source may define `__has_builtin` for the compilers that lack it.
        self._feature_tests = [
            var
            for var in program.tested
            if is_feature_test(var) and program.macros.keys().isdisjoint(tokens.names(var.name)[1:])
        ]

    def merged(self, flags: Iterable[str]) -> tuple[str, ...]:
        """With one target and one version: the device's, or else the last of each."""
        flags = [DEFAULT_TARGET, *flags]
        others = [flag for flag in flags if not flag.startswith(_OF_A_DEVICE)]
        if device := self._declared.settings.device:  # its compiler adds the target
            standard = device.given(flags).standard
            return (*others, f"-cl-std={standard}") if standard else tuple(others)
        last = {flag.partition("=")[0]: flag for flag in flags if flag.startswith(_OF_A_DEVICE)}
        no_sdk = ["-nogpulib"] if last["--target"].startswith("--target=amdgcn") else []
        return (*last.values(), *no_sdk, *others)

    def as_given(self, given: Iterable[str], model: Model) -> tuple[str, ...]:
        flags = self.merged(given)
        predefined = self._clang.predefined(flags)
        if self._file.syntax.mentions(_DRIVER_VERSION) and _DRIVER_VERSION not in predefined:
            predefined = {_DRIVER_VERSION: predefined.get(_VERSION, "120"), **predefined}
            flags += (f"-D{_DRIVER_VERSION}={predefined[_DRIVER_VERSION]}",)
        for name in predefined.keys() & self._tested.keys():
            model.setdefault(self._tested[name], _number(predefined[name]))
        return flags

    def for_build(
        self, planner: Planner, build: Build, given: list[str], model: Model, macros: dict[str, str]
    ) -> tuple[str, ...]:
        """The options for the compiler's own macros go in `macros`, by name."""
        flags = self.merged(
            [*given, *self._version([build.wanted, planner.accepted], model, self.merged(given))]
        )
        predefined = self._clang.predefined(flags)
        macros |= self._own_macros(model, predefined, macros)
        # With a mere -U, clang would still accept the feature.
        wanted = {name: True for name, var in self._tested.items() if var in model}
        wanted |= {name: False for name, option in macros.items() if option.startswith("-U")}
        wanted |= {name: macro is not None for name, macro in self._declared.pins.items()}
        return flags + features.switched_off(wanted, predefined)

    def answers(self, flags: tuple[str, ...]) -> Model:
        """What clang says to the guards' feature tests."""
        answers = self._clang.answers([var.name for var in self._feature_tests], flags)
        return dict(zip(self._feature_tests, map(int, answers), strict=True))

    def _version(self, kept: list[Cond], model: Model, flags: tuple[str, ...]) -> list[str]:
        """The version in `flags` stays if the build can have it. Otherwise the model's replaces it."""
        var = self._tested.get(_VERSION)
        if var is None or var not in model:
            return []
        usual = _number(self._clang.predefined(flags).get(_VERSION, "120"))
        if self._program.agree(kept, model, var, usual):
            model[var] = usual
            return []
        return [f"-cl-std=CL{model[var] // 100}.{model[var] // 10 % 10}"]

    def _own_macros(self, model: Model, predefined: dict[str, str], macros: dict[str, str]) -> dict[str, str]:
        """An option for each macro of the compiler's whose own value would take other branches, else none."""
        options = {}
        for name, var in self._tested.items():
            is_constant = self._declared.is_builtin(name) and name in predefined
            if is_constant or name == _VERSION or name.startswith(("__has_", "__is_")):
                continue
            if set_by_compiler(var, self._declared, self._file.language) or (
                name in predefined and name not in macros
            ):
                own = _number(predefined[name]) if name in predefined else UNDEFINED
                value = model.get(var, UNDEFINED)
                is_idle = name != _DRIVER_VERSION and self._program.agree(None, model, var, own)
                option = f"-U{name}" if value == UNDEFINED else macros.get(name, f"-D{name}={value}")
                options[name] = "" if own == value or is_idle else option
        return options


def _number(text: str) -> int:
    return int(text) if text.isdigit() else 1
