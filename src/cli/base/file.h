/* Writing files. Each new file is written under a temporary name, and takes its own only when
 * all of them are complete, so a run that fails or is stopped leaves earlier files whole. */
#ifndef CLI_FILE_H
#define CLI_FILE_H

#include "scene/base/file.h"

#include <stdio.h>

/* Failures in this header name the file. */
typedef struct new_file {
    FILE *stream;
    const char *path;
} new_file;

bool file_create(const char *path, new_file *file);

/* A nameless file on the same disk as `path`, for data that must wait. Close it with fclose. */
bool file_create_scratch(const char *path, new_file *file);
bool file_write(const new_file *file, const void *data, size_t size);

/* Writes 32-bit values, least significant byte first. */
bool file_write_words(const new_file *file, const void *words, size_t count);

/* Fails if anything written so far did not reach the file. */
bool file_flush(const new_file *file);

/* Closes every new file and gives each its name. Those not committed are removed at exit. */
bool files_commit(void);

#endif
