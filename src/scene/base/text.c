#include "scene/base/text.h"

#include "scene/base/context.h"

#include <string.h>
#include <strings.h>

static size_t put_utf8(char *out, uint32_t code) {
    static const uint32_t lead[] = {0x00, 0xC0, 0xE0, 0xF0};
    size_t more = (size_t)(code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    out[0] = (char)(lead[more] | code >> 6 * more);
    for (size_t i = 1; i <= more; i++) {
        out[i] = (char)(0x80 | (code >> 6 * (more - i) & 0x3F));
    }
    return more + 1;
}

static uint32_t utf16_unit(const unsigned char *at, bool big_endian) {
    return (uint32_t)at[!big_endian] << 8 | at[big_endian];
}

static bytes from_utf16(pool *memory, bytes text, bool big_endian) {
    const unsigned char *in = (const unsigned char *)text.data;
    bytes out = {NEW(memory, char, text.size / 2 * 3 + 1), 0};
    for (size_t i = 0; i + 1 < text.size; i += 2) {
        uint32_t code = utf16_unit(in + i, big_endian);
        if (code >> 10 == 0x36 && i + 3 < text.size) {
            i += 2;
            code = 0x10000 + ((code & 0x3FF) << 10 | (utf16_unit(in + i, big_endian) & 0x3FF));
        }
        out.size += put_utf8(out.data + out.size, code);
    }
    return out;
}

static void unify_line_ends(bytes *text) {
    size_t kept = 0;
    for (size_t i = 0; i < text->size; i++) {
        if (text->data[i] != '\r') {
            text->data[kept++] = text->data[i];
        } else if (text->data[i + 1] != '\n') {
            text->data[kept++] = '\n';
        }
    }
    text->data[kept] = 0;
    text->size = kept;
}

bool text_decode(pool *memory, bytes *text) {
    const char *start = text->data;
    if (text->size >= 2) {
        bool big_endian = !strncmp(start, "\xFE\xFF", 2) || (!start[0] && start[1]);
        bool little_endian = !strncmp(start, "\xFF\xFE", 2) || (start[0] && !start[1]);
        if (big_endian || little_endian) {
            *text = from_utf16(memory, *text, big_endian);
        }
    }
    while (!strncmp(text->data, "\xEF\xBB\xBF", 3)) {
        text->data += 3;
        text->size -= 3;
    }
    if (text->size && text->data[text->size - 1] == '\x1A') { /* DOS's end of file */
        text->data[--text->size] = 0;
    }
    if (strlen(text->data) != text->size) {
        return refuse(memory->ctx, "it is not text in UTF-8 or UTF-16: it holds a zero byte");
    }
    if (memchr(text->data, '\r', text->size)) {
        unify_line_ends(text);
    }
    return true;
}

/* The length of the valid UTF-8 sequence at `in`, or 0. */
static size_t utf8_length(const unsigned char *in) {
    static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
    if (in[0] < 0xC0 || in[0] >= 0xF8) {
        return in[0] < 0x80;
    }
    size_t more = (size_t)1 + (in[0] >= 0xE0) + (in[0] >= 0xF0);
    uint32_t code = in[0] & 0x3FU >> more;
    for (size_t i = 1; i <= more; i++) {
        if (in[i] >> 6 != 2) {
            return 0;
        }
        code = code << 6 | (in[i] & 0x3FU);
    }
    return code >= least[more] && code <= 0x10FFFF && code >> 11 != 0x1B ? more + 1 : 0;
}

char *text_as_utf8(pool *memory, const char *text) {
    char *copy = NEW(memory, char, 2 * strlen(text) + 1);
    char *out = copy;
    for (const unsigned char *in = (const unsigned char *)text; *in;) {
        size_t length = utf8_length(in);
        if (length) {
            memcpy(out, in, length);
            out += length;
            in += length;
        } else {
            out += put_utf8(out, *in++);
        }
    }
    return copy;
}

bool same_ignoring_case(const char *a, const char *b) {
    return strcasecmp(a, b) == 0;
}

bool has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && same_ignoring_case(dot, extension);
}

bool choose(context *ctx, const char *name, const char *const *names, uint32_t *index) {
    char list[MESSAGE_SIZE] = "";
    for (uint32_t i = 0; names[i]; i++) {
        if (same_ignoring_case(name, names[i])) {
            *index = i;
            return true;
        }
        list_name(list, names[i]);
    }
    return refuse(ctx, "\"%.80s\" is not one of: %s", name, list);
}

uint64_t hash_bytes(uint64_t hash, const void *data, size_t size) {
    for (size_t i = 0; i < size; i += sizeof hash) {
        uint64_t word = 0;
        memcpy(&word, (const char *)data + i, size - i < sizeof word ? size - i : sizeof word);
        hash = (hash ^ word) * 0x9E3779B97F4A7C15U + 1;
        hash ^= hash >> 29;
    }
    return hash;
}
