"""What compilers predefine and support, as data.

| Module | It holds |
|---|---|
| `opencl` | The macros and types of the language, and the macros of known compilers |
| `builtins`, `optional` | The names that compilers declare; what a device needs to have the optional ones |
| `features` | Optional features and extensions: what each depends on, and how clang goes without it |
| `device` | `Device`: one compiler's macros, built-ins, features and options |
| `profiles`, `data` | The built-in devices, from the data files beside them |
| `profile_file`, `clinfo`, `named` | The devices of a profile, of `clinfo --json`, and of `--device` |
"""
