#ifndef REAL_H
#define REAL_H

#if USE_HALF
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define REAL half
#else
#define REAL float
#endif

#endif
