/* What a body does by itself: it coasts, is visited, and moves. `slot` is a part's first body. */
#ifndef TWILL_KERNELS_BODIES_MOTION_H
#define TWILL_KERNELS_BODIES_MOTION_H

#include "kernels/bodies/access.h"

/* About exp(-rate dt). */
ALGEBRA lanes decay(lanes rate, real dt) {
    const lanes x = mul(rate, splat(dt));
    return quot(splat(1), add_mul(splat(1), x, add_mul(splat(1), splat(REAL(0.5)), x)));
}

/* The spin over a substep, in the body's frame, that keeps both its momentum and its energy:
 * "Coasting" in docs/rotations.md. The passes converge only while it turns by under `most_turn`, so
 * a faster body makes just a share of its turn, which this gives. */
ALGEBRA lanes coast(uint32_t n, const body_job *job, const lanes *moments, const lanes *momentum,
                    lanes *spin) {
    const uint32_t k = planes_of(n);
    lanes inverse[MOST_PLANES];
    lanes mean[MOST_PLANES];
    lanes q[MOST_PLANES];
    lanes unevenness = zeros();
    lanes ends[2] = {splat(FLT_MAX), zeros()}; /* of the inverses */
    EACH_PLANE(i, j, n) {
        const uint32_t p = plane_index(n, i, j);
        inverse[p] = quot(splat(1), add(moments[i], moments[j]));
        ends[0] = smaller(ends[0], inverse[p]);
        ends[1] = larger(ends[1], inverse[p]);
        spin[p] = mul(inverse[p], momentum[p]);
        q[p] = mean[p] = momentum[p];
        if (n > 2)
            unevenness =
                larger(unevenness, mul(inverse[p], magnitude(sub(moments[i], moments[j]))));
    }

    /* Above 3D the passes for Q need a small turn however slight the unevenness, and a smaller one
     * where the inertias lie far apart. A thin body does without them. */
    lanes longest = moments[0];
    EACH(i, n)
        longest = larger(longest, moments[i]);
    const mask thin = less(splat(1), mul(mul(splat(job->rule.thin_share), longest), ends[1]));
    const lanes gain = quot(ends[1], mul(splat(job->rule.most_gain), ends[0]));
    if (n > 3)
        unevenness =
            keep(less(zeros(), unevenness), larger(splat(1), choose(thin, zeros(), root(gain))));
    const lanes most = splat(job->rule.most_turn);
    const lanes turn = mul(mul(splat(job->dt), unevenness), norm(k, spin));
    const lanes share = quot(most, larger(turn, most));
    const lanes passes =
        keep(less(zeros(), turn),
             add_mul(splat(job->rule.least_passes), splat(job->rule.passes), smaller(turn, most)));
    for (uint32_t pass = 1; any(less_equal(splat((real)pass), passes)); pass++) {
        const mask wanted = less_equal(splat((real)pass), passes);
        lanes a[MOST_PLANES];
        lanes commutator[MOST_PLANES];
        lanes sandwich[MOST_PLANES];
        EACH(p, k)
            a[p] = mul(mul(share, splat(job->dt / 2)), spin[p]);
        /* Up to 3D, A Q A lies along A, and so drops out of the commutator. */
        if (n > 3)
            commute(n, a, q, commutator, sandwich);
        EACH(p, k)
            q[p] = n > 3 ? choose(thin, mean[p], add(mean[p], sandwich[p])) : mean[p];
        commute(n, a, q, commutator, sandwich);
        EACH(p, k) {
            mean[p] = sub(momentum[p], commutator[p]);
            spin[p] = choose(wanted, mul(inverse[p], mean[p]), spin[p]);
        }
    }
    return share;
}

ALGEBRA void set_inertia(uint32_t n, const body_job *job, real *body, const lanes *frame,
                         const lanes *moments) {
    const uint32_t size = triangle_at(planes_of(n), 0);
    lanes second[MOST_FREEDOMS];
    lanes inertia[MOST_TRIANGLE];
    EACH(i, n) {
        lanes scaled[MOST_N];
        EACH(j, n)
            scaled[j] = mul(mul(moments[j], splat(1 / (job->dt * job->dt))), frame[i * n + j]);
        EACH(j, i + 1)
            second[triangle_at(i, j)] = dot(n, scaled, frame + j * n);
    }
    clear(size, inertia);
    add_inertia(n, second, 0, inertia);
    put_all(body, BODY_INERTIA(n), size, inertia);
}

