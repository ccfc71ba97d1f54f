/* The durable section for attachments, in the caller's vertices. */
#include "model/attachment.h"
#include "store/snapshot.h"

typedef struct saved_row {
    uint32_t vertices[2][3];
    real weights[2][3];
    real length, carried;
    vec3 force;
} saved_row;

static void transfer_row(void *object, stream *s) {
    saved_row *row = object;
    for (uint32_t side = 0; side < 2; side++) {
        twill_stream_indices(s, row->vertices[side], 3, TWILL_MAX_VERTICES);
        twill_stream_reals(s, row->weights[side], 3);
    }
    twill_stream_reals(s, &row->length, 1);
    twill_stream_reals(s, &row->carried, 1);
    STREAM_ITEMS(s, &row->force, 1);
}

static saved_row row_of(const attachment_set *set, uint32_t at) {
    const attachment_block *b = &set->blocks[at / BLOCK];
    saved_row row = {.length = set->lengths[at],
                     .carried = b->carried[at % BLOCK],
                     .force = block_get(&b->multiplier, at % BLOCK)};
    for (uint32_t side = 0; side < 2; side++)
        for (uint32_t k = 0; k < 3; k++) {
            const uint32_t p = index_of(b->corners[side][k][at % BLOCK]);
            row.vertices[side][k] = set->cloths[side]->pattern->vertex_of[p];
            row.weights[side][k] = b->weights[side][k][at % BLOCK];
        }
    return row;
}

static bool fits(twill_cloth *const cloths[2], const saved_row *row) {
    bool good = row->length >= 0;
    for (uint32_t side = 0; side < 2; side++)
        for (uint32_t k = 0; k < 3; k++) {
            const twill_pattern *pattern = cloths[side]->pattern;
            const uint32_t v = row->vertices[side][k];
            good = good && v < pattern->vertex_count && pattern->particle_of[v] != NONE &&
                   row->weights[side][k] >= 0 && row->weights[side][k] <= 1;
        }
    return good;
}

static void put_row(const attachment_set *set, uint32_t at, const saved_row *row) {
    attachment_block *b = &set->blocks[at / BLOCK];
    set->lengths[at] = row->length;
    b->carried[at % BLOCK] = row->carried;
    block_set(&b->multiplier, at % BLOCK, row->force);
    for (uint32_t side = 0; side < 2; side++)
        for (uint32_t k = 0; k < 3; k++) {
            const uint32_t p = set->cloths[side]->pattern->particle_of[row->vertices[side][k]];
            b->corners[side][k][at % BLOCK] = ref_of(p);
            b->weights[side][k][at % BLOCK] = row->weights[side][k];
        }
}

static void write_set(stream *s, const attachment_set *set) {
    for (uint32_t side = 0; side < 2; side++) {
        twill_stream_long(s, set->cloths[side]->id);
        twill_stream_value(s, set->cloths[side]->index, UINT32_MAX);
    }
    twill_stream_value(s, set->count, TWILL_MAX_VERTICES);
    for (uint32_t at = 0; at < set->count; at++) {
        saved_row row = row_of(set, at);
        transfer_row(&row, s);
    }
}

static twill_cloth *read_cloth(stream *s, const twill_world *world, uint32_t named, bool by_id) {
    const uint64_t id = twill_stream_long(s, 0);
    const uint32_t index = twill_stream_value(s, 0, UINT32_MAX);
    for (uint32_t k = 0; by_id && k < named; k++)
        if (world->cloths[k]->id == id)
            return world->cloths[k];
    return !by_id && index < named ? world->cloths[index] : NULL;
}

/* Says whether the world has both of its cloths. */
static bool read_set(stream *s, const twill_world *world, uint32_t named, bool by_id,
                     uint32_t spare) {
    twill_cloth *cloths[2];
    cloths[0] = read_cloth(s, world, named, by_id);
    cloths[1] = read_cloth(s, world, named, by_id);
    const uint32_t count = twill_stream_count(s, 0, TWILL_MAX_VERTICES, 16 * sizeof(float));
    if (by_id && !(cloths[0] && cloths[1])) {
        twill_stream_skip(s);
        return false;
    }
    bool good = cloths[0] && cloths[1] && cloths[0] != cloths[1] && count > 0;
    if (good && s->mode == STREAM_CHECK)
        twill_stream_need(s, twill_reserve_attachments(cloths, spare, count));
    const attachment_set *set =
        good && s->mode == STREAM_READ ? twill_open_attachments(cloths, spare, count) : NULL;
    for (uint32_t at = 0; good && at < count; at++) {
        saved_row row = {0};
        twill_stream_ahead(s, transfer_row, &row);
        good = fits(cloths, &row);
        if (set)
            put_row(set, at, &row);
    }
    if (!good)
        twill_stream_fail(s, TWILL_BAD_DATA, "has an attachment that cannot be right");
    return good;
}

void twill_transfer_attachments(stream *s, twill_world *world, uint32_t named, bool by_id) {
    uint32_t count = 0;
    section part;
    while (twill_stream_open(s, "ATTA", count < world->attachment_count, &part)) {
        if (s->mode == STREAM_WRITE)
            write_set(s, &world->attachments[count++]);
        else
            count += read_set(s, world, named, by_id, count);
        twill_stream_close(s, &part);
    }
    if (s->mode != STREAM_READ)
        return;
    for (uint32_t k = 0; k < world->attachment_count; k++) {
        attachment_set *set = &world->attachments[k];
        if (set->cloths[0]->index < named && set->cloths[1]->index < named)
            set->count = 0;
    }
    twill_relist_attachments(world, count);
}
