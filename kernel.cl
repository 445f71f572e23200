#if WIDTH == 1
#define LOAD(at) p[at]
#elif WIDTH == 2
#define LOAD(at) p[at]
#elif WIDTH == 3
#define LOAD(at) p[at]
#elif WIDTH == 4
#ifdef TILED
#define LOAD(at) p[at.x]
#else
#define LOAD(at) p[at]
#endif
#elif WIDTH == 8
#define LOAD(at) p[at]
#endif
kernel void k(global int* p) {
int row[WIDTH];
#ifdef TILED
int2 at = 0;
#else
int at = 0;
#endif
#ifdef TILED
row[0] = LOAD(at);
#endif
}
