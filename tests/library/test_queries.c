/* Casts, impulses, tangents, blends and debug lines, against calculations of their own. */
#include "support/swatch.h"

#include <string.h>

static swatch sheet;
static float buffer[4 * SWATCH_MOST], normals[3 * SWATCH_MOST], tangents[4 * SWATCH_MOST];

static vec3 get(const float *array, size_t index) {
    return V3(array[3 * index], array[3 * index + 1], array[3 * index + 2]);
}

static void put(float *to, vec3 v) {
    to[0] = (float)v.x;
    to[1] = (float)v.y;
    to[2] = (float)v.z;
}

static real apart(vec3 a, vec3 b) {
    return vec3_length(vec3_sub(a, b));
}

static vec3 random_vector(uint64_t *seed) {
    const double x = swatch_random(seed);
    const double y = swatch_random(seed);
    return V3(x, y, swatch_random(seed));
}

static twill_hit cast_at(twill_world *world, vec3 origin, vec3 direction, float radius) {
    twill_cast cast;
    twill_cast_defaults(&cast, sizeof cast);
    put(cast.origin, origin);
    put(cast.direction, direction);
    cast.radius = radius;
    twill_hit hit = {.size = sizeof hit};
    assert_done(twill_world_cast(world, &cast, &hit, NULL));
    return hit;
}

static vec3 corner(uint32_t t, uint32_t k) {
    return get(sheet.positions, sheet.triangles[3 * t + k]);
}

/* By Cramer's rule. Gives 1e9 for a miss. */
static real ray_distance(vec3 origin, vec3 direction, uint32_t t) {
    const vec3 a = vec3_sub(corner(t, 1), corner(t, 0));
    const vec3 b = vec3_sub(corner(t, 2), corner(t, 0));
    const vec3 s = vec3_sub(origin, corner(t, 0));
    const real volume = vec3_dot(a, vec3_cross(direction, b));
    const real u = vec3_dot(s, vec3_cross(direction, b)) / volume;
    const real v = vec3_dot(direction, vec3_cross(s, a)) / volume;
    const real along = vec3_dot(b, vec3_cross(s, a)) / volume;
    return u >= 0 && v >= 0 && u + v <= 1 && along >= 0 ? along : REAL(1e9);
}

static twill_world *crumple(twill_isa isa) {
    twill_world_def def;
    twill_world *world = NULL;
    uint64_t seed = 5;
    twill_world_defaults(&def, sizeof def);
    def.isa = isa;
    assert_done(twill_world_create(&def, &world, NULL));
    swatch_level(&sheet, 9, 1, 0);
    for (uint32_t v = 0; v < sheet.vertex_count; v++)
        sheet.positions[3 * v + 1] = (float)(0.1 * swatch_random(&seed));
    swatch_place(world, &sheet);
    return world;
}

static void rays_find_the_first_triangle_on_every_kernel(void **state) {
    (void)state;
    twill_isa isas[8];
    for (uint32_t k = twill_isa_list(isas, 8); k-- > 0;) {
        twill_world *world = crumple(isas[k]);
        uint64_t seed = 1;
        uint32_t hits = 0;
        for (int n = 0; n < 200; n++) {
            const vec3 origin = random_vector(&seed);
            const vec3 aim = vec3_scale(REAL(0.4), random_vector(&seed));
            const vec3 direction = vec3_unit(vec3_sub(aim, origin));
            uint32_t first = 0;
            for (uint32_t t = 0; t < sheet.triangle_count; t++)
                if (ray_distance(origin, direction, t) < ray_distance(origin, direction, first))
                    first = t;
            const real distance = ray_distance(origin, direction, first);
            const twill_hit hit = cast_at(world, origin, vec3_scale(3, direction), 0);
            assert_ptr_equal(hit.cloth, distance < 10 ? sheet.cloth : NULL);
            if (!hit.cloth)
                continue;
            hits++;
            assert_int_equal(hit.triangle, first);
            assert_between(hit.distance - distance, -1e-4, 1e-4);
            assert_memory_equal(hit.spot.vertices, sheet.triangles + 3 * (size_t)first, 12);
            vec3 point = {0, 0, 0};
            for (uint32_t c = 0; c < 3; c++)
                point = vec3_step(point, hit.spot.weights[c], corner(first, c));
            assert_between(apart(point, vec3_step(origin, distance, direction)), 0, 1e-4);
            assert_between(apart(point, get(hit.point, 0)), 0, 1e-6);
            assert_between(vec3_dot(get(hit.normal, 0), direction), -1.001, 0);
        }
        assert_between(hits, 80, 199);
        twill_world_destroy(world);
    }
}

