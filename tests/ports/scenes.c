/* Small scenes that between them use every feature that can change the state. */
#include "stage.h"

#include <string.h>

static float scratch[STAGE_VERTICES][3];

/* A scene that does not reach the feature that it is named for would pin nothing. */
void require(stage *on, bool holds, const char *complaint) {
    if (holds)
        return;
    on->error = (twill_error){TWILL_INVALID_ARGUMENT, {0}};
    strncpy(on->error.message, complaint, sizeof on->error.message - 1);
    check(on, on->error.status);
}

static twill_health health_of(stage *on, const twill_cloth *cloth) {
    twill_health health = {.size = sizeof health};
    check(on, twill_cloth_get_health(cloth, &health, &on->error));
    return health;
}

static void set_all_velocities(stage *on, twill_cloth *cloth, float x, float y) {
    for (uint32_t i = 0; i < on->shape.vertex_count; i++)
        memcpy(scratch[i], (float[3]){x, y, 0}, sizeof scratch[i]);
    check(on, twill_cloth_set_velocities(cloth, scratch[0], 0, &on->error));
}

static void add_floor(stage *on) {
    const twill_collider_def floor = collider_def(TWILL_SHAPE_PLANE);
    add_collider(on, &floor);
}

static void set_budget(stage *on, uint32_t substeps, uint32_t iterations) {
    on->settings.substeps = substeps;
    on->settings.iterations = iterations;
}

/* Every quality, a frame time that varies, and pins that move and let go. */
static void curtain(stage *on) {
    lay_sheet(on, 11, 10, 0.1F, 0);
    twill_cloth *cloth = add_cloth(on, 11);
    for (int frame = 0; frame < 20; frame++) {
        on->settings.quality = (twill_quality)(frame < 4 ? frame : frame % 2);
        check(on, twill_cloth_set_settings(cloth, &on->settings, &on->error));
        const float target[3] = {0.003F * (float)frame, 0.002F * (float)frame, 0};
        check(on, twill_cloth_move_pins(cloth, first_vertices(), target, 0, 1, &on->error));
        check(on, twill_world_step(on->world, 0.016F + 0.008F * noise(on), &on->error));
    }
    check(on, twill_cloth_unpin(cloth, first_vertices(), 6, &on->error));
    run(on, 4);
    check(on, twill_cloth_get_normals(cloth, scratch[0], 0, &on->error));
    mix(on, scratch, on->shape.vertex_count * sizeof scratch[0]);
}

/* A soft, damped tube with a welded seam, a curved rest shape, forces and extra masses. */
static void tube(stage *on) {
    lay_sheet(on, 17, 7, 0.05F, 0);
    for (uint32_t i = 0; i < on->shape.vertex_count; i++) {
        /* Half a circle is ((1 - t^2), 2 t) / (1 + t^2), for t from -1 to 1. */
        const float t = (float)(i % 17 % 8) / 4 - 1;
        const float radius = (i % 17 % 16 < 8 ? 0.12F : -0.12F) / (1 + t * t);
        const uint32_t row = i / 17;
        memcpy(on->shape.points[i],
               (float[3]){radius * (1 - t * t), radius * 2 * t, 0.05F * (float)row},
               sizeof scratch[0]);
        scratch[i][0] = scratch[i][1] = scratch[i][2] = 0.004F * noise(on);
    }
    on->fabrics[0].stretch[0] = on->fabrics[0].stretch[1] = 200;
    on->fabrics[0].bend[0] = on->fabrics[0].bend[1] = 1e-4F;
    on->fabrics[0].damping = 0.5F;
    on->pattern.clamped = first_vertices();
    on->pattern.clamped_count = 34;
    on->settings.linear_damping = 0.5F;
    twill_cloth *cloth = add_cloth(on, 0);
    check(on, twill_cloth_set_forces(cloth, scratch[0], 0, &on->error));
    check(on, twill_cloth_set_masses(cloth, (uint32_t[]){110}, (float[]){0.01F}, 1, &on->error));
    run(on, 12);
}

