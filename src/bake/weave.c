/* A woven face's rows. The sweeps see them only through the face's sides, so each row may be only
 * as stiff as the rows of those sides can bound. */
#include "bake/surface.h"

/* An upper bound, tight to a few percent, on the largest eigenvalue of the matrix of the cosines
 * between three vectors: the eighth root of the trace of its eighth power. */
static real most_overlap(const vec3 units[3]) {
    mat3 m = {units[0], units[1], units[2]};
    for (int k = 0; k < 4; k++)
        m = (mat3){mat3_apply(m, m.x), mat3_apply(m, m.y), mat3_apply(m, m.z)};
    return real_sqrt(real_sqrt(real_sqrt(m.x.x + m.y.y + m.z.z)));
}

void twill_weave_face(const surface *s, uint32_t index) {
    face *f = &s->faces[index];
    const twill_fabric *fabric = fabric_of(s, f);
    weave_block *weave = &s->pattern->layout.weave[index / BLOCK];
    const uint32_t l = index % BLOCK;
    vec2 gradients[3];
    for (uint32_t k = 0; k < 3; k++) {
        const vec2 opposite = side_of(f, next_corner(k));
        gradients[k] = (vec2){-opposite.v / (2 * f->area), opposite.u / (2 * f->area)};
    }
    for (int k = 0; k < 2; k++) {
        weave->warp[k][l] = gradients[k + 1].u;
        weave->weft[k][l] = gradients[k + 1].v;
    }

    /* How each row's strain follows a side's length, over the root of the face's share of it. */
    real slopes[WEAVE_ROWS][3];
    for (uint32_t k = 0; k < 3; k++) {
        const vec2 a = gradients[k];
        const vec2 b = gradients[next_corner(k)];
        const real share = reduced_mass(s, f->nodes[k], f->nodes[next_corner(k)]) / 2;
        const real scale = vec2_length(side_of(f, k)) / real_sqrt(share);
        slopes[WARP][k] = scale * a.u * b.u;
        slopes[WEFT][k] = scale * a.v * b.v;
        slopes[SHEAR][k] = scale * (a.u * b.v + a.v * b.u);
    }
    vec3 units[WEAVE_ROWS];
    real lengths[WEAVE_ROWS];
    for (int row = 0; row < WEAVE_ROWS; row++) {
        const vec3 slope = {slopes[row][0], slopes[row][1], slopes[row][2]};
        lengths[row] = real_min(vec3_length(slope), RIGID);
        units[row] = lengths[row] < RIGID ? vec3_unit(slope) : (vec3){1, 0, 0};
    }
    const real overlap = most_overlap(units) / s->tuning->weave_excess;
    const float moduli[WEAVE_ROWS] = {fabric->stretch[WARP], fabric->stretch[WEFT], fabric->shear};
    for (int row = 0; row < WEAVE_ROWS; row++) {
        const real stiffness = real_min(f->area * real_min(moduli[row], RIGID), RIGID);
        const real inertia = 1 / (overlap * lengths[row] * lengths[row]);
        weave->stiffness[row][l] = stiffness;
        weave->inertia[row][l] = inertia;
        f->saturation = real_max(real_min(stiffness / inertia, RIGID), f->saturation);
    }
    const real sheared = real_min(weave->stiffness[SHEAR][l] / weave->inertia[SHEAR][l], RIGID);
    s->pattern->scales.shear_penalty += sheared / (real)s->face_count;
}
