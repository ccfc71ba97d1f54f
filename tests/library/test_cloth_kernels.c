/* Every entry of the cloth's kernel table, at every width, against the reference. One entry at a
 * time is swapped into the reference's table, so a failure names the entry. The cloths are seeded,
 * and have partial blocks, pinned lanes, coincident particles, clamped moves and wild fabrics. */
#include "base/stream.h"
#include "constraints/pressure.h"
#include "model/world.h"
#include "support/timing.h"

#include <string.h>

enum {
    ROUNDS = 9,
    RENDER_VERTICES = 21
};

typedef void any_entry(void);
#define ENTRY_COUNT (sizeof(cloth_kernels) / sizeof(any_entry *))

static swatch s;
static uint64_t seed;
static uint32_t clamped_moves;

static float some(double size) {
    return (float)(size * swatch_random(&seed));
}

static float *some_floats(uint32_t count, double around, double size) {
    static float values[4 * SWATCH_MOST];
    for (uint32_t k = 0; k < count; k++)
        values[k] = (float)around + some(size);
    return values;
}

static twill_fabric some_fabric(uint32_t kind) {
    static const float moduli[] = {TWILL_HARD, 1e-2F, 3000, 1e11F};
    twill_fabric fabric;
    twill_fabric_defaults(&fabric, sizeof fabric);
    fabric.stretch[0] = fabric.stretch[1] = moduli[kind % 4];
    fabric.bend[0] = fabric.bend[1] = kind % 3 ? 1e-5F : 10;
    fabric.shear = kind % 8 < 4 ? 0 : 40;
    fabric.damping = kind % 2 ? 0.5F : 0;
    fabric.drag = fabric.lift = kind % 4 ? 0.5F : 0;
    return fabric;
}

static twill_world *some_cloth(uint32_t round, twill_pattern **pattern) {
    static uint32_t panels[2 * SWATCH_MOST];
    const uint32_t side = timing ? 32 : 7 + round % 4;
    const uint32_t clamped[] = {0, 1, side - 1};
    const twill_fabric fabrics[] = {some_fabric(round),
                                    some_fabric(round < 4 ? round : 11 - round)};
    seed = round + 1;
    sample_level(&s, side);
    sample_roughen(&s, side, round);
    if (round == 1)
        swatch_extend(&s, 3, 3, V3(2, 0, 0), V3(0.2, 0, 0), V3(0, 0, 0.2));
    for (uint32_t v = 0; round % 2 && v < s.vertex_count; v++)
        s.positions[3 * v + 1] = some(0.01);
    for (uint32_t t = 0; t < s.triangle_count; t++)
        panels[t] = 3 * t < s.triangle_count;
    for (; s.stitch_count < 3 * round; s.stitch_count++)
        s.stitches[s.stitch_count] = (twill_stitch){s.stitch_count + 2, 40, 41, 0.5F + some(0.5)};
    twill_pattern_def def = sample_def(&s);
    def.fabrics = fabrics;
    def.fabric_count = 2;
    def.triangle_fabrics = panels;
    def.clamped = clamped;
    def.clamped_count = round % 3 ? COUNT_OF(clamped) : 0;
    *pattern = sample_bake(def);
    s.settings.substeps = 2;
    s.settings.iterations = 3;
    s.settings.multilevel = round == ROUNDS - 1 ? TWILL_MULTILEVEL_ON : TWILL_MULTILEVEL_AUTO;
    s.settings.tethers = round % 3 == 1;
    s.settings.linear_inertia = s.settings.angular_inertia = 0.5F;
    s.settings.speed_limit = s.settings.spin_limit = round % 2 ? 0.1F : 0;
    s.settings.interpolate = true;
    twill_world *world = swatch_world(DOWN);
    assert_done(twill_cloth_create(world, *pattern, &s.settings, &s.cloth, NULL));
    return world;
}

