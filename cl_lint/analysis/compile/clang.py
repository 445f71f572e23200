"""Run clang on one kernel, and spell the command that does the same by hand."""

import json
import os
import re
import shlex
import tempfile
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from typing import NamedTuple

from cl_lint.analysis.compile import diagnostics, limits
from cl_lint.analysis.compile.diagnostics import Diagnostic
from cl_lint.analysis.compile.process import Exit, Processes
from cl_lint.analysis.compile.verdict import Toolchain
from cl_lint.analysis.engine import Engine
from cl_lint.errors import ClLintError, os_reason
from cl_lint.source.comments import unwrapped
from cl_lint.source.decode import decode, read_bytes
from cl_lint.source.file import Source, Span
from cl_lint.source.paths import display, identity

_CHECK_ONLY = ("-x", "cl", "-fsyntax-only")
_DEFINE = re.compile(r"^#define (\w+) (.*)", re.MULTILINE)


class Command(NamedTuple):
    """One build as clang gets it. `flags` may change the compiler's macros. Paths are absolute.

    `preamble` is a line that comes before all files.
    """

    flags: tuple[str, ...]
    macros: tuple[str, ...]
    include_dirs: tuple[str, ...]
    includes: tuple[str, ...]
    preamble: str = ""


class Outcome(NamedTuple):
    """Clang's errors, or the `failure` that kept it from judging the build."""

    errors: list[Diagnostic]
    failure: str = ""


