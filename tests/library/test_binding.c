/* A render mesh that follows a cloth, and the cloth's own normals. */
#include "support/sample.h"

static swatch cloth, fine, drawn, normals;

static twill_binding *tie(twill_world *world, const float *given_normals) {
    twill_pattern *pattern = sample_bake(sample_def(&cloth));
    twill_binding *binding = NULL;
    assert_done(twill_cloth_create(world, pattern, NULL, &cloth.cloth, NULL));
    assert_done(twill_binding_create(pattern, fine.positions, 0, given_normals, 0,
                                     fine.vertex_count, &binding, NULL));
    twill_pattern_destroy(pattern);
    drawn = fine;
    return binding;
}

static void draw(const twill_binding *binding) {
    assert_done(
        twill_binding_apply(binding, cloth.cloth, drawn.positions, 0, normals.positions, 0, NULL));
}

/* Rolls the plane y = 0 round an axis along x, at the height `radius`. */
static vec3 rolled(vec3 p, double radius) {
    return V3(p.x, radius - (radius - p.y) * cos(p.z / radius), (radius - p.y) * sin(p.z / radius));
}

static void roll(swatch *s, double radius) {
    for (uint32_t v = 0; v < s->vertex_count; v++)
        strided_set(s->positions, 0, v, rolled(strided_get(s->positions, 0, v), radius));
}

static void any_mesh_follows_rigid_motion_exactly(void **state) {
    (void)state;
    uint64_t seed = 9;
    sample_level(&cloth, 9);
    sample_roughen(&cloth, 9, 2);
    roll(&cloth, 0.3);
    swatch_lay(&fine, 20, 20, V3(-0.1, 0, -0.1), V3(1.2, 0, 0), V3(0, 0, 1.2));
    static float given[3 * 400];
    for (uint32_t k = 0; k < 3 * 400; k++) {
        fine.positions[k] += 0.03F * (float)swatch_random(&seed);
        given[k] = (float)swatch_random(&seed);
    }
    roll(&fine, 0.3);
    twill_world *world = swatch_world(NOTHING);
    twill_binding *binding = tie(world, given);
    const twill_transform by = sample_transform(V3(0.6, 0, -0.8), 2.5, V3(3, 4, 5));
    const twill_transform turn = sample_transform(V3(0.6, 0, -0.8), 2.5, NOTHING);
    assert_done(twill_cloth_teleport(cloth.cloth, &by, false, NULL));
    draw(binding);
    for (uint32_t v = 0; v < fine.vertex_count; v++) {
        assert_at(swatch_at(&drawn, v), sample_apply(by, swatch_at(&fine, v)), 1e-5);
        assert_at(swatch_at(&normals, v), sample_apply(turn, vec3_unit(strided_get(given, 0, v))),
                  1e-4);
    }
    twill_world_destroy(world);
    twill_binding_destroy(binding);
}

/* A chord of length c lies at most c^2 / 8 r inside its arc. */
static void a_shell_keeps_its_height_as_the_cloth_rolls_up(void **state) {
    (void)state;
    sample_level(&cloth, 17);
    swatch_lay(&fine, 30, 30, V3(0.1, 0.02, 0.1), V3(0.8, 0, 0), V3(0, 0, 0.8));
    twill_world *world = swatch_world(NOTHING);
    twill_binding *binding = tie(world, NULL);
    roll(&cloth, 0.25);
    assert_done(twill_cloth_set_positions(cloth.cloth, cloth.positions, 0, NULL));
    draw(binding);
    for (uint32_t v = 0; v < fine.vertex_count; v++) {
        const vec3 at = swatch_at(&fine, v);
        assert_at(swatch_at(&drawn, v), rolled(at, 0.25), 1.05 / (16 * 16) / (8 * 0.25));
        assert_at(swatch_at(&normals, v), V3(0, cos(at.z / 0.25), -sin(at.z / 0.25)), 0.01);
    }
    twill_binding_destroy(binding);
    twill_world_destroy(world);
}

