/* Bending as constant weights on positions. A hinge's weights give a vector along its normal, as
 * long as its edge times its angle, so the energy is quadratic and the sweep needs no angles. */

static void add_node(bend_term *term, uint32_t index, real weight) {
    uint32_t k = 0;
    while (k < term->node_count && term->nodes[k] != index)
        k++;
    if (k == term->node_count)
        term->nodes[term->node_count++] = index;
    term->weights[k] += weight;
}

static void add_scaled(bend_term *term, real scale, const bend_term *hinge) {
    for (uint32_t k = 0; k < hinge->node_count; k++)
        add_node(term, hinge->nodes[k], scale * hinge->weights[k]);
}

static real cotangent(const face *f, uint32_t corner) {
    return -vec2_dot(side_of(f, corner), side_of(f, previous_corner(corner))) / (2 * f->area);
}

static void add_wing(bend_term *hinge, const face *f, uint32_t side) {
    real at_start = cotangent(f, side);
    real at_end = cotangent(f, next_corner(side));
    add_node(hinge, f->nodes[side], at_end);
    add_node(hinge, f->nodes[next_corner(side)], at_start);
    add_node(hinge, f->nodes[previous_corner(side)], -(at_start + at_end));
}

/* A face that is wholly clamped cannot bend, so the whole angle belongs to the other. */
static real bending_area(const surface *s, const face *f) {
    bool clamped = s->nodes[f->nodes[0]].clamped && s->nodes[f->nodes[1]].clamped &&
                   s->nodes[f->nodes[2]].clamped;
    return clamped ? 0 : f->area;
}

/* A sharp crease gets no hinge. */
static bool is_gentle(const surface *s, uint32_t side) {
    const face *f = &s->faces[side / 3];
    const uint32_t other = f->across[side % 3];
    const face *g = &s->faces[other / 3];
    real winding = g->nodes[other % 3] == f->nodes[side % 3] ? -1 : 1;
    vec3 sum = vec3_step(vec3_unit(face_vector(s, f)), winding, vec3_unit(face_vector(s, g)));
    return !(vec3_length(sum) < 2 * SHARPEST_FOLD);
}

/* Gives the area that the hinge's angle is spread over, or 0 where there is no hinge. */
static real hinge_at(const surface *s, uint32_t side, bend_term *hinge) {
    const face *f = &s->faces[side / 3];
    const uint32_t other = f->across[side % 3];
    *hinge = (bend_term){0};
    if (other == NONE)
        return 0;
    bend_term whole = {0};
    add_wing(&whole, f, side % 3);
    add_wing(&whole, &s->faces[other / 3], other % 3);
    if (s->def->grain != TWILL_GRAIN_FLAT && !is_gentle(s, side))
        return 0;

    /* A sliver's stiffness grows as the cube of its weights, and is held at a bound. */
    real largest = SLIVER_WEIGHT;
    for (uint32_t k = 0; k < whole.node_count; k++)
        largest = real_max(largest, REAL_ABS(whole.weights[k]));
    real cut = SLIVER_WEIGHT / largest;
    add_scaled(hinge, cut * REAL_SQRT(cut), &whole);
    return bending_area(s, f) + bending_area(s, &s->faces[other / 3]);
}

/* Independent hinges. One between two isotropic faces belongs to the first; beside a woven face,
 * which counts its own share, it has only this face's. */
static uint32_t isotropic_terms(const surface *s, uint32_t index, bend_term terms[3]) {
    const face *f = &s->faces[index];
    uint32_t count = 0;
    for (uint32_t k = 0; k < 3; k++) {
        if (f->across[k] == NONE)
            continue;
        const face *g = &s->faces[f->across[k] / 3];
        if (g < f && !is_woven(s, g))
            continue;
        bend_term hinge;
        real area = hinge_at(s, 3 * index + k, &hinge);
        real rigidity = bending_area(s, f) * fabric_of(s, f)->bend[WARP] +
                        (is_woven(s, g) ? 0 : bending_area(s, g) * fabric_of(s, g)->bend[WARP]);
        if (area > 0 && rigidity > 0) {
            terms[count] = (bend_term){0};
            add_scaled(&terms[count++], REAL_SQRT(HINGE_SCALE * rigidity) / area, &hinge);
        }
    }
    return count;
}

/* Curvatures are vectors of three: along the warp, along the weft, and root 2 times the twist. */
static vec3 curvature_across(vec2 side) {
    const real root_two = REAL(1.4142135623730951);
    return (vec3){side.v * side.v, side.u * side.u, -root_two * side.u * side.v};
}

/* What the hinge's weights would give on a surface with a unit of each curvature. A wing that is
 * `along` its edge and `height` from it gives the edge's length times its slope there. */
