/* One character, as a game handles it: a cape in two meshes, levels of detail, rain, a cut in the
 * animation, and drawing at another rate than the steps. `character out.obj` saves the last frame.
 */
#include "common.h"
#include "figure.h"

#include <math.h>

enum {
    FINE,
    COARSE,
    SIDE = 24,
    COARSE_SIDE = 10,
    DRAWN_SIDE = 48,
    ARMS = 8, /* the first bone of four */
    TRUNK_LAYER = 1,
    ARM_LAYER = 2
};

typedef struct character {
    twill_collider *bones[FIGURE_BONES];
    twill_cloth *capes[2];
    twill_binding *bindings[2]; /* of the drawn mesh to each */
    int shown;
    float place; /* m along x, of the track that it runs on */
    grid drawn;
    float normals[DRAWN_SIDE * DRAWN_SIDE][3];
} character;

static twill_cloth *dress(twill_world *world, twill_pattern *pattern, uint32_t side) {
    twill_cloth *cape;
    twill_cloth_settings settings;
    twill_cloth_defaults(&settings, sizeof settings);
    settings.contact = TWILL_CONTACT_QUICK;
    settings.local_damping = 2;
    settings.speed_limit = 6;
    settings.interpolate = true;
    check(twill_cloth_create(world, pattern, &settings, &cape, &failure));

    static uint32_t joints[SIDE * SIDE][4], layers[SIDE * SIDE];
    static float weights[SIDE * SIDE][4], radii[SIDE * SIDE], frequencies[SIDE * SIDE];
    for (uint32_t v = 0; v < side * side; v++) {
        const uint32_t row = v / side;
        const float down = (float)row / (float)(side - 1);
        weights[v][0] = 1;
        radii[v] = 0.6F * down;
        frequencies[v] = down < 0.2F ? 3 : 0;
        layers[v] = down < 0.2F ? TRUNK_LAYER : TRUNK_LAYER | ARM_LAYER;
    }
    const twill_leash_def leash = {
        .size = sizeof leash, .radii = radii, .frequencies = frequencies};
    check(twill_cloth_set_leash(cape, &leash, &failure));
    check(twill_cloth_set_skin(cape, joints[0], weights[0], 1, &failure));
    check(twill_cloth_set_vertex_layers(cape, layers, &failure));
    return cape;
}

static void spawn(twill_world *world, character *who) {
    for (uint32_t i = 0; i < FIGURE_BONES; i++) {
        twill_collider_def capsule;
        twill_collider_defaults(&capsule, sizeof capsule);
        figure_capsule(i, &capsule);
        capsule.layers = i >= ARMS && i < ARMS + 4 ? ARM_LAYER : TRUNK_LAYER;
        check(twill_collider_create(world, &capsule, &who->bones[i], &failure));
    }
    who->drawn = grid_create(DRAWN_SIDE, DRAWN_SIDE, figure_cape);
    const twill_fabric wool = preset("wool");
    for (int k = FINE; k <= COARSE; k++) {
        const uint32_t side = k == FINE ? SIDE : COARSE_SIDE;
        grid mesh = grid_create(side, side, figure_cape);
        const twill_pattern_def def = grid_pattern_def(&mesh, &wool);
        twill_pattern *pattern;
        check(twill_pattern_create(&def, &pattern, &failure));
        who->capes[k] = dress(world, pattern, side);
        check(twill_binding_create(pattern, who->drawn.points[0], 0, NULL, 0,
                                   who->drawn.vertex_count, &who->bindings[k], &failure));
        twill_pattern_destroy(pattern);
        grid_destroy(&mesh);
    }
}

static void choose_detail(character *who, float distance) {
    const int wanted = distance < 10 ? FINE : COARSE;
    if (wanted != who->shown)
        check(twill_cloth_take_motion(who->capes[wanted], who->capes[who->shown], NULL, &failure));
    who->shown = wanted;
    for (int k = FINE; k <= COARSE; k++) {
        twill_cloth_settings settings = {.size = sizeof settings};
        check(twill_cloth_get_settings(who->capes[k], &settings, &failure));
        settings.paused = k != wanted;
        settings.leash_scale = distance < 20 ? 1 : distance < 30 ? 0.5F : 0;
        check(twill_cloth_set_settings(who->capes[k], &settings, &failure));
    }
}

