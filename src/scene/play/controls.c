/* Plays a cloth's controls: its pull, its level of detail and its paint. */
#include "scene/base/context.h"
#include "scene/play/simulation.h"

static uint32_t stroke_size(const scene_cloth *cloth, const stroke *where) {
    return where->everywhere ? cloth->source.shape->vertex_count : where->vertices.count;
}

static uint32_t stroke_vertex(const stroke *where, uint32_t i) {
    return where->everywhere ? i : where->vertices.items[i];
}

/* From 0 to 1. */
static double stroke_share(const scene_cloth *cloth, const stroke *where, uint32_t vertex) {
    return where->painted ? cloth->source.shape->paint[vertex] : 1;
}

const float *list_frequencies(const scene_cloth *cloth, float *frequencies) {
    const scene_leash *leash = &cloth->leash;
    if (leash->frequency == 0 && leash->pull_count == 0) {
        return NULL;
    }
    for (uint32_t v = 0; v < cloth->source.shape->vertex_count; v++) {
        frequencies[v] = (float)leash->frequency;
    }
    for (uint32_t g = 0; g < leash->pull_count; g++) {
        const pull_group *group = &leash->pulls[g];
        for (uint32_t i = 0; i < stroke_size(cloth, &group->where); i++) {
            uint32_t v = stroke_vertex(&group->where, i);
            double share = stroke_share(cloth, &group->where, v);
            frequencies[v] = (float)((1 - share) * frequencies[v] + share * group->frequency);
        }
    }
    return frequencies;
}

float leash_scale_in(const scene *s, const scene_cloth *cloth, double step) {
    float scale = cloth->settings.leash_scale;
    for (uint32_t i = 0; i < cloth->leash.change_count; i++) {
        const leash_change *change = &cloth->leash.changes[i];
        if (change->scale >= 0 && span_holds(s, (span){change->time, HUGE_VAL}, step)) {
            scale = change->scale;
        }
    }
    return scale;
}

static bool change_leash(simulation *sim, const scene_cloth *cloth, twill_cloth *handle,
                         double step) {
    twill_error *error = &sim->ctx->library;
    for (uint32_t i = 0; i < cloth->leash.change_count; i++) {
        const leash_change *change = &cloth->leash.changes[i];
        if (!span_switches(sim->s, (span){change->time, HUGE_VAL}, step)) {
            continue;
        }
        twill_cloth_settings settings = {.size = sizeof settings};
        if (!succeeded(sim->ctx, twill_cloth_get_settings(handle, &settings, error))) {
            return false;
        }
        settings.leash_scale = leash_scale_in(sim->s, cloth, step);
        if (!succeeded(sim->ctx, twill_cloth_set_settings(handle, &settings, error)) ||
            (change->reset && !succeeded(sim->ctx, twill_cloth_reset(handle, error)))) {
            return false;
        }
    }
    return true;
}

/* A later stroke covers an earlier one. */
static void list_factors(const scene *s, const scene_cloth *cloth, int kind, double step,
                         float *factors) {
    for (uint32_t v = 0; v < cloth->source.shape->vertex_count; v++) {
        factors[v] = 1;
    }
    for (uint32_t at = 0; at < cloth->paint_count; at++) {
        const paint_group *g = &cloth->paints[at];
        bool counts = g->factors[kind] >= 0 && span_holds(s, g->lasts, step);
        for (uint32_t i = 0; counts && i < stroke_size(cloth, &g->where); i++) {
            uint32_t v = stroke_vertex(&g->where, i);
            double share = stroke_share(cloth, &g->where, v);
            factors[v] = (float)((1 - share) * factors[v] + share * g->factors[kind]);
        }
    }
}

static bool paint_layers(simulation *sim, const scene_cloth *cloth, twill_cloth *handle,
                         double step) {
    uint32_t *layers = (void *)sim->spare;
    for (uint32_t v = 0; v < cloth->source.shape->vertex_count; v++) {
        layers[v] = UINT32_MAX;
    }
    for (uint32_t at = 0; at < cloth->paint_count; at++) {
        const paint_group *g = &cloth->paints[at];
        bool counts = g->has_layers && span_holds(sim->s, g->lasts, step);
        for (uint32_t i = 0; counts && i < stroke_size(cloth, &g->where); i++) {
            uint32_t v = stroke_vertex(&g->where, i);
            layers[v] = stroke_share(cloth, &g->where, v) >= 0.5 ? g->layers : layers[v];
        }
    }
    return succeeded(sim->ctx, twill_cloth_set_vertex_layers(handle, layers, &sim->ctx->library));
}

static bool change_paint(simulation *sim, const scene_cloth *cloth, twill_cloth *handle,
                         double step) {
    bool switched = false;
    for (uint32_t g = 0; g < cloth->paint_count; g++) {
        switched |= span_switches(sim->s, cloth->paints[g].lasts, step);
    }
    for (int kind = 0; switched && kind < PAINTED_FIGURES; kind++) {
        list_factors(sim->s, cloth, kind, step, sim->scratch);
        if (!succeeded(sim->ctx,
                       twill_cloth_paint(handle, (twill_paint)kind, sim->scratch,
                                         cloth->source.shape->vertex_count, &sim->ctx->library))) {
            return false;
        }
    }
    return !switched || paint_layers(sim, cloth, handle, step);
}

bool drive_controls(simulation *sim, const scene_cloth *cloth, twill_cloth *handle, double step) {
    return (change_leash(sim, cloth, handle, step) || refuse_in(sim->ctx, "leash")) &&
           (change_paint(sim, cloth, handle, step) || refuse_in(sim->ctx, "paint"));
}
