"""A macro definition, parsed from the text of a `#define` or a `-D` option."""

import re
from enum import Enum
from functools import cached_property

from cl_lint.source import tokens
from cl_lint.source.file import Directive, Span

_HEAD = re.compile(rf"({tokens.NAME})(\([^)]*\)?)?\s*")


class DefinitionError(ValueError):
    """A definition that a compiler would refuse."""


class Origin(str, Enum):
    """Where a definition comes from."""

    SOURCE = "source"
    OPTION = "option"  # -D
    DECLARED = "declared"  # a permuted value
    BUILTIN = "builtin"


class Definition:
    """A macro's name, parameters and body, and where it comes from."""

    def __init__(self, text: str, directive: Directive | None = None, origin: Origin = Origin.SOURCE) -> None:
        head = _HEAD.match(text)
        if head is None or head[1] == "defined":
            raise DefinitionError("a macro needs a name that is an identifier other than `defined`")
        self.name: str = head[1]
        self.parameters = None if head[2] is None else _parameters(head[2])
        self.body = text[head.end() :]
        self.directive = directive
        self.origin = origin

    @cached_property
    def tokens(self) -> list[str]:
        return tokens.split(self.body)

    @cached_property
    def names(self) -> list[str]:
        """The names in its body, other than its parameters."""
        return [word for word in self.tokens if tokens.is_name(word) and word not in (self.parameters or ())]

    @property
    def variadic(self) -> bool:
        return bool(self.parameters and self.parameters[-1].endswith("..."))

    @property
    def option(self) -> str:
        """The -D option that makes this definition."""
        parameters = "" if self.parameters is None else f"({','.join(self.parameters)})"
        return f"-D{self.name}{parameters}={self.body}"

    @property
    def span(self) -> Span | None:
        return self.directive.part(0, len(self.name)) if self.directive else None

    def clashes_with(self, other: object) -> bool:
        """Whether `other` is a different definition that a compiler would have in force."""
        if not isinstance(other, Definition) or other.origin not in (Origin.SOURCE, Origin.OPTION):
            return False
        return other is not self and other._meaning != self._meaning

    @cached_property
    def _meaning(self) -> tuple[int | None, tuple[str | int, ...]]:
        """Equal for definitions that differ only in spacing and in their parameters' names."""
        if self.parameters is None:
            return None, tuple(self.tokens)
        places = {name: place for place, name in enumerate(self.parameters)}
        return len(self.parameters), tuple(places.get(token, token) for token in self.tokens)


def built_in(bodies: dict[str, str]) -> dict[str, Definition]:
    return {name: Definition(f"{name} {body}", origin=Origin.BUILTIN) for name, body in bodies.items()}


def definition_of(directive: Directive) -> Definition:
    """One object a `#define`, however often its file is included."""
    if not isinstance(directive.parsed, Definition):
        directive.parsed = Definition(directive.text, directive)
    return directive.parsed


def _parameters(text: str) -> tuple[str, ...]:
    if not text.endswith(")"):
        raise DefinitionError("the parameter list is not closed")
    if not text[1:-1].strip():
        return ()
    parameters = tuple(re.sub(r"\s+\.\.\.$", "...", part.strip()) for part in text[1:-1].split(","))
    names = [*parameters[:-1], parameters[-1].removesuffix("...") or (parameters[-1] and "__VA_ARGS__")]
    if not all(map(tokens.is_name, names)):
        raise DefinitionError("each parameter must be a name")
    if len(set(names)) < len(names):
        raise DefinitionError("two parameters have the same name")
    return parameters
