/* From the caller's vertices and triangles to nodes and faces, each once and in Morton order. */

typedef struct welding {
    surface *s;
    vec3 *positions;   /* of the vertices, from the pattern's origin */
    uint32_t *leaders; /* the vertex that each is welded to, which may be itself */
    vec3 low;
    keyed *keys, *spare_keys;
} welding;

static vec3 vertex_position(const twill_pattern_def *def, uint32_t vertex) {
    return vec3_of(def->positions + 3 * (size_t)vertex);
}

static double nearest_multiple(double value, double step) {
    const double steps = value / step;
    const double whole = 4503599627370496.0; /* 2^52: every double from here up is whole */
    if (!(steps > -whole && steps < whole))
        return value;
    return step * (double)(int64_t)(steps + (steps < 0 ? -0.5 : 0.5));
}

static vec3 from_origin(vec3 p, const double origin[3]) {
    return (vec3){(real)(p.x - origin[0]), (real)(p.y - origin[1]), (real)(p.z - origin[2])};
}

/* Unused vertices do not count: one far away would cost the rest their precision. */
static void measure_bounds(welding *w) {
    const twill_pattern_def *def = w->s->def;
    vec3 low = vertex_position(def, def->triangles[0]);
    vec3 high = low;
    for (size_t k = 0; k < 3 * (size_t)def->triangle_count; k++) {
        vec3 p = vertex_position(def, def->triangles[k]);
        low = vec3_min(low, p);
        high = vec3_max(high, p);
    }
    vec3 extent = vec3_sub(high, low);
    w->s->size = real_max(extent.x, real_max(extent.y, extent.z));
    double step = 1.0 / (1 << 30);
    while (4 * step <= w->s->size && step < 1e9)
        step *= 2;
    const vec3 center = vec3_step(low, REAL(0.5), extent);
    const double origin[3] = {nearest_multiple(center.x, step), nearest_multiple(center.y, step),
                              nearest_multiple(center.z, step)};
    w->low = from_origin(low, origin);
    for (uint32_t v = 0; v < def->vertex_count; v++)
        w->positions[v] = from_origin(vertex_position(def, v), origin);
}

static real weld_distance(const welding *w) {
    const twill_pattern_def *def = w->s->def;
    double total = 0;
    for (size_t t = 0; t < def->triangle_count; t++) {
        const uint32_t *v = def->triangles + 3 * t;
        total += vec3_length(vec3_sub(w->positions[v[1]], w->positions[v[0]]));
    }
    return WELD_DISTANCE * (real)(total / def->triangle_count);
}

static uint32_t cell_hash(const int64_t cell[3]) {
    uint64_t mixed = (uint64_t)cell[0] * 0x9E3779B97F4A7C15ULL +
                     (uint64_t)cell[1] * 0xC2B2AE3D27D4EB4FULL +
                     (uint64_t)cell[2] * 0x165667B19E3779F9ULL;
    return (uint32_t)((mixed ^ mixed >> 29) * 0xBF58476D1CE4E5B9ULL >> 32);
}

static int64_t cell_of(double coordinate, double size) {
    const double most = 1e18;
    double cell = coordinate / size;
    return (int64_t)(cell > most ? most : cell < -most ? -most : cell);
}

/* A grid holds only leaders, which are apart, so a crowd at one point costs no more than one. */
static bool find_leaders(welding *w, real distance) {
    enum {
        CELL = 16
    }; /* in weld distances; most vertices then search a single cell */
    const uint32_t count = w->s->def->vertex_count;
    uint32_t *heads = TAKE(&w->s->scratch, uint32_t, count); /* vertices, counted from 1 */
    uint32_t *chain = TAKE(&w->s->scratch, uint32_t, count);
    if (!heads || !chain)
        return false;
    for (uint32_t v = 0; v < count; v++) {
        const double p[3] = {w->positions[v].x, w->positions[v].y, w->positions[v].z};
        int64_t from[3];
        int64_t to[3];
        int64_t c[3];
        for (int k = 0; k < 3; k++) {
            from[k] = cell_of(p[k] - distance, CELL * distance);
            to[k] = cell_of(p[k] + distance, CELL * distance);
        }
        for (c[0] = from[0]; c[0] <= to[0]; c[0]++)
            for (c[1] = from[1]; c[1] <= to[1]; c[1]++)
                for (c[2] = from[2]; c[2] <= to[2]; c[2]++)
                    for (uint32_t o = heads[cell_hash(c) % count]; o; o = chain[o - 1])
                        if (o - 1 < w->leaders[v] &&
                            vec3_length(vec3_sub(w->positions[o - 1], w->positions[v])) <= distance)
                            w->leaders[v] = o - 1;
        if (w->leaders[v] != v)
            continue;
        for (int k = 0; k < 3; k++)
            c[k] = cell_of(p[k], CELL * distance);
        chain[v] = heads[cell_hash(c) % count];
        heads[cell_hash(c) % count] = v + 1;
    }
    return true;
}

static uint64_t morton_key(const welding *w, vec3 p) {
    vec3 cell = vec3_scale(REAL(1 << 15) / w->s->size, vec3_sub(p, w->low));
    cell = vec3_min(vec3_max(cell, (vec3){0, 0, 0}), (vec3){1 << 15, 1 << 15, 1 << 15});
    return morton((uint32_t)cell.x, (uint32_t)cell.y, (uint32_t)cell.z);
}

static uint32_t corner_leader(const welding *w, uint32_t triangle, uint32_t k) {
    return w->leaders[w->s->def->triangles[3 * (size_t)triangle + k]];
}

