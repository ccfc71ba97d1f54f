/* Turns a snapshot into version 2. The order of the `take_` calls is version 1, and that of the
 * `put_` calls is version 2 as it was first released, which every later release reads too. */
#include "store/v1/frozen.h"

/* The frozen baker's answer for a pattern, so that its other cloths need not ask again. */
typedef struct known_order {
    struct known_order *next;
    const v1_pattern *pattern;
    v1_order order;
} known_order;

typedef struct upgrade {
    v1_file *file;
    heap *scratch;
    known_order *known;
    uint8_t *out;
    size_t size;
    const v1_order *order; /* of the cloth that is being read */
    uint32_t vertex_count;
} upgrade;

static bool good(const upgrade *u) {
    return u->file->status == TWILL_OK;
}

static size_t width(const upgrade *u) {
    return u->file->bits / 8;
}

static void put_bytes(upgrade *u, const void *bytes, size_t count) {
    if (good(u) && have_memory(u->file, RESERVE(u->scratch, u->out, u->size + count))) {
        memcpy(u->out + u->size, bytes, count);
        u->size += count;
    }
}

static void put_number(upgrade *u, uint64_t value, size_t bytes) {
    uint8_t little[8];
    for (size_t k = 0; k < sizeof little; k++)
        little[k] = (uint8_t)(value >> 8 * k);
    put_bytes(u, little, bytes);
}

static void put_real(upgrade *u, double value) {
    uint64_t wide = 0;
    uint32_t narrow = 0;
    memcpy(&wide, &value, sizeof wide);
    memcpy(&narrow, &(float){(float)value}, sizeof narrow);
    put_number(u, width(u) == 8 ? wide : narrow, width(u));
}

static void copy(upgrade *u, size_t bytes) {
    put_bytes(u, take_bytes(u->file, bytes), bytes);
}

static size_t pose_bytes(const upgrade *u) {
    return 24 + 4 * width(u);
}

static size_t open_section(upgrade *u, const char *tag) {
    put_bytes(u, tag, 4);
    put_number(u, 0, 8);
    return u->size;
}

static void close_section(upgrade *u, size_t start) {
    for (size_t k = 0; good(u) && k < 8; k++)
        u->out[start - 8 + k] = (uint8_t)((uint64_t)(u->size - start) >> 8 * k);
}

/* Particles' reals, `depth` for each: a block has 16 of the first, then 16 of the second. */
typedef struct blocks {
    const uint8_t *reals;
    size_t depth;
} blocks;

static blocks take_blocks(const upgrade *u, size_t depth) {
    return (blocks){take_reals(u->file, (uint64_t)u->order->block_count * BLOCK * depth), depth};
}

static size_t place_in(blocks from, uint32_t p, size_t which) {
    return (p / BLOCK * from.depth + which) * BLOCK + p % BLOCK;
}

static void put_blocks(upgrade *u, blocks from, size_t first, size_t count) {
    for (uint32_t v = 0; good(u) && v < u->vertex_count; v++)
        for (size_t k = first; k < first + count; k++) {
            const uint32_t p = u->order->particle_of[v];
            put_real(u, p == NONE ? 0 : real_at(u->file, from.reals, place_in(from, p, k)));
        }
}

static bool bake_order(upgrade *u, const v1_pattern *pattern) {
    known_order *made = TAKE(u->scratch, known_order, 1);
    if (!made)
        return false;
    *made = (known_order){.next = u->known, .pattern = pattern};
    made->order.particle_of = TAKE(u->scratch, uint32_t, pattern->def.vertex_count);
    made->order.masses = TAKE(u->scratch, double, pattern->def.vertex_count);
    u->known = made;
    u->order = &made->order;
    return !u->scratch->failed && baker_of(u->file)->find_order(&pattern->def, &made->order);
}

static bool find_order(upgrade *u, const v1_pattern *pattern) {
    const uint8_t *stored = take_words(u->file, 2);
    if (!good(u))
        return false;
    const uint64_t fingerprint = long_at(stored, 0);
    const known_order *known = u->known;
    while (known && known->pattern != pattern)
        known = known->next;
    u->vertex_count = pattern->def.vertex_count;
    if (pattern->order.particle_of && pattern->order.fingerprint == fingerprint)
        u->order = &pattern->order;
    else if (known)
        u->order = &known->order;
    else if (!have_memory(u->file, bake_order(u, pattern)))
        return false;
    for (uint32_t v = 0; v < u->vertex_count; v++)
        expect(u->file,
               u->order->particle_of[v] == NONE ||
                   u->order->particle_of[v] / BLOCK < u->order->block_count,
               "is of a pattern that does not hold together");
    return expect(u->file, u->order->fingerprint == fingerprint, "has a cloth of another pattern");
}

