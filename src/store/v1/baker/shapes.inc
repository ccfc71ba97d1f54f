/* The hash by which a snapshot names a collider's shape. */
static uint64_t hash_record(uint64_t hash, vec3 xyz, real w) {
    const record made = record_of(xyz, w);
    return twill_hash(hash, &made, sizeof made);
}

static uint64_t hash_round(uint64_t hash, vec3 a, real at_a, vec3 b, real at_b) {
    /* One end may swallow the other. */
    const bool sphere = !(REAL_ABS(at_b - at_a) < REAL(0.9999) * vec3_length(vec3_sub(b, a)));
    hash = sphere && at_a < at_b ? hash_record(hash, b, at_b) : hash_record(hash, a, at_a);
    return sphere && !(at_a < at_b) ? hash_record(hash, a, at_a) : hash_record(hash, b, at_b);
}

static uint64_t hash_box(uint64_t hash, vec3 center, vec3 half) {
    static const uint32_t triangles[36] = {0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5, 0, 1, 5, 0, 5, 4,
                                           2, 6, 7, 2, 7, 3, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6};
    static const vec3 axes[3] = {{0, 1, 0}, {1, 0, 0}, {0, 0, 1}};
    for (uint32_t f = 0; f < 6; f++) {
        const vec3 normal = vec3_scale(f & 1 ? -1 : 1, axes[f / 2]);
        hash = hash_record(hash, normal, vec3_dot(normal, center) + vec3_dot(axes[f / 2], half));
    }
    for (uint32_t i = 0; i < 8; i++) {
        const vec3 out = {i & 1 ? half.x : -half.x, i & 2 ? half.y : -half.y,
                          i & 4 ? half.z : -half.z};
        hash = hash_record(hash, vec3_add(center, out), 0);
    }
    return twill_hash(hash, triangles, sizeof triangles);
}

/* The triangles were hashed as one array, which goes 8 bytes at a time. */
static uint64_t hash_mesh(uint64_t hash, const twill_collider_def *def) {
    const size_t stride = def->position_stride ? def->position_stride / sizeof(float) : 3;
    for (uint32_t v = 0; v < def->vertex_count; v++)
        hash = hash_record(hash, vec3_of(def->positions + stride * v), 0);
    uint32_t pair[2][3];
    uint32_t held = 0;
    for (size_t k = 0; k < def->triangle_count; k++) {
        const uint32_t *t = def->triangles + 3 * k;
        if (t[0] != t[1] && t[1] != t[2] && t[2] != t[0])
            memcpy(pair[held++], t, sizeof *pair);
        if (held == 2)
            hash = twill_hash(hash, pair, sizeof pair);
        held %= 2;
    }
    return twill_hash(hash, pair, held * sizeof *pair);
}

static uint64_t hash_shape(const twill_collider_def *def) {
    const uint32_t shape = (uint32_t)def->shape;
    const uint64_t hash = twill_hash(HASH_START, &shape, sizeof shape);
    if (def->shape == TWILL_SHAPE_PLANE) {
        const vec3 normal = vec3_unit(vec3_of(def->normal));
        return hash_record(hash, normal, vec3_dot(normal, vec3_of(def->center)));
    }
    if (def->shape == TWILL_SHAPE_SPHERE)
        return hash_round(hash, vec3_of(def->center), def->radius, vec3_of(def->center),
                          def->radius);
    if (def->shape == TWILL_SHAPE_CAPSULE)
        return hash_round(hash, vec3_of(def->a), def->radius, vec3_of(def->b),
                          def->radius_b > 0 ? def->radius_b : def->radius);
    if (def->shape == TWILL_SHAPE_BOX)
        return hash_box(hash, vec3_of(def->center), vec3_of(def->half_size));
    return def->shape == TWILL_SHAPE_MESH ? hash_mesh(hash, def) : 0;
}
