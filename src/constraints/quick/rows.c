#include "constraints/quick/rows.h"

#include "constraints/contact/rows.h"
#include "constraints/rope.h"

#include <float.h>

static const record nothing = {0, 0, 0, 0};

void twill_index_contacts(const cluster *own, contact_index *index) {
    memset(index->first, 0, sizeof index->first);
    for (uint32_t i = own->contact_count; i-- > 0;) {
        index->next[i] = index->first[own->contacts[i].lane];
        index->first[own->contacts[i].lane] = (uint16_t)(i + 1);
    }
}

static bool open_group(twill_cloth *cloth, cluster *own) {
    const uint32_t count = own->row_count / BLOCK + 1;
    if (count > own->group_capacity) {
        if (!RESERVE(&cloth->heap, own->groups, count)) {
            own->starved = true;
            return false;
        }
        own->group_capacity = count;
    }
    quick_block *b = &own->groups[count - 1].lanes;
    for (uint32_t l = 0; l < BLOCK; l++) {
        b->ends[0][l] = b->ends[1][l] = &nothing;
        b->push[l] = b->stiffness[l] = 0;
    }
    return true;
}

void twill_add_row(const island *isle, twill_cloth *cloth, uint32_t index, const row_plan *plan) {
    cluster *own = &cloth->quick->clusters[index];
    const uint32_t particle = particle_at(cloth, index, plan->lane);
    const twill_cloth *other = plan->other;
    const record *first = &cloth->particles.points[particle];
    const record *second = other ? &other->particles.points[plan->other_particle] : &nothing;
    const real target = aimed_height(isle, plan);
    const uint32_t l = own->row_count % BLOCK;
    if (!(first->w + second->w > 0) || (l == 0 && !open_group(cloth, own)))
        return;
    row_group *group = &own->groups[own->row_count++ / BLOCK];
    group->ends[l] = (row_ends){{&cloth->particles.loads[particle],
                                 other ? &other->particles.loads[plan->other_particle] : NULL},
                                plan->gap,
                                target,
                                plan->lane,
                                plan->body,
                                plan->other_particle};

    /* The error is how far the ends have moved against each other, from `height`. */
    const vec3 n = plan->normal;
    const vec3 before =
        other ? vec3_sub(start_of(other, plan->other_particle), start_of(cloth, particle))
              : vec3_sub(vec3_scale(-1, plan->move), start_of(cloth, particle));
    const real unit = plan->firmness / (first->w + second->w);
    const vec3 force = plan->last
                           ? vec3_scale(plan->firmness * plan->last->lasting, plan->last->force)
                           : vec3_scale(plan->firmness * plan->push, n);
    const real push = vec3_dot(n, force);
    quick_block *b = &group->lanes;
    b->ends[0][l] = first;
    b->ends[1][l] = second;
    block_set(&b->normal, l, n);
    block_set(&b->offset, l, vec3_step(before, plan->height - target, n));
    block_set(&b->grip, l, vec3_step(force, -push, n));
    b->push[l] = real_max(push, 0);
    b->stiffness[l] = unit * (other ? QUICK(ply_penalty) : QUICK(collider_penalty));
    if (!other)
        b->stiffness[l] += plan->firmness * cloth->levels.carried_mass / (isle->dt * isle->dt);
    b->traction[l] = unit * QUICK(ply_penalty) / 2;
    if (!other && cloth->settings.pressure > 0)
        b->traction[l] = twill_tuning.pressure.grip * b->stiffness[l];
    if (cloth->pattern->rope) {
        const rope_tuning *table = &isle->world->tuning->ropes;
        real carried = twill_rope_carries(isle, cloth, particle, !other);
        if (other)
            carried =
                real_min(twill_rope_carries(isle, other, plan->other_particle, false), carried);
        const real firm = plan->firmness * carried / (isle->dt * isle->dt);
        b->stiffness[l] += firm;
        b->traction[l] += table->carried_grip * firm;
    }
    b->friction[l] = plan->friction;
    b->caution[l] = (real)((first->w > 0) + (second->w > 0));
}

