/* The broad phase: from bodies down to pairs of patches. */
#include "constraints/contact/search.h"

#include <string.h>

enum {
    BOUND_GRAIN = 8 /* chunks */
};

/* A patch's box in the space of a body pair. */
static box box_in_pair_space(const body_pair *m, uint32_t t, box b) {
    if (m->turned) {
        const vec3 *rows = m->turns[t];
        const vec3 sizes[3] = {vec3_abs(rows[0]), vec3_abs(rows[1]), vec3_abs(rows[2])};
        vec3 center = rows_times(rows, box_center(b));
        vec3 half = rows_times(sizes, vec3_sub(b.high, box_center(b)));
        b = (box){vec3_sub(center, half), vec3_add(center, half)};
    }
    return t ? box_shift(b, m->drift) : b;
}

/* Whether one face of a solid keeps a box out of reach. Only the first few are worth trying. */
static bool beyond_a_face(const body_pair *m, const box sweep[2]) {
    real reach = real_max(m->solid_rule.reach, m->solid_rule.stop);
    for (uint32_t f = 0; f < m->solid.face_count && f < 6; f++) {
        vec3 normal = record_xyz(m->solid.faces[f]);
        real limit = reach + (m->solid.faces[f].w - vec3_dot(normal, m->base));
        bool beyond = true;
        for (uint32_t t = 0; t < 2; t++) {
            vec3 center = box_center(sweep[t]);
            real depth = vec3_dot(vec3_abs(normal), vec3_sub(sweep[t].high, center));
            beyond = beyond && vec3_dot(normal, center) - depth > limit;
        }
        if (beyond)
            return true;
    }
    return false;
}

static point_source cloth_source(const search *s, const twill_cloth *cloth, uint32_t t,
                                 vec3 shift) {
    bool moved = t && s->goal != FIND_CROSSINGS;
    return (point_source){.from = moved ? cloth->particles.points : cloth->particles.start,
                          .shift = shift};
}

void twill_pose_own_patch(narrow_phase *e) {
    if (e->posed)
        return;
    e->kernels->pose_patch(e->own_sources, e->patch->vertices, &e->poses[0]);
    e->posed = true;
}

static moving_tree tree_of(const body_pair *m) {
    const twill_collider *c = m->collider;
    if (!c)
        return (moving_tree){&m->other->contact->trees[0], &m->other->contact->trees[1], NULL};
    bool part = c->deforming && (m->times[0] > 0 || m->times[1] < 1);
    return (moving_tree){&c->trees[0], &c->trees[c->deforming], part ? m->times : NULL};
}

/* Two patches of cloth are met from the earlier one, unless only the later is dirty. */
static bool met_elsewhere(const narrow_phase *e, uint32_t other) {
    const twill_cloth *cloth = e->chunk->cloth;
    const twill_cloth *theirs = e->body_pair->other;
    if (!theirs || !e->search->only_dirty)
        return false;
    if (e->search->goal == FIND_CROSSINGS)
        return !theirs->contact->dirty[other];
    bool earlier = theirs == cloth ? other < e->index : theirs->index < cloth->index;
    return earlier && theirs->contact->dirty[other];
}

static bool is_smooth(const cloth_contact *c, uint32_t index, const exclusion *x) {
    const box all = box_union(box_get(&c->normals[index / BLOCK], index % BLOCK),
                              box_get(&c->normals[x->patch / BLOCK], x->patch % BLOCK));
    const vec3 spread = vec3_sub(all.high, all.low);
    return vec3_dot(spread, spread) < x->smooth;
}

