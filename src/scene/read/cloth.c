#include "scene/base/limits.h"
#include "scene/read/fields.h"

#include <string.h>

/* The cloth being read. */
static scene_cloth *newest(scene *s) {
    return &s->cloths[s->cloth_count - 1];
}

static bool read_vertex(scene *s, json_t *value, uint32_t *vertex) {
    uint32_t count = newest(s)->source.shape->vertex_count;
    return read_whole(s, value, &(field){WHOLE("vertex", vertex, 0, UINT32_MAX)}) &&
           (*vertex < count ||
            refuse(s->ctx, "there is no vertex %u: the mesh's are 0 to %u", *vertex, count - 1));
}

static bool read_listed(scene *s, json_t *value, const field *f) {
    vertex_list *list = f->out;
    GROW(&s->memory, list->items, (size_t)list->count + 1);
    return read_vertex(s, value, &list->items[list->count++]);
}

/* A group chosen by a rule takes a pass over the mesh, and can list all of it. */
static bool count_selection(scene *s, const vertex_list *list) {
    s->selection_total += newest(s)->source.shape->vertex_count;
    if (s->selection_total > 8 * (uint64_t)MAX_SCENE_VERTICES) {
        return refuse(s->ctx,
                      "too many groups are chosen by \"top\" or \"box\"; list their vertices");
    }
    return list->count > 0 || refuse(s->ctx, "it holds no vertex");
}

static bool read_top(scene *s, json_t *value, const field *f) {
    double share;
    if (!read_double(s, value, &(field){NUMBER(f->name, &share, 0, 1)})) {
        return false;
    }
    *(vertex_list *)f->out = select_top(s, newest(s)->source.shape, share);
    return count_selection(s, f->out);
}

static bool read_box(scene *s, json_t *value, const field *f) {
    bounds box;
    const field fields[] = {
        {VECTOR("min", &box.low), REQUIRED}, {VECTOR("max", &box.high), REQUIRED}, {END_OF_FIELDS}};
    if (!read_object(s, value, fields)) {
        return false;
    }
    *(vertex_list *)f->out = select_box(s, newest(s)->source, box);
    return count_selection(s, f->out);
}

#define SELECTION_FIELDS(list)                                                                     \
    {EACH("vertices", read_listed, list, LARGEST)}, {FIELD("top", read_top, list)}, {              \
        FIELD("box", read_box, list)                                                               \
    }

static bool has_one_selection(context *ctx, const json_t *group) {
    int given = !!json_object_get(group, "vertices") + !!json_object_get(group, "top") +
                !!json_object_get(group, "box");
    return given == 1 || refuse(ctx, "a group needs one of \"vertices\", \"top\" and \"box\"");
}

static bool read_pins(scene *s, json_t *value, const field *f) {
    pin_group *group = scene_add_pins(s, f->out, (vertex_list){0});
    const field fields[] = {SELECTION_FIELDS(&group->vertices),
                            {FIELD("keys", read_motion, &group->path)},
                            SPAN_FIELDS("grab", "release", &group->held),
                            {FIELD("body", read_body_number, &group->body)},
                            {END_OF_FIELDS}};
    return read_object(s, value, fields) && has_one_selection(s->ctx, value) &&
           at_most_one(s->ctx, value, "keys", "body");
}

static bool read_masses(scene *s, json_t *value, const field *f) {
    scene_cloth *cloth = f->out;
    GROW(&s->memory, cloth->masses, (size_t)cloth->mass_count + 1);
    mass_group *group = &cloth->masses[cloth->mass_count++];
    *group = (mass_group){0};
    const field fields[] = {SELECTION_FIELDS(&group->vertices),
                            {NUMBER("add", &group->add, 0, LARGEST), REQUIRED},
                            {END_OF_FIELDS}};
    return read_object(s, value, fields) && has_one_selection(s->ctx, value);
}

