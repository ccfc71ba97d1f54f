/* A joint's rows in the sweeps. */
#ifndef TWILL_KERNELS_BODIES_JOINT_H
#define TWILL_KERNELS_BODIES_JOINT_H

#include "kernels/bodies/joint_start.h"

/* How far its bodies' changes have moved it. */
typedef struct joint_strain {
    lanes arms[2][MOST_N];
    lanes shift[MOST_N];     /* of a's anchor against b's */
    lanes turn[MOST_PLANES]; /* of a against b */
} joint_strain;

typedef struct joint_force {
    lanes force[MOST_N];       /* on a */
    lanes torque[MOST_PLANES]; /* on a, about the anchor, without the motor's */
    lanes drive;               /* the motor's */
} joint_force;

ALGEBRA void strain_joint(uint32_t n, const body_job *job, const link_part *link,
                          joint_strain *out) {
    lanes changes[2][MOST_FREEDOMS];
    lanes shifts[2][MOST_N];
    gather_sides(link, job->changes, freedoms_of(n), changes);
    EACH(side, 2) {
        get_all(link->fields, JOINT_ARMS(n) + side * n, n, out->arms[side]);
        arc(n, changes[side] + n, out->arms[side], shifts[side]);
        EACH(i, n)
            out->arms[side][i] = add(out->arms[side][i], shifts[side][i]);
    }
    EACH(i, n)
        out->shift[i] = add(sub(changes[0][i], changes[1][i]), sub(shifts[0][i], shifts[1][i]));
    EACH(p, planes_of(n))
        out->turn[p] = sub(changes[0][n + p], changes[1][n + p]);
}

typedef enum row_clamp {
    ROW_PLAIN,
    ROW_BOUNDED,
    ROW_MOTOR
} row_clamp;

typedef enum row_use {
    FOR_VISIT,
    FOR_PILES, /* whose matrices serve a whole substep, so a row must count even while it is slack
                */
    FOR_MULTIPLIER /* which becomes the force */
} row_use;

/* A row's force when it has moved by `move`. */
ALGEBRA lanes row_force(uint32_t n, real *joint, uint32_t row, row_clamp kind, lanes move,
                        row_use use, lanes *stiffness) {
    real *own = joint + JOINT_ROW(n, row) * BLOCK;
    const lanes penalty = get(own, ROW_PENALTY);
    lanes force = sub(get(own, ROW_FORCE), mul(penalty, add(move, get(own, ROW_ERROR))));
    *stiffness = penalty;
    if (kind == ROW_BOUNDED) {
        const lanes upper =
            sub(get(own, ROW_FORCE), mul(penalty, add(move, get(joint, JOINT_UPPER(n)))));
        const lanes held =
            use == FOR_MULTIPLIER ? zeros() : get(own, ROW_FORCE); /* as in press() */
        const lanes loose = add(larger(force, zeros()), smaller(upper, zeros()));
        force = choose(less(zeros(), held), force, choose(less(held, zeros()), upper, loose));
        *stiffness =
            keep(either(is_tight(n, joint), less(zeros(), add(magnitude(held), magnitude(force)))),
                 penalty);
    } else if (kind == ROW_MOTOR) {
        const lanes most = get(joint, JOINT_MOTOR(n) + 1);
        *stiffness = mul(penalty, mul(most, reciprocal(larger(magnitude(force), most))));
        force = clamp(force, neg(most), most);
    }
    if (use == FOR_PILES)
        *stiffness = penalty;
    if (use == FOR_MULTIPLIER)
        put(own, ROW_FORCE, force);
    return force;
}

/* `matrix` may be NULL. Otherwise it gains the stiffness at `arm`. */
ALGEBRA void pull_joint(uint32_t n, const link_part *link, const joint_strain *strain, row_use use,
                        const lanes *arm, lanes *matrix, lanes *force) {
    real *joint = link->fields;
    lanes stiffness = zeros();
    if (link->kind != LINK_DISTANCE && link->kind != LINK_SUBSPACE) {
        EACH(i, n)
            force[i] = row_force(n, joint, i, ROW_PLAIN, strain->shift[i], use, &stiffness);
        if (matrix)
            add_pin(n, arm, stiffness, matrix);
        return;
    }
    const bool distance = link->kind == LINK_DISTANCE;
    const lanes sway = get(joint, JOINT_SWAY(n) + 2);
    EACH(i, n)
        force[i] = neg(mul(sway, strain->shift[i]));
    if (matrix && distance)
        add_pin(n, arm, sway, matrix);
    for (uint32_t r = 0; r < linear_rows(n, link->kind); r++) {
        lanes direction[MOST_N];
        get_all(joint, JOINT_DIRECTIONS(n) + r * n, n, direction);
        const lanes move = dot(n, direction, strain->shift);
        const lanes pull =
            row_force(n, joint, r, distance ? ROW_BOUNDED : ROW_PLAIN, move, use, &stiffness);
        EACH(i, n)
            force[i] = add_mul(force[i], add_mul(pull, sway, move), direction[i]);
        if (matrix)
            add_pull(n, direction, arm, stiffness, matrix);
    }
}

