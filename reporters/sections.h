/* The parts of a report. Each adds its blocks, or none where it has nothing to say. */
#pragma once

#include "reporters/axes.h"
#include "reporters/compose.h"

typedef struct {
    const Result *result;
    const Layout *layout;
    GPtrArray *cases; /* those that are shown, the most important first */
    const Axes *axes;
    Document *document;
} Draft;

void section_cases(const Draft *draft);
void section_causes(const Draft *draft);
void section_ratings(const Draft *draft);
void section_steepened(const Draft *draft);
void section_axes(const Draft *draft);
void section_culprits(const Draft *draft);
void section_culprit(const Draft *draft, const Culprit *culprit);
void section_baseline(const Draft *draft);
void section_machine(const Draft *draft);

/* Parts of one case's details. */
void section_cause_details(const Draft *draft, const Case *c);
void section_case_events(const Draft *draft, const Case *c);

/* The first of `items` that the layout has room for, as a new array that does not own them. */
GPtrArray *draft_fitting(const Draft *draft, const GPtrArray *items);

/* Around a part that few readers need: Markdown folds it, and the others give it a heading. */
void draft_open_aside(const Draft *draft, const char *title);
void draft_close_aside(const Draft *draft);

/* A phrase. It is a link on a page only, since a comment must not lead where a result says. */
char *draft_commit(const Draft *draft, const char *commit);
