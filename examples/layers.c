/* A heavy overskirt lies on a light petticoat, on a dancer who twists from side to side: contact
 * between two garments. `layers out.obj` saves the last frame. */
#include "common.h"

#include <math.h>

enum {
    AROUND = 41,
    ROWS = 14,
    GARMENTS = 2,
    FRAMES = 150
};

/* The first and last columns coincide, and baking welds them. */
static void cone(float u, float radius, float height, float point[3]) {
    const float angle = u < 1 ? 6.2831853F * u : 0;
    point[0] = radius * sinf(angle);
    point[1] = height;
    point[2] = radius * cosf(angle);
}

static void petticoat(float u, float v, float point[3]) {
    cone(u, 0.15F + 0.2F * v, 1 - 0.5F * v, point);
}

static void overskirt(float u, float v, float point[3]) {
    cone(u, 0.16F + 0.2F * v, 1.01F - 0.4F * v, point);
}

static void twist(twill_cloth *garment, const grid *rest, const uint32_t *waist, float angle) {
    float targets[AROUND][3];
    for (uint32_t i = 0; i < AROUND; i++) {
        const float *p = rest->points[waist[i]];
        targets[i][0] = p[0] * cosf(angle) + p[2] * sinf(angle);
        targets[i][1] = p[1];
        targets[i][2] = p[2] * cosf(angle) - p[0] * sinf(angle);
    }
    check(twill_cloth_move_pins(garment, waist, targets[0], 0, AROUND, &failure));
}

static uint32_t contacts_between_garments(const twill_world *world) {
    uint32_t count, between = 0;
    check(twill_world_get_contacts(world, NULL, sizeof(twill_contact), 0, &count, &failure));
    twill_contact *contacts = calloc(count + 1, sizeof *contacts);
    expect(contacts != NULL, "enough memory for the contacts");
    check(twill_world_get_contacts(world, contacts, sizeof *contacts, count, &count, &failure));
    for (uint32_t i = 0; i < count; i++)
        between += contacts[i].other_cloth && contacts[i].other_cloth != contacts[i].cloth;
    free(contacts);
    return between;
}

int main(int argc, char **argv) {
    twill_world_def def;
    twill_world_defaults(&def, sizeof def);
    twill_world *world;
    check(twill_world_create(&def, &world, &failure));

    twill_collider_def legs;
    twill_collider_defaults(&legs, sizeof legs);
    legs.shape = TWILL_SHAPE_CAPSULE;
    legs.a[1] = 0.88F;
    legs.b[1] = 0.1F;
    legs.radius = 0.17F;
    legs.radius_b = 0.1F;
    twill_collider *collider;
    check(twill_collider_create(world, &legs, &collider, &failure));

    /* Cloths meet each other when both have self contact. */
    twill_cloth_settings settings;
    twill_cloth_defaults(&settings, sizeof settings);
    settings.self_contact = true;
    grid meshes[GARMENTS] = {grid_create(AROUND, ROWS, petticoat),
                             grid_create(AROUND, ROWS, overskirt)};
    const twill_fabric fabrics[GARMENTS] = {preset("cotton"), preset("wool")};
    uint32_t waist[AROUND];
    for (uint32_t i = 0; i < AROUND; i++)
        waist[i] = i;
    twill_cloth *garments[GARMENTS];
    for (int g = 0; g < GARMENTS; g++) {
        garments[g] = grid_cloth(&meshes[g], &fabrics[g], world, &settings);
        check(twill_cloth_pin(garments[g], waist, AROUND, &failure));
    }

    for (int frame = 1; frame <= FRAMES; frame++) {
        const float angle = 0.6F * (1 - cosf(5 * (float)frame * FRAME_SECONDS));
        for (int g = 0; g < GARMENTS; g++)
            twist(garments[g], &meshes[g], waist, angle);
        check(twill_world_step(world, FRAME_SECONDS, &failure));
    }

    const uint32_t between = contacts_between_garments(world);
    printf("The overskirt lies on the petticoat at %u contacts.\n", between);
    expect(between > 0, "the garments to touch");
    for (int g = 0; g < GARMENTS; g++) {
        expect(!(health_of(garments[g]).warnings & TWILL_WARNING_CROSSED), "no crossing");
        check(twill_cloth_get_positions(garments[g], meshes[g].points[0], 0, &failure));
    }
    grids_save(meshes, GARMENTS, argc > 1 ? argv[1] : NULL);
    for (int g = 0; g < GARMENTS; g++)
        grid_destroy(&meshes[g]);
    twill_world_destroy(world);
    return 0;
}
