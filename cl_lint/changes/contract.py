"""What a change leaves the host asking for in vain: an entry point or a kernel file.

Over a whole tree that is noise, since names come from macros, generated files and other APIs. A change proves
more: the name was there and is gone, or it is new and takes the place of one that is there.
"""

import os
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from difflib import get_close_matches
from functools import cached_property

from cl_lint.changes.sides import Sides
from cl_lint.finding import Finding, Related
from cl_lint.host.code import Text
from cl_lint.host.includes import is_elsewhere
from cl_lint.host.reading import Reading
from cl_lint.host.requests import Request
from cl_lint.host.values import Hole
from cl_lint.proofs.engine import Engine
from cl_lint.rule import Problem, all_rules
from cl_lint.run.findings import Locator, excuses
from cl_lint.run.session import Session
from cl_lint.source.file import Source, Span
from cl_lint.source.language import KERNEL_SUFFIXES, entry_points
from cl_lint.source.literal_text import split_address
from cl_lint.source.paths import display
from cl_lint.source.suppressions import suppressions
from cl_lint.source.tokens import is_name

_RULE = "missing-kernel"
_MADE_BY_A_MACRO = re.compile(r"kernel\s+void\s+(?:\w*\s*##|\w+\s*\([^()]*\)\s*\(|[A-Z_]+\s*\(|\w*\$)")


def missing_kernels(sides: Sides, admits: Callable[[str], bool]) -> list[Finding]:
    """The findings whose host file or kernel `admits` takes. Raises ClLintError for bad settings."""
    found = {}
    for problem in _Contract(sides).problems():
        source, kernel = problem.span.source, problem.related[0][0].source
        settings = sides.now.resolver.settings(source.path)
        if _RULE in settings.rules and not sides.now.resolver.excluded(source.path):
            finding = Locator(source, display(source.path)).finding(all_rules()[_RULE], problem)
            is_excused = any(excuses(comment, finding) for comment in suppressions(source))
            if not is_excused and (admits(source.path) or admits(split_address(kernel.path)[0])):
                found[finding.path, finding.line, finding.subject] = finding
    return list(found.values())


def with_the_hosts_side(found: Finding, file: Engine) -> Finding:
    """A kernel's error, with the host's line whose change has caused it, if there is one."""
    if found.rule not in ("undeclared-name", "compile-error") or not (file.review and file.before):
        return found
    causes = _causes(found, file, file.before) if file.review.has_other_options(lambda name: True) else ()
    for path, line, note in causes:
        return replace(found, related=(*found.related, Related(display(path), line, note)))
    return found


def _causes(found: Finding, file: Engine, before: Engine) -> Iterator[tuple[str, int, str]]:
    """An option that is dropped, a fragment that is no longer put first, or a value that is new."""
    name = found.subject
    if is_name(name) and (place := file.host.dropped(name, before.host)):
        yield place.source.path, place.line, f"before the change, {name} was passed here"
    joined = {unit.source.path for unit in file.unit.joined}
    for source in (unit.source for unit in before.unit.joined if unit.source.path not in joined):
        programs = before.project.hosts.reading(source.path, before.declared.settings).programs.of(
            source.path
        )
        for program in programs if name.encode() in source.words else ():
            if before.source.path in program.files:
                note = f"before the change, {display(source.path)} was put first here, and it has {name}"
                yield program.path, program.line, note
    old = {macro.option for group in before.host.groups for macro in group.macros.values() if macro}
    for group in file.host.groups:
        for macro in filter(None, group.macros.values()):
            if macro.option not in old and re.search(re.escape(macro.option) + "[ ']", found.help):
                line = file.host.repository.options(group.path).passed[macro.name][0].line
                yield group.path, line, f"the change makes this {macro.option}"


