#include "cli/base/message.h"
#include "cli/base/system.h"
#include "cli/output/report.h"

#include <stdlib.h>

bool profile_add(twill_profile *total, const simulation *sim) {
    twill_profile step = {.size = sizeof step};
    if (!accepted(twill_world_get_profile(sim->world, &step, library_error()))) {
        return false;
    }
    step.step_seconds += total->step_seconds;
    step.visits += total->visits;
    step.contacts += total->contacts;
    for (int i = 0; twill_phase_name((twill_phase)i); i++) {
        step.phase_seconds[i] += total->phase_seconds[i];
        step.phase_calls[i] += total->phase_calls[i];
    }
    *total = step;
    return true;
}

void profile_print(const twill_profile *total, const simulation *sim) {
    double frames = greater(sim->steps_taken, 1);
    double all = 1e-12;
    for (int i = 0; twill_phase_name((twill_phase)i); i++) {
        all += total->phase_seconds[i];
    }
    printf("%-10s %10s %7s %12s\n", "phase", "ms/frame", "share", "calls/frame");
    for (int i = 0; twill_phase_name((twill_phase)i); i++) {
        printf("%-10s %10.3f %6.1f%% %12.1f\n", twill_phase_name((twill_phase)i),
               1e3 * total->phase_seconds[i] / frames, 100 * total->phase_seconds[i] / all,
               total->phase_calls[i] / frames);
    }
    printf("%-10s %10.3f\n\n", "step", 1e3 * total->step_seconds / frames);
    printf("cloths %u (%u asleep), particles %llu, rows %llu, colours %u, lanes %.0f%% full\n",
           total->cloths, total->sleeping_cloths, (unsigned long long)total->particles,
           (unsigned long long)total->rows, total->colours, 100 * total->lane_occupancy);
    printf("in a mean frame: contacts %.0f, visits %.0f; memory %.2f MiB\n",
           (double)total->contacts / frames, (double)total->visits / frames,
           (double)total->bytes / (1 << 20));
}

typedef struct trace_event {
    const char *name;
    double time;
    char phase;
} trace_event;

typedef struct trace_track {
    trace_event *events; /* not from a pool, since workers record at once */
    size_t count, room;
    char apart[64]; /* keeps two workers off one cache line */
} trace_track;

static void record(trace *t, const char *name, uint32_t worker, char phase) {
    trace_track *track = &t->tracks[worker];
    if (track->count == track->room) {
        track->room = 2 * track->room + 64;
        trace_event *moved = realloc(track->events, track->room * sizeof *moved);
        if (!moved) {
            out_of_memory();
        }
        track->events = moved;
    }
    track->events[track->count++] = (trace_event){name, clock_seconds(), phase};
}

static void record_begin(void *user, const char *name, uint32_t worker) {
    record(user, name, worker, 'B');
}

static void record_end(void *user, const char *name, uint32_t worker) {
    record(user, name, worker, 'E');
}

bool trace_begin(trace *t, const char *path, twill_world_def *def) {
    if (!file_create(path, &t->file)) {
        return false;
    }
    t->start = clock_seconds();
    t->tracks = calloc(def->threads, sizeof *t->tracks);
    if (!t->tracks) {
        out_of_memory();
    }
    t->track_count = def->threads;
    def->profiler = (twill_profiler){record_begin, record_end, t};
    (void)fputs("{\"displayTimeUnit\":\"ms\",\"traceEvents\":[\n"
                "{\"name\":\"process_name\",\"ph\":\"M\",\"pid\":1,\"args\":{\"name\":\"twill\"}}",
                t->file.stream);
    for (uint32_t i = 0; i < t->track_count; i++) {
        (void)fprintf(t->file.stream,
                      ",\n{\"name\":\"thread_name\",\"ph\":\"M\",\"pid\":1,\"tid\":%u,"
                      "\"args\":{\"name\":\"worker %u\"}}",
                      i + 1, i);
    }
    return true;
}

bool trace_flush(trace *t) {
    for (uint32_t i = 0; i < t->track_count; i++) {
        trace_track *track = &t->tracks[i];
        for (size_t k = 0; k < track->count; k++) {
            trace_event event = track->events[k];
            (void)fprintf(t->file.stream,
                          ",\n{\"name\":\"%s\",\"ph\":\"%c\",\"pid\":1,\"tid\":%u,\"ts\":%.3f}",
                          event.name, event.phase, i + 1, 1e6 * (event.time - t->start));
        }
        track->count = 0;
    }
    return file_flush(&t->file);
}

bool trace_end(trace *t) {
    return trace_flush(t) && file_write(&t->file, "\n]}\n", 4);
}

void trace_free(trace *t) {
    for (uint32_t i = 0; i < t->track_count; i++) {
        free(t->tracks[i].events);
    }
    free(t->tracks);
}
