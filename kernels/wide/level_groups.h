/* The linear system on rigid groups. The including file has chosen the lanes, which hold the
 * numbers of one screw. No sum runs across lanes, so their width changes nothing. */
#ifndef TWILL_KERNELS_WIDE_LEVEL_GROUPS_H
#define TWILL_KERNELS_WIDE_LEVEL_GROUPS_H

#include "kernels/level_kernels.h"

#define SCREW_PARTS (8U / LANES)

#if defined(__clang__)
#define EACH_SCREW_PART _Pragma("unroll") for (uint32_t k = 0; k < SCREW_PARTS; k++)
#elif defined(__GNUC__)
#define EACH_SCREW_PART _Pragma("GCC unroll 8") for (uint32_t k = 0; k < SCREW_PARTS; k++)
#else
#define EACH_SCREW_PART for (uint32_t k = 0; k < SCREW_PARTS; k++)
#endif

typedef struct screw_lanes {
    lanes parts[SCREW_PARTS];
} screw_lanes;

FORCE_INLINE screw_lanes load_screw(const screw *from) {
    screw_lanes a;
    EACH_SCREW_PART {
        a.parts[k] = load((const real *)from + k * LANES);
    }
    return a;
}

FORCE_INLINE void store_screw(screw *to, screw_lanes a) {
    EACH_SCREW_PART {
        store((real *)to + k * LANES, a.parts[k]);
    }
}

FORCE_INLINE screw_lanes add_screws(screw_lanes a, screw_lanes b) {
    EACH_SCREW_PART {
        a.parts[k] = add(a.parts[k], b.parts[k]);
    }
    return a;
}

FORCE_INLINE screw_lanes scale_screw(real s, screw_lanes a) {
    EACH_SCREW_PART {
        a.parts[k] = mul(splat(s), a.parts[k]);
    }
    return a;
}

/* a + s b */
FORCE_INLINE screw_lanes step_screw(screw_lanes a, real s, screw_lanes b) {
    return add_screws(a, scale_screw(s, b));
}

FORCE_INLINE void add_to_screw(screw *to, screw_lanes a) {
    store_screw(to, add_screws(load_screw(to), a));
}

/* Three screws, weighted by a vector. */
FORCE_INLINE screw_lanes blend(const screw three[3], real x, real y, real z) {
    screw_lanes sum = step_screw(scale_screw(x, load_screw(three)), y, load_screw(three + 1));
    return step_screw(sum, z, load_screw(three + 2));
}

FORCE_INLINE screw_lanes apply_coupling(const screw_matrix *c, const screw *s) {
    return add_screws(blend(c->columns, s->linear.x, s->linear.y, s->linear.z),
                      blend(c->columns + 3, s->angular.x, s->angular.y, s->angular.z));
}

static const screw no_screw = {{0, 0, 0, 0}, {0, 0, 0, 0}};

/* The torque about a group's centre of a unit force along each axis at the end of `arm`, with the
 * force itself times `own`. */
static inline void levers_of(record arm, real own, screw levers[3]) {
    levers[0] = (screw){{own, 0, 0, 0}, {0, arm.z, -arm.y, 0}};
    levers[1] = (screw){{0, own, 0, 0}, {-arm.z, 0, arm.x, 0}};
    levers[2] = (screw){{0, 0, own, 0}, {arm.y, -arm.x, 0, 0}};
}

/* Adds the loads x, y and z that unit moves of a point need, where that point is at the end of
 * `arm` in another group. */
FORCE_INLINE void add_columns(screw_matrix *to, record arm, screw_lanes x, screw_lanes y,
                              screw_lanes z) {
    add_to_screw(&to->columns[0], x);
    add_to_screw(&to->columns[1], y);
    add_to_screw(&to->columns[2], z);
    add_to_screw(&to->columns[3], step_screw(scale_screw(arm.y, z), -arm.z, y));
    add_to_screw(&to->columns[4], step_screw(scale_screw(arm.z, x), -arm.x, z));
    add_to_screw(&to->columns[5], step_screw(scale_screw(arm.x, y), -arm.y, x));
}

FORCE_INLINE screw_lanes blend_column(const screw levers[3], const vec3_block *column, uint32_t l) {
    return blend(levers, column->x[l], column->y[l], column->z[l]);
}

