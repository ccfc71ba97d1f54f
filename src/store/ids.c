/* Matches the objects of a snapshot with those of a world by their ids. */
#include "base/error.h"
#include "base/sort.h"
#include "store/snapshot.h"

const char *twill_object_tag(object_kind kind) {
    static const char *const tags[] = {"CLTH", "COLL", "BODY", "JOIN"};
    return tags[kind];
}

uint32_t twill_object_count(const twill_world *world, object_kind kind) {
    return kind == OBJECT_CLOTH      ? world->cloth_count
           : kind == OBJECT_COLLIDER ? count_colliders(world)
           : kind == OBJECT_BODY     ? body_count_of(world)
                                     : joint_count_of(world);
}

uint64_t twill_object_id(const twill_world *world, object_kind kind, uint32_t index) {
    return kind == OBJECT_CLOTH      ? world->cloths[index]->id
           : kind == OBJECT_COLLIDER ? world->contact->colliders[index]->id
           : kind == OBJECT_BODY     ? world->bodies->bodies[index]->id
                                     : world->bodies->joints[index]->id;
}

static void *object_at(const twill_world *world, object_kind kind, uint32_t index) {
    return kind == OBJECT_CLOTH      ? (void *)world->cloths[index]
           : kind == OBJECT_COLLIDER ? (void *)world->contact->colliders[index]
           : kind == OBJECT_BODY     ? (void *)world->bodies->bodies[index]
                                     : (void *)world->bodies->joints[index];
}

static void put_object(twill_world *world, object_kind kind, uint32_t index, void *object) {
    if (kind == OBJECT_CLOTH)
        (world->cloths[index] = object)->index = index;
    else if (kind == OBJECT_COLLIDER)
        (world->contact->colliders[index] = object)->index = index;
    else if (kind == OBJECT_BODY)
        (world->bodies->bodies[index] = object)->index = index;
    else
        (world->bodies->joints[index] = object)->index = index;
}

static void skip_section(stream *s, const char *tag) {
    section part;
    while (twill_stream_open(s, tag, true, &part)) {
        twill_stream_skip(s);
        twill_stream_close(s, &part);
    }
}

void twill_walk_ids(void *walk, stream *s) {
    const id_walk *w = walk;
    section object;
    skip_section(s, "STMP");
    skip_section(s, "WRLD");
    skip_section(s, "SPAC");
    for (object_kind kind = OBJECT_CLOTH; kind < OBJECT_KINDS; kind++)
        while (twill_stream_open(s, twill_object_tag(kind), true, &object)) {
            w->found(w->context, s, twill_stream_long(s, 0), kind);
            twill_stream_skip(s);
            twill_stream_close(s, &object);
        }
    skip_section(s, "ATTA");
    skip_section(s, "CACH");
}

typedef struct matching {
    const twill_world *world;
    keyed *objects; /* by id. The item is the index; `extra` is twice the kind, plus 1 if placed */
    uint32_t count;
    const object_order *order;
    uint32_t placed[OBJECT_KINDS];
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
    const object_kind kind = (object_kind)(object->extra / 2);
    if (object->extra % 2 == 0)
        m->order->of[kind][m->placed[kind]++] = object_at(m->world, kind, object->item);
    object->extra |= 1;
}

static void place_saved(void *context, stream *s, uint64_t id, object_kind kind) {
    static const char *const problems[] = {
        "has another kind of object with the id that a cloth has now",
        "has another kind of object with the id that a collider has now",
        "has another kind of object with the id that a body has now",
        "has another kind of object with the id that a joint has now"};
    matching *m = context;
    keyed *object = find(m, id);
    if (object && object->extra % 2)
        twill_stream_fail(s, TWILL_BAD_DATA, "has one id twice");
    else if (object && object->extra / 2 != kind)
        twill_stream_fail(s, TWILL_BAD_DATA, problems[object->extra / 2]);
    else if (object)
        place_once(m, object);
}

twill_status twill_match_ids(const twill_world *world, const contents *file, heap *scratch,
                             object_order *order, twill_error *error) {
    matching m = {.world = world, .order = order};
    size_t total = 0;
    for (object_kind kind = OBJECT_CLOTH; kind < OBJECT_KINDS; kind++) {
        order->of[kind] = TAKE(scratch, void *, twill_object_count(world, kind));
        total += twill_object_count(world, kind);
    }
    m.objects = TAKE(scratch, keyed, 2 * total);
    if (scratch->failed)
        return NO_MEMORY(error, "the snapshot's ids");
    for (object_kind kind = OBJECT_CLOTH; kind < OBJECT_KINDS; kind++)
        for (uint32_t k = 0; k < twill_object_count(world, kind); k++)
            m.objects[m.count++] = (keyed){twill_object_id(world, kind, k), k, 2 * (uint32_t)kind};
    twill_sort(m.objects, m.objects + m.count, m.count);
    TRY(twill_read_file(file, STREAM_CHECK, twill_walk_ids, &(id_walk){place_saved, &m}, error));
    for (object_kind kind = OBJECT_CLOTH; kind < OBJECT_KINDS; kind++)
        for (uint32_t k = 0; k < twill_object_count(world, kind); k++)
            place_once(&m, find(&m, twill_object_id(world, kind, k)));
    return TWILL_OK;
}

void twill_swap_order(twill_world *world, const object_order *order) {
    for (object_kind kind = OBJECT_CLOTH; kind < OBJECT_KINDS; kind++)
        for (uint32_t k = 0; k < twill_object_count(world, kind); k++) {
            void *object = order->of[kind][k];
            order->of[kind][k] = object_at(world, kind, k);
            put_object(world, kind, k, object);
        }
    for (uint32_t k = 0; k < body_count_of(world); k++)
        world->bodies->bodies[k]->joints = NULL;
    for (uint32_t k = 0; k < joint_count_of(world); k++)
        twill_link_joint(world->bodies->joints[k]);
}
