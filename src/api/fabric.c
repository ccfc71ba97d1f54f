/* The default fabric, the presets, and the units of two laboratory systems. */
#include "api/sized.h"
#include "bake/pattern.h"
#include "base/system.h"

#include <stdio.h>

void twill_fabric_defaults(twill_fabric *fabric, size_t size) {
    twill_give_defaults(fabric, size, &twill_default_fabric, sizeof twill_default_fabric);
}

/* docs/fabrics.md says which figures are measured, and by whom. */
typedef struct preset {
    const char *name;
    float density, stretch[2], shear, bend[2], thickness, friction, damping;
} preset;

static const preset presets[] = {
    {"cotton", 0.1618F, {7005, 2001}, 33, {7.6e-6F, 3.9e-6F}, 0.002F, 0.4F, 0},
    {"silk", 0.06F, {4000, 2000}, 8, {1.2e-6F, 0.8e-6F}, 0.001F, 0.25F, 0},
    {"wool", 0.3668F, {6538, 3502}, 67, {94.3e-6F, 23.4e-6F}, 0.003F, 0.5F, 0},
    {"denim", 0.42F, {12000, 6000}, 200, {1.2e-4F, 5e-5F}, 0.002F, 0.5F, 0},
    {"terry", 0.45F, {3000, 2000}, 40, {2e-5F, 1.5e-5F}, 0.004F, 0.8F, 0},
    {"leather", 0.8F, {20000, 20000}, 0, {5e-4F, 5e-4F}, 0.002F, 0.6F, 0.2F},
    {"plain", 0.2F, {TWILL_HARD, TWILL_HARD}, 0, {1e-5F, 1e-5F}, 0.002F, 0.4F, 0},
};

enum {
    PRESET_COUNT = sizeof presets / sizeof *presets
};

const char *twill_fabric_preset_name(uint32_t index) {
    return index < PRESET_COUNT ? presets[index].name : NULL;
}

static bool same_name(const char *lower_case, const char *any_case) {
    for (; *lower_case; lower_case++, any_case++)
        if (*any_case != *lower_case && *any_case != *lower_case - 'a' + 'A')
            return false;
    return !*any_case;
}

twill_status twill_fabric_preset(twill_fabric *fabric, const char *name, twill_error *error) {
    TRY(CHECK_SIZED("fabric", fabric, error));
    REQUIRE(name);
    char names[96] = "";
    for (const preset *p = presets; p != presets + PRESET_COUNT; p++) {
        if (same_name(p->name, name)) {
            twill_fabric made = twill_default_fabric;
            made.density = p->density;
            memcpy(made.stretch, p->stretch, sizeof made.stretch);
            made.shear = p->shear;
            memcpy(made.bend, p->bend, sizeof made.bend);
            made.thickness = p->thickness;
            made.friction = p->friction;
            made.damping = p->damping;
            made.drag = 1;
            made.lift = 0.5F;
            twill_give_sized(fabric, &made);
            return TWILL_OK;
        }
        const size_t used = strlen(names);
        (void)snprintf(names + used, sizeof names - used, "%s%s", used ? ", " : "", p->name);
    }
    return REFUSE(error, "no fabric is named \"%.64s\"; the presets are %s", name, names);
}

#define NEWTONS_PER_GRAM 9.80665e-3

/* What one of each printed figure is in SI units, and the load of the tension test in N/m. */
typedef struct lab_units {
    double weight, load, bending, shear;
} lab_units;

static twill_status from_report(twill_fabric *fabric, const twill_kes_report *report,
                                lab_units units, twill_error *error) {
    twill_fabric made = twill_default_fabric;
    TRY(TAKE_SIZED("fabric", fabric, &made, error));
    const figure figures[] = {
        {"weight", report->weight, 1e-3F, 1e6F},
        {"extension (warp)", report->extension[WARP], 1e-4F, 1e3F},
        {"extension (weft)", report->extension[WEFT], 1e-4F, 1e3F},
        {"bending (warp)", report->bending[WARP], 0, 1e9F},
        {"bending (weft)", report->bending[WEFT], 0, 1e9F},
        {"shear_rigidity", report->shear_rigidity, 1e-4F, 1e9F},
        {"thickness", report->thickness, 0, 1e3F},
        {"friction", report->friction, 0, 1e3F},
    };
    TRY(twill_check_figures("report", figures, sizeof figures / sizeof *figures, error));
    const float_mode mode = twill_enter_float_mode();
    made.density = (float)(units.weight * report->weight);
    made.shear = (float)(units.shear * report->shear_rigidity);
    for (int way = WARP; way <= WEFT; way++) {
        made.stretch[way] = (float)(units.load / (report->extension[way] / 100.0));
        made.bend[way] = (float)(units.bending * report->bending[way]);
    }
    made.thickness = report->thickness > 0 ? report->thickness / 1000 : made.thickness;
    made.friction = report->friction > 0 ? report->friction : made.friction;
    twill_leave_float_mode(mode);
    TRY(twill_check_fabric("fabric", &made, error));
    twill_give_sized(fabric, &made);
    return TWILL_OK;
}

twill_status twill_fabric_from_fast(twill_fabric *fabric, const twill_fast_report *report,
                                    twill_error *error) {
    TRY(CHECK_SIZED("report", report, error));
    const twill_kes_report figures = {
        .weight = report->weight,
        .extension = {report->extension[WARP], report->extension[WEFT]},
        .bending = {report->bending[WARP], report->bending[WEFT]},
        .shear_rigidity = report->shear_rigidity,
        .thickness = report->thickness};
    return from_report(fabric, &figures, (lab_units){1e-3, 100 * 100 * NEWTONS_PER_GRAM, 1e-6, 1},
                       error);
}

twill_status twill_fabric_from_kes(twill_fabric *fabric, const twill_kes_report *report,
                                   twill_error *error) {
    const double degrees_in_a_radian = 57.29577951308232;
    twill_kes_report whole = {0};
    TRY(TAKE_SIZED("report", report, &whole, error));
    const lab_units units = {1e-2, 500 * 100 * NEWTONS_PER_GRAM, NEWTONS_PER_GRAM / 100,
                             100 * NEWTONS_PER_GRAM * degrees_in_a_radian};
    return from_report(fabric, &whole, units, error);
}
