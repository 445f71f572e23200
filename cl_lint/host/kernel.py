"""What the host says of one program. Nothing is read until a question is asked."""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import cache, cached_property
from itertools import product, starmap

from cl_lint.host.facts import Evidence, Form, OptionGroup
from cl_lint.host.reading import Owned, Reading, shortened
from cl_lint.source import tokens
from cl_lint.source.file import Source, Span
from cl_lint.source.language import is_header
from cl_lint.source.literal_text import split_address

_EXTENSION = re.compile(r"OPENCL\s+EXTENSION\s+(\w+)\s*:\s*enable")


class Host:
    """The host of the program that is made of `files`, with its root last.

    Unless it `infers`, it knows only the names in stated host sources.
    """

    def __init__(
        self, reading: Reading, files: tuple[str, ...], headers: tuple[str, ...], infers: bool
    ) -> None:
        self.repository = reading.repository
        self._reading = reading
        self._root = files[-1]
        self._files = {*files, *headers}
        self._infers = infers
        self.evidence = cache(self._evidence)
        self._is_named_in = cache(self._names_root)
        self._branches = cache(self._branches_of)

    @cached_property
    def _naming(self) -> list[str]:
        return self._reading.mentions.naming(self._root) if self._infers else []

    @cached_property
    def _likely(self) -> list[str]:
        """The files that may be among `_hosts`. None is parsed for this."""
        found = [*self._reading.mentions.likely(self._root), *self._reading.general] if self._infers else []
        return list(dict.fromkeys(found))

    @cached_property
    def _hosts(self) -> list[str]:
        return list(dict.fromkeys([*self._naming, *self._reading.general])) if self._infers else []

    @property
    def found(self) -> bool:
        """Whether any host code is stated, names the kernel, builds programs or passes options."""
        return bool(self.repository.stated or (self._infers and self._reading.general) or self._naming)

    @cached_property
    def names_program(self) -> bool:
        """Whether a host file names the kernel's file, or has one of its entry points in a string."""
        return bool(self._naming) or any(map(self.evidence, self._reading.entry_points(self._root)))

    def _evidence(self, name: str) -> Evidence | None:
        """The surest sign that the host supplies a name. None proves nothing."""
        if not tokens.is_name(name):
            return None
        return self._written(name) or (self._reading.built(name, self.repository.stated or self._likely))

    def _written(self, name: str) -> Evidence | None:
        host, literal = split_address(self._root)
        if literal and "$" in name:  # a hole
            return Evidence(host, 1, Form.UNPARSED, True)
        if not (self._infers or self.repository.stated):
            return None
        return self._reading.written(name) or (self._beside_the_string(name, host) if literal else None)

    def _beside_the_string(self, name: str, host: str) -> Evidence | None:
        """The host may join a fragment in ways that are not seen, or expand a macro in what it stringizes."""
        files = self.repository.files
        fragments = (it for it in self.repository.literals if is_header(it) and it not in self._files)
        texts = [files.utf8(address) for address in fragments]
        own = files.literals(host).get(self._root)
        if own and own.is_stringized:
            texts += re.findall(rb"#\s*define\s+\w+", files.utf8(host))
        has_it = name.encode(errors="replace") in tokens.words_in(b" ".join(texts))
        return Evidence(host, 1, Form.UNPARSED, True) if has_it else None

    def is_include_guard(self, name: str) -> bool:
        """Whether a macro guards a header of the host's, as where the host compiles a kernel too."""
        return self._infers and name.encode("utf-8", "replace") in self.repository.include_guards

    def spells(self, name: str) -> bool:
        """Whether the host has a name written out whole, as one of this program's."""
        return self._counts(self._written(name))

    def _counts(self, evidence: Evidence | None) -> bool:
        """A mere word counts only in the files that write this program's text."""
        return evidence is not None and (evidence.form is not Form.WORD or self._is_named_in(evidence.path))

    @cached_property
    def groups(self) -> list[OptionGroup]:
        """The options that go together, the tied first. Those for other kernels are left out."""
        return _distinct(self._groups(self._hosts))

    def groups_with(self, names: Collection[str]) -> list[OptionGroup]:
        """The `groups` of the host files that spell one of some names. No other file is parsed."""
        return _distinct(self._groups(self._spelling(names)))

    def _spelling(self, names: Collection[str]) -> list[str]:
        """The files of `_hosts` that have one of some names."""
        words = {name.encode(errors="replace") for name in names}
        reading = self._reading
        return self._own(host for host in self._likely if not words.isdisjoint(reading.words(host)))

    def groups_in(self, hosts: Collection[str]) -> list[OptionGroup]:
        """The `groups` of some host files. No other file is parsed."""
        return _distinct(self._groups(self._own(sorted(hosts) if self._infers else ())))

    def _own(self, hosts: Iterable[str]) -> list[str]:
        general = self._reading.general
        return [host for host in hosts if host in general or self._is_named_in(host)]

    def _names_root(self, host: str) -> bool:
        mentions = self._reading.mentions
        return self._root in mentions.may_name(host) and self._root in mentions.named_in(host)

    def passes(self, name: str) -> Span | None:
        """A line that passes a macro, and may be for this program."""
        for group in self.groups_with([name]):
            if name in group.macros:
                return self.repository.line(group.path, self.repository.line_passing(group.path, name))
        return None

    def dropped(self, name: str, before: "Host") -> Span | None:
        """Where the host of an earlier revision passed a macro, if this one no longer does."""
        was = [group for group in before.groups_with([name]) if name in group.macros]
        if not was or self.passes(name) or (before.names_program and not self.names_program):
            return None
        evidence, earlier = self.evidence(name), before.evidence(name)
        if (
            earlier is None
            or earlier.form > Form.KEY
            or (evidence and not evidence.whole and evidence.form is Form.OPTION)
        ):
            return None
        # Other kernels may still get it. It may also have gone to a place that is not understood.
        if (
            evidence
            and evidence.whole
            and not (any(it.tied for it in was) and self._counts_of(name) < before._counts_of(name))
        ):
            return None
        return before.passes(name)

    def _counts_of(self, name: str) -> int:
        """How many strings have a word. In a file that did not parse, all of its text counts."""
        word = re.compile(rf"(?:-D|\b){re.escape(name)}\b")
        return sum(len(word.findall(text)) for text in self._strings_with(name))

    def passes_optionally(self, name: str) -> bool:
        """Whether the host builds both with and without a macro, beside the same other options."""
        groups = self.groups_with([name])
        passing = [group for group in groups if name in group.macros]
        others = {(each.path, macro) for each in groups if name not in each.macros for macro in each.macros}
        return bool(passing) and all(any((each.path, it) in others for it in each.macros) for each in passing)

    def excludes(self, name: str, other: str) -> bool:
        """Whether the host passes both options, and always in branches that rule each other out."""
        first, second = self._branches(name), self._branches(other)
        return bool(first and second) and all(starmap(self._reading.are_rivals, product(first, second)))

    def _branches_of(self, name: str) -> list[tuple[str, int]]:
        groups = (each for each, _ in self._groups(self._spelling([name])) if name in each.group.macros)
        return sorted({each.branch for each in groups})

    def _groups(self, hosts: list[str]) -> Iterator[tuple[Owned, bool]]:
        """Each group that may be for this program, and whether it surely is."""
        for each in (each for host in hosts for each in self._reading.owned(host)):
            is_sure, is_ours = each.group.tied, each.owners <= self._files
            if not each.owners:
                # What the one builder adds only in some runs may be for other kernels alone.
                is_for_all = each.builds and each.group.always and self._reading.has_one_builder
                yield each, is_sure and (is_for_all or self._is_only_program)
            elif self._root in each.owners or (is_ours and each.builds):
                yield each, is_sure and is_ours
            elif not self._is_named_in(each.group.path):  # a builder may serve kernels that it does not name
                yield each, False

    @cached_property
    def _is_only_program(self) -> bool:
        others = (path for path in self.repository.kernels if path not in self._files)
        return not any(map(self._reading.programs.has_kernel, others))

    @cached_property
    def extensions(self) -> frozenset[str]:
        """The extensions that the host's strings enable with a pragma."""
        strings = self._strings_with("pragma OPENCL EXTENSION")
        return frozenset(name for text in strings for name in _EXTENSION.findall(text))

    def asks_for(self, extension: str) -> bool:
        """Whether a string other than a pragma names it, as when the host looks it up in a device's list."""
        return any(extension in text and "pragma" not in text for text in self._strings_with(extension))

    def replaces(self, text: str) -> bool:
        """Whether a text that no number or name could be is a whole string of the host's: a placeholder."""
        is_marked = bool(re.search(r"[A-Za-z]", text)) and bool(re.match(r"[<@%{$]", text))
        return is_marked and any(text == it.strip() or f'"{text}"' in it for it in self._strings_with(text))

    def _strings_with(self, words: str) -> Iterator[str]:
        """The strings of the files that have some words."""
        for host in self.repository.holding(words) if self._infers else ():
            yield from self._reading.strings(host)

    def near_misses(self, source: Source) -> Iterator[tuple[str, str]]:
        """Each name that it may pass and the source lacks, with a word of the source that is close to it."""
        hosts = (self._reading.mentions.likely(self._root) or self._hosts) if self._infers else []
        slips = self._reading.slips(tuple(hosts))
        for word in sorted(source.words) if slips and self.repository.is_whole else ():
            forms = slips.keys() & shortened(word) if 4 < len(word) < 100 else ()
            if forms and word not in slips.get(word, ()):
                names = {name for form in forms for name in slips[form]}
                yield from ((name.decode(), word.decode()) for name in sorted(names - source.words))

    def unread_option(self, name: str) -> Span | None:
        """The line where the host passes a name, written whole, that no kernel has."""
        evidence = self._reading.written(name)
        if evidence is None or evidence.form > Form.KEY or self.repository.kernels_with(name):
            return None
        return self.repository.line(evidence.path, evidence.line)


def _distinct(groups: Iterable[tuple[Owned, bool]]) -> list[OptionGroup]:
    found: dict[object, OptionGroup] = {}
    for each, is_tied in sorted(groups, key=lambda pair: not pair[1]):
        if each.key not in found:
            found[each.key] = each.group._replace(tied=is_tied)
    return list(found.values())
