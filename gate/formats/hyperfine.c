/* hyperfine's JSON, in the schemas of versions 1 and 2. Its timings follow each other at once and
 * share the machine's mood, so together they are one run. */
#include "gate/formats/readers.h"

#include <math.h>

static void check_exit(Entry *entry, const cJSON *code)
{
    if (!code || cJSON_GetNumberValue(code) == 0)
        return;

    g_autofree char *reason =
        cJSON_IsNumber(code)
            ? g_strdup_printf("the command exited with status %g", code->valuedouble)
            : g_strdup("a signal ended the command");
    entry_stop(entry, VERDICT_FAILED, reason);
}

static void read_version_1(Reading *reading, Entry *entry, const cJSON *row, Series *time)
{
    double cpu_s = json_number(row, "user") + json_number(row, "system");

    JSON_EACH (sample, json_at(row, "times"))
        series_add(time, field_number(sample));
    if (series_run_length(time) == 0)
        series_summarise(time, json_number(row, "median"), json_number(row, "stddev"), INFINITY);
    series_summarise(reading_series(reading, entry, "cpu", "s"), cpu_s, NAN, NAN);
    JSON_EACH (sample, json_at(row, "memory_usage_byte"))
        series_add(reading_series(reading, entry, "memory", "B"), field_number(sample));
    JSON_EACH (code, json_at(row, "exit_codes"))
        check_exit(entry, code);
}

static const char *metric_name(const char *key)
{
    if (g_str_equal(key, "time_wall_clock"))
        return "time";
    if (g_str_equal(key, "time_cpu"))
        return "cpu";
    return g_str_equal(key, "memory_peak_resident") ? "memory" : key;
}

static void read_measurement(Reading *reading, Entry *entry, const cJSON *measurement)
{
    check_exit(entry, json_at(measurement, "exit_code"));
    JSON_EACH (field, measurement) {
        const char *unit = json_text(field, "unit");
        if (!field->string || !json_at(field, "value"))
            continue;
        unit = !unit                         ? ""
               : g_str_equal(unit, "second") ? "s"
               : g_str_equal(unit, "byte")   ? "B"
                                             : unit;
        series_add(reading_series(reading, entry, metric_name(field->string), unit),
                   json_number(field, "value"));
    }
}

bool hyperfine_read_row(Reading *reading, const cJSON *row, GError **error)
{
    const char *name = field_require_text(row, json_text(row, "name") ? "name" : "command", error);
    if (!name)
        return false;

    g_autoptr(GPtrArray) axes = field_list_new();
    g_autoptr(cJSON) parameters = cJSON_CreateObject();
    JSON_EACH (parameter, json_at(row, "parameters")) {
        const cJSON *value = cJSON_IsObject(parameter) ? json_at(parameter, "value") : NULL;
        if (parameter->string)
            cJSON_AddItemToObject(parameters, parameter->string,
                                  cJSON_Duplicate(value ? value : parameter, true));
    }
    field_add_axes(axes, parameters);

    Entry *entry = reading_entry(reading, name, axes);
    Series *time = reading_series(reading, entry, "time", "s");
    if (!json_at(row, "measurements"))
        read_version_1(reading, entry, row, time);
    JSON_EACH (measurement, json_at(row, "measurements"))
        read_measurement(reading, entry, measurement);
    return true;
}
