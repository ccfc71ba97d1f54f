#include "constraints/attachment.h"

#include "constraints/rows.h"
#include "constraints/whole.h"

#include <float.h>

#define EACH_ATTACHED(cloth, first)                                                                \
    for (const island *part = (first); part; part = part->next)                                    \
        for (twill_cloth **at = part->cloths, *(cloth) = NULL;                                     \
             at < part->cloths + part->cloth_count && ((cloth) = *at); at++)                       \
            if ((cloth)->attached.first)

/* A set is worked on from its first cloth, unless that is in no island. */
static bool leads(const attachment_set *set, const twill_cloth *cloth) {
    return set->cloths[is_left_out(set->cloths[0])] == cloth;
}

static bool hangs_from_idle(const twill_cloth *cloth) {
    bool any = false;
    EACH_SET_OF(set, cloth) {
        any |= is_left_out(set->cloths[!side_of(set, cloth)]);
    }
    return any;
}

void twill_survey_attachments(const island *first) {
    bool held = false;
    real mass = 0;
    EACH_ATTACHED(cloth, first) {
        mass += cloth->levels.survey.mass;
        held |= cloth->supported || cloth->levels.survey.pin_count > 0 ||
                cloth->job.controls.frequencies || hangs_from_idle(cloth);
    }
    EACH_ATTACHED(cloth, first) {
        cloth->attached.held = held;
        cloth->attached.mass = mass;
    }
}

static const record *points_of(const twill_cloth *cloth) {
    return is_left_out(cloth) ? cloth->particles.start : cloth->particles.points;
}

static void pull(const attachment_set *set, real rate) {
    const record *const points[2] = {points_of(set->cloths[0]), points_of(set->cloths[1])};
    set->cloths[0]->world->kernels.attachments.pull(set->blocks, set->count, points, rate);
}

/* m. Exact contact would fight a row that held its cloths nearer. */
static real least_length(const attachment_set *set) {
    real thickness = 0;
    for (uint32_t side = 0; side < 2; side++) {
        const twill_cloth *cloth = set->cloths[side];
        if (!cloth->settings.self_contact || is_quick(cloth))
            return 0;
        thickness += cloth->pattern->fabrics->thickness / 2;
    }
    const bool meet = set->cloths[0]->settings.layers & set->cloths[1]->settings.layers;
    return meet ? twill_tuning.attachments.clearance * thickness : 0;
}

/* The excess to hold is the present one, less a share, but by no more than the sewing speed allows.
 * A row is as firm as the weight that it carries, or a load would hold it open. */
static void begin_set(const island *isle, const attachment_set *set) {
    const attachment_tuning *table = &isle->world->tuning->attachments;
    const twill_cloth *a = set->cloths[0];
    const twill_cloth *b = set->cloths[1];
    const substep *s = &set->cloths[is_left_out(a)]->job.step;
    const vec3 shift = place_sub(a->origin, b->origin);
    const real least = least_length(set);
    const real kept_time = table->closing_time / (table->closing_time + isle->dt);
    const real lasting = table->memory / (table->memory + isle->dt);
    const real mass = set->cloths[is_left_out(a)]->attached.mass;
    for (uint32_t row = 0; row < set->count; row++) {
        attachment_block *block = &set->blocks[row / BLOCK];
        const uint32_t l = row % BLOCK;
        const record ends[2] = {twill_attached_spot(set, row, 0, a->particles.start),
                                twill_attached_spot(set, row, 1, b->particles.start)};
        const real w = (is_left_out(a) ? 0 : ends[0].w) + (is_left_out(b) ? 0 : ends[1].w);
        const vec3 apart = vec3_add(vec3_sub(record_xyz(ends[0]), record_xyz(ends[1])), shift);
        const real length = block->length[l] = real_max(set->lengths[row], least);
        const real excess = real_max(vec3_length(apart) - length, 0);
        const real kept = real_max(excess - s->sewing, kept_time * excess);
        const vec3 last = block_get(&block->multiplier, l);
        const real force = vec3_length(last);
        const real carried = block->carried[l] =
            real_min(real_max(force / STANDARD_GRAVITY, lasting * block->carried[l]), mass);
        block_set(&block->offset, l, vec3_step(shift, -kept, vec3_unit(apart)));
        block_set(
            &block->multiplier, l,
            vec3_scale(s->least_force < force && w > 0 ? table->retention * s->strands.trust : 0,
                       last));
        block->stiffness[l] =
            w > 0 ? (table->penalty / w + table->carried * carried) / (isle->dt * isle->dt) : 0;
    }
}

