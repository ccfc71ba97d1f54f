/* Checks the host's rotations and states, in either of their forms. */
#include "api/body_input.h"

#include <stdio.h>

twill_status twill_check_numbers(const char *name, const float *values, uint32_t count, float most,
                                 twill_error *error) {
    if (!values)
        return REFUSE(error, "%s is NULL", name);
    return twill_check_ranges(name, values, count, -most, most, error);
}

bool twill_all_zero(const float *values, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (values[i] != 0)
            return false;
    return true;
}

void twill_swap_axial(const float from[3], float to[3]) {
    if (!from || !to)
        return;
    const float swapped[3] = {from[2], 0 - from[1], from[0]};
    memcpy(to, swapped, sizeof swapped);
}

static double dot_of(uint32_t n, const double *a, const double *b) {
    double sum = 0;
    for (uint32_t i = 0; i < n; i++)
        sum += a[i] * b[i];
    return sum;
}

double twill_straighten_row(uint32_t n, double *rows, uint32_t row) {
    double *own = rows + row * n;
    for (uint32_t r = 0; r < row; r++) {
        const double along = dot_of(n, own, rows + r * n);
        for (uint32_t i = 0; i < n; i++)
            own[i] -= along * rows[r * n + i];
    }
    const double length = sqrt(dot_of(n, own, own));
    for (uint32_t i = 0; length > 0 && i < n; i++)
        own[i] /= length;
    return length;
}

static twill_status take_matrix(const twill_world *world, const char *name, const float *matrix,
                                double *rotation, twill_error *error) {
    const uint32_t n = world->dimensions;
    const double skew = world->tuning->bodies.skew;
    TRY(twill_check_numbers(name, matrix, n * n, TWILL_MAX_COORDINATE, error));
    for (uint32_t i = 0; i < n * n; i++)
        rotation[i] = matrix[i];
    for (uint32_t i = 0; i < n; i++) {
        const double length = sqrt(dot_of(n, rotation + i * n, rotation + i * n));
        if (fabs(length - 1) > skew)
            return REFUSE(error, "%s is no rotation of %u x %u: row %u has length %g", name, n, n,
                          i, length);
        for (uint32_t j = 0; j < i; j++)
            if (fabs(dot_of(n, rotation + i * n, rotation + j * n)) > skew)
                return REFUSE(error, "%s is no rotation: rows %u and %u are not perpendicular",
                              name, j, i);
        twill_straighten_row(n, rotation, i);
    }
    real rotor[MOST_ROTOR];
    if (!twill_rotor_of(n, rotation, rotor))
        return REFUSE(error, "%s is no rotation: it mirrors", name);
    return TWILL_OK;
}

static twill_status take_quaternion(const char *name, const float *given, double *rotation,
                                    twill_error *error) {
    TRY(twill_check_numbers(name, given, 4, TWILL_MAX_COORDINATE, error));
    const double q[4] = {given[0], given[1], given[2], given[3]};
    const double scale = 2 / dot_of(4, q, q);
    for (uint32_t i = 0; i < 3; i++) {
        const uint32_t j = (i + 1) % 3;
        const uint32_t k = (i + 2) % 3;
        rotation[i * 3 + i] = 1 - scale * (q[j] * q[j] + q[k] * q[k]);
        rotation[i * 3 + j] = scale * (q[i] * q[j] - q[k] * q[3]);
        rotation[j * 3 + i] = scale * (q[i] * q[j] + q[k] * q[3]);
    }
    return TWILL_OK;
}

twill_status twill_take_rotation(const twill_world *world, const char *owner, const float *matrix,
                                 const float *quaternion, double *rotation, twill_error *error) {
    const uint32_t n = world->dimensions;
    const bool has_matrix = !twill_all_zero(matrix, n * n);
    char name[64];
    for (uint32_t i = 0; i < n * n; i++)
        rotation[i] = i % (n + 1) == 0;
    if (has_matrix) {
        (void)snprintf(name, sizeof name, "%s.rotation", owner);
        TRY(take_matrix(world, name, matrix, rotation, error));
    }
    if (twill_all_zero(quaternion, 4))
        return TWILL_OK;
    (void)snprintf(name, sizeof name, "%s.quaternion", owner);
    if (n != 3)
        return REFUSE(error, "%s is for 3 dimensions, and the world has %u", name, n);
    double second[9];
    TRY(take_quaternion(name, quaternion, has_matrix ? second : rotation, error));
    for (uint32_t i = 0; has_matrix && i < 9; i++)
        if (fabs(second[i] - rotation[i]) > world->tuning->bodies.skew)
            return REFUSE(error, "%s and its rotation differ; set one of them to all 0", name);
    return TWILL_OK;
}

static twill_status take_spin(const twill_world *world, const twill_body_state *state, real *spin,
                              twill_error *error) {
    const uint32_t n = world->dimensions;
    TRY(twill_check_numbers("state.spin", state->spin, planes_of(n), TWILL_MAX_SPEED, error));
    for (uint32_t p = 0; p < planes_of(n); p++)
        spin[p] = state->spin[p];
    if (twill_all_zero(state->angular_velocity, 3))
        return TWILL_OK;
    if (n != 3)
        return REFUSE(error, "state.angular_velocity is for 3 dimensions, and the world has %u", n);
    TRY(twill_check_numbers("state.angular_velocity", state->angular_velocity, 3, TWILL_MAX_SPEED,
                            error));
    float second[3];
    twill_swap_axial(state->angular_velocity, second);
    for (uint32_t p = 0; p < 3; p++) {
        if (second[p] != state->spin[p] && !twill_all_zero(state->spin, 3))
            return REFUSE(error,
                          "state.angular_velocity and its spin differ; set one of them to all 0");
        spin[p] = second[p];
    }
    return TWILL_OK;
}

twill_status twill_take_body_state(twill_body *body, const twill_body_state *state, bool keeps_pose,
                                   twill_error *error) {
    const uint32_t n = body->world->dimensions;
    double rotation[MOST_N * MOST_N] = {0};
    real spin[MOST_PLANES];
    if (!keeps_pose)
        TRY(twill_check_numbers("state.position", state->position, n, TWILL_MAX_COORDINATE, error));
    TRY(twill_check_numbers("state.velocity", state->velocity, n, TWILL_MAX_SPEED, error));
    TRY(twill_take_rotation(body->world, "state", state->rotation, state->quaternion, rotation,
                            error));
    TRY(take_spin(body->world, state, spin, error));
    for (uint32_t i = 0; i < n; i++)
        body->velocity[i] = state->velocity[i];
    if (!keeps_pose) {
        for (uint32_t i = 0; i < n; i++)
            body->position[i] = state->position[i] + dot_of(n, rotation + i * n, body->center);
        twill_body_set_own_rotation(body, rotation);
        body->jumped = true;
    }
    twill_body_set_spin(body, spin);
    twill_body_disturb(body);
    return TWILL_OK;
}
