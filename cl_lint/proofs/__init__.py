"""Proofs about an interpreted file: one module, or one folder, a question.

Each question comes down to whether a presence condition can hold, and is asked of an `engine.Engine`.
"""
