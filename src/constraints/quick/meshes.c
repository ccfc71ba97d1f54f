/* A cluster against a mesh. Each particle tries only the few patches whose boxes are nearest. */
#include "constraints/quick/encounter.h"

typedef struct mesh_search {
    box sweep[2]; /* around all that the probe reaches */
    uint32_t nodes_left;
    bool ranked; /* whether any patch is */
    patch_ranks ranks;
} mesh_search;

static void rank_patches(const encounter *e, mesh_search *s, uint32_t level, uint32_t block) {
    const twill_collider *c = e->near->collider;
    const uint32_t at = c->trees[0].firsts[level] + block;
    const box_view view = {{&c->trees[0].blocks[at], &c->trees[c->deforming].blocks[at]},
                           {e->near->times[0], e->near->times[1]},
                           block * BLOCK};
    s->nodes_left--;
    uint64_t boxes = tree_lanes(&c->trees[0], level, block) &
                     e->kernels->contact.overlap(view.ends[0], view.ends[1],
                                                 c->deforming ? view.times : NULL, s->sweep);
    if (boxes)
        boxes =
            e->kernels->quick.rank_boxes(&e->from, &view, (uint32_t)boxes, level == 0, &s->ranks);
    s->ranked |= level == 0 && boxes;
    while (level > 0 && boxes && s->nodes_left > 0)
        rank_patches(e, s, level - 1, block * BLOCK + take_bit(&boxes));
}

/* What one particle found in the patches that are nearest to it. */
typedef struct feet_found {
    patch_foot feet[NEAR_PATCHES];
    const patch *patches[NEAR_PATCHES];
    uint32_t count, best;
} feet_found;

/* Another patch is worth trying if it could be much nearer. Close to the mesh, a foot on a
 * triangle's side may be a false bump, so then any nearer will do. */
static real limit_after(const patch_foot *best, real reach) {
    const bool sure = 2 * best->score > reach || (best->v * best->w > 0 && best->v + best->w < 1);
    return best->score / (sure ? QUICK(margin) : 1) + 2 * QUICK(tie_break) * reach;
}

/* A patch is tried for all the lanes that rank it, unless they have found a nearer foot. */
static void try_patch(const encounter *e, mesh_search *s, real number, feet_found found[BLOCK]) {
    const twill_collider *c = e->near->collider;
    const patch *p = &c->patchwork.patches[(uint32_t)number];
    const uint32_t lanes = e->kernels->quick.take_patch(&s->ranks, number);
    const patch_view view = {{c->points[0], c->points[c->deforming]},
                             c->deforming ? e->near->times[0] : 0,
                             p->vertices,
                             p->corners + FIRST_TRIANGLE,
                             p->triangle_count};
    patch_foot feet[BLOCK];
    e->kernels->quick.find_feet(&e->from, &view, lanes, QUICK(tie_break), feet);
    for (uint64_t left = lanes; left;) {
        const uint32_t l = take_bit(&left);
        feet_found *f = &found[l];
        f->feet[f->count] = feet[l];
        f->patches[f->count] = p;
        f->best = feet[l].score < f->feet[f->best].score ? f->count : f->best;
        f->count++;
        s->ranks.limits[l] = limit_after(&f->feet[f->best], e->from.reach[l]);
    }
}

static vec3 deforming_move(const nearby *near, const uint32_t vertices[3], const real weights[3]) {
    const twill_collider *c = near->collider;
    vec3 move = {0, 0, 0};
    for (uint32_t k = 0; c->deforming && k < 3; k++) {
        const uint32_t vertex = vertices[k];
        move =
            vec3_step(move, weights[k],
                      vec3_sub(record_xyz(c->points[1][vertex]), record_xyz(c->points[0][vertex])));
    }
    return vec3_scale(near->times[1] - near->times[0], move);
}

/* A mesh with no inside has only the last substep to say that a particle has been pushed through.
 */
static bool was_pushed_through(const encounter *e, uint32_t lane, vec3 away) {
    const cluster *own = e->own;
    away = e->near->turned ? columns_times(e->near->turns[0], away) : away;
    for (uint32_t n = 0; n < own->contact_count; n++) {
        const quick_contact *c = &own->contacts[n];
        if (c->lane == lane && c->body == e->near->collider->index && c->lack >= c->gap &&
            vec3_dot(c->normal, away) < -QUICK(same_side))
            return true;
    }
    return false;
}

