/* Pins, poses and colliders that jump with no teleport, and steps that are too long. */
#include "base/fit.h"
#include "support/sample.h"

#include <string.h>

enum {
    SIDE = 9,
    VERTICES = SIDE * SIDE
};

static const vec3 UP = {0, 1, 0};
static swatch sheet, twin, rest, ball;
static uint32_t everyone[VERTICES];

static twill_transform random_change(uint64_t *seed, double reach) {
    const vec3 axis = vec3_unit(V3(swatch_random(seed), swatch_random(seed), swatch_random(seed)));
    return sample_transform(
        axis, 3.14 * swatch_random(seed),
        V3(reach * swatch_random(seed), reach * swatch_random(seed), reach * swatch_random(seed)));
}

static void the_fit_finds_any_turn(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (uint32_t trial = 0; trial < 200; trial++) {
        const twill_transform change = random_change(&seed, 100);
        point_pair pairs[8];
        const uint32_t count = 4 + trial % 5;
        for (uint32_t k = 0; k < count; k++) {
            pairs[k].from = (place){swatch_random(&seed), trial % 2 ? 0 : swatch_random(&seed),
                                    swatch_random(&seed)};
            pairs[k].to = moved_place(rigid_of(&change), pairs[k].from);
        }
        const rigid_fit fit = twill_fit_means(pairs, count);
        const quat turn = twill_fit_turn(pairs, count, &fit, UP);
        assert_at(quat_mul(turn, quat_inverse(rigid_of(&change).turn)).v, NOTHING, 2e-3);
        assert_close(vec3_length(twill_turn_vector(turn)), 2 * acos(fmin(fabs((double)turn.w), 1)),
                     0.01);
    }
}

/* A curtain on a rail that is straight or bowed. `rest` keeps its start pose. */
static twill_world *hang(swatch *s, double bow, uint32_t pins) {
    sample_upright(s, SIDE);
    for (uint32_t v = 0; v < VERTICES; v++) {
        everyone[v] = v;
        s->positions[3 * v + 2] = (float)(bow * sin(3.14 * s->positions[3 * (size_t)v]));
    }
    s->settings.substeps = 4;
    s->settings.iterations = 8;
    rest = *s;
    return sample_start(s, DOWN, pins);
}

static void place_rest(twill_transform by, vec3 first, float *out) {
    for (uint32_t v = 0; v < VERTICES; v++)
        strided_set(out, 0, v,
                    sample_apply(by, vec3_add(strided_get(rest.positions, 0, v), first)));
}

static void hold(const swatch *s, twill_transform by, vec3 first, bool by_pose) {
    float goals[3 * VERTICES];
    place_rest(by, first, goals);
    assert_done(by_pose ? twill_cloth_set_pose(s->cloth, goals, 0, NULL, 0, NULL)
                        : twill_cloth_move_pins(s->cloth, everyone, goals, 0, SIDE, NULL));
}

static void leash(const swatch *s) {
    float radii[VERTICES];
    for (uint32_t v = 0; v < VERTICES; v++)
        radii[v] = v < SIDE ? 0.01F : 0.3F;
    const twill_leash_def def = {.size = sizeof def, .radii = radii, .backstop_radii = radii};
    assert_done(twill_cloth_set_leash(s->cloth, &def, NULL));
}

/* The farthest that a vertex is from where `change` takes the twin's. */
static real gap_to_twin(twill_transform change) {
    real most = 0;
    for (uint32_t v = 0; v < VERTICES; v++)
        most = real_max(
            vec3_length(vec3_sub(swatch_at(&sheet, v), sample_apply(change, swatch_at(&twin, v)))),
            most);
    return most;
}

/* A turn about the vertical changes no physics, so the twin that never popped is the answer. */
static void a_cloth_goes_on_after_a_pop_as_if_there_had_been_none(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (uint32_t trial = 0; trial < 24; trial++) {
        const bool by_pose = trial % 3 == 2;
        const double bow = trial % 3 ? 0.2 : 0;
        const double angle = trial % 2 ? 2.07 + 1.07 * swatch_random(&seed) : 0;
        const double reach = trial % 4 == 1 ? 0 : trial % 8 < 4 ? 1 : 50;
        const twill_transform pop =
            sample_transform(UP, angle, V3(reach, 0.2 * reach * swatch_random(&seed), 0));
        twill_world *worlds[2] = {hang(&sheet, bow, by_pose ? 0 : SIDE),
                                  hang(&twin, bow, by_pose ? 0 : SIDE)};
        if (by_pose) {
            leash(&sheet);
            leash(&twin);
        }
        for (uint32_t frame = 1; frame <= 12; frame++) {
            const vec3 run = V3(0, 0, (trial < 12 ? 0 : 0.02) * frame);
            hold(&sheet, frame > 6 ? pop : swatch_shift(NOTHING), run, by_pose);
            hold(&twin, swatch_shift(NOTHING), run, by_pose);
            swatch_run(worlds[0], 1);
            swatch_run(worlds[1], 1);
        }
        assert_between(gap_to_twin(pop), 0, 0.003);
        assert_int_equal(swatch_health(&sheet).pops, 1);
        assert_int_equal(swatch_health(&twin).pops, 0);
        twill_world_destroy(worlds[0]);
        twill_world_destroy(worlds[1]);
    }
}

