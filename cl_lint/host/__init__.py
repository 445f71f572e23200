"""What the repository says of a kernel: its includes, its programs, and the host's names and options.

Host code is parsed, and never run. Presence is evidence, and absence proves nothing.

| Module | Its job |
|---|---|
| `hosts` | A session's repositories, and the `Settings` that they add to |
| `kernel`, `reading` | `Host`: the answers for one program, in the types of `facts`; what programs share |
| `repository` | Which files are searched, and which of them hold a word |
| `file`, `code` | A host file, parsed into one small language by `trees` (C, C++ and Rust) or `python` |
| `parses` | The parsed files, which both sides of a change share |
| `flow`, `values`, `library` | Where its texts go; what a variable may hold; what the usual calls do |
| `conditions` | What must hold for a run to take a branch |
| `strings`, `options` | The text that a value spells; the options in it, and which go together |
| `mentions`, `joins`, `programs` | Where host code names a kernel's file; what it joins; the programs |
| `requests` | The entry points and files that it asks for |
| `includes` | The folders and macros that find a kernel's headers |
"""
