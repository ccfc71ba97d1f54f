#include "cli/base/system.h"

#include "scene/play/simulation.h"

#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <unistd.h>

enum {
    MOST_DEFAULT_THREADS = 8,
    BAR_WIDTH = 30
};

static bool bar_is_drawn;

uint32_t default_threads(void) {
    long count = sysconf(_SC_NPROCESSORS_ONLN);
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
        count = CPU_COUNT(&allowed);
    }
#endif
    count = count < MOST_DEFAULT_THREADS ? count : MOST_DEFAULT_THREADS;
    return count > 1 ? (uint32_t)count : 1;
}

void progress_show(const char *label, uint32_t done, uint32_t total) {
    static int terminal = -1;
    static double next_time;
    if (terminal < 0) {
        terminal = isatty(STDERR_FILENO);
    }
    if (!terminal || total == 0 || clock_seconds() < next_time) {
        return;
    }
    next_time = clock_seconds() + 0.1;
    char bar[BAR_WIDTH + 1] = "";
    for (uint64_t i = 0; i < BAR_WIDTH; i++) {
        bar[i] = i * total < (uint64_t)done * BAR_WIDTH ? '#' : '.';
    }
    (void)fprintf(stderr, "\r%s [%s] %u/%u\033[K", label, bar, done, total);
    bar_is_drawn = true;
}

void progress_clear(void) {
    if (bar_is_drawn) {
        (void)fputs("\r\033[K", stderr);
        bar_is_drawn = false;
    }
}
