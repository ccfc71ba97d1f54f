/* Bending as constant weights on positions. A hinge's weights give a vector along its normal, as
 * long as its edge times its angle, so the energy is quadratic and the sweep needs no angles. */
#include "bake/surface.h"

static void add_node(bend_term *term, uint32_t index, real weight) {
    uint32_t k = 0;
    while (k < term->node_count && term->nodes[k] != index)
        k++;
    if (k == term->node_count)
        term->nodes[term->node_count++] = index;
    term->weights[k] += weight;
}

static void add_face(bend_term *term, uint32_t index, real curl) {
    uint32_t k = 0;
    while (k < term->face_count && term->faces[k] != index)
        k++;
    if (k == term->face_count)
        term->faces[term->face_count++] = index;
    term->curls[k] += curl;
}

static void add_scaled(bend_term *term, real scale, const bend_term *hinge) {
    for (uint32_t k = 0; k < hinge->node_count; k++)
        add_node(term, hinge->nodes[k], scale * hinge->weights[k]);
    for (uint32_t k = 0; k < hinge->face_count; k++)
        add_face(term, hinge->faces[k], scale * hinge->curls[k]);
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

/* Gives the hinge its rest angle, as a multiple of the sum of its faces' normals. That sum turns
 * with the cloth. It vanishes at a full fold, so a sharp crease gets no hinge. */
static bool curl_hinge(const surface *s, bend_term *hinge, uint32_t side) {
    const face *f = &s->faces[side / 3];
    const uint32_t other = f->across[side % 3];
    const face *g = &s->faces[other / 3];
    real winding = g->nodes[other % 3] == f->nodes[side % 3] ? -1 : 1;
    vec3 sum = vec3_step(vec3_unit(face_vector(s, f)), winding, vec3_unit(face_vector(s, g)));
    if (vec3_length(sum) < 2 * s->tuning->sharpest_fold)
        return false;
    vec3 bent = {0, 0, 0};
    for (uint32_t k = 1; k < hinge->node_count; k++)
        bent = vec3_step(
            bent, hinge->weights[k],
            vec3_sub(s->nodes[hinge->nodes[k]].position, s->nodes[hinge->nodes[0]].position));
    real curl = vec3_dot(bent, sum) / vec3_dot(sum, sum);
    if (2 * real_abs(curl) > s->tuning->flat_angle * vec2_length(side_of(f, side % 3))) {
        add_face(hinge, side / 3, curl);
        add_face(hinge, other / 3, winding * curl);
    }
    return true;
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
    if (s->def->grain != TWILL_GRAIN_FLAT && !curl_hinge(s, &whole, side))
        return 0;

    /* A sliver's stiffness grows as the cube of its weights, and is held at a bound. */
    real largest = s->tuning->sliver_weight;
    for (uint32_t k = 0; k < whole.node_count; k++)
        largest = real_max(largest, real_abs(whole.weights[k]));
    real cut = s->tuning->sliver_weight / largest;
    add_scaled(hinge, cut * real_sqrt(cut), &whole);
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
            add_scaled(&terms[count++], real_sqrt(s->tuning->hinge_scale * rigidity) / area,
                       &hinge);
        }
    }
    return count;
}

/* The face's curvature along the warp and the weft, and its twist, from its three hinges. */
static uint32_t woven_terms(const surface *s, uint32_t index, bend_term terms[3]) {
    const face *f = &s->faces[index];
    const float *bend = fabric_of(s, f)->bend;
    const real own = bending_area(s, f);
    if (own == 0 || (bend[WARP] == 0 && bend[WEFT] == 0))
        return 0;
    const real warp = real_sqrt(own * bend[WARP]);
    const real weft = real_sqrt(own * bend[WEFT]);
    const real twist = real_sqrt(2 * warp * weft);
    terms[0] = terms[1] = terms[2] = (bend_term){0};
    for (uint32_t k = 0; k < 3; k++) {
        bend_term hinge;
        real area = hinge_at(s, 3 * index + k, &hinge);
        if (area == 0)
            continue;
        vec2 side = side_of(f, k);
        real scale = 1 / (area * vec2_dot(side, side));
        add_scaled(&terms[0], warp * scale * side.v * side.v, &hinge);
        add_scaled(&terms[1], weft * scale * side.u * side.u, &hinge);
        add_scaled(&terms[2], -twist * scale * side.u * side.v, &hinge);
    }
    return 3;
}

uint32_t twill_bend_terms(const surface *s, uint32_t face_index, bend_term terms[3]) {
    return is_woven(s, &s->faces[face_index]) ? woven_terms(s, face_index, terms)
                                              : isotropic_terms(s, face_index, terms);
}
