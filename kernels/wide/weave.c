/* The multipliers of woven triangles. */
#include "kernels/wide/multiplier.h"

typedef struct weave_pose {
    lanes values[WEAVE_ROWS], w[WEAVE_ROWS];
} weave_pose;

FORCE_INLINE lanes weighted_squares(const record_lanes p[3], lanes second, lanes third) {
    lanes first = add(second, third);
    return add(add(mul(p[0].w, mul(first, first)), mul(p[1].w, mul(second, second))),
               mul(p[2].w, mul(third, third)));
}

FORCE_INLINE weave_pose pose_of(const cloth_job *job, const record *points, uint32_t b,
                                uint32_t l) {
    const weave_block *t = &job->layout.weave[b];
    const record_lanes p[3] = {fetch_corner(points, &job->layout, item_at(b, l), 0),
                               fetch_corner(points, &job->layout, item_at(b, l), 1),
                               fetch_corner(points, &job->layout, item_at(b, l), 2)};
    vec3_lanes d0 = sub3(p[1].xyz, p[0].xyz);
    vec3_lanes d1 = sub3(p[2].xyz, p[0].xyz);
    vec3_lanes u = step3(scale3(load(t->warp[0] + l), d0), load(t->warp[1] + l), d1);
    vec3_lanes v = step3(scale3(load(t->weft[0] + l), d0), load(t->weft[1] + l), d1);
    lanes warp = weighted_squares(p, load(t->warp[0] + l), load(t->warp[1] + l));
    lanes weft = weighted_squares(p, load(t->weft[0] + l), load(t->weft[1] + l));
    return (weave_pose){{dot3(u, u), dot3(v, v), dot3(u, v)}, {warp, weft, add(warp, weft)}};
}

FORCE_INLINE void load_rows(const cloth_job *job, uint32_t b, uint32_t l, row_lanes *rows) {
    vec3_lanes multiplier = load3(&job->weave_multipliers[b], l);
    vec3_lanes stiffness = load_own(job->weave_stiffness, b, l).xyz;
    vec3_lanes bias = load_own(job->weave_bias, b, l).xyz;
    rows[WARP] = (row_lanes){multiplier.x, stiffness.x, bias.x};
    rows[WEFT] = (row_lanes){multiplier.y, stiffness.y, bias.y};
    rows[SHEAR] = (row_lanes){multiplier.z, stiffness.z, bias.z};
}

FORCE_INLINE void store_rows(const cloth_job *job, uint32_t b, uint32_t l, const row_lanes *r) {
    store3(&job->weave_multipliers[b], l,
           (vec3_lanes){r[WARP].multiplier, r[WEFT].multiplier, r[SHEAR].multiplier});
    store_records(job->weave_bias + item_at(b, l),
                  (vec3_lanes){r[WARP].bias, r[WEFT].bias, r[SHEAR].bias}, zeros());
}

FORCE_INLINE lanes next_multiplier(const substep *s, row_lanes r, lanes value, int kind) {
    lanes multiplier = moved_multiplier(s, r, value);
    return kind == SHEAR ? multiplier : larger(multiplier, zeros());
}

/* Gives the row's error. */
FORCE_INLINE lanes begin_row(const substep *s, row_lanes *rows, const weave_pose *pose,
                             const weave_block *t, uint32_t l, int k) {
    lanes compliance = load(t->compliance[k] + l);
    lanes value = pose->values[k];
    const bool yarn = k != SHEAR;
    lanes length = yarn ? root(value) : splat(1);
    lanes anchor = anchor_length(length, splat(1));
    lanes pulled = next_multiplier(s, rows[k], value, k);
    lanes multiplier = mul(anchor, pulled);
    lanes stretch = yarn ? larger(sub(length, splat(1)), zeros()) : value;
    lanes error = sub(stretch, mul(multiplier, compliance));
    lanes penalty = quot(splat(yarn ? s->yarn_penalty : s->shear_penalty), pose->w[k]);
    if (yarn)
        penalty = taut_penalty(s, penalty, mul(splat(s->yarn_tension_penalty), pulled));
    row_lanes started = started_row(s, retained(s, multiplier), penalty, compliance,
                                    splat(yarn ? 1 : 0), stretch, error, true);
    if (yarn)
        started = squared_row(started, quot(splat(1), anchor));
    mask on = less(zeros(), pose->w[k]);
    rows[k] = keep_row(on, started);
    return keep(on, larger(error, zeros()));
}

FORCE_INLINE void read_weave_ahead(const cloth_job *job, uint32_t b) {
    read_block_ahead(job->layout.weave + b, sizeof(weave_block));
    read_block_ahead(job->layout.triangles + 3 * item_at(b, 0), 3 * sizeof(uint32_t[BLOCK]));
    read_block_ahead(job->weave_multipliers + b, sizeof(vec3_block));
    read_block_ahead(job->weave_stiffness + item_at(b, 0), BLOCK * sizeof(record));
    read_block_ahead(job->weave_bias + item_at(b, 0), BLOCK * sizeof(record));
}

static void begin_weave(const cloth_job *job, uint32_t begin, uint32_t end) {
    const substep s = job->step;
    EACH_PART(b, l, begin, end) {
        if (l == 0 && is_streamed(job))
            read_weave_ahead(job, b);
        const weave_block *t = &job->layout.weave[b];
        weave_pose pose = pose_of(job, job->particles.start, b, l);
        row_lanes r[WEAVE_ROWS];
        load_rows(job, b, l, r);
        lanes errors = begin_row(&s, r, &pose, t, l, WARP);
        store(job->yarn_errors[b].of + l, add(errors, begin_row(&s, r, &pose, t, l, WEFT)));
        begin_row(&s, r, &pose, t, l, SHEAR);
        store_rows(job, b, l, r);
        store_records(job->weave_stiffness + item_at(b, l),
                      (vec3_lanes){r[WARP].stiffness, r[WEFT].stiffness, r[SHEAR].stiffness},
                      load(t->crush + l));
    }
}

FORCE_INLINE void update_row(const substep *s, row_lanes *rows, const weave_pose *pose,
                             const weave_block *t, uint32_t l, int k) {
    lanes value = pose->values[k];
    rows[k] = with_multiplier(s, rows[k], next_multiplier(s, rows[k], value, k),
                              load(t->compliance[k] + l), k == SHEAR ? splat(1) : add(value, value),
                              true);
}

static void update_weave(const cloth_job *job, uint32_t begin, uint32_t end) {
    const substep s = job->step;
    EACH_PART(b, l, begin, end) {
        if (l == 0 && is_streamed(job))
            read_weave_ahead(job, b);
        weave_pose pose = pose_of(job, job->particles.points, b, l);
        row_lanes r[WEAVE_ROWS];
        load_rows(job, b, l, r);
        update_row(&s, r, &pose, &job->layout.weave[b], l, WARP);
        update_row(&s, r, &pose, &job->layout.weave[b], l, WEFT);
        update_row(&s, r, &pose, &job->layout.weave[b], l, SHEAR);
        store_rows(job, b, l, r);
    }
}

void WIDE(_weave)(cloth_kernels *table) {
    table->begin_weave = begin_weave;
    table->update_weave = update_weave;
}
