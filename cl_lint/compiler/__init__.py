"""Running clang. Nothing here knows which builds to try, or what an error proves.

A `command` and its `sources` go to `clang`, which runs it by `process`. `finder` finds the program, and
`answers` keeps what it said. Its output becomes `diagnostics`, with the kinds of `messages`.
"""
