"""What the calls of the standard libraries do to a text, by their names."""

import re
from typing import NamedTuple

from cl_lint.host.code import INDEX, LIST, PAIR, CallExpr, Name, Node, Number, Text
from cl_lint.host.values import (
    COMMA,
    Hole,
    KeyValue,
    Piece,
    TextChoice,
    Value,
    choice_of,
    constant,
    has_number,
    identity,
    items,
    leaves,
    may_be_text,
)

# They give back their receiver, or else their argument.
SAME = frozenset(
    """c_str data str string String from to_string to_owned into as_str as_ptr clone copy move strdup encode
    decode strip dedent unwrap expect static_cast const_cast iter into_iter items list sorted
    ostringstream stringstream string_view new""".split()
)
CONCATENATES = frozenset("concat StrCat MakeString make_string".split())
LISTS = frozenset("vector set map unordered_map array vec dict Sources".split())
APPENDS = frozenset("append << push_str extend update strcat strncat strlcat strcat_s".split())
PUSHES = frozenset("push push_back emplace emplace_back insert add".split())
COPIES = frozenset("assign strcpy strncpy strlcpy strcpy_s".split())
ERASES = frozenset("clear erase pop pop_back remove resize truncate swap memset".split())
# They print, measure or compare a text, or hand it to another program.
IGNORES = re.compile(
    r"(?i)(?<!s)(?<!sn)print|puts|perror|(?<![a-z])[a-z]?log(?![a-z])|logg|std(?:out|err)|\bc(?:out|err)\b|warn"
    r"|usage|help|assert|panic|error\b|exception|add_argument|subprocess|popen|\bsystem\b|cmake"
    r"|\b(?:(?:str)?len|size|length|empty|r?find|strn?cmp|strstr|startswith|endswith|contains|count)$"
)
ENDS_THE_RUN = frozenset("exit abort panic unreachable".split())
TAKES_KEYS = re.compile(r"(?i)defin(?!ed)|macro|(?:build|compil)\w*(?:opt|param)")
_KEY = re.compile(r"[\w(), .]+")
_LINE_ENDS = (Hole("std::endl"),), (Hole("endl"),)
NUMERIC = "<number>"  # the name of a hole that digits fill

PERCENT_FIELD = re.compile(r"%%|%(?:\((?P<key>\w+)\))?(?P<how>[-+#0-9.*]*)(?:hh?|ll?|z)?(?P<kind>[a-zA-Z])")
BRACE_FIELD = re.compile(r"\{\{|\}\}|\{(?P<key>\w*)(?P<how>[^{}\n;]*)(?P<kind>)\}")


class Mutation(NamedTuple):
    """What a call adds to its `target`. One that `replaces` drops what was there."""

    target: Node | None
    added: Value
    replaces: bool = False


def result(name: str, receiver: Value, given: list[Value], serial: int) -> Value | None:
    """The value of an operator, or of a call that changes no variable. None for any other call."""
    unknown = (Hole("", serial),)
    first, *rest = [receiver, *given] if receiver else given or [()]
    if name == "+":
        parts = tuple(piece for value in given for piece in value)
        return unknown if any(map(has_number, given)) or (parts and not may_be_text(parts)) else parts
    if name in CONCATENATES:
        return tuple(piece for value in (first, *rest) for piece in as_text(value))
    if name == "to_string" and len(first) == 1 and isinstance(first[0], Hole):
        return unknown
    if name == PAIR and rest:
        return (KeyValue(first, as_text(rest[0])),)
    if name == LIST or name in LISTS:
        return first if name != LIST and not rest and COMMA in first else _listed(given)
    if name in (INDEX, "at", "get") and first[:1] == (COMMA,) and rest:
        return _item(first, rest[0], serial)
    if name == "dedent" and given:
        return given[0]
    if name in SAME and (receiver or not rest):
        return as_text(first) if "str" in name else first
    if name == "%" and may_be_text(first) and rest:
        return formatted(first, items(rest[0]), PERCENT_FIELD)
    if name == "format":
        has_braces = any(isinstance(piece, Text) and "{" in piece.text for piece in first)
        return formatted(first, rest, BRACE_FIELD if has_braces else PERCENT_FIELD)
    if name == "join" and len(rest) == 1:
        return joined(rest[0], first) if COMMA in first else joined(first, rest[0])
    if "upper" in name.lower():
        return tuple(it._replace(text=it.text.upper()) if isinstance(it, Text) else it for it in first)
    return None


def _listed(values: list[Value]) -> Value:
    """A list. In a list of lists each row is an entry, so that rows are not taken to go together."""
    rows = [(KeyValue((), value),) if COMMA in value and len(values) > 1 else value for value in values]
    return tuple(piece for row in rows for piece in (COMMA, *row))


