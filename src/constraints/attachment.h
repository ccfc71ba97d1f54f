/* The rows of attachments. They may join islands, so each call but the load takes the first of the
 * islands that step together. */
#ifndef TWILL_CONSTRAINTS_ATTACHMENT_H
#define TWILL_CONSTRAINTS_ATTACHMENT_H

#include "model/attachment.h"
#include "model/island.h"

/* Before prediction: notes in each attached cloth whether anything holds any of them up. */
void twill_survey_attachments(const island *first);

/* After prediction, and after every sweep. */
void twill_begin_attachments(const island *first);
void twill_update_attachments(const island *first);

/* After the last: gives attached cloths that nothing touches the momentum that they should have. */
void twill_end_attachments(const island *first);

#endif
