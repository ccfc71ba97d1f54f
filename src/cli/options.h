/* The command line. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "base/limits.h"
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

/* A flag that is not given leaves NULL, false, NOT_GIVEN or NaN. */
typedef struct options {
    const char *argument;
    const char *outputs[MAX_OUTPUTS];
    uint32_t output_count;
    const char *report, *save, *resume, *trace;
    bool help, json, profile, quiet, follow, contacts;
    uint32_t frames, threads, isa, quality, substeps, iterations, multilevel;
    uint32_t width, height;
    double fps, azimuth, elevation;
    vec3 wind, warp;
    const char *fabric;
    const char *mesh_flag; /* the last flag given that only a bare mesh takes */
    const char *cloth, *animation, *body, *render_mesh;
    const char *without[MAX_NAMES + 1]; /* ends with NULL */
    uint32_t up, cells;
    double pin, scale, leash, linear_damping, floor;
    bool self_contact, tethers, flat_uvs;
} options;

bool options_parse(options *given, uint32_t command, int count, char **words);
void options_describe(FILE *stream, uint32_t command);

/* Flags override the scene. */
void options_apply(const options *given, scene *s);
twill_world_def options_world(const options *given);

#endif
