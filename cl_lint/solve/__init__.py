"""Satisfiability of conditions over macros. The answer is a model, impossible, or undecided.

`terms` and `logic` build formulas, and `solver` says in which order the other modules are tried.
"""
