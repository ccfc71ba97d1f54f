#include "shared.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

uint32_t take(source *from, uint32_t choices) {
    uint32_t value = 0;
    for (uint64_t range = 1; range < choices && from->size > 0; range *= 256, from->size--) {
        value = value << 8 | *from->data++;
    }
    return value % choices;
}

float take_number(source *from, float usual) {
    static const float odd[] = {0, -1, 1e-38F, 1e-20F, 1e-7F, 1e4F, 9e8F, 3e38F, INFINITY, NAN};
    uint32_t choice = take(from, 256);
    return choice < 246 ? usual * (1 + (float)choice / 64) : odd[choice - 246];
}

void take_vector(source *from, float size, float out[3]) {
    for (int k = 0; k < 3; k++) {
        float number = take_number(from, 1);
        bool plain = number >= 1 && number < 5;
        out[k] = plain ? size * (number < 3 ? number - 1 : number - 5) : number;
    }
}

const stored_quilt old_quilts[OLD_QUILTS] = {
    {"quilt3", 3, 7}, {"quilt25", 25, 6}, {"double_quilt12", 12, 6}};

saved read_stored(const stored_quilt *stored, const char *kind) {
    char path[512];
    snprintf(path, sizeof path, FIXTURES "/v1/%s.%s", stored->stem, kind);
    FILE *file = fopen(path, "rb");
    REQUIRE(file && fseek(file, 0, SEEK_END) == 0);
    saved found = {.size = (size_t)ftell(file)};
    found.bytes = malloc(found.size);
    REQUIRE(found.bytes && fseek(file, 0, SEEK_SET) == 0 &&
            fread(found.bytes, 1, found.size, file) == found.size);
    fclose(file);
    return found;
}

/* Both formats end with a hash of all before it: words of 8 bytes, then the bytes left over. */
static void mend_checksum(saved *file) {
    uint64_t hash = 0xCBF29CE484222325U;
    for (size_t i = 0, width = 0; i + 8 < file->size; i += width) {
        uint64_t word = 0;
        width = i + 16 <= file->size ? 8 : 1;
        memcpy(&word, file->bytes + i, width);
        hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
        hash ^= hash >> 32;
    }
    for (size_t i = 0; i < 8 && file->size >= 8; i++) {
        file->bytes[file->size - 8 + i] = (uint8_t)(hash >> 8 * i);
    }
}

/* The bytes before `head`, and then those from `tail` on. */
static void splice(saved *file, size_t head, size_t tail) {
    saved joined = {malloc(head + file->size - tail), head + file->size - tail};
    REQUIRE(joined.bytes);
    memcpy(joined.bytes, file->bytes, head);
    memcpy(joined.bytes + head, file->bytes + tail, file->size - tail);
    free(file->bytes);
    *file = joined;
}

static void take_edit(source *from, saved *file) {
    uint32_t kind = take(from, 9);
    size_t at = 4 * (size_t)take(from, (uint32_t)(file->size / 4 - 1));
    at += take(from, 4); /* version 2 has numbers of one and two bytes */
    size_t later = at + 4 * (size_t)take(from, 256);
    later = later < file->size - 4 ? later : file->size - 4;
    uint32_t word;
    memcpy(&word, file->bytes + at, 4);
    if (kind < 2) {
        word = (uint32_t)(later - at) / 4;
    } else if (kind < 4) {
        word += take(from, 16) - 8;
    } else if (kind == 4) {
        word ^= 1U << take(from, 32);
    } else if (kind == 5) {
        float number = take_number(from, 0.1F);
        memcpy(&word, &number, 4);
    }
    if (kind == 8) { /* a value that is sound elsewhere, such as the index that marks padding */
        memcpy(&word, file->bytes + later, 4);
    }
    memcpy(file->bytes + at, &word, 4);
    if (kind == 6 || kind == 7) {
        splice(file, kind == 6 ? at : later, kind == 6 ? later : at);
    }
}

void take_damage(source *from, saved *file) {
    uint64_t stored;
    memcpy(&stored, file->bytes + file->size - 8, 8);
    mend_checksum(file);
    REQUIRE(memcmp(&stored, file->bytes + file->size - 8, 8) == 0); /* or nothing would get past */
    bool mend = take(from, 32) < 31;
    for (uint32_t edits = take(from, 8); edits > 0 && file->size >= 32; edits--) {
        take_edit(from, file);
    }
    if (mend && file->size >= 24) {
        memcpy(file->bytes + 16, &(uint64_t){file->size}, 8);
        mend_checksum(file);
    }
}

/* Bytes from a fixed generator, kept below the values that choose odd numbers. */
source recipe(uint32_t index) {
    static uint8_t bytes[1024];
    uint32_t state = index + 1;
    for (size_t i = 0; i < sizeof bytes; i++) {
        state = state * 1664525 + 1013904223;
        bytes[i] = (uint8_t)((state >> 16) % 240);
    }
    return (source){bytes, sizeof bytes};
}
