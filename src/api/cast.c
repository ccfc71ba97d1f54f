/* Casts against cloth and rope. Cloth changes in every step, so one pass in lanes over all of its
 * triangles costs less than fitting a tree around them would. */
#include "api/given.h"
#include "api/sized.h"
#include "bake/rope.h"
#include "base/system.h"
#include "kernels/bits.h"
#include "kernels/reference/contact_closest.h"

void twill_cast_defaults(twill_cast *cast, size_t size) {
    const twill_cast defaults = {
        .direction = {0, 0, 1}, .distance = INFINITY, .layers = UINT32_MAX};
    twill_give_defaults(cast, size, &defaults, sizeof defaults);
}

/* A cast in one cloth's space. It is measured from where it passes the cloth's origin, so that it
 * is as precise from far away as from near. */
typedef struct flight {
    beam path;
    vec3 from;
    real first, last; /* m along it */
    real radius;      /* m, with a rope's own */
    real tolerance;   /* m */
} flight;

typedef struct meeting {
    twill_cloth *cloth;
    uint32_t corners[3], item;
    double distance; /* m from the cast's origin */
    closest near;
} meeting;

/* The distance to a triangle is convex along a line, so Newton's steps never pass the first touch.
 */
static bool meet(const flight *f, const uint32_t corners[3], real *along, closest *near) {
    const vec3 direction = f->path.axes.z;
    vec3 points[3];
    real earliest = UNLIMITED;
    for (uint32_t k = 0; k < 3; k++) {
        points[k] = vec3_sub(record_xyz(f->path.points[corners[k]]), f->from);
        earliest = real_min(vec3_dot(points[k], direction), earliest);
    }
    *along = real_max(earliest - f->radius - f->tolerance, f->first);
    for (uint32_t k = 0; (real)k < twill_tuning.casts.most_steps && *along <= f->last; k++) {
        const vec3 apart[3] = {vec3_step(points[0], -*along, direction),
                               vec3_step(points[1], -*along, direction),
                               vec3_step(points[2], -*along, direction)};
        *near = closest_on_triangle(apart);
        const real gap = near->distance - f->radius;
        const real closing = -vec3_dot(near->normal, direction);
        if (gap <= f->tolerance)
            return true;
        if (!(closing > 0))
            return false;
        *along += gap / closing;
    }
    return false;
}

static void try_cloth(twill_cloth *cloth, const twill_cast *cast, mat3 axes, meeting *best) {
    const twill_pattern *pattern = cloth->pattern;
    const uint32_t count = pattern->rope ? pattern->rope->segment_count : pattern->triangle_count;
    const uint32_t *items = pattern->rope ? pattern->rope->segments : pattern->layout.triangles;
    const float *d = cast->direction;
    const place origin = {cast->origin[0] - cloth->origin.x, cast->origin[1] - cloth->origin.y,
                          cast->origin[2] - cloth->origin.z};
    const double length = sqrt((double)d[0] * d[0] + (double)d[1] * d[1] + (double)d[2] * d[2]);
    const double passing = -(origin.x * d[0] + origin.y * d[1] + origin.z * d[2]) / length;
    flight f = {.path = {shown_points(cloth), items, .axes = axes},
                .from = {(real)(origin.x + passing / length * d[0]),
                         (real)(origin.y + passing / length * d[1]),
                         (real)(origin.z + passing / length * d[2])},
                .first = (real)-passing,
                .last = real_min((real)(best->distance - passing), UNLIMITED),
                .radius = cast->radius + rope_radius(pattern)};
    f.tolerance = twill_tuning.casts.rounding * (pattern->size + f.radius + vec3_length(f.from));
    const real reach = f.radius + 2 * f.tolerance;
    const vec3 middle = mat3_apply(axes, f.from);
    f.path.low = vec3_add(middle, (vec3){-reach, -reach, f.first - reach});
    f.path.high = vec3_add(middle, (vec3){reach, reach, f.last + reach});
    for (uint32_t b = 0; b < blocks_for(count); b++)
        for (uint64_t left = cloth->world->kernels.query.cull(&f.path, b); left;) {
            const uint32_t item = b * BLOCK + take_bit(&left);
            const uint32_t *corners = f.path.corners + 3 * (size_t)item;
            real along = 0;
            closest near;
            if (item >= count || !meet(&f, corners, &along, &near))
                continue;
            const double distance = along > f.first ? passing + along : 0;
            if (!best->cloth || distance < best->distance)
                *best =
                    (meeting){cloth, {corners[0], corners[1], corners[2]}, item, distance, near};
        }
}

