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
#define CHORDS(name) KNOB("chords." #name, strands.name)
#define QUALITY(prefix, index)                                                                     \
    KNOB(prefix ".rate", qualities[index].rate), KNOB(prefix ".fall", qualities[index].fall),      \
        KNOB(prefix ".flex", qualities[index].flex),                                               \
        KNOB(prefix ".iterations", qualities[index].iterations),                                   \
        KNOB(prefix ".least_iterations", qualities[index].least_iterations),                       \
        KNOB(prefix ".most_iterations", qualities[index].most_iterations)

static const knob knobs[] = {
    KNOB("hinge_scale", bake.hinge_scale),
    KNOB("unmixing_caution", bake.unmixing_caution),
    KNOB("weave_excess", bake.weave_excess),
    STRANDS(length),
    STRANDS(longest),
    STRANDS(width),
    STRANDS(slope),
    STRANDS(turn),
    STRANDS(length_cost),
    STRANDS(sharing_cost),
    STRANDS(clamp_reward),
    STRANDS(most_sharing),
    STRANDS(fewest_knots),
    CHORDS(lead),
    CHORDS(retention),
    CHORDS(forgiveness),
    CHORDS(slack),
    CHORDS(tautness),
    CHORDS(give),
    CHORDS(penalty),
    CHORDS(taut_penalty),
    CHORDS(reached),
    ROWS(penalty),
    ROWS(caution),
    ROWS(trend),
    ROWS(slack_share),
    ROWS(crush),
    ROWS(stitch_penalty),
    ROWS(stitch_retention),
    ROWS(stitch_time),
    ROWS(stitch_passes),
    ROWS(stitch_iterations),
    PACE(sweeps),
    PACE(touched_sweeps),
    PACE(aim),
    PACE(band),
    PACE(foresight),
    PACE(rise_time),
    PACE(ease_time),
    PACE(woven),
    KNOB("levels.burden", levels.burden),
    KNOB("levels.bending", levels.bending),
    KNOB("levels.load_sweeps", levels.load_sweeps),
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
