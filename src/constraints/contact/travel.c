#include "constraints/contact/travel.h"

#include "constraints/contact/rows.h"
#include "constraints/contact/search.h"

/* Half of what a safe pair may lose. In thick cloth, triangles would turn over before that. */
static real allowance(const twill_cloth *cloth) {
    real gap = real_min(cloth->contact->shared->thickness, TUNED(rest_gap) * cloth->pattern->edge);
    return (TUNED(safe_gap) - TUNED(guard_stop)) / 2 * gap;
}

/* For one block of patches, the farthest that any vertex of each is from where it was. */
static void measure(const twill_cloth *cloth, uint32_t block, const record *was,
                    real farthest[BLOCK]) {
    cloth->world->kernels.contact.measure_patches(was, cloth->particles.points,
                                                  &patchwork_of(cloth)->refs[block], farthest);
}

static uint32_t mark_travelled(const twill_cloth *cloth) {
    const cloth_contact *c = cloth->contact;
    real limit = c->surveyed ? TUNED(search_again) * allowance(cloth) : 0;
    real moves[BLOCK];
    uint32_t count = 0;
    for (uint32_t i = 0; i < patchwork_of(cloth)->patch_count; i++) {
        if (i % BLOCK == 0)
            measure(cloth, i / BLOCK, cloth->particles.start, moves);
        bool again = !(c->travel[i] + moves[i % BLOCK] < limit);
        c->dirty[i] = again ? DIRTY : 0;
        c->travel[i] = again ? 0 : c->travel[i];
        count += again;
    }
    return count;
}

bool twill_mark_travelled(const island *isle) {
    size_t dirty = 0;
    size_t all = 0;
    for (uint32_t i = 0; isle->self_contact && i < isle->cloth_count; i++) {
        dirty += mark_travelled(isle->cloths[i]);
        all += patchwork_of(isle->cloths[i])->patch_count;
    }
    /* Past half, searching all is cheaper, for each pair of patches is then met from one side. */
    if (2 * dirty < all)
        return true;
    for (uint32_t i = 0; i < isle->cloth_count; i++) {
        const cloth_contact *c = isle->cloths[i]->contact;
        for (uint32_t n = 0; n < patchwork_of(isle->cloths[i])->patch_count; n++) {
            c->dirty[n] = DIRTY;
            c->travel[n] = 0;
        }
    }
    return false;
}

static const body_pair *body_pair_with(const cloth_contact *c, uint32_t body) {
    for (uint32_t i = c->body_pair_count; i-- > 0;)
        if (c->body_pairs[i].body == body)
            return &c->body_pairs[i];
    return NULL;
}

/* The normal and the weights stay, for the pair has moved by a fraction of its gap at most. */
static void carry(twill_cloth *cloth, const body_pair *m, const kept_pair *kept, contact_pair *t) {
    *t = (contact_pair){.cloth = cloth,
                        .other = m->other,
                        .feature = kept->feature,
                        .body = kept->body,
                        .other_feature = kept->other_feature,
                        .normal = kept->normal,
                        .skin = kept->skin,
                        .friction = kept->friction,
                        .cached = NONE,
                        .group = cloth->contact->first + kept->particles[0],
                        .own = (uint8_t)corner_count(kept->feature),
                        .interior = kept->interior};
    memcpy(t->particles, kept->particles, sizeof t->particles);
    memcpy(t->weights, kept->weights, sizeof t->weights);
    vec3 start = {0, 0, 0};
    for (uint32_t e = 0; e < 4; e++)
        start = vec3_step(start, t->weights[e],
                          record_xyz(cloth_at(t, e)->particles.start[t->particles[e]]));
    t->slip = vec3_sub(pair_point(t, 4), start);
    t->height = t->distance = vec3_dot(t->normal, vec3_add(start, m->base));
    t->order = t->height + vec3_dot(t->normal, t->slip);
    if (t->own > 1)
        t->cached = find_cached(cloth->contact, t->feature, t->body, t->other_feature);
}

static void carry_pairs(twill_cloth *cloth, uint32_t own, pair_list *list) {
    const cloth_contact *c = cloth->contact;
    const body_pair *m = NULL;
    for (uint32_t i = 0; i < c->kept_count; i++) {
        const kept_pair *kept = &c->kept[i];
        if (corner_count(kept->feature) != own || c->dirty[kept->feature / FEATURES])
            continue;
        m = m && m->body == kept->body ? m : body_pair_with(c, kept->body);
        if (m && !m->other->contact->dirty[kept->other_feature / FEATURES])
            carry(cloth, m, kept, &list->items[list->count++]);
    }
}

