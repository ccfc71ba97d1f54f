/* The multipliers of woven triangles. On the deformed warp and weft vectors U and V, the rows are
 * |U| = 1, |V| = 1 and U.V = 0. Yarns only pull; shear takes either sign. */
#include "kernels/reference/multiplier.h"
#include "kernels/reference/reference.h"

typedef struct weave_pose {
    real values[WEAVE_ROWS]; /* U.U, V.V and U.V */
    real w[WEAVE_ROWS];      /* the sum of h^2/m times the squared gradient, taken at rest */
} weave_pose;

static real weighted_squares(const real w[3], real second, real third) {
    real first = second + third;
    return w[0] * (first * first) + w[1] * (second * second) + w[2] * (third * third);
}

static weave_pose pose_of(const cloth_job *job, const record *points, uint32_t b, uint32_t l) {
    const weave_block *t = &job->layout.weave[b];
    const uint32_t *corners = job->layout.triangles + 3 * ((size_t)b * BLOCK + l);
    vec3 origin = record_xyz(points[corners[0]]);
    vec3 d0 = vec3_sub(record_xyz(points[corners[1]]), origin);
    vec3 d1 = vec3_sub(record_xyz(points[corners[2]]), origin);
    vec3 u = vec3_step(vec3_scale(t->warp[0][l], d0), t->warp[1][l], d1);
    vec3 v = vec3_step(vec3_scale(t->weft[0][l], d0), t->weft[1][l], d1);
    const real w[3] = {points[corners[0]].w, points[corners[1]].w, points[corners[2]].w};
    real warp = weighted_squares(w, t->warp[0][l], t->warp[1][l]);
    real weft = weighted_squares(w, t->weft[0][l], t->weft[1][l]);
    return (weave_pose){{vec3_dot(u, u), vec3_dot(v, v), vec3_dot(u, v)},
                        {warp, weft, warp + weft}};
}

static void load_rows(const cloth_job *job, uint32_t b, uint32_t l, row rows[WEAVE_ROWS]) {
    vec3 multiplier = block_get(&job->weave_multipliers[b], l);
    record stiffness = job->weave_stiffness[b * BLOCK + l];
    record bias = job->weave_bias[b * BLOCK + l];
    rows[WARP] = (row){multiplier.x, stiffness.x, bias.x};
    rows[WEFT] = (row){multiplier.y, stiffness.y, bias.y};
    rows[SHEAR] = (row){multiplier.z, stiffness.z, bias.z};
}

static void store_rows(const cloth_job *job, uint32_t b, uint32_t l, const row r[WEAVE_ROWS]) {
    block_set(&job->weave_multipliers[b], l,
              (vec3){r[WARP].multiplier, r[WEFT].multiplier, r[SHEAR].multiplier});
    job->weave_stiffness[b * BLOCK + l] = (record){
        r[WARP].stiffness, r[WEFT].stiffness, r[SHEAR].stiffness, job->layout.weave[b].crush[l]};
    job->weave_bias[b * BLOCK + l] = (record){r[WARP].bias, r[WEFT].bias, r[SHEAR].bias, 0};
}

static real next_multiplier(const substep *s, row r, real value, int kind) {
    real multiplier = moved_multiplier(s, r, value);
    return kind == SHEAR ? multiplier : real_max(multiplier, 0);
}

/* Gives the row's strain error. */
static real begin_row(const substep *s, row *r, real value, real w, real compliance, int kind) {
    const bool yarn = kind != SHEAR;
    real length = yarn ? real_sqrt(value) : 1;
    real anchor = anchor_length(length, 1);
    real pulled = next_multiplier(s, *r, value, kind);
    real multiplier = anchor * pulled;
    real stretch = yarn ? real_max(length - 1, 0) : value;
    real error = stretch - multiplier * compliance;
    real penalty = (yarn ? s->yarn_penalty : s->shear_penalty) / w;
    if (yarn)
        penalty = taut_penalty(s, penalty, s->yarn_tension_penalty * pulled);
    row started =
        started_row(s, retained(s, multiplier), penalty, compliance, yarn ? 1 : 0, stretch, error);
    if (yarn)
        started = squared_row(started, 1 / anchor);
    *r = w > 0 ? started : (row){0, 0, 0};
    return w > 0 ? real_max(error, 0) : 0;
}

static void begin_weave(const cloth_job *job, uint32_t begin, uint32_t end) {
    EACH_ITEM(b, l, begin, end) {
        weave_pose pose = pose_of(job, job->particles.start, b, l);
        row rows[WEAVE_ROWS];
        real errors[WEAVE_ROWS];
        load_rows(job, b, l, rows);
        for (int k = 0; k < WEAVE_ROWS; k++)
            errors[k] = begin_row(&job->step, &rows[k], pose.values[k], pose.w[k],
                                  job->layout.weave[b].compliance[k][l], k);
        store_rows(job, b, l, rows);
        job->yarn_errors[b].of[l] = errors[WARP] + errors[WEFT];
    }
}

static void update_weave(const cloth_job *job, uint32_t begin, uint32_t end) {
    const substep *s = &job->step;
    EACH_ITEM(b, l, begin, end) {
        weave_pose pose = pose_of(job, job->particles.points, b, l);
        row rows[WEAVE_ROWS];
        load_rows(job, b, l, rows);
        for (int k = 0; k < WEAVE_ROWS; k++) {
            real value = pose.values[k];
            rows[k] = with_multiplier(s, rows[k], next_multiplier(s, rows[k], value, k),
                                      job->layout.weave[b].compliance[k][l],
                                      k == SHEAR ? 1 : value + value);
        }
        store_rows(job, b, l, rows);
    }
}

void twill_reference_weave(cloth_kernels *table) {
    table->begin_weave = begin_weave;
    table->update_weave = update_weave;
}
