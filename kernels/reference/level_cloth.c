/* Between a cloth and the levels: its linear system, and its moves. */
#include "kernels/reference/level_parts.h"
#include "kernels/reference/visit.h"

typedef struct matrix {
    vec3 x, y, z; /* columns */
} matrix;

typedef struct symmetric {
    vec3 diagonal, mixed;
} symmetric;

static matrix uniform_matrix(real a) {
    return (matrix){{a, 0, 0}, {0, a, 0}, {0, 0, a}};
}

/* m + a b^T */
static matrix plus_outer(matrix m, vec3 a, vec3 b) {
    return (matrix){vec3_step(m.x, b.x, a), vec3_step(m.y, b.y, a), vec3_step(m.z, b.z, a)};
}

static symmetric plus_uniform(symmetric m, real a) {
    return (symmetric){vec3_add(m.diagonal, (vec3){a, a, a}), m.mixed};
}

/* A particle's own stiffness is the sum of its ties', which is symmetric though they may not be. */
static void store_tie(tie_slot *tie, uint32_t l, matrix m, symmetric *whole) {
    block_set(&tie->columns[0], l, m.x);
    block_set(&tie->columns[1], l, m.y);
    block_set(&tie->columns[2], l, m.z);
    whole->diagonal = vec3_add(whole->diagonal, (vec3){m.x.x, m.y.y, m.z.z});
    whole->mixed = vec3_add(whole->mixed, (vec3){m.y.x, m.z.x, m.z.y});
}

static vec3 offset_to(const cloth_job *cloth, record_ref other, vec3 own) {
    return vec3_sub(record_xyz(cloth->particles.points[index_of(other)]), own);
}

/* In compression the stiffness across an edge is negative. Its size is taken, not 0 as in a visit:
 * a firm edge pushes hard, and only light cloth would be left to resist a move aside. */
static matrix edge_matrix(const level_job *job, vec3 own, uint32_t slot, uint32_t edge,
                          uint32_t l) {
    const row_state *state = &job->cloth->rows[slot];
    vec3 d = offset_to(job->cloth, job->cloth->layout.others[slot].of[l], own);
    real bend = job->cloth->layout.bends[edge].of[l];
    real pull = state->stiffness[l] * vec3_dot(d, d) - state->bias[l];
    real across = real_abs(pull - job->bend_scale * carried_bend(&job->cloth->layout, bend)) +
                  job->bend_scale * bend;
    return plus_outer(uniform_matrix(across),
                      vec3_scale(state->stiffness[l] + state->stiffness[l], d), d);
}

/* Stores a particle's ties, and adds them and its wings to its stiffness. */
static symmetric tie_up(const level_job *job, uint32_t b, uint32_t l, vec3 own, symmetric whole) {
    const layout *shape = &job->cloth->layout;
    const block_plan *plan = &shape->plans[b];
    tie_slot *tie = job->ties + job->layout->ties.spans[b].first;
    for (uint32_t k = 0; k < plan->edges.count; k++, tie++)
        store_tie(tie, l, edge_matrix(job, own, plan->edges.first + k, plan->first_edge + k, l),
                  &whole);
    real bend = 0;
    for (uint32_t k = 0; k < shape->wings.spans[b].count; k++)
        bend += shape->wings.weights[shape->wings.spans[b].first + k].of[l];
    whole = plus_uniform(whole, job->bend_scale * bend);
    return (symmetric){vec3_scale(1 + job->rounding, whole.diagonal), whole.mixed};
}

/* No pivot can truly be below the inertia. */
static symmetric factors_of(symmetric m, real inertia, bool free) {
    real over_x = free ? 1 / real_max(m.diagonal.x, inertia) : 0;
    real yx = m.mixed.x * over_x;
    real zx = m.mixed.y * over_x;
    real over_y = free ? 1 / real_max(m.diagonal.y - yx * m.mixed.x, inertia) : 0;
    real coupled = m.mixed.z - zx * m.mixed.x;
    real zy = coupled * over_y;
    real over_z = free ? 1 / real_max(m.diagonal.z - zx * m.mixed.y - zy * coupled, inertia) : 0;
    return (symmetric){{over_x, over_y, over_z}, {yx, zx, zy}};
}

static void store_symmetric(symmetric_block *to, uint32_t l, symmetric m) {
    block_set(&to->diagonal, l, m.diagonal);
    block_set(&to->mixed, l, m.mixed);
}

static void start_system(system_block *block, uint32_t l, symmetric ground, symmetric whole,
                         real inertia, bool free, vec3 force) {
    store_symmetric(&block->ground, l, ground);
    store_symmetric(&block->whole, l, whole);
    store_symmetric(&block->factors, l,
                    factors_of(plus_uniform(whole, block->bound[l]), inertia, free));
    block->free[l] = free ? 1 : 0;
    block_set(&block->force, l, vec3_if(free, force));
    block_set(&block->move, l, (vec3){0, 0, 0});
    block_set(&block->heading, l, (vec3){0, 0, 0});
    block_set(&block->heading_load, l, (vec3){0, 0, 0});
}

