/* Limits, errors, kernels, and what the host supplies. See twill.h for the rules that all calls
 * share. */
#ifndef TWILL_BASE_H
#define TWILL_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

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
typedef struct twill_body twill_body;
typedef struct twill_binding twill_binding;

/* ---- Limits ---------------------------------------------------------------------------------- */

#define TWILL_MAX_VERTICES 4194304U  /* of one mesh */
#define TWILL_MAX_TRIANGLES 8388608U /* of one mesh */
#define TWILL_MAX_VALENCE 16384U     /* triangles at one vertex of a cloth */
#define TWILL_MAX_COORDINATE 1e9F    /* m */
#define TWILL_MIN_STEP 1e-7F         /* s */
#define TWILL_MAX_STEP 3600.0F       /* s */
#define TWILL_MAX_FREQUENCY 1e4F     /* Hz, of a pull to the pose */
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

/* Whether a listed kernel was compiled to fuse multiply-adds, which changes its bits. Twill's own
 * build never does; this checks another. */
TWILL_API bool twill_isa_fuses(twill_isa isa);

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

#ifdef __cplusplus
}
#endif

#endif
