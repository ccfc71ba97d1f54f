/* The public calls that only ropes have. */
#include "bake/rope.h"
#include "api/given.h"
#include "api/sized.h"
#include "base/system.h"
#include "store/store.h"

void twill_rope_defaults(twill_rope_def *def, size_t size) {
    const twill_rope_def defaults = {
        .density = 0.05F, .radius = 0.004F, .stretch = TWILL_HARD, .friction = 0.4F};
    twill_give_defaults(def, size, &defaults, sizeof defaults);
}

twill_status twill_pattern_create_rope(const twill_rope_def *def, twill_pattern **pattern,
                                       twill_error *error) {
    REQUIRE(pattern);
    twill_rope_def rope;
    twill_rope_defaults(&rope, sizeof rope);
    TRY(TAKE_SIZED("def", def, &rope, error));
    if (rope.lines ? rope.line_count == 0 : rope.line_count > 1)
        return REFUSE(error, "lines is %s, but line_count is %u", rope.lines ? "given" : "NULL",
                      rope.line_count);
    const float stretch = rope.stretch > TWILL_HARD ? TWILL_HARD : rope.stretch;
    const twill_fabric fabric = {.size = sizeof fabric,
                                 .density = rope.density,
                                 .stretch = {stretch, stretch},
                                 .bend = {rope.bend, rope.bend},
                                 .thickness = 2 * rope.radius,
                                 .friction = rope.friction,
                                 .damping = rope.damping,
                                 .drag = rope.drag};
    twill_pattern_def whole;
    twill_pattern_defaults(&whole, sizeof whole);
    whole.positions = rope.positions;
    whole.position_stride = rope.position_stride;
    whole.vertex_count = rope.vertex_count;
    whole.fabrics = &fabric;
    whole.clamped = rope.clamped;
    whole.clamped_count = rope.clamped_count;
    whole.allocator = rope.allocator;
    const line_list lines =
        rope.lines ? (line_list){rope.lines, rope.line_count} : (line_list){&rope.vertex_count, 1};
    return twill_make_pattern(&whole, lines, pattern, error);
}

/* The least turn from one unit vector to another. */
static quat turn_between(vec3 from, vec3 to) {
    const vec3 half = vec3_add(from, to);
    const quat turn = {vec3_cross(from, half), vec3_dot(half, half) / 2};
    return turn.w > REAL(1e-10) ? quat_unit(turn) : (quat){any_across(from), 0};
}

static vec3 heading(const record *points, uint32_t p) {
    return vec3_unit(vec3_sub(record_xyz(points[p + 1]), record_xyz(points[p])));
}

twill_status twill_cloth_get_rotations(const twill_cloth *cloth, const float root[4],
                                       float *rotations, size_t stride, twill_error *error) {
    REQUIRE(cloth);
    const twill_pattern *pattern = cloth->pattern;
    if (!pattern->rope)
        return REFUSE(error, "cloth is no rope, so it has no rotations");
    TRY(twill_check_wide_stride("rotations", rotations, stride, error));
    twill_transform base = {.rotation[3] = 1};
    if (root)
        memcpy(base.rotation, root, sizeof base.rotation);
    TRY(twill_check_transform("root", &base, error));
    const float_mode mode = twill_enter_float_mode();
    quat turn = {.w = 1};
    for (uint32_t p = 0; p < pattern->vertex_count; p++) {
        if (rope_rest(pattern->rope, p, false) == 0)
            turn = rigid_of(&base).turn;
        if (rope_rest(pattern->rope, p, true) > 0) {
            const vec3 carried = quat_rotate(turn, heading(pattern->rest, p));
            turn =
                quat_unit(quat_mul(turn_between(carried, heading(shown_points(cloth), p)), turn));
        }
        put_wide_item(rotations, stride, p, turn.v, turn.w);
    }
    twill_leave_float_mode(mode);
    return TWILL_OK;
}
