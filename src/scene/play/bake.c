/* A scene's cloth becomes a pattern, which later cloths share if only their place differs. */
#include "scene/base/context.h"
#include "scene/play/simulation.h"

static const float *scaled(pool *memory, const float *values, size_t count, double scale) {
    if (!values || scale == 1) {
        return values;
    }
    float *copy = NEW(memory, float, count);
    for (size_t i = 0; i < count; i++) {
        copy[i] = (float)clamp(values[i] * scale, -TWILL_HARD, TWILL_HARD);
    }
    return copy;
}

/* Pins that always hold are baked in, so that they hold bending as a clamp does. */
static void list_clamps(pool *memory, const scene_cloth *cloth, twill_pattern_def *def) {
    uint32_t *clamped = NULL;
    for (uint32_t g = 0; g < cloth->pin_count; g++) {
        const pin_group *group = &cloth->pins[g];
        for (uint32_t i = 0;
             is_always(group->held) && group->body == NO_BODY && i < group->vertices.count; i++) {
            GROW(memory, clamped, (size_t)def->clamped_count + 1);
            clamped[def->clamped_count++] = group->vertices.items[i];
        }
    }
    def->clamped = clamped;
}

/* The last panel that names a part gives it its fabric. */
static void list_fabrics(pool *memory, const scene_cloth *cloth, twill_pattern_def *def) {
    const mesh *shape = cloth->source.shape;
    twill_fabric *fabrics = NEW(memory, twill_fabric, (size_t)cloth->panel_count + 1);
    fabrics[0] = cloth->fabric;
    def->fabrics = fabrics;
    def->fabric_count = cloth->panel_count + 1;
    if (cloth->panel_count == 0) {
        return;
    }
    for (uint32_t p = 0; p < cloth->panel_count; p++) {
        fabrics[p + 1] = cloth->panels[p].fabric;
    }
    uint32_t *choices = NEW(memory, uint32_t, shape->triangle_count);
    uint32_t end = shape->triangle_count;
    for (uint32_t i = shape->part_count; i-- > 0;) {
        uint32_t choice = cloth->panel_count;
        while (choice > 0 && !part_is_named(&shape->parts[i], cloth->panels[choice - 1].name)) {
            choice--;
        }
        while (end > shape->parts[i].first_triangle) {
            choices[--end] = choice;
        }
    }
    def->triangle_fabrics = choices;
}

static twill_pattern_def describe(pool *memory, const scene_cloth *cloth) {
    const mesh *shape = cloth->source.shape;
    double scale = cloth->source.scale;
    twill_pattern_def def;
    twill_pattern_defaults(&def, sizeof def);
    def.positions = scaled(memory, rest_positions(shape), 3 * (size_t)shape->vertex_count, scale);
    def.vertex_count = shape->vertex_count;
    def.triangles = shape->triangles;
    def.triangle_count = shape->triangle_count;
    def.uvs =
        scaled(memory, shape->uvs, 6 * (size_t)shape->triangle_count, cloth->flat_uvs ? scale : 1);
    if (cloth->flat_uvs) {
        def.grain = TWILL_GRAIN_FLAT;
    } else if (!is_zero(cloth->warp)) {
        def.grain = TWILL_GRAIN_DIRECTION;
        store3(def.warp, 0, unit(cloth->warp));
    }
    def.stitch_count = shape->stitch_count + cloth->stitch_count;
    twill_stitch *stitches = NEW(memory, twill_stitch, def.stitch_count);
    for (uint32_t i = 0; i < def.stitch_count; i++) {
        stitches[i] =
            i < shape->stitch_count ? shape->stitches[i] : cloth->stitches[i - shape->stitch_count];
    }
    def.stitches = stitches;
    def.sewing_speed = (float)cloth->sewing_speed;
    def.weld = cloth->weld;
    def.allocator = memory->ctx->allocator;
    list_clamps(memory, cloth, &def);
    list_fabrics(memory, cloth, &def);
    return def;
}

