/* Any bytes give a sound mesh or a message. */
#include "cli/base/message.h"
#include "cli/render/surface.h"
#include "fuzz.h"

#include <string.h>

static void check_mesh(pool *memory, const mesh *m) {
    REQUIRE(m->triangle_count > 0);
    for (size_t k = 0; k < 3 * (size_t)m->vertex_count; k++) {
        REQUIRE(isfinite(m->positions[k]));
        REQUIRE(!m->paint || (m->paint[k / 3] >= 0 && m->paint[k / 3] <= 1));
    }
    for (size_t k = 0; k < 3 * (size_t)m->triangle_count; k++) {
        REQUIRE(m->triangles[k] < m->vertex_count);
        REQUIRE(!m->uvs || isfinite(m->uvs[2 * k] + m->uvs[2 * k + 1]));
    }
    for (const twill_stitch *s = m->stitches; m->stitches && s < m->stitches + m->stitch_count;
         s++) {
        REQUIRE(s->vertex < m->vertex_count && s->a < m->vertex_count && s->b < m->vertex_count);
    }
    for (uint32_t i = 0; i < m->part_count; i++) {
        REQUIRE(m->parts[i].first_triangle < m->triangle_count);
        REQUIRE(!strchr(text_as_utf8(memory, m->parts[i].group), '\n'));
    }
    surface face = {.vertex_count = m->vertex_count,
                    .triangle_count = m->triangle_count,
                    .positions = m->positions};
    surface_connect(memory, &face, m->triangles);
    surface_find_normals(&face);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    pool memory = pool_in(command_context());
    pool scratch = pool_in(command_context());
    bytes text = {memcpy(NEW(&scratch, char, size + 1), data, size), size};
    mesh m = {0};
    failure_set("%s", "");
    bool ok = text_decode(&scratch, &text) && obj_parse(&memory, text, &m);
    pool_free(&scratch);
    if (ok) {
        check_mesh(&memory, &m);
    }
    REQUIRE(ok || failure_text()[0]);
    pool_free(&memory);
    return 0;
}
