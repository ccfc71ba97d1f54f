/* What the command tells its user. A function that fails records why and returns false; each
 * caller on the way out may add where. */
#ifndef CLI_MESSAGE_H
#define CLI_MESSAGE_H

#include <stdbool.h>
#include <twill/twill.h>

#ifdef __GNUC__
#define PRINTF_LIKE(at) __attribute__((format(printf, at, (at) + 1)))
#else
#define PRINTF_LIKE(at)
#endif

enum {
    MESSAGE_SIZE = 2048
};

void failure_set(const char *format, ...) PRINTF_LIKE(1);
void failure_prefix(const char *format, ...) PRINTF_LIKE(1);
const char *failure_text(void);

/* Macros, so that a static analyser sees that they are false. */
static inline bool failed(void) {
    return false;
}
#define fail(...) (failure_set(__VA_ARGS__), failed())
#define fail_in(...) (failure_prefix(__VA_ARGS__), failed())

/* Wraps a call of the library: accepted(twill_call(..., library_error())). */
twill_error *library_error(void);
bool accepted(twill_status status);

/* Writes a line to standard error. Control characters from a user's file are shown as '?'. */
void tell(const char *kind, const char *text);

/* Tells the user, and keeps the text for the report. */
void warn(const char *format, ...) PRINTF_LIKE(1);
const char *warning_at(uint32_t index); /* NULL past the last */

/* Adds a name, unless it is there, to a list with commas. A full list ends in "...". */
void list_name(char list[MESSAGE_SIZE], const char *name);

#endif
