#include "shared.h"

#include <math.h>

typedef struct soup {
    float positions[3 * MOST_VERTICES];
    uint32_t triangles[3 * MOST_TRIANGLES];
    uint32_t vertex_count, triangle_count;
} soup;

/* A grid, with some vertices moved or put on others, and some corners pointed elsewhere. */
static void take_soup(source *from, soup *out) {
    uint32_t columns = 2 + take(from, 5);
    REQUIRE(columns >= 2);
    *out = (soup){.vertex_count = columns * (2 + take(from, 7))};
    for (uint32_t v = 0; v < out->vertex_count; v++) {
        uint32_t row = v / columns;
        out->positions[3 * v] = 0.05F * (float)(v % columns);
        out->positions[3 * v + 2] = 0.05F * (float)row;
        const uint32_t cell[] = {v, v + columns, v + 1, v + 1, v + columns, v + columns + 1};
        for (int k = 0; k < 6 && v % columns + 1 < columns && v + columns < out->vertex_count;
             k++) {
            out->triangles[3 * out->triangle_count + (uint32_t)k % 3] = cell[k];
            out->triangle_count += k % 3 == 2;
        }
    }
    for (uint32_t edits = take(from, 12); edits > 0; edits--) {
        uint32_t kind = take(from, 3);
        uint32_t v = take(from, out->vertex_count);
        if (kind == 0) {
            take_vector(from, 0.1F, &out->positions[3 * v]);
        } else if (kind == 1) {
            for (uint32_t other = take(from, out->vertex_count), k = 0; k < 3; k++) {
                out->positions[3 * v + k] = out->positions[3 * other + k];
            }
        } else {
            out->triangles[take(from, 3 * out->triangle_count)] = v;
        }
    }
}

static void take_fabric(source *from, twill_fabric *fabric) {
    twill_fabric_defaults(fabric, sizeof *fabric);
    uint32_t kind = take(from, 4);
    bool woven = kind >= 2;
    fabric->density = take_number(from, 0.1F);
    fabric->shear = woven ? take_number(from, 20) : 0;
    for (int k = 0; k < 2; k++) {
        bool copies = k == 1 && !woven;
        float stretch = kind % 2 ? take_number(from, 500) : TWILL_HARD;
        fabric->stretch[k] = copies ? fabric->stretch[0] : stretch;
        fabric->bend[k] = copies ? fabric->bend[0] : take_number(from, 1e-5F);
    }
    fabric->thickness = take_number(from, 0.002F);
    fabric->friction = take_number(from, 0.2F);
    fabric->damping = (float)take(from, 3) / 2;
    fabric->drag = take(from, 2) ? take_number(from, 0.5F) : 0;
    fabric->lift = fabric->drag / 2;
}

twill_pattern *take_pattern(source *from) {
    soup shape;
    take_soup(from, &shape);
    twill_fabric fabrics[2];
    uint32_t choices[MOST_TRIANGLES];
    float uvs[6 * MOST_TRIANGLES];
    uint32_t clamped[3];
    twill_stitch stitches[3];
    twill_pattern_def def;
    twill_pattern_defaults(&def, sizeof def);
    def.positions = shape.positions;
    def.vertex_count = shape.vertex_count;
    def.triangles = shape.triangles;
    def.triangle_count = shape.triangle_count;
    def.fabrics = fabrics;
    def.fabric_count = 1 + take(from, 2);
    for (uint32_t i = 0; i < def.fabric_count; i++) {
        take_fabric(from, &fabrics[i]);
    }
    float uv_scale = take_number(from, 1);
    for (uint32_t k = 0; k < 3 * shape.triangle_count; k++) {
        choices[k / 3] = k * def.fabric_count / (3 * shape.triangle_count);
        uvs[2 * k] = uv_scale * shape.positions[3 * shape.triangles[k]];
        uvs[2 * k + 1] = shape.positions[3 * shape.triangles[k] + 2];
    }
    def.triangle_fabrics = choices;
    def.grain = (twill_grain)take(from, 3);
    def.uvs = def.grain == TWILL_GRAIN_FLAT || take(from, 2) ? uvs : NULL;
    def.weld = take(from, 4) < 3;
    def.clamped = clamped;
    def.clamped_count = take(from, 4);
    def.stitches = stitches;
    def.stitch_count = take(from, 2) * take(from, 4);
    for (uint32_t i = 0; i < 3; i++) {
        clamped[i] = take(from, shape.vertex_count);
        stitches[i].vertex = take(from, shape.vertex_count);
        stitches[i].a = take(from, shape.vertex_count);
        stitches[i].b = take(from, shape.vertex_count);
        stitches[i].t = (float)take(from, 3) / 2;
    }
    twill_pattern *pattern = NULL;
    twill_error error = {0};
    REQUIRE(twill_pattern_create(&def, &pattern, &error) == TWILL_OK || error.message[0]);
    return pattern;
}

