"""The last resort: z3, over unbounded integers.

An operation that leaves 64 bits is off by an unknown multiple of 2**64. That covers gcc's
wrapping and clang's 128 bits alike, so no proof rests on overflow or on its absence.
"""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from cl_lint import limits
from cl_lint.expr.arithmetic import bounds
from cl_lint.solve.terms import IMPOSSIBLE, TRUE, UNDECIDED, Answer, Cond, Num, Var, holds
from cl_lint.solve.values import UNDEFINED

_WATCH_SECONDS = 0.25
_STEPS_A_RUN = 2000
_WORK_A_STEP = 5


def solve(cond: Cond) -> tuple[Answer, int]:
    """The answer, and its cost in steps of the search."""
    cost = 0
    for nonlinear in (False, True):
        script = _Script(cond, nonlinear)
        for modest in (False, True):
            answer, work = _run(script, modest)
            cost += _STEPS_A_RUN + work // _WORK_A_STEP
            if answer.possible and holds(cond, answer.model()):
                return answer, cost
            if answer is IMPOSSIBLE and not modest:
                return answer, cost
        if not script.opaque:
            break
    return UNDECIDED, cost


def _run(script: "_Script", modest: bool) -> tuple[Answer, int]:
    import z3

    context = z3.Context()
    solver = z3.SimpleSolver(ctx=context)
    solver.set(rlimit=limits.Z3_RLIMIT, ctrl_c=False)
    solver.from_string("\n".join(script.lines + (script.modest if modest else [])))
    with _backstop(context.interrupt):
        result = solver.check()
    statistics = solver.statistics()
    work = dict(statistics[index] for index in range(len(statistics))).get("rlimit count", 0)
    if result != z3.sat:
        return (IMPOSSIBLE, work) if result == z3.unsat else (UNDECIDED, limits.Z3_RLIMIT)
    found: Any = solver.model()
    model = {
        var: found.eval(z3.Int(name, context), True).as_long()
        if z3.is_true(found.eval(z3.Bool(f"d{name}", context), True))
        else UNDEFINED
        for var, name in script.variables.items()
    }
    return Answer(True, (model,)), work


@contextmanager
def _backstop(interrupt: Callable[[], None]) -> Iterator[None]:
    """Stop a z3 that fails to count its work. Its own timeout is wall time, which a busy machine eats."""
    clock: Callable[[], float] = time.process_time
    if hasattr(time, "pthread_getcpuclockid"):
        clock = partial(time.clock_gettime, time.pthread_getcpuclockid(threading.get_ident()))
    deadline = clock() + limits.Z3_CPU_SECONDS
    done = threading.Event()

    def watch() -> None:
        while not done.wait(_WATCH_SECONDS):
            if clock() > deadline:
                interrupt()

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        done.set()
        watcher.join()


def _int(value: int) -> str:
    return str(value) if value >= 0 else f"(- {-value})"


