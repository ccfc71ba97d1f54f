/* A cloth's durable sections. The order of the calls below is the format. Arrays have an entry for
 * each of the caller's vertices, with zeros for unused ones. */
#include "constraints/leash.h"
#include "constraints/pressure.h"
#include "constraints/quick/quick.h"
#include "constraints/tether.h"
#include "model/paint.h"
#include "store/snapshot.h"
#include "store/source.h"
#include "store/store.h"

enum {
    BATCH = 64, /* vertices that pass through the stream at once */
    MOST_PARTS = 4
};

/* Where each particle's reals lie, in bytes. `first` may be NULL under STREAM_CHECK. */
typedef struct field {
    void *first;
    size_t offset, block_bytes, lane_bytes, part_bytes;
    uint32_t parts;
} field;

#define IN_BLOCKS(blocks, offset, parts)                                                           \
    ((field){blocks, offset, sizeof *(blocks), sizeof(real), sizeof(real_block), parts})
#define VECTORS(blocks) IN_BLOCKS(blocks, 0, 3)
#define POINTS(records)                                                                            \
    ((field){records, 0, BLOCK * sizeof(record), sizeof(record), sizeof(real), 3})

static real *part_of(field f, uint32_t p, uint32_t k) {
    return (void *)((char *)f.first + f.offset + p / BLOCK * f.block_bytes +
                    p % BLOCK * f.lane_bytes + k * f.part_bytes);
}

static uint32_t batch_size(const twill_pattern *pattern, uint32_t first) {
    return pattern->vertex_count - first < BATCH ? pattern->vertex_count - first : BATCH;
}

/* The particle that a vertex gives its value to: of welded vertices, the first counts. */
static uint32_t taker(const twill_pattern *pattern, uint32_t v) {
    const uint32_t p = pattern->particle_of[v];
    return p != NONE && pattern->vertex_of[p] == v ? p : NONE;
}

static void transfer_field(stream *s, const twill_pattern *pattern, field f) {
    real values[BATCH * MOST_PARTS];
    for (uint32_t first = 0; first < pattern->vertex_count; first += BATCH) {
        const uint32_t count = batch_size(pattern, first);
        for (uint32_t i = 0; s->out && i < count; i++)
            for (uint32_t k = 0, p = pattern->particle_of[first + i]; k < f.parts; k++)
                values[i * f.parts + k] = p == NONE ? 0 : *part_of(f, p, k);
        twill_stream_reals(s, values, (size_t)count * f.parts);
        for (uint32_t i = 0; s->mode == STREAM_READ && i < count; i++)
            for (uint32_t k = 0, p = taker(pattern, first + i); p != NONE && k < f.parts; k++)
                *part_of(f, p, k) = values[i * f.parts + k];
    }
}

/* A byte for each vertex. */
static void transfer_flags(stream *s, twill_cloth *cloth,
                           bool (*get)(const twill_cloth *cloth, uint32_t p),
                           void (*set)(twill_cloth *cloth, uint32_t p, bool value)) {
    const twill_pattern *pattern = cloth->pattern;
    uint32_t flags[BATCH] = {0};
    for (uint32_t first = 0; first < pattern->vertex_count; first += BATCH) {
        const uint32_t count = batch_size(pattern, first);
        for (uint32_t i = 0; s->out && i < count; i++)
            flags[i] = pattern->particle_of[first + i] != NONE &&
                       get(cloth, pattern->particle_of[first + i]);
        twill_stream_narrow(s, flags, count, 2);
        for (uint32_t i = 0; s->mode == STREAM_READ && i < count; i++)
            if (taker(pattern, first + i) != NONE)
                set(cloth, pattern->particle_of[first + i], flags[i] != 0);
    }
}

static void transfer_identity(void *object, stream *s) {
    pattern_identity *identity = object;
    identity->hash = twill_stream_long(s, identity->hash);
    twill_stream_doubles(s, &identity->shape, 1);
    twill_stream_doubles(s, &identity->area, 1);
}