/* One cloth large enough to split between threads, and small ones that run side by side. */
static void crowd(stage *on) {
    set_budget(on, 1, 3);
    lay_sheet(on, 96, 96, 0.01F, 0);
    add_cloth(on, 96);
    twill_cloth *small = NULL;
    for (uint32_t i = 0; i < 5; i++) {
        lay_sheet(on, 5 + i, 6, 0.05F, 1 + (float)i);
        small = add_cloth(on, 2);
    }
    run(on, 2);
    twill_cloth_destroy(small);
    run(on, 1);
}

/* Two woven panels, one from a preset and one from lab figures, with the grain from UVs. */
static void woven(stage *on) {
    static float uvs[2 * 9 * 9][3][2];
    static uint32_t panels[2 * 9 * 9];
    lay_sheet(on, 10, 10, 0.05F, 0);
    for (uint32_t t = 0; t < on->shape.triangle_count; t++) {
        panels[t] = t >= 90;
        for (uint32_t k = 0; k < 3; k++) {
            const float *p = on->shape.points[on->shape.triangles[t][k]];
            uvs[t][k][0] = 0.8F * p[0] + 0.6F * p[2];
            uvs[t][k][1] = 0.8F * p[2] - 0.6F * p[0];
        }
    }
    const twill_fast_report report = {sizeof report, 160, {1.4F, 4.9F}, {7.6F, 3.9F}, 33, 0};
    check(on, twill_fabric_from_fast(&on->fabrics[0], &report, &on->error));
    check(on, twill_fabric_preset(&on->fabrics[1], "denim", &on->error));
    on->pattern.fabric_count = 2;
    on->pattern.triangle_fabrics = panels;
    on->pattern.uvs = uvs[0][0];
    add_cloth(on, 10);
    run(on, 6);
    on->pattern.grain = TWILL_GRAIN_FLAT;
    add_cloth(on, 2);
    run(on, 3);
}

/* A sheet lands on one of each analytic shape, while they move and turn. */
static void shapes(stage *on) {
    static const float corners[] = {-0.08F, 0, -0.08F, 0.08F, 0, -0.08F, 0, 0, 0.09F, 0, 0.08F, 0};
    twill_collider_def defs[] = {collider_def(TWILL_SHAPE_SPHERE),
                                 collider_def(TWILL_SHAPE_CAPSULE), collider_def(TWILL_SHAPE_BOX),
                                 collider_def(TWILL_SHAPE_HULL)};
    defs[0].radius = 0.08F;
    defs[1].radius = 0.07F;
    defs[1].radius_b = 0.04F;
    defs[1].b[0] = 0.1F;
    defs[2].half_size[0] = defs[2].half_size[1] = defs[2].half_size[2] = 0.07F;
    defs[3].positions = corners;
    defs[3].vertex_count = 4;
    twill_collider *colliders[4];
    for (int i = 0; i < 4; i++) {
        defs[i].transform.translation[0] = i % 2 ? 0.45F : 0.15F;
        defs[i].transform.translation[2] = i / 2 ? 0.45F : 0.15F;
        colliders[i] = add_collider(on, &defs[i]);
    }
    add_floor(on);
    lay_sheet(on, 12, 12, 0.06F, 0.09F);
    twill_cloth *cloth = add_cloth(on, 0);
    set_all_velocities(on, cloth, 0.3F, -0.5F);
    for (int frame = 0; frame < 12; frame++) {
        for (int i = 0; i < 4; i++) {
            defs[i].transform.translation[1] += 0.001F;
            defs[i].transform.rotation[1] += 0.02F;
            check(on, twill_collider_move(colliders[i], &defs[i].transform, &on->error));
        }
        run(on, 1);
        float load[6] = {0};
        check(on, twill_collider_get_force(colliders[frame % 4], load, load + 3, &on->error));
        mix(on, load, sizeof load);
    }
    require(on, health_of(on, cloth).contacts > 0, "the sheet touches nothing");
}

/* A sheet lands on a triangle mesh that swells under it. */
static void swelling(stage *on) {
    static mesh hill;
    lay_sheet(on, 14, 14, 0.04F, 0);
    hill = on->shape;
    twill_collider_def def = collider_def(TWILL_SHAPE_MESH);
    def.positions = hill.points[0];
    def.vertex_count = hill.vertex_count;
    def.triangles = hill.triangles[0];
    def.triangle_count = hill.triangle_count;
    twill_collider *collider = add_collider(on, &def);
    lay_sheet(on, 9, 9, 0.07F, 0.02F);
    twill_cloth *cloth = add_cloth(on, 0);
    for (int frame = 0; frame < 10; frame++) {
        for (uint32_t i = 0; i < hill.vertex_count; i++) {
            float *p = hill.points[i];
            p[1] += p[0] * (0.52F - p[0]) * p[2] * (0.52F - p[2]);
        }
        check(on, twill_collider_deform(collider, hill.points[0], 0, &on->error));
        run(on, 1);
    }
    require(on, health_of(on, cloth).contacts > 0, "the sheet does not touch the mesh");
}

