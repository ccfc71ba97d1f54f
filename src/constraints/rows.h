/* The kinds of row that are not in the colouring. Such a row adds its force and stiffness to the
 * particles' loads before a sweep, and each visit takes its particle's load. */
#ifndef TWILL_CONSTRAINTS_ROWS_H
#define TWILL_CONSTRAINTS_ROWS_H

#include "base/stream.h"
#include "model/island.h"

/* Each works on all of an island's rows of one kind. Any may be NULL. */
typedef struct row_kind {
    void (*begin)(const island *isle);  /* after prediction: finds the rows, and starts them */
    void (*load)(const island *isle);   /* before a sweep: adds them to the particles' loads */
    void (*update)(const island *isle); /* after a sweep: moves their multipliers */
    void (*end)(const island *isle);    /* after the last sweep */
    void (*save)(twill_world *world, stream *s); /* writes or reads what outlasts a step */
} row_kind;

extern const row_kind twill_contact_rows, twill_quick_rows, twill_stitch_rows, twill_rope_rows,
    twill_attachment_rows, twill_body_rows;

/* Every kind, and then NULL. They end in the opposite order, so contact has the last word. */
extern const row_kind *const twill_row_kinds[];

#endif