static void match_pattern(stream *s, const pattern_source *source) {
    const pattern_identity *own = &source->identity;
    pattern_identity saved = *own;
    twill_stream_ahead(s, transfer_identity, &saved);
    if (saved.hash != own->hash || fabs(saved.shape - own->shape) > source->shape_tolerance ||
        fabs(saved.area - own->area) > 1e-3 * own->area)
        twill_stream_fail(s, TWILL_BAD_DATA, "has a cloth of another pattern");
}

/* Settings that an older file lacks stay as they are. */
static void transfer_setting_fields(void *object, stream *s) {
    for (const setting_field *f = twill_setting_fields;
         f->kind != NO_SETTING && twill_stream_more(s); f++) {
        void *at = (char *)object + f->offset;
        if (f->kind == FLAG_SETTING)
            twill_stream_flag(s, at);
        else if (f->kind == FLOAT_SETTING)
            twill_stream_floats(s, at, 1);
        else
            twill_stream_indices(s, at, 1, STREAM_ANY);
    }
}

static void transfer_settings(stream *s, twill_cloth *cloth) {
    twill_cloth_settings settings = cloth->settings;
    twill_stream_ahead(s, transfer_setting_fields, &settings);
    if (s->mode == STREAM_CHECK &&
        (twill_check_settings(&settings, NULL) != TWILL_OK ||
         (!cloth->job.outward &&
          twill_check_pressure(cloth->pattern, &settings, NULL) != TWILL_OK)))
        twill_stream_fail(s, TWILL_BAD_DATA, "has settings that cannot be right");
    if (s->mode == STREAM_CHECK && s->status == TWILL_OK)
        twill_stream_need(s, twill_cloth_reserve_for(cloth, &settings) &&
                                 twill_quick_reserve(cloth, &settings));
    if (s->mode == STREAM_READ)
        cloth->settings = settings;
}

/* Positions, here and below, are measured from the origin that comes first. */
static void transfer_motion(stream *s, twill_cloth *cloth) {
    twill_stream_place(s, &cloth->origin);
    twill_stream_rigid(s, &cloth->placement);
    transfer_field(s, cloth->pattern, POINTS(cloth->particles.start));
    transfer_field(s, cloth->pattern,
                   IN_BLOCKS(cloth->particles.motion, offsetof(motion_block, velocity), 3));
}

/* One factor, or one for each vertex. */
static void transfer_factors(stream *s, twill_cloth *cloth, twill_paint kind) {
    const twill_pattern *pattern = cloth->pattern;
    const bool varies = twill_stream_value(s, twill_paint_varies(cloth, kind), 1);
    if (s->mode == STREAM_CHECK &&
        !twill_stream_need(s, twill_reserve_any_paint(cloth, kind, varies)))
        return;
    real *factors = cloth->paint.room->factors[kind];
    if (varies)
        transfer_field(s, pattern, IN_BLOCKS((real_block *)factors, 0, 1));
    else
        twill_stream_reals(s, factors, 1);
    if (s->mode != STREAM_READ)
        return;
    for (uint32_t p = 0; p < padded_count(pattern); p++)
        factors[p] =
            real_min(real_max(factors[varies ? p : 0], least_factor(kind)), TWILL_MAX_FACTOR);
    cloth->paint.factors[kind] = factors;
}

static void transfer_paint(stream *s, twill_cloth *cloth) {
    static const char *const tags[PAINT_KINDS] = {"DENS", "STRE", "BEND", "FRIC", "DRAG", "LIFT"};
    for (uint32_t kind = 0; kind < PAINT_KINDS; kind++) {
        section own;
        if (twill_stream_open(s, tags[kind], cloth->paint.factors[kind] != NULL, &own)) {
            transfer_factors(s, cloth, (twill_paint)kind);
            twill_stream_close(s, &own);
        } else if (s->mode == STREAM_READ) {
            cloth->paint.factors[kind] = NULL;
        }
    }
    if (s->mode == STREAM_READ && cloth->paint.room)
        twill_apply_paint(cloth, UINT32_MAX);
}

