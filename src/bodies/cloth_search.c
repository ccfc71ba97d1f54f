/* Finds where a cloth meets the bodies that are near it, and starts those rows and its pins. */
#include "bake/rope.h"
#include "bodies/hosts.h"
#include "bodies/state.h"
#include "collide/convex/touch.h"
#include "collide/tree.h"

typedef struct cloth_search {
    const island *isle;
    const coupling_tuning *table;
    twill_cloth *cloth;
    cloth_coupling *c;
    const uint32_t *faces; /* three particles for each triangle or segment */
    uint32_t face_count;
    uint32_t stamp, room;
    bool starved;

    /* The body in hand. */
    twill_body *body;
    uint32_t part;
    vec3 centre, shift, turn; /* in the cloth's space, and its coasting move */
    real swing;               /* m by which that turn can close a gap */
} cloth_search;

static vec3 start_of(const twill_cloth *cloth, uint32_t p) {
    return record_xyz(cloth->particles.start[p]);
}

static vec3 coast_of(const twill_cloth *cloth, uint32_t p) {
    return block_get(&cloth->particles.aims[p / BLOCK].coast, p % BLOCK);
}

static real skin_at(const twill_cloth *cloth, uint32_t p) {
    return real_max(particle_fabric(cloth->pattern, p)->thickness,
                    TUNED(least_thickness) * cloth->pattern->edge) /
           2;
}

static void take_body(cloth_search *s, twill_body *body) {
    const real *coast = twill_batch_coast(guests_of(s->isle)->batch, body);
    s->body = body;
    s->centre = place_sub(centre_of_body(body), s->cloth->origin);
    s->shift = vector_at(coast);
    s->turn = axial_of(coast + 3);
    s->swing = real_min(vec3_length(s->turn), 1) * turning_reach(body);
}

/* It takes over the force of the old row of its feature that lay nearest. */
static void recall(const cloth_search *s, body_row *row) {
    body_row *best = NULL;
    real nearest = 2;
    for (uint32_t at = s->c->first[row->feature]; at != NONE; at = s->c->old[at].next) {
        body_row *old = &s->c->old[at];
        const real apart = vec3_length(vec3_sub(vector_at(old->weights), vector_at(row->weights)));
        if (old->body == row->body && old->part == row->part && apart < nearest) {
            best = old;
            nearest = apart;
        }
    }
    if (!best)
        return;
    if (vec3_dot(best->force, row->normal) > 0) {
        row->force = vec3_scale(s->table->retention, best->force);
        row->held = vec3_step(best->held, -vec3_dot(best->held, row->normal), row->normal);
    }
    best->body = NULL;
}

static void add_row(cloth_search *s, uint32_t feature, const uint32_t *corners, uint32_t ends,
                    real skin, const cloth_touch *touch) {
    cloth_coupling *c = s->c;
    if (c->row_count >= s->room) {
        s->starved |= !RESERVE(&s->cloth->heap, c->rows, 2 * (size_t)c->row_count + BLOCK);
        if (s->starved)
            return;
        s->room = 2 * c->row_count + BLOCK;
    }
    body_row *row = &c->rows[c->row_count++];
    *row = (body_row){.body = s->body,
                      .feature = feature,
                      .part = s->part,
                      .ends = ends,
                      .normal = touch->normal,
                      .arm = touch->arm};
    memcpy(row->particles, corners, ends * sizeof *corners);
    memcpy(row->weights, touch->weights, sizeof row->weights);
    row->friction = real_sqrt(s->body->settings.friction *
                              particle_fabric(s->cloth->pattern, corners[0])->friction);
    recall(s, row);
    /* A row that starts inside its gap is eased out. */
    const real gap = touch->gap - skin;
    const real kept =
        real_max(gap, real_max(s->table->recovery * gap, -TUNED(ease_speed) * s->isle->dt));
    row->depth = kept - gap;
    row->offset = vec3_step(vec3_scale(kept, row->normal), TUNED(rows).recall, row->held);
    const real deepest =
        s->table->deepest * real_min(s->body->shape->thickness, s->cloth->pattern->edge);
    row->leeway = real_max(skin + deepest + real_min(gap, 0), 0) - real_min(kept, 0);
}

/* Whether the cloth climbs steeply toward the body from a vertex. */
static bool fan_rises(const cloth_search *s, uint32_t p, vec3 normal) {
    const twill_pattern *pattern = s->cloth->pattern;
    const span slots = pattern->layout.fans.spans[p / BLOCK];
    const real steepest = s->table->steepest;
    for (uint32_t slot = slots.first; slot < slots.first + slots.count; slot++) {
        const uint32_t t = index_of(pattern->layout.fans.refs[slot].of[p % BLOCK]);
        for (uint32_t k = 0; t < pattern->triangle_count && k < 3; k++) {
            const vec3 spoke =
                vec3_sub(start_of(s->cloth, p), start_of(s->cloth, pattern->triangles[t][k]));
            const real rise = vec3_dot(spoke, normal);
            if (rise > 0 && rise * rise > steepest * steepest * vec3_dot(spoke, spoke))
                return true;
        }
    }
    return false;
}

