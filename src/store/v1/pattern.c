/* Turns a pattern's file back into a definition. */
#include "store/v1/dump.h"

#include <math.h>

enum {
    SEWING_SPEED = 6 /* in the scales */
};

typedef struct reading {
    pattern_dump dump;
    heap *scratch;
    uint32_t *vertex_of; /* each particle's first */
    twill_pattern_def *def;
} reading;

/* Refuses what the frozen baker could not take. */
static float coordinate(const reading *r, double value) {
    return expect(r->dump.file, fabs(value) <= 1e12, "holds a value that cannot be right")
               ? (float)value
               : 0;
}

static uint32_t vertex_at(const reading *r, const uint8_t *particles, size_t index) {
    const uint32_t vertex = r->vertex_of[word_at(particles, index)];
    return expect(r->dump.file, vertex != NONE, "does not hold together") ? vertex : 0;
}

static void read_vertices(const reading *r, float *positions, v1_order *order) {
    const pattern_dump *d = &r->dump;
    size_t unused = 0;
    memset(r->vertex_of, 0xFF, sizeof *r->vertex_of * BLOCK * d->block_count);
    r->def->weld = false;
    for (uint32_t v = 0; v < d->vertex_count; v++) {
        const uint32_t p = order->particle_of[v] = word_at(d->particle_of, v);
        if (!expect(d->file, p == NONE ? unused < d->unused_count : p < d->block_count * BLOCK,
                    "does not hold together"))
            return;
        for (size_t k = 0; k < 3; k++)
            *positions++ =
                coordinate(r, double_at(d->origin, k) +
                                  (p == NONE ? real_at(d->file, d->unused, 3 * unused + k)
                                             : real_at(d->file, d->rest, 4 * (size_t)p + k)));
        unused += p == NONE;
        if (p == NONE)
            continue;
        order->masses[v] = real_at(d->file, d->rest, 4 * (size_t)p + 3);
        expect(d->file, order->masses[v] > 0 && order->masses[v] < 1e38, "does not hold together");
        r->def->weld |= r->vertex_of[p] != NONE;
        r->vertex_of[p] = r->vertex_of[p] == NONE ? v : r->vertex_of[p];
    }
}

static void read_fabrics(const pattern_dump *d, const twill_fabric *usual, twill_fabric *fabrics) {
    for (size_t k = 0; k < d->fabric_count; k++) {
        twill_fabric *f = &fabrics[k];
        float *const figures[11] = {&f->density,   &f->stretch[WARP], &f->stretch[WEFT],
                                    &f->shear,     &f->bend[WARP],    &f->bend[WEFT],
                                    &f->thickness, &f->friction,      &f->damping,
                                    &f->drag,      &f->lift};
        *f = *usual;
        for (size_t n = 0; n < 11; n++)
            *figures[n] = float_at(d->fabrics, 11 * k + n);
    }
}

static void read_stitches(const reading *r, v1_stitch *stored, twill_stitch *stitches) {
    const pattern_dump *d = &r->dump;
    for (size_t k = 0; k < d->stitch_count; k++) {
        const uint8_t *at = d->stitches + k * (12 + d->file->bits / 8);
        const float t = coordinate(r, real_at(d->file, at + 12, 0));
        stored[k] = (v1_stitch){{word_at(at, 0), word_at(at, 1), word_at(at, 2)}, t};
        stitches[k] =
            (twill_stitch){vertex_at(r, at, 0), vertex_at(r, at, 1), vertex_at(r, at, 2), t};
    }
}

/* A woven triangle keeps the inverse of its flat shape, with the warp along u. */
static bool unfold_woven(const pattern_dump *d, uint32_t t, double flat[2][2]) {
    double m[4];
    for (size_t k = 0; k < 4; k++)
        m[k] = triangle_real(d, d->weave, 8, t, k);
    const double determinant = m[0] * m[3] - m[1] * m[2];
    if (determinant == 0)
        return false;
    flat[0][0] = m[3] / determinant;
    flat[0][1] = -m[1] / determinant;
    flat[1][0] = -m[2] / determinant;
    flat[1][1] = m[0] / determinant;
    return true;
}

/* Any other has only its sides. It has no grain, so u is laid along the x axis as far as can be. */
static void unfold_plain(const reading *r, uint32_t t, double flat[2][2]) {
    const uint32_t *corners = r->def->triangles + 3 * (size_t)t;
    double squares[3] = {0, 0, 0};
    double along_x[3];
    for (size_t k = 0; k < 3; k++) {
        const float *from = r->def->positions + 3 * (size_t)corners[k];
        const float *to = r->def->positions + 3 * (size_t)corners[(k + 1) % 3];
        along_x[k] = (double)to[0] - from[0];
        for (int axis = 0; axis < 3; axis++)
            squares[k] += ((double)to[axis] - from[axis]) * ((double)to[axis] - from[axis]);
        if (r->dump.sides) {
            const double side = real_at(r->dump.file, r->dump.sides, 3 * (size_t)t + k);
            squares[k] = side * side;
        }
    }
    const double base = sqrt(squares[0]);
    const double foot = base > 0 ? (squares[0] + squares[2] - squares[1]) / (2 * base) : 0;
    const double height = sqrt(fmax(squares[2] - foot * foot, 0));
    double c = along_x[0] * height;
    double s = -along_x[2] * base - along_x[0] * foot;
    const double length = sqrt(c * c + s * s);
    c = length > 0 ? c / length : 1;
    s = length > 0 ? s / length : 0;
    flat[0][0] = c * base;
    flat[0][1] = -s * base;
    flat[1][0] = c * foot + s * height;
    flat[1][1] = c * height - s * foot;
}

