/* A manifold's rows. Each point has n: one along the normal, which only pushes, and the others
 * across it, whose force is kept inside a ball. */
#ifndef TWILL_KERNELS_BODIES_TOUCH_H
#define TWILL_KERNELS_BODIES_TOUCH_H

#include "kernels/bodies/access.h"

/* A lane with fewer points than its neighbours has points of zeros, which have no penalty. */
#define EACH_POINT(link, p)                                                                        \
    for (uint32_t p = 0;                                                                           \
         (p) < (link)->points && any(less(splat((real)(p)), get((link)->fields, TOUCH_COUNT)));    \
         (p)++)

FORCE_INLINE real *spot_fields(uint32_t n, const link_part *link, uint32_t point) {
    return link->fields + (TOUCH_FIELDS(n) + point * SPOT_FIELDS(n)) * BLOCK;
}

/* Where each lane's reals lie. A lane that has none gets the zeros in `spare`. */
typedef struct kept_reals {
    real *at[LANES];
    real spare[MOST_KEPT];
} kept_reals;

static inline void read_manifold(const link_part *link, uint32_t count, kept_reals *kept,
                                 lanes *out) {
    memset(kept->spare, 0, count * sizeof(real));
    for (uint32_t l = 0; l < LANES; l++)
        kept->at[l] = link->sources[l] ? link->sources[l] : kept->spare;
    read_apart(kept->at, 0, count, out);
}

/* After the point's reals, `out` gets how far its collider carries it in the substep. */
static inline void read_point(uint32_t n, const body_job *job, const link_part *link, uint32_t p,
                              kept_reals *kept, lanes *out) {
    const uint32_t there = mask_bits(less(splat((real)p), get(link->fields, TOUCH_COUNT)));
    const uint32_t offset = MANIFOLD_REALS(n) + p * POINT_REALS(n);
    const uint32_t moving = there & link->moving;
    lanes *carried = out + POINT_REALS(n);
    memset(kept->spare, 0, (POINT_REALS(n) + n) * sizeof(real));
    clear(n, carried);
    if (moving) {
        for (uint32_t l = 0; l < LANES; l++)
            kept->at[l] = moving >> l & 1 ? (real *)link->sources[l] + offset + p * n : kept->spare;
        read_apart(kept->at, POINT_REALS(n), POINT_REALS(n) + n, out);
        EACH(i, n)
            carried[i] = mul(splat(job->dt), carried[i]);
    }
    for (uint32_t l = 0; l < LANES; l++)
        kept->at[l] = there >> l & 1 ? (real *)link->sources[l] + offset + (moving >> l & 1) * p * n
                                     : kept->spare;
    read_apart(kept->at, 0, POINT_REALS(n), out);
}

/* Gathers the bodies' moves from `records`, and gives a's against b's, about a's centre. */
ALGEBRA void move_between(uint32_t n, const link_part *link, const real *records,
                          lanes moves[2][MOST_FREEDOMS], lanes *out) {
    lanes shift[MOST_N];
    lanes swung[MOST_N];
    gather_sides(link, records, freedoms_of(n), moves);
    get_all(link->fields, TOUCH_SHIFT(n), n, shift);
    swing(n, moves[1] + n, shift, swung);
    EACH(i, freedoms_of(n))
        out[i] = sub(moves[0][i], moves[1][i]);
    EACH(i, n)
        out[i] = sub(out[i], swung[i]);
}

/* How a's point moves against b's. */
ALGEBRA void point_move(uint32_t n, const lanes *between, const lanes *arm, lanes *out) {
    swing(n, between + n, arm, out);
    EACH(i, n)
        out[i] = add(between[i], out[i]);
}

/* The same if both coast. `point` is from read_point. */
ALGEBRA void point_coast(uint32_t n, const lanes *between, const lanes *point, lanes *out) {
    point_move(n, between, point + POINT_ARM, out);
    EACH(i, n)
        out[i] = sub(out[i], point[POINT_REALS(n) + i]);
}

