/* One moving instance of a pattern. */
#ifndef TWILL_MODEL_CLOTH_H
#define TWILL_MODEL_CLOTH_H

#include "bake/pattern.h"
#include "kernels/boxes.h"
#include "kernels/cloth_kernels.h"
#include "model/levels.h"
#include "model/scratch.h"
#include "model/track.h"

/* A cloth's kinetic and gravitational energy since the host last drove it, span by span. */
typedef struct energy_watch {
    real time;    /* s into this span; 0 where the watch starts again */
    real kinetic; /* J, after the last step */
    real energy;  /* J, now, over the last span's peak */
    real peak;    /* J, likewise, the most in this span */
    real gains;   /* spans in a row that had a higher peak than the one before */
} energy_watch;

/* What one step leaves for the next to go by. */
typedef struct cloth_pace {
    real last_dt;      /* s, of the last substep; 0 if there is none to go by */
    real usual_dt;     /* s, the longest of late */
    real penalty;      /* 1/s^2, that the strain has called for; 0 before the first step */
    real lasting;      /* the part of that which is no passing peak */
    real used_penalty; /* in the last substep */
    real error;        /* the mean strain that the fabric does not explain */
    real rest_time;    /* s for which it has been slow enough to sleep */
    vec3 center;       /* of mass, from the origin */
    vec3 spin;         /* rad/s, of the rigid motion with the same angular momentum */
    energy_watch watch;
} cloth_pace;

/* The character's root, which the cloth may be carried along with. */
typedef struct cloth_frame {
    rigid before, now, goal;
    real before_dt; /* s from `before` to `now`; 0 if it was still */
    bool known;
} cloth_frame;

static inline void advance_frame(cloth_frame *frame, real dt) {
    *frame = (cloth_frame){frame->now, frame->goal, frame->goal, dt, true};
}

/* The positions at the start of the last step, for a cloth that is read between steps. */
typedef struct cloth_past {
    record *start, *shown;
    bool known;   /* whether `start` holds them */
    bool showing; /* whether `shown` holds a moment that the host has asked for. It is no state */
} cloth_past;

/* The animated pose, and the limits around it. The job names the spheres that are in use. */
typedef struct cloth_pose {
    moving_spheres leashes, backstops; /* the leashes' goals are the pose */
    vec3_block *normals;               /* at the end of the next step */
    real_block *backstop_depths;       /* m back along the normal to the sphere's centre */
    uint32_t *made_pins;               /* for each block, a bit for each pin that the leash made */
    skin_block *skin;
    record *joints;
    uint32_t joint_count;           /* 0 without a skin */
    real_block *radii, *goal_radii; /* m, as the host gave them, and times the scale */
    real_block *frequencies;        /* in the job while there is a pull */
    bool reeling;                   /* the leashes may not have their goal radii yet */
    bool following;                 /* it is not simulated, and lies on its pose */
    bool was_reset;                 /* since the last step */
} cloth_pose;

enum {
    PAINT_KINDS = TWILL_PAINT_LIFT + 1
};

/* What the host has painted on each particle. An array is NULL where there is none. */
typedef struct cloth_paint {
    const real *factors[PAINT_KINDS];
    const uint32_t *layers;
    struct paint_room *room;
} cloth_paint;

/* A carry in this step, which what lies near the cloth may follow. It is no state. */
typedef struct cloth_pop {
    rigid change;
    box near;             /* in the world, before it */
    twill_cloth *earlier; /* the cloth that was carried before this one, or NULL */
    bool carried;
} cloth_pop;

/* What a rope has beside a cloth's state. */
typedef struct cloth_rope {
    real_block *tensions; /* N, for each of its slots */
    real *work;
    const struct rope_slot *slots; /* the pattern's, under the cloth's paint */
    real compliance;               /* likewise */
} cloth_rope;

typedef struct cloth_attached {
    uint32_t first;  /* 1 more than the place of its first set of attachments; 0 for none */
    bool held;       /* in this substep, something holds it up, or what it is attached to */
    real mass;       /* kg, of all those */
    uint32_t *marks; /* for each block, a bit for each particle at or beside a short attachment */
} cloth_attached;

