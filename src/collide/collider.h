/* A collider. Its geometry stays in its own space, and cloth is brought there to meet it. */
#ifndef TWILL_COLLIDE_COLLIDER_H
#define TWILL_COLLIDE_COLLIDER_H

#include "collide/patches.h"
#include "model/world.h"

struct twill_collider {
    heap heap;
    twill_world *world;
    void *user;
    uint32_t index; /* in the world's list, which keeps the order of creation */
    twill_shape shape;
    uint64_t id;
    struct collider_identity *identity; /* belongs to the store */
    real friction;
    uint32_t layers;
    rigid poses[2]; /* now, and at the end of the next step */
    bool deforming; /* in the next step, from points[0] to points[1] */
    bool fresh;     /* it has appeared or jumped, so cloth may be deep inside it */
    vec3 force, torque;
    real body_force[6], body_torque[15]; /* from rigid bodies, likewise a mean over the step */
    real pop_distance, pop_angle;
    track track;

    solid solid; /* what vertices meet, unless it is a mesh */

    /* What edges and triangles meet too: a mesh, a convex shape's edges or a round shape's core. */
    patchwork patchwork;
    record *points[2]; /* w is the radius */
    box_tree trees[2];
    real least_radius, most_radius;
    uint32_t *triangles;
    adjacency fans; /* the triangles at each vertex */
    bool closed;    /* it has an inside */
    uint32_t triangle_count;
    struct collider_skin *skin; /* NULL unless joints deform it */
    struct collider_part *part; /* what rigid bodies meet; NULL until there is one */
};

/* Checks a definition and fills the geometry. */
twill_status twill_collider_shape(twill_collider *collider, const twill_collider_def *def,
                                  twill_error *error);

/* Fits trees[which] around points[which]. */
void twill_collider_fit(twill_collider *collider, uint32_t which, team *crew);

/* Puts it where it was to be at the end of the next step. */
void twill_collider_arrive(twill_collider *collider);

/* Lists the fans, and decides whether the triangles enclose a solid. trees[0] is fitted. */
bool twill_collider_survey(twill_collider *collider);

/* How the surface lies around a vertex, an edge or a triangle, as seen along a direction. */
typedef struct surroundings {
    vec3 outward; /* its normal */
    real rise;    /* the sine of the steepest slope up to a neighbour */
} surroundings;

surroundings twill_collider_surroundings(const twill_collider *collider, const uint32_t *vertices,
                                         uint32_t count, vec3 direction);

/* A near point of a mesh's surface that no other part of it covers. */
typedef struct way_out {
    uint32_t vertices[3];
    real weights[3]; /* that sum to 1 */
    vec3 normal;     /* outward */
    real depth;      /* m, behind that triangle */
} way_out;

/* Whether a point is inside a mesh, at the share `time` of the step. */
bool twill_collider_holds(const twill_collider *collider, real time, vec3 point, way_out *out);

/* `collider` may be NULL, for cloth. */
static inline bool has_inside(const twill_collider *collider) {
    return collider && (collider->closed || collider->shape != TWILL_SHAPE_MESH);
}

static inline point_source collider_source(const twill_collider *collider, real time, vec3 shift) {
    bool between = collider->deforming && 0 < time && time < 1;
    return (point_source){collider->points[collider->deforming && time >= 1],
                          between ? collider->points[1] : NULL, time, NULL, shift};
}

static inline rigid collider_pose(const twill_collider *collider, real time) {
    const rigid *p = collider->poses;
    place from = p[0].origin;
    place to = p[1].origin;
    return (rigid){{from.x + time * (to.x - from.x), from.y + time * (to.y - from.y),
                    from.z + time * (to.z - from.z)},
                   quat_blend(p[0].turn, p[1].turn, time)};
}

/* The rows of the matrix that undoes a turn. */
static inline void undoing_rows(quat turn, vec3 rows[3]) {
    rows[0] = quat_rotate(turn, (vec3){1, 0, 0});
    rows[1] = quat_rotate(turn, (vec3){0, 1, 0});
    rows[2] = quat_rotate(turn, (vec3){0, 0, 1});
}

/* The transpose of `rows`, times a. */
static inline vec3 columns_times(const vec3 rows[3], vec3 a) {
    return vec3_step(vec3_step(vec3_scale(a.x, rows[0]), a.y, rows[1]), a.z, rows[2]);
}

static inline vec3 vec3_abs(vec3 a) {
    return (vec3){real_abs(a.x), real_abs(a.y), real_abs(a.z)};
}

/* Around a collider that is not a plane, at the share `time` of the step, measured from `origin`.
 */
box twill_collider_bounds(const twill_collider *collider, real time, place origin);

#endif
