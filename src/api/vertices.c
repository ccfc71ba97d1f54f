/* Reading and writing a cloth in the caller's vertex order: motion, forces, masses and pins. */
#include "base/error.h"
#include "base/system.h"
#include "constraints/leash.h"
#include "kernels/boxes.h"
#include "model/world.h"

static vec3_block *velocities_of(const twill_cloth *cloth, uint32_t particle) {
    return &cloth->particles.motion[particle / BLOCK].velocity;
}

static void put_place(float *array, size_t stride, uint32_t index, place at) {
    strided_set(array, stride, index, (vec3){(real)at.x, (real)at.y, (real)at.z});
}

twill_status twill_cloth_get_positions(const twill_cloth *cloth, float *positions, size_t stride,
                                       twill_error *error) {
    REQUIRE(cloth);
    TRY(twill_check_stride("positions", positions, stride, error));
    const twill_pattern *pattern = cloth->pattern;
    const vec3 *unused = pattern->unused;
    const record *points = shown_points(cloth);
    const float_mode mode = twill_enter_float_mode();
    for (uint32_t v = 0; v < pattern->vertex_count; v++) {
        const uint32_t p = pattern->particle_of[v];
        put_place(positions, stride, v,
                  p != NONE ? place_add(cloth->origin, record_xyz(points[p]))
                            : place_add(cloth->placement.origin,
                                        quat_rotate(cloth->placement.turn, *unused++)));
    }
    twill_leave_float_mode(mode);
    return TWILL_OK;
}

twill_status twill_cloth_get_bounds(const twill_cloth *cloth, float low[3], float high[3],
                                    twill_error *error) {
    REQUIRE(cloth);
    REQUIRE(low);
    REQUIRE(high);
    const record *start = shown_points(cloth);
    box bounds = box_at(record_xyz(start[0]));
    for (uint32_t b = 0; b < cloth->pattern->block_count; b++)
        for (uint32_t l = 0; l < cloth->pattern->layout.plans[b].live; l++)
            bounds = box_with(bounds, record_xyz(start[b * BLOCK + l]));
    const float_mode mode = twill_enter_float_mode();
    put_place(low, 0, 0, place_add(cloth->origin, bounds.low));
    put_place(high, 0, 0, place_add(cloth->origin, bounds.high));
    twill_leave_float_mode(mode);
    return TWILL_OK;
}

twill_status twill_cloth_get_velocities(const twill_cloth *cloth, float *velocities, size_t stride,
                                        twill_error *error) {
    REQUIRE(cloth);
    TRY(twill_check_stride("velocities", velocities, stride, error));
    for (uint32_t v = 0; v < cloth->pattern->vertex_count; v++) {
        const uint32_t p = cloth->pattern->particle_of[v];
        strided_set(velocities, stride, v,
                    p != NONE ? block_get(velocities_of(cloth, p), p % BLOCK) : (vec3){0, 0, 0});
    }
    return TWILL_OK;
}

twill_status twill_cloth_get_normals(twill_cloth *cloth, float *normals, size_t stride,
                                     twill_error *error) {
    REQUIRE(cloth);
    TRY(twill_check_stride("normals", normals, stride, error));
    const float_mode mode = twill_enter_float_mode();
    twill_cloth_find_normals(cloth, shown_points(cloth));
    for (uint32_t v = 0; v < cloth->pattern->vertex_count; v++) {
        const uint32_t p = cloth->pattern->particle_of[v];
        strided_set(normals, stride, v,
                    p != NONE ? record_xyz(cloth->particles.points[p]) : (vec3){0, 0, 0});
    }
    twill_leave_float_mode(mode);
    return TWILL_OK;
}

static void place_particles(twill_cloth *cloth, const float *positions, size_t stride) {
    const twill_pattern *pattern = cloth->pattern;
    const place first = place_of(strided_get(positions, stride, pattern->vertex_of[0]));
    twill_cloth_move_origin(cloth, place_sub(first, cloth->origin));
    for (uint32_t p = 0; p < padded_count(pattern); p++) {
        if (pattern->vertex_of[p] == NONE)
            continue;
        vec3 at = place_sub(place_of(strided_get(positions, stride, pattern->vertex_of[p])),
                            cloth->origin);
        cloth->particles.start[p] = record_of(at, 0);
        blocks_set(cloth->job.pin_goals, p, at);
    }
}

twill_status twill_cloth_set_positions(twill_cloth *cloth, const float *positions, size_t stride,
                                       twill_error *error) {
    REQUIRE(cloth);
    TRY(twill_check_vectors("positions", positions, stride, cloth->pattern->vertex_count, error));
    const float_mode mode = twill_enter_float_mode();
    place_particles(cloth, positions, stride);
    twill_follow_pose(cloth);
    twill_leave_float_mode(mode);
    forget_past(cloth);
    twill_cloth_forget_forces(cloth);
    twill_cloth_wake(cloth);
    return TWILL_OK;
}

