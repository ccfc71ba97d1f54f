/* Makes the rows of the surfaces that each particle touches.
 *
 * Around a limb that goes right through the cloth, the nearest ways out point every way and would
 * hold the cloth on it. There the particles choose one side of the cloth, pass it on to each other,
 * and keep only the rows that push them to it. If that has not freed the cloth after a while, they
 * are led off: to where they would hang, and failing that, to that side of it. */
#include "constraints/quick/rows.h"

/* A particle's way has the sign of its side. Its size falls by 1 for each substep and each edge
 * from where a limb was seen to pierce the cloth. */
enum {
    FRESH_WAY = 32
};

/* Going home frees cloth from a limb that has carried it off, and going aside from one that stands
 * where it hangs. The second only stirs cloth that is pinched, so it gets few of the turns. Each
 * lasts for `patience`. */
enum {
    TURNS = 60,
    FIRST_ASIDE = 5,
    TURNS_ASIDE = 3
};

static const quick_contact *recall(const cluster *own, const contact_index *index, uint32_t lane,
                                   const touch *t) {
    for (uint32_t at = index->first[lane]; at; at = index->next[at - 1]) {
        const quick_contact *c = &own->contacts[at - 1];
        if (c->body == t->collider && vec3_dot(c->normal, t->normal) > QUICK(same_side))
            return c;
    }
    return NULL;
}

static vec3 cloth_normal(const twill_cloth *cloth, uint32_t particle) {
    const clustering *shared = cloth->quick->shared;
    const uint32_t *starts = shared->fans.starts + particle;
    vec3 sum = {0, 0, 0};
    for (uint32_t f = starts[0]; f < starts[1] && f < starts[0] + WIDEST_FAN; f++) {
        const uint32_t *t = cloth->pattern->triangles[shared->fans.items[f]];
        const vec3 a = start_of(cloth, t[0]);
        sum = vec3_add(sum, vec3_cross(vec3_sub(start_of(cloth, t[1]), a),
                                       vec3_sub(start_of(cloth, t[2]), a)));
    }
    return vec3_unit(sum);
}

/* The way of a particle that is inside a collider, or has an edge in one; otherwise 0. A limb that
 * has only begun to pierce still shows, by its normals, which side it came from. One that shows
 * nothing is taken to have come from within the garment. */
static int32_t find_way(const twill_cloth *cloth, uint32_t index, uint32_t lane, bool pierced) {
    const cloth_quick *q = cloth->quick;
    const cluster_layout *baked = &q->shared->layouts[index];
    const uint32_t particle = index_of(baked->own[lane]);
    const real skin = q->shared->fabrics[index].skin[lane];
    int32_t votes = 0;
    int32_t freshest = 0;
    bool entered = pierced;
    vec3 normals = {0, 0, 0};
    for (uint32_t k = 0; k <= RING; k++) {
        const uint32_t next = k < RING ? index_of(baked->ring[k][lane]) : particle;
        const int32_t way = q->ways[next];
        votes += way;
        freshest = way * way > freshest * freshest ? way : freshest;
        entered |= q->surfaces[next].w < -skin;
        normals = vec3_add(normals, record_xyz(q->surfaces[next]));
    }
    if (!entered || (!pierced && freshest == 0))
        return 0;
    const int32_t size = pierced ? FRESH_WAY : (freshest < 0 ? -freshest : freshest) - 1;
    const real side = votes != 0
                          ? (real)votes
                          : vec3_dot(normals, cloth_normal(cloth, particle)) + q->shared->outward;
    return side < 0 ? -size : size;
}

/* From a particle to where it would hang from its nearest pin, flaring a little from the rest of
 * them. It is in lengths of that drop, and 0 if nothing hangs. On a leash its pose is home, except
 * near the pins, where a pose may pass through a hand. */
