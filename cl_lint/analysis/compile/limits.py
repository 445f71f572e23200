"""Bounds on compiling. docs/compiling.md lists them."""

OLDEST_CLANG = 14

# For one run of the compiler.
SECONDS = 15
VERSION_SECONDS = 5
MEMORY_BYTES = 2 << 30
OUTPUT_BYTES = 4 << 20
ERRORS = 200

# For one kernel.
COVERING_BUILDS = 100
LISTED_BUILDS = 1000
EXTRA_RUNS = 300  # to find stand-ins and to confirm errors
STAND_IN_TRIALS = 24
TIMEOUTS = 2

# For one build or error.
ERRORS_READ = 40
STAND_IN_ROUNDS = 12
TRIALS_AN_ERROR = 5
SUSPECT_BRANCHES = 6
VARIATIONS = 8