static void no_ray_slips_through_a_vertex_even_from_afar(void **state) {
    (void)state;
    twill_world *world = crumple(TWILL_ISA_AUTO);
    for (uint32_t v = 0; v < sheet.vertex_count; v++) {
        const vec3 at = get(sheet.positions, v);
        const twill_hit hit = cast_at(world, V3(at.x, 1e5, at.z), V3(0, -1, 0), 0);
        assert_between(apart(get(hit.point, 0), at), 0, 1e-5);
    }
    twill_world_destroy(world);
}

static void a_sphere_meets_a_face_an_edge_and_a_corner(void **state) {
    (void)state;
    twill_world *world = swatch_world(V3(0, 0, 0));
    swatch_level(&sheet, 6, 1, 0);
    swatch_place(world, &sheet);
    const vec3 down = V3(0, -1, 0);
    assert_between(cast_at(world, V3(0.13, 1, 0.07), down, 0.25F).distance, 0.7499, 0.7501);
    const twill_hit edge = cast_at(world, V3(0.65, 1, 0.07), down, 0.25F);
    assert_between(edge.distance, 0.7999, 0.8001);
    assert_between(apart(get(edge.normal, 0), V3(0.6, 0.8, 0)), 0, 1e-3);
    assert_between(cast_at(world, V3(0.62, 1, 0.66), down, 0.25F).distance, 0.8499, 0.8501);
    assert_null(cast_at(world, V3(0.7, 1, 0.7), down, 0.25F).cloth);
    assert_between(cast_at(world, V3(-2, 0, 0), V3(1, 0, 0), 0.25F).distance, 1.2499, 1.2501);
    const twill_hit within = cast_at(world, V3(0, 0.1, 0), V3(0, 1, 0), 0.25F);
    assert_true(within.cloth && within.distance == 0);

    twill_cast cast;
    twill_hit hit = {.size = sizeof hit};
    twill_error error;
    twill_cast_defaults(&cast, sizeof cast);
    put(cast.origin, V3(0, 1, 0));
    put(cast.direction, down);
    cast.distance = 0.99F;
    assert_done(twill_world_cast(world, &cast, &hit, NULL));
    assert_null(hit.cloth);
    cast.distance = 1.01F;
    cast.layers = 0;
    assert_done(twill_world_cast(world, &cast, &hit, NULL));
    assert_null(hit.cloth);
    cast.radius = NAN;
    assert_int_equal(twill_world_cast(world, &cast, &hit, &error), TWILL_INVALID_ARGUMENT);
    assert_non_null(strstr(error.message, "radius"));
    cast.radius = cast.direction[1] = 0;
    assert_int_equal(twill_world_cast(world, &cast, &hit, &error), TWILL_INVALID_ARGUMENT);
    assert_non_null(strstr(error.message, "direction"));
    twill_world_destroy(world);
}

/* Each vertex has a third of its triangles' mass. */
static vec3 momentum(void) {
    vec3 sum = {0, 0, 0};
    assert_done(twill_cloth_get_velocities(sheet.cloth, buffer, 0, NULL));
    for (uint32_t k = 0; k < 3 * sheet.triangle_count; k++)
        sum = vec3_step(sum, sheet.fabric.density / (real)(3 * sheet.triangle_count),
                        get(buffer, sheet.triangles[k]));
    return sum;
}

