"""The grammar of OpenCL's pragmas, as clang applies it, and what a malformed one was meant to say."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from cl_lint.source import tokens
from cl_lint.spelling import one_slip
from cl_lint.syntax.stream import looks_like_macro

_EXTENSION_FORM = "OPENCL EXTENSION name : enable"
_CONTRACT_FORM = "OPENCL FP_CONTRACT ON"
_BEHAVIOURS = ("enable", "disable", "begin", "end")
_SWITCHES = ("ON", "OFF", "DEFAULT")
# Words of GLSL's `#extension`, and of other switches.
_BORROWED = {"require": "enable", "warn": "enable", "on": "enable", "off": "disable"}
_EXTENSION_NAME = re.compile(r"cl(es)?_\w+")
_MOST_TOKENS = 20


class PragmaFlaw(NamedTuple):
    """Why a pragma is ignored, the form that it should have, and its right text if that is plain."""

    reason: str
    form: str
    meant: str | None = None


def flaw_of(text: str, is_macro: Callable[[str], bool]) -> PragmaFlaw | None:
    """`text` follows `#pragma`. Clang expands macros only after an extension's name."""
    words = tokens.split(text)[:_MOST_TOKENS]
    keyword, rest = _keyword(words)
    names = list(filter(tokens.is_name, rest))
    if keyword == "EXTENSION":
        form, meant, reason = _EXTENSION_FORM, _meant_extension(names), _extension_fault(rest, is_macro)
    elif keyword == "FP_CONTRACT":
        form, meant, reason = _CONTRACT_FORM, _meant_contract(names), _contract_fault(rest)
    else:
        return None
    if words[:2] != ["OPENCL", keyword]:
        reason = f"it does not start with `OPENCL {keyword}`"
    return PragmaFlaw(reason, form, meant and f"OPENCL {keyword} {meant}") if reason else None


def _keyword(words: list[str]) -> tuple[str | None, list[str]]:
    """Which of OpenCL's pragmas this is or tries to be, and the words after its keyword."""
    for count in (2, 1, 3):
        head = "".join(words[:count]).upper().replace("_", "")
        for keyword in ("EXTENSION", "FP_CONTRACT"):
            right = f"OPENCL{keyword}".replace("_", "")
            # A slip must not swallow the next word, however short.
            if head == right or (one_slip(head, right) and len(words[:count][-1]) > 1):
                return keyword, words[count:]
    # One of the two keywords was left out.
    if words[1:] and words[0].upper() in ("OPENCL", "EXTENSION") and _EXTENSION_NAME.fullmatch(words[1]):
        return "EXTENSION", words[1:]
    return None, []


def _extension_fault(words: list[str], is_macro: Callable[[str], bool]) -> str | None:
    if not words or not tokens.is_name(words[0]):
        return "it names no extension"
    name, *rest = words
    if rest[:1] == [":"] and rest[1:] and rest[1] in _BEHAVIOURS:
        if name == "all" and rest[1] != "disable":
            return "`all` can only be disabled"
        return f"`{rest[2]}` follows its end" if rest[2:] and not is_macro(rest[2]) else None
    if any(_may_expand(word, is_macro) for word in rest[:2]):
        return None
    return "`enable` or `disable` must follow the `:`" if rest[:1] == [":"] else f"a `:` must follow {name}"


def _may_expand(word: str, is_macro: Callable[[str], bool]) -> bool:
    """A name in capitals may be the host's macro, unless it is only the right word in the wrong case."""
    return tokens.is_name(word) and (
        is_macro(word) or (looks_like_macro(word) and not _like(word, _BEHAVIOURS))
    )


def _contract_fault(words: list[str]) -> str | None:
    if not words or words[0] not in _SWITCHES:
        return "`ON`, `OFF` or `DEFAULT` must follow FP_CONTRACT"
    return f"`{words[1]}` follows its end" if words[1:] else None


def _meant_extension(names: list[str]) -> str | None:
    if len(names) != 2:
        return None
    behaviour = _like(names[1], _BEHAVIOURS) or _BORROWED.get(names[1].lower())
    is_allowed = names[0] != "all" or behaviour == "disable"
    return f"{names[0]} : {behaviour}" if behaviour and is_allowed else None


def _meant_contract(names: list[str]) -> str | None:
    return names[0].upper() if len(names) == 1 and names[0].upper() in _SWITCHES else None


def _like(word: str, choices: Sequence[str]) -> str | None:
    return next((right for right in choices if word.lower() == right or one_slip(word.lower(), right)), None)
