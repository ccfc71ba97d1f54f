/* PNG, of the last frame, and GIF. A GIF's frames wait on disk until the last is known, since the
 * camera must frame them all. */
#include "cli/base/message.h"
#include "cli/base/system.h"
#include "cli/output/output.h"
#include "cli/render/palette.h"
#include "cli/render/render.h"
#include "scene/base/limits.h"

#include <cgif.h>
#include <png.h>

enum {
    PNG_WIDTH = 960,
    GIF_WIDTH = 480,
    GIF_FPS = 30, /* browsers slow a GIF down if it asks for more than 50 */
    PALETTE_FRAMES = 5
};

/* Four by three, unless the view says otherwise. */
static camera sized_camera(pool *memory, const stage *set, uint32_t usual_width) {
    const scene_view *view = &set->s->view;
    uint32_t width = view->height ? view->height * 4 / 3 : usual_width;
    width = view->width ? view->width : (uint32_t)lesser(width, MAX_PICTURE_SIDE);
    return camera_create(memory, set, width, view->height ? view->height : width * 3 / 4);
}

static bool finish_png(output *out, const simulation *sim) {
    stage set = stage_create(&out->memory, sim->s);
    stage_pose(&set, sim->positions, simulation_time(sim));
    if (!stage_pose_bodies(&out->memory, &set, sim, sim->positions)) {
        return false;
    }
    camera view = sized_camera(&out->memory, &set, PNG_WIDTH);
    camera_watch(&view, &set);
    camera_fit(&view, &set);
    renderer r = renderer_create(&out->memory, &view, true);
    render(&r, &set);
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = view.eye.width,
                       .height = view.eye.height,
                       .format = PNG_FORMAT_RGB};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    char *data = NEW(&out->memory, char, size);
    if (!png_image_write_to_memory(&image, data, &size, 0, r.pixels, 0, NULL)) {
        return fail("%s: %s", out->file.path, image.message);
    }
    return file_write(&out->file, data, size);
}

const output_format png_format = {".png", NULL, NULL, finish_png};

typedef struct film {
    const simulation *sim;
    stage set;
    camera view;
    renderer painter;
    uint32_t stride; /* frames from one picture to the next */
    uint32_t count;
    double first_frame;
    float *positions;
    size_t pose_bytes;
} film;

static bool begin_gif(output *out, const simulation *sim) {
    film *f = out->state = NEW(&out->memory, film, 1);
    f->set = stage_create(&out->memory, sim->s);
    f->view = sized_camera(&out->memory, &f->set, GIF_WIDTH);
    f->stride = (uint32_t)greater(1, floor(sim->s->fps / GIF_FPS + 0.5));
    f->first_frame = (double)twill_world_step_count(sim->world);
    f->positions = NEW(&out->memory, float, pose_floats(sim));
    f->sim = sim;
    f->pose_bytes = pose_floats(sim) * sizeof(float);
    return file_create_scratch(out->file.path, &out->spool);
}

static bool sample_gif(output *out, const simulation *sim) {
    film *f = out->state;
    if (sim->steps_taken % f->stride != 0) {
        return true;
    }
    f->count++;
    stage_pose(&f->set, sim->positions, simulation_time(sim));
    if (!stage_pose_bodies(&out->memory, &f->set, sim, sim->positions)) {
        return false;
    }
    camera_watch(&f->view, &f->set);
    return file_write(&out->spool, sim->positions, f->pose_bytes);
}

static bool paint(output *out, uint32_t picture) {
    film *f = out->state;
    if (!spool_read(out, (uint64_t)picture * f->pose_bytes, f->positions, f->pose_bytes)) {
        return false;
    }
    double frame = f->first_frame + (double)picture * f->stride;
    stage_pose(&f->set, f->positions, frame / f->set.s->fps);
    if (!stage_pose_bodies(&out->memory, &f->set, f->sim, f->positions)) {
        return false;
    }
    render(&f->painter, &f->set);
    return true;
}

/* In hundredths of a second, rounded so that the error does not add up. */
static uint16_t delay_of(const film *f, uint32_t picture) {
    double each = 100 * f->stride / f->set.s->fps;
    return (uint16_t)clamp(round((picture + 1) * each) - round(picture * each), 2, UINT16_MAX);
}

static int write_gif_bytes(void *file, const uint8_t *data, const size_t size) {
    return file_write(file, data, size) ? 0 : -1;
}

static bool encode_gif(output *out, palette *table, size_t pixels) {
    film *f = out->state;
    CGIF_Config config = {.pGlobalPalette = table->colors,
                          .numGlobalPaletteEntries = table->count,
                          .attrFlags = CGIF_ATTR_IS_ANIMATED,
                          .width = (uint16_t)f->view.eye.width,
                          .height = (uint16_t)f->view.eye.height,
                          .pWriteFn = write_gif_bytes,
                          .pContext = &out->file};
    failure_set("%s: the GIF encoder failed", out->file.path); /* unless a write says more */
    CGIF *gif = cgif_newgif(&config);
    if (!gif) {
        return false;
    }
    CGIF_FrameConfig frame = {.pImageData = NEW(&out->memory, uint8_t, pixels),
                              .genFlags =
                                  CGIF_FRAME_GEN_USE_TRANSPARENCY | CGIF_FRAME_GEN_USE_DIFF_WINDOW};
    bool ok = true;
    for (uint32_t i = 0; ok && i < f->count; i++) {
        progress_show("drawing", i, f->count);
        ok = paint(out, i);
        palette_map(table, f->painter.pixels, pixels, frame.pImageData);
        frame.delay = delay_of(f, i);
        ok = ok && cgif_addframe(gif, &frame) == CGIF_OK;
    }
    progress_clear();
    return cgif_close(gif) == CGIF_OK && ok;
}

static bool finish_gif(output *out, const simulation *sim) {
    (void)sim;
    film *f = out->state;
    camera_fit(&f->view, &f->set);
    f->painter = renderer_create(&out->memory, &f->view, false);
    size_t pixels = (size_t)f->view.eye.width * f->view.eye.height;
    palette table = palette_create(&out->memory);
    if (!file_flush(&out->spool)) {
        return false;
    }
    for (uint32_t i = 0; i < f->count; i += f->count / PALETTE_FRAMES + 1) {
        if (!paint(out, i)) {
            return false;
        }
        palette_learn(&table, f->painter.pixels, pixels);
    }
    palette_choose(&table);
    return encode_gif(out, &table, pixels);
}

const output_format gif_format = {".gif", begin_gif, sample_gif, finish_gif};