/* Whether other rows stand for it. One that met the cloth edge on would trip a body that slides. */
static bool is_hidden(const cloth_search *s, const uint32_t *corners, uint32_t ends,
                      const cloth_touch *t) {
    if (ends == 1)
        return !s->cloth->pattern->rope && fan_rises(s, corners[0], t->normal);
    if (real_max(real_max(t->weights[0], t->weights[1]), t->weights[2]) >= s->table->own_share)
        return true;
    if (ends == 2)
        return false;
    const vec3 first = start_of(s->cloth, corners[0]);
    const vec3 face = vec3_unit(vec3_cross(vec3_sub(start_of(s->cloth, corners[1]), first),
                                           vec3_sub(start_of(s->cloth, corners[2]), first)));
    return vec3_length(vec3_cross(face, t->normal)) > s->table->steepest;
}

static void meet_feature(cloth_search *s, uint32_t feature, const uint32_t *corners,
                         uint32_t ends) {
    const twill_cloth *cloth = s->cloth;
    cloth_query query = {.count = ends, .travel = s->shift};
    for (uint32_t e = 0; e < ends; e++) {
        const vec3 start = start_of(cloth, corners[e]);
        query.corners[e] = vec3_sub(start, s->centre);
        query.travel =
            vec3_step(query.travel, -1 / (real)ends, vec3_sub(coast_of(cloth, corners[e]), start));
    }
    const real skin = skin_at(cloth, corners[0]) * (ends == 3 ? TUNED(edge_gap) : 1);
    const real edge = cloth->pattern->edge;
    query.margin = skin + s->swing + (ends == 1 ? s->table->margin : s->table->face_margin) * edge +
                   real_min(s->table->speed_margin * vec3_length(query.travel), edge);
    query.grain = real_min(s->table->grain * skin, s->body->shape->thickness);
    cloth_touch found[MOST_CLOTH_TOUCHES];
    const uint32_t count =
        twill_part_meets_cloth(&s->body->shape->parts[s->part], s->body->frame, &query, found);
    for (const cloth_touch *t = found; t < found + count; t++)
        if (!is_hidden(s, corners, ends, t))
            add_row(s, feature, corners, ends, skin, t);
}

/* What is pinned to a body, and the faces that it is in, do not touch that body. */
static void meet_part(cloth_search *s) {
    const shape_part *own = &s->body->shape->parts[s->part];
    body_shape alone = *s->body->shape;
    alone.parts += s->part;
    alone.part_count = 1;
    real low[3];
    real high[3];
    twill_shape_bounds(&alone, s->body->frame, low, high);
    const real margin = s->swing + s->table->margin * s->cloth->pattern->edge +
                        real_min(s->table->speed_margin * vec3_length(s->shift), own->reach);
    const box start =
        box_grow(box_shift((box){vector_at(low), vector_at(high)}, s->centre), margin);
    const box path = box_union(start, box_shift(start, s->shift));
    const box sweep[2] = {path, path};
    tree_walk walk;
    twill_tree_walk(&walk, &s->isle->world->kernels.contact,
                    (moving_tree){s->c->tree, s->c->tree, NULL}, sweep, 0);
    s->stamp++;
    for (uint32_t face = 0; twill_tree_next(&walk, &face);) {
        const uint32_t *corners = s->faces + 3 * (size_t)face;
        const uint32_t ends = s->cloth->pattern->rope ? 2 : 3;
        bool pinned = false;
        for (uint32_t e = 0; e < ends; e++) {
            const uint32_t p = corners[e];
            pinned |= s->c->pinned_to[p] == s->body;
            if (s->c->seen[p] != s->stamp && s->c->pinned_to[p] != s->body)
                meet_feature(s, p, &corners[e], 1);
            s->c->seen[p] = s->stamp;
        }
        if (!pinned)
            meet_feature(s, padded_count(s->cloth->pattern) + face, corners, ends);
    }
}

static void fit_faces(const cloth_search *s) {
    for (uint32_t face = 0; face < s->face_count; face++) {
        const uint32_t *corners = s->faces + 3 * (size_t)face;
        box bounds = box_at(start_of(s->cloth, corners[0]));
        for (uint32_t e = 0; e < 3; e++)
            bounds = box_with(box_with(bounds, start_of(s->cloth, corners[e])),
                              coast_of(s->cloth, corners[e]));
        box_set(&s->c->tree->blocks[face / BLOCK], face % BLOCK,
                box_grow(bounds, skin_at(s->cloth, corners[0])));
    }
    twill_tree_fit(s->c->tree);
}

