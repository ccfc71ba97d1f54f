/* Numbers the particles and their rows, and takes the fingerprint that a snapshot holds. */
enum {
    WINDOW = 768
};

typedef struct row_counts {
    uint32_t edges, wings, corners;
} row_counts;

static row_counts count_rows(const surface *s, uint32_t n) {
    row_counts counts = {0, 0, 0};
    EACH_LINK(neighbour, s->neighbours, n) {
        counts.edges += neighbour->rest > 0;
        counts.wings += neighbour->rest == 0 && neighbour->weight != 0;
    }
    EACH_LINK(corner, s->corners, n) {
        counts.corners += is_woven(s, &s->faces[corner->item / 3]);
    }
    return counts;
}

static uint64_t sort_key(row_counts c, uint32_t chord_count) {
    const uint64_t valence = c.edges + c.corners;
    const uint64_t shared = chord_count > 2;
    const uint64_t chords = valence % 2 ? chord_count > 0 : chord_count == 0;
    return ~(shared << 63 | valence << 32 | chords << 31 | c.wings);
}

static void sort_windows(keyed *order, keyed *scratch, uint32_t count) {
    const uint64_t blocks = blocks_for(count);
    uint32_t windows = 1;
    while (count > windows * WINDOW)
        windows *= 2;
    for (uint32_t w = 1, first = 0; w <= windows; w++) {
        const uint32_t end = w < windows ? (uint32_t)(blocks * w / windows) * BLOCK : count;
        twill_sort(order + first, scratch, end - first);
        first = end;
    }
}

/* Gives the number of blocks. */
static uint32_t number_particles(const surface *s, keyed *order) {
    uint32_t blocks = 0;
    for (const knot *k = s->knots; k != s->knots + s->knot_count; k++)
        for (int end = 0; end < 2 && k->rest > 0; end++)
            s->nodes[k[end].node].chord_count++;
    for (uint32_t n = 0; n < s->node_count; n++)
        order[n] = (keyed){s->nodes[n].colour, n, s->nodes[n].colour};
    twill_sort(order, order + s->node_count, s->node_count);
    for (uint32_t first = 0, end = 0; first < s->node_count; first = end) {
        const uint32_t colour = order[first].extra;
        for (; end < s->node_count && order[end].extra == colour; end++) {
            const uint32_t n = order[end].item;
            order[end].key = sort_key(count_rows(s, n), s->nodes[n].chord_count);
        }
        sort_windows(order + first, order + s->node_count, end - first);
        for (uint32_t k = first; k < end; k++)
            s->nodes[order[k].item].particle = blocks * BLOCK + k - first;
        blocks += blocks_for(end - first);
    }
    return blocks;
}

/* A block's row slots: its edges, and then its chords. */
typedef struct block_rows {
    uint32_t first, edges, chords;
} block_rows;

typedef struct row_table {
    block_rows *blocks;
    uint32_t (*others)[BLOCK]; /* four times the particle at each row's far end */
} row_table;

static bool plan_rows(surface *s, v1_order *made, row_table *rows) {
    rows->blocks = TAKE(&s->scratch, block_rows, made->block_count);
    if (!rows->blocks)
        return false;
    for (uint32_t n = 0; n < s->node_count; n++) {
        block_rows *block = &rows->blocks[s->nodes[n].particle / BLOCK];
        const row_counts counts = count_rows(s, n);
        const uint32_t chords = s->nodes[n].chord_count;
        block->edges = counts.edges > block->edges ? counts.edges : block->edges;
        block->chords = chords > block->chords ? chords : block->chords;
        if (counts.corners > 0)
            made->weave_blocks = blocks_for(s->face_count);
    }
    for (uint32_t b = 0; b < made->block_count; b++) {
        rows->blocks[b].first = made->row_slots;
        made->row_slots += rows->blocks[b].edges + rows->blocks[b].chords;
    }
    rows->others = twill_heap_take(&s->scratch, made->row_slots, sizeof *rows->others);
    for (uint32_t slot = 0; rows->others && slot < made->row_slots; slot++)
        for (uint32_t l = 0; l < BLOCK; l++)
            rows->others[slot][l] = 4 * BLOCK * made->block_count;
    return rows->others != NULL;
}

static void put_edges(const surface *s, const row_table *rows, uint32_t n, keyed *order) {
    const uint32_t p = s->nodes[n].particle;
    uint32_t count = 0;
    EACH_LINK(neighbour, s->neighbours, n) {
        if (neighbour->rest > 0)
            order[count++].key = s->nodes[neighbour->item].particle;
    }
    twill_sort(order, order + count, count);
    for (uint32_t k = 0; k < count; k++)
        rows->others[rows->blocks[p / BLOCK].first + k][p % BLOCK] = 4 * (uint32_t)order[k].key;
}