static bool has_area(const welding *w, uint32_t triangle) {
    vec3 sides[3];
    real longest = 0;
    for (uint32_t k = 0; k < 3; k++) {
        sides[k] = vec3_sub(w->positions[corner_leader(w, triangle, next_corner(k))],
                            w->positions[corner_leader(w, triangle, k)]);
        longest = real_max(longest, vec3_dot(sides[k], sides[k]));
    }
    real doubled = vec3_length(vec3_cross(sides[0], sides[1]));
    return doubled > LEAST_HEIGHT * longest && doubled > 1000 * NO_LENGTH;
}

/* The two lower leaders in the key, and the highest in `extra`. */
static keyed corner_set(const welding *w, uint32_t triangle) {
    uint32_t v[3] = {corner_leader(w, triangle, 0), corner_leader(w, triangle, 1),
                     corner_leader(w, triangle, 2)};
    for (int pass = 0; pass < 3; pass++) {
        uint32_t *pair = v + pass % 2;
        uint32_t least = pair[0] < pair[1] ? pair[0] : pair[1];
        pair[1] = pair[0] + pair[1] - least;
        pair[0] = least;
    }
    return (keyed){(uint64_t)v[0] << 32 | v[1], triangle, v[2]};
}

/* Leaves the kept triangles in `keys`, in Morton order, and gives their number. */
static uint32_t keep_triangles(const welding *w) {
    uint32_t count = 0;
    for (uint32_t t = 0; t < w->s->def->triangle_count; t++)
        if (has_area(w, t))
            w->keys[count++] = (keyed){corner_set(w, t).extra, t, 0};
    twill_sort(w->keys, w->spare_keys, count);
    for (uint32_t k = 0; k < count; k++)
        w->keys[k] = corner_set(w, w->keys[k].item);
    twill_sort(w->keys, w->spare_keys, count);

    uint32_t kept = 0;
    keyed last = {0, 0, NONE};
    for (uint32_t k = 0; k < count; k++) {
        keyed set = w->keys[k];
        if (set.key != last.key || set.extra != last.extra) {
            vec3 sum =
                vec3_add(vec3_add(w->positions[set.key >> 32], w->positions[(uint32_t)set.key]),
                         w->positions[set.extra]);
            w->keys[kept++] = (keyed){morton_key(w, vec3_scale(REAL(1.0 / 3), sum)), set.item, 0};
        }
        last = set;
    }
    twill_sort(w->keys, w->spare_keys, kept);
    return kept;
}

static bool number_nodes(const welding *w) {
    surface *s = w->s;
    const uint32_t vertex_count = s->def->vertex_count;
    for (uint32_t v = 0; v < vertex_count; v++)
        s->node_of[v] = NONE;
    for (uint32_t f = 0; f < s->face_count; f++)
        for (uint32_t k = 0; k < 3; k++)
            s->node_of[corner_leader(w, s->faces[f].source, k)] = 0;
    for (uint32_t v = 0; v < vertex_count; v++)
        if (s->node_of[v] != NONE)
            w->keys[s->node_count++] = (keyed){morton_key(w, w->positions[v]), v, 0};
    twill_sort(w->keys, w->spare_keys, s->node_count);

    s->nodes = TAKE(&s->scratch, node, s->node_count);
    if (!s->nodes)
        return false;
    for (uint32_t n = 0; n < s->node_count; n++) {
        uint32_t vertex = w->keys[n].item;
        s->node_of[vertex] = n;
        s->nodes[n] = (node){.position = w->positions[vertex], .vertex = vertex};
    }
    for (uint32_t v = 0; v < vertex_count; v++)
        s->node_of[v] = s->node_of[w->leaders[v]];
    for (uint32_t f = 0; f < s->face_count; f++)
        for (uint32_t k = 0; k < 3; k++)
            s->faces[f].nodes[k] = s->node_of[corner_leader(w, s->faces[f].source, k)];
    for (uint32_t k = 0; k < s->def->clamped_count; k++)
        if (s->node_of[s->def->clamped[k]] != NONE)
            s->nodes[s->node_of[s->def->clamped[k]]].clamped = true;
    return true;
}

static bool weld(surface *s) {
    const twill_pattern_def *def = s->def;
    const uint32_t most =
        def->vertex_count > def->triangle_count ? def->vertex_count : def->triangle_count;
    welding w = {.s = s};
    w.positions = TAKE(&s->scratch, vec3, def->vertex_count);
    w.leaders = TAKE(&s->scratch, uint32_t, def->vertex_count);
    w.keys = TAKE(&s->scratch, keyed, most);
    w.spare_keys = TAKE(&s->scratch, keyed, most);
    s->node_of = TAKE(&s->scratch, uint32_t, def->vertex_count);
    if (s->scratch.failed)
        return false;

    measure_bounds(&w);
    for (uint32_t v = 0; v < def->vertex_count; v++)
        w.leaders[v] = v;
    real distance = def->weld ? weld_distance(&w) : 0;
    if (distance > 0 && !find_leaders(&w, distance))
        return false;

    s->face_count = keep_triangles(&w);
    s->faces = TAKE(&s->scratch, face, s->face_count);
    if (!s->faces)
        return false;
    for (uint32_t f = 0; f < s->face_count; f++)
        s->faces[f].source = w.keys[f].item;
    if (!number_nodes(&w))
        return false;
    twill_heap_give_back(&s->scratch, w.keys);
    twill_heap_give_back(&s->scratch, w.spare_keys);
    return true;
}
