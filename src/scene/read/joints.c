/* A scene's joints. The library judges whether each can be built. */
#include "scene/read/fields.h"

#include <string.h>

const char *const joint_names[] = {"point", "distance", "fixed", "hinge", "subspace", NULL};

static bool read_joint_axis(scene *s, json_t *value, const field *f) {
    twill_joint_def *def = f->out;
    float *axis = def->axes + (size_t)def->axis_count++ * s->dimensions;
    return read_axes(s, value, &(field){AXES(f->name, axis)});
}

static bool read_plane(scene *s, json_t *value, const field *f) {
    return json_array_size(value) == 2
               ? read_each(s, value, &(field){EACH(f->name, read_joint_axis, f->out, 2)})
               : refuse(s->ctx, "it must be a list of 2 directions");
}

static bool read_hinge_axis(scene *s, json_t *value, const field *f) {
    vec3 axis = {0, 0, 0};
    bool ok = needs_3d(s, "plane") && read_direction(s, value, &(field){.out = &axis});
    store3(f->out, 0, unit(axis));
    return ok;
}

static bool read_limits(scene *s, json_t *value, const field *f) {
    twill_joint_settings *settings = f->out;
    float ends[2] = {0};
    bool ok = read_floats(s, value, ends, 2, &(field){RANGE(-LARGEST, LARGEST)});
    settings->min_angle = ends[0];
    settings->max_angle = ends[1];
    return ok && (ends[0] <= ends[1] || refuse(s->ctx, "the low one must come first"));
}

static bool read_motor(scene *s, json_t *value, const field *f) {
    twill_joint_settings *settings = f->out;
    const field fields[] = {
        {FLOAT("speed", &settings->motor_speed, -TWILL_MAX_SPEED, TWILL_MAX_SPEED)},
        {FLOAT("max_torque", &settings->max_motor_torque, 0, TWILL_MAX_FORCE), REQUIRED},
        {END_OF_FIELDS}};
    return read_object(s, value, fields);
}

bool read_joint(scene *s, json_t *value, const field *f) {
    (void)f;
    GROW(&s->memory, s->joints, (size_t)s->joint_count + 1);
    scene_joint *joint = &s->joints[s->joint_count++];
    twill_joint_def *def = &joint->def;
    twill_joint_settings *settings = &joint->settings;
    twill_joint_defaults(def, sizeof *def);
    twill_joint_settings_defaults(settings, sizeof *settings);
    joint->b = NO_BODY;
    uint32_t type = 0;
    const field by_type[][5] = {{{END_OF_FIELDS}},
                                {{AXES("anchor_b", def->anchor_b), REQUIRED},
                                 {FLOAT("min", &settings->min_distance, 0, LARGEST)},
                                 {FLOAT("max", &settings->max_distance, 0, LARGEST)}},
                                {{END_OF_FIELDS}},
                                {{FIELD("plane", read_plane, def)},
                                 {FIELD("axis", read_hinge_axis, def->hinge_axis)},
                                 {FIELD("limits", read_limits, settings)},
                                 {FIELD("motor", read_motor, settings)}},
                                {{EACH("axes", read_joint_axis, def, s->dimensions), REQUIRED}}};
    field fields[11] = {{CHOICE("type", &type, joint_names)},
                        {FIELD("a", read_body_number, &joint->a), REQUIRED},
                        {FIELD("b", read_body_number, &joint->b)},
                        {AXES("anchor", def->anchor), REQUIRED},
                        {FLOAT("break_force", &settings->break_force, TINY, TWILL_MAX_FORCE)},
                        {FLOAT("break_torque", &settings->break_torque, TINY, TWILL_MAX_FORCE)}};
    if (!read_type(s, value, "a joint", fields)) {
        return false;
    }
    def->type = (twill_joint_type)type;
    memcpy(fields + 6, by_type[type], sizeof by_type[type]);
    return read_object(s, value, fields) &&
           (type != TWILL_JOINT_HINGE ||
            !json_object_get(value, "plane") != !json_object_get(value, "axis") ||
            refuse(s->ctx, "a hinge needs \"plane\" or \"axis\", and not both"));
}
