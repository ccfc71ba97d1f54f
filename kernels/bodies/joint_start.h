/* A joint's rows for one substep. Their errors are exact for the pose to which its bodies would
 * coast, and the sweeps find only a small change from that. "Joints" in docs/rotations.md. */
#ifndef TWILL_KERNELS_BODIES_JOINT_START_H
#define TWILL_KERNELS_BODIES_JOINT_START_H

#include "kernels/bodies/access.h"

enum {
    NOW,
    COASTED
};

/* What both kinds of row are made from. */
typedef struct joint_pose {
    lanes frames[2][2][MOST_N * MOST_N]; /* by side, and NOW or COASTED */
    lanes gaps[2][MOST_N];               /* from b's anchor to a's, NOW and COASTED */
    lanes traits[2][TRAITS];
    lanes reaches[2];     /* m^2: each side's inertia about the anchor, over its mass */
    lanes penalty, force; /* of the rows that pull */
    mask holds;
} joint_pose;

FORCE_INLINE bool holds_turns(link_kind kind) {
    return kind >= LINK_FIXED;
}

FORCE_INLINE uint32_t linear_rows(uint32_t n, link_kind kind) {
    return kind == LINK_DISTANCE ? 1 : n;
}

/* Decays the multipliers of some rows, and gives their size. */
ALGEBRA lanes retain(uint32_t n, const body_job *job, real *joint, uint32_t first, uint32_t count) {
    lanes squared = zeros();
    EACH(r, count) {
        const uint32_t field = JOINT_ROW(n, first + r) + ROW_FORCE;
        const lanes force = mul(splat(job->rule.retention), if_finite(get(joint, field)));
        put(joint, field, force);
        squared = add_mul(squared, force, force);
    }
    return root(squared);
}

ALGEBRA void set_row(uint32_t n, real *joint, uint32_t row, mask on, lanes penalty, lanes error) {
    real *own = joint + JOINT_ROW(n, row) * BLOCK;
    put(own, ROW_FORCE, keep(on, get(own, ROW_FORCE)));
    put(own, ROW_PENALTY, keep(on, penalty));
    put(own, ROW_ERROR, error);
}

/* Most of the error that it starts with is forgiven. */
ALGEBRA lanes forgive(const body_job *job, lanes now, lanes coasted) {
    return add_mul(sub(coasted, now), splat(job->rule.recovery), now);
}

ALGEBRA mask is_tight(uint32_t n, const real *joint) {
    return less_equal(get(joint, JOINT_BOUNDS(n) + 1), get(joint, JOINT_BOUNDS(n)));
}

/* A row that keeps a value between the joint's bounds. It is `now`, and coasts by `change`. */
ALGEBRA void set_bounded_row(uint32_t n, const body_job *job, real *joint, uint32_t row, mask on,
                             lanes penalty, lanes now, lanes change) {
    const lanes over_lower = sub(now, get(joint, JOINT_BOUNDS(n)));
    const lanes over_upper = sub(now, get(joint, JOINT_BOUNDS(n) + 1));
    const lanes share = splat(job->rule.recovery);
    const lanes lower = mul(share, over_lower);
    const lanes upper = mul(share, over_upper);
    const mask tight = is_tight(n, joint);
    set_row(n, joint, row, on, penalty,
            add(change, choose(tight, lower, larger(over_lower, lower))));
    put(joint, JOINT_UPPER(n), add(change, choose(tight, upper, smaller(over_upper, upper))));
}

/* A force along the arm that a substep starts with keeps energy, but a large one shakes. One along
 * the arm that it ends with is stable, but damps. This gives how far to lean to the second, from
 * the stiffness G with which the force resists a turn, over the inertia that it turns. */
ALGEBRA lanes lean(const body_job *job, lanes ratio) {
    const lanes x = mul(splat(job->rule.sway * job->dt * job->dt), ratio);
    return quot(x, add(splat(1), x));
}

/* The force that it will build up if its error stays, as it does where joints work against each
 * other. G from the last force alone would then lag behind, and the bodies would shake. */
ALGEBRA lanes coming_force(uint32_t n, const body_job *job, const link_part *link,
                           const joint_pose *pose) {
    lanes error = link->kind == LINK_SUBSPACE ? zeros() : norm(n, pose->gaps[NOW]);
    if (link->kind == LINK_DISTANCE)
        error = magnitude(sub(error, clamp(error, get(link->fields, JOINT_BOUNDS(n)),
                                           get(link->fields, JOINT_BOUNDS(n) + 1))));
    return add_mul(pose->force, mul(pose->penalty, error),
                   splat(job->rule.recovery / (1 - job->rule.retention)));
}

