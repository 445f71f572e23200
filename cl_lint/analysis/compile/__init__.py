"""Putting a kernel's builds through clang. `judge` is the way in, and `verdict` what comes out.

| Step | Modules |
|---|---|
| A build becomes a command | `commands`, with `stand_ins` for the host's macros; `search` improves those |
| Clang runs | `clang`, on `sources`, by `process`; `finder` finds it |
| Its output becomes errors | `diagnostics`, with the kinds of `messages`, in a `trial` |
| Could what was invented have caused one? | `doubts`, from the macros that `suspects` names |
| Does every build of its place have it? | `confirm` |
| It is reported, or listed | `findings`, `unchecked` |

`compilation` holds the first three steps for one kernel. `program` and `build_text` answer questions on
its text: in all builds, and in one.
"""
