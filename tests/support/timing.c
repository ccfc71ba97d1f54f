#include "support/timing.h"

#include "base/system.h"

#include <stdio.h>
#include <string.h>

enum {
    MOST_ENTRIES = 64,
    MOST_TABLES = 4,
    MOST_SAMPLES = 1024,
    PASSES = 3
};

bool timing;
static float least[MOST_ENTRIES][MOST_TABLES][MOST_SAMPLES]; /* s for a call */
static uint32_t counts[MOST_ENTRIES][MOST_TABLES];
static int pass;

bool timing_asked(int argc, char **argv) {
    timing = argc == 2 && strcmp(argv[1], "--time") == 0;
    return timing;
}

bool timing_pass(void) {
    if (pass == PASSES)
        return false;
    pass++;
    memset(counts, 0, sizeof counts);
    return true;
}

double timing_clock(void) {
    return twill_clock();
}

void timing_add(size_t entry, uint32_t table, double seconds, uint32_t calls) {
    assert_true(entry < MOST_ENTRIES && table < MOST_TABLES);
    if (counts[entry][table] == MOST_SAMPLES)
        return;
    float *sample = &least[entry][table][counts[entry][table]++];
    if (pass == 1 || seconds / calls < *sample)
        *sample = (float)(seconds / calls);
}

static double mean_seconds(size_t entry, uint32_t table) {
    double mean = 0;
    for (uint32_t k = 0; k < counts[entry][table]; k++)
        mean += (double)least[entry][table][k] / counts[entry][table];
    return mean;
}

static void print_row(size_t entry, const char *name, uint32_t tables) {
    const double reference = mean_seconds(entry, 0);
    printf("%-20.*s", (int)strcspn(name, ");"), name);
    if (counts[entry][0] == 0) {
        puts("  not timed");
        return;
    }
    printf(" %10.0f", 1e9 * reference);
    for (uint32_t k = 1; k < tables; k++)
        printf(" %7.1fx", reference / mean_seconds(entry, k));
    puts("");
}

int timing_report(const char *table) {
    char line[512];
    char opening[64];
    snprintf(line, sizeof line, KERNELS "/%s.h", table);
    snprintf(opening, sizeof opening, "typedef struct %s {\n", table);
    FILE *header = fopen(line, "r");
    if (!header) {
        perror(line);
        return 1;
    }
    twill_isa isas[MOST_TABLES];
    const uint32_t tables = twill_isa_list(isas, MOST_TABLES);
    printf("%-20s %10s", table, "scalar, ns");
    for (uint32_t k = 1; k < tables; k++)
        printf(" %8s", twill_isa_name(isas[k]));
    puts("");
    while (fgets(line, sizeof line, header) && strcmp(line, opening) != 0) {
    }
    for (size_t entry = 0; fgets(line, sizeof line, header) && line[0] != '}';)
        if (strspn(line, " ") == 4 && line[4] != '/')
            print_row(entry++, strchr(line, '*') + 1, tables);
    fclose(header);
    return 0;
}
