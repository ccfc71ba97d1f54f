/* What holds two cloths together. The world lists the sets, and each cloth chains its own. */
#ifndef TWILL_MODEL_ATTACHMENT_H
#define TWILL_MODEL_ATTACHMENT_H

#include "model/world.h"

typedef struct attachment_set {
    twill_cloth *cloths[2];
    uint32_t next[2]; /* 1 more than the place of each cloth's next set; 0 ends a chain */
    uint32_t count;
    attachment_block *blocks; /* they lie in the world's heap, and outlast the set for another */
    real *lengths;            /* m, as the host gave them */
} attachment_set;

static inline attachment_set *set_at(const twill_world *world, uint32_t link) {
    return link ? &world->attachments[link - 1] : NULL;
}

static inline uint32_t side_of(const attachment_set *set, const twill_cloth *cloth) {
    return set->cloths[1] == cloth;
}

#define EACH_SET_OF(set, cloth)                                                                    \
    for (attachment_set * (set) = set_at((cloth)->world, (cloth)->attached.first); (set);          \
         (set) = set_at((cloth)->world, (set)->next[side_of(set, cloth)]))

/* Of a row, with those points of one side. w is the spot's inverse mass, if the points have theirs.
 */
record twill_attached_spot(const attachment_set *set, uint32_t row, uint32_t side,
                           const record *points);

/* Makes room for a set of `count` rows at a place past the world's last. It changes no state. */
bool twill_reserve_attachments(twill_cloth *const cloths[2], uint32_t spare, uint32_t count);

/* Starts the set that has been reserved there, with every row blank. */
attachment_set *twill_open_attachments(twill_cloth *const cloths[2], uint32_t spare,
                                       uint32_t count);

/* Drops the sets whose count has been made 0, takes in so many that were opened, and chains them.
 */
void twill_relist_attachments(twill_world *world, uint32_t opened);

/* Drops what holds it to `other`, or to anything if that is NULL, at the next relisting. */
void twill_part_cloths(twill_cloth *cloth, const twill_cloth *other);

#endif
