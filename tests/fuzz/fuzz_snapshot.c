/* A damaged snapshot is refused and changes nothing, or leaves a world that is safe to step. */
#include "shared.h"
#include "support/quilt.h"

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

static void restore_damaged(source *from, source *plan, const stage *set, saved file) {
    take_damage(from, &file);
    take_frame(plan, set);
    saved before = save(set->world);
    uint64_t ids[2];
    uint32_t count = 0;
    (void)twill_snapshot_get_ids(file.bytes, file.size, ids, 2, &count, NULL);
    if ((take(from, 4) == 3 ? twill_world_restore_by_id : twill_world_restore)(
            set->world, file.bytes, file.size, NULL) == TWILL_OK) {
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

static void restore_old(source *from, source *plan, const stored_quilt *stored) {
    static quilt q;
    twill_pattern *pattern = NULL;
    quilt_cut(&q, stored->seed, stored->side);
    REQUIRE(twill_pattern_create(&q.def, &pattern, NULL) == TWILL_OK && quilt_open(&q, pattern));
    const stage set = {
        pattern, q.world, {q.cloth}, {q.colliders[TWILL_SHAPE_MESH]}, q.def.vertex_count};
    restore_damaged(from, plan, &set, read_stored(stored, "snapshot"));
    twill_world_destroy(q.world);
    twill_pattern_destroy(pattern);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    source from = {data, size};
    const uint32_t choice = take(&from, 128);
    source plan = recipe(choice % 64);
    twill_pattern *pattern = choice < 96 ? take_pattern(&plan) : NULL;
    if (choice >= 96) {
        restore_old(&from, &plan, &old_quilts[choice % OLD_QUILTS]);
    } else if (pattern) {
        stage set = take_stage(&plan, pattern, take(&from, 2) ? TWILL_ISA_SCALAR : TWILL_ISA_AUTO);
        take_frame(&plan, &set);
        take_frame(&plan, &set);
        restore_damaged(&from, &plan, &set, save(set.world));
        twill_world_destroy(set.world);
    }
    twill_pattern_destroy(pattern);
    return 0;
}
