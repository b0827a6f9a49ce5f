#include "gate/github/marker.h"

char *marker_start(const char *kind, const char *key)
{
    g_autofree char *escaped = g_uri_escape_string(key ? key : "", NULL, FALSE);
    return g_strdup_printf("<!-- perfgate %s key=%s ", kind, escaped);
}

char *marker_field(const char *body, const char *name)
{
    g_autofree char *prefix = g_strdup_printf(" %s=", name);
    const char *found = g_strstr_len(body, (gssize)strcspn(body, ">"), prefix);
    const char *value = found ? found + strlen(prefix) : "";

    return g_strndup(value, strcspn(value, " "));
}

char *marker_prepend(const char *start, const char *fields, const char *text)
{
    return g_strdup_printf("%sv=1 %s -->\n%s", start, fields, text);
}
