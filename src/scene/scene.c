#include "scene/scene.h"

#include "scene/base/context.h"
#include "scene/base/file.h"
#include "scene/base/limits.h"
#include "scene/mesh/rig.h"

#include <string.h>

const char *const quality_names[] = {"fast", "default", "stiff", "accurate", NULL};
const char *const multilevel_names[] = {"auto", "off", "on", NULL};
const char *const contact_names[] = {"exact", "quick", NULL};
const char *const shape_names[] = {"plane", "sphere", "capsule", "box", "hull", "mesh", NULL};

typedef struct loaded_mesh {
    const char *path;
    uint64_t request_hash, content_hash;
    const mesh *shape;
} loaded_mesh;

void scene_init(scene *s, context *ctx, const char *name) {
    *s = (scene){.ctx = ctx,
                 .memory = pool_in(ctx),
                 .frames = 180,
                 .dimensions = 3,
                 .fps = 60,
                 .longest_step = 1,
                 .gravity = {0, -9.81, 0},
                 .gravity_delay = -1,
                 .quality = TWILL_QUALITY_DEFAULT,
                 .view = {.azimuth = 35, .elevation = 20}};
    s->name = pool_text(&s->memory, name);
}

scene_cloth *scene_add_cloth(scene *s, const mesh *shape) {
    twill_pattern_def def;
    twill_pattern_defaults(&def, sizeof def);
    GROW(&s->memory, s->cloths, (size_t)s->cloth_count + 1);
    scene_cloth *cloth = &s->cloths[s->cloth_count++];
    *cloth = (scene_cloth){.source = {.shape = shape, .scale = 1},
                           .weld = def.weld,
                           .keep_motion = true,
                           .sewing_speed = def.sewing_speed,
                           .color = {-1, 0, 0}};
    twill_cloth_defaults(&cloth->settings, sizeof cloth->settings);
    twill_fabric_defaults(&cloth->fabric, sizeof cloth->fabric);
    (void)twill_fabric_preset(&cloth->fabric, "cotton", NULL);
    return cloth;
}

scene_collider *scene_add_collider(scene *s, twill_shape shape) {
    twill_collider_def def;
    twill_collider_defaults(&def, sizeof def);
    GROW(&s->memory, s->colliders, (size_t)s->collider_count + 1);
    scene_collider *collider = &s->colliders[s->collider_count++];
    *collider = (scene_collider){.shape = shape,
                                 .normal = {0, 1, 0},
                                 .friction = 0.4,
                                 .pop_distance = def.pop_distance,
                                 .pop_angle = def.pop_angle,
                                 .layers = UINT32_MAX,
                                 .present = ALWAYS,
                                 .source.scale = 1};
    return collider;
}

pin_group *scene_add_pins(scene *s, scene_cloth *cloth, vertex_list vertices) {
    GROW(&s->memory, cloth->pins, (size_t)cloth->pin_count + 1);
    cloth->pins[cloth->pin_count] =
        (pin_group){.vertices = vertices, .held = ALWAYS, .body = NO_BODY};
    return &cloth->pins[cloth->pin_count++];
}

static uint64_t hash_text(uint64_t hash, const char *text) {
    return text ? hash_bytes(hash, text, strlen(text) + 1) : hash_bytes(hash, "\1", 1);
}

static uint64_t hash_names(uint64_t hash, const char *const *names) {
    for (; names && *names; names++) {
        hash = hash_text(hash, *names);
    }
    return hash_text(hash, names ? "" : NULL);
}

static uint64_t hash_content(const mesh *m) {
    size_t vertices = m->vertex_count;
    size_t triangles = m->triangle_count;
    uint64_t hash = hash_bytes(vertices, m->positions, 3 * vertices * sizeof(float));
    hash = hash_bytes(hash + triangles, m->triangles, 3 * triangles * sizeof(uint32_t));
    hash = hash_bytes(hash + 1, m->rest, m->rest ? 3 * vertices * sizeof(float) : 0);
    hash = hash_bytes(hash + 1, m->uvs, m->uvs ? 6 * triangles * sizeof(float) : 0);
    hash = hash_bytes(hash + 1, m->paint, m->paint ? vertices * sizeof(float) : 0);
    hash = hash_bytes(hash + 1, m->stitches, m->stitch_count * sizeof(twill_stitch));
    hash = hash_text(hash, m->gltf_path);
    for (uint32_t i = 0; i < m->part_count; i++) {
        mesh_part part = m->parts[i];
        hash = hash_text(hash_text(hash + part.first_triangle, part.object), part.group);
        hash = hash_text(hash + part.file_mesh, part.material);
    }
    return hash;
}

/* Returns an earlier mesh that is the same, if there is one. */
static const mesh *keep(scene *s, loaded_mesh entry) {
    entry.content_hash = hash_content(entry.shape);
    for (uint32_t i = 0; i < s->mesh_count && !entry.shape->rig; i++) {
        const mesh *other = s->meshes[i].shape;
        if (s->meshes[i].content_hash == entry.content_hash && !other->rig &&
            other->vertex_count == entry.shape->vertex_count) {
            entry.shape = other;
            break;
        }
    }
    GROW(&s->memory, s->meshes, (size_t)s->mesh_count + 1);
    s->meshes[s->mesh_count++] = entry;
    return entry.shape;
}

