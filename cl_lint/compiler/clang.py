"""Run clang on one kernel's builds.

Clang takes far longer to start than to read a kernel, so builds with the same flags share a process. Each
is a small input file that defines its macros and includes the kernel, so no file's name is ever taken for an
option. `-H` prints each include, and an empty one at the top of each input marks where its messages begin.
"""

import os
import re
import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain
from typing import NamedTuple

from cl_lint.compiler import diagnostics, limits, messages
from cl_lint.compiler.answers import Answers
from cl_lint.compiler.command import CHECK_ONLY, Command, reproduction
from cl_lint.compiler.diagnostics import Diagnostic
from cl_lint.compiler.process import Exit, Processes
from cl_lint.compiler.sources import MARK, Sources
from cl_lint.compiler.toolchain import Toolchain
from cl_lint.devices import opencl
from cl_lint.groups import grouped
from cl_lint.source.file import Span

_DEFINE = re.compile(r"^#define (\w+) ?(.*)", re.MULTILINE)
_INPUT = re.compile(r"\b[0-9a-f]{16}\.input\.cl$")


class Outcome(NamedTuple):
    """Clang's errors, or the `failure` that kept it from judging the build."""

    errors: list[Diagnostic]
    failure: str = ""


class Clang:
    """The compiler for one kernel. Close it to end its processes and remove their files."""

    def __init__(self, toolchain: Toolchain, sources: Sources) -> None:
        self._toolchain = toolchain
        self._sources = sources
        self._folder = tempfile.TemporaryDirectory(prefix="cl-lint-")
        self._processes = Processes(self._folder.name)
        self._outcomes: dict[Command, Outcome] = {}
        self._overlay = sources.overlay(self._folder.name)
        self._write(MARK, "")
        self._answers = Answers(toolchain, sources, sources.loader.files) if toolchain.identity else None
        self.timeouts = 0

    def close(self) -> None:
        self._processes.stop()
        self._folder.cleanup()

    @property
    def builds(self) -> int:
        """How many it has been asked to judge."""
        return len(self._outcomes)

    def predefined(self, flags: tuple[str, ...], text: str = "") -> dict[str, str]:
        """The macros that clang has under these flags, after some text."""
        known = self._toolchain.macros
        if (text, flags) not in known:
            arguments = [self._toolchain.path, "-x", "cl", "-E", "-dM", *flags, self._write("macros", text)]
            output = self._processes.run(arguments, limits.VERSION_SECONDS).output
            known[text, flags] = dict(_DEFINE.findall(output))
        return known[text, flags]

    def answers(self, tests: Sequence[str], flags: tuple[str, ...]) -> list[bool]:
        """The truth of each feature test, such as `__has_builtin(name)`."""
        text = "".join(f"#if {test}\n#define PASSES_{at}\n#endif\n" for at, test in enumerate(tests))
        return [f"PASSES_{at}" in self.predefined(flags, text) for at in range(len(tests))]

    def reproduction(self, command: Command) -> str:
        sources = self._sources
        return reproduction(self._toolchain.name, command, sources.kernel.path, sources.needs_unwrap)

    def check(self, commands: Sequence[Command]) -> list[Outcome]:
        """The outcome of each. None depends on the others, or on the number of jobs."""
        questions = {
            each: (self._arguments(each), self._input(each))
            for each in commands
            if each not in self._outcomes
        }
        exits = self._answers.recall(questions) if self._answers and questions else {}
        groups = grouped((questions[command][0], command) for command in questions if command not in exits)
        batches = [batch for group in groups.values() for batch in self._batches(group)]
        with ThreadPoolExecutor(self._toolchain.jobs) as pool:
            try:
                fresh = list(zip(chain(*batches), chain(*pool.map(self._compile, batches)), strict=True))
            except BaseException:  # an interrupt must not wait for clang
                self._processes.stop()
                raise
        outcomes = {command: self._outcome(command, ended) for command, ended in chain(exits.items(), fresh)}
        if self._answers and fresh:
            self._answers.keep(questions, [each for each in fresh if not outcomes[each[0]].failure])
        self._outcomes |= outcomes
        return [self._outcomes[command] for command in commands]

    def _batches(self, group: list[Command]) -> Iterator[list[Command]]:
        # After any error, clang skips the analyses that some warnings need.
        size = 1 if group[0].warns else min(limits.BATCH, -(-len(group) // self._toolchain.jobs))
        return (group[start : start + size] for start in range(0, len(group), size))

    def _arguments(self, command: Command) -> tuple[str, ...]:
        return (
            *(*CHECK_ONLY, *diagnostics.FORMAT, "-H", "-fno-crash-diagnostics", *command.pins),
            *(*command.flags, *([] if command.warns else ["-w"])),
            *(option for option in command.macros if _is_needed_early(option, command)),
            *(f"-I{folder}" for folder in command.include_dirs),
        )

    def _input(self, command: Command) -> str:
        macros = (option for option in command.macros if not _is_needed_early(option, command))
        paths = (path for path in command.files(self._sources.kernel.path) if path not in command.flags)
        lines = [
            f'#include "{MARK}"',
            "#pragma clang diagnostic push",
            *(
                f"#{'define' if each[1] == 'D' else 'undef'} {each[2:].replace('=', ' ', 1)} //"
                for each in macros
            ),
            command.preamble,
            *(f'#include "{path}"' for path in paths),
            command.joined.text if command.joined else "",
            "#pragma clang diagnostic pop",
        ]
        return "\n".join([*lines, ""])

    def _locate(self, command: Command, path: str, line: int, column: int) -> Span | None:
        if command.joined and _INPUT.search(path):
            lines_before = self._input(command).count("\n") - command.joined.text.count("\n") - 2
            place = command.joined.place(line - lines_before, column)
            return place and self._sources.locate(*place)
        return self._sources.locate(path, line, column)

    def _write(self, name: str, text: str) -> str:
        path = os.path.join(self._folder.name, name)
        with open(path, "wb") as file:
            file.write(os.fsencode(text))
        return path

    def _compile(self, batch: list[Command]) -> list[Exit]:
        """How each build ended. Those that a crash or a fatal error has cut off get new processes."""
        if any(re.search(r'["\n\r]', path) for path in (*batch[0].includes, self._sources.kernel.path)):
            return [Exit(1, "its path holds a quote or a line break", False)] * len(batch)
        start = [self._toolchain.path, *self._overlay, *self._arguments(batch[0])]
        inputs = [self._write(f"{os.urandom(8).hex()}.input.cl", self._input(command)) for command in batch]
        exits: list[Exit] = []
        size = len(inputs)
        while left := inputs[len(exits) :][:size]:
            # The driver would start a process for each input of its own.
            others = (word for path in left[:-1] for word in ("-Xclang", path))
            arguments = [*start, f"-ferror-limit={limits.ERRORS * len(left)}", *others, left[-1]]
            ended = _each_build(self._processes.run(arguments, limits.SECONDS), len(left))
            if len(left) > 1 and _has_crashed(ended[0]) and not ended[0].timed_out:
                size = 1  # alone, it may keep within the limit on output
                continue
            exits += ended
            size = 2 * len(ended)  # clang reads the inputs after a fatal error too, in silence
            if exits[-1].timed_out:  # the others would most likely cost as much
                exits += exits[-1:] * (len(batch) - len(exits))
        return exits

    def _outcome(self, command: Command, ended: Exit) -> Outcome:
        if reason := self._sources.out_of_bounds(command.includes, ended.output):
            return Outcome([], reason)
        if ended.timed_out:
            self.timeouts += 1
            return Outcome([], f"the compiler did not finish within the limit of {limits.SECONDS} seconds")
        if ended.status == 0:
            return Outcome([])
        if _has_crashed(ended):
            return Outcome([], "the compiler crashed, or passed a limit on memory or output")
        errors = diagnostics.errors_in(ended.output, partial(self._locate, command), limits.ERRORS)
        if command.joined:
            errors = [error if error.span else self._in_repository(error) for error in errors]
        said = ended.output.strip().partition("\n")[0][:200] or "it gave no reason"
        return Outcome(errors, "" if errors else f"the compiler failed: {said}")

    def _in_repository(self, error: Diagnostic) -> Diagnostic:
        """An error in text that the host made, at the first place in a file that clang names with it."""
        span = error.notes[0][0] if error.notes else Span(self._sources.kernel, 0, 0)
        return error._replace(span=span, message=f"{error.message} (in the text that the host adds)")


def _is_needed_early(option: str, command: Command) -> bool:
    """Whether a header that comes before the input may read this -D or -U: clang's own, or an -imacros."""
    is_extension = option[2:].startswith(("cl", "__opencl")) and opencl.compiler_may_define(option[2:])
    return is_extension or "-imacros" in command.flags


def _has_crashed(ended: Exit) -> bool:
    return ended.status not in (0, 1) or messages.is_crash(ended.output)


def _each_build(ended: Exit, count: int) -> list[Exit]:
    """The ends of a process's first builds: of one at least, and of as many as would end so alone."""
    first, *outputs = re.split(rf"^\. .*{MARK}\r?$", ended.output, flags=re.MULTILINE)
    is_cut = ended.timed_out or _has_crashed(ended)
    if not outputs or (is_cut and len(outputs) == 1):
        return [ended] * (1 if ended.status else count)
    if "error: " in first:  # in the options, or in clang's own header
        return [Exit(1, first, False)] * count
    exits: list[Exit] = []
    finished = outputs[:-1] if is_cut else outputs
    for output in finished[:count]:
        is_last = messages.is_last_word(output)
        if not (is_last and exits):  # earlier builds may have used up the limit on errors
            exits.append(Exit(int(ended.status != 0 and "error: " in output), first + output, False))
        if is_last:
            break
    return exits
