/* What release 1.0's files depend on of its baker. float.c and double.c each build it once.
 * NEVER change a result here: files that users keep depend on every bit. */
#include "store/v1/frozen.h"

#include <math.h>

/* clang-format off */
#include "store/v1/baker/algebra.inc"
#include "store/v1/baker/surface.inc"
#include "store/v1/baker/weld.inc"
#include "store/v1/baker/connect.inc"
#include "store/v1/baker/grain.inc"
#include "store/v1/baker/bending.inc"
#include "store/v1/baker/rows.inc"
#include "store/v1/baker/colour.inc"
#include "store/v1/baker/ray.inc"
#include "store/v1/baker/strands.inc"
#include "store/v1/baker/order.inc"
#include "store/v1/baker/panels.inc"
#include "store/v1/baker/shapes.inc"
/* clang-format on */

const v1_baker BAKER = {find_order, find_panels, hash_stitches, hash_shape};
