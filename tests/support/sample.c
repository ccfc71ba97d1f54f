#include "support/sample.h"

#include "model/world.h"

#include "base/stream.h"

#include <stdlib.h>
#include <string.h>

twill_error refusal;

void sample_check_refusal(twill_status status, twill_status expected, const char *words, int line) {
    if (status != expected || refusal.status != expected || !strstr(refusal.message, words))
        fail_msg("line %d: status %d and \"%s\", not %d and \"%s\"", line, (int)status,
                 refusal.message, (int)expected, words);
    refusal = (twill_error){0};
}

void sample_upright(swatch *s, uint32_t side) {
    swatch_lay(s, side, side, NOTHING, V3(1, 0, 0), V3(0, -1, 0));
}

void sample_level(swatch *s, uint32_t side) {
    swatch_lay(s, side, side, NOTHING, V3(1, 0, 0), V3(0, 0, 1));
}

void sample_roughen(swatch *s, uint32_t columns, uint64_t seed) {
    const vec3 corner = strided_get(s->positions, 0, 0);
    const vec3 across = vec3_sub(strided_get(s->positions, 0, 1), corner);
    const vec3 along = vec3_sub(strided_get(s->positions, 0, columns), corner);
    for (uint32_t v = columns; v + columns < s->vertex_count; v++) {
        if (v % columns == 0 || v % columns == columns - 1)
            continue;
        vec3 at = strided_get(s->positions, 0, v);
        at = vec3_step(at, (real)swatch_random(&seed) / 4, across);
        strided_set(s->positions, 0, v, vec3_step(at, (real)swatch_random(&seed) / 4, along));
    }
}

twill_pattern_def sample_def(const swatch *s) {
    twill_pattern_def def;
    twill_pattern_defaults(&def, sizeof def);
    def.positions = s->positions;
    def.vertex_count = s->vertex_count;
    def.triangles = s->triangles;
    def.triangle_count = s->triangle_count;
    def.fabrics = &s->fabric;
    def.stitches = s->stitches;
    def.stitch_count = s->stitch_count;
    return def;
}

twill_pattern *sample_bake(twill_pattern_def def) {
    twill_pattern *pattern = NULL;
    twill_error error;
    if (twill_pattern_create(&def, &pattern, &error) != TWILL_OK)
        fail_msg("%s", error.message);
    return pattern;
}

twill_pattern_info sample_info(twill_pattern_def def) {
    twill_pattern *pattern = sample_bake(def);
    twill_pattern_info info = {.size = sizeof info};
    assert_done(twill_pattern_get_info(pattern, &info, NULL));
    twill_pattern_destroy(pattern);
    return info;
}

void sample_place(twill_world *world, swatch *s, twill_pattern_def def) {
    twill_pattern *pattern = sample_bake(def);
    assert_done(twill_cloth_create(world, pattern, &s->settings, &s->cloth, NULL));
    twill_pattern_destroy(pattern);
}

twill_world *sample_start(swatch *s, vec3 gravity, uint32_t pins) {
    twill_world *world = swatch_world(gravity);
    swatch_place(world, s);
    swatch_pin(s, 0, pins);
    return world;
}

void sample_update(const swatch *s) {
    assert_done(twill_cloth_set_settings(s->cloth, &s->settings, NULL));
}

vec3 sample_velocity(const swatch *s, uint32_t vertex) {
    float velocities[3 * SWATCH_MOST];
    assert_done(twill_cloth_get_velocities(s->cloth, velocities, 0, NULL));
    return strided_get(velocities, 0, vertex);
}

/* Unlike real_max, this keeps a NaN, which then fails the test. */
static real worse(real a, real b) {
    return isnan(a) || a > b ? a : b;
}

real sample_distance(swatch *a, swatch *b) {
    const float *first = swatch_mesh(a).positions;
    const float *second = swatch_mesh(b).positions;
    real most = 0;
    for (uint32_t v = 0; v < a->vertex_count; v++)
        most =
            worse(most, vec3_length(vec3_sub(strided_get(first, 0, v), strided_get(second, 0, v))));
    return most;
}

