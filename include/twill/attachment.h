/* Attachments between two cloths. See twill.h for the rules that all calls share. */
#ifndef TWILL_ATTACHMENT_H
#define TWILL_ATTACHMENT_H

#include "query.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Holds a spot of one cloth to a spot of another, and pulls on both. */
typedef struct twill_attachment {
    twill_spot spot, other_spot;
    float length; /* m by which they may be apart, as on a string; 0 joins them */
} twill_attachment;

/* Sets all that holds these two cloths or ropes together; a `count` of 0 parts them. Spots that are
 * too far apart close at the sewing speed. A cloth that is paused, or only follows its pose, holds
 * the other and is not pulled. Destroying either parts them. */
TWILL_API twill_status twill_cloth_attach(twill_cloth *cloth, twill_cloth *other,
                                          const twill_attachment *attachments, uint32_t count,
                                          twill_error *error);

#ifdef __cplusplus
}
#endif

#endif