static void animate(character *who, float time, bool cut) {
    twill_transform pose[FIGURE_BONES];
    figure_pose(time, pose);
    for (uint32_t i = 0; i < FIGURE_BONES; i++)
        pose[i].translation[0] += who->place;
    const twill_transform root = {{who->place, 0, pose[FIGURE_CHEST].translation[2]}, {0, 0, 0, 1}};
    float chest[16];
    figure_matrix(&pose[FIGURE_CHEST], chest);

    twill_cloth *cape = who->capes[who->shown];
    check(twill_cloth_set_joints(cape, chest, 1, &failure));
    check(twill_cloth_move_frame(cape, &root, &failure));
    for (uint32_t i = 0; i < FIGURE_BONES; i++)
        check(cut ? twill_collider_teleport(who->bones[i], &pose[i], &failure)
                  : twill_collider_move(who->bones[i], &pose[i], &failure));
    if (cut)
        check(twill_cloth_reset(cape, &failure));
}

static void soak(twill_cloth *cape, float wetness) {
    const float weight = 1 + 2 * wetness, grip = 1 + 3 * wetness;
    check(twill_cloth_paint(cape, TWILL_PAINT_DENSITY, &weight, 1, &failure));
    check(twill_cloth_paint(cape, TWILL_PAINT_FRICTION, &grip, 1, &failure));
}

static void draw(character *who, float moment) {
    twill_cloth *cape = who->capes[who->shown];
    check(twill_cloth_set_moment(cape, moment, &failure));
    check(twill_binding_apply(who->bindings[who->shown], cape, who->drawn.points[0], 0,
                              who->normals[0], 0, &failure));
}

/* The camera draws back and comes near again. Rain starts after 4 s, and the film cuts at 5. */
static void direct(character *who, uint32_t step) {
    const float time = (float)step * FRAME_SECONDS;
    const bool cut = step == 300;
    who->place = step < 300 ? 0 : 50;
    choose_detail(who, 45 - 20 * fabsf(time - 2.5F));
    soak(who->capes[who->shown], fminf(fmaxf(time - 4, 0), 1));
    animate(who, step < 300 ? time : time - 3.3F, cut);
}

/* m/s, of the middle of the hem. */
static float hem_speed(const character *who, float last[3], float seconds) {
    const float *hem = who->drawn.points[who->drawn.vertex_count - DRAWN_SIDE / 2];
    float squared = 0;
    for (int k = 0; k < 3; k++) {
        squared += (hem[k] - last[k]) * (hem[k] - last[k]);
        last[k] = hem[k];
    }
    return sqrtf(squared) / seconds;
}

int main(int argc, char **argv) {
    static character who;
    twill_world_def def;
    twill_world_defaults(&def, sizeof def);
    twill_world *world;
    check(twill_world_create(&def, &world, &failure));
    spawn(world, &who);

    const float frame_seconds = 1.0F / 144;
    float behind = 0, fastest = 0, hem[3] = {0, 0, 0};
    uint32_t step = 0, jumps = 0, skinned = 0;
    hem_speed(&who, hem, frame_seconds);
    while (step < 400) {
        behind += frame_seconds;
        while (behind >= FRAME_SECONDS) {
            direct(&who, ++step);
            check(twill_world_step(world, FRAME_SECONDS, &failure));
            behind -= FRAME_SECONDS;
        }
        draw(&who, behind / FRAME_SECONDS);

        const float speed = hem_speed(&who, hem, frame_seconds);
        jumps += speed > 100;
        fastest = speed > 100 ? fastest : fmaxf(speed, fastest);
        skinned += step > 0 && health_of(who.capes[who.shown]).substeps == 0;
    }
    printf("But for the cut, the hem moved at %.1f m/s at most. In %u frames the cape only "
           "followed its skin.\n",
           fastest, skinned);
    expect(jumps == 1, "the cape to jump only at the cut");
    expect(fastest < 7, "no jolt from a change of detail");
    expect(skinned > 100, "the distant cape to leave the simulation");
    grids_save(&who.drawn, 1, argc > 1 ? argv[1] : NULL);
    grid_destroy(&who.drawn);
    twill_binding_destroy(who.bindings[FINE]);
    twill_binding_destroy(who.bindings[COARSE]);
    twill_world_destroy(world);
    return 0;
}
