/* What the public calls share, and what the command needs beyond them to build and draw scenes. */
#ifndef SCENE_API_H
#define SCENE_API_H

#include "scene/play/simulation.h"

struct twill_scene {
    context ctx;
    scene description;
    simulation sim;
};

/* Fills a scene that has only its defaults. It may take memory, and fail. */
typedef bool scene_builder(scene *s, void *user);

/* twill_scene_load, with `build` in place of the file, which `def->path` only names. */
twill_status scene_build(const twill_scene_def *def, scene_builder *build, void *user,
                         twill_scene **out, twill_scene_error *error);

twill_status wrong_argument(twill_scene_error *error, const char *format, ...) PRINTF_LIKE(2);
twill_status no_memory(twill_scene_error *error);

/* TWILL_OK, or the context's failure. */
twill_status status_of(const context *ctx, bool ok, twill_scene_error *error);

/* Returns from the calling function, which has an `error`, unless the call gives TWILL_OK. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        twill_status tried = (call);                                                               \
        if (tried != TWILL_OK) {                                                                   \
            return tried;                                                                          \
        }                                                                                          \
    } while (0)
#define REQUIRE(pointer)                                                                           \
    do {                                                                                           \
        if (!(pointer)) {                                                                          \
            return wrong_argument(error, "%s is NULL", #pointer);                                  \
        }                                                                                          \
    } while (0)

/* For structs that start with their size. `ours` holds the defaults, which stand for the members
 * that a caller built against an earlier release lacks. */
twill_status take_struct(const char *name, const void *theirs, void *ours,
                         twill_scene_error *error);
twill_status give_struct(const char *name, void *theirs, const void *ours,
                         twill_scene_error *error);
void give_defaults(void *theirs, size_t size, const void *ours);

twill_status check_allocator(const twill_allocator *allocator, twill_scene_error *error);
twill_status give_mesh_data(const mesh *shape, twill_mesh_data *data, twill_scene_error *error);

#endif
