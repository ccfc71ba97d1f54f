/* A collider's durable sections. The order of the calls below is the format. */
#include "base/error.h"
#include "store/snapshot.h"
#include "store/store.h"

static uint64_t hash_shape(const twill_collider_def *def, uint32_t dimensions) {
    const twill_shape shape = def->shape;
    const bool round = shape == TWILL_SHAPE_SPHERE || shape == TWILL_SHAPE_CAPSULE;
    const float radii[2] = {def->radius, shape == TWILL_SHAPE_CAPSULE && def->radius_b > 0
                                             ? def->radius_b
                                             : def->radius};
    uint64_t hash = twill_hash(HASH_START, &(uint32_t){(uint32_t)shape}, sizeof(uint32_t));
    if (shape == TWILL_SHAPE_PLANE || shape == TWILL_SHAPE_SPHERE || shape == TWILL_SHAPE_BOX)
        hash = twill_hash(hash, def->center, sizeof def->center);
    if (shape == TWILL_SHAPE_PLANE)
        hash = twill_hash(hash, def->normal, sizeof def->normal);
    if (shape == TWILL_SHAPE_CAPSULE)
        hash = twill_hash(twill_hash(hash, def->a, sizeof def->a), def->b, sizeof def->b);
    if (shape == TWILL_SHAPE_BOX)
        hash = twill_hash(hash, def->half_size, sizeof def->half_size);
    if (round)
        hash = twill_hash(hash, radii, sizeof radii);
    const size_t stride = def->position_stride ? def->position_stride / sizeof(float) : 3;
    for (size_t v = 0; shape >= TWILL_SHAPE_HULL && v < def->vertex_count; v++)
        hash = twill_hash(hash, def->positions + stride * v, 3 * sizeof(float));
    if (shape == TWILL_SHAPE_MESH)
        hash = twill_hash(hash, def->triangles, 3 * sizeof(uint32_t) * def->triangle_count);
    for (uint32_t i = 0; i + 3 < dimensions; i++) {
        const float higher[3] = {def->higher_center[i], def->higher_normal[i],
                                 def->higher_half_size[i]};
        hash = twill_hash(hash, higher, sizeof higher);
    }
    return hash;
}

bool twill_identify_collider(twill_collider *collider, const twill_collider_def *def) {
    collider->identity = TAKE(&collider->heap, collider_identity, 1);
    if (collider->identity)
        *collider->identity = (collider_identity){hash_shape(def, collider->world->dimensions),
                                                  twill_v1_describe_collider(def)};
    return collider->identity != NULL;
}

static void transfer_points(stream *s, const twill_collider *c, record *points) {
    for (uint32_t v = 0; v < c->patchwork.vertex_count; v++)
        twill_stream_reals(s, &points[v], 3);
}

void twill_transfer_collider(stream *s, twill_collider *collider) {
    twill_collider *c = collider;
    section part;
    if (twill_stream_open(s, "SHAP", true, &part)) {
        twill_stream_match(s, c->identity->hash, "has a collider of another shape");
        twill_stream_close(s, &part);
    }
    if (twill_stream_enter(s, "POSE", &part)) {
        twill_stream_indices(s, &c->layers, 1, STREAM_ANY);
        twill_stream_rigid(s, &c->poses[0]);
        twill_stream_rigid(s, &c->poses[1]);
        STREAM_ITEMS(s, &c->friction, 1);
        STREAM_ITEMS(s, &c->force, 1);
        STREAM_ITEMS(s, &c->torque, 1);
        twill_stream_flag(s, &c->fresh);
        twill_stream_close(s, &part);
    }
    if (c->shape == TWILL_SHAPE_MESH && twill_stream_enter(s, "MESH", &part)) {
        transfer_points(s, c, c->points[0]);
        if (twill_stream_flag(s, &c->deforming))
            transfer_points(s, c, c->points[1]);
        twill_stream_close(s, &part);
        if (s->mode == STREAM_READ)
            twill_collider_fit(c, 0, NULL);
    }
}
