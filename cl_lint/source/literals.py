"""Find the kernels in the strings of a host file in C, C++, Rust or Python.

Literals that stand side by side, or with an operand between them, are one *run*. A run that has an entry
point is a kernel, and one that has other OpenCL C is a fragment. Each field that the host fills in becomes a
macro with a `$` in its name:

    f"o[0] = {radius};"         o[0] = RADIUS$;

A hole that may be whole statements or parameters makes the text a template, as does markup with control flow.
"""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from cl_lint.source.language import entry_points
from cl_lint.source.literal_text import BLANK, JOIN, NEWLINE, TEMPLATE, hidden

_C_STRING = r'"(?P<text>(?:[^"\\\n]|\\\r?\n|\\.)*)"'
_C_COMMENT = r"//.*|/\*(?s:.*?)\*/|'(?:\\.[^']{0,9}|[^\\])'"
_C_TOKEN = (
    rf"{_C_COMMENT}|#[ \t]*if 0\s(?s:.*?)#[ \t]*e(?:lse|ndif)|#[ \t]*include.*"
    rf'|(?:u8)?R"(?P<mark>[^\s()\\"]{{0,16}})\((?s:(?P<raw>.*?))\)(?P=mark)"|{_C_STRING}'
    r"|\b(?P<macro>[A-Z_][A-Za-z0-9_]*\s*\()"
)
_TOKENS = {
    "py": r"""#.*|(?i:\b(?P<prefix>[rfbu]{1,2}))?"""
    r"""(?P<mark>"{3}|'{3}|"|')(?s:(?P<text>(?:\\.|[^\\])*?))(?P=mark)""",
    "rs": rf'{_C_COMMENT}|\br(?P<mark>#*)"(?s:(?P<raw>.*?))"(?P=mark)|"(?s:(?P<text>(?:[^"\\]|\\.)*))"',
    **dict.fromkeys("c cc cpp cxx h hh hpp hxx".split(), _C_TOKEN),
}
LITERAL_SUFFIXES = tuple(f".{suffix}" for suffix in _TOKENS)
_ENTRY_POINT = re.compile(rb'kernel(?:\s|\\n|")+(?:void|__attribute__)')
GENERATED = re.compile(rb"(?i)@generated|do not (?:edit|modify)|(?:auto-?|automatically )generated")

_ESCAPE = re.compile(r"\\(?:\r?\n|(?s:.))")
_BRACKET = re.compile(rf"{_C_COMMENT}|{_C_STRING}|[()]")
_NO_CODE = re.compile(r'//.*|/\*(?s:.*?)\*/|"(?:[^"\\\n]|\\.)*"')
_ADJACENT = re.compile(r"[\s\\]*(?:(?:\+|<<)[\s\\]*)?")
_EXPRESSION = r"(?:[\w.:\s*/>-]|\([^;\"']*?\)|\[\w*\])+"
_OPERAND = re.compile(
    rf"\s*(?:\+|<<){_EXPRESSION}(?:(?:\+|<<){_EXPRESSION})*?(?:\+|<<)\s*|\s*[A-Z_]+(?:\(\w*\))?\s*"
)
_FRAGMENT = re.compile(
    r"(?:struct[\w ]*|\w[ *]+\w+ ?\([^;{}()]*\))\s*\{|#\s*if[^{]*?(?:#\s*define|typedef|#\s*pragma)"
)
_OTHER_LANGUAGE = re.compile(
    r"#version|\bgl_[A-Z]|\bmain\s*\(|\[\[|metal|__global__|__device__|std::|\bdevice \w+ ?\*"
)
_VARIABLE = re.compile(r"(\w+)\s*(?:\[\w*\]|: [^=\n]*)?\s*=[^;=\n]*\s*\Z|#define (\w+)[\s\\]*\Z")
_PLACEHOLDER = re.compile(r"""[rR]eplace\w*\((?:\w+,\s*)?["']([^"'\s]{2,})["']""")
_PERCENT = r"%%|%(?:\(\w+\))?[-+#0-9.]*(?:hh?|ll?|z)?[sdiufgxr]"
_BRACES = r"\{\{|\}\}|\{[^{}\n]*\}"
_PLAINLY_PERCENT = re.compile(
    r"%\(\w+\)[sdf]|(?:[(\[=,;{}<>*+-]\s*|(?:#define \w+|global|void) +\w*)%[.\d]*[sdfu]"
)
_MARKUP = re.compile(r"^[ \t]*%[ \t]*\w+|<%|\{%|\{\{ *\w+ *\}\}|^[ \t]*## ", re.MULTILINE)
# A hole where a statement or a parameter starts, unless it is the type of a declaration.
_OPEN_HOLE = re.compile(
    r"(?:\A|[;{}]|^[ \t]*#.*\n)\s*\w+\$(?![ \t*]*[\w\[=.])|\)\s*\w+\$[ \t]*$", re.MULTILINE
)
_OPEN_PARAMETERS = re.compile(
    r"\w[ \t*]+[\w$]+\s*\((?:[^(){};]*[,\n]|[^(){};]*[\w]\s+\w+\s+)?\s*\w+\$\s*(?:,[^(){};]*)?\)\s*\{"
)

