"""An editor for the tests: pytest-lsp's client, on the real server over stdio."""

import asyncio
import os
import re
import sys
from pathlib import Path

import pytest_asyncio
from lsprotocol import types
from pytest_lsp import ClientServerConfig, client_capabilities
from pytest_lsp.client import DEFAULT_CLIENT_FEATURES, LanguageClient, register_lsp_features

PATIENCE = 60  # seconds, after which a result that never comes fails its test


class Editor:
    """It keeps the text of each open file, and `published`, all that the server has sent."""

    def __init__(self):
        self.published = []
        self.texts = {}
        self.versions = {}
        self._news = asyncio.Event()

    async def start(self, flags, capabilities, env):
        def record(params):
            self.published.append(params)
            self._news.set()

        def make_client():
            client = LanguageClient()
            register_lsp_features(
                client, {**DEFAULT_CLIENT_FEATURES, types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS: record}
            )
            return client

        command = [sys.executable, "-m", "cl_lint", "lsp", *flags]
        self.client = await ClientServerConfig(
            command, client_factory=make_client, server_env={**os.environ, **env}
        ).start()
        started = await self.client.initialize_session(
            types.InitializeParams(capabilities, root_uri=Path.cwd().as_uri())
        )
        self.capabilities = started.capabilities

    @staticmethod
    def uri(name):
        return name if name.startswith("untitled:") else Path(name).absolute().as_uri()

    def id(self, name):
        return types.TextDocumentIdentifier(self.uri(name))

    async def open(self, name, text=None, language="opencl"):
        text = self.texts[name] = Path(name).read_bytes().decode() if text is None else text
        self.versions[name] = 1
        item = types.TextDocumentItem(self.uri(name), language, 1, text)
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        return await self.diagnostics(name)

    def send(self, name, change):
        self.versions[name] += 1
        identifier = types.VersionedTextDocumentIdentifier(self.versions[name], self.uri(name))
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(identifier, [change]))

    def type(self, name, text):
        self.texts[name] = text
        self.send(name, types.TextDocumentContentChangeWholeDocument(text))

    async def edit(self, name, text):
        self.type(name, text)
        return await self.diagnostics(name)

    def close(self, name):
        self.versions[name] = None
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(self.id(name)))

    async def diagnostics(self, name, rules=None):
        """Those of the file's current version, as soon as they are of these `rules`."""
        while True:
            sent = [params for params in self.published if params.uri == self.uri(name)]
            if sent and sent[-1].version == self.versions[name]:
                found = list(sent[-1].diagnostics)
                if rules is None or [item.code for item in found if item.code] == rules:
                    return found
            self._news.clear()
            await asyncio.wait_for(self._news.wait(), PATIENCE)

    async def actions(self, name, diagnostic):
        params = types.CodeActionParams(
            self.id(name), diagnostic.range, types.CodeActionContext([diagnostic])
        )
        return {action.title: action for action in await self.client.text_document_code_action_async(params)}

    async def apply(self, name, action):
        """For text in ASCII."""
        edits = (
            action.edit.changes[self.uri(name)]
            if action.edit.changes
            else action.edit.document_changes[0].edits
        )
        text = self.texts[name]
        starts = [0, *(match.end() for match in re.finditer("\n", text))]
        for edit in reversed(edits):
            start, end = (starts[at.line] + at.character for at in (edit.range.start, edit.range.end))
            text = text[:start] + edit.new_text + text[end:]
        return await self.edit(name, text)

    async def hover(self, name, line, column):
        found = await self.client.text_document_hover_async(
            types.HoverParams(self.id(name), types.Position(line, column))
        )
        return found and found.contents.value

    async def definitions(self, name, line, column):
        params = types.DefinitionParams(self.id(name), types.Position(line, column))
        return await self.client.text_document_definition_async(params) or []

    async def hints(self, name, first=0, last=10_000):
        params = types.InlayHintParams(
            self.id(name), types.Range(types.Position(first, 0), types.Position(last, 0))
        )
        return await self.client.text_document_inlay_hint_async(params) or []


@pytest_asyncio.fixture
async def start():
    """Start a server with these flags. Each must end by itself, with status 0."""
    editors = []

    async def start(*flags, capabilities=None, env=None):
        editors.append(Editor())
        await editors[-1].start(flags, capabilities or client_capabilities("visual-studio-code"), env or {})
        return editors[-1]

    yield start
    for editor in editors:
        await asyncio.wait_for(editor.client.shutdown_session(), PATIENCE)
        await editor.client.stop()
        assert editor.client._server.returncode == 0


@pytest_asyncio.fixture
async def editor(start):
    return await start()
