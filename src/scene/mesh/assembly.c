#include "scene/mesh/assembly.h"

#include "scene/base/limits.h"

#include <stdio.h>
#include <string.h>

bool assembly_add_node(assembly *a, rig_node node, const char *name, bool has_mesh) {
    rig *skeleton = a->skeleton;
    size_t index = skeleton->node_count++;
    GROW(a->memory, skeleton->nodes, index + 1);
    GROW(&a->scratch, a->nodes, index + 1);
    skeleton->nodes[index] = node;
    a->nodes[index] =
        (assembly_node){name, has_mesh, false, index ? a->nodes[node.parent].depth + 1 : 0};
    return a->nodes[index].depth < MAX_NODE_NESTING ||
           refuse(a->ctx, "its nodes nest deeper than the limit of %d", MAX_NODE_NESTING);
}

/* A name need not be unique, and stands for every node that has it. Letter case matters only where
 * some node has the name exactly. */
static bool mark_named(const assembly *a, const char *name, bool *marks) {
    uint32_t count = a->skeleton->node_count;
    bool found = false;
    for (int exact = 1; exact >= 0 && !found; exact--) {
        for (uint32_t i = 0; i < count; i++) {
            if (exact ? !strcmp(a->nodes[i].name, name)
                      : same_ignoring_case(a->nodes[i].name, name)) {
                marks[i] = found = true;
            }
        }
    }
    char known[MESSAGE_SIZE] = "";
    for (uint32_t i = 0; !found && i < count; i++) {
        if (a->nodes[i].has_mesh) {
            list_name(known, a->nodes[i].name);
        }
    }
    return found ||
           refuse(a->ctx, "there is no node \"%.80s\"; those with a mesh are: %s", name, known);
}

/* A named node brings all that hang from it. NULL after a failure. */
static bool *mark_nodes(assembly *a, const char *const *names, bool all_if_unnamed) {
    bool *marks = NEW(&a->scratch, bool, a->skeleton->node_count);
    marks[0] = !names && all_if_unnamed;
    for (; names && *names; names++) {
        if (!mark_named(a, *names, marks)) {
            return NULL;
        }
    }
    for (uint32_t i = 1; i < a->skeleton->node_count; i++) {
        marks[i] |= marks[a->skeleton->nodes[i].parent];
    }
    return marks;
}

bool assembly_choose(assembly *a) {
    const bool *wanted = mark_nodes(a, a->request->nodes, true);
    const bool *left_out = wanted ? mark_nodes(a, a->request->without, false) : NULL;
    if (!left_out) {
        return false;
    }
    for (uint32_t n = 0; n < a->skeleton->node_count; n++) {
        a->nodes[n].chosen = wanted[n] && !left_out[n];
    }
    a->skeleton->placed = NEW(a->memory, affine, a->skeleton->node_count);
    rig_pose(a->skeleton, 0);
    return true;
}

/* An exact match is best. FBX writes "Armature|Run" for the action "Run". */
static int likeness(const char *found, const char *wanted) {
    if (!strcmp(found, wanted)) {
        return 3;
    }
    const char *bar = strrchr(found, '|');
    return same_ignoring_case(found, wanted) ? 2 : bar && same_ignoring_case(bar + 1, wanted);
}

bool assembly_find_animation(assembly *a, const char *const *names, uint32_t count,
                             uint32_t *index) {
    const char *wanted = a->request->animation;
    int best = 0;
    char known[MESSAGE_SIZE] = "";
    for (uint32_t i = 0; i < count; i++) {
        char number[32];
        (void)snprintf(number, sizeof number, "%u", i);
        const char *name = names[i][0] ? names[i] : number;
        if (likeness(name, wanted) > best) {
            *index = i;
            best = likeness(name, wanted);
        }
        list_name(known, name);
    }
    return best > 0 || refuse(a->ctx, "there is no animation \"%.80s\"; it has: %s", wanted,
                              known[0] ? known : "none");
}

