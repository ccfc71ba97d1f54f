/* Finds where cloth crosses cloth. Cloth crosses only where it starts so, where a seam is let
 * through, or where the guard has given way and marked the particles, so little is searched. */
#include "constraints/contact/recovery.h"
#include "constraints/contact/rows.h"
#include "constraints/contact/seams.h"
#include "constraints/contact/search.h"
#include "constraints/contact/travel.h"

/* A crossing can only have moved to features that share its particles. */
static void start_from_marks(const twill_cloth *cloth) {
    cloth_contact *c = cloth->contact;
    for (uint32_t p = 0; c->marked & CROSSED && p < padded_count(cloth->pattern); p++)
        if (c->marks[p] & CROSSED)
            mark_moved(cloth, p);
    clear_dirty(cloth);
    twill_mark_moved_dirty(cloth);
    twill_distrust_dirty(cloth);
    for (uint32_t i = 0; c->forced && i < patchwork_of(cloth)->patch_count; i++)
        distrust(cloth, i);
    twill_clear_marks(cloth, CROSSED | THROUGH);
}

void twill_find_crossings(const island *isle) {
    bool unknown = false;
    bool marked = false;
    for (uint32_t i = 0; i < isle->cloth_count; i++) {
        cloth_contact *c = isle->cloths[i]->contact;
        if (isle->substep == 0) {
            c->sewing = twill_find_open_seams(isle->cloths[i]);
            unknown |= c->sewing || !c->surveyed || c->forced;
        }
        marked |= (c->marked & CROSSED) != 0;
    }
    for (uint32_t i = 0; i < isle->cloth_count; i++)
        isle->cloths[i]->contact->crossings = 0;
    if (!unknown && !marked)
        return;
    for (uint32_t i = 0; i < isle->cloth_count; i++)
        start_from_marks(isle->cloths[i]);
    twill_search(&(search){isle, FIND_CROSSINGS, .cloths = true, .only_dirty = !unknown});
    twill_untangle(isle);
    for (uint32_t i = 0; unknown && i < isle->cloth_count; i++) {
        cloth_contact *c = isle->cloths[i]->contact;
        c->first_crossings = c->surveyed ? c->first_crossings : c->crossings;
        c->forced = c->sewing;
    }
}
