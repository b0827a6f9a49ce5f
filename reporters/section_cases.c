/* The table of cases, with their reasons and notes as footnotes. */
#include "gate/base/list.h"
#include "reporters/figures.h"
#include "reporters/phrase.h"
#include "reporters/sections.h"

#include <math.h>

enum { NOTES_PER_CASE = 20 };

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

typedef struct {
    GHashTable *numbers; /* by text */
    GPtrArray *pending;  /* texts that have a number, and are not printed yet */
} Footnotes;

static void cite(Footnotes *footnotes, GString *marks, const char *text)
{
    unsigned number = GPOINTER_TO_UINT(g_hash_table_lookup(footnotes->numbers, text));

    if (number == 0) {
        number = g_hash_table_size(footnotes->numbers) + 1;
        g_hash_table_insert(footnotes->numbers, (char *)text, GUINT_TO_POINTER(number));
        g_ptr_array_add(footnotes->pending, (char *)text);
    }
    phrase_append(marks, " ", "({u})", number);
}

static void set_notes(Table *table, const Case *c, Footnotes *footnotes)
{
    g_autoptr(GString) marks = g_string_new(NULL);
    double hidden = figure_hidden_slowdown(c);

    if (c->verdict == VERDICT_INCONCLUSIVE)
        phrase_append(marks, "", isinf(hidden) ? "could hide any slowdown" : "could hide {c}",
                      hidden);
    if (c->ungated)
        phrase_append(marks, ", ", "not gated");
    if (c->reason)
        cite(footnotes, marks, c->reason);
    for (unsigned i = 0; i < MIN(c->notes->len, NOTES_PER_CASE); i++)
        cite(footnotes, marks, c->notes->pdata[i]);
    table_set(table, NOTES, "{p}", marks->str);
}

static void set_standing(Table *table, const Case *c)
{
    const Standing *standing = c->baseline;
    bool outside = standing->verdict == VERDICT_REGRESSED || standing->verdict == VERDICT_IMPROVED;
    const char *remark = !outside                                ? ""
                         : standing->verdict == VERDICT_IMPROVED ? " (now better)"
                         : c->verdict == VERDICT_UNCHANGED       ? " (drift)"
                                                                 : " (now worse)";

    table_set(table, BASELINE, "{v}{p}", standing->median, c->primary.unit, remark)->order =
        standing->median;
    table_set(table, HISTORY, "{P}", figure_sparkline(standing->history));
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
    table_set_value(table, P95, c->primary.sides[SIDE_HEAD].p95, c->primary.unit);
    table_set_value(table, RATE, rate.value, rate.unit);

    double cpu = figure_head_median(c, "cpu");
    table_set(table, CPU, "{%}", round(cpu) / 100)->order = cpu;
    table_set_value(table, MEMORY, figure_head_median(c, "memory"), "B");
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

    FOR_EACH (const char, text, footnotes->pending)
        document_add(draft->document, BLOCK_FOOTNOTE, "({u}) {t}",
                     GPOINTER_TO_UINT(g_hash_table_lookup(footnotes->numbers, text)), text);
    g_ptr_array_set_size(footnotes->pending, 0);
}

static bool is_unremarkable(const Case *c)
{
    return c->verdict == VERDICT_UNCHANGED &&
           !(c->baseline && c->baseline->verdict == VERDICT_REGRESSED);
}

void section_cases(const Draft *draft)
{
    g_autoptr(GHashTable) numbers = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    Footnotes footnotes = {numbers, pending};
    unsigned count = draft->cases->len;
    unsigned open = count;

    if (draft->layout->medium == MEDIUM_MARKDOWN && !draft->layout->brief)
        while (open > 0 && is_unremarkable(draft->cases->pdata[open - 1]))
            open--;
    add_table(draft, 0, open, &footnotes);
    if (open < count) {
        document_add(draft->document, BLOCK_FOLD, "{u} unchanged case{s}", count - open);
        add_table(draft, open, count, &footnotes);
        document_add(draft->document, BLOCK_UNFOLD, "");
    }
}
