"""A session for each side of a change, and the counterpart of a task on the earlier one."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property

from cl_lint.analysis.file import Analysis
from cl_lint.builds.listed import builds_of
from cl_lint.changes.lines import ChangedLines
from cl_lint.changes.revision import Change
from cl_lint.devices.device import Device
from cl_lint.errors import ClLintError
from cl_lint.host.facts import OptionGroup
from cl_lint.host.reading import Reading
from cl_lint.host.repository import HOST_SUFFIXES
from cl_lint.run.check import Part, Task
from cl_lint.run.session import Session
from cl_lint.source.paths import display

_OPTION = re.compile(rb"""["' ]-D|-cl-|["'n]#define|typedef""")
_NAMING = re.compile(rb"""["']|[sS]ource|[sS]rc|_cl\b""")  # in a line that can name a macro or a kernel


class Sides:
    """The session of the revision that is judged, `now`, and that of the revision before it."""

    def __init__(self, change: Change, now: Session) -> None:
        self.change = change
        self.now = now
        self.lines = ChangedLines(change)
        self.then = cache(self._session)
        self._started = [now]
        self._edited_groups = cache(self._groups_in_edited_hosts)
        self._host_change = cache(self._compare_hosts)

    def _session(self) -> Session:
        """A side's session. Both share formulas, so that conditions can be compared. Raises ClLintError."""
        session = Session(self.now.options, files=self.change.before, keeps=True)
        session.context.formulas = self.now.context.formulas
        session.hosts.parses = self.now.hosts.parses
        self._started.append(session)
        return session

    def save(self) -> None:
        """Write what either side has found out to the cache."""
        for session in self._started:
            if session.results:
                session.results.save()

    def earlier(self, task: Task) -> Task | None:
        """A task as it was before the change. A joined program is the one that shared most files."""
        names = [*filter(None, map(self.change.earlier, task.program.files if task.program else [task.path]))]
        if task.program is None:
            return self._earlier_alone(task, names[0]) if names else None
        with suppress(ClLintError, StopIteration):
            programs = next(filter(None, map(self.then().programs, reversed(names))))
            program = min(programs, key=lambda other: len({*other.files} ^ {*names}))
            return task._replace(path=program.files[-1], shown=display(program.files[-1]), program=program)
        return self.earlier(task._replace(program=None))

    def _earlier_alone(self, task: Task, path: str) -> Task:
        """A file that stands alone now is compared with the program that the host has taken it out of."""
        alone = task._replace(path=path, shown=display(path))
        if task.part is not Part.ALL or not self._edited_hosts:
            return alone
        from cl_lint.host.joins import is_parted

        with suppress(ClLintError):
            reading = self.now.hosts.reading(task.path, self.now.resolver.settings(task.path))
            for program in self.then().programs(path):
                fragments = program.files[: program.files.index(path)]
                if any(
                    is_parted(fragment, task.path, reading.repository, reading.mentions)
                    for fragment in fragments
                ):
                    return alone._replace(program=program)
        return alone

    def before(self, task: Task, devices: tuple[Device, ...]) -> Analysis | None:
        """A task's program as it was, unless it is new or could not be read."""
        with suppress(ClLintError):
            earlier = self.earlier(task)
            # To share some fragments with an old program does not make a new one its revision.
            if earlier and (
                self.change.earlier(task.path) or earlier.path in (task.program.files if task.program else ())
            ):
                return analysed(earlier, self.then(), self._devices_before(task, earlier, devices))
        return None

    def _devices_before(self, task: Task, earlier: Task, devices: tuple[Device, ...]) -> tuple[Device, ...]:
        """A device that the change adds or edits is compared with its old self, or else the first old one."""
        old = self.then().resolver.settings(earlier.path).devices
        added = {device.name for device in self.now.resolver.settings(task.path).devices if device not in old}
        if not devices or devices[0].name not in added:
            return devices
        return tuple(device for device in old if device.name == devices[0].name) or old[:1]

    def has_other_options(self, path: str, reads: Callable[[str], bool] = lambda name: True) -> bool:
        """Whether a kernel's settings, builds or joins have changed, or host macros that it `reads`."""
        try:
            groups = self._edited_groups(path)
        except ClLintError:
            return True
        return groups is None or _passed(groups[0], reads) != _passed(groups[1], reads)

    def _groups_in_edited_hosts(self, path: str) -> tuple[list[OptionGroup], list[OptionGroup]] | None:
        """A kernel's groups of options, now and before. None if it is built in another way altogether."""
        now, then = _Side(self.now, path), _Side(self.then(), self.change.earlier(path) or path)
        if now.stated() != then.stated():
            return None
        if not self._edited_hosts:
            return [], []
        hosts, rejoined = self._host_change(now.reading, then.reading)
        if (rejoined is None or path in rejoined) and now.joined() != then.joined():
            return None
        return now.groups_in(hosts), then.groups_in(hosts)

    def _compare_hosts(self, now: Reading, then: Reading) -> tuple[set[str], set[str] | None]:
        """The host files that may pass other options, and the files that may be joined in other ways.

        The first are the edited ones, and the callers of their functions that return other text. The second
        is None if any file may be.
        """
        hosts = set(self._edited_hosts)
        for path in self._edited_hosts:
            for function in {str(each[0]) for each in now.returns(path) ^ then.returns(path)}:
                hosts.update(now.repository.spelling(function))
        if now.programs.preamble_files != then.programs.preamble_files:
            return hosts, None
        lists = (now.programs.named_or_joined(host) ^ then.programs.named_or_joined(host) for host in hosts)
        return hosts, {path for each in lists for files in each for path in files}

    @cached_property
    def _edited_hosts(self) -> list[str]:
        """The changed host files that may bear on a build. Most changes to host code pass no option."""
        found = []
        for path in (path for path in self.change.sources if path.endswith(HOST_SUFFIXES)):
            old, new = self.change.before.utf8(path), self.change.after.utf8(path)
            has_options = self.now.files.literals(path) or _OPTION.search(old + new)
            if has_options or _naming_lines(old) != _naming_lines(new):
                found.append(path)
        return found


class _Side:
    """How one revision builds a kernel, in forms that can be compared."""

    def __init__(self, session: Session, path: str) -> None:
        self._session = session
        self._path = path
        self._settings = session.resolver.settings(path)
        self.reading = session.hosts.reading(path, self._settings)

    def joined(self) -> list[tuple[str, ...]]:
        return [program.files[:-1] for program in self._session.programs(self._path)]

    def groups_in(self, hosts: set[str]) -> list[OptionGroup]:
        return self._session.hosts.of(self._path, self._settings).groups_in(hosts)

    def stated(self) -> list[object]:
        session, stated = self._session, self._settings
        builds = builds_of(self._path, stated, session.context)
        return [
            vars(replace(stated, pins={}, host_sources=(), folder="", builds=None)),
            {name: macro and macro.option for name, macro in stated.pins.items()},
            {(build.options, build.include_dirs, build.flags) for build in builds},
            {(name, session.files.utf8(name)) for build in builds for name in build.includes},
        ]


def _passed(groups: list[OptionGroup], reads: Callable[[str], bool]) -> set[tuple[str, ...]]:
    """Some groups of options, as far as a program `reads` them."""
    found = set()
    for group in groups:
        options = (macro.option if macro else name for name, macro in group.macros.items() if reads(name))
        found.add((*options, *group.flags))
    return found - {()}


def _naming_lines(data: bytes) -> list[bytes]:
    return list(filter(_NAMING.search, data.splitlines()))


def analysed(task: Task, session: Session, devices: tuple[Device, ...] | None = None) -> Analysis:
    outline = session.outline(task.path)
    settings = session.settings(outline, task.program)
    return session.analyse(outline, settings if devices is None else settings.on(*devices))