/* Gives the pops in a run whose pins are at these distances. */
static uint32_t count_pops(float limit, float dt, const double *places, uint32_t count) {
    twill_world *world = hang(&sheet, 0, SIDE);
    sheet.settings.pop_distance = limit;
    sample_update(&sheet);
    for (uint32_t k = 0; k < count; k++) {
        hold(&sheet, swatch_shift(NOTHING), V3(0, 0, places[k]), false);
        assert_done(twill_world_step(world, dt, NULL));
    }
    const uint32_t pops = swatch_health(&sheet).pops;
    twill_world_destroy(world);
    return pops;
}

#define POPS(limit, dt, ...)                                                                       \
    count_pops(limit, dt, (double[]){__VA_ARGS__}, COUNT_OF(((double[]){__VA_ARGS__})))

static void only_a_sudden_jump_is_a_pop(void **state) {
    (void)state;
    assert_int_equal(POPS(0.25F, SWATCH_STEP, 0, 0.2, 0.6, 1.2, 2, 3, 4.2), 0); /* up to 72 m/s */
    assert_int_equal(POPS(0.25F, SWATCH_STEP, 0, 0.2, 0.6, 0.6, 0.6), 0);       /* a dead stop */
    assert_int_equal(POPS(0.25F, SWATCH_STEP, 0, 1, 2, 3, 4), 1);               /* a hard start */
    assert_int_equal(POPS(0.25F, SWATCH_STEP, 0, 5, 0, 0, 2, 30), 4);
    assert_int_equal(POPS(0.25F, 0.1F, 0, 1, 1), 0);
    assert_int_equal(POPS(0.25F, 0.001F, 0, 0.05, 0.05, 0.4), 1);
    assert_int_equal(POPS(0.05F, SWATCH_STEP, 0, 0.1, 0.1), 1);
    assert_int_equal(POPS(0, SWATCH_STEP, 0, 5, 5), 0);
}

static void hands_that_pass_each_other_turn_nothing(void **state) {
    (void)state;
    twill_world *world = hang(&sheet, 0, 1);
    swatch_pin(&sheet, SIDE - 1, 1);
    for (uint32_t frame = 1; frame < 30; frame++) {
        const float goals[] = {0.03F * (float)frame, 0, 0.005F, 1 - 0.03F * (float)frame, 0, 0};
        assert_done(
            twill_cloth_move_pins(sheet.cloth, (uint32_t[]){0, SIDE - 1}, goals, 0, 2, NULL));
        swatch_run(world, 1);
    }
    assert_int_equal(swatch_health(&sheet).pops, 0);
    twill_world_destroy(world);
}

static void pose_ball(twill_collider *collider, twill_transform by, bool deform) {
    float moved[3 * SWATCH_MOST];
    for (uint32_t v = 0; v < ball.vertex_count; v++)
        strided_set(moved, 0, v, sample_apply(by, strided_get(ball.positions, 0, v)));
    assert_done(deform ? twill_collider_deform(collider, moved, 0, NULL)
                       : twill_collider_move(collider, &by, NULL));
}

typedef enum crossing {
    BY_DEFAULT,
    WITH_POPS_OFF,
    SNAPPED,
    AT_SPEED
} crossing;

/* A ball goes from 0.6 m before a curtain to 0.6 m behind it in a step. Gives the cloth's speed. */
static float cross_curtain(bool deform, crossing how) {
    twill_world *world = hang(&sheet, 0, SIDE);
    twill_collider_def def = swatch_ball(&ball, 2, 0.2);
    if (how == WITH_POPS_OFF || how == SNAPPED)
        def.pop_distance = def.pop_angle = 0;
    twill_collider *collider = swatch_collider(world, def);
    for (int frame = -3; frame <= 1; frame++) {
        pose_ball(
            collider,
            swatch_shift(V3(0.5, -0.5, 1.2 * (how == AT_SPEED || frame > 0 ? frame : 0) - 0.6)),
            deform);
        if (frame == -3 || (frame == 1 && how == SNAPPED))
            assert_done(twill_collider_snap(collider, NULL));
        swatch_run(world, 1);
    }
    const float speed = swatch_health(&sheet).max_speed;
    twill_world_destroy(world);
    return speed;
}

