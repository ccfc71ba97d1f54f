/* Matches the objects of a snapshot with those of a world by their ids. */
#include "base/error.h"
#include "base/sort.h"
#include "store/snapshot.h"

static void skip_section(stream *s, const char *tag) {
    section part;
    if (twill_stream_open(s, tag, true, &part)) {
        twill_stream_skip(s);
        twill_stream_close(s, &part);
    }
}

void twill_walk_ids(void *walk, stream *s) {
    const id_walk *w = walk;
    section object;
    skip_section(s, "STMP");
    skip_section(s, "WRLD");
    for (int cloths = 1; cloths >= 0; cloths--)
        while (twill_stream_open(s, cloths ? "CLTH" : "COLL", true, &object)) {
            w->found(w->context, s, twill_stream_long(s, 0), cloths);
            twill_stream_skip(s);
            twill_stream_close(s, &object);
        }
    skip_section(s, "CACH");
}

typedef struct matching {
    const twill_world *world;
    keyed *
        objects; /* by id. The item counts cloths and then colliders; `extra` marks it as placed. */
    uint32_t count;
    const object_order *order;
    uint32_t cloths_placed, colliders_placed;
} matching;

static keyed *find(const matching *m, uint64_t id) {
    uint32_t low = 0;
    for (uint32_t high = m->count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (m->objects[middle].key < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low < m->count && m->objects[low].key == id ? &m->objects[low] : NULL;
}

static void place_once(matching *m, keyed *object) {
    const twill_world *world = m->world;
    if (object->extra)
        return;
    object->extra = true;
    if (object->item < world->cloth_count)
        m->order->cloths[m->cloths_placed++] = world->cloths[object->item];
    else
        m->order->colliders[m->colliders_placed++] =
            world->contact->colliders[object->item - world->cloth_count];
}

static void place_saved(void *context, stream *s, uint64_t id, bool is_cloth) {
    matching *m = context;
    keyed *object = find(m, id);
    if (object && object->extra)
        twill_stream_fail(s, TWILL_BAD_DATA, "has one id twice");
    else if (object && is_cloth != (object->item < m->world->cloth_count))
        twill_stream_fail(s, TWILL_BAD_DATA,
                          is_cloth ? "has a cloth with the id that a collider has now"
                                   : "has a collider with the id that a cloth has now");
    else if (object)
        place_once(m, object);
}

static uint64_t id_of(const twill_world *world, uint32_t item) {
    return item < world->cloth_count ? world->cloths[item]->id
                                     : world->contact->colliders[item - world->cloth_count]->id;
}

twill_status twill_match_ids(const twill_world *world, const contents *file, heap *scratch,
                             object_order *order, twill_error *error) {
    const uint32_t count = world->cloth_count + count_colliders(world);
    matching m = {world, TAKE(scratch, keyed, 2 * (size_t)count), count, order, 0, 0};
    order->cloths = TAKE(scratch, twill_cloth *, world->cloth_count);
    order->colliders = TAKE(scratch, twill_collider *, count_colliders(world));
    if (scratch->failed)
        return NO_MEMORY(error, "the snapshot's ids");
    for (uint32_t k = 0; k < count; k++)
        m.objects[k] = (keyed){id_of(world, k), k, false};
    twill_sort(m.objects, m.objects + count, count);
    TRY(twill_read_file(file, STREAM_CHECK, twill_walk_ids, &(id_walk){place_saved, &m}, error));
    for (uint32_t k = 0; k < count; k++)
        place_once(&m, find(&m, id_of(world, k)));
    return TWILL_OK;
}

void twill_swap_order(twill_world *world, const object_order *order) {
    for (uint32_t k = 0; k < world->cloth_count; k++) {
        twill_cloth *cloth = order->cloths[k];
        order->cloths[k] = world->cloths[k];
        world->cloths[k] = cloth;
        cloth->index = k;
    }
    for (uint32_t k = 0; k < count_colliders(world); k++) {
        twill_collider *collider = order->colliders[k];
        order->colliders[k] = world->contact->colliders[k];
        world->contact->colliders[k] = collider;
        collider->index = k;
    }
}
