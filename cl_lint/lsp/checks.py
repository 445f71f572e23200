"""Decide what is checked when, and let no stale result out.

The event loop only takes messages. All work on the workspace is done by one thread, in the order in which
it was asked for, so a question sees every edit that came before it. A result is published only if nothing
was edited while it was worked out; otherwise its document is checked again.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import chain
from typing import TypeVar

from cl_lint.compiler.process import stop_all
from cl_lint.errors import ClLintError
from cl_lint.finding import Report
from cl_lint.lsp.diagnostics import CheckedText
from cl_lint.lsp.document import Document, Documents
from cl_lint.settings.model import Options
from cl_lint.workspace import Workspace

DEBOUNCE_SECONDS = 0.002  # editors wait for a pause themselves; this gathers the edits that come together
COMPILE_PAUSE_SECONDS = 1.0
POLL_SECONDS = 1.0

_LANGUAGE = "opencl"
_Result = TypeVar("_Result")
_log = logging.getLogger(__name__)


class Checks:
    """The checks of the open documents.

    `publish` gets each result, and whether the client waits for it even if nothing in it has changed.
    """

    def __init__(
        self, options: Options, documents: Documents, publish: Callable[[CheckedText, bool], None]
    ) -> None:
        self._options = options
        self._documents = documents
        self._publish = publish
        self._compiling = Workspace(options)  # this refuses a missing compiler at once
        self._workspace = Workspace(replace(options, compile=False, compiler=None))
        self._worker = ThreadPoolExecutor(1)
        self._compiler = ThreadPoolExecutor(1)
        self._edits = 0
        self._edited: set[str] = set()  # paths whose includers are yet to be marked
        self._due: dict[str, bool] = {}  # by URI, whether the client waits for it
        self._to_compile: dict[str, CheckedText] = {}
        self._wake = asyncio.Event()
        self._tasks: list[asyncio.Task[None]] = []

    def start(self) -> None:
        loops = [self._check_due, self._poll]
        if self._options.compile:
            loops.append(self._compile_due)
        self._tasks = [asyncio.create_task(_repeat(step)) for step in loops]

    def stop(self) -> None:
        for task in self._tasks:
            task.cancel()
        for executor in (self._worker, self._compiler):
            executor.shutdown(wait=False, cancel_futures=True)

    def end_compiling(self) -> None:
        """Stop the compiler, and wait until its temporary files are gone."""
        if self._options.compile:
            stop_all()
            self._compiler.shutdown(cancel_futures=True)

    def edited(self, document: Document) -> None:
        """A document was opened, changed or closed."""
        text = document.text if document.uri in self._documents else None
        self._worker.submit(self._workspace.update, document.path, text)
        if self._options.compile:
            self._compiler.submit(self._compiling.update, document.path, text)
        self._edits += 1
        self._edited.add(document.path)
        self._due = {document.uri: True} | self._due  # it goes first
        self.recheck([document.uri], awaited=True)

    def recheck(self, uris: Iterable[str], awaited: bool) -> None:
        for uri in uris:
            self._due[uri] = awaited or self._due.get(uri, False)
            self._to_compile.pop(uri, None)
            self._wake.set()

    async def look_at_disk(self) -> None:
        self.recheck(self._uris(await self.ask(Workspace.outdated)), awaited=False)

    async def ask(self, question: Callable[[Workspace], _Result]) -> _Result:
        return await asyncio.wrap_future(self._worker.submit(question, self._workspace))

    async def check(self, document: Document) -> CheckedText:
        return await self.ask(lambda workspace: _check(workspace, document))

    def _uris(self, paths: Iterable[str]) -> list[str]:
        wanted = set(paths)
        return [uri for uri, document in self._documents.items() if document.path in wanted]

    async def _poll(self) -> None:
        """Many clients watch no files, and none knows which ones a kernel includes."""
        await asyncio.sleep(POLL_SECONDS)
        await self.look_at_disk()

    async def _check_due(self) -> None:
        await self._wake.wait()
        self._wake.clear()
        await asyncio.sleep(DEBOUNCE_SECONDS)
        while self._due:
            edits, uri = self._edits, next(iter(self._due))
            awaited = self._due.pop(uri)
            checked = await self.check(self._documents[uri]) if uri in self._documents else None
            await self._mark_includers()
            if self._edits != edits or uri in self._due:
                self.recheck([uri], awaited)
                return
            if checked:
                self._publish(checked, awaited)
                if self._options.compile and checked.report.files:
                    self._to_compile[uri] = checked

    async def _mark_includers(self) -> None:
        edited, self._edited = self._edited, set()
        if edited:
            found = await self.ask(lambda workspace: [*chain.from_iterable(map(workspace.includers, edited))])
            self.recheck(self._uris(found), awaited=True)

    async def _compile_due(self) -> None:
        """Compile one document, once typing has paused. Checks and questions go on meanwhile."""
        edits = self._edits
        await asyncio.sleep(COMPILE_PAUSE_SECONDS)
        if self._edits != edits or not self._to_compile:
            return
        uri, checked = next(iter(self._to_compile.items()))
        try:
            report = await asyncio.wrap_future(
                self._compiler.submit(self._compiling.check, checked.document.path)
            )
            await self.look_at_disk()
        except Exception:
            self._to_compile.pop(uri, None)
            raise
        if self._edits == edits and self._to_compile.get(uri) is checked:
            del self._to_compile[uri]
            self._publish(checked._replace(report=report), False)


async def _repeat(step: Callable[[], Awaitable[None]]) -> None:
    while True:
        try:
            await step()
        except Exception:
            _log.exception("internal error, please report it")


def is_checked(workspace: Workspace, document: Document) -> bool:
    """Whether a document is linted. A client may send the host's C files too, for the headers' sake."""
    return document.language == _LANGUAGE or workspace.is_device_code(document.path)


def _check(workspace: Workspace, document: Document) -> CheckedText:
    path = document.path
    try:
        if not is_checked(workspace, document):
            return CheckedText(document, Report())
        report = workspace.check(path)
        return CheckedText(document, report, workspace.never_compiled(path) if report.files else ())
    except ClLintError as error:
        return CheckedText(document, Report(notes=[str(error)]))
