"""The programs that a change touches: through a kernel, a header, a fragment, the settings or the host.

A header may have a thousand includers. Of those that the change cannot tell apart, one is checked. If these
are still too many or too large to compile, those are chosen that use most of the changed words, or reach a
branch of the header which the others do not. So it is with kernels that only repeat the edit of another.
"""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import cache, cached_property

from cl_lint.builds.listed import builds_of
from cl_lint.changes.bearing import Bearing
from cl_lint.changes.sides import Sides, analysed
from cl_lint.errors import ClLintError
from cl_lint.groups import grouped
from cl_lint.run.check import BranchPlace, Part, Task
from cl_lint.run.discover import FolderFiles
from cl_lint.run.include_graph import IncludeGraph
from cl_lint.run.programs import code_of, parts_of
from cl_lint.run.session import Session
from cl_lint.source.language import is_header
from cl_lint.source.literal_text import split_address
from cl_lint.source.paths import display, identity
from cl_lint.source.tokens import split, words_in
from cl_lint.spelling import slips_of
from cl_lint.syntax.stream import looks_like_macro

# Of the programs that have no edit of their own.
_FEW = 4  # so many are all checked, however alike
_THOROUGH = 2
_FEWEST_COMPILED = 12
_CHARACTERS = 12_000_000  # in all, with their headers
_START = 50_000  # what any program costs, in characters
_MOST_TRIED = 40


