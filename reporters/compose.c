#include "reporters/compose.h"

#include "gate/base/list.h"
#include "gate/base/units.h"
#include "reporters/figures.h"
#include "reporters/headline.h"
#include "reporters/phrase.h"
#include "reporters/sections.h"

#include <math.h>

enum { COMMAND_LIMIT = 8000 };

GPtrArray *draft_fitting(const Draft *draft, const GPtrArray *items)
{
    GPtrArray *fitting = g_ptr_array_new();

    for (unsigned i = 0; i < MIN(items->len, draft->layout->limit); i++)
        g_ptr_array_add(fitting, items->pdata[i]);
    return fitting;
}

static void add_sentences(const Draft *draft, BlockKind kind, const GPtrArray *sentences)
{
    g_autoptr(GPtrArray) fitting = draft_fitting(draft, sentences);

    FOR_EACH (const char, sentence, fitting)
        document_add(draft->document, kind, "{t}", sentence);
    if (fitting->len < sentences->len)
        document_add(draft->document, kind, "{u} more did not fit.", sentences->len - fitting->len);
}

static void add_advice(const Draft *draft)
{
    const Result *result = draft->result;
    const Case *worst = draft->cases->len > 0 ? draft->cases->pdata[0] : NULL;

    if (result->command && strlen(result->command) < COMMAND_LIMIT) {
        document_add(draft->document, BLOCK_PARAGRAPH, "To reproduce:");
        document_add_code(draft->document, result->command);
    }
    if (!worst || worst->verdict != VERDICT_REGRESSED || worst->ungated)
        return;

    g_autofree char *trailer = g_strconcat("Perfgate-Accept: ", worst->name, NULL);
    if (result->kind == RESULT_CHECK && draft->layout->from_fork)
        document_add(draft->document, BLOCK_PARAGRAPH,
                     "If the slowdown is intended, a maintainer can label the pull request {n}.",
                     "perfgate-accept");
    else if (result->kind == RESULT_CHECK)
        document_add(draft->document, BLOCK_PARAGRAPH,
                     "If the slowdown is intended, add the line {n} to a commit message ({n} "
                     "matches several cases), or label the pull request {n}.",
                     trailer, "*", "perfgate-accept");
    if (result->kind == RESULT_REFRESH)
        document_add(draft->document, BLOCK_PARAGRAPH, "If the slowdown is intended, run {t}.",
                     "`perfgate baseline accept GLOB --reason TEXT`");
}

static void add_provenance(const Draft *draft)
{
    const Result *result = draft->result;
    g_autoptr(GString) text = g_string_new(NULL);
    g_autofree char *head = figure_revision(&result->sides[SIDE_HEAD]);
    g_autofree char *base = figure_revision(&result->sides[SIDE_BASE]);

    if (head)
        phrase_append(text, "", "Head {p}", head);
    if (base)
        phrase_append(text, " · ", "base {p}", base);
    if (result->shard.index > 0)
        phrase_append(text, " · ", "shard {u}/{u}", result->shard.index, result->shard.count);
    if (result->measured_s > 0)
        phrase_append(text, " · ", "measured for {P}", units_format_duration(result->measured_s));
    if (result->machine.cpu)
        phrase_append(text, " · ", "{t}", result->machine.cpu);
    if (draft->layout->run_url)
        phrase_append(text, " · ", "{l}", "full reports", draft->layout->run_url);
    if (text->len > 0)
        document_add(draft->document, BLOCK_SMALL_PRINT, "{p}", text->str);
}

static void add_body(const Draft *draft)
{
    const Result *result = draft->result;
    g_autoptr(GPtrArray) culprits = draft_fitting(draft, result->culprits);

    FOR_EACH (const Culprit, culprit, culprits)
        section_culprit(draft, culprit);
    section_cases(draft);
    if (draft->cases->len < result->cases->len)
        document_add(draft->document, BLOCK_PARAGRAPH,
                     "Left out to fit the size limit: the {u} least important case{s}. The full "
                     "reports have them all.",
                     result->cases->len - draft->cases->len);
    document_add(draft->document, BLOCK_CHART, "chart.svg");
    add_sentences(draft, BLOCK_ITEM, result->notes);
    if (draft->layout->medium != MEDIUM_TERMINAL)
        add_advice(draft);
}

Document *compose(const Result *result, const Layout *wanted)
{
    g_autoptr(GPtrArray) cases = figure_ranked_cases(result);
    Layout layout = *wanted;
    Draft draft = {result, &layout, cases, document_new()};

    if (cases->len > layout.limit)
        g_ptr_array_set_size(cases, (int)layout.limit);
    if (layout.culprit) {
        section_culprit(&draft, layout.culprit);
        add_provenance(&draft);
        return draft.document;
    }

    Headline headline = headline_of(result);
    document_add(draft.document, BLOCK_HEADLINE, "{P}", headline.phrase)->tone = headline.tone;
    if (result->trouble)
        document_add(draft.document, BLOCK_WARNING, "{t}", result->trouble);
    add_sentences(&draft, BLOCK_WARNING, result->warnings);

    layout.brief &= headline.tone == TONE_GOOD;
    if (layout.brief)
        document_add(draft.document, BLOCK_FOLD, "Details");
    add_body(&draft);
    if (layout.brief)
        document_add(draft.document, BLOCK_UNFOLD, "");
    add_provenance(&draft);
    return draft.document;
}
