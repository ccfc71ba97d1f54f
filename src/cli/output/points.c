/* The cloths' vertices, as Point Cache 2 and OBJ. */
#include "cli/base/message.h"
#include "cli/output/output.h"

#include <string.h>

static bool begin_pc2(output *out, const simulation *sim) {
    if (sim->s->cloth_count == 0) {
        return fail("%s: it holds cloth, and the scene has none; write .csv", out->file.path);
    }
    const uint32_t version_and_points[] = {1, (uint32_t)sim->vertex_count};
    const float start_and_rate[] = {(float)twill_world_step_count(sim->world), 1};
    const uint32_t samples = sim->s->frames + 1;
    return file_write(&out->file, "POINTCACHE2", sizeof "POINTCACHE2") &&
           file_write_words(&out->file, version_and_points, 2) &&
           file_write_words(&out->file, start_and_rate, 2) &&
           file_write_words(&out->file, &samples, 1);
}

static bool sample_pc2(output *out, const simulation *sim) {
    return file_write_words(&out->file, sim->positions, 3 * sim->vertex_count);
}

static bool finish_pc2(output *out, const simulation *sim) {
    (void)sim;
    return file_flush(&out->file);
}

const output_format pc2_format = {".pc2", begin_pc2, sample_pc2, finish_pc2};

/* A name stays on its line, and does not turn into a comment or a continuation. */
static void write_name(FILE *stream, const char *keyword, const char *name) {
    (void)fprintf(stream, "%s ", keyword);
    for (; *name; name++) {
        (void)fputc((unsigned char)*name < ' ' || strchr("#\\", *name) ? '_' : *name, stream);
    }
    (void)fputc('\n', stream);
}

static void write_faces(FILE *stream, const mesh *shape, size_t first_vertex, size_t first_uv) {
    uint32_t next_part = 0;
    for (size_t t = 0; t < shape->triangle_count; t++) {
        for (; next_part < shape->part_count && shape->parts[next_part].first_triangle <= t;
             next_part++) {
            const mesh_part *part = &shape->parts[next_part];
            if (part->group[0] || part->object[0]) {
                write_name(stream, "g", part->group[0] ? part->group : part->object);
            }
            if (part->material[0]) {
                write_name(stream, "usemtl", part->material);
            }
        }
        (void)fputc('f', stream);
        for (size_t k = 3 * t; k < 3 * t + 3; k++) {
            (void)fprintf(stream, " %zu", first_vertex + shape->triangles[k] + 1);
            if (shape->uvs) {
                (void)fprintf(stream, "/%zu", first_uv + k + 1);
            }
        }
        (void)fputc('\n', stream);
    }
}

static void write_lines(FILE *stream, const mesh *shape, size_t vertex) {
    for (uint32_t k = 0; k < shape->line_count; k++) {
        (void)fputc('l', stream);
        for (uint32_t i = 0; i < shape->lines[k]; i++) {
            (void)fprintf(stream, " %zu", ++vertex);
        }
        (void)fputc('\n', stream);
    }
}

static void write_stitches(FILE *stream, const twill_stitch *stitches, uint32_t count,
                           size_t first) {
    for (uint32_t i = 0; i < count; i++) {
        twill_stitch s = stitches[i];
        (void)fprintf(stream, "stitch %zu %zu %zu %.9g\n", first + s.vertex, first + s.a,
                      first + s.b, s.t);
    }
}

/* With its UVs and stitches, so that a settled garment can be the mesh of another scene. */
static bool finish_obj(output *out, const simulation *sim) {
    FILE *stream = out->file.stream;
    size_t first_uv = 0;
    for (uint32_t c = 0; c < sim->s->cloth_count; c++) {
        const scene_cloth *cloth = &sim->s->cloths[c];
        const mesh *shape = shown_mesh(cloth);
        size_t first = sim->cloths[c].first_vertex;
        size_t uv_count = shape->uvs ? 3 * (size_t)shape->triangle_count : 0;
        double uv_scale = cloth->flat_uvs && !cloth->render_mesh ? cloth->source.scale : 1;
        write_name(stream, "o", shape->name);
        for (size_t i = first; i < first + shape->vertex_count; i++) {
            vec3 p = load3(sim->positions, i);
            (void)fprintf(stream, "v %.9g %.9g %.9g\n", p.x, p.y, p.z);
        }
        for (size_t k = 0; k < uv_count; k++) {
            (void)fprintf(stream, "vt %.9g %.9g\n", uv_scale * shape->uvs[2 * k],
                          uv_scale * shape->uvs[2 * k + 1]);
        }
        write_faces(stream, shape, first, first_uv);
        write_lines(stream, shape, first);
        first_uv += uv_count;
        write_stitches(stream, shape->stitches, shape->stitch_count, first);
        write_stitches(stream, cloth->stitches, cloth->render_mesh ? 0 : cloth->stitch_count,
                       first);
    }
    return write_obj_bodies(out, sim) && file_flush(&out->file);
}

const output_format obj_format = {".obj", NULL, NULL, finish_obj};
