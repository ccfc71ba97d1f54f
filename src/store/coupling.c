/* The rows between cloth and bodies. Pins are durable, in the caller's vertices and each body's own
 * space. The cache holds every row as it was. */
#include "model/coupling.h"
#include "store/snapshot.h"

/* Between a body's principal frame and its own space. */
static vec3 reframed(const twill_body *body, vec3 point, bool to_own) {
    const real *a = body->axes;
    const vec3 centre = {(real)body->center[0], (real)body->center[1], (real)body->center[2]};
    const vec3 rows[3] = {{a[0], a[1], a[2]}, {a[3], a[4], a[5]}, {a[6], a[7], a[8]}};
    const vec3 columns[3] = {{a[0], a[3], a[6]}, {a[1], a[4], a[7]}, {a[2], a[5], a[8]}};
    return to_own ? vec3_add(rows_times(rows, point), centre)
                  : rows_times(columns, vec3_sub(point, centre));
}

static bool reserve_rows(stream *s, twill_cloth *cloth, uint32_t count) {
    return s->mode != STREAM_CHECK ||
           twill_stream_need(s, twill_reserve_coupling(cloth) &&
                                    RESERVE(&cloth->heap, cloth->coupling->rows, count + 1) &&
                                    RESERVE(&cloth->heap, cloth->coupling->old, count + 1));
}

static void write_pins(stream *s, const twill_cloth *cloth) {
    const cloth_coupling *c = cloth->coupling;
    twill_stream_long(s, cloth->id);
    twill_stream_value(s, cloth->index, UINT32_MAX);
    twill_stream_value(s, c->pin_count, TWILL_MAX_VERTICES);
    for (uint32_t at = 0; at < c->pin_count; at++) {
        const body_row *pin = &c->rows[at];
        vec3 own = reframed(pin->body, pin->held, true);
        twill_stream_value(s, cloth->pattern->vertex_of[pin->feature], UINT32_MAX);
        twill_stream_long(s, pin->body->id);
        twill_stream_value(s, pin->body->index, UINT32_MAX);
        STREAM_ITEMS(s, &own, 1);
    }
}

static twill_body *read_body(stream *s, const twill_world *world, bool by_id, twill_body *last) {
    const uint64_t id = twill_stream_long(s, 0);
    const uint32_t index = twill_stream_value(s, 0, UINT32_MAX);
    if (by_id && last && last->id == id)
        return last;
    for (uint32_t k = 0; by_id && k < body_count_of(world); k++)
        if (world->bodies->bodies[k]->id == id)
            return world->bodies->bodies[k];
    return !by_id && index < body_count_of(world) ? world->bodies->bodies[index] : NULL;
}

/* By id, a pin whose body the world lacks is let go. */
static void read_pins(stream *s, twill_cloth *cloth, bool by_id) {
    const twill_pattern *pattern = cloth->pattern;
    const uint32_t count = twill_stream_count(s, 0, pattern->vertex_count, 7 * sizeof(float));
    twill_body *body = NULL;
    if (!reserve_rows(s, cloth, count))
        return;
    cloth_coupling *c = cloth->coupling;
    for (uint32_t k = 0; k < count && s->status == TWILL_OK; k++) {
        const uint32_t p =
            pattern->particle_of[twill_stream_value(s, 0, pattern->vertex_count - 1)];
        vec3 own = {0, 0, 0};
        body = read_body(s, cloth->world, by_id, body);
        STREAM_ITEMS(s, &own, 1);
        if (p == NONE || (!body && !by_id))
            twill_stream_fail(s, TWILL_BAD_DATA, "has a pin on a body that cannot be right");
        if (s->mode != STREAM_READ || !body)
            continue;
        c->old[k] = (body_row){.body = body,
                               .feature = p,
                               .part = NONE,
                               .weights = {1},
                               .held = reframed(body, own, false)};
        c->pinned_to[p] = body;
        c->seen[p] = k;
    }
    for (uint32_t p = 0; s->mode == STREAM_READ && p < padded_count(pattern); p++)
        if (c->pinned_to[p])
            c->rows[c->pin_count++] = c->old[c->seen[p]];
    if (s->mode == STREAM_READ)
        c->row_count = c->pin_count;
}

static void drop_pins(const twill_cloth *cloth) {
    if (!cloth->coupling)
        return;
    cloth->coupling->pin_count = cloth->coupling->row_count = 0;
    twill_index_body_pins(cloth);
}

