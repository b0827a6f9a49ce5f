/* GitHub's REST API for the repository that the GITHUB_* variables name.
 *
 * Paths are relative to that repository. The token goes to the origin of GITHUB_API_URL and
 * nowhere else. All waiting and all failed requests of one Api draw on one allowance of time.
 * 401 and a 403 that is no rate limit are ERROR_DENIED, and 404 is ERROR_MISSING. */
#pragma once

#include "gate/base/json.h"

typedef struct Api Api;

/* Without the address or the repository, ERROR_MISSING; without a token, ERROR_DENIED. */
Api *api_open(GError **error);
void api_free(Api *api);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Api, api_free)

/* Reads are repeated until they succeed or the allowance ends. api_list() joins all pages. */
cJSON *api_get(Api *api, const char *path, GError **error);
cJSON *api_list(Api *api, const char *path, GError **error);

/* One attempt, since a write that failed may have been stored. `body` may be NULL. */
bool api_write(Api *api, const char *method, const char *path, const cJSON *body, GError **error);

/* As api_write() for a POST, and returns what it made. */
cJSON *api_create(Api *api, const char *path, const cJSON *body, GError **error);

/* Runs `step` again, after the wait that GitHub asks for, for as long as it fails on a request that
 * may yet succeed. A step looks at what is there before it writes. */
typedef bool ApiStep(Api *api, void *data, GError **error);
bool api_persist(Api *api, ApiStep *step, void *data, GError **error);

/* Whom the token writes as. A later api_create() may correct it. */
const char *api_login(Api *api, GError **error);

/* The body of a comment or an issue, if api_login() wrote it and it starts with `marker`. */
const char *api_own_text(const Api *api, const cJSON *item, const char *marker);

/* An id or a number; 0 when absent. */
guint64 api_id(const cJSON *json, const char *path);
