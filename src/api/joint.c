/* The public calls on joints. */
#include "api/body_input.h"
#include "kernels/lanes/lanes1.h"

#include "kernels/bodies/algebra.h"

#include <math.h>

void twill_joint_settings_defaults(twill_joint_settings *settings, size_t size) {
    const twill_joint_settings defaults = {.min_distance = -1,
                                           .max_distance = -1,
                                           .min_angle = -ENDLESS,
                                           .max_angle = ENDLESS,
                                           .break_force = ENDLESS,
                                           .break_torque = ENDLESS};
    twill_give_defaults(settings, size, &defaults, sizeof defaults);
}

void twill_joint_defaults(twill_joint_def *def, size_t size) {
    const twill_joint_def defaults = {.type = TWILL_JOINT_POINT};
    twill_give_defaults(def, size, &defaults, sizeof defaults);
}

/* Fills the rows from `count` on with those of the world's axes that stand out most. */
static void complete_axes(uint32_t n, uint32_t count, double *axes) {
    for (uint32_t row = count; row < n; row++) {
        uint32_t best = 0;
        double least = HUGE_VAL;
        EACH(i, n) {
            double covered = 0;
            EACH(r, row)
                covered += axes[r * n + i] * axes[r * n + i];
            best = covered < least ? i : best;
            least = covered < least ? covered : least;
        }
        EACH(i, n)
            axes[row * n + i] = i == best;
        twill_straighten_row(n, axes, row);
    }
}

static twill_status take_hinge_axis(uint32_t n, const twill_joint_def *def, double *axes,
                                    twill_error *error) {
    if (n != 3 || def->type != TWILL_JOINT_HINGE)
        return REFUSE(error, "hinge_axis is only for a hinge in 3 dimensions");
    if (!twill_all_zero(def->axes, 2 * n))
        return REFUSE(error, "hinge_axis and axes are both set; a hinge takes one of them");
    TRY(twill_check_numbers("hinge_axis", def->hinge_axis, 3, TWILL_MAX_COORDINATE, error));
    double rows[9] = {def->hinge_axis[0], def->hinge_axis[1], def->hinge_axis[2]};
    twill_straighten_row(3, rows, 0);
    complete_axes(3, 1, rows);
    real rotor[MOST_ROTOR];
    const uint32_t first = twill_rotor_of(3, rows, rotor) ? 1 : 2;
    EACH(i, 3) {
        axes[i] = rows[3 * first + i];
        axes[3 + i] = rows[3 * (3 - first) + i];
        axes[6 + i] = rows[i];
    }
    return TWILL_OK;
}

/* n perpendicular axes of length 1, of which the free ones come first. */
static twill_status take_axes(const twill_world *world, const twill_joint_def *def, double *axes,
                              uint32_t *free_axes, twill_error *error) {
    const uint32_t n = world->dimensions;
    const bool hinge = def->type == TWILL_JOINT_HINGE;
    *free_axes = hinge ? 2 : def->axis_count;
    if (!twill_all_zero(def->hinge_axis, 3))
        return take_hinge_axis(n, def, axes, error);
    if (hinge && def->axis_count != 2)
        return REFUSE(error, "axis_count is %u; a hinge needs the 2 axes of its plane%s",
                      def->axis_count, n == 3 ? ", or hinge_axis" : "");
    if (def->type == TWILL_JOINT_SUBSPACE && (def->axis_count < 1 || def->axis_count > n))
        return REFUSE(error, "axis_count is %u; a subspace needs 1 to %u", def->axis_count, n);
    if (!hinge && def->type != TWILL_JOINT_SUBSPACE && def->axis_count > 0)
        return REFUSE(error, "axis_count is %u, but only a hinge or a subspace has axes",
                      def->axis_count);
    TRY(twill_check_numbers("axes", def->axes, def->axis_count * n, TWILL_MAX_COORDINATE, error));
    EACH(row, def->axis_count) {
        EACH(i, n)
            axes[row * n + i] = def->axes[row * n + i];
        if (twill_straighten_row(n, axes + row * n, 0) == 0)
            return REFUSE(error, "axis %u has length 0", row);
        const double skew = world->tuning->bodies.skew;
        if (twill_straighten_row(n, axes, row) < 1 - skew * skew / 2)
            return REFUSE(error, "axis %u is not perpendicular to those before it", row);
    }
    complete_axes(n, def->axis_count, axes);
    return TWILL_OK;
}

/* From the world's axes to those of a body, which may be NULL. */
static void into_body(uint32_t n, const twill_body *body, const double *vector, real *out) {
    EACH(j, n) {
        double sum = 0;
        EACH(i, n)
            sum += vector[i] * (body ? body->frame[i * n + j] : (real)(i == j));
        out[j] = (real)sum;
    }
}

