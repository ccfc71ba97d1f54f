/* Version 2 of a snapshot: a stamp, the world, its objects, and the cache. */
#include "store/snapshot.h"

#include "base/error.h"
#include "base/system.h"
#include "store/store.h"

static const format snapshot_format = {"snapshot", "TWILLSNP", 2, 8 * sizeof(real)};

typedef struct transfer {
    twill_world *world;
    bool by_id; /* the objects that the file names then come first, in its order */
    bool warm;  /* whether the cache is of use */
} transfer;

static void transfer_fields(stream *s, twill_world *world) {
    const uint64_t steps = twill_stream_long(s, world->step_count);
    if (s->mode == STREAM_READ)
        world->step_count = steps;
    twill_stream_doubles(s, &world->time, 1);
    STREAM_ITEMS(s, &world->gravity, 1);
    STREAM_ITEMS(s, &world->wind, 1);
}

static void transfer_object(stream *s, const transfer *t, object_kind kind, uint32_t index) {
    if (kind == OBJECT_CLOTH)
        twill_transfer_cloth(s, t->world->cloths[index]);
    else if (kind == OBJECT_COLLIDER)
        twill_transfer_collider(s, t->world->contact->colliders[index]);
    else if (kind == OBJECT_BODY)
        twill_transfer_body(s, t->world->bodies->bodies[index]);
    else
        twill_transfer_joint(s, t->world->bodies->joints[index], t->by_id);
}

/* Gives how many of them the file names. */
static uint32_t transfer_objects(stream *s, transfer *t, object_kind kind) {
    static const char *const problems[] = {
        "has another number of cloths", "has another number of colliders",
        "has another number of bodies", "has another number of joints"};
    const uint32_t count = twill_object_count(t->world, kind);
    bool same = true;
    uint32_t next = 0;
    section object;
    while (twill_stream_open(s, twill_object_tag(kind), next < count, &object)) {
        const uint64_t own = next < count ? twill_object_id(t->world, kind, next) : 0;
        const uint64_t id = twill_stream_long(s, own);
        if (next == count || (t->by_id && id != own)) {
            same = false;
            twill_stream_skip(s);
        } else {
            transfer_object(s, t, kind, next++);
        }
        twill_stream_close(s, &object);
    }
    if (same && next == count)
        return next;
    t->warm = false;
    if (!t->by_id)
        twill_stream_fail(s, TWILL_BAD_DATA, problems[kind]);
    return next;
}

static void transfer_world(void *object, stream *s) {
    transfer *t = object;
    section part;
    t->warm = twill_stream_open(s, "STMP", true, &part);
    if (t->warm) {
        const uint64_t stamp = twill_cache_stamp(t->world);
        t->warm = twill_stream_long(s, stamp) == stamp;
        twill_stream_close(s, &part);
    }
    if (twill_stream_enter(s, "WRLD", &part)) {
        transfer_fields(s, t->world);
        twill_stream_close(s, &part);
    }
    twill_transfer_space(s, t->world);
    const uint32_t named = transfer_objects(s, t, OBJECT_CLOTH);
    for (object_kind kind = OBJECT_COLLIDER; kind < OBJECT_KINDS; kind++)
        transfer_objects(s, t, kind);
    twill_transfer_attachments(s, t->world, named, t->by_id);
    twill_transfer_body_pins(s, t->world, named, t->by_id);
    if (!twill_stream_open(s, "CACH", true, &part)) {
        t->warm = false;
        return;
    }
    if (t->warm)
        twill_transfer_cache(s, t->world);
    else
        twill_stream_skip(s);
    twill_stream_close(s, &part);
}

twill_status twill_write_snapshot(const twill_world *world, void *buffer, size_t capacity,
                                  size_t *bytes, twill_error *error) {
    transfer t = {.world = (twill_world *)world};
    const float_mode mode = twill_enter_float_mode();
    const twill_status status =
        twill_write_file(&snapshot_format, transfer_world, &t, buffer, capacity, bytes, error);
    twill_leave_float_mode(mode);
    return status;
}

static twill_status open_with_ids(const void *buffer, size_t bytes, contents *file,
                                  twill_error *error) {
    TRY(twill_open_file(&snapshot_format, buffer, bytes, file, error));
    if (file->version == 1)
        return FAIL(error, TWILL_BAD_DATA,
                    "the snapshot is of release 1.0, which had no ids; use twill_world_restore");
    return TWILL_OK;
}

static twill_status restore(transfer *t, contents *file, heap *scratch, twill_error *error) {
    object_order order = {0};
    if (file->version == 1)
        TRY(twill_upgrade_snapshot(t->world, scratch, file, error));
    if (t->by_id) {
        TRY(twill_match_ids(t->world, file, scratch, &order, error));
        twill_swap_order(t->world, &order);
    }
    const twill_status status = twill_read_file(file, STREAM_CHECK, transfer_world, t, error);
    if (status != TWILL_OK) {
        if (t->by_id)
            twill_swap_order(t->world, &order);
        return status;
    }
    TRY(twill_read_file(file, STREAM_READ, transfer_world, t, error));
    if (!t->warm)
        twill_start_cold(t->world);
    return TWILL_OK;
}

twill_status twill_read_snapshot(twill_world *world, const void *buffer, size_t bytes, bool by_id,
                                 twill_error *error) {
    contents file;
    TRY(by_id ? open_with_ids(buffer, bytes, &file, error)
              : twill_open_file(&snapshot_format, buffer, bytes, &file, error));
    transfer t = {.world = world, .by_id = by_id};
    heap scratch = twill_heap(&world->heap.allocator, NULL);
    const float_mode mode = twill_enter_float_mode();
    const twill_status status = restore(&t, &file, &scratch, error);
    twill_leave_float_mode(mode);
    twill_heap_release(&scratch);
    return status;
}

typedef struct id_list {
    uint64_t *ids;
    uint32_t capacity, count;
} id_list;

static void list_id(void *context, stream *s, uint64_t id, object_kind kind) {
    id_list *list = context;
    (void)kind;
    if (s->mode == STREAM_READ && list->count < list->capacity)
        list->ids[list->count] = id;
    list->count += s->mode == STREAM_READ;
}

twill_status twill_read_snapshot_ids(const void *buffer, size_t bytes, uint64_t *ids,
                                     uint32_t capacity, uint32_t *count, twill_error *error) {
    contents file;
    id_list list = {.capacity = capacity};
    id_walk walk = {list_id, &list};
    list.ids = ids;
    TRY(open_with_ids(buffer, bytes, &file, error));
    TRY(twill_read_file(&file, STREAM_CHECK, twill_walk_ids, &walk, error));
    TRY(twill_read_file(&file, STREAM_READ, twill_walk_ids, &walk, error));
    *count = list.count;
    return TWILL_OK;
}
