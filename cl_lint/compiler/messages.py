"""The one table of clang's messages. An error is classified here, and all other modules read its `Kind`."""

import re
from enum import Enum, auto
from functools import lru_cache


class Kind(Enum):
    """What an error says."""

    # The build was not what the host would ask for.
    MISSING_FILE = auto()
    REJECTED = auto()  # by an #error or a static assertion
    OTHER_TARGET = auto()
    OLD_VERSION = auto()
    DIRECTIVE = auto()  # a bad one, which is passed over
    PREPROCESSOR = auto()
    # A name is not declared.
    UNDECLARED = auto()
    UNKNOWN_TYPE = auto()
    # The parser objects.
    NO_SEMICOLON = auto()
    NO_EXPRESSION = auto()
    SYNTAX = auto()
    BAD_DECLARATOR = auto()  # what clang says when it takes a macro for a function's name
    # It parses.
    PLACEMENT = auto()  # wrong where it stands, whatever its types and values
    NEEDS_HALF = auto()
    NO_MEMBER = auto()
    NOT_CALLABLE = auto()
    NOT_AN_ARRAY = auto()
    NO_LVALUE = auto()
    NO_OVERLOAD = auto()
    TYPE_CLASH = auto()  # the message quotes every type that it is about
    BAD_NUMBER = auto()
    SEMANTIC = auto()
    # It compiles, and does not link.
    NO_BODY = auto()


LACKS_A_NAME = frozenset({Kind.UNDECLARED, Kind.UNKNOWN_TYPE})
OF_THE_PARSER = frozenset({Kind.NO_SEMICOLON, Kind.NO_EXPRESSION, Kind.SYNTAX, Kind.BAD_DECLARATOR})
IN_ANY_VERSION = frozenset(
    {Kind.MISSING_FILE, Kind.REJECTED, Kind.DIRECTIVE, Kind.PREPROCESSOR, Kind.NO_MEMBER}
)
OF_AN_EXPRESSION = frozenset(
    {Kind.NO_MEMBER, Kind.NOT_CALLABLE, Kind.NOT_AN_ARRAY, Kind.NO_LVALUE, Kind.NO_OVERLOAD, Kind.TYPE_CLASH}
)
# After one of these, clang has lost its place.
DERAILING = OF_THE_PARSER - {Kind.NO_SEMICOLON} | {Kind.MISSING_FILE, Kind.PREPROCESSOR}

# The first match counts. Each pattern is tried on the message with clang's category after it.
_TABLE = [
    (kind, re.compile(pattern))
    for kind, pattern in (
        (Kind.REJECTED, r"\[User-Defined Issue\]$|^static.assert"),
        (Kind.MISSING_FILE, r"file not found|^cannot open file"),
        # These faults of inline assembly are the same for every target.
        (Kind.SEMANTIC, r"^(?:duplicate use of asm operand|unknown symbolic operand|invalid operand number)"),
        (Kind.OTHER_TARGET, r"Assembly Issue\]$|unknown register|needs target feature|on this target"),
        (Kind.OLD_VERSION, r"OpenCL (?:C )?version 1\.[01]\b"),
        (Kind.UNKNOWN_TYPE, r"^unknown type name '(?P<name>[\w$]+)'"),
        (
            Kind.UNDECLARED,
            r"^(?:use of undeclared identifier|implicit declaration of function|call to undeclared function"
            r"|use of unknown builtin) '(?P<name>[\w$]+)'",
        ),
        (Kind.DIRECTIVE, r"#line directive|^invalid preprocessing directive"),
        (Kind.PREPROCESSOR, r"Preprocessor Issue\]$"),
        (Kind.NO_SEMICOLON, r"^expected ';'"),
        (Kind.NO_EXPRESSION, r"expected expression"),
        (Kind.SYNTAX, r"\[Parse Issue\]$"),
        (Kind.BAD_DECLARATOR, r"^function cannot return function|^type specifier"),
        (
            Kind.PLACEMENT,
            r"outermost scope|^non-kernel function variable|not in (?:loop|switch)|^duplicate member"
            r"|^redefinition of"
            r"|^cannot assign to .* const-qualified|^read-only variable|^array type .* is not assignable"
            r"|^multiple default labels|^kernel must have void|void function '\w+' should",
        ),
        (Kind.NEEDS_HALF, r"half.*is not allowed|cl_khr_fp16"),
        (
            Kind.NO_MEMBER,
            r"^no member|^member reference|illegal vector component|access exceeds|undeclared label",
        ),
        (Kind.NOT_AN_ARRAY, r"^subscripted value|^indirection requires"),
        (Kind.NO_LVALUE, r"^expression is not assignable|address of an rvalue"),
        (Kind.NOT_CALLABLE, r"^called object"),
        (Kind.NO_OVERLOAD, r"^(?:call to|no matching function for call to) '(?P<name>[\w$]+)'"),
        (
            Kind.TYPE_CLASH,
            r"incompatible (?:result )?type|invalid operands|changes address space|can(?:no|')t convert"
            r"|too (?:few|many) arguments to function call|implicit conversions between",
        ),
        (
            Kind.BAD_NUMBER,
            r"negative|zero|than 0|(excess|no) elements|duplicate case|range|too large|positive"
            r"|^variable length array",  # as a division by 0 makes one
        ),
    )
]
_QUOTED = re.compile(r" \((aka|vector of) [^)]*\)|'[^']*'")
_ARITHMETIC_TYPE = re.compile(
    r"(?<!aka )(?<!of \d )'(?:\w+ )*(u?(?:char|short|int|long)|half|float|double)(\d*)\b"
)


def classify(message: str, category: str) -> tuple[Kind, str]:
    """The kind of an error, and the name that it is about, if its kind has one."""
    for kind, pattern in _TABLE:
        if found := pattern.search(f"{message} [{category}]"):
            return kind, found.groupdict().get("name", "")
    return Kind.SEMANTIC, ""


@lru_cache(maxsize=4096)
def without_quotes(message: str) -> str:
    """The message without the types and names that it quotes."""
    return _QUOTED.sub("", message)


def quoted_types(message: str) -> list[tuple[str, str]]:
    """The arithmetic types in a message, each as its scalar and its width."""
    return _ARITHMETIC_TYPE.findall(message)


def is_expansion(note: str) -> bool:
    return note.startswith("expanded from")


def is_candidate(note: str) -> bool:
    """Whether a note only lists one more overload."""
    return note.startswith("candidate")


def is_other_count(note: str) -> bool:
    """Whether an overload takes another number of arguments."""
    return re.match(r"candidate function not viable: requires .*argument", note) is not None


def is_last_word(output: str) -> bool:
    """Whether clang reports nothing after this."""
    return "fatal error: " in output


def is_error_limit(message: str) -> bool:
    return message.startswith("too many errors")


def is_crash(output: str) -> bool:
    return re.search(r"^(PLEASE submit|Stack dump)|frontend command failed", output, re.M) is not None


def missing_files(output: str) -> list[str]:
    return re.findall(r"error: '(.*)' file not found", output)
