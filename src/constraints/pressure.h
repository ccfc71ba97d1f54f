/* Pressure in a closed mesh. docs/ropes.md has the method. */
#ifndef TWILL_CONSTRAINTS_PRESSURE_H
#define TWILL_CONSTRAINTS_PRESSURE_H

#include "model/island.h"

static inline bool is_inflated(const twill_cloth *cloth) {
    return cloth->settings.pressure > 0;
}

/* Refuses a pressure that the pattern cannot hold. */
twill_status twill_check_pressure(const twill_pattern *pattern,
                                  const twill_cloth_settings *settings, twill_error *error);

/* Makes what a pressure needs, if there is one. Gives false when memory runs out. */
bool twill_reserve_pressure(twill_cloth *cloth, const twill_cloth_settings *settings);

/* Once in a step: sets the job's `carry_` terms to slow it where it rolls, or gives false. */
bool twill_resist_rolling(twill_cloth *cloth, real dt);

/* After a substep's other constants: sets its pressure, and makes its rows firm enough for that. */
void twill_plan_pressure(const island *isle, twill_cloth *cloth);

/* Before a sweep, with the loads in: moves it as a whole, and finds the gas's push there. Gives
 * false if that has taken the sweep's place. */
bool twill_carry_inflated(const island *isle, twill_cloth *cloth);

#endif
