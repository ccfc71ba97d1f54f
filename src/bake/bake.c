/* Checks a definition, and runs the stages that turn it into a pattern. */
#include "bake/surface.h"
#include "base/error.h"
#include "base/sort.h"
#include "base/system.h"

#include <assert.h>
#include <stdio.h>

static twill_status check_count(const char *name, uint32_t count, uint32_t least, uint32_t most,
                                twill_error *error) {
    if (count < least)
        return REFUSE(error, "%s is %u; it must be at least %u", name, count, least);
    if (count > most)
        return FAIL(error, TWILL_LIMIT_EXCEEDED, "%s is %u; the limit is %u", name, count, most);
    return TWILL_OK;
}

static twill_status check_fabrics(const twill_pattern_def *def, twill_error *error) {
    TRY(check_count("fabric_count", def->fabric_count, 1, TWILL_MAX_TRIANGLES, error));
    if (!def->fabrics && def->fabric_count > 1)
        return REFUSE(error, "fabrics is NULL, but fabric_count is %u", def->fabric_count);
    for (uint32_t k = 0; def->fabrics && k < def->fabric_count; k++) {
        char name[32] = "fabric";
        if (def->fabric_count > 1)
            (void)snprintf(name, sizeof name, "fabrics[%u]", k);
        TRY(twill_check_fabric(name, def->fabrics + k, error));
    }
    if (def->triangle_fabrics)
        TRY(twill_check_indices("triangle_fabrics", def->triangle_fabrics, def->triangle_count,
                                def->fabric_count, error));
    return TWILL_OK;
}

static twill_status check_grain(const twill_pattern_def *def, twill_error *error) {
    if ((unsigned)def->grain > TWILL_GRAIN_FLAT)
        return REFUSE(error, "grain is %d, which is no twill_grain", (int)def->grain);
    if (def->grain == TWILL_GRAIN_FLAT && !def->uvs)
        return REFUSE(error, "uvs is NULL, and TWILL_GRAIN_FLAT needs it");
    TRY(twill_check_vector("warp", def->warp, error));
    if (!(vec3_length(strided_get(def->warp, 0, 0)) > 0))
        return REFUSE(error, "warp has no length; it must be a direction");
    for (size_t k = 0; def->uvs && k < 6 * (size_t)def->triangle_count; k++)
        if (!(real_abs(def->uvs[k]) <= TWILL_MAX_COORDINATE))
            return REFUSE(error, "uvs of triangle %u holds %g", (unsigned)(k / 6),
                          (double)def->uvs[k]);
    return TWILL_OK;
}

static twill_status check_stitches(const twill_pattern_def *def, twill_error *error) {
    TRY(check_count("stitch_count", def->stitch_count, 0, TWILL_MAX_VERTICES, error));
    TRY(twill_check_range("sewing_speed", def->sewing_speed, 1e-6F, 1e6F, error));
    if (def->stitch_count > 0)
        REQUIRE(def->stitches);
    for (uint32_t k = 0; k < def->stitch_count; k++) {
        const twill_stitch *given = &def->stitches[k];
        const uint32_t count = def->vertex_count;
        if (given->vertex >= count || given->a >= count || given->b >= count)
            return REFUSE(error, "stitches[%u] joins vertices %u, %u and %u; each must be below %u",
                          k, given->vertex, given->a, given->b, count);
        if (!(given->t >= 0 && given->t <= 1))
            return REFUSE(error, "stitches[%u].t is %g; it must be from 0 to 1", k,
                          (double)given->t);
    }
    return TWILL_OK;
}

static twill_status check_def(const twill_pattern_def *def, twill_error *error) {
    TRY(twill_check_allocator(&def->allocator, error));
    TRY(check_count("vertex_count", def->vertex_count, 3, TWILL_MAX_VERTICES, error));
    TRY(check_count("triangle_count", def->triangle_count, 1, TWILL_MAX_TRIANGLES, error));
    TRY(twill_check_vectors("positions", def->positions, def->position_stride, def->vertex_count,
                            error));
    TRY(twill_check_indices("triangles", def->triangles, 3 * (size_t)def->triangle_count,
                            def->vertex_count, error));
    TRY(twill_check_indices("clamped", def->clamped, def->clamped_count, def->vertex_count, error));
    TRY(check_fabrics(def, error));
    TRY(check_grain(def, error));
    return check_stitches(def, error);
}

