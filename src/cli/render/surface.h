/* Cloths, colliders and bodies as triangles to look at. */
#ifndef CLI_SURFACE_H
#define CLI_SURFACE_H

#include "scene/play/simulation.h"

typedef struct surface {
    const char *name;
    const mesh *shape; /* of a cloth: its shown mesh, or the tube around its rope */
    uint32_t vertex_count, triangle_count;
    uint32_t *triangles; /* neighbours wind the same way, where the surface allows it */
    uint32_t *twins;     /* the first vertex that starts at the same point as each */
    float *positions, *normals;
    float *start;     /* a collider's positions before its keys move it */
    vec3 front, back; /* linear colours */
    bool hidden;      /* a collider that is absent at the stage's time */
    bool creased;     /* whether sharp edges are drawn sharp */
} surface;

/* The scene's cloths, its colliders, then its bodies. A plane has no triangles. */
typedef struct stage {
    const scene *s;
    surface *surfaces;
    uint32_t count;
    double time;
} stage;

stage stage_create(pool *memory, const scene *s);

/* `positions` holds every cloth's vertices. */
void stage_pose_cloths(stage *set, const float *positions);
void stage_pose(stage *set, const float *positions, double time);

static inline surface *first_body(const stage *set) {
    return set->surfaces + set->s->cloth_count + set->s->collider_count;
}

/* A body has no triangles until it is shaped, which grows its arrays in `memory`. `state` is its
 * pose, or NULL for where it is. No two triangles share a vertex. */
surface body_surface(const scene *s, uint32_t index);
bool shape_body(pool *memory, const simulation *sim, uint32_t index, const twill_body_state *state,
                surface *face);

/* `positions` is laid out as the simulation's. */
bool stage_pose_bodies(pool *memory, stage *set, const simulation *sim, const float *positions);

/* Takes a surface with `positions`, and gives it `twins` and its own oriented `triangles`. */
void surface_connect(pool *memory, surface *face, const uint32_t *triangles);

/* Unit normals that are shared across split seams. They are zero where there is no triangle. */
void surface_find_normals(surface *face);

#endif