static uint64_t hash_pattern(const scene_cloth *cloth, const twill_pattern_def *def) {
    const double settings[] = {cloth->source.scale, def->warp[0], def->warp[1], def->warp[2],
                               def->sewing_speed,   def->weld,    def->grain,   def->clamped_count};
    uint64_t hash = hash_bytes(0, settings, sizeof settings);
    hash = hash_bytes(hash, def->clamped, def->clamped_count * sizeof(uint32_t));
    hash = hash_bytes(hash, cloth->stitches, cloth->stitch_count * sizeof(twill_stitch));
    for (const twill_fabric *f = def->fabrics; f < def->fabrics + def->fabric_count; f++) {
        const float figures[] = {f->density, f->stretch[0], f->stretch[1], f->shear,
                                 f->bend[0], f->bend[1],    f->thickness,  f->friction,
                                 f->damping, f->drag,       f->lift};
        hash = hash_bytes(hash, figures, sizeof figures);
    }
    size_t choices = def->triangle_fabrics ? def->triangle_count : 0;
    return hash_bytes(hash, def->triangle_fabrics, choices * sizeof(uint32_t));
}

static void report_repair(context *ctx, const mesh *shape, uint32_t count, const char *what) {
    if (count > 0) {
        add_warning(ctx, "%s: %s: %u", shape->name, what, count);
    }
}

static void report_repairs(context *ctx, const mesh *shape, const twill_pattern_info *info) {
    report_repair(ctx, shape, info->dropped_triangles,
                  "triangles dropped, as repeated or of no area");
    report_repair(ctx, shape, info->unused_vertices, "vertices in no triangle, which stay still");
    report_repair(ctx, shape, info->non_manifold_edges, "edges with more than two triangles");
    if (info->grain_fallbacks) {
        add_warning(
            ctx,
            "%s: the UVs of %u of %u triangles give no grain, so their warp is along x; --warp or "
            "the key \"warp\" chooses another direction",
            shape->name, info->grain_fallbacks, info->triangle_count);
    }
}

static twill_status create(const scene_cloth *cloth, const twill_pattern_def *def,
                           twill_pattern **pattern, twill_error *error) {
    twill_rope_def rope = cloth->rope;
    rope.positions = def->positions;
    rope.vertex_count = def->vertex_count;
    rope.lines = cloth->source.shape->lines;
    rope.line_count = cloth->source.shape->line_count;
    rope.clamped = def->clamped;
    rope.clamped_count = def->clamped_count;
    rope.allocator = def->allocator;
    return rope.lines ? twill_pattern_create_rope(&rope, pattern, error)
                      : twill_pattern_create(def, pattern, error);
}

static bool find_or_create(simulation *sim, uint32_t index, const twill_pattern_def *def) {
    const scene_cloth *cloths = sim->s->cloths;
    running_cloth *running = &sim->cloths[index];
    running->pattern_hash = hash_pattern(&cloths[index], def);
    for (uint32_t i = 0; i < index; i++) {
        if (sim->cloths[i].pattern_hash == running->pattern_hash &&
            cloths[i].source.shape == cloths[index].source.shape) {
            running->pattern = sim->cloths[i].pattern;
            return true;
        }
    }
    running->owns_pattern =
        succeeded(sim->ctx, create(&cloths[index], def, &running->pattern, &sim->ctx->library));
    return running->owns_pattern;
}

bool bake_cloth(simulation *sim, uint32_t index) {
    const scene_cloth *cloth = &sim->s->cloths[index];
    const running_cloth *running = &sim->cloths[index];
    if (cloth->flat_uvs && !cloth->source.shape->uvs) {
        return refuse(sim->ctx, "flat_uvs: the mesh has no UVs");
    }
    pool scratch = pool_in(sim->ctx);
    twill_pattern_def def = describe(&scratch, cloth);
    twill_pattern_info info = {.size = sizeof info};
    bool ok =
        find_or_create(sim, index, &def) &&
        succeeded(sim->ctx, twill_pattern_get_info(running->pattern, &info, &sim->ctx->library));
    pool_free(&scratch);
    sim->particle_count += info.particle_count;
    if (ok && running->owns_pattern) {
        report_repairs(sim->ctx, cloth->source.shape, &info);
    }
    return ok;
}
