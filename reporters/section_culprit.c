/* What is said of a commit that bisect blames. */
#include "gate/base/list.h"
#include "reporters/phrase.h"
#include "reporters/reporters.h"
#include "reporters/sections.h"

static char *culprit_name(const Culprit *culprit)
{
    if (culprit->candidates->len == 1)
        return phrase_format("Commit {h}", culprit->candidates->pdata[0]);
    return phrase_format("One of {u} commits", culprit->candidates->len);
}

char *report_culprit_title(G_GNUC_UNUSED const Result *result, const Culprit *culprit)
{
    g_autofree char *title =
        phrase_format("{P} slowed {u} case{s}", culprit_name(culprit), culprit->cases->len);
    return phrase_plain(title);
}

void section_culprit(const Draft *draft, const Culprit *culprit)
{
    g_autoptr(GPtrArray) names = draft_fitting(draft, culprit->cases);

    document_add(draft->document, BLOCK_HEADING, "{P}", culprit_name(culprit));
    FOR_EACH (const char, name, names)
        document_add(draft->document, BLOCK_ITEM, "{n}", name);
}
