"""A kernel with its permutations, as the commands that take a FILE see it."""

import os
from dataclasses import replace
from functools import cached_property

from cl_lint import limits
from cl_lint.analysis.file import Analysis
from cl_lint.permute import space
from cl_lint.permute.infer import inferred_values, is_layout, is_needed, required_values, with_values
from cl_lint.permute.reads import Reads
from cl_lint.permute.selectors import inferred_selectors
from cl_lint.run.start import session_for
from cl_lint.settings import domains
from cl_lint.settings.file import about
from cl_lint.settings.model import Domain, Options, Settings
from cl_lint.solve.terms import TRUE
from cl_lint.source.paths import display
from cl_lint.symbolic.declared import Declared


class Kernel:
    """A file under its settings. Raises ClLintError if the file cannot be read or the settings are bad."""

    def __init__(self, name: str, options: Options) -> None:
        path = os.path.abspath(name)
        self.shown = display(path)
        self._session = session_for([path], options)
        self._session.validate(self._session.resolver.settings(path))
        with about(self.shown):
            self.outline = self._session.outline(path)
        self._given = self._session.in_program(self.outline)[0]
        self.loader = self._session.header_cache(self._given).loader

    @property
    def declares_macros(self) -> bool:
        return bool(self._given.macros)

    @cached_property
    def as_declared(self) -> Analysis:
        """Under the settings alone, with nothing inferred."""
        return self._session.analyse(self.outline, self._given)

    @cached_property
    def read(self) -> list[str]:
        """The declared macros to permute: those that the kernel reads, and all that flags name."""
        flagged = {domains.from_flag(text)[0] for text in self._session.options.permute}
        declared = self._given.macros
        read = Reads(self.as_declared).among(declared) if declared.keys() - flagged else []
        return [name for name in declared if name in flagged or name in read]

    @cached_property
    def inferred(self) -> dict[str, Domain]:
        """Values that stand in if it reads no declared macro, and the selectors of its layouts."""
        if self._session.options.permute:
            return {}
        found = {} if self.read else inferred_values(self.as_declared)
        if self._session.options.defines:  # the user has chosen a build
            file = self.as_declared
            found = {name: found[name] for name in found if is_layout(name) or is_needed(name, TRUE, file)}
        permuted = {**{name: self._given.macros[name] for name in self.read}, **found}
        for name, domain in inferred_selectors(self.as_declared, permuted).items():
            if space.count([*permuted.values(), domain]) <= limits.PERMUTATIONS:
                permuted[name] = found[name] = domain
        return found

    @cached_property
    def required(self) -> dict[str, Domain]:
        """One value for each further macro that the permutations need, unless flags say what to permute."""
        if self._session.options.permute:
            return {}
        file = self._session.analyse(self.outline, self._permuted)
        with about(self.shown):
            permutations = space.permutations(file.declared, {*self.read, *self.inferred})
        conds = (space.condition(file.declared, each) for each in permutations)
        return required_values(file, conds, is_chosen=bool(self._session.options.defines))

    @cached_property
    def _permuted(self) -> Settings:
        if not self.inferred:
            return self._given
        return with_values(self._session, self.outline, self._given, self.inferred)

    @cached_property
    def _settings(self) -> Settings:
        return replace(self._permuted, macros={**self._permuted.macros, **self.required})

    @property
    def declared(self) -> Declared:
        return self._session.declared(self._settings)

    @cached_property
    def permutations(self) -> list[space.Permutation]:
        with about(self.shown):
            return space.permutations(self.declared, {*self.read, *self.inferred, *self.required})

    def preprocessed(self, permutation: space.Permutation, builtins: bool, markers: bool) -> str:
        """The text after its preludes. Raises PreprocessError or RefusedError."""
        from cl_lint.preprocess.whole import preprocess

        predefined = self.as_declared.declared.predefined() if builtins and self.as_declared.devices else {}
        macros = predefined | space.definitions(self.declared, permutation)
        prelude = self._given.prelude_of(self.outline.source.path)
        system = self._given.system_includes
        return preprocess(self.outline, self.loader, macros, builtins, prelude, system, markers=markers)

    def analyse(self) -> Analysis:
        return self._session.analyse(self.outline, self._settings)
