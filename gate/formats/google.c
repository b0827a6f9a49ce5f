/* Google Benchmark's JSON and CSV. */
#include "gate/formats/readers.h"

#include <math.h>

/* Every other number in a row is a counter. */
static const char *const NOT_COUNTERS[] = {
    "name",        "run_name",         "family_index", "per_family_instance_index",
    "repetitions", "repetition_index", "threads",      "iterations",
    "real_time",   "cpu_time",         "label",        "error_message",
    NULL};
static const char *const TIME_UNITS[] = {"ns", "us", "ms", "s", NULL};
static const char *const AGGREGATES[] = {"mean", "median", "stddev", "cv", "BigO", "RMS", NULL};

char *google_machine(const cJSON *context)
{
    double cpus = json_number(context, "num_cpus");
    if (isnan(cpus))
        return NULL;

    /* The clock rate changes from run to run, and the host's name from job to job. */
    GString *machine = g_string_new(NULL);
    g_string_printf(machine, "%g CPUs", cpus);
    JSON_EACH (cache, json_at(context, "caches"))
        g_string_append_printf(machine, ", L%g %g KiB", json_number(cache, "level"),
                               json_number(cache, "size") / 1024);
    return g_string_free(machine, FALSE);
}

static bool is_set(const cJSON *row, const char *key)
{
    const char *text = json_text(row, key);
    return text ? g_ascii_strcasecmp(text, "true") == 0 : cJSON_IsTrue(json_at(row, key));
}

/* Which aggregate the row is, or NULL. Cuts its suffix off `name`. Old files and CSV have no other
 * mark than that suffix. */
static const char *take_aggregate(const cJSON *row, char *name)
{
    const char *type = json_text(row, "run_type");
    const char *run_name = json_text(row, "run_name");
    char *suffix = strrchr(name, '_');

    if (!suffix ||
        (type ? !g_str_equal(type, "aggregate") : !g_strv_contains(AGGREGATES, suffix + 1)))
        return NULL;
    if (run_name && g_str_has_prefix(name, run_name) && name[strlen(run_name)] == '_')
        suffix = name + strlen(run_name);
    *suffix = '\0';
    return suffix + 1;
}

/* Aggregates follow their samples, and count only where those were left out. */
static void add_value(Series *series, const char *aggregate, double value, double repetitions)
{
    if (!aggregate)
        series_add(series, value);
    else if (series_run_length(series) > 0 && !series->summarised)
        return;
    else if (!g_str_equal(aggregate, "stddev"))
        series_summarise(series, value, NAN, repetitions);
    else if (series->summarised && repetitions >= 2)
        series->standard_error = fabs(value) * series->scale / sqrt(repetitions);
}

static const char *counter_unit(const char *name)
{
    if (g_str_equal(name, "bytes_per_second"))
        return "B/s";
    if (g_str_equal(name, "items_per_second"))
        return "items/s";
    if (g_str_equal(name, "max_bytes_used") || g_str_equal(name, "total_allocated_bytes"))
        return "B";
    return g_str_has_suffix(name, "_per_second") || g_str_has_suffix(name, "/s") ? "/s" : "";
}

static void add_values(Reading *reading, Entry *entry, const cJSON *row, const char *aggregate)
{
    const char *unit = json_text(row, "time_unit");
    double repetitions = field_number_at(row, "repetitions");

    /* Where the count is missing, an aggregate's is at least 2. */
    repetitions = fmax(repetitions, 2);
    unit = unit ? unit : "ns";
    add_value(reading_series(reading, entry, "time", unit), aggregate,
              field_number_at(row, "real_time"), repetitions);
    add_value(reading_series(reading, entry, "cpu", unit), aggregate,
              field_number_at(row, "cpu_time"), repetitions);
    JSON_EACH (field, row) {
        if (g_strv_contains(NOT_COUNTERS, field->string))
            continue;
        double value = field_number(field);
        if (isfinite(value))
            add_value(reading_series(reading, entry, field->string, counter_unit(field->string)),
                      aggregate, value, repetitions);
    }
}

bool google_read_row(Reading *reading, const cJSON *row, GError **error)
{
    g_autofree char *name = g_strdup(field_require_text(row, "name", error));
    if (!name)
        return false;

    const char *unit = json_text(row, "time_unit");
    if (unit && !g_strv_contains(TIME_UNITS, unit))
        return error_fail(error, "'%s' is not one of Google Benchmark's units of time", unit);

    const char *aggregate = take_aggregate(row, name);
    if (aggregate && !g_str_equal(aggregate, "mean") && !g_str_equal(aggregate, "median") &&
        !(g_str_equal(aggregate, "stddev") && reading_find(reading, name)))
        return true;

    Entry *entry = reading_entry(reading, name, NULL);
    if (is_set(row, "error_occurred"))
        entry_stop(entry, VERDICT_FAILED, json_text(row, "error_message"));
    else if (is_set(row, "skipped"))
        entry_stop(entry, VERDICT_SKIPPED, json_text(row, "skip_message"));
    else if (json_text(row, "error_occurred") && !json_at(row, "real_time"))
        entry_stop(entry, VERDICT_SKIPPED, json_text(row, "error_message")); /* in CSV */
    else
        add_values(reading, entry, row, aggregate);
    return true;
}
