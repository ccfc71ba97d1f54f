#include "support/wardrobe.h"

enum {
    SIDE = 5,
    VERTICES = SIDE * SIDE,
    CURTAIN_SIDE = 30
};

static bool again(wardrobe *w, twill_status status, bool stepped) {
    if (w->review)
        return w->review(w, status, stepped);
    if (status != TWILL_OK)
        fail_msg("%s", w->error.message);
    return false;
}

#define CALL(function, ...)                                                                        \
    while (again(w, function(__VA_ARGS__, &w->error), false)) {                                    \
    }

static const uint32_t top_edge[SIDE] = {0, 1, 2, 3, 4};

wardrobe wardrobe_defaults(void) {
    wardrobe w = {0};
    twill_world_defaults(&w.def, sizeof w.def);
    w.def.wind[2] = -1;
    return w;
}

static void lay(swatch *s, vec3 corner, vec3 along) {
    swatch_lay(s, SIDE, SIDE, corner, V3(0.2, 0, 0), along);
    sample_roughen(s, SIDE, 7);
    s->settings.substeps = 2;
    s->settings.iterations = 5;
}

static void make(wardrobe *w, uint32_t which, const swatch *s, twill_pattern_def def) {
    twill_pattern **pattern = &w->patterns[which == TOP_PLY ? PLY : which];
    def.allocator = w->def.allocator;
    if (!*pattern)
        CALL(twill_pattern_create, &def, pattern);
    CALL(twill_cloth_create, w->world, *pattern, &s->settings, &w->cloths[which]);
}

static void set_leash(wardrobe *w, float slack, bool backstopped) {
    float radii[VERTICES];
    float backstops[VERTICES];
    for (uint32_t v = 0; v < VERTICES; v++) {
        radii[v] = v < SIDE ? 0 : slack * (float)v;
        backstops[v] = 0.1F;
    }
    const twill_leash_def leash = {.size = sizeof leash,
                                   .radii = radii,
                                   .backstop_radii = backstopped ? backstops : NULL,
                                   .backstop_distances = radii};
    CALL(twill_cloth_set_leash, w->cloths[CAPE], &leash);
}

static void add_cape(wardrobe *w, swatch *s) {
    lay(s, V3(0, 1, 0), V3(0, -0.2, 0));
    s->fabric.drag = 1;
    s->fabric.lift = 0.4F;
    s->settings.substeps = s->settings.iterations = 0;
    s->settings.tethers = true;
    s->settings.linear_inertia = 0.6F;
    s->settings.angular_inertia = 0.3F;
    s->settings.wind[0] = 2;
    make(w, CAPE, s, sample_def(s));
    set_leash(w, 0.001F, true);
    uint32_t joints[VERTICES][4] = {{0}};
    float weights[VERTICES][4] = {{0}};
    for (uint32_t v = 0; v < VERTICES; v++) {
        joints[v][1] = 1;
        weights[v][0] = 10;
        weights[v][1] = (float)v;
    }
    CALL(twill_cloth_set_skin, w->cloths[CAPE], joints[0], weights[0], 2);
    CALL(twill_binding_create, w->patterns[CAPE], s->positions, 0, NULL, 0, VERTICES, &w->binding);
    const twill_collider_def arm = swatch_capsule(V3(-1, 0.85, -0.03), V3(1, 0.85, -0.03), 0.029);
    CALL(twill_collider_create, w->world, &arm, &w->arm);
}

static void add_sleeve(wardrobe *w, swatch *s) {
    lay(s, V3(2, 1, 0), V3(0, 0, 0.2));
    float uvs[6 * 2 * VERTICES];
    uint32_t panels[2 * VERTICES];
    for (size_t corner = 0; corner < 3 * (size_t)s->triangle_count; corner++) {
        const vec3 at = strided_get(s->positions, 0, s->triangles[corner]);
        uvs[2 * corner] = (float)at.x;
        uvs[2 * corner + 1] = (float)at.z;
        panels[corner / 3] = corner < 48;
    }
    for (float *p = s->positions; p != s->positions + 3 * (size_t)VERTICES; p += 3)
        p[1] -= 2 * p[2] * (0.2F - p[2]);
    twill_fabric fabrics[2] = {s->fabric, s->fabric};
    fabrics[0].shear = 30;
    fabrics[0].stretch[1] = 2000;
    fabrics[1].stretch[0] = fabrics[1].stretch[1] = 500;
    fabrics[1].damping = 0.5F;
    s->stitches[s->stitch_count++] = (twill_stitch){22, 1, 2, 0.5F};
    s->settings.multilevel = TWILL_MULTILEVEL_ON;
    twill_pattern_def def = sample_def(s);
    def.fabrics = fabrics;
    def.fabric_count = 2;
    def.triangle_fabrics = panels;
    def.uvs = uvs;
    def.clamped = top_edge;
    def.clamped_count = SIDE;
    make(w, SLEEVE, s, def);
    CALL(twill_cloth_set_masses, w->cloths[SLEEVE], (uint32_t[]){24}, (float[]){0.01F}, 1);
}

static void lay_ground(swatch *s, float swell) {
    swatch_lay(s, 3, 3, V3(3.9, 0, -0.1), V3(0.4, 0, 0), V3(0, 0, 0.4));
    s->positions[3 * 4 + 1] = swell;
}

