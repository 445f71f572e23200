// Copies an image into planar order. This file is healthy.
#include "real.h"

#if LAYOUT_NHWC != 0 && LAYOUT_NHWC != 1
#error "LAYOUT_NHWC must be 0 or 1"
#endif

#ifndef UNROLL
#define UNROLL 1
#endif

kernel void to_planar(global const REAL* in, global REAL* out, int channels, int pixels) {
    int i = get_global_id(0) * UNROLL;
#if UNROLL > 1
    for (const int end = i + UNROLL; i < end; i++) {
#endif
#if LAYOUT_NHWC
        out[(i % channels) * pixels + i / channels] = in[i];
#else
        out[i] = in[i];
#endif
#if UNROLL > 1
    }
#endif
}
