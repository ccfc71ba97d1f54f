/* Twill: cloth on the CPU. This is the whole public API.
 *
 * A mesh is baked once into a pattern. A cloth is one moving instance of a pattern. A world steps
 * its cloths and colliders together.
 *
 * Units are SI, and a default is given in [brackets]. Vertices keep the caller's numbering. A
 * stride is the distance in bytes from one vector to the next; 0 means tightly packed. Arrays are
 * copied, so the caller may free them.
 *
 * A struct whose first member is `size` can grow in later releases. Fill it with its defaults
 * function, or set `size` to its sizeof before a call that writes it.
 *
 * A call that can fail returns a status and takes a twill_error, which may be NULL. A refused call
 * changes nothing. One thread at a time may use a world and what it holds. Separate worlds share
 * nothing but patterns, which any number of threads may use at once. */
#ifndef TWILL_TWILL_H
#define TWILL_TWILL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Of this header. twill_version gives the library's. */
#define TWILL_VERSION_MAJOR 1
#define TWILL_VERSION_MINOR 0
#define TWILL_VERSION_PATCH 0

#if defined(_WIN32) && defined(TWILL_SHARED)
#ifdef TWILL_BUILDING
#define TWILL_API __declspec(dllexport)
#else
#define TWILL_API __declspec(dllimport)
#endif
#elif defined(__GNUC__) && !defined(_WIN32)
#define TWILL_API __attribute__((visibility("default")))
#else
#define TWILL_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct twill_world twill_world;
typedef struct twill_pattern twill_pattern;
typedef struct twill_cloth twill_cloth;
typedef struct twill_collider twill_collider;
typedef struct twill_binding twill_binding;

/* ---- Limits ---------------------------------------------------------------------------------- */

#define TWILL_MAX_VERTICES 4194304U  /* of one mesh */
#define TWILL_MAX_TRIANGLES 8388608U /* of one mesh */
#define TWILL_MAX_VALENCE 16384U     /* triangles at one vertex of a cloth */
#define TWILL_MAX_COORDINATE 1e9F    /* m */
#define TWILL_MIN_STEP 1e-7F         /* s */
#define TWILL_MAX_STEP 3600.0F       /* s */
#define TWILL_MAX_SUBSTEPS 4096U
#define TWILL_MAX_ITERATIONS 4096U
#define TWILL_MAX_THREADS 64U
#define TWILL_MAX_JOINTS 65536U
#define TWILL_MAX_CONTACTS 16777216U /* in one substep of cloths that step together */

/* ---- Errors, version and kernels ------------------------------------------------------------- */

typedef enum twill_status {
    TWILL_OK = 0,
    TWILL_INVALID_ARGUMENT = 1,
    TWILL_OUT_OF_MEMORY = 2,
    TWILL_LIMIT_EXCEEDED = 3,
    TWILL_UNSUPPORTED = 4, /* not on this processor or in this build */
    TWILL_BAD_DATA = 5     /* saved bytes that are cut, damaged, too new or from another scene */
} twill_status;

/* Written only when a call fails. */
typedef struct twill_error {
    twill_status status;
    char message[252]; /* names the argument and the cause */
} twill_error;

/* "major.minor.patch" */
TWILL_API const char *twill_version(void);

/* 32, or 64 in a library built with TWILL_DOUBLE. The API's arrays are float in both. */
TWILL_API uint32_t twill_precision(void);

/* Every kernel gives the same bits, so the choice changes only the speed. */
typedef enum twill_isa {
    TWILL_ISA_AUTO = 0, /* the fastest that this processor has */
    TWILL_ISA_SCALAR = 1,
    TWILL_ISA_SSE2 = 2,
    TWILL_ISA_AVX2 = 3,
    TWILL_ISA_AVX512 = 4,
    TWILL_ISA_NEON = 5,
    TWILL_ISA_SIMD128 = 6 /* any other processor, and WebAssembly */
} twill_isa;