static vec3 way_home(const twill_cloth *cloth, uint32_t particle) {
    const cloth_quick *q = cloth->quick;
    const record *rest = cloth->pattern->rest;
    const vec3 down = vec3_unit(cloth->world->gravity);
    vec3 middle = {0, 0, 0};
    uint32_t nearest = 0;
    real least = UNLIMITED;
    for (uint32_t i = 0; i < q->pin_count; i++) {
        const vec3 apart = vec3_sub(record_xyz(rest[q->pins[i]]), record_xyz(rest[particle]));
        nearest = vec3_dot(apart, apart) < least ? q->pins[i] : nearest;
        least = real_min(vec3_dot(apart, apart), least);
        middle = vec3_step(middle, 1 / (real)q->pin_count, start_of(cloth, q->pins[i]));
    }
    if (q->pin_count == 0 || !(least * vec3_dot(down, down) > 0))
        return (vec3){0, 0, 0};
    const sphere_block *leashes = cloth->job.leashes.now;
    const real size = cloth->pattern->size;
    if (leashes && leashes[particle / BLOCK].radius[particle % BLOCK] < size &&
        real_sqrt(least) > QUICK(flare) * size) {
        const vec3 posed = block_get(&leashes[particle / BLOCK].center, particle % BLOCK);
        return vec3_scale(1 / real_sqrt(least), vec3_sub(posed, start_of(cloth, particle)));
    }
    const vec3 pin = start_of(cloth, nearest);
    const vec3 hanging = vec3_step(down, QUICK(flare), vec3_unit(vec3_sub(pin, middle)));
    return vec3_step(vec3_unit(hanging), 1 / real_sqrt(least),
                     vec3_sub(pin, start_of(cloth, particle)));
}

/* Changes the row of a particle that has a way, and says whether it is wanted. */
static bool lead_off(const twill_cloth *cloth, uint32_t index, int32_t way, row_plan *plan) {
    const uint32_t particle = particle_at(cloth, index, plan->lane);
    const bool lasting = cloth->quick->threaded_time > QUICK(patience);
    const real turns = real_min(cloth->quick->threaded_time / QUICK(patience), 1 << 20);
    const bool aside = lasting && (uint32_t)turns % TURNS - FIRST_ASIDE < TURNS_ASIDE;
    const vec3 home = lasting ? way_home(cloth, particle) : (vec3){0, 0, 0};
    const real lean = (way < 0 ? REAL(-1) : 1) * (aside ? QUICK(flare) : QUICK(tie_break));
    const vec3 along = vec3_unit(vec3_step(home, lean, cloth_normal(cloth, particle)));
    plan->friction = 0;
    if (vec3_dot(along, plan->normal) > 1 - QUICK(same_side))
        return true;
    plan->normal = along;
    plan->height = real_min(plan->height, 0);
    plan->last = NULL;
    return lasting;
}

/* Half the clearance between a surface and any that faces it, which an extra gap must not close. */
static real room_for(const cluster *own, uint32_t lane, const touch *t) {
    real room = UNLIMITED;
    for (const touch *next = touches_of(own, lane);
         next < touches_of(own, lane) + own->touch_counts[lane]; next++)
        if (vec3_dot(next->normal, t->normal) < QUICK(same_side) - 1)
            room = real_min((next->distance + t->distance) / 2, room);
    return room;
}

static row_plan plan_row(const twill_cloth *cloth, uint32_t index, uint32_t lane, const touch *t,
                         real bulge) {
    const clustering *shared = cloth->quick->shared;
    const twill_collider *collider = cloth->world->contact->colliders[t->collider];
    const real least = collider->shape == TWILL_SHAPE_MESH
                           ? QUICK(mesh_gap) * shared->layouts[index].longest[lane]
                           : 0;
    return (row_plan){.lane = lane,
                      .body = t->collider,
                      .normal = t->normal,
                      .move = t->move,
                      .height = t->distance,
                      .gap = shared->fabrics[index].skin[lane] + real_max(bulge, least),
                      .firmness = firmness_at(cloth->quick->clusters[index].pose.stretch[lane]),
                      .friction = real_sqrt(collider->friction * friction_in(cloth, index, lane))};
}

/* A particle that would coast into the collider starts the sweeps on it, with the force that stops
 * it. So a stiff row is pressed from the first, and the search for plies sees where a limb drives
 * the cloth. On the levels it stays, for a Newton step could not smooth the kink in stiff cloth. */
