/* Tethers: each particle's nearest pin, and its distance from it along the cloth at rest.
 *
 * This is Dijkstra's search with one addition. Where two corners of a triangle have reached one
 * pin, the pin is unfolded into the triangle's plane and the third corner measured straight from
 * it. Paths along edges alone would be up to 41% too long. */
#include "constraints/tether.h"

#include "bake/rope.h"
#include "constraints/pressure.h"

typedef struct tether_work {
    sphere_block *spheres;
    ref_block *pins;
    uint32_t *queue;  /* a binary heap, from entry 1 */
    uint32_t *places; /* each particle's entry; 0 before it is queued, and NONE when it is done */
    uint32_t queued;
} tether_work;

bool twill_cloth_reserve_for(twill_cloth *cloth, const twill_cloth_settings *settings) {
    const uint32_t blocks = cloth->pattern->block_count;
    if (settings->interpolate && !twill_cloth_reserve_past(cloth))
        return false;
    if (!twill_reserve_pressure(cloth, settings))
        return false;
    if (!settings->tethers)
        return true;
    if (!RESERVE(&cloth->heap, cloth->tether_work, 1))
        return false;
    tether_work *work = cloth->tether_work;
    return RESERVE(&cloth->heap, work->spheres, blocks) &&
           RESERVE(&cloth->heap, work->pins, blocks) &&
           RESERVE(&cloth->heap, work->queue, (size_t)blocks * BLOCK + 1) &&
           RESERVE(&cloth->heap, work->places, (size_t)blocks * BLOCK);
}

static real *distance_of(const tether_work *work, uint32_t p) {
    return &work->spheres[p / BLOCK].radius[p % BLOCK];
}

static record_ref *pin_of(const tether_work *work, uint32_t p) {
    return &work->pins[p / BLOCK].of[p % BLOCK];
}

static bool nearer(const tether_work *work, uint32_t a, uint32_t b) {
    return *distance_of(work, a) < *distance_of(work, b);
}

static void put(const tether_work *work, uint32_t entry, uint32_t p) {
    work->queue[entry] = p;
    work->places[p] = entry;
}

static void offer(tether_work *work, uint32_t p, real distance, record_ref pin) {
    if (!(distance < *distance_of(work, p)))
        return;
    *distance_of(work, p) = distance;
    *pin_of(work, p) = pin;
    if (work->places[p] == NONE) /* an obtuse corner can be done before its triangle's others */
        return;
    uint32_t entry = work->places[p] ? work->places[p] : ++work->queued;
    for (; entry > 1 && nearer(work, p, work->queue[entry / 2]); entry /= 2)
        put(work, entry, work->queue[entry / 2]);
    put(work, entry, p);
}

static uint32_t take_nearest(tether_work *work) {
    const uint32_t nearest = work->queue[1];
    const uint32_t last = work->queue[work->queued--];
    uint32_t entry = 1;
    for (uint32_t child = 2; child <= work->queued; entry = child, child *= 2) {
        child += child < work->queued && nearer(work, work->queue[child + 1], work->queue[child]);
        if (!nearer(work, work->queue[child], last))
            break;
        put(work, entry, work->queue[child]);
    }
    put(work, entry, last);
    work->places[nearest] = NONE;
    return nearest;
}

/* The rest length of the side opposite a corner. */
static real opposite_side(const twill_pattern *pattern, uint32_t t, uint32_t corner) {
    const uint32_t from = (corner + 1) % 3;
    if (pattern->sides)
        return pattern->sides[t][from];
    return vec3_length(
        vec3_sub(record_xyz(pattern->rest[pattern->triangles[t][from]]),
                 record_xyz(pattern->rest[pattern->triangles[t][(corner + 2) % 3]])));
}

/* Two points lie on either side of a base, each at given distances from its ends. Gives the
 * distance between them if the straight line crosses the base. */
static real across_base(real base, real pin_a, real pin_b, real apex_a, real apex_b) {
    const real pin_x = ((pin_a - pin_b) * (pin_a + pin_b) + base * base) / (2 * base);
    const real apex_x = ((apex_a - apex_b) * (apex_a + apex_b) + base * base) / (2 * base);
    const real pin_y = real_sqrt(real_max((pin_a - pin_x) * (pin_a + pin_x), 0));
    const real apex_y = real_sqrt(real_max((apex_a - apex_x) * (apex_a + apex_x), 0));
    const real height = pin_y + apex_y;
    const real crossing = pin_x * apex_y + apex_x * pin_y;
    if (!(crossing > 0 && crossing < base * height))
        return UNLIMITED;
    return real_sqrt((apex_x - pin_x) * (apex_x - pin_x) + height * height);
}

static void reach_across(const twill_pattern *pattern, tether_work *work, uint32_t p, uint32_t t) {
    const uint32_t *corners = pattern->triangles[t];
    const uint32_t own = corners[0] == p ? 0 : corners[1] == p ? 1 : 2;
    for (uint32_t turn = 1; turn <= 2; turn++) {
        const uint32_t apex = (own + turn) % 3;
        const uint32_t third = 3 - own - apex;
        const real side = opposite_side(pattern, t, third);
        real distance = *distance_of(work, p) + side;
        if (*pin_of(work, corners[third]) == *pin_of(work, p))
            distance = real_min(across_base(opposite_side(pattern, t, apex), *distance_of(work, p),
                                            *distance_of(work, corners[third]), side,
                                            opposite_side(pattern, t, own)),
                                distance);
        offer(work, corners[apex], distance, *pin_of(work, p));
    }
}

static void measure_tethers(const twill_cloth *cloth, tether_work *work) {
    const twill_pattern *pattern = cloth->pattern;
    const link_table *fans = &pattern->layout.fans;
    for (uint32_t p = 0; p < padded_count(pattern); p++) {
        work->places[p] = 0;
        *distance_of(work, p) = UNLIMITED;
        *pin_of(work, p) = ref_of(p);
    }
    for (uint32_t p = 0; p < padded_count(pattern); p++)
        if (pattern->vertex_of[p] != NONE && is_pinned(cloth, p))
            offer(work, p, 0, ref_of(p));
    while (work->queued > 0) {
        const uint32_t p = take_nearest(work);
        for (uint32_t after = 0; pattern->rope && after < 2; after++)
            if (rope_rest(pattern->rope, p, after) > 0)
                offer(work, p + 2 * after - 1,
                      *distance_of(work, p) + rope_rest(pattern->rope, p, after), *pin_of(work, p));
        const span slots = fans->spans[p / BLOCK];
        for (uint32_t slot = slots.first; slot < slots.first + slots.count; slot++) {
            const uint32_t t = index_of(fans->refs[slot].of[p % BLOCK]);
            if (t < pattern->triangle_count)
                reach_across(pattern, work, p, t);
        }
    }
}

void twill_update_tethers(twill_cloth *cloth) {
    tether_work *work = cloth->tether_work;
    cloth->job.tethers = cloth->settings.tethers ? work->spheres : NULL;
    cloth->job.tether_pins = cloth->settings.tethers ? work->pins : NULL;
    if (cloth->settings.tethers && cloth->tethered_at != cloth->load_changes) {
        measure_tethers(cloth, work);
        cloth->tethered_at = cloth->load_changes;
    }
}
