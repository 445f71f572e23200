"""The protocol's handlers."""

import os
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol, lsp_method

from cl_lint.errors import ClLintError
from cl_lint.explain.explainer import Explainer
from cl_lint.lsp import actions, diagnostics
from cl_lint.lsp.checks import Checks, is_checked
from cl_lint.lsp.document import Document, Documents, path_of
from cl_lint.lsp.hover import hover
from cl_lint.lsp.publisher import ClientTraits, Publisher
from cl_lint.report import plain
from cl_lint.settings.model import Options
from cl_lint.version import VERSION
from cl_lint.workspace import Workspace

_Item = TypeVar("_Item")


class _KernelProtocol(LanguageServerProtocol):
    """pygls' protocol, but for edits: it counts lines its own way, and rewrites their ranges to fit."""

    @lsp_method(types.TEXT_DOCUMENT_DID_CHANGE)
    def lsp_text_document__did_change(self, params: types.DidChangeTextDocumentParams) -> Iterator[object]:
        yield self.fm.features[types.TEXT_DOCUMENT_DID_CHANGE], (params,), None


class KernelServer(LanguageServer):
    """The language server of one client. `is_shut_down` says whether the client asked it to end."""

    def __init__(self, options: Options) -> None:
        super().__init__(diagnostics.SOURCE, VERSION, protocol_cls=_KernelProtocol)
        self.documents = Documents()
        self.publisher = Publisher(self, self.documents)
        self.checks = Checks(options, self.documents, self.publisher.publish)
        self.is_shut_down = False
        for method, handler in _HANDLERS.items():
            self.feature(method, _OPTIONS.get(method))(handler)

    async def explained(
        self, uri: str, question: Callable[[Explainer, Document], list[_Item]]
    ) -> list[_Item]:
        """An answer about a document. Half-typed text, and the host's code, have none."""
        document = self.documents.get(uri)
        if document is None:
            return []

        def answer(workspace: Workspace) -> list[_Item]:
            is_ours = is_checked(workspace, document)
            return question(workspace.explain(document.path), document) if is_ours else []

        try:
            return await self.checks.ask(answer)
        except ClLintError:
            return []


def _initialize(ls: KernelServer, params: types.InitializeParams) -> None:
    ls.documents.encoding = types.PositionEncodingKind(ls.workspace.position_encoding).value
    ls.checks.start()


def _shutdown(ls: KernelServer, params: None) -> None:
    ls.is_shut_down = True
    ls.checks.stop()


def _open(ls: KernelServer, params: types.DidOpenTextDocumentParams) -> None:
    item = params.text_document
    path = path_of(item.uri, ls.workspace.root_path or os.getcwd())
    document = ls.documents[item.uri] = Document(
        item.uri, path, item.text, item.version, item.language_id, ls.documents.encoding
    )
    ls.checks.edited(document)
    # It may be a header that is not on disk yet, or include one that was taken for the host's.
    ls.checks.recheck(ls.documents, awaited=False)


def _change(ls: KernelServer, params: types.DidChangeTextDocumentParams) -> None:
    uri = params.text_document.uri
    if uri in ls.documents:
        ls.documents[uri] = ls.documents[uri].changed(params.text_document.version, params.content_changes)
        ls.checks.edited(ls.documents[uri])


def _close(ls: KernelServer, params: types.DidCloseTextDocumentParams) -> None:
    if document := ls.documents.pop(params.text_document.uri, None):
        ls.checks.edited(document)
        ls.publisher.withdraw(document.uri)


def _save(ls: KernelServer, params: types.DidSaveTextDocumentParams) -> None:
    ls.checks.recheck([params.text_document.uri], awaited=True)
    ls.checks.recheck(ls.documents, awaited=False)


def _surroundings_changed(ls: KernelServer, params: object) -> None:
    ls.checks.recheck(ls.documents, awaited=True)


async def _code_actions(ls: KernelServer, params: types.CodeActionParams) -> list[types.CodeAction]:
    document = ls.documents.get(params.text_document.uri)
    kinds = params.context.only
    if document is None or (kinds and types.CodeActionKind.QuickFix not in kinds):
        return []
    checked = ls.publisher.current(document) or await ls.checks.check(document)
    traits = ClientTraits(ls.client_capabilities)
    first, last = params.range.start.line + 1, params.range.end.line + 1
    found: list[types.CodeAction] = []
    for finding in checked.report:
        if diagnostics.is_in(finding, document) and finding.line <= last and first <= finding.end_line:
            shown = diagnostics.diagnostic(finding, document, ls.documents, traits.shows_related)
            found += actions.quick_fixes(finding, shown, document, traits.takes_versioned_edits)
    return found


async def _hover(ls: KernelServer, params: types.HoverParams) -> types.Hover | None:
    found = await ls.explained(
        params.text_document.uri, lambda kernel, document: kernel.at(*document.from_client(params.position))
    )
    return hover(found, ClientTraits(ls.client_capabilities).shows_markdown)


async def _definition(ls: KernelServer, params: types.DefinitionParams) -> list[types.Location]:
    sites = await ls.explained(
        params.text_document.uri,
        lambda kernel, document: kernel.definitions_at(*document.from_client(params.position)),
    )
    files = {path: ls.documents.at(path) for path in {site.path for site in sites}}
    return [
        types.Location(files[site.path].uri, files[site.path].range(site.start, site.end)) for site in sites
    ]


async def _inlay_hints(ls: KernelServer, params: types.InlayHintParams) -> list[types.InlayHint]:
    def hints(kernel: Explainer, document: Document) -> list[types.InlayHint]:
        return [
            types.InlayHint(document.to_client(hint.position), plain.printable(hint.label), padding_left=True)
            for hint in kernel.guard_hints()
            if params.range.start.line <= hint.position[0] - 1 <= params.range.end.line
        ]

    return await ls.explained(params.text_document.uri, hints)


_HANDLERS: dict[str, Callable[..., Any]] = {
    types.INITIALIZE: _initialize,
    types.SHUTDOWN: _shutdown,
    types.TEXT_DOCUMENT_DID_OPEN: _open,
    types.TEXT_DOCUMENT_DID_CHANGE: _change,
    types.TEXT_DOCUMENT_DID_CLOSE: _close,
    types.TEXT_DOCUMENT_DID_SAVE: _save,
    types.WORKSPACE_DID_CHANGE_WATCHED_FILES: _surroundings_changed,
    types.WORKSPACE_DID_CHANGE_CONFIGURATION: _surroundings_changed,
    types.TEXT_DOCUMENT_CODE_ACTION: _code_actions,
    types.TEXT_DOCUMENT_HOVER: _hover,
    types.TEXT_DOCUMENT_DEFINITION: _definition,
    types.TEXT_DOCUMENT_INLAY_HINT: _inlay_hints,
}
_OPTIONS = {types.TEXT_DOCUMENT_CODE_ACTION: types.CodeActionOptions([types.CodeActionKind.QuickFix])}