static bool read_forces(scene *s, json_t *value, const field *f) {
    scene_cloth *cloth = f->out;
    GROW(&s->memory, cloth->forces, (size_t)cloth->force_count + 1);
    force_group *group = &cloth->forces[cloth->force_count++];
    *group = (force_group){.acts = ALWAYS};
    const field fields[] = {SELECTION_FIELDS(&group->vertices),
                            {VECTOR("force", &group->force), REQUIRED},
                            SPAN_FIELDS("from", "until", &group->acts),
                            {END_OF_FIELDS}};
    return read_object(s, value, fields) && has_one_selection(s->ctx, value);
}

static bool read_stitch(scene *s, json_t *value, const field *f) {
    scene_cloth *cloth = f->out;
    if (json_array_size(value) != 4) {
        return refuse(s->ctx, "a stitch must be [vertex, a, b, t]");
    }
    uint32_t v[3];
    float t;
    for (size_t k = 0; k < 3; k++) {
        if (!read_vertex(s, json_array_get(value, k), &v[k])) {
            return false;
        }
    }
    if (!read_float(s, json_array_get(value, 3), &(field){FLOAT("t", &t, 0, 1)})) {
        return refuse_in(s->ctx, "t");
    }
    GROW(&s->memory, cloth->stitches, (size_t)cloth->stitch_count + 1);
    cloth->stitches[cloth->stitch_count++] = (twill_stitch){v[0], v[1], v[2], t};
    return true;
}

static bool check_panel_name(context *ctx, const mesh *shape, const char *name) {
    char known[MESSAGE_SIZE] = "";
    for (uint32_t i = 0; i < shape->part_count; i++) {
        if (part_is_named(&shape->parts[i], name)) {
            return true;
        }
    }
    for (uint32_t i = 0; i < shape->part_count && i < MESSAGE_SIZE; i++) {
        const mesh_part *part = &shape->parts[i];
        const char *names[] = {part->object, part->group, part->material};
        for (int k = 0; k < 3; k++) {
            list_name(known, names[k]);
        }
    }
    return refuse(ctx, "name: %s has no object, group or material \"%.80s\"; it has: %s",
                  shape->name, name, known[0] ? known : "none");
}

static bool read_panel(scene *s, json_t *value, const field *f) {
    scene_cloth *cloth = f->out;
    GROW(&s->memory, cloth->panels, (size_t)cloth->panel_count + 1);
    panel *p = &cloth->panels[cloth->panel_count++];
    const field fields[] = {{FIELD("name", read_text, (void *)&p->name), REQUIRED},
                            {FIELD("fabric", read_fabric, &p->fabric), REQUIRED},
                            {END_OF_FIELDS}};
    return read_object(s, value, fields) && check_panel_name(s->ctx, cloth->source.shape, p->name);
}

#define STROKE_FIELDS(where)                                                                       \
    SELECTION_FIELDS(&(where)->vertices), {                                                        \
        FLAG("painted", &(where)->painted)                                                         \
    }

/* A group that chooses no vertices has them all. */
static bool check_stroke(scene *s, const json_t *group, stroke *where) {
    const mesh *shape = newest(s)->source.shape;
    where->everywhere = !json_object_get(group, "vertices") && !json_object_get(group, "top") &&
                        !json_object_get(group, "box");
    if (where->painted && !shape->paint) {
        return refuse(s->ctx, "painted: %s has no vertex colours", shape->name);
    }
    return where->everywhere ? count_selection(s, &(vertex_list){.count = shape->vertex_count})
                             : has_one_selection(s->ctx, group);
}

static bool read_pull(scene *s, json_t *value, const field *f) {
    scene_leash *leash = f->out;
    GROW(&s->memory, leash->pulls, (size_t)leash->pull_count + 1);
    pull_group *group = &leash->pulls[leash->pull_count++];
    *group = (pull_group){.frequency = 0};
    const field fields[] = {
        STROKE_FIELDS(&group->where),
        {NUMBER("frequency", &group->frequency, 0, TWILL_MAX_FREQUENCY), REQUIRED},
        {END_OF_FIELDS}};
    return read_object(s, value, fields) && check_stroke(s, value, &group->where);
}

