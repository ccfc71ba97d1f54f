#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "options.h"
#include "scene/simulation.h"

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

/* Reads the scene file or the bare mesh that the argument names, and applies no other flags. */
bool load_input(const options *given, scene *s);

/* Simulates a scene and writes the files that the flags ask for, but does not commit them. Call
 * simulation_stop whether or not it succeeds. */
bool play(const options *given, const scene *s, simulation *sim);

/* Applies the flags, plays, commits and prints the timings. */
bool run_scene(const options *given, scene *s);

#endif
