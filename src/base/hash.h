/* A hash that saved files hold, so it must never change. */
#ifndef TWILL_BASE_HASH_H
#define TWILL_BASE_HASH_H

#include <stddef.h>
#include <stdint.h>

/* Compilers turn this into one move. */
static inline uint32_t load_word(const uint8_t *at) {
    return at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}

/* The checksum, and the state hash. It takes 8 bytes at a time, since a host that rolls back pays
 * for it in every frame. Start with HASH_START. */
#define HASH_START 0xCBF29CE484222325ULL
uint64_t twill_hash(uint64_t hash, const void *bytes, size_t count);

#endif