/* The nearest foot says which side the particle is on. Another counts if it faces the particle from
 * some other way, as the wall of a corner does. */
static void offer_feet(const encounter *e, uint32_t lane, const feet_found *found) {
    const bool closed = has_inside(e->near->collider);
    vec3 nearest = {0, 0, 0};
    for (uint32_t n = 0; n < found->count; n++) {
        const uint32_t k = n == 0 ? found->best : n == found->best ? 0 : n;
        const patch_foot *foot = &found->feet[k];
        const real distance = vec3_length(foot->apart);
        const vec3 away = distance > 0 ? vec3_scale(1 / distance, foot->apart) : foot->facing;
        const real facing = vec3_dot(away, foot->facing);
        real side = 1;
        if (n == 0) {
            side = (closed ? facing < QUICK(same_side) - 1 : was_pushed_through(e, lane, away)) ? -1
                                                                                                : 1;
            nearest = vec3_scale(side, away);
        } else if (!((closed ? facing : real_abs(facing)) > 1 - QUICK(tie_break) &&
                     vec3_dot(away, nearest) < QUICK(same_side))) {
            continue;
        }
        uint32_t vertices[3] = {0, 0, 0};
        for (uint32_t i = 0; e->near->collider->deforming && i < 3; i++)
            vertices[i] = feature_vertex(found->patches[k], FIRST_TRIANGLE + foot->triangle, i);
        const real weights[3] = {1 - foot->v - foot->w, foot->v, foot->w};
        twill_offer_touch(e, lane, vec3_scale(side, away), side * distance,
                          deforming_move(e->near, vertices, weights));
    }
}

void twill_touch_mesh(const encounter *e) {
    mesh_search search;
    mesh_search *s = &search;
    real reach = 0;
    for (uint32_t l = 0; l < BLOCK; l++) {
        reach = real_max(e->from.reach[l], reach);
        s->ranks.limits[l] = UNLIMITED;
        for (uint32_t r = 0; r < NEAR_PATCHES; r++) {
            s->ranks.scores[r][l] = UNLIMITED;
            s->ranks.patches[r][l] = -1;
        }
    }
    for (uint32_t end = 0; end < 2; end++)
        s->sweep[end] = box_grow(e->sweep[end], real_sqrt(reach));
    s->ranks.tie_break = QUICK(tie_break);
    s->nodes_left = MOST_NODES;
    s->ranked = false;
    rank_patches(e, s, e->near->collider->trees[0].level_count - 1, 0);
    e->own->capped |= s->nodes_left == 0;
    if (!s->ranked)
        return;

    feet_found found[BLOCK];
    for (uint32_t l = 0; l < BLOCK; l++)
        found[l].count = found[l].best = 0;
    for (uint32_t r = 0; r < NEAR_PATCHES; r++)
        for (uint32_t l = 0; l < BLOCK; l++)
            if (s->ranks.patches[r][l] >= 0 && s->ranks.scores[r][l] < s->ranks.limits[l])
                try_patch(e, s, s->ranks.patches[r][l], found);
    for (uint32_t l = 0; l < BLOCK; l++)
        offer_feet(e, l, &found[l]);
}

/* One particle is asked in turn. When it is inside, so may be the rest of its cluster. */
void twill_audit_mesh(encounter *e, uint64_t turn) {
    cluster *own = e->own;
    for (uint32_t n = 0; n < BLOCK && own->audits_left > 0; n++) {
        const uint32_t l = (uint32_t)((turn / MOST_AUDITS + n) % BLOCK);
        const bool due = own->doubted >> l & 1 || (n == 0 && turn % MOST_AUDITS == 0);
        if (!due || e->from.reach[l] < 0)
            continue;
        way_out out;
        own->audits_left--;
        own->asked |= 1U << l;
        if (!twill_collider_holds(e->near->collider, e->near->times[0],
                                  block_get(&e->from.at[0], l), &out))
            continue;
        own->touch_counts[l] = 0;
        twill_offer_touch(e, l, out.normal, -out.depth,
                          deforming_move(e->near, out.vertices, out.weights));
        own->held |= 1U << l;
        e->from.reach[l] = -1;
    }
}
