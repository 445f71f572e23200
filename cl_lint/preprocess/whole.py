"""Preprocess a whole file under one set of options."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import count

from cl_lint import limits
from cl_lint.devices import opencl
from cl_lint.errors import (
    ClLintError,
    ExpansionError,
    LimitError,
    PreprocessError,
    RefusedError,
    UnsupportedError,
)
from cl_lint.expr.evaluate import EvaluationError, evaluate
from cl_lint.expr.parser import GuardSyntaxError, parse
from cl_lint.limits import Budget
from cl_lint.preprocess import lexer, line_markers
from cl_lint.preprocess.expander import Expander
from cl_lint.preprocess.lexer import Token
from cl_lint.preprocess.substitution import Substitution, check_body
from cl_lint.source import directives, effects, tokens
from cl_lint.source.definition import Definition, DefinitionError, built_in
from cl_lint.source.effects import Action, Effect
from cl_lint.source.file import Directive, Source, Span
from cl_lint.source.language import Language, language_of
from cl_lint.source.loader import HAS_INCLUDE, Loader, header_name
from cl_lint.source.outline import Arm, Item, Outline
from cl_lint.source.paths import display
from cl_lint.source.system_headers import is_listed, is_standard

_DYNAMIC = ("__LINE__", "__FILE__", "__COUNTER__")
_OPERATORS = ("__has_include", "_Pragma")
_CLOCK = ("__DATE__", "__TIME__", "__TIMESTAMP__")
_FAILURES = (ExpansionError, UnsupportedError, DefinitionError, GuardSyntaxError, EvaluationError)
_IMBALANCES = {"unclosed": "has no #endif", "stray": "has no #if", "after-else": "follows #else"}


def preprocess(
    outline: Outline,
    loader: Loader,
    macros: Mapping[str, Definition | None],
    builtins: bool,
    prelude: Sequence[str],
    system_includes: Sequence[str],
    *,
    keep_going: bool = False,
    markers: bool = False,
) -> str:
    """`macros` are the -D options, with None for -U. A system header that is not found adds nothing.

    With `keep_going`, a directive that fails is passed over, as compilers do after reporting it.
    With `markers`, `#line` directives say where the text was written.
    """
    predefined = {"__STDC__": "1"}
    if language_of(outline.source.path) is Language.CPP:
        predefined |= {**opencl.OPERATOR_NAMES, **({"__cplusplus": "201703L"} if builtins else {})}
    elif builtins:
        predefined |= opencl.PREDEFINED
        for name in filter(macros.get, macros):
            predefined |= opencl.optional_limits(name)
    kind = _LenientPreprocessor if keep_going else _Preprocessor
    return kind(outline, loader, {**built_in(predefined), **macros}, system_includes).text(prelude, markers)


@dataclass
class _Preprocessor:
    """An ordinary C preprocessor: one macro table, and one branch of each group."""

    _root: Outline
    _loader: Loader
    _macros: dict[str, Definition | None]
    _system_includes: Sequence[str]

    def __post_init__(self) -> None:
        self._pushed: dict[str, list[Definition | None]] = {}
        self._once: set[str] = set()
        self._renumbered: dict[Source, tuple[int, str]] = {}
        self._counter = count()
        reason = "the file and its includes pass the limit of {} directives"
        self._steps = Budget(limits.INCLUDED_DIRECTIVES, reason)
        self._pragmas: list[Span] = []
        self._expander = Expander(Substitution(), self._lookup, limits.EXPAND_TOKENS)
        self._expander.on_pragma = self._pragma_operator

    def text(self, prelude: Sequence[str], markers: bool) -> str:
        pieces = []
        code = self._program(prelude)
        self._at(Span(self._root.source, 0, 0))
        try:
            while (stretch := next(code, None)) is not None:
                expanded = self._expander.expand(stretch, lambda: next(code, None))
                text = lexer.join(line_markers.marked(stretch, expanded) if markers else expanded)
                for span in self._pragmas:
                    if markers:
                        pieces.append(line_markers.mark(span))
                    pieces.append(f"#pragma {span.text}")
                pieces.append(effects.PRAGMA_OPERATOR.sub(_pragma_line, text))
                self._pragmas.clear()
        except (ClLintError, DefinitionError, GuardSyntaxError, EvaluationError) as error:
            source, line = self._place()
            kind = RefusedError if isinstance(error, LimitError | UnsupportedError) else PreprocessError
            raise kind(f"{display(source.path)}:{line}: {error}") from None
        lines = (line.rstrip() for line in "\n".join(pieces).split("\n"))
        return "".join(f"{line}\n" for line in line_markers.resolved(filter(None, lines)))

    def _program(self, prelude: Sequence[str]) -> Iterator[list[Token]]:
        for path in prelude:
            yield from self._header(path, f"prelude {display(path)}", 0)
        yield from self._file(self._root, 0)

    def _header(self, path: str, shown: str, depth: int) -> Iterator[list[Token]]:
        try:
            header = self._loader.header(path)
        except ClLintError as error:
            raise ExpansionError(f"{shown}: {error}") from None
        return self._file(header, depth)

    def _at(self, span: Span) -> None:
        self._expander.origin = Token(lexer.OTHER, "", span.source, span.start)

    def _place(self) -> tuple[Source, int]:
        origin = self._expander.origin
        assert origin is not None and origin.source is not None
        return origin.source, origin.source.position(origin.lineno)[0]

    def _lookup(self, name: str) -> Definition | None:
        if name in self._macros or not name.startswith("__"):
            return self._macros.get(name)
        if name in _CLOCK:
            raise UnsupportedError(f"{name} is not supported, since the output would not repeat")
        if name.startswith("__has_"):
            raise UnsupportedError(f"{name} is not supported here; define it with -D'{name}(x)=0'")
        if name not in _DYNAMIC:
            return None
        if name == "__COUNTER__":
            return Definition(f"{name} {next(self._counter)}")
        source, line = self._place()
        shift, file = self._numbering(source)
        return Definition(f"{name} {line + shift if name == '__LINE__' else file}")

    def _numbering(self, source: Source) -> tuple[int, str]:
        """How far `#line` has shifted a file's lines, and the file's name as a string."""
        return self._renumbered.get(source, (0, f'"{display(source.path)}"'))

    def _is_defined(self, name: str) -> bool:
        return self._macros.get(name) is not None or name in _DYNAMIC + _OPERATORS + _CLOCK

    def _file(self, outline: Outline, depth: int) -> Iterator[list[Token]]:
        source = outline.source
        if depth > limits.INCLUDE_DEPTH:
            raise LimitError(f"includes nest past the limit of {limits.INCLUDE_DEPTH}")
        if source.unclosed_comment is not None:
            self._at(Span(source, source.unclosed_comment, 0))
            raise ExpansionError("this comment is never closed")
        for imbalance in outline.imbalances:
            self._at(imbalance.directive.span)
            raise ExpansionError(f"this #{imbalance.directive.name} {_IMBALANCES[imbalance.kind]}")
        if source.identity not in self._once:
            self._renumbered.pop(source, None)
            yield from self._items(outline.items, depth)

    def _items(self, items: list[Item], depth: int) -> Iterator[list[Token]]:
        for item in items:
            self._steps.spend()
            if isinstance(item, Span):
                yield lexer.tokenize(item.text, item.source, item.start)
            elif isinstance(item, Directive):
                self._at(item.span)
                yield from self._directive(item, depth)
            else:
                # The outline reads `#elseif` as `#elif`, which no compiler does.
                for directive in filter(None, [*(arm.directive for arm in item.arms), item.endif]):
                    self._check_known(directive)
                if arm := next(filter(self._taken, item.arms), None):
                    yield from self._items(arm.items, depth)

    def _check_known(self, directive: Directive) -> None:
        self._at(directive.span)
        if not directives.is_known(directive):
            raise ExpansionError(f"#{directive.name} is not a directive")

    def _taken(self, arm: Arm) -> bool:
        directive = arm.directive
        self._at(directive.span)
        if directive.name == "else":
            return True
        if directive.name.endswith("def"):
            if (name := tokens.IDENTIFIER.match(directive.text)) is None:
                raise ExpansionError(f"#{directive.name} needs a macro's name")
            return self._is_defined(name[0]) != directive.name.endswith("ndef")
        text = HAS_INCLUDE.sub(
            lambda found: f" {int(bool(self._find(found[1], directive)[1]))} ", directive.text
        )
        return evaluate(parse(self._expander.guard(lexer.tokenize(text))), self._is_defined) != 0

    def _find(self, text: str, directive: Directive) -> tuple[str, str | None]:
        """The name that is included, and its file."""
        header = header_name(text) or header_name(self._expanded(text))
        if header is None:
            raise ExpansionError('#include needs "FILE" or <FILE>')
        skip_own = directive.name == "include_next"
        return header[0], self._loader.find(*header, directive.source.path, skip_own, self._root.source.path)

    def _expanded(self, text: str) -> str:
        return lexer.join(self._expander.expand(lexer.tokenize(text))).strip()

    def _directive(self, directive: Directive, depth: int) -> Iterator[list[Token]]:
        self._check_known(directive)
        name = directive.name
        if name == "define":
            definition = Definition(directive.text, directive)
            check_body(definition)
            self._macros[definition.name] = definition
        elif effect := effects.of_directive(directive):
            self._apply(effect, directive.source)
        elif name == "undef":
            raise ExpansionError("#undef needs a macro's name")
        elif name in ("include", "include_next"):
            header, path = self._find(directive.text, directive)
            if path is not None:
                yield from self._header(path, f"include {directive.text}", depth + 1)
            elif not is_standard(header) and not is_listed(header, self._system_includes):
                raise ExpansionError(f"include {directive.text} is not found")
        elif name == "error":
            raise ExpansionError(f"#error {directive.text}")
        elif name == "pragma":
            self._pragmas.append(directive.part(0, len(directive.text)))
            yield []
        elif name == "line" or name.isdigit():
            self._renumber(directive)
        elif name != "warning" and (name or directive.text):
            raise UnsupportedError(f"{directive.span.text[:40]} is not supported")

    def _pragma_operator(self, text: str) -> bool:
        found = effects.of_operators(text)
        for effect in found:
            self._apply(effect, self._place()[0])
        return bool(found)

    def _apply(self, effect: Effect, source: Source) -> None:
        action, name = effect
        if action is Action.ONCE:
            self._once.add(source.identity)
        elif action is Action.UNDEFINE:
            self._macros[name] = None
        elif action is Action.PUSH:
            self._pushed.setdefault(name, []).append(self._macros.get(name))
        elif self._pushed.get(name):
            self._macros[name] = self._pushed[name].pop()

    def _renumber(self, directive: Directive) -> None:
        source = directive.source
        words = tokens.split(self._expanded(f"{directive.name.removeprefix('line')} {directive.text}"))
        if not words or not re.fullmatch("[0-9]{1,10}", words[0]):
            raise ExpansionError("#line needs a line number")
        file = words[1] if words[1:] else self._numbering(source)[1]
        self._renumbered[source] = int(words[0]) - source.position(directive.end - 1)[0] - 1, file


class _LenientPreprocessor(_Preprocessor):
    """A preprocessor that skips the directives that fail. A guard that fails is false."""

    def _taken(self, arm: Arm) -> bool:
        try:
            return super()._taken(arm)
        except UnsupportedError:
            raise  # a compiler would evaluate it, and may take the branch
        except _FAILURES:
            return False

    def _directive(self, directive: Directive, depth: int) -> Iterator[list[Token]]:
        with suppress(*_FAILURES):
            yield from super()._directive(directive, depth)


def _pragma_line(match: re.Match[str]) -> str:
    if match[1] is None:
        return match[0]
    return f"\n#pragma {effects.destringized(match[1])}\n"
