/* A scene's "attachments". */
#include "scene/read/fields.h"

static bool read_index(scene *s, json_t *list, size_t at, const char *what, uint32_t count,
                       uint32_t *index) {
    return read_whole(s, json_array_get(list, at), &(field){WHOLE(what, index, 0, UINT32_MAX)}) &&
           (*index < count ||
            refuse(s->ctx, "there is no %s %u, of %u in all", what, *index, count));
}

static bool read_cloths(scene *s, json_t *value, const field *f) {
    scene_attachment *set = f->out;
    if (json_array_size(value) != 2) {
        return refuse(s->ctx, "it must be the numbers of two cloths");
    }
    if (!read_index(s, value, 0, "cloth", s->cloth_count, &set->cloths[0]) ||
        !read_index(s, value, 1, "cloth", s->cloth_count, &set->cloths[1])) {
        return false;
    }
    for (const scene_attachment *other = s->attachments; other < set; other++) {
        const bool swapped = other->cloths[0] != set->cloths[0];
        if (other->cloths[swapped] == set->cloths[0] && other->cloths[!swapped] == set->cloths[1]) {
            return refuse(s->ctx,
                          "these two are already attached; give all their pairs in one list");
        }
    }
    return set->cloths[0] != set->cloths[1] ||
           refuse(s->ctx, "they must differ; \"stitches\" join a cloth to itself");
}

static bool read_pair(scene *s, json_t *value, const field *f) {
    scene_attachment *set = f->out;
    const size_t size = json_array_size(value);
    uint32_t v[2];
    float length = 0;
    if (size != 2 && size != 3) {
        return refuse(s->ctx, "a pair must be [vertex, other vertex], or those and a length");
    }
    for (size_t k = 0; k < 2; k++) {
        if (!read_index(s, value, k, "vertex", s->cloths[set->cloths[k]].source.shape->vertex_count,
                        &v[k])) {
            return false;
        }
    }
    if (size == 3 &&
        !read_float(s, json_array_get(value, 2), &(field){FLOAT("length", &length, 0, LARGEST)})) {
        return refuse_in(s->ctx, "length");
    }
    GROW(&s->memory, set->pairs, (size_t)set->count + 1);
    set->pairs[set->count++] = (twill_attachment){
        {{v[0], v[0], v[0]}, {1, 0, 0}}, {{v[1], v[1], v[1]}, {1, 0, 0}}, length};
    return true;
}

bool read_attachment(scene *s, json_t *value, const field *f) {
    (void)f;
    GROW(&s->memory, s->attachments, (size_t)s->attachment_count + 1);
    scene_attachment *set = &s->attachments[s->attachment_count++];
    *set = (scene_attachment){.count = 0};
    const field fields[] = {{FIELD("cloths", read_cloths, set), REQUIRED},
                            {EACH("pairs", read_pair, set, TWILL_MAX_VERTICES), REQUIRED},
                            {END_OF_FIELDS}};
    return read_object(s, value, fields);
}
