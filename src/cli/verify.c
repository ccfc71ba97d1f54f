/* `twill verify`: every kernel steps beside the scalar reference, and must give its bits. */
#include "verify.h"

#include "base/message.h"
#include "base/system.h"
#include "commands.h"

#include <string.h>

enum {
    MOST_KERNELS = 16
};

static uint32_t bits_of(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

bool verify_agreement(const simulation *reference, const simulation *other) {
    const scene *s = reference->s;
    const char *name = twill_isa_name(twill_world_isa(other->world));
    for (uint32_t c = 0; c < s->cloth_count; c++) {
        const float *a = reference->positions + 3 * reference->cloths[c].first_vertex;
        const float *b = other->positions + 3 * reference->cloths[c].first_vertex;
        for (size_t k = 0; k < 3 * (size_t)shown_mesh(&s->cloths[c])->vertex_count; k++) {
            if (bits_of(a[k]) != bits_of(b[k])) {
                return fail("%s differs from scalar at frame %u, cloth %u, vertex %zu: its %c is "
                            "%.9g (%a), not %.9g (%a)",
                            name, other->steps_taken, c, k / 3, "xyz"[k % 3], b[k], b[k], a[k],
                            a[k]);
            }
        }
    }
    return twill_world_hash(reference->world) == twill_world_hash(other->world) ||
           fail("%s differs from scalar at frame %u, in a velocity or below a float's precision",
                name, other->steps_taken);
}

static bool step_together(const scene *s, simulation *sims, uint32_t count) {
    for (uint32_t frame = 0; frame <= s->frames; frame++) {
        progress_show(s->name, frame, s->frames);
        for (uint32_t i = 0; i < count; i++) {
            if ((frame > 0 && !simulation_step(&sims[i])) || !simulation_read(&sims[i])) {
                return false;
            }
            if (i > 0 && !verify_agreement(&sims[0], &sims[i])) {
                return fail_in("%s", s->name);
            }
        }
    }
    return true;
}

/* The reference has one thread, and the others as many as the flags say. */
static bool verify_scene(const options *given, scene *s) {
    twill_isa isas[MOST_KERNELS];
    simulation sims[MOST_KERNELS] = {0};
    uint32_t count = twill_isa_list(isas, MOST_KERNELS);
    options_apply(given, s);
    bool ok = true;
    for (uint32_t i = 0; ok && i < count; i++) {
        twill_world_def def = options_world(given);
        def.isa = isas[i];
        def.threads = i == 0 ? 1 : def.threads;
        ok = simulation_start(&sims[i], s, def, true);
    }
    ok = ok && step_together(s, sims, count);
    progress_clear();
    if (ok) {
        printf("same  %-14s %4u frames  %016llx ", s->name, s->frames,
               (unsigned long long)twill_world_hash(sims[0].world));
        for (uint32_t i = 0; i < count; i++) {
            printf(" %s", twill_isa_name(isas[i]));
        }
        printf("\n");
        (void)fflush(stdout);
    }
    for (uint32_t i = 0; i < count; i++) {
        simulation_stop(&sims[i]);
    }
    return ok;
}

outcome command_verify(const options *given) {
    scene s;
    if (given->argument) {
        bool ok = load_input(given, &s) && verify_scene(given, &s);
        pool_free(&s.memory);
        return ok ? DONE : FAILED;
    }
    uint32_t count = 0;
    uint32_t failures = 0;
    for (; verify_case_name(count); count++) {
        if (!verify_case_load(count, &s) || !verify_scene(given, &s)) {
            tell("error", failure_text());
            failures++;
        }
        pool_free(&s.memory);
    }
    failure_set("%u of %u scenes failed", failures, count);
    return failures ? FAILED : DONE;
}
