#include "constraints/rows.h"

const row_kind *const twill_row_kinds[] = {&twill_contact_rows, &twill_stitch_rows, NULL};