#define FACTOR(key, kind, least) FLOAT(key, &group->factors[kind], least, TWILL_MAX_FACTOR)

static bool read_paint(scene *s, json_t *value, const field *f) {
    scene_cloth *cloth = f->out;
    GROW(&s->memory, cloth->paints, (size_t)cloth->paint_count + 1);
    paint_group *group = &cloth->paints[cloth->paint_count++];
    *group = (paint_group){.lasts = ALWAYS, .has_layers = json_object_get(value, "layers") != NULL};
    for (int kind = 0; kind < PAINTED_FIGURES; kind++) {
        group->factors[kind] = -1;
    }
    const field fields[] = {STROKE_FIELDS(&group->where),
                            SPAN_FIELDS("from", "until", &group->lasts),
                            {FACTOR("density", TWILL_PAINT_DENSITY, 1.0 / TWILL_MAX_FACTOR)},
                            {FACTOR("stretch", TWILL_PAINT_STRETCH, 1.0 / TWILL_MAX_FACTOR)},
                            {FACTOR("bend", TWILL_PAINT_BEND, 0)},
                            {FACTOR("friction", TWILL_PAINT_FRICTION, 0)},
                            {FACTOR("drag", TWILL_PAINT_DRAG, 0)},
                            {FACTOR("lift", TWILL_PAINT_LIFT, 0)},
                            {WHOLE("layers", &group->layers, 0, UINT32_MAX)},
                            {END_OF_FIELDS}};
    return read_object(s, value, fields) && check_stroke(s, value, &group->where);
}

static bool read_leash_change(scene *s, json_t *value, const field *f) {
    scene_leash *leash = f->out;
    double earliest = leash->change_count > 0 ? leash->changes[leash->change_count - 1].time : 0;
    GROW(&s->memory, leash->changes, (size_t)leash->change_count + 1);
    leash_change *change = &leash->changes[leash->change_count++];
    *change = (leash_change){.scale = -1};
    const field fields[] = {{NUMBER("time", &change->time, earliest, LARGEST), REQUIRED},
                            {FLOAT("scale", &change->scale, 0, LARGEST)},
                            {FLAG("reset", &change->reset)},
                            {END_OF_FIELDS}};
    return read_object(s, value, fields);
}

static bool read_leash(scene *s, json_t *value, const field *f) {
    scene_cloth *cloth = f->out;
    scene_leash *leash = &cloth->leash;
    double radius = 0;
    bool painted = false;
    const field fields[] = {{NUMBER("radius", &radius, 0, LARGEST), REQUIRED},
                            {FLAG("painted", &painted)},
                            {NUMBER("backstop_radius", &leash->backstop_radius, 0, LARGEST)},
                            {NUMBER("backstop_distance", &leash->backstop_distance, 0, LARGEST)},
                            {NUMBER("frequency", &leash->frequency, 0, TWILL_MAX_FREQUENCY)},
                            {EACH("pulls", read_pull, leash, LARGEST)},
                            {FLOAT("scale", &cloth->settings.leash_scale, 0, LARGEST)},
                            {FLOAT("reel_speed", &cloth->settings.reel_speed, 0, LARGEST)},
                            {EACH("changes", read_leash_change, leash, LARGEST)},
                            {FIELD("keys", read_motion, &leash->path)},
                            {END_OF_FIELDS}};
    return read_object(s, value, fields) && scene_set_leash(s, cloth, radius, painted);
}

static bool read_root(scene *s, json_t *value, const field *f) {
    scene_cloth *cloth = f->out;
    const field fields[] = {{FIELD("keys", read_motion, &cloth->root), REQUIRED},
                            {FLOAT("linear_inertia", &cloth->settings.linear_inertia, 0, 1)},
                            {FLOAT("angular_inertia", &cloth->settings.angular_inertia, 0, 1)},
                            {FLOAT("speed_limit", &cloth->settings.speed_limit, 0, LARGEST)},
                            {FLOAT("spin_limit", &cloth->settings.spin_limit, 0, LARGEST)},
                            {FLAG("keep_motion", &cloth->keep_motion)},
                            {END_OF_FIELDS}};
    return read_object(s, value, fields);
}

