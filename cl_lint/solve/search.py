"""A DPLL search over atoms: unit propagation, independent components, and case splitting.

In `X == 1 && (X == 2 || Y > 5)`, the unit `X == 1` propagates and leaves `X == 1 && Y > 5`, which is two
components. What is left with no `||` goes to `numeric`. The samples are a short cut at every step.
"""

from cl_lint.limits import Budget
from cl_lint.solve import logic, numeric, values
from cl_lint.solve.partition import independent
from cl_lint.solve.terms import FALSE, IMPOSSIBLE, TRUE, UNDECIDED, Answer, Cond, Model, Var, conjoined, holds

_MANY = 16  # conjuncts


class Search:
    """One DPLL search. If it is only to `refute`, it stops at the first case that it cannot rule out."""

    def __init__(self, steps: Budget, refute: bool) -> None:
        self._refute = refute
        self._steps = steps
        self._seen: dict[Cond, Answer] = {}

    def solve(self, cond: Cond) -> Answer:
        if cond.mask:
            return Answer(True, (cond,))
        if cond is FALSE:
            return IMPOSSIBLE
        if cond not in self._seen:
            self._seen[cond] = self._split(cond)
        return self._seen[cond]

    def _split(self, cond: Cond) -> Answer:
        parts = logic.conjuncts(cond)
        self._steps.spend(min(len(parts), _MANY) + 4)
        if len(parts) > _MANY and (model := self._guess(cond, parts)) is not None:
            return Answer(True, (model,))
        self._steps.spend(max(0, len(parts) - _MANY))
        if len(parts) > len(cond.args) > 0 and (flat := logic.all_of(parts)) is not cond:
            return self.solve(flat)
        groups = independent(parts)
        if len(groups) > 1:
            return conjoined(map(self.solve, groups))
        if (simpler := self._propagate(parts)) is not cond:
            return self.solve(simpler)
        choices = [part for part in parts if part.op == "or"]
        if not choices:
            return numeric.solve(parts, self._steps, climb=not self._refute)
        atom = self._open_atom(min(choices, key=lambda choice: len(choice.args)))
        yes = self.solve(logic.both(cond, atom))
        if yes.possible or (self._refute and yes.possible is None):
            return yes
        no = self.solve(logic.unless(cond, atom))
        return no if no.possible or yes.possible is False else UNDECIDED

    def _guess(self, cond: Cond, parts: list[Cond]) -> Model | None:
        """The plainest values that the bare atoms allow. They take most branches of a long #elif chain."""
        model = dict.fromkeys(cond.variables(), values.UNDEFINED)
        for atom in parts:
            if atom.op == "in" and isinstance(atom.subject, Var):
                model[atom.subject] = values.plainest(atom.values)
        return model if holds(cond, model, self._steps.spend) else None

    def _propagate(self, parts: list[Cond]) -> Cond:
        """Simplify the other parts by what the bare atoms say."""
        known = {part.subject: part.values for part in parts if part.op == "in"}

        def decide(atom: Cond) -> Cond:
            allowed = known.get(atom.subject)
            if allowed is None:
                return atom
            left = values.intersect(allowed, atom.values)
            return TRUE if left == allowed else atom if left else FALSE

        rewrite = logic.Rewriter(logic.variables_in(known), decide)
        simpler = []
        for part in parts:
            if part.op == "in" and part.subject.picks:
                part = logic.within(rewrite.num(part.subject), part.values)
            elif part.op != "in":
                part = rewrite.cond(part)
            simpler.append(part)
        self._steps.spend(rewrite.steps)
        return logic.all_of(simpler)

    @staticmethod
    def _open_atom(choice: Cond) -> Cond:
        while choice.op != "in":
            choice = min(choice.args, key=lambda arg: (len(arg.args), not arg.mask))
        return choice
