"""What is worked out once for all the programs of a repository."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from functools import cache, cached_property, lru_cache, partial
from typing import TYPE_CHECKING, NamedTuple

from cl_lint.groups import grouped
from cl_lint.host.conditions import When, conflict
from cl_lint.host.facts import BUILD_CALL, Evidence, Form, OptionGroup
from cl_lint.host.mentions import KernelMentions
from cl_lint.host.programs import Programs
from cl_lint.host.repository import OPTION_LIKE, OTHER_API, Repository
from cl_lint.host.values import within
from cl_lint.source.file import Source
from cl_lint.source.files import Files
from cl_lint.source.language import SOURCE_SUFFIXES, entry_points
from cl_lint.source.tokens import words_in
from cl_lint.source.trace import summary
from cl_lint.syntax.stream import looks_like_macro

if TYPE_CHECKING:
    from cl_lint.host.flow import TextUse
    from cl_lint.host.requests import Request
    from cl_lint.host.strings import NamePatterns

_PASSED = re.compile(rb'-D ?(\w{5,99})|"(?:#define )?([A-Z]\w{4,99})["= \\]')
_OPEN_CALL = re.compile(rb"(?://.*)?\b([A-Z_]\w*)\s*\((?:[^()]*,)?\s*\Z")
_FEW_BUILDERS = 8  # with more, each builds the kernels that it names
_LONG_STRING = re.compile(rb'R"\w*\(|"""|\'\'\'')
_QUOTED_OR_PASSED = re.compile(rb"""(?:["'](?:.|\\\r?\n)*|\b[A-Z_]\w*\s*\([^()]*)(?:(?<!\w)|-D|\\[nt])\Z""")


class Owned(NamedTuple):
    """A group, the files that it is for, and whether its function `builds`. Equal groups have one `key`.

    `branch` is the host file and the number of its branch there, to ask whether two `are_rivals`.
    """

    group: OptionGroup
    owners: set[str]
    builds: bool
    key: object
    branch: tuple[str, int]


