/* Pops: pins, a pose or a collider that jump or spin in one step, with no teleport.
 *
 * A cloth is carried by the rigid part of its pins' move, less what their last velocity explains,
 * and the step simulates what is left. Cloths and colliders near it that made the same jump are
 * carried by the very same change, so that they lie on each other as before. Any other collider
 * that jumps arrives at once. */
#include "base/fit.h"
#include "constraints/contact/state.h"
#include "constraints/leash.h"
#include "step/step.h"

enum {
    MOST_SAMPLES = 96
};

/* Points that stand for an object, at the start and the end of the step. */
typedef struct samples {
    point_pair pairs[MOST_SAMPLES];
    uint32_t count;
    bool turns;         /* whether they can tell a turn */
    bool deforms;       /* whether the fastest counts, and not the mean */
    const rigid *poses; /* the two of a rigid object, whose turn needs no fit; or NULL */
} samples;

typedef struct pop_step {
    twill_world *world;
    const pop_tuning *tuning;
    real dt;
    vec3 up;
    twill_cloth *latest; /* to be carried by its own pop */
} pop_step;

static const rigid no_change = {{0, 0, 0}, {{0, 0, 0}, 1}};

/* A bit for each of a block's particles that is pinned, or else that has a leash. */
static uint32_t anchors_of(const twill_cloth *cloth, uint32_t b, bool by_pins) {
    if (by_pins)
        return cloth->pins[b];
    uint32_t leashed = 0;
    for (uint32_t l = 0; l < cloth->pattern->layout.plans[b].live; l++)
        leashed |= (uint32_t)(cloth->job.leashes.now[b].radius[l] < UNLIMITED) << l;
    return leashed;
}

static point_pair anchor_path(const twill_cloth *cloth, uint32_t p, bool by_pins) {
    const moving_spheres *pose = &cloth->job.leashes;
    const vec3 from = by_pins ? record_xyz(cloth->particles.start[p])
                              : block_get(&pose->now[p / BLOCK].center, p % BLOCK);
    const vec3 to = blocks_get(by_pins ? cloth->job.pin_goals : pose->goals, p);
    return (point_pair){place_add(cloth->origin, from), place_add(cloth->origin, to)};
}

/* Takes every anchor while there is room, and then thins them out. Pins that have been brought
 * together, as by two hands that pass each other, can swap places with no turn of the cloth. */
static void sample_anchors(const pop_step *step, const twill_cloth *cloth, bool by_pins,
                           samples *s) {
    const twill_pattern *pattern = cloth->pattern;
    uint32_t chosen[MOST_SAMPLES];
    uint32_t seen = 0;
    uint32_t stride = 1;
    s->count = 0;
    s->deforms = false;
    s->poses = NULL;
    for (uint32_t b = 0; b < pattern->block_count; b++) {
        for (uint64_t left = anchors_of(cloth, b, by_pins); left;) {
            const uint32_t p = b * BLOCK + take_bit(&left);
            if ((seen++ & (stride - 1)) != 0)
                continue;
            if (s->count == MOST_SAMPLES) {
                for (s->count = 0; s->count < MOST_SAMPLES / 2; s->count++)
                    chosen[s->count] = chosen[2 * (size_t)s->count];
                stride *= 2;
            }
            chosen[s->count++] = p;
        }
    }
    real spread = 0;
    real rest_spread = 0;
    for (uint32_t k = 0; k < s->count; k++) {
        s->pairs[k] = anchor_path(cloth, chosen[k], by_pins);
        spread += vec3_length(place_sub(s->pairs[k].from, s->pairs[0].from));
        rest_spread += vec3_length(
            vec3_sub(record_xyz(pattern->rest[chosen[k]]), record_xyz(pattern->rest[chosen[0]])));
    }
    s->turns = spread > step->tuning->least_spread * rest_spread;
}

/* Gives false if nothing holds it. */
static bool sample_cloth(const pop_step *step, const twill_cloth *cloth, samples *s) {
    sample_anchors(step, cloth, true, s);
    if (s->count == 0 && cloth->job.leashes.now)
        sample_anchors(step, cloth, false, s);
    return s->count > 0;
}

