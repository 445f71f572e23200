"""Bounds on the work of the scan. All count steps, and docs/names.md lists them."""

USE_TOKENS = 200_000  # to expand one use of a macro
USE_DEPTH = 100  # macros inside macros
FILE_TOKENS = 4_000_000  # to expand and parse one file, and to confirm its suspects
SUBPARSERS = 16
NESTING = 200  # open brackets
PASTED_VALUES = 64  # declared values of one macro that are tried in `##`
NAME_LENGTH = 1024  # characters of a pasted name
HEADER_TOKENS = 20_000_000  # for all the headers of one file
SIEVED_CHARACTERS = 500_000  # a program with larger headers goes through the sieve
SKIMMED_CHARACTERS = 100_000  # of a larger file, a skim reads only what it declares
INCLUSIONS = 10_000  # times that one file enters a header
