/* Every kernel of quick contact, at every width, against the reference, bit for bit, on seeded
 * input. The reference's geometry is checked against sampling. */
#include "kernels/boxes.h"
#include "support/swatch.h"
#include "support/timing.h"

enum {
    ROUNDS = 200,
    POINTS = 4 * BLOCK,
    PAIRS = BLOCK * BLOCK
};

static kernel_list list;
static uint64_t seed;

#define REFERENCE_KERNELS (list.tables[0].quick)
#define WIDTHS_END (list.tables + list.count)
/* NOLINTNEXTLINE(bugprone-macro-parentheses): it names the variable that it declares */
#define EACH_WIDTH(k) for (const kernel_table *k = list.tables + 1; k < WIDTHS_END; k++)
#define TIME(...) TIME_EACH(list, quick, __VA_ARGS__)
#define ASSERT_SAME(a, b) assert_memory_equal(&(a), &(b), sizeof(a))

static int fill_tables(void **state) {
    (void)state;
    list = sample_kernels();
    return 0;
}

static uint32_t below(uint32_t limit) {
    return (uint32_t)((swatch_random(&seed) + 1) / 2 * limit);
}

/* Often a round number, so that points coincide and lie in line. */
static real within(double size) {
    return (real)(size * (below(5) ? swatch_random(&seed) : (double)below(3) - 1));
}

static vec3 some_vector(double size) {
    vec3 v;
    v.x = within(size);
    v.y = within(size);
    v.z = within(size);
    return v;
}

static void scatter(record points[2][POINTS]) {
    for (uint32_t i = 0; i < POINTS; i++) {
        const vec3 at = some_vector(1);
        points[0][i] = record_of(at, within(0.5));
        points[1][i] = record_of(vec3_add(at, some_vector(0.5)), 0);
    }
}

static void some_cluster(cluster_layout *c) {
    for (uint32_t l = 0; l < BLOCK; l++) {
        c->own[l] = ref_of(below(POINTS));
        for (uint32_t k = 0; k < RING; k++) {
            c->ring[k][l] = below(3) ? ref_of(below(POINTS)) : c->own[l];
            c->over_rests[k][l] = 1 + within(1);
        }
        c->share[l] = REAL(0.02) + within(0.01);
        c->plump[l] = REAL(0.02) + within(0.01);
        c->longest[l] = 1 + within(0.5);
    }
}

static void some_probe(probe *p) {
    for (uint32_t l = 0; l < BLOCK; l++) {
        const vec3 at = some_vector(1);
        block_set(&p->at[0], l, at);
        block_set(&p->at[1], l, vec3_add(at, some_vector(0.3)));
        p->reach[l] = REAL(0.3) + within(0.4);
    }
}

static void shapes_and_bulges_agree(void **state) {
    (void)state;
    for (uint32_t round = 0; round < ROUNDS; round++) {
        record points[2][POINTS];
        record surfaces[2][POINTS];
        cluster_layout c;
        cluster_pose poses[2];
        real bulges[2][BLOCK];
        scatter(points);
        scatter(surfaces);
        some_cluster(&c);
        TIME(pose_cluster, &c, points[0], points[1], &poses[0]);
        TIME(find_bulges, &c, points[0], surfaces[0], 1, bulges[0]);
        REFERENCE_KERNELS.pose_cluster(&c, points[0], points[1], &poses[0]);
        const uint32_t pierced =
            REFERENCE_KERNELS.find_bulges(&c, points[0], surfaces[0], 1, bulges[0]);
        EACH_WIDTH(k) {
            k->quick.pose_cluster(&c, points[0], points[1], &poses[1]);
            assert_int_equal(k->quick.find_bulges(&c, points[0], surfaces[0], 1, bulges[1]),
                             pierced);
            ASSERT_SAME(poses[0], poses[1]);
            ASSERT_SAME(bulges[0], bulges[1]);
        }
    }
}

static void pairs_agree(void **state) {
    (void)state;
    uint32_t total = 0;
    for (uint32_t round = 0; round < ROUNDS; round++) {
        record points[2][POINTS];
        cluster_pose poses[2];
        uint16_t allowed[BLOCK];
        for (uint32_t side = 0; side < 2; side++) {
            cluster_layout c;
            scatter(points);
            some_cluster(&c);
            REFERENCE_KERNELS.pose_cluster(&c, points[0], points[1], &poses[side]);
        }
        for (uint32_t l = 0; l < BLOCK; l++)
            allowed[l] = (uint16_t)(below(2) ? ALL_LANES : below(ALL_LANES));
        cluster_pair pair = {&poses[0], &poses[1], some_vector(0.3), .allowed = allowed,
                             .margin = REAL(1.3)};
        for (uint32_t e = 0; e < 2; e++)
            pair.sweep[e] = box_grow(box_at(some_vector(0.5)), REAL(0.9));
        const uint32_t room = round % 4 ? PAIRS : 1 + below(20);
        near_pair found[2][PAIRS];
        memset(found, 0, sizeof found);
        TIME(meet_clusters, &pair, found[0], room);
        const uint32_t count = REFERENCE_KERNELS.meet_clusters(&pair, found[0], room);
        assert_true(count <= room);
        total += count;
        EACH_WIDTH(k) {
            assert_int_equal(k->quick.meet_clusters(&pair, found[1], room), count);
            ASSERT_SAME(found[0], found[1]);
        }
    }
    assert_true(total > 4 * ROUNDS);
}

