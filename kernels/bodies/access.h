/* Moves fields and records into lanes, and back. A *part* is the lanes of a block that one pass
 * takes, and `fields` points to its first lane. */
#ifndef TWILL_KERNELS_BODIES_ACCESS_H
#define TWILL_KERNELS_BODIES_ACCESS_H

#include "kernels/bodies/algebra.h"

#if LANES > 1
#include "kernels/lanes/square.h"
#endif

#include <string.h>

FORCE_INLINE lanes get(const real *fields, uint32_t field) {
    return load(fields + field * BLOCK);
}

FORCE_INLINE void put(real *fields, uint32_t field, lanes value) {
    store(fields + field * BLOCK, value);
}

ALGEBRA void get_all(const real *fields, uint32_t first, uint32_t count, lanes *out) {
    EACH(i, count)
        out[i] = get(fields, first + i);
}

ALGEBRA void put_all(real *fields, uint32_t first, uint32_t count, const lanes *values) {
    EACH(i, count)
        put(fields, first + i, values[i]);
}

ALGEBRA void clear(uint32_t count, lanes *values) {
    EACH(i, count)
        values[i] = zeros();
}

FORCE_INLINE lanes clamp(lanes a, lanes least, lanes most) {
    return smaller(larger(a, least), most);
}

/* The first `count` reals of records that are `stride` apart: those at `indices`, or with NULL the
 * first LANES. */
ALGEBRA void gather(const real *records, uint32_t stride, const uint32_t *indices, uint32_t count,
                    lanes *out) {
#if LANES == 1
    EACH(i, count)
        out[i] = records[(indices ? (size_t)indices[0] * stride : 0) + i];
#else
    const real *starts[LANES];
    EACH(l, LANES)
        starts[l] = records + (size_t)(indices ? indices[l] : l) * stride;
    EACH(q, padded(count) / 4) {
        const real *from[LANES];
        EACH(l, LANES)
            from[l] = starts[l] + 4 * q;
        const record_lanes got = join_records(from);
        const lanes four[4] = {got.xyz.x, got.xyz.y, got.xyz.z, got.w};
        EACH(c, 4)
            if (4 * q + c < count)
                out[4 * q + c] = four[c];
    }
#endif
}

/* Into the first LANES records. The padding gets 0. */
ALGEBRA void scatter(real *records, uint32_t stride, uint32_t count, const lanes *values) {
#if LANES == 1
    (void)stride;
    EACH(i, padded(count))
        records[i] = i < count ? values[i] : 0;
#else
    EACH(q, padded(count) / 4) {
        lanes four[4];
        record rows[LANES];
        EACH(c, 4)
            four[c] = 4 * q + c < count ? values[4 * q + c] : zeros();
        store_records(rows, (vec3_lanes){four[0], four[1], four[2]}, four[3]);
        EACH(l, LANES)
            memcpy(records + l * stride + 4 * q, &rows[l], sizeof(record));
    }
#endif
}

/* Reals `first` to `end` of what lies anywhere, to the same places in `out`. `end` is 4 or more.
 * The last record is moved back to end there, so up to three reals before `first` come too. */
static inline void read_apart(real *const at[LANES], uint32_t first, uint32_t end, lanes *out) {
#if LANES == 1
    memcpy(out + first, at[0] + first, (end - first) * sizeof(real));
#else
    for (uint32_t next = first; next < end; next += 4) {
        const uint32_t start = next + 4 < end ? next : end - 4;
        const real *from[LANES];
        EACH(l, LANES)
            from[l] = at[l] + start;
        const record_lanes got = join_records(from);
        out[start] = got.xyz.x;
        out[start + 1] = got.xyz.y;
        out[start + 2] = got.xyz.z;
        out[start + 3] = got.w;
    }
#endif
}

static inline void write_apart(real *const at[LANES], uint32_t end, const lanes *values) {
#if LANES == 1
    memcpy(at[0], values, end * sizeof(real));
#else
    for (uint32_t next = 0; next < end; next += 4) {
        const uint32_t start = next + 4 < end ? next : end - 4;
        const lanes *four = values + start;
        record rows[LANES];
        store_records(rows, (vec3_lanes){four[0], four[1], four[2]}, four[3]);
        EACH(l, LANES)
            memcpy(at[l] + start, &rows[l], sizeof(record));
    }
#endif
}

ALGEBRA void add_reals(uint32_t count, real *restrict sum, const real *restrict from) {
    if (count % LANES == 0)
        EACH(i, count / LANES)
            store(sum + i * LANES, add(load(sum + i * LANES), load(from + i * LANES)));
    else
        for (uint32_t i = 0; i < count; i++)
            sum[i] += from[i];
}

FORCE_INLINE void add_four(real *sum, const void *from) {
#if LANES == 1 || defined(TWILL_DOUBLE)
    real four[4];
    memcpy(four, from, sizeof four);
    add_reals(4, sum, four);
#else
    simde_mm_storeu_ps(sum, simde_mm_add_ps(simde_mm_loadu_ps(sum), simde_mm_loadu_ps(from)));
#endif
}

/* Adds each lane's values to a record, in the order of the lanes. Two may share a record. Both the
 * values and the records have room for whole registers. */
ALGEBRA void add_apart(real *const to[LANES], uint32_t count, const lanes *values) {
#if LANES == 1
    add_reals(padded(count), to[0], values);
#else
    EACH(q, (count + LANES - 1) / LANES) {
        lanes rows[LANES];
        transpose_square(values + q * LANES, rows);
        EACH(l, LANES)
            store(to[l] + q * LANES, add(load(to[l] + q * LANES), rows[l]));
    }
#endif
}

/* Whatever has overflowed starts again from 0. */
FORCE_INLINE lanes if_finite(lanes a) {
    return keep(less(magnitude(a), splat(FLT_MAX)), a);
}

/* A part of a block of links. */
typedef struct link_part {
    real *fields;
    void *const *sources;
    const uint32_t *slots[2];
    link_kind kind;
    uint32_t points, moving;
} link_part;

/* The records of both its bodies. */
ALGEBRA void gather_sides(const link_part *link, const real *records, uint32_t count,
                          lanes out[2][MOST_FREEDOMS]) {
    EACH(side, 2)
        gather(records, padded(count), link->slots[side], count, out[side]);
}

/* Four of their traits, from `first`. */
ALGEBRA void gather_traits(const body_job *job, const link_part *link, uint32_t first,
                           lanes out[2][TRAITS]) {
    EACH(side, 2)
        gather(job->traits + first, TRAITS, link->slots[side], 4, out[side] + first);
}

/* Their whole moves in the substep. */
ALGEBRA void gather_moves(uint32_t n, const body_job *job, const link_part *link,
                          lanes moves[2][MOST_FREEDOMS]) {
    lanes changes[2][MOST_FREEDOMS];
    gather_sides(link, job->coasts, freedoms_of(n), moves);
    gather_sides(link, job->changes, freedoms_of(n), changes);
    EACH(side, 2)
        EACH(i, freedoms_of(n))
            moves[side][i] = add(moves[side][i], changes[side][i]);
}

/* The penalty of a row that moves `mass` and bears `force`. */
ALGEBRA lanes penalty_of(const body_job *job, lanes mass, lanes force) {
    const lanes borne =
        smaller(mul(splat(job->rule.load_penalty), force), mul(splat(job->rule.most_load), mass));
    return mul(add(mass, borne), splat(1 / (job->dt * job->dt)));
}

#endif
