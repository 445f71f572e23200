"""Other definitions of a stand-in's kind, to try in its place, the likeliest first."""

from cl_lint.compiler.diagnostics import Diagnostic
from cl_lint.compiler.messages import Kind
from cl_lint.trials.stand_ins import FILLER, FUNCTION, KERNEL_HEAD, KEYWORDS, SIZES, TYPE, VALUE, StandIn

# What a macro can be to the parser. One number or type is like another.
_CALLED_OPERANDS = ("(...)=0", "(...)=float", "(x,...)=x")
_CALLED = (KERNEL_HEAD, "(...)=;", "(...)=", *_CALLED_OPERANDS, "(...)=if(1)", "(x,...)=case x")
_BARE = ("=", "=+", "=;", "=if(1)", "=0", "=int unused", "(...)=", "(...)=__VA_ARGS__")
_QUALIFIERS = ("=global", "=constant", "=local", "=kernel", "=,0", "=;")
# An expression that has what an error of some kind asks for.
_EXPRESSIONS = {
    Kind.NOT_AN_ARRAY: "((constant int*)0)",
    Kind.NO_LVALUE: "(*(global int*)0)",
    Kind.NO_MEMBER: "((float4)0)",
}


def of_other_shapes(stand_in: StandIn, is_operand: bool) -> list[StandIn]:
    """The alternatives that parse in another way."""
    name, role = stand_in.name, stand_in.role
    if name in KEYWORDS:
        return []
    if role is VALUE:
        return [StandIn(name, "=float", TYPE)]
    if role is TYPE:
        return [StandIn(name, "=", FILLER), StandIn(name, "=2", VALUE)]
    texts = _BARE if role is FILLER else _CALLED_OPERANDS if is_operand else _CALLED
    return [StandIn(name, text, role) for text in texts]


def of_other_meanings(
    stand_in: StandIn, error: Diagnostic, is_in_body: bool, is_in_head: bool
) -> list[StandIn]:
    """The alternatives that parse alike, and have another type or value."""
    name, role = stand_in.name, stand_in.role
    if role is VALUE and error.kind is Kind.NOT_CALLABLE:
        return [StandIn(name, "(...)=(__VA_ARGS__)", FUNCTION)]
    if not stand_in.text:  # a member, a label, or a part of a pasted token
        texts = ["=x", "=2"]
    elif role is TYPE:
        texts = _types(error, is_in_body)
    elif role is VALUE:
        texts = _values(stand_in, error)
    elif role is FUNCTION:
        texts = list(_CALLED) if is_in_head else _calls(stand_in, error)
    else:
        texts = [*_QUALIFIERS, f"={name}"]  # it may be no macro at all
    return [] if name in KEYWORDS else [StandIn(name, text, role) for text in dict.fromkeys(texts)]


def _types(error: Diagnostic, is_in_body: bool) -> list[str]:
    if error.kind is Kind.NO_MEMBER:
        return ["=float4", "=float2", "=float16"]
    quoted = [f"={scalar}{end}" for scalar, width in error.types for end in ("", width)]
    texts = [*quoted, "=int", "=float", "=float4", "=ushort8"]
    if error.kind is Kind.NOT_AN_ARRAY:
        texts.append("=global float*")
    if not is_in_body:
        texts += "=global float", "=image2d_t"
    return texts


def _values(stand_in: StandIn, error: Diagnostic) -> list[str]:
    number = stand_in.number or 2
    if error.kind in _EXPRESSIONS:
        return [f"={_EXPRESSIONS[error.kind]}", "=4", "=16"]  # a number may be the width of a vector
    if error.kind is Kind.BAD_NUMBER:
        return list(SIZES)
    if error.kind is Kind.NO_OVERLOAD and not error.is_miscounted:
        return [f"={number}{suffix}" for suffix in (".0f", "u", "l", ".0")] + ["=4"]
    texts = [f"={number}ul", "=4" if number != 4 else "=2"]
    return [*texts, "={0}"] if "initializ" in error.message else texts


def _calls(stand_in: StandIn, error: Diagnostic) -> list[str]:
    types = [*map("".join, error.types), "float", "float3", "float4"]
    results = [_EXPRESSIONS[error.kind]] if error.kind in _EXPRESSIONS else [f"({name})0" for name in types]
    # An error in the arguments must not go away with them, unless the stand-in made an operator of a comma.
    places = (error.span, *(span for span, _ in error.notes))
    is_at_comma = any(span and span.text == "," for span in places)
    kept = "__VA_ARGS__," if "__VA_ARGS__" in stand_in.text and not is_at_comma else ""
    texts = [f"(...)=({kept}{result})" for result in results]
    return [*texts, "(...)=2"] if error.kind in (Kind.SEMANTIC, Kind.BAD_NUMBER) else texts
