// cl-lint: ignore-file[unquoted-error]
#if LAYOUT != 0 && LAYOUT != 1
#error no such layout
#endif
#if SIMD > 64
#endif