/* The shapes sum to an ellipsoid with semi-axes 5, 1, 5. One falls right through the other. */
static void a_pair_touches_where_theory_says(void **state) {
    (void)state;
    cluster_pose poses[2] = {0};
    for (uint32_t side = 0; side < 2; side++) {
        poses[side].shape[0][0] = poses[side].shape[2][0] = poses[side].widest[0] = REAL(12.5);
        poses[side].shape[1][0] = REAL(0.5);
    }
    block_set(&poses[0].at[0], 0, V3(3, 10, 0));
    block_set(&poses[0].at[1], 0, V3(3, -10, 0));
    const box all = box_grow(box_at(V3(0, 0, 0)), 20);
    const cluster_pair pair = {
        &poses[0], &poses[1], {0, 0, 0}, {all, all}, (const uint16_t[BLOCK]){1}, REAL(1.1)};
    near_pair found;
    assert_int_equal(REFERENCE_KERNELS.meet_clusters(&pair, &found, 1), 1);
    const vec3 normal = vec3_unit(V3(3.0 / 25, 0.8, 0));
    assert_between(vec3_length(vec3_sub(found.normal, normal)), 0, 1e-4);
    assert_between(found.gap - vec3_dot(normal, V3(3, 0.8, 0)), -1e-4, 1e-4);
}

static void solids_agree(void **state) {
    (void)state;
    for (uint32_t round = 0; round < ROUNDS; round++) {
        record faces[2][POINTS];
        probe from;
        scatter(faces);
        some_probe(&from);
        solid shape = {.faces = faces[0],
                       .face_count = round % 3 * 3,
                       .length = 1,
                       .radius = REAL(0.2),
                       .sideways = {0, 1, 0}};
        shape.axis = vec3_unit(some_vector(1));
        shape.taper = shape.lean = within(0.1);
        real distances[2][BLOCK];
        vec3_block normals[2];
        TIME(touch_solid, &from, &shape, distances[0], &normals[0]);
        const uint32_t lanes =
            REFERENCE_KERNELS.touch_solid(&from, &shape, distances[0], &normals[0]);
        EACH_WIDTH(k) {
            assert_int_equal(k->quick.touch_solid(&from, &shape, distances[1], &normals[1]), lanes);
            ASSERT_SAME(distances[0], distances[1]);
            ASSERT_SAME(normals[0], normals[1]);
        }
    }
}

static void ranks_agree(void **state) {
    (void)state;
    for (uint32_t round = 0; round < ROUNDS; round++) {
        box_block ends[2];
        probe from;
        patch_ranks before = {.tie_break = REAL(0.02)};
        some_probe(&from);
        for (uint32_t l = 0; l < BLOCK; l++) {
            const box start = box_grow(box_at(some_vector(1)), REAL(0.3));
            box_set(&ends[0], l, start);
            box_set(&ends[1], l, box_shift(start, some_vector(0.3)));
            before.limits[l] = REAL(0.3) + within(0.3);
            for (uint32_t r = 0; r < NEAR_PATCHES; r++)
                before.scores[r][l] = REAL(0.2) * (real)r;
        }
        const box_view view = {{&ends[0], &ends[1]}, {REAL(0.25), REAL(0.6)}, BLOCK};
        const uint32_t boxes = below(ALL_LANES);
        const real number = (real)(BLOCK + below(BLOCK));
        patch_ranks ranks[2] = {before, before};
        TIME(rank_boxes, &from, &view, boxes, true, &ranks[1]);
        TIME(take_patch, &ranks[1], number);
        const uint32_t reached =
            REFERENCE_KERNELS.rank_boxes(&from, &view, boxes, round % 4, &ranks[0]);
        const uint32_t lanes = REFERENCE_KERNELS.take_patch(&ranks[0], number);
        EACH_WIDTH(k) {
            ranks[1] = before;
            assert_int_equal(k->quick.rank_boxes(&from, &view, boxes, round % 4, &ranks[1]),
                             reached);
            assert_int_equal(k->quick.take_patch(&ranks[1], number), lanes);
            ASSERT_SAME(ranks[0], ranks[1]);
        }
    }
}

