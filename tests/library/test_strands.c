/* Strands: where they are laid, the tension that they find, and the cloth that they hold up. */
#include "model/world.h"
#include "support/sample.h"

static swatch s;
static const uint32_t first_row[] = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10,
                                     11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21,
                                     22, 23, 24, 25, 26, 27, 28, 29, 30, 31};

static twill_world *start_clamped(uint32_t count) {
    twill_world *world = swatch_world(DOWN);
    twill_pattern_def def = sample_def(&s);
    def.clamped = first_row;
    def.clamped_count = count;
    sample_place(world, &s, def);
    return world;
}

/* On flat cloth a chord's length is the distance between its ends, so it forbids no pose. */
static void chords_are_as_long_as_the_cloth_between_their_ends(void **state) {
    (void)state;
    for (uint32_t round = 0; round < 12; round++) {
        const uint32_t side = 10 + 2 * round;
        sample_upright(&s, side);
        sample_roughen(&s, side, round);
        s.fabric.shear = round % 2 ? 30 : 0;
        twill_world *world = start_clamped(round % 3 * side / 2);
        const twill_pattern *pattern = s.cloth->pattern;
        const strand_table *strands = &pattern->layout.strands;
        uint32_t chords = 0;
        for (uint32_t k = 0; k < strands->slot_count * BLOCK; k++)
            chords += strands->slots[k / BLOCK].rest[k % BLOCK] > 0;
        assert_int_equal(strands->copy_starts[pattern->block_count], 2 * chords);
        for (uint32_t b = 0; b < pattern->block_count; b++)
            for (uint32_t k = strands->copy_starts[b]; k < strands->copy_starts[b + 1]; k++) {
                const chord_copy c = strands->copies[k];
                const strand_slot *slot =
                    &strands->slots[c.work * sizeof(real) / sizeof(strand_work)];
                const uint32_t l = c.work % BLOCK;
                const record_ref own = ref_of(b * BLOCK + c.row % BLOCK);
                const uint32_t end = slot[1].particle[l] == own;
                const vec3 apart =
                    vec3_sub(record_xyz(pattern->rest[index_of(slot[0].particle[l])]),
                             record_xyz(pattern->rest[index_of(slot[1].particle[l])]));
                assert_int_equal(slot[end].particle[l], own);
                assert_int_equal(pattern->layout.others[c.row / (2 * BLOCK)].of[c.row % BLOCK],
                                 slot[1 - end].particle[l]);
                assert_close(slot->rest[l], vec3_length(apart), 1e-4);
            }
        assert_between(chords, 0.1 * side * side, 1.5 * side * side);
        twill_world_destroy(world);
    }
}

/* Every strand ends at one of two clamps, which may be let go. */
static void a_sweep_takes_every_row_of_a_free_particle_and_no_more(void **state) {
    (void)state;
    uint64_t seed = 3;
    sample_upright(&s, 14);
    twill_world *world = start_clamped(2);
    cloth_job *job = twill_cloth_job(s.cloth);
    job->step.chords = true;
    for (uint32_t round = 0; round < 60; round++) {
        const uint32_t v = (uint32_t)(fabs(swatch_random(&seed)) * (round % 2 ? 2 : 190));
        assert_done((round % 3 ? twill_cloth_pin : twill_cloth_unpin)(s.cloth, &v, 1, NULL));
        for (uint32_t b = 0; b < s.cloth->pattern->block_count; b++) {
            const span rows = rows_of(job, b);
            uint32_t needed = 0;
            for (uint32_t k = 0; k < rows.count * BLOCK; k++)
                if (job->layout.others[rows.first + k / BLOCK].of[k % BLOCK] != job->spare &&
                    !is_pinned(s.cloth, b * BLOCK + k % BLOCK))
                    needed = k / BLOCK + 1;
            assert_int_equal(swept_rows(job, b, 0, BLOCK).count, needed);
        }
    }
    twill_world_destroy(world);
}