_Letters = list[tuple[int, str]]  # the characters that a string holds, each with its offset in the file


class Literal(NamedTuple):
    """A kernel or a fragment: its `text`, its offsets in the host's UTF-8, and the variable that holds it."""

    text: str
    start: int
    end: int
    variable: str
    is_stringized: bool


class _Run(NamedTuple):
    start: int
    end: int
    letters: _Letters
    prefix: str  # Python's, or `#` for the argument of a macro


def may_hold_kernel(data: bytes) -> bool:
    return b"get_global_id" in data or b"get_local_id" in data or bool(_ENTRY_POINT.search(data))


def literals_in(path: str, data: bytes) -> dict[str, Literal]:
    """The kernels and fragments of a host file in UTF-8, by the names that their addresses end in."""
    pattern = _TOKENS.get(path.rpartition(".")[2])
    if not pattern or not may_hold_kernel(data) or GENERATED.search(data, 0, 300):
        return {}
    return _literals(pattern, data)


@lru_cache(maxsize=256)
def _literals(pattern: str, data: bytes) -> dict[str, Literal]:
    text = data.decode(errors="replace")
    placeholders = [*map(re.escape, _PLACEHOLDER.findall(text))]
    found = [each for run in _runs(text, re.compile(pattern)) if (each := _literal(text, run, placeholders))]
    counts = Counter(literal.variable for _, _, literal in found)
    named: dict[str, Literal] = {}
    for function, suffix, literal in found:
        name = literal.variable if literal.variable and counts[literal.variable] == 1 else function
        while name + suffix in named:
            name += "_"
        named[name + suffix] = literal
    return named


def _runs(text: str, pattern: re.Pattern[str]) -> Iterator[_Run]:
    run, position, gap = None, 0, ""
    while token := pattern.search(text, position):
        gap += text[position : token.start()]
        part, position = _part(text, token), token.end()
        if part is None:
            gap += token[0] if token.lastgroup else " "
            continue
        if run and (between := _between(text, run, gap, part.start)) is not None:
            run.letters.extend(between + part.letters)
            part = _Run(run.start, part.end, run.letters, run.prefix + part.prefix)
        elif run:
            yield run
        run, position, gap = part, part.end, ""
    if run:
        yield run


def _part(text: str, token: re.Match[str]) -> _Run | None:
    """A string, or the argument of a macro in an expression if that is a block of code."""
    groups = token.groupdict()
    if groups.get("macro"):
        end = (
            _closing(text, token.end())
            if text[max(0, token.start() - 80) : token.start()].rstrip().endswith((*'=(,+<")', "return"))
            else 0
        )
        if not re.match(
            r'[^"]*?\)\s*\{', _NO_CODE.sub('"', re.sub(_C_COMMENT, " ", text[token.end() : end]))
        ):
            return None
        return _Run(token.start(), end + 1, list(enumerate(text[token.end() : end], token.end())), "#")
    group = "raw" if groups.get("raw") is not None else "text"
    if groups.get(group) is None:
        return None
    prefix = (groups.get("prefix") or "").lower()
    letters = dict(enumerate(token[group], token.start(group)))
    for escape in _ESCAPE.finditer(text, *token.span(group)) if group == "text" and "r" not in prefix else ():
        start, end = escape.span()
        del letters[start]
        if escape[0].endswith("\n"):
            for at in range(start + 1, end):
                del letters[at]
        elif escape[0][1] not in "\\\"'":
            letters[start + 1] = "\n" if escape[0][1] == "n" else " "
    if "f" not in prefix and token.re.pattern == _TOKENS["py"]:
        prefix += "plain"
    return _Run(*token.span(), [each for each in letters.items() if each[1] != "\r"], prefix)


def _closing(text: str, start: int) -> int:
    depth = 1
    for token in _BRACKET.finditer(text, start):
        depth += {"(": 1, ")": -1}.get(token[0], 0)
        if depth == 0:
            return token.start()
    return 0


def _between(text: str, run: _Run, gap: str, end: int) -> _Letters | None:
    """What the host's code between a run and the next string adds to it. None if the two are apart."""
    last_line = _joined(run.letters[-200:]).rpartition("\n")[2]
    if _ADJACENT.fullmatch(gap):
        line_end = text.find("\n", run.end, end)
        # A line end changes nothing after a statement, and it keeps the lines apart in reports.
        is_harmless = (
            last_line.rstrip().endswith((*";{}",)) and "#" not in last_line and "//" not in last_line
        )
        return [(line_end, "\n")] if line_end >= 0 and is_harmless else []
    if last_line and len(gap) < 200 and _OPERAND.fullmatch(gap):
        places = [at for at in range(run.end, end) if text[at] not in "\r\n"]
        return list(zip(places, _hole_name(gap, len(places), run.end), strict=False))
    return None


