/* The parts of a report. Each adds its blocks, or none where it has nothing to say. */
#pragma once

#include "reporters/compose.h"

typedef struct {
    const Result *result;
    const Layout *layout;
    GPtrArray *cases; /* those that are shown, the most important first */
    Document *document;
} Draft;

void section_cases(const Draft *draft);
void section_culprit(const Draft *draft, const Culprit *culprit);

/* The first of `items` that the layout has room for, as a new array that does not own them. */
GPtrArray *draft_fitting(const Draft *draft, const GPtrArray *items);