struct twill_cloth {
    heap heap;
    twill_world *world;
    twill_pattern *pattern;
    uint32_t index; /* in the world's list, which keeps the order of creation */
    uint64_t id;
    twill_cloth_settings settings;
    void *user;
    place origin; /* changes only between steps */
    particles particles;
    uint32_t jumps; /* counts teleports and new positions, after which contacts are stale */
    bool supported; /* by contact or a leash, in this substep or the last */
    bool asleep;
    bool support_unknown;            /* it was restored asleep without its contacts */
    struct cloth_contact *contact;   /* belongs to contact, and lies in this cloth's heap */
    struct cloth_quick *quick;       /* the same for quick contact */
    struct cloth_coupling *coupling; /* with rigid bodies; NULL until one comes near */
    cloth_levels levels;             /* belongs to the multilevel pass */
    cloth_rope rope;
    cloth_attached attached;

    cloth_job job; /* owns the rest of the state; twill_cloth_job keeps its particles current */
    cloth_scratch scratch; /* its own; in a step it may use a worker's */
    uint32_t load_changes; /* counts changes of pins and masses */
    uint16_t *pins;        /* for each block, a bit for each pinned particle; none for padding */
    rigid placement;       /* takes the pattern's space to the world, for unused vertices */
    record *good;          /* the positions at the start of the step; scratch between steps */
    sum_block *pushes;     /* in the job while there is air or a force */
    vec3_block *forces;    /* the host's, likewise */
    struct tether_work *tether_work;
    uint32_t tethered_at; /* the count of load changes that the tethers were measured for */
    cloth_pose pose;
    cloth_frame frame;
    cloth_past past;
    cloth_paint paint;
    pattern_scales scales; /* the pattern's, under that paint; so are the figures in job.layout */
    track track;           /* of its pins, or else of its pose */
    cloth_pop pop;
    uint32_t pops;
    cloth_pace pace;
    budget budget; /* of the last step */
    bool solved;   /* its rows are those of its last substep. It is no state */
    bool recovered;
    uint32_t recoveries;
    struct given_mesh *given; /* for casts and tangents; NULL until they need it */
};

/* Every worker reads the job, so it is written only when it has changed. */
static inline cloth_job *twill_cloth_job(twill_cloth *cloth) {
    if (memcmp(&cloth->job.particles, &cloth->particles, sizeof cloth->particles) != 0)
        cloth->job.particles = cloth->particles;
    return &cloth->job;
}

/* Exact contact needs triangles. */
static inline bool is_quick(const twill_cloth *cloth) {
    return cloth->settings.contact == TWILL_CONTACT_QUICK || cloth->pattern->rope;
}

/* It is in no island, and touches nothing. */
static inline bool is_left_out(const twill_cloth *cloth) {
    return cloth->settings.paused || cloth->pose.following;
}

static inline bool is_idle(const twill_cloth *cloth) {
    return cloth->asleep || is_left_out(cloth);
}

static inline bool is_pulled(const twill_cloth *cloth, uint32_t particle) {
    const real_block *frequencies = cloth->job.controls.frequencies;
    return frequencies && frequencies[particle / BLOCK].of[particle % BLOCK] > 0;
}

static inline real factor_at(const twill_cloth *cloth, twill_paint kind, uint32_t particle) {
    return cloth->paint.factors[kind] ? cloth->paint.factors[kind][particle] : 1;
}

/* kg, without what the particle carries. */
static inline real fabric_mass(const twill_cloth *cloth, uint32_t particle) {
    return cloth->pattern->rest[particle].w * factor_at(cloth, TWILL_PAINT_DENSITY, particle);
}

static inline real friction_at(const twill_cloth *cloth, uint32_t particle) {
    return particle_fabric(cloth->pattern, particle)->friction *
           factor_at(cloth, TWILL_PAINT_FRICTION, particle);
}

/* A bit for each of some particles that passes through a collider on these layers. */
static inline uint32_t passing_lanes(const twill_cloth *cloth, const record_ref *own,
                                     uint32_t count, uint32_t layers) {
    uint32_t lanes = 0;
    for (uint32_t l = 0; cloth->paint.layers && l < count; l++)
        lanes |= (uint32_t) !(cloth->paint.layers[index_of(own[l])] & layers) << l;
    return lanes;
}

static inline bool is_fastened(const twill_cloth *cloth, uint32_t particle) {
    return cloth->attached.first && cloth->attached.marks[particle / BLOCK] >> particle % BLOCK & 1;
}

/* The positions that are drawn: those now, or at the moment that the host has asked for. */
static inline record *shown_points(const twill_cloth *cloth) {
    return cloth->past.showing ? cloth->past.shown : cloth->particles.start;
}

static inline void forget_past(twill_cloth *cloth) {
    cloth->past.known = cloth->past.showing = false;
}