/* Writes up to `capacity` kernels that can run here, scalar first and fastest last. Returns how
 * many there are. */
TWILL_API uint32_t twill_isa_list(twill_isa *isas, uint32_t capacity);

/* "auto", "scalar", "sse2", "avx2", "avx512", "neon" or "simd128"; NULL for any other value. */
TWILL_API const char *twill_isa_name(twill_isa isa);

/* ---- What the host can supply ---------------------------------------------------------------- */

/* Leave both functions NULL for malloc and free. `allocate` returns NULL when it fails, and
 * `release` gets the size that was asked for. A world may call them from any of its workers, but
 * from only one at a time. */
typedef struct twill_allocator {
    void *(*allocate)(void *user, size_t bytes, size_t alignment);
    void (*release)(void *user, void *memory, size_t bytes);
    void *user;
} twill_allocator;

typedef void twill_task(void *context, uint32_t index);

/* The host's job system. A step calls `start` once, to have task(context, i) run for each i below
 * `count`, works on its own thread too, and then gives `wait` what `start` returned. `wait` returns
 * when all those tasks have. They may run in any order, at once or one after another, inside
 * `start` or as late as `wait`. */
typedef struct twill_jobs {
    void *(*start)(void *user, twill_task *task, void *context, uint32_t count);
    void (*wait)(void *user, void *started);
    void *user;
} twill_jobs;

/* Called around each phase, properly nested, on the thread that leads the phase. `name` is a
 * string literal. `worker` is below the world's thread count. */
typedef struct twill_profiler {
    void (*begin)(void *user, const char *name, uint32_t worker);
    void (*end)(void *user, const char *name, uint32_t worker);
    void *user;
} twill_profiler;

/* A rotation, then a translation. */
typedef struct twill_transform {
    float translation[3]; /* m */
    float rotation[4];    /* a quaternion x, y, z, w of any length but 0 */
} twill_transform;

/* ---- Fabric ---------------------------------------------------------------------------------- */

/* As a stretch stiffness: the fabric does not stretch. */
#define TWILL_HARD 3.402823466e38F

/* Pairs are warp, then weft. An isotropic fabric needs both the same. */
typedef struct twill_fabric {
    size_t size;
    float density;    /* kg/m^2 [0.2] */
    float stretch[2]; /* N/m, force per width over strain [TWILL_HARD] */
    float shear;      /* N/m, force per width over shear angle. Above 0 the fabric is woven [0] */
    float bend[2];    /* N m, moment per width over curvature, as a cantilever gives it [1e-5] */
    float thickness;  /* m [0.002] */
    float friction;   /* Coulomb coefficient; a pair uses the geometric mean of its two [0.4] */
    float damping;    /* internal, 0 to 1; it never slows rigid motion [0] */
    float drag;       /* air coefficient along the relative wind [0] */
    float lift;       /* air coefficient across it [0] */
} twill_fabric;

TWILL_API void twill_fabric_defaults(twill_fabric *fabric, size_t size);

/* The name of preset `index`, or NULL past the last. */
TWILL_API const char *twill_fabric_preset_name(uint32_t index);

/* Overwrites a fabric whose `size` is set. Letter case does not matter. */
TWILL_API twill_status twill_fabric_preset(twill_fabric *fabric, const char *name,
                                           twill_error *error);

/* A FAST report, in the units that it is printed in. */
typedef struct twill_fast_report {
    size_t size;
    float weight;         /* W, g/m^2 */
    float extension[2];   /* E100: % at 100 gf/cm, warp and weft */
    float bending[2];     /* B: uN m, warp and weft */
    float shear_rigidity; /* G: N/m */
    float thickness;      /* T2: mm; 0 leaves the fabric's own */
} twill_fast_report;

