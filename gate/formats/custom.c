/* The formats that people write from their own scripts: github-action-benchmark's and Bencher's.
 * Neither tells which direction is better. */
#include "gate/formats/readers.h"

#include <math.h>

/* Bencher's own measures, with their units. */
static const struct {
    const char *measure, *name, *unit;
} MEASURES[] = {
    {"latency", "time", "ns"},
    {"throughput", "throughput", "ops/s"},
    {"file-size", "file-size", "B"},
    {"build-time", "build-time", "s"},
};

/* A script may quote a number. A comma in it could mean either thing, so it is no number. */
static double plain_number(const cJSON *json, const char *key)
{
    const char *text = json_text(json, key);
    return text ? field_parse_number(text) : json_number(json, key);
}

/* A range is a number, or text around one: "± 3", "5%", "stddev: 0.01". */
static double parse_range(const cJSON *range, double value)
{
    if (!cJSON_IsString(range))
        return cJSON_GetNumberValue(range);

    const char *digits = range->valuestring + strcspn(range->valuestring, ".0123456789");
    char *end = NULL;
    double amount = g_ascii_strtod(digits, &end);
    return end == digits ? NAN : strchr(end, '%') ? fabs(value) * amount / 100 : amount;
}

/* Rows of one name are its samples, unless a later one `replaces` an earlier. */
static Series *read_bench(Reading *reading, const char *name, const cJSON *row, bool replaces)
{
    const char *unit = json_text(row, "unit");
    double value = plain_number(row, "value");
    Series *series =
        reading_series(reading, reading_entry(reading, name, NULL), NULL, unit ? unit : "");

    series->summarised &= replaces;
    series_summarise(series, value, parse_range(json_at(row, "range"), value) / 2, INFINITY);
    return series;
}

bool action_read_row(Reading *reading, const cJSON *row, GError **error)
{
    const char *name = field_require_text(row, "name", error);
    if (!name)
        return false;
    if (!json_at(row, "value"))
        return error_fail(error, "'%s' has no \"value\"", name);

    read_bench(reading, name, row, false);
    return true;
}

/* Of a history, each benchmark's last point in the latest run counts. */
bool action_read_history(Reading *reading, const cJSON *row, GError **error)
{
    JSON_EACH (suite, json_at(row, "entries")) {
        const cJSON *latest = cJSON_GetArrayItem(suite, cJSON_GetArraySize(suite) - 1);
        const char *tool = json_text(latest, "tool");
        JSON_EACH (bench, suite->string ? json_at(latest, "benches") : NULL) {
            const char *name = field_require_text(bench, "name", error);
            if (!name)
                return false;
            g_autofree char *full = g_strconcat(suite->string, "/", name, NULL);
            Series *series = read_bench(reading, full, bench, true);
            if (tool && g_str_has_prefix(tool, "custom"))
                series_direct(series, strstr(tool, "Bigger") ? BETTER_HIGHER : BETTER_LOWER);
        }
    }
    return true;
}

static void read_measure(Reading *reading, Entry *entry, const cJSON *measure)
{
    const char *name = measure->string;
    const char *unit = "";
    for (size_t i = 0; i < G_N_ELEMENTS(MEASURES); i++)
        if (g_ascii_strcasecmp(measure->string, MEASURES[i].measure) == 0) {
            name = MEASURES[i].name;
            unit = MEASURES[i].unit;
        }

    double value = plain_number(measure, "value");
    double lower = json_number(measure, "lower_value");
    double upper = json_number(measure, "upper_value");
    series_summarise(
        reading_series(reading, entry, name, unit), value,
        lower <= value && value <= upper ? (upper - lower) / STANDARD_ERRORS_IN_INTERVAL : NAN,
        INFINITY);
}

/* Scripts write measures in any order, so the choice does not depend on it. */
static const cJSON *primary_measure(const cJSON *measures)
{
    const cJSON *first = NULL;

    for (size_t i = 0; i < G_N_ELEMENTS(MEASURES); i++)
        if (cJSON_GetObjectItem(measures, MEASURES[i].measure))
            return cJSON_GetObjectItem(measures, MEASURES[i].measure);
    JSON_EACH (measure, measures)
        if (measure->string && (!first || strcmp(measure->string, first->string) < 0))
            first = measure;
    return first;
}

static void read_measures(Reading *reading, const char *name, const cJSON *parameters,
                          const cJSON *measures)
{
    g_autoptr(GPtrArray) axes = field_list_new();
    field_add_axes(axes, parameters);
    Entry *entry = reading_entry(reading, name, axes);

    const cJSON *primary = primary_measure(measures);
    if (primary)
        read_measure(reading, entry, primary);
    JSON_EACH (measure, measures)
        if (measure->string && measure != primary)
            read_measure(reading, entry, measure);
}

bool bencher_owns_document(const cJSON *document)
{
    const cJSON *first = cJSON_GetArrayItem(cJSON_GetArrayItem(document, 0), 0);
    return json_at(first, "measures") || json_at(first, "value");
}

bool bencher_read_document(Reading *reading, const cJSON *row, GError **error)
{
    JSON_EACH (benchmark, row) {
        if (cJSON_IsObject(benchmark)) {
            read_measures(reading, benchmark->string, NULL, benchmark);
            continue;
        }
        if (!cJSON_IsArray(benchmark))
            return error_fail(error, "'%s' holds no measures", benchmark->string);
        JSON_EACH (variant, benchmark)
            read_measures(reading, benchmark->string, json_at(variant, "parameters"),
                          json_at(variant, "measures"));
    }
    return true;
}
