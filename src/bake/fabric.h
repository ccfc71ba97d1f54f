/* Which fabrics are possible. */
#ifndef TWILL_BAKE_FABRIC_H
#define TWILL_BAKE_FABRIC_H

#include "twill/twill.h"

extern const twill_fabric twill_default_fabric;

typedef struct figure {
    const char *name;
    float value, least, most;
} figure;

/* `name` goes before the name of the figure that is refused. */
twill_status twill_check_figures(const char *name, const figure *figures, size_t count,
                                 twill_error *error);
twill_status twill_check_fabric(const char *name, const twill_fabric *fabric, twill_error *error);

#endif