/* A KES-F report, in the units that it is printed in. */
typedef struct twill_kes_report {
    size_t size;
    float weight;         /* W, mg/cm^2 */
    float extension[2];   /* EMT: % at 500 gf/cm, warp and weft */
    float bending[2];     /* B: gf cm^2/cm, warp and weft */
    float shear_rigidity; /* G: gf/(cm degree) */
    float thickness;      /* T0: mm; 0 leaves the fabric's own */
    float friction;       /* MIU; 0 leaves the fabric's own */
} twill_kes_report;

/* Set what the report measures in a fabric that is already filled, and leave the rest. */
TWILL_API twill_status twill_fabric_from_fast(twill_fabric *fabric, const twill_fast_report *report,
                                              twill_error *error);
TWILL_API twill_status twill_fabric_from_kes(twill_fabric *fabric, const twill_kes_report *report,
                                             twill_error *error);

/* ---- Pattern --------------------------------------------------------------------------------- */

/* Where a woven fabric's warp direction comes from. */
typedef enum twill_grain {
    TWILL_GRAIN_UV = 0,        /* the u axis; `warp` where UVs are missing or useless */
    TWILL_GRAIN_DIRECTION = 1, /* `warp`, projected on each triangle */
    TWILL_GRAIN_FLAT = 2       /* the u axis of UVs in metres, which are also the rest shape */
} twill_grain;

/* Sews `vertex` to the point (1 - t) a + t b. */
typedef struct twill_stitch {
    uint32_t vertex, a, b;
    float t; /* 0 to 1 */
} twill_stitch;

typedef struct twill_pattern_def {
    size_t size;
    const float *positions; /* m; the start pose and the rest shape */
    size_t position_stride;
    uint32_t vertex_count;
    const uint32_t *triangles; /* three vertices each, in any winding */
    uint32_t triangle_count;
    const twill_fabric *fabrics;      /* an array; NULL for the default fabric */
    uint32_t fabric_count;            /* [1] */
    const uint32_t *triangle_fabrics; /* an index for each triangle; NULL for the first fabric */
    twill_grain grain;                /* [TWILL_GRAIN_UV] */
    float warp[3];                    /* [1, 0, 0] */
    const float *uvs;                 /* u, v for each corner: six for each triangle; or NULL */
    const uint32_t *clamped; /* vertices that start pinned, and hold bending as a clamp does */
    uint32_t clamped_count;
    const twill_stitch *stitches;
    uint32_t stitch_count;
    float sewing_speed;        /* m/s at which stitches close [0.5] */
    bool weld;                 /* join vertices that lie at one point [true] */
    twill_allocator allocator; /* must outlive the pattern */
} twill_pattern_def;

typedef struct twill_pattern_info {
    size_t size;
    uint32_t vertex_count;       /* the caller's */
    uint32_t particle_count;     /* after welding, without unused vertices */
    uint32_t welded_vertices;    /* joined to an earlier vertex */
    uint32_t unused_vertices;    /* in no triangle that was kept; they stay where they start */
    uint32_t triangle_count;     /* kept */
    uint32_t dropped_triangles;  /* degenerate or repeated */
    uint32_t non_manifold_edges; /* with more than two triangles */
    uint32_t grain_fallbacks;    /* woven triangles whose UVs were given but useless */
    uint32_t row_count;          /* stretch, bend and stitch rows */
    uint32_t colour_count;
    float lane_occupancy; /* the share of the lanes' work that is not padding, 0 to 1 */
    float area;           /* m^2 */
    float mass;           /* kg */
    size_t bytes;
} twill_pattern_info;

TWILL_API void twill_pattern_defaults(twill_pattern_def *def, size_t size);
TWILL_API twill_status twill_pattern_create(const twill_pattern_def *def, twill_pattern **pattern,
                                            twill_error *error);

/* Gives up the caller's hold. The memory goes when the last cloth that uses it does. Like every
 * destroy function, it accepts NULL. */
TWILL_API void twill_pattern_destroy(twill_pattern *pattern);
TWILL_API twill_status twill_pattern_get_info(const twill_pattern *pattern,
                                              twill_pattern_info *info, twill_error *error);

