/* NVBench's JSON. A state is a benchmark; its numbers are strings. */
#include "gate/formats/readers.h"

#include <math.h>

/* The first of these that a state has is its time. */
static const struct {
    const char *mean, *spread, *count;
} TIMES[] = {
    {"nv/cold/time/gpu/mean", "nv/cold/time/gpu/stdev/relative", "nv/cold/sample_size"},
    {"nv/cpu_only/time/cpu/mean", "nv/cpu_only/time/cpu/stdev/relative", "nv/cpu_only/sample_size"},
    {"nv/batch/time/gpu/mean", "nv/batch/time/gpu/stdev/relative", "nv/batch/sample_size"},
};

static const struct {
    const char *tag, *name, *unit;
} OTHERS[] = {
    {"nv/cold/time/cpu/mean", "cpu", "s"},
    {"nv/batch/time/gpu/mean", "batch", "s"},
    {"nv/cold/bw/item_rate", "items_per_second", "items/s"},
    {"nv/cold/bw/global/bytes_per_second", "bytes_per_second", "B/s"},
};

static double summary_value(const cJSON *state, const char *tag)
{
    JSON_EACH (summary, json_at(state, "summaries"))
        if (g_strcmp0(json_text(summary, "tag"), tag) == 0)
            JSON_EACH (datum, json_at(summary, "data"))
                if (g_strcmp0(json_text(datum, "name"), "value") == 0)
                    return field_number_at(datum, "value");
    return NAN;
}

static void read_summaries(Reading *reading, Entry *entry, const cJSON *state)
{
    Series *time = reading_series(reading, entry, "time", "s");

    for (size_t i = 0; i < G_N_ELEMENTS(TIMES) && series_run_length(time) == 0; i++) {
        double mean = summary_value(state, TIMES[i].mean);
        double count = summary_value(state, TIMES[i].count);
        series_summarise(time, mean, mean * summary_value(state, TIMES[i].spread) / sqrt(count),
                         count);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(OTHERS); i++) {
        double value = summary_value(state, OTHERS[i].tag);
        if (!isnan(value))
            series_summarise(reading_series(reading, entry, OTHERS[i].name, OTHERS[i].unit), value,
                             NAN, NAN);
    }
}

bool nvbench_read_row(Reading *reading, const cJSON *row, GError **error)
{
    const char *name = field_require_text(row, "name", error);
    if (!name)
        return false;
    if (!cJSON_IsArray(json_at(row, "states")))
        return error_fail(error, "this NVBench file is older than version 1.0 of its format");

    JSON_EACH (state, json_at(row, "states")) {
        g_autoptr(GPtrArray) axes = field_list_new();
        if (cJSON_IsNumber(json_at(state, "device")))
            field_add_axis(axes, "Device", json_at(state, "device"));
        JSON_EACH (axis, json_at(state, "axis_values"))
            if (json_text(axis, "name") && json_at(axis, "value"))
                field_add_axis(axes, json_text(axis, "name"), json_at(axis, "value"));

        Entry *entry = reading_entry(reading, name, axes);
        entry_set_group(entry, name);
        if (cJSON_IsTrue(json_at(state, "is_skipped")))
            entry_stop(entry, VERDICT_SKIPPED, json_text(state, "skip_reason"));
        else
            read_summaries(reading, entry, state);
    }
    return true;
}
