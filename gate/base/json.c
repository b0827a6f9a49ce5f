#include "gate/base/json.h"

#include "gate/base/file.h"

#include <math.h>

cJSON *json_parse(const char *text, GError **error)
{
    const char *end = text;
    cJSON *json = cJSON_ParseWithOpts(text, &end, true);
    if (json)
        return json;

    size_t line = 1;
    const char *line_start = text;
    for (const char *at = text; at < end; at++)
        if (*at == '\n') {
            line++;
            line_start = at + 1;
        }
    error_fail(error, "line %zu, column %td: %s", line, end - line_start + 1,
               *end ? "not valid JSON" : "the JSON ends too soon; was the file cut short?");
    return NULL;
}

cJSON *json_read_file(const char *path, GError **error)
{
    g_autofree char *text = file_read(path, JSON_FILE_LIMIT, NULL, error);
    if (!text)
        return NULL;

    cJSON *json = json_parse(text, error);
    if (!json)
        g_prefix_error(error, "%s: ", path);
    return json;
}

char *json_print(const cJSON *json)
{
    char *printed = cJSON_PrintUnformatted(json);
    char *line = g_strconcat(printed, "\n", NULL);
    cJSON_free(printed);
    return line;
}

bool json_write_file(const char *path, const cJSON *json, GError **error)
{
    g_autofree char *text = json_print(json);
    return file_write(path, text, -1, error);
}

cJSON *json_create_number(double value)
{
    if (isnan(value))
        return cJSON_CreateNull();
    if (isinf(value))
        return cJSON_CreateRaw(value > 0 ? "1e999" : "-1e999");

    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    if (fabs(value) < 1e15 && value == trunc(value))
        g_snprintf(digits, sizeof digits, "%lld", (long long)value);
    else if (g_ascii_strtod(g_ascii_formatd(digits, sizeof digits, "%.15g", value), NULL) != value)
        g_ascii_dtostr(digits, sizeof digits, value);
    return cJSON_CreateRaw(digits);
}

const cJSON *json_at(const cJSON *json, const char *path)
{
    const char *dot = strchr(path, '.');
    if (!dot)
        return cJSON_GetObjectItemCaseSensitive(json, path);

    g_autofree char *key = g_strndup(path, (size_t)(dot - path));
    return json_at(cJSON_GetObjectItemCaseSensitive(json, key), dot + 1);
}

const char *json_text(const cJSON *json, const char *path)
{
    return cJSON_GetStringValue(json_at(json, path));
}

double json_number(const cJSON *json, const char *path)
{
    return cJSON_GetNumberValue(json_at(json, path));
}