/* Farther than anything is from anything, and still finite when squared. */
#define UNLIMITED REAL(1e15)

static inline bool is_pinned(const twill_cloth *cloth, uint32_t particle) {
    return cloth->job.inverse_masses[particle / BLOCK].of[particle % BLOCK] == 0;
}

/* m, at the start of the substep. */
static inline real stitch_gap(const twill_cloth *cloth, const stitch *s) {
    const record *points = cloth->particles.start;
    const vec3 a = record_xyz(points[s->a]);
    const vec3 goal = vec3_step(a, s->t, vec3_sub(record_xyz(points[s->b]), a));
    return vec3_length(vec3_sub(record_xyz(points[s->particle]), goal));
}

/* One particle's vector, in an array of blocks. */
static inline vec3 blocks_get(const vec3_block *blocks, uint32_t particle) {
    return block_get(&blocks[particle / BLOCK], particle % BLOCK);
}

static inline void blocks_set(vec3_block *blocks, uint32_t particle, vec3 value) {
    block_set(&blocks[particle / BLOCK], particle % BLOCK, value);
}

/* Each makes optional arrays if they are not there yet, and gives false when memory runs out. */
bool twill_cloth_reserve_loads(twill_cloth *cloth);
bool twill_cloth_reserve_forces(twill_cloth *cloth);
bool twill_cloth_reserve_past(twill_cloth *cloth);

typedef enum setting_kind {
    NO_SETTING,
    WORD_SETTING, /* a uint32_t or an enum */
    FLOAT_SETTING,
    FLAG_SETTING
} setting_kind;

typedef struct setting_field {
    size_t offset;
    setting_kind kind;
} setting_field;

/* Every setting, in the order in which snapshots hold them, and then NO_SETTING. */
extern const setting_field twill_setting_fields[];

bool twill_same_settings(const twill_cloth_settings *a, const twill_cloth_settings *b);
twill_status twill_check_settings(const twill_cloth_settings *settings, twill_error *error);

void twill_cloth_wake(twill_cloth *cloth);

/* Wakes the cloths that may be lying on it. */
void twill_cloth_wake_others(const twill_cloth *cloth);

/* Forgets multipliers and the integrator's history, which no longer fit the positions. */
void twill_cloth_forget_forces(twill_cloth *cloth);

/* The same, and brings it to rest. */
void twill_cloth_stop(twill_cloth *cloth);

/* Moves the origin near to `toward`, which is measured from it, if that is far from it. */
void twill_cloth_move_origin(twill_cloth *cloth, vec3 toward);

/* Moves the cloth, its pins, its pose and its frame at once, and turns its motion with them. */
void twill_cloth_displace(twill_cloth *cloth, rigid by);

/* The same, but leaves where the host wants them at the end of the next step. */
void twill_cloth_carry(twill_cloth *cloth, rigid by);

/* Sets one of the goals of pins or leashes, and wakes the cloth if it has changed. */
void twill_cloth_aim(twill_cloth *cloth, vec3_block *goals, uint32_t particle, vec3 goal);

/* The cloth's motion as a whole. */
typedef struct cloth_motion {
    vec3 center;
    vec3 velocity, spin;
    real mass;    /* kg */
    real energy;  /* J, kinetic */
    real fastest; /* m/s */
    bool finite;
} cloth_motion;

cloth_motion twill_cloth_motion(twill_cloth *cloth);

/* The angular velocity of a body with this momentum and these second moments about its centre. */
vec3 twill_spin_of(vec3 momentum, vec3 squares, vec3 products);

/* The rigid move that would give `points` the momentum of coasting, as if it were a motion: in
 * full, or only the turn about a pin. `pin` may be NONE. */
cloth_motion twill_cloth_drift(twill_cloth *cloth, uint32_t pin);

/* Leaves the unit normals of the cloth at `positions` in `points`, which is scratch between steps.
 */
void twill_cloth_find_normals(twill_cloth *cloth, record *positions);

/* Sets `swept` for the four lanes that the particle is in. */
void twill_cloth_count_swept(twill_cloth *cloth, uint32_t p);

/* Gives the particle its inverse mass, after a change of its mass or its pin. */
void twill_cloth_load_particle(twill_cloth *cloth, uint32_t p, bool pinned);

/* Around the moves that the pins have still to make in this step. */
box twill_pin_moves(const twill_cloth *cloth);

/* Pins the particle where it is, or releases it. Gives false if it already was so. */
bool twill_cloth_set_pin(twill_cloth *cloth, uint32_t particle, bool pinned);

#endif
