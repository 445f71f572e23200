"""Name resolution under all configurations: undeclared names and wrong argument counts.

One scan reads every branch, and gives each declaration and use its presence condition. In

    #if PACKED
    int at = 4 * i;     `at` is declared where PACKED != 0
    #else
    out[at] = 0;        `at` is used where PACKED == 0, and is missing wherever it is used
    #endif

the use is a suspect. It becomes a fault if it passes three more steps.

| Step | Modules |
|---|---|
| Scan | The package `syntax` |
| Whose is the name? | `ownership`: the host, the compiler or another fragment may supply it |
| Does a real build fail? | `verdict` |
| Confirm | `check` reads the function again as that one build has it |

`undeclared` and `arity` are the questions that rules ask. Of a change, `lost` and `new` are asked too.
"""
