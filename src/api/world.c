/* A world's life, its settings and its kernels. */
#include "api/sized.h"
#include "base/hash.h"
#include "base/system.h"
#include "bodies/bodies.h"
#include "constraints/contact/contact.h"
#include "constraints/quick/quick.h"
#include "step/step.h"

#if defined(__x86_64__) || (defined(_M_X64) && !defined(_M_ARM64EC))
#define HAS_X86_KERNELS
#define BASELINE_ISA TWILL_ISA_SSE2
#elif defined(__aarch64__) || defined(_M_ARM64)
#define BASELINE_ISA TWILL_ISA_NEON
#else
#define BASELINE_ISA TWILL_ISA_SIMD128
#endif

#ifndef TWILL_SCALAR_KERNELS
#define TWILL_SCALAR_KERNELS 1 /* 0 leaves them out, where size counts */
#endif

enum {
    MOST_ISAS = 4
};

const char *twill_version(void) {
    return TWILL_VERSION;
}

uint32_t twill_precision(void) {
    return 8 * sizeof(real);
}

uint32_t twill_isa_list(twill_isa *isas, uint32_t capacity) {
    twill_isa found[MOST_ISAS] = {TWILL_ISA_SCALAR};
    uint32_t count = TWILL_SCALAR_KERNELS;
    found[count++] = BASELINE_ISA;
    if (twill_has_avx2())
        found[count++] = TWILL_ISA_AVX2;
    if (twill_has_avx512())
        found[count++] = TWILL_ISA_AVX512;
    for (uint32_t k = 0; isas && k < count && k < capacity; k++)
        isas[k] = found[k];
    return count;
}

const char *twill_isa_name(twill_isa isa) {
    static const char *const names[] = {"auto",   "scalar", "sse2",   "avx2",
                                        "avx512", "neon",   "simd128"};
    return (unsigned)isa <= TWILL_ISA_SIMD128 ? names[isa] : NULL;
}

bool twill_fill_kernels(twill_isa isa, kernel_table *table) {
    if (TWILL_SCALAR_KERNELS && isa == TWILL_ISA_SCALAR)
        twill_reference_kernels(table);
    else if (isa == BASELINE_ISA)
        twill_wide128_kernels(table);
#ifdef HAS_X86_KERNELS
    else if (isa == TWILL_ISA_AVX2 && twill_has_avx2())
        twill_wide256_kernels(table);
    else if (isa == TWILL_ISA_AVX512 && twill_has_avx512())
        twill_wide512_kernels(table);
#endif
    else
        return false;
    return true;
}

bool twill_isa_fuses(twill_isa isa) {
    kernel_table table;
    return twill_fill_kernels(isa, &table) && table.fuses();
}

void twill_world_defaults(twill_world_def *def, size_t size) {
    const twill_world_def defaults = {
        .gravity = {0, -9.81F, 0}, .threads = 1, .longest_step = 0.25F, .dimensions = 3};
    twill_give_defaults(def, size, &defaults, sizeof defaults);
}

static twill_status check_def(const twill_world_def *def, twill_error *error) {
    TRY(twill_check_vector("gravity", def->gravity, error));
    TRY(twill_check_vector("wind", def->wind, error));
    TRY(twill_check_range("longest_step", def->longest_step, TWILL_MIN_STEP, TWILL_MAX_STEP,
                          error));
    TRY(twill_check_allocator(&def->allocator, error));
    TRY(twill_check_vector("higher_gravity", def->higher_gravity, error));
    if (def->dimensions == 1 || def->dimensions > TWILL_MAX_DIMENSIONS)
        return REFUSE(error, "dimensions is %u; it must be from 2 to %u", def->dimensions,
                      TWILL_MAX_DIMENSIONS);
    if (!twill_isa_name(def->isa))
        return REFUSE(error, "isa is %d, which is no twill_isa", (int)def->isa);
    if (def->threads == 0)
        return REFUSE(error, "threads is 0; it must be at least 1");
    if (def->threads > TWILL_MAX_THREADS)
        return FAIL(error, TWILL_LIMIT_EXCEEDED, "threads is %u; the limit is %u", def->threads,
                    TWILL_MAX_THREADS);
    if (!def->jobs.start != !def->jobs.wait)
        return REFUSE(error, "jobs needs both start and wait, or neither");
    if (!def->profiler.begin != !def->profiler.end)
        return REFUSE(error, "profiler needs both begin and end, or neither");
    return TWILL_OK;
}

static twill_status set_up(twill_world *world, const twill_world_def *def, twill_error *error) {
    twill_isa isas[MOST_ISAS];
    const uint32_t count = twill_isa_list(isas, MOST_ISAS);
    world->isa = def->isa == TWILL_ISA_AUTO ? isas[count - 1] : def->isa;
    if (!twill_fill_kernels(world->isa, &world->kernels))
        return FAIL(error, TWILL_UNSUPPORTED, "isa is %s, which this processor cannot run",
                    twill_isa_name(def->isa));
    world->tuning = &twill_tuning;
    world->threads = def->threads;
    world->gravity = strided_get(def->gravity, 0, 0);
    world->dimensions = def->dimensions ? def->dimensions : 3;
    for (uint32_t i = 0; i < 3; i++)
        world->higher_gravity[i] = def->higher_gravity[i];
    world->wind = strided_get(def->wind, 0, 0);
    world->profiler = def->profiler;
    world->timing = def->timing;
    world->longest_step = def->longest_step;
    world->profiles = TAKE(&world->heap, worker_profile, def->threads);
    if (world->profiles && def->threads > 1)
        world->crew = twill_team_create(&world->heap, def->threads, &def->jobs);
    if (world->heap.failed)
        return NO_MEMORY(error, "the world");
    if (def->threads > 1 && !world->crew)
        return FAIL(error, TWILL_UNSUPPORTED, "threads is %u, but the system would not start them",
                    def->threads);
    return TWILL_OK;
}

