/* The public calls for a mesh or a fabric that is in no scene. */
#include "scene/api/api.h"

struct twill_mesh {
    context ctx;
    mesh_request request; /* only while it loads */
    mesh shape;
};

const char *twill_mesh_formats(void) {
    return mesh_formats();
}

void twill_mesh_defaults(twill_mesh_def *def, size_t size) {
    give_defaults(def, size, &(twill_mesh_def){.size = sizeof *def});
}

static bool load_mesh(void *user) {
    twill_mesh *loaded = user;
    pool memory = pool_in(&loaded->ctx);
    return mesh_load(&memory, &loaded->request, &loaded->shape);
}

twill_status twill_mesh_load(const twill_mesh_def *def, twill_mesh **loaded,
                             twill_scene_error *error) {
    twill_mesh_def ours = {.size = sizeof ours};
    TRY(take_struct("def", def, &ours, error));
    TRY(check_allocator(&ours.allocator, error));
    REQUIRE(loaded);
    if (!ours.path) {
        return wrong_argument(error, "def.path is NULL");
    }
    twill_mesh *made = host_allocate(&ours.allocator, sizeof *made);
    if (!made) {
        return no_memory(error);
    }
    made->ctx.allocator = ours.allocator;
    made->ctx.isolate = ours.isolate;
    made->request = (mesh_request){.path = ours.path, .nodes = ours.nodes, .without = ours.without};
    twill_status status = status_of(&made->ctx, run_guarded(&made->ctx, load_mesh, made), error);
    if (status == TWILL_OK) {
        *loaded = made;
    } else {
        twill_mesh_destroy(made);
    }
    return status;
}

void twill_mesh_destroy(twill_mesh *loaded) {
    if (loaded) {
        twill_allocator allocator = loaded->ctx.allocator;
        context_free(&loaded->ctx);
        host_release(&allocator, loaded, sizeof *loaded);
    }
}

twill_status give_mesh_data(const mesh *shape, twill_mesh_data *data, twill_scene_error *error) {
    twill_mesh_data ours = {.size = sizeof ours,
                            .name = shape->name,
                            .vertex_count = shape->vertex_count,
                            .triangle_count = shape->triangle_count,
                            .stitch_count = shape->stitch_count,
                            .positions = shape->positions,
                            .rest_positions = rest_positions(shape),
                            .triangles = shape->triangles,
                            .uvs = shape->uvs,
                            .paint = shape->paint,
                            .stitches = shape->stitches,
                            .lines = shape->lines,
                            .line_count = shape->line_count};
    return give_struct("data", data, &ours, error);
}

twill_status twill_mesh_get_data(const twill_mesh *loaded, twill_mesh_data *data,
                                 twill_scene_error *error) {
    REQUIRE(loaded);
    return give_mesh_data(&loaded->shape, data, error);
}

typedef struct fabric_job {
    context ctx;
    const char *text;
    twill_fabric fabric;
} fabric_job;

static bool parse_fabric(void *user) {
    fabric_job *job = user;
    return fabric_from_text(&job->ctx, job->text, &job->fabric);
}

twill_status twill_fabric_parse(twill_fabric *fabric, const char *text, twill_scene_error *error) {
    REQUIRE(text);
    const twill_allocator system = {0};
    fabric_job *job = host_allocate(&system, sizeof *job);
    if (!job) {
        return no_memory(error);
    }
    job->text = text;
    twill_status status = status_of(&job->ctx, run_guarded(&job->ctx, parse_fabric, job), error);
    if (status == TWILL_OK) {
        status = give_struct("fabric", fabric, &job->fabric, error);
    }
    context_free(&job->ctx);
    host_release(&system, job, sizeof *job);
    return status;
}
