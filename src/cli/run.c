/* `twill run`. */
#include "cli/base/message.h"
#include "cli/commands.h"

outcome command_run(const options *given) {
    if (!given->argument) {
        failure_set("run needs a scene (.json) or a mesh (%s)", twill_mesh_formats());
        return WRONG_CALL;
    }
    if (given->mesh_flag && has_extension(given->argument, ".json")) {
        failure_set("--%s is for a bare mesh; a scene has keys for that", given->mesh_flag);
        return WRONG_CALL;
    }
    return run_scene(given, (scene_source){.name = given->argument}) ? DONE : FAILED;
}
