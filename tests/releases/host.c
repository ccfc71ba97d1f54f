/* A host that is built against the header of an earlier release, and runs on this library. Each
 * struct is followed by a guard, and has rubbish in its padding, as a host's may. */
#include <twill/twill.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    GUARD = 256,
    RUBBISH = 0xFF, /* as a float it is no number, and as a count it is too many */
    MOST_STRUCTS = 32
};

#define EXPECT(condition)                                                                          \
    ((condition)                                                                                   \
         ? (void)0                                                                                 \
         : (fprintf(stderr, "line %d: %s (%s)\n", __LINE__, #condition, error.message), exit(1)))
#define CALL(function, ...) EXPECT(function(__VA_ARGS__, &error) == TWILL_OK)

static twill_error error;
static struct {
    unsigned char *memory;
    size_t size;
} structs[MOST_STRUCTS];
static int struct_count;

static void *guarded(size_t size) {
    unsigned char *memory = malloc(size + GUARD);
    EXPECT(memory && struct_count < MOST_STRUCTS);
    memset(memory, RUBBISH, size + GUARD);
    memcpy(memory, &size, sizeof size);
    structs[struct_count].memory = memory;
    structs[struct_count++].size = size;
    return memory;
}

#define SIZED(type, name) type *name = guarded(sizeof(type))

#define SPOIL_AFTER(object, last)                                                                  \
    memset(&(object)->last + 1, RUBBISH,                                                           \
           (size_t)((char *)((object) + 1) - (char *)(&(object)->last + 1)))

static void check_guards(void) {
    for (int k = 0; k < struct_count; k++) {
        for (size_t n = 0; n < GUARD; n++)
            EXPECT(structs[k].memory[structs[k].size + n] == RUBBISH);
        free(structs[k].memory);
    }
}

static void fill_fabrics(twill_fabric *fabrics) {
    SIZED(twill_fast_report, fast);
    SIZED(twill_kes_report, kes);
    *fast = (twill_fast_report){sizeof *fast, 100, {2, 5}, {12, 6}, 45, 0};
    *kes = (twill_kes_report){sizeof *kes, 30, {4, 6}, {0.1F, 0.1F}, 1, 0, 0};
    SPOIL_AFTER(fast, thickness);
    twill_fabric_defaults(&fabrics[1], sizeof *fabrics);
    fabrics[0].size = sizeof *fabrics;
    CALL(twill_fabric_preset, &fabrics[0], "silk");
    for (int k = 0; k < 2; k++)
        SPOIL_AFTER(&fabrics[k], lift);
    CALL(twill_fabric_from_fast, &fabrics[0], fast);
    CALL(twill_fabric_from_kes, &fabrics[1], kes);
    for (int k = 0; k < 2; k++) {
        EXPECT(fabrics[k].size == sizeof *fabrics);
        SPOIL_AFTER(&fabrics[k], lift);
    }
}

/* A square of 1 m^2, half at 0.1 kg/m^2 and half at 0.3. */
static twill_pattern *bake(void) {
    static const float positions[] = {0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 1};
    static const uint32_t triangles[] = {0, 2, 1, 1, 2, 3}, panels[] = {0, 1};
    twill_fabric *fabrics = guarded(2 * sizeof *fabrics);
    SIZED(twill_pattern_def, def);
    SIZED(twill_pattern_info, info);
    twill_pattern *pattern = NULL;
    fill_fabrics(fabrics);
    twill_pattern_defaults(def, sizeof *def);
    def->positions = positions;
    def->vertex_count = 4;
    def->triangles = triangles;
    def->triangle_count = def->fabric_count = 2;
    def->fabrics = fabrics;
    def->triangle_fabrics = panels;
    CALL(twill_pattern_create, def, &pattern);
    CALL(twill_pattern_get_info, pattern, info);
    EXPECT(info->size == sizeof *info && info->particle_count == 4 &&
           fabsf(info->mass - 0.2F) < 1e-6F);
    return pattern;
}

static twill_cloth *add_cloth(twill_world *world, twill_pattern *pattern) {
    static const float radii[] = {1, 1, 1, 1};
    SIZED(twill_cloth_settings, settings);
    SIZED(twill_cloth_settings, found);
    SIZED(twill_leash_def, leash);
    twill_cloth *cloth = NULL;
    twill_cloth_defaults(settings, sizeof *settings);
    CALL(twill_cloth_create, world, pattern, settings, &cloth);
    settings->substeps = 5;
    CALL(twill_cloth_set_settings, cloth, settings);
    CALL(twill_cloth_get_settings, cloth, found);
    EXPECT(found->size == sizeof *found && found->substeps == 5 && !found->paused);
    twill_leash_defaults(leash, sizeof *leash);
    leash->radii = radii;
    CALL(twill_cloth_set_leash, cloth, leash);
    return cloth;
}

static void check_reports(twill_world *world, twill_cloth *cloth, twill_collider *ground) {
    SIZED(twill_health, health);
    SIZED(twill_profile, profile);
    twill_contact *contacts = guarded(2 * sizeof *contacts);
    uint32_t count = 0;
    float force[3];
    CALL(twill_cloth_get_health, cloth, health);
    EXPECT(health->size == sizeof *health && health->substeps == 5 && health->bytes > 0);
    CALL(twill_world_get_profile, world, profile);
    EXPECT(profile->size == sizeof *profile && profile->cloths == 1 && profile->particles == 4);
    CALL(twill_world_get_contacts, world, contacts, sizeof *contacts, 2, &count);
    EXPECT(count >= 2 && contacts[1].cloth == cloth && contacts[1].collider == ground);
    CALL(twill_collider_get_force, ground, force, NULL);
    EXPECT(fabsf(force[1] + 0.2F * 9.81F) < 0.1F);
}

int main(void) {
    SIZED(twill_world_def, def);
    SIZED(twill_collider_def, plane);
    twill_world *world = NULL;
    twill_collider *ground = NULL;
    twill_pattern *pattern = bake();
    twill_world_defaults(def, sizeof *def);
    SPOIL_AFTER(def, timing);
    CALL(twill_world_create, def, &world);
    twill_collider_defaults(plane, sizeof *plane);
    plane->center[1] = -0.01F;
    SPOIL_AFTER(plane, layers);
    CALL(twill_collider_create, world, plane, &ground);
    twill_cloth *cloth = add_cloth(world, pattern);
    for (int frame = 0; frame < 60; frame++)
        CALL(twill_world_step, world, 1.0F / 60);
    check_reports(world, cloth, ground);
    twill_world_destroy(world);
    twill_pattern_destroy(pattern);
    check_guards();
    return 0;
}