static void meet_features(narrow_phase *e, const box own[2]) {
    const body_pair *m = e->body_pair;
    const search *s = e->search;
    const box sweep[2] = {box_grow(box_shift(own[0], m->base), m->reaches[FACE]),
                          box_grow(box_shift(own[1], m->base), m->reaches[FACE])};
    bool later_only = m->other == e->chunk->cloth && !s->only_dirty && s->goal != FIND_CROSSINGS;
    uint32_t first = e->chunk->pairs.count;
    moving_tree tree = tree_of(m);
    const cloth_contact *c = e->chunk->cloth->contact;
    const bool itself = m->other == e->chunk->cloth;
    uint32_t next = itself ? c->shared->exclusion_starts[e->index] : 0;
    const uint32_t end = itself ? c->shared->exclusion_starts[e->index + 1] : 0;
    const exclusion *exclusions = c->shared->exclusions;
    const uint32_t finer = e->other_patchwork->patch_count / c->shared->patchwork.patch_count;
    uint64_t allowed = (uint64_t)TUNED(most_met) * (1 + finer);
    tree_walk walk;
    twill_tree_walk(&walk, e->kernels, tree, sweep, later_only ? e->index : 0);
    for (uint32_t other = 0; twill_tree_next(&walk, &other);) {
        if (allowed-- == 0) {
            e->chunk->capped = true;
            break;
        }
        while (next < end && exclusions[next].patch < other)
            next++;
        const exclusion *x =
            next < end && exclusions[next].patch == other ? exclusions + next : NULL;
        if (met_elsewhere(e, other) || (x && is_smooth(c, e->index, x)))
            continue;
        box theirs[2];
        moving_leaf(tree, other, theirs);
        for (uint32_t t = 0; t < 2; t++)
            theirs[t] = box_shift(theirs[t], vec3_scale(-1, m->base));
        twill_meet_patch(e, other, theirs, x);
    }
    twill_flush_pairs(e);
    if (e->chunk->pairs.count > first && s->goal != FIND_CROSSINGS)
        twill_complete_pairs(e, first);
    twill_add_piercings(e);
}

/* Leaves only the triangles at the dirty slots, and fits the box to them. */
static void narrow_to_dirty(narrow_phase *e, uint32_t slots, box own[2]) {
    twill_pose_own_patch(e);
    uint64_t triangles = features_at(e->patch, slots) & TRIANGLE_FEATURES;
    e->triangles = (uint32_t)(triangles >> FIRST_TRIANGLE);
    uint64_t used = 0;
    while (triangles) {
        const uint8_t *corners = e->patch->corners[take_bit(&triangles)];
        used |= bit(corners[0]) | bit(corners[1]) | bit(corners[2]);
    }
    for (uint32_t t = 0; t < 2; t++) {
        own[t] = (box){own[t].high, own[t].low};
        for (uint64_t left = used; left;)
            own[t] = box_with(own[t], record_xyz(e->poses[0].points[t][take_bit(&left)]));
    }
}

static void meet_body(narrow_phase *e, uint32_t index) {
    const body_pair *m = e->body_pair;
    const twill_collider *collider = m->collider;
    const cloth_contact *c = e->chunk->cloth->contact;
    const patch *met = &c->shared->patchwork.patches[index];
    const bool by_features =
        !collider || (collider->patchwork.patch_count && collider->least_radius < met->longest);
    box own[2] = {0};
    for (uint32_t t = 0; t < 2 && (by_features || m->solid.face_count > 0); t++)
        own[t] = box_in_pair_space(m, t, tree_leaf(&c->trees[t], index));
    if (collider && beyond_a_face(m, own))
        return;
    e->index = index;
    e->patch = met;
    e->posed = e->prisms_made = false;
    e->inside = 0;
    e->passing = collider ? passing_lanes(e->chunk->cloth, e->patch->vertices,
                                          e->patch->vertex_count, collider->layers)
                          : 0;
    if (collider && collider->shape != TWILL_SHAPE_MESH)
        twill_queue_vertices(e);
    else if (collider && collider->closed)
        twill_add_inside_pairs(e);
    if (!by_features)
        return;
    twill_flush_vertices(e);
    e->triangles = first_bits(e->patch->triangle_count);
    if (e->search->goal == FIND_HITS && has_inside(collider))
        narrow_to_dirty(e, c->dirty[index], own);
    meet_features(e, own);
}

