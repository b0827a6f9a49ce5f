/* One issue per culprit. Its marker lists the culprit's commits and the cases that are still slow,
 * so the issues are the only state. */
#pragma once

#include "gate/github/api.h"

/* The rest of GitHub's 65,536 characters is for the marker. */
enum { ISSUE_TEXT_LIMIT = 40000 };

typedef struct {
    const GPtrArray *commits; /* an issue that names any of them is this culprit's */
    const GPtrArray *cases;
    char *title;
    char *markdown;
} Finding;

typedef struct {
    const char *key;           /* may be NULL */
    const GPtrArray *findings; /* Finding */
    const GPtrArray *cleared;  /* names of cases that are no longer slow, or are accepted */
    const char *closing_words; /* Markdown, for the top of an issue with no slow case left */
} IssueNews;

/* Opens, updates and closes. An issue that a person closed stays closed. */
bool issues_publish(Api *api, const IssueNews *news, GError **error);
