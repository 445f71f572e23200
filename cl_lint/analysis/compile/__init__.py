"""Putting a kernel's builds through clang. `verdict` is the way in, and `judge` holds the algorithm."""