ALGEBRA void start_touch(uint32_t n, const body_job *job, const link_part *link) {
    const body_rule *rule = &job->rule;
    const lanes h = splat(job->dt);
    kept_reals kept;
    lanes normal[2 * MOST_N]; /* and the shift */
    lanes coasts[2][MOST_FREEDOMS];
    lanes between[MOST_FREEDOMS];
    lanes traits[2][TRAITS];
    read_manifold(link, 2 * n, &kept, normal);
    put_all(link->fields, TOUCH_NORMAL, 2 * n, normal);
    move_between(n, link, job->coasts, coasts, between);
    gather_traits(job, link, TRAIT_LIGHTNESS, traits);
    const lanes mass = mul(splat(rule->touch_penalty),
                           reciprocal(add(traits[0][TRAIT_LIGHTNESS], traits[1][TRAIT_LIGHTNESS])));
    const lanes pile =
        smaller(mul(splat(rule->pile_penalty),
                    reciprocal(larger(traits[0][TRAIT_PILE], traits[1][TRAIT_PILE]))),
                mul(splat(rule->most_load), mass));
    const lanes thinness = larger(traits[0][TRAIT_THINNESS], traits[1][TRAIT_THINNESS]);
    EACH_POINT(link, p) {
        real *spot = spot_fields(n, link, p);
        lanes point[MOST_KEPT];
        read_point(n, job, link, p, &kept, point);
        const lanes gap = dot(n, point + POINT_OFFSET(n), normal);
        const lanes rebound = point[POINT_REBOUND];
        const mask bouncing = less(zeros(), rebound);
        lanes move[MOST_N];
        lanes force[MOST_N];
        point_coast(n, between, point, move);
        EACH(i, n)
            force[i] =
                choose(bouncing, zeros(), mul(splat(rule->retention), point[POINT_FORCE(n) + i]));
        const lanes pressure = larger(dot(n, force, normal), zeros());
        const lanes overlap =
            larger(mul(splat(rule->recovery), gap), splat(-rule->recovery_speed * job->dt));
        const lanes aim =
            choose(bouncing, neg(mul(h, rebound)), choose(less(zeros(), gap), gap, overlap));
        const lanes rest = sub(aim, mul(splat(rule->recovery), gap));
        EACH(i, n) {
            const lanes held = mul(splat(rule->recovery), point[POINT_OFFSET(n) + i]);
            put(spot, SPOT_ERROR(n) + i, add_mul(add(move[i], held), rest, normal[i]));
            put(spot, SPOT_ARM + i, point[POINT_ARM + i]);
        }

        const real slow = rule->slow_speed * job->dt;
        const mask near =
            either(less(zeros(), pressure), less(mul(gap, thinness), splat(rule->near)));
        const mask piled =
            but_not(both(near, less(dot(n, move, move), splat(slow * slow))), bouncing);
        const mask real_point = less(splat((real)p), get(link->fields, TOUCH_COUNT));
        const lanes penalty = penalty_of(job, add(mass, keep(piled, pile)), pressure);
        put(spot, SPOT_PENALTY, keep(real_point, choose(piled, neg(penalty), penalty)));

        /* One that parts fast lets go at once, or the first visit would hold it. */
        const mask stays =
            either(piled, less(mul(penalty, add(aim, dot(n, move, normal))), pressure));
        EACH(i, n)
            put(spot, SPOT_FORCE(n) + i, keep(stays, force[i]));
    }
}

typedef struct point_force {
    lanes force[MOST_N];
    lanes pressure;
    lanes grip; /* the share of the friction that it asked for that it got */
    mask acts;
} point_force;

