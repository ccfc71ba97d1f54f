/* One table of colours for a whole film, by median cut. */
#ifndef CLI_PALETTE_H
#define CLI_PALETTE_H

#include "scene/base/pool.h"

#include <stdint.h>

enum {
    PALETTE_SIZE = 255 /* a GIF needs the last index for "unchanged" */
};

typedef struct palette {
    struct color_cell *cells;
    uint8_t colors[3 * PALETTE_SIZE];
    uint16_t count;
} palette;

palette palette_create(pool *memory);

/* Show it some pictures, choose, and then map any number. */
void palette_learn(palette *table, const uint8_t *pixels, size_t count);
void palette_choose(palette *table);
void palette_map(palette *table, const uint8_t *pixels, size_t count, uint8_t *indices);

#endif