/* Its rotor and frame after a share of the turn `w`. */
ALGEBRA void turn_body(uint32_t n, const real *body, const lanes *w, lanes *rotor, lanes *frame) {
    lanes old[MOST_ROTOR];
    lanes made[MOST_PLANES];
    get_all(body, BODY_ROTOR(n), rotor_size(n), old);
    EACH(p, planes_of(n))
        made[p] = mul(get(body, BODY_SHARE), w[p]);
    turn_rotor(n, made, old, rotor);
    frame_of(n, rotor, frame);
}

ALGEBRA void predict_bodies(uint32_t n, const body_job *job, uint32_t slot) {
    const uint32_t k = planes_of(n);
    const uint32_t stride = padded(n + k);
    const lanes h = splat(job->dt);
    real *body = body_fields(n, job, slot);
    lanes move[MOST_FREEDOMS];
    lanes guess[MOST_FREEDOMS];
    lanes kick[MOST_N];
    clear(n + k, guess);
    const lanes kept[2] = {decay(get(body, BODY_DAMPING), job->dt),
                           decay(get(body, BODY_DAMPING + 1), job->dt)};
    EACH(i, n + k) {
        const lanes gain = mul(h, get(body, BODY_PUSH(n) + i));
        move[i] = add_mul(gain, kept[i >= n], get(body, BODY_VELOCITY(n) + i));
        put(body, BODY_VELOCITY(n) + i, move[i]);
        if (i < n) {
            kick[i] = mul(h, gain);
            guess[i] = mul(sub(get(body, BODY_FALL), splat(1)), kick[i]);
        }
    }

    lanes frame[MOST_N * MOST_N];
    lanes moments[MOST_N];
    lanes momentum[MOST_PLANES];
    lanes spin[MOST_PLANES];
    get_all(body, BODY_FRAME(n), n * n, frame);
    get_all(body, BODY_MOMENTS, n, moments);
    turn_bivector(n, frame, true, move + n, momentum);
    put(body, BODY_SHARE, coast(n, job, moments, momentum, spin));
    turn_bivector(n, frame, false, spin, move + n);
    EACH(i, n + k)
        move[i] = mul(h, move[i]);
    set_inertia(n, job, body, frame, moments);
    scatter(job->kicks + (size_t)slot * padded(n), padded(n), n, kick);
    scatter(job->coasts + (size_t)slot * stride, stride, n + k, move);
    scatter(job->changes + (size_t)slot * stride, stride, n + k, guess);
    if (!job->frames)
        return;
    const uint32_t size = padded(n * n);
    lanes rotor[MOST_ROTOR];
    scatter(job->frames + (size_t)slot * 2 * size, 2 * size, n * n, frame);
    turn_body(n, body, move + n, rotor, frame);
    scatter(job->frames + (size_t)slot * 2 * size + size, 2 * size, n * n, frame);
}

/* Gives `count` sums over each body's links, whose records are `length` long, and on side b start
 * `apart` later. With one worker the sums are `ready`, from the slot `first` on, and are cleared
 * for the next time. */
ALGEBRA void sum_links(uint32_t n, const body_job *job, uint32_t slot, uint32_t count,
                       uint32_t length, uint32_t apart, real *ready, uint32_t first, lanes *out) {
    real own[LANES * MOST_WRENCH];
    for (uint32_t l = 0; !job->sums && l < LANES; l++) {
        real sum[MOST_WRENCH];
        memset(sum, 0, length * sizeof(real));
        for (uint32_t s = job->starts[slot + l]; s < job->starts[slot + l + 1]; s++)
            add_reals(length, sum,
                      job->wrenches + (size_t)(job->sides[s] / 2) * wrench_stride(n) +
                          job->sides[s] % 2 * apart);
        memcpy(own + l * length, sum, length * sizeof(real));
    }
    real *sums = job->sums ? ready + (size_t)(slot - first) * length : own;
    gather(sums, length, NULL, count, out);
    if (job->sums)
        EACH(i, length)
            store(sums + i * LANES, zeros());
}

/* Takes the force of its inertia from `wrench`. `inertia` gets the angular part. */
ALGEBRA void add_resistance(uint32_t n, const real *body, lanes mass, const lanes *change,
                            lanes *inertia, lanes *wrench) {
    const uint32_t k = planes_of(n);
    lanes torque[MOST_PLANES];
    get_all(body, BODY_INERTIA(n), triangle_at(k, 0), inertia);
    apply(k, inertia, change + n, torque);
    EACH(i, n)
        wrench[i] = sub(wrench[i], mul(mass, change[i]));
    EACH(p, k)
        wrench[n + p] = sub(wrench[n + p], torque[p]);
}

