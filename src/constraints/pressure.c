#include "constraints/pressure.h"

#include "base/error.h"
#include "base/system.h"
#include "constraints/whole.h"

/* The corner that comes so many after particle p in one of its triangles, or NONE. */
static uint32_t corner_after(const twill_pattern *pattern, uint32_t p, uint32_t slot,
                             uint32_t steps) {
    const uint32_t t = index_of(pattern->layout.fans.refs[slot].of[p % BLOCK]);
    for (uint32_t k = 0; t < pattern->triangle_count && k < 3; k++)
        if (pattern->triangles[t][k] == p)
            return pattern->triangles[t][(k + steps) % 3];
    return NONE;
}

/* Edges from p that more triangles run along than run back. */
static uint32_t open_edges_at(const twill_pattern *pattern, uint32_t p) {
    const span fan = pattern->layout.fans.spans[p / BLOCK];
    uint32_t count = 0;
    for (uint32_t own = fan.first; own < fan.first + fan.count; own++) {
        const uint32_t end = corner_after(pattern, p, own, 1);
        int32_t unmatched = 0;
        for (uint32_t slot = fan.first; end != NONE && slot < fan.first + fan.count; slot++)
            unmatched += (slot <= own && corner_after(pattern, p, slot, 1) == end) -
                         (corner_after(pattern, p, slot, 2) == end);
        count += unmatched == 1;
    }
    return count;
}

twill_status twill_check_pressure(const twill_pattern *pattern,
                                  const twill_cloth_settings *settings, twill_error *error) {
    if (!(settings->pressure > 0))
        return TWILL_OK;
    if (pattern->rope)
        return REFUSE(error, "pressure needs a closed mesh, and this is a rope");
    uint32_t count = 0;
    for (uint32_t p = 0; p < padded_count(pattern); p++)
        count += open_edges_at(pattern, p);
    if (count > 0)
        return REFUSE(error, "pressure needs a closed mesh, and this one has %u open edges", count);
    return TWILL_OK;
}

/* Six times the volume under a triangle, from a point. */
static real volume_under(const uint32_t corners[3], const record *points, uint32_t from) {
    vec3 arms[3];
    for (uint32_t k = 0; k < 3; k++)
        arms[k] = vec3_sub(record_xyz(points[corners[k]]), record_xyz(points[from]));
    return vec3_dot(arms[0], vec3_cross(arms[1], arms[2]));
}

static uint32_t piece_of(const twill_pattern *pattern, uint32_t p) {
    return pattern->piece_of ? pattern->piece_of[p] : 0;
}

/* A piece that has no volume, as a flat pillow, swells the way that it is wound. */
static void find_outsides(const twill_pattern *pattern, real *signs) {
    const real flat = twill_tuning.pressure.flat * pattern->edge * pattern->info.area;
    for (uint32_t t = 0; t < pattern->triangle_count; t++) {
        const uint32_t piece = piece_of(pattern, pattern->triangles[t][0]);
        signs[piece] += volume_under(pattern->triangles[t], pattern->rest, piece);
    }
    for (uint32_t p = 0; p < padded_count(pattern); p++)
        if (piece_of(pattern, p) == p)
            signs[p] = signs[p] < -flat ? -1 : 1;
    for (uint32_t p = 0; p < padded_count(pattern); p++)
        signs[p] = signs[piece_of(pattern, p)];
}

bool twill_reserve_pressure(twill_cloth *cloth, const twill_cloth_settings *settings) {
    if (!(settings->pressure > 0) || cloth->job.outward)
        return true;
    if (!RESERVE(&cloth->heap, cloth->job.outward, cloth->pattern->block_count))
        return false;
    const float_mode mode = twill_enter_float_mode();
    find_outsides(cloth->pattern, (real *)cloth->job.outward);
    twill_leave_float_mode(mode);
    return true;
}

/* m, of the ball that has its area. */
static real ball_radius(const twill_pattern *pattern) {
    return real_sqrt(pattern->info.area / (2 * FULL_TURN));
}

/* m: 3 V / A, which is a ball's radius. By the virial theorem, the mean tension in any closed
 * surface is half of that times the pressure. */
