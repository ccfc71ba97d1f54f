/* Reads a body's state in the host's own space, and changes it. */
#include "api/body_input.h"
#include "kernels/lanes/lanes1.h"

#include "kernels/bodies/algebra.h"

/* Its sign follows the body's own rotor, so it never jumps from one step to the next. */
static void rotor_in_own_space(uint32_t n, const twill_body *body, real *rotor) {
    double back[MOST_N * MOST_N] = {0};
    real undo[MOST_ROTOR];
    EACH(i, n * n)
        back[i] = body->axes[i % n * n + i / n];
    twill_rotor_of(n, back, undo);
    rotor_product(n, body->rotor, false, undo, rotor);
}

static void give_reals(float *array, size_t item, uint32_t count, const real *from) {
    for (uint32_t i = 0; array && i < count; i++)
        array[item * count + i] = (float)from[i];
}

static void give_doubles(float *array, size_t item, uint32_t count, const double *from) {
    for (uint32_t i = 0; array && i < count; i++)
        array[item * count + i] = (float)from[i];
}

static void read_body(const twill_body *body, const twill_body_arrays *to, size_t item) {
    const uint32_t n = body->world->dimensions;
    own_pose pose = {0};
    twill_body_own_pose(body, &pose);
    give_doubles(to->positions, item, n, pose.origin);
    give_doubles(to->rotations, item, n * n, pose.rotation);
    give_reals(to->velocities, item, n, body->velocity);
    give_reals(to->spins, item, planes_of(n), body->spin);
    if (to->rotors || to->quaternions) {
        real r[MOST_ROTOR] = {0};
        rotor_in_own_space(n, body, r);
        give_reals(to->rotors, item, rotor_size(n), r);
        give_reals(to->quaternions, item, 4, (const real[]){0 - r[3], r[2], 0 - r[1], r[0]});
    }
    if (to->matrices) {
        double matrix[16] = {[15] = 1};
        EACH(i, 3) {
            matrix[12 + i] = pose.origin[i];
            EACH(j, 3)
                matrix[4 * j + i] = pose.rotation[3 * i + j];
        }
        give_doubles(to->matrices, item, 16, matrix);
    }
}

twill_status twill_world_read_bodies(const twill_world *world, uint32_t first, uint32_t count,
                                     const twill_body_arrays *arrays, twill_error *error) {
    REQUIRE(world);
    twill_body_arrays whole = {0};
    TRY(TAKE_SIZED("arrays", arrays, &whole, error));
    if ((uint64_t)first + count > body_count_of(world))
        return REFUSE(error, "first is %u and count is %u, but the world has %u bodies", first,
                      count, body_count_of(world));
    if (world->dimensions != 3 && (whole.quaternions || whole.matrices))
        return REFUSE(error, "arrays.%s is for 3 dimensions, and the world has %u",
                      whole.matrices ? "matrices" : "quaternions", world->dimensions);
    const float_mode mode = twill_enter_float_mode();
    for (uint32_t k = 0; k < count; k++)
        read_body(world->bodies->bodies[first + k], &whole, k);
    twill_leave_float_mode(mode);
    return TWILL_OK;
}

static void state_of(const twill_body *body, twill_body_state *state) {
    const bool in_3d = body->world->dimensions == 3;
    twill_body_state_defaults(state, sizeof *state);
    const twill_body_arrays to = {.positions = state->position,
                                  .rotations = state->rotation,
                                  .velocities = state->velocity,
                                  .spins = state->spin,
                                  .quaternions = in_3d ? state->quaternion : NULL};
    const float_mode mode = twill_enter_float_mode();
    read_body(body, &to, 0);
    if (in_3d)
        twill_swap_axial(state->spin, state->angular_velocity);
    twill_leave_float_mode(mode);
}

twill_status twill_body_get_state(const twill_body *body, twill_body_state *state,
                                  twill_error *error) {
    REQUIRE(body);
    TRY(CHECK_SIZED("state", state, error));
    twill_body_state whole;
    state_of(body, &whole);
    twill_give_sized(state, &whole);
    return TWILL_OK;
}

/* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-*): the same bits are meant */
#define SAME(a, b, field) (memcmp((a).field, (b).field, sizeof(a).field) == 0)

/* Where one form was left as it was read, and the other was changed, the change counts. */
#define DROP_STALE(given, now, stale, other)                                                       \
    if (SAME(given, now, stale) && !SAME(given, now, other) &&                                     \
        !twill_all_zero((given).other, sizeof(given).other / sizeof(float)))                       \
    memset((given).stale, 0, sizeof(given).stale)

twill_status twill_body_set_state(twill_body *body, const twill_body_state *state,
                                  twill_error *error) {
    REQUIRE(body);
    twill_body_state now;
    state_of(body, &now);
    twill_body_state given = now;
    TRY(TAKE_SIZED("state", state, &given, error));
    const bool keeps_pose =
        SAME(given, now, position) && SAME(given, now, rotation) && SAME(given, now, quaternion);
    if (body->world->dimensions == 3) {
        DROP_STALE(given, now, rotation, quaternion);
        DROP_STALE(given, now, quaternion, rotation);
        DROP_STALE(given, now, spin, angular_velocity);
        DROP_STALE(given, now, angular_velocity, spin);
    }
    RETURN_EXACTLY(twill_take_body_state(body, &given, keeps_pose, error));
}

