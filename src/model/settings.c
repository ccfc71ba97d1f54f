/* Which settings a cloth can have. */
#include "base/error.h"
#include "model/cloth.h"

#define AT(field) offsetof(twill_cloth_settings, field)

/* This order is part of the format: a new setting goes last. */
const setting_field twill_setting_fields[] = {
    {AT(quality), WORD_SETTING},
    {AT(multilevel), WORD_SETTING},
    {AT(substeps), WORD_SETTING},
    {AT(iterations), WORD_SETTING},
    {AT(layers), WORD_SETTING},
    {AT(linear_damping), FLOAT_SETTING},
    {AT(linear_inertia), FLOAT_SETTING},
    {AT(angular_inertia), FLOAT_SETTING},
    {AT(wind[0]), FLOAT_SETTING},
    {AT(wind[1]), FLOAT_SETTING},
    {AT(wind[2]), FLOAT_SETTING},
    {AT(tethers), FLAG_SETTING},
    {AT(self_contact), FLAG_SETTING},
    {AT(sleep), FLAG_SETTING},
    {AT(paused), FLAG_SETTING},
    {AT(contact), WORD_SETTING},
    {AT(pop_distance), FLOAT_SETTING},
    {AT(pop_angle), FLOAT_SETTING},
    {AT(layer_order), WORD_SETTING},
    {AT(interpolate), FLAG_SETTING},
    {AT(local_damping), FLOAT_SETTING},
    {AT(speed_limit), FLOAT_SETTING},
    {AT(spin_limit), FLOAT_SETTING},
    {AT(leash_scale), FLOAT_SETTING},
    {AT(reel_speed), FLOAT_SETTING},
    {AT(pressure), FLOAT_SETTING},
    {0, NO_SETTING},
};

bool twill_same_settings(const twill_cloth_settings *a, const twill_cloth_settings *b) {
    bool same = true;
    for (const setting_field *f = twill_setting_fields; f->kind != NO_SETTING; f++) {
        const void *first = (const char *)a + f->offset;
        const void *second = (const char *)b + f->offset;
        same &= f->kind == FLOAT_SETTING
                    ? *(const float *)first == *(const float *)second
                    : memcmp(first, second,
                             f->kind == FLAG_SETTING ? sizeof(bool) : sizeof(uint32_t)) == 0;
    }
    return same;
}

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
    TRY(twill_check_range("pop_distance", settings->pop_distance, 0, TWILL_MAX_COORDINATE, error));
    TRY(twill_check_range("pop_angle", settings->pop_angle, 0, TWILL_MAX_COORDINATE, error));
    TRY(twill_check_range("local_damping", settings->local_damping, 0, 1e9F, error));
    TRY(twill_check_range("speed_limit", settings->speed_limit, 0, 1e9F, error));
    TRY(twill_check_range("spin_limit", settings->spin_limit, 0, 1e9F, error));
    TRY(twill_check_range("leash_scale", settings->leash_scale, 0, 1e9F, error));
    TRY(twill_check_range("reel_speed", settings->reel_speed, 0, 1e9F, error));
    TRY(twill_check_range("pressure", settings->pressure, 0, 1e7F, error));
    TRY(twill_check_vector("wind", settings->wind, error));
    TRY(twill_check_range("linear_inertia", settings->linear_inertia, 0, 1, error));
    return twill_check_range("angular_inertia", settings->angular_inertia, 0, 1, error);
}