static void couple_particle(const level_job *job, uint32_t group, uint32_t particle) {
    const group_level *to = job->levels;
    const uint32_t l = particle % BLOCK;
    const system_block *block = &job->system[particle / BLOCK];
    const record arm = to->arms[particle];
    screw pulls[3];
    levers_of((record){-arm.x, -arm.y, -arm.z, 0}, -1, pulls);

    const vec3 d = vec3_scale(-1, block_get(&block->whole.diagonal, l));
    const vec3 m = vec3_scale(-1, block_get(&block->whole.mixed, l));
    add_columns(&to->couplings[to->own_links[group]], arm, blend(pulls, d.x, m.x, m.y),
                blend(pulls, m.x, d.y, m.z), blend(pulls, m.y, m.z, d.z));
    for (uint32_t slot = block->ties.first; slot < block->ties.first + block->ties.count; slot++) {
        const tie_slot *tie = &job->ties[slot];
        const record far = to->arms[index_of(tie->other[l])];
        if (far.w > 0)
            add_columns(&to->couplings[job->tie_sums[slot].of[l]], far,
                        blend_column(pulls, &tie->columns[0], l),
                        blend_column(pulls, &tie->columns[1], l),
                        blend_column(pulls, &tie->columns[2], l));
    }
    const link_table *wings = &job->cloth->layout.wings;
    const span reach = wings->spans[particle / BLOCK];
    for (uint32_t slot = reach.first; slot < reach.first + reach.count; slot++) {
        const real weight = (1 + job->cloth->step.viscosity) * wings->weights[slot].of[l];
        const record far = to->arms[index_of(wings->refs[slot].of[l])];
        if (far.w > 0)
            add_columns(&to->couplings[job->wing_sums[slot].of[l]], far,
                        scale_screw(weight, load_screw(pulls)),
                        scale_screw(weight, load_screw(pulls + 1)),
                        scale_screw(weight, load_screw(pulls + 2)));
    }
}

/* A load on a member, as a load on its group. */
FORCE_INLINE screw_lanes carried(const screw levers[3], const screw *on) {
    return add_screws(load_screw(on), blend(levers, on->linear.x, on->linear.y, on->linear.z));
}

static void couple_member(const group_level *below, const group_level *to, uint32_t member) {
    screw levers[3];
    levers_of(to->arms[member], 0, levers);
    for (uint32_t link = below->link_starts[member]; link < below->link_starts[member + 1];
         link++) {
        const screw *from = below->couplings[link].columns;
        screw_matrix *sum = &to->couplings[below->link_sums[link]];
        add_columns(sum, to->arms[below->links[link]], carried(levers, from),
                    carried(levers, from + 1), carried(levers, from + 2));
        for (int c = 3; c < 6; c++)
            add_to_screw(&sum->columns[c], carried(levers, from + c));
    }
}

static inline real *entry(screw_matrix *c, int row, int column) {
    return (real *)&c->columns[column] + row + row / 3;
}

/* Gauss-Jordan elimination in place. A group whose free particles lie in a line can turn about it
 * for nothing, so a little is added to the diagonal. One with none gets an inverse of zeros. */
static void invert(screw_matrix *c, real regularity) {
    real least[2];
    for (int half = 0; half < 2; half++) {
        const int k = 3 * half;
        least[half] = regularity *
                      real_abs(*entry(c, k, k) + *entry(c, k + 1, k + 1) + *entry(c, k + 2, k + 2));
    }
    for (int p = 0; p < 6; p++) {
        const real pivot = real_abs(*entry(c, p, p)) + least[p / 3];
        const real over = pivot > NO_LENGTH ? 1 / pivot : 0;
        const screw_lanes column = scale_screw(-over, load_screw(&c->columns[p]));
        for (int other = 0; other < 6; other++) {
            const real share = *entry(c, p, other);
            screw *to = &c->columns[other];
            store_screw(to, other == p ? column : step_screw(load_screw(to), share, column));
            *entry(c, p, other) = other == p ? over : share * over;
        }
    }
}

static void couple_groups(const level_job *job, uint32_t begin, uint32_t end) {
    const group_level *to = &job->levels[job->depth];
    for (uint32_t g = begin; g < end; g++) {
        memset(to->couplings + to->link_starts[g], 0,
               (to->link_starts[g + 1] - to->link_starts[g]) * sizeof(screw_matrix));
        for (uint32_t m = to->member_starts[g]; m < to->member_starts[g + 1]; m++) {
            if (job->depth > 0)
                couple_member(to - 1, to, to->members[m]);
            else if (to->arms[to->members[m]].w > 0)
                couple_particle(job, g, to->members[m]);
        }
        to->inverses[g] = to->couplings[to->own_links[g]];
        invert(&to->inverses[g], job->regularity);
    }
}

