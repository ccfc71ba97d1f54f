/* Contact that would tear the cloth gives way: first its friction, then on colliders, and last on
 * cloth. An edge's stretch is measured in units of that which releases it from a collider. */
#include "constraints/contact/recovery.h"

/* A sliver's short side may stretch as far as half a typical edge may, or it would always be over.
 */
static stretch_scale scale_of(const twill_pattern *pattern, uint32_t triangle, uint32_t side) {
    const uint32_t *corners = pattern->triangles[triangle];
    const twill_fabric *fabric = particle_fabric(pattern, corners[side]);
    const real rest = pattern->sides
                          ? pattern->sides[triangle][side]
                          : vec3_length(vec3_sub(record_xyz(pattern->rest[corners[(side + 1) % 3]]),
                                                 record_xyz(pattern->rest[corners[side]])));
    const real elastic = TUNED(bearable_tension) / real_min(fabric->stretch[0], fabric->stretch[1]);
    const real unit = TUNED(release_strain) * real_max(rest, pattern->edge / 2);
    return (stretch_scale){rest * (1 + elastic) + TUNED(slip_stretch) * unit, unit};
}

static void set_scale(const pattern_contact *shared, uint32_t from, uint32_t to,
                      stretch_scale scale) {
    for (uint32_t i = shared->rings.starts[from]; i < shared->rings.starts[from + 1]; i++)
        if (shared->rings.items[i] == to)
            shared->stretch_scales[i] = scale;
}

bool twill_list_stretch_scales(heap *from, pattern_contact *shared) {
    const twill_pattern *pattern = shared->pattern;
    if (!RESERVE(from, shared->stretch_scales, shared->rings.starts[padded_count(pattern)]))
        return false;
    for (uint32_t t = 0; t < pattern->triangle_count; t++) {
        for (uint32_t k = 0; k < 3; k++) {
            const uint32_t ends[2] = {pattern->triangles[t][k], pattern->triangles[t][(k + 1) % 3]};
            set_scale(shared, ends[0], ends[1], scale_of(pattern, t, k));
            set_scale(shared, ends[1], ends[0], scale_of(pattern, t, k));
        }
    }
    return true;
}

static uint32_t marks_at(const stretch_scale *scale, vec3 edge) {
    const real squared = vec3_dot(edge, edge);
    if (!(squared > scale->slip_length * scale->slip_length))
        return 0;
    const real stretch =
        TUNED(slip_stretch) + (real_sqrt(squared) - scale->slip_length) / scale->unit;
    return stretch > TUNED(parting_stretch) ? SLIPS | RELEASED | TORN_FREE
           : stretch > 1                    ? SLIPS | RELEASED
                                            : SLIPS;
}

bool twill_would_tear(const twill_cloth *cloth, uint32_t particle, vec3 to, uint32_t mark) {
    const pattern_contact *shared = cloth->contact->shared;
    const record *points = cloth->particles.points;
    for (uint32_t i = shared->rings.starts[particle]; i < shared->rings.starts[particle + 1]; i++) {
        const vec3 other = record_xyz(points[shared->rings.items[i]]);
        const vec3 edge = vec3_sub(to, other);
        const vec3 was = vec3_sub(record_xyz(points[particle]), other);
        if (marks_at(&shared->stretch_scales[i], edge) & mark &&
            vec3_dot(edge, edge) > vec3_dot(was, was))
            return true;
    }
    return false;
}

static void mark_particle(const twill_cloth *cloth, uint32_t own) {
    const pattern_contact *shared = cloth->contact->shared;
    const vec3 here = start_point(cloth, own);
    for (uint32_t i = shared->rings.starts[own]; i < shared->rings.starts[own + 1]; i++) {
        const uint32_t other = shared->rings.items[i];
        const uint32_t marks =
            marks_at(&shared->stretch_scales[i], vec3_sub(start_point(cloth, other), here));
        if (marks) {
            set_marks(cloth, own, marks);
            set_marks(cloth, other, marks);
        }
    }
}

/* The rows have just measured their edges, and few are long enough to need a closer look. */
static void mark_block(const twill_cloth *cloth, uint32_t b) {
    const block_plan *plan = &cloth->pattern->layout.plans[b];
    const real_block *squares = cloth->job.old_squares + plan->first_edge;
    const real least = 1 + 2 * TUNED(slip_stretch) * TUNED(release_strain);
    uint32_t over[BLOCK] = {0};
    uint32_t any = 0;
    for (uint32_t k = 0; k < plan->edges.count; k++)
        for (uint32_t l = 0; l < BLOCK; l++)
            over[l] |= squares[k].of[l] > least;
    for (uint32_t l = 0; l < BLOCK; l++)
        any |= over[l];
    for (uint32_t p = b * BLOCK; any && p < b * BLOCK + plan->live; p++)
        if (over[p % BLOCK] &&
            cloth->contact->pressed[patchwork_of(cloth)->feature_of[p] / FEATURES])
            mark_particle(cloth, p);
}

/* While nothing slips, only the patches that pressed on something can have been stretched by it. */
void twill_mark_overstretched(const island *isle, const twill_cloth *cloth) {
    const cloth_contact *c = cloth->contact;
    const patchwork *s = patchwork_of(cloth);
    const bool all = c->marked & SLIPS;
    twill_clear_marks(cloth, SLIPS | RELEASED | TORN_FREE);
    if (!all && c->cache_count == 0)
        return;
    memset(c->pressed, all, s->patch_count);
    for (uint32_t i = 0; i < c->cache_count; i++)
        c->pressed[s->feature_of[c->cache[i].particle] / FEATURES] = 1;
    for (uint32_t b = 0; b < cloth->pattern->block_count; b++)
        mark_block(cloth, b);
    if (contact_of(isle)->drive != LEFT_ALONE)
        return;
    const bool flung = c->closing * isle->step_dt > cloth->pattern->edge;
    twill_clear_marks(cloth, flung ? RELEASED | TORN_FREE : TORN_FREE);
}