/* About the share of a new point's force that is left once its bodies have given way. */
ALGEBRA lanes yield_of(const body_job *job, const link_part *link) {
    return quot(splat(1),
                add_mul(splat(1), splat(job->rule.touch_penalty), get(link->fields, TOUCH_COUNT)));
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

/* A point in the sweeps. */
typedef struct point_strain {
    lanes arm[MOST_N], multiplier[MOST_N];
    lanes move[MOST_N], strain[MOST_N]; /* from the bodies' changes; the penalty times the error */
    lanes penalty;
    mask piled;
} point_strain;

ALGEBRA void strain_point(uint32_t n, const real *spot, const lanes *between, point_strain *out) {
    out->penalty = magnitude(get(spot, SPOT_PENALTY));
    out->piled = less(get(spot, SPOT_PENALTY), zeros());
    get_all(spot, SPOT_ARM, n, out->arm);
    get_all(spot, SPOT_FORCE(n), n, out->multiplier);
    point_move(n, between, out->arm, out->move);
    EACH(i, n)
        out->strain[i] = mul(out->penalty, add(out->move[i], get(spot, SPOT_ERROR(n) + i)));
}

/* The wrench and its stiffness, on b where `on_b`, and otherwise on a. */
ALGEBRA void weigh_touch(uint32_t n, const body_job *job, const link_part *link, mask on_b,
                         lanes *wrench) {
    const lanes friction = get(link->fields, TOUCH_FRICTION);
    const lanes yield = yield_of(job, link);
    lanes changes[2][MOST_FREEDOMS];
    lanes between[MOST_FREEDOMS];
    lanes normal[MOST_N];
    move_between(n, link, job->changes, changes, between);
    get_all(link->fields, TOUCH_NORMAL, n, normal);
    EACH_POINT(link, p) {
        point_strain own;
        strain_point(n, spot_fields(n, link, p), between, &own);
        const point_force made = press(n, normal, friction, own.multiplier, own.strain, &yield);
        const bool most = job->colour == WEIGH_PILES;
        const lanes along = most ? own.penalty : keep(either(own.piled, made.acts), own.penalty);
        const lanes across =
            most ? keep(less(zeros(), friction), own.penalty) : mul(made.grip, own.penalty);
        EACH(i, n)
            own.arm[i] = add(own.arm[i], keep(on_b, get(link->fields, TOUCH_SHIFT(n) + i)));
        add_force(n, made.force, own.arm, wrench);
        add_pin(n, own.arm, across, wrench + freedoms_of(n));
        add_pull(n, normal, own.arm, sub(along, across), wrench + freedoms_of(n));
    }
}

/* Each of `wrenches` gets a's force, at its own side's arm. */
ALGEBRA void update_touch(uint32_t n, const body_job *job, const link_part *link,
                          lanes wrenches[2][MOST_FREEDOMS]) {
    const lanes friction = get(link->fields, TOUCH_FRICTION);
    const lanes yield = yield_of(job, link);
    lanes changes[2][MOST_FREEDOMS];
    lanes between[MOST_FREEDOMS];
    lanes normal[2 * MOST_N]; /* and the shift */
    move_between(n, link, job->changes, changes, between);
    get_all(link->fields, TOUCH_NORMAL, 2 * n, normal);
    EACH_POINT(link, p) {
        real *spot = spot_fields(n, link, p);
        point_strain own;
        strain_point(n, spot, between, &own);
        if (job->moves_multipliers) {
            const point_force made = press(n, normal, friction, own.multiplier, own.strain, NULL);
            EACH(i, n)
                own.multiplier[i] = made.force[i];
            put_all(spot, SPOT_FORCE(n), n, own.multiplier);
        }
        if (job->gives_wrenches) {
            const point_force made = press(n, normal, friction, own.multiplier, own.strain, &yield);
            add_force(n, made.force, own.arm, wrenches[0]);
        }
    }
    add_force(n, wrenches[0], normal + n, wrenches[1]);
    EACH(p, planes_of(n))
        wrenches[1][n + p] = add(wrenches[1][n + p], wrenches[0][n + p]);
}

/* Moves a point's arm with a, and gives how much the bodies' moves open its gap. `slid` gets how
 * far b's arm moves against a's. Only the core of a round part turns. */
ALGEBRA lanes turn_arms(uint32_t n, const lanes *manifold, lanes moves[2][MOST_FREEDOMS],
                        const lanes *bends, lanes *arm, lanes *slid) {
    const lanes *normal = manifold + MANIFOLD_NORMAL;
    lanes turned[2][MOST_N];
    lanes opened[MOST_N];
    EACH(side, 2) {
        lanes core[MOST_N];
        EACH(i, n)
            core[i] =
                add_or_sub(side == 1, side ? add(arm[i], manifold[MANIFOLD_SHIFT(n) + i]) : arm[i],
                           mul(manifold[MANIFOLD_RADII(n) + side], normal[i]));
        arc(n, moves[side] + n, core, turned[side]);
        EACH(i, n)
            turned[side][i] = mul(bends[side], turned[side][i]);
    }
    EACH(i, n) {
        arm[i] = add(arm[i], turned[0][i]);
        slid[i] = sub(turned[1][i], turned[0][i]);
        opened[i] = sub(sub(moves[0][i], moves[1][i]), slid[i]);
    }
    return dot(n, opened, normal);
}

/* What a manifold keeps of the substep, beside its points. */
ALGEBRA void settle_manifold(uint32_t n, const body_job *job, lanes traits[2][TRAITS],
                             lanes moves[2][MOST_FREEDOMS], const lanes *wrench, lanes *manifold) {
    const real share = job->dt / job->elapsed;
    lanes apart[MOST_N];
    EACH(i, n)
        apart[i] = sub(moves[0][i], moves[1][i]);
    lanes drift = add(manifold[MANIFOLD_DRIFT(n)], norm(n, apart));
    EACH(side, 2)
        drift = add_mul(drift, traits[side][TRAIT_REACH], norm(planes_of(n), moves[side] + n));
    manifold[MANIFOLD_DRIFT(n)] = drift;
    lanes *mean = manifold + MANIFOLD_WRENCH(n);
    EACH(i, freedoms_of(n))
        mean[i] = if_finite(add_mul(mul(splat(1 - share), mean[i]), splat(share), wrench[i]));
}

ALGEBRA void settle_touch(uint32_t n, const body_job *job, const link_part *link) {
    const uint32_t d = freedoms_of(n);
    const lanes friction = get(link->fields, TOUCH_FRICTION);
    const lanes count = get(link->fields, TOUCH_COUNT);
    const lanes share =
        keep(less_equal(zeros(), get(link->fields, LINK_COLOURS + 1)), reciprocal(count));
    kept_reals head;
    lanes manifold[MOST_KEPT];
    lanes moves[2][MOST_FREEDOMS];
    lanes changes[2][MOST_FREEDOMS];
    lanes kicks[2][MOST_FREEDOMS];
    lanes coasted[MOST_FREEDOMS];
    lanes between[MOST_FREEDOMS];
    lanes traits[2][TRAITS];
    lanes wrench[MOST_FREEDOMS];
    lanes shift[MOST_N];
    const lanes *normal = manifold + MANIFOLD_NORMAL;
    read_manifold(link, MANIFOLD_REALS(n), &head, manifold);
    move_between(n, link, job->coasts, moves, coasted);
    move_between(n, link, job->changes, changes, between);
    EACH(side, 2)
        EACH(i, d)
            moves[side][i] = add(moves[side][i], changes[side][i]);
    gather_sides(link, job->kicks, n, kicks);
    gather_traits(job, link, TRAIT_REACH, traits);
    const lanes kick = sub(dot(n, kicks[0], normal), dot(n, kicks[1], normal));
    const lanes restitution = larger(traits[0][TRAIT_RESTITUTION], traits[1][TRAIT_RESTITUTION]);
    const lanes bends[2] = {bend_of(n, moves[0] + n), bend_of(n, moves[1] + n)};
    lanes fastest = job->elapsed > job->dt ? manifold[MANIFOLD_CLOSING(n)] : splat(-1);
    clear(d, wrench);
    clear(n, shift);
    EACH_POINT(link, p) {
        const mask real_point = less(splat((real)p), count);
        kept_reals kept;
        lanes point[MOST_KEPT];
        lanes slip[MOST_N];
        lanes slid[MOST_N];
        point_strain own;
        read_point(n, job, link, p, &kept, point);
        strain_point(n, spot_fields(n, link, p), between, &own);
        const point_force made = press(n, normal, friction, own.multiplier, own.strain, NULL);
        add_force(n, made.force, own.arm, wrench);

        /* It has had only part of this substep's fall when the gap closes. */
        point_coast(n, coasted, point, slip);
        const lanes closes = neg(dot(n, slip, normal));
        const lanes old_gap = dot(n, point + POINT_OFFSET(n), normal);
        const lanes early = clamp(mul(old_gap, reciprocal(closes)), zeros(), splat(1));
        const lanes speed = mul(add_mul(closes, kick, sub(splat(1), early)), splat(1 / job->dt));
        const lanes closing = choose(own.piled, zeros(), larger(speed, zeros()));

        EACH(i, n)
            slip[i] = add(add(slip[i], own.move[i]), point[POINT_OFFSET(n) + i]);
        const lanes along = dot(n, slip, normal);
        const lanes opened = turn_arms(n, manifold, moves, bends, point + POINT_ARM, slid);
        const lanes gap = add(old_gap, sub(opened, dot(n, point + POINT_REALS(n), normal)));
        EACH(i, n) {
            point[POINT_FORCE(n) + i] = if_finite(made.force[i]);
            point[POINT_OFFSET(n) + i] =
                add_mul(mul(made.grip, sub(slip[i], mul(along, normal[i]))), gap, normal[i]);
            shift[i] = add(shift[i], keep(real_point, slid[i]));
        }
        const mask struck = both(made.acts, less(splat(job->rule.bounce_speed), closing));
        point[POINT_REBOUND] = keep(struck, mul(restitution, closing));
        write_apart(kept.at, POINT_REALS(n), point);
        const mask sunk = both(less(gap, zeros()), real_point);
        fastest = choose(either(made.acts, sunk), larger(closing, fastest), fastest);
    }
    EACH(i, n)
        manifold[MANIFOLD_SHIFT(n) + i] = add_mul(manifold[MANIFOLD_SHIFT(n) + i], share, shift[i]);
    manifold[MANIFOLD_CLOSING(n)] = fastest;
    settle_manifold(n, job, traits, moves, wrench, manifold);
    write_apart(head.at, MANIFOLD_REALS(n), manifold);
}

#endif
