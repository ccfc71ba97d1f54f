#include "base/message.h"

#include "base/system.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum {
    MAX_WARNINGS = 100,
    WARNING_SIZE = 512
};

static char failure[2 * MESSAGE_SIZE];
static twill_error last_error;
static char warnings[MAX_WARNINGS][WARNING_SIZE];
static uint32_t warning_count;

void failure_set(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(failure, sizeof failure, format, arguments);
    va_end(arguments);
}

void failure_prefix(const char *format, ...) {
    char place[MESSAGE_SIZE];
    char cause[sizeof failure];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(place, sizeof place, format, arguments);
    va_end(arguments);
    memcpy(cause, failure, sizeof cause);
    failure_set(cause[0] == '[' ? "%s%s" : "%s: %s", place, cause);
}

const char *failure_text(void) {
    return failure;
}

twill_error *library_error(void) {
    return &last_error;
}

bool accepted(twill_status status) {
    return status == TWILL_OK || fail("%s", last_error.message);
}

void tell(const char *kind, const char *text) {
    char line[sizeof failure];
    (void)snprintf(line, sizeof line, "%s", text);
    for (char *c = line; *c; c++) {
        if ((unsigned char)*c < ' ' || *c == 0x7F) {
            *c = '?';
        }
    }
    progress_clear();
    (void)fprintf(stderr, "twill: %s: %s\n", kind, line);
}

void warn(const char *format, ...) {
    if (warning_count == MAX_WARNINGS) {
        return;
    }
    char *text = warnings[warning_count++];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, WARNING_SIZE, format, arguments);
    va_end(arguments);
    if (warning_count == MAX_WARNINGS) {
        (void)snprintf(text, WARNING_SIZE, "there are more warnings, which are not shown");
    }
    tell("warning", text);
}

const char *warning_at(uint32_t index) {
    return index < warning_count ? warnings[index] : NULL;
}

void list_name(char list[MESSAGE_SIZE], const char *name) {
    size_t used = strlen(list);
    for (const char *at = strstr(list, name); at && *at; at = strstr(at + 1, name)) {
        const char *end = at + strlen(name);
        if (end == at || ((at == list || at[-1] == ' ') && (!*end || *end == ','))) {
            return;
        }
    }
    int length = snprintf(list + used, MESSAGE_SIZE - used, "%s%s", used ? ", " : "", name);
    if (length < 0 || (size_t)length >= MESSAGE_SIZE - used) {
        memcpy(list + MESSAGE_SIZE - sizeof "...", "...", sizeof "...");
    }
}
