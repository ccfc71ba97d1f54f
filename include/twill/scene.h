/* Twill's scene library: reads scene files and meshes, and plays them in a world of twill.h.
 * docs/scenes.md has a scene's keys, and docs/assets.md the mesh formats.
 *
 * The rules at the top of twill.h hold here too. The library never prints or exits, and keeps no
 * state outside its objects. A load that fails frees all that it took. */
#ifndef TWILL_SCENE_H
#define TWILL_SCENE_H

#include "twill.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct twill_scene twill_scene;
typedef struct twill_mesh twill_mesh;

/* Written only when a call fails. A file that is missing, wrong or past a limit is TWILL_BAD_DATA.
 */
typedef struct twill_scene_error {
    twill_status status;
    char message[4092]; /* names the file, the line or key, and the cause */
} twill_scene_error;

/* ---- Meshes and fabrics ---------------------------------------------------------------------- */

/* The extensions that this build reads, such as ".obj .glb". */
TWILL_API const char *twill_mesh_formats(void);

typedef struct twill_mesh_def {
    size_t size;
    const char *path;
    const char *const *nodes;   /* names, ending with NULL: those nodes and all below [all] */
    const char *const *without; /* the same, of nodes to leave out [none] */
    twill_allocator allocator;  /* must outlive the mesh */
    bool isolate;               /* as in twill_scene_def [false] */
} twill_mesh_def;

/* A mesh, in its file's vertex order. The arrays belong to the mesh or scene that gave them. */
typedef struct twill_mesh_data {
    size_t size;
    const char *name;
    uint32_t vertex_count, triangle_count, stitch_count;
    const float *positions;      /* three for each vertex, in the pose that the file stores */
    const float *rest_positions; /* the same, in a skinned mesh's bind pose */
    const uint32_t *triangles;   /* three vertices each */
    const float *uvs;            /* six for each triangle, with v up; or NULL */
    const float *paint;          /* the red of each vertex's colour, 0 to 1; or NULL */
    const twill_stitch *stitches;
    const uint32_t *lines; /* of a rope, which has no triangles: each one's vertex count; or NULL */
    uint32_t line_count;
    uint32_t unused;
} twill_mesh_data;

TWILL_API void twill_mesh_defaults(twill_mesh_def *def, size_t size);
TWILL_API twill_status twill_mesh_load(const twill_mesh_def *def, twill_mesh **loaded,
                                       twill_scene_error *error);
TWILL_API void twill_mesh_destroy(twill_mesh *loaded);
TWILL_API twill_status twill_mesh_get_data(const twill_mesh *loaded, twill_mesh_data *data,
                                           twill_scene_error *error);

/* Overwrites a fabric whose `size` is set. `text` is a preset's name, figures such as
 * "denim,bend=1e-5/2e-6", a fabric in JSON, or the path of a .json file that holds one. */
TWILL_API twill_status twill_fabric_parse(twill_fabric *fabric, const char *text,
                                          twill_scene_error *error);

/* ---- Loading a scene ------------------------------------------------------------------------- */

/* Makes a scene of one mesh file, as the command's flags for a bare mesh do. */
typedef struct twill_bare_mesh {
    size_t size;
    const char *cloth;          /* the node that is cloth; the others are its collider [all] */
    const char *const *without; /* nodes to leave out, ending with NULL [none] */
    const char *animation;      /* [none] */
    const char *body;           /* the path of a collider, in the same units [none] */
    const char *render_mesh;    /* the path of a finer mesh that follows the cloth [none] */
    double scale;               /* to metres [1] */
    double pin;            /* the share of its height that is pinned, from the top [NAN: none] */
    double leash;          /* m, times any painted red [NAN: none] */
    double floor;          /* m, the height of a plane [NAN: none] */
    double linear_damping; /* 1/s [0] */
    double warp[3];        /* [0, 0, 0: the u axis] */
    uint32_t up;           /* the axis against gravity, 0 to 2 [1] */
    bool self_contact, tethers, flat_uvs; /* [false] */
} twill_bare_mesh;

TWILL_API void twill_bare_mesh_defaults(twill_bare_mesh *bare, size_t size);

/* As an override: what the scene says stands. */
#define TWILL_KEEP UINT32_MAX