/* The other way. */
static void out_of_body(uint32_t n, const twill_body *body, const real *vector, real *out) {
    if (body)
        turn_vector(n, body->frame, vector, out);
    else
        memcpy(out, vector, n * sizeof(real));
}

static real anchors_apart(uint32_t n, const twill_joint *joint) {
    const double *b = joint->bodies[1] ? joint->bodies[1]->position : joint->place;
    real arms[2][MOST_N] = {{0}};
    EACH(side, 2)
        out_of_body(n, joint->bodies[side], joint->anchors[side], arms[side]);
    EACH(i, n)
        arms[0][i] = (real)(joint->bodies[0]->position[i] - b[i]) + (arms[0][i] - arms[1][i]);
    return norm(n, arms[0]);
}

static twill_status build(twill_joint *joint, const twill_joint_def *def, twill_error *error) {
    const uint32_t n = joint->world->dimensions;
    const bool apart = def->type == TWILL_JOINT_DISTANCE;
    double axes[MOST_N * MOST_N] = {0};
    TRY(twill_check_numbers("anchor", def->anchor, n, TWILL_MAX_COORDINATE, error));
    if (apart)
        TRY(twill_check_numbers("anchor_b", def->anchor_b, n, TWILL_MAX_COORDINATE, error));
    TRY(take_axes(joint->world, def, axes, &joint->free_axes, error));
    joint->type = def->type;
    joint->bodies[0] = def->a;
    joint->bodies[1] = def->b;
    EACH(side, 2) {
        const twill_body *body = joint->bodies[side];
        double arm[MOST_N] = {0};
        EACH(i, n) {
            joint->place[i] = side && apart ? def->anchor_b[i] : def->anchor[i];
            arm[i] = body ? joint->place[i] - body->position[i] : 0;
            into_body(n, body, axes + i * n, joint->axes[side] + i * n);
        }
        into_body(n, body, arm, joint->anchors[side]);
    }
    joint->rest_distance = apart && memcmp((const void *)def->anchor, (const void *)def->anchor_b,
                                           n * sizeof(float)) != 0
                               ? anchors_apart(n, joint)
                               : 0;
    twill_joint_settings_defaults(&joint->settings, sizeof joint->settings);
    if (def->settings)
        TRY(TAKE_SIZED("settings", def->settings, &joint->settings, error));
    return twill_check_joint_settings(joint, &joint->settings, error);
}

/* One piece of memory holds a joint and its arrays. */
static twill_joint *allocate(twill_world *world) {
    const uint32_t n = world->dimensions;
    const size_t reals = 2 * n + 2 * n * n + joint_rows(n) + freedoms_of(n);
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): it is an array of pointers */
    if (!RESERVE(&world->heap, world->bodies->joints, world->bodies->joint_count + 1))
        return NULL;
    twill_joint *joint =
        twill_heap_take(&world->heap, 1, sizeof *joint + n * sizeof(double) + reals * sizeof(real));
    if (!joint)
        return NULL;
    joint->world = world;
    joint->place = (double *)(void *)(joint + 1);
    joint->anchors[0] = (real *)(void *)(joint->place + n);
    joint->anchors[1] = joint->anchors[0] + n;
    joint->multipliers = joint_state(n, joint);
    joint->wrench = joint->multipliers + joint_rows(n);
    joint->axes[0] = joint->wrench + freedoms_of(n);
    joint->axes[1] = joint->axes[0] + n * n;
    return joint;
}

static void disturb_both(const twill_joint *joint) {
    joint->world->bodies->relinked = true;
    EACH(side, 2)
        if (joint->bodies[side])
            twill_body_disturb(joint->bodies[side]);
}

static twill_status check_def(const twill_world *world, const twill_joint_def *def,
                              twill_error *error) {
    REQUIRE(def->a);
    if ((unsigned)def->type > TWILL_JOINT_SUBSPACE)
        return REFUSE(error, "type is %d, which is no twill_joint_type", (int)def->type);
    if (def->a->world != world || (def->b && def->b->world != world))
        return REFUSE(error, "%s is a body of another world", def->a->world != world ? "a" : "b");
    if (def->a == def->b)
        return REFUSE(error, "a and b are the same body");
    if (world->bodies->joint_count == TWILL_MAX_BODY_JOINTS)
        return FAIL(error, TWILL_LIMIT_EXCEEDED, "the world has %u joints, which is the limit",
                    TWILL_MAX_BODY_JOINTS);
    return TWILL_OK;
}

