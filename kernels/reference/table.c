#include "kernels/kernels.h"

void twill_reference_kernels(kernel_table *table) {
    table->fuses = twill_reference_fuses;
    twill_reference_motion(&table->cloth);
    twill_reference_momentum(&table->cloth);
    twill_reference_rows(&table->cloth);
    twill_reference_strands(&table->cloth);
    twill_reference_weave(&table->cloth);
    twill_reference_visit(&table->cloth);
    twill_reference_surface(&table->cloth);
    twill_reference_stitches(&table->cloth);
    twill_reference_character(&table->cloth);
    twill_reference_query(&table->query);
    twill_reference_controls(&table->cloth);
    twill_reference_rope(&table->rope);
    twill_reference_attachments(&table->attachments);
    twill_reference_contact(&table->contact);
    twill_reference_quick_plies(&table->quick);
    twill_reference_quick_colliders(&table->quick);
    twill_reference_quick_rows(&table->quick);
    twill_reference_level_cloth(&table->levels);
    twill_reference_level_search(&table->levels);
    twill_reference_level_groups(&table->levels);
    twill_reference_bodies(&table->bodies);
    twill_reference_bodies_3d(&table->bodies_3d);
}