ALGEBRA void start_arms(uint32_t n, const body_job *job, const link_part *link, joint_pose *pose) {
    real *joint = link->fields;
    lanes coasts[2][MOST_FREEDOMS];
    lanes arms[2][2][MOST_N];
    gather_sides(link, job->coasts, freedoms_of(n), coasts);
    EACH(side, 2) {
        lanes anchor[MOST_N];
        get_all(joint, JOINT_ANCHORS(n) + side * n, n, anchor);
        EACH(when, 2) {
            gather(job->frames + when * padded(n * n), 2 * padded(n * n), link->slots[side], n * n,
                   pose->frames[side][when]);
            turn_vector(n, pose->frames[side][when], anchor, arms[side][when]);
        }
    }
    EACH(i, n) {
        const lanes offset = get(joint, JOINT_OFFSET(n) + i);
        const lanes offsets[2] = {offset, add(offset, sub(coasts[0][i], coasts[1][i]))};
        EACH(when, 2) {
            pose->gaps[when][i] = add(offsets[when], sub(arms[0][when][i], arms[1][when][i]));
            if (link->kind == LINK_SUBSPACE)
                arms[1][when][i] = add(arms[1][when][i], pose->gaps[when][i]);
        }
    }
    pose->force = coming_force(n, job, link, pose);
    EACH(side, 2) {
        const lanes *traits = pose->traits[side];
        const lanes squared = dot(n, arms[side][NOW], arms[side][NOW]);
        const lanes sway = mul(pose->force, root(squared));
        const lanes share =
            lean(job, mul(mul(sway, traits[TRAIT_LIGHTNESS]), reciprocal(traits[TRAIT_GYRATION])));
        pose->reaches[side] = add(traits[TRAIT_GYRATION], squared);
        put(joint, JOINT_SWAY(n) + side, keep(pose->holds, sway));
        EACH(i, n)
            put(joint, JOINT_ARMS(n) + side * n + i,
                add_mul(arms[side][NOW][i], share,
                        sub(arms[side][COASTED][i], arms[side][NOW][i])));
    }
}

ALGEBRA void start_distance(uint32_t n, const body_job *job, real *joint, const joint_pose *pose,
                            lanes lightness) {
    const lanes penalty = pose->penalty;
    const lanes now = norm(n, pose->gaps[NOW]);
    const lanes coasted = norm(n, pose->gaps[COASTED]);
    const lanes sway = smaller(mul(pose->force, reciprocal(larger(now, coasted))), penalty);
    const lanes share = choose(less(zeros(), now), lean(job, mul(sway, lightness)), splat(1));
    lanes direction[MOST_N];
    EACH(i, n)
        direction[i] =
            add_mul(pose->gaps[NOW][i], share, sub(pose->gaps[COASTED][i], pose->gaps[NOW][i]));
    const lanes scale = reciprocal(norm(n, direction));
    EACH(i, n)
        put(joint, JOINT_DIRECTIONS(n) + i, mul(scale, direction[i]));
    put(joint, JOINT_SWAY(n) + 2, keep(pose->holds, sway));
    set_bounded_row(n, job, joint, 0, pose->holds, penalty, now, sub(coasted, now));
}

/* The joint's axes on the world's, by side, time and number. */
typedef struct joint_axes {
    lanes of[2][2][MOST_N][MOST_N];
} joint_axes;

ALGEBRA void start_hinge(uint32_t n, const body_job *job, real *joint, const joint_axes *axes,
                         mask holds, lanes inertia, lanes length) {
    lanes c[2];
    lanes s[2];
    EACH(when, 2) {
        c[when] = dot(n, axes->of[0][when][0], axes->of[1][when][0]);
        s[when] = dot(n, axes->of[0][when][0], axes->of[1][when][1]);
    }
    const lanes change = angle_of(add_mul(mul(c[NOW], c[COASTED]), s[NOW], s[COASTED]),
                                  sub(mul(c[NOW], s[COASTED]), mul(s[NOW], c[COASTED])));

    /* The whole turns are those that bring it nearest to its last angle. Adding `big` rounds. */
    const real whole = REAL(2 * 3.14159265358979323846);
    const lanes big = splat(sizeof(real) == 4 ? REAL(0x1.8p23) : REAL(0x1.8p52));
    const lanes wrapped = angle_of(c[NOW], s[NOW]);
    const lanes turns = mul(sub(get(joint, JOINT_ANGLE(n)), wrapped), splat(1 / whole));
    const lanes angle = add_mul(wrapped, splat(whole), sub(add(turns, big), big));
    put(joint, JOINT_ANGLE(n), angle);

    lanes plane[MOST_PLANES];
    wedge(n, axes->of[1][COASTED][0], axes->of[1][COASTED][1], plane);
    put_all(joint, JOINT_PLANES(n), planes_of(n), plane);
    const lanes driving = magnitude(get(joint, JOINT_ROW(n, n) + ROW_FORCE));
    set_row(n, joint, n, both(holds, less(zeros(), get(joint, JOINT_MOTOR(n) + 1))),
            penalty_of(job, inertia, mul(length, driving)),
            sub(change, mul(splat(job->dt), get(joint, JOINT_MOTOR(n)))));
    const lanes stopping = retain(n, job, joint, freedoms_of(n), 1);
    set_bounded_row(n, job, joint, freedoms_of(n), holds,
                    penalty_of(job, inertia, mul(length, stopping)), angle, change);
}

