/* Predicts the tension along each strand, which the sweeps would pass on only a cell at a time.
 *
 * If the particles went where they are heading, each chord would miss its target. The changes of
 * tension that mend all of a strand's misses at once solve a tridiagonal system. They go into the
 * chords' multipliers, and the sweeps do the moving. */
#include "kernels/reference/reference.h"

/* What elimination carries from one chord to the next. */
typedef struct chord_before {
    vec3 direction;
    real tension;
    real over_pivot, value;
} chord_before;

static void eliminate(const cloth_job *job, uint32_t slot, uint32_t l, real give,
                      chord_before *last) {
    const strand_rule *rule = &job->step.strands;
    const strand_slot *knots = job->layout.strands.slots + slot;
    strand_work *work = job->strands.work + slot;
    const uint32_t ends[2] = {index_of(knots[0].particle[l]), index_of(knots[1].particle[l])};
    const record near = job->strands.guesses[ends[0]];
    const record far = job->strands.guesses[ends[1]];
    const record *start = job->particles.start;
    const real tension = rule->trust * job->tensions[slot].of[l];
    const real kept = rule->retention * tension;
    const real rest = knots->rest[l];
    const real before =
        vec3_length(vec3_sub(record_xyz(start[ends[1]]), record_xyz(start[ends[0]])));

    /* On fabric that stretches, chords have the share of its stiffness that the edges lack. */
    const real share = 1 - rule->reached * knots->saturation[l];
    const real compliance = knots->compliance[l] / share;
    const real both_w = near.w + far.w;
    const real taut = real_max(tension, before - rule->slack * rest);
    const bool on = 0 < real_min(real_min(real_min(rest, share), both_w), taut);

    const vec3 d = vec3_sub(record_xyz(far), record_xyz(near));
    const real squared = vec3_dot(d, d);
    const real over_length = inverse_length(squared);
    const vec3 direction = vec3_scale(over_length, d);
    const real length = squared * over_length;
    const real yield = before * compliance;
    const real explained = rest + tension * yield;
    const real target = explained + rule->forgiveness * (before - explained);

    /* A miss of more than the chord's length is far from linear, and would feed on itself. */
    const real miss =
        real_min(real_max(length - target + (tension - kept) * yield, -length), length);

    /* Where the strand turns, tension also moves the particle sideways, as far as the tension that
     * is already there lets it. */
    const real w = near.w * knots[0].lightness[l];
    const real sway = 1 / (1 + rule->tautness * w * (last->tension + tension));
    const real coupling = w * (1 - sway * (1 - vec3_dot(last->direction, direction)));
    const real ratio = coupling * last->over_pivot;
    const real diagonal = give * (w + far.w * knots[1].lightness[l]) + compliance;
    const real over_pivot = on ? 1 / (diagonal - ratio * coupling) : 0;
    const real value = on ? (miss + coupling * last->value) * over_pivot : 0;
    *last = (chord_before){direction, tension, over_pivot, value};

    const real firm = real_max(rule->penalty / both_w, rule->taut_penalty * tension);
    const real stiffness = firm * (over_length * over_length) / (1 + firm * compliance);
    job->tensions[slot].of[l] = on ? kept : 0;
    work->ratio[l] = on ? ratio : 0;
    work->value[l] = value;
    work->scale[l] = on ? over_length : 0;
    work->stiffness[l] = on ? REAL(0.5) * stiffness : 0;
    work->target[l] = on ? target * target : 0;
}

/* A chord only pulls. While it does, a penalty holds it near its target during the sweeps. */
static void raise_tension(const cloth_job *job, uint32_t slot, uint32_t l, real change) {
    strand_work *work = job->strands.work + slot;
    const real raised = real_max(job->tensions[slot].of[l] + work->scale[l] * change, 0);
    const real stiffness = raised > 0 ? work->stiffness[l] : 0;
    job->tensions[slot].of[l] = raised;
    work->stiffness[l] = stiffness;
    work->target[l] = stiffness * work->target[l] - raised;
}

static void solve_strands(const cloth_job *job, uint32_t begin, uint32_t end) {
    const strand_table *strands = &job->layout.strands;
    EACH_ITEM(b, l, begin, end) {
        const span slots = strands->spans[b];
        const real give = strand_give(&job->step, slots);
        chord_before last = {{0, 0, 0}, 0, 0, 0};
        uint32_t slot = slots.first;
        for (; strands->slots[slot].rest[l] > 0; slot++)
            eliminate(job, slot, l, give, &last);
        for (real carried = 0; slot-- > slots.first;) {
            const real change = job->strands.work[slot].value[l] + carried;
            raise_tension(job, slot, l, change);
            carried = job->strands.work[slot].ratio[l] * change;
        }
    }
}

void twill_reference_strands(cloth_kernels *table) {
    table->solve_strands = solve_strands;
}
