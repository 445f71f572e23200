"""Models as compiler options, and back."""

from cl_lint.heuristics.named_values import NamedValues
from cl_lint.proofs.compiler_macros import CompilerMacro, compiler_macro, macros_set_by
from cl_lint.settings.model import parse_define
from cl_lint.solve import logic, values
from cl_lint.solve.terms import Cond, Model, Var, VarKind
from cl_lint.solve.values import UNDEFINED
from cl_lint.source.definition import Definition
from cl_lint.source.language import Language
from cl_lint.symbolic.declared import Declared

Witness = tuple[str, ...]
# The one constant of the specification that today's compilers lack.
_NEWEST_VERSION = "CL_VERSION_3_1"


def macros_of(witness: Witness) -> dict[str, Definition | None]:
    """What a witness's options define, with None for what they undefine."""
    macros: dict[str, Definition | None] = {}
    for option in witness:
        if option.startswith("-U"):
            macros[option[2:]] = None
            continue
        implied = [f"{name}={value}" for name, value in macros_set_by(option).items()]
        texts = [option[2:]] if option.startswith("-D") else implied
        macros.update((macro.name, macro) for macro in map(parse_define, texts))
    return macros


def set_by_compiler(var: Var, declared: Declared, language: Language) -> CompilerMacro | None:
    """What a compiler does with the variable, if it is one of its macros."""
    if var.kind is not VarKind.MACRO:
        return None
    device = declared.settings.device
    if device and language is Language.OPENCL_C and device.decides(var.name):
        value = device.macros.get(var.name, UNDEFINED)
        return CompilerMacro(values.of([value]), value)
    if declared.is_builtin(var.name):
        # The variable says only whether the constant is defined.
        optional = var.name == _NEWEST_VERSION or language is Language.CPP
        return CompilerMacro(values.of([UNDEFINED, 1])) if optional else CompilerMacro(values.of([1]), 1)
    return compiler_macro(var.name, language)


class Speller:
    """The translation of a model into the options that a host would pass for it."""

    def __init__(self, declared: Declared, language: Language, named: NamedValues) -> None:
        self._declared = declared
        self._language = language
        self._named = named

    def options(self, model: Model, cond: Cond) -> Witness | None:
        """Options for a model of `cond`, or None if -D cannot give its calls their values."""
        variables = cond.variables()
        functions: dict[str, int] = {}
        for var in variables:
            value = model.get(var, 0)
            if var.kind is VarKind.CALL and functions.setdefault(var.name.partition("(")[0], value) != value:
                return None
        options = [f"-D{name}(...)={value}" for name, value in functions.items()]
        unsure = []
        for var in variables:
            if var.kind is not VarKind.MACRO or var.name in functions:
                continue
            value = model.get(var, UNDEFINED)
            macro = set_by_compiler(var, self._declared, self._language) or CompilerMacro(values.ALL)
            if value == UNDEFINED and macro.default is None:
                unsure.append(var)
            elif value != macro.default:
                options.append(dict(macro.flags).get(value) or self._option(var, value))
        if unsure:
            # The compiler may define these, which needs a -U only where it would make a difference.
            rest = logic.substitute(
                cond, {var: model.get(var, UNDEFINED) for var in variables if var not in unsure}
            )
            options += [f"-U{var.name}" for var in unsure if var.vars & rest.vars]
        return tuple(sorted(options))

    def _option(self, var: Var, value: int) -> str:
        if value == UNDEFINED:
            return f"-U{var.name}"
        default = None if var.name in self._declared.domains else self._named.default(var)
        # A default keeps its kind: a host that overrides a type passes a type.
        if default and not self._named.value_matters(var):
            return default.option
        return f"-D{var.name}={self._declared.text(var.name, value)}"
