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
STAND_IN_TRIALS = 30  # that do not help
TIMEOUTS = 2

# For one build or error.
STAND_IN_ROUNDS = 12
TRIALS_AN_ERROR = 6
SUSPECT_BRANCHES = 6
VARIATIONS = 8

# For the search for a fragment's prelude.
FOLDERS_UP = 5
FOLDER_ENTRIES = 10_000
