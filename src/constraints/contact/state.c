/* Makes and forgets contact's state. */
#include "constraints/contact/state.h"

#include "base/system.h"
#include "constraints/contact/contact.h"
#include "constraints/contact/recovery.h"
#include "constraints/contact/seams.h"

#include <string.h>

bool twill_contact_of_world(twill_world *world) {
    if (!world->contact)
        world->contact = TAKE(&world->heap, world_contact, 1);
    return world->contact != NULL;
}

static void release_pattern(twill_world *world, pattern_contact *shared) {
    twill_patches_release(&world->heap, &shared->patchwork);
    twill_heap_give_back(&world->heap, shared->corners);
    twill_heap_give_back(&world->heap, shared->rings.items);
    twill_heap_give_back(&world->heap, shared->rings.starts);
    twill_heap_give_back(&world->heap, shared->fans.items);
    twill_heap_give_back(&world->heap, shared->fans.starts);
    twill_heap_give_back(&world->heap, shared->stretch_scales);
    twill_heap_give_back(&world->heap, shared->exclusions);
    twill_heap_give_back(&world->heap, shared->exclusion_starts);
    twill_heap_give_back(&world->heap, shared->sewn);
    twill_heap_give_back(&world->heap, shared->sewn_starts);
    twill_heap_give_back(&world->heap, shared->panel_of);
    twill_heap_give_back(&world->heap, shared);
}

static pattern_contact *make_pattern(twill_world *world, const twill_pattern *pattern) {
    pattern_contact *shared = TAKE(&world->heap, pattern_contact, 1);
    if (!shared)
        return NULL;
    shared->pattern = pattern;
    mesh_view mesh = {pattern->rest, pattern->block_count * BLOCK,
                      (const uint32_t *)pattern->triangles, pattern->triangle_count};
    if (!twill_patches_build(&world->heap, &mesh, &shared->patchwork) ||
        !twill_rings_build(&world->heap, &shared->patchwork, &shared->rings) ||
        !twill_fans_build(&world->heap, &mesh, &shared->fans) ||
        !twill_list_stretch_scales(&world->heap, shared) ||
        !twill_list_seams(&world->heap, shared)) {
        release_pattern(world, shared);
        return NULL;
    }
    for (uint32_t p = 0; p < mesh.vertex_count; p++)
        shared->thickness = real_max(shared->thickness, thickness_at(pattern, p));
    shared->outward = twill_outward_side(pattern);
    shared->next = world->contact->patterns;
    world->contact->patterns = shared;
    return shared;
}

static pattern_contact *hold_pattern(twill_world *world, const twill_pattern *pattern) {
    pattern_contact *shared = world->contact->patterns;
    while (shared && shared->pattern != pattern)
        shared = shared->next;
    if (!shared)
        shared = make_pattern(world, pattern);
    if (shared)
        shared->users++;
    return shared;
}

static void drop_pattern(twill_world *world, pattern_contact *shared) {
    if (--shared->users > 0)
        return;
    pattern_contact **link = &world->contact->patterns;
    while (*link != shared)
        link = &(*link)->next;
    *link = shared->next;
    release_pattern(world, shared);
}

static bool fill_cloth(twill_cloth *cloth, cloth_contact *c) {
    heap *own = &cloth->heap;
    uint32_t patches = c->shared->patchwork.patch_count;
    uint32_t count = padded_count(cloth->pattern);
    if (!twill_cloth_reserve_loads(cloth) || !RESERVE(own, c->first_cached, patches * FEATURES) ||
        !RESERVE(own, c->marks, count) || !RESERVE(own, c->moved, count / BLOCK) ||
        !RESERVE(own, c->dirty, patches) || !RESERVE(own, c->pressed, patches) ||
        !RESERVE(own, c->travel, patches) || !RESERVE(own, c->turns, blocks_for(patches) * BLOCK) ||
        !RESERVE(own, c->normals, blocks_for(patches)) ||
        (c->shared->panel_of && !RESERVE(own, c->open_to, c->shared->panel_count)) ||
        !twill_tree_reserve(own, &c->trees[0], patches) ||
        !twill_tree_reserve(own, &c->trees[1], patches))
        return false;
    memset(c->first_cached, 0xFF, sizeof *c->first_cached * patches * FEATURES);
    c->fresh = true;
    return true;
}

static void release_unfinished(twill_cloth *cloth, cloth_contact *c) {
    void *parts[] = {c->first_cached,    c->marks,           c->moved,   c->dirty,
                     c->trees[0].blocks, c->trees[1].blocks, c->normals, c->travel,
                     c->pressed,         c->turns,           c->open_to, c};
    if (c->shared)
        drop_pattern(cloth->world, c->shared);
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        twill_heap_give_back(&cloth->heap, parts[i]);
}

static bool make_cloth(twill_cloth *cloth) {
    cloth_contact *c =
        twill_contact_of_world(cloth->world) ? TAKE(&cloth->heap, cloth_contact, 1) : NULL;
    if (!c)
        return false;
    c->shared = hold_pattern(cloth->world, cloth->pattern);
    if (c->shared && fill_cloth(cloth, c))
        cloth->contact = c;
    else
        release_unfinished(cloth, c);
    return cloth->contact != NULL;
}

/* Only self contact needs these, and they take as long to bake as all the rest. */
static bool bake_plies(twill_world *world, pattern_contact *shared) {
    if (shared->corners)
        return true;
    if (!twill_list_exclusions(&world->heap, &world->kernels.contact, shared) ||
        !RESERVE(&world->heap, shared->corners, blocks_for(shared->patchwork.patch_count)))
        return false;
    twill_list_corners(&shared->patchwork, shared->corners);
    return true;
}