/* Writes the byte count to `bytes`, and the pattern to `buffer` unless that is NULL. */
TWILL_API twill_status twill_pattern_save(const twill_pattern *pattern, void *buffer,
                                          size_t capacity, size_t *bytes, twill_error *error);

/* `allocator` may be NULL. */
TWILL_API twill_status twill_pattern_load(const void *buffer, size_t bytes,
                                          const twill_allocator *allocator, twill_pattern **pattern,
                                          twill_error *error);

/* ---- World ----------------------------------------------------------------------------------- */

typedef struct twill_world_def {
    size_t size;
    float gravity[3]; /* m/s^2 [0, -9.81, 0] */
    float wind[3];    /* m/s [0, 0, 0] */
    twill_isa isa;    /* [TWILL_ISA_AUTO] */
    uint32_t threads; /* workers in a step, counting the caller's thread [1] */
    twill_jobs jobs;  /* left empty, Twill starts threads - 1 threads of its own */
    twill_allocator allocator;
    twill_profiler profiler;
    bool timing; /* time each phase for twill_world_get_profile [false] */
} twill_world_def;

TWILL_API void twill_world_defaults(twill_world_def *def, size_t size);
TWILL_API twill_status twill_world_create(const twill_world_def *def, twill_world **world,
                                          twill_error *error);

/* Destroys its cloths and colliders too. */
TWILL_API void twill_world_destroy(twill_world *world);

/* Advances by `dt` seconds, which may differ from step to step. A step under TWILL_MIN_STEP does
 * nothing, and what was asked of the next step still waits.
 *
 * If contacts pass TWILL_MAX_CONTACTS, or memory for them runs out, the step is still taken with
 * those that fit, and returns TWILL_LIMIT_EXCEEDED or TWILL_OUT_OF_MEMORY. */
TWILL_API twill_status twill_world_step(twill_world *world, float dt, twill_error *error);

/* In m/s^2 and m/s. Only a fabric with drag or lift feels wind. */
TWILL_API twill_status twill_world_set_gravity(twill_world *world, const float gravity[3],
                                               twill_error *error);
TWILL_API twill_status twill_world_set_wind(twill_world *world, const float wind[3],
                                            twill_error *error);

/* The kernel in use. These four give 0 for a NULL world. */
TWILL_API twill_isa twill_world_isa(const twill_world *world);

/* Seconds stepped so far, and the number of steps. */
TWILL_API double twill_world_time(const twill_world *world);
TWILL_API uint64_t twill_world_step_count(const twill_world *world);

/* A hash of every cloth's positions and velocities, to compare runs. */
TWILL_API uint64_t twill_world_hash(const twill_world *world);

/* Writes the byte count to `bytes`, and a snapshot to `buffer` unless that is NULL. It holds all
 * that changes: motion, multipliers, contacts, pins, settings and the colliders' poses. */
TWILL_API twill_status twill_world_save(const twill_world *world, void *buffer, size_t capacity,
                                        size_t *bytes, twill_error *error);

/* The world must hold cloths of the same patterns and colliders of the same shapes as the saved
 * one, created in the same order. Its kernel and thread count may differ. */
TWILL_API twill_status twill_world_restore(twill_world *world, const void *buffer, size_t bytes,
                                           twill_error *error);

/* ---- Cloth ----------------------------------------------------------------------------------- */

typedef enum twill_quality {
    TWILL_QUALITY_FAST = 0,    /* stable and plausible: under 5% mean strain */
    TWILL_QUALITY_DEFAULT = 1, /* under 1% mean strain, and contact that holds */
    TWILL_QUALITY_STIFF = 2,   /* under 0.1% mean strain */
    TWILL_QUALITY_ACCURATE = 3 /* that, with converged motion and bending */
} twill_quality;

typedef enum twill_multilevel {
    TWILL_MULTILEVEL_AUTO = 0, /* where it costs less than the substeps that it replaces */
    TWILL_MULTILEVEL_OFF = 1,
    TWILL_MULTILEVEL_ON = 2
} twill_multilevel;

