"""Putting a kernel's builds through clang. `judge` is the way in, and `verdict` what comes out.

| Step | Modules |
|---|---|
| A build becomes a command | `command_maker`, from `flags`, `host_values` and the `stand_ins` of `search` |
| Clang runs | `clang`, on `sources`, by `process`; `finder` finds it, and `answers` keeps what it said |
| Its output becomes errors | `diagnostics`, with the kinds of `messages`, in a `trial` |
| Could what was invented have caused one? | `doubts`, from the macros that `suspects` names |
| Does every build of its place have it? | `confirm` |
| Later builds keep away from it | `nogoods` |
| It is reported, or listed | `findings`, `unchecked` |

`compilation` holds the first three steps for one kernel. `program` and `build_text` answer questions on
its text: in all builds, and in one.
"""
