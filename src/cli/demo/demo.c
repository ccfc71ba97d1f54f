#include "demo/demo.h"

#include "base/message.h"
#include "commands.h"

outcome command_demo(const options *given) {
    static const char *const names[] = {"cape", "skirt", NULL};
    static void (*const builders[])(scene *) = {demo_cape, demo_skirt};
    uint32_t choice = 0;
    if (given->argument && !choose(given->argument, names, &choice)) {
        failure_prefix("demo");
        return WRONG_CALL;
    }
    options flags = *given;
    if (flags.output_count == 0 && !flags.report && !flags.profile && !flags.trace && !flags.save) {
        flags.outputs[flags.output_count++] = "demo.gif";
    }
    scene s;
    scene_init(&s, "demo");
    builders[choice](&s);
    bool ok = run_scene(&flags, &s);
    pool_free(&s.memory);
    return ok ? DONE : FAILED;
}
