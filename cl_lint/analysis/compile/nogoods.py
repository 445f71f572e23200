"""The builds to keep away from. As a SAT solver learns from a conflict, each error leaves a nogood.

Where a name or a member is missing, the parser knows it: the error's place, in the builds that lack the
declaration. Otherwise it starts as the place with each related branch set as in the failing build. Each
time the error comes back, only the settings that its builds share are kept.
"""

from cl_lint.analysis.builds.cover import unmet
from cl_lint.analysis.compile import limits
from cl_lint.analysis.compile.compilation import Compilation
from cl_lint.analysis.compile.confirm import Confirmer
from cl_lint.analysis.compile.diagnostics import Diagnostic
from cl_lint.analysis.compile.trial import Trial
from cl_lint.solve import logic
from cl_lint.solve.terms import Cond, Evaluation


class Nogoods:
    """One kernel's nogoods, one for each error."""

    def __init__(self, compilation: Compilation, confirmer: Confirmer) -> None:
        self._compilation = compilation
        self._confirmer = confirmer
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
        believable = list(trial.believable())
        for error in trial.errors[: limits.ERRORS_LEARNT]:
            key = error.span, error.gist
            parts = self._confirmer.lack(trial, error)
            if not parts and error in believable:
                if key in self._parts:
                    parts = list(filter(Evaluation(trial.build.model).truth, self._parts[key]))
                else:
                    parts = logic.conjuncts(self._confirmer.setting(trial, error)) if error.span else []
            if parts or error in believable:
                self._parts[key] = [trial.place(error), *parts]
