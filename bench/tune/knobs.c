#include "knobs.h"

#include "base/tuning.h"

typedef struct knob {
    const char *name;
    size_t offset;
} knob;

#define KNOB(name, member)                                                                         \
    { name, offsetof(tuning, member) }
#define STRANDS(name) KNOB("strands." #name, bake.strands.name)
#define ROWS(name) KNOB(#name, rows.name)
#define PACE(name) KNOB(#name, pace.name)
#define QUALITY(prefix, index)                                                                     \
    KNOB(prefix ".rate", qualities[index].rate), KNOB(prefix ".fall", qualities[index].fall),      \
        KNOB(prefix ".warm_start", qualities[index].warm_start),                                   \
                                                                                                   \
        KNOB(prefix ".flex", qualities[index].flex),                                               \
        KNOB(prefix ".iterations", qualities[index].iterations),                                   \
        KNOB(prefix ".least_iterations", qualities[index].least_iterations),                       \
        KNOB(prefix ".most_iterations", qualities[index].most_iterations)

static const knob knobs[] = {
    KNOB("hinge_scale", bake.hinge_scale),
    KNOB("unmixing_caution", bake.unmixing_caution),
    KNOB("crush", bake.crush),
    STRANDS(length),
    STRANDS(longest),
    STRANDS(width),
    STRANDS(slope),
    STRANDS(woven_slope),
    STRANDS(turn),
    STRANDS(length_cost),
    STRANDS(sharing_cost),
    STRANDS(clamp_reward),
    STRANDS(most_sharing),
    STRANDS(fewest_knots),

    ROWS(strand_lead),
    ROWS(strand_gain),
    ROWS(strand_tautness),
    ROWS(strand_give),
    ROWS(history),
    ROWS(penalty),
    ROWS(chord_penalty),
    ROWS(yarn_penalty),
    ROWS(shear_penalty),
    ROWS(tension_penalty),
    ROWS(yarn_tension_penalty),
    ROWS(starved_strain),
    ROWS(fewest_iterations),
    ROWS(settled_bending),
    ROWS(most_penalty),
    ROWS(retention),
    ROWS(forgiveness),
    ROWS(slack_share),
    ROWS(gain),
    ROWS(relaxation),
    ROWS(trust),
    ROWS(chord_slack),
    ROWS(solver_modulus),
    PACE(raise_at),
    PACE(lower_at),
    PACE(patience),
    PACE(foresight),
    PACE(falling),
    PACE(easing),
    QUALITY("fast", 0),
    QUALITY("default", 1),
    QUALITY("stiff", 2),
    QUALITY("accurate", 3),
};

static real *place_of(size_t index) {
    return (real *)((char *)&twill_tuning + knobs[index].offset);
}

size_t knob_count(void) {
    return sizeof knobs / sizeof *knobs;
}

const char *knob_name(size_t index) {
    return knobs[index].name;
}

double knob_value(size_t index) {
    return *place_of(index);
}

void knob_set(size_t index, double value) {
    *place_of(index) = (real)value;
}
