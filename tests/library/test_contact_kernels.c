/* Every contact kernel of every width against the reference, bit for bit, on seeded input. The
 * reference's geometry is checked against sampling. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "kernels/bits.h"
#include "kernels/boxes.h"
#include "support/timing.h"

enum {
    ROUNDS = 300,
    POINTS = 4 * BLOCK
};

static kernel_list list;
static uint64_t seed;

#define REFERENCE_KERNELS (list.tables[0].contact)
#define WIDTHS_END (list.tables + list.count)
/* NOLINTNEXTLINE(bugprone-macro-parentheses): it names the variable that it declares */
#define EACH_WIDTH(k) for (const kernel_table *k = list.tables + 1; k < WIDTHS_END; k++)
#define TIME(...) TIME_EACH(list, contact, __VA_ARGS__)
#define ASSERT_SAME(a, b) assert_memory_equal(&(a), &(b), sizeof(a))

static int fill_tables(void **state) {
    (void)state;
    list = sample_kernels();
    return 0;
}

static uint32_t below(uint32_t limit) {
    seed = seed * 6364136223846793005ULL + 1442695040888963407ULL;
    return (uint32_t)(seed >> 33) % limit;
}

/* Often a round number, so that points coincide and features lie flat or in line. */
static real within(real size) {
    return below(4) ? size * ((real)below(20001) / 10000 - 1) : size * ((real)below(3) - 1);
}

static vec3 some_vector(real size) {
    vec3 v;
    v.x = within(size);
    v.y = within(size);
    v.z = within(size);
    return v;
}

static void scatter(record *points, real size) {
    for (uint32_t i = 0; i < POINTS; i++) {
        vec3 at = some_vector(size);
        points[i] = record_of(at, below(5) ? 1 + within(REAL(0.9)) : 0);
    }
}

static box some_box(void) {
    box b = box_at(some_vector(1));
    return box_with(b, vec3_add(b.low, some_vector(1)));
}

static void some_pose(vec3 center, real size, real move, patch_pose *pose) {
    for (uint32_t lane = 0; lane < BLOCK; lane++) {
        vec3 at = vec3_add(center, some_vector(size));
        for (uint32_t t = 0; t < 2; t++) {
            pose->points[t][lane] = record_of(at, 0);
            block_set(&pose->at[t], lane, at);
            at = vec3_add(at, some_vector(move));
        }
    }
}

static void bounds_and_moves_agree(void **state) {
    (void)state;
    for (uint32_t round = 0; round < ROUNDS; round++) {
        record points[2][POINTS];
        scatter(points[0], 1);
        scatter(points[1], 1);
        patch_refs refs;
        box_block ends[2];
        for (uint32_t i = 0; i < BLOCK * BLOCK; i++) {
            refs.slots[i / BLOCK][i % BLOCK] = ref_of(below(POINTS));
            box_set(&ends[i / BLOCK % 2], i % BLOCK, some_box());
        }
        box sweep[2];
        sweep[0] = some_box();
        sweep[1] = some_box();
        const real shares[2] = {REAL(0.25), REAL(0.6)};
        const real *times = round % 2 ? shares : NULL;
        box_block boxes[2];
        real strays[2][BLOCK];
        TIME(bound_patches, points[0], &refs, &boxes[0]);
        TIME(overlap, ends, ends + 1, times, sweep);
        TIME(measure_patches, points[0], points[1], &refs, strays[0]);
        REFERENCE_KERNELS.bound_patches(points[0], &refs, &boxes[0]);
        REFERENCE_KERNELS.measure_patches(points[0], points[1], &refs, strays[0]);
        EACH_WIDTH(k) {
            k->contact.bound_patches(points[0], &refs, &boxes[1]);
            ASSERT_SAME(boxes[0], boxes[1]);
            assert_int_equal(k->contact.overlap(ends, ends + 1, times, sweep),
                             REFERENCE_KERNELS.overlap(ends, ends + 1, times, sweep));
            k->contact.measure_patches(points[0], points[1], &refs, strays[1]);
            ASSERT_SAME(strays[0], strays[1]);
        }
    }
}

static void normals_agree(void **state) {
    (void)state;
    for (uint32_t round = 0; round < ROUNDS; round++) {
        record points[2][POINTS];
        scatter(points[0], 1);
        scatter(points[1], 1);
        triangle_refs refs;
        for (uint32_t i = 0; i < PATCH_TRIANGLES * 3 * BLOCK; i++)
            refs.corners[i / BLOCK / 3][i / BLOCK % 3][i % BLOCK] = ref_of(below(POINTS));
        box_block boxes[2];
        TIME(bound_normals, points[0], points[1], &refs, &boxes[0]);
        REFERENCE_KERNELS.bound_normals(points[0], points[1], &refs, &boxes[0]);
        EACH_WIDTH(k) {
            k->contact.bound_normals(points[0], points[1], &refs, &boxes[1]);
            ASSERT_SAME(boxes[0], boxes[1]);
        }
    }
}

