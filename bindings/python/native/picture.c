#include "picture.h"

#include "cli/render/render.h"
#include "scene/api/api.h"
#include "scene/base/limits.h"

#include <stdlib.h>
#include <string.h>

struct twill_picture {
    context ctx;
    pool memory;
    twill_scene *loaded;
    scene seen; /* the scene's description, with this picture's view */
    stage set;
    camera view;
    renderer painter;
    bool still, framed, fitted;
};

void twill_scene_get_view(const twill_scene *loaded, twill_picture_def *def) {
    const scene_view *view = &loaded->description.view;
    def->width = view->width;
    def->height = view->height;
    def->azimuth = view->azimuth;
    def->elevation = view->elevation;
    def->follow = view->follow;
}

static bool set_up(void *user) {
    twill_picture *p = user;
    p->set = stage_create(&p->memory, &p->seen);
    p->view = camera_create(&p->memory, &p->set, p->seen.view.width, p->seen.view.height);
    return true;
}

twill_status twill_picture_create(twill_scene *loaded, const twill_picture_def *def, bool still,
                                  twill_picture **made, twill_scene_error *error) {
    if (lesser(def->width, def->height) < MIN_PICTURE_SIDE ||
        greater(def->width, def->height) > MAX_PICTURE_SIDE) {
        return wrong_argument(error, "size is %u x %u; each side must be from %d to %d", def->width,
                              def->height, MIN_PICTURE_SIDE, MAX_PICTURE_SIDE);
    }
    if (!(fabs(def->azimuth) <= 3600 && fabs(def->elevation) <= 90)) {
        return wrong_argument(error,
                              "azimuth is %g and elevation %g; they must be within 3600 and 90 "
                              "degrees of 0",
                              def->azimuth, def->elevation);
    }
    twill_picture *p = calloc(1, sizeof *p);
    if (!p) {
        return no_memory(error);
    }
    p->memory = pool_in(&p->ctx);
    p->loaded = loaded;
    p->still = still;
    p->seen = loaded->description;
    p->seen.ctx = &p->ctx;
    p->seen.view.width = def->width;
    p->seen.view.height = def->height;
    p->seen.view.azimuth = def->azimuth;
    p->seen.view.elevation = def->elevation;
    p->seen.view.follow = def->follow;
    twill_status status = status_of(&p->ctx, run_guarded(&p->ctx, set_up, p), error);
    if (status == TWILL_OK) {
        *made = p;
    } else {
        twill_picture_destroy(p);
    }
    return status;
}

void twill_picture_destroy(twill_picture *picture) {
    context_free(&picture->ctx);
    free(picture);
}

static bool pose(void *user) {
    twill_picture *p = user;
    stage_pose(&p->set, p->loaded->sim.positions, simulation_time(&p->loaded->sim));
    return stage_pose_bodies(&p->memory, &p->set, &p->loaded->sim, p->loaded->sim.positions);
}

twill_status twill_picture_watch(twill_picture *picture, twill_scene_error *error) {
    TRY(status_of(&picture->loaded->ctx, simulation_read(&picture->loaded->sim), error));
    TRY(status_of(&picture->ctx, run_guarded(&picture->ctx, pose, picture), error));
    if (!picture->framed && !picture->fitted) {
        camera_watch(&picture->view, &picture->set);
    }
    return TWILL_OK;
}

twill_status twill_picture_frame(twill_picture *picture, const float *box,
                                 twill_scene_error *error) {
    for (int i = 0; i < 6; i++) {
        if (!(fabsf(box[i]) <= TWILL_MAX_COORDINATE)) {
            return wrong_argument(error, "box holds %g; it must be within %g of 0", (double)box[i],
                                  (double)TWILL_MAX_COORDINATE);
        }
    }
    camera *view = &picture->view;
    for (int k = 0; k < 8; k++) {
        vec3 p = {box[k & 1 ? 3 : 0], box[k & 2 ? 4 : 1], box[k & 4 ? 5 : 2]};
        include_point(&view->seen[0], (vec3){dot(p, view->eye.right), dot(p, view->eye.down),
                                             dot(p, view->eye.toward)});
        view->lowest = lesser(view->lowest, dot(p, view->up));
    }
    picture->framed = true;
    return TWILL_OK;
}

static bool paint(void *user) {
    twill_picture *p = user;
    if (!p->fitted) {
        camera_fit(&p->view, &p->set);
        p->painter = renderer_create(&p->memory, &p->view, p->still);
        p->fitted = true;
    }
    render(&p->painter, &p->set);
    return true;
}

twill_status twill_picture_draw(twill_picture *picture, uint8_t *pixels, twill_scene_error *error) {
    TRY(twill_picture_watch(picture, error));
    TRY(status_of(&picture->ctx, run_guarded(&picture->ctx, paint, picture), error));
    const lens *eye = &picture->view.eye;
    memcpy(pixels, picture->painter.pixels, 3 * (size_t)eye->width * eye->height);
    return TWILL_OK;
}
