/* Each fuzz_*.c is a libFuzzer target. Linked with replay.c instead, it is a test of its corpus. */
#ifndef TESTS_FUZZ_H
#define TESTS_FUZZ_H

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Like assert, but in every kind of build. */
#define REQUIRE(condition) ((condition) ? (void)0 : broken(#condition, __FILE__, __LINE__))

static inline _Noreturn void broken(const char *condition, const char *file, int line) {
    printf("%s:%d: not so: %s\n", file, line, condition);
    fflush(stdout);
    abort();
}

#endif