static void put_on_leash(void) {
    static uint32_t joints[4 * SWATCH_MOST];
    twill_leash_def leash;
    twill_leash_defaults(&leash, sizeof leash);
    leash.radii = leash.backstop_radii = leash.frequencies = some_floats(s.vertex_count, 0.2, 0.1);
    assert_done(twill_cloth_set_leash(s.cloth, &leash, NULL));
    for (uint32_t k = 0; k < 4 * s.vertex_count; k++)
        joints[k] = some(1) > 0;
    const float *weights = some_floats(4 * s.vertex_count, 1, 0.9);
    assert_done(twill_cloth_set_skin(s.cloth, joints, weights, 2, NULL));
    float matrices[2][16] = {{0}};
    for (uint32_t k = 0; k < 32; k++)
        matrices[k / 16][k % 16] = (k % 16 % 5 ? 0.0F : 1.0F) + (k % 4 == 3 ? 0 : some(0.1));
    assert_done(twill_cloth_set_joints(s.cloth, matrices[0], 2, NULL));
}

static void disturb(uint32_t round) {
    const uint32_t count = 3 * s.vertex_count;
    for (uint32_t k = 0; k < count; k++)
        s.positions[k] = k % 30 < 27 ? s.positions[k] + some(0.05) : s.positions[k - 3];
    assert_done(twill_cloth_set_positions(s.cloth, s.positions, 0, NULL));
    assert_done(
        twill_cloth_set_velocities(s.cloth, some_floats(count, 0, round % 2 ? 60 : 1), 0, NULL));
    if (round % 4 > 1)
        assert_done(twill_cloth_set_forces(s.cloth, some_floats(count, 0, 0.1), 0, NULL));
    swatch_pin(&s, 20, round % 3 ? 2 : round / 3);
}

/* Everything that the cloth keeps or gives out after a few steps with these kernels. */
static uint64_t outcome(uint32_t round, const cloth_kernels *kernels) {
    twill_pattern *pattern = NULL;
    twill_binding *binding = NULL;
    twill_world *world = some_cloth(round, &pattern);
    twill_reference_kernels(&world->kernels);
    world->kernels.cloth = *kernels;
    const float *render = some_floats(3 * RENDER_VERTICES, 0.4, 0.5);
    assert_done(twill_binding_create(pattern, render, 0, NULL, 0, RENDER_VERTICES, &binding, NULL));
    if (round % 3 == 2)
        put_on_leash();
    if (round == 4) { /* the push of a gas needs no closed mesh; only the public calls do */
        s.settings.pressure = 20;
        assert_true(twill_reserve_pressure(s.cloth, &s.settings));
    }
    disturb(round);
    for (int step = 0; step < 3; step++) {
        const twill_transform frame =
            sample_transform(V3(0, 1, 0), some(0.1), V3(0.01 * step, 0, 0));
        assert_done(twill_cloth_move_frame(s.cloth, &frame, NULL));
        swatch_run(world, 1);
        s.settings.leash_scale = step == 0 ? 0.6F : 2;
        sample_update(&s);
        if (round == 2 && step == 1)
            assert_done(twill_cloth_reset(s.cloth, NULL));
    }
    assert_done(twill_cloth_set_moment(s.cloth, 0.3F, NULL));
    const twill_health health = swatch_health(&s);
    assert_int_equal(health.recoveries, 0);
    clamped_moves += health.clamped_moves;

    float followed[2][3 * RENDER_VERTICES];
    assert_done(twill_binding_apply(binding, s.cloth, followed[0], 0, followed[1], 0, NULL));
    assert_done(twill_cloth_get_normals(s.cloth, s.positions, 0, NULL));
    uint64_t hash = twill_hash(state_of(world), followed, sizeof followed);
    hash = twill_hash(hash, s.positions, sizeof(float[3]) * s.vertex_count);
    twill_binding_destroy(binding);
    twill_world_destroy(world);
    twill_pattern_destroy(pattern);
    return hash + health.clamped_moves;
}

