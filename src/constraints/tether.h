/* Tethers, which keep each particle within its distance along the cloth from a pin. */
#ifndef TWILL_CONSTRAINTS_TETHER_H
#define TWILL_CONSTRAINTS_TETHER_H

#include "model/cloth.h"

/* Makes the arrays that these settings need. Gives false when memory runs out. */
bool twill_cloth_reserve_for(twill_cloth *cloth, const twill_cloth_settings *settings);

/* Measures the tethers again if the pins have changed. */
void twill_update_tethers(twill_cloth *cloth);

#endif