static bool read_render_mesh(scene *s, json_t *value, const field *f) {
    mesh_request request = {0};
    const field fields[] = {REQUEST_FIELDS(request), {END_OF_FIELDS}};
    return read_object(s, value, fields) &&
           load_requested(s, value, request, (const mesh **)f->out);
}

/* The first pass over the table keeps these for the second, when the mesh is loaded. */
static bool read_later(scene *s, json_t *value, const field *f) {
    return !newest(s)->source.shape || f->item_reader(s, value, f);
}

static bool read_groups_later(scene *s, json_t *value, const field *f) {
    return !newest(s)->source.shape || read_each(s, value, f);
}

#define GROUPS(key, reader, to, most)                                                              \
    FIELD(key, read_groups_later, to), .item_reader = (reader), RANGE(0, most)

bool read_cloth(scene *s, json_t *value, const field *f) {
    (void)f;
    scene_cloth *cloth = scene_add_cloth(s, NULL);
    twill_cloth_settings *settings = &cloth->settings;
    mesh_request request = {0};
    const field fields[] = {MESH_FIELDS(request, cloth->source),
                            {FIELD("rope", read_elsewhere, NULL)},
                            {VECTOR("velocity", &cloth->velocity)},
                            {VECTOR("spin", &cloth->spin)},
                            {VECTOR("wind", &cloth->wind)},
                            {FIELD("fabric", read_fabric, &cloth->fabric)},
                            {GROUPS("panels", read_panel, cloth, MAX_PANELS)},
                            {FIELD("warp", read_direction, &cloth->warp)},
                            {FLAG("flat_uvs", &cloth->flat_uvs)},
                            {FLAG("weld", &cloth->weld)},
                            {NUMBER("sewing_speed", &cloth->sewing_speed, TINY, LARGEST)},
                            {GROUPS("stitches", read_stitch, cloth, TWILL_MAX_VERTICES)},
                            {GROUPS("pins", read_pins, cloth, LARGEST)},
                            {GROUPS("masses", read_masses, cloth, LARGEST)},
                            {GROUPS("forces", read_forces, cloth, LARGEST)},
                            {GROUPS("paint", read_paint, cloth, LARGEST)},
                            {FLAG("tethers", &settings->tethers)},
                            {FIELD("leash", read_later, cloth), .item_reader = read_leash},
                            {FIELD("root", read_later, cloth), .item_reader = read_root},
                            {FLAG("self_contact", &settings->self_contact)},
                            {WHOLE("layers", &settings->layers, 0, UINT32_MAX)},
                            {WHOLE("layer_order", &settings->layer_order, 0, UINT32_MAX)},
                            {FLOAT("linear_damping", &settings->linear_damping, 0, LARGEST)},
                            {FLOAT("local_damping", &settings->local_damping, 0, LARGEST)},
                            {FLOAT("pressure", &settings->pressure, 0, 1e7)},
                            POP_FIELDS(settings),
                            {FIELD("render_mesh", read_later, (void *)&cloth->render_mesh),
                             .item_reader = read_render_mesh},
                            {FIELD("color", read_vector, &cloth->color), RANGE(0, 1)},
                            {END_OF_FIELDS}};
    if (!read_object(s, value, fields) ||
        !(json_object_get(value, "rope")
              ? load_rope(s, value, cloth)
              : load_requested(s, value, request, &cloth->source.shape))) {
        return false;
    }
    if (cloth->flat_uvs && !is_zero(cloth->warp)) {
        return refuse(s->ctx, "with \"flat_uvs\" the warp is the u axis, so leave \"warp\" out");
    }
    return read_object(s, value, fields);
}
