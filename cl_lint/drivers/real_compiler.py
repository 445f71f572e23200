"""A real compiler's verdict on one program's builds.

The program's files are copied into a temporary tree as the session has them: unwrapped, and of the right
revision. The driver gets a short text that defines the build's macros and includes those copies. So its own
preprocessor picks the branches, and its answer rests on the copies alone, which makes it safe to keep.
"""

import os
from urllib.parse import quote

from cl_lint.cache import key_of
from cl_lint.compiler import limits
from cl_lint.compiler.clang import Outcome
from cl_lint.compiler.command import Command
from cl_lint.compiler.diagnostics import Diagnostic
from cl_lint.compiler.messages import Kind, classify
from cl_lint.compiler.sources import Sources
from cl_lint.devices.device import Driver
from cl_lint.drivers import logs
from cl_lint.drivers.workshop import EMPTY_KERNEL, FOLDER, Workshop
from cl_lint.source.file import Span

_JOINED = "joined/"  # the folder of recorded programs' texts


class RealCompiler(Workshop):
    """A driver for one program."""

    def __init__(self, driver: Driver, sources: Sources, is_cached: bool) -> None:
        super().__init__(is_cached)
        self._driver = driver
        self._sources = sources
        copies = {path: _copy_of(*os.path.split(path)) for path in sources.texts}
        self._includes = {path: self.header(copy, sources.texts[path]) for path, copy in copies.items()}
        self._originals = {os.path.normpath(f"{FOLDER}/{copy}"): path for path, copy in copies.items()}

    def takes(self, option: str) -> bool | None:
        """Whether the driver accepts an option, which must be a harmless one. None if it gave no answer."""
        log = self.build(self._driver, EMPTY_KERNEL, [option])
        return None if log.failure else log.is_built

    def check(self, command: Command) -> Outcome:
        """The driver's verdict on a build, with its flags as they are. An error may lack a span."""
        folders = (f"{FOLDER}/{_copy_of(folder)}" for folder in command.include_dirs)
        options = [f'-I "{each}"' if " " in self.folder else f"-I{each}" for each in folders]
        log = self.build(self._driver, self._text(command), [*command.flags, *options])
        if log.is_built or log.failure:
            return Outcome([], log.failure)
        errors = []
        for error in logs.errors_in(log.text)[: limits.ERRORS]:
            span = self._locate(command, error)
            if error.path and span is None:  # its text must not be shown
                return Outcome([], f"{self._driver.name} found an error outside the program's files")
            kind, name = (Kind.NO_BODY, error.symbol) if error.symbol else classify(error.message, "")
            errors.append(Diagnostic(span, error.message, kind, name, [], is_real=True))
        return Outcome(errors)

    def _text(self, command: Command) -> str:
        # Macros go in the text, since drivers split their options at any space.
        lines = [*map(_directive, command.macros), command.preamble]
        lines += (self._includes.get(path, "") for path in command.files(self._sources.kernel.path))
        if command.joined:
            text = command.joined.text
            lines.append(self.header(_JOINED + key_of(text).hex(), os.fsencode(text)))
        return "\n".join(lines)

    def _locate(self, command: Command, error: logs.LoggedError) -> Span | None:
        if command.joined and error.path.startswith(f"{FOLDER}/{_JOINED}"):
            place = command.joined.place(error.line, error.column)
            return place and self._sources.locate(*place)
        path = self._originals.get(os.path.normpath(error.path))
        return self._sources.locate(path, error.line, error.column) if path else None


def _directive(option: str) -> str:
    """A -D or -U as a directive. Its comment keeps a last backslash from joining the next line."""
    if option.startswith("-U"):
        return f"#undef {option[2:]}"
    return f"#define {option[2:].replace('=', ' ', 1)} //"


def _copy_of(folder: str, name: str = "") -> str:
    """The place of a copy. Its folder goes into -I, where a space or a quote would start another option."""
    return f"copies{quote(os.fsencode(os.path.splitdrive(folder)[1]), safe='/' + os.sep)}/{name}"
