/* Two worlds take the same random calls. One often saves, goes astray and restores, and must have
 * the bits and the health of the one that never stopped. */
#include "support/sample.h"

#include <stdlib.h>
#include <string.h>

enum {
    SIDE = 6,
    VERTICES = SIDE * SIDE,
    CLOTHS = 3,
    SHAPES = TWILL_SHAPE_MESH + 1,
    SEEDS = 12,
    CALLS = 120
};

/* Each place may be empty. An object's id is its place plus 1, and the colliders follow the cloths.
 */
typedef struct scene {
    twill_world *world;
    twill_cloth *cloths[CLOTHS];
    twill_collider *colliders[SHAPES];
} scene;

static twill_pattern *patterns[CLOTHS];
static swatch sheet, ball;

static uint32_t below(uint64_t *seed, uint32_t count) {
    return (uint32_t)((swatch_random(seed) + 1) * 1e6) % count;
}

static twill_transform nudge(uint64_t *seed, double reach) {
    const vec3 axis = vec3_unit(V3(swatch_random(seed), 1, swatch_random(seed)));
    const vec3 shift = V3(swatch_random(seed), swatch_random(seed), swatch_random(seed));
    return sample_transform(axis, 3 * reach * swatch_random(seed), vec3_scale((real)reach, shift));
}

static int bake_patterns(void **state) {
    (void)state;
    for (uint32_t k = 0; k < CLOTHS; k++) {
        swatch_level(&sheet, SIDE, 0.4, 0.01 * k);
        assert_done(twill_fabric_preset(&sheet.fabric,
                                        k == 0   ? "plain"
                                        : k == 1 ? "cotton"
                                                 : "leather",
                                        NULL));
        sheet.stitches[0] = (twill_stitch){0, 2, 3, 0.5F};
        sheet.stitch_count = k == 2;
        patterns[k] = sample_bake(sample_def(&sheet));
    }
    return 0;
}

static int free_patterns(void **state) {
    (void)state;
    for (uint32_t k = 0; k < CLOTHS; k++)
        twill_pattern_destroy(patterns[k]);
    return 0;
}

static twill_collider *make_collider(twill_world *world, twill_shape shape) {
    const vec3 at = V3(0.08 * (int)shape - 0.25, -0.08, 0.1 * (shape % 2));
    twill_collider_def def = shape >= TWILL_SHAPE_HULL ? swatch_ball(&ball, 2, 0.07)
                                                       : swatch_box(NOTHING, V3(0.05, 0.06, 0.05));
    def.shape = shape;
    def.radius = 0.07F;
    def.b[2] = 0.2F;
    def.transform = swatch_shift(at);
    return swatch_collider(world, def);
}

static bool holds(const scene *s, uint32_t place) {
    return place < CLOTHS ? s->cloths[place] != NULL : s->colliders[place - CLOTHS] != NULL;
}

static void remove_object(scene *s, uint32_t place) {
    if (place < CLOTHS) {
        twill_cloth_destroy(s->cloths[place]);
        s->cloths[place] = NULL;
    } else {
        twill_collider_destroy(s->colliders[place - CLOTHS]);
        s->colliders[place - CLOTHS] = NULL;
    }
}

static void spawn_object(scene *s, uint32_t place) {
    if (place < CLOTHS) {
        twill_cloth_settings settings;
        twill_cloth_defaults(&settings, sizeof settings);
        settings.self_contact = true;
        assert_done(
            twill_cloth_create(s->world, patterns[place], &settings, &s->cloths[place], NULL));
        assert_done(twill_cloth_set_id(s->cloths[place], place + 1, NULL));
    } else {
        s->colliders[place - CLOTHS] = make_collider(s->world, (twill_shape)(place - CLOTHS));
        assert_done(twill_collider_set_id(s->colliders[place - CLOTHS], place + 1, NULL));
    }
}

static scene full_scene(void) {
    scene s = {.world = swatch_world(DOWN)};
    for (uint32_t place = 0; place < CLOTHS + SHAPES; place++)
        spawn_object(&s, place);
    return s;
}