static void an_impulse_is_the_momentum_that_the_cloth_gains(void **state) {
    (void)state;
    const float radii[] = {0, 0.05F, 0.3F, 50};
    const float impulse[3] = {0.002F, -0.01F, 0};
    for (int k = 0; k < 4; k++) {
        twill_world *world = swatch_world(V3(0, 0, 0));
        swatch_level(&sheet, 9, 1, 0);
        swatch_place(world, &sheet);
        twill_hit hit = cast_at(world, V3(0.21, 1, 0.1), V3(0, -1, 0), 0);
        assert_done(twill_cloth_apply_impulse(hit.cloth, &hit.spot, impulse, radii[k], NULL));
        twill_error error;
        hit.spot.weights[1] = NAN;
        assert_int_equal(twill_cloth_apply_impulse(hit.cloth, &hit.spot, impulse, 0, &error),
                         TWILL_INVALID_ARGUMENT);
        assert_non_null(strstr(error.message, "spot.weights[1]"));
        assert_between(apart(momentum(), get(impulse, 0)), 0, 1e-7);
        assert_true((buffer[1] != 0) == (radii[k] > 1));
        swatch_run(world, 10);
        assert_between(apart(momentum(), get(impulse, 0)), 0, 1e-5);
        twill_world_destroy(world);
    }
}

/* A level square whose u runs along z and whose v runs along `side` times x. */
static twill_pattern *textured(twill_world *world, float side) {
    static float uvs[6 * 32];
    twill_pattern_def def;
    twill_pattern *pattern = NULL;
    swatch_level(&sheet, 5, 1, 0);
    for (size_t k = 0; k < 3 * (size_t)sheet.triangle_count; k++) {
        uvs[2 * k] = (float)get(sheet.positions, sheet.triangles[k]).z;
        uvs[2 * k + 1] = side * (float)get(sheet.positions, sheet.triangles[k]).x;
    }
    twill_pattern_defaults(&def, sizeof def);
    def.positions = sheet.positions;
    def.vertex_count = sheet.vertex_count;
    def.triangles = sheet.triangles;
    def.triangle_count = sheet.triangle_count;
    def.uvs = uvs;
    assert_done(twill_pattern_create(&def, &pattern, NULL));
    assert_done(twill_cloth_create(world, pattern, NULL, &sheet.cloth, NULL));
    return pattern;
}

/* Takes y to z, and z to -y. */
static const twill_transform quarter_turn = {{0, 0, 0}, {1, 0, 0, 1}};

static void tangents_follow_the_uvs(void **state) {
    (void)state;
    for (int side = -1; side <= 1; side += 2) {
        twill_world *world = swatch_world(V3(0, 0, 0));
        twill_pattern_destroy(textured(world, (float)side));
        assert_done(twill_cloth_teleport(sheet.cloth, &quarter_turn, false, NULL));
        assert_done(twill_cloth_get_tangents(sheet.cloth, tangents, 0, NULL));
        assert_done(twill_cloth_get_normals(sheet.cloth, normals, 0, NULL));
        for (size_t v = 0; v < sheet.vertex_count; v++) {
            const vec3 along = get(tangents + 4 * v, 0);
            const vec3 across = vec3_scale(tangents[4 * v + 3], vec3_cross(get(normals, v), along));
            assert_between(apart(along, V3(0, -1, 0)), 0, 1e-5);
            assert_between(apart(across, V3(side, 0, 0)), 0, 1e-5);
        }
        twill_error error;
        swatch_place(world, &sheet);
        assert_int_equal(twill_cloth_get_tangents(sheet.cloth, tangents, 0, &error),
                         TWILL_INVALID_ARGUMENT);
        assert_non_null(strstr(error.message, "uvs"));
        twill_world_destroy(world);
    }
}

