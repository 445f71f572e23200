"""The shapes of settings."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from cl_lint.devices.device import Device, is_real
from cl_lint.errors import ClLintError
from cl_lint.source.definition import Definition, DefinitionError, Origin
from cl_lint.source.language import Language, language_of
from cl_lint.source.paths import identity

RECORD_NAME = "cl-lint-builds.jsonl"

Value = int | str | None  # a number, a token such as "float", or undefined
Domain = tuple[Value, ...] | range


@dataclass(frozen=True)
class Options:
    """What flags say. They win over the settings file.

    `defines` are spelled as after -D (`NAME`, `NAME=VALUE`), and `permute` as after --permute.
    One string stands for a list of one. A real compiler among the `devices` turns `compile` on.
    """

    defines: Sequence[str] = ()
    undefines: Sequence[str] = ()
    include_dirs: Sequence[str] = ()
    permute: Sequence[str] = ()
    config: str | None = None
    select: Sequence[str] | None = None
    extend_select: Sequence[str] = ()
    ignore: Sequence[str] = ()
    compile: bool = False
    compiler: str | None = None
    builds: str | None = None
    devices: Sequence[str] = ()
    host: bool = True
    cache: bool = True

    def __post_init__(self) -> None:
        # A string is a sequence too, but nobody means its letters.
        for name in "defines undefines include_dirs permute select extend_select ignore devices".split():
            if isinstance(value := getattr(self, name), str | os.PathLike):
                object.__setattr__(self, name, (os.fspath(value),) if value else ())
        if any(is_real(os.fspath(word)) for word in self.devices):
            object.__setattr__(self, "compile", True)


class Layer(NamedTuple):
    """One source of settings: a file's top level, one of its overrides, or the flags."""

    macros: Mapping[str, Domain]
    pins: Mapping[str, Definition | None]
    include_dirs: tuple[str, ...]
    select: tuple[str, ...] | None
    extend_select: tuple[str, ...]
    ignore: tuple[str, ...]
    builds: str | None
    devices: tuple[Device, ...] | None
    # No flag sets the rest.
    prelude: tuple[str, ...] | None = None
    assume: tuple[tuple[str, str], ...] = ()  # each condition, and where it was written
    compile_flags: tuple[tuple[str, str], ...] = ()  # each option, and where it was written
    system_includes: tuple[str, ...] = ()
    extend_suffixes: tuple[str, ...] = ()


@dataclass(eq=False)
class Settings:
    """All layers, merged for one kernel. In `pins`, None stands for -U."""

    macros: dict[str, Domain] = field(default_factory=dict)
    pins: dict[str, Definition | None] = field(default_factory=dict)
    assume: tuple[tuple[str, str], ...] = ()
    include_dirs: tuple[str, ...] = ()
    rules: frozenset[str] = frozenset()
    host_sources: tuple[str, ...] = ()
    prelude: tuple[str, ...] = ()
    builds: str | None = None
    compile_flags: tuple[tuple[str, str], ...] = ()
    system_includes: tuple[str, ...] = ()
    extend_suffixes: tuple[str, ...] = ()
    devices: tuple[Device, ...] = ()
    record: str | None = None  # the file of `cl-lint record`, which is also the default of `builds`
    recorded: frozenset[str] = frozenset()  # the files that an OpenCL driver was given, by the record
    made_names: frozenset[str] = frozenset()  # those in the text that the host adds, by the record
    folder: str = ""  # that of the settings file, if there is one

    @property
    def device(self) -> Device | None:
        """The device at hand, if there is just one."""
        return self.devices[0] if len(self.devices) == 1 else None

    def on(self, *devices: Device) -> Settings:
        """The same settings for these devices alone."""
        if devices not in self._on:
            self._on[devices] = replace(self, devices=devices)
        return self._on[devices]

    @cached_property
    def _on(self) -> dict[tuple[Device, ...], Settings]:
        return {self.devices: self}

    def language_of(self, path: str) -> Language:
        """A recorded file is OpenCL C, whatever its suffix."""
        return Language.OPENCL_C if path in self.recorded else language_of(path)

    def prelude_of(self, path: str) -> tuple[str, ...]:
        """The files that the host puts before a kernel. One that is in the list gets those before it."""
        own = identity(path) if self.prelude else None
        return tuple(takewhile(lambda other: identity(other) != own, self.prelude))


def parse_define(option: str) -> Definition:
    """What follows a -D."""
    head, equals, body = option.partition("\n")[0].partition("=")
    try:
        if not re.fullmatch(r"[\w$]+(\(.*\))?", head):
            raise DefinitionError("it must be NAME, NAME=VALUE or NAME(ARGS)=VALUE")
        return Definition(f"{head} {body.strip() if equals else 1}", origin=Origin.OPTION)
    except DefinitionError as error:
        raise ClLintError(f"`{option}` is not a valid definition: {error}") from None