static void make_uvs(const reading *r, float *uvs) {
    for (uint32_t t = 0; t < r->dump.triangle_count; t++, uvs += 6) {
        double flat[2][2];
        if (!unfold_woven(&r->dump, t, flat))
            unfold_plain(r, t, flat);
        for (int k = 0; k < 4; k++)
            uvs[2 + k] = coordinate(r, flat[k / 2][k % 2]);
    }
}

static uint64_t fingerprint(const reading *r, const v1_stitch *stitches) {
    const pattern_dump *d = &r->dump;
    uint64_t hash =
        twill_hash(HASH_START, d->rest, (size_t)d->block_count * BLOCK * (d->file->bits / 2));
    hash = twill_hash(hash, d->triangles, 12 * (size_t)d->triangle_count);
    for (size_t slot = 0; slot < d->row_slots; slot++)
        hash = twill_hash(hash, d->rows + slot * slot_bytes(d), 4 * (size_t)BLOCK);
    return baker_of(d->file)->hash_stitches(hash_fabrics(hash, r->def), stitches, d->stitch_count);
}

/* Triangles that were dropped come back as ones with no area, so that the counts stay. */
static void read_parts(reading *r, const twill_fabric *usual, v1_order *order) {
    const pattern_dump *d = &r->dump;
    twill_pattern_def *def = r->def;
    const uint32_t triangle_count = d->triangle_count + d->dropped_triangles;
    float *positions = TAKE(r->scratch, float, 3 * (size_t)d->vertex_count);
    uint32_t *triangles = TAKE(r->scratch, uint32_t, 3 * (size_t)triangle_count);
    float *uvs = d->weave || d->sides ? TAKE(r->scratch, float, 6 * (size_t)triangle_count) : NULL;
    twill_fabric *fabrics = TAKE(r->scratch, twill_fabric, d->fabric_count);
    uint32_t *clamped = TAKE(r->scratch, uint32_t, d->clamped_count);
    twill_stitch *stitches = TAKE(r->scratch, twill_stitch, d->stitch_count);
    v1_stitch *stored = TAKE(r->scratch, v1_stitch, d->stitch_count);
    r->vertex_of = TAKE(r->scratch, uint32_t, (size_t)d->block_count * BLOCK);
    order->particle_of = TAKE(r->scratch, uint32_t, d->vertex_count);
    order->masses = TAKE(r->scratch, double, d->vertex_count);
    if (!have_memory(d->file, !r->scratch->failed))
        return;
    def->positions = positions;
    def->vertex_count = d->vertex_count;
    def->triangles = triangles;
    def->triangle_count = triangle_count;
    def->uvs = uvs;
    def->grain = d->sides ? TWILL_GRAIN_FLAT : TWILL_GRAIN_UV;
    def->fabrics = fabrics;
    def->fabric_count = d->fabric_count;
    def->clamped = clamped;
    def->clamped_count = d->clamped_count;
    def->stitches = stitches;
    def->stitch_count = d->stitch_count;
    def->sewing_speed = coordinate(r, real_at(d->file, d->scales, SEWING_SPEED));

    read_vertices(r, positions, order);
    for (size_t k = 0; k < 3 * (size_t)triangle_count; k++)
        triangles[k] = vertex_at(r, d->triangles, k < 3 * (size_t)d->triangle_count ? k : 0);
    for (size_t k = 0; k < d->clamped_count; k++)
        clamped[k] = vertex_at(r, d->clamped, k);
    read_fabrics(d, usual, fabrics);
    read_stitches(r, stored, stitches);
    if (uvs && d->file->status == TWILL_OK)
        make_uvs(r, uvs);
    order->fingerprint = fingerprint(r, stored);
}

void twill_v1_read_pattern(v1_file *file, const twill_fabric *fabric, heap *scratch,
                           v1_pattern *pattern) {
    reading r = {.dump.file = file, .scratch = scratch, .def = &pattern->def};
    twill_v1_find_parts(&r.dump);
    if (file->status != TWILL_OK)
        return;
    pattern->order =
        (v1_order){.block_count = r.dump.block_count,
                   .row_slots = r.dump.row_slots,
                   .grain_fallbacks = r.dump.grain_fallbacks,
                   .weave_blocks = r.dump.weave ? blocks_for(r.dump.triangle_count) : 0};
    read_parts(&r, fabric, &pattern->order);
    if (file->status == TWILL_OK && r.dump.fabric_count > 1)
        twill_v1_find_fabrics(&r.dump, r.vertex_of, scratch, &pattern->def);
}