typedef struct twill_scene_def {
    size_t size;

    /* A scene (.json) or a mesh. With `text` it is not opened: it names the scene in messages, and
     * meshes are found beside it [with `text`, the working folder]. */
    const char *path;
    const char *text;            /* a scene's JSON, in UTF-8 */
    const twill_bare_mesh *bare; /* when `path` is a mesh; NULL for the defaults */

    /* Overrides. */
    uint32_t frames;            /* [TWILL_KEEP] */
    uint32_t quality;           /* a twill_quality [TWILL_KEEP] */
    uint32_t substeps;          /* [TWILL_KEEP] */
    uint32_t iterations;        /* [TWILL_KEEP] */
    uint32_t multilevel;        /* a twill_multilevel [TWILL_KEEP] */
    uint32_t contact;           /* a twill_contact_kind [TWILL_KEEP] */
    double fps;                 /* [0: the scene's] */
    const float *wind;          /* three, m/s [NULL: the scene's] */
    const twill_fabric *fabric; /* of every cloth, but for its panels [NULL: the scene's] */

    /* The kernel, threads and profiler; the scene gives the rest. Its allocator also serves
     * the scene and its patterns, though not the JSON parser or the decoders of meshes. */
    const twill_world_def *world; /* NULL for the defaults */

    /* Hears each warning as it is raised, also in a load that then fails. */
    void (*on_warning)(void *user, const char *text);
    void *user;

    /* Try each glTF, FBX or PLY file in a child process first, under limits of time and memory, so
     * that a damaged one cannot crash this process. It forks, so use it only in a process that has
     * one thread and does not ignore SIGCHLD [false]. */
    bool isolate;

    /* A skinned garment rests in the pose that its file stores, not in its bind pose. A snapshot of
     * release 1.0 needs this where the two differ [false]. */
    bool rest_as_stored;
} twill_scene_def;

TWILL_API void twill_scene_defaults(twill_scene_def *def, size_t size);

/* Reads the scene and its meshes, bakes its patterns, and builds its world at time 0. */
TWILL_API twill_status twill_scene_load(const twill_scene_def *def, twill_scene **loaded,
                                        twill_scene_error *error);

/* Destroys its world too. */
TWILL_API void twill_scene_destroy(twill_scene *loaded);

/* ---- Playing it ------------------------------------------------------------------------------ */

/* For each frame, moves all that is animated and takes one step. It may go past the scene's
 * `frames`. After a failure the frames before it stand, and the scene can be restored. */
TWILL_API twill_status twill_scene_step(twill_scene *loaded, uint32_t frames,
                                        twill_scene_error *error);

/* Turns what each cloth's health says now into warnings, each kind once. It costs a scalar pass,
 * so twill_scene_step does it only at every 40th frame and after the scene's `frames`. */
TWILL_API twill_status twill_scene_check(twill_scene *loaded, twill_scene_error *error);

/* Warning `index`, in the order raised, or NULL past the last. The first 100 are kept. */
TWILL_API const char *twill_scene_warning(const twill_scene *loaded, uint32_t index);

/* Goes on from what twill_world_save wrote of this scene's world, at the saved time. The scene's
 * settings, gravity and wind replace the saved ones. */
TWILL_API twill_status twill_scene_restore(twill_scene *loaded, const void *buffer, size_t size,
                                           twill_scene_error *error);

typedef struct twill_scene_info {
    size_t size;
    uint32_t cloth_count, collider_count;
    uint32_t frames; /* that the scene asks for */
    double fps;
    double time;          /* s, of the scene: whole frames, with no rounding carried along */
    uint64_t steps_taken; /* since it was loaded */
    double step_seconds;  /* the wall time of those steps, without the animation */
    double last_step_seconds;
    uint64_t hash; /* twill_world_hash; a report gives it as 16 hexadecimal digits */
    uint32_t body_count, joint_count, dimensions;
    float slice_w; /* m, for twill_slice */
} twill_scene_info;

TWILL_API twill_status twill_scene_get_info(const twill_scene *loaded, twill_scene_info *info,
                                            twill_scene_error *error);

/* For the calls of twill.h. They are numbered in the scene's order, and are NULL past the last. The
 * scene owns them and their user pointers: do not destroy them, or step the world yourself. */
TWILL_API twill_world *twill_scene_world(const twill_scene *loaded);
TWILL_API twill_cloth *twill_scene_cloth(const twill_scene *loaded, uint32_t index);
TWILL_API twill_pattern *twill_scene_pattern(const twill_scene *loaded, uint32_t cloth);
TWILL_API twill_collider *twill_scene_collider(const twill_scene *loaded, uint32_t index);
TWILL_API twill_body *twill_scene_body(const twill_scene *loaded, uint32_t index);
TWILL_API twill_joint *twill_scene_joint(const twill_scene *loaded, uint32_t index);

/* The mesh that a cloth shows, before its scale and place: its render mesh, or else its own. */
TWILL_API twill_status twill_scene_get_mesh(const twill_scene *loaded, uint32_t cloth,
                                            twill_mesh_data *data, twill_scene_error *error);

/* Writes where each vertex of that mesh is now: three floats, in m. */
TWILL_API twill_status twill_scene_get_positions(twill_scene *loaded, uint32_t cloth,
                                                 float *positions, size_t stride,
                                                 twill_scene_error *error);

#ifdef __cplusplus
}
#endif

#endif