/* What a cloth's part of the file holds, up to its forces. */
typedef struct cloth_dump {
    const uint8_t *settings, *placement, *records, *masses;
    blocks motion, inverse_masses, pin_goals;
} cloth_dump;

enum {
    SETTING_WORDS = 15
};

static cloth_dump take_particles(const upgrade *u, uint32_t stitch_count) {
    const v1_order *order = u->order;
    cloth_dump d;
    d.settings = take_words(u->file, SETTING_WORDS);
    d.placement = take_bytes(u->file, 24 + pose_bytes(u));
    d.records = take_blocks(u, 4).reals;
    d.motion = take_blocks(u, 13);
    d.masses = take_blocks(u, 1).reals;
    d.inverse_masses = take_blocks(u, 1);
    d.pin_goals = take_blocks(u, 3);
    take_words(u->file, 1); /* from here on, multipliers */
    take_reals(u->file, BLOCK * (3ULL * order->row_slots + 11ULL * order->weave_blocks +
                                 10ULL * blocks_for(stitch_count)));
    take_words(u->file, order->block_count);
    return d;
}

static void put_particles(upgrade *u, const cloth_dump *d) {
    const uint32_t *particle_of = u->order->particle_of;
    size_t section = open_section(u, "SETT");
    put_bytes(u, d->settings, 4 * (size_t)SETTING_WORDS);
    close_section(u, section);

    section = open_section(u, "MOVE");
    put_bytes(u, d->placement, 24 + pose_bytes(u));
    for (uint32_t v = 0; good(u) && v < u->vertex_count; v++)
        for (size_t k = 0; k < 3; k++)
            put_real(u, particle_of[v] == NONE
                            ? 0
                            : real_at(u->file, d->records, 4 * (size_t)particle_of[v] + k));
    put_blocks(u, d->motion, 0, 3);
    close_section(u, section);

    section = open_section(u, "MASS");
    for (uint32_t v = 0; good(u) && v < u->vertex_count; v++)
        put_real(u, particle_of[v] == NONE
                        ? 0
                        : real_at(u->file, d->masses, particle_of[v]) - u->order->masses[v]);
    close_section(u, section);

    section = open_section(u, "PINS");
    for (uint32_t v = 0; good(u) && v < u->vertex_count; v++)
        put_number(u,
                   particle_of[v] != NONE &&
                       real_at(u->file, d->inverse_masses.reals, particle_of[v]) == 0,
                   1);
    put_blocks(u, d->pin_goals, 0, 3);
    close_section(u, section);
}

static void put_spheres(upgrade *u) {
    const blocks now = take_blocks(u, 4);
    put_blocks(u, now, 3, 1);
    put_blocks(u, now, 0, 3);
    put_blocks(u, take_blocks(u, 3), 0, 3);
}

static void upgrade_leash(upgrade *u) {
    const bool leashed = take_word(u->file, 1);
    const bool backstopped = take_word(u->file, leashed);
    if (!leashed)
        return;
    const size_t section = open_section(u, "LEAS");
    put_spheres(u);
    put_blocks(u, take_blocks(u, 3), 0, 3);
    const uint8_t *made_pins = take_words(u->file, u->order->block_count);
    for (uint32_t v = 0; good(u) && v < u->vertex_count; v++) {
        const uint32_t p = u->order->particle_of[v];
        put_number(u, p != NONE && word_at(made_pins, p / BLOCK) >> p % BLOCK & 1, 1);
    }
    if (backstopped) {
        const size_t inner = open_section(u, "BACK");
        put_spheres(u);
        put_blocks(u, take_blocks(u, 1), 0, 1);
        close_section(u, inner);
    }
    close_section(u, section);
}

