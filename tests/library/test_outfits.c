/* Seeded random skirts on a generated figure, which runs, turns and stands, with both kinds of
 * contact. The figure is one mesh of overlapping parts that are open at their tips. */
#include "support/swatch.h"

#include "base/error.h"

#define TURN 6.283185307179586

enum {
    AROUND = 8,
    RINGS = 6,
    MOVING_STEPS = 90,
    STANDING_STEPS = 150
};

typedef struct show {
    double speed, swing, stride, turn; /* m/s, rad, strides in a second, rad */
    uint32_t columns, rows;
    double length, flare; /* m */
} show;

static swatch body, skirts[2], modelled[2];

static double between(uint64_t *seed, double least, double most) {
    return least + (most - least) * (1 + swatch_random(seed)) / 2;
}

static show some_show(uint64_t seed) {
    show s;
    s.speed = between(&seed, 1, 4);
    s.swing = between(&seed, 0.5, 0.9);
    s.stride = between(&seed, 1.2, 1.8);
    s.turn = between(&seed, -3, 3);
    s.columns = (uint32_t)between(&seed, 20, 27);
    s.rows = (uint32_t)between(&seed, 8, 12);
    s.length = between(&seed, 0.45, 0.75);
    s.flare = between(&seed, 0.15, 0.3);
    return s;
}

/* From 0 up to 1 and back, while the figure moves. */
static double effort(uint32_t step) {
    return step < MOVING_STEPS ? (1 - cos(TURN * step / MOVING_STEPS)) / 2 : 0;
}

static vec3 in_world(const show *s, uint32_t step, vec3 point) {
    const double t = fmin((double)step / MOVING_STEPS, 1);
    const double done = t - sin(TURN * t) / TURN;
    const double c = cos(s->turn * done);
    const double n = sin(s->turn * done);
    return V3(c * point.x + n * point.z, point.y,
              c * point.z - n * point.x + 0.75 * s->speed * done);
}

/* Rings of vertices from the top down, joined into a tube that faces outward. */
static void join_rings(swatch *mesh, uint32_t around, uint32_t rings) {
    for (uint32_t i = 0; i < around * (rings - 1); i++) {
        const uint32_t a = mesh->vertex_count + i;
        const uint32_t b = a - i % around + (i + 1) % around;
        const uint32_t corners[6] = {a, a + around, b, b, a + around, b + around};
        for (uint32_t k = 0; k < 6; k++)
            mesh->triangles[3 * mesh->triangle_count + k] = corners[k];
        mesh->triangle_count += 2;
    }
    mesh->vertex_count += around * rings;
}

/* Hangs from `top`, swung forward by `angle`. Gives its other joint. */
static vec3 add_part(const show *s, uint32_t step, vec3 top, double angle, double length,
                     double radius) {
    static const double along[RINGS] = {-0.15, -0.05, 0.25, 0.75, 1.05, 1.15};
    static const double widths[RINGS] = {0.1, 0.8, 1, 0.9, 0.7, 0.1};
    const vec3 down = V3(0, -cos(angle), sin(angle));
    for (uint32_t i = 0; i < AROUND * RINGS; i++) {
        const double a = TURN * (i % AROUND) / AROUND;
        const vec3 out = V3(sin(a), cos(a) * sin(angle), cos(a) * cos(angle));
        const vec3 center = vec3_step(top, (real)(length * along[i / AROUND]), down);
        strided_set(body.positions, 0, body.vertex_count + i,
                    in_world(s, step, vec3_step(center, (real)(radius * widths[i / AROUND]), out)));
    }
    join_rings(&body, AROUND, RINGS);
    return vec3_step(top, (real)length, down);
}

static void pose_body(const show *s, uint32_t step) {
    body.vertex_count = body.triangle_count = 0;
    add_part(s, step, V3(0, 1.15, 0), 0, 0.25, 0.13);
    for (int side = -1; side <= 1; side += 2) {
        const double phase = TURN * s->stride * step * SWATCH_STEP;
        const double hip = effort(step) * s->swing * side * sin(phase);
        const double knee = effort(step) * s->swing * (1 + side * cos(phase));
        add_part(s, step, add_part(s, step, V3(0.07 * side, 0.9, 0), hip, 0.42, 0.07), hip - knee,
                 0.42, 0.05);
    }
}

