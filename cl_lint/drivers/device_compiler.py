"""The compiler for a stated device: clang as the device's profile describes it, and then the real one.

Clang goes first, since it is quick and says the most about an error. If there is a real compiler, its verdict
stands: a build that it accepts is clean, and where clang found nothing, its errors are the build's.
"""

import re
import shlex
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from cl_lint.cache import key_of, load, save
from cl_lint.compiler import limits
from cl_lint.compiler.clang import Clang, Outcome
from cl_lint.compiler.command import Command
from cl_lint.compiler.diagnostics import Diagnostic
from cl_lint.compiler.messages import Kind
from cl_lint.compiler.sources import Sources
from cl_lint.compiler.toolchain import Toolchain
from cl_lint.devices import features
from cl_lint.devices.builtins import is_builtin
from cl_lint.devices.device import Device
from cl_lint.drivers import linking, probes
from cl_lint.drivers.imitation import WHOLE_HEADER, Imitation
from cl_lint.drivers.real_compiler import RealCompiler
from cl_lint.source.file import Span
from cl_lint.source.paths import display

_WORD = re.compile(r"\w+")
_FUNCTION_HEAD = re.compile(r"^[ \t]*(?!return|else)(?:\w+[ \t*]+)+(\w+) ?\(", re.MULTILINE)
_PROTOTYPE = re.compile(_FUNCTION_HEAD.pattern + r"[^;{}]*\)\s*;", re.MULTILINE)
_VALUE = re.compile(r"(?<=^-U).*|=\d+$")  # what may differ from the option that was probed
_PROBED = {_VALUE.sub("", option): option for option in probes.OPTIONS}


