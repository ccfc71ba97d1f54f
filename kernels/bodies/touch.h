/* A manifold's rows. Each point has n: one along the normal, which only pushes, and the others
 * across it, whose force is kept inside a ball. */
#ifndef TWILL_KERNELS_BODIES_TOUCH_H
#define TWILL_KERNELS_BODIES_TOUCH_H

#include "kernels/bodies/access.h"

/* A lane with fewer points than its neighbours has points of zeros, which have no penalty. */
#define EACH_POINT(n, link, p)                                                                     \
    for (uint32_t p = 0;                                                                           \
         (p) < (link)->points && any(less(splat((real)(p)), get((link)->fields, TOUCH_COUNT(n)))); \
         (p)++)

FORCE_INLINE real *point_fields(uint32_t n, const link_part *link, uint32_t point) {
    return link->fields + (TOUCH_FIELDS(n) + point * POINT_FIELDS(n)) * BLOCK;
}

/* How a's point moves against b's. */
ALGEBRA void point_move(uint32_t n, const real *point, lanes moves[2][MOST_FREEDOMS],
                        lanes arms[2][MOST_N], lanes *out) {
    lanes swung[2][MOST_N];
    EACH(side, 2) {
        get_all(point, POINT_ARM_A + side * n, n, arms[side]);
        swing(n, moves[side] + n, arms[side], swung[side]);
    }
    EACH(i, n)
        out[i] = add(sub(moves[0][i], moves[1][i]), sub(swung[0][i], swung[1][i]));
}

/* The substep's length where b is a collider, whose "arm" is its velocity; otherwise 0. */
ALGEBRA lanes carry_time(const body_job *job, const link_part *link) {
    return keep(less(get(link->fields, LINK_COLOURS + 1), zeros()), splat(job->dt));
}

ALGEBRA void start_touch(uint32_t n, const body_job *job, const link_part *link) {
    const body_rule *rule = &job->rule;
    const lanes h = splat(job->dt);
    const lanes carry = carry_time(job, link);
    lanes coasts[2][MOST_FREEDOMS];
    lanes kicks[2][MOST_FREEDOMS];
    lanes traits[2][MOST_FREEDOMS];
    lanes normal[MOST_N];
    gather_sides(link, job->coasts, freedoms_of(n), coasts);
    gather_sides(link, job->kicks, n, kicks);
    gather_sides(link, job->traits, TRAITS, traits);
    get_all(link->fields, TOUCH_NORMAL(n), n, normal);
    const lanes kick = sub(dot(n, kicks[0], normal), dot(n, kicks[1], normal));
    const lanes mass = mul(splat(rule->touch_penalty),
                           reciprocal(add(traits[0][TRAIT_LIGHTNESS], traits[1][TRAIT_LIGHTNESS])));
    const lanes pile = mul(splat(rule->pile_penalty),
                           reciprocal(larger(traits[0][TRAIT_PILE], traits[1][TRAIT_PILE])));
    EACH_POINT(n, link, p) {
        real *point = point_fields(n, link, p);
        const lanes gap = get(point, POINT_GAP);
        const lanes rebound = get(point, POINT_REBOUND);
        const mask bouncing = less(zeros(), rebound);
        lanes arms[2][MOST_N];
        lanes move[MOST_N];
        lanes force[MOST_N];
        point_move(n, point, coasts, arms, move);
        EACH(i, n) {
            move[i] = sub(move[i], mul(carry, arms[1][i]));
            force[i] = choose(bouncing, zeros(),
                              mul(splat(rule->retention), get(point, POINT_FORCE(n) + i)));
        }
        const lanes pressure = larger(dot(n, force, normal), zeros());
        const lanes overlap =
            larger(mul(splat(rule->recovery), gap), splat(-rule->recovery_speed * job->dt));
        const lanes aim =
            choose(bouncing, neg(mul(h, rebound)), choose(less(zeros(), gap), gap, overlap));
        EACH(i, n) {
            const lanes held = mul(splat(rule->recovery), get(point, POINT_SLIP(n) + i));
            put(point, POINT_ERROR(n) + i, add_mul(add(move[i], held), aim, normal[i]));
        }

        /* It has had only part of this substep's fall when the gap closes. */
        const lanes closes = neg(dot(n, move, normal));
        const lanes early = clamp(mul(gap, reciprocal(closes)), zeros(), splat(1));
        const lanes closing = mul(add_mul(closes, kick, sub(splat(1), early)), splat(1 / job->dt));
        const real slow = rule->slow_speed * job->dt;
        const mask near =
            either(less(zeros(), pressure), less(gap, get(link->fields, TOUCH_NEAR(n))));
        const mask piled =
            but_not(both(near, less(dot(n, move, move), splat(slow * slow))), bouncing);
        const mask real_point = less(splat((real)p), get(link->fields, TOUCH_COUNT(n)));
        put(point, POINT_CLOSING(n), choose(piled, splat(-1), larger(closing, zeros())));
        const lanes penalty = penalty_of(job, add(mass, keep(piled, pile)), pressure);
        put(point, POINT_PENALTY(n), keep(real_point, penalty));

        /* One that parts fast lets go at once, or the first visit would hold it. */
        const mask stays = either(piled, less(mul(penalty, sub(aim, closes)), pressure));
        EACH(i, n)
            put(point, POINT_FORCE(n) + i, keep(stays, force[i]));
    }
}

