#include "scene/base/file.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool unreadable(context *ctx, const char *path) {
    return refuse(ctx, "%s: cannot read it: %s", path, strerror(errno));
}

static bool measure(context *ctx, const char *path, size_t limit, size_t *size) {
    struct stat status;
    if (stat(path, &status) != 0 || access(path, R_OK) != 0) {
        return unreadable(ctx, path);
    }
    if (!S_ISREG(status.st_mode)) {
        return refuse(ctx, "%s: it is %s", path,
                      S_ISDIR(status.st_mode) ? "a folder" : "not a file");
    }
    if ((uint64_t)status.st_size > limit) {
        return refuse(ctx, "%s: it has %lld bytes, and the limit is %zu MiB", path,
                      (long long)status.st_size, limit >> 20);
    }
    *size = (size_t)status.st_size;
    return true;
}

bool file_check(context *ctx, const char *path, size_t limit) {
    size_t size;
    return measure(ctx, path, limit, &size);
}

bool file_read(pool *memory, const char *path, size_t limit, bytes *contents) {
    if (!measure(memory->ctx, path, limit, &contents->size)) {
        return false;
    }
    contents->data = NEW(memory, char, contents->size + 1);
    FILE *stream = fopen(path, "rb");
    if (!stream) {
        return unreadable(memory->ctx, path);
    }
    contents->size = fread(contents->data, 1, contents->size, stream);
    bool ok = !ferror(stream) || unreadable(memory->ctx, path);
    (void)fclose(stream);
    return ok;
}

bool same_file(const char *a, const char *b) {
    struct stat first;
    struct stat second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

char *path_beside(pool *memory, const char *beside, const char *path) {
    const char *slash = strrchr(beside, '/');
    size_t folder = slash && path[0] != '/' ? (size_t)(slash - beside) + 1 : 0;
    size_t size = folder + strlen(path) + 1;
    char *joined = NEW(memory, char, size);
    (void)snprintf(joined, size, "%.*s%s", (int)folder, beside, path);
    if (access(joined, F_OK) != 0) {
        for (char *c = strchr(joined + folder, '\\'); c; c = strchr(c, '\\')) {
            *c = '/';
        }
    }
    return joined;
}
