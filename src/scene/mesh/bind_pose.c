/* The shape that a skinned mesh was modelled in. */
#include "scene/mesh/rig.h"

static affine affine_inverse(affine m) {
    double share = 1 / dot(m.x, cross(m.y, m.z));
    vec3 a = mul(cross(m.y, m.z), share);
    vec3 b = mul(cross(m.z, m.x), share);
    vec3 c = mul(cross(m.x, m.y), share);
    affine back = {{a.x, b.x, c.x}, {a.y, b.y, c.y}, {a.z, b.z, c.z}, {0, 0, 0}};
    back.origin = mul(affine_direction(back, m.origin), -1);
    return back;
}

/* In the bind pose all of a skin's joints have one transform. Of the joints that the mesh follows,
 * it is taken from the one nearest the root, which has the file's units and axes, or from one that
 * an earlier skin has placed, so that the seams between skins stay closed. */
static void pose_as_bound(pool *scratch, const mesh *shape) {
    const rig *skeleton = shape->rig;
    const rig_joint *joints = skeleton->joints;
    bool *settled = NEW(scratch, bool, skeleton->node_count);
    bool *followed = NEW(scratch, bool, skeleton->joint_count);
    for (size_t k = 0; k < (size_t)shape->influences * shape->vertex_count; k++) {
        followed[shape->joints[k]] |= shape->weights[k] > 0;
    }
    for (uint32_t first = 0, end = 0; first < skeleton->joint_count; first = end) {
        uint32_t anchor = first;
        for (; end < skeleton->joint_count && joints[end].skin == joints[first].skin; end++) {
            uint32_t node = joints[end].node;
            uint32_t best = joints[anchor].node;
            bool better = settled[node] == settled[best] ? node < best : settled[node];
            anchor = followed[end] && (better || !followed[anchor]) ? end : anchor;
        }
        affine whole = affine_compose(skeleton->placed[joints[anchor].node], joints[anchor].bind);
        for (uint32_t i = first; i < end; i++) {
            skeleton->skinning[i] = whole;
            if (followed[i] && !settled[joints[i].node]) {
                skeleton->placed[joints[i].node] =
                    affine_compose(whole, affine_inverse(joints[i].bind));
                settled[joints[i].node] = true;
            }
        }
    }
}

/* Files round their matrices, so a pose this near the bind pose in every edge's length is it. */
static const double same_length = 1e-3;

void rig_find_rest(pool *memory, mesh *shape) {
    float *rest = NEW(memory, float, 3 * (size_t)shape->vertex_count);
    pool scratch = pool_in(memory->ctx);
    pose_as_bound(&scratch, shape);
    pool_free(&scratch);
    for (uint32_t v = 0; v < shape->vertex_count; v++) {
        vec3 p = rig_vertex(shape, v);
        if (!(norm(p) <= TWILL_MAX_COORDINATE)) {
            return; /* a bind matrix with no inverse has no bind pose */
        }
        store3(rest, v, p);
    }
    for (size_t k = 0; k < 3 * (size_t)shape->triangle_count && !shape->rest; k++) {
        uint32_t a = shape->triangles[k];
        uint32_t b = shape->triangles[k % 3 == 2 ? k - 2 : k + 1];
        double bound = norm(sub(load3(rest, a), load3(rest, b)));
        double posed = norm(sub(load3(shape->positions, a), load3(shape->positions, b)));
        shape->rest = fabs(posed - bound) > same_length * bound ? rest : NULL;
    }
}