bool assembly_add_joint(assembly *a, rig_joint joint) {
    rig *skeleton = a->skeleton;
    if (skeleton->joint_count == MAX_JOINTS) {
        return refuse(a->ctx, "there are more joints than the limit of %d", MAX_JOINTS);
    }
    GROW(a->memory, skeleton->joints, (size_t)skeleton->joint_count + 1);
    skeleton->joints[skeleton->joint_count++] = joint;
    return true;
}

/* Lengthens an array of `before` items to `after`, and sets the new ones. An array that an earlier
 * piece did not need starts here. */
static float *extend(pool *memory, float *items, size_t before, size_t after, float value) {
    size_t set = items ? before : 0;
    GROW(memory, items, after);
    for (; set < after; set++) {
        items[set] = value;
    }
    return items;
}

static void add_vertices(assembly *a, const piece *p) {
    mesh *out = a->out;
    size_t first = out->vertex_count;
    size_t end = first + p->vertex_count;
    GROW(a->memory, a->skeleton->bound_positions, 3 * end);
    memcpy(a->skeleton->bound_positions + 3 * first, p->positions,
           3 * (end - first) * sizeof(float));
    size_t each = out->influences;
    GROW(a->memory, out->joints, each * end);
    memset(out->joints + each * first, 0, each * (end - first) * sizeof(uint32_t));
    out->weights = extend(a->memory, out->weights, each * first, each * end, 0);
    if (p->paint || out->paint) {
        out->paint = extend(a->memory, out->paint, first, end, 1);
    }
    for (size_t v = 0; p->paint && v < p->vertex_count; v++) {
        out->paint[first + v] = (float)clamp(p->paint[v], 0, 1);
    }
    out->vertex_count = (uint32_t)end;
}

static bool add_triangles(assembly *a, const piece *p, uint32_t first_vertex) {
    mesh *out = a->out;
    size_t first = 3 * (size_t)out->triangle_count;
    size_t count = 3 * (size_t)p->triangle_count;
    GROW(a->memory, out->triangles, first + count);
    if (p->uvs || out->uvs) {
        out->uvs = extend(a->memory, out->uvs, 2 * first, 2 * (first + count), 0);
    }
    for (size_t k = 0; k < count; k++) {
        uint32_t vertex = p->triangles[p->mirrored ? k - k % 3 + (3 - k % 3) % 3 : k];
        if (vertex >= p->vertex_count) {
            return refuse(a->ctx, "a face uses vertex %u, but there are %u", vertex,
                          p->vertex_count);
        }
        out->triangles[first + k] = first_vertex + vertex;
        if (p->uvs) {
            memcpy(&out->uvs[2 * (first + k)], &p->uvs[2 * (size_t)vertex], 2 * sizeof(float));
        }
    }
    out->triangle_count += p->triangle_count;
    return true;
}

bool assembly_add_piece(assembly *a, const piece *p, uint32_t *first) {
    mesh *out = a->out;
    if (p->vertex_count > TWILL_MAX_VERTICES - out->vertex_count ||
        p->triangle_count > TWILL_MAX_TRIANGLES - out->triangle_count) {
        return refuse(a->ctx, "it is past the limit of %u vertices or %u triangles",
                      TWILL_MAX_VERTICES, TWILL_MAX_TRIANGLES);
    }
    *first = out->vertex_count;
    GROW(a->memory, out->parts, (size_t)out->part_count + 1);
    out->parts[out->part_count++] =
        (mesh_part){.first_triangle = out->triangle_count,
                    .object = pool_text(a->memory, a->nodes[p->node].name),
                    .group = pool_text(a->memory, p->name),
                    .material = pool_text(a->memory, p->material),
                    .first_vertex = *first,
                    .vertex_count = p->vertex_count,
                    .file_mesh = p->file_mesh,
                    .file_primitive = p->file_primitive};
    add_vertices(a, p);
    return add_triangles(a, p, *first);
}

