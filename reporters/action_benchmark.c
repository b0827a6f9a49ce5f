/* The custom JSON that github-action-benchmark reads. */
#include "gate/base/list.h"
#include "reporters/reporters.h"

#include <math.h>

char *report_action_benchmark(const Result *result, GError **error)
{
    g_autoptr(cJSON) list = cJSON_CreateArray();
    const Case *first = NULL;

    FOR_EACH (const Case, c, result->cases) {
        const Metric *metric = &c->primary;
        double value = metric->sides[SIDE_HEAD].median;
        if (!isfinite(value) || c->verdict == VERDICT_FAILED || c->verdict == VERDICT_SKIPPED)
            continue;
        first = first ? first : c;
        if (metric->better != first->primary.better) {
            error_fail(error,
                       "github-action-benchmark takes one direction a file, but %s is better for "
                       "'%s' and %s for '%s'",
                       better_words[first->primary.better], first->name,
                       better_words[metric->better], c->name);
            return NULL;
        }

        cJSON *entry = cJSON_CreateObject();
        g_autofree char *name = g_utf8_make_valid(c->name, -1);
        cJSON_AddStringToObject(entry, "name", name);
        cJSON_AddStringToObject(entry, "unit", metric->unit);
        cJSON_AddItemToObject(entry, "value", json_create_number(value));
        cJSON_AddItemToArray(list, entry);
    }
    if (!first)
        error_fail(error, "no case has a value to give to github-action-benchmark");
    return first ? json_print(list) : NULL;
}
