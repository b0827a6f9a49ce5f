/* Single HTTP exchanges with GitHub's headers. No redirect is followed and nothing is repeated. */
#pragma once

#include "gate/base/error.h"

typedef struct Http Http;

typedef struct {
    long status;
    GHashTable *headers; /* by their names in lower case */
    GString *body;
} Reply;

/* The token goes to every URL that http_send() is given. */
Http *http_new(const char *token, const char *api_version, double timeout_s);
void http_free(Http *http);

/* `body` is JSON, or NULL. Fails only where no whole reply came. */
Reply *http_send(Http *http, const char *method, const char *url, const char *body, GError **error);

void reply_free(Reply *reply);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reply, reply_free)

/* NULL when absent. */
const char *reply_header(const Reply *reply, const char *name);

/* The target of the Link header's rel="next", or NULL. */
char *reply_next_link(const Reply *reply);
