/* Each face's rest shape, laid flat with its warp along u, and the masses that follow from it. */

static void corner_uvs(const surface *s, const face *f, vec2 uvs[3]) {
    for (uint32_t k = 0; k < 3; k++) {
        const float *uv =
            s->def->uvs + 6 * (size_t)f->source + 2 * (size_t)(f->flipped ? (3 - k) % 3 : k);
        uvs[k] = (vec2){uv[0], uv[1]};
    }
}

static vec3 side_in_space(const surface *s, const face *f, uint32_t corner) {
    return vec3_sub(s->nodes[f->nodes[corner]].position, s->nodes[f->nodes[0]].position);
}

/* The way that u grows on the face; 0 where the UVs have no area or distort it too much. */
static vec3 uv_warp(const surface *s, const face *f) {
    vec2 uvs[3];
    corner_uvs(s, f, uvs);
    vec2 a = vec2_sub(uvs[1], uvs[0]);
    vec2 b = vec2_sub(uvs[2], uvs[0]);
    real doubled = vec2_cross(a, b);
    vec3 u = vec3_step(vec3_scale(b.v, side_in_space(s, f, 1)), -a.v, side_in_space(s, f, 2));
    vec3 v = vec3_step(vec3_scale(a.u, side_in_space(s, f, 2)), -b.u, side_in_space(s, f, 1));

    /* With principal stretches in the ratio r, the squares sum to r + 1/r times the product. */
    real most = UV_DISTORTION + 1 / UV_DISTORTION;
    bool usable = vec3_dot(u, u) + vec3_dot(v, v) < most * vec3_length(vec3_cross(u, v));
    return usable ? vec3_unit(vec3_scale(doubled < 0 ? -1 : 1, u)) : (vec3){0, 0, 0};
}

/* Where the direction is along the normal, the next axis round takes its place. */
static vec3 projected(vec3 direction, vec3 normal, vec3 last_resort) {
    for (int attempt = 0; attempt < 2; attempt++) {
        vec3 inside = vec3_step(direction, -vec3_dot(direction, normal), normal);
        if (vec3_length(inside) > REAL(1e-2))
            return vec3_unit(inside);
        direction = (vec3){direction.z, direction.x, direction.y};
    }
    return vec3_unit(last_resort);
}

static void flatten_along(const surface *s, face *f, vec3 direction) {
    vec3 normal = vec3_unit(face_vector(s, f));
    vec3 warp = projected(direction, normal, side_in_space(s, f, 1));
    vec3 weft = vec3_cross(normal, warp);
    for (uint32_t k = 0; k < 3; k++)
        f->flat[k] =
            (vec2){vec3_dot(side_in_space(s, f, k), warp), vec3_dot(side_in_space(s, f, k), weft)};
}

/* Takes the UVs as the rest shape, if they have an area. */
static bool flatten_as_cut(const surface *s, face *f) {
    vec2 uvs[3];
    corner_uvs(s, f, uvs);
    real longest = 0;
    for (uint32_t k = 0; k < 3; k++)
        f->flat[k] = vec2_sub(uvs[k], uvs[0]);
    for (uint32_t k = 0; k < 3; k++)
        longest = real_max(longest, vec2_dot(side_of(f, k), side_of(f, k)));
    real doubled = vec2_cross(f->flat[1], f->flat[2]);
    if (doubled < 0)
        for (uint32_t k = 0; k < 3; k++)
            f->flat[k].v = -f->flat[k].v;
    return REAL_ABS(doubled) > LEAST_HEIGHT * longest + 1000 * NO_LENGTH;
}

/* If most of the UVs are useless, the rest are so by chance. */
static bool uvs_are_useful(const surface *s) {
    uint32_t useful = 0;
    for (uint32_t f = 0; f < s->face_count; f++)
        useful += vec3_length(uv_warp(s, &s->faces[f])) > 0;
    return 2 * useful >= s->face_count;
}

static void flatten_face(const surface *s, face *f, bool useful_uvs) {
    if (s->def->grain == TWILL_GRAIN_FLAT && flatten_as_cut(s, f))
        return;
    vec3 warp = useful_uvs && is_woven(s, f) ? uv_warp(s, f) : (vec3){0, 0, 0};
    flatten_along(s, f, vec3_length(warp) > 0 ? warp : vec3_unit(vec3_of(s->def->warp)));
}

static void flatten(surface *s) {
    bool useful_uvs = s->def->grain == TWILL_GRAIN_UV && s->def->uvs && uvs_are_useful(s);
    for (face *f = s->faces; f != s->faces + s->face_count; f++) {
        flatten_face(s, f, useful_uvs);
        f->area = real_max(vec2_cross(f->flat[1], f->flat[2]) / 2, NO_LENGTH);
        for (uint32_t k = 0; k < 3; k++)
            s->nodes[f->nodes[k]].mass += f->area * fabric_of(s, f)->density / 3;
    }
}

/* A particle much lighter than its neighbours would be a weak link in every row through it. */
static bool floor_masses(surface *s) {
    real *floors = TAKE(&s->scratch, real, s->node_count);
    if (!floors)
        return false;
    for (const face *f = s->faces; f != s->faces + s->face_count; f++)
        for (uint32_t k = 0; k < 3; k++) {
            real others = real_min(s->nodes[f->nodes[next_corner(k)]].mass,
                                   s->nodes[f->nodes[previous_corner(k)]].mass);
            floors[f->nodes[k]] = real_max(floors[f->nodes[k]], LEAST_MASS * others);
        }
    for (uint32_t n = 0; n < s->node_count; n++)
        s->nodes[n].mass = real_max(s->nodes[n].mass, floors[n]);
    return true;
}
