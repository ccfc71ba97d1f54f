#include "support/quilt.h"

#include <string.h>

#define STEP (1.0F / 60)

static uint32_t below(uint64_t *random, uint32_t count) {
    *random = *random * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*random >> 33) % count;
}

static float jitter(uint64_t *random) {
    return (float)below(random, 2001) / 1000 - 1;
}

/* Each fabric is the last with one thing changed, which is the hardest to tell apart. */
static void choose_fabrics(quilt *q, uint64_t *random) {
    twill_fabric f = {.size = sizeof f,
                      .density = 0.2F,
                      .stretch = {900, 900},
                      .bend = {1e-5F, 1e-5F},
                      .thickness = 0.002F,
                      .friction = 0.4F};
    f.shear = below(random, 2) ? 30 : 0;
    for (uint32_t k = 0; k < QUILT_FABRICS; k++) {
        const uint32_t change = below(random, 6);
        const float step = (float)(k + 2);
        if (change == 0)
            f.density = 0.15F * step;
        if (change == 1)
            f.stretch[0] = f.stretch[1] =
                f.stretch[0] < TWILL_HARD && k % 2 ? TWILL_HARD : 200 * step;
        if (change == 2 || change == 3)
            f.bend[0] = f.bend[1] = change == 2 ? 3e-5F * step : 1e-6F * step;
        if (change == 4)
            f.shear = f.shear > 0 ? 0 : 10 * step;
        if (change == 5)
            f.drag = 0.3F * step;
        q->fabrics[k] = f;
    }
}

static void add_triangle(quilt *q, const uint32_t corners[3], uint32_t side, uint32_t fabric) {
    const uint32_t t = q->def.triangle_count++;
    const float cell = 0.3F / (float)side;
    q->triangle_fabrics[t] = fabric;
    for (uint32_t k = 0; k < 3; k++) {
        const uint32_t row = corners[k] / side;
        q->triangles[t][k] = corners[k];
        q->uvs[t][k][fabric % 2] = cell * (float)(corners[k] % side);
        q->uvs[t][k][1 - fabric % 2] = cell * (float)row;
    }
}

/* A split vertex, an unused one, and a triangle that is there twice. */
static void make_untidy(quilt *q) {
    twill_pattern_def *def = &q->def;
    uint32_t *corner = &q->triangles[def->triangle_count / 2][1];
    memcpy(q->positions[def->vertex_count], q->positions[*corner], sizeof *q->positions);
    *corner = def->vertex_count;
    q->positions[def->vertex_count + 1][1] = 3;
    def->vertex_count += 2;
    memcpy(q->triangles[def->triangle_count++], q->triangles[0], sizeof *q->triangles);
}

void quilt_cut(quilt *q, uint32_t seed, uint32_t side) {
    uint64_t random = seed * 0x9E3779B97F4A7C15U + 1;
    twill_pattern_def *def = &q->def;
    memset(q, 0, sizeof *q);
    twill_pattern_defaults(def, sizeof *def);
    choose_fabrics(q, &random);
    const float cell = 0.3F / (float)side;
    const float rough = 0.1F * cell * (float)below(&random, 3);
    const float bow = (float)below(&random, 2);
    const float away = 1.7F * (float)below(&random, 2);
    const uint32_t patch = 1 + below(&random, 4);
    for (uint32_t v = 0; v < side * side; v++) {
        const uint32_t row = v / side;
        const float x = cell * (float)(v % side) + rough * jitter(&random);
        q->positions[v][0] = away + x;
        q->positions[v][1] = bow * x * x;
        q->positions[v][2] = cell * (float)row + rough * jitter(&random);
        q->clamped[v] = v;
        const uint32_t cuts[2][6] = {{v, v + side, v + side + 1, v, v + side + 1, v + 1},
                                     {v, v + side, v + 1, v + 1, v + side + 1, v + side}};
        const uint32_t *cut = cuts[below(&random, 2)];
        for (uint32_t k = 0; k < 2 && v % side + 1 < side && row + 1 < side; k++)
            add_triangle(q, cut + 3 * k, side,
                         (row / patch + (v % side + k) / (patch + 1)) % QUILT_FABRICS);
    }
    def->vertex_count = side * side;
    if (below(&random, 2))
        make_untidy(q);
    def->positions = q->positions[0];
    def->triangles = q->triangles[0];
    def->fabrics = q->fabrics;
    def->fabric_count = QUILT_FABRICS;
    def->triangle_fabrics = q->triangle_fabrics;
    def->uvs = q->uvs[0][0];
    def->grain = (twill_grain)below(&random, 3);
    def->warp[2] = 0.5F;
    def->clamped = q->clamped;
    def->clamped_count = side * below(&random, 3);
    def->stitches = q->stitches;
    def->stitch_count = 17 * below(&random, 2);
    def->sewing_speed = 0.01F;
    for (uint32_t k = 0; k < def->stitch_count; k++)
        q->stitches[k] = (twill_stitch){side * side - 1 - k, k / 2, k / 2 + 1, 0.3F};
}

