/* Makes, clears and frees what quick contact keeps. */
#include "constraints/quick/state.h"

#include "base/system.h"

static clustering *find_clusters(twill_world *world, const twill_pattern *pattern) {
    for (uint32_t k = 0; k < world->cloth_count; k++) {
        const twill_cloth *cloth = world->cloths[k];
        if (cloth->pattern == pattern && cloth->quick)
            return cloth->quick->shared;
    }
    return twill_make_clusters(world, pattern);
}

static void let_go_of(clustering *shared) {
    if (shared && shared->users == 0)
        twill_heap_release(&shared->heap);
}

bool twill_quick_state(twill_cloth *cloth) {
    if (cloth->quick)
        return true;
    heap *own = &cloth->heap;
    const uint32_t count = padded_count(cloth->pattern);
    cloth_quick made = {.shared = find_clusters(cloth->world, cloth->pattern)};
    if (made.shared && twill_cloth_reserve_loads(cloth) &&
        RESERVE(own, made.clusters, made.shared->count) && RESERVE(own, made.surfaces, count) &&
        RESERVE(own, made.ways, count) && RESERVE(own, made.marks, count) &&
        RESERVE(own, made.cuts, count) && RESERVE(own, made.regions, count) &&
        RESERVE(own, made.region_sizes, count) &&
        twill_tree_reserve(own, &made.trees[0], made.shared->count) &&
        twill_tree_reserve(own, &made.trees[1], made.shared->count) &&
        RESERVE(own, cloth->quick, 1)) {
        made.shared->users++;
        *cloth->quick = made;
        return true;
    }
    void *taken[] = {made.ways,           made.clusters, made.surfaces,     made.marks,
                     made.cuts,           made.regions,  made.region_sizes, made.trees[0].blocks,
                     made.trees[1].blocks};
    for (size_t i = 0; i < sizeof taken / sizeof *taken; i++)
        twill_heap_give_back(own, taken[i]);
    let_go_of(made.shared);
    return false;
}

bool twill_quick_reserve(twill_cloth *cloth, const twill_cloth_settings *settings) {
    if (settings->contact != TWILL_CONTACT_QUICK && !cloth->pattern->rope)
        return true;
    const float_mode mode = twill_enter_float_mode();
    const bool made = twill_quick_state(cloth);
    twill_leave_float_mode(mode);
    return made;
}

void twill_quick_release(twill_cloth *cloth) {
    if (!cloth->quick)
        return;
    cloth->quick->shared->users--;
    let_go_of(cloth->quick->shared);
    cloth->quick = NULL;
}

void twill_quick_start_afresh(twill_cloth *cloth) {
    cloth_quick *q = cloth->quick;
    if (!q)
        return;
    for (uint32_t i = 0; q->stepped && i < q->shared->count; i++) {
        q->clusters[i].contact_count = 0;
        q->clusters[i].suspect = false;
        q->clusters[i].doubted = 0;
        memset(q->clusters[i].ways, 0, sizeof q->clusters[i].ways);
    }
    if (q->threaded)
        memset(q->ways, 0, padded_count(cloth->pattern) * sizeof *q->ways);
    q->stepped = q->bounded = q->threaded = false;
    q->jumps = cloth->jumps;
    q->threaded_time = 0;
    q->reaction_count = 0;
    q->figures = (quick_figures){0};
}

/* The number that a body has after another is removed, or NONE if it is that one. */
static uint32_t renumbered(uint32_t body, uint32_t removed) {
    if ((body ^ removed) & CLOTH_BODY)
        return body;
    return body == removed ? NONE : body - (body > removed);
}

static void forget_in(twill_cloth *cloth, uint32_t body) {
    cloth_quick *q = cloth->quick;
    for (cluster *own = q->clusters; own < q->clusters + q->shared->count; own++) {
        uint32_t kept = 0;
        for (uint32_t i = 0; i < own->contact_count; i++) {
            own->contacts[kept] = own->contacts[i];
            own->contacts[kept].body = renumbered(own->contacts[i].body, body);
            kept += own->contacts[kept].body != NONE;
        }
        if (kept < own->contact_count)
            twill_cloth_wake(cloth);
        own->contact_count = kept;
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < q->reaction_count; i++) {
        q->reactions[kept] = q->reactions[i];
        q->reactions[kept].collider = renumbered(q->reactions[i].collider, body);
        kept += q->reactions[kept].collider != NONE;
    }
    q->reaction_count = kept;
}

void twill_quick_forget_body(twill_world *world, uint32_t body) {
    for (uint32_t k = 0; k < world->cloth_count; k++)
        if (world->cloths[k]->quick)
            forget_in(world->cloths[k], body);
}

uint32_t twill_quick_row_count(const twill_cloth *cloth) {
    return is_current(cloth) ? cloth->quick->figures.rows : 0;
}
