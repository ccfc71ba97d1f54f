/* Wavefront OBJ. Pins and point caches need the file's own vertex order, and errors need its
 * lines, so this is not left to Assimp. Faces are split after the last line, since a face may name
 * a vertex that comes later. */
#include "scene/base/context.h"
#include "scene/mesh/mesh.h"

#include <stdlib.h>
#include <string.h>

#define NO_UV UINT32_MAX

typedef struct face {
    uint32_t line, corner_count;
} face;

typedef struct reader {
    context *ctx;
    pool *memory;
    pool scratch;
    mesh *out;
    char *rest; /* of the line */
    uint32_t line;
    float *uvs;
    uint32_t uv_count;
    face *faces;
    uint32_t face_count;
    uint32_t *corner_vertices, *corner_uvs;
    uint32_t corner_count;
    uint32_t *stitch_lines;
    uint32_t painted;
    mesh_part part;
} reader;

/* The length of the space at `c`. Pasted text brings no-break spaces, and joined files bring
 * byte-order marks. */
static size_t space_at(const char *c) {
    if (*c == ' ' || *c == '\t' || *c == '\v' || *c == '\f') {
        return 1;
    }
    if (c[0] == '\xC2' && c[1] == '\xA0') {
        return 2;
    }
    return c[0] == '\xEF' && c[1] == '\xBB' && c[2] == '\xBF' ? 3 : 0;
}

static void skip_spaces(reader *r) {
    for (size_t length; (length = space_at(r->rest)) > 0;) {
        r->rest += length;
    }
}

/* NULL at the end of the line. */
static char *next_word(reader *r) {
    skip_spaces(r);
    char *word = r->rest;
    while (*r->rest && !space_at(r->rest)) {
        r->rest++;
    }
    char *end = r->rest;
    r->rest += space_at(end);
    *end = 0;
    return *word ? word : NULL;
}

static bool parse_number(context *ctx, const char *word, float *value) {
    char *end;
    *value = strtof(word, &end);
    if (*end) {
        return refuse(ctx, "\"%.40s\" is not a number%s", word,
                      *end == ',' ? ": use a decimal point, and spaces between numbers" : "");
    }
    return fabsf(*value) <= TWILL_MAX_COORDINATE ||
           refuse(ctx, "%.40s is not a finite number within %g of zero", word,
                  (double)TWILL_MAX_COORDINATE);
}

/* Reads up to `most` numbers and returns how many, or -1 after a failure. */
static int read_numbers(context *ctx, reader *r, float *values, int least, int most) {
    int count = 0;
    for (const char *word; count < most && (word = next_word(r)); count++) {
        if (!parse_number(ctx, word, &values[count])) {
            return -1;
        }
    }
    if (count < least) {
        set_failure(r->ctx, "there are %d numbers where %d are needed", count, least);
        return -1;
    }
    return count;
}

static bool read_vertex(reader *r) {
    mesh *out = r->out;
    float values[6] = {0};
    int count = read_numbers(r->ctx, r, values, 3, 6);
    if (count < 0) {
        return false;
    }
    if (out->vertex_count == TWILL_MAX_VERTICES) {
        return refuse(r->ctx, "there are more vertices than the limit of %u", TWILL_MAX_VERTICES);
    }
    size_t index = out->vertex_count++;
    GROW(r->memory, out->positions, 3 * index + 3);
    store3(out->positions, index, load3(values, 0));
    if (count == 6 && r->painted == index) {
        GROW(r->memory, out->paint, index + 1);
        out->paint[r->painted++] = values[3];
    }
    return true;
}

static bool read_uv(reader *r) {
    if (r->uv_count == 3 * TWILL_MAX_TRIANGLES) {
        return refuse(r->ctx, "there are more UVs than the limit of %u", 3 * TWILL_MAX_TRIANGLES);
    }
    GROW(&r->scratch, r->uvs, 2 * (size_t)r->uv_count + 2);
    float *uv = &r->uvs[2 * (size_t)r->uv_count++];
    uv[1] = 0;
    return read_numbers(r->ctx, r, uv, 1, 2) > 0;
}

/* An index counts from 1, or back from the `count` read so far. */
static bool parse_index(context *ctx, const char *word, char **end, uint32_t count,
                        uint32_t *index) {
    long long value = strtoll(word, end, 10);
    if (*end == word || (**end && **end != '/')) {
        return refuse(ctx, "\"%.40s\" is not an index", word);
    }
    if (value == 0 || value < -(long long)count || value > INT32_MAX) {
        return refuse(ctx, "index %lld is out of range: %u came before it, counted from 1", value,
                      count);
    }
    *index = (uint32_t)(value < 0 ? value + count : value - 1);
    return true;
}

