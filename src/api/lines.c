/* Lines that show what the solver sees. Nothing here feeds the state. */
#include "api/given.h"
#include "base/system.h"
#include "constraints/contact/state.h"
#include "model/attachment.h"

typedef struct pen {
    twill_line *lines;
    uint32_t capacity, count;
    uint32_t kinds;
    rigid space; /* that the points are in */
} pen;

static void draw(pen *p, twill_line_kind kind, vec3 from, vec3 to, real value) {
    if (!(p->kinds & (uint32_t)kind) || p->count == UINT32_MAX)
        return;
    if (p->count < p->capacity) {
        twill_line *line = &p->lines[p->count];
        strided_set(line->from, 0, 0, in_world(p->space.origin, quat_rotate(p->space.turn, from)));
        strided_set(line->to, 0, 0, in_world(p->space.origin, quat_rotate(p->space.turn, to)));
        line->kind = (uint32_t)kind;
        line->value = (float)value;
    }
    p->count++;
}

static void draw_edges(pen *p, const twill_cloth *cloth, uint32_t own) {
    const layout *shape = &cloth->pattern->layout;
    const block_plan *plan = &shape->plans[own / BLOCK];
    for (uint32_t k = 0; k < plan->edges.count; k++) {
        const uint32_t other = index_of(shape->others[plan->edges.first + k].of[own % BLOCK]);
        if (other >= own)
            continue;
        const vec3 ends[2] = {start_point(cloth, other), start_point(cloth, own)};
        const real over_rest = real_sqrt(shape->scales[plan->first_edge + k].of[own % BLOCK]);
        draw(p, TWILL_LINE_EDGE, ends[0], ends[1],
             vec3_length(vec3_sub(ends[1], ends[0])) * over_rest - 1);
    }
}

static void draw_limits(pen *p, const twill_cloth *cloth, uint32_t own) {
    const cloth_job *job = &cloth->job;
    const uint32_t b = own / BLOCK;
    const uint32_t l = own % BLOCK;
    if (job->tethers && !is_pinned(cloth, own) && job->tethers[b].radius[l] < UNLIMITED)
        draw(p, TWILL_LINE_TETHER, start_point(cloth, own),
             start_point(cloth, index_of(job->tether_pins[b].of[l])), job->tethers[b].radius[l]);
    if (!job->leashes.now)
        return;
    const vec3 posed = block_get(&job->leashes.now[b].center, l);
    if (job->leashes.now[b].radius[l] < UNLIMITED)
        draw(p, TWILL_LINE_LEASH, start_point(cloth, own), posed, job->leashes.now[b].radius[l]);
    if (job->backstops.now && job->backstops.now[b].radius[l] > 0) {
        const real radius = job->backstops.now[b].radius[l];
        const vec3 center = block_get(&job->backstops.now[b].center, l);
        draw(p, TWILL_LINE_BACKSTOP, posed,
             vec3_step(center, radius, vec3_unit(vec3_sub(posed, center))), radius);
    }
}

static void draw_attachments(pen *p, const attachment_set *set) {
    twill_cloth *const *cloths = set->cloths;
    p->space = (rigid){cloths[0]->origin, {.w = 1}};
    for (uint32_t row = 0; row < set->count; row++) {
        const vec3 from = record_xyz(twill_attached_spot(set, row, 0, cloths[0]->particles.start));
        const vec3 to =
            vec3_add(record_xyz(twill_attached_spot(set, row, 1, cloths[1]->particles.start)),
                     place_sub(cloths[1]->origin, cloths[0]->origin));
        draw(p, TWILL_LINE_STITCH, from, to,
             real_max(vec3_length(vec3_sub(to, from)) - set->lengths[row], 0));
    }
}

static void draw_cloth(pen *p, const twill_cloth *cloth) {
    const twill_pattern *pattern = cloth->pattern;
    p->space = (rigid){cloth->origin, {.w = 1}};
    for (uint32_t own = 0; own < padded_count(pattern); own++) {
        if (pattern->vertex_of[own] == NONE)
            continue;
        if (p->kinds & TWILL_LINE_EDGE)
            draw_edges(p, cloth, own);
        draw_limits(p, cloth, own);
    }
    for (uint32_t k = 0; k < pattern->stitch_count; k++) {
        const stitch *s = &pattern->stitches[k];
        draw(p, TWILL_LINE_STITCH, start_point(cloth, s->particle),
             vec3_blend(start_point(cloth, s->a), start_point(cloth, s->b), s->t),
             stitch_gap(cloth, s));
    }
}

/* Sixteen sides, from the radii `x` and `y`. */
static void draw_ring(pen *p, vec3 center, vec3 x, vec3 y) {
    const real cosine = REAL(0.92387953251);
    const real sine = REAL(0.38268343237);
    for (uint32_t k = 0; k < 16; k++) {
        const vec3 next = vec3_step(vec3_scale(cosine, x), sine, y);
        draw(p, TWILL_LINE_COLLIDER, vec3_add(center, x), vec3_add(center, next), 0);
        y = vec3_step(vec3_scale(cosine, y), -sine, x);
        x = next;
    }
}

