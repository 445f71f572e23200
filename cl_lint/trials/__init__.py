"""Putting a program's builds through clang. A `trial` is one build with what clang said of it.

| Step | Modules |
|---|---|
| Which builds are wanted | `aims` |
| A build becomes a command | `command_maker`, from `flags`, `host_values` and `stand_ins` |
| What it lacks is invented | `guesser` |
| Has an invention a part in an error? | `experiments`, on the names of `paths`, with their `alternatives` |
| Was the error there before the change? | `old_revision` |

`compilation` holds them together for one program.
"""
