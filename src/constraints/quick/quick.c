/* Quick contact's part in a step. */
#include "base/error.h"
#include "constraints/contact/contact.h"
#include "constraints/quick/rows.h"
#include "constraints/rows.h"

#include <float.h>

enum {
    CLUSTER_GRAIN = 8
};

typedef struct cluster_call {
    const island *isle;
    twill_cloth *cloth;
    cluster_work *work;
} cluster_call;

static void call_for_clusters(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const cluster_call *call = context;
    (void)worker;
    for (uint32_t i = begin; i < end; i++)
        call->work(call->isle, call->cloth, i);
}

void twill_each_cluster(const island *isle, twill_cloth *cloth, cluster_work *work) {
    cluster_call call = {isle, cloth, work};
    twill_team_for(isle->crew, isle->worker, cloth->quick->shared->count, CLUSTER_GRAIN,
                   call_for_clusters, &call);
}

static void on_cloths(const island *isle, cloth_work *work) {
    for (uint32_t k = 0; k < isle->cloth_count; k++)
        if (takes_part(isle->cloths[k]))
            work(isle, isle->cloths[k]);
}

static void on_clusters(const island *isle, cluster_work *work) {
    for (uint32_t k = 0; k < isle->cloth_count; k++)
        if (takes_part(isle->cloths[k]))
            twill_each_cluster(isle, isle->cloths[k], work);
}

static bool can_touch(const twill_cloth *cloth) {
    const world_contact *w = cloth->world->contact;
    return cloth->settings.self_contact || (w && w->layers & cloth->settings.layers);
}

/* An island's quick cloths come last. */
static bool has_rows(const island *isle) {
    const twill_cloth *last = isle->cloths[isle->cloth_count - 1];
    return is_quick(last) && takes_part(last);
}

static void fit_tree(const twill_cloth *cloth, const record *points, box_tree *tree) {
    const clustering *shared = cloth->quick->shared;
    for (uint32_t b = 0; b < blocks_for(shared->count); b++)
        cloth->world->kernels.contact.bound_patches(points, &shared->refs[b], &tree->blocks[b]);
    twill_tree_fit(tree);
}

static bool is_disturbed(twill_cloth *cloth) {
    cloth_quick *q = cloth->quick;
    for (uint32_t i = 0; i < q->reaction_count; i++) {
        const twill_collider *support = cloth->world->contact->colliders[q->reactions[i].collider];
        if (support->fresh || !same_pose(&support->poses[0], &support->poses[1]))
            return true;
    }
    if (!q->bounded)
        fit_tree(cloth, cloth->particles.start, &q->trees[0]);
    q->bounded = true;
    return twill_change_is_near(
        cloth, box_grow(box_shift(q->trees[0].bounds, place_sub(cloth->origin, (place){0, 0, 0})),
                        q->shared->reach));
}

void twill_quick_begin_step(twill_world *world) {
    for (uint32_t k = 0; k < world->cloth_count; k++) {
        twill_cloth *cloth = world->cloths[k];
        if (is_quick(cloth))
            (void)twill_quick_state(cloth); /* a restore may have made it quick */
        cloth_quick *q = cloth->quick;
        if (!q)
            continue;
        q->active = false;
        if (!can_touch(cloth) && q->reaction_count > 0)
            twill_cloth_wake(cloth);
        if (q->jumps != cloth->jumps || !can_touch(cloth))
            twill_quick_start_afresh(cloth);
        if (cloth->asleep && is_quick(cloth) && world->contact && world->contact->collider_count &&
            is_disturbed(cloth))
            twill_cloth_wake(cloth);
    }
}

budget twill_quick_budget(const island *isle, const twill_cloth *cloth, budget own) {
    if (!can_touch(cloth))
        return own;
    const quick_budget *table = &QUICK(budgets)[cloth->settings.quality];
    const real rate = cloth->pattern->stitch_count > 0 ? table->sewn_rate
                      : isle->self_contact             ? table->cloth_rate
                                                       : table->collider_rate;
    const uint32_t substeps = whole_count(rate * isle->step_dt, TWILL_MAX_SUBSTEPS);
    own.substeps = own.substeps > substeps ? own.substeps : substeps;
    own.iterations = own.iterations > table->fewest ? own.iterations : table->fewest;
    if (!cloth->levels.mesh && own.iterations > table->most)
        own.iterations = table->most;
    return own;
}

bool twill_quick_meets_colliders(const twill_cloth *cloth) {
    const cloth_quick *q = cloth->quick;
    for (uint32_t i = 0; q && q->active && i < q->shared->count; i++)
        if (q->clusters[i].touching)
            return true;
    return false;
}

/* Exact cloths take part where they share an island with a quick one. */
static void open_island(const island *isle) {
    const twill_cloth *last = isle->cloths[isle->cloth_count - 1];
    for (uint32_t k = 0; k < isle->cloth_count; k++) {
        twill_cloth *cloth = isle->cloths[k];
        if (!is_quick(last) || !can_touch(last)) {
            twill_quick_start_afresh(cloth);
        } else if (twill_quick_state(cloth)) {
            cloth_quick *q = cloth->quick;
            q->active = true;
            q->bounded = q->marked = false;
            q->jumps = cloth->jumps;
            q->reaction_count = q->figures.crossings = q->figures.capped = 0;
        } else {
            isle->memory->starved = true;
        }
    }
}

