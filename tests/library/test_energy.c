/* Energy and momentum, on seeded random meshes, fabrics, loads, frame rates and qualities. */
#include "model/world.h"
#include "support/sample.h"

#include <string.h>

enum {
    ROUNDS = 16
};

static swatch s;
static uint64_t seed;
static float step;
static uint32_t columns;

static uint32_t one_of(uint32_t count) {
    return (uint32_t)((swatch_random(&seed) + 1) / 2 * 0.999 * count);
}

/* A rough sheet about 0.5 m long with no air, flat or curved. */
static void lay_random(uint32_t round) {
    static const float steps[] = {1.0F / 30, 1.0F / 60, 1.0F / 144};
    seed = 77 * (uint64_t)round + 5;
    columns = 6 + one_of(7);
    const double width = 0.4 + 0.1 * swatch_random(&seed);
    swatch_lay(&s, columns, 6 + one_of(9), NOTHING, V3(width, 0, 0), V3(0, 0, 0.5));
    sample_roughen(&s, columns, round);
    const double arch = round % 3 ? 0 : 0.5;
    for (float *p = s.positions; p != s.positions + 3 * (size_t)s.vertex_count; p += 3)
        p[1] = (float)(arch * p[0] * (0.4 - p[0]));
    assert_done(twill_fabric_preset(&s.fabric, twill_fabric_preset_name(one_of(7)), NULL));
    s.fabric.drag = s.fabric.lift = 0;
    s.settings.quality = (twill_quality)(round % 4);
    step = steps[one_of(3)];
}

/* Half of the rounds get up to 30 times the cloth's mass on one to three vertices of its hem. */
static void load_hem(uint32_t round) {
    const float each = 0.2F * s.fabric.density * (float)(1 + one_of(10));
    for (uint32_t k = 0, count = round / 4 % 2 ? 1 + one_of(3) : 0; k < count; k++)
        assert_done(twill_cloth_set_masses(s.cloth, &(uint32_t){s.vertex_count - 1 - 2 * k}, &each,
                                           1, NULL));
}

static void run_for(twill_world *world, double seconds) {
    for (const double end = twill_world_time(world) + seconds; twill_world_time(world) < end;)
        assert_done(twill_world_step(world, step, NULL));
}

static void with_damping_all_come_to_rest(void **state) {
    (void)state;
    for (uint32_t round = 0; round < ROUNDS; round++) {
        lay_random(round);
        s.settings.linear_damping = 4;
        twill_world *world = sample_start(&s, DOWN, round % 5 ? columns : 2);
        load_hem(round);
        run_for(world, round % 5 ? 4.5 : 12); /* it twists slowly on two pins */
        assert_between(swatch_health(&s).mean_speed, 0, 0.004);
        twill_world_destroy(world);
    }
}

/* The tolerance is 2% of what the fall from level releases. */
static void without_it_energy_never_grows(void **state) {
    (void)state;
    for (uint32_t round = 0; round < ROUNDS; round++) {
        lay_random(round);
        twill_world *world = sample_start(&s, DOWN, round % 5 ? columns : 1);
        load_hem(round);
        const sample_totals first = sample_add_up(&s, GRAVITY);
        while (twill_world_time(world) < 3) {
            run_for(world, 0.05);
            assert_between(sample_add_up(&s, GRAVITY).energy - first.energy, -HUGE_VAL,
                           0.02 * first.mass * GRAVITY * 0.25);
        }
        assert_false(swatch_health(&s).warnings & TWILL_WARNING_GAINING);
        twill_world_destroy(world);
    }
}

/* On one pin it has the highest penalty that its quality gives. */
static void nor_does_it_on_a_floor(void **state) {
    (void)state;
    for (uint32_t round = 0; round < 6; round++) {
        lay_random(round);
        s.settings.quality = TWILL_QUALITY_STIFF;
        twill_world *world = sample_start(&s, DOWN, 1);
        swatch_collider(world, swatch_box(V3(0, -1.3, 0), V3(3, 1, 3)));
        const sample_totals first = sample_add_up(&s, GRAVITY);
        while (twill_world_time(world) < 2) {
            run_for(world, 0.05);
            assert_between(sample_add_up(&s, GRAVITY).energy - first.energy, -HUGE_VAL,
                           0.02 * first.mass * GRAVITY * 0.25);
        }
        twill_world_destroy(world);
    }
}

