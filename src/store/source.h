/* A pattern's source: the definition that it was baked from, which is all that its file holds. */
#ifndef TWILL_STORE_SOURCE_H
#define TWILL_STORE_SOURCE_H

#include "bake/rope.h"
#include "store/file.h"
#include "store/v1/v1.h"

/* What tells a snapshot whether this is its pattern, whatever the baker has made of it. */
typedef struct pattern_identity {
    uint64_t hash; /* of the counts and the fabrics */
    double shape;  /* m, a mean of the coordinates with scattered weights */
    double area;   /* m^2 */
} pattern_identity;

/* The baked pattern has the positions nearly as they were given, so only corrections are kept. */
typedef struct pattern_source {
    pattern_identity identity;
    double shape_tolerance; /* m */
    uint64_t hash;          /* of every bit */
    uint8_t *bytes;         /* the corrections, and then the file's sections after the positions */
    size_t correction_bytes, size;
} pattern_source;

extern const format twill_pattern_format;

/* A source as arrays. Reading takes them from `scratch`, and gives packed positions. */
typedef struct unpacked_source {
    twill_pattern_def *def; /* has fabrics */
    v1_order *order;        /* has no particles, unless it came from release 1.0's file */
    heap *scratch;
    uint32_t *last_corners; /* for writing UVs: one for each vertex */
    line_list *lines;       /* of a rope */
} unpacked_source;

/* Reads an unpacked_source, or writes all of it but the positions. It takes no STREAM_CHECK. */
void twill_transfer_source(void *object, stream *s);

/* Version 1 or 2 of a pattern. `pattern->def` keeps what the file lacks. */
twill_status twill_unpack_source(const void *buffer, size_t bytes, heap *scratch,
                                 v1_pattern *pattern, line_list *lines, twill_error *error);

/* The figures of a fabric, in the order in which files hold them. A new one goes last. */
enum {
    FIRST_FABRIC_FIGURES = 11,
    FABRIC_FIGURES = 11
};
float *twill_fabric_figure(twill_fabric *fabric, uint32_t index);

#endif