static void a_vertex_follows_the_nearest_ply(void **state) {
    (void)state;
    sample_level(&cloth, 6);
    swatch_extend(&cloth, 6, 6, V3(0, 0.01, 0), V3(1, 0, 0), V3(0, 0, 1));
    swatch_lay(&fine, 23, 23, V3(0, 0.004, 0), V3(1, 0, 0), V3(0, 0, 1));
    swatch_extend(&fine, 23, 23, V3(0, 0.006, 0), V3(1, 0, 0), V3(0, 0, 1));
    twill_world *world = swatch_world(DOWN);
    twill_binding *binding = tie(world, NULL);
    swatch_pin(&cloth, 36, 36);
    swatch_run(world, 10);
    draw(binding);
    const real fallen = swatch_lowest(&cloth);
    assert_between(fallen, -1, -0.1);
    for (uint32_t v = 0; v < fine.vertex_count; v++)
        assert_near(swatch_at(&drawn, v).y, v < 23 * 23 ? fallen + 0.004 : 0.006, 1e-5);
    twill_binding_destroy(binding);
    twill_world_destroy(world);
}

static void a_crease_leaves_the_mesh_where_it_was(void **state) {
    (void)state;
    swatch_lay(&cloth, 4, 4, NOTHING, V3(1, 0, 0), V3(0, 0, 1));
    swatch_extend(&cloth, 4, 4, V3(0, 0, 1), V3(1, 0, 0), V3(0, 0.01, -1));
    swatch_lay(&fine, 9, 9, V3(0, -0.003, 0.9), V3(1, 0, 0), V3(0, 0, 0.12));
    twill_world *world = swatch_world(NOTHING);
    twill_binding *binding = tie(world, NULL);
    draw(binding);
    assert_between(sample_distance(&drawn, &fine), 0, 1e-5);
    twill_binding_destroy(binding);
    twill_world_destroy(world);
}

static void normals_are_a_spheres_and_strides_leave_the_rest_alone(void **state) {
    (void)state;
    swatch_ball(&cloth, 8, 0.5);
    twill_fabric_defaults(&cloth.fabric, sizeof cloth.fabric);
    twill_cloth_defaults(&cloth.settings, sizeof cloth.settings);
    twill_world *world = sample_start(&cloth, NOTHING, 0);
    static struct { float position[3], mark, normal[3], velocity[3]; } buffer[SWATCH_MOST];
    for (uint32_t v = 0; v < SWATCH_MOST; v++)
        buffer[v].mark = buffer[v].velocity[0] = 7;
    assert_done(twill_cloth_get_positions(cloth.cloth, buffer->position, sizeof *buffer, NULL));
    assert_done(twill_cloth_get_normals(cloth.cloth, buffer->normal, sizeof *buffer, NULL));
    assert_done(twill_cloth_get_velocities(cloth.cloth, buffer->velocity, sizeof *buffer, NULL));
    for (uint32_t v = 0; v <= cloth.vertex_count; v++) {
        const vec3 normal = strided_get(buffer[v].normal, 0, 0);
        assert_at(normal, vec3_scale(2, strided_get(buffer[v].position, 0, 0)), 0.05);
        assert_near(vec3_length(normal), v < cloth.vertex_count, 1e-6);
        assert_near(buffer[v].mark, 7, 0);
        assert_near(buffer[v].velocity[0], v < cloth.vertex_count ? 0 : 7, 0);
    }
    twill_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_mesh_follows_rigid_motion_exactly),
        cmocka_unit_test(a_shell_keeps_its_height_as_the_cloth_rolls_up),
        cmocka_unit_test(a_vertex_follows_the_nearest_ply),
        cmocka_unit_test(a_crease_leaves_the_mesh_where_it_was),
        cmocka_unit_test(normals_are_a_spheres_and_strides_leave_the_rest_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