twill_status twill_cloth_set_velocities(twill_cloth *cloth, const float *velocities, size_t stride,
                                        twill_error *error) {
    REQUIRE(cloth);
    const twill_pattern *pattern = cloth->pattern;
    TRY(twill_check_vectors("velocities", velocities, stride, pattern->vertex_count, error));
    for (uint32_t p = 0; p < padded_count(pattern); p++)
        if (pattern->vertex_of[p] != NONE)
            block_set(velocities_of(cloth, p), p % BLOCK,
                      strided_get(velocities, stride, pattern->vertex_of[p]));
    const float_mode mode = twill_enter_float_mode();
    cloth->pace.spin = twill_cloth_motion(cloth).spin;
    cloth->pace.last_dt = 0;
    twill_leave_float_mode(mode);
    twill_cloth_wake(cloth);
    return TWILL_OK;
}

twill_status twill_cloth_set_forces(twill_cloth *cloth, const float *forces, size_t stride,
                                    twill_error *error) {
    REQUIRE(cloth);
    const twill_pattern *pattern = cloth->pattern;
    if (!forces) {
        if (cloth->job.host_forces)
            twill_cloth_wake(cloth);
        cloth->job.host_forces = NULL;
        return TWILL_OK;
    }
    TRY(twill_check_vectors("forces", forces, stride, pattern->vertex_count, error));
    if (!twill_cloth_reserve_forces(cloth))
        return NO_MEMORY(error, "forces");
    const size_t bytes = pattern->block_count * sizeof *cloth->forces;
    const void *old_forces = memcpy(cloth->good, cloth->forces, bytes);
    memset(cloth->forces, 0, bytes);
    const float_mode mode = twill_enter_float_mode();
    for (uint32_t v = 0; v < pattern->vertex_count; v++) {
        const uint32_t p = pattern->particle_of[v];
        if (p != NONE)
            blocks_set(cloth->forces, p,
                       vec3_add(blocks_get(cloth->forces, p), strided_get(forces, stride, v)));
    }
    twill_leave_float_mode(mode);
    if (!cloth->job.host_forces || memcmp(old_forces, (const void *)cloth->forces, bytes) != 0)
        twill_cloth_wake(cloth);
    cloth->job.host_forces = cloth->forces;
    return TWILL_OK;
}

static twill_status check_vertices(const twill_cloth *cloth, const uint32_t *vertices,
                                   uint32_t count, twill_error *error) {
    REQUIRE(cloth);
    return twill_check_indices("vertices", vertices, count, cloth->pattern->vertex_count, error);
}

twill_status twill_cloth_set_masses(twill_cloth *cloth, const uint32_t *vertices,
                                    const float *masses, uint32_t count, twill_error *error) {
    TRY(check_vertices(cloth, vertices, count, error));
    if (count > 0)
        REQUIRE(masses);
    for (uint32_t k = 0; k < count; k++)
        if (!(masses[k] >= 0 && masses[k] <= 1e9F))
            return REFUSE(error, "masses[%u] is %g; it must be from 0 to 1e9", k,
                          (double)masses[k]);
    const float_mode mode = twill_enter_float_mode();
    for (uint32_t k = 0; k < count; k++) {
        const uint32_t p = cloth->pattern->particle_of[vertices[k]];
        if (p == NONE)
            continue;
        cloth->particles.masses[p] = fabric_mass(cloth, p) + masses[k];
        twill_cloth_load_particle(cloth, p, is_pinned(cloth, p));
    }
    twill_leave_float_mode(mode);
    return TWILL_OK;
}

static twill_status set_pins(twill_cloth *cloth, const uint32_t *vertices, uint32_t count,
                             bool pinned, twill_error *error) {
    TRY(check_vertices(cloth, vertices, count, error));
    const float_mode mode = twill_enter_float_mode();
    for (uint32_t k = 0; k < count; k++) {
        const uint32_t p = cloth->pattern->particle_of[vertices[k]];
        if (p != NONE && !twill_leash_keeps_pin(cloth, p, pinned))
            twill_cloth_set_pin(cloth, p, pinned);
    }
    twill_leave_float_mode(mode);
    return TWILL_OK;
}

twill_status twill_cloth_pin(twill_cloth *cloth, const uint32_t *vertices, uint32_t count,
                             twill_error *error) {
    return set_pins(cloth, vertices, count, true, error);
}

twill_status twill_cloth_unpin(twill_cloth *cloth, const uint32_t *vertices, uint32_t count,
                               twill_error *error) {
    return set_pins(cloth, vertices, count, false, error);
}

twill_status twill_cloth_move_pins(twill_cloth *cloth, const uint32_t *vertices,
                                   const float *positions, size_t stride, uint32_t count,
                                   twill_error *error) {
    TRY(check_vertices(cloth, vertices, count, error));
    TRY(twill_check_vectors("positions", positions, stride, count, error));
    const uint32_t *particle_of = cloth->pattern->particle_of;
    for (uint32_t k = 0; k < count; k++)
        if (particle_of[vertices[k]] != NONE && !is_pinned(cloth, particle_of[vertices[k]]))
            return REFUSE(error, "vertices[%u] is %u, which is not pinned", k, vertices[k]);
    const float_mode mode = twill_enter_float_mode();
    for (uint32_t k = 0; k < count; k++)
        if (particle_of[vertices[k]] != NONE)
            twill_cloth_aim(cloth, cloth->job.pin_goals, particle_of[vertices[k]],
                            place_sub(place_of(strided_get(positions, stride, k)), cloth->origin));
    twill_leave_float_mode(mode);
    return TWILL_OK;
}
