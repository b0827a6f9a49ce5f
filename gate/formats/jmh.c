/* JMH's JSON and CSV. Each fork is a run. */
#include "gate/formats/readers.h"

#include <math.h>

#define CSV_PARAMETER "Param: "

/* JMH's error is half of a 99.9% interval. */
static const double STANDARD_ERRORS_IN_ERROR = 3.29;

static Entry *find_entry(Reading *reading, const char *name, const cJSON *mode,
                         const cJSON *threads, const cJSON *parameters)
{
    g_autoptr(GPtrArray) axes = field_list_new();

    if (mode)
        field_add_axis(axes, "mode", mode);
    if (field_number(threads) > 1)
        field_add_axis(axes, "threads", threads);
    field_add_axes(axes, parameters);

    Entry *entry = reading_entry(reading, name, axes);
    entry_set_group(entry, name);
    return entry;
}

/* A NULL name is the score. */
static Series *find_series(Reading *reading, Entry *entry, const char *name, const char *unit)
{
    if (name && g_str_has_prefix(name, "·"))
        name += strlen("·");
    if (name && g_str_has_suffix(name, "p0.95"))
        name = "p95";

    Series *series = reading_series(reading, entry, name, unit ? unit : "");
    if (name && g_str_has_prefix(name, "gc."))
        series_direct(series, BETTER_LOWER); /* also the rates of allocation */
    return series;
}

static void read_metric(Reading *reading, Entry *entry, const char *name, const cJSON *metric)
{
    const char *unit = json_text(metric, "scoreUnit");
    Series *series = find_series(reading, entry, name, unit);
    unsigned before = series->samples->len;

    JSON_EACH (fork, json_at(metric, "rawData")) {
        reading->run++;
        series = find_series(reading, entry, name, unit);
        JSON_EACH (iteration, fork)
            series_add(series, field_number(iteration));
    }
    if (series->samples->len == before)
        series_summarise(series, field_number_at(metric, "score"),
                         field_number_at(metric, "scoreError") / STANDARD_ERRORS_IN_ERROR,
                         INFINITY);
}

bool jmh_read_row(Reading *reading, const cJSON *row, GError **error)
{
    const char *name = field_require_text(row, "benchmark", error);
    if (!name || !field_require_text(row, "primaryMetric.scoreUnit", error))
        return false;

    Entry *entry = find_entry(reading, name, json_at(row, "mode"), json_at(row, "threads"),
                              json_at(row, "params"));
    read_metric(reading, entry, NULL, json_at(row, "primaryMetric"));
    JSON_EACH (metric, json_at(row, "secondaryMetrics"))
        if (metric->string)
            read_metric(reading, entry, metric->string, metric);
    return true;
}

bool jmh_read_csv_row(Reading *reading, const cJSON *row, GError **error)
{
    g_autofree char *name = g_strdup(field_require_text(row, "Benchmark", error));
    if (!name || !field_require_text(row, "Unit", error))
        return false;

    g_autoptr(cJSON) parameters = cJSON_CreateObject();
    JSON_EACH (field, row)
        if (g_str_has_prefix(field->string, CSV_PARAMETER))
            cJSON_AddStringToObject(parameters, field->string + strlen(CSV_PARAMETER),
                                    field->valuestring);
    char *metric = strchr(name, ':');
    if (metric)
        *metric++ = '\0';

    Entry *entry =
        find_entry(reading, name, json_at(row, "Mode"), json_at(row, "Threads"), parameters);
    double margin = field_number(cJSON_GetObjectItem(row, "Score Error (99.9%)"));
    series_summarise(find_series(reading, entry, metric, json_text(row, "Unit")),
                     field_number_at(row, "Score"), margin / STANDARD_ERRORS_IN_ERROR, INFINITY);
    return true;
}