void assembly_add_weight(assembly *a, size_t vertex, uint32_t joint, float weight) {
    mesh *out = a->out;
    size_t first = out->influences * vertex;
    size_t lightest = first;
    for (size_t k = first; k < first + out->influences; k++) {
        if (out->weights[k] > 0 && out->joints[k] == joint) {
            out->weights[k] += weight;
            return;
        }
        lightest = out->weights[k] < out->weights[lightest] ? k : lightest;
    }
    if (weight > out->weights[lightest]) {
        out->joints[lightest] = joint;
        out->weights[lightest] = weight;
    }
}

/* By joint, so that their sum does not depend on the order that the file lists them in. */
static void sort_weights(uint32_t *joints, float *weights, uint32_t count) {
    for (uint32_t i = 1; i < count && weights[i] > 0; i++) {
        uint32_t joint = joints[i];
        float weight = weights[i];
        uint32_t k = i;
        for (; k > 0 && joints[k - 1] > joint; k--) {
            joints[k] = joints[k - 1];
            weights[k] = weights[k - 1];
        }
        joints[k] = joint;
        weights[k] = weight;
    }
}

bool assembly_end_piece(assembly *a, const piece *p) {
    mesh *out = a->out;
    rig *skeleton = a->skeleton;
    uint32_t own = skeleton->joint_count;
    for (size_t v = out->vertex_count - p->vertex_count; v < out->vertex_count; v++) {
        float *weights = &out->weights[out->influences * v];
        if (weights[0] == 0) {
            if (own == skeleton->joint_count &&
                !assembly_add_joint(a, (rig_joint){p->node, NO_CHANGE, own})) {
                return false;
            }
            assembly_add_weight(a, v, own, 1);
        }
        sort_weights(&out->joints[out->influences * v], weights, out->influences);
        float sum = 0;
        for (uint32_t k = 0; k < out->influences; k++) {
            sum += weights[k];
        }
        for (uint32_t k = 0; k < out->influences; k++) {
            weights[k] /= sum;
        }
    }
    return true;
}

static bool take_stored_pose(assembly *a) {
    mesh *out = a->out;
    a->skeleton->skinning = NEW(a->memory, affine, a->skeleton->joint_count);
    out->positions = NEW(a->memory, float, 3 * (size_t)out->vertex_count);
    out->rig = a->skeleton;
    rig_pose(a->skeleton, 0);
    for (uint32_t v = 0; v < out->vertex_count; v++) {
        vec3 p = rig_vertex(out, v);
        if (!(norm(p) <= TWILL_MAX_COORDINATE)) {
            return refuse(a->ctx, "vertex %u is not finite, or is over %g from zero", v,
                          (double)TWILL_MAX_COORDINATE);
        }
        store3(out->positions, v, p);
    }
    rig_find_rest(a->memory, out);
    return true;
}

static bool finish(assembly *a) {
    const mesh_request *request = a->request;
    if (a->out->triangle_count == 0 && !request->may_be_empty) {
        return refuse(a->ctx, "%s no faces",
                      request->nodes || request->without ? "the nodes have" : "it has");
    }
    if (!take_stored_pose(a)) {
        return false;
    }
    a->out->rig = request->animation ? a->skeleton : NULL;
    return !request->animation || rig_start_playing(a->ctx, a->skeleton);
}

bool asset_load(pool *memory, asset_reader *read, const mesh_request *request, mesh *out) {
    assembly a = {.ctx = memory->ctx,
                  .memory = memory,
                  .scratch = pool_in(memory->ctx),
                  .request = request,
                  .out = out,
                  .skeleton = NEW(memory, rig, 1)};
    out->influences = 4;
    bool ok = (!a.ctx->isolate || survives_reading(&a, read)) && read(&a) && finish(&a);
    pool_free(&a.scratch);
    return ok;
}
