"""Bounds on compiling. docs/compiling.md lists them."""

OLDEST_CLANG = 14

# For one run of the compiler.
SECONDS = 15
VERSION_SECONDS = 5
MEMORY_BYTES = 2 << 30
OUTPUT_BYTES = 4 << 20
ERRORS = 200
BATCH = 16  # builds
LARGE_PROGRAM = 200_000  # characters
AFTER_A_FAILURE = 2  # builds, since the next failure may teach more

# For one kernel.
LISTED_BUILDS = 1000
FAILURES_IN_A_ROW = 20  # in one way of covering the branches that are left
HOST_GROUPS = 32
BUILDS = 400  # besides the listed ones, with those that find stand-ins and confirm errors
UNMENDED_ERRORS = 20  # errors that other stand-ins or flags do not mend
TIMEOUTS = 2

# For one build or error.
STAND_IN_ROUNDS = 12
EXPERIMENTS_AT_ONCE = 9
SUSPECT_BRANCHES = 6
NAMES_VARIED_ALONE = 3
VARIATIONS = 12
ERRORS_LEARNT = 30
