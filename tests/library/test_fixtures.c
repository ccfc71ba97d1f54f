/* Files that version 1 of each format wrote must still be read. `./dev fixtures` writes them, by
 * running this with --write. Once a version is released its files stay as they are. */
#include "support/wardrobe.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    SAVED_FRAME = 5,
    MOST_BYTES = 1 << 20
};

static const char *const pattern_paths[WARDROBE_PATTERNS] = {
    FIXTURES "/v1/cape.pattern", FIXTURES "/v1/sleeve.pattern", FIXTURES "/v1/ply.pattern"};
static const char snapshot_path[] = FIXTURES "/v1/wardrobe.snapshot";

static saved read_file(const char *path) {
    static uint8_t bytes[MOST_BYTES];
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    const saved found = {bytes, fread(bytes, 1, sizeof bytes, file)};
    fclose(file);
    return found;
}

static void assert_read(twill_status status) {
    if (status != TWILL_OK)
        fail_msg(
            "%s. A released format needs a new version to change; for another, run ./dev fixtures",
            refusal.message);
}

/* The solver may have changed since, so the cloth is only near to where it would be now. */
static void assert_alike(const wardrobe *a, const wardrobe *b) {
    static swatch first = {.vertex_count = 25};
    static swatch second;
    for (uint32_t k = 0; k < CURTAIN; k++) {
        first.cloth = a->cloths[k];
        second.cloth = b->cloths[k];
        assert_between(sample_distance(&first, &second), 0, 0.02);
    }
}

static void the_files_load_and_the_world_goes_on(void **state) {
    (void)state;
    wardrobe old = wardrobe_defaults();
    for (uint32_t k = 0; k < WARDROBE_PATTERNS; k++) {
        const saved file = read_file(pattern_paths[k]);
        const twill_status status =
            twill_pattern_load(file.bytes, file.size, NULL, &old.patterns[k], &refusal);
        assert_read(status);
    }
    wardrobe_open(&old);
    const saved snapshot = read_file(snapshot_path);
    assert_read(twill_world_restore(old.world, snapshot.bytes, snapshot.size, &refusal));
    assert_int_equal(twill_world_step_count(old.world), SAVED_FRAME);
    assert_near(twill_world_time(old.world), 2 * 0.02 + 3 * 0.015, 1e-7);

    wardrobe fresh = wardrobe_defaults();
    wardrobe_open(&fresh);
    for (uint32_t frame = SAVED_FRAME; frame <= SAVED_FRAME + 3; frame++) {
        wardrobe_play(&old, frame);
        wardrobe_play(&fresh, frame);
        assert_alike(&old, &fresh);
    }
    wardrobe_close(&old);
    wardrobe_close(&fresh);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_files_load_and_the_world_goes_on)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