static twill_status check_surface(const surface *s, twill_error *error) {
    if (s->face_count == 0)
        return REFUSE(error, "triangles has none with an area");
    for (uint32_t n = 0; n < s->node_count; n++) {
        uint32_t valence = s->corners.starts[n + 1] - s->corners.starts[n];
        if (valence > TWILL_MAX_VALENCE)
            return FAIL(error, TWILL_LIMIT_EXCEEDED,
                        "vertex %u is in %u triangles; the limit on valence is %u",
                        s->nodes[n].vertex, valence, TWILL_MAX_VALENCE);
    }
    for (uint32_t k = 0; k < s->def->stitch_count; k++) {
        const twill_stitch *given = &s->def->stitches[k];
        if (s->node_of[given->vertex] == NONE || s->node_of[given->a] == NONE ||
            s->node_of[given->b] == NONE)
            return REFUSE(error, "stitches[%u] joins a vertex that is in no triangle", k);
    }
    return TWILL_OK;
}

static bool copy_fabrics(const twill_pattern_def *def, twill_pattern *pattern) {
    pattern->fabric_count = def->fabric_count;
    pattern->fabrics = TAKE(&pattern->heap, twill_fabric, def->fabric_count);
    if (!pattern->fabrics)
        return false;
    *pattern->fabrics = twill_default_fabric;
    if (def->fabrics)
        memcpy(pattern->fabrics, def->fabrics, def->fabric_count * sizeof *def->fabrics);
    return true;
}

/* A particle much lighter than its neighbours would be a weak link in every row through it. */
static bool floor_masses(surface *s) {
    real *floors = TAKE(&s->scratch, real, s->node_count);
    if (!floors)
        return false;
    for (const face *f = s->faces; f != s->faces + s->face_count; f++)
        for (uint32_t k = 0; k < 3; k++) {
            real others = real_min(s->nodes[f->nodes[next_corner(k)]].mass,
                                   s->nodes[f->nodes[previous_corner(k)]].mass);
            floors[f->nodes[k]] = real_max(floors[f->nodes[k]], s->tuning->least_mass * others);
        }
    for (uint32_t n = 0; n < s->node_count; n++)
        s->nodes[n].mass = real_max(s->nodes[n].mass, floors[n]);
    return true;
}

real twill_cube_root(real x) {
    real root = real_sqrt(real_sqrt(x));
    for (int k = 0; k < 12; k++)
        root = real_sqrt(real_sqrt(x * root));
    return root;
}

static void scale_fabrics(const surface *s) {
    pattern_scales *scales = &s->pattern->scales;
    double damping = 0;
    double heft = 0;
    for (const face *f = s->faces; f != s->faces + s->face_count; f++) {
        const twill_fabric *fabric = fabric_of(s, f);
        real softest = real_min(fabric->stretch[WARP], fabric->stretch[WEFT]);
        if (softest < TWILL_HARD) {
            real speed = real_sqrt(softest) / real_sqrt(fabric->density);
            scales->stretch_speed =
                scales->stretch_speed > 0 ? real_min(scales->stretch_speed, speed) : speed;
        }
        damping += f->area * fabric->damping;
        heft += f->area * (fabric->bend[WARP] + fabric->bend[WEFT]) / 2 / fabric->density;
    }
    scales->damping = (real)(damping / s->pattern->info.area);
    scales->bending_length =
        twill_cube_root((real)(heft / s->pattern->info.area) / STANDARD_GRAVITY);
    scales->sewing_speed = s->def->sewing_speed;
}

