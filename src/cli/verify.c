/* `twill verify`: every kernel steps beside the scalar reference, and must give its bits. */
#include "cli/verify.h"

#include "cli/base/message.h"
#include "cli/base/system.h"
#include "cli/commands.h"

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

static bool step_together(twill_scene **runs, uint32_t count) {
    const scene *s = &runs[0]->description;
    for (uint32_t frame = 0; frame <= s->frames; frame++) {
        progress_show(s->name, frame, s->frames);
        for (uint32_t i = 0; i < count; i++) {
            if (twill_scene_step(runs[i], frame > 0, scene_error()) != TWILL_OK ||
                !read_positions(runs[i])) {
                return false;
            }
            if (i > 0 && !verify_agreement(&runs[0]->sim, &runs[i]->sim)) {
                return fail_in("%s", s->name);
            }
        }
    }
    return true;
}

/* The reference has one thread, and the others as many as the flags say. */
static bool verify_scene(const options *given, scene_source source) {
    twill_isa isas[MOST_KERNELS];
    twill_scene *runs[MOST_KERNELS] = {0};
    uint32_t count = twill_isa_list(isas, MOST_KERNELS);
    source.quiet = true;
    bool ok = count > 0;
    for (uint32_t i = 0; ok && i < count; i++) {
        twill_world_def def = options_world(given);
        def.isa = isas[i];
        def.threads = i == 0 ? 1 : def.threads;
        ok = load_scene(given, source, &def, &runs[i]);
    }
    ok = ok && step_together(runs, count);
    progress_clear();
    if (ok) {
        printf("same  %-14s %4u frames  %016llx ", source.name, runs[0]->description.frames,
               (unsigned long long)twill_world_hash(twill_scene_world(runs[0])));
        for (uint32_t i = 0; i < count; i++) {
            printf(" %s", twill_isa_name(isas[i]));
        }
        printf("\n");
        (void)fflush(stdout);
    }
    for (uint32_t i = 0; i < count; i++) {
        twill_scene_destroy(runs[i]);
    }
    return ok;
}

/* A scene may give the same bits even so, if no fused sum happens to round another way. */
static bool none_fuses(void) {
    twill_isa isas[MOST_KERNELS];
    for (uint32_t i = 0, count = twill_isa_list(isas, MOST_KERNELS); i < count; i++) {
        if (twill_isa_fuses(isas[i])) {
            return fail("%s was compiled to fuse multiply-adds, so its bits differ from other "
                        "builds'; use -ffp-contract=off",
                        twill_isa_name(isas[i]));
        }
    }
    return true;
}

outcome command_verify(const options *given) {
    if (!none_fuses()) {
        return FAILED;
    }
    if (given->argument) {
        return verify_scene(given, (scene_source){.name = given->argument}) ? DONE : FAILED;
    }
    uint32_t count = 0;
    uint32_t failures = 0;
    for (; verify_case_name(count); count++) {
        scene_source source = {
            .name = verify_case_name(count), .build = verify_case_build, .user = &count};
        if (!verify_scene(given, source)) {
            tell("error", failure_text());
            failures++;
        }
    }
    failure_set("%u of %u scenes failed", failures, count);
    return failures ? FAILED : DONE;
}