static real sampled_distance(const patch_view *view, uint32_t triangle, vec3 point) {
    vec3 at[3];
    for (uint32_t k = 0; k < 3; k++) {
        const uint32_t vertex = index_of(view->vertices[view->corners[triangle][k]]);
        at[k] = vec3_blend(record_xyz(view->ends[0][vertex]), record_xyz(view->ends[1][vertex]),
                           view->time);
    }
    real least = 100;
    for (uint32_t i = 0; i <= 32; i++)
        for (uint32_t j = 0; i + j <= 32; j++) {
            const vec3 on = vec3_step(vec3_blend(at[0], at[1], (real)i / 32), (real)j / 32,
                                      vec3_sub(at[2], at[0]));
            least = real_min(vec3_length(vec3_sub(point, on)), least);
        }
    return least;
}

static void feet_agree_and_are_nearest(void **state) {
    (void)state;
    for (uint32_t round = 0; round < ROUNDS; round++) {
        record points[2][POINTS];
        record_ref vertices[BLOCK];
        uint8_t corners[BLOCK][3];
        probe from;
        scatter(points);
        some_probe(&from);
        for (uint32_t l = 0; l < BLOCK; l++) {
            vertices[l] = ref_of(below(POINTS));
            for (uint32_t k = 0; k < 3; k++)
                corners[l][k] = (uint8_t)below(BLOCK);
        }
        const patch_view view = {{points[0], points[1]},
                                 (real)(round % 2) / 4,
                                 vertices,
                                 (const uint8_t(*)[3])corners,
                                 1 + below(PATCH_TRIANGLES)};
        const uint32_t lanes = below(ALL_LANES) | 1;
        patch_foot feet[2][BLOCK];
        memset(feet, 0, sizeof feet);
        TIME(find_feet, &from, &view, lanes, REAL(0.02), feet[0]);
        REFERENCE_KERNELS.find_feet(&from, &view, lanes, REAL(0.02), feet[0]);
        EACH_WIDTH(k) {
            k->quick.find_feet(&from, &view, lanes, REAL(0.02), feet[1]);
            ASSERT_SAME(feet[0], feet[1]);
        }
        real least = 100;
        for (uint32_t t = 0; t < view.triangle_count; t++)
            least = real_min(sampled_distance(&view, t, block_get(&from.at[0], 0)), least);
        assert_between(vec3_length(feet[0][0].apart), least - 0.07, 1.011 * least + 1e-5);
    }
}

static void rows_agree(void **state) {
    (void)state;
    for (uint32_t round = 0; round < ROUNDS; round++) {
        record points[2][POINTS];
        quick_block before = {0};
        scatter(points);
        for (uint32_t l = 0; l < BLOCK; l++) {
            before.ends[0][l] = &points[0][below(POINTS)];
            before.ends[1][l] = &points[1][below(POINTS)];
            block_set(&before.normal, l, vec3_unit(some_vector(1)));
            block_set(&before.offset, l, some_vector(1));
            block_set(&before.grip, l, some_vector(1));
            before.push[l] = real_max(within(2), 0);
            before.stiffness[l] = 2 + within(2);
            before.traction[l] = 1 + within(1);
            before.friction[l] = 1 + within(1);
            before.caution[l] = 2;
        }
        const uint32_t count = 1 + below(BLOCK);
        const real rate = round % 2 ? REAL(0.7) : 0;
        quick_block rows[2] = {before, before};
        TIME(press_rows, &rows[1], BLOCK, rate);
        const uint32_t pressing = REFERENCE_KERNELS.press_rows(&rows[0], count, rate);
        EACH_WIDTH(k) {
            rows[1] = before;
            assert_int_equal(k->quick.press_rows(&rows[1], count, rate), pressing);
            for (uint32_t l = 0; l < count; l++) {
                const record kept[2] = {record_of(block_get(&rows[0].grip, l), rows[0].push[l]),
                                        record_of(block_get(&rows[1].grip, l), rows[1].push[l])};
                ASSERT_SAME(kept[0], kept[1]);
                ASSERT_SAME(rows[0].gap[l], rows[1].gap[l]);
                if (!(pressing >> l & 1))
                    continue;
                ASSERT_SAME(rows[0].forces[l], rows[1].forces[l]);
                ASSERT_SAME(rows[0].diagonals[l], rows[1].diagonals[l]);
                ASSERT_SAME(rows[0].mixed[l], rows[1].mixed[l]);
            }
        }
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shapes_and_bulges_agree),
        cmocka_unit_test(pairs_agree),
        cmocka_unit_test(a_pair_touches_where_theory_says),
        cmocka_unit_test(solids_agree),
        cmocka_unit_test(ranks_agree),
        cmocka_unit_test(feet_agree_and_are_nearest),
        cmocka_unit_test(rows_agree),
    };
    if (!timing_asked(argc, argv))
        return cmocka_run_group_tests(tests, fill_tables, NULL);
    fill_tables(NULL);
    for (seed = 0; timing_pass(); seed = 0)
        for (uint32_t k = 0; k < COUNT_OF(tests); k++)
            tests[k].test_func(NULL);
    return timing_report("quick_kernels");
}
