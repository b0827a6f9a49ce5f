/* All that is known of one case, for the page to show under its row. */
#include "gate/base/list.h"
#include "reporters/figures.h"
#include "reporters/phrase.h"
#include "reporters/sections.h"

#include <math.h>

enum { NAME, MEDIANS, CHANGE = MEDIANS + SIDE_COUNT, INTERVAL, FINDING };

static void add_metric(Table *table, const Metric *metric)
{
    table_add_row(table, NULL);
    table_set(table, NAME, "{t}{p}", metric->name, metric->gated ? " (gated)" : "");
    FOR_EACH_SIDE (side)
        table_set_value(table, MEDIANS + side, metric->sides[side].median, metric->unit);
    table_set(table, CHANGE, "{P}", figure_change(metric));
    table_set(table, INTERVAL, "{P}", figure_interval(metric->interval));
    table_set(table, FINDING, "{p}", verdict_words[metric->verdict])->tone =
        figure_tone(metric->verdict);
}

static void add_metrics(Document *document, const Case *c)
{
    Table *table = table_new("Metric|>Base|>Head|>Change|>Interval|Finding");
    const Metric *metric = NULL;

    for (unsigned i = 0; (metric = case_metric_at(c, i)); i++)
        add_metric(table, metric);
    if (c->explanation)
        FOR_EACH (const Counter, counter, c->explanation->counters) {
            table_add_row(table, NULL);
            table_set(table, NAME, "{t}", counter->name);
            FOR_EACH_SIDE (side)
                table_set_value(table, MEDIANS + side, counter->sides[side], "");
        }
    document_add_table(document, table);
}

static void add_facts(const Draft *draft, const Case *c)
{
    g_autoptr(GString) text = g_string_new(NULL);
    const Standing *standing = c->baseline;

    if (!isnan(c->threshold))
        phrase_append(text, "", "Threshold {%}.", c->threshold);
    if (c->base_commit)
        phrase_append(text, " ", "Measured against {P}.", draft_commit(draft, c->base_commit));
    if (standing && !isnan(standing->limit))
        phrase_append(text, " ", "The baseline's {u} run{s} set a limit of {v}.", standing->runs,
                      standing->limit, c->primary.unit);
    if (standing && standing->reason)
        phrase_append(text, " ", "Baseline: {t}", standing->reason);
    if (text->len > 0)
        document_add(draft->document, BLOCK_SMALL_PRINT, "{p}", text->str);
}

Document *compose_details(const Result *result, const Case *c)
{
    Layout layout = {MEDIUM_PAGE, .limit = G_MAXUINT};
    Draft draft = {.result = result, .layout = &layout, .document = document_new()};

    if (c->reason)
        document_add(draft.document, BLOCK_PARAGRAPH, "{t}", c->reason);
    FOR_EACH (const char, note, c->notes)
        document_add(draft.document, BLOCK_PARAGRAPH, "{t}", note);
    section_cause_details(&draft, c);
    section_case_events(&draft, c);
    if (c->metrics->len > 0)
        add_metrics(draft.document, c);
    add_facts(&draft, c);
    return draft.document;
}
