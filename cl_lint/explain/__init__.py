"""A kernel's configurations, put into words: its inputs, when a line is compiled, what a macro changes.

`explainer` is the way in, and `results` holds what it gives.
"""
