/* Which fabric each triangle had. A file says so only for each particle's first triangle. But each
 * mass, spring and bending weight in it is a sum with one term for each triangle, so the others are
 * the choice that makes all of those sums come out. It is found one triangle at a time. */
enum {
    MOST_PASSES = 12,
    MOST_NEIGHBOURS = 32,
    MOST_FAR_TRIES = 1 << 21 /* of fabrics that no neighbour has, or that seem worse */
};

typedef struct search {
    surface *s;
    v1_traces *traces; /* their sums become what the choices leave unexplained */
    uint32_t *choices;
    uint32_t far_tries;
    double total;  /* the sum of the errors, less what it began at */
    double change; /* in that sum, by the last face that was applied */
    double left;   /* the sum of the squared errors that it touched */
} search;

static void explain(search *w, v1_sum *sum, double term) {
    const double before = sum->value / sum->scale;
    sum->value -= term;
    const double after = sum->value / sum->scale;
    w->change += fabs(after) - fabs(before);
    w->left += after * after;
}

static v1_link *link_between(const search *w, uint32_t a, uint32_t b) {
    const uint64_t key = pair_key(w->s->nodes[a].vertex, w->s->nodes[b].vertex);
    const keyed *keys = w->traces->keys;
    size_t low = 0;
    for (size_t high = w->traces->link_count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (keys[middle].key < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low < w->traces->link_count && keys[low].key == key ? &w->traces->links[keys[low].item]
                                                               : NULL;
}

static void explain_term(search *w, const bend_term *term, double scale) {
    for (uint32_t i = 0; i < term->node_count; i++)
        for (uint32_t j = 0; j < i; j++) {
            v1_link *link = link_between(w, term->nodes[i], term->nodes[j]);
            if (link)
                explain(w, &link->bend, -scale * term->weights[i] * term->weights[j]);
        }
}

/* An edge is hard if any of its triangles is, and is otherwise the sum of their springs. */
static void explain_side(search *w, uint32_t index, uint32_t k, double sign) {
    const face *f = &w->s->faces[index];
    const twill_fabric *fabric = fabric_of(w->s, f);
    v1_link *link = link_between(w, f->nodes[k], f->nodes[next_corner(k)]);
    const bool hard = fabric->stretch[WARP] >= TWILL_HARD;
    const double length = side_length(w->s, f, k);
    if (link && link->hard && hard) {
        const bool lacked = link->hard_sides == 0;
        link->hard_sides += (int)sign;
        w->change += (link->hard_sides == 0) - lacked;
    } else if (link && !link->hard) {
        explain(w, &link->spring,
                sign * (hard ? 4 * link->spring.scale
                             : fabric->stretch[WARP] * (f->area / (length * length))));
    }
    w->left += link && link->hard && link->hard_sides == 0;
    bend_term hinge;
    const double area = hinge_at(w->s, 3 * index + k, &hinge);
    if (area > 0)
        explain_term(w, &hinge,
                     sign * HINGE_SCALE * bending_area(w->s, f) * fabric->bend[WARP] /
                         (area * area));
}

/* Adds a face's terms with this fabric, or with a sign of -1 takes them away. */
static double apply(search *w, uint32_t index, uint32_t fabric, double sign) {
    const face *f = &w->s->faces[index];
    w->choices[f->source] = fabric;
    w->change = w->left = 0;
    for (uint32_t k = 0; k < 3; k++) {
        explain(w, &w->traces->masses[w->s->nodes[f->nodes[k]].vertex],
                sign * f->area * fabric_of(w->s, f)->density / 3);
        if (!is_woven(w->s, f))
            explain_side(w, index, k, sign);
    }
    bend_term terms[3];
    for (uint32_t k = is_woven(w->s, f) ? woven_terms(w->s, index, terms) : 0; k-- > 0;)
        explain_term(w, &terms[k], sign);
    return w->change;
}

static double mismatch(double a, double b) {
    const double share = a == b ? 0 : (a - b) / (fabs(a) + fabs(b));
    return share * share;
}

/* Against what the file holds for this triangle alone. */
static double own_error(const search *w, const face *f, uint32_t choice) {
    const twill_fabric *fabric = &w->s->def->fabrics[choice];
    const v1_triangle *known = &w->traces->triangles[f->source];
    const float moduli[3] = {fabric->stretch[WARP], fabric->stretch[WEFT], fabric->shear};
    double error = mismatch(known->drag, HALF_AIR_DENSITY * fabric->drag) +
                   mismatch(known->lift, HALF_AIR_DENSITY * fabric->lift);
    for (int k = 0; k < 3; k++)
        error += mismatch(known->compliances[k] * f->area,
                          fabric->shear > 0 && moduli[k] < TWILL_HARD ? 1.0 / moduli[k] : 0);
    return 1e6 * error;
}

typedef struct verdict {
    uint32_t fabric;
    double error;
} verdict;

static void try_fabric(search *w, uint32_t index, uint32_t fabric, verdict *best) {
    if (fabric == best->fabric)
        return;
    const double error = own_error(w, &w->s->faces[index], fabric) + apply(w, index, fabric, 1);
    apply(w, index, fabric, -1);
    if (error < best->error - 1e-7)
        *best = (verdict){fabric, error};
}

static bool is_settled(search *w, uint32_t index) {
    const face *f = &w->s->faces[index];
    if (w->traces->triangles[f->source].certain)
        return true;
    apply(w, index, w->choices[f->source], 0);
    return w->left + own_error(w, f, w->choices[f->source]) < 1e-4;
}

static void change_to(search *w, uint32_t index, uint32_t fabric) {
    const face *f = &w->s->faces[index];
    const uint32_t old = w->choices[f->source];
    w->total += apply(w, index, old, -1) - own_error(w, f, old);
    w->total += apply(w, index, fabric, 1) + own_error(w, f, fabric);
}

/* Gives the face its best fabric, and says whether that is a change. */
static bool choose(search *w, uint32_t index, bool far) {
    const face *f = &w->s->faces[index];
    const uint32_t old = w->choices[f->source];
    if (is_settled(w, index))
        return false;
    verdict best = {old, own_error(w, f, old) - apply(w, index, old, -1)};
    for (uint32_t k = 0; k < 3; k++) {
        try_fabric(w, index, w->traces->first_fabrics[w->s->nodes[f->nodes[k]].vertex], &best);
        if (f->across[k] != NONE)
            try_fabric(w, index, w->choices[w->s->faces[f->across[k] / 3].source], &best);
    }
    for (uint32_t k = 0; far && k < w->s->def->fabric_count && w->far_tries < MOST_FAR_TRIES; k++) {
        try_fabric(w, index, k, &best);
        w->far_tries++;
    }
    apply(w, index, old, 1);
    change_to(w, index, best.fabric);
    return best.fabric != old;
}

/* Neighbours that have each other's fabrics can only be mended together. So this gives the face a
 * fabric, lets those around it choose again, and takes it all back unless the whole is better. */
static bool venture(search *w, uint32_t index, uint32_t fabric) {
    const surface *s = w->s;
    const double before = w->total;
    uint32_t faces[MOST_NEIGHBOURS] = {index};
    uint32_t olds[MOST_NEIGHBOURS] = {w->choices[s->faces[index].source]};
    uint32_t count = 1;
    change_to(w, index, fabric);
    for (uint32_t next = 0; next < count; next++)
        for (uint32_t k = 0; k < 3; k++)
            EACH_LINK(corner, s->corners, s->faces[faces[next]].nodes[k]) {
                if (count == MOST_NEIGHBOURS || w->far_tries++ >= MOST_FAR_TRIES)
                    break;
                faces[count] = corner->item / 3;
                olds[count] = w->choices[s->faces[faces[count]].source];
                count += faces[count] != index && choose(w, faces[count], false);
            }
    const bool better = w->total < before - 1e-6;
    while (!better && count-- > 0)
        change_to(w, faces[count], olds[count]);
    return better;
}

static bool improve(search *w, uint32_t index, int pass) {
    const face *f = &w->s->faces[index];
    bool changed = choose(w, index, pass > 0);
    for (uint32_t k = 0; pass > 1 && k < 3 && !is_settled(w, index); k++) {
        const uint32_t fabric =
            f->across[k] == NONE ? NONE : w->choices[w->s->faces[f->across[k] / 3].source];
        if (fabric != NONE && fabric != w->choices[f->source])
            changed |= venture(w, index, fabric);
    }
    return changed;
}

static bool find_panels(const twill_pattern_def *def, v1_traces *traces, uint32_t *choices) {
    surface s = {.def = def, .scratch = twill_heap(&def->allocator, NULL)};
    search w = {.s = &s, .traces = traces};
    w.choices = choices;
    const bool done = weld(&s) && connect_faces(&s);
    if (done)
        flatten(&s);
    for (uint32_t f = 0; done && f < s.face_count; f++)
        apply(&w, f, choices[s.faces[f].source], 1);
    bool changed = done;
    for (int pass = 0; pass < MOST_PASSES && (changed || (done && pass < 3)); pass++) {
        changed = false;
        for (uint32_t f = 0; f < s.face_count; f++)
            changed |= improve(&w, f, pass);
    }
    twill_heap_release(&s.scratch);
    return done;
}