static void change_settings(twill_cloth *cloth, uint64_t *seed) {
    twill_cloth_settings s;
    twill_cloth_defaults(&s, sizeof s);
    s.quality = (twill_quality)below(seed, 2);
    s.multilevel = (twill_multilevel)below(seed, 3);
    s.contact = (twill_contact_kind)below(seed, 2);
    s.substeps = below(seed, 3);
    s.linear_damping = 30 * (float)below(seed, 2);
    s.linear_inertia = s.angular_inertia = (float)below(seed, 3) / 2;
    s.tethers = below(seed, 2);
    s.self_contact = below(seed, 3);
    s.sleep = below(seed, 2);
    s.paused = !below(seed, 8);
    s.layers = 1 + below(seed, 3);
    s.pop_distance = 0.03F * (float)below(seed, 3);
    s.layer_order = below(seed, 3);
    assert_done(twill_cloth_set_settings(cloth, &s, NULL));
}

static void skin(twill_cloth *cloth, const float *radii, twill_transform t) {
    static const uint32_t joints[4 * VERTICES] = {0};
    float weights[4 * VERTICES];
    float matrix[16] = {[0] = 1, [5] = 1, [10] = 1, [15] = 1};
    for (uint32_t k = 0; k < 4 * VERTICES; k++)
        weights[k] = 1;
    memcpy(matrix + 12, t.translation, sizeof t.translation);
    assert_done(twill_cloth_set_leash(
        cloth, &(twill_leash_def){.size = sizeof(twill_leash_def), .radii = radii}, NULL));
    if (twill_cloth_set_joints(cloth, matrix, 1, NULL) != TWILL_OK)
        assert_done(twill_cloth_set_skin(cloth, joints, weights, 1, NULL));
}

static void call_on_cloth(twill_cloth *cloth, uint64_t *seed) {
    const twill_transform t = nudge(seed, 0.04);
    const uint32_t vertex = below(seed, VERTICES);
    const bool either = below(seed, 2);
    float x[3 * VERTICES], small[3 * VERTICES], radii[VERTICES];
    assert_done(twill_cloth_get_positions(cloth, x, 0, NULL));
    for (uint32_t k = 0; k < 3 * VERTICES; k++) {
        x[k] += t.translation[k % 3];
        small[k] = (float)(0.002 * swatch_random(seed));
        radii[k / 3] = k < 6 ? 0 : 0.15F + 50 * small[k];
    }
    const twill_leash_def leash = {
        .size = sizeof leash, .radii = radii, .backstop_radii = either ? radii : NULL};
    switch (below(seed, 13)) {
    case 0:
        assert_done(twill_cloth_pin(cloth, &vertex, 1, NULL));
        assert_done(twill_cloth_move_pins(cloth, &vertex, x + 3 * vertex, 0, 1, NULL));
        break;
    case 1:
        for (uint32_t v = 0; v < VERTICES; v++)
            assert_done(twill_cloth_unpin(cloth, &v, 1, NULL));
        break;
    case 2:
        assert_done(twill_cloth_set_leash(cloth, &leash, NULL));
        assert_done(twill_cloth_set_pose(cloth, x, 0, NULL, 0, NULL));
        break;
    case 3:
        assert_done(twill_cloth_set_leash(cloth, NULL, NULL));
        break;
    case 4:
        assert_done(twill_cloth_teleport(cloth, &t, either, NULL));
        break;
    case 5:
        assert_done(twill_cloth_move_frame(cloth, &t, NULL));
        break;
    case 6:
        assert_done(twill_cloth_set_forces(cloth, either ? small : NULL, 0, NULL));
        break;
    case 7:
        assert_done(twill_cloth_set_masses(cloth, &vertex, &(float){either ? 0.03F : 0}, 1, NULL));
        break;
    case 8:
        assert_done(either ? twill_cloth_set_positions(cloth, x, 0, NULL)
                           : twill_cloth_set_velocities(cloth, small, 0, NULL));
        break;
    case 9:
        skin(cloth, radii, t);
        break;
    default:
        change_settings(cloth, seed);
    }
}

static void call_on_collider(twill_collider *collider, bool mesh, uint64_t *seed) {
    twill_transform t = nudge(seed, below(seed, 6) ? 0.03 : 0.6);
    t.translation[1] -= 0.08F;
    const uint32_t choice = below(seed, 6);
    if (mesh && choice < 3) {
        (void)swatch_ball(&ball, 2, 0.07 + 0.01 * swatch_random(seed));
        assert_done(twill_collider_deform(collider, ball.positions, 0, NULL));
    }
    assert_done(choice == 0   ? twill_collider_snap(collider, NULL)
                : choice == 4 ? twill_collider_teleport(collider, &t, NULL)
                : choice == 5 ? twill_collider_set_layers(collider, below(seed, 4), NULL)
                              : twill_collider_move(collider, &t, NULL));
}