static void poses_agree(void **state) {
    (void)state;
    for (uint32_t round = 0; round < ROUNDS; round++) {
        record points[2][POINTS];
        scatter(points[0], 1);
        scatter(points[1], 1);
        vec3 turn[3];
        record_ref refs[BLOCK];
        for (uint32_t i = 0; i < BLOCK; i++) {
            refs[i] = ref_of(below(POINTS));
            turn[i % 3] = some_vector(1);
        }
        point_source sources[2];
        for (uint32_t t = 0; t < 2; t++)
            sources[t] = (point_source){points[t], round >> t & 1 ? points[1 - t] : NULL, REAL(0.3),
                                        round >> t & 4 ? turn : NULL, some_vector(1)};
        patch_pose poses[2];
        TIME(pose_patch, sources, refs, &poses[0]);
        REFERENCE_KERNELS.pose_patch(sources, refs, &poses[0]);
        EACH_WIDTH(k) {
            k->contact.pose_patch(sources, refs, &poses[1]);
            ASSERT_SAME(poses[0], poses[1]);
        }
    }
}

static void prisms_and_culling_agree(void **state) {
    (void)state;
    uint32_t seen = 0;
    for (uint32_t round = 0; round < ROUNDS; round++) {
        patch_pose own;
        patch_pose other;
        some_pose((vec3){0, 0, 0}, 1, REAL(0.1), &own);
        some_pose(some_vector(1), REAL(0.3), REAL(0.1), &other);
        record_ref corners[3 * BLOCK];
        for (uint32_t i = 0; i < 3 * BLOCK; i++)
            corners[i] = ref_of(below(BLOCK));
        real reaches[PRISM_LIMITS * BLOCK];
        for (uint32_t i = 0; i < PRISM_LIMITS * BLOCK; i++)
            reaches[i] = REAL(0.05) + within(REAL(0.05));
        prism_block prisms[2];
        prism_sides sides[2][BLOCK];
        uint32_t asked = below(ALL_LANES + 1);
        REFERENCE_KERNELS.make_prisms(&own, corners, reaches, &prisms[0]);
        uint32_t kept = REFERENCE_KERNELS.cull(&prisms[0], asked, &other, sides[0]);
        box sweep[2];
        sweep[0] = some_box();
        sweep[1] = box_shift(sweep[0], some_vector(REAL(0.2)));
        TIME(make_prisms, &own, corners, reaches, &prisms[1]);
        TIME(overlap_prisms, &prisms[0], sweep);
        TIME(cull, &prisms[0], asked, &other, sides[1]);
        seen |= (kept != 0) | (uint32_t)(kept != asked) << 1;
        EACH_WIDTH(k) {
            k->contact.make_prisms(&own, corners, reaches, &prisms[1]);
            ASSERT_SAME(prisms[0], prisms[1]);
            assert_int_equal(k->contact.overlap_prisms(&prisms[1], sweep),
                             REFERENCE_KERNELS.overlap_prisms(&prisms[0], sweep));
            assert_int_equal(k->contact.cull(&prisms[1], asked, &other, sides[1]), kept);
            for (uint64_t left = kept; left;) {
                uint32_t t = take_bit(&left);
                ASSERT_SAME(sides[0][t], sides[1][t]);
            }
        }
    }
    assert_int_equal(seen, 3);
}

static approach_rule some_rule(uint32_t round) {
    return (approach_rule){REAL(0.1),          REAL(0.3), REAL(0.2), round % 2 ? REAL(0.4) : 0,
                           round % 5 ? 40 : 1, REAL(0.9), REAL(0.2)};
}

/* Clears what the kernels leave undefined. */
static void keep_only(approach_block *found, uint32_t lanes, bool pairs) {
    for (uint32_t lane = 0; lane < BLOCK; lane++) {
        bool kept = lanes >> lane & 1;
        for (uint32_t i = 0; i < 4 && !(kept && pairs); i++)
            found->weights[i][lane] = found->order[lane] = 0;
        if (!kept) {
            block_set(&found->normal, lane, (vec3){0, 0, 0});
            block_set(&found->slip, lane, (vec3){0, 0, 0});
            found->height[lane] = found->distance[lane] = 0;
        }
    }
}

static uint32_t approach(const contact_kernels *k, bool edges, const patch_pose *pose,
                         const pair_block *pairs, uint32_t count, const approach_rule *rule,
                         approach_block *found) {
    memset(found, 0, sizeof *found);
    uint32_t lanes =
        (edges ? k->approach_edges : k->approach_triangles)(pose, pairs, count, rule, found);
    keep_only(found, lanes, true);
    return lanes;
}