/* Any of these can change between steps. */
typedef struct twill_cloth_settings {
    size_t size;
    twill_quality quality;       /* [TWILL_QUALITY_DEFAULT] */
    uint32_t substeps;           /* in a step; 0 leaves it to the quality [0] */
    uint32_t iterations;         /* sweeps in a substep; 0 leaves it to the quality [0] */
    twill_multilevel multilevel; /* [TWILL_MULTILEVEL_AUTO] */
    float linear_damping;        /* 1/s, decay of all velocity, to settle a pose [0] */
    float linear_inertia;        /* share of its frame's acceleration that it feels, 0 to 1 [1] */
    float angular_inertia;       /* the same for the frame's turning [1] */
    float wind[3];               /* m/s, added to the world's [0, 0, 0] */
    uint32_t layers;             /* it meets colliders that share a bit with this [all] */
    bool tethers; /* keep each vertex within its distance along the cloth from the pins [false] */
    bool self_contact; /* meet itself, and other cloths that have this and share a layer [false] */
    bool sleep;        /* stop simulating at rest, until something changes [false] */
    bool paused;       /* leave it out of steps: it keeps its motion, and touches nothing [false] */
} twill_cloth_settings;

TWILL_API void twill_cloth_defaults(twill_cloth_settings *settings, size_t size);

/* The cloth starts at rest in the pattern's pose. `settings` may be NULL. */
TWILL_API twill_status twill_cloth_create(twill_world *world, twill_pattern *pattern,
                                          const twill_cloth_settings *settings, twill_cloth **cloth,
                                          twill_error *error);
TWILL_API void twill_cloth_destroy(twill_cloth *cloth);
TWILL_API twill_status twill_cloth_set_settings(twill_cloth *cloth,
                                                const twill_cloth_settings *settings,
                                                twill_error *error);
TWILL_API twill_status twill_cloth_get_settings(const twill_cloth *cloth,
                                                twill_cloth_settings *settings, twill_error *error);

/* A pointer of the host's, to find its own object from a contact. Snapshots leave it alone. */
TWILL_API void twill_cloth_set_user(twill_cloth *cloth, void *user);
TWILL_API void *twill_cloth_user(const twill_cloth *cloth);

/* Whether it is asleep now. Unlike twill_cloth_get_health, this costs nothing. */
TWILL_API bool twill_cloth_asleep(const twill_cloth *cloth);

/* The corners, in m, of the box around every vertex that is in a triangle. */
TWILL_API twill_status twill_cloth_get_bounds(const twill_cloth *cloth, float low[3], float high[3],
                                              twill_error *error);

/* Each writes three floats for every vertex of the pattern's mesh: m, m/s, and normals of unit
 * length that follow the winding of most of the triangles. An unused vertex's normal is 0. */
TWILL_API twill_status twill_cloth_get_positions(const twill_cloth *cloth, float *positions,
                                                 size_t stride, twill_error *error);
TWILL_API twill_status twill_cloth_get_velocities(const twill_cloth *cloth, float *velocities,
                                                  size_t stride, twill_error *error);
TWILL_API twill_status twill_cloth_get_normals(twill_cloth *cloth, float *normals, size_t stride,
                                               twill_error *error);

/* Each reads three floats for every vertex. Of welded vertices, the first counts. New positions
 * move the pins too, and leave the velocities and the rest shape as they were. */
TWILL_API twill_status twill_cloth_set_positions(twill_cloth *cloth, const float *positions,
                                                 size_t stride, twill_error *error);
TWILL_API twill_status twill_cloth_set_velocities(twill_cloth *cloth, const float *velocities,
                                                  size_t stride, twill_error *error);

/* A force in N on every vertex, until the next call; welded vertices add theirs. NULL clears it. */
TWILL_API twill_status twill_cloth_set_forces(twill_cloth *cloth, const float *forces,
                                              size_t stride, twill_error *error);

