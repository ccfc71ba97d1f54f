/* The public calls that make and destroy a scene. */
#include "scene/api/api.h"
#include "scene/base/limits.h"

#include <string.h>

void twill_bare_mesh_defaults(twill_bare_mesh *bare, size_t size) {
    const twill_bare_mesh ours = {
        .size = sizeof ours, .scale = 1, .pin = NAN, .leash = NAN, .floor = NAN, .up = 1};
    give_defaults(bare, size, &ours);
}

void twill_scene_defaults(twill_scene_def *def, size_t size) {
    const twill_scene_def ours = {.size = sizeof ours,
                                  .frames = TWILL_KEEP,
                                  .quality = TWILL_KEEP,
                                  .substeps = TWILL_KEEP,
                                  .iterations = TWILL_KEEP,
                                  .multilevel = TWILL_KEEP,
                                  .contact = TWILL_KEEP};
    give_defaults(def, size, &ours);
}

/* The caller's structs, at this library's sizes. */
typedef struct loading {
    twill_scene_def def;
    twill_bare_mesh bare;
    twill_world_def world;
    twill_fabric fabric;
    scene_builder *build; /* or NULL, to read what `def` names */
    void *user;
    twill_scene *made;
} loading;

/* What the world does not check for itself when it is built. */
static twill_status check_ranges(const loading *job, twill_scene_error *error) {
    const twill_scene_def *def = &job->def;
    const twill_bare_mesh *bare = &job->bare;
    const double far = TWILL_MAX_COORDINATE;
    const struct {
        const char *name;
        bool given;
        double value, low, high;
    } ranges[] = {{"frames", def->frames != TWILL_KEEP, def->frames, 0, MAX_FRAMES},
                  {"fps", def->fps != 0, def->fps, MIN_FPS, MAX_FPS},
                  {"bare.scale", true, bare->scale, 1 / far, far},
                  {"bare.pin", !isnan(bare->pin), bare->pin, 0, 1},
                  {"bare.leash", !isnan(bare->leash), bare->leash, 0, far},
                  {"bare.floor", !isnan(bare->floor), bare->floor, -far, far},
                  {"bare.linear_damping", true, bare->linear_damping, 0, far},
                  {"bare.up", true, bare->up, 0, 2}};
    for (size_t i = 0; i < sizeof ranges / sizeof *ranges; i++) {
        if (ranges[i].given &&
            !(ranges[i].value >= ranges[i].low && ranges[i].value <= ranges[i].high)) {
            return wrong_argument(error, "def.%s is %g; it must be from %g to %g", ranges[i].name,
                                  ranges[i].value, ranges[i].low, ranges[i].high);
        }
    }
    return TWILL_OK;
}

static twill_status take_def(const twill_scene_def *theirs, loading *job,
                             twill_scene_error *error) {
    const twill_scene_def *def = &job->def;
    twill_scene_defaults(&job->def, sizeof job->def);
    twill_bare_mesh_defaults(&job->bare, sizeof job->bare);
    twill_world_defaults(&job->world, sizeof job->world);
    twill_fabric_defaults(&job->fabric, sizeof job->fabric);
    TRY(take_struct("def", theirs, &job->def, error));
    TRY(def->bare ? take_struct("def.bare", def->bare, &job->bare, error) : TWILL_OK);
    TRY(def->world ? take_struct("def.world", def->world, &job->world, error) : TWILL_OK);
    TRY(def->fabric ? take_struct("def.fabric", def->fabric, &job->fabric, error) : TWILL_OK);
    TRY(check_allocator(&job->world.allocator, error));
    if (!def->path && !def->text) {
        return wrong_argument(error, "def needs a path or a text");
    }
    if (def->bare && (def->text || has_extension(def->path, ".json"))) {
        return wrong_argument(error, "def.bare is for a mesh; a scene has keys for that");
    }
    return check_ranges(job, error);
}

static bool describe(const loading *job, scene *s) {
    if (job->build) {
        return job->build(s, job->user);
    }
    if (!job->def.text) {
        return has_extension(s->name, ".json") ? scene_read_file(s)
                                               : scene_read_bare_mesh(s, &job->bare);
    }
    size_t size = strlen(job->def.text);
    if (size > MAX_SCENE_BYTES) {
        return refuse(s->ctx, "%s: it has %zu bytes, and the limit is %d MiB", s->name, size,
                      MAX_SCENE_BYTES >> 20);
    }
    return scene_parse(s, (bytes){pool_text(&s->memory, job->def.text), size});
}

static void override(uint32_t *setting, uint32_t given) {
    *setting = given == TWILL_KEEP ? *setting : given;
}

static void apply_overrides(const loading *job, scene *s) {
    const twill_scene_def *def = &job->def;
    override(&s->frames, def->frames);
    override(&s->quality, def->quality);
    override(&s->substeps, def->substeps);
    override(&s->iterations, def->iterations);
    override(&s->multilevel, def->multilevel);
    override(&s->contact, def->contact);
    s->fps = def->fps != 0 ? def->fps : s->fps;
    s->wind = def->wind ? load3(def->wind, 0) : s->wind;
    for (uint32_t i = 0; def->fabric && i < s->cloth_count; i++) {
        s->cloths[i].fabric = job->fabric;
    }
}

static bool load(void *user) {
    const loading *job = user;
    scene *s = &job->made->description;
    scene_init(s, &job->made->ctx, job->def.path ? job->def.path : "scene");
    s->rest_as_stored = job->def.rest_as_stored;
    if (!describe(job, s)) {
        return false;
    }
    apply_overrides(job, s);
    return simulation_start(&job->made->sim, s, job->world);
}

twill_status scene_build(const twill_scene_def *def, scene_builder *build, void *user,
                         twill_scene **out, twill_scene_error *error) {
    loading job = {.build = build, .user = user};
    TRY(take_def(def, &job, error));
    job.made = host_allocate(&job.world.allocator, sizeof *job.made);
    if (!job.made) {
        return no_memory(error);
    }
    context *ctx = &job.made->ctx;
    ctx->allocator = job.world.allocator;
    ctx->on_warning = job.def.on_warning;
    ctx->user = job.def.user;
    ctx->isolate = job.def.isolate;
    twill_status status = status_of(ctx, run_guarded(ctx, load, &job), error);
    if (status == TWILL_OK) {
        *out = job.made;
    } else {
        twill_scene_destroy(job.made);
    }
    return status;
}

twill_status twill_scene_load(const twill_scene_def *def, twill_scene **loaded,
                              twill_scene_error *error) {
    REQUIRE(loaded);
    return scene_build(def, NULL, NULL, loaded, error);
}

void twill_scene_destroy(twill_scene *loaded) {
    if (loaded) {
        twill_allocator allocator = loaded->ctx.allocator;
        simulation_stop(&loaded->sim);
        context_free(&loaded->ctx);
        host_release(&allocator, loaded, sizeof *loaded);
    }
}