static bool read_corner(reader *r, const char *word) {
    size_t corner = r->corner_count++;
    GROW(&r->scratch, r->corner_vertices, corner + 1);
    GROW(&r->scratch, r->corner_uvs, corner + 1);
    r->corner_uvs[corner] = NO_UV;
    char *end;
    if (!parse_index(r->ctx, word, &end, r->out->vertex_count, &r->corner_vertices[corner])) {
        return false;
    }
    /* Some exporters write 0 for a UV that is absent. */
    bool has_uv = *end && end[1] && end[1] != '/' && strtoll(end + 1, NULL, 10) != 0;
    return !has_uv || parse_index(r->ctx, end + 1, &end, r->uv_count, &r->corner_uvs[corner]);
}

static void note_part(reader *r) {
    mesh *out = r->out;
    const mesh_part *last = out->part_count ? &out->parts[out->part_count - 1] : NULL;
    if (last && last->object == r->part.object && last->group == r->part.group &&
        last->material == r->part.material) {
        return;
    }
    r->part.first_triangle = out->triangle_count;
    GROW(r->memory, out->parts, (size_t)out->part_count + 1);
    out->parts[out->part_count++] = r->part;
}

static bool read_face(reader *r) {
    note_part(r);
    uint32_t count = 0;
    for (const char *word; (word = next_word(r));) {
        if (++count >= 3 && r->out->triangle_count++ == TWILL_MAX_TRIANGLES) {
            return refuse(r->ctx, "there are more triangles than the limit of %u",
                          TWILL_MAX_TRIANGLES);
        }
        if (!read_corner(r, word)) {
            return false;
        }
    }
    GROW(&r->scratch, r->faces, (size_t)r->face_count + 1);
    r->faces[r->face_count++] = (face){r->line, count};
    return count >= 3 || refuse(r->ctx, "a face has %u corners, and needs 3 or more", count);
}

/* "stitch v a b t" counts its vertices from 0, as the garments of Codim-IPC do. */
static bool read_stitch(reader *r) {
    mesh *out = r->out;
    float values[4];
    if (read_numbers(r->ctx, r, values, 4, 4) < 0) {
        return false;
    }
    for (int k = 0; k < 3; k++) {
        if (values[k] < 0 || values[k] != floorf(values[k])) {
            return refuse(r->ctx, "%g is not a vertex of a stitch", (double)values[k]);
        }
    }
    if (values[3] < 0 || values[3] > 1) {
        return refuse(r->ctx, "a stitch's t is %g, and must be from 0 to 1", (double)values[3]);
    }
    if (out->stitch_count == TWILL_MAX_VERTICES) {
        return refuse(r->ctx, "there are more stitches than the limit of %u", TWILL_MAX_VERTICES);
    }
    size_t index = out->stitch_count++;
    GROW(r->memory, out->stitches, index + 1);
    GROW(&r->scratch, r->stitch_lines, index + 1);
    out->stitches[index] =
        (twill_stitch){(uint32_t)values[0], (uint32_t)values[1], (uint32_t)values[2], values[3]};
    r->stitch_lines[index] = r->line;
    return true;
}

/* The rest of the line, which may hold spaces. Names that no face has used are overwritten. */
static bool read_name(reader *r, const char **name) {
    skip_spaces(r);
    size_t length = strlen(r->rest);
    while (length > 0 && space_at(r->rest + length - 1)) {
        r->rest[--length] = 0;
    }
    if (strcmp(*name, r->rest) != 0) {
        *name = r->rest;
    }
    return true;
}

static bool read_line(reader *r) {
    const char *word = next_word(r);
    if (!word) {
        return true;
    }
    if (same_ignoring_case(word, "v")) {
        return read_vertex(r);
    }
    if (same_ignoring_case(word, "f")) {
        return read_face(r);
    }
    if (same_ignoring_case(word, "vt")) {
        return read_uv(r);
    }
    if (same_ignoring_case(word, "stitch")) {
        return read_stitch(r);
    }
    if (same_ignoring_case(word, "o")) {
        return read_name(r, &r->part.object);
    }
    if (same_ignoring_case(word, "g")) {
        return read_name(r, &r->part.group);
    }
    return !same_ignoring_case(word, "usemtl") || read_name(r, &r->part.material);
}

/* Ends the statement that starts at `c`, without its comment and with continued lines joined.
 * Returns the start of the next. */
static char *cut_statement(char *c, uint32_t *lines) {
    for (c += strcspn(c, "\n#\\"); *c == '\\'; c += strcspn(c, "\n#\\")) {
        char *after = c + 1 + strspn(c + 1, " \t");
        if (*after == '\n' || !*after) {
            *c = ' ';
            *lines += *after == '\n';
            *after = *after ? ' ' : 0;
        }
        c = after;
    }
    char *end = c + strcspn(c, "\n");
    char *next = *end ? end + 1 : end;
    *c = 0;
    ++*lines;
    return next;
}