static void free_cloth_keeps_its_momenta(void **state) {
    (void)state;
    static float velocities[3 * SWATCH_MOST];
    for (uint32_t round = 0; round < ROUNDS; round++) {
        lay_random(round);
        twill_world *world = sample_start(&s, NOTHING, 0);
        load_hem(round);
        const vec3 spin = V3(3 * swatch_random(&seed), 2, 3 * swatch_random(&seed));
        for (uint32_t v = 0; v < s.vertex_count; v++)
            strided_set(
                velocities, 0, v,
                vec3_add(vec3_cross(spin, swatch_at(&s, v)), V3(1, 0.3 * swatch_random(&seed), 0)));
        assert_done(twill_cloth_set_velocities(s.cloth, velocities, 0, NULL));
        const sample_totals first = sample_add_up(&s, 0);
        assert_close(swatch_health(&s).kinetic_energy, first.energy, 1e-4);
        run_for(world, 1.5);
        const sample_totals last = sample_add_up(&s, 0);
        assert_at(last.momentum, first.momentum, 0.002 * vec3_length(first.momentum));
        assert_at(last.spin, first.spin, 0.02 * vec3_length(first.spin));
        assert_between(last.energy, 0, 1.01 * first.energy);
        twill_world_destroy(world);
    }
}

static void a_pull_on_one_vertex_gives_its_impulse(void **state) {
    (void)state;
    static float forces[3 * SWATCH_MOST];
    for (uint32_t round = 0; round < 8; round++) {
        lay_random(round);
        twill_world *world = sample_start(&s, NOTHING, 0);
        const vec3 pull = vec3_scale(round < 4 ? 1 : REAL(0.01), V3(-0.5, 0.1, -0.3));
        strided_set(forces, 0, 0, pull);
        assert_done(twill_cloth_set_forces(s.cloth, forces, 0, NULL));
        run_for(world, 0.1);
        const vec3 impulse = vec3_scale((real)twill_world_time(world), pull);
        assert_done(twill_cloth_set_forces(s.cloth, NULL, 0, NULL));
        run_for(world, 0.3);
        assert_at(sample_add_up(&s, 0).momentum, impulse, 0.02 * vec3_length(impulse));
        twill_world_destroy(world);
    }
}

static void health_warns_of_cloth_that_gains_energy_unless_it_is_driven(void **state) {
    (void)state;
    for (int blown = 0; blown < 2; blown++) {
        sample_upright(&s, 8);
        s.fabric.drag = (float)blown * 1e-6F;
        s.settings.wind[0] = 1;
        twill_world *world = sample_start(&s, NOTHING, 0);
        bool warned = false;
        for (uint32_t frame = 0; frame < 240 && !warned; frame++) {
            swatch_run(world, 1);
            /* Behind the library's back, as a fault of the solver would. */
            for (uint32_t b = 0; b < s.cloth->pattern->block_count; b++)
                for (uint32_t l = 0; l < s.cloth->pattern->layout.plans[b].live; l++)
                    s.cloth->particles.motion[b].velocity.z[l] += REAL(0.01);
            warned = swatch_health(&s).warnings & TWILL_WARNING_GAINING;
        }
        assert_int_equal(warned, !blown);
        char text[256];
        assert_done(twill_cloth_explain(s.cloth, TWILL_WARNING_GAINING, text, sizeof text, NULL));
        assert_int_equal(strstr(text, "gained energy for 2.0 s") != NULL, !blown);
        twill_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(with_damping_all_come_to_rest),
        cmocka_unit_test(without_it_energy_never_grows),
        cmocka_unit_test(nor_does_it_on_a_floor),
        cmocka_unit_test(free_cloth_keeps_its_momenta),
        cmocka_unit_test(a_pull_on_one_vertex_gives_its_impulse),
        cmocka_unit_test(health_warns_of_cloth_that_gains_energy_unless_it_is_driven),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
