/* perfgate's own result.json, of which the head counts. Its rounds were measured at one sitting, so
 * beside a file from another sitting they are one run. */
#include "gate/formats/readers.h"

#include "gate/base/list.h"

#include <math.h>

static void read_case(Reading *reading, const Case *c)
{
    Entry *entry = reading_entry(reading, c->name, NULL);
    const Metric *metric = NULL;

    if (c->verdict == VERDICT_FAILED || c->verdict == VERDICT_SKIPPED)
        entry_stop(entry, c->verdict, c->reason);
    for (unsigned i = 0; (metric = case_metric_at(c, i)); i++) {
        const Samples *head = &metric->sides[SIDE_HEAD];
        Series *series = reading_series(reading, entry, metric->name, metric->unit);
        series_direct(series, metric->better);
        series->exact = metric->exact;
        for (unsigned round = 0; round < head->rounds->len; round++)
            series_add(series, doubles(head->rounds)[round]);
        if (head->rounds->len == 0)
            series_add(series, head->median);
    }
}

bool own_read_document(Reading *reading, const cJSON *row, GError **error)
{
    Result *result = result_from_json(row, error);
    if (!result)
        return false;

    result_free(reading->own);
    reading->own = result;
    reading->own_count++;
    reading_set_machine(reading, result->machine.cpu);
    FOR_EACH (const Case, c, result->cases)
        if (c->verdict != VERDICT_REMOVED)
            read_case(reading, c);
    return true;
}
