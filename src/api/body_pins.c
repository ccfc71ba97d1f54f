/* Pins cloth to a rigid body. */
#include "api/body_input.h"
#include "model/coupling.h"

static body_row pin_at(const twill_cloth *cloth, uint32_t particle, twill_body *body) {
    const place centre = {body->position[0], body->position[1], body->position[2]};
    const vec3 arm =
        place_sub(place_add(cloth->origin, record_xyz(cloth->particles.start[particle])), centre);
    const real *f = body->frame;
    const vec3 columns[3] = {{f[0], f[3], f[6]}, {f[1], f[4], f[7]}, {f[2], f[5], f[8]}};
    return (body_row){.body = body,
                      .feature = particle,
                      .part = NONE,
                      .weights = {1},
                      .held = rows_times(columns, arm)};
}

/* `pinned_to` says what is wanted. A pin that stays on its body keeps its place there. */
static void list_pins(const twill_cloth *cloth, body_row *rows) {
    cloth_coupling *c = cloth->coupling;
    uint32_t count = 0;
    for (uint32_t p = 0, at = 0; p < padded_count(cloth->pattern); p++) {
        const body_row *old = at < c->pin_count && c->rows[at].feature == p ? &c->rows[at++] : NULL;
        const bool same = old && old->body == c->pinned_to[p];
        if (old && !same)
            wake_body(old->body);
        if (c->pinned_to[p])
            rows[count++] = same ? *old : pin_at(cloth, p, c->pinned_to[p]);
    }
    const uint32_t touching = c->row_count - c->pin_count;
    for (uint32_t k = 0; k < touching; k++)
        rows[count + k] = c->rows[c->pin_count + k];
    c->pin_count = count;
    c->row_count = count + touching;
}

twill_status twill_cloth_pin_to_body(twill_cloth *cloth, const uint32_t *vertices, uint32_t count,
                                     twill_body *body, twill_error *error) {
    REQUIRE(cloth);
    TRY(twill_check_indices("vertices", vertices, count, cloth->pattern->vertex_count, error));
    if (body && body->world != cloth->world)
        return REFUSE(error, "body is of another world");
    if (count == 0 || (!body && !cloth->coupling))
        return TWILL_OK;
    body_row *rows = twill_reserve_coupling(cloth)
                         ? TAKE(&cloth->heap, body_row, (size_t)cloth->coupling->row_count + count)
                         : NULL;
    if (!rows)
        return NO_MEMORY(error, "pins");
    cloth_coupling *c = cloth->coupling;
    for (uint32_t k = 0; k < count; k++)
        if (cloth->pattern->particle_of[vertices[k]] != NONE)
            c->pinned_to[cloth->pattern->particle_of[vertices[k]]] = body;
    const float_mode mode = twill_enter_float_mode();
    list_pins(cloth, rows);
    twill_leave_float_mode(mode);
    twill_heap_give_back(&cloth->heap, c->rows);
    c->rows = rows;
    twill_cloth_wake(cloth);
    return TWILL_OK;
}