static void press_group(const island *isle, cluster *own, uint32_t g, real rate) {
    const uint32_t left = own->row_count - g * BLOCK;
    own->groups[g].pressing = isle->world->kernels.quick.press_rows(
        &own->groups[g].lanes, left < BLOCK ? left : BLOCK, rate);
}

static void press(const island *isle, twill_cloth *cloth, uint32_t index) {
    cluster *own = &cloth->quick->clusters[index];
    for (uint32_t g = 0; g < blocks_for(own->row_count); g++)
        press_group(isle, own, g, cloth->quick->update_due ? TUNED(rows).rate : 0);
}

static inline void add_record(record *sum, real sign, record a) {
    *sum = (record){sum->x + sign * a.x, sum->y + sign * a.y, sum->z + sign * a.z,
                    sum->w + sign * a.w};
}

static void load_cluster(const twill_cloth *cloth, const cluster *own) {
    for (uint32_t g = 0; g < blocks_for(own->row_count); g++) {
        const row_group *group = &own->groups[g];
        for (uint64_t left = group->pressing; left;) {
            const uint32_t l = take_bit(&left);
            const row_ends *ends = &group->ends[l];
            const particle_load load = {group->lanes.forces[l], group->lanes.diagonals[l],
                                        group->lanes.mixed[l]};
            add_record(&ends->loads[0]->force, 1, load.force);
            add_record(&ends->loads[0]->diagonal, 1, load.diagonal);
            add_record(&ends->loads[0]->mixed, 1, load.mixed);
            cloth->particles.loaded[(size_t)(ends->loads[0] - cloth->particles.loads) / BLOCK] = 1;
            if (!ends->loads[1])
                continue;
            add_record(&ends->loads[1]->force, -1, load.force);
            add_record(&ends->loads[1]->diagonal, 1, load.diagonal);
            add_record(&ends->loads[1]->mixed, 1, load.mixed);
            cloth->world->cloths[ends->body & ~CLOTH_BODY]->particles.loaded[ends->other / BLOCK] =
                1;
        }
    }
}

/* One worker adds them, so that each particle sums its rows in one order. */
void twill_load_quick_rows(const island *isle, twill_cloth *cloth) {
    cloth_quick *q = cloth->quick;
    if (isle->crew)
        twill_each_cluster(isle, cloth, press);
    for (uint32_t i = 0; i < q->shared->count; i++) {
        if (!isle->crew)
            press(isle, cloth, i);
        load_cluster(cloth, &q->clusters[i]);
    }
    q->update_due = false;
}

static real squared_correction(const twill_cloth *cloth, uint32_t particle) {
    const vec3 coast = block_get(&cloth->particles.aims[particle / BLOCK].coast, particle % BLOCK);
    const vec3 correction = vec3_sub(record_xyz(cloth->particles.points[particle]), coast);
    return vec3_dot(correction, correction);
}

/* The share of a force that stops a particle harder than gravity would make it bounce, if the next
 * substep started from it. */
static real lasting_share(const island *isle, const twill_cloth *cloth, uint32_t particle,
                          const row_ends *ends) {
    const real most = TUNED(impact) * isle->dt * isle->dt;
    real jolt = squared_correction(cloth, particle);
    if (!ends->loads[1])
        return jolt > most * most ? most / real_sqrt(jolt) : 1;
    jolt = real_max(squared_correction(cloth->world->cloths[ends->body & ~CLOTH_BODY], ends->other),
                    jolt);
    return TUNED(rows).keep * (jolt > most * most ? most / real_sqrt(jolt) : 1);
}

