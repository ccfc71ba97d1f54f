/* What a scene file says, checked and with its meshes loaded. docs/scenes.md has each key. */
#ifndef SCENE_SCENE_H
#define SCENE_SCENE_H

#include "scene/bodies.h"
#include "scene/mesh/mesh.h"
#include "scene/motion.h"

enum {
    SCENE_VERSION = 1
};

/* By twill_quality, twill_multilevel, twill_contact_kind and twill_shape. Each ends with NULL. */
extern const char *const quality_names[];
extern const char *const multilevel_names[];
extern const char *const contact_names[];
extern const char *const shape_names[];

typedef struct placed_mesh {
    const mesh *shape;
    double scale;
    vec3 translate;
} placed_mesh;

typedef struct vertex_list {
    uint32_t *items;
    uint32_t count;
} vertex_list;

typedef struct span {
    double from, until; /* s */
} span;

#define ALWAYS ((span){0, HUGE_VAL})

static inline bool is_always(span when) {
    return when.from == 0 && when.until == HUGE_VAL;
}

typedef struct pin_group {
    vertex_list vertices;
    motion path;
    span held;
    uint32_t body; /* that carries them, or NO_BODY */
} pin_group;

typedef struct mass_group {
    vertex_list vertices;
    double add;
} mass_group;

typedef struct force_group {
    vertex_list vertices;
    vec3 force;
    span acts;
} force_group;

typedef struct panel {
    const char *name; /* of an object, a group or a material */
    twill_fabric fabric;
} panel;

/* Where a value is painted. */
typedef struct stroke {
    vertex_list vertices;
    bool everywhere; /* in place of those */
    bool painted;    /* it counts by the red of each vertex's colour */
} stroke;

typedef struct pull_group {
    stroke where;
    double frequency;
} pull_group;

enum {
    PAINTED_FIGURES = TWILL_PAINT_LIFT + 1
};

typedef struct paint_group {
    stroke where;
    span lasts;
    float factors[PAINTED_FIGURES]; /* by twill_paint; negative to leave one */
    uint32_t layers;
    bool has_layers;
} paint_group;

typedef struct leash_change {
    double time;
    float scale; /* negative to leave it */
    bool reset;
} leash_change;

typedef struct scene_leash {
    float *radii; /* for each vertex; NULL for no leash */
    double backstop_radius, backstop_distance;
    double frequency;
    pull_group *pulls;
    uint32_t pull_count;
    leash_change *changes; /* by time */
    uint32_t change_count;
    motion path;
} scene_leash;

typedef struct scene_cloth {
    placed_mesh source;
    const mesh *render_mesh; /* or NULL */
    vec3 velocity, spin, wind;
    vec3 warp; /* zero to follow the UVs */
    bool flat_uvs, weld;
    double sewing_speed;
    twill_fabric fabric;
    panel *panels;
    uint32_t panel_count;
    twill_rope_def rope;    /* its figures, if the source has lines */
    twill_stitch *stitches; /* beside the mesh's own */
    uint32_t stitch_count;
    pin_group *pins;
    uint32_t pin_count;
    mass_group *masses;
    uint32_t mass_count;
    force_group *forces;
    uint32_t force_count;
    paint_group *paints;
    uint32_t paint_count;
    scene_leash leash;
    motion root;
    bool keep_motion;              /* through a jump of the root */
    twill_cloth_settings settings; /* but for those that the scene sets for every cloth */
    vec3 color;                    /* sRGB, 0 to 1; x is negative to leave it to the picture */
} scene_cloth;

/* The mesh that the outputs hold. */
static inline const mesh *shown_mesh(const scene_cloth *cloth) {
    return cloth->render_mesh ? cloth->render_mesh : cloth->source.shape;
}

typedef struct scene_collider {
    twill_shape shape;
    vec3 center, normal, a, b, half_size;
    float higher_center[3], higher_normal[3], higher_half_size[3]; /* on axes 3 to 5 */
    double radius, radius_b, friction;
    float pop_distance, pop_angle;
    uint32_t layers;
    placed_mesh source; /* of a hull or a mesh */
    motion path;
    span present;
} scene_collider;