/* A ray ends on the surface, where the way to it has no direction left. */
static vec3 normal_of(const meeting *m, real radius, vec3 direction) {
    const record *points = shown_points(m->cloth);
    const vec3 first = record_xyz(points[m->corners[0]]);
    const vec3 face = vec3_unit(vec3_cross(vec3_sub(record_xyz(points[m->corners[1]]), first),
                                           vec3_sub(record_xyz(points[m->corners[2]]), first)));
    const vec3 normal =
        radius > 0 ? m->near.normal : vec3_scale(vec3_dot(face, direction) > 0 ? -1 : 1, face);
    return vec3_dot(normal, normal) > 0 ? normal : vec3_scale(-1, direction);
}

static twill_status describe(const meeting *m, real radius, vec3 direction, twill_hit *hit,
                             twill_error *error) {
    twill_cloth *cloth = m->cloth;
    const twill_pattern *pattern = cloth->pattern;
    if (!pattern->rope)
        TRY(twill_unpack_mesh(cloth, error));
    hit->triangle = pattern->rope ? m->corners[0] : cloth->given->sources[m->item];
    memcpy(hit->spot.vertices,
           pattern->rope ? m->corners : cloth->given->triangles + 3 * (size_t)hit->triangle,
           sizeof hit->spot.vertices);
    const vec3 normal = normal_of(m, radius + rope_radius(pattern), direction);
    vec3 point = vec3_scale(rope_radius(pattern), normal);
    for (uint32_t k = 0; k < 3; k++) {
        const real weight = clamp_to_unit(-m->near.weights[k + 1]);
        uint32_t at = 0;
        while (at < 2 && pattern->particle_of[hit->spot.vertices[at]] != m->corners[k])
            at++;
        hit->spot.weights[at] = (float)clamp_to_unit(hit->spot.weights[at] + weight);
        point = vec3_step(point, weight, record_xyz(shown_points(cloth)[m->corners[k]]));
    }
    hit->cloth = cloth;
    hit->distance = (float)m->distance;
    strided_set(hit->point, 0, 0, in_world(cloth->origin, point));
    strided_set(hit->normal, 0, 0, normal);
    return TWILL_OK;
}

static twill_status check_cast(const twill_world *world, const twill_cast *cast,
                               twill_error *error) {
    TRY(twill_check_vector("origin", cast->origin, error));
    TRY(twill_check_vector("direction", cast->direction, error));
    TRY(twill_check_range("distance", cast->distance, 0, INFINITY, error));
    TRY(twill_check_range("radius", cast->radius, 0, TWILL_MAX_COORDINATE, error));
    if (!(vec3_length(strided_get(cast->direction, 0, 0)) > 1 / UNLIMITED))
        return REFUSE(error, "direction has no length");
    if (cast->cloth && cast->cloth->world != world)
        return REFUSE(error, "cloth is of another world");
    return TWILL_OK;
}

twill_status twill_world_cast(twill_world *world, const twill_cast *cast, twill_hit *hit,
                              twill_error *error) {
    REQUIRE(world);
    twill_cast whole;
    twill_cast_defaults(&whole, sizeof whole);
    TRY(TAKE_SIZED("cast", cast, &whole, error));
    TRY(CHECK_SIZED("hit", hit, error));
    TRY(check_cast(world, &whole, error));
    const float_mode mode = twill_enter_float_mode();
    const vec3 direction = vec3_unit(strided_get(whole.direction, 0, 0));
    const vec3 across = any_across(direction);
    const mat3 axes = {across, vec3_cross(direction, across), direction};
    meeting best = {.distance = whole.distance};
    for (uint32_t k = 0; k < world->cloth_count; k++) {
        twill_cloth *cloth = world->cloths[k];
        if ((whole.cloth ? cloth == whole.cloth : !cloth->settings.paused) &&
            (whole.layers == UINT32_MAX || whole.layers & cloth->settings.layers))
            try_cloth(cloth, &whole, axes, &best);
    }
    twill_hit found = {.size = sizeof found};
    const twill_status status =
        best.cloth ? describe(&best, whole.radius, direction, &found, error) : TWILL_OK;
    twill_leave_float_mode(mode);
    if (status == TWILL_OK)
        twill_give_sized(hit, &found);
    return status;
}