typedef struct point_force {
    lanes force[MOST_N];
    lanes pressure;
    lanes grip; /* the share of the friction that it asked for that it got */
    mask acts;
} point_force;

/* About the share of a new point's force that is left once its bodies have given way. */
ALGEBRA lanes yield_of(uint32_t n, const body_job *job, const link_part *link) {
    return quot(splat(1), add_mul(splat(1), splat(job->rule.touch_penalty),
                                  get(link->fields, TOUCH_COUNT(n))));
}

/* Clamps `multiplier` less `strain`, which is the penalty times the error, to the cone.
 *
 * `yield` is NULL, except in a visit. There a point whose multiplier presses is held, and may even
 * pull. A multiplier that has just fallen makes the force before the visit too low. If that let go
 * of the point, the body would sink, the multiplier would leap, and the two would swing ever wider.
 */
ALGEBRA point_force press(uint32_t n, const lanes *normal, lanes friction, const lanes *multiplier,
                          const lanes *strain, const lanes *yield) {
    point_force made;
    lanes across[MOST_N];
    EACH(i, n)
        across[i] = sub(multiplier[i], strain[i]);
    const lanes along = dot(n, across, normal);
    EACH(i, n)
        across[i] = sub(across[i], mul(along, normal[i]));
    const lanes most = larger(along, zeros());
    const lanes held = yield ? dot(n, multiplier, normal) : zeros();
    const lanes borne = choose(less(zeros(), held), held, yield ? mul(*yield, most) : most);
    const lanes bound = mul(friction, borne);
    made.acts = less(zeros(), borne);
    made.pressure = keep(made.acts, along);
    made.grip = mul(bound, reciprocal(larger(norm(n, across), bound)));
    EACH(i, n)
        made.force[i] = add_mul(mul(made.grip, across[i]), made.pressure, normal[i]);
    return made;
}

ALGEBRA void strain_of(uint32_t n, const real *point, lanes changes[2][MOST_FREEDOMS],
                       lanes arms[2][MOST_N], lanes *strain) {
    point_move(n, point, changes, arms, strain);
    EACH(i, n)
        strain[i] =
            mul(get(point, POINT_PENALTY(n)), add(strain[i], get(point, POINT_ERROR(n) + i)));
}

/* The wrench and its stiffness, on b where `on_b`, and otherwise on a. */
ALGEBRA void weigh_touch(uint32_t n, const body_job *job, const link_part *link, mask on_b,
                         lanes *wrench) {
    const lanes friction = get(link->fields, TOUCH_FRICTION(n));
    const lanes yield = yield_of(n, job, link);
    lanes changes[2][MOST_FREEDOMS];
    lanes normal[MOST_N];
    gather_sides(link, job->changes, freedoms_of(n), changes);
    get_all(link->fields, TOUCH_NORMAL(n), n, normal);
    EACH_POINT(n, link, p) {
        const real *point = point_fields(n, link, p);
        const lanes penalty = get(point, POINT_PENALTY(n));
        lanes arms[2][MOST_N];
        lanes strain[MOST_N];
        lanes multiplier[MOST_N];
        strain_of(n, point, changes, arms, strain);
        get_all(point, POINT_FORCE(n), n, multiplier);
        const point_force made = press(n, normal, friction, multiplier, strain, &yield);
        const mask piled = less(get(point, POINT_CLOSING(n)), zeros());
        const bool most = job->colour == WEIGH_PILES;
        const lanes along = most ? penalty : keep(either(piled, made.acts), penalty);
        const lanes across =
            most ? keep(less(zeros(), friction), penalty) : mul(made.grip, penalty);
        EACH(i, n)
            arms[0][i] = choose(on_b, arms[1][i], arms[0][i]);
        add_force(n, made.force, arms[0], wrench);
        add_pin(n, arms[0], across, wrench + freedoms_of(n));
        add_pull(n, normal, arms[0], sub(along, across), wrench + freedoms_of(n));
    }
}