/* Sets the mass in kg that each of `vertices` carries beside its share of the fabric. */
TWILL_API twill_status twill_cloth_set_masses(twill_cloth *cloth, const uint32_t *vertices,
                                              const float *masses, uint32_t count,
                                              twill_error *error);

/* A pinned vertex stays where it is until it is moved. A released one keeps its velocity. A vertex
 * with a leash of 0 stays on its pose either way. */
TWILL_API twill_status twill_cloth_pin(twill_cloth *cloth, const uint32_t *vertices, uint32_t count,
                                       twill_error *error);
TWILL_API twill_status twill_cloth_unpin(twill_cloth *cloth, const uint32_t *vertices,
                                         uint32_t count, twill_error *error);

/* Pinned vertex vertices[i] travels to position i during the next step. */
TWILL_API twill_status twill_cloth_move_pins(twill_cloth *cloth, const uint32_t *vertices,
                                             const float *positions, size_t stride, uint32_t count,
                                             twill_error *error);

/* ---- Cloth on a character -------------------------------------------------------------------- */

/* Limits on each vertex around its place in the pose, which is where the animation would put it.
 * Each array has a float for every vertex. */
typedef struct twill_leash_def {
    size_t size;
    const float *radii; /* m; 0 pins the vertex to it, and INFINITY or NULL leaves it free */
    const float *backstop_radii;     /* m, of a sphere that it stays out of; 0 or NULL for none */
    const float *backstop_distances; /* m back along the normal to its surface; NULL for 0 */
} twill_leash_def;

TWILL_API void twill_leash_defaults(twill_leash_def *def, size_t size);

/* Until a pose or joints are given, the pose is where the cloth is now. NULL removes the leash.
 * A leash that is replaced or removed releases the pins that it made. */
TWILL_API twill_status twill_cloth_set_leash(twill_cloth *cloth, const twill_leash_def *def,
                                             twill_error *error);

/* The pose at the end of the next step. With NULL for `normals`, backstops use the normals of the
 * posed mesh. The cloth needs a leash. */
TWILL_API twill_status twill_cloth_set_pose(twill_cloth *cloth, const float *positions,
                                            size_t position_stride, const float *normals,
                                            size_t normal_stride, twill_error *error);

/* Four joints and four weights for every vertex, given once. Weights are scaled to sum to 1. */
TWILL_API twill_status twill_cloth_set_skin(twill_cloth *cloth, const uint32_t *joints,
                                            const float *weights, uint32_t joint_count,
                                            twill_error *error);

/* Sets the pose by skinning. Each joint has a column-major 4x4 matrix, as in glTF, that takes the
 * pattern's positions to the world at the end of the next step. It needs a leash and a skin. */
TWILL_API twill_status twill_cloth_set_joints(twill_cloth *cloth, const float *matrices,
                                              uint32_t joint_count, twill_error *error);

/* Where the character's root is at the end of the next step. With the inertia settings below 1,
 * the cloth is carried along with it. The first call only says where the root is now. */
TWILL_API twill_status twill_cloth_move_frame(twill_cloth *cloth, const twill_transform *frame,
                                              twill_error *error);

/* Applies `change` at once to the cloth, its pins, its pose and its frame: a point x of the world
 * goes to rotation x + translation. The cloth keeps its motion, turned with it, or starts from
 * rest. */
TWILL_API twill_status twill_cloth_teleport(twill_cloth *cloth, const twill_transform *change,
                                            bool keep_motion, twill_error *error);

/* Ties each vertex of a finer render mesh to the nearest point of the pattern. `normals` may be
 * NULL. The binding uses the pattern's allocator, and serves every cloth of that pattern. */
TWILL_API twill_status twill_binding_create(twill_pattern *pattern, const float *positions,
                                            size_t position_stride, const float *normals,
                                            size_t normal_stride, uint32_t vertex_count,
                                            twill_binding **binding, twill_error *error);
