"""What settings say of the macros, as a starting table and as constraints."""

from cl_lint import opencl
from cl_lint.errors import ClLintError
from cl_lint.expr.parser import try_parse
from cl_lint.settings.model import Domain, Settings, Value
from cl_lint.solve import logic, values
from cl_lint.solve.solver import Solver
from cl_lint.solve.terms import Cond, Model, Var, VarKind
from cl_lint.source.definition import Definition, Origin
from cl_lint.symbolic.condition import condition_of
from cl_lint.symbolic.context import Context
from cl_lint.symbolic.lower import Lowering
from cl_lint.symbolic.macro_table import REMOVED, Choice, State, Table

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
            name: Choice(
                [
                    (
                        logic.is_defined(self.variable(name)),
                        Definition(f"{name} {body}", origin=Origin.BUILTIN),
                    )
                ],
                REMOVED,
                None,
            )
            for name, body in opencl.CONSTANTS.items()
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
        self.assumed: list[Cond] = []
        self.assumed_names: set[str] = set()
        for text, origin in settings.assume:
            self._assume(text, origin)

    def _declare(self, name: str, domain: Domain) -> None:
        var = self.variable(name)
        if isinstance(domain, range):
            members: values.Values = (domain.start, domain.stop)
        else:
            self._tokens[name] = [value for value in domain if isinstance(value, str)]
            members = values.of(self.code(name, value) for value in domain)
        arms: list[tuple[Cond, State]] = [
            (
                logic.atom(var, values.of([self.code(name, text)])),
                Definition(f"{name} {text}", origin=Origin.DECLARED),
            )
            for text in self._tokens.get(name, ())
        ]
        self.table[name] = Choice(arms, None, None) if arms else None
        self.constraints.append(logic.atom(var, members))
        self.domain_vars |= var.vars

    def _assume(self, text: str, origin: str) -> None:
        found = condition_of(text, Lowering(self.context, self.table.get), "assume")
        if len(found.faults) == 1 and not found.faults[0].when.vars:
            raise ClLintError(f"{origin}: `{text}` is not a valid condition: {found.faults[0].reason}")
        if found.faults or found.gave_up:
            raise ClLintError(f"{origin}: `{text}` cannot be evaluated for every declared value")
        self.assumed.append(found.cond)
        self.assumed_names.update(found.reads)
        self.constraints.append(found.cond)
        if Solver().possible(logic.all_of(self.constraints)) is False:
            raise ClLintError(f"{origin}: no configuration satisfies `{text}` with the other settings")

    def as_in_opencl(self, variables: list[Var]) -> list[Cond]:
        """That the specification's integer constants among these are defined, as every compiler has them."""
        names = [
            var.name
            for var in variables
            if var.name in self._builtins and self.table[var.name] is self._builtins[var.name]
        ]
        return [logic.is_defined(self.variable(name)) for name in names if try_parse(opencl.CONSTANTS[name])]

    def code(self, name: str, value: Value) -> int:
        """A declared value, as the solver sees it."""
        if isinstance(value, str):
            return _TOKEN_CODES + self._tokens[name].index(value)
        return values.UNDEFINED if value is None else value

    def text(self, name: str, code: int) -> str:
        tokens = self._tokens.get(name, [])
        if 0 <= code - _TOKEN_CODES < len(tokens):
            return tokens[code - _TOKEN_CODES]
        if self.table.get(name) is self._builtins.get(name, False):
            return opencl.CONSTANTS[name].replace(" ", "")
        return str(code)

    def options(self, model: Model, unknowns: list[Var]) -> tuple[str, ...] | None:
        """A model as -D options, or None if the calls among `unknowns` need more than one value each."""
        options = [
            f"-D{var.name}={self.text(var.name, code)}"
            for var, code in model.items()
            if var.kind is VarKind.MACRO and code != values.UNDEFINED
        ]
        functions: dict[str, int] = {}
        for var in unknowns:
            if var.kind is VarKind.CALL and functions.setdefault(
                var.name.partition("(")[0], model.get(var, 0)
            ) != model.get(var, 0):
                return None
        options += [f"-D{name}(...)={value}" for name, value in functions.items()]
        return tuple(sorted(options))
