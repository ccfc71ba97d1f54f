/* Any small mesh bakes or is refused, stays finite, and moves alike on the slowest and the fastest
 * kernel. */
#include "shared.h"

static uint64_t hash_after_steps(source from, twill_pattern *pattern, twill_isa isa) {
    stage set = take_stage(&from, pattern, isa);
    for (int frame = 0; frame < 4; frame++) {
        take_frame(&from, &set);
    }
    uint64_t hash = twill_world_hash(set.world);
    twill_world_destroy(set.world);
    return hash;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    source from = {data, size};
    twill_pattern *pattern = take_pattern(&from);
    REQUIRE(!pattern || hash_after_steps(from, pattern, TWILL_ISA_SCALAR) ==
                            hash_after_steps(from, pattern, TWILL_ISA_AUTO));
    twill_pattern_destroy(pattern);
    return 0;
}
