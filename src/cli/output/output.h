/* The files that --out writes. */
#ifndef CLI_OUTPUT_H
#define CLI_OUTPUT_H

#include "cli/base/file.h"
#include "cli/render/surface.h"
#include "scene/play/simulation.h"

typedef struct output output;

/* `begin` and `sample` may be NULL. `sample` sees the start pose and then each frame, and `finish`
 * sees the last; the simulation's positions are read before either. */
typedef struct output_format {
    const char *extension;
    bool (*begin)(output *out, const simulation *sim);
    bool (*sample)(output *out, const simulation *sim);
    bool (*finish)(output *out, const simulation *sim);
} output_format;

struct output {
    const output_format *format;
    pool memory;
    new_file file;
    new_file spool; /* for a format that must see every frame before it writes */
    void *state;
    struct json_t *json; /* freed with the output */
};

extern const output_format pc2_format, obj_format, png_format, gif_format, glb_format, csv_format;

/* Each body as an object, after the cloths. */
bool write_obj_bodies(output *out, const simulation *sim);

/* By the extension. Failing, it lists those that there are. */
bool output_format_for(const char *path, const output_format **format);
const char *output_formats(void);

/* Call output_close whether or not this succeeds. The file appears at files_commit. */
bool output_open(output *out, const char *path, const simulation *sim);
void output_close(output *out);

/* Reads `size` bytes at `offset` of what was written to the spool. */
bool spool_read(const output *out, uint64_t offset, void *data, size_t size);

#endif
