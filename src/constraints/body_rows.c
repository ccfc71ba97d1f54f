/* The cloth's side of its rows with rigid bodies. src/bodies makes them, and moves their other end.
 */
#include "constraints/rows.h"
#include "model/coupling.h"

/* All of a row's particles move at once, so each meets its whole share of the stiffness. */
static void load_cloth(const twill_cloth *cloth) {
    const cloth_coupling *c = cloth->coupling;
    for (uint32_t at = 0; at < c->row_count; at++) {
        const body_row *row = &c->rows[at];
        const row_push push = push_of(cloth, row);
        if (!(push.along > 0))
            continue;
        const vec3 n = row->normal;
        const vec3 extra = vec3_scale(push.along - push.across, n);
        const vec3 diagonal = {extra.x * n.x + push.across, extra.y * n.y + push.across,
                               extra.z * n.z + push.across};
        const vec3 mixed = {extra.x * n.y, extra.x * n.z, extra.y * n.z};
        for (uint32_t e = 0; e < row->ends; e++) {
            particle_load *load = &cloth->particles.loads[row->particles[e]];
            const real w = row->weights[e];
            load->force = record_of(vec3_step(record_xyz(load->force), w, push.force), 0);
            load->diagonal = record_of(vec3_step(record_xyz(load->diagonal), w, diagonal), 0);
            load->mixed = record_of(vec3_step(record_xyz(load->mixed), w, mixed), 0);
            cloth->particles.loaded[row->particles[e] / BLOCK] |= LOADED_BY_CONTACT;
        }
    }
}

static bool has_rows(const twill_cloth *cloth) {
    return cloth->coupling && cloth->coupling->near_count > 0 && cloth->coupling->row_count > 0;
}

static void load(const island *isle) {
    for (uint32_t k = 0; k < isle->cloth_count; k++)
        if (has_rows(isle->cloths[k]))
            load_cloth(isle->cloths[k]);
}

static void update(const island *isle) {
    const real rate = isle->world->tuning->coupling.rate;
    for (uint32_t k = 0; k < isle->cloth_count; k++) {
        const twill_cloth *cloth = isle->cloths[k];
        for (uint32_t r = 0; has_rows(cloth) && r < cloth->coupling->row_count; r++) {
            body_row *row = &cloth->coupling->rows[r];
            const vec3 force = push_of(cloth, row).force;
            row->force = vec3_dot(force, force) > 0 ? vec3_blend(row->force, force, rate) : force;
        }
    }
}

const row_kind twill_body_rows = {.load = load, .update = update};
