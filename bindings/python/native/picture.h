/* Draws a loaded scene into memory, with the command's renderer. */
#ifndef PYTHON_PICTURE_H
#define PYTHON_PICTURE_H

#include <twill/scene.h>

#ifdef __cplusplus
extern "C" {
#endif

/* One camera on one scene, which must outlive it. */
typedef struct twill_picture twill_picture;

typedef struct twill_picture_def {
    size_t size;
    uint32_t width, height;    /* pixels */
    double azimuth, elevation; /* degrees */
    bool follow;
} twill_picture_def;

/* The scene's `view`. A side that it leaves open is 0. */
void twill_scene_get_view(const twill_scene *loaded, twill_picture_def *def);

twill_status twill_picture_create(twill_scene *loaded, const twill_picture_def *def, bool still,
                                  twill_picture **made, twill_scene_error *error);
void twill_picture_destroy(twill_picture *picture);

/* Widens the frame to hold the scene as it is now. It has no effect after the first draw. */
twill_status twill_picture_watch(twill_picture *picture, twill_scene_error *error);

/* Frames the box between two corners, six numbers in m, whatever the scene does. */
twill_status twill_picture_frame(twill_picture *picture, const float *box,
                                 twill_scene_error *error);

/* Writes red, green and blue, in rows from the top. */
twill_status twill_picture_draw(twill_picture *picture, uint8_t *pixels, twill_scene_error *error);

#ifdef __cplusplus
}
#endif

#endif
