/* Fabrics: what figures are possible, the presets, and the units of two laboratory systems. */
#include "bake/pattern.h"
#include "base/error.h"

#include <stdio.h>

void twill_fabric_defaults(twill_fabric *fabric, size_t size) {
    const twill_fabric defaults = {.density = 0.2F,
                                   .stretch = {TWILL_HARD, TWILL_HARD},
                                   .bend = {1e-5F, 1e-5F},
                                   .thickness = 0.002F,
                                   .friction = 0.4F};
    twill_give_defaults(fabric, size, &defaults, sizeof defaults);
}

typedef struct figure {
    const char *name;
    float value, least, most;
} figure;

static twill_status check_figures(const char *name, const figure *figures, size_t count,
                                  twill_error *error) {
    for (size_t k = 0; k < count; k++) {
        char whole[64];
        (void)snprintf(whole, sizeof whole, "%s.%s", name, figures[k].name);
        TRY(twill_check_range(whole, figures[k].value, figures[k].least, figures[k].most, error));
    }
    return TWILL_OK;
}

twill_status twill_check_fabric(const char *name, const twill_fabric *fabric, twill_error *error) {
    TRY(twill_check_size(name, fabric, sizeof *fabric, error));
    const figure figures[] = {
        {"density", fabric->density, 1e-6F, 1e6F},
        {"stretch (warp)", fabric->stretch[WARP], 1e-6F, TWILL_HARD},
        {"stretch (weft)", fabric->stretch[WEFT], 1e-6F, TWILL_HARD},
        {"shear", fabric->shear, fabric->shear > 0 ? 1e-6F : 0, 1e12F},
        {"bend (warp)", fabric->bend[WARP], 0, 1e6F},
        {"bend (weft)", fabric->bend[WEFT], 0, 1e6F},
        {"thickness", fabric->thickness, 1e-6F, 1e3F},
        {"friction", fabric->friction, 0, 1e3F},
        {"damping", fabric->damping, 0, 1},
        {"drag", fabric->drag, 0, 1e3F},
        {"lift", fabric->lift, 0, 1e3F},
    };
    TRY(check_figures(name, figures, sizeof figures / sizeof *figures, error));
    const char *unequal = fabric->stretch[WARP] != fabric->stretch[WEFT] ? "stretch"
                          : fabric->bend[WARP] != fabric->bend[WEFT]     ? "bend"
                                                                         : NULL;
    if (unequal && fabric->shear == 0)
        return REFUSE(
            error,
            "%s.%s differs between warp and weft, which needs a woven fabric: give it a shear",
            name, unequal);
    return TWILL_OK;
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
    TRY(twill_check_size("fabric", fabric, sizeof *fabric, error));
    REQUIRE(name);
    char names[96] = "";
    for (const preset *p = presets; p != presets + PRESET_COUNT; p++) {
        if (same_name(p->name, name)) {
            *fabric = (twill_fabric){.size = sizeof *fabric,
                                     .density = p->density,
                                     .stretch = {p->stretch[WARP], p->stretch[WEFT]},
                                     .shear = p->shear,
                                     .bend = {p->bend[WARP], p->bend[WEFT]},
                                     .thickness = p->thickness,
                                     .friction = p->friction,
                                     .damping = p->damping,
                                     .drag = 1,
                                     .lift = 0.5F};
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
    TRY(twill_check_size("fabric", fabric, sizeof *fabric, error));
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
    TRY(check_figures("report", figures, sizeof figures / sizeof *figures, error));
    twill_fabric made = *fabric;
    made.density = (float)(units.weight * report->weight);
    made.shear = (float)(units.shear * report->shear_rigidity);
    for (int way = WARP; way <= WEFT; way++) {
        made.stretch[way] = (float)(units.load / (report->extension[way] / 100.0));
        made.bend[way] = (float)(units.bending * report->bending[way]);
    }
    made.thickness = report->thickness > 0 ? report->thickness / 1000 : made.thickness;
    made.friction = report->friction > 0 ? report->friction : made.friction;
    TRY(twill_check_fabric("fabric", &made, error));
    *fabric = made;
    return TWILL_OK;
}

twill_status twill_fabric_from_fast(twill_fabric *fabric, const twill_fast_report *report,
                                    twill_error *error) {
    TRY(twill_check_size("report", report, sizeof *report, error));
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
    TRY(twill_check_size("report", report, sizeof *report, error));
    const lab_units units = {1e-2, 500 * 100 * NEWTONS_PER_GRAM, NEWTONS_PER_GRAM / 100,
                             100 * NEWTONS_PER_GRAM * degrees_in_a_radian};
    return from_report(fabric, report, units, error);
}
