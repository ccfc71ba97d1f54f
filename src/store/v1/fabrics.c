/* Gathers what a pattern's file tells of its triangles' fabrics. */
#include "store/v1/dump.h"

#include <math.h>

/* Each link is stored at both of its ends, and is taken from the first. */
static void add_slot(const pattern_dump *d, const uint32_t *vertex_of, v1_traces *traces,
                     uint32_t block, const uint8_t *ends, const uint8_t *weights,
                     const uint8_t *compliances, bool edges) {
    for (uint32_t l = 0; l < BLOCK; l++) {
        const uint32_t p = block * BLOCK + l;
        const uint32_t other = word_at(ends, l) / 4;
        if (other <= p || other >= d->block_count * BLOCK)
            continue;
        if (traces->links) {
            const double weight = real_at(d->file, weights, l);
            const double compliance = compliances ? real_at(d->file, compliances, l) : 0;
            const double spring = compliance > 0 ? 1 / compliance : 1;
            traces->keys[traces->link_count] =
                (keyed){pair_key(vertex_of[p], vertex_of[other]), (uint32_t)traces->link_count, p};
            traces->links[traces->link_count] =
                (v1_link){{weight, 0}, {spring, spring}, edges && compliance == 0, 0};
        }
        traces->link_count++;
    }
}

static void list_links(const pattern_dump *d, const uint32_t *vertex_of, v1_traces *traces) {
    const size_t reals = (size_t)BLOCK * d->file->bits / 8;
    const size_t words = (size_t)BLOCK * 4;
    size_t row = 0;
    size_t wing = 0;
    traces->link_count = 0;
    for (uint32_t b = 0; b < d->block_count; b++) {
        for (uint32_t k = word_at(d->plans, 4 * (size_t)b + 1); k > 0; k--, row++) {
            const uint8_t *slot = d->rows + row * slot_bytes(d);
            add_slot(d, vertex_of, traces, b, slot, slot + words,
                     d->compliances ? d->compliances + row * reals : NULL, true);
        }
        row += word_at(d->plans, 4 * (size_t)b + 2);
        for (uint32_t k = word_at(d->wing_counts, b); k > 0; k--, wing++)
            add_slot(d, vertex_of, traces, b, d->wing_ends + wing * words,
                     d->wing_weights + wing * reals, NULL, false);
    }
}

/* A weight may be nearly 0 by chance, so its error also counts against the particle's others. */
static void scale_links(const v1_traces *traces, double *largest) {
    for (size_t k = 0; k < traces->link_count; k++) {
        double *own = &largest[traces->keys[k].extra];
        *own = fmax(*own, fabs(traces->links[k].bend.value));
    }
    for (size_t k = 0; k < traces->link_count; k++) {
        v1_sum *bend = &traces->links[k].bend;
        bend->scale = fabs(bend->value) + 0.01 * largest[traces->keys[k].extra] + 1e-9;
    }
}

/* A triangle starts with the fabric of most of its corners. */
static void list_triangles(const pattern_dump *d, const uint32_t *corners, const v1_traces *traces,
                           bool *seen, uint32_t *choices) {
    for (uint32_t t = 0; t < d->triangle_count; t++, corners += 3) {
        const uint32_t *fabrics = traces->first_fabrics;
        v1_triangle *known = &traces->triangles[t];
        choices[t] = fabrics[corners[fabrics[corners[1]] == fabrics[corners[2]]]];
        known->drag = triangle_real(d, d->air, 2, t, 0);
        known->lift = triangle_real(d, d->air, 2, t, 1);
        for (uint32_t k = 0; k < 3; k++) {
            known->compliances[k] = triangle_real(d, d->weave, 8, t, 4 + k);
            if (!seen[corners[k]]) {
                seen[corners[k]] = known->certain = true;
                choices[t] = fabrics[corners[k]];
            }
        }
    }
}

void twill_v1_find_fabrics(const pattern_dump *dump, const uint32_t *vertex_of, heap *scratch,
                           twill_pattern_def *def) {
    const uint32_t particles = dump->block_count * BLOCK;
    v1_traces traces = {0};
    list_links(dump, vertex_of, &traces);
    traces.links = TAKE(scratch, v1_link, traces.link_count);
    traces.keys = TAKE(scratch, keyed, 2 * traces.link_count);
    traces.masses = TAKE(scratch, v1_sum, def->vertex_count);
    traces.first_fabrics = TAKE(scratch, uint32_t, def->vertex_count);
    traces.triangles = TAKE(scratch, v1_triangle, def->triangle_count);
    uint32_t *choices = TAKE(scratch, uint32_t, def->triangle_count);
    double *largest = TAKE(scratch, double, particles);
    bool *seen = TAKE(scratch, bool, def->vertex_count);
    if (!have_memory(dump->file, !scratch->failed))
        return;
    for (uint32_t p = 0; p < particles; p++)
        if (vertex_of[p] != NONE) {
            const double mass = real_at(dump->file, dump->rest, 4 * (size_t)p + 3);
            traces.masses[vertex_of[p]] = (v1_sum){mass, mass};
            traces.first_fabrics[vertex_of[p]] = word_at(dump->particle_fabrics, p);
        }
    list_links(dump, vertex_of, &traces);
    scale_links(&traces, largest);
    twill_sort(traces.keys, traces.keys + traces.link_count, traces.link_count);
    list_triangles(dump, def->triangles, &traces, seen, choices);
    def->triangle_fabrics = choices;
    have_memory(dump->file, baker_of(dump->file)->find_panels(def, &traces, choices));
}
