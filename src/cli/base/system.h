/* The processors and the terminal. */
#ifndef CLI_SYSTEM_H
#define CLI_SYSTEM_H

#include <stdint.h>

/* The processors that this process may use, up to the number at which threads stop paying. */
uint32_t default_threads(void);

/* Draws a bar when standard error is a terminal. */
void progress_show(const char *label, uint32_t done, uint32_t total);
void progress_clear(void);

#endif
