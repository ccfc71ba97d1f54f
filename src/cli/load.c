/* The flags, as the scene library takes them. */
#include "cli/base/message.h"
#include "cli/commands.h"

static void tell_warning(void *user, const char *text) {
    (void)user;
    tell("warning", text);
}

bool parse_fabric_flag(const char *text, twill_fabric *fabric) {
    fabric->size = sizeof *fabric;
    return twill_fabric_parse(fabric, text, scene_error()) == TWILL_OK ||
           fail_in("--fabric %.200s", text);
}

static void override_view(const options *given, scene_view *view) {
    view->width = given->width == NOT_GIVEN ? view->width : given->width;
    view->height = given->height == NOT_GIVEN ? view->height : given->height;
    view->azimuth = isnan(given->azimuth) ? view->azimuth : given->azimuth;
    view->elevation = isnan(given->elevation) ? view->elevation : given->elevation;
    view->follow |= given->follow;
}

static void warn_if_loose(const twill_bare_mesh *bare, twill_scene *loaded) {
    const scene *s = &loaded->description;
    if (isnan(bare->pin) && isnan(bare->leash) && isnan(bare->floor) && !bare->body &&
        !bare->cloth && s->frames > 0) {
        add_warning(s->ctx, "nothing holds %s, so it will fall; try --pin top, --body or --floor",
                    s->cloths[0].source.shape->name);
    }
}

bool load_scene(const options *given, scene_source source, const twill_world_def *world,
                twill_scene **out) {
    twill_fabric fabric;
    if (given->fabric && !parse_fabric_flag(given->fabric, &fabric)) {
        return false;
    }
    float wind[3];
    store3(wind, 0, given->wind);
    twill_bare_mesh bare = given->bare;
    bare.without = given->without;
    twill_scene_def def = given->overrides;
    def.path = source.name;
    def.bare = source.build || has_extension(source.name, ".json") ? NULL : &bare;
    def.wind = isnan(wind[0]) ? NULL : wind;
    def.fabric = given->fabric ? &fabric : NULL;
    def.world = world;
    def.on_warning = source.quiet ? NULL : tell_warning;
    def.isolate = true;
    if ((source.build ? scene_build(&def, source.build, source.user, out, scene_error())
                      : twill_scene_load(&def, out, scene_error())) != TWILL_OK) {
        return false;
    }
    override_view(given, &(*out)->description.view);
    if (def.bare) {
        warn_if_loose(&bare, *out);
    }
    return true;
}

bool read_positions(twill_scene *loaded) {
    return status_of(&loaded->ctx, simulation_read(&loaded->sim), scene_error()) == TWILL_OK;
}
