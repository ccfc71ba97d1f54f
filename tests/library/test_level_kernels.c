/* Every kernel of the levels, at every width, against its reference. A world of seeded random
 * cloths is stepped with a table that runs each call in all widths from the same memory. */
#include "model/world.h"
#include "support/timing.h"

#include <stdlib.h>

#define ENTRY_COUNT (sizeof(level_kernels) / sizeof(level_kernel *))

enum {
    POOL_BYTES = 8 << 20,
    CHECKS_IN_A_STEP = 3 /* for each entry */
};

typedef union entry_list {
    level_kernels table;
    level_kernel *entries[ENTRY_COUNT];
} entry_list;

static entry_list widths[5];
static uint32_t width_count;
static uint32_t calls[ENTRY_COUNT], checks[ENTRY_COUNT], changes[ENTRY_COUNT];
static uint64_t picker;
static uint32_t timed_width;

/* All of a world's memory, and two copies. */
static _Alignas(64) char pool[POOL_BYTES];
static char before[POOL_BYTES], expected[POOL_BYTES];
static size_t pool_used;

static void *take(void *user, size_t bytes, size_t alignment) {
    (void)user;
    char *piece = pool + pool_used;
    pool_used += (bytes + alignment - 1) / alignment * alignment;
    assert_true(pool_used <= POOL_BYTES);
    return piece;
}

static void leave(void *user, void *memory, size_t bytes) {
    (void)user;
    (void)memory;
    (void)bytes;
}

/* The first call in a step is checked, and then a few at random. */
static void check(uint32_t entry, const level_job *job, uint32_t begin, uint32_t end) {
    if (timing) {
        TIMED(entry, timed_width, 1, widths[timed_width].entries[entry](job, begin, end));
        return;
    }
    if (calls[entry]++ > 0 && (checks[entry] >= CHECKS_IN_A_STEP || swatch_random(&picker) < 0.5)) {
        widths[0].entries[entry](job, begin, end);
        return;
    }
    checks[entry]++;
    memcpy(before, pool, pool_used);
    widths[0].entries[entry](job, begin, end);
    memcpy(expected, pool, pool_used);
    changes[entry] += memcmp(before, expected, pool_used) != 0;
    for (uint32_t width = 1; width < width_count; width++) {
        const uint32_t middle = begin + (end - begin) / 2;
        memcpy(pool, before, pool_used);
        widths[width].entries[entry](job, middle, end);
        widths[width].entries[entry](job, begin, middle);
        if (memcmp(pool, expected, pool_used) != 0)
            fail_msg("entry %u of table %u differs from its reference", entry, width);
    }
}

/* clang-format off */
#define EACH_ENTRY(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) \
    X(14) X(15) X(16)
/* clang-format on */
#define DEFINE_CHECK(entry)                                                                        \
    static void check_##entry(const level_job *job, uint32_t begin, uint32_t end) {                \
        check(entry, job, begin, end);                                                             \
    }
#define NAME_CHECK(entry) check_##entry,
EACH_ENTRY(DEFINE_CHECK)
static level_kernel *const checkers[] = {EACH_ENTRY(NAME_CHECK)};
_Static_assert(sizeof checkers == sizeof(level_kernels), "an entry has no check");

static int list_widths(void **state) {
    (void)state;
    const kernel_list list = sample_kernels();
    for (; width_count < list.count; width_count++)
        widths[width_count].table = list.tables[width_count].levels;
    return 0;
}

static twill_world *checked_world(void) {
    twill_world_def def;
    twill_world_defaults(&def, sizeof def);
    def.allocator = (twill_allocator){take, leave, NULL};
    pool_used = 0;
    twill_world *world = NULL;
    assert_done(twill_world_create(&def, &world, NULL));
    memcpy(&world->kernels.levels, checkers, sizeof checkers);
    return world;
}

static void run_checked(twill_world *world, uint32_t steps) {
    for (uint32_t step = 0; step < steps; step++) {
        memset(calls, 0, sizeof calls);
        memset(checks, 0, sizeof checks);
        swatch_run(world, 1);
    }
    twill_world_destroy(world);
}

static swatch sheet;

static void choose_fabric(uint64_t *seed, bool woven) {
    if (woven)
        assert_done(twill_fabric_preset(&sheet.fabric, "denim", NULL));
    sheet.fabric.bend[0] = sheet.fabric.bend[1] = (float)(2e-3 + 1e-3 * swatch_random(seed));
    sheet.fabric.damping = (float)(0.2 + 0.2 * swatch_random(seed));
    sheet.settings.multilevel = TWILL_MULTILEVEL_ON;
    sheet.settings.substeps = 1;
    sheet.settings.iterations = 4;
}

