"""Read the declared values of a macro. Errors give the cause; callers add the place."""

import re

from cl_lint.errors import ClLintError
from cl_lint.expr import literals
from cl_lint.settings.model import Domain, Value
from cl_lint.source import tokens

_RANGE = re.compile(r"(-?\d{1,19})\.\.(-?\d{1,19})")


def check_name(name: str) -> str:
    if not tokens.is_name(name) or name == "defined":
        raise ClLintError(f"`{name}` is not a macro's name")
    return name


def from_flag(text: str) -> tuple[str, Domain]:
    """NAME=V,V or NAME=MIN..MAX."""
    name, equals, rest = text.partition("=")
    if not equals or not rest.strip():
        raise ClLintError("it must be NAME=VALUE,VALUE or NAME=MIN..MAX")
    if ends := _RANGE.fullmatch(rest.strip()):
        return check_name(name), from_toml({"min": int(ends[1]), "max": int(ends[2])})
    return check_name(name), from_toml(rest.split(","))


def from_toml(data: object) -> Domain:
    if isinstance(data, list):
        if not data:
            raise ClLintError("an empty list admits no configuration")
        return tuple(dict.fromkeys(map(_value, data)))
    if not isinstance(data, dict):
        raise ClLintError("it must be a list of values, or { min = ..., max = ... }")
    if unknown := sorted(data.keys() - {"min", "max"}):
        raise ClLintError(f"unknown key `{unknown[0]}`; a range has `min` and `max`")
    low, high = data.get("min"), data.get("max")
    if type(low) is not int or type(high) is not int:
        raise ClLintError("a range needs whole numbers for `min` and `max`")
    if low > high:
        raise ClLintError(f"min {low} is above max {high}, which admits no configuration")
    return range(_number(low), _number(high) + 1)


def size(domain: Domain) -> int:
    """`len` overflows on a wide range."""
    return domain.stop - domain.start if isinstance(domain, range) else len(domain)


def _number(value: int) -> int:
    if abs(value) >> 63:
        raise ClLintError(f"{value} does not fit in 64 bits")
    return value


def _value(item: object) -> Value:
    if type(item) is int:
        return _number(item)
    if not isinstance(item, str):
        raise ClLintError(f"{str(item).lower()} is neither a whole number nor a string")
    text = item.strip()
    if not text or not text.isprintable():
        raise ClLintError("a value must be printable text on one line, and not empty")
    if _RANGE.fullmatch(text):
        raise ClLintError(f"the range {text} cannot be part of a list")
    if text == "undefined":
        return None
    if re.fullmatch(r"-?(0[xX][0-9a-fA-F]+|\d+)", text):
        try:
            magnitude = literals.integer(text.lstrip("-"))[0]
        except ValueError as error:
            raise ClLintError(str(error)) from None
        return _number(-magnitude if text.startswith("-") else magnitude)
    return text
