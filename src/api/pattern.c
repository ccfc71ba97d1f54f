/* The public calls on patterns. */
#include "bake/pattern.h"
#include "api/sized.h"
#include "store/store.h"

#include <stdio.h>

void twill_pattern_defaults(twill_pattern_def *def, size_t size) {
    const twill_pattern_def defaults = {
        .fabric_count = 1, .warp = {1, 0, 0}, .sewing_speed = 0.5F, .weld = true};
    twill_give_defaults(def, size, &defaults, sizeof defaults);
}

/* The caller's array steps by the size of its own fabrics. */
static twill_status take_fabrics(twill_pattern_def *def, heap *scratch, twill_error *error) {
    if (!def->fabrics || def->fabric_count > TWILL_MAX_TRIANGLES)
        return TWILL_OK;
    twill_fabric *whole = TAKE(scratch, twill_fabric, def->fabric_count);
    if (!whole)
        return NO_MEMORY(error, "the pattern");
    for (uint32_t k = 0; k < def->fabric_count; k++) {
        const size_t stride = def->fabrics->size;
        const twill_fabric *given = (const void *)((const char *)def->fabrics + k * stride);
        char name[32] = "fabric";
        if (def->fabric_count > 1)
            (void)snprintf(name, sizeof name, "fabrics[%u]", k);
        if (given->size != stride)
            return REFUSE(error, "%s.size is %llu, and that of fabrics[0] is %llu", name,
                          (unsigned long long)given->size, (unsigned long long)stride);
        whole[k] = twill_default_fabric;
        TRY(TAKE_SIZED(name, given, &whole[k], error));
    }
    def->fabrics = whole;
    return TWILL_OK;
}

twill_status twill_pattern_create(const twill_pattern_def *def, twill_pattern **pattern,
                                  twill_error *error) {
    REQUIRE(pattern);
    twill_pattern_def whole;
    twill_pattern_defaults(&whole, sizeof whole);
    TRY(TAKE_SIZED("def", def, &whole, error));
    TRY(twill_check_allocator(&whole.allocator, error));
    heap scratch = twill_heap(&whole.allocator, NULL);
    twill_status status = take_fabrics(&whole, &scratch, error);
    if (status == TWILL_OK)
        status = twill_make_pattern(&whole, (line_list){0}, pattern, error);
    twill_heap_release(&scratch);
    return status;
}

void twill_pattern_destroy(twill_pattern *pattern) {
    twill_pattern_release(pattern);
}

twill_status twill_pattern_get_info(const twill_pattern *pattern, twill_pattern_info *info,
                                    twill_error *error) {
    REQUIRE(pattern);
    TRY(CHECK_SIZED("info", info, error));
    twill_give_sized(info, &pattern->info);
    return TWILL_OK;
}

twill_status twill_pattern_save(const twill_pattern *pattern, void *buffer, size_t capacity,
                                size_t *bytes, twill_error *error) {
    REQUIRE(pattern);
    return twill_write_pattern(pattern, buffer, capacity, bytes, error);
}

twill_status twill_pattern_load(const void *buffer, size_t bytes, const twill_allocator *allocator,
                                twill_pattern **pattern, twill_error *error) {
    REQUIRE(pattern);
    TRY(twill_check_allocator(allocator, error));
    twill_pattern_def defaults;
    twill_pattern_defaults(&defaults, sizeof defaults);
    if (allocator)
        defaults.allocator = *allocator;
    return twill_read_pattern(buffer, bytes, &defaults, pattern, error);
}