/* The arm is turned to second order, or a spinning body would fling its pins outward. */
static void start_pin(cloth_search *s, body_row *row) {
    take_body(s, row->body);
    const real *f = row->body->frame;
    row->arm = rows_times((vec3[3]){vector_at(f), vector_at(f + 3), vector_at(f + 6)}, row->held);
    row->particles[0] = row->feature;
    row->ends = 1;
    row->normal = (vec3){0, 0, 0};
    row->force = vec3_scale(s->table->retention, row->force);
    row->offset =
        vec3_step(vec3_sub(vec3_sub(start_of(s->cloth, row->feature), s->centre), row->arm),
                  REAL(-0.5), vec3_cross(s->turn, vec3_cross(s->turn, row->arm)));
}

static bool will_press(const cloth_search *s, const body_row *row) {
    if (row->part == NONE || vec3_dot(row->force, row->force) > 0)
        return true;
    vec3 error = vec3_sub(row->offset, vec3_add(s->shift, vec3_cross(s->turn, row->arm)));
    for (uint32_t e = 0; e < row->ends; e++)
        error = vec3_step(
            error, row->weights[e],
            vec3_sub(coast_of(s->cloth, row->particles[e]), start_of(s->cloth, row->particles[e])));
    return vec3_dot(error, row->normal) < skin_at(s->cloth, row->particles[0]);
}

/* Together, a body's rows are about as stiff as the lighter of it and what holds it is heavy. Much
 * stiffer, and neither side's visit could move the two as one. */
static void stiffen_rows(const cloth_search *s, uint32_t first, uint32_t end, real fewest) {
    const twill_cloth *cloth = s->cloth;
    const coupling_tuning *table = s->table;
    real pressing = 0;
    for (uint32_t r = first; r < end; r++)
        pressing += (real)(s->c->rows[r].body == s->body && will_press(s, &s->c->rows[r]));
    const real mass = s->body->mass;
    const real shared = table->body_penalty *
                        real_min(mass, cloth->pattern->info.mass + s->c->borne) /
                        real_max(pressing, fewest);
    for (uint32_t r = first; r < end; r++) {
        body_row *row = &s->c->rows[r];
        if (row->body != s->body)
            continue;
        real give = real_max(pressing, 1) / mass;
        for (uint32_t e = 0; e < row->ends; e++)
            give += row->weights[e] * row->weights[e] * cloth->particles.start[row->particles[e]].w;
        row->stiffness = (table->own_penalty * (real)s->isle->budget.iterations / give + shared +
                          table->load_penalty * vec3_length(row->force)) /
                         (s->isle->dt * s->isle->dt);
    }
}

/* Moves the rows that touched to `old`, and gives how many those are. */
static uint32_t keep_old(cloth_search *s) {
    cloth_coupling *c = s->c;
    uint32_t count = 0;
    s->starved |= !RESERVE(&s->cloth->heap, c->old, c->row_count - c->pin_count + 1);
    for (uint32_t r = c->pin_count; !s->starved && c->jumps == s->cloth->jumps && r < c->row_count;
         r++) {
        c->old[count] = c->rows[r];
        c->old[count].next = c->first[c->rows[r].feature];
        c->first[c->rows[r].feature] = count++;
    }
    for (uint32_t r = 0; c->jumps != s->cloth->jumps && r < c->pin_count; r++)
        c->rows[r].force = (vec3){0, 0, 0};
    c->jumps = s->cloth->jumps;
    c->row_count = c->pin_count;
    return count;
}

bool twill_find_body_rows(const island *first, twill_cloth *cloth) {
    const twill_pattern *pattern = cloth->pattern;
    cloth_coupling *c = cloth->coupling;
    cloth_search s = {
        .isle = first, .table = &first->world->tuning->coupling, .cloth = cloth, .c = c};
    s.faces = pattern->rope ? pattern->rope->segments : pattern->triangles[0];
    s.face_count = pattern->rope ? pattern->rope->segment_count : pattern->triangle_count;
    const uint32_t old_count = keep_old(&s);
    for (uint32_t r = 0; r < c->pin_count; r++)
        start_pin(&s, &c->rows[r]);
    s.starved |= !RESERVE(&cloth->heap, c->tree, 1) ||
                 !twill_tree_reserve(&cloth->heap, c->tree, s.face_count);
    if (!s.starved)
        fit_faces(&s);
    memset(c->seen, 0, padded_count(pattern) * sizeof *c->seen);
    for (uint32_t k = 0; k < c->near_count; k++) {
        const uint32_t before = c->row_count;
        take_body(&s, c->near[k]);
        for (s.part = 0; !s.starved && s.part < s.body->shape->part_count &&
                         s.body->settings.layers & cloth->settings.layers;
             s.part++)
            meet_part(&s);
        stiffen_rows(&s, 0, c->pin_count, 1);
        stiffen_rows(&s, before, c->row_count, s.table->fewest_sharing);
    }
    for (uint32_t k = 0; k < old_count; k++)
        c->first[c->old[k].feature] = NONE;
    return !s.starved;
}
