"""A build as a command: its options and its stand-ins, with the flags that it needs."""

import os
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from cl_lint.builds.listed import settings_build
from cl_lint.builds.planner import Build, Planner
from cl_lint.compiler.command import Command
from cl_lint.project.origins import is_capitalised
from cl_lint.proofs.engine import Engine
from cl_lint.solve.terms import Cond, Model, VarKind
from cl_lint.source import tokens
from cl_lint.source.loader import header_name
from cl_lint.trials.flags import CompilerFlags
from cl_lint.trials.host_values import HostValues
from cl_lint.trials.stand_ins import FILLER, SIZES, VALUE, Guesses, StandIn, StandIns


class Prepared(NamedTuple):
    """A build's command, the values that its guards see, and the macros whose definitions are made up."""

    build: Build
    command: Command
    model: Model
    guesses: Guesses
    invented: dict[str, StandIn]
    passed: dict[str, StandIn]  # the values that are the host's own


class CommandMaker:
    """The commands for one kernel's builds."""

    def __init__(
        self, file: Engine, stand_ins: StandIns, planner: Planner, flags: CompilerFlags, host: HostValues
    ) -> None:
        self._file = file
        self._program = file.program
        self._stand_ins = stand_ins
        self._planner = planner
        self._settings = settings_build(file.declared.settings)
        self._tested = {var.name: var for var in planner.tested if var.kind is VarKind.MACRO}
        self._flags = flags
        self.host = host

    def given_flags(self, build: Build) -> tuple[str, ...]:
        """The flags that the user or the host chose."""
        return (*(build.seed.flags if build.seed else self.host.flags(build)), *self._settings.flags)

    def as_listed(self, build: Build) -> Prepared:
        assert build.seed is not None
        model = dict(build.model)
        flags = self._flags.as_given(self.given_flags(build), model)
        model = {var: value for var, value in model.items() if build.seed.macros.get(var.name, True)}
        return Prepared(
            build,
            self._command(build, flags, _by_name(build.seed.options))._replace(written=build.seed.written),
            model | self._flags.answers(flags),
            Guesses({}),
            {},
            {},
        )

    def prepare(self, build: Build, guesses: Guesses, needed: set[str]) -> Prepared:
        """`needed` are names that get their stand-in even if that changes some guard's mind."""
        model = dict(build.model)
        macros = _by_name(self._planner.options(build))
        invented = dict(self._invented_options(build, macros))
        seeds = build.seed.macros if build.seed else {}
        if build.seed:  # a stand-in would break the host's own declaration
            needed = needed - build.seed.made_names
        guessed = needed | (invented.keys() - seeds.keys())
        wanted = invented | {name: each for name, each in guesses.stand_ins.items() if name in guessed}
        values, passed = self.host.of(build), {}
        for name in (values.keys() & wanted.keys()) - seeds.keys():
            if values[name].is_sure or name not in guesses.revised:
                wanted[name] = wanted[name]._replace(text=values[name].text)
        for name, stand_in in wanted.items():
            if stand_in.option == macros.get(name) and name in seeds:
                continue
            if not self._is_given(build, name) and (name in invented or name not in macros):
                if fitted := self._fit(stand_in, build, model, name in needed):
                    invented[name], macros[name] = fitted, fitted.option
                    if values.get(name) == (fitted.text, True):
                        passed[name] = invented.pop(name)
                elif name in invented and stand_in.role is not VALUE:
                    invented[name] = invented[name]._replace(role=FILLER)
        flags = self._flags.for_build(
            self._planner, build, [*guesses.flags, *self.given_flags(build)], model, macros
        )
        command = self._command(build, flags, macros)._replace(preamble=guesses.preamble)
        return Prepared(build, command, model | self._flags.answers(flags), guesses, invented, passed)

    def _is_given(self, build: Build, name: str) -> bool:
        declared = self._file.declared
        return name in declared.pins or name in declared.domains or name in self._settings.macros

    def _invented_options(self, build: Build, macros: dict[str, str]) -> Iterator[tuple[str, StandIn]]:
        """The options that the code reads, and that nobody is known to pass in this very mix.

        Those are the seed's, copies of the source's defaults, and the numbers that the solver chose. A number
        for what is no value gives way to a stand-in of its role.
        """
        listed = build.seed.options if build.seed else ()
        for name, option in macros.items():
            text = option[2 + len(name) :]
            role = self._stand_ins.role(name)
            if self._is_given(build, name) or role is None or option.startswith("-U"):
                continue
            if option in listed:
                yield name, StandIn(name, text, role)
            elif re.fullmatch(r"(\(\.\.\.\))?=-?\d+", text):
                is_number = role is VALUE or name not in self._tested
                yield name, StandIn(name, text, role) if is_number else self._stand_ins.for_role(name, role)
            elif role is VALUE and self._is_a_local_default(name, text[1:]):
                yield name, StandIn(name, text, role)

    def _is_a_local_default(self, name: str, body: str) -> bool:
        """Whether a body is the source's own for a macro, and reads variables that earlier code may lack."""
        is_own = any(macro.body == body for macro in self._program.macros.get(name, ()))
        return is_own and not all(map(is_capitalised, tokens.names(body)))

    def _fit(self, stand_in: StandIn, build: Build, model: Model, is_needed: bool) -> StandIn | None:
        """The stand-in, or one like it, that leaves the guards as they are. It is entered in the model."""
        var = self._tested.get(stand_in.name)
        if var is None:
            return stand_in
        choices = [stand_in]
        if stand_in.role is VALUE and model.get(var, 0) <= 0:
            choices += (stand_in._replace(text=text) for text in SIZES)
        options: list[tuple[StandIn, list[Cond] | None]] = [(choice, None) for choice in choices]
        if is_needed:
            zero = [stand_in._replace(text="=0")] if stand_in.role is VALUE else []
            planned = [stand_in._replace(text=f"={model[var]}")] if zero and var in model else []
            # Few sizes can be 0, and fewer less than that.
            numbers = planned + zero if model.get(var, 0) > 0 else zero + planned
            options += [(choice, [build.wanted]) for choice in choices + numbers]
            options += [(choice, [build.goal]) for choice in choices + zero]
        elif stand_in.role is VALUE and var not in model and var.name not in self._program.macros:
            options.append((stand_in._replace(text="=0"), None))
        for choice, conditions in options:
            if all(
                self._program.agree(each, model, var, choice.number)
                for each in (conditions, [self._planner.accepted])
            ):
                model[var] = choice.number
                return choice
        return None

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
            joined=seed.joined,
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