static void add_row(const island *isle, twill_cloth *cloth, uint32_t index, row_plan *plan) {
    cluster_pose *pose = &cloth->quick->clusters[index].pose;
    const uint32_t l = plan->lane;
    const vec3 n = plan->normal;
    const vec3 at = block_get(&pose->at[1], l);
    const real height =
        plan->height + vec3_dot(n, vec3_sub(vec3_sub(at, block_get(&pose->at[0], l)), plan->move));
    const real margin = (QUICK(margin) - 1) * cloth->quick->shared->layouts[index].longest[l];
    const uint32_t particle = particle_at(cloth, index, l);
    record *point = &cloth->particles.points[particle];
    if (!(real_min(height, plan->height) < plan->gap + margin && point->w > 0))
        return;
    const vec3 coast = block_get(&cloth->particles.aims[particle / BLOCK].coast, particle % BLOCK);
    const real lack = aimed_height(isle, plan) - height;
    const real stop = lack - vec3_dot(n, vec3_sub(coast, at));
    plan->push = real_max(stop, 0) / point->w;
    twill_add_row(isle, cloth, index, plan);
    if ((lack > 0 || stop > 0) && !cloth->levels.mesh) {
        *point = record_of(vec3_step(at, plan->firmness * lack, n), point->w);
        block_set(&pose->at[1], l, record_xyz(*point));
    }
}

void twill_add_collider_rows(const island *isle, twill_cloth *cloth, uint32_t index) {
    const cloth_quick *q = cloth->quick;
    cluster *own = &q->clusters[index];
    if (!own->touching)
        return;
    if (q->searching)
        own->pierced = isle->world->kernels.quick.find_bulges(&q->shared->layouts[index],
                                                              cloth->particles.start, q->surfaces,
                                                              QUICK(same_side), own->bulges);
    contact_index last;
    twill_index_contacts(own, &last);
    for (uint64_t left = own->touching; left;) {
        const uint32_t l = take_bit(&left);
        const touch *t = touches_of(own, l);
        const bool pierced = own->pierced >> l & 1;
        const bool sided = !cloth->pattern->rope;
        const int32_t way =
            sided && (pierced || q->threaded) ? find_way(cloth, index, l, pierced) : 0;
        own->inside += pierced || t->distance < 0;
        own->depth = real_max(-t->distance, own->depth);
        own->ways[l] = (int16_t)(way != 0 ? way : own->ways[l]);
        for (uint32_t k = 0; k < own->touch_counts[l]; k++) {
            row_plan plan = plan_row(cloth, index, l, &t[k], k == 0 ? own->bulges[l] : 0);
            plan.last = recall(own, &last, l, &t[k]);
            plan.gap = real_min(
                real_max(room_for(own, l, &t[k]), q->shared->fabrics[index].skin[l]), plan.gap);
            if (way != 0 && !lead_off(cloth, index, way, &plan))
                continue;
            add_row(isle, cloth, index, &plan);
        }
    }
}

/* Past the cap, a later pin replaces an earlier one at random, which leaves an even sample. */
static void list_pins(const twill_cloth *cloth) {
    cloth_quick *q = cloth->quick;
    q->pin_count = 0;
    for (uint32_t slot = 0, seen = 0; slot < cloth->pattern->info.particle_count; slot++) {
        const uint32_t particle = particle_at(cloth, slot / BLOCK, slot % BLOCK);
        if (!is_pinned(cloth, particle))
            continue;
        const uint32_t at =
            seen < MOST_PINS ? seen : (uint32_t)((uint64_t)(seen * 2654435769U) * (seen + 1) >> 32);
        seen++;
        q->pin_count += q->pin_count < MOST_PINS;
        if (at < MOST_PINS)
            q->pins[at] = particle;
    }
}

void twill_pass_on_ways(const island *isle, twill_cloth *cloth) {
    cloth_quick *q = cloth->quick;
    static const int16_t none[BLOCK] = {0};
    const bool was_threaded = q->threaded;
    q->threaded = false;
    for (uint32_t i = 0; i < q->shared->count; i++) {
        int16_t *ways = q->clusters[i].ways;
        const bool any = memcmp(ways, none, sizeof none) != 0;
        for (uint64_t left = any || was_threaded ? live_lanes(q->shared, i) : 0; left;) {
            const uint32_t l = take_bit(&left);
            q->ways[particle_at(cloth, i, l)] = ways[l];
            ways[l] = (int16_t)(ways[l] - (ways[l] > 0) + (ways[l] < 0));
        }
        q->threaded |= any;
    }
    q->threaded_time = q->threaded ? q->threaded_time + isle->dt : 0;
    if (q->threaded_time > QUICK(patience))
        list_pins(cloth);
}
