"""Which files inference may read, and which of them hold a word.

Parsing a large host takes many seconds, so each question first narrows the files by a plain search.
"""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Iterable
from functools import cache, cached_property
from typing import TYPE_CHECKING

from cl_lint import limits
from cl_lint.errors import ClLintError
from cl_lint.groups import grouped
from cl_lint.host.facts import BUILD_CALL, OptionGroup
from cl_lint.host.parses import Parses
from cl_lint.source.definition import Definition
from cl_lint.source.file import Source, Span
from cl_lint.source.files import Files
from cl_lint.source.language import HEADER_SUFFIXES, KERNEL_SUFFIXES
from cl_lint.source.literals import GENERATED, Literal, may_hold_kernel
from cl_lint.source.paths import display, identity, relative_to
from cl_lint.source.tokens import STRING, words_in
from cl_lint.source.trace import summary
from cl_lint.source.tree import Tree

if TYPE_CHECKING:  # most runs parse nothing
    from cl_lint.host.file import HostFile
    from cl_lint.host.values import Value

_PARSED_SUFFIXES = (".c", ".cc", ".cpp", ".cxx", ".h", ".hh", ".hpp", ".hxx", ".py", ".rs")
HOST_SUFFIXES = (*_PARSED_SUFFIXES, *".m .mm .pyx .go .java .kt .cs .swift .jl .js .ts .rb".split())
_NO_TEXT_OF_A_BUILD = (".md", ".rst", ".html", ".rtf", ".pdf")
# What stands before a name that the host may pass. The apostrophe in "don't" opens no string.
_OPTION_STARTS = (b"-D ?", b'"#define +', b"'#define +", rb"\\n#define +", b'"', b"'(?<![a-z]{2}')")
OPTION_LIKE = b"(?:%s)" % b"|".join(_OPTION_STARTS)
# With no group around the first letters, the search skips to the next of them at C speed.
_OPTION_OR_LINE_END = re.compile(b"|".join([*(start + rb"[A-Za-z_]\w*" for start in _OPTION_STARTS), b"\n"]))
# Installed packages, and build scripts, whose -D options are for the host's own compiler.
_NO_HOST = re.compile(r"[\\/](?:site-packages|node_modules|(?:setup\.py|conanfile\.py|build\.rs)$)")
TESTS = re.compile(r"(?:^|[/_])(?:g|unit)?tests?[/_.]", re.IGNORECASE)
_VENDORED = re.compile(r"(?i)[\\/](?:(?:third|3rd)[_-]?party|vendor|extern(?:al)?|deps)[\\/]")
OTHER_API = re.compile(r"(?i)cuda|nvrtc|hiprtc|(?<![a-z])hip|metal|vulkan")
_OPTION = re.compile(rb"""-D(?<=["' ]-D)(?! ")""")
_PART_BYTES = bytes(ord(chr(b).lower()) if b < 128 and chr(b).isalnum() else 32 for b in range(256))
_MOST_BYTES = limits.HOST_FILE_BYTES // 2
_SEARCHES = 6  # after so many, it is cheaper to split each file into its parts
_LOOK_UPS = 300  # and after so many, to index those


def parts_of(data: bytes) -> list[bytes]:
    """The runs of letters and digits, in lower case, so that `KernelSource_Blur` and `blur.cl` share one."""
    for joined in (b"-D", b"\\n", b"\\t", b"Source", b"Src", b"Kernel"):
        data = data.replace(joined, b" ")
    return data.translate(_PART_BYTES).split()


