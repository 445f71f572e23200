"""What is worked out once for all the programs of a repository."""

import os
import re
from collections.abc import Iterator
from functools import cache, cached_property

from cl_lint.host.facts import Evidence, Form, OptionGroup
from cl_lint.host.mentions import Mentions
from cl_lint.host.programs import Programs
from cl_lint.host.repository import Repository, is_build_call
from cl_lint.host.statements import LITERAL, HostFile, Statement
from cl_lint.host.strings import patterns

_OTHER_API = re.compile(r"(?i)cuda|nvrtc|hiprtc|(?<![a-z])hip|metal|vulkan")
_PASSED = re.compile(rb'-D ?(\w{5,99})|"(?:#define )?([A-Z]\w{4,99})["= \\]')
_Owned = tuple[OptionGroup, set[str], bool]  # with the files that it is for, and whether its function builds


class Reading:
    """What the programs of one repository share."""

    def __init__(self, repository: Repository) -> None:
        self.repository = repository
        self.mentions = Mentions(repository)
        self.programs = Programs(repository, self.mentions)
        self.owned = cache(self._owned)
        self.written = cache(self._written)
        self.patterns = cache(self._patterns)
        self.slips = cache(self._slips)

    @cached_property
    def general(self) -> list[str]:
        """The files with options that may be for any kernel: builders, and those that name none."""
        builders = set(self.repository.builders)
        hosts = (host for host in self.repository.passers if not _OTHER_API.search(os.path.basename(host)))
        # Elsewhere, text with `#define` is more likely a code generator's.
        hosts = (host for host in hosts if host in builders or self.repository.has_options(host))
        return [host for host in hosts if host in builders or not self.mentions.may_name(host)]

    @cached_property
    def has_one_builder(self) -> bool:
        return sum(any(builds for *_, builds in self.owned(host)) for host in self.general) == 1

    def _owned(self, host: str) -> list[_Owned]:
        """A group is for the files that are named nearest to it."""
        mentions = self.mentions.within(host)
        statements = self.repository.lexed(host).statements
        building = {
            each.function for each in statements if "uild" in each.code and is_build_call(each.code.encode())
        }
        found = []
        for group, own in self.repository.options(host).groups:
            if _OTHER_API.search(own.target):
                continue
            inside = [each for each in mentions if each.function == own.function]
            nearest = (
                [each for each in inside if each.serial == own.serial and each.conditions <= own.conditions]
                or [each for each in inside if each.conditions >= own.conditions]
                or [each for each in inside if each.conditions <= own.conditions]
                or inside
                or ([] if own.function in building else list(mentions))
            )
            found.append(
                (group, {it.path for each in nearest for it in mentions[each]}, own.function in building)
            )
        return found

    def _written(self, name: str) -> Evidence | None:
        hosts = [
            host for host in self.repository.holding(name) if name.encode() in self.repository.texts[host]
        ]
        found = (each for host in hosts for each in self._places(name, self.repository.lexed(host)))
        return min(found, key=lambda each: (each.form, not each.always), default=None)

    def _places(self, name: str, file: HostFile) -> Iterator[Evidence]:
        word = re.compile(rf"(?:(?<=-D)|(?<![\w$])){re.escape(name)}(?![\w$])")
        holders = {
            str(number) for number, text in enumerate(file.strings) if name in text and word.search(text)
        }
        if holders:
            passed = self.repository.options(file.path).passed
            yield from (
                _evidence(file, each.statement, name, each.form) for each in passed if each.name == name
            )
        argument = re.compile(rf"\b(\w+)\s*\((?:[^()]{{0,200}},)?\s*{re.escape(name)}\s*[,)]")
        for statement in file.statements:
            if holders and not holders.isdisjoint(LITERAL.findall(statement.code)):
                yield _evidence(file, statement, name, Form.WORD)
            elif name in statement.code and any(map(self._stringizes, argument.findall(statement.code))):
                yield _evidence(file, statement, name, Form.KEY)
        # A stated source may be a build script, whose options are in no string.
        if self.repository.stated and (
            found := word.search(text := self.repository.texts[file.path].decode())
        ):
            yield Evidence(file.path, text.count("\n", 0, found.start()) + 1, Form.WORD, True, False)

    def _stringizes(self, macro: str) -> bool:
        """Whether a macro of the host's makes an option or a `#define` out of an argument."""
        body = rb"(?:.*\\\r?\n)*?.*"
        pattern = re.compile(rb'define\s+%s\(%s(?:-D|"#define)%s#\s*\w' % (macro.encode(), body, body))
        return any(pattern.search(self.repository.texts[host]) for host in self.repository.passers)

    def _patterns(self, host: str) -> dict[str, list[tuple[list[str], Evidence]]]:
        """By their longest piece, which a name must hold."""
        file = self.repository.lexed(host)
        found: dict[tuple[str, ...], Evidence] = {}
        for each in file.statements:
            for parts, is_option in patterns(file, each) if '"' in each.code else ():
                form = Form.OPTION if is_option else Form.WORD
                found.setdefault(tuple(parts), Evidence(host, each.line, form, False, not each.conditions))
        index: dict[str, list[tuple[list[str], Evidence]]] = {}
        for pieces, evidence in found.items():
            index.setdefault(max(pieces[::2], key=len), []).append((list(pieces), evidence))
        return index

    def _slips(self, hosts: tuple[str, ...]) -> dict[bytes, list[bytes]]:
        """The names that some files seem to pass, by their `shortened` forms. It takes no lexing."""
        matches = (found for host in hosts for found in _PASSED.findall(self.repository.texts[host]))
        found: dict[bytes, list[bytes]] = {}
        for name in sorted({option or key for option, key in matches}):
            for form in shortened(name):
                found.setdefault(form, []).append(name)
        return found


def shortened(word: bytes) -> set[bytes]:
    """A word, whole and with each letter dropped in turn. Two words one slip apart share one of these."""
    return {word[:at] + word[at + 1 :] for at in range(len(word) + 1)}


def _evidence(file: HostFile, statement: Statement, name: str, form: Form) -> Evidence:
    return Evidence(file.path, file.line_of(statement, name), form, True, not statement.conditions)
