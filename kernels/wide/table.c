#include "kernels/lanes/lanes.h"

#include "kernels/kernels.h"

void WIDE(_kernels)(kernel_table *table) {
    table->fuses = WIDE(_fuses);
    WIDE(_motion)(&table->cloth);
    WIDE(_momentum)(&table->cloth);
    WIDE(_rows)(&table->cloth);
    WIDE(_strands)(&table->cloth);
    WIDE(_weave)(&table->cloth);
    WIDE(_visit)(&table->cloth);
    WIDE(_surface)(&table->cloth);
    WIDE(_stitches)(&table->cloth);
    WIDE(_character)(&table->cloth);
    WIDE(_query)(&table->query);
    WIDE(_controls)(&table->cloth);
    WIDE(_rope)(&table->rope);
    WIDE(_attachments)(&table->attachments);
    WIDE(_contact)(&table->contact);
    WIDE(_quick_plies)(&table->quick);
    WIDE(_quick_colliders)(&table->quick);
    WIDE(_quick_rows)(&table->quick);
    WIDE(_level_cloth)(&table->levels);
    WIDE(_level_search)(&table->levels);
    WIDE(_level_groups)(&table->levels);
    WIDE(_bodies)(&table->bodies);
    WIDE(_bodies_3d)(&table->bodies_3d);
}
