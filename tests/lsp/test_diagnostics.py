"""What the server publishes, and when."""

import asyncio
import os
from pathlib import Path

import pytest
from lsprotocol import types
from support import BUG, CLEAN, lines, needs, needs_posix, write

pytestmark = pytest.mark.asyncio
FOUND = ["always-true-guard"]
KERNEL = lines('#include "sizes.h" / #define TILE 8')


def span(place):
    return place.start.line, place.start.character, place.end.line, place.end.character


async def test_unsaved_text_is_checked_as_it_changes(editor):
    write({"a.cl": CLEAN})
    (found,) = await editor.open("a.cl", f"#if VARIANT == 1\n{BUG}#endif\n")
    assert (found.code, found.source, found.severity) == (
        "always-true-guard",
        "cl-lint",
        types.DiagnosticSeverity.Error,
    )
    assert span(found.range) == (1, 4, 1, 30)
    assert "\nshown by -DVARIANT=1\nhelp: " in found.message
    assert await editor.edit("a.cl", CLEAN) == []
    await editor.edit("a.cl", BUG)
    editor.close("a.cl")
    assert await editor.diagnostics("a.cl") == []


async def test_a_header_that_is_edited_rechecks_its_includers(editor):
    write({"sizes.h": "", "a.cl": KERNEL})
    assert await editor.open("a.cl") == []
    await editor.open("sizes.h", language="c")
    editor.type("sizes.h", "\n#define TILE 4\n")
    (found,) = await editor.diagnostics("a.cl", ["macro-redefined"])
    assert [(other.location.uri, other.location.range.start.line) for other in found.related_information] == [
        (editor.uri("sizes.h"), 1)
    ]
    editor.close("sizes.h")
    assert await editor.diagnostics("a.cl", []) == []


@needs_posix
async def test_a_header_counts_under_any_name_and_before_it_is_first_saved(editor):
    write({"real/a.cl": KERNEL})
    os.symlink("real", "link")
    await editor.open("link/a.cl")
    await editor.open("real/sizes.h", "#define TILE 4\n", "c")
    assert await editor.diagnostics("link/a.cl", ["macro-redefined"])


async def test_changes_on_disk_are_seen_with_no_word_from_the_client(start):
    write({"k/a.cl": KERNEL, "include/sizes.h": ""})
    editor = await start("-Iinclude", capabilities=types.ClientCapabilities())
    assert await editor.open("k/a.cl") == []
    write({"include/sizes.h": "#define TILE 4\n"})
    (found,) = await editor.diagnostics("k/a.cl", ["macro-redefined"])
    assert "\ninclude/sizes.h:1: " in found.message  # this client shows no related places
    write({"k/sizes.h": ""})
    assert await editor.diagnostics("k/a.cl", []) == []


async def test_settings_and_the_baseline_are_picked_up(editor, cli):
    write({"k/a.cl": BUG})
    assert await editor.open("k/a.cl")
    for settings, rules in (
        ('ignore = ["always-true-guard"]', []),
        ("", FOUND),
        ('exclude = ["k"]', []),
        ("", FOUND),
    ):
        write({"cl-lint.toml": settings})
        await editor.diagnostics("k/a.cl", rules)
    assert cli("k", "--write-baseline", "known.json").returncode == 0
    write({"cl-lint.toml": 'baseline = "known.json"'})
    await editor.diagnostics("k/a.cl", [])
    (found,) = await editor.edit("k/a.cl", "\n" + BUG + BUG.replace("LAYOUT", "MODE"))
    assert found.range.start.line == 3


async def test_broken_settings_are_one_message_and_the_server_goes_on(editor):
    write({"cl-lint.toml": "ignore = ["})
    assert await editor.open("a.cl", BUG)
    assert await editor.open("b.cl", CLEAN) == []
    assert await editor.edit("b.cl", BUG)
    assert "compiled in every build" in await editor.hover("a.cl", 0, 0)
    (message,) = editor.client.messages
    assert message.message.startswith("cl-lint: cl-lint.toml: not valid TOML")
    write({"cl-lint.toml": 'ignore = ["always-true-guard"]'})
    assert await editor.diagnostics("a.cl", []) == []
    assert len(editor.client.messages) == 1


async def test_each_result_is_that_of_its_version_and_none_goes_back(editor):
    await editor.open("a.cl", "\n" + BUG)
    for version in range(2, 80):
        editor.type("a.cl", "\n" * version + BUG)
        await asyncio.sleep(version % 7 / 300)
    await editor.diagnostics("a.cl")
    versions = [params.version for params in editor.published]
    assert versions == sorted(set(versions))
    assert [params.diagnostics[0].range.start.line for params in editor.published] == versions


