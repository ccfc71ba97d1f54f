/* The rows of edges, as a substep starts.
 *
 * A row gives the fabric's true pull at the length that it is expected to reach, and around that
 * length a stiffness that is never below the fabric's. So the sweeps descend a bound on the true
 * energy, and no force is carried over from sweeps that did not converge. */
#include "kernels/reference/spring.h"

/* Gives the row's strain error. */
static real begin_row(const cloth_job *job, record own, uint32_t slot, uint32_t edge, uint32_t l) {
    const substep *s = &job->step;
    const layout *shape = &job->layout;
    const record other = job->particles.start[index_of(shape->others[slot].of[l])];
    const vec3 d = vec3_sub(record_xyz(other), record_xyz(own));
    const real scale = shape->scales[edge].of[l];
    const real squared = scale * vec3_dot(d, d);
    const bool on = own.w + other.w > 0;
    const real most = s->penalty / (own.w + other.w);
    const real change = s->trend * (squared - job->old_squares[edge].of[l]);
    const real expected = squared + change;
    const real damped = 1 + s->viscosity;
    job->old_squares[edge].of[l] = squared;

    real bound = 0;
    real pull = 0;
    real error = 0;
    if (shape->springs) {
        const real stiffness = shape->springs[edge].of[l];
        const real viscous = dashpot(s, most, stiffness);
        bound = real_min(most, stiffness);
        pull = elastic_pull(expected, most, s->slack_share * bound, stiffness) +
               viscous * halved(change);
        bound += viscous;
        error = unmet_share(most, stiffness) * tensile_strain(squared);
    } else if (!shape->woven) {
        bound = most;
        pull = hard_pull(expected, most, s->slack_share * most);
        error = tensile_strain(squared);
    }
    if (shape->woven) {
        const woven_slot *woven = &shape->woven[edge];
        const real *sides = (const real *)job->side_pulls;
        bound += real_min(most, damped * woven->most[l]);
        pull += sides[woven->sides[0][l]] + sides[woven->sides[1][l]];
    }
    const real half = halved(bound);
    pull += damped * carried_bend(shape, shape->bends[edge].of[l]);
    job->rows[slot].stiffness[l] = on ? half * scale : 0;
    job->rows[slot].bias[l] = on ? half * expected - pull : 0;
    return on ? error : 0;
}

static void begin_rows(const cloth_job *job, uint32_t begin, uint32_t end) {
    for (uint32_t b = begin; b < end; b++) {
        const block_plan *plan = &job->layout.plans[b];
        for (uint32_t l = 0; l < plan->live; l++) {
            const record own = job->particles.start[b * BLOCK + l];
            real errors = 0;
            for (uint32_t k = 0; k < plan->edges.count; k++)
                if (is_row(job, plan->edges.first + k, l))
                    errors += begin_row(job, own, plan->edges.first + k, plan->first_edge + k, l);
            job->edge_errors[b].of[l] = errors;
        }
    }
}

void twill_reference_rows(cloth_kernels *table) {
    table->begin_rows = begin_rows;
}