static void on_sets(const island *first, void (*work)(const island *, const attachment_set *)) {
    EACH_ATTACHED(cloth, first) {
        EACH_SET_OF(set, cloth) {
            if (leads(set, cloth))
                work(first, set);
        }
    }
}

void twill_begin_attachments(const island *first) {
    on_sets(first, begin_set);
}

/* All of a spot's corners move at once, and so may the other spot's. */
static void load_side(const attachment_set *set, uint32_t side) {
    const particles *p = &set->cloths[side]->particles;
    for (uint32_t row = 0; row < set->count; row++)
        for (uint32_t k = 0; k < 3; k++) {
            const attachment_block *b = &set->blocks[row / BLOCK];
            const uint32_t l = row % BLOCK;
            const uint32_t particle = index_of(b->corners[side][k][l]);
            const real weight = b->weights[side][k][l];
            const real firm = twill_tuning.attachments.caution * weight;
            particle_load *load = &p->loads[particle];
            load->force = record_of(vec3_step(record_xyz(load->force), side ? weight : -weight,
                                              record_xyz(b->forces[l])),
                                    0);
            load->diagonal = record_of(
                vec3_step(record_xyz(load->diagonal), firm, record_xyz(b->diagonals[l])), 0);
            load->mixed =
                record_of(vec3_step(record_xyz(load->mixed), firm, record_xyz(b->mixed[l])), 0);
            p->loaded[particle / BLOCK] |= LOADED_BY_ATTACHMENT;
        }
}

static void load(const island *isle) {
    for (uint32_t k = 0; isle->world->attachment_count > 0 && k < isle->cloth_count; k++) {
        const twill_cloth *cloth = isle->cloths[k];
        EACH_SET_OF(set, cloth) {
            pull(set, 0);
            load_side(set, side_of(set, cloth));
        }
    }
}

const row_kind twill_attachment_rows = {.load = load};

static void update_set(const island *isle, const attachment_set *set) {
    (void)isle;
    pull(set, 1);
}

void twill_update_attachments(const island *first) {
    on_sets(first, update_set);
}

/* A cloth that is not finite is put back as it was, and so its rows must forget that. */
static void end_set(const island *isle, const attachment_set *set) {
    (void)isle;
    for (uint32_t row = 0; row < set->count; row++) {
        vec3_block *multipliers = &set->blocks[row / BLOCK].multiplier;
        if (!(vec3_length(block_get(multipliers, row % BLOCK)) < FLT_MAX)) {
            block_set(multipliers, row % BLOCK, (vec3){0, 0, 0});
            set->blocks[row / BLOCK].carried[row % BLOCK] = 0;
        }
    }
}

void twill_end_attachments(const island *first) {
    whole_system system = {0};
    bool touched = false;
    uint32_t pins = 0;
    on_sets(first, end_set);
    EACH_ATTACHED(cloth, first) {
        touched |= cloth->supported || hangs_from_idle(cloth);
        pins += cloth->levels.survey.pin_count;
    }
    if (touched || pins > 0)
        return;
    EACH_ATTACHED(cloth, first) {
        twill_add_to_whole(&system, cloth);
    }
    if (!twill_solve_whole(&system))
        return;
    EACH_ATTACHED(cloth, first) {
        twill_move_whole(first, &system, cloth);
    }
}