static const float corners[5][3] = {{0, -1, 0}, {1, -1, 0}, {0, -1, 1}, {0, -2, 0}, {1, -2, 1}};

bool quilt_open(quilt *q, twill_pattern *pattern) {
    static const uint32_t triangles[] = {0, 2, 1, 0, 1, 3, 2, 2, 1, 1, 4, 3};
    twill_world_def world;
    twill_world_defaults(&world, sizeof world);
    bool done = !twill_world_create(&world, &q->world, NULL) &&
                !twill_cloth_create(q->world, pattern, NULL, &q->cloth, NULL);
    for (int shape = 0; done && shape <= TWILL_SHAPE_MESH; shape++) {
        twill_collider_def def;
        twill_collider_defaults(&def, sizeof def);
        def.shape = (twill_shape)shape;
        def.center[1] = def.a[1] = def.b[1] = -1.3F;
        def.normal[0] = def.radius = def.half_size[0] = def.half_size[1] = def.half_size[2] = 0.1F;
        def.b[0] = def.radius_b = 0.3F;
        def.positions = corners[0];
        def.vertex_count = 5;
        def.triangles = triangles;
        def.triangle_count = 4;
        done = !twill_collider_create(q->world, &def, &q->colliders[shape], NULL);
    }
    return done;
}

static bool dress(const quilt *q) {
    static float radii[QUILT_VERTICES], weights[QUILT_VERTICES][4], forces[QUILT_VERTICES][3];
    static uint32_t joints[QUILT_VERTICES][4];
    for (uint32_t v = 0; v < q->def.vertex_count; v++) {
        radii[v] = v == 3 ? 0 : 0.002F * (float)(v + 1);
        joints[v][2] = 1;
        weights[v][0] = 1;
        weights[v][2] = (float)(v % 3);
        forces[v][0] = v == 11 ? 0.001F : 0;
    }
    twill_cloth_settings settings;
    twill_cloth_defaults(&settings, sizeof settings);
    settings.quality = TWILL_QUALITY_STIFF;
    settings.linear_damping = 2;
    settings.linear_inertia = 0.5F;
    settings.layers = 6;
    twill_leash_def leash;
    twill_leash_defaults(&leash, sizeof leash);
    leash.radii = leash.backstop_radii = leash.backstop_distances = radii;
    return !twill_cloth_set_settings(q->cloth, &settings, NULL) &&
           !twill_cloth_set_leash(q->cloth, &leash, NULL) &&
           !twill_cloth_set_skin(q->cloth, joints[0], weights[0], 2, NULL) &&
           !twill_cloth_set_forces(q->cloth, forces[0], 0, NULL) &&
           !twill_cloth_set_masses(q->cloth, (uint32_t[]){12}, (float[]){0.002F}, 1, NULL) &&
           !twill_cloth_pin(q->cloth, q->clamped, 1, NULL);
}

bool quilt_play(const quilt *q) {
    bool done = dress(q);
    for (int step = 1; done && step <= QUILT_STEPS + 1; step++) {
        const float lift = 0.001F * (float)step;
        const float joints[2][16] = {{[0] = 1, [5] = 1, [10] = 1, [13] = lift, [15] = 1},
                                     {[0] = 1, [5] = 1, [10] = 1, [13] = 2 * lift, [15] = 1}};
        const float pin[3] = {q->positions[0][0], q->positions[0][1] + lift, q->positions[0][2]};
        const twill_transform moved = {{0, lift, 0}, {0, 0, 0, 1}};
        float swollen[5][3];
        memcpy(swollen, corners, sizeof swollen);
        swollen[0][1] += lift;
        done = !twill_cloth_set_joints(q->cloth, joints[0], 2, NULL) &&
               !twill_cloth_move_pins(q->cloth, q->clamped, pin, 0, 1, NULL) &&
               !twill_cloth_move_frame(q->cloth, &moved, NULL) &&
               !twill_collider_move(q->colliders[TWILL_SHAPE_BOX], &moved, NULL) &&
               !twill_collider_deform(q->colliders[TWILL_SHAPE_MESH], swollen[0], 0, NULL) &&
               (step > QUILT_STEPS || !twill_world_step(q->world, STEP, NULL));
    }
    return done;
}

bool quilt_observe(const quilt *q, quilt_facts *facts) {
    return !twill_cloth_get_positions(q->cloth, facts->positions[0], 0, NULL) &&
           !twill_cloth_get_velocities(q->cloth, facts->velocities[0], 0, NULL) &&
           !twill_world_step(q->world, STEP, NULL) &&
           !twill_cloth_get_positions(q->cloth, facts->next[0], 0, NULL);
}
