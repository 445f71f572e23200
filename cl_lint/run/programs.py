"""Which programs the named files are judged in, and which of them compiles each shared branch.

A fragment's guards are checked in the file alone, and its code once in each of a few programs that the host
joins it into. A file that others include is compiled only in those. The programs are then taken in a fixed
order, and each gets the branches that it can reach and that none before it has, whatever `--jobs` is.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache

from cl_lint.errors import ClLintError
from cl_lint.host.facts import Program
from cl_lint.host.repository import Repository
from cl_lint.program.regions import regions
from cl_lint.proofs.engine import Engine
from cl_lint.run.check import BranchPlace, Part, Task
from cl_lint.run.include_graph import IncludeGraph
from cl_lint.run.recursion import deep_recursion
from cl_lint.run.session import Session
from cl_lint.source.language import HOST_ONLY_SUFFIXES, is_header
from cl_lint.source.literals import literals_in
from cl_lint.source.paths import display, identity

_MOST_PROGRAMS = 3  # that one fragment brings in
_MOST_INCLUDERS = 8  # that are tried for one file


def tasks_for_text(task: Task, session: Session) -> list[Task]:
    """The tasks for a text that may be unsaved. It is read in the longest of its programs."""
    if not session.resolver.is_kernel(task.path) and (
        literals := literals_in(task.path, _content(task, session))
    ):
        inner = (task._replace(path=f"{task.path}#{name}", text=literals[name].text) for name in literals)
        return [part for each in inner for part in tasks_for_text(each, session)]
    if task.path.endswith(HOST_ONLY_SUFFIXES) and not session.resolver.is_kernel(task.path):
        return [task._replace(text="")]
    program = next(iter(session.programs(task.path)), None)
    parts = [task._replace(part=Part.CODE, program=program), task._replace(part=Part.GUARDS)]
    return parts if program else [task]


def _content(task: Task, session: Session) -> bytes:
    return session.files.utf8(task.path) if task.text is None else task.text.encode(errors="replace")


class TaskPlanner:
    """The plan of one run. It remembers which files and branches already have a program."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._graph = cache(self._graph_of)
        self._held: set[str] = set()
        self._assigned: set[BranchPlace] = set()

    def tasks(self, named: list[Task]) -> list[Task]:
        own: list[Task] = []
        programs: dict[Program, None] = {}
        for task in named:
            found = self._session.programs(task.path)[:_MOST_PROGRAMS]
            programs.update(dict.fromkeys(found))
            own.append(task._replace(part=Part.GUARDS) if found else task)
        if not self._session.options.compile:
            return [*map(code_of, programs), *own]
        return list(self._with_branches(list(programs), own))

    def _with_branches(self, programs: list[Program], own: list[Task]) -> Iterator[Task]:
        named = {task.path for task in own}
        includers = {task.path: self._includers(task.path) for task in own if task.part is Part.ALL}
        for program in programs:
            task, others = code_of(program), {identity(path) for path in program.files if path not in named}
            yield self._assign(task, {place for place in self._branches(task) if place[0] not in others})
        for task in sorted(own, key=lambda task: bool(includers.get(task.path))):
            candidates = [path for path in includers.get(task.path, ()) if path not in named]
            for path in candidates[:_MOST_INCLUDERS]:
                yield from self._in_includer(task.path, path)
            if task.part is Part.ALL and includers[task.path] and identity(task.path) in self._held:
                task = task._replace(part=Part.UNBUILT)
            is_built = task.part is Part.ALL and not is_header(task.path)
            yield self._assign(task, self._branches(task)) if is_built else task

    def _in_includer(self, path: str, includer: str) -> Iterator[Task]:
        """The includer's program, if it is the first to hold the file or reaches more of its branches."""
        program = next(iter(self._session.programs(includer)), None)
        task = code_of(program) if program else Task(includer, display(includer), part=Part.CODE)
        file = identity(path)
        was_held = file in self._held
        branches = {place for place in self._branches(task, only=file) if place[0] == file}
        if branches or (file in self._held and not was_held):
            yield self._assign(task, branches)

    def _assign(self, task: Task, branches: set[BranchPlace]) -> Task:
        self._assigned |= branches
        return task._replace(covers=frozenset(branches))

    def _branches(self, task: Task, only: str | None = None) -> set[BranchPlace]:
        """The unassigned ones that its builds can take. Its headers, or `only` one, now count as held."""
        session = self._session
        with suppress(ClLintError, RecursionError), deep_recursion():  # its own check reports the cause
            outline = session.outline(task.path, task.text)
            file = session.analyse(outline, session.settings(outline, task.program))
            headers = parts_of(file)
            self._held |= headers & {only} if only else headers
            return file.reachable_branches(self._assigned)
        return set()

    def _includers(self, path: str) -> list[str]:
        """The kernels that lead to a file, and that nothing includes."""
        session = self._session
        stated = session.resolver.settings(path)
        if not session.hosts.infers or stated.builds != stated.record or identity(path) in self._held:
            return []
        graph = self._graph(session.hosts.reading(path, stated).repository)
        return sorted(it for it in graph.includers([path]) if not graph.is_included(it) and not is_header(it))

    def _graph_of(self, repository: Repository) -> IncludeGraph:
        return IncludeGraph(filter(self._is_checked, repository.kernels), repository.paths, self._session)

    def _is_checked(self, path: str) -> bool:
        try:
            return not self._session.resolver.excluded(path)
        except ClLintError:  # bad settings elsewhere do not stop this run
            return False


def parts_of(file: Engine) -> set[str]:
    """The identities of the files that a program includes. A kernel counts only if some build gets there."""
    paths = {header.source.identity for header in file.unit.headers}
    headers = set(filter(is_header, paths))
    wholes = (region for region in regions(file.unit) if region.branch is None) if paths - headers else ()
    built = (region for region in wholes if file.witnesses.accepted.possible(region.when) is not False)
    return headers | (paths & {region.span.source.identity for region in built})


def code_of(program: Program) -> Task:
    return Task(program.files[-1], display(program.files[-1]), part=Part.CODE, program=program)