static void transfer_layers(stream *s, twill_cloth *cloth) {
    const twill_pattern *pattern = cloth->pattern;
    section own;
    const bool masked = twill_stream_open(s, "MASK", cloth->paint.layers != NULL, &own);
    if (s->mode == STREAM_READ)
        cloth->paint.layers = masked ? cloth->paint.room->layers : NULL;
    if (!masked)
        return;
    if (s->mode == STREAM_CHECK)
        twill_stream_need(s, twill_reserve_vertex_layers(cloth));
    for (uint32_t v = 0; v < pattern->vertex_count; v++) {
        const uint32_t p = pattern->particle_of[v];
        uint32_t layers = s->out && p != NONE ? cloth->paint.layers[p] : 0;
        twill_stream_indices(s, &layers, 1, STREAM_ANY);
        if (s->mode == STREAM_READ && taker(pattern, v) != NONE)
            cloth->paint.room->layers[p] = layers;
    }
    twill_stream_close(s, &own);
}

static bool carries_mass(const twill_cloth *cloth) {
    for (uint32_t p = 0; p < padded_count(cloth->pattern); p++)
        if (cloth->particles.masses[p] != fabric_mass(cloth, p))
            return true;
    return false;
}

/* What each vertex carries beside its share of the fabric. */
static void transfer_masses(stream *s, twill_cloth *cloth) {
    const twill_pattern *pattern = cloth->pattern;
    section masses;
    for (uint32_t p = 0; s->mode == STREAM_READ && p < padded_count(pattern); p++)
        cloth->particles.masses[p] = fabric_mass(cloth, p);
    if (!twill_stream_open(s, "MASS", s->mode == STREAM_WRITE && carries_mass(cloth), &masses))
        return;
    for (uint32_t v = 0; v < pattern->vertex_count; v++) {
        const uint32_t p = pattern->particle_of[v];
        real added = p == NONE ? 0 : cloth->particles.masses[p] - fabric_mass(cloth, p);
        twill_stream_reals(s, &added, 1);
        if (s->mode == STREAM_READ && taker(pattern, v) != NONE)
            cloth->particles.masses[p] += real_max(added, 0);
    }
    twill_stream_close(s, &masses);
}

static void transfer_pins(stream *s, twill_cloth *cloth) {
    transfer_flags(s, cloth, is_pinned, twill_cloth_load_particle);
    transfer_field(s, cloth->pattern, VECTORS(cloth->job.pin_goals));
}

static void transfer_forces(stream *s, twill_cloth *cloth) {
    section forces;
    const bool forced = twill_stream_open(s, "FORC", cloth->job.host_forces != NULL, &forces);
    if (forced && s->mode == STREAM_CHECK)
        twill_stream_need(s, twill_cloth_reserve_forces(cloth));
    if (forced) {
        transfer_field(s, cloth->pattern, VECTORS(cloth->forces));
        twill_stream_close(s, &forces);
    }
    if (s->mode == STREAM_READ)
        cloth->job.host_forces = forced ? cloth->forces : NULL;
}

static void transfer_spheres(stream *s, const twill_pattern *pattern, moving_spheres spheres) {
    transfer_field(s, pattern, IN_BLOCKS(spheres.now, offsetof(sphere_block, radius), 1));
    transfer_field(s, pattern, IN_BLOCKS(spheres.now, offsetof(sphere_block, center), 3));
    transfer_field(s, pattern, VECTORS(spheres.goals));
}

static bool leash_made_pin(const twill_cloth *cloth, uint32_t p) {
    return cloth->pose.made_pins[p / BLOCK] >> p % BLOCK & 1;
}

static void note_made_pin(twill_cloth *cloth, uint32_t p, bool made) {
    cloth->pose.made_pins[p / BLOCK] |= (uint32_t)made << p % BLOCK;
}

