/* The table of cases, with their reasons and notes as footnotes. */
#include "reporters/figures.h"
#include "reporters/footnotes.h"
#include "reporters/phrase.h"
#include "reporters/sections.h"

#include <math.h>

enum {
    NAME,
    VERDICT,
    METRIC,
    CHANGE,
    INTERVAL,
    BASE,
    HEAD,
    P95,
    RATE,
    CPU,
    MEMORY,
    BASELINE,
    HISTORY,
    NOTES
};
static const char TITLES[] = "Case|Verdict|Metric|>Change|>Interval|>Base|>Head|>p95|>Throughput|"
                             ">CPU|>Memory|>Baseline|History|Notes";

static void set_notes(Table *table, const Case *c, Footnotes *footnotes)
{
    g_autoptr(GString) marks = g_string_new(NULL);
    double hidden = figure_hidden_slowdown(c);

    if (c->verdict == VERDICT_INCONCLUSIVE)
        phrase_append(marks, "", isinf(hidden) ? "could hide any slowdown" : "could hide {c}",
                      hidden);
    if (c->ungated)
        phrase_append(marks, ", ", "not gated");
    footnotes_cite_case(footnotes, marks, c);
    table_set(table, NOTES, "{p}", marks->str);
}

static void set_standing(Table *table, const Case *c)
{
    const Standing *standing = c->baseline;
    bool outside = standing->verdict == VERDICT_REGRESSED || standing->verdict == VERDICT_IMPROVED;
    const char *remark = !outside                                ? ""
                         : standing->verdict == VERDICT_IMPROVED ? " (now better)"
                         : standing->drift                       ? " (drift)"
                                                                 : " (now worse)";

    table_set(table, BASELINE, "{v}{p}", standing->median, c->primary.unit, remark)->order =
        standing->median;
    table_set(table, HISTORY, "{P}", figure_sparkline(standing->history))->tone = TONE_QUIET;
}

static void add_case(Table *table, const Case *c, Footnotes *footnotes)
{
    const Metric *metric = case_deciding_metric(c);
    Tone tone = figure_tone(c->verdict);
    Rate rate = figure_throughput(c);

    table_add_row(table, c);
    table_set(table, NAME, "{n}", c->name);

    Cell *verdict = table_set(table, VERDICT, "{p}", verdict_words[c->verdict]);
    verdict->tone = tone;
    verdict->order = c->verdict;

    Cell *change = table_set(table, CHANGE, "{P}", figure_change(metric));
    change->tone = tone;
    change->order = metric->change;

    if (!g_str_equal(metric->name, "time"))
        table_set(table, METRIC, "{t}", metric->name);
    table_set(table, INTERVAL, "{P}", figure_interval(metric->interval))->order =
        metric->interval[1];
    table_set_value(table, BASE, metric->sides[SIDE_BASE].median, metric->unit);
    table_set_value(table, HEAD, metric->sides[SIDE_HEAD].median, metric->unit);
    table_set_value(table, P95, metric->sides[SIDE_HEAD].p95, metric->unit);
    table_set_value(table, RATE, rate.value, rate.unit);

    double cpu = figure_cpu_percent(c);
    table_set(table, CPU, "{P}", figure_share(cpu / 100))->order = cpu;
    table_set_value(table, MEMORY, figure_peak_memory(c), "B");
    if (c->baseline)
        set_standing(table, c);
    set_notes(table, c, footnotes);
}

static void add_table(const Draft *draft, unsigned first, unsigned end, Footnotes *footnotes)
{
    Table *table = table_new(TITLES);

    for (unsigned i = first; i < end; i++)
        add_case(table, draft->cases->pdata[i], footnotes);
    if (!table_column(table, BASE)->used) {
        g_free(table_column(table, HEAD)->title);
        table_column(table, HEAD)->title = g_strdup("Median");
    }
    document_add_table(draft->document, table);
    footnotes_print(footnotes, draft->document);
}

static bool is_unremarkable(const Case *c)
{
    return c->verdict == VERDICT_UNCHANGED &&
           !(c->baseline && c->baseline->verdict == VERDICT_REGRESSED);
}

void section_cases(const Draft *draft)
{
    g_autoptr(Footnotes) footnotes = footnotes_new();
    unsigned count = draft->cases->len;
    unsigned open = count;

    if (draft->layout->medium == MEDIUM_MARKDOWN && !draft->layout->brief)
        while (open > 0 && is_unremarkable(draft->cases->pdata[open - 1]))
            open--;
    /* On a page the table may be long, and the causes would be lost below it. */
    if (draft->layout->medium == MEDIUM_PAGE)
        section_causes(draft);
    if (open > 0 && document_has_heading(draft->document))
        document_add(draft->document, BLOCK_HEADING,
                     draft->result->kind == RESULT_BISECT ? "The whole range" : "Cases");
    add_table(draft, 0, open, footnotes);
    if (draft->layout->medium != MEDIUM_PAGE)
        section_causes(draft);
    if (open < count) {
        document_add(draft->document, BLOCK_FOLD, "{u} unchanged case{s}", count - open);
        add_table(draft, open, count, footnotes);
        document_add(draft->document, BLOCK_UNFOLD, "");
    }
}