void twill_transfer_body_pins(stream *s, twill_world *world, uint32_t named, bool by_id) {
    section part;
    for (uint32_t k = 0; s->mode == STREAM_WRITE && k < world->cloth_count; k++) {
        const twill_cloth *cloth = world->cloths[k];
        if (cloth->coupling &&
            twill_stream_open(s, "BPIN", cloth->coupling->pin_count > 0, &part)) {
            write_pins(s, cloth);
            twill_stream_close(s, &part);
        }
    }
    for (uint32_t k = 0; s->mode == STREAM_READ && k < named; k++)
        drop_pins(world->cloths[k]);
    while (s->mode != STREAM_WRITE && twill_stream_open(s, "BPIN", false, &part)) {
        const uint64_t id = twill_stream_long(s, 0);
        uint32_t index = twill_stream_value(s, 0, UINT32_MAX);
        for (index = by_id ? 0 : index; by_id && index < named && world->cloths[index]->id != id;)
            index++;
        if (index < named && s->mode == STREAM_READ)
            drop_pins(world->cloths[index]);
        if (index < named)
            read_pins(s, world->cloths[index], by_id);
        else if (by_id)
            twill_stream_skip(s);
        else
            twill_stream_fail(s, TWILL_BAD_DATA, "has pins of a cloth that it lacks");
        twill_stream_close(s, &part);
    }
}

static void transfer_rows(stream *s, twill_cloth *cloth) {
    const world_bodies *all = cloth->world->bodies;
    const uint32_t points = padded_count(cloth->pattern);
    cloth_coupling none = {0};
    cloth_coupling *c = cloth->coupling ? cloth->coupling : &none;
    const uint32_t count = twill_stream_count(s, c->row_count, INT32_MAX, 8 * sizeof(float));
    const uint32_t pins = twill_stream_value(s, c->pin_count, count);
    const bool laden = twill_stream_value(s, c->borne > 0, 1);
    if ((count > 0 || laden) && !reserve_rows(s, cloth, count))
        return;
    if (s->mode == STREAM_READ) {
        c->row_count = count;
        c->pin_count = pins;
        c->borne = 0;
    }
    STREAM_ITEMS(s, &c->borne, laden);
    twill_stream_indices(s, &c->jumps, count > 0, STREAM_ANY);
    for (uint32_t k = 0, least = 0; k < count && s->status == TWILL_OK; k++) {
        body_row row = s->mode == STREAM_WRITE ? c->rows[k] : (body_row){0};
        const uint32_t features = k < pins ? points : 2 * points + cloth->pattern->triangle_count;
        row.body =
            all->bodies[twill_stream_value(s, row.body ? row.body->index : 0, all->body_count - 1)];
        row.feature = twill_stream_value(s, row.feature, features - 1);
        row.part = k < pins ? NONE : twill_stream_value(s, row.part, TWILL_MAX_PARTS);
        if (k < pins && (row.feature < least || cloth->pattern->vertex_of[row.feature] == NONE))
            twill_stream_fail(s, TWILL_BAD_DATA, "has a pin on a body that cannot be right");
        least = row.feature + 1;
        twill_stream_reals(s, row.weights, k < pins ? 0 : 3);
        row.weights[0] = k < pins ? 1 : row.weights[0];
        STREAM_ITEMS(s, &row.force, 1);
        STREAM_ITEMS(s, &row.held, 1);
        if (k >= pins) {
            row.nearest = twill_stream_value(s, row.nearest, points - 1);
            STREAM_ITEMS(s, &row.position, 1);
            STREAM_ITEMS(s, &row.normal, 1);
            STREAM_ITEMS(s, &row.depth, 1);
        }
        if (s->mode == STREAM_READ)
            c->rows[k] = row;
    }
    if (s->mode == STREAM_READ && cloth->coupling)
        twill_index_body_pins(cloth);
}

void twill_transfer_coupling_cache(stream *s, twill_world *world) {
    for (uint32_t k = 0; body_count_of(world) > 0 && k < world->cloth_count; k++)
        transfer_rows(s, world->cloths[k]);
}

void twill_start_coupling_cold(const twill_cloth *cloth) {
    cloth_coupling *c = cloth->coupling;
    if (!c)
        return;
    c->row_count = c->pin_count;
    c->borne = 0;
    for (uint32_t k = 0; k < c->pin_count; k++)
        c->rows[k].force = (vec3){0, 0, 0};
}
