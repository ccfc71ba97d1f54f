/* What a run says about itself: the report, the profile table and the trace. */
#ifndef CLI_REPORT_H
#define CLI_REPORT_H

#include "cli/base/file.h"
#include "scene/play/simulation.h"

#include <jansson.h>

/* A JSON string of any bytes. */
json_t *json_text(const char *text);

/* The mean wall time of a frame's step. */
double step_milliseconds(const simulation *sim);

/* `step_times` has the seconds of each step. */
bool report_write(const new_file *file, const simulation *sim, const float *step_times,
                  bool with_contacts);

/* Adds the last step to `total`, which starts as zeros. */
bool profile_add(twill_profile *total, const simulation *sim);
void profile_print(const twill_profile *total, const simulation *sim);

/* Chrome's trace format, which Perfetto opens. Each worker keeps its own events during a step, and
 * trace_flush writes them between steps. */
typedef struct trace {
    new_file file;
    double start;
    struct trace_track *tracks;
    uint32_t track_count;
} trace;

/* Sets the world's profiler, so `t` must stay where it is. */
bool trace_begin(trace *t, const char *path, twill_world_def *def);
bool trace_flush(trace *t);
bool trace_end(trace *t);
void trace_free(trace *t);

#endif
