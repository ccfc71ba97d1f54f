/* The materials and textures of a glTF input, copied into the output. */
#include "cli/base/limits.h"
#include "cli/base/message.h"
#include "cli/output/gltf.h"

#include <string.h>

static gltf_source *input_at(gltf *g, const char *path) {
    for (gltf_source *w = g->sources; w; w = w->next) {
        if (!strcmp(w->doc.path, path)) {
            return w;
        }
    }
    gltf_source *w = NEW(&g->out->memory, gltf_source, 1);
    if (!document_open(&w->doc, &g->out->memory, path)) {
        return NULL;
    }
    w->copied = hold_json(&g->out->memory, json_object());
    w->next = g->sources;
    return g->sources = w;
}

document *gltf_input(gltf *g, const char *path) {
    gltf_source *w = input_at(g, path);
    return w ? &w->doc : NULL;
}

typedef int copier(gltf *g, gltf_source *from, json_t *item);

/* Copies an item of a list once, and gives its index in the output, or GLTF_NONE. */
static int copy_once(gltf *g, gltf_source *from, const char *list, const json_t *index,
                     copier *copy, int variant) {
    char name[64];
    (void)snprintf(name, sizeof name, "%s %.0f %d", list, json_number_value(index), variant);
    if (!json_object_get(from->copied, name)) {
        json_t *item = document_item(&from->doc, list, index);
        set_member(from->doc.ctx, from->copied, name, json_integer(GLTF_NONE)); /* ends a cycle */
        set_member(from->doc.ctx, from->copied, name,
                   json_integer(item ? copy(g, from, item) : GLTF_NONE));
    }
    return (int)json_integer_value(json_object_get(from->copied, name));
}

/* Anything that is not a picture stays out of the output, whatever file a URI names. */
static const char *picture_type(bytes data) {
    static const struct {
        size_t at;
        const char *mark, *type;
    } kinds[] = {{0, "\x89PNG", "image/png"},
                 {0, "\xFF\xD8\xFF", "image/jpeg"},
                 {8, "WEBP", "image/webp"},
                 {0, "\xABKTX", "image/ktx2"},
                 {4, "ftypavif", "image/avif"}};
    for (size_t i = 0; data.size >= 12 && i < sizeof kinds / sizeof *kinds; i++) {
        if (!memcmp(data.data + kinds[i].at, kinds[i].mark, strlen(kinds[i].mark))) {
            return kinds[i].type;
        }
    }
    return NULL;
}

static int copy_image(gltf *g, gltf_source *from, json_t *image) {
    const char *uri = document_text(image, "uri");
    pool scratch = pool_in(command_context());
    bytes data;
    int index = GLTF_NONE;
    if ((uri[0] ? document_uri(&from->doc, &scratch, uri, &data)
                : document_view(&from->doc, json_object_get(image, "bufferView"), &data)) &&
        (picture_type(data) || fail("it is not PNG, JPEG, WebP, KTX2 or AVIF"))) {
        index = gltf_add(g, "images",
                         json_pack("{si ss sO*}", "bufferView", gltf_bytes(g, data), "mimeType",
                                   picture_type(data), "name", json_object_get(image, "name")));
    } else {
        add_warning(g->told, "%s: a texture of %s is left out: %s", g->out->file.path,
                    from->doc.path, failure_text());
    }
    pool_free(&scratch);
    return index;
}

static void declare(gltf *g, const gltf_source *from, const char *extension) {
    static const char *const lists[] = {"extensionsUsed", "extensionsRequired"};
    const document written = {.root = g->root};
    for (int i = 0; i < 2; i++) {
        if ((i == 0 || document_lists(&from->doc, lists[i], extension)) &&
            !document_lists(&written, lists[i], extension)) {
            gltf_add(g, lists[i], json_string(extension));
        }
    }
}

static json_t *copy_value(gltf *g, gltf_source *from, json_t *value);

/* Other extensions may hold indices into lists that are not copied. */
static json_t *copy_extensions(gltf *g, gltf_source *from, json_t *extensions) {
    json_t *copy = json_object();
    for (void *at = json_object_iter(extensions); at; at = json_object_iter_next(extensions, at)) {
        const char *name = json_object_iter_key(at);
        bool known = !strncmp(name, "KHR_materials_", 14) || !strncmp(name, "KHR_texture_", 12) ||
                     !strncmp(name, "EXT_texture_", 12);
        if (known &&
            json_object_set_new(copy, name, copy_value(g, from, json_object_iter_value(at))) == 0) {
            declare(g, from, name);
        }
    }
    if (json_object_size(copy) == 0) {
        json_decref(copy);
        return NULL;
    }
    return copy;
}

static int copy_sampler(gltf *g, gltf_source *from, json_t *sampler) {
    json_t *copy = copy_value(g, from, sampler);
    return copy ? gltf_add(g, "samplers", copy) : GLTF_NONE;
}

static int copy_texture(gltf *g, gltf_source *from, json_t *texture) {
    json_t *copy = copy_value(g, from, texture);
    return copy ? gltf_add(g, "textures", copy) : GLTF_NONE;
}

/* An object that refers to something which could not be copied is left out, and gives NULL. */
static json_t *copy_object(gltf *g, gltf_source *from, json_t *object) {
    static const struct {
        const char *member, *list;
        copier *copy;
    } links[] = {{"index", "textures", copy_texture},
                 {"source", "images", copy_image},
                 {"sampler", "samplers", copy_sampler}};
    json_t *copy = json_object();
    for (void *at = json_object_iter(object); copy && at; at = json_object_iter_next(object, at)) {
        const char *name = json_object_iter_key(at);
        json_t *value = json_object_iter_value(at);
        size_t k = 0;
        while (k < 3 && strcmp(name, links[k].member) != 0) {
            k++;
        }
        int index = k < 3 && g->depth < MAX_SCENE_NESTING
                        ? copy_once(g, from, links[k].list, value, links[k].copy, 0)
                        : GLTF_NONE;
        if (k < 3 && index == GLTF_NONE) {
            json_decref(copy);
            copy = NULL;
        } else if (k < 3) {
            json_object_set_new(copy, name, json_integer(index));
        } else if (strcmp(name, "extras") != 0) {
            json_object_set_new(
                copy, name,
                (strcmp(name, "extensions") ? copy_value : copy_extensions)(g, from, value));
        }
    }
    return copy;
}

/* The reader takes every number as real, but glTF's integers must be written as such. */
static json_t *copy_value(gltf *g, gltf_source *from, json_t *value) {
    double number = json_number_value(value);
    if (json_is_number(value) && number == floor(number) && fabs(number) < INT32_MAX) {
        return json_integer((json_int_t)number);
    }
    if (!json_is_object(value)) {
        return json_deep_copy(value);
    }
    g->depth++;
    json_t *copy = copy_object(g, from, value);
    g->depth--;
    return copy;
}

static int copy_material(gltf *g, gltf_source *from, json_t *material) {
    json_t *copy = copy_value(g, from, material);
    return copy ? gltf_add(g, "materials", copy) : GLTF_NONE;
}

int gltf_copy_material(gltf *g, const char *path, const json_t *index, bool two_sided) {
    int copied = copy_once(g, input_at(g, path), "materials", index, copy_material, two_sided);
    if (copied != GLTF_NONE && two_sided) {
        json_object_set_new(gltf_item(g, "materials", copied), "doubleSided", json_true());
    }
    return copied;
}
