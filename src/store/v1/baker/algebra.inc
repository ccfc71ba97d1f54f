/* Vectors, and the constants of release 1.0's baker. */
#define REAL(x) ((real)(x))

#define NO_LENGTH REAL(1e-20)
#define WELD_DISTANCE REAL(1e-4)
#define LEAST_HEIGHT REAL(1e-5)
#define LEAST_MASS REAL(0.05)
#define HINGE_SCALE REAL(1.13)
#define SHARPEST_FOLD REAL(0.8)
#define SLIVER_WEIGHT REAL(40)
#define UNMIXING_CAUTION REAL(0.5)
#define WORST_READING REAL(10)
#define UV_DISTORTION REAL(2)
#define HALF_AIR_DENSITY REAL(0.6)
#define STRAND_LENGTH REAL(2.5)
#define STRAND_LONGEST REAL(7)
#define STRAND_WIDTH REAL(0.45)
#define STRAND_SLOPE REAL(0.3)
#define STRAND_WOVEN_SLOPE REAL(0.12)
#define STRAND_TURN REAL(0.7)
#define STRAND_LENGTH_COST REAL(0.025)
#define STRAND_SHARING_COST REAL(0.15)
#define STRAND_CLAMP_REWARD REAL(0.1)
#define STRAND_MOST_SHARING REAL(4)
#define STRAND_FEWEST_KNOTS REAL(5)

typedef struct vec3 {
    real x, y, z;
} vec3;

typedef struct record {
    real x, y, z, w;
} record;

static inline real real_max(real a, real b) {
    return a > b ? a : b;
}

static inline real real_min(real a, real b) {
    return a < b ? a : b;
}

static inline vec3 vec3_add(vec3 a, vec3 b) {
    return (vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline vec3 vec3_sub(vec3 a, vec3 b) {
    return (vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline vec3 vec3_scale(real s, vec3 a) {
    return (vec3){s * a.x, s * a.y, s * a.z};
}

/* a + s b */
static inline vec3 vec3_step(vec3 a, real s, vec3 b) {
    return vec3_add(a, vec3_scale(s, b));
}

static inline real vec3_dot(vec3 a, vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline vec3 vec3_cross(vec3 a, vec3 b) {
    return (vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline real vec3_length(vec3 a) {
    return REAL_SQRT(vec3_dot(a, a));
}

/* 0 for a vector of no length. */
static inline vec3 vec3_unit(vec3 a) {
    real length = vec3_length(a);
    return vec3_scale(length > 0 ? 1 / length : 0, a);
}

static inline vec3 vec3_min(vec3 a, vec3 b) {
    return (vec3){real_min(a.x, b.x), real_min(a.y, b.y), real_min(a.z, b.z)};
}

static inline vec3 vec3_max(vec3 a, vec3 b) {
    return (vec3){real_max(a.x, b.x), real_max(a.y, b.y), real_max(a.z, b.z)};
}

static inline record record_of(vec3 v, real w) {
    return (record){v.x, v.y, v.z, w};
}

static inline vec3 vec3_of(const float v[3]) {
    return (vec3){v[0], v[1], v[2]};
}

/* Rows x, y, z of a 3x3 matrix. */
typedef struct mat3 {
    vec3 x, y, z;
} mat3;

static inline mat3 mat3_of_columns(vec3 x, vec3 y, vec3 z) {
    return (mat3){{x.x, y.x, z.x}, {x.y, y.y, z.y}, {x.z, y.z, z.z}};
}

static inline vec3 mat3_apply(mat3 m, vec3 v) {
    return (vec3){vec3_dot(m.x, v), vec3_dot(m.y, v), vec3_dot(m.z, v)};
}

typedef struct vec2 {
    real u, v;
} vec2;

static inline vec2 vec2_sub(vec2 a, vec2 b) {
    return (vec2){a.u - b.u, a.v - b.v};
}

static inline real vec2_dot(vec2 a, vec2 b) {
    return a.u * b.u + a.v * b.v;
}

static inline real vec2_cross(vec2 a, vec2 b) {
    return a.u * b.v - a.v * b.u;
}

static inline real vec2_length(vec2 a) {
    return REAL_SQRT(vec2_dot(a, a));
}

static uint64_t spread(uint64_t v) {
    v &= 0x1FFFFF;
    v = (v | v << 32) & 0x1F00000000FFFF;
    v = (v | v << 16) & 0x1F0000FF0000FF;
    v = (v | v << 8) & 0x100F00F00F00F00F;
    v = (v | v << 4) & 0x10C30C30C30C30C3;
    return (v | v << 2) & 0x1249249249249249;
}

static uint64_t morton(uint32_t x, uint32_t y, uint32_t z) {
    return spread(x) | spread(y) << 1 | spread(z) << 2;
}