static pair_block some_pairs(void) {
    pair_block pairs;
    for (uint32_t i = 0; i < 4 * BLOCK; i++)
        pairs.points[i % 4][i / 4] = ref_of(below(BLOCK));
    return pairs;
}

static void pairs_agree(void **state) {
    (void)state;
    for (uint32_t round = 0; round < 4 * ROUNDS; round++) {
        patch_pose pose;
        some_pose((vec3){0, 0, 0}, 1, (real)below(3) / 2, &pose);
        pair_block pairs = some_pairs();
        approach_rule rule = some_rule(round);
        uint32_t count = 1 + below(BLOCK);
        approach_block found[2];
        TIME(approach_triangles, &pose, &pairs, count, &rule, found);
        TIME(approach_edges, &pose, &pairs, count, &rule, found);
        uint32_t lanes =
            approach(&REFERENCE_KERNELS, round & 2, &pose, &pairs, count, &rule, found);
        EACH_WIDTH(k) {
            assert_int_equal(
                approach(&k->contact, round & 2, &pose, &pairs, count, &rule, found + 1), lanes);
            ASSERT_SAME(found[0], found[1]);
        }
    }
}

/* The least distance over a grid on the two features, at one time. */
static real sampled_distance(bool edges, const patch_pose *pose, const pair_block *pairs,
                             uint32_t lane, real time) {
    const uint32_t steps = 24;
    vec3 p[4];
    for (uint32_t i = 0; i < 4; i++) {
        uint32_t at = index_of(pairs->points[i][lane]);
        p[i] = vec3_blend(record_xyz(pose->points[0][at]), record_xyz(pose->points[1][at]), time);
    }
    real least = 1000;
    for (uint32_t i = 0; i < (steps + 1) * (steps + 1); i++) {
        uint32_t row = i / (steps + 1);
        real u = (real)row / (real)steps;
        vec3 far_point = vec3_blend(p[2], p[3], (real)(i % (steps + 1)) / (real)steps);
        vec3 apart = edges ? vec3_sub(vec3_blend(p[0], p[1], u), far_point)
                           : vec3_sub(p[0], vec3_blend(p[1], far_point, u));
        least = real_min(least, vec3_length(apart));
    }
    return least;
}

static void a_pair_that_is_passed_never_comes_near(void **state) {
    (void)state;
    const approach_rule rule = {REAL(0.2), REAL(0.3), REAL(0.2), 0, 12, 0, 0};
    const approach_rule all = {REAL(0.2), REAL(0.3), REAL(0.2), 1000, 12, 0, 0};
    uint32_t hits = 0;
    for (uint32_t round = 0; round < 40; round++) {
        patch_pose pose;
        some_pose((vec3){0, 0, 0}, 1, 1, &pose);
        pair_block pairs = some_pairs();
        approach_block found;
        uint32_t hit = approach(&REFERENCE_KERNELS, round & 1, &pose, &pairs, BLOCK, &rule, &found);
        approach(&REFERENCE_KERNELS, round & 1, &pose, &pairs, BLOCK, &all, &found);
        for (uint32_t lane = 0; lane < BLOCK; lane++) {
            real start = sampled_distance(round & 1, &pose, &pairs, lane, 0);
            assert_true(found.distance[lane] <= start + REAL(1e-4));
            assert_true(found.distance[lane] >= start - REAL(0.15));
            real promised = REAL(0.8) * real_min(rule.stop, REAL(0.7) * found.distance[lane]);
            hits += hit >> lane & 1;
            for (uint32_t n = 1; n <= 20 && !(hit >> lane & 1); n++)
                assert_true(sampled_distance(round & 1, &pose, &pairs, lane, (real)n / 20) >=
                            promised - REAL(1e-4));
        }
    }
    assert_in_range(hits, 40, 500);
}

static void solids_agree(void **state) {
    (void)state;
    for (uint32_t round = 0; round < 2 * ROUNDS; round++) {
        patch_pose pose;
        some_pose((vec3){0, 0, 0}, 1, 1, &pose);
        record faces[5];
        for (uint32_t f = 0; f < 5; f++)
            faces[f] = record_of(vec3_unit(some_vector(1)), REAL(0.4));
        solid shape = {.faces = faces, .face_count = below(2) ? 1 + below(5) : 0, .length = 1};
        shape.shift = some_vector(REAL(0.1));
        shape.end = some_vector(1);
        shape.axis = vec3_unit(some_vector(1));
        shape.sideways = some_vector(1);
        shape.radius = REAL(0.4);
        shape.lean = shape.taper = within(REAL(0.3));
        approach_rule rule = some_rule(round);
        uint32_t count = 1 + below(BLOCK);
        approach_block found[2];
        TIME(approach_solid, &pose, &shape, count, &rule, found);
        memset(found, 0, sizeof found);
        uint32_t lanes = REFERENCE_KERNELS.approach_solid(&pose, &shape, count, &rule, found);
        keep_only(found, lanes, false);
        EACH_WIDTH(k) {
            assert_int_equal(k->contact.approach_solid(&pose, &shape, count, &rule, found + 1),
                             lanes);
            keep_only(found + 1, lanes, false);
            ASSERT_SAME(found[0], found[1]);
        }
    }
}

