"""Bounds on the work of the name rules. All count steps, and docs/names.md lists them."""

VARYING_COMMAS = 64  # in one list of arguments or parameters
SUSPECTS = 200  # names or calls of one file that are judged
PROOF_VARIABLES = 20_000  # summed over one file's proofs that every build fails
SLIP_STEPS = 5_000_000  # tokens and names passed in one file's search for slips
