"""What settings say of the macros, as a starting table and as constraints."""

from cl_lint import limits
from cl_lint.devices import opencl
from cl_lint.errors import ClLintError
from cl_lint.groups import grouped
from cl_lint.settings.domains import size
from cl_lint.settings.model import Domain, Settings, Value
from cl_lint.solve import logic, values
from cl_lint.solve.solver import Solver
from cl_lint.solve.terms import Cond, VarKind
from cl_lint.source import tokens
from cl_lint.source.definition import Definition, Origin, built_in
from cl_lint.source.language import Language
from cl_lint.symbolic.condition import condition_of
from cl_lint.symbolic.context import Context
from cl_lint.symbolic.lower import Lowering
from cl_lint.symbolic.macro_table import REMOVED, Choice, State, Table, ValuesOf

# A token value, such as `float`, is stored in its macro's variable as a number that no guard will name.
_TOKEN_CODES = 0x6A09_E667_F3BC_C908


class Declared:
    """What settings say of the macros: the table that a file starts with, and constraints on the free ones.

    Raises ClLintError for settings that admit no configuration.
    """

    def __init__(self, settings: Settings, context: Context) -> None:
        self.settings = settings
        self.context = context
        self.variable = context.formulas.variable
        # A constant of the specification is undefined or has its one value.
        self._builtins: Table = {
            name: Choice([(logic.is_defined(self.variable(name)), macro)], REMOVED, None)
            for name, macro in built_in(opencl.CONSTANTS).items()
        }
        self.table = dict(self._builtins)
        self.pins = settings.pins
        self.domains = {name: domain for name, domain in settings.macros.items() if name not in self.pins}
        self.constraints: list[Cond] = []
        self.domain_vars = 0
        self._tokens: dict[str, list[str]] = {}
        for name, domain in self.domains.items():
            self._declare(name, domain)
        self.table.update((name, definition or REMOVED) for name, definition in self.pins.items())
        self._operators: Table = dict(built_in(opencl.OPERATOR_NAMES).items())
        self.assumed: list[Cond] = []
        self.assumed_names: set[str] = set()
        for text, origin in settings.assume:
            self._assume(text, origin)

    def table_for(self, language: Language) -> Table:
        return {**self._operators, **self.table} if language is Language.CPP else self.table

    def bare_tokens(self) -> dict[str, list[str]]:
        """The names in declared values that no setting or compiler defines, and the macros that take them."""
        words = (
            (word, name) for name, texts in self._tokens.items() for word in tokens.names(" ".join(texts))
        )
        unset = (pair for pair in words if pair[0] not in self.table and pair[0] not in self.assumed_names)
        return grouped((word, name) for word, name in unset if not opencl.compiler_may_define(word))

    def on_devices(self, variables: int) -> Cond:
        """That one of the stated devices builds the kernel, as far as these variables go."""
        tested = self.context.formulas.variables(variables & ~self.domain_vars)
        return logic.any_of(
            logic.all_of(
                logic.equals(var, device.macros.get(var.name, values.UNDEFINED))
                for var in tested
                if var.kind is VarKind.MACRO and device.decides(var.name)
            )
            for device in self.settings.devices
        )

    def predefined(self) -> dict[str, Definition | None]:
        """What the first of the stated devices changes in the macros that `preprocess` starts with."""
        macros = next((device.macros for device in self.settings.devices), None)
        defined = {name: Definition(f"{name} {value}") for name, value in (macros or {}).items()}
        return {"__ENDIAN_LITTLE__": None, **defined} if macros else {}

    def is_builtin(self, name: str) -> bool:
        """Whether a name is a constant of the specification that no setting overrides."""
        return name in self._builtins and self.table[name] is self._builtins[name]

    def _declare(self, name: str, domain: Domain) -> None:
        var = self.variable(name)
        if isinstance(domain, range):
            members: values.Values = (domain.start, domain.stop)
        else:
            self._tokens[name] = [value for value in domain if isinstance(value, str)]
            members = values.of(self.code(name, value) for value in domain)
        arms = [self.arm(name, text) for text in self._tokens.get(name, ())]
        self.table[name] = Choice(arms, None, None) if arms else None
        if size(domain) <= limits.GUARD_EXPANSIONS:
            # The declared numbers as definitions. Elsewhere the macro is undefined, or one of its tokens.
            numbers = [self.arm(name, value) for value in domain if isinstance(value, int)]
            self.table[ValuesOf(name)] = Choice(numbers, REMOVED, None)
        self.constraints.append(logic.atom(var, members))
        self.domain_vars |= var.vars

    def arm(self, name: str, value: Value) -> tuple[Cond, State]:
        return self.equals(name, value), Definition(f"{name} {value}", origin=Origin.DECLARED)

    def equals(self, name: str, value: Value) -> Cond:
        """That the host passes this declared value, or with None, does not pass the macro."""
        return logic.equals(self.variable(name), self.code(name, value))

    def _assume(self, text: str, origin: str) -> None:
        found = condition_of(text, Lowering(self.context, self.table.get))
        if len(found.faults) == 1 and not found.faults[0].when.vars:
            raise ClLintError(f"{origin}: `{text}` is not a valid condition: {found.faults[0].reason}")
        if found.faults or found.gave_up:
            raise ClLintError(f"{origin}: `{text}` cannot be evaluated for every declared value")
        self.assumed.append(found.cond)
        self.assumed_names.update(found.reads)
        self.constraints.append(found.cond)
        if Solver().possible(logic.all_of(self.constraints)) is False:
            raise ClLintError(f"{origin}: no configuration satisfies `{text}` with the other settings")

    def code(self, name: str, value: Value) -> int:
        """A declared value, as the solver sees it."""
        if isinstance(value, str):
            return _TOKEN_CODES + self._tokens[name].index(value)
        return values.UNDEFINED if value is None else value

    def text(self, name: str, code: int) -> str:
        tokens = self._tokens.get(name, [])
        if 0 <= code - _TOKEN_CODES < len(tokens):
            return tokens[code - _TOKEN_CODES]
        if self.is_builtin(name):
            return opencl.CONSTANTS[name].replace(" ", "")
        return str(code)
