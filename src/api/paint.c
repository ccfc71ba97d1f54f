/* Factors on the fabric, and the layers of each vertex. */
#include "model/paint.h"
#include "base/error.h"
#include "base/system.h"
#include "store/store.h"

typedef struct stroke {
    const float *factors;
    uint32_t count;
} stroke;

static real stroke_at(const twill_pattern *pattern, stroke given, uint32_t p) {
    const uint32_t v = pattern->vertex_of[p];
    return given.count == 0 || v == NONE ? 1 : given.factors[given.count == 1 ? 0 : v];
}

/* What a particle carries stays as it was. The tensions that held the old weight up would throw a
 * lighter cloth, so they change with it. */
static void weigh_again(twill_cloth *cloth, stroke given) {
    const twill_pattern *pattern = cloth->pattern;
    double before = 0;
    double after = 0;
    for (uint32_t p = 0; p < padded_count(pattern); p++) {
        if (pattern->vertex_of[p] == NONE)
            continue;
        real *mass = &cloth->particles.masses[p];
        before += *mass;
        *mass = pattern->rest[p].w * stroke_at(pattern, given, p) +
                real_max(*mass - fabric_mass(cloth, p), 0);
        after += *mass;
        twill_cloth_load_particle(cloth, p, is_pinned(cloth, p));
    }
    for (uint32_t slot = 0; slot < pattern->layout.strands.slot_count; slot++)
        for (uint32_t l = 0; l < BLOCK; l++)
            cloth->job.tensions[slot].of[l] *= (real)(after / before);
}

static twill_status paint(twill_cloth *cloth, twill_paint kind, stroke given, twill_error *error) {
    const twill_pattern *pattern = cloth->pattern;
    bool changes = false;
    bool varies = false;
    for (uint32_t p = 0; p < padded_count(pattern); p++) {
        if (pattern->vertex_of[p] == NONE)
            continue;
        changes |= stroke_at(pattern, given, p) != factor_at(cloth, kind, p);
        varies |= stroke_at(pattern, given, p) != stroke_at(pattern, given, 0);
    }
    if (!changes)
        return TWILL_OK;
    if (!twill_reserve_any_paint(cloth, kind, varies))
        return NO_MEMORY(error, "the paint");
    if (kind == TWILL_PAINT_DENSITY)
        weigh_again(cloth, given);
    real *factors = cloth->paint.room->factors[kind];
    for (uint32_t p = 0; p < padded_count(pattern); p++)
        factors[p] = stroke_at(pattern, given, p);
    cloth->paint.factors[kind] = varies || factors[0] != 1 ? factors : NULL;
    twill_apply_paint(cloth, 1U << kind);
    twill_cloth_wake(cloth);
    return TWILL_OK;
}

twill_status twill_cloth_paint(twill_cloth *cloth, twill_paint kind, const float *factors,
                               uint32_t count, twill_error *error) {
    REQUIRE(cloth);
    if ((unsigned)kind >= PAINT_KINDS)
        return REFUSE(error, "kind is %d, which is no twill_paint", (int)kind);
    if (count > 1 && count != cloth->pattern->vertex_count)
        return REFUSE(error, "count is %u; it must be 0, 1, or the %u vertices of the pattern",
                      count, cloth->pattern->vertex_count);
    if (count > 0)
        REQUIRE(factors);
    TRY(twill_check_ranges("factors", factors, count, least_factor(kind), TWILL_MAX_FACTOR, error));
    const float_mode mode = twill_enter_float_mode();
    const twill_status status = paint(cloth, kind, (stroke){factors, count}, error);
    twill_leave_float_mode(mode);
    return status;
}

twill_status twill_cloth_set_vertex_layers(twill_cloth *cloth, const uint32_t *layers,
                                           twill_error *error) {
    REQUIRE(cloth);
    const twill_pattern *pattern = cloth->pattern;
    if (!layers && !cloth->paint.layers)
        return TWILL_OK;
    if (!twill_reserve_vertex_layers(cloth))
        return NO_MEMORY(error, "the layers");
    uint32_t *own = cloth->paint.room->layers;
    uint32_t common = UINT32_MAX;
    bool changes = false;
    for (uint32_t p = 0; p < padded_count(pattern); p++) {
        const uint32_t v = pattern->vertex_of[p];
        if (v == NONE)
            continue;
        const uint32_t next = layers ? layers[v] : UINT32_MAX;
        changes |= next != (cloth->paint.layers ? own[p] : UINT32_MAX);
        common &= own[p] = next;
    }
    cloth->paint.layers = common == UINT32_MAX ? NULL : own;
    if (changes) {
        cloth->jumps++;
        twill_cloth_wake(cloth);
    }
    return TWILL_OK;
}
