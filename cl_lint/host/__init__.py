"""What the repository says of a kernel: its includes, its programs, and the host's names and options.

Host code is lexed, and never run. Presence is evidence, and absence proves nothing.

| Module | Its job |
|---|---|
| `hosts` | A session's repositories, and the `Settings` that they add to |
| `kernel`, `reading` | `Host`: the answers for one program, in the types of `facts`; what programs share |
| `repository` | Which files are searched, and which of them hold a word |
| `statements` | A host file as statements, each with its conditions and the variable that it adds to |
| `strings`, `options` | The text that a statement spells; the options in it, and which go together |
| `mentions`, `programs` | Where host code names a kernel's file; which files it joins |
| `includes` | The folders and macros that find a kernel's headers |
"""