/* By L D L', in place. A pivot that rounding has eaten is raised, which only slows its mode. */
ALGEBRA void solve(uint32_t count, real least_pivot, lanes *matrix, lanes *x) {
    lanes inverse[MOST_FREEDOMS];
    EACH(i, count) {
        lanes *row = matrix + triangle_at(i, 0);
        lanes pivot = row[i];
        EACH(j, i)
            EACH(m, j)
                row[j] = sub(row[j], mul(row[m], matrix[triangle_at(j, m)]));
        EACH(j, i) {
            const lanes factor = mul(row[j], inverse[j]);
            pivot = sub(pivot, mul(factor, row[j]));
            x[i] = sub(x[i], mul(factor, x[j]));
            row[j] = factor;
        }
        inverse[i] = quot(splat(1), larger(pivot, mul(splat(least_pivot), row[i])));
    }
    EACH(back, count) {
        const uint32_t i = count - 1 - back;
        x[i] = mul(x[i], inverse[i]);
        EACH(j, back)
            x[i] = sub(x[i], mul(matrix[triangle_at(i + 1 + j, i)], x[i + 1 + j]));
    }
}

ALGEBRA void visit_bodies(uint32_t n, const body_job *job, uint32_t slot) {
    const uint32_t d = freedoms_of(n);
    const real *body = body_fields(n, job, slot);
    real *changes = job->changes + (size_t)slot * padded(d);
    const lanes mass = mul(get(body, BODY_MASS), splat(1 / (job->dt * job->dt)));
    lanes wrench[MOST_WRENCH];
    lanes change[MOST_FREEDOMS];
    lanes inertia[MOST_TRIANGLE];
    lanes *matrix = wrench + d;
    sum_links(n, job, slot, wrench_reals(n), wrench_stride(n), 0, job->sums, job->first_slot,
              wrench);
    gather(changes, padded(d), NULL, d, change);
    add_resistance(n, body, mass, change, inertia, wrench);
    EACH(i, n)
        matrix[triangle_at(i, i)] = add(matrix[triangle_at(i, i)], mass);
    EACH(p, d - n)
        EACH(q, p + 1)
            matrix[triangle_at(n + p, n + q)] =
                add(matrix[triangle_at(n + p, n + q)], inertia[triangle_at(p, q)]);
    solve(d, job->rule.least_pivot, matrix, wrench);
    EACH(i, d)
        change[i] = add(change[i], wrench[i]);
    scatter(changes, padded(d), d, change);
}

ALGEBRA void resist_bodies(uint32_t n, const body_job *job, uint32_t slot) {
    const uint32_t d = freedoms_of(n);
    const real *body = body_fields(n, job, slot);
    lanes wrench[MOST_FREEDOMS];
    lanes change[MOST_FREEDOMS];
    lanes inertia[MOST_TRIANGLE];
    if (job->adds_links)
        sum_links(n, job, slot, d, padded(d), padded(d), job->residuals, 0, wrench);
    else
        clear(d, wrench);
    gather(job->changes + (size_t)slot * padded(d), padded(d), NULL, d, change);
    add_resistance(n, body, mul(get(body, BODY_MASS), splat(1 / (job->dt * job->dt))), change,
                   inertia, wrench);
    lanes at[MOST_N];
    lanes moment[MOST_PLANES];
    get_all(body, BODY_PLACE(n), n, at);
    wedge(n, at, wrench, moment);
    EACH(p, d - n)
        wrench[n + p] = add(wrench[n + p], moment[p]);
    scatter(job->residuals + (size_t)slot * padded(d), padded(d), d, wrench);
}

ALGEBRA void spread_bodies(uint32_t n, const body_job *job, uint32_t slot) {
    const uint32_t d = freedoms_of(n);
    real *changes = job->changes + (size_t)slot * padded(d);
    uint32_t nodes[LANES];
    lanes move[MOST_FREEDOMS];
    lanes change[MOST_FREEDOMS];
    lanes at[MOST_N];
    lanes swung[MOST_N];
    EACH(l, LANES)
        nodes[l] = job->nodes[slot + l] < job->node_count ? job->nodes[slot + l] : job->node_count;
    gather(job->residuals, padded(d), nodes, d, move);
    gather(changes, padded(d), NULL, d, change);
    get_all(body_fields(n, job, slot), BODY_PLACE(n), n, at);
    swing(n, move + n, at, swung);
    EACH(i, d)
        change[i] = add(change[i], i < n ? add(move[i], swung[i]) : move[i]);
    scatter(changes, padded(d), d, change);
}

/* A plane of little inertia would spin wildly on the slightest momentum that the others leave in
 * it, so there the momentum follows from the turn that was made: "Thin bodies" in
 * docs/rotations.md. */
