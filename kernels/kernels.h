/* One table of every kernel, filled for an instruction set at run time. */
#ifndef TWILL_KERNELS_KERNELS_H
#define TWILL_KERNELS_KERNELS_H

#include "kernels/attachment_kernels.h"
#include "kernels/body_kernels.h"
#include "kernels/cloth_kernels.h"
#include "kernels/contact_kernels.h"
#include "kernels/fusing.h"
#include "kernels/level_kernels.h"
#include "kernels/query_kernels.h"
#include "kernels/quick_kernels.h"
#include "kernels/rope_kernels.h"

typedef struct kernel_table {
    cloth_kernels cloth;
    contact_kernels contact;
    quick_kernels quick;
    level_kernels levels;
    query_kernels query;
    body_kernels bodies, bodies_3d; /* for any n, and the same with n fixed */
    rope_kernels rope;
    attachment_kernels attachments;
    bool (*fuses)(void);
} kernel_table;

void twill_reference_kernels(kernel_table *table);
void twill_wide128_kernels(kernel_table *table);
void twill_wide256_kernels(kernel_table *table);
void twill_wide512_kernels(kernel_table *table);

/* The 512-bit body on emulated lanes. Only the tests build it. */
void twill_emulated512_kernels(kernel_table *table);

#endif