static void skin_to_two_joints(stage *on, twill_cloth *cloth) {
    static uint32_t joints[100][4];
    static float weights[100][4], radii[100], backstops[100], distances[100];
    for (uint32_t i = 0; i < 100; i++) {
        const float along = on->shape.points[i][2];
        joints[i][1] = 1;
        weights[i][0] = 1;
        weights[i][1] = along;
        radii[i] = 0.3F * along;
        backstops[i] = i % 2 ? 0.2F : 0;
        distances[i] = 0.03F;
    }
    const twill_leash_def leash = {.size = sizeof leash,
                                   .radii = radii,
                                   .backstop_radii = backstops,
                                   .backstop_distances = distances};
    check(on, twill_cloth_set_leash(cloth, &leash, &on->error));
    check(on, twill_cloth_set_skin(cloth, joints[0], weights[0], 2, &on->error));
}

/* A skinned cape with a leash, backstops, tethers, wind, a moving frame and a render mesh. */
static void cape(stage *on) {
    lay_sheet(on, 10, 10, 0.06F, 0);
    on->fabrics[0].drag = 0.8F;
    on->fabrics[0].lift = 0.3F;
    on->settings.tethers = true;
    on->settings.linear_inertia = 0.7F;
    on->settings.angular_inertia = 0.4F;
    twill_pattern *pattern = NULL;
    twill_cloth *cloth = NULL;
    check(on, twill_pattern_create(&on->pattern, &pattern, &on->error));
    check(on, twill_cloth_create(on->world, pattern, &on->settings, &cloth, &on->error));
    check(on, twill_world_set_wind(on->world, (float[]){3, 1, -2}, &on->error));
    skin_to_two_joints(on, cloth);
    for (int frame = 0; frame < 12; frame++) {
        const float x = 0.001F * (float)(frame * frame), lean = 0.02F * (float)frame;
        const float joints[2][16] = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, 0, 0, 1},
                                     {1, 0, 0, 0, 0, 1, lean, 0, 0, -lean, 1, 0, x, 0, 0, 1}};
        const twill_transform root = {{x, 0, 0}, {0, lean / 4, 0, 1}};
        check(on, twill_cloth_set_joints(cloth, joints[0], 2, &on->error));
        check(on, twill_cloth_move_frame(cloth, &root, &on->error));
        run(on, 1);
    }
    const twill_transform jump = {{100, 0, 5}, {0, 1, 0, 1}};
    check(on, twill_cloth_teleport(cloth, &jump, true, &on->error));
    run(on, 2);

    twill_binding *binding = NULL;
    lay_sheet(on, 19, 19, 0.03F, 0.004F);
    const uint32_t count = on->shape.vertex_count;
    check(on, twill_binding_create(pattern, on->shape.points[0], 0, NULL, 0, count, &binding,
                                   &on->error));
    check(on, twill_binding_apply(binding, cloth, scratch[0], 0, NULL, 0, &on->error));
    mix(on, scratch, count * sizeof scratch[0]);
    twill_binding_destroy(binding);
    twill_pattern_destroy(pattern);
}

/* A pleated sheet on the floor, and a patch that is thrown down on it. */
static twill_cloth *lay_pleats(stage *on) {
    add_floor(on);
    on->settings.self_contact = true;
    on->fabrics[0].thickness = 0.004F;
    lay_sheet(on, 6, 19, 0.03F, 0);
    for (uint32_t i = 0; i < on->shape.vertex_count; i++) {
        const uint32_t row = i / 6, fold = row % 12;
        on->shape.points[i][1] = 0.003F + 0.002F * (float)row;
        on->shape.points[i][2] = 0.03F * (float)(fold < 6 ? fold : 12 - fold);
    }
    twill_cloth *pleats = add_cloth(on, 0);
    lay_sheet(on, 5, 5, 0.033F, 0.06F);
    set_all_velocities(on, add_cloth(on, 0), 0.2F, -3);
    return pleats;
}

