"""A file under all configurations at once: presence conditions and the conditional macro table.

This is variability-aware preprocessing. `interpreter` opens with the algorithm and an example, and
`unit` describes what it leaves behind.
"""