static bool is_scaled(const twill_cloth *cloth) {
    const cloth_pose *pose = &cloth->pose;
    bool scaled = pose->following;
    for (uint32_t p = 0; p < padded_count(cloth->pattern); p++)
        scaled |=
            pose->radii[p / BLOCK].of[p % BLOCK] != pose->leashes.now[p / BLOCK].radius[p % BLOCK];
    return scaled;
}

/* The radii as the host gave them, unless they are those in force. */
static void transfer_reel(stream *s, twill_cloth *cloth) {
    cloth_pose *pose = &cloth->pose;
    section reel;
    if (twill_stream_open(s, "REEL", s->mode == STREAM_WRITE && is_scaled(cloth), &reel)) {
        transfer_field(s, cloth->pattern, IN_BLOCKS(pose->radii, 0, 1));
        twill_stream_flag(s, &pose->following);
        twill_stream_flag(s, &pose->was_reset);
        twill_stream_close(s, &reel);
        return;
    }
    for (uint32_t b = 0; s->mode == STREAM_READ && b < cloth->pattern->block_count; b++)
        memcpy(&pose->radii[b], pose->leashes.now[b].radius, sizeof(real_block));
}

static void transfer_pull(stream *s, twill_cloth *cloth) {
    section pull;
    if (!twill_stream_open(s, "PULL", cloth->job.controls.frequencies != NULL, &pull))
        return;
    if (s->mode == STREAM_CHECK)
        twill_stream_need(s, twill_reserve_pull(cloth));
    transfer_field(s, cloth->pattern, IN_BLOCKS(cloth->pose.frequencies, 0, 1));
    twill_stream_close(s, &pull);
    if (s->mode == STREAM_READ)
        cloth->job.controls.frequencies = cloth->pose.frequencies;
}

static void transfer_leash(stream *s, twill_cloth *cloth) {
    const twill_pattern *pattern = cloth->pattern;
    cloth_pose *pose = &cloth->pose;
    section leash;
    section backstops;
    bool backstopped = false;
    if (s->mode == STREAM_READ && pose->made_pins)
        memset(pose->made_pins, 0, pattern->block_count * sizeof *pose->made_pins);
    if (s->mode == STREAM_READ) {
        pose->reeling = pose->following = pose->was_reset = false;
        cloth->job.controls.frequencies = NULL;
    }
    const bool leashed = twill_stream_open(s, "LEAS", cloth->job.leashes.now != NULL, &leash);
    if (leashed) {
        if (s->mode == STREAM_CHECK)
            twill_stream_need(s, twill_reserve_leash(cloth));
        transfer_spheres(s, pattern, pose->leashes);
        transfer_field(s, pattern, VECTORS(pose->normals));
        transfer_flags(s, cloth, leash_made_pin, note_made_pin);
        backstopped = twill_stream_open(s, "BACK", cloth->job.backstops.now != NULL, &backstops);
        if (backstopped) {
            transfer_spheres(s, pattern, pose->backstops);
            transfer_field(s, pattern, IN_BLOCKS(pose->backstop_depths, 0, 1));
            twill_stream_close(s, &backstops);
        }
        transfer_reel(s, cloth);
        transfer_pull(s, cloth);
        twill_stream_close(s, &leash);
    }
    if (s->mode == STREAM_READ) {
        cloth->job.leashes = leashed ? pose->leashes : (moving_spheres){0};
        cloth->job.backstops = backstopped ? pose->backstops : (moving_spheres){0};
        twill_scale_leash(cloth);
    }
}

static void transfer_joints(stream *s, twill_cloth *cloth, uint32_t joint_count) {
    const twill_pattern *pattern = cloth->pattern;
    skin_block *skin = cloth->pose.skin;
    if (s->mode == STREAM_READ)
        memset(skin, 0, pattern->block_count * sizeof *skin);
    for (uint32_t v = 0; v < pattern->vertex_count; v++) {
        const uint32_t p = pattern->particle_of[v];
        uint32_t joints[4] = {0};
        for (uint32_t k = 0; s->out && p != NONE && k < 4; k++)
            joints[k] = index_of(skin[p / BLOCK].joints[k][p % BLOCK]) / 3;
        twill_stream_indices(s, joints, 4, joint_count);
        for (uint32_t k = 0; s->mode == STREAM_READ && taker(pattern, v) != NONE && k < 4; k++)
            skin[p / BLOCK].joints[k][p % BLOCK] = ref_of(3 * joints[k]);
    }
}

