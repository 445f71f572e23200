"""Whether brackets pair in every configuration, and which one to blame.

1. `collect` reduces a unit to its skeleton: the brackets that are left once every pair that always
   matches is struck out, with a fork wherever they depend on a group or a macro.
2. `failure` runs a pushdown automaton over the skeleton, with a presence condition for each stack.
3. `faults` asks for a build that fails, and `blame` finds the fork whose other prong would mend it.

`f() { #if A { #endif }` has the skeleton `{ fork(A: "{", !A: "") }`, which fails when A holds.
"""
