"""The judge: which suspects are findings, and what is said of the rest.

A suspect is a finding if one of the `grounds` holds and none of the `doubts` stands.

| Question | Brought by | Put into words by |
|---|---|---|
| Names, argument counts and functions' bodies | `names` | `lacks`, `counts` |
| Clang's errors | `compiling`, which keeps away from the `nogoods` | `findings`, `notes` |

`coverage` says what became of each branch and each changed line, and `compiled` is what compiling gives.
"""
