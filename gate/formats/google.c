/* Google Benchmark's JSON and CSV. */
#include "gate/formats/readers.h"

#include "gate/base/list.h"

#include <math.h>

typedef enum {
    KEY_NAME,
    KEY_RUN_NAME,
    KEY_RUN_TYPE,
    KEY_REPETITIONS,
    KEY_REAL_TIME,
    KEY_CPU_TIME,
    KEY_TIME_UNIT,
    KEY_ERROR,
    KEY_ERROR_MESSAGE,
    KEY_SKIPPED,
    KEY_SKIP_MESSAGE,
} Key;

/* Those of Key, and then the unused ones. Every other number in a row is a counter. */
static const char *const KEYS[] = {"name",
                                   "run_name",
                                   "run_type",
                                   "repetitions",
                                   "real_time",
                                   "cpu_time",
                                   "time_unit",
                                   "error_occurred",
                                   "error_message",
                                   "skipped",
                                   "skip_message",
                                   "family_index",
                                   "per_family_instance_index",
                                   "repetition_index",
                                   "threads",
                                   "iterations",
                                   "label"};

/* A row, sorted in one pass, since a file may have a hundred thousand. */
typedef struct {
    const cJSON *fields[G_N_ELEMENTS(KEYS)];
    GPtrArray *counters;
} Row;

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

static void sort_field(Row *row, const cJSON *field)
{
    for (size_t key = 0; key < G_N_ELEMENTS(KEYS); key++)
        if (*KEYS[key] == *field->string && g_str_equal(KEYS[key], field->string)) {
            row->fields[key] = field;
            return;
        }
    if (isfinite(field_number(field)))
        g_ptr_array_add(row->counters, (void *)field);
}

static const char *text_of(const Row *row, Key key)
{
    return cJSON_GetStringValue(row->fields[key]);
}

static bool is_set(const Row *row, Key key)
{
    const char *text = text_of(row, key);
    return text ? g_ascii_strcasecmp(text, "true") == 0 : cJSON_IsTrue(row->fields[key]);
}

/* Which aggregate the row is, or NULL. Cuts its suffix off `name`. Old files and CSV have no other
 * mark than that suffix. */
static const char *take_aggregate(const Row *row, char *name)
{
    const char *type = text_of(row, KEY_RUN_TYPE);
    const char *run_name = text_of(row, KEY_RUN_NAME);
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

static void add_values(Reading *reading, Entry *entry, const Row *row, const char *aggregate)
{
    const char *unit = text_of(row, KEY_TIME_UNIT);
    double repetitions = field_number(row->fields[KEY_REPETITIONS]);

    /* Where the count is missing, an aggregate's is at least 2. */
    repetitions = fmax(repetitions, 2);
    unit = unit ? unit : "ns";
    add_value(reading_series(reading, entry, "time", unit), aggregate,
              field_number(row->fields[KEY_REAL_TIME]), repetitions);
    add_value(reading_series(reading, entry, "cpu", unit), aggregate,
              field_number(row->fields[KEY_CPU_TIME]), repetitions);
    FOR_EACH (const cJSON, counter, row->counters)
        add_value(reading_series(reading, entry, counter->string, counter_unit(counter->string)),
                  aggregate, field_number(counter), repetitions);
}

bool google_read_row(Reading *reading, const cJSON *row, GError **error)
{
    g_autofree char *name = g_strdup(field_require_text(row, "name", error));
    if (!name)
        return false;

    g_autoptr(GPtrArray) counters = g_ptr_array_new();
    Row *sorted = &(Row){.counters = counters};
    JSON_EACH (field, row)
        sort_field(sorted, field);

    const char *unit = text_of(sorted, KEY_TIME_UNIT);
    if (unit && !g_strv_contains(TIME_UNITS, unit))
        return error_fail(error, "'%s' is not one of Google Benchmark's units of time", unit);

    const char *aggregate = take_aggregate(sorted, name);
    if (aggregate && !g_str_equal(aggregate, "mean") && !g_str_equal(aggregate, "median") &&
        !(g_str_equal(aggregate, "stddev") && reading_find(reading, name)))
        return true;

    Entry *entry = reading_entry(reading, name, NULL);
    if (is_set(sorted, KEY_ERROR))
        entry_stop(entry, VERDICT_FAILED, text_of(sorted, KEY_ERROR_MESSAGE));
    else if (is_set(sorted, KEY_SKIPPED))
        entry_stop(entry, VERDICT_SKIPPED, text_of(sorted, KEY_SKIP_MESSAGE));
    else if (text_of(sorted, KEY_ERROR) && !sorted->fields[KEY_REAL_TIME])
        entry_stop(entry, VERDICT_SKIPPED, text_of(sorted, KEY_ERROR_MESSAGE)); /* in CSV */
    else
        add_values(reading, entry, sorted, aggregate);
    return true;
}
