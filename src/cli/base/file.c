#include "cli/base/file.h"

#include "cli/base/limits.h"
#include "cli/base/message.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool unwritable(const char *path) {
    return fail("%s: cannot write it: %s", path, strerror(errno));
}

typedef struct pending_file {
    new_file file;
    char target[PATH_MAX];
    char temporary[PATH_MAX]; /* empty for a device or a pipe, which is written directly */
} pending_file;

/* Static, since a signal handler reads them. The report, the snapshot and the trace are extra. */
static pending_file pending[MAX_OUTPUTS + 3];
static volatile sig_atomic_t pending_count;
static const int stop_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};

static void remove_pending(void) {
    for (int i = 0; i < pending_count; i++) {
        (void)unlink(pending[i].temporary);
    }
}

static void on_stop(int number) {
    remove_pending();
    (void)signal(number, SIG_DFL);
    (void)raise(number);
}

static void watch_for_stops(void) {
    static bool watching;
    if (watching) {
        return;
    }
    watching = true;
    (void)atexit(remove_pending);
    (void)signal(SIGXFSZ, SIG_IGN); /* so that the write fails, and is reported */
    for (size_t i = 0; i < sizeof stop_signals / sizeof *stop_signals; i++) {
        if (signal(stop_signals[i], on_stop) == SIG_IGN) {
            (void)signal(stop_signals[i], SIG_IGN);
        }
    }
}

static void mask_stops(int how) {
    sigset_t set;
    (void)sigemptyset(&set);
    for (size_t i = 0; i < sizeof stop_signals / sizeof *stop_signals; i++) {
        (void)sigaddset(&set, stop_signals[i]);
    }
    (void)sigprocmask(how, &set, NULL);
}

/* In the target's folder, since only a rename within one disk is atomic. */
static FILE *open_temporary(const char *target, char temporary[PATH_MAX]) {
    const char *slash = strrchr(target, '/');
    size_t folder = slash ? (size_t)(slash - target) + 1 : 0;
    static const char name[] = ".twill-XXXXXX";
    if (folder + sizeof name > PATH_MAX) {
        errno = ENAMETOOLONG;
        return NULL;
    }
    memmove(temporary, target, folder);
    memcpy(temporary + folder, name, sizeof name);
    int descriptor = mkstemp(temporary);
    return descriptor < 0 ? NULL : fdopen(descriptor, "w+b");
}

static FILE *open_pending(pending_file *entry) {
    struct stat status;
    bool exists = stat(entry->target, &status) == 0;
    if (exists ? access(entry->target, W_OK) != 0 : errno != ENOENT) {
        return NULL;
    }
    if (exists && !S_ISREG(status.st_mode)) {
        return fopen(entry->target, "wb");
    }
    mode_t mask = umask(0);
    (void)umask(mask);
    FILE *stream = open_temporary(entry->target, entry->temporary);
    if (stream) {
        (void)fchmod(fileno(stream), exists ? status.st_mode & 0777 : 0666 & ~mask);
    }
    return stream;
}

bool file_create(const char *path, new_file *file) {
    if ((size_t)pending_count == sizeof pending / sizeof *pending) {
        return fail("%s: there are too many output files", path);
    }
    pending_file *entry = &pending[pending_count];
    entry->temporary[0] = 0;
    if (!realpath(path, entry->target)) { /* a link keeps pointing at the file */
        (void)snprintf(entry->target, PATH_MAX, "%s", path);
    }
    for (int i = 0; i < pending_count; i++) {
        if (pending[i].temporary[0] && !strcmp(pending[i].target, entry->target)) {
            return fail("%s: it is named as two outputs", path);
        }
    }
    watch_for_stops();
    pending_count++;
    *file = entry->file = (new_file){open_pending(entry), path};
    return file->stream || unwritable(path);
}

bool file_create_scratch(const char *path, new_file *file) {
    char temporary[PATH_MAX];
    mask_stops(SIG_BLOCK);
    *file = (new_file){open_temporary(path, temporary), path};
    bool ok = (file->stream && unlink(temporary) == 0) || unwritable(path);
    mask_stops(SIG_UNBLOCK);
    return ok;
}

bool file_write(const new_file *file, const void *data, size_t size) {
    return fwrite(data, 1, size, file->stream) == size || unwritable(file->path);
}

bool file_write_words(const new_file *file, const void *words, size_t count) {
    const uint32_t one = 1;
    if (*(const unsigned char *)&one == 1) {
        return file_write(file, words, 4 * count);
    }
    for (const unsigned char *word = words; count > 0; count--, word += 4) {
        if (!file_write(file, (unsigned char[]){word[3], word[2], word[1], word[0]}, 4)) {
            return false;
        }
    }
    return true;
}

bool file_flush(const new_file *file) {
    return (fflush(file->stream) == 0 && !ferror(file->stream)) || unwritable(file->path);
}

bool files_commit(void) {
    for (int i = 0; i < pending_count; i++) {
        const new_file *file = &pending[i].file;
        if (!file_flush(file) || fclose(file->stream) != 0) {
            return unwritable(file->path);
        }
    }
    bool ok = true;
    mask_stops(SIG_BLOCK);
    for (int i = 0; ok && i < pending_count; i++) {
        const pending_file *entry = &pending[i];
        ok = !entry->temporary[0] || rename(entry->temporary, entry->target) == 0 ||
             unwritable(entry->file.path);
    }
    if (ok) {
        pending_count = 0;
    }
    mask_stops(SIG_UNBLOCK);
    return ok;
}
