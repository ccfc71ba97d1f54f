/* The operations that every width spells alike. The including header defines `lanes` and OP. */
#ifndef TWILL_KERNELS_LANES_ARITHMETIC_H
#define TWILL_KERNELS_LANES_ARITHMETIC_H

typedef struct vec3_lanes {
    lanes x, y, z;
} vec3_lanes;

typedef struct record_lanes {
    vec3_lanes xyz;
    lanes w;
} record_lanes;

FORCE_INLINE lanes splat(real a) {
    return OP(set1)(a);
}

FORCE_INLINE lanes load(const real *from) {
    return OP(loadu)(from);
}

FORCE_INLINE void store(real *to, lanes a) {
    OP(storeu)(to, a);
}

FORCE_INLINE lanes add(lanes a, lanes b) {
    return OP(add)(a, b);
}

FORCE_INLINE lanes sub(lanes a, lanes b) {
    return OP(sub)(a, b);
}

FORCE_INLINE lanes mul(lanes a, lanes b) {
    return OP(mul)(a, b);
}

FORCE_INLINE lanes quot(lanes a, lanes b) {
    return OP(div)(a, b);
}

FORCE_INLINE lanes root(lanes a) {
    return OP(sqrt)(a);
}

FORCE_INLINE lanes neg(lanes a) {
    return OP(xor)(splat(REAL(-0.0)), a);
}

FORCE_INLINE lanes magnitude(lanes a) {
    return OP(andnot)(splat(REAL(-0.0)), a);
}

#ifdef TWILL_DOUBLE

/* A record of doubles spans registers differently at each width, so it goes through memory. */
FORCE_INLINE record_lanes join_records(const real *const from[LANES]) {
    real columns[4][LANES];
    for (uint32_t l = 0; l < LANES; l++)
        for (uint32_t c = 0; c < 4; c++)
            columns[c][l] = from[l][c];
    return (record_lanes){{load(columns[0]), load(columns[1]), load(columns[2])}, load(columns[3])};
}

FORCE_INLINE void store_records(record *to, vec3_lanes v, lanes w) {
    real columns[4][LANES];
    store(columns[0], v.x);
    store(columns[1], v.y);
    store(columns[2], v.z);
    store(columns[3], w);
    for (uint32_t l = 0; l < LANES; l++)
        to[l] = (record){columns[0][l], columns[1][l], columns[2][l], columns[3][l]};
}

#else

/* Transposes each 128-bit quarter of four registers as a 4x4 matrix. */
FORCE_INLINE record_lanes transpose(lanes a, lanes b, lanes c, lanes d) {
    lanes ab_low = OP(unpacklo)(a, b);
    lanes cd_low = OP(unpacklo)(c, d);
    lanes ab_high = OP(unpackhi)(a, b);
    lanes cd_high = OP(unpackhi)(c, d);
    return (record_lanes){
        {low_pairs(ab_low, cd_low), high_pairs(ab_low, cd_low), low_pairs(ab_high, cd_high)},
        high_pairs(ab_high, cd_high)};
}

/* Whole records and a transpose are about twice as fast as the hardware's gather. */
FORCE_INLINE record_lanes join_records(const real *const from[LANES]) {
    return transpose(load_quarters(from), load_quarters(from + 1), load_quarters(from + 2),
                     load_quarters(from + 3));
}

FORCE_INLINE void store_records(record *to, vec3_lanes v, lanes w) {
    record_lanes rows = transpose(v.x, v.y, v.z, w);
    store_quarters(to, rows.xyz.x);
    store_quarters(to + 1, rows.xyz.y);
    store_quarters(to + 2, rows.xyz.z);
    store_quarters(to + 3, rows.w);
}

#endif

#endif