/* Three rings at each end, and four lines between the ends. */
static void draw_round(pen *p, const solid *shape) {
    const vec3 z = shape->length > 0 ? shape->axis : (vec3){0, 1, 0};
    const vec3 axes[3] = {any_across(z), vec3_cross(z, any_across(z)), z};
    const vec3 ends[2] = {shape->end, vec3_step(shape->end, shape->length, z)};
    const real radii[2] = {shape->radius, shape->radius + shape->taper * shape->length};
    for (uint32_t e = 0; e < (shape->length > 0 ? 2U : 1U); e++)
        for (uint32_t k = 0; k < 3; k++)
            draw_ring(p, ends[e], vec3_scale(radii[e], axes[k]),
                      vec3_scale(radii[e], axes[(k + 1) % 3]));
    for (uint32_t k = 0; shape->length > 0 && k < 4; k++) {
        const vec3 side = vec3_scale(k < 2 ? 1 : -1, axes[k % 2]);
        draw(p, TWILL_LINE_COLLIDER, vec3_step(ends[0], radii[0], side),
             vec3_step(ends[1], radii[1], side), 0);
    }
}

/* A grid of 2 m, about its point that is nearest to the collider's origin. */
static void draw_plane(pen *p, record face) {
    const vec3 normal = record_xyz(face);
    const vec3 axes[2] = {any_across(normal), vec3_cross(normal, any_across(normal))};
    for (uint32_t k = 0; k < 2; k++)
        for (int row = -2; row <= 2; row++) {
            const vec3 middle = vec3_step(vec3_scale(face.w, normal), (real)row / 2, axes[k]);
            draw(p, TWILL_LINE_COLLIDER, vec3_sub(middle, axes[1 - k]),
                 vec3_add(middle, axes[1 - k]), 0);
        }
}

static bool has_side(const twill_collider *c, uint32_t from, uint32_t to) {
    for (uint32_t i = c->fans.starts[from]; i < c->fans.starts[from + 1]; i++)
        for (uint32_t k = 0; k < 3; k++) {
            const uint32_t *t = c->triangles + 3 * (size_t)c->fans.items[i];
            if (t[k] == from && t[(k + 1) % 3] == to)
                return true;
        }
    return false;
}

static void draw_collider(pen *p, const twill_collider *c) {
    p->space = c->poses[0];
    if (c->shape == TWILL_SHAPE_PLANE)
        draw_plane(p, c->solid.faces[0]);
    else if (c->triangle_count == 0)
        draw_round(p, &c->solid);
    for (size_t i = 0; i < 3 * (size_t)c->triangle_count; i++) {
        const uint32_t ends[2] = {c->triangles[i], c->triangles[i - i % 3 + (i + 1) % 3]};
        if (ends[0] < ends[1] || !has_side(c, ends[1], ends[0]))
            draw(p, TWILL_LINE_COLLIDER, record_xyz(c->points[0][ends[0]]),
                 record_xyz(c->points[0][ends[1]]), 0);
    }
}

static twill_status draw_contacts(pen *p, const twill_world *world, twill_error *error) {
    uint32_t count = 0;
    TRY(twill_world_get_contacts(world, NULL, 0, 0, &count, error));
    heap scratch = twill_heap(&world->heap.allocator, NULL);
    twill_contact *contacts = TAKE(&scratch, twill_contact, count);
    if (!contacts)
        return NO_MEMORY(error, "the lines");
    const twill_status status =
        twill_world_get_contacts(world, contacts, sizeof *contacts, count, &count, error);
    for (uint32_t k = 0; k < count; k++) {
        const twill_contact *c = &contacts[k];
        const vec3 at = strided_get(c->position, 0, 0);
        draw(p, TWILL_LINE_CONTACT, at,
             vec3_step(at, c->cloth->pattern->edge, strided_get(c->normal, 0, 0)),
             vec3_length(strided_get(c->force, 0, 0)));
    }
    twill_heap_release(&scratch);
    return status;
}

twill_status twill_world_get_lines(twill_world *world, uint32_t kinds, twill_line *lines,
                                   uint32_t capacity, uint32_t *count, twill_error *error) {
    REQUIRE(world);
    REQUIRE(count);
    if (capacity > 0)
        REQUIRE(lines);
    if (kinds > TWILL_LINE_ALL)
        return REFUSE(error, "kinds is %u, which has a bit that is no twill_line_kind", kinds);
    pen p = {.capacity = capacity, .kinds = kinds, .space.turn.w = 1};
    p.lines = lines;
    const float_mode mode = twill_enter_float_mode();
    const twill_status status =
        kinds & TWILL_LINE_CONTACT ? draw_contacts(&p, world, error) : TWILL_OK;
    if (status == TWILL_OK) {
        const world_contact *w = kinds & TWILL_LINE_COLLIDER ? world->contact : NULL;
        for (uint32_t k = 0; k < world->cloth_count; k++)
            draw_cloth(&p, world->cloths[k]);
        for (uint32_t k = 0; k < world->attachment_count; k++)
            draw_attachments(&p, &world->attachments[k]);
        for (uint32_t k = 0; w && k < w->collider_count; k++)
            draw_collider(&p, w->colliders[k]);
        *count = p.count;
    }
    twill_leave_float_mode(mode);
    return status;
}