twill_status twill_body_set_velocity(twill_body *body, const float *velocity, const float *spin,
                                     twill_error *error) {
    REQUIRE(body);
    const uint32_t n = body->world->dimensions;
    if (velocity)
        TRY(twill_check_numbers("velocity", velocity, n, TWILL_MAX_SPEED, error));
    if (spin)
        TRY(twill_check_numbers("spin", spin, planes_of(n), TWILL_MAX_SPEED, error));
    const float_mode mode = twill_enter_float_mode();
    for (uint32_t i = 0; velocity && i < n; i++)
        body->velocity[i] = velocity[i];
    if (spin) {
        real taken[MOST_PLANES] = {0};
        EACH(p, planes_of(n))
            taken[p] = spin[p];
        twill_body_set_spin(body, taken);
    }
    twill_leave_float_mode(mode);
    twill_body_disturb(body);
    return TWILL_OK;
}

static void describe(uint32_t n, const twill_body *body, twill_body_info *info) {
    const uint32_t k = planes_of(n);
    real second[MOST_FREEDOMS] = {0};
    real inertia[MOST_TRIANGLE] = {0};
    EACH(i, n)
        EACH(j, i + 1)
            EACH(m, n)
                second[triangle_at(i, j)] +=
                    body->moments[m] * body->axes[i * n + m] * body->axes[j * n + m];
    add_inertia(n, second, 0, inertia);
    EACH(i, k * k)
        info->inertia[i] = (float)inertia[triangle_at(i / k, i % k)];
    give_doubles(info->center, 0, n, body->center);
    give_reals(info->angular_momentum, 0, k, body->momentum);
    info->mass = (float)body->mass;
    info->kinetic_energy = (float)((body->mass * dot(n, body->velocity, body->velocity) +
                                    dot(k, body->momentum, body->spin)) /
                                   2);
}

twill_status twill_body_get_info(const twill_body *body, twill_body_info *info,
                                 twill_error *error) {
    REQUIRE(body);
    TRY(CHECK_SIZED("info", info, error));
    twill_body_info whole = {.index = body->index, .asleep = body->asleep};
    const float_mode mode = twill_enter_float_mode();
    describe(body->world->dimensions, body, &whole);
    twill_leave_float_mode(mode);
    twill_give_sized(info, &whole);
    return TWILL_OK;
}

/* Adds a vector at a point, or else a bivector, to the next step's push or to the momenta. */
static twill_status add_wrench(twill_body *body, const char *name, const float *values,
                               const float *point, bool turning, bool at_once, twill_error *error) {
    const uint32_t n = body->world->dimensions;
    const uint32_t k = planes_of(n);
    real wrench[MOST_FREEDOMS] = {0};
    real arm[MOST_N] = {0};
    TRY(twill_check_numbers(name, values, turning ? k : n, TWILL_MAX_FORCE, error));
    if (point)
        TRY(twill_check_numbers("point", point, n, TWILL_MAX_COORDINATE, error));
    for (uint32_t i = 0; i < (turning ? k : n); i++)
        wrench[turning * n + i] = values[i];
    for (uint32_t i = 0; point && i < n; i++)
        arm[i] = (real)(point[i] - body->position[i]);
    if (point)
        wedge(n, arm, wrench, wrench + n);

    /* A push is judged by what it would add in the shortest step. */
    real *sums = at_once ? body->velocity : body->push;
    real spin[MOST_PLANES] = {0};
    const real most = at_once ? TWILL_MAX_SPEED : TWILL_MAX_SPEED / TWILL_MIN_STEP;
    EACH(i, n + k)
        wrench[i] = sums[i] + (at_once && i < n ? wrench[i] / body->mass : wrench[i]);
    spin_of(n, body->frame, body->moments, wrench + n, spin);
    EACH(i, n + k)
        if (!(real_abs(i >= n    ? spin[i - n]
                       : at_once ? wrench[i]
                                 : wrench[i] / body->mass) <= most))
            return REFUSE(error, "%s would take the body of %g kg past %g %s", name,
                          (double)body->mass, (double)TWILL_MAX_SPEED, i < n ? "m/s" : "rad/s");
    memcpy(sums, wrench, (n + k) * sizeof(real));
    twill_body_refresh(body);
    if (!twill_all_zero(values, turning ? k : n))
        twill_body_disturb(body);
    return TWILL_OK;
}

twill_status twill_body_add_force(twill_body *body, const float *force, const float *point,
                                  twill_error *error) {
    REQUIRE(body);
    RETURN_EXACTLY(add_wrench(body, "force", force, point, false, false, error));
}

twill_status twill_body_add_torque(twill_body *body, const float *torque, twill_error *error) {
    REQUIRE(body);
    RETURN_EXACTLY(add_wrench(body, "torque", torque, NULL, true, false, error));
}

twill_status twill_body_add_impulse(twill_body *body, const float *impulse, const float *point,
                                    twill_error *error) {
    REQUIRE(body);
    RETURN_EXACTLY(add_wrench(body, "impulse", impulse, point, false, true, error));
}

twill_status twill_body_add_angular_impulse(twill_body *body, const float *impulse,
                                            twill_error *error) {
    REQUIRE(body);
    RETURN_EXACTLY(add_wrench(body, "impulse", impulse, NULL, true, true, error));
}
