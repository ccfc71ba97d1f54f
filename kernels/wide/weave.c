/* What woven triangles pull on their sides. */
#include "kernels/wide/spring.h"

FORCE_INLINE vec3_lanes weave_values(const cloth_job *job, uint32_t b, uint32_t l) {
    const weave_block *weave = &job->layout.weave[b];
    const record *start = job->particles.start;
    const vec3_lanes origin = fetch_corner(start, &job->layout, item_at(b, l), 0).xyz;
    const vec3_lanes d0 = sub3(fetch_corner(start, &job->layout, item_at(b, l), 1).xyz, origin);
    const vec3_lanes d1 = sub3(fetch_corner(start, &job->layout, item_at(b, l), 2).xyz, origin);
    const vec3_lanes u = step3(scale3(load(weave->warp[0] + l), d0), load(weave->warp[1] + l), d1);
    const vec3_lanes v = step3(scale3(load(weave->weft[0] + l), d0), load(weave->weft[1] + l), d1);
    return (vec3_lanes){dot3(u, u), dot3(v, v), dot3(u, v)};
}

FORCE_INLINE lanes yarn_pull(const substep *s, const weave_block *weave, uint32_t l, int row,
                             lanes value, lanes change, lanes *errors) {
    const lanes most = mul(splat(s->penalty), load(weave->inertia[row] + l));
    const lanes stiffness = load(weave->stiffness[row] + l);
    const lanes crush = mul(splat(s->crush), load(weave->stiffness[SHEAR] + l));
    const lanes pull =
        elastic_pull(add(value, change), most, smaller(crush, smaller(most, stiffness)), stiffness);
    *errors = add(*errors, mul(unmet_share(most, stiffness), tensile_strain(value)));
    return s->viscosity > 0 ? add(pull, mul(dashpot(s, most, stiffness), halved(change))) : pull;
}

FORCE_INLINE lanes shear_pull(const substep *s, const weave_block *weave, uint32_t l, lanes value,
                              lanes change) {
    const lanes most = mul(splat(s->penalty), load(weave->inertia[SHEAR] + l));
    const lanes stiffness = load(weave->stiffness[SHEAR] + l);
    const lanes pull = mul(smaller(most, stiffness), add(value, change));
    return s->viscosity > 0 ? add(pull, mul(dashpot(s, most, stiffness), change)) : pull;
}

FORCE_INLINE vec3_lanes side_pulls(const weave_block *weave, uint32_t l, vec3_lanes pulls) {
    const lanes a0 = load(weave->warp[0] + l);
    const lanes a1 = load(weave->warp[1] + l);
    const lanes b0 = load(weave->weft[0] + l);
    const lanes b1 = load(weave->weft[1] + l);
    const lanes u0 = add(mul(pulls.x, a0), mul(pulls.z, b0));
    const lanes v0 = add(mul(pulls.y, b0), mul(pulls.z, a0));
    const lanes u1 = add(mul(pulls.x, a1), mul(pulls.z, b1));
    const lanes v1 = add(mul(pulls.y, b1), mul(pulls.z, a1));
    const lanes across = add(mul(u0, a1), mul(v0, b1));
    return (vec3_lanes){add(add(mul(u0, a0), mul(v0, b0)), across), neg(across),
                        add(add(mul(u1, a1), mul(v1, b1)), across)};
}

static void begin_weave(const cloth_job *job, uint32_t begin, uint32_t end) {
    const substep s = job->step;
    for (uint32_t b = begin; b < end; b++) {
        const weave_block *weave = &job->layout.weave[b];
        vec3_lanes found[BLOCK / LANES];
        if (is_streamed(job))
            read_block_ahead(weave, sizeof *weave);
        for (uint32_t l = 0; l < BLOCK; l += LANES)
            found[l / LANES] = weave_values(job, b, l);
        for (uint32_t l = 0; l < BLOCK; l += LANES) {
            const vec3_lanes values = found[l / LANES];
            const vec3_lanes change =
                scale3(splat(s.trend), sub3(values, load3(&job->old_values[b], l)));
            lanes errors = zeros();
            const lanes warp = yarn_pull(&s, weave, l, WARP, values.x, change.x, &errors);
            const lanes weft = yarn_pull(&s, weave, l, WEFT, values.y, change.y, &errors);
            const lanes shear = shear_pull(&s, weave, l, values.z, change.z);
            store3(&job->old_values[b], l, values);
            store(job->yarn_errors[b].of + l, errors);
            store3(&job->side_pulls[b], l, side_pulls(weave, l, (vec3_lanes){warp, weft, shear}));
        }
    }
}

void WIDE(_weave)(cloth_kernels *table) {
    table->begin_weave = begin_weave;
}
