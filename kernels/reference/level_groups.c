/* The linear system on rigid groups. A group's matrix is the level below's, for rigid moves. */
#include "kernels/level_kernels.h"

static const screw no_screw = {{0, 0, 0, 0}, {0, 0, 0, 0}};

static inline record add_records(record a, record b) {
    return (record){a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w};
}

static inline record scale_record(real s, record a) {
    return (record){s * a.x, s * a.y, s * a.z, s * a.w};
}

static inline screw add_screws(screw a, screw b) {
    return (screw){add_records(a.linear, b.linear), add_records(a.angular, b.angular)};
}

static inline screw scale_screw(real s, screw a) {
    return (screw){scale_record(s, a.linear), scale_record(s, a.angular)};
}

/* a + s b */
static inline screw step_screw(screw a, real s, screw b) {
    return add_screws(a, scale_screw(s, b));
}

/* Three screws, weighted by a vector. */
static inline screw blend(const screw three[3], vec3 v) {
    return step_screw(step_screw(scale_screw(v.x, three[0]), v.y, three[1]), v.z, three[2]);
}

static inline screw apply_matrix(const screw_matrix *m, screw s) {
    return add_screws(blend(m->columns, record_xyz(s.linear)),
                      blend(m->columns + 3, record_xyz(s.angular)));
}

static void place_groups(const level_job *job, uint32_t begin, uint32_t end) {
    const group_level *at = &job->levels[job->depth];
    const record *points = job->depth > 0 ? at[-1].centers : job->points;
    for (uint32_t g = begin; g < end; g++) {
        const uint32_t *first = at->shape.members + at->shape.member_starts[g];
        const uint32_t *last = at->shape.members + at->shape.member_starts[g + 1];
        record sum = {0, 0, 0, 0};
        for (const uint32_t *m = first; m < last; m++)
            sum = add_records(sum, points[*m]);
        const vec3 center = vec3_scale(1 / (real)(last - first), record_xyz(sum));
        at->centers[g] = record_of(center, 0);
        for (const uint32_t *m = first; m < last; m++)
            at->arms[*m] = record_of(vec3_sub(record_xyz(points[*m]), center),
                                     job->depth > 0 ? 1 : job->system[*m / BLOCK].free[*m % BLOCK]);
    }
}

/* Adds the loads x, y and z that unit moves of a point need, where that point is at the end of
 * `arm` in the group that moves. */
static inline void add_columns(screw_matrix *to, record arm, screw x, screw y, screw z) {
    screw *c = to->columns;
    c[0] = add_screws(c[0], x);
    c[1] = add_screws(c[1], y);
    c[2] = add_screws(c[2], z);
    c[3] = add_screws(c[3], step_screw(scale_screw(arm.y, z), -arm.z, y));
    c[4] = add_screws(c[4], step_screw(scale_screw(arm.z, x), -arm.x, z));
    c[5] = add_screws(c[5], step_screw(scale_screw(arm.x, y), -arm.y, x));
}

/* Here and below, `pulls` are the loads that hold a particle's group against unit forces on it. */
static void couple_ties(const level_job *job, const screw pulls[3], uint32_t b, uint32_t l) {
    const level_layout *shape = job->layout;
    const group_level *to = job->levels;
    for (uint32_t k = 0, slot = shape->ties.spans[b].first; k < shape->ties.spans[b].count;
         k++, slot++) {
        const vec3_block *tie = job->ties[slot].columns;
        const record far = to->arms[index_of(shape->ties.refs[slot].of[l])];
        if (far.w > 0)
            add_columns(&to->couplings[job->tie_sums[slot].of[l]], far,
                        blend(pulls, block_get(&tie[0], l)), blend(pulls, block_get(&tie[1], l)),
                        blend(pulls, block_get(&tie[2], l)));
    }
    for (uint32_t k = 0, slot = shape->wings.spans[b].first; k < shape->wings.spans[b].count;
         k++, slot++) {
        const real weight = job->bend_scale * shape->wings.weights[slot].of[l];
        const record far = to->arms[index_of(shape->wings.refs[slot].of[l])];
        if (far.w > 0)
            add_columns(&to->couplings[job->wing_sums[slot].of[l]], far,
                        scale_screw(weight, pulls[0]), scale_screw(weight, pulls[1]),
                        scale_screw(weight, pulls[2]));
    }
}

