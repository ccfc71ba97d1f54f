#include "base/hash.h"

/* One to one in the hash and in the word, so a change to a single word always shows. */
static uint64_t mixed(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9E3779B97F4A7C15ULL;
    return hash ^ hash >> 32;
}

uint64_t twill_hash(uint64_t hash, const void *bytes, size_t count) {
    const uint8_t *at = bytes;
    for (; count >= 8; count -= 8, at += 8)
        hash = mixed(hash, load_word(at) | (uint64_t)load_word(at + 4) << 32);
    for (; count > 0; count--)
        hash = mixed(hash, *at++);
    return hash;
}