class Repository:
    """The files under `root`. `stated` host sources replace those that would be found.

    Tests are no part of the host, unless it is `for_tests` or has no other files.
    `skipped` says which files were passed over, and why.
    """

    def __init__(
        self, root: str, stated: Collection[str], for_tests: bool, files: Files, parses: Parses
    ) -> None:
        self._parses = parses
        self.root = root
        self.files = files
        self.stated = stated
        self.skipped: set[str] = set()
        self._is_cut = False
        self._sought: set[str] = set()  # in the kernels
        self._for_tests = for_tests
        self.text = cache(self._text)
        self._holding: dict[bytes, list[str]] = {}
        self._groups: dict[str, list[OptionGroup]] = {}
        self._by_name = cache(self._named)
        self._parts = cache(lambda path: frozenset(parts_of(self.text(path))))
        self._words_only: set[str] = set()
        self.parsed = cache(self._parsed)
        self.options = cache(lambda path: parses.options(self.parsed(path), self._literals))
        self._literals = cache(self._literals_of)

    def is_host(self, path: str) -> bool:
        return path in self._texts

    def is_parsed(self, path: str) -> bool:
        """Whether a file is given to a parser. Any other gives only words."""
        return bool(self.text(path)) and path.endswith(_PARSED_SUFFIXES) and path not in self._words_only

    def _parsed(self, path: str) -> HostFile:
        file = self._parses.file(path, self.text(path) if self.is_parsed(path) else b"")
        if file.code.errors:
            line = file.data.count(b"\n", 0, file.code.errors[0]) + 1
            self.skipped.add(f"{display(path)}: not wholly read as host code: line {line} does not parse")
        return file

    def line_passing(self, host: str, name: str) -> int:
        """The first line of a file that passes a macro."""
        return self.options(host).passed[name][0].line

    def values_passed(self, host: str, name: str) -> list[Definition | None]:
        return [each.definition for each in self.options(host).passed[name]]

    def returned(self, function: str, hosts: Iterable[str]) -> list[Value]:
        """The texts that the functions of a name in some files can return."""
        head = re.compile(rb"%s\([^;{}()]*\)[^;{}(),]*[{:]" % re.escape(function.encode()))
        defining = (host for host in hosts if head.search(self.text(host)))
        return [value for host in defining for value in self.parsed(host).flow.exports.get(function, ())]

    def _literals_of(self, function: str) -> list[Value]:
        """What a function returns, if it has one definition and that soon returns a literal."""
        start = re.compile(rb'[ :*&]%s\([^;{}()]*\)[^;{}(),]*[{:][^"]{0,300}"' % re.escape(function.encode()))
        hosts = [host for host in self.spelling(function) if start.search(self.text(host))]
        return self.returned(function, hosts) if len(hosts) == 1 else []

    def is_wrapper(self, path: str) -> bool:
        """Whether a file is another project's, or wraps all of OpenCL's API, as `cl2.hpp` does."""
        return bool(_VENDORED.search(path, len(self.root))) or b"clEnqueueNativeKernel" in self.text(path)

    def is_anywhere(self, word: str, besides: Collection[str]) -> bool:
        """Whether any file but a document, and those with the identities `besides`, may hold a word."""
        pattern = re.compile(rb"%s(?!\w)" % re.escape(word.encode(errors="replace")))
        size = 0
        for path in self.paths:
            if not path.lower().endswith(_NO_TEXT_OF_A_BUILD) and self.is_inside(path):
                data = self._texts.get(path) or self.files.utf8(path)
                size += len(data)
                if size > 4 * limits.HOST_BYTES or (pattern.search(data) and identity(path) not in besides):
                    return True
        return not self.is_whole

    @property
    def is_whole(self) -> bool:
        """Whether no limit cuts the search short. Only the search can tell."""
        return self._texts is not None and not self._is_cut

    @cached_property
    def paths(self) -> list[str]:
        # git's listing has no limit, and a home folder may be a work tree.
        if self.files.exists(os.path.join(self.root, ".git")) and self.root != os.path.expanduser("~"):
            return self.files.tree(self.root, most=limits.HOST_FOLDERS).files
        self._is_cut = self._walked.is_cut
        return self._walked.files

    @cached_property
    def _walked(self) -> Tree:
        return self.files.tree(self.root, ignored=True, most=limits.HOST_FOLDERS)

    def is_inside(self, path: str) -> bool:
        """Whether a file is in the repository, and no link that leads out of it."""
        return not os.path.islink(path) or relative_to(identity(path), identity(self.root)) is not None

    @cached_property
    def kernels(self) -> list[str]:
        """The kernel files, and the addresses of the kernels in the host's strings."""
        files = [path for path in self.paths if path.endswith(KERNEL_SUFFIXES) and self.is_inside(path)]
        return files + list(self.literals)

    @cached_property
    def literals(self) -> dict[str, Literal]:
        hosts = (
            path for path, data in self._texts.items() if path in self._words_only or may_hold_kernel(data)
        )
        return {address: each for host in hosts for address, each in self.files.literals(host).items()}

    def _named(self, ignored: bool) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path in self._walked.files if ignored else self.paths:
            found.setdefault(path.rpartition(os.sep)[2], []).append(path)
        return found

    def ending_in(self, name: str, ignored: bool = False) -> list[str]:
        """The files whose path ends in a relative one. With `ignored`, also those that git does not list."""
        ending = os.sep + os.path.normpath(name.replace("\\", "/"))
        found = self._by_name(ignored).get(os.path.basename(ending), ())
        return [path for path in found if path.endswith(ending) and self.is_inside(path)]

    @cached_property
    def _texts(self) -> dict[str, bytes]:
        found = {}
        size = 0
        for count, path in enumerate(self.stated or self._hosts):
            if not self.stated and (count >= limits.HOST_FILES or size > limits.HOST_BYTES):
                self._is_cut = True
                self.skipped.add(f"{display(path)}: the search for the host stopped here, at its limit")
                break
            found[path] = self.text(path)
            size += len(found[path])
        return found

    def _text(self, path: str) -> bytes:
        """A host file as UTF-8. Of one that is skipped, only what looks like an option is kept."""
        try:
            return self.files.utf8(path) if self.stated else self._read(path)
        except ClLintError as error:
            if self.files.exists(path):  # a kept question may be about a file that has since gone
                self.skipped.add(f"{display(path)}: not read as host code: {error}")
            self._words_only.add(path)
            data = self.files.utf8(path) if self.is_inside(path) else b""
            if _is_embedded_text(data) or may_hold_kernel(data):  # its strings are a kernel's own words
                return b""
            return b" ".join(_OPTION_OR_LINE_END.findall(data))

    @cached_property
    def _hosts(self) -> list[str]:
        paths = [path for path in self.paths if path.endswith(HOST_SUFFIXES)]
        paths = [path for path in paths if not _NO_HOST.search(path, len(self.root))]
        proper = [path for path in paths if not TESTS.search(path[len(self.root) :].replace(os.sep, "/"))]
        is_host = any(not path.endswith(HEADER_SUFFIXES) for path in proper)
        return proper if is_host and not self._for_tests else paths

    def _read(self, path: str) -> bytes:
        if not self.is_inside(path):
            raise ClLintError("is a link out of the repository")
        data = self.files.read(path)
        if len(data) > _MOST_BYTES:
            raise ClLintError(f"is larger than the limit of {_MOST_BYTES >> 20} MiB")
        if b"\0" in data and b"\0" in (data := self.files.utf8(path) or data):
            raise ClLintError("is binary")
        if GENERATED.search(data, 0, 300) or _is_embedded_text(data):
            raise ClLintError("is generated")
        return data

    def holding(self, text: str) -> list[str]:
        """The host files that have all the parts of a name."""
        key = b" ".join(parts := parts_of(text.encode("utf-8", "replace")))
        if key not in self._holding:
            likely: Iterable[str]
            if parts and len(self._holding) >= _LOOK_UPS:
                likely = self._index.get(min(parts, key=lambda part: len(self._index.get(part, ()))), [])
            elif len(self._holding) >= _SEARCHES:
                likely = self._texts
            else:
                longest = max(parts, key=len, default=b"")
                likely = (path for path, data in self._texts.items() if longest in data.lower())
            self._holding[key] = [path for path in likely if self._parts(path).issuperset(parts)]
        return self._holding[key]

    def spelling(self, name: str) -> list[str]:
        """The host files that have a name as it is spelled."""
        word = name.encode("utf-8", "replace")
        self._holding.setdefault(b"=" + word, [])  # it counts as a search
        if len(self._holding) >= _SEARCHES:
            return [path for path in self.holding(name) if word in self.text(path)]
        return [path for path, data in self._texts.items() if word in data]

    @cached_property
    def _index(self) -> dict[bytes, list[str]]:
        index: dict[bytes, list[str]] = {}
        for path in self._texts:
            for part in self._parts(path):
                index.setdefault(part, []).append(path)
        return index

    def groups_with(self, name: str) -> list[OptionGroup]:
        """The groups of options that define a macro: those for OpenCL, if there are any."""
        if name not in self._groups:
            hosts = (host for host in self.passers if name.encode() in self.text(host))
            found = [
                each for host in hosts for each in self.options(host).groups if name in each.group.macros
            ]
            found = [each for each in found if not OTHER_API.search(each.use.name)] or found
            self._groups[name] = [each.group for each in found]
        return self._groups[name]

    def kernels_with(self, name: str) -> set[str]:
        """The kernels that have a word, and the headers in a folder with one, by their identity."""
        self._sought.add(name)
        if len(self._sought) > _SEARCHES:
            return set(self._device_files_by_word.get(name.encode(), ()))
        return {identity(path) for path in self._device_files if _has_word(self.files, path, name)}

    @cached_property
    def _device_files_by_word(self) -> dict[bytes, list[str]]:
        words = {identity(path): _device_words(self.files.utf8(path), path) for path in self._device_files}
        return grouped((word, path) for path in words for word in words[path])

    @cached_property
    def _device_files(self) -> list[str]:
        folders = set(map(os.path.dirname, self.kernels))
        headers = (path for path in self.paths if path.endswith(HEADER_SUFFIXES))
        beside = (path for path in headers if os.path.dirname(path) in folders and self.is_inside(path))
        return [*self.kernels, *beside]

    def line(self, host: str, number: int) -> Span:
        lines = self.text(host).decode("utf-8", "replace").split("\n")
        source = Source(host, "\n" * (number - 1) + "".join(lines[number - 1 : number]))
        return Span(source, number - 1, len(source.code))

    @cached_property
    def builders(self) -> list[str]:
        """The files that seem to build programs."""
        texts = ((path, data) for path, data in self._texts.items() if b"rogram" in data)
        return [path for path, data in texts if BUILD_CALL.search(data) or b"ompile(" in data]

    @cached_property
    def include_guards(self) -> set[bytes]:
        guard = re.compile(rb"#ifndef[ \t]+(\w+)\s+#define[ \t]+\1[ \t]*\r?\n")
        return {found[1] for _, data in self._texts.items() if (found := guard.search(data, 0, 4000))}

    @cached_property
    def passers(self) -> list[str]:
        """The files that seem to have options in their strings."""
        return [path for path, data in self._texts.items() if b"-cl-" in data or _OPTION.search(data)]


@summary
def _has_word(files: Files, path: str, name: str) -> bool:
    word, data = name.encode(), files.utf8(path)
    return word in data and word in _device_words(data, path)


def _device_words(data: bytes, path: str) -> set[bytes]:
    """The words of a kernel or a header. A header may be the host's, so its strings are left out."""
    return words_in(re.sub(STRING.encode(), b"", data) if path.endswith(HEADER_SUFFIXES) else data)


def _is_embedded_text(data: bytes) -> bool:
    """Whether a text is a copy of another file, with a string a line. A sample spares most a count."""
    middle = len(data) // 2
    if b'\\n"' not in data[middle : middle + 200]:
        return False
    return data.count(b'\\n"') > max(10, 0.8 * data.count(b"\n"))