def _item(table: Value, key: Value, serial: int) -> Value:
    """What a table holds under a key, which is any of its items if the key is not known."""
    rows = {}
    for at, item in enumerate(items(table)):
        entry = item[0] if len(item) == 1 and isinstance(item[0], KeyValue) else KeyValue((), item)
        rows[identity(entry.key or (Number(str(at)),))] = entry.value
    return rows.get(identity(key)) or (choice_of(rows.values(), serial),)


def edit(name: str, call: CallExpr, target: Node | None, given: list[Value]) -> Mutation | None:
    """What a call does to a variable. `target` is its receiver, or the first of a chain of them."""
    if target is None and given and re.search("^str|printf|memset|[rR]eplace", name):
        target, given = call.arguments[0], given[1:]
    if name in ERASES or (call.receiver is None and "replace" in name.lower()):  # a template is no code yet
        return Mutation(target, () if name == "clear" else (Hole(""),), replaces=True)
    # What comes before the text is a size or a position.
    at = next((at for at, value in enumerate(given) if any(isinstance(it, Text) for it in leaves(value))), 0)
    first, *rest = given[at:] or [()]
    if "printf" in name:
        is_whole = isinstance(target, Name)  # as against `buffer + length`
        while isinstance(target, CallExpr) and target.arguments:
            target = target.arguments[0]
        return Mutation(target, formatted(first, rest, PERCENT_FIELD), is_whole)
    if name == "<<":
        return Mutation(target, (Text("\n", 0, 0),) if first in _LINE_ENDS else as_text(first))
    if name in APPENDS or name in COPIES:
        return Mutation(target, first, name in COPIES)
    texts = [piece.text for piece in first if isinstance(piece, Text)]
    is_key = bool(texts) and all(map(_KEY.fullmatch, texts))
    if is_key and (TAKES_KEYS.search(name) or (rest and name in PUSHES)):
        entry = KeyValue(first, as_text(rest[0]) if len(rest) == 1 else (Hole(""),))
        return Mutation(target or Name("<macros>"), (COMMA, *with_macros((entry,), name)))
    return Mutation(target, (COMMA, *first)) if name in PUSHES else None


def may_edit(call: str) -> bool:
    """Whether a call may add to its receiver, or else to its first argument."""
    return call in APPENDS | PUSHES | COPIES or "printf" in call or bool(TAKES_KEYS.search(call))


def as_text(value: Value) -> Value:
    """A value as it is printed. Only here does a number become a text, since `+` would add it."""
    match value:
        case (Number(text),):
            return (Text(text, 0, 0),)
        case (TextChoice() as choice,) if all(len(arm) == 1 for _, arm in choice.arms):
            return (choice._replace(arms=tuple((when, as_text(arm)) for when, arm in choice.arms)),)
    return value


def keywords(arguments: list[Value]) -> dict[str | None, Value]:
    entries = (piece for value in arguments for piece in value if isinstance(piece, KeyValue))
    return {constant(entry.key): entry.value for entry in entries}


def formatted(template: Value, arguments: list[Value], field: re.Pattern[str]) -> Value:
    """A template with its fields filled. After a part that is not known, no argument's place is."""
    named, ordered = keywords(arguments), iter(arguments)
    found: list[Piece] = []
    for piece in template:
        if not isinstance(piece, Text):
            found.append(piece)
            ordered = iter(())
            continue
        done = 0
        for match in field.finditer(piece.text):
            found.append(piece._replace(text=piece.text[done : match.start()]))
            done = match.end()
            if match["how"] is None:
                found.append(piece._replace(text=match[0][0]))
                continue
            value = named.get(match["key"]) if match["key"] else next(ordered, None)
            is_number = match["kind"] in ("d", "i", "u")
            is_plain = not match["how"] and (is_number or match["kind"] in ("s", ""))
            if value is None or not is_plain or (is_number and not has_number(value)):
                value = (Hole(NUMERIC if is_number else ""),)
            found += as_text(value)
        found.append(piece._replace(text=piece.text[done:]))
    return tuple(piece for piece in found if not isinstance(piece, Text) or piece.text)


def joined(separator: Value, listed: Value) -> Value:
    """A list as one text. A blank between its items parts them as the list itself does."""
    if (constant(separator) or "").isspace() or COMMA not in listed:
        return listed
    return tuple(piece for item in items(listed) for piece in (*separator, *item))[len(separator) :]


def with_macros(value: Value, holder: str) -> Value:
    """A map whose entries are macros, if the name of its variable or its call says that they are."""
    if not TAKES_KEYS.search(holder):
        return value
    return tuple(
        it._replace(is_macro=True) if isinstance(it, KeyValue) and not it.is_macro else it for it in value
    )