/* Each of `wrenches` gets a's force, at its own side's arm. */
ALGEBRA void update_touch(uint32_t n, const body_job *job, const link_part *link,
                          lanes wrenches[2][MOST_FREEDOMS]) {
    const lanes friction = get(link->fields, TOUCH_FRICTION(n));
    const lanes yield = yield_of(n, job, link);
    lanes changes[2][MOST_FREEDOMS];
    lanes normal[MOST_N];
    gather_sides(link, job->changes, freedoms_of(n), changes);
    get_all(link->fields, TOUCH_NORMAL(n), n, normal);
    EACH_POINT(n, link, p) {
        real *point = point_fields(n, link, p);
        lanes arms[2][MOST_N];
        lanes strain[MOST_N];
        lanes multiplier[MOST_N];
        strain_of(n, point, changes, arms, strain);
        get_all(point, POINT_FORCE(n), n, multiplier);
        if (job->moves_multipliers) {
            const point_force made = press(n, normal, friction, multiplier, strain, NULL);
            EACH(i, n)
                multiplier[i] = made.force[i];
            put_all(point, POINT_FORCE(n), n, multiplier);
        }
        if (job->gives_wrenches) {
            const point_force made = press(n, normal, friction, multiplier, strain, &yield);
            EACH(side, 2)
                add_force(n, made.force, arms[side], wrenches[side]);
        }
    }
}

/* Moves the arms with their bodies, and gives how much that opens the gap. Only the core of a round
 * part turns. */
ALGEBRA lanes turn_arms(uint32_t n, const link_part *link, real *point, const lanes *normal,
                        lanes moves[2][MOST_FREEDOMS], lanes arms[2][MOST_N]) {
    lanes opened[2];
    EACH(side, 2) {
        const lanes radius = get(link->fields, TOUCH_RADII(n) + side);
        lanes core[MOST_N];
        lanes shift[MOST_N];
        EACH(i, n)
            core[i] = add_or_sub(side == 1, arms[side][i], mul(radius, normal[i]));
        arc(n, moves[side] + n, core, shift);
        EACH(i, n)
            put(point, POINT_ARM_A + side * n + i, add(arms[side][i], shift[i]));
        opened[side] = add(dot(n, shift, normal), dot(n, moves[side], normal));
    }
    return sub(opened[0], opened[1]);
}

ALGEBRA void settle_touch(uint32_t n, const body_job *job, const link_part *link) {
    const uint32_t d = freedoms_of(n);
    const lanes friction = get(link->fields, TOUCH_FRICTION(n));
    const lanes carry = carry_time(job, link);
    lanes changes[2][MOST_FREEDOMS];
    lanes moves[2][MOST_FREEDOMS];
    lanes normal[MOST_N];
    lanes wrench[MOST_FREEDOMS];
    lanes fastest = get(link->fields, TOUCH_CLOSING(n));
    gather_sides(link, job->changes, d, changes);
    gather_moves(n, job, link, moves);
    get_all(link->fields, TOUCH_NORMAL(n), n, normal);
    clear(d, wrench);
    EACH_POINT(n, link, p) {
        real *point = point_fields(n, link, p);
        lanes arms[2][MOST_N];
        lanes strain[MOST_N];
        lanes multiplier[MOST_N];
        lanes slip[MOST_N];
        strain_of(n, point, changes, arms, strain);
        get_all(point, POINT_FORCE(n), n, multiplier);
        const point_force made = press(n, normal, friction, multiplier, strain, NULL);
        EACH(i, n)
            put(point, POINT_FORCE(n) + i, if_finite(made.force[i]));
        add_force(n, made.force, arms[0], wrench);

        point_move(n, point, moves, arms, slip);
        EACH(i, n)
            slip[i] = add(sub(slip[i], mul(carry, arms[1][i])), get(point, POINT_SLIP(n) + i));
        const lanes along = dot(n, slip, normal);
        EACH(i, n)
            put(point, POINT_SLIP(n) + i, mul(made.grip, sub(slip[i], mul(along, normal[i]))));
        const lanes carried = mul(carry, dot(n, arms[1], normal));
        const lanes gap = add(get(point, POINT_GAP),
                              sub(turn_arms(n, link, point, normal, moves, arms), carried));
        put(point, POINT_GAP, gap);

        const mask pressed = made.acts;
        const lanes closing = larger(get(point, POINT_CLOSING(n)), zeros());
        const mask struck = both(pressed, less(splat(job->rule.bounce_speed), closing));
        put(point, POINT_REBOUND,
            keep(struck, mul(get(link->fields, TOUCH_RESTITUTION(n)), closing)));
        const mask sunk = both(less(gap, zeros()), less(zeros(), get(point, POINT_PENALTY(n))));
        fastest = choose(either(pressed, sunk), larger(closing, fastest), fastest);
    }
    put(link->fields, TOUCH_CLOSING(n), fastest);
    EACH(i, d)
        put(link->fields, LINK_IMPULSE + i,
            add_mul(get(link->fields, LINK_IMPULSE + i), splat(job->dt), wrench[i]));
}

#endif