/* A plane of two locked axes is held by (a_j . b_i - a_i . b_j) / 2, one of a free axis i and a
 * locked one by a_j . b_i, and one of two free axes not at all. */
ALGEBRA void start_turns(uint32_t n, const body_job *job, const link_part *link,
                         const joint_pose *pose, const joint_axes *axes) {
    const uint32_t k = planes_of(n);
    const uint32_t driven = link->kind == LINK_HINGE;
    real *joint = link->fields;
    const lanes free_axes = get(joint, JOINT_FREE(n));
    lanes ease = zeros();
    EACH(side, 2)
        ease = add_mul(ease, pose->traits[side][TRAIT_LIGHTNESS], reciprocal(pose->reaches[side]));
    const lanes inertia = mul(splat(job->rule.joint_penalty), reciprocal(ease));
    const lanes length = root(larger(
        pose->reaches[0], keep(less(zeros(), pose->traits[1][TRAIT_LIGHTNESS]), pose->reaches[1])));
    const lanes torque = driven ? retain(n, job, joint, n + 1, k - 1) : retain(n, job, joint, n, k);
    const lanes penalty = penalty_of(job, inertia, mul(length, torque));
    EACH_PLANE(i, j, n) {
        const uint32_t p = plane_index(n, i, j);
        if (p == 0 && driven)
            continue;
        const lanes second = keep(less_equal(free_axes, splat((real)i)), splat(REAL(0.5)));
        const lanes first = sub(splat(1), second);
        lanes values[2];
        lanes planes[2][MOST_PLANES];
        EACH(when, 2)
            values[when] = sub(mul(first, dot(n, axes->of[0][when][j], axes->of[1][when][i])),
                               mul(second, dot(n, axes->of[0][when][i], axes->of[1][when][j])));
        wedge(n, axes->of[0][COASTED][j], axes->of[1][COASTED][i], planes[0]);
        wedge(n, axes->of[0][COASTED][i], axes->of[1][COASTED][j], planes[1]);
        EACH(q, k)
            put(joint, JOINT_PLANES(n) + p * k + q,
                sub(mul(first, planes[0][q]), mul(second, planes[1][q])));
        set_row(n, joint, n + p, both(pose->holds, less_equal(free_axes, splat((real)j))), penalty,
                forgive(job, values[NOW], values[COASTED]));
    }
    if (driven)
        start_hinge(n, job, joint, axes, pose->holds, inertia, length);
}

ALGEBRA void start_joint(uint32_t n, const body_job *job, const link_part *link) {
    real *joint = link->fields;
    joint_pose pose;
    pose.holds = less_equal(get(joint, JOINT_BROKE(n)), zeros());
    gather_traits(job, link, TRAIT_LIGHTNESS, pose.traits);
    const lanes force = retain(n, job, joint, 0, n);
    const lanes lightness = add(pose.traits[0][TRAIT_LIGHTNESS], pose.traits[1][TRAIT_LIGHTNESS]);
    const lanes penalty =
        penalty_of(job, mul(splat(job->rule.joint_penalty), reciprocal(lightness)), force);
    pose.penalty = penalty;
    pose.force = force;
    start_arms(n, job, link, &pose);
    if (link->kind == LINK_DISTANCE)
        start_distance(n, job, joint, &pose, lightness);
    else if (link->kind != LINK_SUBSPACE)
        EACH(i, n)
            set_row(n, joint, i, pose.holds, penalty,
                    forgive(job, pose.gaps[NOW][i], pose.gaps[COASTED][i]));
    if (!holds_turns(link->kind))
        return;
    joint_axes axes;
    EACH(side, 2)
        EACH(i, n) {
            lanes axis[MOST_N];
            get_all(joint, JOINT_AXES(n) + (side * n + i) * n, n, axis);
            EACH(when, 2)
                turn_vector(n, pose.frames[side][when], axis, axes.of[side][when][i]);
        }
    if (link->kind == LINK_SUBSPACE)
        EACH(i, n) {
            const mask locked = less_equal(get(joint, JOINT_FREE(n)), splat((real)i));
            put_all(joint, JOINT_DIRECTIONS(n) + i * n, n, axes.of[1][COASTED][i]);
            set_row(n, joint, i, both(pose.holds, locked), penalty,
                    forgive(job, dot(n, axes.of[1][NOW][i], pose.gaps[NOW]),
                            dot(n, axes.of[1][COASTED][i], pose.gaps[COASTED])));
        }
    start_turns(n, job, link, &pose, &axes);
}

#endif
