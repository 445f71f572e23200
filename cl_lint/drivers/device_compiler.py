"""The compiler for a stated device: clang as the device's profile describes it, and then the real one.

Clang goes first, since it is quick and says the most about an error. If there is a real compiler, its verdict
stands: a build that it accepts is clean, and where clang found nothing, its errors are the build's.
"""

import re
import shlex
from collections.abc import Sequence

from cl_lint.compiler.clang import Outcome
from cl_lint.compiler.command import Command
from cl_lint.compiler.diagnostics import Diagnostic
from cl_lint.compiler.messages import Kind
from cl_lint.compiler.sources import Sources
from cl_lint.compiler.toolchain import Toolchain
from cl_lint.devices.device import Device
from cl_lint.drivers import probes
from cl_lint.drivers.profile_compiler import ProfileCompiler
from cl_lint.drivers.real_compiler import RealCompiler
from cl_lint.source.file import Span
from cl_lint.source.paths import display

_VALUE = re.compile(r"(?<=^-U).*|=\d+$")  # what may differ from the option that was probed
_PROBED = {_VALUE.sub("", option): option for option in probes.OPTIONS}


class DeviceCompiler(ProfileCompiler):
    """Clang for one device, with the real compiler's verdict and the options that the device refuses."""

    def __init__(self, toolchain: Toolchain, sources: Sources, device: Device) -> None:
        super().__init__(toolchain, sources, device)
        self._real = device.driver and RealCompiler(device.driver, sources, bool(toolchain.identity))
        self._start = Span(sources.kernel, 0, 0)
        self._beyond_clang: set[Command] = set()  # the builds whose first error clang does not give

    def close(self) -> None:
        super().close()
        if self._real:
            self._real.close()

    def reproduction(self, command: Command) -> str:
        if command not in self._beyond_clang:
            return super().reproduction(self._imitated[command])
        words = ["--compile", "--device", self._device.spelling, *command.macros]
        return shlex.join(["cl-lint", "check", *words, "--", display(self._sources.kernel.path)])

    def check(self, commands: Sequence[Command]) -> list[Outcome]:
        of_clang = dict(zip(commands, super().check(commands), strict=True))
        outcomes = dict(of_clang)
        if self._real:
            # Where clang has failed, the build may read a file that it must not.
            asked = [command for command in of_clang if not of_clang[command].failure]
            # Flags may be meant for clang or for another device, so the driver gets only those that it takes.
            plain = [each._replace(flags=tuple(filter(self._takes, each.flags))) for each in asked]
            verdicts = self._real.map(self._real.check, plain, self._toolchain.jobs)
            for command, real in zip(asked, verdicts, strict=True):
                outcomes[command] = _last_word(of_clang[command], real)
            self.timeouts = max(self.timeouts, self._real.timeouts)
        return [self._completed(command, outcomes[command], of_clang[command]) for command in commands]

    def _completed(self, command: Command, outcome: Outcome, of_clang: Outcome) -> Outcome:
        errors = [self._placed(command, error) for error in outcome.errors]
        for option in command.written:
            if self._takes(option) is False:
                message = f"{self._device.name} does not take the option {option}"
                errors.append(Diagnostic(self._start, message, Kind.SEMANTIC, "", [], is_real=True))
        if errors and errors[0].span not in (error.span for error in of_clang.errors):
            self._beyond_clang.add(command)
        return outcome._replace(errors=errors)

    def _placed(self, command: Command, error: Diagnostic) -> Diagnostic:
        """The error with a place: a missing body's last use, or the kernel's start for other late errors."""
        if error.kind is Kind.NO_BODY:
            uses = self._after(f"\n#pragma GCC poison {error.name}", self._imitated[command]).errors
            places = [each.span for each in uses if each.span and "poisoned" in each.message]
            return error._replace(span=places[-1] if places else self._start)
        return error._replace(span=error.span or self._start) if error.is_real else error

    def _takes(self, option: str) -> bool | None:
        """Whether the device accepts an option. None if that is not known."""
        probed = _PROBED.get(_VALUE.sub("", option))
        if probed and self._real:
            return self._real.takes(probed)
        return self._device.options.get(probed or option)


def _last_word(of_clang: Outcome, real: Outcome) -> Outcome:
    """The real outcome, or clang's where both object to one thing, since its notes tell of causes."""
    if real.errors and of_clang.errors:
        own, *others = of_clang.errors
        if own.span == real.errors[0].span or (own.undeclared and own.name == real.errors[0].name):
            return Outcome([own._replace(is_real=own.span is not None), *others])
    return real