const mesh *scene_keep_mesh(scene *s, const mesh *generated) {
    return keep(s, (loaded_mesh){.path = "", .shape = generated});
}

static bool find_or_load(scene *s, const mesh_request *request, const mesh **out) {
    uint64_t hash = hash_text(hash_text(0, request->path), request->animation);
    hash = hash_names(hash_names(hash, request->nodes), request->without);
    for (uint32_t i = 0; i < s->mesh_count; i++) {
        if (s->meshes[i].request_hash == hash) {
            *out = s->meshes[i].shape;
            return true;
        }
    }
    mesh *shape = NEW(&s->memory, mesh, 1);
    if (!mesh_load(&s->memory, request, shape)) {
        return false;
    }
    shape->rest = s->rest_as_stored ? NULL : shape->rest;
    *out = keep(s, (loaded_mesh){pool_text(&s->memory, request->path), hash, 0, shape});
    return true;
}

bool scene_check_vertices(context *ctx, double total) {
    return total <= MAX_SCENE_VERTICES ||
           refuse(ctx, "the scene has more vertices than the limit of %d", MAX_SCENE_VERTICES);
}

bool scene_count_vertices(scene *s, uint32_t count) {
    s->vertex_total += count;
    return scene_check_vertices(s->ctx, (double)s->vertex_total);
}

/* A mesh can have many more triangles than vertices, and they cost as much. */
bool scene_load_mesh(scene *s, const mesh_request *request, const mesh **out) {
    return find_or_load(s, request, out) &&
           scene_count_vertices(
               s, (uint32_t)greater((*out)->vertex_count, (*out)->triangle_count / 2.0));
}

bool scene_uses_file(const scene *s, const char *path) {
    for (uint32_t i = 0; i < s->mesh_count; i++) {
        if (same_file(s->meshes[i].path, path)) {
            return true;
        }
        const mesh *shape = s->meshes[i].shape;
        for (uint32_t k = 0; k < shape->side_file_count; k++) {
            if (same_file(shape->side_files[k], path)) {
                return true;
            }
        }
    }
    return same_file(s->name, path);
}

bool span_holds(const scene *s, span when, double step) {
    double start = (step + 1e-6) / s->fps; /* allows for the rounding of the span's times */
    return when.from <= start && start < when.until;
}

vec3 scene_up(const scene *s) {
    return norm(s->gravity) > 0 ? unit(mul(s->gravity, -1)) : (vec3){0, 1, 0};
}

static void append(scene *s, vertex_list *list, uint32_t vertex) {
    GROW(&s->memory, list->items, (size_t)list->count + 1);
    list->items[list->count++] = vertex;
}

/* Vertices in no face are left out, or a stray one above the cloth would be all that is pinned. */
vertex_list select_top(scene *s, const mesh *shape, double share) {
    vec3 up = scene_up(s);
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
    size_t count = shape->lines ? shape->vertex_count : 3 * (size_t)shape->triangle_count;
    for (size_t k = 0; k < count; k++) {
        double height = dot(load3(shape->positions, shape->lines ? k : shape->triangles[k]), up);
        low = lesser(low, height);
        high = greater(high, height);
    }
    vertex_list list = {0};
    for (uint32_t i = 0; i < shape->vertex_count; i++) {
        double depth = high - dot(load3(shape->positions, i), up);
        if (depth >= 0 && depth <= share * (high - low)) {
            append(s, &list, i);
        }
    }
    if (high == low) {
        add_warning(s->ctx, "%s is level, so its top is all of it", shape->name);
    }
    return list;
}

vertex_list select_box(scene *s, placed_mesh source, bounds box) {
    vertex_list list = {0};
    for (uint32_t i = 0; i < source.shape->vertex_count; i++) {
        vec3 p = add(mul(load3(source.shape->positions, i), source.scale), source.translate);
        if (p.x >= box.low.x && p.y >= box.low.y && p.z >= box.low.z && p.x <= box.high.x &&
            p.y <= box.high.y && p.z <= box.high.z) {
            append(s, &list, i);
        }
    }
    return list;
}

vertex_list select_range(scene *s, uint32_t first, uint32_t count) {
    vertex_list list = {0};
    for (uint32_t i = 0; i < count; i++) {
        append(s, &list, first + i);
    }
    return list;
}

bool scene_set_leash(scene *s, scene_cloth *cloth, double radius, bool painted) {
    const mesh *shape = cloth->source.shape;
    if (painted && !shape->paint) {
        return refuse(s->ctx, "%s has no vertex colours to paint the leash with", shape->name);
    }
    cloth->leash.radii = NEW(&s->memory, float, shape->vertex_count);
    for (uint32_t i = 0; i < shape->vertex_count; i++) {
        cloth->leash.radii[i] = (float)(painted ? radius * shape->paint[i] : radius);
    }
    return true;
}

void placed_positions(placed_mesh source, double time, rigid by, const uint32_t *vertices,
                      uint32_t count, float *positions) {
    const mesh *shape = source.shape;
    if (shape->rig) {
        rig_pose(shape->rig, time);
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t vertex = vertices ? vertices[i] : i;
        vec3 p = shape->rig ? rig_vertex(shape, vertex) : load3(shape->positions, vertex);
        store3(positions, i, transform(by, add(mul(p, source.scale), source.translate)));
    }
}