class Clang:
    """The compiler for one kernel. Close it to end its processes.

    Clang reads an `#include` of the kernel from stdin, so no file's name is ever taken for an option.
    A file that it could not read as it is on disk is replaced through a virtual file system.
    """

    def __init__(self, file: Engine, sources: Sequence[Source]) -> None:
        self._toolchain = file.context.side_table(Toolchain)
        self._kernel = file.source
        self._loader = file.header_cache.loader
        self._sources: dict[str, Source | None] = {source.identity: source for source in sources[::-1]}
        self._processes = Processes()
        self._outcomes: dict[Command, Outcome] = {}
        self._started: dict[Command, Future[Exit]] = {}
        self._pool = ThreadPoolExecutor(self._toolchain.jobs)
        self._cleanup = ExitStack()
        self._needs_unwrap = any(source.wrapped or _is_wide(source) for source in sources)
        self._overlay = self._write_overlay([source for source in sources if not _is_as_on_disk(source)])
        self.timeouts = 0

    def close(self) -> None:
        self._processes.stop()
        self._pool.shutdown(cancel_futures=True)
        self._cleanup.close()

    @property
    def runs(self) -> int:
        return len(self._outcomes)

    def _write_overlay(self, sources: list[Source]) -> tuple[str, ...]:
        if not sources:
            return ()
        folder = self._cleanup.enter_context(tempfile.TemporaryDirectory(prefix="cl-lint-"))
        roots = []
        for number, source in enumerate(sources):
            copy = os.path.join(folder, str(number))
            with open(copy, "wb") as file:
                file.write(compiler_text(source))
            roots.append({"type": "file", "name": source.path, "external-contents": copy})
        overlay = os.path.join(folder, "overlay.json")
        with open(overlay, "w", encoding="utf-8", errors="surrogateescape") as listing:
            json.dump(
                {"version": 0, "use-external-names": False, "roots": roots}, listing, ensure_ascii=False
            )
        return "-ivfsoverlay", overlay

    def predefined(self, flags: tuple[str, ...]) -> dict[str, str]:
        """The macros that clang defines under these flags."""
        return self._macros_after("", flags)

    def passes(self, test: str, flags: tuple[str, ...]) -> bool:
        """Whether a feature test, such as `__has_builtin(name)`, is true."""
        return "PASSES" in self._macros_after(f"#if {test}\n#define PASSES 1\n#endif\n", flags)

    def _macros_after(self, text: str, flags: tuple[str, ...]) -> dict[str, str]:
        known = self._toolchain.macros
        if (text, flags) not in known:
            command = [self._toolchain.path, "-x", "cl", "-E", "-dM", *flags, "-"]
            output = self._run(command, text.encode(), limits.VERSION_SECONDS).output
            known[text, flags] = dict(_DEFINE.findall(output))
        return known[text, flags]

    def start(self, commands: Iterator[Command]) -> None:
        """Begin on builds that will probably be asked for, if there are jobs to spare. No result changes."""
        for _, command in zip(
            range(self._toolchain.jobs if self._toolchain.jobs > 1 else 0), commands, strict=False
        ):
            if command not in self._outcomes and command not in self._started:
                self._started[command] = self._pool.submit(self._compile, command)

    def check(self, command: Command) -> Outcome:
        if command not in self._outcomes:
            started = self._started.pop(command, None)
            self._outcomes[command] = self._outcome(started.result() if started else self._compile(command))
        return self._outcomes[command]

    def _compile(self, command: Command) -> Exit:
        paths = [*command.includes, self._kernel.path]
        if any(re.search(r'["\n\r]', path) for path in paths):
            return Exit(1, "its path holds a quote or a line break", False)
        arguments = [
            *(self._toolchain.path, *_CHECK_ONLY, *diagnostics.FORMAT, *self._overlay),
            *("-fno-crash-diagnostics", f"-ferror-limit={limits.ERRORS}"),
            *([] if any(flag.startswith(("-W", "-pedantic")) for flag in command.flags) else ["-w"]),
            *(*command.flags, *command.macros, *(f"-I{folder}" for folder in command.include_dirs), "-"),
        ]
        lines = [command.preamble, *(f'#include "{path}"' for path in paths), ""]
        return self._run(arguments, os.fsencode("\n".join(lines)), limits.SECONDS)

    def _run(self, arguments: list[str], stdin: bytes, seconds: float) -> Exit:
        try:
            return self._processes.run(arguments, stdin, seconds)
        except OSError as error:
            return Exit(1, os_reason(error), False)
        except ValueError as error:  # an option that the system cannot pass
            return Exit(1, str(error), False)

    def _outcome(self, ended: Exit) -> Outcome:
        if ended.timed_out:
            self.timeouts += 1
            return Outcome([], f"the compiler did not finish within the limit of {limits.SECONDS} seconds")
        if ended.status == 0:
            return Outcome([])
        if ended.status != 1 or re.search(
            r"^(PLEASE submit|Stack dump)|frontend command failed", ended.output, re.M
        ):
            return Outcome([], "the compiler crashed, or passed a limit on memory or output")
        errors = diagnostics.errors_in(ended.output, self._locate)
        said = ended.output.strip().partition("\n")[0][:200] or "it gave no reason"
        return Outcome(errors, "" if errors else f"the compiler failed: {said}")

    def _locate(self, path: str, line: int, column: int) -> Span | None:
        if not os.path.isabs(path) or os.path.basename(path).startswith("opencl-c"):
            return None
        if path not in self._sources:
            self._sources[path] = self._sources.get(identity(path))
            if self._sources[path] is None:
                with suppress(ClLintError):  # one that only a listed build's options lead to
                    self._sources[path] = self._loader.header(os.path.normpath(path)).source
        source = self._sources[path]
        return _span(source, line, column) if source and 0 < line <= len(source.lines) else None

    def reproduction(self, command: Command) -> str:
        """A shell command that makes clang judge the build."""
        words = [self._toolchain.name, *_CHECK_ONLY, *command.flags, *command.macros]
        words += [f"-I{_argument(folder)}" for folder in command.include_dirs]
        paths = [*command.includes, self._kernel.path]
        if not self._needs_unwrap and not command.preamble:
            included = (word for path in command.includes for word in ("-include", _argument(path)))
            return shlex.join([*words, *included, _argument(self._kernel.path)])
        folders = dict.fromkeys(_argument(os.path.dirname(path)) for path in paths[::-1])
        words += [word for folder in folders for word in ("-iquote", folder)]
        text = shlex.join(["cl-lint", "unwrap", *map(_argument, paths)])
        if command.preamble:
            text = f"(echo {shlex.quote(command.preamble)}; {text})"
        return f"{text} | {shlex.join([*words, '-'])}"


def compiler_text(source: Source) -> bytes:
    """A file as a compiler needs it, with each character at its line and column."""
    return (unwrapped(source.text) if source.wrapped else source.text).encode("utf-8", "replace")


def _stored(source: Source) -> bytes:
    try:
        return read_bytes(source.path)
    except ClLintError:
        return b""


def _is_as_on_disk(source: Source) -> bool:
    return _stored(source).replace(b"\r\n", b"\n") == compiler_text(source) != b""


def _is_wide(source: Source) -> bool:
    with suppress(ClLintError):
        return not decode(_stored(source)).encoding.startswith("utf-8")
    return False


def _argument(path: str) -> str:
    shown = "." if path == os.getcwd() else display(path)
    return f"./{shown}" if shown.startswith(("-", "@", "=")) else shown


def _span(source: Source, line: int, column: int) -> Span:
    """The word or sign at a place. Clang counts bytes, and knows nothing of spliced lines."""
    text = source.lines[line - 1]
    position = line, len(text.encode("utf-8", "replace")[: max(0, column - 1)].decode("utf-8", "ignore")) + 1
    start = min(bisect_left(range(len(source.code)), position, key=source.position), len(source.code))
    word = re.compile(r"[\w$]+|\S|").match(source.code, start)
    return Span(source, start, word.end() if word else start)
