/* The linear system on rigid groups. The lanes hold the numbers of one screw, and no sum runs
 * across them, so their width changes nothing. A screw of floats fills 256 bits and no more. */
#if TWILL_LANES > 256 && !defined(TWILL_DOUBLE)
#undef TWILL_LANES
#define TWILL_LANES 256
#endif

#include "kernels/lanes/lanes.h"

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
        a.parts[k] = load((const real *)from + (size_t)k * LANES);
    }
    return a;
}

FORCE_INLINE void store_screw(screw *to, screw_lanes a) {
    EACH_SCREW_PART {
        store((real *)to + (size_t)k * LANES, a.parts[k]);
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

FORCE_INLINE screw_lanes step_screw(screw_lanes a, real s, screw_lanes b) {
    return add_screws(a, scale_screw(s, b));
}

FORCE_INLINE void add_to_screw(screw *to, screw_lanes a) {
    store_screw(to, add_screws(load_screw(to), a));
}

FORCE_INLINE screw_lanes blend(const screw three[3], vec3 v) {
    screw_lanes sum = step_screw(scale_screw(v.x, load_screw(three)), v.y, load_screw(three + 1));
    return step_screw(sum, v.z, load_screw(three + 2));
}

FORCE_INLINE screw_lanes apply_matrix(const screw_matrix *m, const screw *s) {
    return add_screws(blend(m->columns, record_xyz(s->linear)),
                      blend(m->columns + 3, record_xyz(s->angular)));
}

FORCE_INLINE void add_columns(screw_matrix *to, record arm, screw_lanes x, screw_lanes y,
                              screw_lanes z) {
    add_to_screw(&to->columns[0], x);
    add_to_screw(&to->columns[1], y);
    add_to_screw(&to->columns[2], z);
    add_to_screw(&to->columns[3], step_screw(scale_screw(arm.y, z), -arm.z, y));
    add_to_screw(&to->columns[4], step_screw(scale_screw(arm.z, x), -arm.x, z));
    add_to_screw(&to->columns[5], step_screw(scale_screw(arm.x, y), -arm.y, x));
}

FORCE_INLINE void couple_ties(const level_job *job, const screw pulls[3], uint32_t b, uint32_t l) {
    const level_layout *shape = job->layout;
    const record *arms = job->levels->arms;
    screw_matrix *couplings = job->levels->couplings;
    const span ties = shape->ties.spans[b];
    for (uint32_t slot = ties.first; slot < ties.first + ties.count; slot++) {
        const vec3_block *tie = job->ties[slot].columns;
        const record *far = &arms[index_of(shape->ties.refs[slot].of[l])];
        if (far->w > 0)
            add_columns(&couplings[job->tie_sums[slot].of[l]], *far,
                        blend(pulls, block_get(&tie[0], l)), blend(pulls, block_get(&tie[1], l)),
                        blend(pulls, block_get(&tie[2], l)));
    }
    const span wings = shape->wings.spans[b];
    for (uint32_t slot = wings.first; slot < wings.first + wings.count; slot++) {
        const real weight = job->bend_scale * shape->wings.weights[slot].of[l];
        const record *far = &arms[index_of(shape->wings.refs[slot].of[l])];
        if (far->w > 0)
            add_columns(&couplings[job->wing_sums[slot].of[l]], *far,
                        scale_screw(weight, load_screw(pulls)),
                        scale_screw(weight, load_screw(pulls + 1)),
                        scale_screw(weight, load_screw(pulls + 2)));
    }
}

FORCE_INLINE void couple_row(const level_job *job, uint32_t group, const screw pulls[3],
                             uint32_t row, real weight) {
    const group_level *to = job->levels;
    const loose_block *rows = &job->layout->rows[row / BLOCK];
    const uint32_t l = row % BLOCK;
    const vec3 n = block_get(&rows->normal, l);
    const screw_lanes along =
        scale_screw(-weight * job->rows[row / BLOCK].stiffness[l], blend(pulls, n));
    for (int e = 0; e < LOOSE_ENDS; e++) {
        const uint32_t other = index_of(rows->ends[e][l]);
        if (rows->weights[e][l] == 0 || !(to->arms[other].w > 0))
            continue;
        const uint32_t link = link_between(&to->shape, group, job->layout->group_of[other]);
        const vec3 share = vec3_scale(rows->weights[e][l], n);
        add_columns(&to->couplings[link], to->arms[other], scale_screw(share.x, along),
                    scale_screw(share.y, along), scale_screw(share.z, along));
    }
}

static void couple_particle(const level_job *job, uint32_t group, screw_matrix *own, uint32_t p) {
    const symmetric_block *whole = &job->system[p / BLOCK].whole;
    const link_table *ends = &job->layout->row_ends;
    const span rows = ends->spans[p / BLOCK];
    const uint32_t l = p % BLOCK;
    const record arm = job->levels->arms[p];
    const vec3 d = vec3_scale(-1, block_get(&whole->diagonal, l));
    const vec3 m = vec3_scale(-1, block_get(&whole->mixed, l));
    screw pulls[3];
    levers_of((record){-arm.x, -arm.y, -arm.z, 0}, -1, pulls);
    add_columns(own, arm, blend(pulls, (vec3){d.x, m.x, m.y}), blend(pulls, (vec3){m.x, d.y, m.z}),
                blend(pulls, (vec3){m.y, m.z, d.z}));
    couple_ties(job, pulls, p / BLOCK, l);
    for (uint32_t slot = rows.first; slot < rows.first + rows.count; slot++) {
        const real weight = ends->weights[slot].of[l];
        if (weight != 0)
            couple_row(job, group, pulls, index_of(ends->refs[slot].of[l]), weight);
    }
}

FORCE_INLINE screw_lanes carried(const screw levers[3], const screw *on) {
    return add_screws(load_screw(on), blend(levers, record_xyz(on->linear)));
}

static void couple_member(const group_level *below, const group_level *to, uint32_t member) {
    const uint32_t last = below->shape.link_starts[member + 1];
    screw levers[3];
    levers_of(to->arms[member], 0, levers);
    for (uint32_t link = below->shape.link_starts[member]; link < last; link++) {
        const screw *from = below->couplings[link].columns;
        screw_matrix *sum = &to->couplings[below->shape.link_sums[link]];
        add_columns(sum, to->arms[below->shape.links[link]], carried(levers, from),
                    carried(levers, from + 1), carried(levers, from + 2));
        for (int c = 3; c < 6; c++)
            add_to_screw(&sum->columns[c], carried(levers, from + c));
    }
}

static void couple_groups(const level_job *job, uint32_t begin, uint32_t end) {
    const group_level *to = &job->levels[job->depth];
    const uint32_t *links = to->shape.link_starts;
    for (uint32_t g = begin; g < end; g++) {
        screw_matrix *own = &to->couplings[link_between(&to->shape, g, g)];
        memset(to->couplings + links[g], 0, (links[g + 1] - links[g]) * sizeof(screw_matrix));
        for (uint32_t m = to->shape.member_starts[g]; m < to->shape.member_starts[g + 1]; m++) {
            const uint32_t member = to->shape.members[m];
            if (job->depth > 0)
                couple_member(to - 1, to, member);
            else if (to->arms[member].w > 0)
                couple_particle(job, g, own, member);
        }
    }
}

FORCE_INLINE screw_lanes unmet_on(const group_level *at, uint32_t g) {
    screw_lanes met;
    EACH_SCREW_PART {
        met.parts[k] = zeros();
    }
    for (uint32_t link = at->shape.link_starts[g]; link < at->shape.link_starts[g + 1]; link++)
        met =
            add_screws(met, apply_matrix(&at->couplings[link], &at->moves[at->shape.links[link]]));
    return step_screw(load_screw(&at->loads[g]), -1, met);
}

static void relax_groups(const level_job *job, uint32_t begin, uint32_t end) {
    const group_level *at = &job->levels[job->depth];
    for (uint32_t g = begin; g < end; g++) {
        screw unmet;
        store_screw(&unmet, unmet_on(at, g));
        add_to_screw(&at->moves[g], apply_matrix(&at->inverses[g], &unmet));
    }
}

static void list_unmet_groups(const level_job *job, uint32_t begin, uint32_t end) {
    const group_level *at = &job->levels[job->depth];
    for (uint32_t g = begin; g < end; g++)
        store_screw(&at->unmet[g], unmet_on(at, g));
}

void WIDE(_level_groups)(level_kernels *table) {
    twill_reference_level_groups(table);
    table->couple_groups = couple_groups;
    table->relax_groups = relax_groups;
    table->list_unmet_groups = list_unmet_groups;
}