static void transfer_skin(stream *s, twill_cloth *cloth) {
    uint32_t joint_count = 0;
    section skin;
    if (twill_stream_open(s, "SKIN", cloth->pose.joint_count > 0, &skin)) {
        joint_count = twill_stream_value(s, cloth->pose.joint_count, TWILL_MAX_JOINTS);
        if (s->mode == STREAM_CHECK)
            twill_stream_need(s, twill_reserve_skin(cloth, joint_count));
        transfer_joints(s, cloth, joint_count);
        transfer_field(s, cloth->pattern,
                       IN_BLOCKS(cloth->pose.skin, offsetof(skin_block, weights), 4));
        twill_stream_close(s, &skin);
    }
    if (s->mode == STREAM_READ)
        cloth->pose.joint_count = joint_count;
    if (s->mode == STREAM_READ && joint_count > 0)
        twill_bind_skin(cloth);
}

static void transfer_frame(stream *s, cloth_frame *frame) {
    section root;
    const bool known = twill_stream_open(s, "ROOT", frame->known, &root);
    if (s->mode == STREAM_READ)
        frame->known = known;
    if (!known)
        return;
    twill_stream_rigid(s, &frame->before);
    twill_stream_rigid(s, &frame->now);
    twill_stream_rigid(s, &frame->goal);
    STREAM_ITEMS(s, &frame->before_dt, 1);
    twill_stream_close(s, &root);
}

static void transfer_past(stream *s, twill_cloth *cloth) {
    section past;
    const bool known = twill_stream_open(s, "PAST", cloth->past.known, &past);
    if (known) {
        if (s->mode == STREAM_CHECK)
            twill_stream_need(s, twill_cloth_reserve_past(cloth));
        transfer_field(s, cloth->pattern, POINTS(cloth->past.start));
        twill_stream_close(s, &past);
    }
    if (s->mode == STREAM_READ) {
        forget_past(cloth);
        cloth->past.known = known;
    }
}

static void transfer_rest(stream *s, twill_cloth *cloth) {
    STREAM_ITEMS(s, &cloth->pace.rest_time, 1);
    twill_stream_indices(s, &cloth->recoveries, 1, STREAM_ANY);
    twill_stream_flag(s, &cloth->recovered);
    twill_stream_flag(s, &cloth->asleep);
    if (s->mode == STREAM_READ) {
        cloth->pops = 0;
        cloth->solved = false;
    }
    if (twill_stream_more(s))
        twill_stream_indices(s, &cloth->pops, 1, STREAM_ANY);
}

static void in_section(stream *s, const char *tag, twill_cloth *cloth,
                       void (*transfer)(stream *s, twill_cloth *cloth)) {
    section own;
    if (twill_stream_enter(s, tag, &own)) {
        transfer(s, cloth);
        twill_stream_close(s, &own);
    }
}

void twill_transfer_cloth(stream *s, twill_cloth *cloth) {
    section pattern;
    if (twill_stream_open(s, "PATT", true, &pattern)) {
        match_pattern(s, cloth->pattern->source);
        twill_stream_close(s, &pattern);
    }
    in_section(s, "SETT", cloth, transfer_settings);
    in_section(s, "MOVE", cloth, transfer_motion);
    transfer_paint(s, cloth);
    transfer_layers(s, cloth);
    transfer_masses(s, cloth);
    in_section(s, "PINS", cloth, transfer_pins);
    transfer_forces(s, cloth);
    transfer_leash(s, cloth);
    transfer_skin(s, cloth);
    transfer_frame(s, &cloth->frame);
    transfer_past(s, cloth);
    in_section(s, "REST", cloth, transfer_rest);
}
