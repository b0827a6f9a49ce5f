/* Criterion's files and messages, and libtest's messages. A sample is a total over its iterations.
 */
#include "gate/formats/readers.h"

#include <math.h>

static Series *find_series(Reading *reading, const char *name, const char *unit)
{
    Entry *entry = reading_entry(reading, name, NULL);

    entry_set_group(entry, name);
    return reading_series(reading, entry, NULL, unit ? unit : "ns");
}

static bool add_samples(Series *series, const cJSON *totals, const cJSON *iterations,
                        GError **error)
{
    const cJSON *count = cJSON_GetArrayItem(iterations, 0);

    if (cJSON_GetArraySize(totals) != cJSON_GetArraySize(iterations))
        return error_fail(error, "the samples and their counts of iterations differ in number");
    JSON_EACH (total, totals) {
        series_add(series, field_number(total) / field_number(count));
        count = count->next;
    }
    return true;
}

bool criterion_read_message(Reading *reading, const cJSON *row, GError **error)
{
    const char *name = field_require_text(row, "id", error);

    return name &&
           add_samples(find_series(reading, name, json_text(row, "unit")),
                       json_at(row, "measured_values"), json_at(row, "iteration_count"), error);
}

bool criterion_read_saved(Reading *reading, const char *name, const cJSON *document, GError **error)
{
    Series *series = find_series(reading, name, NULL);

    if (json_at(document, "times"))
        return add_samples(series, json_at(document, "times"), json_at(document, "iters"), error);
    series_summarise(series, json_number(document, "median.point_estimate"),
                     json_number(document, "median.standard_error"), INFINITY);
    return true;
}

bool criterion_read_csv_row(Reading *reading, const cJSON *row, GError **error)
{
    const char *group = field_require_text(row, "group", error);
    if (!group)
        return false;

    const char *function = json_text(row, "function");
    const char *value = json_text(row, "value");
    g_autofree char *name = g_strconcat(group, function ? "/" : "", function ? function : "",
                                        value ? "/" : "", value, NULL);
    const char *total =
        json_at(row, "sample_time_nanos") ? "sample_time_nanos" : "sample_measured_value";
    series_add(find_series(reading, name, json_text(row, "unit")),
               field_number_at(row, total) / field_number_at(row, "iteration_count"));
    return true;
}

bool libtest_read_message(Reading *reading, const cJSON *row, GError **error)
{
    const char *name = field_require_text(row, "name", error);

    if (name)
        series_summarise(find_series(reading, name, NULL), json_number(row, "median"),
                         json_number(row, "deviation") / 2, INFINITY);
    return name != NULL;
}