static real side_length(const swatch *s, uint32_t corner) {
    const uint32_t next = corner - corner % 3 + (corner + 1) % 3;
    return vec3_length(vec3_sub(strided_get(s->positions, 0, s->triangles[corner]),
                                strided_get(s->positions, 0, s->triangles[next])));
}

real sample_stretch(swatch *now, const swatch *rest) {
    real most = 0;
    swatch_mesh(now);
    for (uint32_t corner = 0; corner < 3 * now->triangle_count; corner++)
        most = worse(most, side_length(now, corner) / side_length(rest, corner));
    return most - 1;
}

twill_transform sample_transform(vec3 axis, double angle, vec3 shift) {
    twill_transform made = swatch_shift(shift);
    strided_set(made.rotation, 0, 0, vec3_scale((real)sin(angle / 2), axis));
    made.rotation[3] = (float)cos(angle / 2);
    return made;
}

/* By Rodrigues' formula, which the library does not use. */
vec3 sample_apply(twill_transform by, vec3 point) {
    const vec3 part = strided_get(by.rotation, 0, 0);
    const vec3 axis = vec3_unit(part);
    const double angle = 2 * atan2(vec3_length(part), by.rotation[3]);
    vec3 turned = vec3_scale((real)cos(angle), point);
    turned = vec3_step(turned, (real)sin(angle), vec3_cross(axis, point));
    turned = vec3_step(turned, (real)(1 - cos(angle)) * vec3_dot(axis, point), axis);
    return vec3_add(turned, strided_get(by.translation, 0, 0));
}

saved save_world(const twill_world *world) {
    size_t size = 0;
    assert_done(twill_world_save(world, NULL, 0, &size, NULL));
    saved made = {malloc(size), size};
    assert_done(twill_world_save(world, made.bytes, size, &size, NULL));
    assert_int_equal(size, made.size);
    return made;
}

saved save_pattern(const twill_pattern *pattern) {
    size_t size = 0;
    assert_done(twill_pattern_save(pattern, NULL, 0, &size, NULL));
    saved made = {malloc(size), size};
    assert_done(twill_pattern_save(pattern, made.bytes, size, &size, NULL));
    assert_int_equal(size, made.size);
    return made;
}

sample_totals sample_add_up(swatch *s, double gravity) {
    static float velocities[3 * SWATCH_MOST];
    assert_done(twill_cloth_get_velocities(s->cloth, velocities, 0, NULL));
    swatch_mesh(s);
    sample_totals sum = {0};
    vec3 moment = NOTHING;
    for (uint32_t v = 0; v < s->vertex_count; v++) {
        const vec3 x = strided_get(s->positions, 0, v);
        const vec3 u = strided_get(velocities, 0, v);
        const real m = s->cloth->particles.masses[s->cloth->pattern->particle_of[v]];
        sum.mass += m;
        moment = vec3_step(moment, m, x);
        sum.momentum = vec3_step(sum.momentum, m, u);
        sum.spin = vec3_step(sum.spin, m, vec3_cross(x, u));
        sum.energy += m * (vec3_dot(u, u) / 2 + gravity * x.y);
    }
    sum.spin = vec3_step(sum.spin, (real)(-1 / sum.mass), vec3_cross(moment, sum.momentum));
    return sum;
}

uint64_t state_of(const twill_world *world) {
    const saved snapshot = save_world(world);
    /* From the usual start, the checksum at the file's end could cancel all before it. */
    const uint64_t hash = twill_hash(~HASH_START, snapshot.bytes, snapshot.size);
    free(snapshot.bytes);
    return hash;
}

kernel_list sample_kernels(void) {
    kernel_list list = {0};
    for (int isa = TWILL_ISA_SCALAR; isa <= TWILL_ISA_SIMD128; isa++)
        list.count += twill_fill_kernels((twill_isa)isa, &list.tables[list.count]);
    twill_emulated512_kernels(&list.tables[list.count++]);
    return list;
}
