"""Bounds on work. They count steps, not wall time, so results repeat. docs/model.md lists them."""

from cl_lint.errors import LimitError

FILE_BYTES = 16 * 1024 * 1024
FILE_DIRECTIVES = 50_000
CONDITIONAL_DEPTH = 200

INCLUDE_DEPTH = 100
INCLUDE_REENTRIES = 4
INCLUDED_DIRECTIVES = 200_000

GUARD_TOKENS = 10_000
GUARD_DEPTH = 200
GUARD_EXPANSIONS = 256
MACRO_DEFINITIONS = 256
NESTED_MACROS = 400

GUARD_EXPANSION_TOKENS = 50_000
FILE_GUARD_EXPANSION_TOKENS = 1_000_000
EXPAND_TOKENS = 3_000_000
ARGUMENT_DEPTH = 200

SEARCH_STEPS = 40_000
Z3_RLIMIT = 300_000
Z3_CPU_SECONDS = 5  # only against a hang: some 30 times what Z3_RLIMIT takes
FILE_SOLVER_STEPS = 500_000
BRACKET_STATES = 64
OPEN_BRACKETS = 1000

HOST_FOLDERS = 3000  # walked, where git lists nothing
HOST_FILES = 20_000
HOST_BYTES = 128 * 1024 * 1024
HOST_FILE_BYTES = 2 * 1024 * 1024

CACHE_BYTES = 100 << 20

PERMUTATIONS = 10_000

# Enough frames for the depths above together.
RECURSION = 5000


class Budget:
    """A count of steps. Past `limit` it raises LimitError with `reason`, in which `{}` is the limit."""

    def __init__(self, limit: int, reason: str = "") -> None:
        self._limit = limit
        self._reason = reason
        self.used = 0

    def spend(self, steps: int = 1) -> None:
        self.used += steps
        if self.used > self._limit:
            raise LimitError(self._reason.format(f"{self._limit:,}"))
