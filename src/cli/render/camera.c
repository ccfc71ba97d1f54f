#include "cli/render/camera.h"

static const double margin = 1.14;

/* A collider this many times larger than the cloth's reach is scenery, and may run off the edge. */
static const double scenery_ratio = 4;

camera camera_create(pool *memory, const stage *set, uint32_t width, uint32_t height) {
    const scene_view *view = &set->s->view;
    vec3 up = scene_up(set->s);
    vec3 east = across(up);
    vec3 front = cross(east, up);
    double azimuth = view->azimuth / 360;
    double elevation = view->elevation / 360;
    vec3 level = add(mul(front, cos_turns(azimuth)), mul(east, sin_turns(azimuth)));
    vec3 toward = add(mul(level, cos_turns(elevation)), mul(up, sin_turns(elevation)));
    vec3 right = cross(up, level);
    camera made = {.eye = {{0, 0, 0}, right, cross(right, toward), toward, 1, width, height},
                   .up = up,
                   .seen = NEW(memory, bounds, set->count),
                   .lowest = HUGE_VAL};
    for (uint32_t i = 0; i < set->count; i++) {
        made.seen[i] = EMPTY_BOUNDS;
    }
    return made;
}

/* What a following camera tracks: the first cloth's first pins, which do not flap, or else that
 * cloth's centre, or with no cloth the first body. It follows only along the ground. */
static vec3 focus_of(const camera *view, const stage *set) {
    if (!set->s->view.follow) {
        return (vec3){0, 0, 0};
    }
    if (set->s->cloth_count == 0) {
        const surface *body = first_body(set);
        vec3 at = body->vertex_count ? middle(bounds_of(body->positions, body->vertex_count))
                                     : (vec3){0, 0, 0};
        return sub(at, mul(view->up, dot(at, view->up)));
    }
    const scene_cloth *cloth = &set->s->cloths[0];
    const float *positions = set->surfaces[0].positions;
    vec3 focus = mesh_centre(set->surfaces[0].shape, positions);
    if (set->surfaces[0].shape == cloth->source.shape && cloth->pin_count > 0 &&
        cloth->pins[0].vertices.count > 0) {
        vertex_list pins = cloth->pins[0].vertices;
        focus = (vec3){0, 0, 0};
        for (uint32_t i = 0; i < pins.count; i++) {
            focus = add(focus, mul(load3(positions, pins.items[i]), 1.0 / pins.count));
        }
    }
    return sub(focus, mul(view->up, dot(focus, view->up)));
}

void camera_watch(camera *view, const stage *set) {
    const lens *eye = &view->eye;
    vec3 focus = focus_of(view, set);
    for (uint32_t i = 0; i < set->count; i++) {
        const surface *face = &set->surfaces[i];
        for (uint32_t v = 0; !face->hidden && v < face->vertex_count; v++) {
            if (!is_zero(load3(face->normals, v))) {
                vec3 p = sub(load3(face->positions, v), focus);
                include_point(&view->seen[i],
                              (vec3){dot(p, eye->right), dot(p, eye->down), dot(p, eye->toward)});
                view->lowest = lesser(view->lowest, dot(p, view->up));
            }
        }
    }
}

static bounds joined(bounds a, bounds b) {
    if (b.low.x <= b.high.x) {
        include_point(&a, b.low);
        include_point(&a, b.high);
    }
    return a;
}

static double diagonal(bounds box) {
    return norm(sub(box.high, box.low));
}

void camera_fit(camera *view, const stage *set) {
    bounds cloths = EMPTY_BOUNDS;
    for (uint32_t i = 0; i < set->count; i++) {
        if (i < set->s->cloth_count || set->surfaces + i >= first_body(set)) {
            cloths = joined(cloths, view->seen[i]);
        }
    }
    if (cloths.low.x > cloths.high.x) {
        cloths = (bounds){{-1, -1, -1}, {1, 1, 1}};
    }
    bounds all = cloths;
    for (uint32_t i = set->s->cloth_count; i < set->count; i++) {
        if (diagonal(joined(cloths, view->seen[i])) <= scenery_ratio * diagonal(cloths)) {
            all = joined(all, view->seen[i]);
        }
    }
    lens *eye = &view->eye;
    vec3 mid = middle(all);
    vec3 size = sub(all.high, all.low);
    eye->centre = add(add(mul(eye->right, mid.x), mul(eye->down, mid.y)), mul(eye->toward, mid.z));
    eye->scale = 1 / (margin * greater(greater(size.x / eye->width, size.y / eye->height), 1e-12));
    view->radius = greater(diagonal(all) / 2, 1e-9);
}

lens camera_lens(const camera *view, const stage *set) {
    lens eye = view->eye;
    eye.centre = add(eye.centre, focus_of(view, set));
    return eye;
}