twill_status twill_world_create(const twill_world_def *def, twill_world **world,
                                twill_error *error) {
    REQUIRE(world);
    twill_world_def whole;
    twill_world_defaults(&whole, sizeof whole);
    TRY(TAKE_SIZED("def", def, &whole, error));
    def = &whole;
    TRY(check_def(def, error));
    heap own = twill_heap(&def->allocator, NULL);
    twill_world *made = TAKE(&own, twill_world, 1);
    if (!made)
        return NO_MEMORY(error, "the world");
    made->heap = own;
    made->heap.lock = &made->allocator_lock;
    twill_status status = set_up(made, def, error);
    if (status == TWILL_OK)
        *world = made;
    else
        twill_world_destroy(made);
    return status;
}

void twill_world_destroy(twill_world *world) {
    if (!world)
        return;
    twill_team_stop(world->crew);
    for (uint32_t k = 0; k < world->cloth_count; k++) {
        twill_quick_release(world->cloths[k]);
        twill_pattern_release(world->cloths[k]->pattern);
        twill_heap_release(&world->cloths[k]->heap);
    }
    world->cloth_count = 0;
    for (uint32_t k = 0; k < body_count_of(world); k++)
        twill_heap_release(&world->bodies->bodies[k]->heap);
    twill_contact_forget_world(world);
    twill_release_islands(world);
    twill_heap_release(&world->heap);
}

twill_status twill_world_step(twill_world *world, float dt, twill_error *error) {
    REQUIRE(world);
    TRY(twill_check_range("dt", dt, 0, TWILL_MAX_STEP, error));
    if (dt < TWILL_MIN_STEP)
        return TWILL_OK;
    const double began = world->timing ? twill_clock() : 0;
    memset(world->profiles, 0, world->threads * sizeof *world->profiles);
    const float_mode mode = twill_enter_float_mode();
    const real taken = real_min(dt, world->longest_step);
    world->skipped_time = dt - taken;
    const twill_status status = twill_take_step(world, taken, error);
    world->time += dt;
    world->step_count++;
    twill_leave_float_mode(mode);
    world->step_seconds = world->timing ? twill_clock() - began : 0;
    return status;
}

/* Setting the same value again wakes nothing. */
static twill_status set_field(twill_world *world, vec3 *field, const char *name,
                              const float value[3], twill_error *error) {
    TRY(twill_check_vector(name, value, error));
    const float_mode mode = twill_enter_float_mode();
    const vec3 given = strided_get(value, 0, 0);
    const bool same = given.x == field->x && given.y == field->y && given.z == field->z;
    if (!same)
        *field = given;
    twill_leave_float_mode(mode);
    for (uint32_t k = 0; !same && k < world->cloth_count; k++)
        twill_cloth_wake(world->cloths[k]);
    if (!same && field == &world->gravity)
        twill_wake_bodies(world);
    return TWILL_OK;
}

twill_status twill_world_set_gravity(twill_world *world, const float gravity[3],
                                     twill_error *error) {
    REQUIRE(world);
    return set_field(world, &world->gravity, "gravity", gravity, error);
}

twill_status twill_world_set_wind(twill_world *world, const float wind[3], twill_error *error) {
    REQUIRE(world);
    return set_field(world, &world->wind, "wind", wind, error);
}

twill_isa twill_world_isa(const twill_world *world) {
    return world ? world->isa : TWILL_ISA_AUTO;
}

double twill_world_time(const twill_world *world) {
    return world ? world->time : 0;
}

uint64_t twill_world_step_count(const twill_world *world) {
    return world ? world->step_count : 0;
}

uint64_t twill_world_hash(const twill_world *world) {
    if (!world)
        return 0;
    uint64_t hash = HASH_START;
    for (uint32_t k = 0; k < world->cloth_count; k++) {
        const twill_cloth *cloth = world->cloths[k];
        hash = twill_hash(hash, &cloth->origin, sizeof cloth->origin);
        for (uint32_t p = 0; p < padded_count(cloth->pattern); p++) {
            if (cloth->pattern->vertex_of[p] == NONE)
                continue;
            const vec3 state[2] = {
                record_xyz(cloth->particles.start[p]),
                block_get(&cloth->particles.motion[p / BLOCK].velocity, p % BLOCK)};
            hash = twill_hash(hash, state, sizeof state);
        }
    }
    const uint32_t n = world->dimensions;
    for (uint32_t k = 0; k < body_count_of(world); k++) {
        const twill_body *body = world->bodies->bodies[k];
        hash = twill_hash(hash, body->position, n * sizeof(double));
        hash = twill_hash(hash, body->rotor, (rotor_size(n) + freedoms_of(n)) * sizeof(real));
    }
    return hash;
}
