/* The baker of a release 1.0 that was built in double. */
typedef double real;
#define REAL_SQRT sqrt
#define REAL_ABS fabs
#define BAKER twill_v1_double_baker

#include "store/v1/baker/baker.inc"