static void a_render_mesh_blends_with_its_skinning(void **state) {
    (void)state;
    twill_world *world = swatch_world(V3(0, 0, 0));
    twill_pattern *pattern = textured(world, 1);
    float blends[3] = {0, 0.5F, 1};
    const twill_render_mesh mesh = {sizeof mesh, buffer, 0, normals, 0, tangents, 0};
    for (size_t v = 0; v < 3; v++) {
        put(buffer + 3 * v, V3(0.1, 0.02, 0.3));
        put(normals + 3 * v, V3(0, 1, 0));
        put(tangents + 4 * v, V3(0, 0, 1));
        tangents[4 * v + 3] = -1;
    }
    twill_binding *binding = NULL;
    assert_done(twill_binding_create_mesh(pattern, &mesh, blends, 3, &binding, NULL));
    assert_done(twill_cloth_teleport(sheet.cloth, &quarter_turn, false, NULL));
    buffer[6] = normals[6] = tangents[8] = NAN;
    assert_done(twill_binding_blend(binding, sheet.cloth, 1, &mesh, NULL));
    for (size_t v = 0; v < 3; v++) {
        const double s = blends[v];
        assert_between(apart(get(buffer, v), V3(0.1, 0.02 - 0.32 * s, 0.3 - 0.28 * s)), 0, 1e-5);
        assert_between(apart(get(normals, v), vec3_unit(V3(0, 1 - s, s))), 0, 1e-5);
        assert_between(apart(get(tangents + 4 * v, 0), vec3_unit(V3(0, -s, 1 - s))), 0, 1e-5);
        assert_true(tangents[4 * v + 3] == -1);
    }
    put(buffer + 6, V3(0.1, 0.1, 0.02));
    assert_done(twill_binding_blend(binding, sheet.cloth, 0.25F, &mesh, NULL));
    assert_between(apart(get(buffer, 2), V3(0.1, 0, 0.02)), 0, 1e-5);
    twill_binding_destroy(binding);

    twill_error error;
    blends[1] = 1.5F;
    assert_int_equal(twill_binding_create_mesh(pattern, &mesh, blends, 3, &binding, &error),
                     TWILL_INVALID_ARGUMENT);
    assert_non_null(strstr(error.message, "blends[1]"));
    twill_pattern_destroy(pattern);
    twill_world_destroy(world);
}

static twill_line lines[512];

static uint32_t lines_of(twill_world *world, uint32_t kinds) {
    uint32_t count = 0;
    assert_done(twill_world_get_lines(world, kinds, lines, 512, &count, NULL));
    return count;
}

static void lines_show_rows_contacts_leashes_and_colliders(void **state) {
    (void)state;
    twill_world *world = swatch_world(V3(0, -10, 0));
    swatch_level(&sheet, 4, 1, 0.01);
    swatch_place(world, &sheet);
    swatch_collider(world, swatch_box(V3(0, -1, 0), V3(1, 1, 1)));
    twill_collider *capsule = swatch_collider(world, swatch_capsule(V3(0, 0, 0), V3(1, 0, 0), 0.2));
    const twill_transform aside = swatch_shift(V3(0, 5, 0));
    assert_done(twill_collider_teleport(capsule, &aside, NULL));
    for (uint32_t v = 0; v < 16; v++)
        buffer[v] = v < 3 ? 0.5F : INFINITY;
    const twill_leash_def leash = {.size = sizeof leash, .radii = buffer};
    assert_done(twill_cloth_set_leash(sheet.cloth, &leash, NULL));
    swatch_run(world, 40);

    assert_int_equal(lines_of(world, TWILL_LINE_EDGE), 16 + 18 - 1); /* by Euler's formula */
    assert_between(lines[7].value, -1e-3, 1e-3);
    assert_int_equal(lines_of(world, TWILL_LINE_LEASH), 3);
    assert_between(lines[2].to[1] - lines[2].from[1], 0.008, 0.01);
    double weight = 0;
    for (uint32_t k = lines_of(world, TWILL_LINE_CONTACT); k-- > 0;)
        weight += lines[k].value;
    assert_between(weight / (10 * sheet.fabric.density), 0.98, 1.02);
    assert_int_equal(lines_of(world, TWILL_LINE_COLLIDER), 18 + 6 * 16 + 4);
    for (uint32_t k = 18; k < 18 + 6 * 16; k++)
        assert_between(apart(get(lines[k].to, 0), V3(k >= 18 + 3 * 16, 5, 0)), 0.1999, 0.2001);
    uint32_t count = 0;
    assert_done(twill_world_get_lines(world, TWILL_LINE_ALL, NULL, 0, &count, NULL));
    assert_int_equal(count, lines_of(world, TWILL_LINE_ALL));
    assert_int_equal(twill_world_get_lines(world, 128, NULL, 0, &count, NULL),
                     TWILL_INVALID_ARGUMENT);
    twill_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rays_find_the_first_triangle_on_every_kernel),
        cmocka_unit_test(no_ray_slips_through_a_vertex_even_from_afar),
        cmocka_unit_test(a_sphere_meets_a_face_an_edge_and_a_corner),
        cmocka_unit_test(an_impulse_is_the_momentum_that_the_cloth_gains),
        cmocka_unit_test(tangents_follow_the_uvs),
        cmocka_unit_test(a_render_mesh_blends_with_its_skinning),
        cmocka_unit_test(lines_show_rows_contacts_leashes_and_colliders),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