static twill_transform take_transform(source *from) {
    twill_transform change = {.rotation[3] = 1};
    take_vector(from, 0.03F, change.translation);
    take_vector(from, 0.2F, change.rotation);
    return change;
}

static twill_collider *take_collider(source *from, twill_world *world) {
    twill_collider_def def;
    twill_collider_defaults(&def, sizeof def);
    def.shape = (twill_shape)take(from, 6);
    soup shape = {0};
    if (def.shape >= TWILL_SHAPE_HULL) {
        take_soup(from, &shape);
    }
    def.positions = shape.positions;
    def.vertex_count = shape.vertex_count;
    def.triangles = shape.triangles;
    def.triangle_count = shape.triangle_count;
    take_vector(from, 0.1F, def.a);
    take_vector(from, 0.1F, def.b);
    def.radius = take_number(from, 0.02F);
    def.radius_b = take_number(from, 0.01F);
    for (int k = 0; k < 3; k++) {
        def.half_size[k] = take_number(from, 0.02F);
    }
    def.friction = take_number(from, 0.2F);
    def.transform = take_transform(from);
    twill_collider *collider = NULL;
    twill_collider_create(world, &def, &collider, NULL);
    return collider;
}

/* The counts are always given, or odd figures would ask for millions of sweeps. */
static twill_cloth_settings take_settings(source *from) {
    twill_cloth_settings settings;
    twill_cloth_defaults(&settings, sizeof settings);
    settings.quality = (twill_quality)take(from, 4);
    settings.substeps = 1 + take(from, 3);
    settings.iterations = 1 + take(from, 4);
    settings.multilevel = (twill_multilevel)take(from, 3);
    uint32_t switches = take(from, 32);
    settings.tethers = switches & 1;
    settings.self_contact = switches & 2;
    settings.sleep = switches & 4;
    settings.contact = (twill_contact_kind)(settings.substeps % 2);
    settings.linear_inertia = switches & 8 ? 0.5F : 1;
    settings.linear_damping = switches & 16 ? take_number(from, 2) : 0;
    return settings;
}

stage take_stage(source *from, twill_pattern *pattern, twill_isa isa) {
    stage set = {.pattern = pattern};
    twill_pattern_info info = {.size = sizeof info};
    twill_world_def def;
    twill_world_defaults(&def, sizeof def);
    def.isa = isa;
    REQUIRE(twill_pattern_get_info(pattern, &info, NULL) == TWILL_OK);
    REQUIRE(twill_world_create(&def, &set.world, NULL) == TWILL_OK);
    set.vertex_count = info.vertex_count;
    for (uint32_t i = 0, count = 1 + take(from, 2); i < count; i++) {
        twill_cloth_settings settings = take_settings(from);
        twill_transform lift = {{0, 0.004F * (float)i, 0}, {0, 0, 0, 1}};
        twill_cloth_create(set.world, pattern, &settings, &set.cloths[i], NULL);
        twill_cloth_teleport(set.cloths[i], &lift, false, NULL);
    }
    for (uint32_t i = take(from, 4); i > 0; i--) {
        set.colliders[i - 1] = take_collider(from, set.world);
    }
    return set;
}

