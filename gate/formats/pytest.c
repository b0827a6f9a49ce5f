/* pytest-benchmark's JSON. */
#include "gate/formats/readers.h"

#include <math.h>

bool pytest_read_row(Reading *reading, const cJSON *row, GError **error)
{
    const char *name =
        field_require_text(row, json_at(row, "fullname") ? "fullname" : "name", error);
    if (!name)
        return false;

    Entry *entry = reading_entry(reading, name, NULL);
    Series *time = reading_series(reading, entry, "time", "s");
    const cJSON *data = json_at(row, "stats.data");
    double rounds = json_number(row, "stats.rounds");
    double median = json_number(row, "stats.median");

    entry_set_group(entry, name);
    if (data && (isnan(rounds) || cJSON_GetArraySize(data) == rounds)) {
        JSON_EACH (sample, data)
            series_add(time, field_number(sample));
    } else {
        series_summarise(time, isnan(median) ? json_number(row, "stats.mean") : median,
                         json_number(row, "stats.stddev") / sqrt(rounds), rounds);
    }
    return true;
}
