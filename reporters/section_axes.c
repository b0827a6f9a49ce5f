/* Implementations side by side, and how cost grows with size. */
#include "gate/base/list.h"
#include "reporters/figures.h"
#include "reporters/phrase.h"
#include "reporters/sections.h"

#include <math.h>

static char *describe_growth(double exponent)
{
    static const char *const WORDS[] = {"constant", "linear", "quadratic", "cubic"};
    double nearest = round(exponent);

    if (isnan(exponent))
        return NULL;
    if (nearest >= 0 && nearest <= 3 && fabs(exponent - nearest) <= 0.25)
        return g_strdup_printf("%.2f (%s)", fmax(0, exponent), WORDS[(int)nearest]);
    return g_strdup_printf("%.2f", exponent);
}

void section_steepened(const Draft *draft)
{
    g_autoptr(GPtrArray) scalings = draft_fitting(draft, draft->axes->scalings);

    FOR_EACH (const Scaling, scaling, scalings)
        if (scaling_steepened(scaling))
            document_add(draft->document, BLOCK_WARNING,
                         "{n} scales worse: the exponent of its cost in {n} went from {P} to {P}.",
                         scaling->series->name, scaling->series->axis,
                         describe_growth(scaling->exponents[SIDE_BASE]),
                         describe_growth(scaling->exponents[SIDE_HEAD]));
}

static void set_entry(Table *table, unsigned column, const Case *c, const Case *reference)
{
    Rate rate = figure_throughput(c);
    double speedup = reference && reference != c ? figure_speedup(c, reference) : NAN;

    if (isnan(rate.value))
        rate = (Rate){c->primary.sides[SIDE_HEAD].median, c->primary.unit};
    table_set(table, column, isnan(speedup) ? "{v}" : "{v} ({v}×)", rate.value, rate.unit, speedup,
              "")
        ->order = rate.value;
}

static void add_contest(const Draft *draft, const Contest *contest, unsigned *room)
{
    const GPtrArray *names = contest->implementations;
    Table *table = table_new("Case");

    FOR_EACH (const char, name, names)
        table_add_column(table, phrase_format("{n}", name), true);
    for (unsigned row = 0; *room > 0 && row < contest->series->len; row++, --*room) {
        const Series *series = contest->series->pdata[row];
        g_autofree char *name = contest_row_name(contest, series);
        table_add_row(table, NULL);
        table_set(table, 0, "{n}", name);
        for (unsigned i = 0; i < names->len; i++) {
            const Case *c = series_find(series, names->pdata[i]);
            if (c)
                set_entry(table, i + 1, c, series_find(series, names->pdata[0]));
        }
    }
    document_add(draft->document, BLOCK_PARAGRAPH,
                 "{n}, with speed-ups over {n}:", contest->benchmark, names->pdata[0]);
    document_add_table(draft->document, table);
}

static void add_contests(const Draft *draft)
{
    const GPtrArray *contests = draft->axes->contests;
    unsigned room = draft->layout->limit;

    draft_open_aside(draft, "Implementations");
    for (unsigned i = 0; i < contests->len && room > 0; i++) {
        add_contest(draft, contests->pdata[i], &room);
        document_add(draft->document, BLOCK_CHART, "impl-{u}", i + 1);
    }
    draft_close_aside(draft);
}

static void add_scalings(const Draft *draft)
{
    enum { NAME, POINTS, EXPONENTS };
    g_autoptr(GPtrArray) scalings = draft_fitting(draft, draft->axes->scalings);
    Table *table = table_new("Cases|>Points|Base's exponent|Exponent");

    FOR_EACH (const Scaling, scaling, scalings) {
        table_add_row(table, NULL);
        table_set(table, NAME, "{n}", scaling->series->name);
        table_set_value(table, POINTS, scaling->series->cases->len, "");
        FOR_EACH_SIDE (side) {
            double exponent = scaling->exponents[side];
            Cell *cell = table_set(table, EXPONENTS + side, "{P}", describe_growth(exponent));
            cell->order = exponent;
            cell->tone = side == SIDE_HEAD && scaling_steepened(scaling) ? TONE_BAD : TONE_PLAIN;
        }
    }
    draft_open_aside(draft, "Scaling");
    document_add_table(draft->document, table);
    for (unsigned i = 0; i < scalings->len; i++)
        document_add(draft->document, BLOCK_CHART, "scaling-{u}", i + 1);
    draft_close_aside(draft);
}

void section_axes(const Draft *draft)
{
    if (draft->axes->contests->len > 0)
        add_contests(draft);
    if (draft->axes->scalings->len > 0)
        add_scalings(draft);
}
