"""What the tokens around a name say about it."""

from cl_lint.devices.builtins import QUALIFIERS, TYPES
from cl_lint.syntax.facts import NameKind
from cl_lint.syntax.stream import END, Fork, Item, group_end, head, is_name, looks_like_macro

TAGS = frozenset(("struct", "union", "enum"))
CONTROLS = frozenset(("if", "while", "switch", "for"))
STATEMENTS = frozenset(("else", "do", "case", "default", "return", "break", "continue"))
TYPEOFS = frozenset(("typeof", "__typeof", "__typeof__"))
ANNOTATIONS = frozenset("__attribute__ __attribute __declspec _Pragma _Alignas __launch_bounds__".split())
_TAKE_TYPES = frozenset(("sizeof", "vec_step", "_Alignof", "__alignof__", "alignof"))
OPERATOR_WORDS = _TAKE_TYPES | {"asm", "__asm", "__asm__", "true", "false"}
KEYWORDS = TYPES.union(QUALIFIERS, TAGS, CONTROLS, STATEMENTS, TYPEOFS, ANNOTATIONS, OPERATOR_WORDS, ["goto"])


def word(items: list[Item], at: int) -> str:
    """The token at an index, in some build."""
    return head(items[at]) if 0 <= at < len(items) else END


def is_identifier(token: str) -> bool:
    return token not in KEYWORDS and is_name(token) and token is not END


def past_qualifiers(items: list[Item], at: int) -> int:
    while at + 1 < len(items) and items[at] in QUALIFIERS:
        at += 1
    return at


def is_last_specifier(items: list[Item], at: int) -> bool:
    """Whether only qualifiers stand between a name and a declarator, as in `T local sums[4]`."""
    at = past_qualifiers(items, at + 1)
    first, second = word(items, at), word(items, at + 1)
    if not is_identifier(first):
        return first == "*"
    if second == "*" or second in QUALIFIERS or second in TYPES:
        return False
    return not is_identifier(second) or (looks_like_macro(second) and not looks_like_macro(first))


def role_in_expression(items: list[Item], at: int) -> NameKind | None:
    """The role of a name that is not called. None if it is a label, or stands where C has no operand."""
    before, after = word(items, at - 1), head(items[at + 1])
    if before in TYPES or (is_identifier(before) and not looks_like_macro(before)):
        return None
    next_after = word(items, at + 2)
    if (after == "]" and next_after[0] == '"') or (after == ":" and before in "{,"):
        return None  # `[out] "=r"(x)` in asm, or GNU's `{x: 1}`
    if not is_name(before) and before not in "(,*" and looks_like_macro(head(items[at])):
        return NameKind.VALUE  # after an operator, whatever follows
    if before in QUALIFIERS or (is_name(after) and (not looks_like_macro(after) or next_after == "*")):
        return NameKind.TYPE
    if after == "*" and (next_after in ")*" or next_after in QUALIFIERS):
        return NameKind.TYPE
    return NameKind.TYPE if before == "(" and after == ")" and _is_cast(items, at - 1) else NameKind.VALUE


def _is_cast(items: list[Item], opening: int) -> bool:
    """Whether the one name in these parentheses is a type."""
    before, after = word(items, opening - 1), word(items, opening + 3)
    if before in _TAKE_TYPES:
        return True
    if before in CONTROLS or is_identifier(before):
        return False
    return after[0].isalnum() or after[0] in "_({~!"


def opens_pointer_declarator(items: list[Item], opening: int) -> bool:
    """Whether these parentheses are as in `T (*rows)[4]`, so that the name before them is a type."""
    if word(items, opening + 1) not in ("*", "^"):
        return False
    end = group_end(items, opening)
    return end is not None and word(items, end) in ("[", "(", "=")


def holds_statements(items: list[Item], opening: int) -> bool:
    """Whether these parentheses hold what no list of parameters does."""
    inside = items[opening : group_end(items, opening) or opening]
    return ";" in inside or _has_brace(inside)


def is_simple_statement(items: list[Item], at: int) -> bool:
    """Whether the statement at an index surely ends at the next `;`."""
    first = items[at]
    if not isinstance(first, str) or first in KEYWORDS or looks_like_macro(first) or first == "{":
        return False
    try:
        return not _has_brace(items[at : items.index(";", at, len(items) - 1)])
    except ValueError:
        return False


def _has_brace(items: list[Item]) -> bool:
    return "{" in items or any(isinstance(item, Fork) and item.has_brace for item in items)
