#include "constraints/rows.h"

static void on_exact_part(const island *isle, void (*stage)(const island *isle)) {
    const island part = exact_part(isle);
    stage(&part);
}

static void begin_exact(const island *isle) {
    on_exact_part(isle, twill_contact_rows.begin);
}

static void load_exact(const island *isle) {
    on_exact_part(isle, twill_contact_rows.load);
}

static void update_exact(const island *isle) {
    on_exact_part(isle, twill_contact_rows.update);
}

static void end_exact(const island *isle) {
    on_exact_part(isle, twill_contact_rows.end);
}

static void save_exact(twill_world *world, stream *s) {
    twill_contact_rows.save(world, s);
}

/* Exact contact never sees an island's quick cloths. */
static const row_kind exact_rows = {begin_exact, load_exact, update_exact, end_exact, save_exact};

const row_kind *const twill_row_kinds[] = {&exact_rows,
                                           &twill_quick_rows,
                                           &twill_stitch_rows,
                                           &twill_rope_rows,
                                           &twill_attachment_rows,
                                           &twill_body_rows,
                                           NULL};
