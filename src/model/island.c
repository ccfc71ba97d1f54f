/* Shares a cloth's kernels, or an island's cloths, among the workers, and marks the phases. */
#include "model/island.h"

#include "base/system.h"

/* Blocks in a grain, which is a microsecond or two: of the visit, of a lighter kernel, and of each
 * colour in a stripe. A block of strands is a grain by itself. */
enum {
    VISIT_GRAIN = 4,
    LIGHT_GRAIN = 32,
    STRIPE = 4
};

typedef struct kernel_call {
    cloth_kernel *kernel;
    const cloth_job *job;
    uint32_t first;
} kernel_call;

static void call_kernel(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const kernel_call *call = context;
    (void)worker;
    call->kernel(call->job, call->first + begin, call->first + end);
}

void twill_run_kernel(const island *isle, twill_cloth *cloth, cloth_kernel *kernel, uint32_t first,
                      uint32_t count) {
    kernel_call call = {kernel, twill_cloth_job(cloth), first};
    const cloth_kernels *kernels = &isle->world->kernels.cloth;
    if (kernel == kernels->solve_strands)
        twill_team_for(isle->crew, isle->worker, count, 1, call_kernel, &call);
    else
        twill_team_split(isle->crew, isle->worker, count,
                         kernel == kernels->visit ? VISIT_GRAIN : LIGHT_GRAIN, call_kernel, &call);
}

typedef struct stripe_call {
    cloth_kernel *kernel;
    const cloth_job *job;
    const twill_pattern *pattern;
    uint32_t stripes;
} stripe_call;

static void call_on_stripes(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const stripe_call *call = context;
    const uint32_t *ends = call->pattern->colour_ends;
    (void)worker;
    for (uint32_t c = 0, first = 0; c < call->pattern->info.colour_count; first = ends[c++]) {
        const uint64_t blocks = ends[c] - first;
        call->kernel(call->job, first + (uint32_t)(blocks * begin / call->stripes),
                     first + (uint32_t)(blocks * end / call->stripes));
    }
}

/* A stripe is the same part of every colour, so each worker gets the particles that it visits. */
void twill_run_on_particles(const island *isle, twill_cloth *cloth, cloth_kernel *kernel) {
    const twill_pattern *pattern = cloth->pattern;
    const uint32_t stripes = pattern->block_count / pattern->info.colour_count / STRIPE;
    stripe_call call = {kernel, twill_cloth_job(cloth), pattern, stripes};
    if (isle->crew && stripes > 1)
        twill_team_split(isle->crew, isle->worker, stripes, 1, call_on_stripes, &call);
    else
        kernel(call.job, 0, pattern->block_count);
}

void twill_sum_bending(const island *isle, twill_cloth *cloth) {
    const cloth_kernels *kernels = &isle->world->kernels.cloth;
    if (cloth->pattern->layout.curls.spans)
        twill_run_kernel(isle, cloth, kernels->face_normals, 0,
                         blocks_for(cloth->pattern->triangle_count));
    twill_run_on_particles(isle, cloth, kernels->sum_bending);
    if (!(cloth->settings.pressure > 0))
        return;
    record *start = cloth->particles.start;
    cloth->particles.start = cloth->particles.points;
    twill_run_kernel(isle, cloth, kernels->face_areas, 0,
                     blocks_for(cloth->pattern->triangle_count));
    cloth->particles.start = start;
    twill_run_on_particles(isle, cloth, kernels->add_pressure);
}

typedef struct cloth_call {
    const island *isle;
    cloth_work *work;
} cloth_call;

static void call_for_cloths(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const cloth_call *call = context;
    island alone = *call->isle;
    alone.crew = NULL;
    alone.worker = worker;
    for (uint32_t k = begin; k < end; k++)
        call->work(&alone, alone.cloths[k]);
}

void twill_each_cloth(const island *isle, twill_phase phase, cloth_work *work) {
    cloth_call call = {isle, work};
    twill_phase_begin(isle, phase);
    if (isle->crew && isle->cloth_count >= 2 * isle->world->threads)
        twill_team_for(isle->crew, isle->worker, isle->cloth_count, 1, call_for_cloths, &call);
    else
        for (uint32_t k = 0; k < isle->cloth_count; k++)
            work(isle, isle->cloths[k]);
    twill_phase_end(isle, phase);
}

const char *twill_phase_name(twill_phase phase) {
    static const char *const names[PHASE_COUNT] = {
        "prepare", "predict", "broad", "narrow", "contact", "levels", "sweep", "guard", "finish"};
    return (unsigned)phase < PHASE_COUNT ? names[phase] : NULL;
}

void twill_phase_begin(const island *isle, twill_phase phase) {
    const twill_world *world = isle->world;
    if (world->profiler.begin)
        world->profiler.begin(world->profiler.user, twill_phase_name(phase), isle->worker);
    if (world->timing)
        world->profiles[isle->worker].began = twill_clock();
}

void twill_phase_end(const island *isle, twill_phase phase) {
    const twill_world *world = isle->world;
    worker_profile *profile = &world->profiles[isle->worker];
    profile->calls[phase]++;
    if (world->timing)
        profile->seconds[phase] += twill_clock() - profile->began;
    if (world->profiler.end)
        world->profiler.end(world->profiler.user, twill_phase_name(phase), isle->worker);
}
