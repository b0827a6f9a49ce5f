/* Decides what a report says, and in which order, for every format. */
#pragma once

#include "gate/model/result.h"
#include "reporters/document.h"

typedef enum { MEDIUM_TERMINAL, MEDIUM_MARKDOWN, MEDIUM_PAGE } Medium;

typedef struct {
    Medium medium;
    unsigned limit; /* the most rows or items in any one list; the least important go */
    bool brief;
    bool from_fork;
    const char *run_url;
    const Culprit *culprit; /* say only what concerns this one */
} Layout;

Document *compose(const Result *result, const Layout *layout);
Document *compose_details(const Result *result, const Case *c);
