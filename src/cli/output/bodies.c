/* Rigid bodies as text: every state in a CSV, and their surfaces in an OBJ. */
#include "cli/base/message.h"
#include "cli/output/output.h"

#include <inttypes.h>

static bool begin_csv(output *out, const simulation *sim) {
    FILE *stream = out->file.stream;
    const uint32_t n = sim->s->dimensions;
    if (sim->s->body_count == 0) {
        return fail("%s: a CSV holds bodies, and the scene has none; write .pc2", out->file.path);
    }
    (void)fputs("frame,body", stream);
    for (uint32_t i = 0; i < n; i++) {
        (void)fprintf(stream, ",position_%u", i);
    }
    for (uint32_t k = 0; k < n * n; k++) {
        (void)fprintf(stream, ",rotation_%u%u", k / n, k % n);
    }
    for (uint32_t i = 0; i < n; i++) {
        (void)fprintf(stream, ",velocity_%u", i);
    }
    for (uint32_t k = 0; k < n * n; k++) {
        if (k / n < k % n) {
            (void)fprintf(stream, ",plane_spin_%u%u", k / n, k % n);
        }
    }
    (void)fputc('\n', stream);
    return true;
}

static void write_numbers(FILE *stream, const float *numbers, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        (void)fprintf(stream, ",%.9g", numbers[i]);
    }
}

static bool sample_csv(output *out, const simulation *sim) {
    FILE *stream = out->file.stream;
    const uint32_t n = sim->s->dimensions;
    for (uint32_t i = 0; i < sim->s->body_count; i++) {
        twill_body_state state = {.size = sizeof state};
        if (!accepted(twill_body_get_state(sim->bodies[i], &state, library_error()))) {
            return false;
        }
        (void)fprintf(stream, "%" PRIu64 ",%u", twill_world_step_count(sim->world), i);
        write_numbers(stream, state.position, n);
        write_numbers(stream, state.rotation, n * n);
        write_numbers(stream, state.velocity, n);
        write_numbers(stream, state.spin, planes_in(n));
        (void)fputc('\n', stream);
    }
    return !ferror(stream) || file_flush(&out->file);
}

static bool finish_csv(output *out, const simulation *sim) {
    (void)sim;
    return file_flush(&out->file);
}

const output_format csv_format = {".csv", begin_csv, sample_csv, finish_csv};

/* Corners at one point become one vertex, so that the surface is closed. Returns how many. */
static uint32_t write_welded(FILE *stream, pool *scratch, surface face, size_t first) {
    const uint32_t corners = face.vertex_count;
    uint32_t *numbers = NEW(scratch, uint32_t, corners);
    uint32_t count = 0;
    face.triangle_count = 0;
    surface_connect(scratch, &face, face.triangles);
    for (uint32_t k = 0; k < corners; k++) {
        numbers[k] = face.twins[k] == k ? ++count : numbers[face.twins[k]];
        if (face.twins[k] == k) {
            vec3 p = load3(face.positions, k);
            (void)fprintf(stream, "v %.9g %.9g %.9g\n", p.x, p.y, p.z);
        }
    }
    for (const uint32_t *t = numbers; t < numbers + corners; t += 3) {
        if (t[0] != t[1] && t[1] != t[2] && t[2] != t[0]) {
            (void)fprintf(stream, "f %zu %zu %zu\n", first + t[0], first + t[1], first + t[2]);
        }
    }
    return count;
}

bool write_obj_bodies(output *out, const simulation *sim) {
    size_t first = sim->vertex_count;
    bool ok = true;
    for (uint32_t i = 0; ok && i < sim->s->body_count; i++) {
        pool scratch = pool_in(command_context());
        surface face = {0};
        ok = shape_body(&scratch, sim, i, NULL, &face);
        if (ok && face.triangle_count > 0) {
            (void)fprintf(out->file.stream, "o body_%u\n", i);
            first += write_welded(out->file.stream, &scratch, face, first);
        }
        pool_free(&scratch);
    }
    return ok;
}