typedef struct scene_attachment {
    uint32_t cloths[2];
    twill_attachment *pairs;
    uint32_t count;
} scene_attachment;

typedef struct scene_view {
    double azimuth, elevation; /* degrees */
    uint32_t width, height;    /* 0 leaves them to the format */
    bool follow;
} scene_view;

typedef struct scene {
    context *ctx;
    pool memory;
    const char *name; /* for messages */
    uint32_t frames;
    double fps;
    float longest_step; /* s */
    uint32_t dimensions;
    vec3 gravity, wind;
    float higher_gravity[3];
    float slice_w;        /* m */
    double gravity_delay; /* s; negative for as long as the stitches take to close */
    uint32_t quality, substeps, iterations, multilevel, contact;
    bool sleep;
    bool rest_as_stored; /* a skinned mesh's bind pose is not used */
    scene_view view;
    scene_cloth *cloths;
    uint32_t cloth_count;
    scene_attachment *attachments;
    uint32_t attachment_count;
    scene_collider *colliders;
    uint32_t collider_count;
    scene_body *bodies;
    uint32_t body_count;
    scene_joint *joints;
    uint32_t joint_count;
    struct loaded_mesh *meshes;
    uint32_t mesh_count;
    uint64_t vertex_total, selection_total; /* counted against the limits */
} scene;

/* An empty scene with every default. */
void scene_init(scene *s, context *ctx, const char *name);

/* Each adds an item with its defaults. The pointer holds until the next of its kind is added. */
scene_cloth *scene_add_cloth(scene *s, const mesh *shape);
scene_collider *scene_add_collider(scene *s, twill_shape shape);
pin_group *scene_add_pins(scene *s, scene_cloth *cloth, vertex_list vertices);

/* Gives the same pointer for the same mesh, even from another file, so that cloths can share. */
bool scene_load_mesh(scene *s, const mesh_request *request, const mesh **out);
const mesh *scene_keep_mesh(scene *s, const mesh *generated);

/* Counts a mesh against the limit for a whole scene. */
bool scene_count_vertices(scene *s, uint32_t count);
bool scene_check_vertices(context *ctx, double total);
bool scene_uses_file(const scene *s, const char *path);

/* Whether a step, counted from 0, starts within a span. */
bool span_holds(const scene *s, span when, double step);

/* Whether that differs from the step before. */
static inline bool span_switches(const scene *s, span when, double step) {
    return span_holds(s, when, step) != span_holds(s, when, step - 1);
}

/* Against gravity, or y without it. */
vec3 scene_up(const scene *s);

/* The vertices in the top `share` of the mesh's height. */
vertex_list select_top(scene *s, const mesh *shape, double share);

/* Those inside a box, once the mesh is placed. */
vertex_list select_box(scene *s, placed_mesh source, bounds box);

/* Vertices first, first + 1 and so on. */
vertex_list select_range(scene *s, uint32_t first, uint32_t count);

/* One radius for every vertex, or that times its painted colour. */
bool scene_set_leash(scene *s, scene_cloth *cloth, double radius, bool painted);

/* Writes `count` vertices as they are at a time, animated, placed and then moved by `by`. With
 * NULL for `vertices` they are the first `count`. */
void placed_positions(placed_mesh source, double time, rigid by, const uint32_t *vertices,
                      uint32_t count, float *positions);

/* Reading: a failure names the file and the key or line. Meshes are found beside `s->name`. */
bool scene_read_file(scene *s);
bool scene_parse(scene *s, bytes text);
bool scene_read_bare_mesh(scene *s, const twill_bare_mesh *bare);

/* A preset's name, figures such as "density=0.2,bend=1e-5/2e-6", or a .json file of a fabric. */
bool fabric_from_text(context *ctx, const char *text, twill_fabric *fabric);

#endif
