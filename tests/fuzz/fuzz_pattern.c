/* A damaged pattern is refused, or is safe to step and can be saved again. */
#include "shared.h"

static saved save(const twill_pattern *pattern) {
    saved file = {0};
    REQUIRE(twill_pattern_save(pattern, NULL, 0, &file.size, NULL) == TWILL_OK);
    file.bytes = malloc(file.size);
    REQUIRE(twill_pattern_save(pattern, file.bytes, file.size, &file.size, NULL) == TWILL_OK);
    return file;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    source from = {data, size};
    const uint32_t choice = take(&from, 128);
    source plan = recipe(choice % 64);
    twill_pattern *pattern = take_pattern(&plan);
    if (!pattern) {
        return 0;
    }
    saved file =
        choice < 64 ? save(pattern) : read_stored(&old_quilts[choice % OLD_QUILTS], "pattern");
    twill_pattern_destroy(pattern);
    REQUIRE(twill_pattern_load(file.bytes, file.size, NULL, &pattern, NULL) == TWILL_OK);
    twill_pattern_destroy(pattern);
    take_damage(&from, &file);
    twill_error error = {0};
    twill_status status = twill_pattern_load(file.bytes, file.size, NULL, &pattern, &error);
    free(file.bytes);
    if (status != TWILL_OK) {
        REQUIRE(error.message[0]);
        return 0;
    }
    file = save(pattern);
    twill_pattern_destroy(pattern);
    REQUIRE(twill_pattern_load(file.bytes, file.size, NULL, &pattern, NULL) == TWILL_OK);
    free(file.bytes);
    stage set = take_stage(&plan, pattern, take(&from, 2) ? TWILL_ISA_SCALAR : TWILL_ISA_AUTO);
    take_frame(&plan, &set);
    take_frame(&plan, &set);
    twill_world_destroy(set.world);
    twill_pattern_destroy(pattern);
    return 0;
}