static void bind_and_apply(twill_pattern *pattern, twill_cloth *cloth, float *points,
                           uint32_t count) {
    twill_binding *binding = NULL;
    twill_binding_create(pattern, points, 0, NULL, 0, count, &binding, NULL);
    twill_binding_apply(binding, cloth, points, 0, NULL, 0, NULL);
    twill_binding_destroy(binding);
}

/* Any call may be refused, as when its cloth or collider is NULL. */
static void take_call(source *from, const stage *set, float *values) {
    twill_cloth *cloth = set->cloths[take(from, 2)];
    uint32_t vertex = take(from, set->vertex_count);
    twill_transform change = take_transform(from);
    twill_leash_def leash;
    twill_leash_defaults(&leash, sizeof leash);
    for (uint32_t k = 0; k < 3 * set->vertex_count; k++) {
        values[k] = change.translation[k % 3] * (float)(k % 7);
    }
    switch (take(from, 14)) {
    case 0:
        twill_cloth_pin(cloth, &vertex, 1, NULL);
        twill_cloth_move_pins(cloth, &vertex, change.translation, 0, 1, NULL);
        break;
    case 1:
        twill_cloth_unpin(cloth, &vertex, 1, NULL);
        break;
    case 2:
        twill_cloth_set_velocities(cloth, values, 0, NULL);
        break;
    case 3:
        twill_cloth_set_positions(cloth, values, 0, NULL);
        break;
    case 4:
        twill_cloth_set_masses(cloth, &vertex, &(float){take_number(from, 0.1F)}, 1, NULL);
        break;
    case 5:
        for (uint32_t k = 0; k < set->vertex_count; k++) {
            values[k] = fabsf(values[k]);
        }
        leash.radii = leash.backstop_radii = values;
        twill_cloth_set_leash(cloth, &leash, NULL);
        break;
    case 6:
        twill_cloth_move_frame(cloth, &change, NULL);
        break;
    case 7:
        twill_cloth_set_forces(cloth, values, 0, NULL);
        break;
    case 8:
        twill_world_set_wind(set->world, change.rotation, NULL);
        break;
    case 9:
        twill_cloth_teleport(cloth, &change, vertex % 2, NULL);
        break;
    case 10:
        twill_cloth_set_pose(cloth, values, 0, NULL, 0, NULL);
        break;
    case 11:
        twill_collider_teleport(set->colliders[vertex % 3], &change, NULL);
        break;
    case 12:
        bind_and_apply(set->pattern, cloth, values, set->vertex_count);
        break;
    default:
        twill_collider_move(set->colliders[vertex % 3], &change, NULL);
    }
}

void take_frame(source *from, const stage *set) {
    float *values = calloc(3 * (size_t)set->vertex_count, sizeof(float));
    REQUIRE(values);
    for (uint32_t calls = take(from, 4); calls > 0; calls--) {
        take_call(from, set, values);
    }
    twill_world_step(set->world, take_number(from, 1.0F / 120), NULL);
    twill_contact contacts[4];
    uint32_t count;
    twill_world_get_contacts(set->world, contacts, sizeof *contacts, 4, &count, NULL);
    for (int i = 0; i < 2 && set->cloths[i]; i++) {
        twill_health health = {.size = sizeof health};
        REQUIRE(twill_cloth_get_health(set->cloths[i], &health, NULL) == TWILL_OK);
        REQUIRE(twill_cloth_get_normals(set->cloths[i], values, 0, NULL) == TWILL_OK);
        REQUIRE(twill_cloth_get_positions(set->cloths[i], values, 0, NULL) == TWILL_OK);
        for (uint32_t k = 0; k < 3 * set->vertex_count; k++) {
            REQUIRE(isfinite(values[k]));
        }
    }
    free(values);
}
