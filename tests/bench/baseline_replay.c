/* Tests each point of the histories in ./baselines against the window before it, as it is and
 * multiplied by the factor given. Prints: points judged, flagged, flagged when multiplied, and
 * those that had too few records. */
#include "gate/base/list.h"
#include "gate/baseline/window.h"
#include "gate/model/case.h"

#include <stdio.h>

static Verdict judge(WindowTest *test, const Track *track, const Point *point, double factor,
                     double threshold)
{
    bool higher = point->entry.higher_is_better;
    Metric metric = {.unit = point->entry.unit, .better = higher ? BETTER_HIGHER : BETTER_LOWER};
    Standing *standing = schema_new(&standing_schema);

    metric.sides[SIDE_HEAD].median = point->entry.median * (higher ? 1 / factor : factor);
    window_judge(test, track, NULL, point->run->name->setup, &metric, threshold, standing);
    Verdict verdict = standing->reason ? VERDICT_NONE : standing->verdict;
    schema_free(&standing_schema, standing);
    return verdict;
}

int main(int argc, char **argv)
{
    g_autoptr(Config) config = config_new();
    g_autofree char *root = g_get_current_dir();
    g_autoptr(Store) store = argc == 2 ? store_open(NULL, root, config, NULL) : NULL;
    if (!store)
        return 2;

    g_autoptr(Ledger) ledger = ledger_read(store, NULL, &(LedgerQuery){.rules = config->rules});
    g_autoptr(WindowTest) test = window_test_new(config->baseline.window, 1);
    double factor = g_ascii_strtod(argv[1], NULL);
    unsigned points = 0;
    unsigned flagged = 0;
    unsigned found = 0;
    unsigned unjudged = 0;

    FOR_EACH (Track, track, ledger->tracks)
        while (track->points->len > config->baseline.window) {
            Point point = *track_point(track, track->points->len - 1);
            g_array_set_size(track->points, track->points->len - 1);

            Verdict verdict = judge(test, track, &point, 1, config->threshold);
            points++;
            flagged += verdict == VERDICT_REGRESSED;
            unjudged += verdict == VERDICT_NONE;
            found += judge(test, track, &point, factor, config->threshold) == VERDICT_REGRESSED;
        }
    printf("%u %u %u %u\n", points, flagged, found, unjudged);
    return 0;
}
