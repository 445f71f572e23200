// Subtracts each channel's mean. This file is broken on purpose: `cl-lint examples` says how.
#include "real.h"

#ifndef CHANNELS_LAST
#define CHANNELS_LAST 0
#endif

#if VARIANT == 0

kernel void normalize(global REAL* data, global const REAL* mean) {
    data[get_global_id(0)] -= mean[0];
}

#elif VARIANT == 1

#if (CHANNELS_LAST != 0) || (CHANNELS_LAST != 1)
#error "CHANNELS_LAST must be 0 or 1"
#endif

kernel void normalize(global REAL* data, global const REAL* mean, int channels, int pixels) {
    const int i = get_global_id(0);
#if CHANNELS_LAST
    data[i] -= mean[i % channels];
#else
    data[i] -= mean[(i / pixels) % channels];
#endif
}

#endif
