"""A session for each side of a change, and the counterpart of a task on the earlier one."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property

from cl_lint.analysis.file import Analysis
from cl_lint.changes.revision import Change
from cl_lint.devices.device import Device
from cl_lint.errors import ClLintError
from cl_lint.host.repository import HOST_SUFFIXES
from cl_lint.run.check import Task
from cl_lint.run.session import Session
from cl_lint.source.files import Files
from cl_lint.source.paths import display

_OPTION = re.compile(rb"""["' ]-D|-cl-|["'n]#define""")
_NAMING = re.compile(rb""""[^"\n]*"|'[^'\n]*'|Source\w+""")  # what can name a macro or a kernel's file


class Sides:
    """The session of the working tree, `now`, and that of the revision before it."""

    def __init__(self, change: Change, now: Session) -> None:
        self.change = change
        self.now = now
        self.then = cache(self._session)

    def _session(self) -> Session:
        """It has the same formulas, so that conditions can be compared. Raises ClLintError."""
        session = Session(self.now.options, files=Files(stored=self.change.stored))
        session.context.formulas = self.now.context.formulas
        return session

    def earlier(self, task: Task) -> Task | None:
        """For a joined program, that is the one which shared most files with it."""
        names = [*filter(None, map(self.change.earlier, task.program.files if task.program else [task.path]))]
        if task.program is None:
            return task._replace(path=names[0], shown=display(names[0])) if names else None
        with suppress(ClLintError, StopIteration):
            programs = next(filter(None, map(self.then().programs, reversed(names))))
            program = min(programs, key=lambda other: len({*other.files} ^ {*names}))
            return task._replace(path=program.files[-1], shown=display(program.files[-1]), program=program)
        return self.earlier(task._replace(program=None))

    def before(self, task: Task, devices: tuple[Device, ...]) -> Analysis | None:
        """A task's program as it was, unless it is new or could not be read."""
        with suppress(ClLintError):
            earlier = self.earlier(task)
            # To share some fragments with an old program does not make a new one its revision.
            if earlier and (
                self.change.earlier(task.path) or earlier.path in (task.program.files if task.program else ())
            ):
                return analysed(earlier, self.then(), devices)
        return None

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
        found: list[object] = [
            vars(replace(stated, pins={}, host_sources=(), folder="", devices=())),
            {name: macro and macro.option for name, macro in stated.pins.items()},
            stated.builds and session.files.utf8(stated.builds),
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
        for path, data in self.change.stored.items():
            texts = (data or b"", self.now.files.utf8(path)) if path.endswith(HOST_SUFFIXES) else ()
            if texts and (
                any(map(_OPTION.search, texts)) or _NAMING.findall(texts[0]) != _NAMING.findall(texts[1])
            ):
                return True
        return False


def analysed(task: Task, session: Session, devices: tuple[Device, ...] | None = None) -> Analysis:
    outline = session.outline(task.path)
    settings = session.settings(outline, task.program)
    return session.analyse(outline, settings if devices is None else settings.on(*devices))