void twill_carry_pairs(const island *isle, uint32_t own, pair_list *list) {
    for (uint32_t i = 0; isle->self_contact && i < isle->cloth_count; i++)
        if (twill_pairs_reserve(&isle->memory->heap, list, isle->cloths[i]->contact->kept_count,
                                &contact_of(isle)->trouble))
            carry_pairs(isle->cloths[i], own, list);
}

static bool will_be_searched(const twill_cloth *cloth, uint32_t feature) {
    return !(cloth->contact->travel[feature / FEATURES] < allowance(cloth));
}

static bool keep_pair(const contact_pair *t) {
    cloth_contact *c = t->cloth->contact;
    if (c->kept_count == c->kept_capacity) {
        if (!RESERVE(&t->cloth->heap, c->kept, 2 * c->kept_count + 4 * BLOCK))
            return false;
        c->kept_capacity = 2 * c->kept_count + 4 * BLOCK;
    }
    kept_pair *kept = &c->kept[c->kept_count++];
    *kept = (kept_pair){.normal = t->normal,
                        .skin = t->skin,
                        .friction = t->friction,
                        .feature = t->feature,
                        .body = t->body,
                        .other_feature = t->other_feature,
                        .interior = t->interior};
    memcpy(kept->particles, t->particles, sizeof t->particles);
    memcpy(kept->weights, t->weights, sizeof t->weights);
    return true;
}

void twill_keep_pairs(const island *isle) {
    island_contact *rows = contact_of(isle);
    for (uint32_t i = 0; i < isle->cloth_count; i++)
        isle->cloths[i]->contact->kept_count = 0;
    for (uint32_t row = 0; isle->self_contact && row < rows->row_count; row++) {
        const contact_pair *t = rows->pairs[row];
        if (!t->other || t->untangling || will_be_searched(t->cloth, t->feature) ||
            will_be_searched(t->other, t->other_feature) || keep_pair(t))
            continue;
        rows->trouble = TWILL_OUT_OF_MEMORY;
        distrust(t->cloth, t->feature / FEATURES);
    }
}

static uint32_t deviating_slots(const twill_cloth *cloth, const patch *p) {
    const cloth_contact *c = cloth->contact;
    uint32_t slots = 0;
    for (uint32_t slot = 0; slot < p->vertex_count; slot++) {
        uint32_t i = index_of(p->vertices[slot]);
        vec3 off = vec3_sub(record_xyz(cloth->particles.points[i]), record_xyz(c->expected[i]));
        slots |= (uint32_t)(vec3_dot(off, off) > c->deviation_limit * c->deviation_limit) << slot;
    }
    return slots;
}

/* A patch that was searched has to answer only for how far it deviated from the predicted path. */
bool twill_mark_unproven(const twill_cloth *cloth) {
    const cloth_contact *c = cloth->contact;
    bool two_sided = false;
    for (uint32_t i = 0; i < c->body_pair_count; i++)
        two_sided |= !has_inside(c->body_pairs[i].collider);
    real limit = allowance(cloth);
    real deviations[BLOCK];
    real moves[BLOCK] = {0};
    uint32_t any = 0;
    for (uint32_t i = 0; i < patchwork_of(cloth)->patch_count; i++) {
        if (i % BLOCK == 0)
            measure(cloth, i / BLOCK, c->expected, deviations);
        if (i % BLOCK == 0 && cloth->settings.self_contact)
            measure(cloth, i / BLOCK, cloth->particles.start, moves);
        real deviation = deviations[i % BLOCK];
        real travel = c->travel[i] + real_max(deviation, c->dirty[i] ? 0 : moves[i % BLOCK]);
        c->travel[i] = real_min(travel, TWILL_MAX_COORDINATE);
        c->dirty[i] = two_sided && !(travel < limit) ? DIRTY : 0;
        if (deviation > c->deviation_limit)
            c->dirty[i] |= deviating_slots(cloth, &patchwork_of(cloth)->patches[i]);
        any |= c->dirty[i];
    }
    return any != 0;
}

void twill_distrust_dirty(const twill_cloth *cloth) {
    for (uint32_t i = 0; i < patchwork_of(cloth)->patch_count; i++)
        if (cloth->contact->dirty[i])
            distrust(cloth, i);
}
