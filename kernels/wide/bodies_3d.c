/* The kernels of rigid bodies, with n fixed at 3. */
#include "kernels/lanes/lanes.h"

#define UNROLLED
#define DIMENSIONS(job) 3U
#define FILL WIDE(_bodies_3d)
#include "kernels/bodies/kernels.h"
