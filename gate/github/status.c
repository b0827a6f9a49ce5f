#include "gate/github/status.h"

#include "gate/base/text.h"

enum { DESCRIPTION_LIMIT = 140 };

/* GitHub refuses characters that take four bytes. */
static char *fit_description(const char *text)
{
    g_autofree char *line = text_one_line(text);
    bool cut = g_utf8_strlen(line, -1) > DESCRIPTION_LIMIT;
    GString *fitted = g_string_new(NULL);

    if (cut)
        *g_utf8_offset_to_pointer(line, DESCRIPTION_LIMIT - 1) = '\0';
    for (const char *at = line; *at; at = g_utf8_next_char(at))
        g_string_append_unichar(fitted, g_utf8_get_char(at) > 0xFFFF ? '?' : g_utf8_get_char(at));
    return g_string_free(g_string_append(fitted, cut ? "…" : ""), FALSE);
}

/* A repeat is harmless: the last status of a context is the one that counts. */
static bool send_status(Api *api, void *data, GError **error)
{
    const Status *status = data;
    g_autofree char *path = g_strconcat("statuses/", status->commit, NULL);
    g_autofree char *description = fit_description(status->description);
    g_autoptr(cJSON) body = cJSON_CreateObject();

    cJSON_AddStringToObject(body, "state", status->state);
    cJSON_AddStringToObject(body, "context", status->context);
    cJSON_AddStringToObject(body, "description", description);
    if (status->url)
        cJSON_AddStringToObject(body, "target_url", status->url);
    return api_write(api, "POST", path, body, error);
}

bool status_publish(Api *api, const Status *status, GError **error)
{
    return api_persist(api, send_status, (void *)status, error);
}
