#include "cli/output/output.h"

#include "cli/base/message.h"

#include <jansson.h>

static const output_format *const formats[] = {&pc2_format, &obj_format, &png_format,
                                               &gif_format, &glb_format, &csv_format};

const char *output_formats(void) {
    return ".pc2 .obj .glb .png .gif .csv";
}

bool output_format_for(const char *path, const output_format **format) {
    for (size_t i = 0; i < sizeof formats / sizeof(const output_format *); i++) {
        if (has_extension(path, formats[i]->extension)) {
            *format = formats[i];
            return true;
        }
    }
    return fail("%s: an output's name must end in one of: %s", path, output_formats());
}

bool output_open(output *out, const char *path, const simulation *sim) {
    *out = (output){.memory = pool_in(command_context())};
    return output_format_for(path, &out->format) && file_create(path, &out->file) &&
           (!out->format->begin || out->format->begin(out, sim));
}

void output_close(output *out) {
    if (out->spool.stream) {
        (void)fclose(out->spool.stream);
    }
    json_decref(out->json);
    pool_free(&out->memory);
}

bool spool_read(const output *out, uint64_t offset, void *data, size_t size) {
    FILE *stream = out->spool.stream;
    return (fseeko(stream, (off_t)offset, SEEK_SET) == 0 && fread(data, 1, size, stream) == size) ||
           fail("%s: cannot read back the frames that were kept for it", out->file.path);
}
