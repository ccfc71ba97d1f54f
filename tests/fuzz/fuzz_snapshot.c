/* A damaged snapshot is refused and changes nothing, or leaves a world that is safe to step. */
#include "shared.h"

#include <string.h>

static saved save(const twill_world *world) {
    saved file = {0};
    REQUIRE(twill_world_save(world, NULL, 0, &file.size, NULL) == TWILL_OK);
    file.bytes = malloc(file.size);
    REQUIRE(twill_world_save(world, file.bytes, file.size, &file.size, NULL) == TWILL_OK);
    return file;
}

/* A snapshot may rightly ask for millions of sweeps. */
static void limit_work(const stage *set) {
    for (int i = 0; i < 2 && set->cloths[i]; i++) {
        twill_cloth_settings settings = {.size = sizeof settings};
        REQUIRE(twill_cloth_get_settings(set->cloths[i], &settings, NULL) == TWILL_OK);
        if (settings.substeps - 1 > 8 || settings.iterations - 1 > 8) {
            settings.substeps = settings.iterations = 2;
            REQUIRE(twill_cloth_set_settings(set->cloths[i], &settings, NULL) == TWILL_OK);
        }
    }
}

static void restore_damaged(source *from, source *plan, const stage *set) {
    take_frame(plan, set);
    take_frame(plan, set);
    saved file = save(set->world);
    take_damage(from, &file);
    take_frame(plan, set);
    saved before = save(set->world);
    if (twill_world_restore(set->world, file.bytes, file.size, NULL) == TWILL_OK) {
        limit_work(set);
        take_frame(plan, set);
    } else {
        saved after = save(set->world);
        REQUIRE(after.size == before.size && memcmp(after.bytes, before.bytes, after.size) == 0);
        free(after.bytes);
    }
    free(file.bytes);
    free(before.bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    source from = {data, size};
    source plan = recipe(take(&from, 64));
    twill_pattern *pattern = take_pattern(&plan);
    if (pattern) {
        stage set = take_stage(&plan, pattern, take(&from, 2) ? TWILL_ISA_SCALAR : TWILL_ISA_AUTO);
        restore_damaged(&from, &plan, &set);
        twill_world_destroy(set.world);
    }
    twill_pattern_destroy(pattern);
    return 0;
}
