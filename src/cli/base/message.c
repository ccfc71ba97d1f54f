#include "cli/base/message.h"

#include "cli/base/system.h"

#include <stdio.h>
#include <stdlib.h>

static context own;

context *command_context(void) {
    return &own;
}

const char *failure_text(void) {
    return own.failure.message;
}

twill_error *library_error(void) {
    return &own.library;
}

bool accepted(twill_status status) {
    return succeeded(&own, status);
}

twill_scene_error *scene_error(void) {
    return &own.failure;
}

void tell(const char *kind, const char *text) {
    char line[sizeof own.failure.message];
    (void)snprintf(line, sizeof line, "%s", text);
    for (char *c = line; *c; c++) {
        if ((unsigned char)*c < ' ' || *c == 0x7F) {
            *c = '?';
        }
    }
    progress_clear();
    (void)fprintf(stderr, "twill: %s: %s\n", kind, line);
}

void out_of_memory(void) {
    tell("error", "out of memory");
    exit(1);
}
