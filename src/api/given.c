#include "api/given.h"

#include "store/source.h"
#include "store/store.h"

static bool has_corner(const uint32_t corners[3], uint32_t particle) {
    return corners[0] == particle || corners[1] == particle || corners[2] == particle;
}

/* Of triangles that repeat, baking keeps the first. */
static void find_sources(const twill_pattern *pattern, const given_mesh *mesh) {
    const link_table *fans = &pattern->layout.fans;
    for (uint32_t t = mesh->triangle_count; t-- > 0;) {
        uint32_t own[3];
        for (uint32_t k = 0; k < 3; k++)
            own[k] = pattern->particle_of[mesh->triangles[3 * (size_t)t + k]];
        const span slots = own[0] == NONE ? (span){0, 0} : fans->spans[own[0] / BLOCK];
        for (uint32_t slot = slots.first; slot < slots.first + slots.count; slot++) {
            const uint32_t kept = index_of(fans->refs[slot].of[own[0] % BLOCK]);
            if (kept < pattern->triangle_count && has_corner(own, pattern->triangles[kept][0]) &&
                has_corner(own, pattern->triangles[kept][1]) &&
                has_corner(own, pattern->triangles[kept][2]))
                mesh->sources[kept] = t;
        }
    }
}

/* In one piece, so that there is nothing to undo. */
static given_mesh *keep_mesh(twill_cloth *cloth, const twill_pattern_def *def) {
    const size_t corners = 3 * (size_t)def->triangle_count;
    const size_t words = corners + cloth->pattern->triangle_count + (def->uvs ? 2 * corners : 0);
    given_mesh *mesh = twill_heap_take(&cloth->heap, 1, sizeof *mesh + words * sizeof(uint32_t));
    if (!mesh)
        return NULL;
    mesh->triangle_count = def->triangle_count;
    mesh->triangles = memcpy(mesh + 1, def->triangles, corners * sizeof(uint32_t));
    mesh->sources = mesh->triangles + corners;
    if (def->uvs)
        mesh->uvs = memcpy(mesh->sources + cloth->pattern->triangle_count, def->uvs,
                           2 * corners * sizeof(float));
    find_sources(cloth->pattern, mesh);
    return mesh;
}

twill_status twill_unpack_mesh(twill_cloth *cloth, twill_error *error) {
    if (cloth->given)
        return TWILL_OK;
    size_t bytes = 0;
    TRY(twill_write_pattern(cloth->pattern, NULL, 0, &bytes, error));
    heap scratch = twill_heap(&cloth->heap.allocator, NULL);
    uint8_t *file = TAKE(&scratch, uint8_t, bytes);
    v1_pattern source = {0};
    if (file && twill_write_pattern(cloth->pattern, file, bytes, &bytes, NULL) == TWILL_OK &&
        twill_unpack_source(file, bytes, &scratch, &source, &(line_list){0}, NULL) == TWILL_OK)
        cloth->given = keep_mesh(cloth, &source.def);
    twill_heap_release(&scratch);
    return cloth->given ? TWILL_OK : NO_MEMORY(error, "the cloth's triangles");
}

twill_status twill_take_spot(const char *name, const twill_cloth *cloth, const twill_spot *spot,
                             cloth_spot *taken, twill_error *error) {
    const twill_pattern *pattern = cloth->pattern;
    for (uint32_t k = 0; k < 3; k++) {
        const uint32_t v = spot->vertices[k];
        if (v >= pattern->vertex_count)
            return REFUSE(error, "%s.vertices[%u] is %u; it must be below %u", name, k, v,
                          pattern->vertex_count);
        if (pattern->particle_of[v] == NONE)
            return REFUSE(error, "%s.vertices[%u] is %u, which is in no triangle", name, k, v);
        if (!(spot->weights[k] >= 0 && spot->weights[k] <= 1))
            return REFUSE(error, "%s.weights[%u] is %g; it must be from 0 to 1", name, k,
                          (double)spot->weights[k]);
    }
    const real total = (real)spot->weights[0] + spot->weights[1] + spot->weights[2];
    if (!(total > NO_LENGTH))
        return REFUSE(error, "%s.weights are all 0", name);
    for (uint32_t k = 0; k < 3; k++) {
        taken->particles[k] = pattern->particle_of[spot->vertices[k]];
        taken->weights[k] = spot->weights[k] / total;
    }
    return TWILL_OK;
}

twill_status twill_check_wide_stride(const char *name, const void *array, size_t stride,
                                     twill_error *error) {
    if (array && stride != 0 && (stride < 4 * sizeof(float) || stride % sizeof(float) != 0))
        return REFUSE(error,
                      "the stride of %s is %llu; it must be 0, or a multiple of 4 from 16 up", name,
                      (unsigned long long)stride);
    return twill_check_stride(name, array, stride, error);
}
