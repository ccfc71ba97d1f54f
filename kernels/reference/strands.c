/* Predicts the tension along each strand, which the sweeps would pass on only a cell at a time.
 *
 * If the particles went where the last substep's forces would take them, each chord would miss its
 * target. The changes of tension that mend all of a strand's misses at once solve a tridiagonal
 * system. They go into the chords' multipliers, and the sweeps do the moving. */
#include "kernels/reference/multiplier.h"
#include "kernels/reference/reference.h"

/* What elimination carries from one chord to the next. */
typedef struct chord_before {
    vec3 direction;
    real multiplier;
    real over_pivot, value;
} chord_before;

static void eliminate(const cloth_job *job, uint32_t slot, uint32_t l, real give,
                      chord_before *last) {
    const substep *s = &job->step;
    const strand_slot *knots = job->layout.strands.slots + slot;
    strand_work *work = job->strand_work + slot;
    const record near = job->guesses[index_of(knots[0].particle[l])];
    const record far = job->guesses[index_of(knots[1].particle[l])];
    const row_state *state = &job->rows[knots->copies[0][l] / BLOCK];
    const uint32_t lane = knots->copies[0][l] % BLOCK;
    const row r = {state->multiplier[lane], state->stiffness[lane], state->bias[lane]};

    const vec3 d = vec3_sub(record_xyz(far), record_xyz(near));
    const real squared = vec3_dot(d, d);
    const real over_length = inverse_length(squared);
    const vec3 direction = vec3_scale(over_length, d);
    const real compliance = s->chord_give * knots->compliance[l];
    const real share = spring_share(s, r, compliance, squared + squared);
    const real excess = r.stiffness * squared - r.bias - r.multiplier;
    const real length = squared * over_length;

    /* A miss of more than the chord's length is far from linear, and would feed on itself. */
    const real miss = real_min(
        real_max(share * over_length * excess / (r.stiffness + r.stiffness), -length), length);

    /* Where the strand turns, tension also moves the particle sideways, as far as the tension that
     * is already there lets it. */
    const real w = near.w * knots[0].lightness[l];
    const real sway = 1 / (1 + s->strand_tautness * w * (last->multiplier + r.multiplier));
    const real coupling = w * (1 - sway * (1 - vec3_dot(last->direction, direction)));
    const real ratio = coupling * last->over_pivot;
    const real pivot =
        give * (w + far.w * knots[1].lightness[l]) + s->undamped * compliance - ratio * coupling;
    const bool on = r.stiffness > 0;
    const real over_pivot = on ? 1 / pivot : 0;
    const real value = on ? (miss + coupling * last->value) * over_pivot : 0;
    *last = (chord_before){direction, r.multiplier, over_pivot, value};

    work->ratio[l] = on ? ratio : 0;
    work->value[l] = value;
    work->scale[l] = s->strand_gain * over_length;
    work->share[l] = share;
    work->multiplier[l] = r.multiplier;
    work->bias[l] = r.bias;
}

static void raise_tension(const cloth_job *job, uint32_t slot, uint32_t l, real tension) {
    const strand_work *work = job->strand_work + slot;
    const real multiplier = real_max(work->multiplier[l] + work->scale[l] * tension, 0);
    for (int end = 0; end < 2; end++) {
        const uint32_t copy = job->layout.strands.slots[slot].copies[end][l];
        row_state *state = &job->rows[copy / BLOCK];
        state->multiplier[copy % BLOCK] = multiplier;
        state->bias[copy % BLOCK] =
            work->bias[l] - work->share[l] * (multiplier - work->multiplier[l]);
    }
}

static void solve_strands(const cloth_job *job, uint32_t begin, uint32_t end) {
    const strand_table *strands = &job->layout.strands;
    EACH_ITEM(b, l, begin, end) {
        const span slots = strands->spans[b];
        const real give = strand_give(&job->step, slots);
        chord_before last = {{0, 0, 0}, 0, 0, 0};
        uint32_t slot = slots.first;
        for (; strands->slots[slot].copies[0][l] != no_chord(&job->layout); slot++)
            eliminate(job, slot, l, give, &last);
        for (real carried = 0; slot-- > slots.first;) {
            const real tension = job->strand_work[slot].value[l] + carried;
            raise_tension(job, slot, l, tension);
            carried = job->strand_work[slot].ratio[l] * tension;
        }
    }
}

void twill_reference_strands(cloth_kernels *table) {
    table->solve_strands = solve_strands;
}
