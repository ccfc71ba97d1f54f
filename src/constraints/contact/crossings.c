/* Cloth that is crossed already has no right side to be kept on. Contact leaves the features of a
 * crossing alone with each other, and looks again in each step for as long as there are any. */
#include "constraints/contact/rows.h"
#include "constraints/contact/seams.h"
#include "constraints/contact/search.h"
#include "constraints/contact/travel.h"

#include <string.h>

static uint32_t list_particles(const twill_cloth *cloth, uint32_t feature, uint32_t *ends) {
    const patch *p = &patchwork_of(cloth)->patches[feature / FEATURES];
    for (uint32_t k = 0; k < corner_count(feature); k++)
        ends[k] = feature_vertex(p, feature, k);
    return corner_count(feature);
}

static void mark_crossing(const contact_pair *t) {
    uint32_t ends[6];
    uint32_t own = list_particles(t->cloth, t->feature, ends);
    uint32_t count = own + list_particles(t->other, t->other_feature, ends + own);
    if (t->cloth == t->other && twill_sewn_together(t->cloth, ends, own, count))
        return;
    for (uint32_t i = 0; i < count; i++)
        (i < own ? t->cloth : t->other)->contact->crossed[ends[i]] = 1;
    t->cloth->contact->crossings++;
    t->other->contact->crossings += t->other != t->cloth;
}

/* A crossing that is known can only have moved to features that share its particles. */
static void start_from_known(const twill_cloth *cloth) {
    cloth_contact *c = cloth->contact;
    memset(c->moved, 0, cloth->pattern->block_count * sizeof *c->moved);
    for (uint32_t p = 0; c->crossings && p < padded_count(cloth->pattern); p++)
        if (c->crossed[p])
            mark_moved(cloth, p);
    clear_dirty(cloth);
    twill_mark_moved_dirty(cloth);
    twill_distrust_dirty(cloth);
    for (uint32_t i = 0; c->forced && i < patchwork_of(cloth)->patch_count; i++)
        distrust(cloth, i);
    memset(c->crossed, 0, padded_count(cloth->pattern));
    c->crossings = 0;
}

void twill_find_crossings(const island *isle) {
    const island_contact *rows = contact_of(isle);
    bool unknown = false;
    bool known = false;
    for (uint32_t i = 0; i < isle->cloth_count; i++) {
        cloth_contact *c = isle->cloths[i]->contact;
        c->sewing = twill_find_open_seams(isle->cloths[i]);
        unknown |= c->sewing || !c->surveyed || c->forced;
        known |= c->crossings > 0;
    }
    if (!unknown && !known)
        return;
    for (uint32_t i = 0; i < isle->cloth_count; i++)
        start_from_known(isle->cloths[i]);
    twill_search(&(search){isle, FIND_CROSSINGS, .cloths = true, .only_dirty = !unknown});
    for (uint32_t i = 0; i < rows->chunk_count; i++)
        for (uint32_t n = 0; n < rows->chunks[i]->pairs.count; n++)
            mark_crossing(&rows->chunks[i]->pairs.items[n]);
    for (uint32_t i = 0; i < isle->cloth_count; i++) {
        cloth_contact *c = isle->cloths[i]->contact;
        c->first_crossings = c->surveyed ? c->first_crossings : c->crossings;
        c->forced = c->sewing;
    }
}
