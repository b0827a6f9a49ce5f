#include "gate/base/list.h"
#include "gate/base/log.h"
#include "gate/github/event.h"
#include "gate/github/runner.h"
#include "gate/run/publish.h"
#include "reporters/reporters.h"

#include <math.h>

static bool write_summary(const Result *result, GError **error)
{
    MarkdownOptions layout = {.byte_limit = runner_summary_room(),
                              .from_fork = event_current()->pull.from_fork};
    if (layout.byte_limit == 0)
        return true;

    g_autofree char *markdown = report_markdown(result, &layout);
    return runner_add_summary(markdown, error);
}

static bool write_outputs(const Result *result, const Options *options, GError **error)
{
    g_autofree char *headline = report_headline(result);
    g_autofree char *folder = g_canonicalize_filename(options->out, NULL);
    g_autofree char *regressed = g_strdup_printf("%u", result_count(result, VERDICT_REGRESSED));

    return runner_set_output("verdict", outcome_words[result->verdict], error) &&
           runner_set_output("regressed", regressed, error) &&
           runner_set_output("headline", headline, error) &&
           runner_set_output("report", folder, error);
}

static int worst_first(const void *a, const void *b)
{
    double left = case_deciding_metric(*(const Case *const *)a)->change;
    double right = case_deciding_metric(*(const Case *const *)b)->change;

    /* A case that failed has no change, and is the worst. */
    left = isnan(left) ? INFINITY : left;
    right = isnan(right) ? INFINITY : right;
    return (left < right) - (left > right);
}

static void annotate(const Result *result)
{
    g_autoptr(GPtrArray) bad = g_ptr_array_new();
    g_autofree char *headline = report_headline(result);
    const char *level = result->ungated ? "warning" : "error";

    FOR_EACH (Case, c, result->cases)
        if (!c->ungated && (c->verdict == VERDICT_REGRESSED || c->verdict == VERDICT_FAILED))
            g_ptr_array_add(bad, c);
    g_ptr_array_sort(bad, worst_first);

    if (result->verdict != OUTCOME_PASS)
        runner_annotate(result->verdict == OUTCOME_FAIL || result->trouble ? level : "warning",
                        "perfgate", headline);
    for (unsigned i = 0; i < MIN(bad->len, RUNNER_ANNOTATION_LIMIT - 1); i++) {
        const Case *c = bad->pdata[i];
        g_autofree char *title = g_strconcat("perfgate: ", verdict_words[c->verdict], NULL);
        g_autofree char *line = report_case_line(c);
        g_autofree char *message = g_strdup_printf("%s: %s", c->name, line);
        runner_annotate(level, title, message);
    }
}

void publish_locally(const Result *result, const Options *options)
{
    g_autoptr(GError) error = NULL;

    annotate(result);
    if (!write_outputs(result, options, &error) || !write_summary(result, &error))
        log_problem("%s", error->message);
}
