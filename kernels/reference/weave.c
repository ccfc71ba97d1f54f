/* What woven triangles pull on their sides. On the deformed warp and weft vectors U and V, the rest
 * shape is |U| = 1, |V| = 1 and U.V = 0. All three are linear in the squared lengths of the sides,
 * so their forces lie along the sides, and the sweeps need no other rows than the edges'. */
#include "kernels/reference/spring.h"

/* U.U, V.V and U.V */
static vec3 weave_values(const cloth_job *job, uint32_t b, uint32_t l) {
    const weave_block *weave = &job->layout.weave[b];
    const record *start = job->particles.start;
    const uint32_t *corners = job->layout.triangles + 3 * ((size_t)b * BLOCK + l);
    const vec3 origin = record_xyz(start[corners[0]]);
    const vec3 d0 = vec3_sub(record_xyz(start[corners[1]]), origin);
    const vec3 d1 = vec3_sub(record_xyz(start[corners[2]]), origin);
    const vec3 u = vec3_step(vec3_scale(weave->warp[0][l], d0), weave->warp[1][l], d1);
    const vec3 v = vec3_step(vec3_scale(weave->weft[0][l], d0), weave->weft[1][l], d1);
    return (vec3){vec3_dot(u, u), vec3_dot(v, v), vec3_dot(u, v)};
}

/* Real yarns buckle, so compression meets only a small, fixed stiffness. */
static real yarn_pull(const substep *s, const weave_block *weave, uint32_t l, int row, real value,
                      real change, real *errors) {
    const real most = s->penalty * weave->inertia[row][l];
    const real stiffness = weave->stiffness[row][l];
    const real crush = s->crush * weave->stiffness[SHEAR][l];
    const real pull =
        elastic_pull(value + change, most, real_min(crush, real_min(most, stiffness)), stiffness);
    *errors += unmet_share(most, stiffness) * tensile_strain(value);
    return s->viscosity > 0 ? pull + dashpot(s, most, stiffness) * halved(change) : pull;
}

static real shear_pull(const substep *s, const weave_block *weave, uint32_t l, real value,
                       real change) {
    const real most = s->penalty * weave->inertia[SHEAR][l];
    const real stiffness = weave->stiffness[SHEAR][l];
    const real pull = real_min(most, stiffness) * (value + change);
    return s->viscosity > 0 ? pull + dashpot(s, most, stiffness) * change : pull;
}

/* With the stress S, and the gradients g of the corners' weights, the pull between corners i and j
 * is -g_i S g_j. The first corner's gradient is minus the sum of the others'. */
static vec3 side_pulls(const weave_block *weave, uint32_t l, vec3 pulls) {
    const real a0 = weave->warp[0][l];
    const real a1 = weave->warp[1][l];
    const real b0 = weave->weft[0][l];
    const real b1 = weave->weft[1][l];
    const real u0 = pulls.x * a0 + pulls.z * b0;
    const real v0 = pulls.y * b0 + pulls.z * a0;
    const real u1 = pulls.x * a1 + pulls.z * b1;
    const real v1 = pulls.y * b1 + pulls.z * a1;
    const real across = u0 * a1 + v0 * b1;
    return (vec3){u0 * a0 + v0 * b0 + across, -across, u1 * a1 + v1 * b1 + across};
}

static void begin_weave(const cloth_job *job, uint32_t begin, uint32_t end) {
    const substep *s = &job->step;
    EACH_ITEM(b, l, begin, end) {
        const weave_block *weave = &job->layout.weave[b];
        const vec3 values = weave_values(job, b, l);
        const vec3 change =
            vec3_scale(s->trend, vec3_sub(values, block_get(&job->old_values[b], l)));
        real errors = 0;
        const real warp = yarn_pull(s, weave, l, WARP, values.x, change.x, &errors);
        const real weft = yarn_pull(s, weave, l, WEFT, values.y, change.y, &errors);
        const real shear = shear_pull(s, weave, l, values.z, change.z);
        block_set(&job->old_values[b], l, values);
        job->yarn_errors[b].of[l] = errors;
        block_set(&job->side_pulls[b], l, side_pulls(weave, l, (vec3){warp, weft, shear}));
    }
}

void twill_reference_weave(cloth_kernels *table) {
    table->begin_weave = begin_weave;
}