void twill_finish_quick_rows(const island *isle, twill_cloth *cloth, uint32_t index) {
    cluster *own = &cloth->quick->clusters[index];
    own->contact_count = 0;
    if (own->row_count > own->contact_capacity) {
        const uint32_t roomy = blocks_for(own->row_count) * BLOCK;
        if (RESERVE(&cloth->heap, own->contacts, roomy))
            own->contact_capacity = roomy;
        else
            own->starved = true;
    }
    for (uint32_t g = 0; g < blocks_for(own->row_count); g++) {
        row_group *group = &own->groups[g];
        const uint32_t swept = group->pressing;
        press_group(isle, own, g, TUNED(rows).rate);
        const quick_block *b = &group->lanes;
        for (uint64_t left = group->pressing; left && own->contact_count < own->contact_capacity;) {
            const uint32_t l = take_bit(&left);
            const row_ends *ends = &group->ends[l];
            const vec3 normal = block_get(&b->normal, l);
            /* Only inertia held a particle that the last sweep left without its stiff row. The
             * row's force would throw it clear, and then drop it again. */
            const real share = ends->loads[1] || swept >> l & 1 ? 1 : 1 / QUICK(collider_penalty);
            const quick_contact c = {
                normal,
                vec3_scale(share, vec3_step(block_get(&b->grip, l), b->push[l], normal)),
                lasting_share(isle, cloth, particle_at(cloth, index, ends->lane), ends),
                ends->gap,
                ends->gap - ends->target - b->gap[l],
                ends->lane,
                ends->body,
                ends->other};
            if (vec3_dot(c.force, c.force) + real_abs(c.lack) + c.lasting < FLT_MAX)
                own->contacts[own->contact_count++] = c;
        }
    }
}

static void react(const island *isle, twill_cloth *cloth, uint32_t particle,
                  const quick_contact *c) {
    cloth_quick *q = cloth->quick;
    uint32_t at = 0;
    while (at < q->reaction_count && q->reactions[at].collider != c->body)
        at++;
    if (at == q->reaction_count) {
        if (!RESERVE(&cloth->heap, q->reactions, at + 1)) {
            q->starved = true;
            return;
        }
        q->reactions[q->reaction_count++] = (reaction){.collider = c->body};
    }
    const real time = (real)(isle->substep + 1) / (real)isle->budget.substeps;
    const place *const ends[2] = {&cloth->world->contact->colliders[c->body]->poses[0].origin,
                                  &cloth->world->contact->colliders[c->body]->poses[1].origin};
    const vec3 shift =
        vec3_step(place_sub(cloth->origin, *ends[0]), -time, place_sub(*ends[1], *ends[0]));
    const vec3 arm = vec3_add(
        vec3_step(record_xyz(cloth->particles.points[particle]), -c->gap, c->normal), shift);
    const vec3 share = vec3_scale(-1 / (real)isle->budget.substeps, c->force);
    q->reactions[at].force = vec3_add(q->reactions[at].force, share);
    q->reactions[at].torque = vec3_add(q->reactions[at].torque, vec3_cross(arm, share));
}

void twill_settle_quick_rows(const island *isle, twill_cloth *cloth) {
    cloth_quick *q = cloth->quick;
    if (!q->stepped)
        q->figures.first_crossings = q->figures.crossings;
    q->stepped = true;
    for (uint32_t i = 0; i < q->shared->count; i++) {
        const cluster *own = &q->clusters[i];
        q->figures.rows += own->row_count;
        q->figures.pierced += own->inside;
        q->figures.capped |= own->capped;
        q->figures.penetration = real_max(own->depth, q->figures.penetration);
        q->starved |= own->starved;
        for (uint32_t n = 0; n < own->contact_count; n++) {
            const quick_contact *c = &own->contacts[n];
            const uint32_t particle = particle_at(cloth, i, c->lane);
            const bool pressed = vec3_dot(c->force, c->normal) > 0;
            mark_touched(cloth, particle);
            q->figures.pressed += pressed;
            q->figures.penetration = real_max(c->lack, q->figures.penetration);
            if (!(c->body & CLOTH_BODY)) {
                react(isle, cloth, particle, c);
                continue;
            }
            const twill_cloth *other = cloth->world->cloths[c->body & ~CLOTH_BODY];
            mark_touched(other, c->other);
            other->quick->figures.pressed += pressed && other != cloth;
        }
    }
}