static void plies(stage *on) {
    const twill_cloth *pleats = lay_pleats(on);
    run(on, 8);
    require(on, health_of(on, pleats).contacts > 0, "the pleats touch nothing");
}

/* A stiff strip with a heavy end, and a stack that is joined across its contacts. */
static void levels(stage *on) {
    on->settings.multilevel = TWILL_MULTILEVEL_ON;
    set_budget(on, 1, 8);
    on->fabrics[0].bend[0] = on->fabrics[0].bend[1] = 1e-3F;
    lay_sheet(on, 6, 20, 0.01F, 1);
    twill_cloth *strip = add_cloth(on, 12);
    check(on, twill_cloth_set_masses(strip, (uint32_t[]){119}, (float[]){0.05F}, 1, &on->error));
    add_floor(on);
    on->settings.self_contact = true;
    for (int ply = 0; ply < 5; ply++) {
        lay_sheet(on, 4, 4, 0.03F, 0.002F + 0.0021F * (float)ply);
        add_cloth(on, 0);
    }
    run(on, 6);
    require(on, health_of(on, strip).multilevel, "the strip did not use the levels");
}

/* Stitches draw the two ends of a strip together, and then hold. */
static void stitches(stage *on) {
    twill_stitch seam[5];
    lay_sheet(on, 6, 9, 0.03F, 0);
    for (uint32_t i = 0; i < on->shape.vertex_count; i++)
        on->shape.points[i][1] = -3 * on->shape.points[i][2] * (0.24F - on->shape.points[i][2]);
    for (uint32_t i = 0; i < 5; i++)
        seam[i] = (twill_stitch){48 + i, i, i + 1, 0.25F};
    on->pattern.stitches = seam;
    on->pattern.stitch_count = 5;
    on->pattern.sewing_speed = 1.5F;
    const twill_cloth *cloth = add_cloth(on, 6);
    run(on, 30);
    require(on, health_of(on, cloth).seam_gap < 0.01F, "the seam is still open");
}

/* A sheet on the floor falls asleep, and the wind wakes it. */
static void sleeper(stage *on) {
    add_floor(on);
    on->settings.sleep = true;
    on->fabrics[0].drag = 1;
    lay_sheet(on, 4, 4, 0.05F, 0.002F);
    const twill_cloth *cloth = add_cloth(on, 0);
    for (int frame = 0; frame < 300 && !health_of(on, cloth).asleep; frame++)
        run(on, 1);
    require(on, health_of(on, cloth).asleep, "the sheet did not fall asleep");
    check(on, twill_world_set_wind(on->world, (float[]){1, 8, 0}, &on->error));
    run(on, 3);
}

/* Quick contact: two crossed sheets, one of them exact, fall on a mesh, a bar and the floor. */
static void quick(stage *on) {
    static const float corners[4][3] = {
        {0.05F, 0, 0.05F}, {0.15F, 0, 0.35F}, {0.3F, 0, 0.1F}, {0.17F, 0.1F, 0.17F}};
    static const uint32_t faces[12] = {0, 2, 1, 0, 1, 3, 1, 2, 3, 2, 0, 3};
    twill_collider_def def = collider_def(TWILL_SHAPE_MESH);
    def.positions = corners[0];
    def.vertex_count = def.triangle_count = 4;
    def.triangles = faces;
    def.joints = (const uint32_t[16]){[12] = 1};
    def.weights = (const float[16]){[0] = 1, [4] = 1, [8] = 1, [12] = 2, [13] = 1};
    def.joint_count = 2;
    twill_collider *body = add_collider(on, &def);
    def = collider_def(TWILL_SHAPE_CAPSULE);
    memcpy(def.a, (float[3]){0.33F, 0, 0.33F}, sizeof def.a);
    memcpy(def.b, (float[3]){0.33F, 0.17F, 0.33F}, sizeof def.b);
    def.radius = 0.03F;
    add_collider(on, &def);
    add_floor(on);
    on->settings.self_contact = true;
    lay_sheet(on, 9, 9, 0.05F, 0.14F);
    add_cloth(on, 0);
    on->settings.contact = TWILL_CONTACT_QUICK;
    lay_sheet(on, 11, 11, 0.04F, 0.17F);
    on->shape.points[60][1] = 0.12F;
    const twill_cloth *cloth = add_cloth(on, 0);
    for (int frame = 0; frame < 20; frame++) {
        float joints[2][16] = {{[0] = 1, [5] = 1, [10] = 1, [15] = 1},
                               {[0] = 1, [5] = 1, [10] = 1, [15] = 1}};
        joints[1][13] = 0.002F * (float)frame;
        check(on, twill_collider_set_joints(body, joints[0], 2, &on->error));
        run(on, 1);
    }
    const twill_health health = health_of(on, cloth);
    require(on, health.crossings > 0 && health.contacts > 0, "the sheets did not cross and land");
}