TWILL_API void twill_binding_destroy(twill_binding *binding);

/* Writes the render mesh as it follows the cloth. `normals` may be NULL. */
TWILL_API twill_status twill_binding_apply(const twill_binding *binding, twill_cloth *cloth,
                                           float *positions, size_t position_stride, float *normals,
                                           size_t normal_stride, twill_error *error);

/* ---- Colliders ------------------------------------------------------------------------------- */

typedef enum twill_shape {
    TWILL_SHAPE_PLANE = 0,   /* center, normal */
    TWILL_SHAPE_SPHERE = 1,  /* center, radius */
    TWILL_SHAPE_CAPSULE = 2, /* a, b, radius, radius_b */
    TWILL_SHAPE_BOX = 3,     /* center, half_size */
    TWILL_SHAPE_HULL = 4,    /* the convex hull of positions */
    TWILL_SHAPE_MESH = 5     /* positions and triangles, open or closed */
} twill_shape;

/* The shape is given in the collider's own space, which `transform` takes to the world. */
typedef struct twill_collider_def {
    size_t size;
    twill_shape shape;
    float center[3];        /* m; for a plane, any point on it */
    float normal[3];        /* [0, 1, 0] */
    float a[3], b[3];       /* m, the centres of a capsule's ends */
    float radius;           /* m; a capsule's at a */
    float radius_b;         /* m, a tapered capsule's at b; 0 for the same as at a */
    float half_size[3];     /* m */
    const float *positions; /* m */
    size_t position_stride;
    uint32_t vertex_count;
    const uint32_t *triangles; /* three vertices each */
    uint32_t triangle_count;
    twill_transform transform; /* [none] */
    float friction;            /* Coulomb coefficient [0.4] */
    uint32_t layers;           /* it meets cloths that share a bit with this [all] */
} twill_collider_def;

TWILL_API void twill_collider_defaults(twill_collider_def *def, size_t size);
TWILL_API twill_status twill_collider_create(twill_world *world, const twill_collider_def *def,
                                             twill_collider **collider, twill_error *error);
TWILL_API void twill_collider_destroy(twill_collider *collider);

/* As twill_cloth_set_user. */
TWILL_API void twill_collider_set_user(twill_collider *collider, void *user);
TWILL_API void *twill_collider_user(const twill_collider *collider);

/* The collider travels smoothly to this transform during the next step. */
TWILL_API twill_status twill_collider_move(twill_collider *collider,
                                           const twill_transform *transform, twill_error *error);

/* The collider is there at once, and sweeps nothing on its way. */
TWILL_API twill_status twill_collider_teleport(twill_collider *collider,
                                               const twill_transform *transform,
                                               twill_error *error);

/* A mesh's vertices, in its own space, travel to these positions during the next step. */
TWILL_API twill_status twill_collider_deform(twill_collider *collider, const float *positions,
                                             size_t stride, twill_error *error);
TWILL_API twill_status twill_collider_set_layers(twill_collider *collider, uint32_t layers,
                                                 twill_error *error);

/* What cloth put on the collider, as a mean over the last step: N, and N m about the origin of the
 * collider's space. Either may be NULL. */
TWILL_API twill_status twill_collider_get_force(const twill_collider *collider, float force[3],
                                                float torque[3], twill_error *error);

/* A contact that pressed in the last substep. */
typedef struct twill_contact {
    twill_cloth *cloth;
    twill_collider *collider; /* what it touches: a collider, */
    twill_cloth *other_cloth; /* or a cloth, which may be the same one */
    uint32_t vertex;          /* the cloth's vertex nearest to the contact */
    float position[3];        /* m */
    float normal[3];          /* toward the cloth */
    float force[3];           /* N on the cloth, with friction */
} twill_contact;

/* Writes how many contacts there are to `count`, and up to `capacity` of them to `contacts`, each
 * `contact_size` bytes long: pass sizeof(twill_contact). */
