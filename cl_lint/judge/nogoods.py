"""The builds to keep away from. As a SAT solver learns from a conflict, each error leaves a nogood.

Where a name or a member is missing, the parser knows it: the error's place, in the builds that lack the
declaration. A bad size is laid to the stand-ins that are 0 or less. Otherwise it starts as the place with
each related branch set as in the failing build. Each time the error comes back, only the settings that its
builds share are kept.
"""

from cl_lint.builds.cover import unmet
from cl_lint.compiler import limits
from cl_lint.compiler.diagnostics import Diagnostic
from cl_lint.compiler.messages import Kind
from cl_lint.solve import logic, values
from cl_lint.solve.terms import Cond, Evaluation
from cl_lint.suspects.compile_error import CompileSuspect
from cl_lint.trials.compilation import Compilation
from cl_lint.trials.paths import in_statements
from cl_lint.trials.trial import Trial


class Nogoods:
    """One program's nogoods, one for each error."""

    def __init__(self, compilation: Compilation) -> None:
        self._compilation = compilation
        self._parts: dict[object, list[Cond]] = {}

    def avoided(self) -> Cond:
        """That a build has none of them. One that a build has met and compiled was wrong."""
        nogoods = [logic.all_of(parts) for parts in self._parts.values()]
        return logic.all_of(
            map(logic.negate, unmet(nogoods, (each.build for each in self._compilation.clean)))
        )

    def add(self, error: Diagnostic, when: Cond) -> None:
        self._parts[error.span, error.gist] = [when]

    def learn(self, trial: Trial) -> None:
        believable = list(trial.believable(trial.errors))
        for error in trial.errors[: limits.ERRORS_LEARNT]:
            key = error.span, error.gist
            if error.span is None:
                continue
            suspect = CompileSuspect(self._compilation, None, trial, error)
            if sizes := self._bad_sizes(trial, error):
                self._parts[key, tuple(sizes)] = [suspect.place, *sizes]
            elif suspect.lack:
                self._parts[key] = [suspect.place, *suspect.lack]
            elif error in believable:
                parts = self._parts[key] if key in self._parts else logic.conjuncts(suspect.setting)
                self._parts[key] = [suspect.place, *filter(Evaluation(trial.build.model).truth, parts)]

    def _bad_sizes(self, trial: Trial, error: Diagnostic) -> list[Cond]:
        """That the numbers which were made up for a size are not above 0, as some were in this build."""
        if error.kind is not Kind.BAD_NUMBER:
            return []
        low = [var for var, value in trial.build.model.items() if var.name in trial.invented and value <= 0]
        near = {each.name for each in in_statements(self._compilation.file, trial, error, trial.invented)}
        blamed = [var for var in low if var.name in near] or low
        return [logic.negate(logic.atom(var, values.compared(">", 0))) for var in blamed]
