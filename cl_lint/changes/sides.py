"""A session for each side of a change, and the counterpart of a task on the earlier one."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property

from cl_lint.analysis.file import Analysis
from cl_lint.builds.listed import builds_of
from cl_lint.changes.revision import Change
from cl_lint.devices.device import Device
from cl_lint.errors import ClLintError
from cl_lint.host.repository import HOST_SUFFIXES
from cl_lint.run.check import Part, Task
from cl_lint.run.session import Session
from cl_lint.source.paths import display

_OPTION = re.compile(rb"""["' ]-D|-cl-|["'n]#define|typedef""")
_NAMING = re.compile(rb""".*(?:["']|[sS]ource|[sS]rc|_cl\b).*""")  # a line that can name a macro or a kernel


class Sides:
    """The session of the revision that is judged, `now`, and that of the revision before it."""

    def __init__(self, change: Change, now: Session) -> None:
        self.change = change
        self.now = now
        self.then = cache(self._session)
        self._started = [now]

    def _session(self) -> Session:
        """It has the same formulas, so that conditions can be compared. Raises ClLintError."""
        session = Session(self.now.options, files=self.change.before, keeps=True)
        session.context.formulas = self.now.context.formulas
        self._started.append(session)
        return session

    def save(self) -> None:
        """Write what either side has found out to the cache."""
        for session in self._started:
            if session.results:
                session.results.save()

    def earlier(self, task: Task) -> Task | None:
        """For a joined program, that is the one which shared most files with it."""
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
        if task.part is not Part.ALL or not self._may_touch_host:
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
        """Whether its settings, builds or joins have changed, or the host's macros that it `reads`."""
        try:
            return self._options(self.now, path, reads) != self._options(
                self.then(), self.change.earlier(path) or path, reads
            )
        except ClLintError:
            return True

    def _options(self, session: Session, path: str, reads: Callable[[str], bool]) -> list[object]:
        stated = session.resolver.settings(path)
        builds = builds_of(path, stated, session.context)
        found: list[object] = [
            vars(replace(stated, pins={}, host_sources=(), folder="", builds=None)),
            {name: macro and macro.option for name, macro in stated.pins.items()},
            {(build.options, build.include_dirs, build.flags) for build in builds},
            {(name, session.files.utf8(name)) for build in builds for name in build.includes},
        ]
        if self._may_touch_host:
            groups = session.hosts.of(path, stated).groups
            passed = [
                [macro.option if macro else name for name, macro in each.macros.items() if reads(name)]
                for each in groups
            ]
            found.append(
                {(*options, *each.flags) for options, each in zip(passed, groups, strict=True)} - {()}
            )
            found.append([program.files[:-1] for program in session.programs(path)])
        return found

    @cached_property
    def _may_touch_host(self) -> bool:
        """Reading the host of every kernel twice takes time, and most changes to host code pass no option."""
        for path in self.change.sources:
            if path.endswith(HOST_SUFFIXES):
                old, new = self.change.before.utf8(path), self.change.after.utf8(path)
                if (
                    self.now.files.literals(path)
                    or _OPTION.search(old + new)
                    or _NAMING.findall(old) != _NAMING.findall(new)
                ):
                    return True
        return False


def analysed(task: Task, session: Session, devices: tuple[Device, ...] | None = None) -> Analysis:
    outline = session.outline(task.path)
    settings = session.settings(outline, task.program)
    return session.analyse(outline, settings if devices is None else settings.on(*devices))