def _joined(letters: _Letters) -> str:
    return "".join(letter for _, letter in letters)


def _hole_name(field: str, width: int, offset: int) -> str:
    """A field that has a name gets the same macro each time."""
    words = re.findall(r"[A-Za-z]\w*", field.removeprefix("%") if "(" in field or "%" not in field else "")
    name = max(words, key=len).upper() if words else chr(ord("A") + offset % 26)
    return name[: width - 1] + "$"


def _literal(text: str, run: _Run, placeholders: list[str]) -> tuple[str, str, Literal] | None:
    """A run's first function, its suffix and its literal, if it holds OpenCL C."""
    before, after = text[max(0, run.start - 200) : run.start], text[run.end : run.end + 200]
    written = _joined(run.letters)
    is_docstring = (
        "plain" in run.prefix and before.rstrip()[-1:] in ("", ":") and before.rstrip(" ")[-1:] in "\n"
    )
    if (
        is_docstring
        or (not _FRAGMENT.search(written) and not entry_points(written))
        or _OTHER_LANGUAGE.search(_NO_CODE.sub(" ", written))
    ):
        return None
    assigned = _VARIABLE.search(before)
    variable = (assigned[1] or assigned[2]) if assigned else ""
    # All that the host does with it, as `@ % n` or `format(@`.
    uses = [before.rpartition(";")[2][-60:] + "@" + after[:20]]
    for use in re.finditer(rf"{variable}\b(?<!\w{variable})", text) if variable else ():
        start, end = use.span()
        uses.append(text[max(0, start - 40) : start].rpartition("\n")[2] + "@" + text[end : end + 20])
    usage = "\0".join(uses)
    letters = _with_holes(run, _fields(written, run.prefix, usage) + placeholders)
    code = _NO_CODE.sub(" ", _joined(letters))
    is_balanced = all(code.count(opening) == code.count(closing) for opening, closing in ("()", "{}"))
    is_balanced = is_balanced and len(re.findall(r"#\s*if", code)) == code.count("endif")
    is_cut = not is_balanced and re.search(
        r"@\s*(?:[+#]|<<|\.append|,\s*[\"'])|(?:\+=|<<|append\(|,)\s*@", usage
    )
    is_template = is_cut or _MARKUP.search(code) or _OPEN_HOLE.search(code) or _OPEN_PARAMETERS.search(code)
    functions = [*entry_points(code)]
    if not functions and (is_template or not _is_fragment(code) or code.count("\n") < 2):
        return None
    start, end = (len(text[:at].encode()) for at in (run.start, run.end))
    view = _view(text, run, letters) + (TEMPLATE if is_template else "")
    first = re.sub(r"\W", "", functions[0]) if functions else "part"
    return first, ".cl" if functions else ".clh", Literal(view, start, end, variable, "#" in run.prefix)


def _is_fragment(code: str) -> bool:
    """Whether some code starts as a file does, and not as the inside of a function."""
    start = re.sub(r"#(?:.*\\\n)*.*", "", code).partition("{")[0]
    return bool(_FRAGMENT.search(code)) and not re.search(r"\b(?:if|for|while|switch|return)\b|\] ?=", start)


def _fields(written: str, prefix: str, usage: str) -> list[str]:
    """The patterns of the fields that the host fills in."""
    found = [r"\$\{[^{}]*\}|(?<![\w$])\$[A-Za-z_]\w*"]
    if (
        "f" in prefix
        or re.search(r"@\s*\.format|format!?\(\s*@", usage)
        or re.search(r"\)\s*\{\{\s", written)
    ):
        found.append(_BRACES)
    if re.search(r"@\s*%|(?:printf|format)\w*\([^\0]*@", usage) or _PLAINLY_PERCENT.search(
        _NO_CODE.sub("", written)
    ):
        found.append(_PERCENT)
    return found


def _with_holes(run: _Run, fields: list[str]) -> _Letters:
    letters, done = [], 0
    for field in re.finditer("|".join(fields), _joined(run.letters)):
        places = [at for at, _ in run.letters[field.start() : field.end()]]
        if field[0] in ("%%", "{{", "}}"):
            places, name = places[1:], field[0][0]
        else:
            name = _hole_name(field[0], len(places), places[0])
        letters += [*run.letters[done : field.start()], *zip(places, name, strict=False)]
        done = field.end()
    return letters + run.letters[done:]


def _view(text: str, run: _Run, letters: _Letters) -> str:
    held = dict(letters)
    start = text.rfind("\n", 0, run.start) + 1
    end = run.end + len(text[run.end : run.end + 400].partition("\n")[0])
    parts = ["\n" * text.count("\n", 0, start)]
    for at, char in enumerate(text[start:end], start):
        letter = held.get(at)
        if char == "\r":
            continue
        if letter is None:
            parts.append(JOIN + char if char == "\n" else hidden(char))
        else:
            parts.append(letter if letter == char else {"\n": NEWLINE, " ": BLANK}.get(letter, letter))
    return "".join(parts)
