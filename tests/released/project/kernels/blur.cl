#include "sizes.h"
#if LAYOUT == 2
int never;
#endif
#if PAD_H || PAD_H
#endif
#if MODE != 0 || MODE != 1 // cl-lint: ignore[always-true-guard] for an old driver
#endif
/* cl-lint: ignore[duplicate-operand] */
#if SMALL && SMALL
#endif
#define TILE 16
#if VARIANT == 1
#error variant 1 isn't written
#endif