static void couple_row(const level_job *job, uint32_t group, const screw pulls[3], uint32_t row,
                       real weight) {
    const group_level *to = job->levels;
    const loose_block *rows = &job->layout->rows[row / BLOCK];
    const uint32_t l = row % BLOCK;
    const vec3 n = block_get(&rows->normal, l);
    const screw along = scale_screw(-weight * job->rows[row / BLOCK].stiffness[l], blend(pulls, n));
    for (int e = 0; e < LOOSE_ENDS; e++) {
        const uint32_t other = index_of(rows->ends[e][l]);
        const vec3 share = vec3_scale(rows->weights[e][l], n);
        if (rows->weights[e][l] != 0 && to->arms[other].w > 0)
            add_columns(
                &to->couplings[link_between(&to->shape, group, job->layout->group_of[other])],
                to->arms[other], scale_screw(share.x, along), scale_screw(share.y, along),
                scale_screw(share.z, along));
    }
}

static void couple_particle(const level_job *job, uint32_t group, screw_matrix *own, uint32_t p) {
    const uint32_t b = p / BLOCK;
    const uint32_t l = p % BLOCK;
    const record arm = job->levels->arms[p];
    screw pulls[3];
    levers_of((record){-arm.x, -arm.y, -arm.z, 0}, -1, pulls);
    const vec3 d = vec3_scale(-1, block_get(&job->system[b].whole.diagonal, l));
    const vec3 m = vec3_scale(-1, block_get(&job->system[b].whole.mixed, l));
    add_columns(own, arm, blend(pulls, (vec3){d.x, m.x, m.y}), blend(pulls, (vec3){m.x, d.y, m.z}),
                blend(pulls, (vec3){m.y, m.z, d.z}));
    couple_ties(job, pulls, b, l);
    const link_table *ends = &job->layout->row_ends;
    for (uint32_t k = 0, slot = ends->spans[b].first; k < ends->spans[b].count; k++, slot++)
        if (ends->weights[slot].of[l] != 0)
            couple_row(job, group, pulls, index_of(ends->refs[slot].of[l]),
                       ends->weights[slot].of[l]);
}

/* A load on a member, as a load on its group. */
static inline screw carried(const screw levers[3], screw on) {
    return add_screws(on, blend(levers, record_xyz(on.linear)));
}

static void couple_member(const group_level *below, const group_level *to, uint32_t member) {
    const level_shape *shape = &below->shape;
    screw levers[3];
    levers_of(to->arms[member], 0, levers);
    for (uint32_t link = shape->link_starts[member]; link < shape->link_starts[member + 1];
         link++) {
        const screw *from = below->couplings[link].columns;
        screw_matrix *sum = &to->couplings[shape->link_sums[link]];
        add_columns(sum, to->arms[shape->links[link]], carried(levers, from[0]),
                    carried(levers, from[1]), carried(levers, from[2]));
        for (int c = 3; c < 6; c++)
            sum->columns[c] = add_screws(sum->columns[c], carried(levers, from[c]));
    }
}

static void couple_groups(const level_job *job, uint32_t begin, uint32_t end) {
    const group_level *to = &job->levels[job->depth];
    const level_shape *shape = &to->shape;
    for (uint32_t g = begin; g < end; g++) {
        screw_matrix *own = &to->couplings[link_between(shape, g, g)];
        for (uint32_t link = shape->link_starts[g]; link < shape->link_starts[g + 1]; link++)
            to->couplings[link] = (screw_matrix){0};
        for (uint32_t m = shape->member_starts[g]; m < shape->member_starts[g + 1]; m++) {
            if (job->depth > 0)
                couple_member(to - 1, to, shape->members[m]);
            else if (to->arms[shape->members[m]].w > 0)
                couple_particle(job, g, own, shape->members[m]);
        }
    }
}

/* Gauss-Jordan elimination in place; each column's w parts two halves of three rows. A group whose
 * free particles lie in a line can turn about it for nothing, so a little is added to the diagonal.
 * One with no free particle gets an inverse of zeros. */
