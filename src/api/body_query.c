/* The triangles that show a body, and casts against bodies. */
#include "api/body_input.h"
#include "collide/collider.h"
#include "collide/convex/slice.h"

enum {
    MOST_DETAIL = 64
};

void twill_slice_defaults(twill_slice *slice, size_t size) {
    const twill_slice defaults = {.detail = 8};
    twill_give_defaults(slice, size, &defaults, sizeof defaults);
}

/* A body's principal frame in the world. */
typedef struct pose {
    double at[MOST_N];
    real turn[MOST_N * MOST_N];
} pose;

/* `inner` first, then the rotation, then the shift, which may be NULL. */
static pose compose(uint32_t n, const double *rotation, const float *shift, const double *at,
                    const real *turn) {
    pose made = {{0}, {0}};
    for (uint32_t i = 0; i < n; i++) {
        made.at[i] = shift ? shift[i] : 0;
        for (uint32_t k = 0; k < n * n; k++)
            made.turn[i * n + k % n] += (real)rotation[i * n + k / n] * turn[k];
        for (uint32_t j = 0; j < n; j++)
            made.at[i] += rotation[i * n + j] * at[j];
    }
    return made;
}

static twill_status find_pose(const twill_body *body, const twill_slice *slice, pose *out,
                              twill_error *error) {
    const uint32_t n = body->world->dimensions;
    double rotation[MOST_N * MOST_N];
    memcpy(out->at, body->position, n * sizeof(double));
    memcpy(out->turn, body->frame, (size_t)n * n * sizeof(real));
    if (slice->state) {
        twill_body_state state;
        twill_body_state_defaults(&state, sizeof state);
        TRY(TAKE_SIZED("state", slice->state, &state, error));
        TRY(twill_check_numbers("state.position", state.position, n, TWILL_MAX_COORDINATE, error));
        TRY(twill_take_rotation(body->world, "state.", state.rotation, state.quaternion, rotation,
                                error));
        *out = compose(n, rotation, state.position, body->center, body->axes);
    }
    if (slice->view) {
        float view[MOST_N * MOST_N] = {0};
        memcpy(view, slice->view, (size_t)n * n * sizeof(float));
        TRY(twill_take_rotation(body->world, "view: ", view, (const float[4]){0}, rotation, error));
        *out = compose(n, rotation, NULL, out->at, out->turn);
    }
    return TWILL_OK;
}

static twill_status show(const twill_body *body, const twill_slice *slice, triangle_sink sink,
                         uint32_t *count, twill_error *error) {
    TRY(twill_check_range("w", slice->w, -TWILL_MAX_COORDINATE, TWILL_MAX_COORDINATE, error));
    if (slice->detail < 1 || slice->detail > MOST_DETAIL)
        return REFUSE(error, "detail is %u; it must be from 1 to %d", slice->detail, MOST_DETAIL);
    pose shown;
    TRY(find_pose(body, slice, &shown, error));
    heap scratch = twill_heap(&body->heap.allocator, body->heap.lock);
    const twill_status status =
        twill_shape_slice(&scratch, &(placed_shape){body->shape, shown.at, shown.turn}, slice->w,
                          slice->detail, &sink, error);
    twill_heap_release(&scratch);
    if (status == TWILL_OK)
        *count = sink.count;
    return status;
}

/* NOLINTBEGIN(readability-non-const-parameter): the sink writes to both arrays */
twill_status twill_body_get_triangles(const twill_body *body, const twill_slice *slice,
                                      float *positions, float *normals, uint32_t capacity,
                                      uint32_t *count, twill_error *error) {
    REQUIRE(body);
    REQUIRE(count);
    twill_slice whole;
    twill_slice_defaults(&whole, sizeof whole);
    if (slice)
        TRY(TAKE_SIZED("slice", slice, &whole, error));
    const triangle_sink sink = {positions, normals, capacity, 0};
    RETURN_EXACTLY(show(body, &whole, sink, count, error));
}
/* NOLINTEND(readability-non-const-parameter) */

void twill_body_cast_defaults(twill_body_cast *cast, size_t size) {
    const twill_body_cast defaults = {.direction = {1}, .distance = INFINITY, .layers = UINT32_MAX};
    twill_give_defaults(cast, size, &defaults, sizeof defaults);
}

static twill_status cast_at_bodies(const twill_world *world, const twill_body_cast *cast,
                                   twill_body_hit *hit, twill_error *error) {
    const uint32_t n = world->dimensions;
    TRY(twill_check_numbers("origin", cast->origin, n, TWILL_MAX_COORDINATE, error));
    TRY(twill_check_numbers("direction", cast->direction, n, TWILL_MAX_COORDINATE, error));
    TRY(twill_check_range("distance", cast->distance, 0, INFINITY, error));
    TRY(twill_check_range("radius", cast->radius, 0, TWILL_MAX_COORDINATE, error));
    double from[MOST_N] = {0};
    double way[MOST_N] = {0};
    real direction[MOST_N] = {0};
    for (uint32_t i = 0; i < n; i++) {
        from[i] = cast->origin[i];
        way[i] = cast->direction[i];
    }
    if (twill_all_zero(cast->direction, n) || !(twill_straighten_row(n, way, 0) > 0))
        return REFUSE(error, "direction has no length");
    for (uint32_t i = 0; i < n; i++)
        direction[i] = (real)way[i];
    twill_body_hit found = {.size = sizeof found};
    shape_hit first = {.distance = cast->distance};
    for (uint32_t k = 0; k < body_count_of(world); k++) {
        twill_body *body = world->bodies->bodies[k];
        if (body != cast->ignored &&
            (cast->layers == UINT32_MAX || cast->layers & body->settings.layers) &&
            twill_shape_cast(&(placed_shape){body->shape, body->position, body->frame}, from,
                             direction, cast->radius, &first))
            found.body = body;
    }
    for (uint32_t i = 0; found.body && i < n; i++) {
        const double inward = first.distance > 0 ? cast->radius * first.normal[i] : 0;
        found.part = first.part;
        found.distance = (float)first.distance;
        found.normal[i] = (float)first.normal[i];
        found.point[i] = (float)(from[i] + (double)first.distance * direction[i] - inward);
    }
    twill_give_sized(hit, &found);
    return TWILL_OK;
}

twill_status twill_world_cast_bodies(const twill_world *world, const twill_body_cast *cast,
                                     twill_body_hit *hit, twill_error *error) {
    REQUIRE(world);
    twill_body_cast whole;
    twill_body_cast_defaults(&whole, sizeof whole);
    TRY(TAKE_SIZED("cast", cast, &whole, error));
    TRY(CHECK_SIZED("hit", hit, error));
    RETURN_EXACTLY(cast_at_bodies(world, &whole, hit, error));
}

twill_status twill_collider_get_wrench(const twill_collider *collider, float *force, float *torque,
                                       twill_error *error) {
    REQUIRE(collider);
    const uint32_t n = collider->world->dimensions;
    if (n == 3) {
        TRY(twill_collider_get_force(collider, force, torque, error));
        if (torque)
            twill_swap_axial(torque, torque);
        return TWILL_OK;
    }
    for (uint32_t i = 0; force && i < n; i++)
        force[i] = (float)collider->body_force[i];
    for (uint32_t p = 0; torque && p < planes_of(n); p++)
        torque[p] = (float)collider->body_torque[p];
    return TWILL_OK;
}
