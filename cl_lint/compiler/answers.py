"""Clang's answers for one program, kept between runs.

The key holds the compiler, the command and the text of the program's files. With each answer go the other
files that clang read, and each place where an include may have been sought. It counts while those stay as
they were.
"""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache

from cl_lint.cache import key_of, load, save
from cl_lint.compiler import messages
from cl_lint.compiler.command import Command
from cl_lint.compiler.process import Exit
from cl_lint.compiler.sources import Sources, read_by_clang
from cl_lint.compiler.toolchain import Toolchain
from cl_lint.source.directives import INCLUDES
from cl_lint.source.files import Files
from cl_lint.source.paths import relative_to
from cl_lint.source.stamps import Stamps
from cl_lint.source.trace import untraced

_HEADER_NAME = re.compile(r'["<]([^"<>\n]+)[">]')


class Answers:
    """What clang has said of a program's builds. All that they rest on is asked of `files`."""

    def __init__(self, toolchain: Toolchain, sources: Sources, files: Files) -> None:
        self._files = files
        self._stamps = Stamps()
        self._own = {source.path for source in sources.all}
        texts = [(path, key_of(text)) for path, text in sources.texts.items()]
        self._program = key_of(toolchain.identity, texts)
        self._fingerprint = cache(files.fingerprint)
        asking = [
            each
            for source in sources.all
            for each in source.directives
            if each.name in INCLUDES or "__has_include" in each.text
        ]
        self._names = {name for each in asking for name in _HEADER_NAME.findall(each.text)}
        self._folders = {os.path.dirname(each.source.path) for each in asking}

    def recall(self, questions: Mapping[Command, object]) -> dict[Command, Exit]:
        """`questions` has the arguments and the input that each command becomes."""
        keys = {key_of(self._program, question): command for command, question in questions.items()}
        found = {}
        for key, (ended, rests_on) in load(list(keys)).items():
            if key in keys and all(self._fingerprint(path) == was for path, was in rests_on.items()):
                found[keys[key]] = Exit(*ended)
        return found

    def keep(self, questions: Mapping[Command, object], exits: Sequence[tuple[Command, Exit]]) -> None:
        answers = {}
        for command, ended in exits:
            rests_on = {
                path: self._fingerprint(path) for path in set(self._paths(command, ended)) - self._own
            }
            # Clang read these from disk, so after a save it is not known which text it saw.
            self._stamps.add(rests_on)
            if self._stamps.stood_still(
                path for path in read_by_clang(ended.output) if path not in self._files.stored
            ):
                answers[key_of(self._program, questions[command])] = tuple(ended), rests_on
            else:
                untraced(self._files).is_steady = False
        save(answers)

    def _paths(self, command: Command, ended: Exit) -> Iterator[str]:
        """The files that clang read, and the places that it may have tried before or in vain."""
        read = [*read_by_clang(ended.output), *command.includes]
        folders = {*command.include_dirs, *self._folders, *(os.path.dirname(p) for p in {*read} - self._own)}
        tails = {relative_to(path, folder) for path in read for folder in folders}
        names = {*self._names, *filter(None, tails), *messages.missing_files(ended.output)}
        yield from read
        yield from (os.path.normpath(os.path.join(folder, name)) for folder in folders for name in names)