static cloth_kernels with_entry(cloth_kernels table, size_t entry, const void *from) {
    memcpy((char *)&table + entry * sizeof(any_entry *), from, sizeof(any_entry *));
    return table;
}

static void every_entry_matches_the_reference(void **state) {
    (void)state;
    const kernel_list list = sample_kernels();
    for (uint32_t round = 0; round < ROUNDS; round++) {
        const cloth_kernels reference = list.tables[0].cloth;
        const uint64_t expected = outcome(round, &reference);
        for (uint32_t k = 1; k < list.count; k++) {
            const cloth_kernels *wide = &list.tables[k].cloth;
            for (size_t entry = 0; entry < ENTRY_COUNT; entry++) {
                const cloth_kernels mixed =
                    with_entry(reference, entry, (const char *)wide + entry * sizeof(any_entry *));
                if (outcome(round, &mixed) != expected)
                    fail_msg("entry %zu of table %u differs in round %u", entry, k, round);
            }
            assert_int_equal(outcome(round, wide), expected);
        }
    }
    assert_true(clamped_moves > 0);
}

static cloth_kernel *watched;
static uint32_t calls;

static void watch(const cloth_job *job, uint32_t begin, uint32_t end) {
    calls += begin < end;
    watched(job, begin, end);
}

/* A new entry that these cloths never reach would pass the test above unseen. */
static void the_rounds_reach_every_entry(void **state) {
    (void)state;
    const cloth_kernels reference = sample_kernels().tables[0].cloth;
    cloth_kernel *const watcher = watch;
    for (size_t entry = 0; entry < offsetof(cloth_kernels, skin) / sizeof watched; entry++) {
        memcpy(&watched, (const char *)&reference + entry * sizeof watched, sizeof watched);
        const cloth_kernels table = with_entry(reference, entry, &watcher);
        calls = 0;
        for (uint32_t round = 0; round < ROUNDS && calls == 0; round++)
            outcome(round, &table);
        assert_true(calls > 0);
    }
}

static size_t timed_entry;
static uint32_t timed_table;
static cloth_kernels timed_kernels;

static void time_kernel(const cloth_job *job, uint32_t begin, uint32_t end) {
    TIMED(timed_entry, timed_table, 1, watched(job, begin, end));
}

static void time_skin(const skin_job *job, uint32_t begin, uint32_t end) {
    TIMED(offsetof(cloth_kernels, skin) / sizeof watched, timed_table, 1,
          timed_kernels.skin(job, begin, end));
}

static void time_follow(const follow_job *job, const bound_block *bound, vec3_block *position,
                        vec3_block *normal) {
    TIMED(offsetof(cloth_kernels, follow) / sizeof watched, timed_table, 1,
          timed_kernels.follow(job, bound, position, normal));
}

/* Every table gives the same bits, so each gets the same calls. */
static void time_entries(void) {
    const kernel_list list = sample_kernels();
    cloth_kernel *const timer = time_kernel;
    for (timed_entry = 0; timed_entry < offsetof(cloth_kernels, skin) / sizeof watched;
         timed_entry++)
        for (uint32_t round = 0; round < ROUNDS; round++)
            for (timed_table = 0; timed_table + 1 < list.count; timed_table++) {
                timed_kernels = list.tables[timed_table].cloth;
                memcpy(&watched, (const char *)&timed_kernels + timed_entry * sizeof watched,
                       sizeof watched);
                cloth_kernels table =
                    with_entry(list.tables[list.count - 2].cloth, timed_entry, &timer);
                table.skin = time_skin;
                table.follow = time_follow;
                outcome(round, &table);
            }
}

int main(int argc, char **argv) {
    if (timing_asked(argc, argv)) {
        while (timing_pass())
            time_entries();
        return timing_report("cloth_kernels");
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_entry_matches_the_reference),
        cmocka_unit_test(the_rounds_reach_every_entry),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
