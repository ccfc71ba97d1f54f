/* A scene, running in the library. */
#ifndef SCENE_SIMULATION_H
#define SCENE_SIMULATION_H

#include "scene/scene.h"

typedef struct running_cloth {
    twill_cloth *handle;
    twill_pattern *pattern;
    twill_binding *binding; /* of its render mesh, or NULL */
    uint64_t pattern_hash;
    bool owns_pattern;
    size_t first_vertex; /* among those of all the cloths */
    uint32_t warned;     /* twill_warning bits */
} running_cloth;

typedef struct simulation {
    context *ctx;
    pool memory;
    const scene *s;
    twill_world *world;
    running_cloth *cloths;
    twill_collider **colliders;
    twill_body **bodies;
    twill_joint **joints;
    float *scratch, *spare; /* each has room for the largest mesh, group or skin */
    float *positions;       /* after simulation_read: see pose_floats */
    size_t vertex_count;
    uint64_t particle_count;
    double gravity_delay;
    uint32_t threads;
    uint32_t steps_taken; /* in this run */
    double step_seconds, last_step_seconds;
    uint32_t substeps, iterations; /* the most that simulation_check has seen */
    bool warned_of_contacts;
} simulation;

/* In `positions`: every cloth's shown mesh, then the bodies' positions, then their rotations. */
static inline size_t pose_floats(const simulation *sim) {
    const size_t n = sim->s->dimensions;
    return 3 * sim->vertex_count + sim->s->body_count * (n + n * n);
}

/* `def` has all but gravity, wind and the longest step. Call simulation_stop
 * whether or not this succeeds. */
bool simulation_start(simulation *sim, const scene *s, twill_world_def def);
void simulation_stop(simulation *sim);

/* The clock that times the steps. */
double clock_seconds(void);

/* The scene's time, which counts whole frames and so carries no rounding from step to step. */
double simulation_time(const simulation *sim);

/* Moves all that has keys, takes one frame's step, and now and then checks it. */
bool simulation_step(simulation *sim);

/* Of one cloth's shown mesh, or of all into `sim->positions`. */
bool simulation_read_cloth(simulation *sim, uint32_t index, float *positions, size_t stride);
bool simulation_read(simulation *sim);

/* Passes on each of the library's warnings once. It costs a scalar pass over every cloth. */
bool simulation_check(simulation *sim);

bool simulation_restore(simulation *sim, const void *snapshot, size_t size);

/* Between the files that implement the above. */
bool bake_cloth(simulation *sim, uint32_t index);
twill_cloth_settings settings_of(const scene *s, const scene_cloth *cloth);
bool start_bodies(simulation *sim);
bool reapply_body_settings(simulation *sim);
bool switch_body_pins(simulation *sim, const scene_cloth *cloth, twill_cloth *handle, double step);
bool read_body_poses(simulation *sim);
bool drive_step(simulation *sim);
bool drive_controls(simulation *sim, const scene_cloth *cloth, twill_cloth *handle, double step);
float leash_scale_in(const scene *s, const scene_cloth *cloth, double step);

/* Gives `frequencies`, with one for each vertex, or NULL if there is no pull. */
const float *list_frequencies(const scene_cloth *cloth, float *frequencies);

bool apply_gravity(simulation *sim);
bool move_root(context *ctx, const scene_cloth *cloth, twill_cloth *handle, double from, double to);

/* A collider's own space has its origin at the pivot of its keys. That makes the library turn it
 * about the pivot within a step, too. */
void describe_collider_mesh(simulation *sim, const scene_collider *collider,
                            twill_collider_def *def);

/* Gives an animated mesh its pose at a time, for the end of the next step. */
bool pose_collider_mesh(simulation *sim, uint32_t index, double time);

#endif