twill_status twill_joint_create(twill_world *world, const twill_joint_def *def, twill_joint **joint,
                                twill_error *error) {
    REQUIRE(world);
    REQUIRE(joint);
    twill_joint_def whole;
    twill_joint_defaults(&whole, sizeof whole);
    TRY(TAKE_SIZED("def", def, &whole, error));
    TRY(check_def(world, &whole, error));
    twill_joint *made = allocate(world);
    if (!made)
        return NO_MEMORY(error, "a joint");
    const float_mode mode = twill_enter_float_mode();
    const twill_status status = build(made, &whole, error);
    twill_leave_float_mode(mode);
    if (status != TWILL_OK) {
        twill_heap_give_back(&world->heap, made);
        return status;
    }
    made->id = ++world->last_id;
    made->index = world->bodies->joint_count++;
    twill_link_joint(made);
    disturb_both(made);
    *joint = world->bodies->joints[made->index] = made;
    return TWILL_OK;
}

void twill_joint_destroy(twill_joint *joint) {
    if (!joint)
        return;
    world_bodies *all = joint->world->bodies;
    disturb_both(joint);
    for (uint32_t side = 0; side < 2 && joint->bodies[side]; side++) {
        twill_joint **link = &joint->bodies[side]->joints;
        while (*link != joint)
            link = &(*link)->next[(*link)->bodies[1] == joint->bodies[side]];
        *link = joint->next[side];
    }
    all->joint_count--;
    for (uint32_t k = joint->index; k < all->joint_count; k++) {
        all->joints[k] = all->joints[k + 1];
        all->joints[k]->index = k;
    }
    twill_heap_give_back(&joint->world->heap, joint);
}

void twill_joint_set_user(twill_joint *joint, void *user) {
    if (joint)
        joint->user = user;
}

void *twill_joint_user(const twill_joint *joint) {
    return joint ? joint->user : NULL;
}

twill_status twill_joint_get_settings(const twill_joint *joint, twill_joint_settings *settings,
                                      twill_error *error) {
    REQUIRE(joint);
    TRY(CHECK_SIZED("settings", settings, error));
    twill_give_sized(settings, &joint->settings);
    return TWILL_OK;
}

twill_status twill_joint_set_settings(twill_joint *joint, const twill_joint_settings *settings,
                                      twill_error *error) {
    REQUIRE(joint);
    twill_joint_settings chosen = joint->settings;
    TRY(TAKE_SIZED("settings", settings, &chosen, error));
    TRY(twill_check_joint_settings(joint, &chosen, error));
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-*): the same bits are meant */
    if (memcmp(&chosen, &joint->settings, sizeof chosen) != 0)
        disturb_both(joint);
    joint->settings = chosen;
    return TWILL_OK;
}

/* The solver's own is that before its last substep. */
static real hinge_angle(uint32_t n, const twill_joint *joint) {
    const real whole = REAL(2 * 3.14159265358979323846);
    real axes[3][MOST_N] = {{0}};
    out_of_body(n, joint->bodies[0], joint->axes[0], axes[2]);
    EACH(i, 2)
        out_of_body(n, joint->bodies[1], joint->axes[1] + i * n, axes[i]);
    const real wrapped = angle_of(dot(n, axes[2], axes[0]), dot(n, axes[2], axes[1]));
    return wrapped + whole * (real)floor((joint->angle - wrapped) / whole + 0.5);
}

twill_status twill_joint_get_state(const twill_joint *joint, twill_joint_state *state,
                                   twill_error *error) {
    REQUIRE(joint);
    TRY(CHECK_SIZED("state", state, error));
    const uint32_t n = joint->world->dimensions;
    twill_joint_state whole = {.broken_at = joint->broken_at, .broken = joint->broken};
    const float_mode mode = twill_enter_float_mode();
    EACH(i, n)
        whole.force[i] = (float)joint->wrench[i];
    EACH(p, planes_of(n))
        whole.torque[p] = (float)joint->wrench[n + p];
    whole.angle = joint->type == TWILL_JOINT_HINGE ? (float)hinge_angle(n, joint) : 0;
    whole.distance = (float)anchors_apart(n, joint);
    twill_leave_float_mode(mode);
    twill_give_sized(state, &whole);
    return TWILL_OK;
}

uint32_t twill_world_joint_count(const twill_world *world) {
    return world ? joint_count_of(world) : 0;
}

twill_joint *twill_world_joint(const twill_world *world, uint32_t index) {
    return index < twill_world_joint_count(world) ? world->bodies->joints[index] : NULL;
}

twill_status twill_world_get_broken_joints(const twill_world *world, twill_joint **joints,
                                           uint32_t capacity, uint32_t *count, twill_error *error) {
    REQUIRE(world);
    REQUIRE(count);
    if (capacity > 0)
        REQUIRE(joints);
    *count = 0;
    for (uint32_t k = 0; world->bodies && k < world->bodies->joint_count; k++) {
        twill_joint *joint = world->bodies->joints[k];
        if (joint->broken && joint->broken_step == world->step_count && (*count)++ < capacity)
            joints[*count - 1] = joint;
    }
    return TWILL_OK;
}
