"""Real compilers: the OpenCL drivers of this machine, and Intel's `ocloc`.

| Module | Its job |
|---|---|
| `finder`, `workshop`, `opencl_call`, `logs` | Find one, run it within limits, and read its errors |
| `probes`, `measure` | Make its profile by building probes |
| `real_compiler` | Give its verdict on a program's builds |
| `profile_compiler`, `imitation`, `linking` | Make clang compile and link as a profile says |
| `device_compiler` | Judge a stated device's builds: by imitation, and then by the real compiler |
"""
