#include "model/attachment.h"

record twill_attached_spot(const attachment_set *set, uint32_t row, uint32_t side,
                           const record *points) {
    const attachment_block *b = &set->blocks[row / BLOCK];
    record sum = {0, 0, 0, 0};
    for (uint32_t k = 0; k < 3; k++) {
        const record corner = points[index_of(b->corners[side][k][row % BLOCK])];
        const real weight = b->weights[side][k][row % BLOCK];
        sum = record_of(vec3_step(record_xyz(sum), weight, record_xyz(corner)),
                        sum.w + weight * weight * corner.w);
    }
    return sum;
}

bool twill_reserve_attachments(twill_cloth *const cloths[2], uint32_t spare, uint32_t count) {
    twill_world *world = cloths[0]->world;
    const size_t at = (size_t)world->attachment_count + spare;
    for (uint32_t side = 0; side < 2; side++)
        if (!twill_cloth_reserve_loads(cloths[side]) ||
            !RESERVE(&cloths[side]->heap, cloths[side]->attached.marks,
                     cloths[side]->pattern->block_count))
            return false;
    return RESERVE(&world->heap, world->attachments, at + 1) &&
           RESERVE(&world->heap, world->attachments[at].blocks, blocks_for(count)) &&
           RESERVE(&world->heap, world->attachments[at].lengths, count);
}

attachment_set *twill_open_attachments(twill_cloth *const cloths[2], uint32_t spare,
                                       uint32_t count) {
    const twill_world *world = cloths[0]->world;
    attachment_set *set = &world->attachments[world->attachment_count + spare];
    *set = (attachment_set){{cloths[0], cloths[1]}, {0, 0}, count, set->blocks, set->lengths};
    memset(set->blocks, 0, blocks_for(count) * sizeof *set->blocks);
    return set;
}

static void mark_around(const twill_cloth *cloth, uint32_t p) {
    const layout *shape = &cloth->pattern->layout;
    const span edges = shape->plans[p / BLOCK].edges;
    cloth->attached.marks[p / BLOCK] |= 1U << p % BLOCK;
    for (uint32_t slot = edges.first; slot < edges.first + edges.count; slot++) {
        const uint32_t other = index_of(shape->others[slot].of[p % BLOCK]);
        if (other < padded_count(cloth->pattern))
            cloth->attached.marks[other / BLOCK] |= 1U << other % BLOCK;
    }
}

static void chain(attachment_set *set, uint32_t link, uint32_t side) {
    twill_cloth *cloth = set->cloths[side];
    if (!cloth->attached.first)
        memset(cloth->attached.marks, 0, cloth->pattern->block_count * sizeof(uint32_t));
    set->next[side] = cloth->attached.first;
    cloth->attached.first = link;
    for (uint32_t row = 0; row < set->count; row++)
        for (uint32_t k = 0; k < 3; k++) {
            const attachment_block *b = &set->blocks[row / BLOCK];
            if (b->weights[side][k][row % BLOCK] > 0 && set->lengths[row] < cloth->pattern->edge)
                mark_around(cloth, index_of(b->corners[side][k][row % BLOCK]));
        }
}

void twill_relist_attachments(twill_world *world, uint32_t opened) {
    const uint32_t total = world->attachment_count + opened;
    attachment_set *sets = world->attachments;
    world->attachment_count = 0;
    for (uint32_t k = 0; k < total; k++) {
        const attachment_set set = sets[k];
        set.cloths[0]->attached.first = set.cloths[1]->attached.first = 0;
        if (set.count == 0)
            continue;
        sets[k] = sets[world->attachment_count];
        sets[world->attachment_count++] = set;
    }
    for (uint32_t k = world->attachment_count; k-- > 0;)
        for (uint32_t side = 0; side < 2; side++)
            chain(&sets[k], k + 1, side);
}

void twill_part_cloths(twill_cloth *cloth, const twill_cloth *other) {
    EACH_SET_OF(set, cloth) {
        if (other && set->cloths[!side_of(set, cloth)] != other)
            continue;
        set->count = 0;
        twill_cloth_wake(set->cloths[0]);
        twill_cloth_wake(set->cloths[1]);
    }
}