static void a_collider_that_jumps_sweeps_nothing_and_a_fast_one_does(void **state) {
    (void)state;
    for (int deform = 0; deform < 2; deform++) {
        assert_between(cross_curtain(deform, BY_DEFAULT), 0, 0.1);
        assert_between(cross_curtain(deform, SNAPPED), 0, 0.1);
        assert_between(cross_curtain(deform, WITH_POPS_OFF), 5, 1e3);
        assert_between(cross_curtain(deform, AT_SPEED), 5, 1e3);
    }
}

static void a_body_that_pops_with_its_cloth_stays_in_it(void **state) {
    (void)state;
    const twill_transform pop = sample_transform(UP, 3.1, V3(7, 0, 0));
    for (int deform = 0; deform < 2; deform++) {
        swatch *const cloths[2] = {&sheet, &twin};
        for (int k = 0; k < 2; k++) {
            twill_world *world = hang(cloths[k], 0.2, SIDE);
            twill_collider_def def = swatch_ball(&ball, 4, 0.2);
            for (uint32_t v = 0; v < ball.vertex_count; v++)
                strided_set(ball.positions, 0, v,
                            vec3_add(strided_get(ball.positions, 0, v), V3(0.5, -0.5, -0.04)));
            twill_collider *collider = swatch_collider(world, def);
            for (uint32_t frame = 1; frame <= 12; frame++) {
                twill_transform by = k == 0 && frame > 8 ? pop : swatch_shift(NOTHING);
                strided_set(by.translation, 0, 0, sample_apply(by, V3(0, 0, 0.04 * frame)));
                hold(cloths[k], by, NOTHING, false);
                pose_ball(collider, by, deform);
                swatch_run(world, 1);
            }
            assert_true(swatch_health(cloths[k]).contacts > 0);
            swatch_center(cloths[k]);
            twill_world_destroy(world);
        }
        for (uint32_t v = 0; v < VERTICES; v++)
            assert_at(strided_get(sheet.positions, 0, v),
                      sample_apply(pop, strided_get(twin.positions, 0, v)), 0.02);
    }
}

static void a_step_that_is_too_long_is_cut_short_and_says_so(void **state) {
    (void)state;
    const twill_transform away = swatch_shift(V3(0, 0, 3));
    twill_world *worlds[2] = {hang(&sheet, 0, SIDE), hang(&twin, 0, SIDE)};
    sheet.settings.substeps = twin.settings.substeps = 0;
    sample_update(&sheet);
    sample_update(&twin);
    hold(&sheet, away, NOTHING, false);
    assert_done(twill_world_step(worlds[0], 600, NULL));
    assert_done(twill_world_step(worlds[1], 0.25F, NULL));
    assert_between(gap_to_twin(away), 0, 1e-3);
    assert_true(twill_world_time(worlds[0]) == 600);
    assert_int_equal(swatch_health(&sheet).substeps, swatch_health(&twin).substeps);
    assert_near(swatch_health(&sheet).skipped_time, 599.75, 1e-4);
    assert_false(swatch_health(&twin).warnings & TWILL_WARNING_CUT_SHORT);
    char text[256];
    assert_done(twill_cloth_explain(sheet.cloth, TWILL_WARNING_CUT_SHORT, text, sizeof text, NULL));
    assert_non_null(strstr(text, "600 s was cut short, and only 0.25 s"));
    swatch_run(worlds[0], 1);
    assert_false(swatch_health(&sheet).warnings & TWILL_WARNING_CUT_SHORT);
    twill_world_destroy(worlds[0]);
    twill_world_destroy(worlds[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_fit_finds_any_turn),
        cmocka_unit_test(a_cloth_goes_on_after_a_pop_as_if_there_had_been_none),
        cmocka_unit_test(only_a_sudden_jump_is_a_pop),
        cmocka_unit_test(hands_that_pass_each_other_turn_nothing),
        cmocka_unit_test(a_collider_that_jumps_sweeps_nothing_and_a_fast_one_does),
        cmocka_unit_test(a_body_that_pops_with_its_cloth_stays_in_it),
        cmocka_unit_test(a_step_that_is_too_long_is_cut_short_and_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
