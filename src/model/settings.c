/* Which settings a cloth can have. */
#include "base/error.h"
#include "model/cloth.h"

twill_status twill_check_settings(const twill_cloth_settings *settings, twill_error *error) {
    if ((unsigned)settings->quality > TWILL_QUALITY_ACCURATE)
        return REFUSE(error, "quality is %d, which is no twill_quality", (int)settings->quality);
    if ((unsigned)settings->multilevel > TWILL_MULTILEVEL_ON)
        return REFUSE(error, "multilevel is %d, which is no twill_multilevel",
                      (int)settings->multilevel);
    if ((unsigned)settings->contact > TWILL_CONTACT_QUICK)
        return REFUSE(error, "contact is %d, which is no twill_contact_kind",
                      (int)settings->contact);
    if (settings->substeps > TWILL_MAX_SUBSTEPS)
        return FAIL(error, TWILL_LIMIT_EXCEEDED, "substeps is %u; the limit is %u",
                    settings->substeps, TWILL_MAX_SUBSTEPS);
    if (settings->iterations > TWILL_MAX_ITERATIONS)
        return FAIL(error, TWILL_LIMIT_EXCEEDED, "iterations is %u; the limit is %u",
                    settings->iterations, TWILL_MAX_ITERATIONS);
    TRY(twill_check_range("linear_damping", settings->linear_damping, 0, 1e9F, error));
    TRY(twill_check_vector("wind", settings->wind, error));
    TRY(twill_check_range("linear_inertia", settings->linear_inertia, 0, 1, error));
    return twill_check_range("angular_inertia", settings->angular_inertia, 0, 1, error);
}
