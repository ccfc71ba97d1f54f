#include "cli/demo/demo.h"

#include "cli/base/message.h"
#include "cli/commands.h"

outcome command_demo(const options *given) {
    static const char *const names[] = {"outfit", "cape", "skirt", NULL};
    static scene_builder *const builders[] = {demo_outfit, demo_cape, demo_skirt};
    uint32_t choice = 0;
    if (given->argument && !choose(command_context(), given->argument, names, &choice)) {
        failure_prefix("demo");
        return WRONG_CALL;
    }
    options flags = *given;
    if (flags.output_count == 0 && !flags.report && !flags.profile && !flags.trace && !flags.save) {
        flags.outputs[flags.output_count++] = "demo.gif";
    }
    return run_scene(&flags, (scene_source){.name = "demo", .build = builders[choice]}) ? DONE
                                                                                        : FAILED;
}
