"""What is worked out once for all the programs of a repository."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from functools import cache, cached_property, lru_cache
from typing import TYPE_CHECKING

from cl_lint.groups import grouped
from cl_lint.host.facts import LITERAL, Evidence, Form, OptionGroup, Statement
from cl_lint.host.mentions import Mentions
from cl_lint.host.programs import Programs
from cl_lint.host.repository import BUILD_CALL, OTHER_API, Repository

if TYPE_CHECKING:
    from cl_lint.host.statements import HostFile
    from cl_lint.host.strings import Patterns

_PASSED = re.compile(rb'-D ?(\w{5,99})|"(?:#define )?([A-Z]\w{4,99})["= \\]')
_FEW_BUILDERS = 8  # with more, each builds the kernels that it names
_LONG_STRING = re.compile(rb'R"\w*\(|"""|\'\'\'')
_QUOTED_OR_PASSED = re.compile(rb"""(?:["'](?:.|\\\r?\n)*|\b[A-Z_]\w*\s*\([^()]*)(?:(?<!\w)|-D|\\[nt])\Z""")
_Owned = tuple[OptionGroup, set[str], bool]  # with the files that it is for, and whether its function builds


class Reading:
    """What the programs of one repository share."""

    def __init__(self, repository: Repository) -> None:
        self.repository = repository
        self.mentions = Mentions(repository)
        self.programs = Programs(repository, self.mentions)
        self.owned = cache(self._owned)
        self.written = cache(self._written)
        self._stringizes = cache(self._makes_an_option)
        self._patterns = cache(self._read_patterns)
        self.slips = cache(self._slips)

    @cached_property
    def general(self) -> list[str]:
        """The files whose options may be for any kernel: those that name none, and a few builders."""
        builders = self.repository.builders
        found = {host for host in (*self.repository.passers, *builders) if not self.mentions.may_name(host)}
        found.update(builders if len(builders) <= _FEW_BUILDERS else ())
        return sorted(host for host in found if not OTHER_API.search(os.path.basename(host)))

    @cached_property
    def has_one_builder(self) -> bool:
        return sum(any(builds for *_, builds in self.owned(host)) for host in self.general) == 1

    def _owned(self, host: str) -> list[_Owned]:
        """A group is for the files that are named nearest to it."""
        mentions = self.mentions.within(host)
        statements = self.repository.lexed(host).statements
        building = grouped((it.function, it) for it in statements if BUILD_CALL.search(it.code.encode()))
        found = []
        for group, own in self.repository.options(host).groups:
            if OTHER_API.search(own.target):
                continue
            inside = [each for each in mentions if each.function == own.function]
            nearest = (
                [each for each in inside if each.serial == own.serial and each.conditions <= own.conditions]
                or [each for each in inside if each.conditions >= own.conditions]
                or [each for each in inside if each.conditions <= own.conditions]
                or inside
                or ([] if own.function in building else list(mentions))
            )
            owners = {mention.path for each in nearest for mention in mentions[each]}
            calls = [each for each in building.get(own.function, ()) if not OTHER_API.search(each.code)]
            if calls and all(each.conditions >= own.conditions for each in calls):
                group = group._replace(always=True)
            found.append((group, owners, own.function in building))
        return found

    def _written(self, name: str) -> Evidence | None:
        repository = self.repository
        hosts = repository.spelling(name)
        hosts = [host for host in hosts if repository.stated or _may_quote(repository.text(host), name)]
        found = (each for host in hosts for each in self._places(name, self.repository.lexed(host)))
        return min(found, key=lambda each: (each.form, not each.always), default=None)

    def _places(self, name: str, file: HostFile) -> Iterator[Evidence]:
        word = re.compile(rf"(?:(?<=-D)|(?<![\w$])){re.escape(name)}(?![\w$])")
        holders = {str(at) for at, text in enumerate(file.strings) if name in text and word.search(text)}
        for each in self.repository.options(file.path).passed.get(name, ()) if holders else ():
            yield _evidence(file, each.statement, name, each.form)
        argument = re.compile(rf"\b([A-Z_]\w*)\s*\((?:[^()]{{0,200}},)?\s*{re.escape(name)}\s*[,)]")
        for statement in file.statements:
            if holders and not holders.isdisjoint(LITERAL.findall(statement.code)):
                yield _evidence(file, statement, name, Form.WORD)
            elif name in statement.code and any(map(self._stringizes, argument.findall(statement.code))):
                yield _evidence(file, statement, name, Form.KEY)
        # A stated source may be a build script, whose options are in no string.
        text = self.repository.text(file.path).decode() if self.repository.stated else ""
        if found := word.search(text):
            yield Evidence(file.path, text.count("\n", 0, found.start()) + 1, Form.WORD, True, False)

    def _makes_an_option(self, macro: str) -> bool:
        """Whether a macro of the host's makes an option or a `#define` out of an argument."""
        definition = re.compile(rb"define\s+%s\((?:.*\\\r?\n)*.*" % macro.encode())
        texts = map(self.repository.text, self.repository.holding(f"define {macro}"))
        bodies = (body for text in texts for body in definition.findall(text))
        return any(re.search(rb'-D|"#define', body) and re.search(rb'[^"#]#\s*\w', body) for body in bodies)

    def built(self, name: str, hosts: Iterable[str]) -> Evidence | None:
        """Where one expression of these files could build a name from parts."""
        found = (each for host in hosts for each in self._patterns(host).building(name))
        return min(found, key=lambda each: each.form, default=None)

    def _read_patterns(self, host: str) -> Patterns:
        from cl_lint.host.strings import Patterns

        return Patterns(self.repository.lexed(host))

    def _slips(self, hosts: tuple[str, ...]) -> dict[bytes, list[bytes]]:
        """The names that some files seem to pass, by their `shortened` forms. It takes no lexing."""
        matches = (found for host in hosts for found in _PASSED.findall(self.repository.text(host)))
        found: dict[bytes, list[bytes]] = {}
        for name in sorted({option or key for option, key in matches}):
            for form in shortened(name):
                found.setdefault(form, []).append(name)
        return found


@lru_cache(maxsize=4096)
def shortened(word: bytes) -> set[bytes]:
    """A word, whole and with each letter dropped in turn. Two words one slip apart share one of these."""
    return {word[:at] + word[at + 1 :] for at in range(len(word) + 1)}


def _may_quote(text: bytes, name: str) -> bool:
    """Whether a name may be in a string or a macro's call. If not, the file need not be lexed."""
    word = re.escape(name.encode("utf-8", "replace"))
    starts = (found.start() for found in re.finditer(word + rb"(?!\w)", text))
    befores = (text[max(0, at - 300) : at] for at in starts)
    return bool(_LONG_STRING.search(text)) or any(map(_QUOTED_OR_PASSED.search, befores))


def _evidence(file: HostFile, statement: Statement, name: str, form: Form) -> Evidence:
    return Evidence(file.path, file.line_of(statement, name), form, True, not statement.conditions)
