"""Quick fixes, hovers, definitions and inlay hints."""

import pytest
from lsprotocol import types
from markdown_it import MarkdownIt
from support import BUG, CLEAN, lines, write

pytestmark = pytest.mark.asyncio
KERNEL = lines(
    '#include "sizes.h" / #if MODE == 1 / #undef TILE / #define TILE 16 / #elif MODE == 2 / int a[TILE]; / #endif / int b[TILE];'
)
SIZES = lines("#if WIDE / #define TILE 8 / #else / #define TILE 4 / #endif")


async def test_fixes_say_whether_they_are_safe(editor):
    guard, label = await editor.open("a.cl", BUG.replace("#endif", "#endif LAYOUT"))
    safe = (await editor.actions("a.cl", label))["Make it a comment"]
    assert (safe.is_preferred, safe.edit.document_changes[0].text_document.version) == (True, 1)
    (guard,) = await editor.apply("a.cl", safe)
    unsafe = (await editor.actions("a.cl", guard))["Replace || with && (unsafe)"]
    assert not unsafe.is_preferred
    assert await editor.apply("a.cl", unsafe) == []
    assert editor.texts["a.cl"] == CLEAN.replace("#endif", "#endif // LAYOUT")


async def test_a_fix_is_for_the_newest_text(editor):
    (found,) = await editor.open("a.cl", BUG)
    editor.type("a.cl", " " + BUG)
    assert (
        await editor.apply("a.cl", (await editor.actions("a.cl", found))["Replace || with && (unsafe)"]) == []
    )
    assert editor.texts["a.cl"] == " " + CLEAN


async def test_suppressing_keeps_continuations_comments_and_line_ends(editor):
    await editor.open("a.cl", "")
    for text in (
        "  #if \\\r\n L != 0 || L != 1\r\n#endif\r\n",
        "#if /* one\n two */ L != 0 || L != 1\n#endif\n",
        "/* one\n two */ #if L != 0 || L != 1\n#endif\n",
    ):
        (found,) = await editor.edit("a.cl", text)
        assert (
            await editor.apply(
                "a.cl", (await editor.actions("a.cl", found))["Suppress always-true-guard on this line"]
            )
            == []
        )
        comment = (
            "  // cl-lint: ignore[always-true-guard]\r\n"
            if "\r" in text
            else "// cl-lint: ignore[always-true-guard]\n"
        )
        assert editor.texts["a.cl"] == comment + text


async def test_hover_gives_what_explain_gives(editor, cli):
    write({"a.cl": KERNEL, "sizes.h": SIZES})
    await editor.open("a.cl")
    branch, mode, tile = (
        cli("explain", *args).stdout for args in (["a.cl:5"], ["a.cl", "MODE"], ["a.cl", "TILE"])
    )
    assert await editor.hover("a.cl", 4, 1) == f"```text\n{branch}```"
    assert await editor.hover("a.cl", 4, 7) == f"```text\n{branch}\n{mode}```"
    assert await editor.hover("a.cl", 5, 7) == f"```text\n{tile}```"
    assert await editor.hover("a.cl", 5, 1) is None


async def test_users_text_stays_text_in_a_hover(editor):
    await editor.open("a.cl", '#define NOTE "``` <b>[a](b)</b> ````" \x1b\nNOTE\n')
    (block,) = MarkdownIt().parse(await editor.hover("a.cl", 1, 0))
    assert block.type == "fence"
    assert '"``` <b>[a](b)</b> ````" \\x1b' in block.content


async def test_a_client_without_markdown_gets_plain_text(start):
    editor = await start(capabilities=types.ClientCapabilities())
    await editor.open("a.cl", "#if A\n#endif\n")
    assert (await editor.hover("a.cl", 0, 0)).startswith("The branch at a.cl:1 is compiled when\n  A\n")


async def test_definition_lists_each_one_that_can_be_in_force(editor):
    async def places(line):
        found = await editor.definitions("a.cl", line, 7)
        return [(place.uri.rpartition("/")[2], place.range.start.line + 1) for place in found]

    write({"sizes.h": SIZES})
    await editor.open("a.cl", KERNEL)
    assert await places(5) == [("sizes.h", 2), ("sizes.h", 4)]
    assert await places(7) == [("sizes.h", 2), ("sizes.h", 4), ("a.cl", 4)]
    assert await places(1) == []


async def test_inlay_hints_name_distant_guards(editor):
    await editor.open("a.cl", "#if A > 1\n#ifdef B\n#endif\n" + "\n" * 10 + "#else // why\n#endif\n")
    hints = [(hint.position.line, hint.position.character, hint.label) for hint in await editor.hints("a.cl")]
    assert hints == [(13, 5, "not #if A > 1"), (14, 6, "#if A > 1")]
    assert await editor.hints("a.cl", 0, 12) == []