static bool scale_flex(surface *s) {
    keyed *rates = TAKE(&s->scratch, keyed, 2 * (size_t)s->node_count);
    if (!rates)
        return false;
    for (uint32_t n = 0; n < s->node_count; n++) {
        const real rate = real_sqrt(s->nodes[n].bend / s->nodes[n].mass);
        rates[n].key = (uint64_t)real_min(rate, REAL(1e12));
    }
    twill_sort(rates, rates + s->node_count, s->node_count);
    const keyed median = rates[s->node_count / 2];
    s->pattern->scales.flex = (real)median.key;
    return true;
}

static uint32_t particle_at(const surface *s, uint32_t vertex) {
    return s->node_of[vertex] == NONE ? NONE : s->nodes[s->node_of[vertex]].particle;
}

static bool keep_particles(const surface *s) {
    twill_pattern *pattern = s->pattern;
    const twill_pattern_def *def = s->def;
    pattern->particle_of = TAKE(&pattern->heap, uint32_t, def->vertex_count);
    pattern->rest = TAKE(&pattern->heap, record, padded_count(pattern));
    pattern->clamped = TAKE(&pattern->heap, uint32_t, def->clamped_count);
    pattern->stitches = TAKE(&pattern->heap, stitch, def->stitch_count);
    if (def->fabric_count > 1)
        pattern->particle_fabrics = TAKE(&pattern->heap, uint32_t, padded_count(pattern));
    if (pattern->heap.failed)
        return false;
    for (uint32_t v = 0; v < def->vertex_count; v++)
        pattern->particle_of[v] = particle_at(s, v);
    for (uint32_t n = 0; n < s->node_count; n++) {
        const node *from = &s->nodes[n];
        pattern->rest[from->particle] = record_of(from->position, from->mass);
        if (from->clamped)
            pattern->clamped[pattern->clamped_count++] = from->particle;
        if (pattern->particle_fabrics)
            pattern->particle_fabrics[from->particle] = fabric_index(s, first_face(s, n));
    }
    for (uint32_t k = 0; k < def->stitch_count; k++) {
        const twill_stitch *given = &def->stitches[k];
        pattern->stitches[pattern->stitch_count++] =
            (stitch){particle_at(s, given->vertex), particle_at(s, given->a),
                     particle_at(s, given->b), given->t};
    }
    pattern->info.dropped_triangles = def->triangle_count - s->face_count;
    pattern->info.row_count += def->stitch_count;
    return true;
}

static twill_status run_stages(surface *s, twill_error *error) {
    s->pattern->vertex_count = s->def->vertex_count;
    if (!copy_fabrics(s->def, s->pattern) || !twill_weld(s) || !twill_connect(s))
        return NO_MEMORY(error, "the pattern");
    TRY(check_surface(s, error));
    twill_flatten(s);
    scale_fabrics(s);
    if (!floor_masses(s) || !twill_link_rows(s) || !twill_spin_strands(s) || !twill_colour(s) ||
        !twill_lay_out(s) || !twill_lay_out_strands(s) || !scale_flex(s) || !keep_particles(s))
        return NO_MEMORY(error, "the pattern");
    twill_pattern_complete(s->pattern);
    if (s->pattern->heap.failed)
        return NO_MEMORY(error, "the pattern");
    assert(twill_pattern_is_coloured(s->pattern));
    return TWILL_OK;
}

twill_status twill_bake(const twill_pattern_def *def, const bake_tuning *constants,
                        twill_pattern **pattern, twill_error *error) {
    REQUIRE(pattern);
    TRY(check_def(def, error));
    surface s = {.def = def, .tuning = constants, .scratch = twill_heap(&def->allocator, NULL)};
    s.pattern = twill_pattern_new(&def->allocator);
    if (!s.pattern)
        return NO_MEMORY(error, "the pattern");
    float_mode mode = twill_enter_float_mode();
    twill_status status = run_stages(&s, error);
    twill_leave_float_mode(mode);
    twill_heap_release(&s.scratch);
    if (status == TWILL_OK)
        *pattern = s.pattern;
    else
        twill_pattern_release(s.pattern);
    return status;
}
