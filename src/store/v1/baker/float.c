/* The baker of a release 1.0 that was built in float. */
typedef float real;
#define REAL_SQRT sqrtf
#define REAL_ABS fabsf
#define BAKER twill_v1_float_baker

#include "store/v1/baker/baker.inc"