static vec3 hinge_response(const surface *s, uint32_t side_number) {
    const face *f = &s->faces[side_number / 3];
    const vec2 side = side_of(f, side_number % 3);
    const vec2 across = {-side.v, side.u};
    const real squared = vec2_dot(side, side);
    vec3 response = {0, 0, 0};
    for (int wing = 0; wing < 2; wing++) {
        const uint32_t number = wing ? f->across[side_number % 3] : side_number;
        const face *g = &s->faces[number / 3];
        const uint32_t k = number % 3;
        const real from_start = -vec2_dot(side_of(g, k), side_of(g, previous_corner(k))) / squared;
        const real along = g->nodes[k] == f->nodes[side_number % 3] ? from_start : 1 - from_start;
        const real height = 2 * g->area / squared;
        const real out = wing ? -height : height;
        const vec2 apex = {along * side.u + out * across.u, along * side.v + out * across.v};
        const vec3 rise =
            vec3_step(curvature_across((vec2){-apex.v, apex.u}), -along, curvature_across(across));
        response = vec3_step(response, 1 / (2 * height), rise);
    }
    return response;
}

/* On an irregular mesh the hinges read one curvature as `reading` times it, which mixes a soft
 * direction with a stiff one and locks it. This undoes that, but only as far as is safe: undone in
 * full, it would leave the mesh cheap ways to bend. */
static mat3 unmixing(mat3 reading, real caution) {
    const mat3 columns = mat3_of_columns(reading.x, reading.y, reading.z);
    const vec3 x = vec3_add(mat3_apply(columns, columns.x), (vec3){caution, 0, 0});
    const vec3 y = vec3_add(mat3_apply(columns, columns.y), (vec3){0, caution, 0});
    const vec3 z = vec3_add(mat3_apply(columns, columns.z), (vec3){0, 0, caution});
    const mat3 cofactors = {vec3_cross(y, z), vec3_cross(z, x), vec3_cross(x, y)};
    const real scale = 1 / vec3_dot(x, cofactors.x);
    return mat3_of_columns(
        vec3_scale(scale, mat3_apply(cofactors, vec3_add(reading.x, (vec3){caution, 0, 0}))),
        vec3_scale(scale, mat3_apply(cofactors, vec3_add(reading.y, (vec3){0, caution, 0}))),
        vec3_scale(scale, mat3_apply(cofactors, vec3_add(reading.z, (vec3){0, 0, caution}))));
}

/* The face's three curvatures, from its three hinges. */
static uint32_t woven_terms(const surface *s, uint32_t index, bend_term terms[3]) {
    const face *f = &s->faces[index];
    const float *bend = fabric_of(s, f)->bend;
    const real own = bending_area(s, f);
    if (own == 0 || (bend[WARP] == 0 && bend[WEFT] == 0))
        return 0;
    bend_term hinges[3];
    vec3 shares[3] = {{0, 0, 0}};
    mat3 reading = {{0, 0, 0}, {0, 0, 0}, {0, 0, 0}};
    bool inner = true;
    for (uint32_t k = 0; k < 3; k++) {
        const real area = hinge_at(s, 3 * index + k, &hinges[k]);
        inner = inner && area > own;
        if (area == 0)
            continue;
        const vec2 side = side_of(f, k);
        const vec3 response = hinge_response(s, 3 * index + k);
        shares[k] = vec3_scale(1 / (area * vec2_dot(side, side)), curvature_across(side));
        reading.x = vec3_step(reading.x, shares[k].x, response);
        reading.y = vec3_step(reading.y, shares[k].y, response);
        reading.z = vec3_step(reading.z, shares[k].z, response);
    }
    /* Twist is left as it is read: correcting it softens a grid whose diagonals alternate. */
    reading.x.z = reading.y.z = 0;
    reading.z.z = 1;
    const real most = WORST_READING * WORST_READING;
    inner = inner && vec3_dot(reading.x, reading.x) + vec3_dot(reading.y, reading.y) +
                             vec3_dot(reading.z, reading.z) <
                         most;
    const real warp = REAL_SQRT(own * bend[WARP]);
    const real weft = REAL_SQRT(own * bend[WEFT]);
    terms[0] = terms[1] = terms[2] = (bend_term){0};
    for (uint32_t k = 0; k < 3; k++) {
        const vec3 share =
            inner ? mat3_apply(unmixing(reading, UNMIXING_CAUTION), shares[k]) : shares[k];
        add_scaled(&terms[0], warp * share.x, &hinges[k]);
        add_scaled(&terms[1], weft * share.y, &hinges[k]);
        add_scaled(&terms[2], REAL_SQRT(warp * weft) * share.z, &hinges[k]);
    }
    return 3;
}

static uint32_t bend_terms(const surface *s, uint32_t face_index, bend_term terms[3]) {
    return is_woven(s, &s->faces[face_index]) ? woven_terms(s, face_index, terms)
                                              : isotropic_terms(s, face_index, terms);
}
