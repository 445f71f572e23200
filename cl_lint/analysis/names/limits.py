"""Bounds on the work of the name rules. All count steps, and docs/names.md lists them."""

USE_TOKENS = 200_000  # to expand one use of a macro
USE_DEPTH = 100  # macros inside macros
FILE_TOKENS = 4_000_000  # to expand and parse one file, and to confirm its suspects
SUBPARSERS = 16
NESTING = 200  # open brackets
PASTED_VALUES = 64  # declared values of one macro that are tried in `##`
VARYING_COMMAS = 64  # in one list of arguments or parameters
SUSPECTS = 200  # names or calls of one file that are judged
PROOF_VARIABLES = 20_000  # summed over one file's proofs that every build fails
SLIP_STEPS = 5_000_000  # tokens and names passed in one file's search for slips
PERMUTATIONS = 16  # of the declared values, tried for one suspect
NAME_LENGTH = 1024  # characters of a pasted name
HEADER_TOKENS = 20_000_000  # for all the headers of one file
SIEVED_CHARACTERS = 500_000  # a larger program, headers included, goes through the sieve
INCLUSIONS = 10_000  # times that one file enters a header
NEIGHBOURS = 64  # files that mention a name, searched for its declaration
