"""Suspects: code that some builds fail on. They say which builds do, and decide nothing.

`suspect` is what the judge may ask of one. There are two kinds.

| Kind | Found by | Answers by |
|---|---|---|
| A name, an argument count or a function's body | `undeclared`, `counts`, `bodies` | Proof, in `formula` |
| An error of clang's | The package `trials` | Compiling other builds, in `compile_error` |
"""
