#include "cli/render/palette.h"

#include "cli/base/message.h"

#include <math.h>
#include <stdbool.h>

enum {
    BITS = 7, /* of each channel, to tell cells apart */
    CELLS = 1 << 3 * BITS
};

typedef struct color_cell {
    uint32_t count;
    uint8_t index;
    bool mapped;
} color_cell;

/* A range of the cells in use, and the cut that would split it best. */
typedef struct color_box {
    uint32_t first, end;
    double mean[3];
    int widest;
    double error;
} color_box;

static uint32_t cell_of(const uint8_t *pixel) {
    uint32_t cell = 0;
    for (int k = 0; k < 3; k++) {
        cell = cell << BITS | (uint32_t)pixel[k] >> (8 - BITS);
    }
    return cell;
}

static int channel(uint32_t cell, int k) {
    return (int)(cell >> BITS * (2 - k) & ((1U << BITS) - 1)) << (8 - BITS);
}

palette palette_create(pool *memory) {
    return (palette){.cells = NEW(memory, color_cell, CELLS)};
}

void palette_learn(palette *table, const uint8_t *pixels, size_t count) {
    for (size_t i = 0; i < count; i++) {
        table->cells[cell_of(pixels + 3 * i)].count++;
    }
}

/* Weighed by the root of the count, so that the backdrop does not take every colour. */
static color_box measure(const palette *table, const uint32_t *used, uint32_t first, uint32_t end) {
    color_box box = {.first = first, .end = end};
    for (int k = 0; k < 3; k++) {
        double total = 0;
        double sum = 0;
        double squares = 0;
        for (uint32_t i = first; i < end; i++) {
            double weight = sqrt(table->cells[used[i]].count);
            double value = channel(used[i], k);
            total += weight;
            sum += weight * value;
            squares += weight * value * value;
        }
        box.mean[k] = sum / total;
        double error = squares - sum * box.mean[k];
        if (error > box.error && error > 0.1) {
            box.error = error;
            box.widest = k;
        }
    }
    return box;
}

static uint32_t partition(uint32_t *used, const color_box *box) {
    uint32_t low = box->first;
    for (uint32_t i = box->first; i < box->end; i++) {
        if (channel(used[i], box->widest) < box->mean[box->widest]) {
            uint32_t swapped = used[low];
            used[low++] = used[i];
            used[i] = swapped;
        }
    }
    return low;
}

void palette_choose(palette *table) {
    pool scratch = pool_in(command_context());
    uint32_t *used = NEW(&scratch, uint32_t, CELLS);
    uint32_t used_count = 0;
    for (uint32_t cell = 0; cell < CELLS; cell++) {
        used[used_count] = cell;
        used_count += table->cells[cell].count > 0;
    }
    color_box boxes[PALETTE_SIZE] = {measure(table, used, 0, used_count)};
    for (table->count = 1; table->count < PALETTE_SIZE; table->count++) {
        color_box *worst = boxes;
        for (color_box *box = boxes; box < boxes + table->count; box++) {
            worst = box->error > worst->error ? box : worst;
        }
        if (worst->error == 0) {
            break;
        }
        uint32_t cut = partition(used, worst);
        boxes[table->count] = measure(table, used, cut, worst->end);
        *worst = measure(table, used, worst->first, cut);
    }
    for (int i = 0; i < 3 * table->count; i++) {
        table->colors[i] = (uint8_t)(boxes[i / 3].mean[i % 3] + 0.99);
    }
    pool_free(&scratch);
}

static uint8_t nearest(const palette *table, uint32_t cell) {
    int best = 0;
    int least = INT32_MAX;
    for (int i = 0; i < table->count; i++) {
        int distance = 0;
        for (int k = 0; k < 3; k++) {
            int apart = channel(cell, k) - table->colors[3 * i + k];
            distance += apart * apart;
        }
        if (distance < least) {
            least = distance;
            best = i;
        }
    }
    return (uint8_t)best;
}

void palette_map(palette *table, const uint8_t *pixels, size_t count, uint8_t *indices) {
    for (size_t i = 0; i < count; i++) {
        uint32_t number = cell_of(pixels + 3 * i);
        color_cell *cell = &table->cells[number];
        if (!cell->mapped) {
            cell->index = nearest(table, number);
            cell->mapped = true;
        }
        indices[i] = cell->index;
    }
}
