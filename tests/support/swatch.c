#include "support/swatch.h"

#include "support/sample.h"

#include "base/error.h"

void swatch_check_range(const char *name, double value, double least, double most, int line) {
    if (!(least <= value && value <= most))
        fail_msg("line %d: %s is %g, not from %g to %g", line, name, value, least, most);
}

void swatch_extend(swatch *s, uint32_t columns, uint32_t rows, vec3 corner, vec3 across,
                   vec3 along) {
    assert_true(s->vertex_count + columns * rows <= SWATCH_MOST);
    for (uint32_t j = 0; j < rows; j++) {
        for (uint32_t i = 0; i < columns; i++) {
            vec3 at = vec3_step(corner, (real)i / (real)(columns - 1), across);
            uint32_t a = s->vertex_count++;
            strided_set(s->positions, 0, a, vec3_step(at, (real)j / (real)(rows - 1), along));
            if (i + 1 == columns || j + 1 == rows)
                continue;
            uint32_t c = a + columns;
            const uint32_t halves[2][6] = {{a, c, c + 1, a, c + 1, a + 1},
                                           {a, c, a + 1, a + 1, c, c + 1}};
            for (uint32_t k = 0; k < 6; k++)
                s->triangles[3 * s->triangle_count + k] = halves[(i + j) % 2][k];
            s->triangle_count += 2;
        }
    }
}

void swatch_lay(swatch *s, uint32_t columns, uint32_t rows, vec3 corner, vec3 across, vec3 along) {
    twill_fabric_defaults(&s->fabric, sizeof s->fabric);
    twill_cloth_defaults(&s->settings, sizeof s->settings);
    s->cloth = NULL;
    s->vertex_count = s->triangle_count = s->stitch_count = 0;
    swatch_extend(s, columns, rows, corner, across, along);
}

void swatch_level(swatch *s, uint32_t side, double size, double height) {
    swatch_lay(s, side, side, V3(-size / 2, height, -size / 2), V3(size, 0, 0), V3(0, 0, size));
}

void swatch_place(twill_world *world, swatch *s) {
    sample_place(world, s, sample_def(s));
}

void swatch_pin(const swatch *s, uint32_t first, uint32_t count) {
    uint32_t vertices[SWATCH_MOST];
    for (uint32_t i = 0; i < count; i++)
        vertices[i] = first + i;
    assert_done(twill_cloth_pin(s->cloth, vertices, count, NULL));
}

void swatch_throw(const swatch *s, vec3 velocity) {
    float velocities[3 * SWATCH_MOST];
    for (uint32_t i = 0; i < s->vertex_count; i++)
        strided_set(velocities, 0, i, velocity);
    assert_done(twill_cloth_set_velocities(s->cloth, velocities, 0, NULL));
}

posed_mesh swatch_mesh(swatch *s) {
    if (s->cloth)
        assert_done(twill_cloth_get_positions(s->cloth, s->positions, 0, NULL));
    return (posed_mesh){s->positions, s->triangles, s->triangle_count};
}

vec3 swatch_at(swatch *s, uint32_t vertex) {
    return strided_get(swatch_mesh(s).positions, 0, vertex);
}

vec3 swatch_center(swatch *s) {
    vec3 first = swatch_at(s, 0);
    vec3 sum = {0, 0, 0};
    for (uint32_t i = 0; i < s->vertex_count; i++)
        sum = vec3_add(sum, vec3_sub(strided_get(s->positions, 0, i), first));
    return vec3_step(first, 1 / (real)s->vertex_count, sum);
}

static real farthest(swatch *s, real sign) {
    real most = sign * swatch_at(s, 0).y;
    for (uint32_t i = 1; i < s->vertex_count; i++)
        most = real_max(most, sign * s->positions[3 * i + 1]);
    return sign * most;
}

real swatch_lowest(swatch *s) {
    return farthest(s, -1);
}

real swatch_highest(swatch *s) {
    return farthest(s, 1);
}

twill_health swatch_health(const swatch *s) {
    twill_health health = {.size = sizeof health};
    assert_done(twill_cloth_get_health(s->cloth, &health, NULL));
    return health;
}

twill_world *swatch_world(vec3 gravity) {
    twill_world_def def;
    twill_world_defaults(&def, sizeof def);
    strided_set(def.gravity, 0, 0, gravity);
    twill_world *world = NULL;
    assert_done(twill_world_create(&def, &world, NULL));
    return world;
}

void swatch_run(twill_world *world, uint32_t steps) {
    for (uint32_t i = 0; i < steps; i++)
        assert_done(twill_world_step(world, SWATCH_STEP, NULL));
}

twill_collider_def swatch_shape(twill_shape shape) {
    twill_collider_def def;
    twill_collider_defaults(&def, sizeof def);
    def.shape = shape;
    return def;
}

twill_collider_def swatch_box(vec3 center, vec3 half_size) {
    twill_collider_def def = swatch_shape(TWILL_SHAPE_BOX);
    strided_set(def.center, 0, 0, center);
    strided_set(def.half_size, 0, 0, half_size);
    return def;
}

twill_collider_def swatch_capsule(vec3 a, vec3 b, double radius) {
    twill_collider_def def = swatch_shape(TWILL_SHAPE_CAPSULE);
    strided_set(def.a, 0, 0, a);
    strided_set(def.b, 0, 0, b);
    def.radius = (float)radius;
    return def;
}

twill_collider_def swatch_as_mesh(const swatch *mesh) {
    twill_collider_def def = swatch_shape(TWILL_SHAPE_MESH);
    def.positions = mesh->positions;
    def.vertex_count = mesh->vertex_count;
    def.triangles = mesh->triangles;
    def.triangle_count = mesh->triangle_count;
    return def;
}

/* Six sides of a cube, blown up. Their rims are separate vertices, as in a render mesh. */
twill_collider_def swatch_ball(swatch *mesh, uint32_t cells, double radius) {
    const vec3 axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    mesh->cloth = NULL;
    mesh->vertex_count = mesh->triangle_count = 0;
    for (uint32_t side = 0; side < 6; side++) {
        real sign = side & 1 ? -1 : 1;
        vec3 across = vec3_scale(2 * sign, axes[(side / 2 + 2) % 3]);
        vec3 along = vec3_scale(2, axes[(side / 2 + 1) % 3]);
        vec3 corner = vec3_step(vec3_scale(sign, axes[side / 2]), -0.5F, vec3_add(across, along));
        swatch_extend(mesh, cells + 1, cells + 1, corner, across, along);
    }
    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        strided_set(mesh->positions, 0, i,
                    vec3_scale((real)radius, vec3_unit(strided_get(mesh->positions, 0, i))));
    return swatch_as_mesh(mesh);
}

twill_collider *swatch_collider(twill_world *world, twill_collider_def def) {
    twill_collider *collider = NULL;
    assert_done(twill_collider_create(world, &def, &collider, NULL));
    return collider;
}

twill_transform swatch_shift(vec3 by) {
    return (twill_transform){{(float)by.x, (float)by.y, (float)by.z}, {0, 0, 0, 1}};
}

void swatch_move(twill_collider *collider, vec3 to) {
    twill_transform transform = swatch_shift(to);
    assert_done(twill_collider_move(collider, &transform, NULL));
}

double swatch_random(uint64_t *seed) {
    *seed = *seed * 6364136223846793005ULL + 1442695040888963407ULL;
    return (double)(*seed >> 40) / (1 << 23) - 1;
}
