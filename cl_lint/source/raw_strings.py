"""C++ raw strings: where they end, and whether a file is only a wrapper around a kernel in them."""

import re
from typing import NamedTuple

from cl_lint.source.tokens import STRING

# From the quote on. The prefix is looked for behind it, since a search for a quote is much faster.
_OPENER = re.compile(r'"(?:(?<=\bR")|(?<=\b[uUL]R")|(?<=\bu8R"))([^\s()\\"]{0,16})\(')
# What may stand between two raw strings, one token of interest at a time.
_HOST_TOKEN = rf"""//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)|{STRING}|'\\?.'|"[^\n]*"""
# What follows a closing quote. With another quote on its line, it opens a plain string instead.
_ENDS_A_LITERAL = r'(?=[ \t]*(?:[;,)\n]|/[/*]|\Z))(?![^"\n]*")'
_DIRECTIVE_LINE = re.compile(r"^[ \t]*#.*", re.MULTILINE)
_DEVICE_CODE = re.compile(r"\b(?:__global__|__device__|(?:__)?kernel\s+void)\b")
_SOURCE_CODE = re.compile(r"^[ \t]*#[ \t]*(?:if|define|pragma)|\)\s*\{|;[ \t]*$", re.MULTILINE)


class RawString(NamedTuple):
    """The offsets of a literal's opening quote, of its content, and of what follows its closing quote.

    `early_end` is a `)"` in the content. C++ ends the literal there, but the author plainly did not.
    """

    quote: int
    start: int
    end: int
    after: int
    early_end: int | None = None


def raw_string_at(text: str, quote: int) -> RawString | None:
    """The raw string that this quote opens, if it opens one. One that is never closed takes the rest."""
    opener = _OPENER.match(text, quote)
    if opener is None:
        return None
    closer = f'){opener[1]}"'
    end = text.find(closer, opener.end())
    if end < 0:
        return RawString(quote, opener.end(), len(text), len(text))
    meant = _orphan(text, closer, end + len(closer))
    if meant is None:
        return RawString(quote, opener.end(), end, end + len(closer))
    return RawString(quote, opener.end(), meant, meant + len(closer), early_end=end)


def _orphan(text: str, closer: str, start: int) -> int | None:
    """The last closer before the next raw string that closes nothing: no comment or string holds it."""
    orphan = None
    tokens = re.compile(f"{re.escape(closer)}{_ENDS_A_LITERAL}|{_HOST_TOKEN}")
    for token in tokens.finditer(text, start):
        if token[0] == closer:
            orphan = token.start()
        elif _OPENER.match(text, token.start()):
            break
    return orphan


def is_wrapper(text: str, host: str, literals: list[RawString]) -> bool:
    """Whether the raw strings hold the file's kernel. `host` is the text with its comments blanked."""
    before = re.sub(STRING, "", _DIRECTIVE_LINE.sub("", host[: literals[0].quote]))
    if before.strip() == "R":
        return True
    # After a function, or beside device code, it is a literal in a kernel.
    if ")" in before or '"' in before or _DEVICE_CODE.search(re.sub(STRING, "", host)):
        return False
    contents = (text[literal.start : literal.end] for literal in literals)
    return any(_SOURCE_CODE.search(content) for content in contents)
