/* Which faces meet, one winding for them, and each node's corners. */

static bool pair_sides(surface *s) {
    const uint32_t count = 3 * s->face_count;
    keyed *sides = TAKE(&s->scratch, keyed, 2 * (size_t)count);
    if (!sides)
        return false;
    for (uint32_t side = 0; side < count; side++) {
        face *f = &s->faces[side / 3];
        uint64_t a = f->nodes[side % 3];
        uint64_t b = f->nodes[next_corner(side % 3)];
        sides[side] = (keyed){a < b ? a << 32 | b : b << 32 | a, side, 0};
        f->across[side % 3] = NONE;
    }
    twill_sort(sides, sides + count, count);
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && sides[end].key == sides[first].key)
            end++;
        if (end - first == 2) {
            uint32_t a = sides[first].item;
            uint32_t b = sides[first + 1].item;
            s->faces[a / 3].across[a % 3] = b;
            s->faces[b / 3].across[b % 3] = a;
        }
    }
    twill_heap_give_back(&s->scratch, sides);
    return true;
}

/* Swapping the last two corners swaps sides 0 and 2. */
static void flip(surface *s, uint32_t index) {
    face *f = &s->faces[index];
    const face old = *f;
    f->flipped = !old.flipped;
    for (uint32_t k = 0; k < 3; k++) {
        f->nodes[k] = old.nodes[(3 - k) % 3];
        f->across[k] = old.across[2 - k];
        if (f->across[k] != NONE)
            s->faces[f->across[k] / 3].across[f->across[k] % 3] = 3 * index + k;
    }
}

/* Winds a connected piece as most of it already is. A Moebius strip keeps one seam that differs. */
static void wind_piece(surface *s, uint32_t seed, uint32_t *queue, bool *reached) {
    uint32_t count = 1;
    uint32_t flips = 0;
    queue[0] = seed;
    reached[seed] = true;
    for (uint32_t next = 0; next < count; next++)
        for (uint32_t k = 0; k < 3; k++) {
            const face *f = &s->faces[queue[next]];
            uint32_t side = f->across[k];
            if (side == NONE || reached[side / 3])
                continue;
            reached[side / 3] = true;
            queue[count++] = side / 3;
            if (s->faces[side / 3].nodes[side % 3] == f->nodes[k]) {
                flip(s, side / 3);
                flips++;
            }
        }
    if (2 * flips > count)
        for (uint32_t k = 0; k < count; k++)
            flip(s, queue[k]);
}

static void list_corners(surface *s) {
    uint32_t *starts = s->corners.starts;
    for (uint32_t corner = 0; corner < 3 * s->face_count; corner++)
        starts[s->faces[corner / 3].nodes[corner % 3]]++;
    for (uint32_t n = 1; n <= s->node_count; n++)
        starts[n] += starts[n - 1];
    for (uint32_t corner = 3 * s->face_count; corner-- > 0;)
        s->corners.links[--starts[s->faces[corner / 3].nodes[corner % 3]]].item = corner;
}

static bool connect_faces(surface *s) {
    if (!pair_sides(s))
        return false;
    uint32_t *queue = TAKE(&s->scratch, uint32_t, s->face_count);
    bool *reached = TAKE(&s->scratch, bool, s->face_count);
    s->corners.starts = TAKE(&s->scratch, uint32_t, s->node_count + 1);
    s->corners.links = TAKE(&s->scratch, node_link, 3 * (size_t)s->face_count);
    if (s->scratch.failed)
        return false;
    for (uint32_t f = 0; f < s->face_count; f++)
        if (!reached[f])
            wind_piece(s, f, queue, reached);
    list_corners(s);
    return true;
}