/* The second is shorter, and lies over the first. */
static void put_on(twill_world *world, const show *s, uint32_t which, twill_contact_kind kind) {
    swatch *skirt = &skirts[which];
    swatch_level(skirt, 2, 1, 0);
    skirt->vertex_count = skirt->triangle_count = 0;
    const uint32_t rows = s->rows - 3 * which;
    for (uint32_t i = 0; i < s->columns * rows; i++) {
        const uint32_t row = i / s->columns;
        const double depth = (double)row / (s->rows - 1);
        const double a = TURN * (i % s->columns) / s->columns;
        const double radius = 0.15 + 0.02 * which + s->flare * depth;
        strided_set(skirt->positions, 0, i,
                    V3(radius * sin(a), 1.05 + 0.02 * which - s->length * depth, radius * cos(a)));
    }
    join_rings(skirt, s->columns, rows);
    skirt->settings.self_contact = true;
    skirt->settings.contact = kind;
    skirt->settings.linear_damping = 1;
    modelled[which] = *skirt;
    swatch_place(world, skirt);
    swatch_pin(skirt, 0, s->columns);
}

static void move_waist(const show *s, uint32_t which, uint32_t step) {
    for (uint32_t i = 0; i < s->columns; i++) {
        float goal[3];
        strided_set(goal, 0, 0, in_world(s, step, strided_get(modelled[which].positions, 0, i)));
        assert_done(twill_cloth_move_pins(skirts[which].cloth, &i, goal, 0, 1, NULL));
    }
}

static real side_length(const swatch *mesh, uint32_t corner) {
    const uint32_t next = corner % 3 == 2 ? corner - 2 : corner + 1;
    return vec3_length(vec3_sub(strided_get(mesh->positions, 0, mesh->triangles[corner]),
                                strided_get(mesh->positions, 0, mesh->triangles[next])));
}

/* Over its modelled length. */
static double longest_edge(uint32_t which) {
    double longest = 0;
    swatch_mesh(&skirts[which]);
    for (uint32_t i = 0; i < 3 * skirts[which].triangle_count; i++)
        longest = fmax(longest, side_length(&skirts[which], i) / side_length(&modelled[which], i));
    return longest;
}

static void play(uint64_t seed, twill_contact_kind kind) {
    const show s = some_show(seed);
    const uint32_t count = 1 + seed % 2;
    twill_world *world = swatch_world(V3(0, -9.81, 0));
    pose_body(&s, 0);
    twill_collider *collider = swatch_collider(world, swatch_as_mesh(&body));
    for (uint32_t k = 0; k < count; k++)
        put_on(world, &s, k, kind);
    for (uint32_t step = 1; step <= MOVING_STEPS + STANDING_STEPS; step++) {
        pose_body(&s, step);
        assert_done(twill_collider_deform(collider, body.positions, 0, NULL));
        for (uint32_t k = 0; k < count; k++)
            move_waist(&s, k, step);
        swatch_run(world, 1);
        for (uint32_t k = 0; k < count; k++)
            assert_between(longest_edge(k), 0.9, 2.5);
    }
    const posed_mesh figure = {body.positions, body.triangles, body.triangle_count};
    for (uint32_t k = 0; k < count; k++) {
        assert_int_equal(count_crossings(swatch_mesh(&skirts[k]), figure), 0);
        assert_int_equal(count_crossings(swatch_mesh(&skirts[k]), swatch_mesh(&skirts[0])), 0);
        assert_between(longest_edge(k), 0.9, 1.2);
        assert_between(swatch_health(&skirts[k]).mean_speed, 0, 0.15);
        const uint32_t last = skirts[k].vertex_count - 1;
        for (uint32_t i = 0; i < s.columns; i++)
            assert_between(swatch_at(&skirts[k], last - i).y - modelled[k].positions[3 * last + 1],
                           -0.15, 0.15);
    }
    twill_world_destroy(world);
}

static void skirts_come_right_with_exact_contact(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 4; seed++)
        play(seed, TWILL_CONTACT_EXACT);
}

static void skirts_come_right_with_quick_contact(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 4; seed++)
        play(seed, TWILL_CONTACT_QUICK);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(skirts_come_right_with_exact_contact),
        cmocka_unit_test(skirts_come_right_with_quick_contact),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