/* A hanging sheet has coasted down for a substep. Each chord must hold all that hangs below it. */
static void one_solve_finds_the_weight_below_each_chord(void **state) {
    (void)state;
    const uint32_t side = 20;
    const real dt = REAL(0.01);
    sample_upright(&s, side);
    twill_world *world = start_clamped(side);
    const cloth_kernels *kernels = &world->kernels.cloth;
    const twill_pattern *pattern = s.cloth->pattern;
    cloth_job *job = twill_cloth_job(s.cloth);
    job->step = (substep){.dt = dt, .decay = 1, .gravity = DOWN, .chords = true};
    for (uint32_t p = 0; p < padded_count(pattern); p++)
        job->particles.motion[p / BLOCK].touched[p % BLOCK] = 1; /* for backward Euler */
    kernels->predict(job, 0, pattern->block_count);
    kernels->solve_strands(job, 0, pattern->layout.strands.block_count);

    /* Cuts the sheet at several heights, between its rows. */
    for (uint32_t cut = 2; cut < 14; cut += 4) {
        const real height = -((real)cut + REAL(0.5)) / (real)(side - 1) - (real)pattern->origin.y;
        real tension = 0;
        for (uint32_t k = 0; k < job->layout.strands.slot_count * BLOCK; k++) {
            const strand_slot *knots = &job->layout.strands.slots[k / BLOCK];
            if (knots->rest[k % BLOCK] == 0)
                continue;
            const real a = pattern->rest[index_of(knots[0].particle[k % BLOCK])].y;
            const real b = pattern->rest[index_of(knots[1].particle[k % BLOCK])].y;
            if ((a > height) != (b > height))
                tension += job->tensions[k / BLOCK].of[k % BLOCK] * real_abs(a - b);
        }
        const double below = s.fabric.density * (1 - (cut + 0.5) / (side - 1));
        assert_close(tension, GRAVITY * below, 0.12);
    }
    twill_world_destroy(world);
}

static float peak_strain(bool with_strands, bool woven) {
    const uint32_t side = 32;
    tuning table = twill_tuning;
    if (!with_strands)
        table.strands.slack = 100; /* so that no chord is ever on */
    sample_level(&s, side);
    sample_roughen(&s, side, 2);
    s.fabric.shear = woven ? 30 : 0;
    s.settings.substeps = 2;
    s.settings.iterations = 3;
    twill_world *world = start_clamped(side);
    world->tuning = &table;
    float peak = 0;
    for (int frame = 0; frame < 45; frame++) {
        swatch_run(world, 1);
        peak = fmaxf(swatch_health(&s).mean_strain, peak);
    }
    twill_world_destroy(world);
    return peak;
}

static void strands_hold_a_swinging_curtain_on_six_sweeps(void **state) {
    (void)state;
    for (int woven = 0; woven < 2; woven++) {
        const float with = peak_strain(true, woven);
        assert_between(with, 0, 0.01);
        assert_between(peak_strain(false, woven) / with, 2, HUGE_VAL);
    }
}

/* No pose satisfies the rows, and a straight strand between two pins has no tension of its own. */
static void pins_that_stretch_hard_cloth_leave_it_calm(void **state) {
    (void)state;
    for (int woven = 0; woven < 2; woven++) {
        sample_level(&s, 9);
        s.fabric.shear = woven ? 30 : 0;
        s.settings.iterations = 24;
        twill_world *world = start_clamped(9);
        swatch_pin(&s, 72, 9);
        for (uint32_t v = 72; v < 81; v++) {
            const float goal[3] = {(float)(v - 72) / 8, 0, 1.5F};
            assert_done(twill_cloth_move_pins(s.cloth, &v, goal, 0, 1, NULL));
        }
        swatch_run(world, 300);
        assert_int_equal(swatch_health(&s).recoveries, 0);
        assert_between(swatch_health(&s).max_speed, 0, 0.05);
        assert_near(swatch_at(&s, 40).z, 0.75, 0.15);
        twill_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(chords_are_as_long_as_the_cloth_between_their_ends),
        cmocka_unit_test(a_sweep_takes_every_row_of_a_free_particle_and_no_more),
        cmocka_unit_test(one_solve_finds_the_weight_below_each_chord),
        cmocka_unit_test(strands_hold_a_swinging_curtain_on_six_sweeps),
        cmocka_unit_test(pins_that_stretch_hard_cloth_leave_it_calm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
