#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "cli/options.h"
#include "scene/api/api.h"

/* The exit status. Any but DONE comes with a failure's text. */
typedef enum outcome {
    DONE = 0,
    FAILED = 1,
    WRONG_CALL = 2
} outcome;

outcome command_run(const options *given);
outcome command_info(const options *given);
outcome command_demo(const options *given);
outcome command_verify(const options *given);
outcome command_lab(const options *given);

/* The file that `name` names, unless there is a builder. */
typedef struct scene_source {
    const char *name;
    scene_builder *build;
    void *user;
    bool quiet; /* show no warnings */
} scene_source;

/* Loads a scene, with the flags over it. */
bool load_scene(const options *given, scene_source source, const twill_world_def *world,
                twill_scene **out);
bool parse_fabric_flag(const char *text, twill_fabric *fabric);

/* Fills the simulation's `positions`. */
bool read_positions(twill_scene *loaded);

/* Loads and simulates a scene, and writes the files that the flags ask for, but does not commit
 * them. Destroy `*out` whether or not it succeeds. */
bool play(const options *given, scene_source source, twill_scene **out);

/* Plays, commits and prints the timings. */
bool run_scene(const options *given, scene_source source);

#endif
