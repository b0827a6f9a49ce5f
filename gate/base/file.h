/* Whole files. Errors name the path. */
#pragma once

#include "gate/base/error.h"

/* The bytes, NUL-terminated; `length` may be NULL. A file above `limit` is refused, and an absent
 * one is ERROR_MISSING. */
char *file_read(const char *path, size_t limit, size_t *length, GError **error);

/* Creates the folders and replaces the file in one step. A length of -1 means up to the NUL. */
bool file_write(const char *path, const char *bytes, gssize length, GError **error);

bool file_make_folder(const char *path, GError **error);

/* Removes a file or folder, read-only parts too, and follows no link. Absent counts as removed. */
bool file_remove_tree(const char *path, GError **error);

/* Sets the error from errno, as "cannot VERB PATH: cause", and returns false. */
bool file_fail(GError **error, const char *verb, const char *path);
