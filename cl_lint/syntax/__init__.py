"""The C front end: what a program declares and uses, in all its branches at once.

| Module | Its job |
|---|---|
| `queries` | The answers that other packages ask for |
| `scan` | Walk a unit. `expansion` expands its macros to a `stream`, and `parser` turns that into `facts` |
| `program` | Join the facts of a file and its headers |
| `sieve` | Pass over most of a large program |
| `one_build` | Read one function as one build has it |
| `skim` | Read a file as it is written, with no macros or headers |
"""