/* An inflated tetrahedron swings on a stiff rope, and lands. */
static void balloon(stage *on) {
    static const float corners[4][3] = {
        {0, 0.05F, 0}, {0.1F, 0.05F, 0.3F}, {0.25F, 0.05F, 0.05F}, {0.1F, 0.25F, 0.1F}};
    static const uint32_t faces[12] = {0, 2, 1, 0, 1, 3, 1, 2, 3, 2, 0, 3};
    static const float points[3][3] = {{0.5F, 0.4F, 0}, {0.3F, 0.3F, 0}, {0.1F, 0.25F, 0.1F}};
    twill_rope_def def;
    twill_pattern *pattern = NULL;
    twill_cloth *rope = NULL;
    twill_rope_defaults(&def, sizeof def);
    def.positions = points[0];
    def.vertex_count = 3;
    def.bend = 1e-3F;
    def.clamped = first_vertices();
    def.clamped_count = 1;
    check(on, twill_pattern_create_rope(&def, &pattern, &on->error));
    check(on, twill_cloth_create(on->world, pattern, NULL, &rope, &on->error));
    twill_pattern_destroy(pattern);
    on->pattern.positions = corners[0];
    on->pattern.triangles = faces;
    on->pattern.vertex_count = on->pattern.triangle_count = 4;
    on->settings.pressure = 5000;
    const twill_attachment knot = {{{2}, {1}}, {{3}, {1}}, 0};
    check(on, twill_cloth_attach(rope, add_cloth(on, 0), &knot, 1, &on->error));
    add_floor(on);
    run(on, 20);
}

/* The saved bytes are hashed too, so a file from one platform is the file of every other. */
static void snapshots(stage *on) {
    enum {
        CAPACITY = 1 << 22
    };
    static unsigned char saved[CAPACITY];
    size_t bytes = 0;
    lay_pleats(on);
    run(on, 3);
    check(on, twill_world_save(on->world, saved, CAPACITY, &bytes, &on->error));
    /* The stamp at the start, and so the checksum, change with every edit of the source. */
    mix(on, saved + 44, bytes - 44 - 8);
    run(on, 2);
    const uint64_t unbroken = twill_world_hash(on->world);
    check(on, twill_world_restore(on->world, saved, bytes, &on->error));
    run(on, 2);
    require(on, twill_world_hash(on->world) == unbroken, "the restored world went another way");

    twill_pattern *baked = NULL, *loaded = NULL;
    twill_cloth *cloth = NULL;
    check(on, twill_pattern_create(&on->pattern, &baked, &on->error));
    check(on, twill_pattern_save(baked, saved, CAPACITY, &bytes, &on->error));
    mix(on, saved, bytes);
    check(on, twill_pattern_load(saved, bytes, NULL, &loaded, &on->error));
    check(on, twill_cloth_create(on->world, loaded, NULL, &cloth, &on->error));
    run(on, 1);
    twill_pattern_destroy(baked);
    twill_pattern_destroy(loaded);
}

const scene scenes[] = {{"curtain", curtain},    {"tube", tube},
                        {"crowd", crowd},        {"woven", woven},
                        {"shapes", shapes},      {"swelling", swelling},
                        {"cape", cape},          {"plies", plies},
                        {"levels", levels},      {"stitches", stitches},
                        {"sleeper", sleeper},    {"snapshots", snapshots},
                        {"quick", quick},        {"balloon", balloon},
                        {"bodies", play_bodies}, {"coupling", play_coupling}};
const uint32_t scene_count = sizeof scenes / sizeof scenes[0];