static void invert(real m[6][8], real regularity) {
    const real least[2] = {regularity * real_abs(m[0][0] + m[1][1] + m[2][2]),
                           regularity * real_abs(m[3][4] + m[4][5] + m[5][6])};
    for (int p = 0; p < 6; p++) {
        const int row = p + p / 3;
        const real pivot = real_abs(m[p][row]) + least[p / 3];
        const real over = pivot > NO_LENGTH ? 1 / pivot : 0;
        real column[8];
        for (int k = 0; k < 8; k++)
            m[p][k] = column[k] = -over * m[p][k];
        for (int other = 0; other < 6; other++) {
            const real share = m[other][row];
            for (int k = 0; other != p && k < 8; k++)
                m[other][k] += share * column[k];
            m[other][row] = other == p ? over : share * over;
        }
    }
}

static void invert_groups(const level_job *job, uint32_t begin, uint32_t end) {
    const group_level *at = &job->levels[job->depth];
    for (uint32_t g = begin; g < end; g++) {
        real m[6][8];
        memcpy(m, &at->couplings[link_between(&at->shape, g, g)], sizeof m);
        invert(m, job->regularity);
        memcpy(&at->inverses[g], m, sizeof m);
    }
}

static screw unmet_below(const level_job *job, const group_level *at, uint32_t member) {
    if (job->depth == 0)
        return (screw){job->unmet[0][member], job->unmet[1][member]};
    const screw on = at[-1].unmet[member];
    const vec3 torque = vec3_cross(record_xyz(at->arms[member]), record_xyz(on.linear));
    return (screw){on.linear, record_of(vec3_add(record_xyz(on.angular), torque), 0)};
}

static void load_groups(const level_job *job, uint32_t begin, uint32_t end) {
    const group_level *at = &job->levels[job->depth];
    for (uint32_t g = begin; g < end; g++) {
        screw sum = no_screw;
        for (uint32_t m = at->shape.member_starts[g]; m < at->shape.member_starts[g + 1]; m++)
            sum = add_screws(sum, unmet_below(job, at, at->shape.members[m]));
        at->unmet[g] = at->loads[g] = sum;
        at->moves[g] = no_screw;
    }
}

static void lead_groups(const level_job *job, uint32_t begin, uint32_t end) {
    const group_level *at = &job->levels[job->depth];
    for (uint32_t g = begin; g < end; g++) {
        const screw move = scale_screw(job->boost, at->moves[g]);
        for (uint32_t m = at->shape.member_starts[g]; m < at->shape.member_starts[g + 1]; m++) {
            const uint32_t member = at->shape.members[m];
            const vec3 swing = vec3_cross(record_xyz(move.angular), record_xyz(at->arms[member]));
            const screw there = {add_records(move.linear, record_of(swing, 0)), move.angular};
            at[-1].moves[member] = add_screws(at[-1].moves[member], there);
        }
    }
}

static screw unmet_on(const group_level *at, uint32_t g) {
    screw met = no_screw;
    for (uint32_t link = at->shape.link_starts[g]; link < at->shape.link_starts[g + 1]; link++)
        met = add_screws(met, apply_matrix(&at->couplings[link], at->moves[at->shape.links[link]]));
    return step_screw(at->loads[g], -1, met);
}

static void relax_groups(const level_job *job, uint32_t begin, uint32_t end) {
    const group_level *at = &job->levels[job->depth];
    for (uint32_t g = begin; g < end; g++)
        at->moves[g] = add_screws(at->moves[g], apply_matrix(&at->inverses[g], unmet_on(at, g)));
}

static void list_unmet_groups(const level_job *job, uint32_t begin, uint32_t end) {
    const group_level *at = &job->levels[job->depth];
    for (uint32_t g = begin; g < end; g++)
        at->unmet[g] = unmet_on(at, g);
}

void twill_reference_level_groups(level_kernels *table) {
    table->place_groups = place_groups;
    table->invert_groups = invert_groups;
    table->load_groups = load_groups;
    table->lead_groups = lead_groups;
    table->couple_groups = couple_groups;
    table->relax_groups = relax_groups;
    table->list_unmet_groups = list_unmet_groups;
}