static void add_plies(wardrobe *w, swatch *s) {
    lay(s, V3(4, 0.002, 0), V3(0, 0, 0.2));
    s->settings.self_contact = s->settings.sleep = true;
    make(w, PLY, s, sample_def(s));
    make(w, TOP_PLY, s, sample_def(s));
    const twill_transform lift = swatch_shift(V3(0.02, 0.003, 0.01));
    CALL(twill_cloth_teleport, w->cloths[TOP_PLY], &lift, false);
    lay_ground(s, 0);
    const twill_collider_def ground = swatch_as_mesh(s);
    CALL(twill_collider_create, w->world, &ground, &w->ground);
}

static void add_curtain(wardrobe *w, swatch *s) {
    swatch_lay(s, CURTAIN_SIDE, CURTAIN_SIDE, V3(-1, 0.882, -0.3), V3(0.6, 0, 0), V3(0, 0, 0.6));
    sample_roughen(s, CURTAIN_SIDE, 3);
    assert_done(twill_fabric_preset(&s->fabric, "cotton", NULL));
    s->settings.substeps = 1;
    s->settings.iterations = 3;
    swatch_place(w->world, s);
    swatch_pin(s, 0, CURTAIN_SIDE);
    w->cloths[CURTAIN] = s->cloth;
}

void wardrobe_open(wardrobe *w) {
    swatch s;
    CALL(twill_world_create, &w->def, &w->world);
    add_cape(w, &s);
    add_sleeve(w, &s);
    add_plies(w, &s);
    if (w->large)
        add_curtain(w, &s);
}

static void animate(wardrobe *w, float frame) {
    const float x = 0.0005F * frame * frame;
    const float lean = 0.01F * frame;
    const float joints[2][16] = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, 0, 0, 1},
                                 {1, 0, 0, 0, 0, 1, lean, 0, 0, -lean, 1, 0, x, 0, -lean, 1}};
    const twill_transform root = {{x, 0, 0}, {0, lean, 0, 1}};
    const twill_transform reach = {{0, 0, 0.003F * frame}, {0, 0, 0, 1}};
    CALL(twill_cloth_set_joints, w->cloths[CAPE], joints[0], 2);
    CALL(twill_cloth_move_frame, w->cloths[CAPE], &root);
    CALL(twill_collider_move, w->arm, &reach);
    CALL(twill_cloth_move_pins, w->cloths[SLEEVE], top_edge, (float[]){2, 1 + x, 0}, 0, 1);
    swatch ground;
    lay_ground(&ground, 0.0005F * frame);
    CALL(twill_collider_deform, w->ground, ground.positions, 0);
}

static void change_settings(wardrobe *w, uint32_t which, uint32_t frame) {
    twill_cloth_settings settings = {.size = sizeof settings};
    CALL(twill_cloth_get_settings, w->cloths[which], &settings);
    settings.quality = frame == 4 ? TWILL_QUALITY_STIFF : TWILL_QUALITY_FAST;
    settings.tethers = !settings.tethers;
    settings.paused = frame == 6;
    CALL(twill_cloth_set_settings, w->cloths[which], &settings);
}

static void take_events(wardrobe *w, uint32_t frame) {
    float forces[VERTICES][3] = {{0}};
    forces[20][0] = 0.01F;
    const twill_transform hop = {{0, 0.001F, 0}, {0, 0.0002F, 0, 1}};
    if (frame == 1 || frame == 7)
        CALL(twill_cloth_set_forces, w->cloths[SLEEVE], frame == 1 ? forces[0] : NULL, 0);
    if (frame == 1 || frame == 4)
        change_settings(w, frame == 1 ? SLEEVE : CAPE, frame);
    if (frame == 3)
        CALL(twill_cloth_unpin, w->cloths[SLEEVE], top_edge + 3, 2);
    if (frame == 5 || frame == 9)
        set_leash(w, 0.002F, frame == 9);
    if (frame == 6 || frame == 8)
        change_settings(w, TOP_PLY, frame);
    if (frame == 9)
        CALL(twill_cloth_teleport, w->cloths[PLY], &hop, true);
    if (frame == 10)
        CALL(twill_world_set_wind, w->world, (float[]){0, 3, -2});
}

void wardrobe_play(wardrobe *w, uint32_t frame) {
    for (uint32_t now = (uint32_t)twill_world_step_count(w->world); now < frame; now++) {
        take_events(w, now);
        animate(w, (float)now);
        again(w, twill_world_step(w->world, now % 3 ? 0.015F : 0.02F, &w->error), true);
        float drawn[VERTICES][3];
        CALL(twill_binding_apply, w->binding, w->cloths[CAPE], drawn[0], 0, NULL, 0);
    }
}

void wardrobe_empty(wardrobe *w) {
    twill_world_destroy(w->world);
    twill_binding_destroy(w->binding);
    w->world = NULL;
    w->binding = NULL;
}

void wardrobe_close(wardrobe *w) {
    wardrobe_empty(w);
    for (uint32_t k = 0; k < WARDROBE_PATTERNS; k++) {
        twill_pattern_destroy(w->patterns[k]);
        w->patterns[k] = NULL;
    }
}

uint64_t wardrobe_outcome(wardrobe w) {
    wardrobe_open(&w);
    wardrobe_play(&w, WARDROBE_FRAMES);
    const uint64_t state = state_of(w.world);
    wardrobe_close(&w);
    return state;
}
