/* With --time, a test of kernels times each entry on every table, and prints the speed-ups.
 * Tables are numbered as in sample_kernels. The emulated one, which is last, is left out. */
#ifndef TWILL_TESTS_TIMING_H
#define TWILL_TESTS_TIMING_H

#include "support/sample.h"

extern bool timing;

/* Sets `timing`, and gives it. */
bool timing_asked(int argc, char **argv);

/* Starts the next pass, or gives false after the last. Each pass must make the same calls, and each
 * call counts at its least, since other programs disturb some. */
bool timing_pass(void);

double timing_clock(void);
void timing_add(size_t entry, uint32_t table, double seconds, uint32_t calls);

#define TIMED(entry, table, calls, call)                                                           \
    do {                                                                                           \
        const double began = timing_clock();                                                       \
        for (uint32_t repeat = 0; repeat < (calls); repeat++)                                      \
            (call);                                                                                \
        timing_add(entry, table, timing_clock() - began, calls);                                   \
    } while (0)

/* Times a short call of one entry of a group, such as `contact`, on every table of `list`. */
#define TIME_EACH(list, group, entry, ...)                                                         \
    for (uint32_t timed = 0; timing && timed + 1 < (list).count; timed++)                          \
    TIMED((offsetof(kernel_table, group.entry) - offsetof(kernel_table, group)) /                  \
              sizeof(void (*)(void)),                                                              \
          timed, 32, (list).tables[timed].group.entry(__VA_ARGS__))

/* Takes the entries' names from the struct `table` in kernels/`table`.h. */
int timing_report(const char *table);

#endif
