"""The spelling of preprocessing tokens."""

import re

NAME = r"(?:[^\W\d]|\$)[\w$]*"
NUMBER = r"\.?\d(?:[eEpP][+-]|[\w$.])*"
STRING = r'"[^"\\\n]*(?:\\.[^"\\\n]*)*"'
CHARACTER = r"'[^'\\\n]*(?:\\.[^'\\\n]*)*'"
_PUNCTUATOR = r"\.\.\.|<<=|>>=|\+\+|--|->|<<|>>|&&|\|\||\#\#|[-+*/%&|^<>=!]="

# As in gcc, a quote with no partner takes the rest of its line. That also keeps scanning linear.
QUOTE = rf"""{STRING}|{CHARACTER}|["'][^\n]*"""

TOKEN = re.compile(rf"L?(?:{QUOTE})|{NAME}|{NUMBER}|{_PUNCTUATOR}|\S")
_NAME_OR_LITERAL = re.compile(rf"L?(?:{QUOTE})|({NAME})|{NUMBER}")
IDENTIFIER = re.compile(NAME)
QUOTED = re.compile(QUOTE)
_CLOSED = re.compile(f"L?(?:{STRING}|{CHARACTER})")
_DIGRAPHS = {"%:%:": "##  ", "%:": "# ", "<%": "{ ", "%>": "} ", "<:": "[ ", ":>": "] "}
# `a<::b>` is a template in C++, and `<<` takes its second `<` first.
_DIGRAPH = re.compile(rf"{QUOTE}|<<|::|<::(?![:>])|{'|'.join(_DIGRAPHS)}")
_NAME_BYTES = bytes(b if b > 127 or chr(b).isalnum() or chr(b) in "_$" else 32 for b in range(256))


def without_digraphs(code: str) -> str:
    """A text of the same length, with `<%` and its kin as the tokens that they stand for."""
    if not any(digraph in code for digraph in _DIGRAPHS):
        return code
    return _DIGRAPH.sub(lambda found: _DIGRAPHS.get(found[0], found[0]), code)


def words_in(data: bytes) -> set[bytes]:
    """The names and numbers in UTF-8 text, found at C speed."""
    return set(data.translate(_NAME_BYTES).split())


def split(text: str) -> list[str]:
    return TOKEN.findall(text)


def is_name(text: str) -> bool:
    return IDENTIFIER.fullmatch(text) is not None


def is_closed_quote(text: str) -> bool:
    return _CLOSED.fullmatch(text) is not None


def names(text: str) -> list[str]:
    return list(filter(None, _NAME_OR_LITERAL.findall(text)))


def find_word(text: str, word: str, start: int = 0, end: int | None = None) -> int:
    """Where `word` stands as a whole name, or -1."""
    end = len(text) if end is None else end
    while (start := text.find(word, start, end)) >= 0:
        after = start + len(word)
        if not _in_name(text[start - 1 : start]) and not _in_name(text[after : after + 1]):
            return start
        start = after
    return -1


def _in_name(char: str) -> bool:
    return char.isalnum() or char in ("_", "$")