static void stir(uint64_t *seed, double speed) {
    float velocities[3 * SWATCH_MOST];
    for (uint32_t k = 0; k < 3 * sheet.vertex_count; k++)
        velocities[k] = (float)(speed * swatch_random(seed));
    assert_done(twill_cloth_set_velocities(sheet.cloth, velocities, 0, NULL));
    const uint32_t vertex = sheet.vertex_count - 2;
    const float mass = (float)(0.02 + 0.01 * swatch_random(seed));
    assert_done(twill_cloth_set_masses(sheet.cloth, &vertex, &mass, 1, NULL));
}

/* Two curved panels that are stitched together. */
static void lay_panels(uint64_t *seed, uint32_t side) {
    swatch_lay(&sheet, side, side, V3(0, 0.002, 0), V3(0.2, 0, 0), V3(0, 0, 0.2));
    sample_roughen(&sheet, side, *seed);
    swatch_extend(&sheet, side, 3, V3(0, 0.002, 0.21), V3(0.2, 0, 0), V3(0, 0, 0.06));
    for (size_t v = 0; v < sheet.vertex_count; v++)
        sheet.positions[3 * v + 1] += sheet.positions[3 * v] * sheet.positions[3 * v];
    for (uint32_t k = 0; k + 1 < side; k++)
        sheet.stitches[sheet.stitch_count++] =
            (twill_stitch){side * side + k, side * (side - 1) + k, side * (side - 1) + k + 1, 0.3F};
}

static void leash(void) {
    float radii[SWATCH_MOST];
    float backstops[SWATCH_MOST];
    for (uint32_t v = 0; v < sheet.vertex_count; v++) {
        radii[v] = 2e-4F * (float)v;
        backstops[v] = v % 2 ? 0.05F : 0;
    }
    const twill_leash_def def = {.size = sizeof def,
                                 .radii = radii,
                                 .backstop_radii = backstops,
                                 .backstop_distances = NULL};
    assert_done(twill_cloth_set_leash(sheet.cloth, &def, NULL));
}

static void kernels_match_on_random_meshes(void **state) {
    (void)state;
    for (uint32_t kind = 0; kind < 6; kind++) {
        uint64_t seed = picker = 100 + kind;
        twill_world *world = checked_world();
        lay_panels(&seed, (timing ? 24 : 7) + kind);
        choose_fabric(&seed, kind % 2);
        sheet.settings.tethers = kind / 2 == 1;
        swatch_place(world, &sheet);
        if (kind / 2 > 0)
            swatch_pin(&sheet, 0, 4);
        if (kind / 2 == 1)
            leash();
        if (kind / 2 == 2)
            swatch_collider(world, swatch_shape(TWILL_SHAPE_PLANE));
        stir(&seed, 0.2);
        run_checked(world, 3);
    }
}

static void kernels_match_on_random_stacks(void **state) {
    (void)state;
    for (uint64_t seed = 1, round = 0; round < 2; round++) {
        twill_world *world = checked_world();
        swatch_collider(world, swatch_shape(TWILL_SHAPE_PLANE));
        for (uint32_t ply = 0; ply < 6; ply++) {
            swatch_level(&sheet, 5, 0.2, 0.001 + 0.002 * ply);
            sample_roughen(&sheet, 5, seed);
            choose_fabric(&seed, ply == 3);
            sheet.settings.self_contact = true;
            sheet.settings.multilevel = ply % 3 ? TWILL_MULTILEVEL_OFF : TWILL_MULTILEVEL_ON;
            swatch_place(world, &sheet);
            swatch_pin(&sheet, 0, ply == 2 ? 2 : 0);
            stir(&seed, 0.02);
        }
        run_checked(world, 3);
    }
}

static void every_entry_was_checked_at_work(void **state) {
    (void)state;
    for (uint32_t entry = 0; entry < ENTRY_COUNT; entry++)
        if (changes[entry] < 3)
            fail_msg("entry %u changed memory in only %u checks", entry, changes[entry]);
}

static int time_entries(void) {
    list_widths(NULL);
    while (timing_pass())
        for (timed_width = 0; timed_width + 1 < width_count; timed_width++) {
            kernels_match_on_random_meshes(NULL);
            kernels_match_on_random_stacks(NULL);
        }
    return timing_report("level_kernels");
}

int main(int argc, char **argv) {
    if (timing_asked(argc, argv))
        return time_entries();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kernels_match_on_random_meshes),
        cmocka_unit_test(kernels_match_on_random_stacks),
        cmocka_unit_test(every_entry_was_checked_at_work),
    };
    return cmocka_run_group_tests(tests, list_widths, NULL);
}