ALGEBRA void twist_joint(uint32_t n, const link_part *link, const joint_strain *strain, row_use use,
                         lanes *matrix, joint_force *out) {
    const uint32_t k = planes_of(n);
    real *joint = link->fields;
    clear(k, out->torque);
    out->drive = zeros();
    for (uint32_t p = 0; holds_turns(link->kind) && p < k; p++) {
        const bool driven = p == 0 && link->kind == LINK_HINGE;
        lanes plane[MOST_PLANES];
        lanes stiffness;
        get_all(joint, JOINT_PLANES(n) + p * k, k, plane);
        const lanes move = dot(k, plane, strain->turn);
        const lanes torque = row_force(n, joint, driven ? n + k : n + p,
                                       driven ? ROW_BOUNDED : ROW_PLAIN, move, use, &stiffness);
        if (driven) {
            lanes motor;
            out->drive = row_force(n, joint, n, ROW_MOTOR, move, use, &motor);
            stiffness = add(stiffness, motor);
        }
        EACH(q, k)
            out->torque[q] = add_mul(out->torque[q], torque, plane[q]);
        if (matrix)
            add_row(k, plane, stiffness, n, matrix);
    }
}

/* Adds the torque about the anchor, with the motor's. */
ALGEBRA void add_twist(uint32_t n, const link_part *link, const joint_force *made, lanes *wrench) {
    EACH(p, planes_of(n)) {
        wrench[n + p] = add(wrench[n + p], made->torque[p]);
        if (link->kind == LINK_HINGE)
            wrench[n + p] =
                add_mul(wrench[n + p], made->drive, get(link->fields, JOINT_PLANES(n) + p));
    }
}

ALGEBRA void weigh_joint(uint32_t n, const body_job *job, const link_part *link, mask on_b,
                         lanes *wrench) {
    const row_use use = job->colour == WEIGH_PILES ? FOR_PILES : FOR_VISIT;
    lanes *matrix = wrench + freedoms_of(n);
    joint_strain strain;
    joint_force made;
    lanes arm[MOST_N];
    strain_joint(n, job, link, &strain);
    EACH(i, n)
        arm[i] = choose(on_b, strain.arms[1][i], strain.arms[0][i]);
    pull_joint(n, link, &strain, use, arm, matrix, made.force);
    twist_joint(n, link, &strain, use, matrix, &made);
    add_force(n, made.force, arm, wrench);
    add_twist(n, link, &made, wrench);
    const lanes sways[2] = {get(link->fields, JOINT_SWAY(n)), get(link->fields, JOINT_SWAY(n) + 1)};
    const lanes sway =
        job->colour == WEIGH_PILES ? add(sways[0], sways[1]) : choose(on_b, sways[1], sways[0]);
    EACH(p, planes_of(n))
        matrix[triangle_at(n + p, n + p)] = add(matrix[triangle_at(n + p, n + p)], sway);
}

/* Each of `wrenches` gets a's force and torque, about its own side's centre. */
ALGEBRA void update_joint(uint32_t n, const body_job *job, const link_part *link,
                          lanes wrenches[2][MOST_FREEDOMS]) {
    joint_strain strain;
    joint_force made;
    strain_joint(n, job, link, &strain);
    if (job->moves_multipliers) {
        pull_joint(n, link, &strain, FOR_MULTIPLIER, NULL, NULL, made.force);
        twist_joint(n, link, &strain, FOR_MULTIPLIER, NULL, &made);
    }
    if (!job->gives_wrenches)
        return;
    pull_joint(n, link, &strain, FOR_VISIT, NULL, NULL, made.force);
    twist_joint(n, link, &strain, FOR_VISIT, NULL, &made);
    EACH(side, 2) {
        add_force(n, made.force, strain.arms[side], wrenches[side]);
        add_twist(n, link, &made, wrenches[side]);
    }
}

ALGEBRA void settle_joint(uint32_t n, const body_job *job, const link_part *link) {
    real *joint = link->fields;
    joint_strain strain;
    joint_force made;
    lanes moves[2][MOST_FREEDOMS];
    lanes wrench[MOST_FREEDOMS];
    strain_joint(n, job, link, &strain);
    pull_joint(n, link, &strain, FOR_MULTIPLIER, NULL, NULL, made.force);
    twist_joint(n, link, &strain, FOR_MULTIPLIER, NULL, &made);
    gather_moves(n, job, link, moves);
    clear(freedoms_of(n), wrench);
    add_twist(n, link, &made, wrench);
    EACH(i, n) {
        wrench[i] = made.force[i];
        put(joint, JOINT_OFFSET(n) + i,
            add(get(joint, JOINT_OFFSET(n) + i), sub(moves[0][i], moves[1][i])));
    }
    EACH(i, freedoms_of(n))
        put(joint, JOINT_IMPULSE + i,
            add_mul(get(joint, JOINT_IMPULSE + i), splat(job->dt), wrench[i]));
    const mask breaks =
        either(less(get(joint, JOINT_BREAKS(n)), norm(n, made.force)),
               less(get(joint, JOINT_BREAKS(n) + 1), norm(planes_of(n), made.torque)));
    put(joint, JOINT_BROKE(n), choose(breaks, splat(job->time), get(joint, JOINT_BROKE(n))));
}

#endif
