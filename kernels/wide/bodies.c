/* The kernels of rigid bodies, for any n. */
#include "kernels/lanes/lanes.h"

#define DIMENSIONS(job) ((job)->n < 2 ? 2 : (job)->n < MOST_N ? (job)->n : MOST_N)
#define FILL WIDE(_bodies)
#include "kernels/bodies/kernels.h"