class DeviceCompiler(Clang):
    """A command has the host's flags alone. This adds the device's target, version and features."""

    def __init__(self, toolchain: Toolchain, sources: Sources, device: Device) -> None:
        super().__init__(toolchain, sources)
        self._device = device
        self._words = {word for source in sources.all for word in _WORD.findall(source.code)}
        # Clang's table of built-ins yields to a function of the same name. A driver's header does not.
        heads = (name for source in sources.all for name in _FUNCTION_HEAD.findall(source.code))
        self._header = WHOLE_HEADER if device.dialect.built_ins and any(map(is_builtin, heads)) else ()
        self._has_prototypes = any(_PROTOTYPE.search(source.code) for source in sources.all)
        self._unlinked: dict[Command, list[str]] = {}
        self._imitated: dict[Command, Command] = {}
        self._beyond_clang: set[Command] = set()  # the builds with an error that clang does not give
        self._real = device.driver and RealCompiler(device.driver, sources, bool(toolchain.identity))

    def close(self) -> None:
        super().close()
        if self._real:
            self._real.close()

    @property
    def builds(self) -> int:
        return len(self._imitated)

    def predefined(self, flags: tuple[str, ...], text: str = "") -> dict[str, str]:
        imitation = Imitation(self._device.given(flags))
        preamble = imitation.preamble(self._device.dialect.macros)
        return super().predefined(imitation.flags(flags), f"{preamble}\n{text}")

    def reproduction(self, command: Command) -> str:
        if command not in self._beyond_clang:
            return super().reproduction(self._imitated[command])
        words = ["--compile", "--device", self._device.spelling, *command.macros]
        return shlex.join(["cl-lint", "check", *words, "--", display(self._sources.kernel.path)])

    def check(self, commands: Sequence[Command]) -> list[Outcome]:
        outcomes = self._by_imitation(commands)
        if self._real:
            asked = [command for command, outcome in outcomes.items() if not _is_settled(outcome)]
            # Flags may be meant for clang or for another device, so the driver gets only those that it takes.
            plain = [each._replace(flags=tuple(filter(self._takes, each.flags))) for each in asked]
            verdicts = self._real.map(self._real.check, plain, self._toolchain.jobs)
            for command, real in zip(asked, verdicts, strict=True):
                outcomes[command] = self._last_word(command, outcomes[command], real)
            self.timeouts = max(self.timeouts, self._real.timeouts)
        elif self._device.dialect.features.get("calls with no body") is False:
            outcomes |= {
                each: self._linked(each) for each, outcome in outcomes.items() if outcome == Outcome([])
            }
        return [self._with_refusals(command, outcomes[command]) for command in commands]

    def is_for_lack_of(self, extension: str, command: Command, error: Diagnostic) -> bool:
        """Whether an error's statement would compile if the device had an extension."""
        granted = {each: True for each in features.KHRONOS if extension in features.with_dependents([each])}
        device = self._device.given(command.flags)
        dialect = device.dialect._replace(features={**device.dialect.features, **granted})
        command = command._replace(macros=(*command.macros, *(f"-D{name}=1" for name in sorted(granted))))
        (outcome,) = super().check(
            [self._imitate(command, replace(device, dialects={device.standard: dialect}))]
        )
        return not outcome.failure and all(each.span not in (None, error.span) for each in outcome.errors)

    def _imitate(self, command: Command, device: Device) -> Command:
        imitation = Imitation(device)
        more = " ".join([*command.macros, command.joined.text if command.joined else ""])
        passed = {re.split("[=(]", option[2:])[0] for option in command.macros}
        lines = imitation.preamble(self._words.union(_WORD.findall(more)), passed)
        flags = imitation.flags(command.flags) + self._header
        return command._replace(flags=flags, preamble=f"{lines}\n{command.preamble}".strip())

    def _by_imitation(self, commands: Sequence[Command]) -> dict[Command, Outcome]:
        """Clang's outcomes. A build that may miss a built-in is tried again with the whole header."""
        new = {
            each: self._imitate(each, self._device.given(each.flags))
            for each in commands
            if each not in self._imitated
        }
        for command, outcome in zip(new, super().check(list(new.values())), strict=True):
            needs_header = not self._header and any(
                self._may_be_in_header(command, each) for each in outcome.errors
            )
            flags = new[command].flags + (WHOLE_HEADER if needs_header else ())
            self._imitated[command] = new[command]._replace(flags=flags)
        outcomes = super().check([self._imitated[each] for each in commands])
        return {
            command: outcome._replace(
                errors=Imitation(self._device.given(command.flags)).kept(outcome.errors)
            )
            for command, outcome in zip(commands, outcomes, strict=True)
        }

    def _may_be_in_header(self, command: Command, error: Diagnostic) -> bool:
        built_ins = self._device.given(command.flags).dialect.built_ins
        if error.kind is Kind.NO_OVERLOAD:
            return bool(built_ins) and is_builtin(error.name)
        return built_ins.get(error.undeclared, False)

    def _linked(self, command: Command) -> Outcome:
        """The outcome of a build that passed the syntax check, on a device that needs every body."""
        if not self._has_prototypes and "-cl-opt-disable" not in command.flags:
            return Outcome([])
        if command not in self._unlinked:
            self._unlinked[command] = self._without_body(self._imitated[command])
        if not self._unlinked[command]:
            return Outcome([])
        name = self._unlinked[command][0]
        message = f"'{name}' has no body, so the build does not link"
        return self._last_word(
            command, Outcome([]), Outcome([Diagnostic(None, message, Kind.NO_BODY, name, [])])
        )

    def _without_body(self, command: Command) -> list[str]:
        arguments = [word for word in self._arguments(command) if word not in ("-fsyntax-only", "-H")]
        text = self._input(command)
        key = key_of(self._toolchain.identity, self._sources.texts, arguments, text, linking.EMIT)
        names: list[str] | None = load([key]).get(key) if self._toolchain.identity else None
        if names is None:
            ir = self._write("build.ll", "")
            files = ["-o", ir, self._write("build.cl", text)]
            ended = self._processes.run(
                [self._toolchain.path, *self._overlay, *arguments, *linking.EMIT, *files], limits.SECONDS
            )
            names = linking.without_body(Path(ir).read_text("latin-1")) if ended.status == 0 else []
            if self._toolchain.identity and ended.status == 0:
                save({key: names})
        return [name for name in names if name in self._words and not is_builtin(name)]

    def _last_word(self, command: Command, of_clang: Outcome, real: Outcome) -> Outcome:
        if not real.errors:
            return real
        first = real.errors[0]
        # Where both object to one thing, clang's errors have the notes that tell what may have caused it.
        for error in of_clang.errors[:1]:
            if error.span == first.span or (error.undeclared and error.name == first.name):
                return Outcome([error._replace(is_real=True), *of_clang.errors[1:]])
        self._beyond_clang.add(command)
        return Outcome(
            [error._replace(span=error.span or self._place(command, error)) for error in real.errors]
        )

    def _place(self, command: Command, error: Diagnostic) -> Span:
        """Where the build last names the function that a linker misses, or else the kernel's start."""
        imitated = self._imitated[command]
        poisoned = imitated._replace(preamble=f"{imitated.preamble}\n#pragma GCC poison {error.name}")
        errors = super().check([poisoned])[0].errors if error.name else []
        places = [each.span for each in errors if each.span and "poisoned" in each.message]
        return places[-1] if places else Span(self._sources.kernel, 0, 0)

    def _takes(self, option: str) -> bool | None:
        """Whether the device accepts an option. None if that is not known."""
        probed = _PROBED.get(_VALUE.sub("", option))
        if probed and self._real:
            return self._real.takes(probed)
        return self._device.options.get(probed or option)

    def _with_refusals(self, command: Command, outcome: Outcome) -> Outcome:
        refused = [option for option in command.written if self._takes(option) is False]
        if not refused:
            return outcome
        self._beyond_clang.add(command)
        message = f"{self._device.name} does not take the option {refused[0]}"
        return Outcome(
            [Diagnostic(Span(self._sources.kernel, 0, 0), message, Kind.SEMANTIC, "", [], is_real=True)]
        )


def _is_settled(outcome: Outcome) -> bool:
    """Whether no real compiler could accept the build, or none may be given it."""
    return bool(outcome.failure) or any(
        error.kind is Kind.MISSING_FILE
        or (error.message.startswith(("use of undeclared", "unknown type")) and not is_builtin(error.name))
        for error in outcome.errors
    )
