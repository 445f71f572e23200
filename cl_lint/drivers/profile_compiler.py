"""Clang as a device's profile describes it. `imitation` says how, and `linking` finds missing bodies."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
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
from cl_lint.drivers import linking
from cl_lint.drivers.imitation import WHOLE_HEADER, Imitation

_WORD = re.compile(r"\w+")
_FUNCTION_HEAD = re.compile(r"^[ \t]*(?!return|else)(?:\w+[ \t*]+)+(\w+) ?\(", re.MULTILINE)
_PROTOTYPE = re.compile(_FUNCTION_HEAD.pattern + r"[^;{}]*\)\s*;", re.MULTILINE)
_IMPLICIT = "\nint implicit_{0}(void);\n#define {0}(...) implicit_{0}()"


class ProfileCompiler(Clang):
    """Clang with a device's target, version and features. The commands have the host's flags alone."""

    def __init__(self, toolchain: Toolchain, sources: Sources, device: Device) -> None:
        super().__init__(toolchain, sources)
        self._device = device
        code = "\n".join(source.code for source in sources.all)
        self._words = set(_WORD.findall(code))
        self._has_prototypes = _PROTOTYPE.search(code) is not None
        # Clang's table of built-ins yields to a function of the same name. A driver's header does not.
        may_clash = device.dialect.built_ins and any(map(is_builtin, _FUNCTION_HEAD.findall(code)))
        self._header = WHOLE_HEADER if may_clash else ()
        self._imitated: dict[Command, Command] = {}
        self._without_body = cache(self._link)

    @property
    def builds(self) -> int:
        return len(self._imitated)

    def predefined(self, flags: tuple[str, ...], text: str = "") -> dict[str, str]:
        imitation = Imitation(self._device.given(flags))
        preamble = imitation.preamble(self._device.dialect.macros)
        return super().predefined(imitation.flags(flags), f"{preamble}\n{text}")

    def check(self, commands: Sequence[Command]) -> list[Outcome]:
        """Each build's outcome. A build that may miss a built-in is tried again with the whole header."""
        new = [each for each in commands if each not in self._imitated]
        first = [self._imitate(each, self._device.given(each.flags)) for each in new]
        for command, imitated, outcome in zip(new, first, super().check(first), strict=True):
            self._imitated[command] = imitated
            if not self._header and any(self._may_be_in_header(command, each) for each in outcome.errors):
                self._imitated[command] = imitated._replace(flags=imitated.flags + WHOLE_HEADER)
        outcomes = super().check([self._imitated[each] for each in commands])
        return list(map(self._as_device, commands, outcomes))

    def is_for_lack_of(self, extension: str, command: Command, error: Diagnostic) -> bool:
        """Whether an error would go away if the device had an extension."""
        granted = sorted(each for each in features.KHRONOS if extension in features.with_dependents([each]))
        device = self._device.given(command.flags)
        dialect = device.dialect._replace(
            features={**device.dialect.features, **dict.fromkeys(granted, True)}
        )
        command = command._replace(
            macros=(*command.macros, *(f"-D{name}=1" for name in granted)),
            preamble=f"#pragma OPENCL EXTENSION {extension} : enable",
        )
        device = replace(device, dialects={device.standard: dialect})
        outcome = self._after("", self._imitate(command, device))
        return not outcome.failure and all(each.span not in (None, error.span) for each in outcome.errors)

    def _after(self, lines: str, imitated: Command) -> Outcome:
        """Clang's own outcome for a build with more lines before it."""
        return super().check([imitated._replace(preamble=imitated.preamble + lines)])[0]

    def _imitate(self, command: Command, device: Device) -> Command:
        imitation = Imitation(device)
        more = " ".join([*command.macros, command.joined.text if command.joined else ""])
        passed = {re.split("[=(]", option[2:])[0] for option in command.macros}
        lines = imitation.preamble(self._words.union(_WORD.findall(more)), passed)
        flags = imitation.flags(command.flags) + self._header
        return command._replace(flags=flags, preamble=f"{lines}\n{command.preamble}".strip())

    def _may_be_in_header(self, command: Command, error: Diagnostic) -> bool:
        built_ins = self._device.given(command.flags).dialect.built_ins
        if error.kind is Kind.NO_OVERLOAD:
            return bool(built_ins) and is_builtin(error.name)
        return built_ins.get(error.undeclared, False)

    def _as_device(self, command: Command, outcome: Outcome) -> Outcome:
        """Clang's outcome without the errors that the device does not give, and with that of its linker."""
        device, imitated = self._device.given(command.flags), self._imitated[command]
        errors = Imitation(device).kept(outcome.errors)
        # A real compiler links for itself.
        if outcome.failure or device.driver or device.dialect.features.get("calls with no body", True):
            return outcome._replace(errors=errors)
        if errors:
            if device.dialect.features.get("undeclared calls") and self._links_anyway(imitated, errors):
                return Outcome([])
            return Outcome(errors)
        if self._has_prototypes or "-cl-opt-disable" in command.flags:
            for name in self._without_body(imitated) or ():
                if name in self._words:
                    return Outcome(
                        [Diagnostic(None, f"'{name}' has no body to link", Kind.NO_BODY, name, [])]
                    )
        return Outcome([])

    def _links_anyway(self, imitated: Command, errors: list[Diagnostic]) -> bool:
        """Whether all errors are calls of undeclared functions, that come later or that no kernel reaches."""
        if not all(error.undeclared and "function" in error.message for error in errors):
            return False
        lines = "".join(map(_IMPLICIT.format, sorted({error.name for error in errors})))
        return self._without_body(imitated._replace(preamble=imitated.preamble + lines)) == []

    def _link(self, imitated: Command) -> list[str] | None:
        """The functions that a linker would miss. None if clang makes no IR of the build."""
        arguments = [word for word in self._arguments(imitated) if word not in ("-fsyntax-only", "-H")]
        text, identity = self._input(imitated), self._toolchain.identity
        key = key_of(identity, self._sources.texts, arguments, text)
        if identity and (kept := load([key])):
            return list(kept[key])
        ir = self._write("build.ll", "")
        arguments += [*self._overlay, *linking.EMIT, "-o", ir, self._write("build.cl", text)]
        if self._processes.run([self._toolchain.path, *arguments], limits.SECONDS).status != 0:
            return None
        names = linking.without_body(Path(ir).read_text("latin-1"))
        if identity:
            save({key: names})
        return names
