"""A build as a command: its options, its stand-ins, and the compiler's macros as its model has them."""

import os
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from cl_lint.analysis.builds.listed import settings_build
from cl_lint.analysis.builds.planner import TYPE_EXTENSIONS, Build, Planner, is_feature_test
from cl_lint.analysis.compile.clang import Clang
from cl_lint.analysis.compile.command import Command
from cl_lint.analysis.compile.program import Program
from cl_lint.analysis.compile.stand_ins import FILLER, VALUE, StandIn, for_role
from cl_lint.solve.terms import Cond, Evaluation, Model, Var, VarKind
from cl_lint.solve.values import UNDEFINED
from cl_lint.source import tokens
from cl_lint.source.loader import header_name

# It needs no SDK, has every extension, and is the same on every machine.
DEFAULT_TARGET = "--target=spir64"
_VERSION = "__OPENCL_C_VERSION__"
_DRIVER_VERSION = "__OPENCL_VERSION__"


class Guesses(NamedTuple):
    """What has been invented for a kernel: stand-ins by name, flags such as a target, and a first line."""

    stand_ins: dict[str, StandIn]
    flags: tuple[str, ...] = ()
    preamble: str = ""

    def with_flags(self, flags: tuple[str, ...]) -> "Guesses":
        return self._replace(flags=(*(flag for flag in self.flags if flag not in flags), *flags))

    def with_stand_ins(self, more: Iterable[StandIn]) -> "Guesses":
        return self._replace(stand_ins={**self.stand_ins, **{each.name: each for each in more}})


class Prepared(NamedTuple):
    """A build's command, the values that its guards see, and the macros whose definitions are made up."""

    build: Build
    command: Command
    model: Model
    invented: dict[str, StandIn]