class Reading:
    """What the programs of one repository share."""

    def __init__(self, repository: Repository) -> None:
        self.repository = repository
        self.mentions = KernelMentions(repository)
        self.programs = Programs(repository, self.mentions)
        self.owned = cache(self._owned)
        self._branches = cache(
            lambda host: [*dict.fromkeys(it.when for it in repository.options(host).groups)]
        )
        self.entry_points = partial(_entry_points, repository.files)
        self.written = cache(self._written)
        self._stringizes = cache(self._makes_an_option)
        self._patterns = cache(self._read_patterns)
        self.words = cache(lambda host: words_in(repository.text(host).replace(b"-D", b" ")))
        self._ends = cache(lambda host: _ends_of_strings(repository.text(host)))
        self.slips = cache(self._slips)

    @cached_property
    def general(self) -> list[str]:
        """The files whose options may be for any kernel: those that name none, and a few builders."""
        passers, builders = (
            [host for host in hosts if not self.repository.is_wrapper(host)]
            for hosts in (self.repository.passers, self.repository.builders)
        )
        found = {host for host in (*passers, *builders) if not self.mentions.may_name(host)}
        found.update(builders if len(builders) <= _FEW_BUILDERS else ())
        return sorted(host for host in found if not OTHER_API.search(os.path.basename(host)))

    @cached_property
    def has_one_builder(self) -> bool:
        builders = (host for host in self.general if BUILD_CALL.search(self.repository.text(host)))
        return sum(any(each.builds for each in self.owned(host)) for host in builders) == 1

    def _owned(self, host: str) -> list[Owned]:
        groups = [
            each for each in self.repository.options(host).groups if not OTHER_API.search(each.use.name)
        ]
        uses = self.repository.parsed(host).flow.uses if groups else []
        narrowed = (use._replace(values=self.mentions.naming_among(host, use.values)) for use in uses)
        naming = grouped((use.function, use) for use in narrowed if use.values)
        building = grouped(
            (use.function, use) for use in uses if use.builds and not OTHER_API.search(use.name)
        )
        found = []
        for group, own, when in groups:
            calls = building.get(own.function, [])
            owners = self._owners(host, own, when, naming.get(own.function, []))
            if not owners and not calls:
                owners = self.mentions.named_in(host)
            if group.always:  # so far, that only says that its own use always has it
                alike = [use.when for other, use, _ in groups if other.always and other.line == group.line]
                is_in_all = all(any(it <= call.when for it in alike) for call in calls)
                group = group._replace(always=is_in_all if calls else not own.when)
            if not own.function and own.name.isidentifier() and len(self.repository.spelling(own.name)) < 2:
                group = group._replace(tied=False)  # it is an outer variable that nothing reads
            macros = frozenset((name, macro and macro.option) for name, macro in group.macros.items())
            branch = host, self._branches(host).index(when)
            found.append(Owned(group, owners, bool(calls), (macros, group.flags), branch))
        return found

    def _owners(self, host: str, own: TextUse, when: When, naming: list[TextUse]) -> set[str]:
        """The files that reach the same use, or else that the function names in such a run, or at all."""
        in_the_run = (value for use in naming if not conflict(use.when, when) for value in use.values)
        in_the_function = (value for use in naming for value in use.values)
        return (
            self.mentions.files(host, own.values, when)
            or self.mentions.files(host, in_the_run, when)
            or self.mentions.files(host, in_the_function, frozenset())
        )

    def strings(self, host: str) -> list[str]:
        """A host file's strings. Of one that is not parsed, each line is one."""
        if self.repository.is_parsed(host) and not self.repository.parsed(host).code.errors:
            return [each.text for each in self.repository.parsed(host).code.strings]
        return self.repository.text(host).decode().splitlines()

    def returns(self, host: str) -> set[tuple[object, ...]]:
        """Each text that a file's functions return: the function's name, and its literals and variables."""
        exports = self.repository.parsed(host).flow.exports
        return {
            (name, *(piece[0] for piece in within(value, frozenset(), set())))
            for name, values in exports.items()
            for value in values
        }

    def requests(self, host: str) -> list[Request]:
        """The entry points and kernel files that a host file may ask for."""
        from cl_lint.host.requests import requests_in

        return list(dict.fromkeys(requests_in(self.repository.parsed(host))))

    def are_rivals(self, first: tuple[str, int], second: tuple[str, int]) -> bool:
        """Whether no run takes both of two branches."""
        return conflict(*(self._branches(host)[number] for host, number in (first, second)))

    def _written(self, name: str) -> Evidence | None:
        repository = self.repository
        hosts = repository.spelling(name)
        hosts = [host for host in hosts if repository.stated or _may_quote(host, repository.text(host), name)]
        found: list[Evidence] = []
        for host in sorted(hosts, key=lambda host: host not in repository.passers):
            found += self._places(name, host)
            if any(each.form is Form.OPTION for each in found):  # no other file can be surer
                break
        return min(found, key=lambda it: it.form, default=None)

    def _places(self, name: str, host: str) -> Iterator[Evidence]:
        file, data = self.repository.parsed(host), self.repository.text(host)
        word = re.compile(rf"(?:(-D ?|#define +)|(?<![\w$])){re.escape(name)}(?![\w$])")
        holders = [
            (text, found)
            for text in file.code.strings
            if name in text.text and not file.literal_at(text) and (found := word.search(text.text))
        ]
        for each in self.repository.options(host).passed.get(name, ()) if holders else ():
            yield Evidence(host, each.line, each.form if each.is_sure else Form.UNPARSED, True)
        for text, found in holders[:9]:
            yield Evidence(host, file.line_of(text, name), Form.UNPARSED if found[1] else Form.WORD, True)
        spelling = re.escape(name.encode(errors="replace"))
        for argument in re.finditer(spelling + rb"\s*[,)]", data):
            call = _OPEN_CALL.search(data, max(0, argument.start() - 200), argument.start())
            if call and self._stringizes(call[1].decode()) and b"//" not in call[0]:
                yield Evidence(host, data.count(b"\n", 0, call.end()) + 1, Form.KEY, True)
        # A stated source may be a build script, whose options are in no string.
        is_plain_text = bool(self.repository.stated) or not self.repository.is_parsed(host)
        if file.code.errors or is_plain_text:
            word_start = rb"\b" if is_plain_text else rb'"[^"\n]*\b'  # in code, only a string has options
            for _, start, end, *_ in self.repository.files.literals(host).values():
                data = data[:start] + re.sub(rb"\w", b" ", data[start:end]) + data[end:]
            # A string that merely starts with a lower-case word is no sign of an option.
            option_start = OPTION_LIKE if is_plain_text or looks_like_macro(name) else rb"(?:-D ?|#define +)"
            for before, form in (option_start, Form.UNPARSED), (word_start, Form.WORD):
                if place := re.search(before + spelling + rb"\b", data):
                    yield Evidence(host, data.count(b"\n", 0, place.start()) + 1, form, True)

    def _makes_an_option(self, macro: str) -> bool:
        """Whether a macro of the host's makes an option or a `#define` out of an argument."""
        definition = re.compile(rb"define\s+%s\((?:.*\\\r?\n)*.*" % macro.encode())
        texts = map(self.repository.text, self.repository.holding(f"define {macro}"))
        bodies = (body for text in texts for body in definition.findall(text))
        return any(re.search(rb'-D|"#define', body) and re.search(rb'[^"#]#\s*\w', body) for body in bodies)

    def built(self, name: str, hosts: Iterable[str]) -> Evidence | None:
        """Where one expression of these files could build a name from parts."""
        word = name.encode(errors="replace")
        hosts = (host for host in hosts if any(_may_be_part(end, word) for end in self._ends(host)))
        found = (each for host in hosts for each in self._patterns(host).building(name))
        return min(found, key=lambda each: each.form, default=None)

    def _read_patterns(self, host: str) -> NamePatterns:
        from cl_lint.host.strings import NamePatterns

        return NamePatterns(self.repository.parsed(host))

    def _slips(self, hosts: tuple[str, ...]) -> dict[bytes, list[bytes]]:
        """The names that some files seem to pass, by their `shortened` forms. It takes no parsing."""
        matches = (found for host in hosts for found in _PASSED.findall(self.repository.text(host)))
        found: dict[bytes, list[bytes]] = {}
        for name in sorted({option or key for option, key in matches}):
            for form in sorted(shortened(name)):
                found.setdefault(form, []).append(name)
        return found