/* A rigid shape is taken at the corners of its box. */
static void sample_collider(const twill_collider *c, samples *s) {
    const uint32_t count = c->deforming ? c->patchwork.vertex_count : 8;
    const box own = c->shape == TWILL_SHAPE_PLANE ? box_grow(box_at((vec3){0, 0, 0}), 1)
                                                  : box_grow(c->trees[0].bounds, c->most_radius);
    s->count = 0;
    s->turns = true;
    s->deforms = c->deforming;
    s->poses = c->deforming ? NULL : c->poses;
    for (uint32_t k = 0; k < count; k += (count - 1) / MOST_SAMPLES + 1) {
        const vec3 corner = {k & 1 ? own.high.x : own.low.x, k & 2 ? own.high.y : own.low.y,
                             k & 4 ? own.high.z : own.low.z};
        const vec3 from = c->deforming ? record_xyz(c->points[0][k]) : corner;
        const vec3 to = c->deforming ? record_xyz(c->points[1][k]) : corner;
        s->pairs[s->count++] = (point_pair){moved_place(c->poses[0], place_of(from)),
                                            moved_place(c->poses[1], place_of(to))};
    }
}

static quat turn_of(const pop_step *step, const samples *s, const rigid_fit *fit) {
    if (s->poses)
        return quat_mul(s->poses[1].turn, quat_inverse(s->poses[0].turn));
    return s->turns ? twill_fit_turn(s->pairs, s->count, fit, step->up) : no_change.turn;
}

static movement measure(const pop_step *step, const samples *s) {
    const rigid_fit fit = twill_fit_means(s->pairs, s->count);
    const double slight = step->tuning->slight_turn;
    movement m = {.velocity = vec3_scale(1 / step->dt, place_sub(fit.to, fit.from))};
    m.speed = vec3_length(m.velocity);
    for (const point_pair *p = s->pairs; s->deforms && p != s->pairs + s->count; p++)
        m.speed = real_max(vec3_length(place_sub(p->to, p->from)) / step->dt, m.speed);
    if (fit.change > slight * slight * fit.spread)
        m.spin = vec3_scale(1 / step->dt, twill_turn_vector(turn_of(step, s, &fit)));
    return m;
}

/* A pop is faster than the last calm step by more than its limit. If the step after it goes on
 * alike, it was a hard start, and that step is calm. A limit of 0 is never passed. */
static bool is_pop(const pop_step *step, const track *past, movement m, real distance, real angle) {
    const real rate = 1 / real_min(step->dt, step->tuning->usual_step);
    const real share = step->tuning->same_share;
    const movement last = past->last;
    const bool jumps =
        distance > 0 && m.speed > distance * rate + past->calm.speed &&
        real_max(vec3_length(vec3_sub(m.velocity, last.velocity)), real_abs(m.speed - last.speed)) >
            distance * rate + share * last.speed;
    const bool spins =
        angle > 0 && vec3_length(m.spin) > angle * rate + vec3_length(past->calm.spin) &&
        vec3_length(vec3_sub(m.spin, last.spin)) > angle * rate + share * vec3_length(last.spin);
    return past->unknown == 0 && (jumps || spins);
}

static void follow(track *past, movement m, bool popped) {
    *past = (track){m, popped ? past->calm : m, 0};
}

static bool explains(const pop_step *step, const samples *s, rigid change) {
    const double share = step->tuning->most_misfit;
    return twill_misfit(s->pairs, s->count, change) <
           share * share * twill_misfit(s->pairs, s->count, no_change);
}

/* A carried cloth that was near the samples: one whose change explains their move, if there is one.
 */
static const twill_cloth *find_leader(const pop_step *step, const samples *s, bool *explained) {
    const twill_cloth *near = NULL;
    box bounds = box_at(place_sub(s->pairs[0].from, no_change.origin));
    for (uint32_t k = 1; step->latest && k < s->count; k++)
        bounds = box_with(bounds, place_sub(s->pairs[k].from, no_change.origin));
    *explained = false;
    for (const twill_cloth *other = step->latest; other && !*explained; other = other->pop.earlier)
        if (boxes_overlap(bounds, other->pop.near)) {
            near = other;
            *explained = explains(step, s, other->pop.change);
        }
    return near;
}

static void carry_cloth(twill_cloth *cloth, rigid change) {
    twill_cloth_carry(cloth, change);
    twill_follow_pose(cloth);
    cloth->jumps++;
    cloth->pops += !cloth->pop.carried;
    cloth->pop.carried = true;
}

static void lead(pop_step *step, twill_cloth *cloth, const samples *s) {
    const rigid_fit fit = twill_fit_means(s->pairs, s->count);
    rigid change = {{0, 0, 0}, turn_of(step, s, &fit)};
    const place turned = moved_place(change, fit.from);
    change.origin = (place){fit.to.x - turned.x, fit.to.y - turned.y, fit.to.z - turned.z};
    if (!explains(step, s, change))
        return;
    change.origin = place_add(
        change.origin, quat_rotate(change.turn, vec3_scale(-step->dt, cloth->track.calm.velocity)));
    cloth->pop.change = change;
    cloth->pop.near = box_grow(box_at(place_sub(fit.from, no_change.origin)),
                               step->tuning->reach * cloth->pattern->size);
    cloth->pop.earlier = step->latest;
    step->latest = cloth;
    carry_cloth(cloth, change);
}