static void put_chord(const row_table *rows, node *own, const node *other) {
    const block_rows *block = &rows->blocks[own->particle / BLOCK];
    rows->others[block->first + block->edges + --own->chord_count][own->particle % BLOCK] =
        4 * other->particle;
}

/* The longest strand comes first. */
static bool put_chords(surface *s, const row_table *rows) {
    keyed *list = TAKE(&s->scratch, keyed, 2 * (size_t)s->knot_count);
    uint32_t count = 0;
    if (!list)
        return false;
    for (uint32_t k = 0, first = 0; k < s->knot_count; k++)
        if (s->knots[k].rest == 0) {
            list[count++] = (keyed){~(uint64_t)(k - first), first, k};
            first = k + 1;
        }
    twill_sort(list, list + count, count);
    for (uint32_t i = 0; i < count; i++)
        for (const knot *k = s->knots + list[i].item; k != s->knots + list[i].extra; k++) {
            put_chord(rows, &s->nodes[k[0].node], &s->nodes[k[1].node]);
            put_chord(rows, &s->nodes[k[1].node], &s->nodes[k[0].node]);
        }
    return true;
}

/* Stitches are hashed a block at a time: three ends, and then their weights. */
static uint64_t hash_stitches(uint64_t hash, const v1_stitch *stitches, uint32_t count) {
    for (uint32_t first = 0; first < count; first += BLOCK) {
        uint32_t ends[3][BLOCK] = {{0}};
        real weights[3][BLOCK] = {{0}};
        for (uint32_t l = 0; l < BLOCK && first + l < count; l++) {
            const v1_stitch *given = &stitches[first + l];
            for (int e = 0; e < 3; e++)
                ends[e][l] = 4 * given->ends[e];
            weights[0][l] = 1;
            weights[1][l] = (real)given->t - 1;
            weights[2][l] = -(real)given->t;
        }
        hash = twill_hash(twill_hash(hash, ends, sizeof ends), weights, sizeof weights);
    }
    return hash;
}

static bool take_fingerprint(surface *s, const row_table *rows, v1_order *made) {
    const twill_pattern_def *def = s->def;
    const size_t padded = (size_t)made->block_count * BLOCK;
    record *rest = TAKE(&s->scratch, record, padded);
    uint32_t *corners = TAKE(&s->scratch, uint32_t, 3 * (size_t)s->face_count);
    v1_stitch *stitches = TAKE(&s->scratch, v1_stitch, def->stitch_count);
    if (s->scratch.failed)
        return false;
    for (const node *n = s->nodes; n != s->nodes + s->node_count; n++)
        rest[n->particle] = record_of(n->position, n->mass);
    for (uint32_t k = 0; k < 3 * s->face_count; k++)
        corners[k] = s->nodes[s->faces[k / 3].nodes[k % 3]].particle;
    for (uint32_t k = 0; k < def->stitch_count; k++) {
        const twill_stitch *given = &def->stitches[k];
        const uint32_t *of = made->particle_of;
        stitches[k] = (v1_stitch){{of[given->vertex], of[given->a], of[given->b]}, given->t};
    }
    uint64_t hash = twill_hash(HASH_START, rest, padded * sizeof *rest);
    hash = twill_hash(hash, corners, 3 * sizeof *corners * s->face_count);
    hash = twill_hash(hash, rows->others, made->row_slots * sizeof *rows->others);
    hash = hash_fabrics(hash, def);
    made->fingerprint = hash_stitches(hash, stitches, def->stitch_count);
    return true;
}

static bool lay_out(surface *s, v1_order *made) {
    keyed *order = TAKE(&s->scratch, keyed, 2 * (size_t)s->node_count);
    row_table rows;
    if (!order)
        return false;
    made->block_count = number_particles(s, order);
    if (!plan_rows(s, made, &rows))
        return false;
    for (uint32_t n = 0; n < s->node_count; n++)
        put_edges(s, &rows, n, order);
    for (uint32_t v = 0; v < s->def->vertex_count; v++) {
        const uint32_t n = s->node_of[v];
        made->particle_of[v] = n == NONE ? NONE : s->nodes[n].particle;
        made->masses[v] = n == NONE ? 0 : s->nodes[n].mass;
    }
    return put_chords(s, &rows) && take_fingerprint(s, &rows, made);
}

static bool find_order(const twill_pattern_def *def, v1_order *made) {
    surface s = {.def = def, .scratch = twill_heap(&def->allocator, NULL)};
    bool done = weld(&s) && connect_faces(&s);
    if (done)
        flatten(&s);
    done = done && floor_masses(&s) && link_rows(&s) && colour_nodes(&s) && spin_strands(&s) &&
           lay_out(&s, made);
    twill_heap_release(&s.scratch);
    return done;
}