async def test_half_typed_text_kills_nothing(editor, capfd):
    text = lines(
        '#include "a.cl" / #define F(x, y) x ## y / /* why */ / #if F(A, 1) > \'a\' && (B \\ / || C) / f(A, "\U0001f600"); / #else / #endif'
    )
    await editor.open("a.cl", "")
    for end in [*range(0, len(text), 2), len(text)]:
        await editor.edit("a.cl", text[:end])
        line, column = text.count("\n", 0, end), len(text[:end].rpartition("\n")[2])
        await asyncio.gather(
            editor.hover("a.cl", line, column), editor.definitions("a.cl", line + 1, 99), editor.hints("a.cl")
        )
    (found,) = await editor.edit("a.cl", "#if A\n" * 300)
    assert found.message.startswith("not fully checked: line 201 nests conditionals")
    assert await editor.edit("a.cl", BUG)
    assert (editor.client.messages, capfd.readouterr().err) == ([], "")


@pytest.mark.parametrize(("encoding", "wide"), [("utf-8", 6), ("utf-16", 3), ("utf-32", 2)])
async def test_columns_are_in_the_clients_units(start, encoding, wide):
    general = types.GeneralClientCapabilities(position_encodings=[encoding, "utf-16"])
    editor = await start(capabilities=types.ClientCapabilities(general=general))
    assert editor.capabilities.position_encoding == encoding
    comment = "/*\xe9\U0001f600*/"
    (found,) = await editor.open(
        "a.cl", f"\f\r\n#define{comment}N 1\r\n#if{comment}L != 0 || L != 1\r\nN\r\n#endif\r\n"
    )
    assert span(found.range) == (2, 7 + wide, 2, 23 + wide)
    (definition,) = await editor.definitions("a.cl", 3, 0)
    assert span(definition.range) == (1, 11 + wide, 1, 12 + wide)
    assert (await editor.hover("a.cl", 1, 11 + wide)).startswith("N ")
    (edit,) = (await editor.actions("a.cl", found))["Replace || with && (unsafe)"].edit.changes[
        editor.uri("a.cl")
    ]
    assert span(edit.range) == (2, 14 + wide, 2, 16 + wide)
    editor.send("a.cl", types.TextDocumentContentChangePartial(edit.range, edit.new_text))
    assert await editor.diagnostics("a.cl") == []


async def test_any_name_and_untitled_buffers(editor):
    write({"n\xfc 1%#/sizes.h": "#define TILE 4\n"})
    (found,) = await editor.open("n\xfc 1%#/a b.cl", KERNEL)
    assert found.related_information[0].location.uri == editor.uri("n\xfc 1%#/sizes.h")
    (found,) = await editor.open("untitled:Untitled-1", "#define N 1\n#define N 2\n")
    assert found.related_information[0].location.uri == "untitled:Untitled-1"
    (found,) = await editor.open("marked.cl", "\ufeff" + BUG)
    assert span(found.range) == (0, 5, 0, 31)


async def test_the_hosts_code_is_left_alone(editor):
    write({"k/a.cl": '#include "../include/shared.h"\n', "include/shared.h": BUG})
    assert await editor.open("k/main.c", BUG, "c") == []
    assert await editor.hover("k/main.c", 0, 5) is None
    assert await editor.open("k/beside.h", BUG, "c")
    assert await editor.open("include/shared.h", language="c") == []
    await editor.open("k/a.cl")
    assert await editor.diagnostics("include/shared.h", FOUND)


async def test_only_code_that_no_configuration_compiles_is_faded(editor):
    text = lines("#if A / a; / #else / b; / #endif / #if 0 / c; / d; / #else / e; / #endif")
    (faded,) = await editor.open("a.cl", text)
    assert (span(faded.range), list(faded.tags), faded.severity) == (
        (6, 0, 7, 2),
        [types.DiagnosticTag.Unnecessary],
        types.DiagnosticSeverity.Hint,
    )


TYPE_ERROR = lines("kernel void k(global int* out) { / #if WIDE / out[0] = out->x; / #endif / }")


@needs_posix
async def test_a_project_cannot_make_it_run_a_compiler(start):
    write(
        {
            "bin/clang": f"#!/bin/sh\n: > '{Path('ran').absolute()}'\n",
            "cl-lint.toml": 'extend-select = ["compile-error"]',
        }
    )
    os.chmod("bin/clang", 0o755)
    editor = await start(
        env={"PATH": os.path.abspath("bin"), "CL_LINT_COMPILER": os.path.abspath("bin/clang")}
    )
    assert await editor.open("a.cl", TYPE_ERROR) == []
    await asyncio.sleep(2.5)
    assert not Path("ran").exists()


@needs("clang")
async def test_it_compiles_when_the_editor_asks(start):
    editor = await start("--compile")
    await editor.open("a.cl", TYPE_ERROR)
    (found,) = await editor.diagnostics("a.cl", ["compile-error"])
    assert found.range.start.line == 2
    assert await editor.edit("a.cl", '#include "b.h"\n') == []
    await editor.open("b.h", TYPE_ERROR, "c")
    (found,) = await editor.diagnostics("a.cl", ["compile-error"])
    assert found.related_information[0].location.uri == editor.uri("b.h")
