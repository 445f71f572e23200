"""Proofs about an interpreted file: one module, or one folder, a question.

Each question comes down to whether a presence condition can hold. `file.Analysis` gathers the answers,
and is what rules are handed.
"""