TWILL_API twill_status twill_world_get_contacts(const twill_world *world, twill_contact *contacts,
                                                size_t contact_size, uint32_t capacity,
                                                uint32_t *count, twill_error *error);

/* ---- Health and profile ---------------------------------------------------------------------- */

typedef enum twill_warning {
    TWILL_WARNING_STRETCHED = 1,  /* the budget is too small for the quality's strain */
    TWILL_WARNING_UNRESOLVED = 2, /* the substep is too long for the fabric's stiffness */
    TWILL_WARNING_RECOVERED = 4,  /* the last step was not finite, and was undone */
    TWILL_WARNING_CROSSED = 8,    /* the cloth passes through itself or another */
    TWILL_WARNING_CROWDED = 16    /* plies started closer than their thickness */
} twill_warning;

/* One cloth after the last step. */
typedef struct twill_health {
    size_t size;
    uint32_t substeps, iterations; /* that the step used; the most, where they varied */
    bool multilevel;               /* whether it used the levels */
    bool asleep;
    float mean_strain, max_strain; /* tensile, of edges or a woven fabric's yarns; 0.01 is 1% */
    float residual;                /* the part of mean_strain that the fabric does not explain */
    float mean_speed, max_speed;   /* m/s */
    float penetration;             /* m, the deepest that a contact is inside its gap */
    float seam_gap;                /* m, the widest stitch */
    uint32_t clamped_moves;        /* that were cut to an edge's length: a sign of a violent step */
    uint32_t contacts;             /* that pressed in the last substep */
    uint32_t guarded_moves;        /* that were shortened so that cloth does not cross */
    uint32_t crossings;            /* edges through a triangle, now or when self contact began */
    uint32_t recoveries;           /* steps undone since the cloth was created */
    uint32_t warnings;             /* twill_warning bits */
    size_t bytes;                  /* without the pattern */
} twill_health;

TWILL_API twill_status twill_cloth_get_health(const twill_cloth *cloth, twill_health *health,
                                              twill_error *error);

/* Says what one warning means for this cloth now, with its figures and what to change. The text is
 * cut to `capacity`, and is empty if the warning is not raised. 256 bytes always suffice. */
TWILL_API twill_status twill_cloth_explain(const twill_cloth *cloth, twill_warning warning,
                                           char *text, size_t capacity, twill_error *error);

typedef enum twill_phase {
    TWILL_PHASE_PREPARE = 0, /* budgets, poses, the good state */
    TWILL_PHASE_PREDICT = 1, /* rows' start, coasting, air */
    TWILL_PHASE_BROAD = 2,   /* finding pairs */
    TWILL_PHASE_NARROW = 3,  /* making contact rows */
    TWILL_PHASE_CONTACT = 4, /* solving them */
    TWILL_PHASE_LEVELS = 5,
    TWILL_PHASE_SWEEP = 6,
    TWILL_PHASE_GUARD = 7, /* stopping crossings */
    TWILL_PHASE_FINISH = 8 /* velocities */
} twill_phase;

/* NULL past the last phase. */
TWILL_API const char *twill_phase_name(twill_phase phase);

/* The last step. Times are 0 unless the world was created with `timing`. */
typedef struct twill_profile {
    size_t size;
    double step_seconds;
    double phase_seconds[16]; /* by twill_phase; cloths that ran side by side add up */
    uint32_t phase_calls[16];
    uint32_t cloths, sleeping_cloths; /* a paused cloth counts as sleeping */
    uint32_t colours;                 /* the most in any cloth */
    float lane_occupancy;             /* 0 to 1 */
    uint64_t particles, rows;
    uint64_t contacts; /* rows in the last substep, pressed or not */
    uint64_t visits;   /* particles times substeps times iterations */
    size_t bytes;      /* that the world holds, without patterns */
} twill_profile;

TWILL_API twill_status twill_world_get_profile(const twill_world *world, twill_profile *profile,
                                               twill_error *error);

#ifdef __cplusplus
}
#endif

#endif