/* One valid call, chosen by the seed alone. */
static void call(scene *s, uint64_t seed, bool spawning) {
    const uint32_t choice = below(&seed, 20);
    const uint32_t place = below(&seed, CLOTHS + SHAPES);
    if (choice < 7 && s->cloths[place % CLOTHS])
        call_on_cloth(s->cloths[place % CLOTHS], &seed);
    else if (choice < 10 && s->colliders[place % SHAPES])
        call_on_collider(s->colliders[place % SHAPES], place % SHAPES == TWILL_SHAPE_MESH, &seed);
    else if (choice == 10)
        assert_done(twill_world_set_wind(s->world,
                                         (float[]){(float)(5 * swatch_random(&seed)), 0, 0}, NULL));
    else if (choice < 13 && spawning)
        (holds(s, place) ? remove_object : spawn_object)(s, place);
    else
        assert_done(twill_world_step(s->world, (float)(0.02 + 0.016 * swatch_random(&seed)), NULL));
}

/* What a game does to roll back across spawns and removals. */
static void restore_by_id(scene *s, saved snapshot) {
    uint64_t ids[CLOTHS + SHAPES];
    bool wanted[CLOTHS + SHAPES] = {false};
    uint32_t count = 0;
    assert_done(
        twill_snapshot_get_ids(snapshot.bytes, snapshot.size, ids, COUNT_OF(ids), &count, NULL));
    for (uint32_t k = 0; k < count; k++)
        wanted[ids[k] - 1] = true;
    for (uint32_t place = CLOTHS + SHAPES; place-- > 0;)
        if (wanted[place] != holds(s, place))
            (wanted[place] ? spawn_object : remove_object)(s, place);
    assert_done(twill_world_restore_by_id(s->world, snapshot.bytes, snapshot.size, NULL));
}

/* Only the bytes differ, since memory that was taken astray is kept. */
static void assert_same_reports(const scene *a, const scene *b) {
    twill_health health[2];
    uint32_t contacts[2];
    for (uint32_t k = 0; k < CLOTHS; k++) {
        for (int w = 0; w < 2 && a->cloths[k]; w++) {
            health[w].size = sizeof *health;
            assert_done(twill_cloth_get_health((w ? b : a)->cloths[k], &health[w], NULL));
            memset(&health[w].asleep + 1, 0,
                   offsetof(twill_health, mean_strain) - offsetof(twill_health, asleep) - 1);
            memset(&health[w].warnings + 1, 0,
                   offsetof(twill_health, pops) - offsetof(twill_health, warnings) - 4);
        }
        if (a->cloths[k])
            assert_memory_equal(&health[0], &health[1], sizeof *health);
    }
    for (int w = 0; w < 2; w++)
        assert_done(twill_world_get_contacts((w ? b : a)->world, NULL, 0, 0, &contacts[w], NULL));
    assert_int_equal(contacts[0], contacts[1]);
}

static void play(uint64_t seed, bool spawning) {
    scene straight = full_scene();
    scene other = full_scene();
    for (uint32_t n = 0; n < CALLS; n++) {
        if (below(&seed, 3) == 0) {
            const saved snapshot = save_world(other.world);
            for (uint32_t astray = below(&seed, 6); astray > 0; astray--)
                call(&other, below(&seed, 1000000), spawning);
            if (below(&seed, 4) == 0) {
                twill_world_destroy(other.world);
                other = full_scene();
            }
            if (spawning)
                restore_by_id(&other, snapshot);
            else
                assert_done(twill_world_restore(other.world, snapshot.bytes, snapshot.size, NULL));
            free(snapshot.bytes);
            assert_same_reports(&straight, &other);
        }
        const uint64_t choice = below(&seed, 1000000);
        call(&straight, choice, spawning);
        call(&other, choice, spawning);
        assert_int_equal(twill_world_hash(straight.world), twill_world_hash(other.world));
        assert_same_reports(&straight, &other);
    }
    twill_world_destroy(straight.world);
    twill_world_destroy(other.world);
}

static void a_rollback_changes_no_bit(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= SEEDS; seed++)
        play(seed, false);
}

static void nor_does_one_across_spawns_and_removals(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= SEEDS; seed++)
        play(1000 + seed, true);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rollback_changes_no_bit),
        cmocka_unit_test(nor_does_one_across_spawns_and_removals),
    };
    return cmocka_run_group_tests(tests, bake_patterns, free_patterns);
}
