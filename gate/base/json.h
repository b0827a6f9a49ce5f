/* cJSON, made strict about trailing text and exact about numbers. */
#pragma once

#include "gate/base/error.h"

#include <cJSON.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cJSON, cJSON_Delete)

enum { JSON_FILE_LIMIT = 256 << 20 };

/* Errors give line and column. */
cJSON *json_parse(const char *text, GError **error);
cJSON *json_read_file(const char *path, GError **error);

/* One line, ended by a newline. */
char *json_print(const cJSON *json);
bool json_write_file(const char *path, const cJSON *json, GError **error);

/* A node that reads back as the same double. NAN is null; infinity is 1e999. */
cJSON *json_create_number(double value);

/* Follows keys parted by dots, as in "pull_request.head.sha". `json` may be NULL. Whatever is
 * absent, or of another type, gives NULL or NAN. */
const cJSON *json_at(const cJSON *json, const char *path);
const char *json_text(const cJSON *json, const char *path);
double json_number(const cJSON *json, const char *path);
