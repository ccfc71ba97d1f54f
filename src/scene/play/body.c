/* A collider's mesh. The library skins an animated one from its joints. One with animated morph
 * targets, or with more than four joints to a vertex, is posed here. */
#include "scene/mesh/rig.h"
#include "scene/play/simulation.h"

static bool follows_joints(const mesh *shape) {
    return shape->rig && shape->rig->morph_count == 0 && shape->influences == 4;
}

static void write_positions(const scene_collider *collider, double time, float *positions) {
    rigid to_pivot = {NO_TURN, mul(motion_pivot(collider->path), -1)};
    placed_positions(collider->source, time, to_pivot, NULL, collider->source.shape->vertex_count,
                     positions);
}

static void write_matrices(const scene_collider *collider, double time, float *matrices) {
    const rig *skeleton = collider->source.shape->rig;
    double scale = collider->source.scale;
    affine place = affine_of_parts(sub(collider->source.translate, motion_pivot(collider->path)),
                                   NO_TURN, (vec3){scale, scale, scale});
    rig_pose(skeleton, time);
    for (size_t j = 0; j < skeleton->joint_count; j++) {
        store_matrix(matrices + 16 * j, affine_compose(place, skeleton->skinning[j]));
    }
}

void describe_collider_mesh(simulation *sim, const scene_collider *collider,
                            twill_collider_def *def) {
    const mesh *shape = collider->source.shape;
    write_positions(collider, 0, sim->scratch);
    def->positions = sim->scratch;
    def->vertex_count = shape->vertex_count;
    if (collider->shape == TWILL_SHAPE_MESH) {
        def->triangles = shape->triangles;
        def->triangle_count = shape->triangle_count;
    }
    if (follows_joints(shape)) {
        def->joints = shape->joints;
        def->weights = shape->weights;
        def->joint_count = shape->rig->joint_count;
        def->bind_positions = shape->rig->bound_positions;
    }
}

bool pose_collider_mesh(simulation *sim, uint32_t index, double time) {
    const scene_collider *collider = &sim->s->colliders[index];
    const mesh *shape = collider->source.shape;
    twill_collider *handle = sim->colliders[index];
    twill_error *error = &sim->ctx->library;
    if (follows_joints(shape)) {
        write_matrices(collider, time, sim->scratch);
        return succeeded(sim->ctx, twill_collider_set_joints(handle, sim->scratch,
                                                             shape->rig->joint_count, error));
    }
    write_positions(collider, time, sim->scratch);
    return succeeded(sim->ctx, twill_collider_deform(handle, sim->scratch, 0, error));
}