ALGEBRA void steady_thin_planes(uint32_t n, const body_job *job, const real *body,
                                const lanes *frame, const lanes *moments, const lanes *turn,
                                lanes *momentum) {
    lanes most = moments[0];
    EACH(i, n)
        most = larger(most, moments[i]);
    const lanes thin = mul(splat(job->rule.thin_share), most);
    lanes least = most;
    EACH_PLANE(i, j, n)
        least = smaller(least, add(moments[i], moments[j]));
    if (!any(less(least, thin)))
        return;
    lanes a[MOST_PLANES];
    lanes mean[MOST_PLANES];
    lanes own[MOST_PLANES];
    lanes commutator[MOST_PLANES];
    lanes sandwich[MOST_PLANES];
    turn_bivector(n, frame, true, turn, a);
    turn_bivector(n, frame, true, momentum, own);
    EACH_PLANE(i, j, n) {
        const uint32_t p = plane_index(n, i, j);
        mean[p] = mul(mul(add(moments[i], moments[j]), splat(1 / job->dt)), a[p]);
        a[p] = mul(mul(get(body, BODY_SHARE), splat(REAL(0.5))), a[p]);
    }
    commute(n, a, mean, commutator, sandwich);
    EACH_PLANE(i, j, n) {
        const uint32_t p = plane_index(n, i, j);
        own[p] =
            keep(less(add(moments[i], moments[j]), thin), sub(sub(mean[p], commutator[p]), own[p]));
    }
    turn_bivector(n, frame, false, own, mean);
    EACH(p, planes_of(n))
        momentum[p] = choose(less(least, thin), add(momentum[p], mean[p]), momentum[p]);
}

ALGEBRA void finish_bodies(uint32_t n, const body_job *job, uint32_t slot) {
    const uint32_t k = planes_of(n);
    const uint32_t stride = padded(n + k);
    const lanes fastest = splat(job->rule.most_speed);
    const lanes farthest = splat(2 * job->rule.most_speed * job->dt);
    real *body = body_fields(n, job, slot);
    lanes move[MOST_FREEDOMS];
    lanes change[MOST_FREEDOMS];
    lanes kick[MOST_N];
    gather(job->coasts + (size_t)slot * stride, stride, NULL, n + k, move);
    gather(job->changes + (size_t)slot * stride, stride, NULL, n + k, change);
    gather(job->kicks + (size_t)slot * padded(n), padded(n), NULL, n, kick);
    EACH(i, n + k) {
        change[i] = clamp(if_finite(change[i]), neg(farthest), farthest);
        move[i] = add(move[i], change[i]);
    }
    EACH(i, n) {
        const lanes velocity =
            add_mul(get(body, BODY_VELOCITY(n) + i), splat(1 / job->dt), change[i]);
        put(body, BODY_VELOCITY(n) + i, clamp(velocity, neg(fastest), fastest));
        put(body, BODY_TRAVEL(n) + i, add(get(body, BODY_TRAVEL(n) + i), move[i]));
        put(body, BODY_PLACE(n) + i, add(get(body, BODY_PLACE(n) + i), move[i]));
    }
    const lanes fall = add_mul(splat(1), dot(n, change, kick), reciprocal(dot(n, kick, kick)));
    put(body, BODY_FALL, clamp(fall, zeros(), splat(1)));

    lanes inertia[MOST_TRIANGLE];
    lanes momentum[MOST_PLANES];
    lanes spin[MOST_PLANES];
    lanes rotor[MOST_ROTOR];
    lanes frame[MOST_N * MOST_N];
    lanes moments[MOST_N];
    get_all(body, BODY_INERTIA(n), triangle_at(k, 0), inertia);
    get_all(body, BODY_MOMENTS, n, moments);
    apply(k, inertia, change + n, momentum);
    EACH(p, k)
        momentum[p] = add_mul(get(body, BODY_MOMENTUM(n) + p), splat(job->dt), momentum[p]);
    turn_body(n, body, move + n, rotor, frame);
    steady_thin_planes(n, job, body, frame, moments, move + n, momentum);
    spin_of(n, frame, moments, momentum, spin);
    const lanes slowed = quot(fastest, larger(norm(k, spin), fastest));
    if (any(less(slowed, splat(1)))) {
        EACH(p, k)
            momentum[p] = mul(slowed, momentum[p]);
        spin_of(n, frame, moments, momentum, spin);
    }
    put_all(body, BODY_ROTOR(n), rotor_size(n), rotor);
    put_all(body, BODY_MOMENTUM(n), k, momentum);
    put_all(body, BODY_FRAME(n), n * n, frame);
    put_all(body, BODY_SPIN(n), k, spin);
}

#endif