static void search_chunk(narrow_phase *e, chunk *part) {
    const search *s = e->search;
    const cloth_contact *c = part->cloth->contact;
    e->chunk = part;
    part->entered = false;
    part->pairs.count = part->vertex_pairs.count = 0;
    uint32_t used = tree_lanes(&c->trees[0], 0, part->block);
    uint32_t dirty[2] = {0, 0}; /* for bodies without an inside, and with one */
    for (uint64_t left = used; left;) {
        uint32_t lane = take_bit(&left);
        uint32_t how = c->dirty[part->block * BLOCK + lane];
        dirty[0] |= (uint32_t)(how != 0) << lane;
        dirty[1] |= (uint32_t)((how & ALL_LANES) != 0) << lane;
    }
    for (uint32_t i = 0; i < c->body_pair_count; i++) {
        const body_pair *m = &c->body_pairs[i];
        bool all =
            (s->goal == FIND_CROSSINGS && !s->only_dirty) || (s->goal == FIND_ROWS && m->collider);
        uint64_t lanes = all ? used : dirty[has_inside(m->collider)];
        if (lanes)
            lanes &= e->kernels->overlap(&c->trees[0].blocks[part->block],
                                         &c->trees[1].blocks[part->block], NULL, m->bounds);
        if (!lanes)
            continue;
        vec3 back = vec3_scale(-1, m->base);
        e->body_pair = m;
        e->other_patchwork = m->collider ? &m->collider->patchwork : patchwork_of(m->other);
        for (uint32_t t = 0; t < 2; t++) {
            e->own_sources[t] = cloth_source(s, part->cloth, t, t ? m->drift : (vec3){0, 0, 0});
            e->own_sources[t].turn = m->turned ? m->turns[t] : NULL;
            e->other_sources[t] = m->collider ? collider_source(m->collider, m->times[t], back)
                                              : cloth_source(s, m->other, t, back);
        }
        while (lanes)
            meet_body(e, part->block * BLOCK + take_bit(&lanes));
        twill_flush_vertices(e);
    }
}

static void search_chunks(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    narrow_phase e;
    e.search = context;
    e.kernels = &e.search->isle->world->kernels.contact;
    e.held_count = 1;
    e.pierced = e.vertices.count = 0;
    for (uint32_t kind = 0; kind < 3; kind++)
        e.waiting[kind].count = 0;
    for (uint32_t i = begin; i < end; i++)
        search_chunk(&e, &contact_of(e.search->isle)->chunks[i]);
}

bool twill_mark_moved_dirty(const twill_cloth *cloth) {
    const cloth_contact *c = cloth->contact;
    const patchwork *s = patchwork_of(cloth);
    uint32_t all = 0;
    for (uint32_t b = 0; b < cloth->pattern->block_count; b++)
        all |= c->moved[b];
    for (uint32_t i = 0; all && i < s->patch_count; i++) {
        uint32_t slots = 0;
        for (uint32_t slot = 0; slot < BLOCK; slot++) {
            uint32_t particle = index_of(s->refs[i / BLOCK].slots[slot][i % BLOCK]);
            slots |= ((uint32_t)c->moved[particle / BLOCK] >> particle % BLOCK & 1) << slot;
        }
        c->dirty[i] |= slots;
    }
    memset(c->moved, 0, cloth->pattern->block_count * sizeof *c->moved);
    return all != 0;
}

/* Bounds each chunk's patches at the end of their paths. */
static void bound_chunks(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const search *s = context;
    const contact_kernels *kernels = &s->isle->world->kernels.contact;
    for (uint32_t i = begin; i < end; i++) {
        const chunk *part = &contact_of(s->isle)->chunks[i];
        const cloth_contact *c = part->cloth->contact;
        const record *points = cloth_source(s, part->cloth, 1, (vec3){0, 0, 0}).from;
        kernels->bound_patches(points, &c->shared->patchwork.refs[part->block],
                               &c->trees[1].blocks[part->block]);
        if (!s->cloths)
            continue;
        box_block *normals = &c->normals[part->block];
        kernels->bound_normals(part->cloth->particles.start, points,
                               &c->shared->corners[part->block], normals);
        for (uint32_t lane = 0; lane < BLOCK; lane++) {
            box b = box_get(normals, lane);
            c->turns[part->block * BLOCK + lane] =
                real_min(vec3_length(vec3_sub(b.high, b.low)), 1);
        }
    }
}

void twill_search(const search *s) {
    const island *isle = s->isle;
    island_contact *rows = contact_of(isle);
    search copy = *s;
    twill_team_for(isle->crew, isle->worker, rows->chunk_count, BOUND_GRAIN, bound_chunks, &copy);
    for (uint32_t i = 0; i < isle->cloth_count; i++)
        twill_tree_fit(&isle->cloths[i]->contact->trees[1]);
    bool any = twill_list_body_pairs(s);
    twill_team_for(any ? isle->crew : NULL, isle->worker, rows->chunk_count, 1, search_chunks,
                   &copy);
    for (uint32_t i = 0; i < rows->chunk_count; i++) {
        if (rows->chunks[i].trouble != TWILL_OK)
            rows->trouble = rows->chunks[i].trouble;
        rows->chunks[i].trouble = TWILL_OK;
        for (uint32_t k = 0; rows->chunks[i].capped && k < isle->cloth_count; k++)
            isle->cloths[k]->contact->capped = true;
        rows->chunks[i].capped = false;
    }
}
