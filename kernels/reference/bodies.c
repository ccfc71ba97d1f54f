/* The kernels of rigid bodies, for any n. */
#include "kernels/lanes/lanes1.h"

#define DIMENSIONS(job) ((job)->n < 2 ? 2 : (job)->n < MOST_N ? (job)->n : MOST_N)
#define FILL twill_reference_bodies
#include "kernels/bodies/kernels.h"