static void place_groups(const level_job *job, uint32_t begin, uint32_t end) {
    const group_level *at = &job->levels[job->depth];
    const record *points = job->depth > 0 ? at[-1].centers : job->cloth->particles.points;
    for (uint32_t g = begin; g < end; g++) {
        const uint32_t *first = at->members + at->member_starts[g];
        const uint32_t *last = at->members + at->member_starts[g + 1];
        vec3 sum = {0, 0, 0};
        for (const uint32_t *m = first; m < last; m++)
            sum = vec3_add(sum, record_xyz(points[*m]));
        const vec3 center = vec3_scale(1 / (real)(last - first), sum);
        at->centers[g] = record_of(center, 0);
        for (const uint32_t *m = first; m < last; m++)
            at->arms[*m] = record_of(vec3_sub(record_xyz(points[*m]), center),
                                     job->depth > 0 ? 1 : job->system[*m / BLOCK].free[*m % BLOCK]);
    }
}

static void load_groups(const level_job *job, uint32_t begin, uint32_t end) {
    const group_level *at = &job->levels[job->depth];
    for (uint32_t g = begin; g < end; g++) {
        vec3 force = {0, 0, 0};
        vec3 torque = {0, 0, 0};
        for (uint32_t m = at->member_starts[g]; m < at->member_starts[g + 1]; m++) {
            const uint32_t member = at->members[m];
            if (job->depth > 0) {
                const screw *on = &at[-1].unmet[member];
                force = vec3_add(force, record_xyz(on->linear));
                torque = vec3_add(torque, vec3_add(record_xyz(on->angular),
                                                   vec3_cross(record_xyz(at->arms[member]),
                                                              record_xyz(on->linear))));
            } else {
                force = vec3_add(force, record_xyz(job->unmet[0][member]));
                torque = vec3_add(torque, record_xyz(job->unmet[1][member]));
            }
        }
        at->unmet[g] = at->loads[g] = (screw){record_of(force, 0), record_of(torque, 0)};
        at->moves[g] = no_screw;
    }
}

FORCE_INLINE screw_lanes unmet_on(const group_level *at, uint32_t g) {
    screw_lanes met = load_screw(&no_screw);
    for (uint32_t link = at->link_starts[g]; link < at->link_starts[g + 1]; link++)
        met = add_screws(met, apply_coupling(&at->couplings[link], &at->moves[at->links[link]]));
    return step_screw(load_screw(&at->loads[g]), -1, met);
}

static void relax_groups(const level_job *job, uint32_t begin, uint32_t end) {
    const group_level *at = &job->levels[job->depth];
    for (uint32_t g = begin; g < end; g++) {
        screw unmet;
        store_screw(&unmet, unmet_on(at, g));
        add_to_screw(&at->moves[g], apply_coupling(&at->inverses[g], &unmet));
    }
}

static void list_unmet_groups(const level_job *job, uint32_t begin, uint32_t end) {
    const group_level *at = &job->levels[job->depth];
    for (uint32_t g = begin; g < end; g++)
        store_screw(&at->unmet[g], unmet_on(at, g));
}

static void lead_groups(const level_job *job, uint32_t begin, uint32_t end) {
    const group_level *at = &job->levels[job->depth];
    for (uint32_t g = begin; g < end; g++) {
        screw move;
        store_screw(&move, scale_screw(job->boost, load_screw(&at->moves[g])));
        for (uint32_t m = at->member_starts[g]; m < at->member_starts[g + 1]; m++) {
            const uint32_t member = at->members[m];
            screw *to = &at[-1].moves[member];
            const vec3 swing = vec3_cross(record_xyz(move.angular), record_xyz(at->arms[member]));
            add_to_screw(to, load_screw(&move));
            to->linear = record_of(vec3_add(record_xyz(to->linear), swing), 0);
        }
    }
}

static void fill_group_kernels(level_kernels *table) {
    table->place_groups = place_groups;
    table->couple_groups = couple_groups;
    table->load_groups = load_groups;
    table->relax_groups = relax_groups;
    table->list_unmet_groups = list_unmet_groups;
    table->lead_groups = lead_groups;
}

#endif