class _Script:
    """A condition as SMT-LIB text. `modest` adds what makes a model a usable witness: no overflow."""

    def __init__(self, cond: Cond, nonlinear: bool) -> None:
        self._nonlinear = nonlinear
        self._names: dict[Cond | Num, str] = {}
        self.variables: dict[Var, str] = {}
        self.lines: list[str] = []
        self.modest: list[str] = []
        self.opaque = False
        self._assert(self._cond(cond))

    def _assert(self, text: str) -> None:
        self.lines.append(f"(assert {text})")

    def _fresh(self, sort: str = "Int", equal_to: str = "") -> str:
        name = f"x{len(self.lines)}"
        self.lines.append(f"(declare-const {name} {sort})")
        if equal_to:
            self._assert(f"(= {name} {equal_to})")
        return name

    def _cond(self, cond: Cond) -> str:
        if cond not in self._names:
            if cond.op == "in":
                text = self._atom(cond)
            elif cond.args:
                text = f"({cond.op} {' '.join(map(self._cond, cond.args))})"
            else:
                text = "true" if cond is TRUE else "false"
            self._names[cond] = self._fresh("Bool", text)
        return self._names[cond]

    def _atom(self, cond: Cond) -> str:
        name = self._num(cond.subject)
        ranges = []
        for index in range(0, len(cond.values), 2):
            low, *high = cond.values[index : index + 2]
            tests = [f"(>= {name} {_int(low)})"] if low > UNDEFINED + 1 else []
            tests += [f"(< {name} {_int(edge)})" for edge in high]
            if high != [UNDEFINED + 1]:
                ranges.append(f"(and true {' '.join(tests)})")
        text = f"(or false {' '.join(ranges)})"
        if isinstance(cond.subject, Var):
            return f"(ite d{name} {text} {'true' if cond.values[0] == UNDEFINED else 'false'})"
        return text

    def _num(self, term: Num) -> str:
        if term.op == "const":
            return _int(term.value)
        if term not in self._names:
            self._names[term] = self._variable(term) if isinstance(term, Var) else self._operation(term)
        return self._names[term]

    def _variable(self, var: Var) -> str:
        name = self.variables[var] = self._fresh()
        self.lines.append(f"(declare-const d{name} Bool)")
        self._assert(f"(or d{name} (= {name} 0))")
        # Nothing lower can be written. Higher values can, as unsigned.
        self._assert(f"(>= {name} {_int(bounds(False)[0])})")
        return name

    def _operation(self, term: Num) -> str:
        left, right = map(self._num, term.args)
        if term.op == "pick":
            return self._fresh("Int", f"(ite {self._cond(term.test)} {left} {right})")
        if term.op == "diff":
            return f"(- {left} {right})"
        exact = self._exact(term, left, right)
        if exact is None:
            self.opaque = True
            return self._unknown(term, left, right)
        value = self._fresh("Int", exact)
        if term.op not in ("+", "-", "*", "<<"):
            return value
        low, high = bounds(term.unsigned)
        inside = f"(and (<= {_int(low)} {value}) (< {value} {high}))"
        result = self._fresh("Int", f"(ite {inside} {value} (+ {value} (* {1 << 64} {self._fresh()})))")
        if term.unsigned:
            self._assert(f"(>= {result} 0)")
        if term.vars:
            self.modest.append(f"(assert {inside})")
        return result

    def _exact(self, term: Num, left: str, right: str) -> str | None:
        op, known = term.op, term.args[1].value if term.args[1].op == "const" else None
        if op in ("+", "-"):
            return f"({op} {left} {right})"
        if op in ("*", "/", "%") and (known is not None or self._nonlinear):
            if op == "*":
                return f"(* {left} {right})"
            toward_zero = f"(ite (>= {left} 0) (div {left} {right}) (- (div (- {left}) {right})))"
            quotient = self._fresh("Int", f"(ite (= {right} 0) 0 {toward_zero})")
            return quotient if op == "/" else f"(- {left} (* {right} {quotient}))"
        if known is None:
            return None
        if op in ("<<", ">>"):
            return f"({'*' if op == '<<' else 'div'} {left} {1 << known})" if 0 <= known < 64 else None
        shared = self._masked(left, known) if known >= 0 else f"(- {left} {self._masked(left, ~known)})"
        return shared if op == "&" else f"(- (+ {left} {right}) (* {1 if op == '|' else 2} {shared}))"

    @staticmethod
    def _masked(name: str, mask: int) -> str:
        """`name & mask`, as a sum over the runs of set bits."""
        runs = []
        while mask:
            low = mask & -mask
            high = (mask + low) & -(mask + low)
            runs.append(f"(- (mod {name} {high}) (mod {name} {low}))")
            mask &= -high
        return f"(+ 0 0 {' '.join(runs)})"

    def _unknown(self, term: Num, left: str, right: str) -> str:
        """An opaque result, with the bounds that are cheap to state."""
        name = self._fresh()
        if term.op == "%":
            self._assert(f"(=> (distinct {right} 0) (< (abs {name}) (abs {right})))")
        if term.op in ("%", "&"):
            self._assert(f"(=> (>= {left} 0) (<= 0 {name} {left}))")
        if term.op == "&":
            self._assert(f"(=> (>= {right} 0) (<= 0 {name} {right}))")
        return name