static void some_rows(contact_block *b) {
    memset(b, 0, sizeof *b);
    b->ends = 1 + below(4);
    for (uint32_t lane = below(3); lane < BLOCK; lane++) {
        for (uint32_t e = 0; e < b->ends; e++) {
            b->points[e][lane] = ref_of(below(POINTS));
            b->weights[e][lane] = within(1);
        }
        block_set(&b->normal, lane, vec3_unit(some_vector(1)));
        block_set(&b->offset, lane, some_vector(REAL(0.1)));
        block_set(&b->tangent_force, lane, some_vector(1));
        block_set(&b->anchor, lane, some_vector(REAL(0.1)));
        b->stiffness[lane] = 2 + within(1);
        b->spread[lane] = 4 + within(4);
        b->friction[lane] = 2 + within(2);
        b->clearance[lane] = within(REAL(0.3));
    }
}

typedef struct solved_rows {
    contact_block block;
    particle_load loads[POINTS];
    uint8_t loaded[POINTS / BLOCK];
} solved_rows;

static void solve(const contact_kernels *k, const contact_block *start, const record *points,
                  uint64_t ends, solved_rows *out) {
    const contact_rule rule = {REAL(0.9), REAL(0.7), REAL(0.2), REAL(0.25), 2};
    memset(out, 0, sizeof *out);
    out->block = *start;
    const particles cloth = {.loads = out->loads, .loaded = out->loaded};
    k->start_contacts(&out->block, 1, points, &rule);
    for (uint32_t sweep = 0; sweep < 3; sweep++) {
        k->press_contacts(&out->block, 1, points + sweep * POINTS, sweep ? rule.rate : 0);
        k->load_contacts(&out->block, &(contact_ends){ends, 0}, 1, 0, &cloth);
    }
    k->finish_contacts(&out->block, 1, points + POINTS, &rule);
    solved_rows spare = *out;
    const particles spare_cloth = {.loads = spare.loads, .loaded = spare.loaded};
    TIME(press_contacts, &spare.block, 1, points, 0);
    TIME(load_contacts, &spare.block, &(contact_ends){ends, 0}, 1, 0, &spare_cloth);
    TIME(finish_contacts, &spare.block, 1, points, &rule);
    TIME(start_contacts, &spare.block, 1, points, &rule);
}

static void rows_agree(void **state) {
    (void)state;
    uint32_t pressing = 0;
    for (uint32_t round = 0; round < ROUNDS; round++) {
        record points[3 * POINTS];
        scatter(points, 1);
        for (uint32_t i = POINTS; i < 3 * POINTS; i++)
            points[i] =
                record_of(vec3_add(record_xyz(points[i % POINTS]), some_vector(REAL(0.2))), 1);
        contact_block rows;
        some_rows(&rows);
        uint64_t ends = seed;
        solved_rows solved[2];
        solve(&REFERENCE_KERNELS, &rows, points, ends, &solved[0]);
        pressing |= solved[0].block.pressing;
        EACH_WIDTH(k) {
            solve(&k->contact, &rows, points, ends, &solved[1]);
            assert_memory_equal(&solved[0].block, &solved[1].block,
                                offsetof(contact_block, forces));
            ASSERT_SAME(solved[0].loads, solved[1].loads);
            ASSERT_SAME(solved[0].loaded, solved[1].loaded);
        }
    }
    assert_int_equal(pressing, ALL_LANES);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bounds_and_moves_agree),
        cmocka_unit_test(normals_agree),
        cmocka_unit_test(poses_agree),
        cmocka_unit_test(prisms_and_culling_agree),
        cmocka_unit_test(pairs_agree),
        cmocka_unit_test(a_pair_that_is_passed_never_comes_near),
        cmocka_unit_test(solids_agree),
        cmocka_unit_test(rows_agree),
    };
    if (!timing_asked(argc, argv))
        return cmocka_run_group_tests(tests, fill_tables, NULL);
    fill_tables(NULL);
    for (seed = 0; timing_pass(); seed = 0)
        for (uint32_t k = 0; k < COUNT_OF(tests); k++)
            tests[k].test_func(NULL);
    return timing_report("contact_kernels");
}
