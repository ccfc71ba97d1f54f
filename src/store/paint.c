/* The terms of bending, which a pattern does not keep, found again from its source. */
#include "model/paint.h"
#include "store/source.h"
#include "store/store.h"

static bool unpack(const twill_pattern *pattern, heap *scratch, v1_pattern *source) {
    size_t bytes = 0;
    if (twill_write_pattern(pattern, NULL, 0, &bytes, NULL) != TWILL_OK)
        return false;
    uint8_t *file = TAKE(scratch, uint8_t, bytes);
    return file && twill_write_pattern(pattern, file, bytes, &bytes, NULL) == TWILL_OK &&
           twill_unpack_source(file, bytes, scratch, source, &(line_list){0}, NULL) == TWILL_OK;
}

/* The first stages of the bake give the same faces as they did, in the same order. */
static bool list_terms(twill_cloth *cloth, surface *s) {
    paint_room *room = cloth->paint.room;
    if (!twill_weld(s) || !twill_connect(s))
        return false;
    twill_flatten(s);
    bend_term *terms = TAKE(&s->scratch, bend_term, 3 * (size_t)s->face_count);
    uint32_t count = 0;
    for (uint32_t f = 0; terms && f < s->face_count; f++)
        count += twill_bend_terms(s, f, terms + count);
    room->terms = terms ? TAKE(&cloth->heap, bend_term, count + 1) : NULL;
    if (!room->terms)
        return false;
    for (uint32_t n = 0; n < count; n++) {
        room->terms[n] = terms[n];
        for (uint32_t k = 0; k < terms[n].node_count; k++)
            room->terms[n].nodes[k] =
                cloth->pattern->particle_of[s->nodes[terms[n].nodes[k]].vertex];
    }
    room->term_count = count;
    return true;
}

bool twill_reserve_any_paint(twill_cloth *cloth, twill_paint kind, bool varies) {
    const twill_pattern *pattern = cloth->pattern;
    if (!twill_reserve_paint(cloth, kind))
        return false;
    if (kind != TWILL_PAINT_BEND || !varies || cloth->paint.room->terms ||
        pattern->triangle_count == 0)
        return true;
    const heap empty = twill_heap(&cloth->heap.allocator, NULL);
    twill_pattern unkept = {.heap = empty,
                            .vertex_count = pattern->vertex_count,
                            .fabrics = pattern->fabrics,
                            .fabric_count = pattern->fabric_count};
    v1_pattern source = {.def = {.size = sizeof source.def}};
    surface s = {
        .def = &source.def, .tuning = &twill_tuning.bake, .pattern = &unkept, .scratch = empty};
    const bool listed = unpack(pattern, &s.scratch, &source) && list_terms(cloth, &s);
    twill_heap_release(&s.scratch);
    twill_heap_release(&unkept.heap);
    return listed;
}