class CommandMaker:
    """The commands for one kernel's builds."""

    def __init__(self, program: Program, planner: Planner, clang: Clang) -> None:
        self._file = file = program.file
        self._program = program
        self._planner = planner
        self._clang = clang
        self._settings = settings_build(file.declared.settings)
        self._tested = {var.name: var for var in planner.tested if var.kind is VarKind.MACRO}
        self._feature_tests = [
            var
            for var in planner.tested
            if is_feature_test(var) and program.macros.keys().isdisjoint(tokens.names(var.name))
        ]
        self._conditions = list(dict.fromkeys(region.when for region in program.regions))
        self._reading: dict[Var, list[Cond]] = {}

    def predefined(self) -> dict[str, str]:
        return self._clang.predefined(_merged(self._settings.flags))

    def given_flags(self, build: Build) -> tuple[str, ...]:
        """Those that the user chose."""
        return (*(build.seed.flags if build.seed else ()), *self._settings.flags)

    def as_listed(self, build: Build) -> Prepared:
        assert build.seed is not None
        flags = _merged(self.given_flags(build))
        predefined = self._clang.predefined(flags)
        version = _number(predefined.get(_VERSION, "120"))
        driver = {_DRIVER_VERSION: str(version)} if self._program.syntax.mentions(_DRIVER_VERSION) else {}
        model = {
            self._tested[name]: _number(text)
            for name, text in {**predefined, **driver}.items()
            if name in self._tested and name not in build.seed.macros
        }
        macros = {name: f"-D{name}={text}" for name, text in driver.items()} | _by_name(build.seed.options)
        return Prepared(
            build, self._command(build, flags, macros), model | build.model | self._answers(flags), {}
        )

    def prepare(self, build: Build, guesses: Guesses, needed: set[str]) -> Prepared:
        """`needed` are names that get their stand-in even if that changes some guard's mind."""
        model = dict(build.model)
        macros = _by_name(self._planner.options(build))
        invented = dict(self._invented_options(build, macros))
        wanted = {
            name: each for name, each in guesses.stand_ins.items() if name in needed or name in invented
        }
        for name, stand_in in (invented | wanted).items():
            if not self._is_given(build, name) and (name in invented or name not in macros):
                if fitted := self._fit(stand_in, build, model, name in needed):
                    invented[name], macros[name] = fitted, fitted.option
                elif name in invented and stand_in.role is not VALUE:
                    invented[name] = invented[name]._replace(role=FILLER)
        flags = _merged([*guesses.flags, *self.given_flags(build)])
        flags = _merged([*flags, *self._version_flags(build, model, flags)])
        flags += self._switched_off(model)
        macros |= self._compiler_macros(model, self._clang.predefined(flags), macros)
        command = self._command(build, flags, macros)._replace(preamble=guesses.preamble)
        return Prepared(build, command, model | self._answers(flags), invented)

    def _answers(self, flags: tuple[str, ...]) -> Model:
        """What clang says to the guards' feature tests."""
        answers = self._clang.answers([var.name for var in self._feature_tests], flags)
        return dict(zip(self._feature_tests, map(int, answers), strict=True))

    def _is_given(self, build: Build, name: str) -> bool:
        declared = self._file.declared
        return name in declared.pins or name in declared.domains or name in self._settings.macros

    def _invented_options(self, build: Build, macros: dict[str, str]) -> Iterator[tuple[str, StandIn]]:
        """The options that the solver chose and the code reads too. One that is no number gets its role."""
        listed = build.seed.options if build.seed else ()
        for name, option in macros.items():
            text = option[2 + len(name) :]
            role = self._program.role(name)
            if option in listed or self._is_given(build, name) or role is None:
                continue
            if re.fullmatch(r"(\(\.\.\.\))?=-?\d+", text):
                is_number = role is VALUE or name not in self._tested
                yield name, StandIn(name, text, role) if is_number else for_role(self._program, name, role)

    def _fit(self, stand_in: StandIn, build: Build, model: Model, is_needed: bool) -> StandIn | None:
        """The stand-in, or one like it, that leaves the guards as they are. It is entered in the model."""
        var = self._tested.get(stand_in.name)
        if var is None:
            return stand_in
        choices = [stand_in]
        if stand_in.role is VALUE and var not in model:
            choices += (other for other in stand_in.others if other.number)
        options = [(choice, self._conditions_on(var)) for choice in choices]
        if is_needed:
            zero = [stand_in._replace(text="=0")] if stand_in.role is VALUE else []
            options += [(choice, [kept]) for kept in (build.wanted, build.goal) for choice in choices + zero]
        elif stand_in.role is VALUE and var not in model and var.name not in self._program.macros:
            options.append((stand_in._replace(text="=0"), self._conditions_on(var)))
        for choice, conditions in options:
            if self._agree([*conditions, self._planner.accepted], model, {var: choice.number}):
                model[var] = choice.number
                return choice
        return None

    def _conditions_on(self, var: Var) -> list[Cond]:
        if var not in self._reading:
            self._reading[var] = [cond for cond in self._conditions if cond.vars & var.vars]
        return self._reading[var]

    @staticmethod
    def _agree(conditions: list[Cond], model: Model, changes: Model) -> bool:
        before, after = Evaluation(model), Evaluation(model | changes)
        return all(before.truth(cond) == after.truth(cond) for cond in conditions)

    def _version_flags(self, build: Build, model: Model, flags: tuple[str, ...]) -> list[str]:
        """The version in `flags` stays if the build can have it. Otherwise the model's replaces it."""
        var = self._tested.get(_VERSION)
        if var is None or var not in model:
            return []
        usual = _number(self._clang.predefined(flags).get(_VERSION, "120"))
        if self._agree([build.wanted, self._planner.accepted], model, {var: usual}):
            model[var] = usual
            return []
        return [f"-cl-std=CL{model[var] // 100}.{model[var] // 10 % 10}"]

    def _switched_off(self, model: Model) -> tuple[str, ...]:
        """With a mere -U, clang would still accept the extension's type."""
        pins = self._file.declared.pins

        def has(name: str) -> bool | None:
            if name in pins:
                return pins[name] is not None
            return self._tested[name] in model if name in self._tested else None

        off = [
            f"-{each}"
            for name, others in TYPE_EXTENSIONS.items()
            if has(name) is False and not any(map(has, others))
            for each in (name, *others[:-1])
        ]
        return ("-Xclang", f"-cl-ext={','.join(off)}") if off else ()

    def _compiler_macros(
        self, model: Model, predefined: dict[str, str], macros: dict[str, str]
    ) -> dict[str, str]:
        """An option for each macro of the compiler's whose own value would take other branches, else none."""
        options = {}
        for name, var in self._tested.items():
            is_constant = self._file.declared.is_builtin(name) and name in predefined
            if is_constant or name == _VERSION or name.startswith(("__has_", "__is_")):
                continue
            if var in self._planner.of_compiler or (name in predefined and name not in macros):
                own = _number(predefined[name]) if name in predefined else UNDEFINED
                value = model.get(var, UNDEFINED)
                if own == value or (
                    name != _DRIVER_VERSION and self._agree(self._conditions_on(var), model, {var: own})
                ):
                    options[name] = ""
                else:
                    options[name] = (
                        f"-U{name}" if value == UNDEFINED else macros.get(name, f"-D{name}={value}")
                    )
        return options

    def _command(self, build: Build, flags: tuple[str, ...], macros: dict[str, str]) -> Command:
        settings, seed = self._file.declared.settings, build.seed or self._settings
        pinned = self._settings._replace(macros={**self._settings.macros, **settings.pins})
        folders = [*seed.include_dirs, *settings.include_dirs, *self._settings.include_dirs, *self._beside()]
        includes = [*self._settings.includes, *seed.includes, *self._program.prelude]
        return Command(
            flags,
            tuple(filter(None, (macros | _by_name(pinned.options)).values())),
            tuple(dict.fromkeys(folders)),
            tuple(dict.fromkeys(includes)),
        )

    def _beside(self) -> Iterator[str]:
        """The folders of the headers that were found beside an includer under an angled name."""
        for source in self._program.sources:
            for directive in source.directives:
                header = header_name(directive.text) if directive.name == "include" else None
                for holder in (source, self._file.source) if header and not header[1] else ():
                    folder = os.path.dirname(holder.path)
                    if header and self._file.context.files.is_file(os.path.join(folder, header[0])):
                        yield folder


def _by_name(options: Iterable[str]) -> dict[str, str]:
    """The -D and -U among some options."""
    macros = (option for option in options if option.startswith(("-D", "-U")))
    return {re.split("[=(]", option[2:])[0]: option for option in macros}


def _merged(flags: Iterable[str]) -> tuple[str, ...]:
    """With one target and one version: the last of each. AMD's needs no SDK, since nothing is linked."""
    flags = [DEFAULT_TARGET, *flags]
    last = {
        flag.partition("=")[0]: at
        for at, flag in enumerate(flags)
        if flag.startswith(("--target=", "-cl-std="))
    }
    kept = tuple(flag for at, flag in enumerate(flags) if last.get(flag.partition("=")[0], at) == at)
    needs_library = flags[last["--target"]].startswith("--target=amdgcn") and "-nogpulib" not in kept
    return kept + ("-nogpulib",) * needs_library


def _number(text: str) -> int:
    return int(text) if text.isdigit() else 1
