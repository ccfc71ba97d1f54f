#include "support/cord.h"

#include <stdlib.h>
#include <string.h>

static void add_vertex(swatch *s, vec3 at) {
    strided_set(s->positions, 0, s->vertex_count++, at);
}

void cord_start(swatch *s) {
    swatch_level(s, 2, 1, 0);
    s->vertex_count = s->triangle_count = 0;
}

void cord_extend(swatch *s, uint32_t count, vec3 from, vec3 to) {
    for (uint32_t k = 0; k < count; k++)
        add_vertex(s, vec3_step(from, (real)k / (real)(count - 1), vec3_sub(to, from)));
}

twill_rope_def cord_def(const swatch *s) {
    twill_rope_def def;
    twill_rope_defaults(&def, sizeof def);
    def.positions = s->positions;
    def.vertex_count = s->vertex_count;
    return def;
}

void cord_place(twill_world *world, swatch *s, twill_rope_def def) {
    twill_pattern *pattern = NULL;
    assert_done(twill_pattern_create_rope(&def, &pattern, NULL));
    assert_done(twill_cloth_create(world, pattern, &s->settings, &s->cloth, NULL));
    twill_pattern_destroy(pattern);
}

void cord_lay(twill_world *world, swatch *s, uint32_t count, vec3 from, vec3 to) {
    cord_start(s);
    cord_extend(s, count, from, to);
    cord_place(world, s, cord_def(s));
}

static void add_triangle(swatch *s, uint32_t a, uint32_t b, uint32_t c) {
    memcpy(s->triangles + 3 * (size_t)s->triangle_count++, (uint32_t[]){a, b, c},
           3 * sizeof(uint32_t));
}

void cord_ball(swatch *s, uint32_t rings, double radius, vec3 center) {
    const double half_turn = acos(-1);
    const uint32_t around = 2 * rings;
    const uint32_t pole = around * rings;
    cord_start(s);
    s->fabric.density = 0.2F;
    s->fabric.stretch[0] = s->fabric.stretch[1] = TWILL_HARD;
    s->fabric.shear = s->fabric.drag = s->fabric.lift = s->fabric.damping = 0;
    s->fabric.bend[0] = s->fabric.bend[1] = 1e-6F;
    for (uint32_t j = 0; j < rings; j++)
        for (uint32_t i = 0; i < around; i++) {
            const double down = half_turn * (j + 1) / (rings + 1);
            const double turn = half_turn * i / rings;
            add_vertex(s, vec3_step(center, (real)radius,
                                    V3(sin(down) * cos(turn), sin(down) * sin(turn), cos(down))));
            const uint32_t own = j * around + i;
            const uint32_t next = j * around + (i + 1) % around;
            add_triangle(s, own, next, j == 0 ? pole : own - around);
            add_triangle(s, next, own, j + 1 == rings ? pole + 1 : next + around);
        }
    add_vertex(s, vec3_add(center, V3(0, 0, radius)));
    add_vertex(s, vec3_sub(center, V3(0, 0, radius)));
}

double cord_volume(swatch *s) {
    const vec3 from = s->cloth ? swatch_center(s) : strided_get(s->positions, 0, 0);
    double volume = 0;
    for (size_t t = 0; t < s->triangle_count; t++) {
        vec3 arms[3];
        for (size_t k = 0; k < 3; k++)
            arms[k] = vec3_sub(strided_get(s->positions, 0, s->triangles[3 * t + k]), from);
        volume += vec3_dot(arms[0], vec3_cross(arms[1], arms[2])) / 6;
    }
    return fabs(volume);
}

void cord_load(const swatch *s, uint32_t vertex, float mass) {
    assert_done(twill_cloth_set_masses(s->cloth, &vertex, &mass, 1, NULL));
}

vec3 cord_pin_force(const swatch *s, uint32_t first, uint32_t count) {
    vec3 sum = NOTHING;
    for (uint32_t v = first; v < first + count; v++) {
        float force[3];
        assert_done(twill_cloth_get_pin_forces(s->cloth, &v, force, 0, 1, NULL));
        sum = vec3_add(sum, strided_get(force, 0, 0));
    }
    return sum;
}

void cord_attach(const swatch *a, uint32_t vertex, const swatch *b, uint32_t other, float length) {
    const twill_attachment row = {
        {{vertex, vertex, vertex}, {1, 0, 0}}, {{other, other, other}, {1, 0, 0}}, length};
    assert_done(twill_cloth_attach(a->cloth, b->cloth, &row, 1, NULL));
}

static twill_world *build_on(cord_scene *build, twill_isa isa, uint32_t threads) {
    twill_world_def def;
    twill_world *world = NULL;
    twill_world_defaults(&def, sizeof def);
    def.isa = isa;
    def.threads = threads;
    if (twill_world_create(&def, &world, NULL) != TWILL_OK)
        return NULL;
    build(world);
    return world;
}

void cord_check_repeats(cord_scene *build, uint32_t steps) {
    twill_world *reference = build_on(build, TWILL_ISA_SCALAR, 1);
    swatch_run(reference, steps);
    const saved halfway = save_world(reference);
    swatch_run(reference, steps);
    for (uint32_t isa = TWILL_ISA_AUTO; isa <= TWILL_ISA_SIMD128; isa++) {
        twill_world *world = build_on(build, (twill_isa)isa, isa == TWILL_ISA_AUTO ? 3 : 1);
        if (!world)
            continue;
        swatch_run(world, 2 * steps);
        assert_int_equal(state_of(world), state_of(reference));
        assert_done(twill_world_restore(world, halfway.bytes, halfway.size, NULL));
        swatch_run(world, steps);
        assert_int_equal(state_of(world), state_of(reference));
        twill_world_destroy(world);
    }
    free(halfway.bytes);
    twill_world_destroy(reference);
}
