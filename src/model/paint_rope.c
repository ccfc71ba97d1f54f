/* A rope under paint. */
#include "model/paint.h"

static void paint_hinge(rope_slot *at, const rope_slot *baked, uint32_t l, real factor) {
    const real weights[3] = {at[0].over_rest[l], -(at[0].over_rest[l] + at[1].over_rest[l]),
                             at[1].over_rest[l]};
    at->hinge[l] = factor * baked->hinge[l];
    for (int row = 0; row < 3; row++)
        for (int column = 0; column <= row; column++)
            at[row - 1].bending[row - column][l] += at->hinge[l] * weights[row] * weights[column];
}

static void paint_hinges(twill_cloth *cloth, const real *factors) {
    const rope_layout *rope = cloth->pattern->rope;
    rope_slot *own = cloth->paint.room->rope_slots;
    for (uint32_t slot = 0; slot < rope->slot_count; slot++)
        memset(own[slot].bending, 0, sizeof own[slot].bending);
    for (uint32_t p = 0; p < cloth->pattern->vertex_count; p++)
        paint_hinge(&own[rope->places[p] / BLOCK], rope_slot_of(rope, p), rope->places[p] % BLOCK,
                    factors[p]);
    cloth->rope.slots = own;
}

/* A rope has one compliance, so it takes that of its parts in series. It is never firmer than a
 * hard one. */
static real painted_compliance(const twill_cloth *cloth, const real *factors) {
    const twill_pattern *pattern = cloth->pattern;
    const real speed = twill_tuning.ropes.sound_speed;
    const real hard = pattern->fabrics->density * speed * speed;
    double give = 0;
    for (uint32_t p = 0; p < pattern->vertex_count; p++)
        give += pattern->rest[p].w / factors[p];
    give /= (double)pattern->info.mass * pattern->fabrics->stretch[0];
    return real_max((real)give, 1 / hard);
}

void twill_paint_rope(twill_cloth *cloth) {
    const real *bend = cloth->paint.factors[TWILL_PAINT_BEND];
    const real *stretch = cloth->paint.factors[TWILL_PAINT_STRETCH];
    cloth->rope.slots = cloth->pattern->rope->slots;
    cloth->rope.compliance =
        stretch ? painted_compliance(cloth, stretch) : cloth->pattern->rope->compliance;
    if (bend)
        paint_hinges(cloth, bend);
}
