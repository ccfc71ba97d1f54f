#include "stage.h"

#include <string.h>

void stage_open(stage *on, twill_isa isa, uint32_t threads) {
    on->world = NULL;
    on->hash = 0xCBF29CE484222325U;
    on->first_error.status = TWILL_OK;
    on->random = 1;
    for (int i = 0; i < 2; i++)
        twill_fabric_defaults(&on->fabrics[i], sizeof on->fabrics[i]);
    twill_pattern_defaults(&on->pattern, sizeof on->pattern);
    on->pattern.fabrics = on->fabrics;
    twill_cloth_defaults(&on->settings, sizeof on->settings);

    twill_world_def def;
    twill_world_defaults(&def, sizeof def);
    def.isa = isa;
    def.threads = threads;
    check(on, twill_world_create(&def, &on->world, &on->error));
}

void stage_close(stage *on) {
    twill_world_destroy(on->world);
}

void check(stage *on, twill_status status) {
    if (status != TWILL_OK && on->first_error.status == TWILL_OK)
        on->first_error = on->error;
}

/* FNV-1a. */
void mix(stage *on, const void *bytes, size_t count) {
    for (size_t i = 0; i < count; i++)
        on->hash = (on->hash ^ ((const unsigned char *)bytes)[i]) * 0x100000001B3U;
}

float noise(stage *on) {
    on->random = on->random * 1664525U + 1013904223U;
    return (float)(on->random >> 8) / 8388608 - 1;
}

void lay_sheet(stage *on, uint32_t columns, uint32_t rows, float cell, float height) {
    mesh *shape = &on->shape;
    shape->vertex_count = columns * rows;
    shape->triangle_count = 0;
    for (uint32_t a = 0; a < shape->vertex_count; a++) {
        const uint32_t i = a % columns, j = a / columns, b = a + 1, c = a + columns, d = c + 1;
        const bool last = i + 1 == columns || j + 1 == rows;
        const float jitter = i == 0 || j == 0 || last ? 0 : 0.2F;
        shape->points[a][0] = cell * ((float)i + jitter * noise(on));
        shape->points[a][1] = height;
        shape->points[a][2] = cell * ((float)j + jitter * noise(on));
        if (last)
            continue;
        const uint32_t halves[2][6] = {{a, c, d, a, d, b}, {a, c, b, b, c, d}};
        memcpy(shape->triangles + shape->triangle_count, halves[noise(on) > 0], sizeof halves[0]);
        shape->triangle_count += 2;
    }
    on->pattern.positions = shape->points[0];
    on->pattern.vertex_count = shape->vertex_count;
    on->pattern.triangles = shape->triangles[0];
    on->pattern.triangle_count = shape->triangle_count;
}

twill_cloth *add_cloth(stage *on, uint32_t pins) {
    twill_pattern *pattern = NULL;
    twill_cloth *cloth = NULL;
    check(on, twill_pattern_create(&on->pattern, &pattern, &on->error));
    check(on, twill_cloth_create(on->world, pattern, &on->settings, &cloth, &on->error));
    twill_pattern_destroy(pattern);
    check(on, twill_cloth_pin(cloth, first_vertices(), pins, &on->error));
    return cloth;
}

twill_collider_def collider_def(twill_shape shape) {
    twill_collider_def def;
    twill_collider_defaults(&def, sizeof def);
    def.shape = shape;
    return def;
}

twill_collider *add_collider(stage *on, const twill_collider_def *def) {
    twill_collider *collider = NULL;
    check(on, twill_collider_create(on->world, def, &collider, &on->error));
    return collider;
}

const uint32_t *first_vertices(void) {
    static uint32_t indices[STAGE_VERTICES];
    for (uint32_t i = 0; i < STAGE_VERTICES; i++)
        indices[i] = i;
    return indices;
}

void run(stage *on, int frames) {
    for (int frame = 0; frame < frames; frame++) {
        check(on, twill_world_step(on->world, 1.0F / 60, &on->error));
        const uint64_t state = twill_world_hash(on->world);
        mix(on, &state, sizeof state);
    }
}