class Touched:
    """The plan of a run. It leaves out the files that `admits` refuses."""

    def __init__(self, sides: Sides, admits: Callable[[str], bool]) -> None:
        self._sides = sides
        self._change = sides.change
        self._session = sides.now
        self._admits = admits
        self._is_planned = False
        self._headers = cache(self._headers_of)
        self._words = cache(lambda path: words_in(self._session.files.utf8(path)))
        self._readers = cache(self._readers_of)
        self._is_part = cache(self._is_part_of_another)
        self.left_out: set[Task] = set()  # the programs that the sample lacks

    def _graph_of(self, session: Session) -> IncludeGraph:
        project = FolderFiles(self._change.root, session.resolver, skip_broken=True)
        return IncludeGraph(project.kernels + project.literals, project.tree.files, session)

    @cached_property
    def _graph(self) -> IncludeGraph:
        return self._graph_of(self._session)

    def orphans(self) -> set[str]:
        """The files that included one which is deleted, or which a link no longer leads to."""
        change = self._change
        if not change.deleted and all(change.before.real(path) == path for path in change.paths):
            return set()
        with suppress(ClLintError):
            graph = self._graph_of(self._sides.then())
            return graph.includers(path for path in graph.included if not change.after.is_file(path))
        return set()

    @cached_property
    def _reached(self) -> set[str]:
        changed = {
            *self._change.paths,
            *self._change.literals,
            *filter(self._change.has, self._graph.included),
        }
        return set(map(identity, {*changed, *self._graph.includers(changed), *self.orphans()}))

    def _is_part_of_another(self, path: str) -> bool:
        """Whether a kernel includes it in some build. Of kernels that include each other, none is a part."""
        includers = sorted(self._graph.includers([path]) - self._graph.headers([path]))
        return any(identity(path) in self._headers(other) for other in includers if not is_header(other))

    def _headers_of(self, path: str) -> set[str]:
        with suppress(ClLintError, RecursionError):  # its own check reports the cause
            return parts_of(analysed(Task(path, path), self._session))
        return set()

    def _is_touched(self, path: str) -> bool:
        is_edited = self._change.has(path) and (self._change.is_first or not split_address(path)[1])
        return is_edited or identity(path) in self._reached or self._has_other_options(path)

    def _own_tasks(self, named: list[Task]) -> list[Task]:
        """The tasks for the named files that are touched, and for the programs that they are joined into."""
        if not (self._change.paths or self._change.is_first):
            return []
        admitted = {task.path: task for task in named if self._admits(task.path)}
        touched = list(filter(self._is_touched, admitted))
        joined = (task for path in sorted({*touched, *self._reached}) for task in self._joined(path))
        found = [task for task in joined if task.program and admitted.keys() & task.program.files]
        for path in touched:
            alone = Part.UNBUILT if is_header(path) or self._is_part(path) else Part.ALL
            found.append(admitted[path]._replace(part=Part.GUARDS if self._joined(path) else alone))
        return list(dict.fromkeys(found))

    def _joined(self, path: str) -> list[Task]:
        with suppress(ClLintError):  # bad settings elsewhere do not stop this run
            programs = self._session.programs(path) if self._session.files.is_file(path) else []
            return list(map(code_of, programs))
        return []

    def roots(self, named: list[Task]) -> list[Task]:
        """The whole programs that are touched in the named files. A header brings in its includers."""
        own = self._own_tasks(named)
        headers = [task.path for task in own if task.part is Part.UNBUILT]
        others = self._graph.includers(headers) - {task.path for task in named} if headers else set()
        brought = [
            (self._joined(path) or [Task(path, display(path), part=Part.CODE)])[0]
            for path in sorted(filter(self._admits, others))
            if not is_header(path) and not self._is_part(path)
        ]
        return list(dict.fromkeys([*(task for task in own if task.part in (Part.ALL, Part.CODE)), *brought]))

    def tasks(self, named: list[Task]) -> list[Task]:
        """The tasks of the run. A later call gives those for the headers that the first tasks included."""
        own = self._own_tasks(named)
        if self._is_planned:
            return [task for task in own if task.part is not Part.CODE]
        roots = self.roots(named)
        self._is_planned = True
        compiles = self._session.options.compile
        old = [task for task in roots if self._change.earlier(task.path)]
        edited = grouped((self._edit(task.path), task) for task in old if self._change.has(task.path))
        repeats = [task for alike in edited.values() for task in alike[1:]] if compiles else []
        unedited = [task for task in old if not self._change.has(task.path)]
        spoken_for = self._spoken_for(unedited)
        others = [task for task in unedited if task not in spoken_for] + repeats
        chosen = self._chosen(others) if compiles or {*roots} - {*own} else others
        spared = {*others} - {*chosen}
        brief = {*chosen[_THOROUGH:]}.difference(() if spared else repeats)
        self.left_out.update(spared if compiles else ())
        tasks = dict.fromkeys([*(task for task in roots if task not in spared), *own])
        return [
            task._replace(covers=frozenset() if task in spared else None, is_brief=task in brief)
            for task in tasks
            if task not in spoken_for
        ]

    def _spoken_for(self, tasks: list[Task]) -> set[Task]:
        """The programs that have changed only through their headers, and just as an earlier one has."""
        orphans = self.orphans() if len(tasks) > _FEW else set()
        only_includers = [
            task
            for task in (tasks if len(tasks) > _FEW else ())
            if task.path not in orphans and not task.program and not self._has_other_options(task.path)
        ]
        headers = {task: self._graph.headers([task.path]) for task in only_includers}
        with suppress(ClLintError):
            bearing = Bearing(self._change, set[str]().union(*headers.values()))
            alike = grouped(
                ((bearing.likeness(task.path, headers[task]), self._given(task.path, bearing.needed)), task)
                for task in only_includers
            )
            return {task for each in alike.values() for task in each[1:]}
        return set()

    def _given(self, path: str, names: set[str]) -> object:
        """What a kernel's settings, its listed builds and its host may say of some names."""
        session, settings = self._session, self._session.resolver.settings(path)
        if builds_of(path, settings, session.context):
            return path
        macros = sorted(filter(looks_like_macro, names))
        groups = [group for group in session.hosts.of(path, settings).groups_with(macros) if group.tied]
        passed = ((name, macro) for group in groups for name, macro in group.macros.items() if name in names)
        return settings, frozenset(macro.option if macro else name for name, macro in passed)

    def _has_other_options(self, path: str) -> bool:
        """Whether a kernel's builds have changed, but for the options that it does not read."""
        if not self._sides.has_other_options(path, lambda name: bool(self._readers(name))):
            return False  # with no search for its programs
        files = {path}.union(*(task.program.files for task in self._joined(path) if task.program))
        return self._sides.has_other_options(path, lambda name: not files.isdisjoint(self._readers(name)))

    def _readers_of(self, name: str) -> set[str]:
        """The files that have a name or a slip for it, and those that include them."""
        spellings = {name.encode(errors="replace"), *slips_of(name)}
        files = self._graph.included.union(self._graph.kernels)
        having = {path for path in files if not spellings.isdisjoint(self._words(path))}
        return having | self._graph.includers(having)

    def _edit(self, path: str) -> frozenset[tuple[str, bool]]:
        """The tokens that a file has gained or lost. One replacement in many files gives each the same."""
        texts = self._change.before.utf8(path), self._session.files.utf8(path)
        old, new = (Counter(text.splitlines()) for text in texts)
        lost, gained = (
            Counter(split(b"\n".join(lines.elements()).decode(errors="replace")))
            for lines in (old - new, new - old)
        )
        gained.subtract(lost)
        return frozenset((token, count > 0) for token, count in gained.items() if count)

    def _chosen(self, tasks: list[Task]) -> list[Task]:
        if len(tasks) <= _THOROUGH:
            return tasks
        ranked = sorted(tasks, key=self._changed_words_in, reverse=True)
        most = max(_FEWEST_COMPILED, _CHARACTERS // (_START + self._size(ranked[0])))
        if len(tasks) <= most:
            return ranked
        always = most - _FEWEST_COMPILED // 2
        rest = ranked[always:]
        chosen: list[Task] = []
        reached: set[BranchPlace] = set()
        for task in [*ranked[:always], *rest[:: 1 + len(rest) // _MOST_TRIED]]:
            with suppress(ClLintError, RecursionError):  # its own check reports the cause
                branches = analysed(task, self._session).reachable_branches(reached)
                reached |= branches
                if len(chosen) < always or any(self._change.has(path) for path, _ in branches):
                    chosen.append(task)
        return chosen[:most]

    def _size(self, task: Task) -> int:
        with suppress(ClLintError, RecursionError):
            return sum(len(unit.source.code) for unit in analysed(task, self._session).unit.program)
        return 0

    def _changed_words_in(self, task: Task) -> int:
        texts = map(self._session.files.utf8, task.program.files if task.program else [task.path])
        return len(self._changed_words & words_in(b" ".join(texts)))

    @cached_property
    def _changed_words(self) -> set[bytes]:
        """The words on the lines that kernels, headers and the host have gained or lost."""
        lines: set[bytes] = set()
        for path in {*self._change.sources, *filter(self._change.has, self._graph.included)}:
            old, new = self._change.before.utf8(path), self._change.after.utf8(path)
            lines |= {*old.splitlines()} ^ {*new.splitlines()}
        return words_in(b" ".join(lines).replace(b"-D", b" "))