@summary
def _entry_points(files: Files, path: str) -> list[str]:
    return sorted(entry_points(Source(path, files.utf8(path).decode()).code))


@lru_cache(maxsize=4096)
def shortened(word: bytes) -> set[bytes]:
    """A word, whole and with each letter dropped in turn. Two words one slip apart share one of these."""
    return {word[:at] + word[at + 1 :] for at in range(len(word) + 1)}


def _ends_of_strings(text: bytes) -> set[bytes]:
    """The words beside a quote or a field, where a name can go on. If no name has one, nothing is parsed."""
    marked = re.sub(rb"""%[-\d.]*l*[sdiu]|['{}]""", b'"', text).replace(b"-D ", b"-D")
    ends = {*re.findall(rb'"(\w+)', marked), *(end[::-1] for end in re.findall(rb'"(\w+)', marked[::-1]))}
    return ends | set(map(bytes.upper, ends)) if b"pper" in text else ends


def _may_be_part(end: bytes, name: bytes) -> bool:
    if end.startswith(b"D") and end[1:] and name.startswith(end[1:]):  # after a -D
        return True
    return end in name and (len(end) > 2 or b"_" in end or name.removeprefix(end).isdigit())


def _may_quote(path: str, text: bytes, name: str) -> bool:
    """Whether a name may be a key, or in a string or a macro's call. If not, the file need not be parsed."""
    word = re.escape(name.encode("utf-8", "replace"))
    if not path.endswith(SOURCE_SUFFIXES) and re.search(word + rb" ?[=:]", text):
        return True
    starts = (found.start() for found in re.finditer(word + rb"(?!\w)", text))
    befores = (text[max(0, at - 300) : at] for at in starts)
    return bool(_LONG_STRING.search(text)) or any(map(_QUOTED_OR_PASSED.search, befores))