class _Contract:
    def __init__(self, sides: Sides) -> None:
        self._sides = sides
        self._change = sides.change
        self._now = self._reading(sides.now)

    def _reading(self, session: Session) -> Reading:
        inside = os.path.join(self._change.root, "kernel.cl")
        return session.hosts.reading(inside, session.resolver.settings(inside))

    @cached_property
    def _then(self) -> Reading:
        return self._reading(self._sides.then())

    def problems(self) -> Iterator[Problem]:
        change = self._change
        edited = [path for path in change.sources if path.endswith(KERNEL_SUFFIXES)]
        edited += (address for path in change.sources for address in change.before.literals(path))
        for path in filter(change.before.is_file, edited):
            yield from self._lost_entry_points(path)
            if path in change.deleted and not split_address(path)[1]:
                yield from self._lost_file(path)
        for host in change.sources:
            old, new = (set(re.findall(rb"[\w./+-]+", it.utf8(host))) for it in (change.before, change.after))
            if (
                new - old
                and self._now.repository.is_host(host)
                and re.search(rb"(?i)kernel|\.cl|prg|prog", b" ".join(new))
            ):
                yield from self._new_requests(host)

    def _lost_entry_points(self, path: str) -> Iterator[Problem]:
        old, new = (_source(side, path) for side in (self._then, self._now))
        if len(_MADE_BY_A_MACRO.findall(new.code)) > len(_MADE_BY_A_MACRO.findall(old.code)):
            return  # the host may now spell the name itself
        for name, start in entry_points(old.code).items():
            if name.encode() in new.words or self._is_defined(name):
                continue
            for host in self._now.repository.spelling(name):
                for request in self._now.requests(host):
                    # A word that is no entry point for sure may still be the key of a file.
                    if request.name == name and (request.is_entry_point or not self._is_there(host, request)):
                        message = f"no kernel defines {name} any more, but the host asks for it"
                        yield self._problem(
                            host, request, message, Span(old, start, start), f"{name} was defined here"
                        )

    def _lost_file(self, path: str) -> Iterator[Problem]:
        name = os.path.basename(path)
        for host in self._then.mentions.likely(path):
            for request in self._now.requests(host):
                if request.is_entry_point or self._file(self._then, host, request) != path:
                    continue
                if not self._is_there(host, request) and not self._is_defined(request.name):
                    message = f"{name} is gone, but the host still names it"
                    yield self._problem(
                        host, request, message, Span(_source(self._then, path), 0, 0), "it was here"
                    )

    def _new_requests(self, host: str) -> Iterator[Problem]:
        now = [it for it in self._now.requests(host) if it.is_entry_point or it.is_path]
        if not now:
            return
        before = {request.name: request for request in self._then.requests(host)}
        lost = [request for request in before.values() if request.name not in {it.name for it in now}]
        for request in (request for request in now if request.name not in before):
            if request.is_entry_point and request.name.isidentifier() and not self._is_defined(request.name):
                known, kind = self._entry_points, "no kernel defines"
            elif request.is_path and not self._is_there(host, request):
                kernels = (it for it in self._now.repository.kernels if not split_address(it)[1])
                known = {os.path.basename(it): Span(Source(it, ""), 0, 0) for it in kernels}
                kind = "the repository has no file"
            else:
                continue
            replaced = [os.path.basename(it.name) for it in lost if abs(it.line - request.line) < 3]
            close = get_close_matches(os.path.basename(request.name), list(known), 1, 0.88)
            meant = next((name for name in (*replaced, *close) if name in known), None)
            if meant and not _MADE_BY_A_MACRO.search(known[meant].source.code):
                yield self._problem(host, request, f"{kind} {request.name}", known[meant], f"{meant} is here")

    @cached_property
    def _entry_points(self) -> dict[str, Span]:
        sources = (_source(self._now, path) for path in self._now.repository.kernels)
        return {
            name: Span(it, start, start) for it in sources for name, start in entry_points(it.code).items()
        }

    def _file(self, side: Reading, host: str, request: Request) -> str | None:
        as_string = side.mentions.file(host, Text(request.name, -1, -1))
        return as_string or side.mentions.file(host, Hole(request.name))

    def _is_there(self, host: str, request: Request) -> bool:
        """Whether a file has the name, or the build may make one."""
        repository, name = self._now.repository, os.path.basename(request.name)
        stems = (os.path.basename(path).partition(".")[0] for path in repository.paths)
        if not request.is_path and name in stems:  # the host may add another suffix to it
            return True
        return bool(self._file(self._now, host, request)) or is_elsewhere(repository, name)

    def _is_defined(self, name: str) -> bool:
        """Whether a kernel has the word, or another file has such a function, as after a port to HIP."""
        repository = self._now.repository
        if any(name.encode() in _source(self._now, path).words for path in repository.kernels_with(name)):
            return True
        head = re.compile(rb"(?:void|def|fn|\n)\s*%s\s*[(:]|-D\w+=%s\b" % ((re.escape(name.encode()),) * 2))
        paths = {*repository.spelling(name), *self._change.paths}
        return any(head.search(repository.files.utf8(it)) for it in paths if not it.endswith(KERNEL_SUFFIXES))

    def _problem(self, host: str, request: Request, message: str, other: Span, note: str) -> Problem:
        source = Source(host, self._now.repository.text(host).decode())
        column = source.lines[request.line - 1].find(request.name)
        place = (request.line, max(0, column) + 1), (request.line, max(0, column) + 1 + len(request.name))
        start = source.offset(*place[0])
        advice = "give the host and the kernel the same name, or stop asking for it"
        span = Span(source, start, start)
        return Problem(span, message, advice, related=((other, note),), place=place, subject=request.name)


def _source(side: Reading, path: str) -> Source:
    return Source(path, side.repository.files.utf8(path).decode())
