/* One cloth takes up the motion of another, whose pattern is a finer or coarser mesh of it. */
#include "api/binding.h"
#include "base/error.h"
#include "base/system.h"
#include "constraints/leash.h"

/* Puts each particle, in `into`, where the binding has it when the other cloth is at `points`. */
static void follow(const twill_cloth *cloth, twill_cloth *from, const twill_binding *binding,
                   record *points, record *into) {
    const twill_pattern *pattern = cloth->pattern;
    twill_cloth_find_normals(from, points);
    const follow_job job = {points, from->particles.points, NULL, NULL};
    vec3_block positions;
    vec3_block normals;
    for (uint32_t v = 0; v < pattern->vertex_count; v++) {
        const uint32_t p = pattern->particle_of[v];
        if (v % BLOCK == 0)
            from->world->kernels.cloth.follow(&job, &binding->blocks[v / BLOCK], &positions,
                                              &normals);
        if (p != NONE && pattern->vertex_of[p] == v)
            into[p] = record_of(block_get(&positions, v % BLOCK), 0);
    }
}

static vec3 velocity_at(const twill_cloth *from, const bound_block *bound, uint32_t l) {
    vec3 corners[3];
    for (int k = 0; k < 3; k++) {
        const uint32_t p = index_of(bound->corners[k][l]);
        corners[k] = block_get(&from->particles.motion[p / BLOCK].velocity, p % BLOCK);
    }
    const vec3 at = block_get(&bound->position, l);
    return vec3_step(vec3_step(corners[0], at.x, vec3_sub(corners[1], corners[0])), at.y,
                     vec3_sub(corners[2], corners[0]));
}

/* A leash that is too short for where its particle now lies is let out, and then reeled in. */
static void take_pose(twill_cloth *cloth, twill_cloth *from, const twill_binding *binding) {
    const twill_pattern *pattern = cloth->pattern;
    const moving_spheres *theirs = &from->job.leashes;
    cloth_pose *pose = &cloth->pose;
    record *posed = cloth->good;
    for (uint32_t p = 0; theirs->now && p < padded_count(from->pattern); p++)
        from->good[p] = record_of(block_get(&theirs->now[p / BLOCK].center, p % BLOCK), 0);
    follow(cloth, from, binding, theirs->now ? from->good : from->particles.start, posed);
    twill_cloth_find_normals(cloth, posed);
    for (uint32_t b = 0; b < pattern->block_count; b++)
        for (uint32_t l = 0; l < pattern->layout.plans[b].live; l++) {
            const vec3 at = record_xyz(posed[b * BLOCK + l]);
            record *own = &cloth->particles.start[b * BLOCK + l];
            if (pose->radii[b].of[l] == 0)
                *own = record_of(at, 0);
            block_set(&pose->leashes.now[b].center, l, at);
            block_set(&pose->leashes.goals[b], l, at);
            block_set(&pose->normals[b], l, record_xyz(cloth->particles.points[b * BLOCK + l]));
            block_set(&pose->backstops.now[b].center, l, behind(pose, at, b, l));
            pose->leashes.now[b].radius[l] =
                real_max(vec3_length(vec3_sub(record_xyz(*own), at)), pose->goal_radii[b].of[l]);
        }
    pose->following = pose->was_reset = false;
    pose->reeling = true;
    if (from->pose.following)
        twill_start_following(cloth);
}

static void take_motion(twill_cloth *cloth, twill_cloth *from, const twill_binding *binding) {
    const twill_pattern *pattern = cloth->pattern;
    const rigid placement = from->placement;
    const vec3 shift = place_sub(pattern->origin, from->pattern->origin);
    cloth->origin = from->origin;
    cloth->placement =
        (rigid){place_add(placement.origin, quat_rotate(placement.turn, shift)), placement.turn};
    cloth->frame = from->frame;
    cloth->track = from->track;
    follow(cloth, from, binding, from->particles.start, cloth->particles.start);
    if (cloth->job.leashes.now)
        take_pose(cloth, from, binding);
    for (uint32_t p = 0; p < padded_count(pattern); p++) {
        const uint32_t v = pattern->vertex_of[p];
        if (v == NONE)
            continue;
        block_set(&cloth->particles.motion[p / BLOCK].velocity, p % BLOCK,
                  velocity_at(from, &binding->blocks[v / BLOCK], v % BLOCK));
        blocks_set(cloth->job.pin_goals, p, record_xyz(cloth->particles.start[p]));
    }
    twill_follow_pose(cloth);
    forget_past(cloth);
    twill_cloth_forget_forces(cloth);
    const cloth_motion motion = twill_cloth_motion(cloth);
    cloth->pace.center = motion.center;
    cloth->pace.spin = motion.spin;
    twill_cloth_wake(cloth);
}

/* Binds the vertices of one pattern to another. */
static twill_status bind(const twill_cloth *cloth, twill_pattern *to, twill_binding **binding,
                         twill_error *error) {
    const twill_pattern *pattern = cloth->pattern;
    heap scratch = twill_heap(&cloth->heap.allocator, NULL);
    float *rest = TAKE(&scratch, float, 3 * (size_t)pattern->vertex_count);
    if (!rest)
        return NO_MEMORY(error, "the binding");
    const float_mode mode = twill_enter_float_mode();
    for (uint32_t v = 0; v < pattern->vertex_count; v++) {
        const uint32_t p = pattern->particle_of[v] == NONE ? 0 : pattern->particle_of[v];
        const place at = place_add(pattern->origin, record_xyz(pattern->rest[p]));
        strided_set(rest, 0, v, place_sub(at, (place){0, 0, 0}));
    }
    twill_leave_float_mode(mode);
    const twill_status status =
        twill_binding_create(to, rest, 0, NULL, 0, pattern->vertex_count, binding, error);
    twill_heap_release(&scratch);
    return status;
}

twill_status twill_cloth_take_motion(twill_cloth *cloth, twill_cloth *from,
                                     const twill_binding *binding, twill_error *error) {
    REQUIRE(cloth);
    REQUIRE(from);
    if (cloth == from)
        return REFUSE(error, "cloth and from are the same cloth");
    if (binding && binding->pattern != from->pattern)
        return REFUSE(error, "binding was not made for the pattern of from");
    if (binding && binding->vertex_count != cloth->pattern->vertex_count)
        return REFUSE(error, "binding has %u vertices, and the pattern of cloth has %u",
                      binding->vertex_count, cloth->pattern->vertex_count);
    twill_binding *made = NULL;
    if (!binding)
        TRY(bind(cloth, from->pattern, &made, error));
    const float_mode mode = twill_enter_float_mode();
    take_motion(cloth, from, binding ? binding : made);
    twill_leave_float_mode(mode);
    twill_binding_destroy(made);
    return TWILL_OK;
}
