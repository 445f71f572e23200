"""How far an explanation goes. Past a limit it says less, and what it says still holds."""

SIMPLIFIED_TESTS = 300  # a longer condition only loses the tests that its last one implies
INFLUENCE_TESTS = 40  # a longer condition for a macro to matter is weakened to "always"
COMPARED_GROUPS = 60  # of the conditions under which a macro matters, those that may take in others
OPTION_SETS = 200  # sets of macros that are tried in the search for the fewest options
WAYS_TO_A_NAME = 4  # conditions under which one stretch of code is followed into one macro
# An input that more regions need, or that takes more tests to place, is required in the region around them.
REQUIRING_REGIONS = 20
REQUIRING_TESTS = 6
PASTING_TOKENS = 300_000  # expansion work on the calls of macros that paste names, for one question
HINT_DISTANCE = 10  # lines from a guard, at which its `#else` or `#endif` gets a hint
HINT_CHARACTERS = 60
