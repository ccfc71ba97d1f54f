/* One small world that has every kind of state, and a script that changes it. What happens in a
 * frame depends only on the world's step count, so a restored world can go on with the script.
 *
 * tests/fixtures holds this world, so what it is made of must never change. */
#ifndef TWILL_TESTS_WARDROBE_H
#define TWILL_TESTS_WARDROBE_H

#include "support/sample.h"

enum {
    CAPE,    /* skinned, leashed and tethered, in wind, on a moving capsule */
    SLEEVE,  /* two woven panels, curved, damped, stitched, loaded and on the levels */
    PLY,     /* lies on a mesh that swells */
    TOP_PLY, /* lies on that, and shares its pattern */
    CURTAIN, /* large enough to split among workers; only if `large` is set */
    WARDROBE_CLOTHS,
    WARDROBE_PATTERNS = TOP_PLY,
    WARDROBE_FRAMES = 12
};

typedef struct wardrobe {
    /* Set before it is opened. Patterns that are NULL are baked, and all are held until it closes.
     */
    twill_world_def def;
    bool large;
    twill_pattern *patterns[WARDROBE_PATTERNS];

    /* Is told the result of each call, and gives true to have it made again. Without it, a call
     * that fails ends the test. */
    bool (*review)(struct wardrobe *w, twill_status status, bool stepped);
    void *user;

    twill_world *world;
    twill_cloth *cloths[WARDROBE_CLOTHS];
    twill_collider *arm, *ground;
    twill_binding *binding;
    twill_error error;
} wardrobe;

wardrobe wardrobe_defaults(void);
void wardrobe_open(wardrobe *w);

/* Plays until the world has taken `frame` steps. */
void wardrobe_play(wardrobe *w, uint32_t frame);

/* Destroys the world and its binding, and leaves the patterns. */
void wardrobe_empty(wardrobe *w);
void wardrobe_close(wardrobe *w);

/* Opens, plays every frame, closes, and gives the last state. */
uint64_t wardrobe_outcome(wardrobe w);

#endif
