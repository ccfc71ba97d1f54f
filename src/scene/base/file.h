/* Reading files. */
#ifndef SCENE_FILE_H
#define SCENE_FILE_H

#include "scene/base/text.h"

/* Failures in this header name the file. */
bool file_read(pool *memory, const char *path, size_t limit, bytes *contents);

/* Checks that `path` is a file of at most `limit` bytes, for a reader that opens it itself. */
bool file_check(context *ctx, const char *path, size_t limit);
bool same_file(const char *a, const char *b);

/* `path` as seen from the folder of the file `beside`. Either kind of slash will do. */
char *path_beside(pool *memory, const char *beside, const char *path);

#endif
