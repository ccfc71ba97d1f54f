/* The command line. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "cli/base/limits.h"
#include "scene/scene.h"

#include <stdio.h>

/* Which commands take a flag. FOR_MESH is `run` with a bare mesh. */
enum {
    FOR_RUN = 1,
    FOR_MESH = 2,
    FOR_DEMO = 4,
    FOR_LAB = 8,
    FOR_VERIFY = 16,
    FOR_INFO = 32
};

#define NOT_GIVEN UINT32_MAX

/* A flag that is not given leaves NULL, false, NOT_GIVEN, NaN or the library's default. */
typedef struct options {
    const char *argument;
    const char *outputs[MAX_OUTPUTS];
    uint32_t output_count;
    const char *report, *save, *resume, *trace;
    bool help, json, profile, quiet, follow, contacts;
    twill_scene_def overrides;
    twill_bare_mesh bare;
    uint32_t threads, isa, width, height, cells;
    double azimuth, elevation;
    vec3 wind;
    const char *fabric;
    const char *mesh_flag;              /* the last flag given that only a bare mesh takes */
    const char *without[MAX_NAMES + 1]; /* ends with NULL */
} options;

bool options_parse(options *given, uint32_t command, int count, char **words);
void options_describe(FILE *stream, uint32_t command);

twill_world_def options_world(const options *given);

#endif