static void pose_cluster(const island *isle, twill_cloth *cloth, uint32_t index) {
    cluster *own = &cloth->quick->clusters[index];
    isle->world->kernels.quick.pose_cluster(&cloth->quick->shared->layouts[index],
                                            cloth->particles.start, cloth->particles.points,
                                            &own->pose);
    if (isle->substep == 0) {
        own->held = own->asked = 0;
        own->audits_left = MOST_AUDITS;
    }
    own->row_count = own->inside = 0;
    own->depth = 0;
    own->capped = false;
    own->starved = false;
    own->widest = 0;
    for (uint32_t l = 0; l < BLOCK; l++)
        own->widest = real_max(own->pose.widest[l], own->widest);
}

static void search_colliders(const island *isle, twill_cloth *cloth) {
    cloth_quick *q = cloth->quick;
    twill_each_cluster(isle, cloth, pose_cluster);
    q->figures.rows = q->figures.pierced = q->figures.pressed = 0;
    q->figures.penetration = q->widest = 0;
    q->update_due = false;
    for (uint32_t i = 0; i < q->shared->count; i++)
        q->widest = real_max(q->clusters[i].widest, q->widest);
    fit_tree(cloth, cloth->particles.start, &q->trees[0]);
    fit_tree(cloth, cloth->particles.points, &q->trees[1]);
    twill_pass_on_ways(isle, cloth);

    /* Many substeps share their searches. */
    const uint32_t substeps = isle->budget.substeps;
    const real rate = QUICK(budgets)[cloth->settings.quality].search_rate;
    const uint32_t searches = whole_count(rate * isle->step_dt, substeps);
    const uint32_t stride = substeps < 2 * searches ? 1 : (substeps + searches - 1) / searches;
    q->searching = isle->substep % stride == 0;
    if (q->searching) {
        q->stride = stride < substeps - isle->substep ? stride : substeps - isle->substep;
        twill_list_colliders(isle, cloth);
    }
    if (q->collider_count == 0)
        return;
    twill_each_cluster(isle, cloth, twill_touch_colliders);
    twill_each_cluster(isle, cloth, twill_add_collider_rows);
    if (isle->self_contact)
        fit_tree(cloth, cloth->particles.points, &q->trees[1]);
}

/* Calm means that in the whole step it would move by less than the margin of its gaps. */
static void note_calm(const island *isle, twill_cloth *cloth, uint32_t index) {
    cluster *own = &cloth->quick->clusters[index];
    const real *plump = cloth->quick->shared->layouts[index].plump;
    const real share = (QUICK(margin) - 1) / (real)isle->budget.substeps;
    uint32_t fast = 0;
    for (uint32_t l = 0; l < BLOCK; l++) {
        const vec3 move = vec3_sub(block_get(&own->pose.at[1], l), block_get(&own->pose.at[0], l));
        fast += vec3_dot(move, move) > 2 * share * share * plump[l];
    }
    own->calm = fast == 0 && !own->suspect && (isle->substep == 0 || own->calm);
}

static void search_plies(const island *isle) {
    for (uint32_t k = 0; k < isle->cloth_count; k++)
        if (takes_part(isle->cloths[k]))
            twill_list_partners(isle, k);
    on_clusters(isle, note_calm);
    on_clusters(isle, twill_add_ply_rows);
    if (isle->substep == 0) {
        on_clusters(isle, twill_find_quick_crossings);
        twill_choose_sides(isle);
    }
    twill_add_untangling_rows(isle);
}

static void begin(const island *isle) {
    if (isle->substep == 0)
        open_island(isle);
    if (!has_rows(isle))
        return;
    twill_phase_begin(isle, TWILL_PHASE_BROAD);
    on_cloths(isle, search_colliders);
    if (isle->self_contact)
        search_plies(isle);
    twill_phase_end(isle, TWILL_PHASE_BROAD);
}

static void load(const island *isle) {
    if (!has_rows(isle))
        return;
    twill_phase_begin(isle, TWILL_PHASE_CONTACT);
    on_cloths(isle, twill_load_quick_rows);
    twill_phase_end(isle, TWILL_PHASE_CONTACT);
}

/* The pass that loads the rows also moves their multipliers, so an update only asks for that. */
static void ask_for_update(const island *isle, twill_cloth *cloth) {
    (void)isle;
    cloth->quick->update_due = true;
}

static void update(const island *isle) {
    on_cloths(isle, ask_for_update);
}

static void end(const island *isle) {
    if (!has_rows(isle))
        return;
    twill_phase_begin(isle, TWILL_PHASE_CONTACT);
    on_clusters(isle, twill_finish_quick_rows);
    on_cloths(isle, twill_settle_quick_rows);
    twill_phase_end(isle, TWILL_PHASE_CONTACT);
}

const row_kind twill_quick_rows = {begin, load, update, end, twill_quick_transfer};

twill_status twill_quick_end_step(twill_world *world, twill_error *error) {
    bool starved = false;
    for (uint32_t k = 0; k < world->cloth_count; k++) {
        cloth_quick *q = world->cloths[k]->quick;
        if (!q)
            continue;
        starved |= q->starved;
        q->starved = false;
        for (uint32_t n = 0; n < q->reaction_count; n++) {
            reaction *r = &q->reactions[n];
            twill_collider *collider = world->contact->colliders[r->collider];
            if (!(vec3_dot(r->force, r->force) + vec3_dot(r->torque, r->torque) < FLT_MAX))
                r->force = r->torque = (vec3){0, 0, 0};
            collider->force = vec3_add(collider->force, r->force);
            collider->torque = vec3_add(collider->torque, r->torque);
        }
    }
    return starved ? NO_MEMORY(error, "contacts, so some were left out") : TWILL_OK;
}