/* A limit is no row, so the system cannot know its force. A particle that presses on one is held,
 * and left to the sweeps. `side` is 1 where it must stay inside the sphere, and -1 outside. */
static bool presses_on(const level_job *job, const sphere_block *spheres, uint32_t l, real side,
                       vec3 own, vec3 force) {
    vec3 arm = vec3_sub(own, block_get(&spheres->center, l));
    real radius = spheres->radius[l];
    return (side - job->on_limit) * (radius * radius) <= side * vec3_dot(arm, arm) &&
           0 <= side * vec3_dot(arm, force) && (side > 0 || radius > 0);
}

static bool is_limited(const level_job *job, uint32_t b, uint32_t l, vec3 own, vec3 force) {
    const cloth_job *cloth = job->cloth;
    return (cloth->tethers && presses_on(job, &cloth->tethers[b], l, 1, own, force)) ||
           (cloth->backstops.now && presses_on(job, &cloth->backstops.now[b], l, -1, own, force)) ||
           (cloth->leashes.now && presses_on(job, &cloth->leashes.now[b], l, 1, own, force));
}

static void linearise(const level_job *job, uint32_t begin, uint32_t end) {
    const particles *p = &job->cloth->particles;
    EACH_ITEM(b, l, begin, end) {
        vec3 own = record_xyz(p->points[b * BLOCK + l]);
        real inertia = p->aims[b].inertia[l];
        vec3 force =
            vec3_add(twill_reference_balance(job->cloth, b, l).force, loose_force(job, b, l));
        symmetric ground = {{inertia, inertia, inertia}, {0, 0, 0}};
        if (p->loaded && p->loaded[b]) {
            const particle_load *load = &p->loads[b * BLOCK + l];
            force = vec3_add(force, record_xyz(load->force));
            ground.diagonal = vec3_add(ground.diagonal, record_xyz(load->diagonal));
            ground.mixed = record_xyz(load->mixed);
        }
        bool free = inertia > 0 && !is_limited(job, b, l, own, force);
        start_system(&job->system[b], l, ground, tie_up(job, b, l, own, ground), inertia, free,
                     force);
    }
}

/* A stack's system has no rows of the mesh and no friction. It takes only the part of the
 * unbalanced force that is along the contacts, and only the share that inertia would meet. */
static void linearise_stack(const level_job *job, uint32_t begin, uint32_t end) {
    const particles *p = &job->cloth->particles;
    EACH_ITEM(b, l, begin, end) {
        const uint32_t at = job->first_block + b;
        record chief = job->normals[at * BLOCK + l];
        vec3 normal = record_xyz(chief);
        real inertia = p->aims[b].inertia[l];
        balance sum = twill_reference_balance(job->cloth, b, l);
        if (p->loaded && p->loaded[b])
            sum.force = vec3_add(sum.force, record_xyz(p->loads[b * BLOCK + l].force));
        real rows = sum.uniform - inertia +
                    vec3_dot(normal, symmetric_apply(sum.diagonal, sum.mixed, normal));
        real share = inertia / (inertia + job->caution * real_abs(rows) + NO_LENGTH);
        vec3 force = vec3_sub(vec3_scale(share * vec3_dot(normal, sum.force), normal),
                              loose_force(job, at, l));
        symmetric ground = {{inertia, inertia, inertia}, {0, 0, 0}};
        start_system(&job->system[at], l, ground, ground, inertia, chief.w > 0, force);
    }
}

/* A guess that repeats the last correction feeds whatever the sweeps leave unsolved. Across gravity
 * that is friction's part, so a tall stack would sway. */
static void level_guess(const level_job *job, uint32_t begin, uint32_t end) {
    const particles *p = &job->cloth->particles;
    EACH_ITEM(b, l, begin, end) {
        record *point = &p->points[b * BLOCK + l];
        const uint32_t at = (job->first_block + b) * BLOCK + l;
        vec3 coast = vec3_add(block_get(&p->aims[b].coast, l), record_xyz(job->shifts[at]));
        real drop = vec3_dot(job->down, vec3_sub(record_xyz(*point), coast));
        if (job->normals[at].w > 0)
            *point = record_of(vec3_step(coast, drop, job->down), point->w);
    }
}

static void apply_move(const level_job *job, uint32_t begin, uint32_t end) {
    EACH_ITEM(b, l, begin, end) {
        record *point = &job->cloth->particles.points[b * BLOCK + l];
        vec3 move = block_get(&job->system[job->first_block + b].move, l);
        *point = record_of(vec3_add(record_xyz(*point), move), point->w);
    }
}

void twill_reference_level_cloth(level_kernels *table) {
    table->linearise = linearise;
    table->linearise_stack = linearise_stack;
    table->level_guess = level_guess;
    table->apply_move = apply_move;
}