static bool check_face(const reader *r, size_t first, uint32_t count) {
    for (size_t k = first; k < first + count; k++) {
        if (r->corner_vertices[k] >= r->out->vertex_count) {
            return refuse(r->ctx, "a face uses vertex %u, but there are %u",
                          r->corner_vertices[k] + 1, r->out->vertex_count);
        }
        if (r->uv_count && r->corner_uvs[k] != NO_UV && r->corner_uvs[k] >= r->uv_count) {
            return refuse(r->ctx, "a face uses UV %u, but there are %u", r->corner_uvs[k] + 1,
                          r->uv_count);
        }
    }
    return true;
}

static bool split_faces(reader *r) {
    mesh *out = r->out;
    out->triangles = NEW(r->memory, uint32_t, 3 * (size_t)out->triangle_count);
    size_t first = 0;
    size_t written = 0;
    for (const face *f = r->faces; f < r->faces + r->face_count; first += f++->corner_count) {
        if (!check_face(r, first, f->corner_count) ||
            !polygon_split(r->ctx, out->positions, r->corner_vertices + first, f->corner_count,
                           out->triangles + written)) {
            return refuse_in(r->ctx, "line %u", f->line);
        }
        for (size_t end = written + 3 * (size_t)(f->corner_count - 2); written < end; written++) {
            size_t corner = first + out->triangles[written];
            out->triangles[written] = r->corner_vertices[corner];
            if (r->corner_uvs[corner] < r->uv_count) {
                if (!out->uvs) {
                    out->uvs = NEW(r->memory, float, 6 * (size_t)out->triangle_count);
                }
                memcpy(&out->uvs[2 * written], &r->uvs[2 * (size_t)r->corner_uvs[corner]],
                       2 * sizeof(float));
            }
        }
    }
    return true;
}

static bool check_stitches(const reader *r) {
    uint32_t count = r->out->vertex_count;
    for (uint32_t i = 0; i < r->out->stitch_count; i++) {
        twill_stitch s = r->out->stitches[i];
        if (s.vertex >= count || s.a >= count || s.b >= count) {
            return refuse(r->ctx,
                          "line %u: a stitch joins vertices %u, %u and %u, but they are 0 to %u",
                          r->stitch_lines[i], s.vertex, s.a, s.b, count - 1);
        }
    }
    return true;
}

/* Names point into the text, which is about to go. */
static void keep_names(pool *memory, mesh *out) {
    mesh_part seen = {0};
    mesh_part kept = {0};
    for (mesh_part *part = out->parts; part < out->parts + out->part_count; part++) {
        kept.first_triangle = part->first_triangle;
        kept.object = part->object == seen.object ? kept.object : pool_text(memory, part->object);
        kept.group = part->group == seen.group ? kept.group : pool_text(memory, part->group);
        kept.material =
            part->material == seen.material ? kept.material : pool_text(memory, part->material);
        seen = *part;
        *part = kept;
    }
}

/* Scanners write colours from 0 to 255. */
static void finish_paint(const reader *r) {
    mesh *out = r->out;
    if (r->painted < out->vertex_count) {
        out->paint = NULL;
        return;
    }
    double most = 0;
    for (uint32_t i = 0; i < out->vertex_count; i++) {
        most = greater(most, out->paint[i]);
    }
    for (uint32_t i = 0; i < out->vertex_count; i++) {
        out->paint[i] = (float)clamp(out->paint[i] / (most > 1 ? 255.0 : 1.0), 0, 1);
    }
}

static bool read_text(reader *r, char *text) {
    for (uint32_t lines = 1; *text;) {
        r->line = lines;
        r->rest = text;
        text = cut_statement(text, &lines);
        if (!read_line(r)) {
            return refuse_in(r->ctx, "line %u", r->line);
        }
    }
    if (r->face_count == 0) {
        return refuse(r->ctx, "it has %u vertices and no faces", r->out->vertex_count);
    }
    if (!split_faces(r) || !check_stitches(r)) {
        return false;
    }
    keep_names(r->memory, r->out);
    finish_paint(r);
    return true;
}

bool obj_parse(pool *memory, bytes text, mesh *out) {
    reader r = {.ctx = memory->ctx,
                .memory = memory,
                .scratch = pool_in(memory->ctx),
                .out = out,
                .part = {.object = "", .group = "", .material = ""}};
    bool ok = read_text(&r, text.data);
    pool_free(&r.scratch);
    return ok;
}