bool twill_contact_of_cloth(twill_cloth *cloth) {
    return (cloth->contact || make_cloth(cloth)) &&
           (!cloth->settings.self_contact || bake_plies(cloth->world, cloth->contact->shared));
}

bool twill_contact_bake(twill_cloth *cloth, bool colliders) {
    if (is_quick(cloth) || !(cloth->settings.self_contact || colliders))
        return true;
    const float_mode mode = twill_enter_float_mode();
    const bool baked = twill_contact_of_cloth(cloth);
    twill_leave_float_mode(mode);
    return baked;
}

void twill_contact_release(twill_cloth *cloth) {
    if (cloth->contact)
        drop_pattern(cloth->world, cloth->contact->shared);
    cloth->contact = NULL;
}

void twill_clear_marks(const twill_cloth *cloth, uint32_t marks) {
    cloth_contact *c = cloth->contact;
    const uint32_t count = c->marked & marks ? padded_count(cloth->pattern) : 0;
    uint16_t *all = c->marks;
    for (uint32_t p = 0; p < count; p++)
        all[p] &= (uint16_t)~marks;
    c->marked &= (uint16_t)~marks;
}

void twill_link_cache(cloth_contact *c) {
    for (uint32_t i = 0; i < c->cache_count; i++) {
        cached_contact *m = &c->cache[i];
        m->next = c->first_cached[m->feature];
        c->first_cached[m->feature] = i;
        c->inside |= m->other_feature == INSIDE;
    }
}

void twill_unlink_cache(cloth_contact *c) {
    for (uint32_t i = 0; i < c->cache_count; i++)
        c->first_cached[c->cache[i].feature] = NONE;
    c->inside = false;
}

void twill_start_afresh(cloth_contact *c) {
    twill_unlink_cache(c);
    c->cache_count = c->kept_count = c->reaction_count = c->row_count = 0;
    c->crossings = c->first_crossings = c->guarded_moves = c->pressed_count = 0;
    c->penetration = c->closing = 0;
    c->pierced = c->marked = 0;
    memset(c->marks, 0, padded_count(c->shared->pattern) * sizeof *c->marks);
    c->stepped = c->surveyed = c->forced = c->capped = c->near = c->crowded = c->bounded = false;
    c->fresh = true;
}

static uint32_t renumbered(uint32_t other, uint32_t body, bool removed) {
    return removed && other > body && (other & CLOTH_BODY) == (body & CLOTH_BODY) ? other - 1
                                                                                  : other;
}

/* Says whether the cloth touched the body. */
static bool forget_in(cloth_contact *c, uint32_t body, bool removed) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < c->reaction_count; i++) {
        if (c->reactions[i].collider == body)
            continue;
        c->reactions[kept] = c->reactions[i];
        c->reactions[kept++].collider = renumbered(c->reactions[i].collider, body, removed);
    }
    c->reaction_count = kept;
    kept = 0;
    for (uint32_t i = 0; i < c->kept_count; i++) {
        if (c->kept[i].body == body)
            continue;
        c->kept[kept] = c->kept[i];
        c->kept[kept++].body = renumbered(c->kept[i].body, body, removed);
    }
    c->kept_count = kept;
    twill_unlink_cache(c);
    kept = 0;
    for (uint32_t i = 0; i < c->cache_count; i++) {
        if (c->cache[i].body == body)
            continue;
        c->cache[kept] = c->cache[i];
        c->cache[kept++].body = renumbered(c->cache[i].body, body, removed);
    }
    bool touched = kept < c->cache_count;
    c->cache_count = kept;
    twill_link_cache(c);
    return touched;
}

void twill_forget_body(twill_world *world, uint32_t body, bool removed) {
    for (uint32_t i = 0; i < world->cloth_count; i++) {
        twill_cloth *cloth = world->cloths[i];
        if (cloth->contact && forget_in(cloth->contact, body, removed))
            twill_cloth_wake(cloth);
    }
}

bool twill_pairs_reserve(heap *from, pair_list *list, uint32_t more, twill_status *trouble) {
    size_t needed = (size_t)list->count + more;
    if (needed <= list->capacity)
        return true;
    if (needed > TWILL_MAX_CONTACTS) {
        *trouble = TWILL_LIMIT_EXCEEDED;
        return false;
    }
    size_t roomy = 2 * needed < TWILL_MAX_CONTACTS ? 2 * needed : TWILL_MAX_CONTACTS;
    if (!RESERVE(from, list->items, roomy)) {
        *trouble = TWILL_OUT_OF_MEMORY;
        return false;
    }
    list->capacity = (uint32_t)roomy;
    return true;
}

void twill_contact_start_afresh(twill_cloth *cloth) {
    if (cloth->contact)
        twill_start_afresh(cloth->contact);
}

void twill_contact_forget_cloth(twill_cloth *cloth) {
    cloth_contact *c = cloth->contact;
    twill_world *world = cloth->world;
    for (uint32_t i = 0; c && i < c->cache_count; i++)
        if (c->cache[i].body & CLOTH_BODY)
            twill_cloth_wake(world->cloths[c->cache[i].body & ~CLOTH_BODY]);
    cloth->contact = NULL;
    if (!world->contact)
        return;
    twill_forget_body(world, CLOTH_BODY | cloth->index, true);
    if (c)
        drop_pattern(world, c->shared);
}

void twill_contact_forget_world(twill_world *world) {
    for (uint32_t i = 0; world->contact && i < world->contact->collider_count; i++)
        twill_heap_release(&world->contact->colliders[i]->heap);
    if (world->contact)
        world->contact->collider_count = 0;
}
