/* The kernels of rigid bodies, with n fixed at 3. */
#include "kernels/lanes/lanes1.h"

#define UNROLLED
#define DIMENSIONS(job) 3U
#define FILL twill_reference_bodies_3d
#include "kernels/bodies/kernels.h"