/* A block has four joints, each times 12, and then ten reals that start with the weights. */
static void upgrade_skin(upgrade *u) {
    const uint32_t joint_count = take_word(u->file, 1 << 16);
    if (joint_count == 0)
        return;
    const size_t joint_bytes = 16 * (size_t)BLOCK;
    const size_t block_bytes = joint_bytes + 10 * width(u) * BLOCK;
    const uint8_t *skin = take_bytes(u->file, (uint64_t)u->order->block_count * block_bytes);
    const size_t section = open_section(u, "SKIN");
    put_number(u, joint_count, 4);
    for (int weights = 0; weights < 2; weights++)
        for (size_t k = 0; good(u) && k < 4 * (size_t)u->vertex_count; k++) {
            const uint32_t p = u->order->particle_of[k / 4];
            const uint8_t *block = skin + (p == NONE ? 0 : p / BLOCK * block_bytes);
            const size_t lane = k % 4 * BLOCK + p % BLOCK;
            if (weights)
                put_real(u, p == NONE ? 0 : real_at(u->file, block + joint_bytes, lane));
            else
                put_number(u, p == NONE ? 0 : word_at(block, lane) / 12, 4);
        }
    close_section(u, section);
}

static void upgrade_rest(upgrade *u) {
    const uint8_t *pace = take_reals(u->file, 12);
    const uint8_t *words = take_words(u->file, 6);
    if (!good(u))
        return;
    const size_t section = open_section(u, "REST");
    put_real(u, real_at(u->file, pace, 5));
    put_bytes(u, words + 12, 12); /* recoveries, recovered and asleep */
    close_section(u, section);
}

static void upgrade_cloth(upgrade *u, const v1_pattern *pattern) {
    if (!find_order(u, pattern))
        return;
    const size_t cloth = open_section(u, "CLTH");
    put_number(u, 0, 8); /* no id */
    const cloth_dump particles = take_particles(u, pattern->def.stitch_count);
    put_particles(u, &particles);
    if (take_word(u->file, 1)) {
        const size_t section = open_section(u, "FORC");
        put_blocks(u, take_blocks(u, 3), 0, 3);
        close_section(u, section);
    }
    upgrade_leash(u);
    upgrade_skin(u);
    if (take_word(u->file, 1)) {
        const size_t section = open_section(u, "ROOT");
        copy(u, 3 * pose_bytes(u) + width(u));
        close_section(u, section);
    }
    upgrade_rest(u);
    close_section(u, cloth);
}

static void copy_points(upgrade *u, uint32_t count) {
    for (uint32_t v = 0; good(u) && v < count; v++) {
        copy(u, 3 * width(u));
        take_reals(u->file, 1);
    }
}

static void upgrade_collider(upgrade *u, const v1_collider *collider) {
    const uint8_t *stored = take_words(u->file, 2);
    const uint64_t hash = collider->hashes[u->file->bits == 64];
    if (!good(u) || !expect(u->file, hash == 0 || hash == long_at(stored, 0),
                            "has a collider of another shape"))
        return;
    const size_t whole = open_section(u, "COLL");
    put_number(u, 0, 8);
    size_t section = open_section(u, "POSE");
    copy(u, 4 + 2 * pose_bytes(u) + 7 * width(u) + 4);
    close_section(u, section);
    if (collider->vertex_count > 0) {
        section = open_section(u, "MESH");
        copy_points(u, collider->vertex_count);
        const bool deforming = take_word(u->file, 1);
        put_number(u, deforming, 4);
        copy_points(u, deforming ? collider->vertex_count : 0);
        close_section(u, section);
    }
    close_section(u, whole);
}

static void match_count(const upgrade *u, uint32_t count, const char *problem) {
    const uint8_t *stored = take_words(u->file, 2);
    expect(u->file, good(u) && long_at(stored, 0) == count, problem);
}

/* What follows the colliders is cached contact, which is left behind. */
const uint8_t *twill_v1_read_snapshot(v1_file *file, const v1_scene *scene, heap *scratch,
                                      size_t *size) {
    upgrade u = {.file = file, .scratch = scratch};
    match_count(&u, scene->cloth_count, "has another number of cloths");
    const size_t section = open_section(&u, "WRLD");
    copy(&u, 16 + 6 * width(&u));
    close_section(&u, section);
    for (uint32_t k = 0; k < scene->cloth_count; k++)
        upgrade_cloth(&u, scene->cloths[k]);
    match_count(&u, scene->collider_count, "has another number of colliders");
    for (uint32_t k = 0; k < scene->collider_count; k++)
        upgrade_collider(&u, &scene->colliders[k]);
    *size = u.size;
    return u.out;
}

v1_collider twill_v1_describe_collider(const twill_collider_def *def) {
    return (v1_collider){
        {twill_v1_float_baker.hash_shape(def), twill_v1_double_baker.hash_shape(def)},
        def->shape == TWILL_SHAPE_MESH ? def->vertex_count : 0};
}