static bool may_pop(const twill_cloth *cloth) {
    return !is_idle(cloth) && (cloth->settings.pop_distance > 0 || cloth->settings.pop_angle > 0);
}

static bool follow_leader(const pop_step *step, twill_cloth *cloth, const samples *s) {
    bool explained = false;
    const twill_cloth *leader = find_leader(step, s, &explained);
    if (explained)
        carry_cloth(cloth, leader->pop.change);
    return explained;
}

static bool hangs_still(const twill_cloth *cloth) {
    if (cloth->job.leashes.now)
        return false;
    const box moves = twill_pin_moves(cloth);
    return vec3_dot(moves.low, moves.low) + vec3_dot(moves.high, moves.high) == 0;
}

/* In a step that was cut short, the pins have made the moves of all of it. */
static void watch_cloth(pop_step *step, twill_cloth *cloth) {
    const real distance = cloth->settings.pop_distance;
    const real angle = cloth->settings.pop_angle;
    samples s;
    cloth->pop.carried = false;
    if (!may_pop(cloth) || hangs_still(cloth) || !sample_cloth(step, cloth, &s)) {
        cloth->track = (track){.unknown = (real)(!is_idle(cloth) && !may_pop(cloth))};
        return;
    }
    const movement m = measure(step, &s);
    if (step->world->skipped_time > 0 || is_pop(step, &cloth->track, m, distance, angle)) {
        const bool settled = follow_leader(step, cloth, &s) && sample_cloth(step, cloth, &s) &&
                             !is_pop(step, &cloth->track, measure(step, &s), distance, angle);
        if (!settled)
            lead(step, cloth, &s);
    }
    follow(&cloth->track, m, cloth->pop.carried);
}

/* A mesh takes its new transform at once, and its vertices make up the rest of the change. */
static void carry_collider(twill_collider *c, rigid change) {
    c->poses[0] = moved_pose(change, c->poses[0]);
    c->fresh = true;
    turn_track(&c->track, change.turn);
    if (!c->deforming)
        return;
    const rigid own = moved_pose(inverse_pose(c->poses[1]), c->poses[0]);
    for (record *at = c->points[0]; at != c->points[0] + c->patchwork.vertex_count; at++)
        *at = record_of(place_sub(moved_place(own, place_of(record_xyz(*at))), no_change.origin),
                        at->w);
    c->poses[0] = c->poses[1];
    twill_collider_fit(c, 0, NULL);
}

/* Beside a cloth that was carried, a jump that would carry that cloth is one for a collider too. */
static void watch_collider(const pop_step *step, twill_collider *c) {
    real distance = c->pop_distance;
    real angle = c->pop_angle;
    samples s;
    if ((distance == 0 && angle == 0) || (!c->deforming && same_pose(&c->poses[0], &c->poses[1]))) {
        c->track = (track){0};
        return;
    }
    sample_collider(c, &s);
    const movement m = measure(step, &s);
    bool carried = false;
    const twill_cloth *leader = find_leader(step, &s, &carried);
    if (leader && leader->settings.pop_distance > 0)
        distance = real_min(distance, leader->settings.pop_distance);
    if (leader && leader->settings.pop_angle > 0)
        angle = real_min(angle, leader->settings.pop_angle);
    if (carried) {
        carry_collider(c, leader->pop.change);
        sample_collider(c, &s);
    }
    const bool jumps = is_pop(step, &c->track, carried ? measure(step, &s) : m, distance, angle);
    if (jumps)
        twill_collider_arrive(c);
    follow(&c->track, m, carried || jumps);
}

void twill_carry_pops(twill_world *world, real dt) {
    pop_step step = {world, &world->tuning->pops, dt, vec3_unit(world->gravity), NULL};
    for (uint32_t k = 0; k < world->cloth_count; k++)
        watch_cloth(&step, world->cloths[k]);
    for (uint32_t k = 0; step.latest && k < world->cloth_count; k++) {
        twill_cloth *cloth = world->cloths[k];
        samples s;
        if (!cloth->pop.carried && may_pop(cloth) && sample_cloth(&step, cloth, &s))
            (void)follow_leader(&step, cloth, &s);
    }
    for (uint32_t k = 0; world->contact && k < world->contact->collider_count; k++)
        watch_collider(&step, world->contact->colliders[k]);
}