static real present_radius(const twill_cloth *cloth) {
    const twill_pattern *pattern = cloth->pattern;
    const record *points = cloth->particles.start;
    real volume = 0;
    real area = 0;
    for (uint32_t t = 0; t < pattern->triangle_count; t++) {
        const uint32_t *c = pattern->triangles[t];
        const vec3 first = record_xyz(points[c[0]]);
        volume += cloth->job.outward[c[0] / BLOCK].of[c[0] % BLOCK] * volume_under(c, points, 0);
        area += vec3_length(vec3_cross(vec3_sub(record_xyz(points[c[1]]), first),
                                       vec3_sub(record_xyz(points[c[2]]), first)));
    }
    return volume / (area + NO_LENGTH);
}

/* kg. */
static real mass_of_fabric(const twill_cloth *cloth) {
    if (!cloth->paint.factors[TWILL_PAINT_DENSITY])
        return cloth->pattern->info.mass;
    real mass = 0;
    for (uint32_t p = 0; p < padded_count(cloth->pattern); p++)
        mass += fabric_mass(cloth, p);
    return mass;
}

/* Past a critical pressure an elastic ball would grow without end, so the gas gives way first. */
static real borne_pressure(const twill_cloth *cloth, real ball) {
    const pressure_tuning *table = &cloth->world->tuning->pressure;
    const twill_pattern *pattern = cloth->pattern;
    const real speed = cloth->scales.stretch_speed;
    const real modulus = speed * speed * mass_of_fabric(cloth) / pattern->info.area;
    const real most = 2 * table->most_strain * modulus;
    const real asked = cloth->settings.pressure;
    if (speed == 0 || 2 * asked * ball < most)
        return asked;
    return real_min(asked, most / real_max(present_radius(cloth), table->least_radius * ball));
}

/* No shape has more tension than the ball of its area. Slack edges stay as soft as they were, or a
 * pillow could not wrinkle. */
void twill_plan_pressure(const island *isle, twill_cloth *cloth) {
    const pressure_tuning *table = &isle->world->tuning->pressure;
    const twill_pattern_info *info = &cloth->pattern->info;
    substep *s = &cloth->job.step;
    const real ball = ball_radius(cloth->pattern);
    s->pressure = borne_pressure(cloth, ball);
    const real tension = s->pressure * ball / 2;
    const real strain = real_min(quality_of(cloth)->strain, table->strain);
    const real firm =
        table->penalty * tension * (real)info->particle_count / (strain * mass_of_fabric(cloth));
    const real soft = s->penalty / (s->penalty + firm);
    s->penalty += firm;
    s->slack_share *= soft;
    s->caution += (1 - soft) * (table->caution - s->caution);
    s->chords = false;
    memset(cloth->job.tensions, 0, cloth->job.layout.strands.slot_count * sizeof(real_block));
    cloth->levels.carried_mass += real_min(table->contact * tension * isle->dt * isle->dt,
                                           table->contact_mass * cloth->levels.survey.mass);
}

/* Without it, a firm ball would rock on its facets for a long time. */
bool twill_resist_rolling(twill_cloth *cloth, real dt) {
    const real rate = vec3_length(cloth->pace.spin);
    if (!cloth->supported || cloth->levels.survey.pin_count > 0 || cloth->job.leashes.now ||
        !(rate > NO_LENGTH))
        return false;
    const real gyration = 2 * ball_radius(cloth->pattern) / 3;
    const real most =
        twill_tuning.pressure.rolling * vec3_length(cloth->world->gravity) * dt / gyration;
    const vec3 w = vec3_scale(-real_min(most / rate, 1), cloth->pace.spin);
    rigid_terms *terms = &cloth->job.whole;
    terms->carry_velocity = (mat3){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    terms->carry_position = (mat3){{0, -w.z, w.y}, {w.z, 0, -w.x}, {-w.y, w.x, 0}};
    terms->carry_offset = vec3_cross(cloth->pace.center, w);
    return true;
}

/* Sweeps hardly move cloth that is so firm, but their errors turn it. So the move of the whole has
 * the last word. A leash is no load, so it would be moved through. */
bool twill_carry_inflated(const island *isle, twill_cloth *cloth) {
    whole_system system = {0};
    const bool loose = cloth->levels.survey.pin_count < 3 && !cloth->job.leashes.now;
    if (loose) {
        twill_add_to_whole(&system, cloth);
        if (twill_solve_whole(&system))
            twill_move_whole(isle, &system, cloth);
    }
    if (!loose || isle->iteration == 0 || isle->iteration + 1 < isle->budget.iterations) {
        twill_sum_bending(isle, cloth);
        return true;
    }
    for (uint32_t b = 0; b < cloth->pattern->block_count; b++)
        clear_loads(&cloth->particles, b);
    return false;
}
